"""Users' text stays text, and no file makes reading raise."""

import csv
import io
import json
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from truthdeck.core.errors import FileError, TruthdeckError
from truthdeck.core.tables.cells.dates import parse_moment
from truthdeck.core.tables.cells.durations import parse_duration, parse_time
from truthdeck.core.tables.cells.numbers import parse_number
from truthdeck.core.tables.export import as_csv, save_csv

AWKWARD = ['"; DROP TABLE raw; --', "') OR 1=1 --", "a\\", "c0", "{0} %s $1 ?", "[/", "\x1b[31m"]
PIECES = [
    *"0123456789,.;:-+/()%$€ '\"\t\n\0hmTZe²٣１",
    *("2025-03-14", "03/04/25", "9999", "12:30", "+14:99", "Mar", "PM", "1e308", "\x1f", "\u2028"),
    *("Total", "date", "start", "end", "hours", "tags", "year", "month", "break", "id", "name"),
]
cells = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
documents = st.recursive(
    cells | st.none() | st.integers() | st.floats() | st.just("\ud800"),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(cells, inner, max_size=4),
)


@pytest.mark.parametrize("text", AWKWARD)
def test_a_header_a_cell_and_a_file_name_stay_text(load, text):
    out = io.StringIO()
    csv.writer(out).writerows([[text, "amount"], [text, 1], ["plain", 2]])
    log = load(out.getvalue(), "it's {a}.csv")
    assert log.by(text, "amount") == {text: 1, "plain": 2}
    for op in ("is", "contains"):
        wanted = [{"column": text, "op": op, "values": text}]
        assert log.ask(column="amount", filters=wanted).rows == ((1,),)


def ask_everything(log):
    json.dumps(log.tables.to_json(), allow_nan=False)
    # DuckDB's own complaints mean that we wrote bad SQL.
    assert not [problem for problem in log.problems if " Error: " in problem]
    if log.tables.tables:
        assert log.ask(operation="count").scope.hits == log.table.rows
        log.ask(operation="list")
        for column in log.table.measures:
            with suppress(TruthdeckError):
                log.ask(column=column.name, every="week")


@settings(max_examples=400)
@given(cells | st.text())
def test_no_cell_makes_a_parser_raise(text):
    assert parse_number(text) != (None, None, "")
    assert (parse_time(text) or 0) <= 24
    parse_duration(text)
    parse_moment(text)


@given(st.integers(-(10**13), 10**13), st.sampled_from([",.", ".,", " ,", "'."]))
def test_a_written_amount_reads_back(cents, marks):
    text = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert parse_number(text).value(marks[1]) == cents / 100


@example(rows=[["amount"], ["1e308"], ["1e308"]])
@example(rows=[["a"], ["x", "5"], ["y", "6"], ["Total"]])
@given(rows=st.lists(st.lists(cells, min_size=1, max_size=4), max_size=6))
def test_any_delimited_text(load, rows):
    ask_everything(load("\n".join(map(",".join, rows))))


@given(document=documents)
def test_any_json(load, document):
    ask_everything(load(json.dumps([document, document]), "log.json"))


@settings(max_examples=20)
@given(at=st.floats(0, 1), junk=st.binary(min_size=1, max_size=8))
def test_a_damaged_workbook(load, workbook, root, at, junk):
    name = workbook({"Log": [["date", "amount"], ["2025-01-02", 1]]})
    whole = (root / name).read_bytes()
    cut = int(at * len(whole))
    ask_everything(load(whole[:cut] + junk + whole[cut + len(junk) :], name))


def test_saved_cells_are_never_formulas():
    rows = [("=1+1", -2.5), (" @SUM(A1)", None), ("\tx", 1), ("-3", 0), ('a,"b"', 2)]
    assert list(csv.reader(io.StringIO(as_csv(["+name", "value"], rows)))) == [
        ["'+name", "value"],
        ["'=1+1", "-2.5"],
        ["' @SUM(A1)", ""],
        ["'\tx", "1"],
        ["'-3", "0"],
        ['a,"b"', "2"],
    ]


def test_saving_never_replaces_a_file(root):
    save_csv(root / "out.csv", ["client"], [["Süß"]])
    with pytest.raises(FileError, match="already exists"):
        save_csv(root / "out.csv", ["other"], [])
    assert (root / "out.csv").read_bytes() == "\ufeffclient\nSüß\n".encode()
