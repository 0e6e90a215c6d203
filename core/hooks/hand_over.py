"""Give the agent the truths that bear on the files it reads or edits, each once a session."""

from __future__ import annotations

from truthdeck.core.hooks.session import Session
from truthdeck.core.truths.paths.coverage import Coverage

_AT_ONCE = 8
_CHARACTERS = 3_500


def hand_over(session: Session, files: list[str]) -> None:
    """Those that name the file most closely come first. Any left over come with a later file."""
    index, coverage = session.index, Coverage(session.root)
    bearing: dict[str, tuple[int, str]] = {}
    for file in files:
        for registry, path, numbers, _ in index.candidates(file):
            if file not in index.registries and coverage.covers(registry, path, file):
                for number in numbers:
                    bearing.setdefault(" ".join(index.truths[number][:3]), (number, file))
    lines: list[str] = []
    for _ in range(_AT_ONCE):
        has_room = sum(map(len, lines)) < _CHARACTERS
        if not (has_room and (fresh := session.first_time("truths", list(bearing), most=1))):
            break
        number, file = bearing[fresh[0]]
        truth, _, statement, guidance = index.truths[number]
        lines.append(f"{truth}: {statement}\n{guidance}".strip().replace("\n", "\n  "))
        path = session.name(file)
        text = f"{truth} given for {path}: {statement}"
        session.log("truth", text, said=lines[-1], truth=truth, path=path)
    if lines:
        heading = f"truthdeck: these truths of the project bear on {path}."
        if len(files) > 1:
            heading = "truthdeck: these truths of the project bear on these files."
        if len(lines) == _AT_ONCE or not has_room:
            lines.append(f"`truthdeck truths list --path {path}` lists all that bear on it.")
        session.tell("\n".join([heading, *lines]))
