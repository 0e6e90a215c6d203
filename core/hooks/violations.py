"""Find the truths that some changes to files newly break, and word them for the agent."""

from __future__ import annotations

from collections import Counter

from truthdeck.core.hooks.changes import Changes
from truthdeck.core.hooks.index import Check, Place
from truthdeck.core.hooks.session import Session
from truthdeck.core.truths.health.line_match import matching_lines, new_lines
from truthdeck.core.truths.paths.coverage import Coverage

_LISTED = 5
_LINE_CHARACTERS = 200


class Violation:
    """A line that adds a banned pattern, or the last line with a required one, now removed."""

    def __init__(
        self, session: Session, path: str, check: Check, file: str, line: tuple[int, str]
    ) -> None:
        number, self.pattern, self.required, _ = check
        self.truth, _, self.statement, self.guidance = session.index.truths[number]
        self.covered = path
        self.file = file
        self.path = session.name(file)
        self.line, self.text = line[0], line[1].strip()

    @property
    def place(self) -> str:
        return self.path if self.required else f"{self.path}:{self.line}"

    def describe(self, may_quote: bool) -> str:
        quoted = f": {self.text[:_LINE_CHARACTERS]}" if may_quote else ""
        if self.required:
            rule = f"`{self.pattern}` must be present in {self.covered}"
            offence = f"{self.path} loses the last match{quoted}"
        else:
            rule = f"`{self.pattern}` must be absent from {self.covered}"
            offence = f"{self.place}{quoted}"
        lines = [f"{self.truth}: {self.statement}", offence, f"Check: {rule}.", self.guidance]
        return "\n  ".join("\n".join(filter(None, lines)).split("\n"))


def coverage_of(session: Session) -> Coverage:
    return Coverage(session.root, [*session.index.registries, *session.index.renderings])


def checked_places(session: Session, coverage: Coverage, file: str) -> list[Place]:
    """The places with checks that cover a file."""
    if file in coverage.own_files:
        return []
    places = {place[:2]: place for place in session.index.candidates(file) if place[3]}
    return [place for key, place in places.items() if coverage.covers(*key, file)]


def new_violations(session: Session, changes: Changes) -> list[Violation]:
    """A violation that was there before, even in another form or file, is not new."""
    coverage = coverage_of(session)
    suspects: dict[tuple[str, str], dict[tuple[int, str, bool], Check]] = {}
    for file, (before, after) in changes.items():
        old, new = Counter((before or "").split("\n")), Counter((after or "").split("\n"))
        added, removed = "\n".join(new - old).casefold(), "\n".join(old - new).casefold()
        for registry, path, _, checks in checked_places(session, coverage, file):
            for check in checks:
                changed = removed if check[2] else added
                if any(clue in changed for clue in check[3]):
                    suspects.setdefault((registry, path), {})[check[:3]] = check
    found = []
    for (registry, path), suspected in suspects.items():
        covered = {f: texts for f, texts in changes.items() if coverage.covers(registry, path, f)}
        for check in suspected.values():
            find = _lost_lines if check[2] else _added_lines
            for file, line in find(check[1], covered, registry, path, coverage):
                found.append(Violation(session, path, check, file, line))
    return found


def _added_lines(
    pattern: str, changes: Changes, registry: str, path: str, coverage: Coverage
) -> list[tuple[str, tuple[int, str]]]:
    growth = {
        file: len(matching_lines(pattern, after or "")) - len(matching_lines(pattern, before or ""))
        for file, (before, after) in changes.items()
    }
    if sum(growth.values()) <= 0:
        return []
    return [
        (file, new_lines(pattern, before or "", after or "")[0])
        for file, (before, after) in changes.items()
        if growth[file] > 0 and _is_searched(file, registry, path, coverage)
    ]


def _lost_lines(
    pattern: str, changes: Changes, registry: str, path: str, coverage: Coverage
) -> list[tuple[str, tuple[int, str]]]:
    if any(matching_lines(pattern, after or "") for _, after in changes.values()):
        return []
    lost = [
        (file, lines[0])
        for file, (before, _) in changes.items()
        if (lines := matching_lines(pattern, before or ""))
        if _is_searched(file, registry, path, coverage)
    ]
    if not lost or coverage.target(registry, path, lost[0][0]) == (lost[0][0], ""):
        return lost[:1]

    from truthdeck.core.truths.health.checks import run_check
    from truthdeck.core.truths.registry.schema import Check as Rule

    overlay = {file: after for file, (_, after) in changes.items()}
    proof = run_check(Rule(pattern=pattern, path=path), registry, coverage, overlay, seconds=3)
    unfinished = proof.scope is not None and "not reached" in proof.scope.reasons
    return [] if proof.holds or unfinished else lost[:1]


def _is_searched(file: str, registry: str, path: str, coverage: Coverage) -> bool:
    """False for a file that the check skips, such as one that git ignores."""
    target = coverage.target(registry, path, file)
    return target == (file, "") or bool(target and coverage.files.would_list(target, file))


def describe(session: Session, violations: list[Violation], known_text: str = "") -> str:
    """A line is quoted if the agent may see its file, or wrote it in `known_text`."""
    parts = [
        each.describe(each.text in known_text or session.view.allows(each.file))
        for each in violations[:_LISTED]
    ]
    if more := violations[_LISTED:]:
        parts.append(f"And {len(more):,} more. `truthdeck truths check` lists them.")
    return "\n".join(parts)


def log_violations(
    session: Session, kind: str, verb: str, found: list[Violation], said: str
) -> None:
    for each in found[:_LISTED]:
        text = f"{each.place} {verb} {each.truth}: {each.statement}"
        line = None if each.required else each.line
        session.log(kind, text, said=said, truth=each.truth, path=each.path, line=line)
