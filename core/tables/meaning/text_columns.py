"""Read text columns: merge spellings of the same label, and split lists."""

import re
import unicodedata
from collections import Counter
from collections.abc import Set
from typing import Any

from truthdeck.core import limits
from truthdeck.core.tables import header_words as words
from truthdeck.core.tables.cells.numbers import is_blank
from truthdeck.core.tables.meaning.column_kinds import Kind, list_items, names_an_id
from truthdeck.core.tables.schema import Column, Role
from truthdeck.core.tables.staging import Staged
from truthdeck.core.text import counted, one_line

_POINT_ZERO = re.compile(r"(?<=\d)[.,]0+$")
_CODE = re.compile(r"(?=.*\d)[\w/.:-]+")
_PROSE_WORDS = 5
_NULLS = frozenset({"NULL", "null", "\\N", "NaN", "nan"})
_CAPITALS = re.compile("[A-Z]{2,4}")


def read_text(
    staged: Staged, at: int, kind: Kind, configured: str, gaps: Set[str]
) -> tuple[Column, dict[str, Any]]:
    """The column, and a new spelling for each value that needs one.

    `gaps` are the spellings of "not available" that the table's columns of numbers use.
    """
    # Beside EMEA and APAC, or among country codes, NA is a place.
    coded = sum(bool(_CAPITALS.fullmatch(text)) for text in set(staged.samples[at])) > 2
    nulls = _NULLS | (gaps - {"NA"} if coded else gaps)
    counts = _counts(staged, at)
    role = "label" if configured == "label" else _role(staged, at, kind)
    if counts is None:
        return Column(name=staged.headers[at], type="text", role=role), dict.fromkeys(
            nulls.intersection(staged.samples[at])
        )
    cleaned = {text: "" if text in nulls else _clean(text) for text in counts}
    if kind in ("id", "label"):
        cleaned = {t: "" if is_blank(t) else _POINT_ZERO.sub("", c) for t, c in cleaned.items()}
    note = ""
    if role == "label":
        spelling = _one_spelling(_totals(counts, cleaned))
        if merged := [(old, new) for old, new in spelling.items() if old != new]:
            note = f"{counted(len(merged), 'spelling')} merged: {' as '.join(merged[0])}"
        cleaned = {text: spelling.get(clean, clean) for text, clean in cleaned.items()}
    values = tuple(value for value, _ in _totals(counts, cleaned).most_common())
    column = Column(name=staged.headers[at], type="text", role=role, values=values, note=note)
    return column, {text: clean or None for text, clean in cleaned.items() if clean != text}


def read_list(staged: Staged, at: int) -> tuple[Column, dict[str, Any]]:
    """The column, and the items of each of its cells."""
    counts = dict(staged.database.rows(_grouped(at)))
    items = {
        text: [item for item in map(_clean, list_items(text)) if item and item not in _NULLS]
        for text in counts
    }
    totals: Counter[str] = Counter()
    for text, own in items.items():
        totals.update(dict.fromkeys(own, counts[text]))
    spelling = _one_spelling(totals)
    values = tuple(dict.fromkeys(spelling[item] for item, _ in totals.most_common()))
    lists = {
        text: list(dict.fromkeys(spelling[item] for item in own)) or None
        for text, own in items.items()
    }
    return Column(name=staged.headers[at], type="list", role="label", values=values), lists


def _grouped(at: int) -> str:
    return f"SELECT r{at}, count(*) FROM raw WHERE r{at} IS NOT NULL GROUP BY 1 ORDER BY min(rowid)"


def _counts(staged: Staged, at: int) -> dict[str, int] | None:
    """How often each value occurs, unless there are too many to be anything but prose or ids."""
    if staged.rows > limits.TABLE_LABELS and not staged.repeats(at):
        (distinct,) = staged.database.row(f"SELECT approx_count_distinct(r{at}) FROM raw")
        if distinct > limits.TABLE_LABELS:
            return None
    return dict(staged.database.rows(_grouped(at)))


def _clean(text: str) -> str:
    text = one_line(text.replace("\0", ""))
    return text.lower() if text in ("TRUE", "True", "FALSE", "False") else _normal("NFC", text)


def _normal(form: Any, text: str) -> str:
    return text if text.isascii() else unicodedata.normalize(form, text)


def _totals(counts: dict[str, int], cleaned: dict[str, str]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for text, clean in cleaned.items():
        if clean:
            totals[clean] += counts[text]
    return totals


def _one_spelling(totals: Counter[str]) -> dict[str, str]:
    """`ACME`, `Acme` and `Acme.` are one client, under the spelling that is used most."""
    first: dict[str, str] = {}
    spelling = {}
    keys = {text: _normal("NFKC", text).casefold().rstrip(".") for text in totals}
    for text in sorted(totals, key=lambda text: (-totals[text], text.casefold() != keys[text])):
        key = keys[text]
        spelling[text] = first.setdefault(key, text) if len(key) > 1 else text
    return spelling


def _role(staged: Staged, at: int, kind: Kind) -> Role:
    name, sample = staged.name(at), staged.samples[at]
    if kind in ("id", "label"):
        return kind
    repeats = len(set(sample)) * 2 <= len(sample)
    coded = all(map(_CODE.fullmatch, sample))
    if names_an_id(name) and not repeats and (coded or words.ID.ends(name)):
        return "id"
    # `MaritalDesc` spells out a code.
    few = len(set(sample)) <= min(20, len(sample) / 10) and not words.PROSE.whole(name)
    if words.PROSE.within(name) and not few:
        return "text"
    if repeats or words.LABEL.within(name):
        return "label"
    if coded and min(map(len, sample)) >= 12:
        return "id"
    wordy = sum(len(text.split()) for text in sample) >= _PROSE_WORDS * len(sample)
    return "text" if wordy else "label"
