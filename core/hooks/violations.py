"""Find the truths that some changes to files newly break, and word them for the agent."""

from __future__ import annotations

from collections import Counter
from functools import partial

from truthdeck.core.hooks.apply_edit import Changes
from truthdeck.core.hooks.index import Check, Place
from truthdeck.core.hooks.session import Session
from truthdeck.core.truths.health.line_match import matching_lines, new_lines
from truthdeck.core.truths.paths.coverage import Coverage

_LISTED = 5
_LINE_CHARACTERS = 200
_SEARCH_SECONDS = 3


_Found = list[tuple[str, tuple[int, str]]]
"""Files, each with a line's number and text."""


class Violation:
    """A line that adds a banned pattern, or the last line with a required one, now removed."""

    def __init__(
        self, session: Session, place: Place, check: Check, file: str, line: tuple[int, str]
    ) -> None:
        self.truth = session.index.truth(check.truth)
        self.pattern, self.required = check.pattern, check.required
        self.covered = "its whole package" if place.path == "." else place.path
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
        truth = self.truth
        lines = [f"{truth.name}: {truth.statement}", offence, f"Check: {rule}.", truth.guidance]
        return "\n  ".join("\n".join(filter(None, lines)).split("\n"))


def coverage_of(session: Session) -> Coverage:
    return Coverage(session.root, [*session.index.registries, *session.index.renderings])


def checked_places(session: Session, coverage: Coverage, file: str) -> list[Place]:
    """The places with checks that cover a file."""
    if file in coverage.own_files:
        return []
    places = {(p.registry, p.path): p for p in session.index.candidates(file) if p.checks}
    return [place for key, place in places.items() if coverage.covers(*key, file)]


def new_violations(session: Session, changes: Changes) -> list[Violation]:
    """A violation that was there before, even in another form or file, is not new."""
    coverage = coverage_of(session)
    found: list[Violation] = []
    for place, check in _suspects(session, coverage, changes):
        covers = partial(coverage.covers, place.registry, place.path)
        covered = {file: texts for file, texts in changes.items() if covers(file)}
        find = _lost_lines if check.required else _added_lines
        try:
            lines = find(check.pattern, covered, place, coverage)
        except TimeoutError:
            truth = session.index.truth(check.truth).name
            session.log_faults([f"A check of {truth} was too slow, so it was skipped."])
            continue
        found += (Violation(session, place, check, file, line) for file, line in lines)
    return found


def _suspects(session: Session, coverage: Coverage, changes: Changes) -> list[tuple[Place, Check]]:
    """The checks whose pattern may be in a changed line. Only these need the regex engine."""
    suspects = {}
    for file, (before, after) in changes.items():
        old, new = Counter((before or "").split("\n")), Counter((after or "").split("\n"))
        added, removed = "\n".join(new - old).casefold(), "\n".join(old - new).casefold()
        for place in checked_places(session, coverage, file):
            for check in place.checks:
                if any(clue in (removed if check.required else added) for clue in check.clues):
                    key = (check.truth, place.path, check.pattern, check.required)
                    suspects[key] = place, check
    return list(suspects.values())


def _added_lines(pattern: str, changes: Changes, place: Place, coverage: Coverage) -> _Found:
    gained, moved = {}, set[str]()
    for file, texts in changes.items():
        before, after = (text or "" for text in texts)
        growth = len(matching_lines(pattern, after)) - len(matching_lines(pattern, before))
        if growth > 0:
            gained[file] = new_lines(pattern, before, after)
        elif growth < 0:
            moved.update(text.strip() for _, text in new_lines(pattern, after, before))
    return [
        (file, fresh[0])
        for file, lines in gained.items()
        if (fresh := [line for line in lines if line[1].strip() not in moved])
        if _is_searched(file, place, coverage)
    ]


def _lost_lines(pattern: str, changes: Changes, place: Place, coverage: Coverage) -> _Found:
    if any(matching_lines(pattern, after or "") for _, after in changes.values()):
        return []
    lost = [
        (file, lines[0])
        for file, (before, _) in changes.items()
        if (lines := matching_lines(pattern, before or ""))
        if _is_searched(file, place, coverage)
    ]
    if not lost or coverage.target(place.registry, place.path, lost[0][0]) == (lost[0][0], ""):
        return lost[:1]

    from truthdeck.core.search.files.skip_reasons import NOT_REACHED
    from truthdeck.core.truths.health.run_checks import run_check
    from truthdeck.core.truths.registry.schema import Check as Rule

    overlay = {file: after for file, (_, after) in changes.items()}
    rule = Rule(pattern=pattern, path=place.path)
    proof = run_check(rule, place.registry, coverage, overlay, seconds=_SEARCH_SECONDS)
    unfinished = proof.scope is not None and NOT_REACHED in proof.scope.reasons
    return [] if proof.holds or unfinished else lost[:1]


def _is_searched(file: str, place: Place, coverage: Coverage) -> bool:
    """False for a file that the check skips, such as one that git ignores."""
    target = coverage.target(place.registry, place.path, file)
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
        text = f"{each.place} {verb} {each.truth.name}: {each.truth.statement}"
        line = None if each.required else each.line
        session.log(kind, text, said=said, truth=each.truth.name, path=each.path, line=line)
