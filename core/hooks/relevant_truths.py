"""Give the agent the truths that apply to the files it reads or edits, each once a session."""

from __future__ import annotations

from truthdeck.core.hooks.index import Truth
from truthdeck.core.hooks.session import Session
from truthdeck.core.truths.paths.coverage import Coverage

_AT_ONCE = 8
_CHARACTERS = 3_500


def give_relevant_truths(session: Session, files: list[str]) -> None:
    """Those that name the file most closely come first. Any left over come with a later file."""
    bearing = _bearing_on(session, files)
    lines: list[str] = []
    paths: dict[str, None] = {}
    while fresh := session.first_time("truths", list(bearing), most=1):
        truth, path = bearing[fresh[0]]
        paths[path] = None
        lines.append(f"{truth.name}: {truth.statement}\n{truth.guidance}".strip())
        text = f"{truth.name} given for {path}: {truth.statement}"
        session.log("truth", text, said=lines[-1], truth=truth.name, path=path)
        if len(lines) == _AT_ONCE or sum(map(len, lines)) > _CHARACTERS:
            lines.append(f"`truthdeck truths list --path {path}` lists all that apply to it.")
            break
    if lines:
        heading = f"truthdeck: these truths of the project apply to {', '.join(paths)}."
        session.tell("\n".join([heading, *(line.replace("\n", "\n  ") for line in lines)]))


def _bearing_on(session: Session, files: list[str]) -> dict[str, tuple[Truth, str]]:
    index, coverage = session.index, Coverage(session.root)
    bearing: dict[str, tuple[Truth, str]] = {}
    for file in files:
        path = session.name(file)
        for place in index.candidates(file) if file not in index.registries else ():
            if coverage.covers(place.registry, place.path, file):
                for truth in map(index.truth, place.truths):
                    bearing.setdefault(truth.key, (truth, path))
    return bearing
