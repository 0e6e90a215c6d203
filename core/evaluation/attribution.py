"""Whether each figure of a sentence stands with the label that it belongs to.

An axis is one way to tell figures apart: a column of labels, or the sides of a comparison.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from truthdeck.core.evaluation.mentions import Day, Mention, Number, dates_and_numbers
from truthdeck.core.text import fold

_CLAUSE_BREAK = re.compile(
    r"[,;(\n]|\.\s|\b(?:and|but|while|whereas|then|than|versus|vs|against|compared|followed)\b",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"%\)")
_LIST_GAP = re.compile(r"\s*(?:%|[^\s,;.]{1,6})?\s*(?:,|,? and)\s*")


@dataclass(frozen=True)
class Axis:
    figures: dict[str, list[float]]
    """Each label's own figures."""
    shared: Sequence[float] = ()
    """Figures that belong to no one label, such as a total or a difference."""

    def named_by(self, mention: Mention) -> frozenset[str]:
        if isinstance(mention.what, str):
            return frozenset(label for label in self.figures if fold(label) == mention.what)
        if isinstance(mention.what, Number):  # A year.
            return frozenset(self.figures.keys() & {mention.text})
        return frozenset(label for label in self.figures if _same_period(mention.what, label))

    def owners(self, number: Number) -> frozenset[str]:
        if any(map(number.stands_for, self.shared)):
            return frozenset()
        return frozenset(k for k, own in self.figures.items() if any(map(number.stands_for, own)))


def period_of(label: str) -> Day | None:
    """The period that a label is, when it is nothing else."""
    for mention in dates_and_numbers(label):
        if mention.text == label and isinstance(mention.what, frozenset):
            return mention.what
    return None


def _same_period(said: Day, label: str) -> bool:
    period = period_of(label)
    return period is not None and said <= period and all(p == "y" for p, _ in period - said)


@dataclass(frozen=True)
class _Item:
    mention: Mention
    is_label: bool
    labels: frozenset[str]
    """Those that it names, or that own it."""


def misplaced(text: str, mentions: Sequence[Mention], axis: Axis) -> Iterator[str]:
    """Each figure that the text puts with a label that is not its own."""
    clauses = _clauses(text, sorted(_items(mentions, axis), key=lambda item: item.mention.start))
    named = [[item for item in clause if item.is_label] for clause in clauses]
    for index, clause in enumerate(clauses):
        if named[index]:
            faults = min(_faults(clause), _faults(clause[::-1]), key=len)
        else:
            # "Atlas led, with 12 hours" or "With 12 hours, Atlas led".
            before = [item for labels in named[:index] for item in labels][-1:]
            after = [item for labels in named[index:] for item in labels][:1]
            faults = _faults([*(before or after), *clause])
            if faults and before and after and not _faults([*after, *clause]):
                faults = faults if _has_figure(clauses, after[0]) else []
        for figure, label in faults:
            yield f"{figure.mention.text} does not belong to {label.mention.text}"


def _has_figure(clauses: list[list[_Item]], label: _Item) -> bool:
    return any(not item.is_label for clause in clauses if label in clause for item in clause)


def _items(mentions: Sequence[Mention], axis: Axis) -> Iterator[_Item]:
    for mention in mentions:
        if labels := axis.named_by(mention):
            yield _Item(mention, True, labels)
        elif isinstance(mention.what, Number) and (owners := axis.owners(mention.what)):
            yield _Item(mention, False, owners)


def _clauses(text: str, items: list[_Item]) -> list[list[_Item]]:
    clauses: list[list[_Item]] = []
    for item in items:
        if clauses and _continues(text, clauses[-1], item):
            clauses[-1].append(item)
        else:
            clauses.append([item])
    return clauses


def _continues(text: str, clause: list[_Item], item: _Item) -> bool:
    gap = text[clause[-1].mention.end : item.mention.start]
    if not _CLAUSE_BREAK.search(gap):
        return True
    if not item.is_label and _ASIDE.match(text, item.mention.end):
        # In "12 h (40%) for Atlas", the brackets do not part the figure from its label.
        return not _CLAUSE_BREAK.search(gap.replace("(", ""))
    if clause[-1].is_label != item.is_label:
        # "Atlas (12 h)" and "Atlas, 12 h" pair up, unless the clause has its pair already.
        return len({each.is_label for each in clause}) == 1 and gap.strip() in ("(", ",")
    # "Atlas and Borealis had 12 and 30" is a list of labels, then one of as many figures.
    alike = sum(each.is_label == item.is_label for each in clause)
    return bool(_LIST_GAP.fullmatch(gap)) and (alike == len(clause) or alike * 2 < len(clause))


def _faults(items: list[_Item]) -> list[tuple[_Item, _Item]]:
    """Figures against the labels before them. Those that come first take the first labels."""
    runs = [list(run) for _, run in groupby(items, key=lambda item: item.is_label)]
    if not any(item.is_label for item in items):
        return []
    faults = []
    for index, figures in enumerate(runs):
        if figures[0].is_label:
            continue
        labels = runs[index - 1] if index else runs[1]
        for position, figure in enumerate(figures):
            candidates = [labels[position]] if len(labels) == len(figures) > 1 else labels
            if not any(figure.labels & label.labels for label in candidates):
                faults.append((figure, candidates[-1]))
    return faults
