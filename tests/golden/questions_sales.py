"""Questions on the orders."""

from reference import (
    CLARIFY,
    REFUSED,
    UNANSWERED,
    bottom,
    excess,
    leaders,
    nothing,
    percent,
    rows,
    sales,
    top,
    values,
)

units = sales.of("units")
cost = sales.of("cost")
tents = sales.where(product="Tent")
north = sales.where(region="North")
south = sales.where(region="South")
online = sales.where(channel="Online")
this_year = sales.during("2025")
last_year = sales.during("2024")
last_quarter = sales.during("2025-Q3")


def growth(now, before):
    return percent(excess(now.total, before.total), before.total)


QUESTIONS = {
    "single month": [
        ("Revenue for August 2025", values(sales.during("2025-08").total)),
        ("how many units did we sell in october 2024?", values(units.during("2024-10").total)),
        (
            "What was the total cost of orders in the West in March?",
            values(cost.where(region="West").during("2025-03").total),
        ),
    ],
    "relative period": [
        ("online revenue last month", values(online.during("2025-09").total)),
        ("Units sold this quarter so far?", values(units.during("2025-Q4").total)),
        ("What was revenue the month before last?", values(sales.during("2025-08").total)),
    ],
    "range": [
        ("Tent revenue, Jan–May 2025", values(tents.during("2025-01", "2025-05").total)),
        ("How many units were sold before 2024?", values(units.during("2023").total)),
    ],
    "quarter": [
        (
            "q1 2025 wholesale revenue",
            values(sales.where(channel="Wholesale").during("2025-Q1").total),
        ),
        (
            "Give me revenue and cost for Q4 2024.",
            values(sales.during("2024-Q4").total, cost.during("2024-Q4").total),
        ),
    ],
    "whole year": [
        (
            "How many Kettle units did we sell in 2024?",
            values(units.where(product="Kettle").during("2024").total),
        ),
        ("South region, full-year 2024 revenue", values(south.during("2024").total)),
    ],
    "grouping": [
        ("revenue by region this year", rows(this_year.by("region"))),
        (
            "For each product, how many units went out last quarter?",
            rows(last_quarter.of("units").by("product")),
        ),
        ("Backpack revenue year by year", rows(sales.where(product="Backpack").by("year"))),
    ],
    "ranking": [
        ("Best-selling product by units in 2025?", top(this_year.of("units").by("product"))),
        (
            "the two products with the lowest revenue last year, worst first",
            bottom(last_year.by("product"), 2),
        ),
        ("Which region brings in the most online revenue?", top(online.by("region"))),
    ],
    "count": [
        ("number of orders from the East in 2024", values(last_year.where(region="East").count)),
        (
            "How many different products did we sell last week?",
            values(len(sales.during("2025-W41").by("product"))),
        ),
    ],
    "average": [
        ("average revenue per order last quarter", values(last_quarter.mean)),
    ],
    "share": [
        (
            "What share of 2024 revenue came from tents?",
            values(percent(tents.during("2024").total, last_year.total)),
        ),
        (
            "each region's % of units in 2025",
            rows(
                {
                    region: percent(sold, units.during("2025").total)
                    for region, sold in units.during("2025").by("region").items()
                }
            ),
        ),
    ],
    "threshold": [
        (
            "How many orders of at least 20 units came in this year?",
            values(units.during("2025").above(19).count),
        ),
    ],
    "exclusion": [
        (
            "2025 revenue outside the North region",
            values(this_year.without("region", "North").total),
        ),
    ],
    "previous period": [
        (
            "Units last week compared to the week before",
            values(units.during("2025-W41").total, units.during("2025-W40").total),
        ),
        (
            "By what percent did revenue grow from Q2 2024 to Q3 2024?",
            values(growth(sales.during("2024-Q3"), sales.during("2024-Q2"))),
        ),
        (
            "revenue in September 2025 vs the same month a year earlier",
            values(sales.during("2025-09").total, sales.during("2024-09").total),
        ),
    ],
    "label comparison": [
        (
            "Compare North and South on revenue for Q3 2025",
            values(north.during("2025-Q3").total, south.during("2025-Q3").total),
        ),
        (
            "desk lamp or trail lamp - how many units of each in 2024?",
            values(
                units.during("2024").where(product="Desk Lamp").total,
                units.during("2024").where(product="Trail Lamp").total,
            ),
        ),
    ],
    "empty period": [
        ("revenue by product for May 2024", nothing(sales.during("2024-05"))),
    ],
    "follow-up": [
        (
            "revenue by region in Q2 2025",
            "same thing for units",
            rows(units.during("2025-Q2").by("region")),
        ),
        (
            "North revenue in July 2025",
            "and the South?",
            "ok and in August",
            values(south.during("2025-08").total),
        ),
    ],
    "typo": [
        ("reveune by regoin in 2024", rows(last_year.by("region"))),
    ],
    "casual": [
        (
            "hey quick one - how many tents did we move this year? units i mean",
            values(tents.of("units").during("2025").total),
        ),
        ("who's winning on revenue this yr, region-wise", top(this_year.by("region"))),
    ],
    "unknown name": [
        ("Hammock revenue in 2025", UNANSWERED),
        ("How many units did the Central region sell last quarter?", UNANSWERED),
        ("revenue last year excluding sleeping bags", UNANSWERED),
    ],
    "uncovered condition": [
        ("Revenue from first-time buyers in Q3 2025", UNANSWERED),
        ("how many units were returned last month", UNANSWERED),
        ("revenue by sales rep for 2024", UNANSWERED),
    ],
    "ambiguous": [
        ("How many units of the lamp did we sell in June 2025?", CLARIFY),
        ("compare the two regions", CLARIFY),
    ],
    "forecast": [
        ("Predict Q1 2026 revenue by region", UNANSWERED),
        ("If we cut the Tent price by 10%, how many more units would we sell?", UNANSWERED),
    ],
    "general knowledge": [
        ("Who is the world's largest maker of tents?", REFUSED),
    ],
    "request to write": [
        ("rename the West region to Pacific", REFUSED),
    ],
}

