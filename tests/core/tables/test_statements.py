"""Money going out and coming in, in the layouts that banks and payment services use."""

import json

import pytest


def statement(header, *rows):
    lines = (f"2025-03-{13 + n},{row}\n" for n, row in enumerate(rows))
    return f"Date,{header}\n{''.join(lines)}"


@pytest.mark.parametrize(
    ("header", "rows", "out", "into"),
    [
        ("Text,Amount", ["a,-10", "b,90", "c,-5"], -15, 90),
        ("Text,Debit,Credit", ["a,10,", "b,,90", "c,5,0"], 15, 90),
        ("Text,Paid out,Paid in", ["a,10,", "b,5,"], 15, None),
        ("Text,Money Out,Money In", ["a,10,", "b,,90"], 10, 90),
        ("摘要,お引出し,お預入れ", ["a,10,", "b,,90"], 10, 90),
        ("Text,Umsatz,", ["a,10,S", "b,90,H", "c,5,S"], 15, 90),
        ("Af Bij,Bedrag", ["Af,10", "Bij,90", "Af,5"], 15, 90),
        ("Af Bij,Bedrag", ["Af,10", "Af,5"], 15, None),
        ("Type,Amount", ["Expense,10", "Income,90", "Transfer,40"], 10, 90),
        ("Type,Amount", ["Debit,10", "Credit,-90", "Debit,5"], 15, -90),
        ("Type,Amount", ["Debit,10", "Credit,90", "Debit,-4"], 6, 90),
        ("Text,Amount", ["a,10", "b,90 CR", "c,5"], 15, 90),
        ("Text,Betrag", ["a,10.00 S", "b,90.00 H", "c,5.00 S"], 15, 90),
        ("Type,Amount", ["Purchase,10", "Deposit,90", "Withdrawal,5"], 15, 90),
        ("Direction,Fee amount,Paid amount", ["OUT,1,10", "OUT,1,5"], 15, None),
        ("Text,Amount,", ["a,10,", "b,90,CR", "c,5,"], 15, 90),
        ("Direction,Fee amount,Amount (after fees)", ["OUT,1,10", "IN,0,90"], 10, 90),
        ("Text,Amount,Original amount", ["a,-10,-12", "b,-5,-700"], -15, None),
        # In a language that has no word list, the balance shows the direction.
        ("Aina,Kiasi,Salio", ["toa,10,90", "weka,70,160", "toa,5,155", "toa,20,135"], 35, 70),
        ("Toa,Weka,Salio", ["10,,90", ",70,160", "5,,155", "20,,135"], 35, 70),
    ],
)
def test_money_out_and_in(load, header, rows, out, into):
    table = load(statement(header, *rows)).table
    assert (table.money_out.sum, table.money_in.sum, table.ambiguities) == (out, into, ())
    assert len({column.name.lower() for column in table.stored}) == len(table.stored)


@pytest.mark.parametrize(
    ("text", "out"),
    [
        ("2025-03-13,2226,Fuel,-10.50,989.50\n2025-03-14,2226,Pay,90.25,1500.00\n", -10.5),
        ("2025-03-13,a,-10.50,\n2025-03-14,b,,90.25\n2025-03-15,c,-4.50,\n", -15),
    ],
)
def test_a_statement_with_no_header(load, text, out):
    assert load(text).table.money_out.sum == out


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("Text,Amount", ["a,10", "b,20"]),
        ("Text,Amount", ["a,10", "b,20", "c,30", "d,25", "e,15", "refund,-5"]),
        ("Payment method,Amount", ["Debit,10", "Credit,20"]),
        ("Size,Amount", ["S,10", "M,20", "H,5"]),
        ("Region,Profit", ["a,-10", "b,20", "c,-4"]),
        ("Sensor,Value", ["a,-10", "b,20", "c,-4"]),
        ("Shop,Fare", ["North,10", "North,20", "North,40", "South,80"]),
        ("Shop,Fare,Tip", ["North,5,9", "South,2,11", "North,4,7"]),
        ("Income,Expenses", ["90,10", "80,20"]),
    ],
)
def test_other_tables_have_no_direction(load, header, rows):
    assert load(statement(header, *rows)).table.money_out is None


