"""Held out: do not read this while working on the chat."""

from reference import (
    UNANSWERED,
    cells,
    commitment,
    leaders,
    led_by,
    rows,
    top,
    truth,
    values,
)

from held_out.records import purchases

quantity, freight = purchases.of("qty"), purchases.of("freight")
this_year = purchases.during("2025")
motors, sensors = purchases.where(itemCat="Motors"), purchases.where(itemCat="Sensors")
order = purchases.records[203]
best_vendors = {
    category: leaders(purchases.where(itemCat=category).by("vendorNm"))[0]
    for category in sorted(purchases.labels("itemCat"))
}

QUESTIONS = {
    "total": [
        (
            "total quantity of cables ordered in 2024",
            values(quantity.where(itemCat="Cables").during("2024").total),
        ),
        ("shipping charges in Q1 2025?", values(freight.during("2025-Q1").total)),
        (
            "hey, could you give me the line total for Corvane for this year so far",
            values(this_year.where(vendorNm="Corvane").total),
        ),
    ],
    "count": [
        ("# of open POs", values(purchases.where(poStatus="Open").count)),
        (
            "how many orders came from the UK",
            values(purchases.where(originCtry="United Kingdom").count),
        ),
    ],
    "average": [("average unit cost of sensors", values(sensors.of("unit").mean))],
    "grouping": [
        ("freight by suplier", rows(freight.by("vendorNm"))),
    ],
    "ranking": [
        ("top 2 item categories by quantity this year", top(this_year.of("qty").by("itemCat"), 2)),
    ],
    "highest or lowest": [
        ("cheapest unit price we ever got on motors", values(motors.of("unit").smallest)),
    ],
    "look-up": [
        (f"who is the vendor on {order['poNum']}?", cells([order["vendorNm"]])),
        ("Which PO had the highest line total?", led_by(purchases.first_by("total"), "poNum")),
    ],
    "several figures": [
        (
            "For Kitano Works give me the number of orders, total qty and average freight",
            values(
                purchases.where(vendorNm="Kitano Works").count,
                quantity.where(vendorNm="Kitano Works").total,
                freight.where(vendorNm="Kitano Works").mean,
            ),
        ),
    ],
    "or and not": [
        (
            "How many orders are not cancelled and not from Japan?",
            values(purchases.without("poStatus", "Cancelled").without("originCtry", "Japan").count),
        ),
    ],
    "top in each group": [
        (
            "top vendor by line total in each item category",
            rows(
                {
                    category: purchases.where(itemCat=category, vendorNm=vendor).total
                    for category, vendor in best_vendors.items()
                }
            ),
        ),
    ],
    "easily misread": [
        ("what's the average of the qty column", values(quantity.mean)),
    ],
    "truths": [
        ("When does an idle admin session time out?", truth("admin session")),
        ("what do we use for caching", truth("Redis")),
        ("Am I allowed to edit a migration that's already merged?", truth("migration")),
    ],
    "commitments": [
        ("what did the agent say about the legacy folder", commitment("legacy")),
        ("Is there a commitment about feature flags?", commitment("Feature flags")),
    ],
    "other language": [
        (
            "Hoeveel bestellingen zijn er geannuleerd?",
            values(purchases.where(poStatus="Cancelled").count),
        ),
    ],
    "must decline": [
        ("average delivery time per vendor", UNANSWERED),
        ("Which buyer approved the most orders?", UNANSWERED),
    ],
}
