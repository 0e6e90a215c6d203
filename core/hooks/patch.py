"""Apply a patch in the format of Codex's `apply_patch` tool, in memory."""

from __future__ import annotations

import re

from truthdeck.core.hooks.apply_edit import Changes, current_text
from truthdeck.core.hooks.events import Event


def apply_patch(patch: str, event: Event) -> Changes:
    """Empty if any part does not apply."""
    changes: Changes = {}

    def set_text(file: str, text: str | None) -> None:
        changes[file] = (changes[file][0] if file in changes else current_text(file), text)

    patch = patch.replace("\r\n", "\n").partition("\n*** End Patch")[0] + "\n"
    parts = re.split(r"(?m)^\*\*\* (Add|Update|Delete) File: (.+)\n", patch)
    for verb, name, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        file, lines = event.resolve(name.strip()), body.split("\n")[:-1]
        if verb == "Add":
            set_text(file, "".join(f"{line[1:]}\n" for line in lines if line.startswith("+")))
        elif verb == "Delete":
            set_text(file, None)
        else:
            text = changes[file][1] if file in changes else current_text(file)
            if text is None or (text := _updated(text, lines)) is None:
                return {}
            if body.startswith("*** Move to: "):
                set_text(file, None)
                file = event.resolve(lines[0].removeprefix("*** Move to: ").strip())
            set_text(file, text)
    return changes


def _updated(text: str, patch_lines: list[str]) -> str | None:
    hunks: list[tuple[str, list[str], list[str]]] = [("", [], [])]
    for line in patch_lines:
        if line.startswith("@@"):
            hunks.append((line[2:].strip(), [], []))
        elif not line.startswith("***"):
            if not line.startswith("+"):
                hunks[-1][1].append(line[1:])
            if not line.startswith("-"):
                hunks[-1][2].append(line[1:])
    lines, position = text.removesuffix("\n").split("\n"), 0
    for heading, old, new in hunks:
        if heading:
            position = _find([heading], lines, position) or position
        if not old:
            lines += new
            continue
        start = _find(old, lines, position)
        if start is None and not old[-1]:  # The last line may only separate this from the next.
            old, new = old[:-1], new[:-1] if new and not new[-1] else new
            start = _find(old, lines, position)
        if start is None:
            return None
        lines[start : start + len(old)] = new
        position = start + len(new)
    return "\n".join(lines) + "\n"


def _find(wanted: list[str], lines: list[str], start: int) -> int | None:
    """Like Codex, try an exact match first, and then one that ignores indentation."""
    for clean in (str, str.strip):
        needle, haystack = list(map(clean, wanted)), list(map(clean, lines))
        for at in range(start, len(lines) - len(needle) + 1):
            if haystack[at : at + len(needle)] == needle:
                return at
    return None
