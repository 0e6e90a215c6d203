"""Propose a check for a rule that plainly bans or requires something that can be searched for."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from truthdeck.core.truths.importing.placement import cite
from truthdeck.core.truths.paths.coverage import Coverage
from truthdeck.core.truths.registry.schema import Check

_Expect = Literal["present", "absent"]

# A term is a code span, or a bare word that looks like code: console.log, eval(), @ts-ignore.
_TERM = r"`[^`]{2,60}`|@[\w-]+|\w+(?:\.\w+)*\(\)|[a-z]\w+(?:\.[a-z_]\w+)+\b(?!/)"
_TERMS = rf"((?:{_TERM})(?:(?:,? (?:or|and|nor)|,| ?/) ?(?:{_TERM}))*)"
_BAN = r"\b(?:never|do not|don['’]t|must not|should not|avoid|no|forbidden|banned|prohibited):? "
_FILLER = (
    r"(?:(?:us(?:e|ing)(?: of)?|call(?:ing)?|import(?:ing)?(?: from)?|add(?:ing)?|writ(?:e|ing)"
    r"|leave|commit|run|introduce|the|an?|any|new|raw|bare|direct|ever):? ){0,4}"
)
_BANNED = re.compile(
    rf"(?:{_BAN}{_FILLER}|(?:instead of|rather than|, not|` over) ){_TERMS}"
    rf"|{_TERMS} (?:is|are) (?:forbidden|banned|prohibited|not allowed)"
    rf"|{_TERMS} must (?:not|never) be (?:used|called|imported)",
    re.I,
)
_BANNED_PACKAGE = re.compile(
    rf"(?i:{_BAN}import(?: from)?) ([a-z][\w-]+)(?=[.,;]|$| in | from | directly)"
    rf"|(?i:{_BAN}use|\buse \w+, (?:not|never)) ([a-z][\w-]+)(?=[.,;]|$)"
)
_REQUIRED = re.compile(
    rf"(?:\b(?:always|must|only|we|we will):? (?:use|call|pass)|^use) (?:the )?({_TERM})", re.I
)
_HELD = re.compile(
    r" (?:must|defines?|contains?|declares?|exports?|sets?|pins?) [^`]{0,40}`([^`]{3,60})`"
    r"|`([^`]{3,60})` (?:is required|must be (?:set|present|enabled))"
)
_QUALIFIED = re.compile(r"[^.;]{0,60}?\b(?:unless|when|if|between|where|except|outside)\b", re.I)
_NOT_ABOUT_FILES = re.compile(r"\b(?:commits|commit (?:messages?|subjects?)|PR titles?)\b", re.I)
_EXCEPT = re.compile(r"\b(?:except|outside|only|instead)\b", re.I)
_SETTING = re.compile(r"`\"?([\w.-]+)\"? ?[=:] ?([^`]+)`")
_COMMAND = re.compile(
    r"(?:git|npm|npx|yarn|pnpm|pip3?|uv|make|poetry|cargo|docker|sudo|rm|curl)\b(?![.(])|--"
)
_NOT_LITERAL = re.compile(
    r"^[A-Z][a-z]+$|^\w+:$|<\w+>|\.\.\.|…|\w\*|^\W*$|^[\w./-]+/$|\.(?:md|jsonc?|lock|toml|ya?ml|env)$"
)

_SCRIPTS = "**/{*.sh,*.yml,*.yaml,Makefile,Dockerfile,package.json}"
_SETTINGS = "*.{toml,cfg,ini,json,jsonc}"
_LANGUAGES = (
    "py", "ts tsx js jsx mjs vue svelte", "go", "rs", "java kt", "rb", "php", "cs", "swift",
    "c h cc cpp hpp", "dart", "ex exs", "scala", "lua", "sql",
)  # fmt: skip


@dataclass(frozen=True)
class Proposer:
    statement: str
    folder: str
    """What the rule governs. Like the paths that it names, this is absolute."""
    named: Sequence[str]
    registry: str
    coverage: Coverage

    def checks(self) -> list[Check]:
        """The best first."""
        if _NOT_ABOUT_FILES.search(self.statement):
            return []
        return [*self._bans()] or [*self._requirements()]

    def _bans(self) -> Iterator[Check]:
        ban, package = _BANNED.search(self.statement), _BANNED_PACKAGE.search(self.statement)
        if (found := ban or package) and _QUALIFIED.match(self.statement, found.end()):
            return
        if ban:
            listed = [term.strip("`") for term in re.findall(_TERM, ban[1] or ban[2] or ban[3])]
            if terms := list(filter(self._is_code, listed)):
                yield from self._searches(terms[0], "|".join(map(_pattern, terms)), "absent")
        elif package:
            name = package[1] or package[2]
            imports = rf"\b(import|from|require)\W+{escaped(name)}\b"
            pattern = _pattern(name) if _COMMAND.match(name) else imports
            yield from self._searches(name, pattern, "absent")

    def _requirements(self) -> Iterator[Check]:
        if (held := _HELD.search(self.statement)) and self._is_code(term := held[1] or held[2]):
            for file in filter(os.path.isfile, self.named):
                yield self._check(_pattern(term), file, "", "present")
        if setting := _SETTING.search(self.statement):
            # Rules write `strict: true` for what the file spells `"strict": true`.
            pattern = f'{_pattern(setting[1])}"? *[=:] *{_pattern(setting[2])}'
            for glob in (_SETTINGS, f"**/{_SETTINGS}"):
                yield self._check(pattern, self.folder, glob, "present")
        required = _REQUIRED.search(self.statement)
        if required and self._is_code(term := required[1].strip("`")):
            yield from self._searches(term, _pattern(term), "present")

    def _searches(self, term: str, pattern: str, expect: _Expect) -> Iterator[Check]:
        place = next(filter(self._is_limited_to, self.named), self.folder)
        if os.path.isfile(place):
            yield self._check(pattern, place, "", expect)
        elif _COMMAND.match(term):
            yield self._check(pattern, place, _SCRIPTS, expect)
        else:
            # A rule that tests and examples break may still hold for the product.
            for folder in (place, os.path.join(place, "src")):
                if glob := _source_glob(folder, self.coverage):
                    yield self._check(pattern, folder, glob, expect)

    def _check(self, pattern: str, place: str, glob: str, expect: _Expect) -> Check:
        path = os.path.normpath(os.path.join(cite(place, self.registry, self.coverage), glob))
        return Check(pattern=pattern, path=path, expect=expect)

    def _is_code(self, term: str) -> bool:
        is_path = any(path.endswith(f"/{term.removeprefix('./')}") for path in self.named)
        return not is_path and not _NOT_LITERAL.search(term)

    def _is_limited_to(self, path: str) -> bool:
        """Whether the rule holds only in this path, as opposed to everywhere except there."""
        place = rf"(?:^|\b(?:in|under|inside|within) )`?\S*{re.escape(os.path.basename(path))}\b"
        return bool(re.search(place, self.statement, re.I)) and not _EXCEPT.search(self.statement)


@lru_cache(64)
def _source_glob(folder: str, coverage: Coverage) -> str:
    """The files of a folder's main language. Docs are left out, since they quote the rule."""
    counts = Counter(file.rpartition(".")[2] for file in coverage.files.listing((folder, "")).files)
    main = max(map(str.split, _LANGUAGES), key=lambda endings: sum(counts[e] for e in endings))
    used = [ending for ending in main if counts[ending]]
    endings = used[0] if len(used) == 1 else f"{{{','.join(used)}}}"
    return f"**/*.{endings}" if used else ""


def escaped(term: str) -> str:
    """Unlike `re.escape`, this leaves spaces, hyphens and `#` readable."""
    return re.sub(r"[\\.^$*+?{}\[\]|()]", r"\\\g<0>", term)


def _pattern(term: str) -> str:
    if term == "any":
        return r"(:|\bas) any\b"
    term = term.removesuffix(")") if term.endswith("()") else term
    start, end = (r"\b" if re.match(r"\w", edge) else "" for edge in (term[0], term[-1]))
    return f"{start}{escaped(term)}{end}"
