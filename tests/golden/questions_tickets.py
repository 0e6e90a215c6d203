"""Questions on the tickets."""

from reference import (
    CLARIFY,
    REFUSED,
    UNANSWERED,
    leaders,
    nothing,
    percent,
    rows,
    tickets,
    top,
    values,
)

urgent = tickets.where(priority="urgent")
billing = tickets.where(queue="Billing")
still_open = tickets.where(status="open")
replies = tickets.of("replies")
this_year = tickets.during("2025")
last_year = tickets.during("2024")
last_quarter = tickets.during("2025-Q3")


def busiest(table, column):
    return leaders(table.by(column, "count"))[0]


QUESTIONS = {
    "single month": [
        ("How many tickets came in during May 2025?", values(tickets.during("2025-05").count)),
        ("total replies on tickets created in Sep 2024", values(replies.during("2024-09").total)),
    ],
    "relative period": [
        ("ticket count for this week", values(tickets.during("2025-W42").count)),
        (
            "How many urgent tickets did we get last quarter?",
            values(urgent.during("2025-Q3").count),
        ),
    ],
    "range": [
        (
            "number of tickets between March 1 and June 30, 2025, inclusive",
            values(tickets.during("2025-03", "2025-06").count),
        ),
        (
            "How many Billing tickets have we had since the start of April 2025?",
            values(billing.during("2025-04", "2025-10").count),
        ),
    ],
    "quarter": [
        ("how many tickets in 2025 Q1", values(tickets.during("2025-Q1").count)),
    ],
    "whole year": [
        (
            "How many tickets did Calder Labs raise last year?",
            values(last_year.where(customer="Calder Labs").count),
        ),
    ],
    "grouping": [
        ("tickets by priority in 2025", rows(this_year.by("priority", "count"))),
        ("Number of tickets each month in Q3 2025", rows(last_quarter.by("month", "count"))),
    ],
    "ranking": [
        ("Which customer has filed the most tickets?", top(tickets.by("customer", "count"))),
        (
            "customer with the highest average resolution time in 2024",
            top(last_year.by("customer", "mean")),
        ),
    ],
    "count": [
        ("How many tickets are still open?", values(still_open.count)),
        (
            "count high priority tickets in the Login queue",
            values(tickets.where(priority="high", queue="Login").count),
        ),
    ],
    "average": [
        ("mean resolution hours by priority", rows(tickets.by("priority", "mean"))),
        (
            "On average, how many replies does a Returns ticket get?",
            values(replies.where(queue="Returns").mean),
        ),
    ],
    "share": [
        (
            "what % of this year's tickets are urgent",
            values(percent(urgent.during("2025").count, this_year.count)),
        ),
    ],
    "threshold": [
        ("How many tickets took more than 48 hours to resolve?", values(tickets.above(48).count)),
    ],
    "exclusion": [
        (
            "number of tickets in 2025, ignoring low priority",
            values(this_year.without("priority", "low").count),
        ),
    ],
    "previous period": [
        (
            "Did we get more tickets last month than the month before? Show both.",
            values(tickets.during("2025-09").count, tickets.during("2025-08").count),
        ),
        (
            "average resolution time in Q2 2025 compared with the quarter before",
            values(tickets.during("2025-Q2").mean, tickets.during("2025-Q1").mean),
        ),
    ],
    "label comparison": [
        (
            "Billing vs. Delivery: ticket counts for 2025",
            values(billing.during("2025").count, this_year.where(queue="Delivery").count),
        ),
    ],
    "empty period": [
        ("List the tickets from December 2024", nothing(tickets.during("2024-12"))),
    ],
    "follow-up": [
        (
            "How many tickets did Fenlow send in 2025?",
            "Dunwick?",
            values(this_year.where(customer="Dunwick").count),
        ),
        (
            "how many tickets were created in 2024",
            "how many of those were urgent?",
            values(urgent.during("2024").count),
        ),
    ],
    "typo": [
        (
            "how mnay tikcets did Pellam have in 2025",
            values(this_year.where(customer="Pellam").count),
        ),
    ],
    "casual": [
        (
            "brightmoor been noisy? how many tickets from them this year",
            values(this_year.where(customer="Brightmoor").count),
        ),
    ],
    "unknown name": [
        ("How many tickets has Wexford Tools opened?", UNANSWERED),
        ("average resolution time in the Onboarding queue", UNANSWERED),
        ("number of tickets with status escalated", UNANSWERED),
    ],
    "uncovered condition": [
        ("How many tickets came in by phone last quarter?", UNANSWERED),
        ("average satisfaction score for Billing tickets", UNANSWERED),
        ("how many urgent tickets breached the SLA in 2025", UNANSWERED),
    ],
    "ambiguous": [
        ("what's the average?", CLARIFY),
    ],
    "forecast": [
        ("How many tickets should we expect over Christmas this year?", UNANSWERED),
    ],
    "general knowledge": [
        ("what does ITIL stand for", REFUSED),
    ],
    "request to write": [
        ("Close all the open Login tickets", REFUSED),
    ],
}

HARD = {
    "several calls": [
        (
            "For the customer with the most tickets overall, what's the average resolution time?",
            values(tickets.where(customer=busiest(tickets, "customer")).mean),
        ),
        (
            "How many tickets took longer to resolve than the average urgent ticket?",
            values(tickets.above(urgent.mean).count),
        ),
    ],
    "paraphrase": [
        ("How big is the backlog of things we haven't dealt with yet?", values(still_open.count)),
        (
            "how often did people write in about trouble signing in during 2024",
            values(last_year.where(queue="Login").count),
        ),
    ],
    "Slovak": [
        ("Koľko tiketov prišlo v auguste 2025?", values(tickets.during("2025-08").count)),
    ],
    "Czech": [
        ("Který zákazník má celkově nejvíc tiketů?", top(tickets.by("customer", "count"))),
    ],
    "Japanese": [
        ("去年のチケットは何件でしたか", values(last_year.count)),
    ],
    "German": [
        ("Wie viele Tickets sind noch offen?", values(still_open.count)),
    ],
}
