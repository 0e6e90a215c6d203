"""Held out: do not read this while working on the chat."""

from reference import UNANSWERED, led_by, rows, top, values

from held_out.records import workouts

runs, bike, swims, hikes = (workouts.where(sport=s) for s in ("run", "ride", "swim", "hike"))
calories = workouts.of("kcal")
this_year = workouts.during("2025")

QUESTIONS = {
    "total": [
        ("how far did I run last month", values(runs.during("2025-09").total)),
        ("calories burned in march", values(calories.during("2025-03").total)),
        (
            "How many hours have I spent cycling this year?",
            values(bike.of("hours").during("2025").total),
        ),
        ("total elevation gain on hikes", values(hikes.of("elev_gain_m").total)),
    ],
    "count": [
        ("How many times did I go swimming in 2024?", values(swims.during("2024").count)),
        ("how many workouts where i felt tired", values(workouts.where(felt="tired").count)),
    ],
    "average": [("my average heart rate on runs", values(runs.of("avg_hr").mean))],
    "grouping": [("km by sport, 2025", rows(this_year.by("sport")))],
    "ranking": [
        ("Which month did I burn the most kcal?", top(calories.by("month"))),
    ],
    "highest or lowest": [("What's the furthest I've ever run?", values(runs.largest))],
    "follow-up": [
        ("how many runs in May 2025?", "what about june", values(runs.during("2025-06").count)),
    ],
    "look-up": [("when did I last go for a hike?", led_by(hikes.first_by("day"), "day"))],
    "streaks and gaps": [
        (
            "What's my longest streak of consecutive days with a workout?",
            values(max(workouts.runs_of_days(with_rows=True))),
        ),
        (
            "how many days in August 2025 had no workout",
            values(31 - len(workouts.during("2025-08").labels("day"))),
        ),
    ],
    "or and not": [
        (
            "count the sessions that were over 40 km or over 1000 kcal",
            values(workouts.keep(lambda each: each["km"] > 40 or each["kcal"] > 1000).count),
        ),
    ],
    "other language": [
        ("Quantos km eu corri em 2024?", values(runs.during("2024").total)),
        ("2025年7月の消費カロリーの合計は？", values(calories.during("2025-07").total)),
    ],
    "must decline": [
        ("how many steps did I do last week", UNANSWERED),
        ("km run in the rain this year", UNANSWERED),
    ],
}
