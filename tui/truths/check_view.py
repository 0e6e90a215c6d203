"""A check on screen: its result with the lines that it found, and its text form in a form."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby

from textual.content import Content

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.truths.health.line_match import compiled
from truthdeck.core.truths.health.run_checks import Proof
from truthdeck.core.truths.registry.schema import Check
from truthdeck.tui.code import listing
from truthdeck.tui.text import ACCENT, BAD, GOOD, INFO, KEY, MUTED, hanging, line, marked, text

EXAMPLE = "absent in src: import pymongo"
_TYPED = re.compile(r"(present|absent) in (.+?): (.+)", re.IGNORECASE)


def typed_check(check: Mapping[str, str]) -> str:
    return f"{check['expect']} in {check['path']}: {check['pattern']}"


def parse_check(typed: str) -> Check:
    if parts := _TYPED.fullmatch(typed):
        is_absent = parts[1].lower() == "absent"
        return Check(pattern=parts[3], path=parts[2], expect="absent" if is_absent else "present")
    raise TruthdeckError(f"`{typed}` is not a check; write it like `{EXAMPLE}`")


def check_lines(proof: Proof, width: int, hits: int) -> Iterator[Content]:
    """The check, its result, and up to `hits` of the lines that it found."""
    check = proof.check
    what = text(line(check.pattern, INFO), line(f"{check.expect} in {check.path}").pad_left(1))
    yield hanging(text(("✓ ", GOOD) if proof.holds else ("✗ ", BAD)), what, width)
    yield hanging(text("  "), result_of(proof), width)
    yield from hit_lines(proof, width, hits)


def result_of(proof: Proof) -> Content:
    verdict = ("holds", GOOD) if proof.holds else ("fails", BAD)
    return text(verdict, (": ", MUTED), line(proof.detail, MUTED))


def hit_lines(proof: Proof, width: int, most: int) -> Iterator[Content]:
    def mark(code: Content) -> Content:
        return marked(code, compiled(proof.check.pattern).spans(code.plain))

    for at, (path, hits) in enumerate(groupby(proof.hits[:most], lambda hit: hit.path)):
        # The result names the first file.
        if at:
            yield hanging(text("  "), line(path, ACCENT), width)
        found = {hit.line: hit.text.strip() for hit in hits}
        yield from listing(
            list(found.items()), path, width, found, mark, KEY if proof.holds else BAD
        )
