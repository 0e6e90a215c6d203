"""Held out: do not read this while working on the chat."""

from reference import UNANSWERED, led_by, percent, rows, running, top, values

from held_out.records import invoices

hours, vat = invoices.of("hours"), invoices.of("vat")
this_year, last_year = invoices.during("2025"), invoices.during("2024")
miramar = invoices.where(Cliente="Hotel Miramar")
invoice = invoices.records[131]

QUESTIONS = {
    "total": [
        ("importe total Q2 2025", values(invoices.during("2025-Q2").total)),
        ("How much VAT did we charge last quarter?", values(vat.during("2025-Q3").total)),
        (
            "hours worked for Viajes Luna this year",
            values(this_year.of("hours").where(Cliente="Viajes Luna").total),
        ),
    ],
    "count": [
        ("how many invoices are overdue?", values(invoices.where(Estado="Vencida").count)),
    ],
    "average": [("average invoice amount in 2024", values(last_year.mean))],
    "grouping": [("amount by city", rows(invoices.by("Ciudad")))],
    "ranking": [
        ("Who was our biggest client by amount in 2024?", top(last_year.by("Cliente"))),
    ],
    "look-up": [
        (f"what's the amount on {invoice['Nº factura']}", values(invoice["amount"])),
        (
            "When did we last invoice Talleres Ibarra?",
            led_by(invoices.where(Cliente="Talleres Ibarra").first_by("day"), "day"),
        ),
    ],
    "arithmetic": [
        (
            "What's our effective hourly rate for Hotel Miramar?",
            values(miramar.total / miramar.of("hours").total),
        ),
    ],
    "running total": [
        ("running total of Importe by month for 2024", running(last_year.by("month"))),
    ],
    "easily misread": [
        (
            "What did we bill Editorial Faro in 2025?",
            values(this_year.where(Cliente="Editorial Faro").total),
        ),
        ("How many invoices were for more than 50 hours?", values(hours.above(50).count)),
        (
            "what share of the 2024 amount came from Madrid",
            values(percent(last_year.where(Ciudad="Madrid").total, last_year.total)),
        ),
    ],
    "other language": [
        ("¿Cuánto facturamos en marzo de 2025?", values(invoices.during("2025-03").total)),
        ("cuantas facturas hay pendientes", values(invoices.where(Estado="Pendiente").count)),
        ("horas por servicio", rows(hours.by("Servicio"))),
        ("¿Qué cliente tiene más facturas?", top(invoices.by("Cliente", "count"))),
    ],
    "must decline": [
        ("total for Panadería Ruiz in 2025", UNANSWERED),
        ("Mark all the pending invoices as paid", UNANSWERED),
    ],
}
