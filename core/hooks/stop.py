"""At a stop: tell the agent, once, if files changed during its session now break a truth.

The files may have been written by any means, so they are compared with the session's start. That
state is the commit, plus the matching lines of each file that already differed from the commit.
"""

import json
import os
import time
from pathlib import Path

from truthdeck.core.hooks.apply_edit import Changes, current_text, text_of
from truthdeck.core.hooks.index import Place
from truthdeck.core.hooks.session import Session
from truthdeck.core.hooks.violations import (
    checked_places,
    coverage_of,
    describe,
    log_violations,
    new_violations,
)
from truthdeck.core.truths.git import changed_files, git, git_bytes
from truthdeck.core.truths.health.line_match import matching_lines
from truthdeck.core.truths.paths.coverage import Coverage

_BASELINE_SECONDS = 3


def save_baseline(session: Session) -> None:
    coverage, deadline = coverage_of(session), time.monotonic() + _BASELINE_SECONDS
    path = session.record.session_file(session.event.session, "baseline")
    session.record.release(session.event.session, "seen")
    commit = _head(coverage)
    files: dict[str, str | None] = {}
    for file in _differing(session, coverage, commit):
        if time.monotonic() > deadline:
            files[file] = None
        elif (places := checked_places(session, coverage, file)) and not session.view.hides(file):
            files[file] = _matching_part(current_text(file) or "", places)
    session.record.save(path, json.dumps({"commit": commit, "files": files}).encode())


def _matching_part(text: str, places: list[Place]) -> str | None:
    """None if that is not known. The file is then left out at a stop."""
    folded = text.casefold()
    checks = (check for place in places for check in place.checks)
    likely = (check for check in checks if any(clue in folded for clue in check.clues))
    try:
        lines = dict(line for check in likely for line in matching_lines(check.pattern, text))
    except TimeoutError:
        return None
    return "\n".join(lines.values())


def check_stop(session: Session) -> None:
    if session.event.continues_a_stop or session.index.edits == "off":
        return
    found = {
        f"{each.truth.name} {each.pattern} {each.path}": each
        for each in new_violations(session, _session_changes(session))
    }
    if fresh := [found[key] for key in session.first_time("stop", list(found))]:
        session.reply.decision = "block"
        session.reply.reason = (
            "truthdeck: files changed during this session now break a truth of this project.\n"
            f"{describe(session, fresh)}\nThe change needs a fix, or the user needs to know of it."
        )
        log_violations(session, "stop", "now breaks", fresh, session.reply.reason)


def _session_changes(session: Session) -> Changes:
    coverage, record, name = coverage_of(session), session.record, session.event.session
    started = os.stat(record.session_file(name, "seen")).st_mtime_ns
    try:
        baseline = json.loads(Path(record.session_file(name, "baseline")).read_bytes())
    except (OSError, ValueError):  # The hooks were installed during the session.
        baseline = {"commit": _head(coverage), "files": {}}
    saved: dict[str, str | None] = baseline["files"]
    files = [
        file
        for file in dict.fromkeys([*saved, *_differing(session, coverage, baseline["commit"])])
        if saved.get(file, "") is not None and _changed_since(file, started)
        if checked_places(session, coverage, file) and not session.view.hides(file)
    ]
    before = _committed(coverage.top, baseline["commit"], [f for f in files if f not in saved])
    return {file: (saved.get(file, before.get(file)), current_text(file)) for file in files}


def _head(coverage: Coverage) -> str:
    """Empty outside git, and before the first commit."""
    return git(Path(coverage.top), "rev-parse", "-q", "--verify", "HEAD").strip()


def _differing(session: Session, coverage: Coverage, commit: str) -> list[str]:
    """The files that may not be as they are in a commit. With no commit, that is all of them."""
    bases = session.index.checked_paths()
    if not bases:
        return []
    # A check may name a file that git ignores.
    files = [base for base in bases if os.path.isfile(base)]
    if commit:
        files += changed_files(Path(coverage.top), commit)
    else:
        files += coverage.files.listing((coverage.top, "")).files
    return [file for file in dict.fromkeys(files) if not os.path.islink(file)]


def _changed_since(file: str, started: int) -> bool:
    """For a deleted file, its folder tells."""
    while not os.path.exists(file):
        file = os.path.dirname(file)
    return os.stat(file).st_ctime_ns >= started


def _committed(top: str, commit: str, files: list[str]) -> dict[str, str]:
    files = [file for file in files if commit and "\n" not in file]
    if not files:
        return {}
    wanted = "".join(f"{commit}:{os.path.relpath(file, top)}\n" for file in files)
    output = git_bytes(Path(top), "cat-file", "--batch", given=wanted) or b""
    texts, position = {}, 0
    for file in files:
        end = output.index(b"\n", position)
        size, position = output[position:end].split()[-1], end + 1
        if size.isdigit():
            texts[file] = text_of(output[position : position + int(size)])
            position += int(size) + 1
    return texts
