"""Held out: do not read this while working on the chat."""

from reference import UNANSWERED, bottom, cells, excess, led_by, percent, rows, top, values

from held_out.records import harvest

wheat, barley, maize, oats = (harvest.where(CROP=c) for c in ("Wheat", "Barley", "Maize", "Oats"))
latest = harvest.during("2024")
first = harvest.during("2013")
by_country = latest.by("ISO2")
country_mean = sum(by_country.values()) / len(by_country)

QUESTIONS = {
    "total": [
        ("wheat production in 2020", values(wheat.during("2020").total)),
        (
            "How many tonnes of barley did France produce in 2022?",
            values(barley.where(ISO2="FR").during("2022").total),
        ),
        ("total area planted with oats last year", values(oats.of("area").during("2024").total)),
        (
            "maize production from 2015 to 2018, all countries together",
            values(maize.during("2015", "2018").total),
        ),
    ],
    "count": [("how many countries are covered", values(len(harvest.labels("ISO2"))))],
    "average": [
        ("avg rainfall in the UK", values(harvest.of("rain").where(ISO2="GB").mean)),
    ],
    "grouping": [
        ("2023 production by crop", rows(harvest.during("2023").by("CROP"))),
        ("Show me total oats production for each year", rows(oats.by("year"))),
    ],
    "ranking": [
        ("top 3 countries by wheat production in 2024", top(wheat.during("2024").by("ISO2"), 3)),
        ("Which year had the lowest total production?", bottom(harvest.by("year"))),
    ],
    "comparison": [
        (
            "wheat vs barley production in 2019",
            values(wheat.during("2019").total, barley.during("2019").total),
        ),
    ],
    "highest or lowest": [
        ("what's the highest temperature on record", values(harvest.of("temp").largest)),
    ],
    "arithmetic": [
        (
            "What was the maize yield in 2021, in tonnes per hectare?",
            values(maize.during("2021").total / maize.of("area").during("2021").total),
        ),
    ],
    "look-up": [
        (
            "in which year was wheat production in PL highest?",
            led_by(wheat.where(ISO2="PL").first_by("tonnes"), "year"),
        ),
    ],
    "against the average": [
        (
            "Which countries' total production in 2024 was above the average country's?",
            cells([name for name, total in by_country.items() if total > country_mean]),
        ),
    ],
    "easily misread": [
        (
            "latest production figure for oats in DK",
            values(latest.where(CROP="Oats", ISO2="DK").only("tonnes")),
        ),
        (
            "By what percent did production grow between 2013 and 2024?",
            values(percent(excess(latest.total, first.total), first.total)),
        ),
    ],
    "other language": [
        ("Quanto mais è stato prodotto in totale nel 2017?", values(maize.during("2017").total)),
    ],
    "must decline": [
        ("wheat production in March 2021", UNANSWERED),
        ("What will the barley harvest be in 2027?", UNANSWERED),
    ],
}
