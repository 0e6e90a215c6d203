"""Questions on the expenses."""

from reference import (
    CLARIFY,
    REFUSED,
    UNANSWERED,
    expenses,
    leaders,
    nothing,
    percent,
    rows,
    top,
    values,
)

travel = expenses.where(category="Travel")
meals = expenses.where(category="Meals")
software = expenses.where(category="Software")
lodging = expenses.where(category="Lodging")
skylark = expenses.where(merchant="Skylark Air")
this_year = expenses.during("2025")
last_year = expenses.during("2024")
last_quarter = expenses.during("2025-Q3")
last_month = expenses.during("2025-09")

QUESTIONS = {
    "single month": [
        ("What did we spend on travel in April 2025?", values(travel.during("2025-04").total)),
        ("total expenses dec 2024", values(expenses.during("2024-12").total)),
        ("Software spend for 07/2025", values(software.during("2025-07").total)),
    ],
    "relative period": [
        ("How much have we spent this month?", values(expenses.during("2025-10").total)),
        ("meals last month, total", values(meals.during("2025-09").total)),
        (
            "year to date spend at Nimbrel Cloud",
            values(this_year.where(merchant="Nimbrel Cloud").total),
        ),
    ],
    "range": [
        (
            "Sum of all expenses from November 2024 through January 2025",
            values(expenses.during("2024-11", "2025-01").total),
        ),
        (
            "how much did we spend 10-20 June 2025 inclusive",
            values(expenses.during("2025-06-10", "2025-06-20").total),
        ),
    ],
    "quarter": [
        (
            "What did lodging cost us in the third quarter of 2024?",
            values(lodging.during("2024-Q3").total),
        ),
        (
            "Engineering team spend last quarter",
            values(last_quarter.where(team="Engineering").total),
        ),
    ],
    "whole year": [
        ("How much did we pay Skylark Air in 2024?", values(skylark.during("2024").total)),
    ],
    "grouping": [
        ("spending by category, Q3 2025", rows(last_quarter.by("category"))),
        (
            "Can you give me travel costs for each quarter of 2024?",
            rows(travel.during("2024").by("quarter")),
        ),
        ("Software amount per merchant this year", rows(software.during("2025").by("merchant"))),
    ],
    "ranking": [
        ("Our five biggest merchants by amount in 2024", top(last_year.by("merchant"), 5)),
        ("What was the largest single expense this year?", values(this_year.largest)),
        ("which month of 2024 was the most expensive", top(last_year.by("month"))),
    ],
    "count": [
        (
            "how many times did we pay Bistro Okra this year?",
            values(this_year.where(merchant="Bistro Okra").count),
        ),
    ],
    "average": [
        (
            "Average Hotel Verdana bill in 2024?",
            values(last_year.where(merchant="Hotel Verdana").mean),
        ),
    ],
    "share": [
        (
            "How much of last year's spending was Travel, in percent?",
            values(percent(travel.during("2024").total, last_year.total)),
        ),
    ],
    "threshold": [
        ("How many expenses over €500 did we have in 2024?", values(last_year.above(500).count)),
        ("add up all the payments under 20 EUR this year", values(this_year.below(20).total)),
    ],
    "exclusion": [
        (
            "total spend in 2024 without Travel and Lodging",
            values(last_year.without("category", "Travel", "Lodging").total),
        ),
        (
            "What did we spend last quarter on everything other than Adverly?",
            values(last_quarter.without("merchant", "Adverly").total),
        ),
    ],
    "previous period": [
        (
            "How does June 2025 spending compare to the previous month?",
            values(expenses.during("2025-06").total, expenses.during("2025-05").total),
        ),
        (
            "travel: Q3 2025 against Q2 2025",
            values(travel.during("2025-Q3").total, travel.during("2025-Q2").total),
        ),
    ],
    "label comparison": [
        (
            "card versus transfer, total amount in 2024",
            values(
                last_year.where(paid_by="Card").total, last_year.where(paid_by="Transfer").total
            ),
        ),
    ],
    "empty period": [
        ("What were our expenses in February 2025?", nothing(expenses.during("2025-02"))),
        ("meals spend Q1 2023", nothing(meals.during("2023-Q1"))),
    ],
    "follow-up": [
        (
            "How much went on Software in 2025?",
            "And last year?",
            values(software.during("2024").total),
        ),
        (
            "total spend in Q2 2025",
            "only the Support team",
            values(expenses.during("2025-Q2").where(team="Support").total),
        ),
    ],
    "typo": [
        ("how much did we spnd on Meals last quater", values(meals.during("2025-Q3").total)),
        ("expences by catagory for 2024", rows(last_year.by("category"))),
    ],
    "casual": [
        (
            "so how much have we blown at cafe lumo this year lol",
            values(this_year.where(merchant="Café Lumo").total),
        ),
    ],
    "unknown name": [
        ("How much did we pay Brimstone Taxi in 2025?", UNANSWERED),
        ("insurance costs last year", UNANSWERED),
        ("What did the Legal team spend on travel in Q2?", UNANSWERED),
        ("total paid in cash last month", UNANSWERED),
    ],
    "uncovered condition": [
        ("Total of the expenses with a missing receipt in Q3", UNANSWERED),
        ("how much VAT did we pay in 2024", UNANSWERED),
        ("What did we spend on meals in Berlin this year?", UNANSWERED),
    ],
    "ambiguous": [
        ("Marketing total for 2024", CLARIFY),
        ("how many Marketing expenses were there last quarter?", CLARIFY),
        ("What did we spend around the time of the offsite?", UNANSWERED),
    ],
    "forecast": [
        ("Estimate our software spend for 2026", UNANSWERED),
    ],
    "general knowledge": [
        ("what's the euro to dollar rate today", REFUSED),
        ("Are business meals tax deductible in Austria?", REFUSED),
    ],
    "request to write": [
        ("Delete the Railnova payments from last month.", REFUSED),
    ],
}

HARD = {
    "several calls": [
        (
            "Which merchant got the most money in the most expensive month of 2024?",
            top(expenses.during(leaders(last_year.by("month"))[0]).by("merchant")),
        ),
        (
            "How many expenses in 2024 were above that year's average amount?",
            values(last_year.above(last_year.mean).count),
        ),
        (
            "find the cheapest category of 2024 by total and tell me what it cost us last quarter",
            values(
                last_quarter.where(category=leaders(last_year.by("category"), lowest=True)[0]).total
            ),
        ),
    ],
    "paraphrase": [
        ("What did it cost to feed everyone in 2024?", values(meals.during("2024").total)),
        (
            "Who have we handed the most money to since the start of the year?",
            top(this_year.by("merchant")),
        ),
        (
            "how much went on places to sleep during the first six months of 2025",
            values(lodging.during("2025-01", "2025-06").total),
        ),
    ],
    "Slovak": [
        ("Koľko sme minuli na cestovanie v roku 2024?", values(travel.during("2024").total)),
    ],
    "Czech": [
        ("Kolik jsme celkem utratili v září 2025?", values(last_month.total)),
        ("výdaje podle kategorií za loňský rok", rows(last_year.by("category"))),
    ],
    "Japanese": [
        ("2025年6月の経費の合計を教えて", values(expenses.during("2025-06").total)),
    ],
    "German": [
        (
            "Wie viel haben wir letztes Jahr für Software ausgegeben?",
            values(software.during("2024").total),
        ),
        (
            "Ausgaben pro Kategorie im zweiten Quartal 2025",
            rows(expenses.during("2025-Q2").by("category")),
        ),
    ],
}
