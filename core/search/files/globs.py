"""Filter files by a request's globs, one folder at a time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.search.files.ignore_rules import Rule, Rules

_BRACES = re.compile(r"(?<!\\)\{([^{}]*,[^{}]*)\}")
_MOST_ALTERNATIVES = 1_000


@dataclass(frozen=True)
class GlobFilter:
    rules: Rules
    includes_unmatched: bool

    def excluded(self, names: Sequence[str]) -> list[str]:
        """The files of this folder that the globs leave out."""
        matched = self.rules.matching(names, folders=False)
        if self.includes_unmatched:
            return [name for name, rule in matched.items() if rule.negated]
        return [name for name in names if name not in matched or matched[name].negated]

    def below(self, folder: str) -> "GlobFilter":
        rule = self.rules.matching([folder], folders=True).get(folder)
        if rule and rule.negated:
            return GlobFilter(Rules(), includes_unmatched=False)
        return GlobFilter(self.rules.below(folder), self.includes_unmatched or rule is not None)


def glob_filter(globs: Sequence[str]) -> GlobFilter:
    """A glob includes files, or with `!` excludes them. A folder's name covers all its files."""
    texts = [re.sub(r"^(!?)\./", r"\1/", glob) for glob in globs if glob]
    every = (one for text in texts for one in _expand_braces(text))
    expanded = list(islice(every, _MOST_ALTERNATIVES + 1))
    if len(expanded) > _MOST_ALTERNATIVES:
        raise TruthdeckError(f"the globs have over {_MOST_ALTERNATIVES:,} alternatives; use fewer")
    rules = [Rule(text) for text in expanded]
    return GlobFilter(Rules().plus(rules), includes_unmatched=all(rule.negated for rule in rules))


def _expand_braces(glob: str) -> Iterator[str]:
    """`*.{c,h}` as `*.c` and `*.h`."""
    braces = _BRACES.search(glob)
    if braces is None:
        yield glob
        return
    for choice in braces[1].split(","):
        yield from _expand_braces(glob[: braces.start()] + choice + glob[braces.end() :])
