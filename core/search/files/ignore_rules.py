"""Rules in the syntax of `.gitignore`, matched one folder at a time.

The rules form a tree of path segments. A walk holds the nodes that are live in its folder, so the
cost of a name depends on neither its depth nor the number of rules about other folders.

pathspec 1.1 is not used: it took 6 to 10 times as long on 100,000 files, which is as long as the
search itself, and it does not match classes such as `[[:digit:]]` as git does.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

_CLASS = r"\[[!^]?+(?:\[:\w*:\]|\\.|.)(?:\[:\w*:\]|\\.|[^\]])*+\]"
_PIECE = re.compile(rf"\*+|{_CLASS}|\\.|.", re.DOTALL)
_MEMBER = re.compile(r"\[:(\w*):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)
_TRAILING_SPACES = re.compile(r"((?:\\.|[^\\])*?) *", re.DOTALL)
_NAMED_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
_NOTHING = "(?!)"


@dataclass(frozen=True)
class Rule:
    text: str
    source: str = ""
    """The file that holds it."""
    line: int = 0

    @property
    def negated(self) -> bool:
        return self.text.startswith("!")

    def __str__(self) -> str:
        return f"{self.source}:{self.line}: {self.text}"


class _Wildcard:
    """One segment, such as `*.py[cod]`. Git compares bytes, so this does too."""

    def __init__(self, segment: str) -> None:
        self._segment = segment
        plain = (p[-1] if _is_plain(p) else "\0" for p in _PIECE.findall(f"/{segment}/"))
        self.clue = max("".join(plain).split("\0"), key=len)
        """What `/name/` must hold for a name to match: a cheap test for a whole folder."""

    @cached_property
    def _regex(self) -> re.Pattern[bytes]:
        """Finds a match in `/one/name/or/many/`."""
        runs = ["/"]
        for piece in _PIECE.findall(os.fsencode(self._segment).decode("latin-1")):
            if piece[0] == "*":
                runs.append("")
            else:
                runs[-1] += _translated(piece)
        runs[-1] += "/"
        # A regex that starts with the text after a leading star is much quicker.
        first, *rest = runs[1:] if runs[0] == "/" and runs[1] != "/" else runs
        # The earliest place for a run is as good as any, so `*a*a*a*b` need not backtrack.
        return re.compile((first + "".join(f"(?>[^/]*?{run})" for run in rest)).encode("latin-1"))

    def matching(self, names: Sequence[str], joined: str) -> list[str]:
        search, clue = self._regex.search, self.clue
        if not search(os.fsencode(joined)):
            return []
        return [name for name in names if clue in (one := f"/{name}/") and search(os.fsencode(one))]


def _is_plain(piece: str) -> bool:
    return piece[0] not in "*?[" and piece != "\\"


def _translated(piece: str) -> str:
    if _is_plain(piece):
        return re.escape(piece[-1])
    if len(piece) == 1:
        return "[^/]" if piece == "?" else _NOTHING
    negated = piece[1] in "!^"
    members = ""
    for name, low, high in _MEMBER.findall(piece[1 + negated : -1]):
        if not low and name not in _NAMED_CLASSES:
            return _NOTHING
        members += f"{re.escape(low)}-{re.escape(max(low, high))}" if low else _NAMED_CLASSES[name]
    return f"(?!/)[{'^' if negated else ''}{members}]"


@dataclass(eq=False)
class _Node:
    spans_folders: bool = False
    """This is a `**`, so it stays live in every folder below."""
    named: dict[str, "_Node"] = field(default_factory=dict)
    wild: dict[str, tuple[_Wildcard, "_Node"]] = field(default_factory=dict)
    deep: "_Node | None" = None
    ends: dict[bool, tuple[int, Rule]] = field(default_factory=dict)
    """For folders and for files, the last rule that ends here, with its rank."""

    def child(self, segment: str) -> "_Node":
        if len(segment) > 1 and not segment.strip("*"):
            self.deep = self if self.spans_folders else self.deep or _Node(spans_folders=True)
            return self.deep
        pieces = _PIECE.findall(segment)
        if all(map(_is_plain, pieces)):
            return self.named.setdefault("".join(piece[-1] for piece in pieces), _Node())
        return self.wild.setdefault(segment, (_Wildcard(segment), _Node()))[1]

    def steps(self, names: Sequence[str], joined: str) -> Iterator[tuple[str, "_Node"]]:
        for name in self.named.keys() & names if self.named else ():
            yield name, self.named[name]
        for wildcard, node in self.wild.values():
            if wildcard.clue in joined:
                yield from ((name, node) for name in wildcard.matching(names, joined))


@dataclass(frozen=True)
class Rules:
    """The rules in force in one folder. Of those that match a name, the last one added wins."""

    any_case: bool = False
    _nodes: tuple[_Node, ...] = ()
    _count: int = 0

    def plus(self, rules: Iterable[Rule]) -> "Rules":
        """These and further rules, whose paths start at this folder."""
        top, rank = _Node(), self._count
        for rule in rules:
            rank += 1
            text = rule.text.removeprefix("!")
            node = top
            for segment in _segments(text.lower() if self.any_case else text):
                node = node.child(segment)
            node.ends[True] = rank, rule
            if not text.endswith("/"):
                node.ends[False] = rank, rule
        return Rules(self.any_case, _live([*self._nodes, top]), rank)

    def below(self, folder: str) -> "Rules":
        """The rules in force in a subfolder."""
        if not self._nodes:
            return self
        name = folder.lower() if self.any_case else folder
        staying = [node for node in self._nodes if node.spans_folders]
        entered = [step for node in self._nodes for _, step in node.steps([name], f"/{name}/")]
        if not entered and len(staying) == len(self._nodes):
            return self
        return Rules(self.any_case, _live(staying + entered), self._count)

    def matching(self, names: Sequence[str], *, folders: bool) -> dict[str, Rule]:
        """The winning rule for each name that a rule matches."""
        if not (names and self._nodes):
            return {}
        keys = [name.lower() for name in names] if self.any_case else names
        joined = f"/{'/'.join(keys)}/"
        best: dict[str, tuple[int, Rule]] = {}
        for node in self._nodes:
            for key, step in node.steps(keys, joined):
                end = step.ends.get(folders)
                if end and (key not in best or best[key][0] < end[0]):
                    best[key] = end
        if not best:
            return {}
        return {name: best[key][1] for name, key in zip(names, keys, strict=True) if key in best}


def _live(nodes: list[_Node]) -> tuple[_Node, ...]:
    reached = dict.fromkeys([*nodes, *(node.deep for node in nodes if node.deep)])
    return tuple(node for node in reached if node.named or node.wild)


def _segments(text: str) -> list[str]:
    text = text.removesuffix("/")
    if "/" not in text:
        return ["**", text if text.strip("*") or not text else "*"]
    segments = [""]
    # A slash in a class, as in `[^/]`, is not a separator.
    for piece in _PIECE.findall(text.removeprefix("/")):
        if piece in ("/", r"\/"):
            segments.append("")
        else:
            segments[-1] += piece
    ends_deep = len(segments[-1]) > 1 and not segments[-1].strip("*")
    return [*segments, "*"] if ends_deep else segments


def parse_rules(text: str, source: str) -> Iterator[Rule]:
    """The rules of an ignore file."""
    for number, line in enumerate(text.split("\n"), 1):
        rule = line.removesuffix("\r")
        if rule.endswith(" ") and (trimmed := _TRAILING_SPACES.fullmatch(rule)):
            rule = trimmed[1]
        if rule and not rule.startswith("#"):
            yield Rule(rule, source, number)
