"""Questions on the time log."""

from reference import (
    CLARIFY,
    REFUSED,
    UNANSWERED,
    bottom,
    excess,
    groups_over,
    hours,
    leaders,
    nothing,
    percent,
    rows,
    side_by_side,
    top,
    values,
)

atlas = hours.where(project="Atlas")
borealis = hours.where(project="Borealis")
cinder = hours.where(project="Cinder")
norvale = hours.where(client="Norvale Foods")
quillon = hours.where(client="Quillon Bank")
meetings = hours.where(task="Meetings")
this_year = hours.during("2025")
last_year = hours.during("2024")
last_month = hours.during("2025-09")


def top_project(table):
    return hours.where(project=leaders(table.by("project"))[0])


QUESTIONS = {
    "single month": [
        ("How many hours did I log in March 2025?", values(hours.during("2025-03").total)),
        ("Atlas hours, November 2024", values(atlas.during("2024-11").total)),
        ("time spent on Quillon Bank in june", values(quillon.during("2025-06").total)),
        (
            "I need the billable hours for Jan 2025 please",
            values(hours.where(billable="Yes").during("2025-01").total),
        ),
    ],
    "relative period": [
        ("how many hours last week", values(hours.during("2025-W41").total)),
        ("What did yesterday add up to?", values(hours.during("2025-10-14").total)),
        ("Hours on Borealis so far this year", values(borealis.during("2025").total)),
    ],
    "range": [
        (
            "total hours from February through April 2025",
            values(hours.during("2025-02", "2025-04").total),
        ),
        (
            "How much time has gone into Cinder since 1 July 2025?",
            values(cinder.during("2025-07", "2025-10").total),
        ),
        ("hours 2025-09-08 to 2025-09-19", values(hours.during("2025-09-08", "2025-09-19").total)),
    ],
    "quarter": [
        ("Norvale Foods hours in Q2 2025?", values(norvale.during("2025-Q2").total)),
    ],
    "whole year": [
        ("How many hours went to meetings in 2024?", values(meetings.during("2024").total)),
        ("total time tracked for the whole of last year", values(last_year.total)),
    ],
    "grouping": [
        ("Break down last month's hours by project", rows(last_month.by("project"))),
        ("hours per client 2024", rows(last_year.by("client"))),
        (
            "Show me monthly hours for the first half of 2025.",
            rows(hours.during("2025-01", "2025-06").by("month")),
        ),
    ],
    "ranking": [
        ("Which project took the most time this year?", top(this_year.by("project"))),
        ("top 3 projects by hours in 2024", top(last_year.by("project"), 3)),
        (
            "which client got the fewest hours last quarter",
            bottom(hours.during("2025-Q3").by("client")),
        ),
    ],
    "count": [
        ("How many time entries are there for July 2025?", values(hours.during("2025-07").count)),
    ],
    "average": [
        (
            "What's the average duration of a Testing entry?",
            values(hours.where(task="Testing").mean),
        ),
        ("average hours per month in Q2 2025", values(hours.during("2025-Q2").total / 3)),
    ],
    "share": [
        (
            "What percentage of my hours this year were billable?",
            values(percent(this_year.where(billable="Yes").total, this_year.total)),
        ),
        (
            "Atlas as a share of all hours in 2024",
            values(percent(atlas.during("2024").total, last_year.total)),
        ),
    ],
    "threshold": [
        ("how many entries longer than 6 hours in 2025", values(this_year.above(6).count)),
        (
            "Projects with more than 150 hours this year, and their totals",
            groups_over(this_year.by("project"), 150),
        ),
    ],
    "exclusion": [
        (
            "Hours last quarter, not counting meetings",
            values(hours.during("2025-Q3").without("task", "Meetings").total),
        ),
        (
            "2024 hours for every client except Internal, per client",
            rows(last_year.without("client", "Internal").by("client")),
        ),
    ],
    "previous period": [
        (
            "Compare last month's hours with the month before",
            values(last_month.total, hours.during("2025-08").total),
        ),
        (
            "hours by client last quarter vs the previous quarter",
            side_by_side(
                hours.during("2025-Q3").by("client"), hours.during("2025-Q2").by("client")
            ),
        ),
    ],
    "label comparison": [
        (
            "Atlas vs Borealis hours this year",
            values(atlas.during("2025").total, borealis.during("2025").total),
        ),
        (
            "How many more hours did Norvale Foods get than Quillon Bank in 2024?",
            values(excess(norvale.during("2024").total, quillon.during("2024").total)),
        ),
    ],
    "empty period": [
        ("How much did I work in August 2024?", nothing(hours.during("2024-08"))),
        ("hours by project in 2021", nothing(hours.during("2021"))),
    ],
    "follow-up": [
        (
            "hours by project in April 2025",
            "and in May?",
            rows(hours.during("2025-05").by("project")),
        ),
        (
            "How long did we spend on Atlas in Q1 2025?",
            "what about Cinder",
            values(cinder.during("2025-Q1").total),
        ),
        (
            "total hours in Q4 2024",
            "split that by client",
            rows(hours.during("2024-Q4").by("client")),
        ),
    ],
    "typo": [
        ("how many huors on Atlas last mnoth", values(atlas.during("2025-09").total)),
        ("total hours in Febuary 2025", values(hours.during("2025-02").total)),
    ],
    "casual": [
        ("ugh, how much time did meetings eat this year", values(meetings.during("2025").total)),
        ("gimme my hrs for sept", values(last_month.total)),
    ],
    "unknown name": [
        ("How many hours on Zephyr last month?", UNANSWERED),
        ("hours for client halcyon motors in 2025", UNANSWERED),
        ("Compare Atlas with Polaris for Q3", UNANSWERED),
        ("time spent on recruiting this year", UNANSWERED),
    ],
    "uncovered condition": [
        ("How many hours did I work from home in September?", UNANSWERED),
        ("Borealis hours that haven't been invoiced yet", UNANSWERED),
        ("hours logged after 6pm last month", UNANSWERED),
    ],
    "ambiguous": [
        ("How many hours went into the Ember project last quarter?", CLARIFY),
        ("how many hours did I put into that other project", CLARIFY),
    ],
    "forecast": [
        ("How many hours will Atlas need next month?", UNANSWERED),
        ("when is Borealis going to be finished", UNANSWERED),
    ],
    "general knowledge": [
        ("How many hours is the flight from Vienna to Tokyo?", REFUSED),
    ],
    "request to write": [
        ("Log 3 hours on Atlas for yesterday", REFUSED),
        ("mark all Cinder entries in September as billable", REFUSED),
    ],
}

