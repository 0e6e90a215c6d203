"""Read a record in the layout that scorekeeper writes, without a YAML parser.

The guard's health depends on reading a record exactly as PyYAML does, which the fast YAML 1.2
parsers do not (`no`, `1e3`, tabs), and PyYAML is too slow for a large store. So this accepts only
unambiguous text, and leaves the rest to PyYAML.
"""

import re
from datetime import datetime
from functools import lru_cache

from truthdeck.core.board.commitment import KINDS, SOURCES, STATUSES, Commitment, pins_in

# Characters that YAML forbids, or takes for white space or a line break.
_SPECIAL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_ID = r"c-[0-9-]++"
_KEYWORD = r"(?i:yes|no|true|false|on|off|null)\n"
# A plain scalar that starts with a digit is text once it has a letter that no number or date has.
_PLAIN_START = (
    rf"(?!{_KEYWORD})(?=[^\W\d]|[/(]|[0-9][0-9a-f-]*[a-f][0-9a-f]*-|[0-9][^\n]*[g-nq-su])"
)
_PLAIN_LINE = r"[^\n:#]*+(?:(?::(?![ \n])|(?<! )#)[^\n:#]*+)*+(?<! )"


def _scalar(indent: int) -> str:
    """Plain or single-quoted text, which may be wrapped onto lines of this indentation."""
    wrap = rf"\n {{{indent}}}(?=[^ \n])"
    plain = rf"{_PLAIN_START}{_PLAIN_LINE}(?:{wrap}{_PLAIN_LINE})*+"
    quoted = rf"'(?:[^'\n]++|''|(?<! ){wrap})*+'"
    return f"(?:{quoted}|{plain})"


def _sequence(indent: int) -> str:
    return rf"( \[\]|(?:\n {{{indent}}}- {_scalar(indent + 2)})++)"


_RECORD = re.compile(
    rf"id: ({_ID})\n"
    r"ts: '(2\d{3}-\d\d-\d\dT[0-2]\d:[0-5]\d:[0-5]\d(?:\.\d{6})?Z)'\n"
    rf"session: ({_scalar(2)})\n"
    rf"claim: ({_scalar(2)})\n"
    rf"kind: ({'|'.join(KINDS)})\n"
    rf"scope:{_sequence(0)}\n"
    rf"entitlement:\n  source: ({'|'.join(SOURCES)})\n"
    rf"  refs:{_sequence(2)}\n"
    rf"  note: ({_scalar(4)})\n"
    rf"consequences:{_sequence(0)}\n"
    rf"incompatible_with:{_sequence(0)}\n"
    rf"status: ({'|'.join(STATUSES)})\n"
    rf"supersedes: (?:null|({_ID}))\n"
    rf"superseded_by: (?:null|({_ID}))\n"
)
_WRAP = re.compile(r"\n +")


def read_canonical(text: str, store: str) -> Commitment | None:
    """The record in `text`, or None if it needs a YAML parser."""
    match = None if _SPECIAL.search(text) else _RECORD.fullmatch(text)
    if match is None:
        return None
    id_, ts, session, claim, kind, scope, source, refs, note, follows, rivals, *rest = (
        match.groups()
    )
    try:
        began = datetime.fromisoformat(ts)
    except ValueError:
        return None
    entries = _texts(scope, "\n- ")
    return Commitment(
        store,
        id_,
        began,
        _text(session),
        _text(claim),
        kind,
        entries,
        pins_in(entries),
        source,
        _texts(refs, "\n  - "),
        _text(note),
        _texts(follows, "\n- "),
        _texts(rivals, "\n- "),
        *rest,
    )


def _text(scalar: str) -> str:
    if "\n" in scalar:
        scalar = _WRAP.sub(" ", scalar)
    return scalar[1:-1].replace("''", "'") if scalar[0] == "'" else scalar


@lru_cache(256)  # Most lists are empty, or repeat from one record to the next.
def _texts(sequence: str, bullet: str) -> tuple[str, ...]:
    return () if sequence == " []" else tuple(map(_text, sequence.split(bullet)[1:]))
