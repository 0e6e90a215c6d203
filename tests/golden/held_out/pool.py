"""Held out: do not read this while working on the chat."""

from reference import UNANSWERED, cells, led_by, rows, top, values, yes_or_no

from held_out.records import pool

gate, cafe, staff, temperature = (pool.of(name) for name in ("gate", "cafe", "staff", "temp"))
july = "2025-07"

QUESTIONS = {
    "total": [
        ("admissions last week", values(pool.during("2025-W41").total)),
        ("How much did the cafe take in August 2025?", values(cafe.during("2025-08").total)),
        ("how many visitors did we get yesterday", values(pool.during("2025-10-14").total)),
        ("what have wages cost us this year", values(staff.during("2025").total)),
    ],
    "count": [
        ("How many days were hotter than 28 degrees?", values(temperature.above(28).count)),
    ],
    "average": [
        ("average admissions on sunny days", values(pool.where(Weather="Sunny").mean)),
    ],
    "grouping": [
        ("gate takings per quarter in 2025", rows(gate.during("2025").by("quarter"))),
    ],
    "comparison": [
        (
            "Compare admissions in June 2025 with June 2024",
            values(pool.during("2025-06").total, pool.during("2024-06").total),
        ),
    ],
    "look-up": [
        ("What date was our busiest ever?", led_by(pool.first_by("people"), "day")),
        (
            "what was the weather on 4 July 2025",
            cells([pool.during("2025-07-04").only("Weather")]),
        ),
    ],
    "several figures": [
        (
            "lowest and highest admissions in May 2025",
            values(pool.during("2025-05").smallest, pool.during("2025-05").largest),
        ),
    ],
    "arithmetic": [
        (
            "gate plus cafe minus staff cost for July 2025",
            values(gate.during(july).total + cafe.during(july).total - staff.during(july).total),
        ),
    ],
    "yes or no": [
        (
            "did the cafe make over £30,000 in September?",
            yes_or_no(cafe.during("2025-09").total > 30_000, cafe.during("2025-09").total),
        ),
    ],
    "easily misread": [
        ("Total admissions last year", values(pool.during("2024").total)),
        ("best month for the cafe in 2025", top(cafe.during("2025").by("month"))),
        ("avg gate on a Saturday", values(gate.where(Day="Sat").mean)),
        (
            "On how many days did admissions fall below 100?",
            values(pool.below(100).count),
        ),
    ],
    "other language": [
        ("Ilu było odwiedzających w lipcu 2025?", values(pool.during(july).total)),
    ],
    "must decline": [
        ("how many of the admissions were children?", UNANSWERED),
        ("How much chlorine should a pool have?", UNANSWERED),
    ],
}
