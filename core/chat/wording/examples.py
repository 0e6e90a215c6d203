"""Worked examples with the very shape of the result at hand, but other names, years and figures.

Shown fixed examples, a small model carries over whatever they have and the result lacks: a
currency, a year, a client. An example that has nothing extra leaves nothing to carry over.
"""

import re
from dataclasses import dataclass, replace

from truthdeck.core.chat.wording.facts import Facts, Row
from truthdeck.core.chat.wording.reading import OPERATIONS
from truthdeck.core.tables.query.result import figure
from truthdeck.core.tables.schema import HOURS


@dataclass(frozen=True)
class _Cast:
    names: tuple[str, ...]
    years_back: int
    scale: int


_CASTS = (
    _Cast(("Heron", "Dock B", "Tern", "Quill & Co", "Oban", "Skua", "Vik", "Wren"), 7, 3),
    _Cast(("Lumen", "Old Mill", "Pike", "Sable", "Nord 2", "Ibis", "Marl", "Yew"), 4, 7),
)


def worked_examples(facts: Facts) -> list[tuple[Facts, str]]:
    twins = (_twin(facts, cast) for cast in _CASTS)
    return [(twin, plain_sentence(twin)) for twin in twins]


def plain_sentence(facts: Facts) -> str:
    """One good way to say the facts."""
    setting = [f"in {facts.period}"] * bool(facts.period)
    setting += (f"excluding {name}" for name in facts.excluded)
    subject = f"for {named(facts)}" if facts.names else ""
    if facts.end:
        first, *rest = ((" ".join(row.labels), figures(row, facts)) for row in facts.rows)
        claim = f"{first[0]} had the {measured(facts)}, at {first[1]}"
        followers = [f"{label} at {amount}" for label, amount in rest]
        parts = [*setting, subject, claim, followers and f"followed by {_listed(followers)}"]
    elif facts.sides and facts.groups:
        rows = (f"{' '.join(row.labels)} had {figures(row, facts)}" for row in facts.rows)
        parts = [*setting, subject, f"for the {measured(facts)}", "; ".join(rows)]
    else:
        amounts = [" for ".join((figures(row, facts), *row.labels)) for row in facts.rows]
        what = f"{measured(facts)} {subject}".rstrip()
        parts = [*setting, f"the {what} was {_listed(amounts)}"]
    said = ", ".join(part for part in parts if part)
    if setting or subject or not facts.end:
        said = _opening(said)
    return " ".join((f"{said}.", *(f"{_opening(p)} is partial." for p in facts.partial)))


def _opening(words: str) -> str:
    return words[0].upper() + words[1:]


def named(facts: Facts) -> str:
    first, *others = facts.names
    return f"{first} ({', '.join(others)})" if others else first


def measured(facts: Facts) -> str:
    """`total`, `highest average Fee per week`, `number of distinct Client values`."""
    if facts.operation == "distinct":
        what = f"number of distinct {facts.measure} values"
    elif facts.operation in OPERATIONS:
        what = f"{OPERATIONS[facts.operation][0]} {facts.measure}"
    else:
        evident = facts.operation == "count" or facts.is_plain_time
        what = "total" if evident else f"total {facts.measure}"
    return " ".join(filter(None, (facts.end, what, facts.per and f"per {facts.per}")))


def figures(row: Row, facts: Facts) -> str:
    """`41.5 hours (25%)`, or both sides of a comparison and the change."""
    amounts = [_amount(value, facts) for value in row.values]
    if row.difference is None:
        return amounts[0] + ("" if row.percent is None else f" ({figure(row.percent)}%)")
    at = "in" if facts.over_time else "for"
    sides = " against ".join(f"{a} {at} {s}" for a, s in zip(amounts, facts.sides, strict=True))
    if not row.difference:
        return f"{sides}, the same"
    gap, grew = _amount(abs(row.difference), facts), row.difference > 0
    if facts.over_time:
        change = f"{'up' if grew else 'down'} {gap}"
    else:
        change = f"{gap} {'more' if grew else 'less'}"
    return f"{sides}, {change} ({figure(abs(row.percent or 0))}%)"


def _unit(facts: Facts) -> str:
    return "rows" if facts.operation == "count" else "hours" if facts.unit == HOURS else facts.unit


def _amount(value: float, facts: Facts) -> str:
    written, unit = figure(value), _unit(facts)
    if written == "1" and unit in ("rows", "hours"):
        unit = unit.removesuffix("s")
    return written + (unit if unit in ("", "%") else f" {unit}")


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))


def _twin(facts: Facts, cast: _Cast) -> Facts:
    stand_ins: dict[str, str] = {}

    def other(name: str) -> str:
        earlier = re.sub(r"\b(?:19|20)\d\d\b", lambda y: str(int(y[0]) - cast.years_back), name)
        if earlier != name:
            return earlier
        turn, at = divmod(len(stand_ins), len(cast.names))
        return stand_ins.setdefault(name, cast.names[at] + " West" * turn)

    rows = (
        Row(
            tuple(map(other, row.labels)),
            tuple(value * cast.scale for value in row.values),
            row.percent,
            row.difference and row.difference * cast.scale,
        )
        for row in facts.rows
    )
    return replace(
        facts,
        rows=tuple(rows),
        names=tuple(map(other, facts.names)),
        excluded=tuple(map(other, facts.excluded)),
        period=facts.period and other(facts.period),
        partial=tuple(map(other, facts.partial)),
        sides=tuple(map(other, facts.sides)),
    )
