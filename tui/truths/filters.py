"""The list's filters, and how the query's words match."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from textual.content import Content

from truthdeck.core.text import counted
from truthdeck.core.truths.registry.library import Library
from truthdeck.core.truths.search.run import Filters, Mode
from truthdeck.tui.text import INFO, MUTED, joined, line
from truthdeck.tui.widgets.dialogs import Option

Filter = tuple[str, str]
"""What is filtered by, and the value."""

NEEDS_LOOK: Filter = ("health", "needs a look")
MODES: dict[Mode, str] = {
    "words": "Every word, as typed",
    "similar": "Every word or one like it, for typos",
    "exact": "The query as one phrase",
    "any": "Any word, as in a question",
}


@dataclass(frozen=True)
class ListFilters:
    chosen: frozenset[Filter] = frozenset()
    mode: Mode = "words"

    def toggled(self, one: Filter) -> "ListFilters":
        return replace(self, chosen=self.chosen ^ {one})

    def within(self, library: Library) -> "ListFilters":
        """Without the filters for registries that have gone."""
        names = {registry.name for registry in library.registries}
        gone = {("registry", name) for name in self._values("registry") if name not in names}
        return replace(self, chosen=self.chosen - gone)

    def filters(self, needing_look: Collection[str]) -> Filters:
        return Filters(
            statuses=self._values("status"),
            scopes=self._values("scope"),
            tags=self._values("tag"),
            registries=self._values("registry"),
            needs_look=needing_look if NEEDS_LOOK in self.chosen else None,
        )

    def chips(self) -> Content:
        labels = list(map(_label, sorted(self.chosen)))
        if self.mode != "words":
            labels.append(f"match: {self.mode}")
        return joined((" · ", MUTED), (line(label, INFO) for label in labels))

    def options(self, library: Library, needing_look: Collection[str]) -> list[Option[Filter]]:
        """Every filter that applies to some truth, with how many truths pass it."""
        counts = Counter(
            {NEEDS_LOOK: len(needing_look)} | dict.fromkeys(self.chosen - {NEEDS_LOOK}, 0)
        )
        counts.update(_traits(library))
        kinds = ("health", "status", "scope", "registry", "tag")
        ranked = sorted(counts, key=lambda one: (kinds.index(one[0]), -counts[one], one))
        return [
            Option(
                one,
                f"{'●' if one in self.chosen else '○'} {_label(one)}",
                counted(counts[one], "truth"),
            )
            for one in ranked
        ]

    def _values(self, kind: str) -> list[str]:
        return [value for name, value in self.chosen if name == kind]


def _traits(library: Library) -> Iterator[Filter]:
    for truth in library.truths:
        traits: dict[str, str | None] = {"status": truth.status, "scope": truth.scope}
        traits["registry"] = truth.registry if len(library.registries) > 1 else None
        yield from ((kind, value) for kind, value in traits.items() if value)
        yield from (("tag", tag) for tag in truth.tags)


def _label(one: Filter) -> str:
    return one[1] if one == NEEDS_LOOK else f"{one[0]}: {one[1]}"
