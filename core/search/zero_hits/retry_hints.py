"""Build the retry command and hint for hits that the search missed."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from truthdeck.core.search.files import skip_reasons
from truthdeck.core.search.request import Request
from truthdeck.core.search.result import Lead

Needs = frozenset[str]
"""The skip reasons to lift and the options to relax for a hit to be found."""

_MOST_PATHS = 20


class Allowance(NamedTuple):
    field: str
    value: bool
    wording: str


ALLOWANCES = {
    "case": Allowance("ignore_case", True, "in another case"),
    "literal": Allowance("literal", True, "as literal text"),
    "regex": Allowance("literal", False, "as a regex"),
    "word": Allowance("word", False, "inside longer words"),
    "unicode form": Allowance("any_form", True, "in another Unicode form"),
    "wrapped": Allowance("wrapped", True, "with other spacing or over a line break"),
    "encoding": Allowance("any_encoding", True, "in another encoding"),
}
_ADJECTIVES = {
    skip_reasons.GLOB: "filtered",
    skip_reasons.LINK: "linked",
    skip_reasons.TOO_LARGE: "oversized",
}


def allowing(request: Request, needs: Collection[str]) -> Request:
    """The request with these options relaxed."""
    changes: dict[str, Any] = {}
    for need in needs:
        if need in ALLOWANCES:
            changes[ALLOWANCES[need].field] = ALLOWANCES[need].value
        elif need == skip_reasons.GLOB:
            changes["globs"] = ()
        else:
            changes[skip_reasons.LIFTED_BY[need]] = True
    return replace(request, **changes)


class Findings:
    """Missed hits, grouped by the options that would find them."""

    def __init__(self, root: Path, request: Request) -> None:
        self._root = root
        self._request = request
        self._found: dict[Needs, dict[str, int]] = {}

    def add(self, path: str, needs: Needs, hits: int) -> None:
        if needs:  # Else the file was written after the search read it.
            self._found.setdefault(needs, {})[path] = hits

    def leads(self) -> tuple[Lead, ...]:
        """The leads that change the request least come first."""
        order = [*skip_reasons.IN_ORDER, *ALLOWANCES]
        ranked = sorted(
            self._found, key=lambda needs: (len(needs), sorted(map(order.index, needs)))
        )
        return tuple(self._lead(sorted(needs, key=order.index)) for needs in ranked)

    def _lead(self, needs: list[str]) -> Lead:
        counts = self._found[frozenset(needs)]
        request = allowing(self._request, needs)
        kinds = [_ADJECTIVES.get(need, need) for need in needs if need not in ALLOWANCES]
        wording = [f"in {', '.join(kinds)} files"] if kinds else []
        wording += [ALLOWANCES[need].wording for need in needs if need in ALLOWANCES]
        return Lead(
            reason=" + ".join(needs),
            wording=", ".join(wording),
            hits=sum(counts.values()),
            files=len(counts),
            paths=tuple(sorted(counts)[:_MOST_PATHS]),
            request=request,
            rerun=request.command(self._root),
        )