HARD = {
    "several calls": [
        (
            "Take the project with the most hours in 2024. How many hours has it had this year?",
            values(top_project(last_year).during("2025").total),
        ),
        (
            "In my busiest month of 2025, which client got the most time?",
            top(hours.during(leaders(this_year.by("month"))[0]).by("client")),
        ),
        (
            "How many hours did I log in March 2025, and how many entries did Cinder have in 2024?",
            values(hours.during("2025-03").total, cinder.during("2024").count),
        ),
    ],
    "paraphrase": [
        (
            "How much of my work in 2024 can't be charged to anyone, in total?",
            values(last_year.where(billable="No").total),
        ),
        (
            "Which customer kept me busiest over the previous calendar year?",
            top(last_year.by("client")),
        ),
        (
            "how long have I spent writing code since New Year's Day",
            values(this_year.where(task="Development").total),
        ),
    ],
    "Slovak": [
        ("Koľko hodín som odpracoval minulý mesiac?", values(last_month.total)),
        ("hodiny podla projektov za marec 2025", rows(hours.during("2025-03").by("project"))),
    ],
    "Czech": [
        (
            "Kolik hodin jsme letos strávili na projektu Cinder?",
            values(cinder.during("2025").total),
        ),
    ],
    "Japanese": [
        ("先月のAtlasの作業時間は合計何時間ですか？", values(atlas.during("2025-09").total)),
        ("2024年に一番時間を使ったプロジェクトは？", top(last_year.by("project"))),
    ],
    "German": [
        (
            "Wie viele Stunden habe ich im Mai 2025 für Norvale Foods gearbeitet?",
            values(norvale.during("2025-05").total),
        ),
    ],
}
