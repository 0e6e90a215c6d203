"""Held out: do not read this while working on the chat."""

from reference import UNANSWERED, led_by, percent, rows, top, values, yes_or_no

from held_out.records import rides

tips, km = rides.of("tip"), rides.of("km")
airport = rides.where(pu_zone="Airport")
september = rides.during("2025-09")
august = rides.during("2025-08")

QUESTIONS = {
    "total": [
        ("total fares last month", values(september.total)),
        (
            "how much did we pull in from tips in july?",
            values(tips.during("2025-07").total),
        ),
        ("How many passengers did we carry in August?", values(august.of("pax").total)),
    ],
    "count": [
        ("how many rides were paid in cash", values(rides.where(pay_type="CASH").count)),
        (
            "Number of trips Chen Wei drove in September",
            values(september.where(name="Chen Wei").count),
        ),
    ],
    "average": [
        ("whats the avg distance of an airport pickup", values(airport.of("km").mean)),
        ("median fare", values(rides.median)),
    ],
    "grouping": [
        ("Can you break the fares down by payment type?", rows(rides.by("pay_type"))),
        ("rides per month", rows(rides.by("month", "count"))),
    ],
    "ranking": [
        ("Which driver collected the most in tips?", top(tips.by("name"))),
        ("which day of the week has the most trips", top(rides.by("weekday", "count"))),
    ],
    "highest or lowest": [("longest trip in km?", values(km.largest))],
    "follow-up": [
        (
            "fares from Midtown in June",
            "and Docklands?",
            values(rides.where(pu_zone="Docklands").during("2025-06").total),
        ),
    ],
    "time of day": [
        (
            "How many pickups were there after 10pm?",
            values(rides.keep(lambda ride: ride["hour"] >= 22).count),
        ),
        (
            "average fare between 7am and 9am",
            values(rides.keep(lambda ride: 7 <= ride["hour"] < 9).mean),
        ),
    ],
    "arithmetic": [("tips as a percentage of fares", values(percent(tips.total, rides.total)))],
    "look-up": [
        (
            "Which zone did the ride with the biggest tip start in?",
            led_by(rides.first_by("tip"), "pu_zone"),
        ),
    ],
    "yes or no": [
        (
            "Did we do more rides in September than in August?",
            yes_or_no(september.count > august.count, september.count, august.count),
        ),
    ],
    "easily misread": [
        (
            "how many rides were done by drivers with an electric engine",
            values(rides.where(engine="Electric").count),
        ),
    ],
    "other language": [
        ("Wie viel Trinkgeld gab es im August 2025?", values(august.of("tip").total)),
    ],
    "must decline": [
        ("average customer rating per driver", UNANSWERED),
        ("How much did we spend on fuel in June?", UNANSWERED),
    ],
}
