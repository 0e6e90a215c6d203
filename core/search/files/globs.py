"""The globs of a request, as a filter that follows a walk down the folders."""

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
    lets_in: bool
    """What becomes of a file here that no glob matches."""

    def shut_out(self, names: Sequence[str]) -> list[str]:
        """Those of a folder's files that the globs leave out."""
        matched = self.rules.matching(names, folders=False)
        if self.lets_in:
            return [name for name, rule in matched.items() if rule.negated]
        return [name for name in names if name not in matched or matched[name].negated]

    def below(self, folder: str) -> "GlobFilter":
        rule = self.rules.matching([folder], folders=True).get(folder)
        if rule and rule.negated:
            return GlobFilter(Rules(), lets_in=False)
        return GlobFilter(self.rules.below(folder), self.lets_in or rule is not None)


def glob_filter(globs: Sequence[str]) -> GlobFilter:
    """A glob lets files in, or with `!` shuts them out. One that names a folder covers it all."""
    texts = [re.sub(r"^(!?)\./", r"\1/", glob) for glob in globs if glob]
    spelt = list(islice((one for text in texts for one in _spelt(text)), _MOST_ALTERNATIVES + 1))
    if len(spelt) > _MOST_ALTERNATIVES:
        raise TruthdeckError(f"the globs have over {_MOST_ALTERNATIVES:,} alternatives; use fewer")
    rules = [Rule(text) for text in spelt]
    return GlobFilter(Rules().plus(rules), lets_in=all(rule.negated for rule in rules))


def _spelt(glob: str) -> Iterator[str]:
    """`*.{c,h}` as `*.c` and `*.h`."""
    braces = _BRACES.search(glob)
    if braces is None:
        yield glob
        return
    for choice in braces[1].split(","):
        yield from _spelt(glob[: braces.start()] + choice + glob[braces.end() :])