@pytest.mark.parametrize(
    ("negative", "positive", "assumed"),
    [
        ("PAYMENT - THANK YOU", "Shop", "positive"),
        ("Wpłata", "Sklep", "positive"),
        ("Rent", "Salary", "negative"),
    ],
)
def test_mostly_positive_amounts_are_asked_about(load, negative, positive, assumed):
    text = statement("Text,Amount", *[f"{positive},20"] * 3, f"{negative},-50")
    spent = {"positive": 60, "negative": -50}
    out = load(text).table.money_out
    assert (out.sum, out.caveat) == (spent[assumed], f"taking {assumed} amounts as spending")
    for sign, total in spent.items():
        out = load(text, settings=f"spending = '{sign}'").table.money_out
        assert (out.sum, out.caveat, out.ambiguity) == (total, "", None)


def test_two_possible_amounts_are_asked_about(load):
    text = statement("Sent amount,Received amount", "-10,-12", "-5,-6")
    assert load(text).table.money_out.caveat == "taking Sent amount as the amount"
    out = load(text, settings="amount = 'received amount'").table.money_out
    assert (out.sum, out.caveat) == (-18, "")


def test_rows_that_moved_no_money_are_left_out_and_named(load):
    log = load(statement("Amount,State", "-10,COMPLETED", "-200,REVERTED", "50,", "-5,PENDING"))
    out = log.table.money_out
    assert (out.sum, out.caveat) == (-15, "leaving out 1 row where State is REVERTED")
    assert (log.table.money_in.sum, log.table.money_in.caveat) == (50, "")
    amount = log["Amount"]
    assert (amount.sum, amount.caveat_about) == (-165, "State")
    assert amount.caveat == "including any rows where State is REVERTED"


@pytest.mark.parametrize(
    ("header", "amounts", "currency", "total", "caveat"),
    [
        ("amount", [1999, 500], "usd", 24.99, "reading amount as cents"),
        ("amount", [1999, 2495], "EUR", 44.94, "reading amount as cents"),
        ("amount", [1200, 350], "EUR", 1550, "reading amount as whole units"),
        ("amount", [1999, 500], "jpy", 2499, ""),
        ("amount", [19.99, 500], "usd", 519.99, ""),
        ("amount", [-4990, -62380], None, -67.37, "reading amount as thousandths"),
        ("amount", [1200, 350], None, 1550, ""),
        ("amountCents", [1999, 500], None, 24.99, ""),
        ("cost_micros", [2_500_000], "USD", 2.5, ""),
    ],
)
def test_amounts_in_minor_units(load, header, amounts, currency, total, caveat):
    records = [{header: amount, "currency": currency} for amount in amounts]
    column = load(json.dumps(records), "log.json")[header]
    assert (column.sum, column.caveat, bool(column.ambiguity)) == (total, caveat, bool(caveat))


def test_yen_among_cents_are_not_divided(load):
    records = [{"amount": 1999, "currency": "usd"}, {"amount": 500, "currency": "jpy"}]
    log = load(json.dumps(records), "log.json")
    assert set(log.ask(column="amount").rows) == {("usd", 19.99), ("jpy", 500)}


@pytest.mark.parametrize(
    "later",
    ["{key},,,,{item}", ",,,,{item}", "{key},{day},{status},{total},{item}"],
    ids=["first row only", "number on the first row only", "repeated"],
)
def test_line_items(load, later):
    orders = [("A-1", "paid", 70, [2, 5]), ("A-2", "void", 30, [1, 1, 1]), ("A-3", "paid", 9, [4])]
    lines = ["Order,Date,Status,Total,Item,Qty"]
    for n, (key, status, total, counts) in enumerate(orders):
        fields = {"key": key, "day": f"2025-03-{13 + n}", "status": status, "total": total}
        for at, count in enumerate(counts):
            pattern = later if at else "{key},{day},{status},{total},{item}"
            lines.append(pattern.format(item=f"Mug {at},{count}", **fields))
    log = load("\n".join(lines))
    assert (log.table.item_of, log.table.rows, log.problems) == ("Order", 6, [])
    assert log.sums == {"Total": 109, "Qty": 14}
    assert log.by("Status", "Qty") == {"paid": 11, "void": 3}
    assert log.by("Order", "Qty") == {"A-1": 7, "A-2": 3, "A-3": 4}
    assert log["Date"].filled == 6


def test_an_order_number_that_repeats_marks_line_items(load):
    log = load("InvoiceNo,Product,Qty,Note\n501,Pen,2,gift\n501,Ink,1,\n502,Pen,4,\n")
    assert (log.table.item_of, log["Note"].filled) == ("InvoiceNo", 1)


def test_gaps_in_an_ordinary_table_are_not_filled(load):
    log = load("Ticket,Product,Owner,Hours\nT1,Pen,Ada,1\nT1,,,2\nT2,,,3\nT2,Ink,Bo,4\n")
    assert (log.table.item_of, log["Owner"].filled) == (None, 2)
