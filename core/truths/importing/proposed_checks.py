"""Propose a check for a rule that plainly bans or requires something that can be searched for."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from truthdeck.core.truths.importing.named_paths import cite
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
_REQUIRED = re.compile(rf"\b(?:always|must|only|we|we will) (?:use|call|pass) (?:the )?({_TERM})", re.I)
_HELD = re.compile(r"\b(?:must|defines?|contains?|declares?|exports?|sets?|pins?) [^`]*`([^`]{3,60})`")
_SETTING = re.compile(r"`(\"?[\w.-]+\"? ?[=:] ?[^`]+)`")
_COMMAND = re.compile(r"(?:git|npm|npx|yarn|pnpm|pip3?|uv|poetry|cargo|docker|sudo|rm|curl)\b(?![.(])|--")
_NOT_LITERAL = re.compile(r"^[A-Z][a-z]+$|<\w+>|\.\.\.|…|\w\*|^\W*$|^[\w./-]+/$|\.(?:md|json|lock|toml|ya?ml|env)$")

_SCRIPTS = "**/{*.sh,*.yml,*.yaml,Makefile,Dockerfile,package.json}"
_SETTINGS = "{*.toml,*.cfg,*.ini,*.json}"
_LANGUAGES = (
    "py", "ts tsx js jsx mjs vue svelte", "go", "rs", "java kt", "rb", "php", "cs", "swift",
    "c h cc cpp hpp", "dart", "ex exs", "scala", "lua", "sql",
)  # fmt: skip


class CheckProposer:
    def __init__(self, coverage: Coverage) -> None:
        self._coverage = coverage
        self._globs: dict[str, str] = {}

    def proposals(
        self, statement: str, folder: str, named: Sequence[str], registry: str
    ) -> Iterator[Check]:
        """The best first. `folder` is what the rule governs, and `named` the paths that it names."""

        def check(pattern: str, place: str, glob: str, expect: _Expect) -> Check:
            path = os.path.normpath(os.path.join(cite(place, registry, self._coverage), glob))
            return Check(pattern=pattern, path=path, expect=expect)

        def search(terms: Sequence[str], expect: _Expect, pattern: str = "") -> Iterator[Check]:
            place = next((path for path in named if self._limits(statement, path)), folder)
            pattern = pattern or "|".join(map(_pattern, terms))
            if os.path.isfile(place):
                yield check(pattern, place, "", expect)
            elif _COMMAND.match(terms[0]):
                yield check(pattern, place, _SCRIPTS, expect)
            else:
                # A rule that tests and examples break may still hold for the product.
                for each in (place, os.path.join(place, "src")):
                    if glob := self._source_glob(each):
                        yield check(pattern, each, glob, expect)

        def is_code(term: str) -> bool:
            is_path = any(path.endswith(f"/{term.strip('./')}") for path in named)
            return not is_path and not _NOT_LITERAL.search(term)

        if ban := _BANNED.search(statement):
            listed = re.findall(_TERM, ban[1] or ban[2] or ban[3], re.I)
            if terms := [bare for term in listed if is_code(bare := term.strip("`"))]:
                yield from search(terms, "absent")
        elif package := _BANNED_PACKAGE.search(statement):
            name = package[1] or package[2]
            imports = rf"\b(import|from|require)\W+{_escaped(name)}\b"
            yield from search([name], "absent", "" if _COMMAND.match(name) else imports)
        if not ban and (held := _HELD.search(statement)) and is_code(held[1]):
            files = filter(os.path.isfile, named)
            yield from (check(_pattern(held[1]), file, "", "present") for file in files)
        for setting in _SETTING.findall(statement)[:1]:
            yield check(_pattern(setting), folder, _SETTINGS, "present")
        if (required := _REQUIRED.search(statement)) and is_code(term := required[1].strip("`")):
            yield from search([term], "present")

    def _limits(self, statement: str, path: str) -> bool:
        """Whether the rule holds only in this path, as opposed to everywhere except there."""
        name = re.escape(os.path.basename(path))
        place = re.search(rf"(?:^|\b(?:in|under|inside|within|from) )`?\S*{name}\b", statement, re.I)
        return bool(place) and not re.search(r"\b(?:except|outside|only)\b", statement, re.I)

    def _source_glob(self, folder: str) -> str:
        """The files of a folder's main language. Docs are left out, since they quote the rule."""
        if folder not in self._globs:
            files = self._coverage.files.listing((folder, "")).files
            counts = Counter(file.rpartition(".")[2] for file in files)
            main = max(map(str.split, _LANGUAGES), key=lambda ends: sum(counts[e] for e in ends))
            used = [ending for ending in main if counts[ending]]
            endings = used[0] if len(used) == 1 else f"{{{','.join(used)}}}"
            self._globs[folder] = f"**/*.{endings}" if used else ""
        return self._globs[folder]


def _escaped(term: str) -> str:
    """Unlike `re.escape`, this leaves spaces, hyphens and `#` readable."""
    return re.sub(r"[\\.^$*+?{}\[\]|()]", r"\\\g<0>", term)


def _pattern(term: str) -> str:
    if term == "any":
        return r"(:|\bas) any\b"
    term = term.removesuffix(")") if term.endswith("()") else term
    start, end = (r"\b" if re.match(r"\w", edge) else "" for edge in (term[0], term[-1]))
    return f"{start}{_escaped(term)}{end}"