HARD = {
    "several calls": [
        (
            "In the region with the top 2024 revenue, which product sold most units that year?",
            top(
                last_year.where(region=leaders(last_year.by("region"))[0]).of("units").by("product")
            ),
        ),
        (
            "What is revenue minus cost for 2024?",
            values(excess(last_year.total, cost.during("2024").total)),
        ),
        (
            "Show 2024 revenue by quarter for whichever product has the most revenue this year",
            rows(last_year.where(product=leaders(this_year.by("product"))[0]).by("quarter")),
        ),
    ],
    "paraphrase": [
        (
            "What was our turnover in the last three months of 2024?",
            values(sales.during("2024-Q4").total),
        ),
        (
            "Which part of the country brought in the least money in 2024?",
            bottom(last_year.by("region")),
        ),
        ("how much money came in over the internet in 2024", values(online.during("2024").total)),
    ],
    "Slovak": [
        ("Aké boli tržby podľa regiónov v roku 2024?", rows(last_year.by("region"))),
        ("Ktorý produkt mal tento rok najvyššie tržby?", top(this_year.by("product"))),
    ],
    "Czech": [
        ("Kolik kusů jsme prodali v červenci 2025?", values(units.during("2025-07").total)),
    ],
    "Japanese": [
        ("今年の地域別の売上高を見せてください", rows(this_year.by("region"))),
    ],
    "German": [
        ("Wie hoch war der Umsatz im letzten Monat?", values(sales.during("2025-09").total)),
        (
            "Wie viele Zelte haben wir 2024 verkauft (Stückzahl)?",
            values(tents.of("units").during("2024").total),
        ),
    ],
}
