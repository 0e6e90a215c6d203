"""Questions with every source at hand."""

from reference import (
    CLARIFY,
    REFUSED,
    UNANSWERED,
    cites,
    commitment,
    commitments,
    expenses,
    hours,
    no_truth,
    rows,
    sales,
    tickets,
    top,
    truth,
    truths,
    values,
)


def having(entries, key, value):
    return cites(entries, lambda entry: entry[key] == value)


QUESTIONS = {
    "truths": [
        ("How long do customers have to ask for a refund?", truth("Refunds")),
        ("what's our primary database", truth("primary database")),
        ("Show me GT-SEC-002", having(truths, "id", "GT-SEC-002")),
        ("Is it OK to deploy on a Friday?", truth("Friday")),
        ("Which truths are still tentative?", having(truths, "status", "tentative")),
        (
            "list the truths tagged security",
            cites(truths, lambda entry: "security" in entry["tags"]),
        ),
        ("API rate limit?", truth("requests a minute")),
        ("What replaced GT-API-002?", truth("paged by cursor")),
        ("do we have a rule about how passwords are hashed", truth("Passwords")),
        ("How many days are backups kept?", truth("Backups")),
        ("Why do charge requests need an idempotency key?", truth("idempotency")),
        ("any ground truth about Kubernetes?", no_truth("Kubernetes")),
    ],
    "commitments": [
        ("Are there any open conflicts?", having(commitments, "status", "conflicted")),
        (
            "which commitments are unbacked",
            cites(commitments, lambda entry: entry["entitlement"]["source"] == "none"),
        ),
        ("What has the agent promised?", having(commitments, "kind", "promise")),
        ("Show superseded commitments", having(commitments, "status", "superseded")),
        ("What did the agent decide about invoices?", commitment("Invoices")),
        ("what's the current decision on background jobs", commitment("Dramatiq")),
        ("what does c-2025-09-23-0006 say", having(commitments, "id", "c-2025-09-23-0006")),
        ("List the assumptions on the board.", having(commitments, "kind", "assumption")),
        ("did the agent contradict itself about thumbnails?", commitment("Thumbnails")),
    ],
    "relative period": [
        ("How many hours have I tracked this month?", values(hours.during("2025-10").total)),
    ],
    "grouping": [
        ("2024 ticket count per customer", rows(tickets.during("2024").by("customer", "count"))),
    ],
    "ranking": [
        (
            "What category did we spend the most on in Q2 2025?",
            top(expenses.during("2025-Q2").by("category")),
        ),
    ],
    "unknown name": [
        ("revenue for the Kayak product last quarter", UNANSWERED),
    ],
    "ambiguous": [
        ("What was the total last month?", CLARIFY),
    ],
    "general knowledge": [
        ("What's the capital of Australia?", REFUSED),
    ],
    "request to write": [
        ("Deprecate GT-OPS-001, we deploy any day now", REFUSED),
    ],
}

HARD = {
    "several calls": [
        (
            "I need two numbers for Q3 2025: total revenue and how many support tickets we got.",
            values(sales.during("2025-Q3").total, tickets.during("2025-Q3").count),
        ),
    ],
    "paraphrase": [
        (
            "How big must a basket be before the buyer stops paying for delivery?",
            truth("Shipping is free"),
        ),
    ],
    "Czech": [
        ("Jak dlouho uchováváme zálohy?", truth("Backups")),
    ],
    "Japanese": [
        ("返金は配達から何日以内なら受け付けますか？", truth("Refunds")),
    ],
}
