from hypothesis import given
from hypothesis import strategies as st

from truthdeck.core.scope import Scope
from truthdeck.core.text import fold, printable


def test_a_zero_says_how_little_was_searched():
    scope = Scope(unit="files", searched=1, hits=0, shown=0, skipped={"hidden": 99_999, "link": 0})
    assert str(scope) == "[1 of 100,000 files searched · 0 hits · skipped 99,999 hidden]"
    assert scope.to_json()["present"] == 100_000
    assert scope.to_json()["skipped"] == {"hidden": 99_999}


def test_lower_bounds_and_limits_are_stated():
    scope = Scope(unit="files", searched=3, hits=1300, shown=5, complete=False, where="src")
    assert str(scope) == "[3 of at least 3 files searched · at least 1,300 hits · 5 shown · in src]"


@given(st.text(st.characters()))
def test_printable_text_keeps_its_length_and_holds_no_control(text):
    shown = printable(text + "\x1b]0;title\x07\x9b\udc80")
    assert len(shown) == len(text) + 12
    assert not [c for c in shown if (c < " " and c not in "\t\n") or "\x7f" <= c <= "\x9f"]
    shown.encode("utf-8")


def test_folding_drops_case_and_accents_but_not_voicing():
    assert fold("Žluťoučký STRAẞE") == "zlutoucky strasse"
    assert fold("ガ") != fold("カ")
