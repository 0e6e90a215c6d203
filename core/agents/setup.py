"""The edits that connect an agent to a project. Each keeps all else in its file."""

import difflib
import json
import os
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.agents.json_edit import with_added
from truthdeck.core.errors import FileError
from truthdeck.core.files.atomic_write import update
from truthdeck.core.files.decoding import Decoded, decode
from truthdeck.core.files.safe_read import read_bytes
from truthdeck.core.text import one_line, relative

SERVERS_FILE = ".mcp.json"
INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md")
PERMISSIONS_FILE = ".claude/settings.json"
BEGIN, END = "<!-- truthdeck:begin -->", "<!-- truthdeck:end -->"

USERS_COMMANDS = {
    "board": (
        "resolve", "assert", "supersede", "retract", "challenge", "repair", "finish", "propose",
    ),
    "truths": ("add", "edit", "verify", "promote", "deprecate", "renumber", "undo"),
    "model": ("promote", "rollback"),
}  # fmt: skip
"""The commands that speak as the user."""


@dataclass(frozen=True)
class Edit:
    path: Path
    change: Callable[[Decoded], str]
    """From the file as it is, to its new text."""

    def preview(self, root: Path) -> list[str]:
        """The lines of a diff; none if the file needs no change."""
        exists = os.path.exists(self.path)
        before = decode(read_bytes(self.path, limits.SETTINGS_BYTES) if exists else b"", self.path)
        name = relative(self.path, root)
        old, new = before.text.splitlines(), self.change(before).splitlines()
        origin = name if exists else "(new file)"
        return list(difflib.unified_diff(old, new, origin, name, n=2, lineterm=""))

    def apply(self) -> None:
        def rewrite(raw: bytes) -> bytes:
            before = decode(raw, self.path)
            try:
                return before.encode(self.change(before))
            except UnicodeEncodeError as error:
                cause = f"is in {before.encoding}, which cannot hold the addition; save it as UTF-8"
                raise FileError(self.path, cause) from error

        update(self.path, rewrite, limits.SETTINGS_BYTES)


def server_edit(root: Path) -> Edit:
    if shutil.which("truthdeck"):
        server = {"command": "truthdeck", "args": ["mcp"]}
    else:
        server = {"command": sys.executable, "args": ["-P", "-m", "truthdeck.cli", "mcp"]}
    return _json_edit(root / SERVERS_FILE, ("mcpServers", "truthdeck"), server)


def permissions_edit(root: Path) -> Edit:
    # The stars also catch `.venv/bin/truthdeck` and `truthdeck -C DIR`.
    rules = [
        f"Bash(*truthdeck* {group} {command}*)"
        for group, commands in USERS_COMMANDS.items()
        for command in commands
    ]
    return _json_edit(root / PERMISSIONS_FILE, ("permissions", "deny"), rules)


def instruction_edits(root: Path, renderings: Sequence[str]) -> list[Edit]:
    """The marked block, in each instruction file that exists, or else in a new AGENTS.md."""
    named = [root / name for name in reversed(INSTRUCTION_FILES) if (root / name).exists()]
    paths = sorted({path.resolve(): path for path in named}.values())
    if len(paths) > 1 and b"@AGENTS.md" in read_bytes(paths[1], limits.SETTINGS_BYTES):
        del paths[1]  # It loads the other one.
    return [_block_edit(path, _block(renderings)) for path in paths or [root / "AGENTS.md"]]


def _block(renderings: Sequence[str]) -> list[str]:
    # Claude Code loads a path after an `@`. Other agents follow the sentence.
    imports = ["- @" + one_line(path).replace(" ", "\\ ") for path in renderings]
    reading = ["Read these before you start work, and respect what they say:", "", *imports, ""]
    return [
        BEGIN,
        "## Ground truths",
        "",
        *(reading if renderings else []),
        "If a request contradicts a truth, say so before you act. The `truthdeck` MCP server looks",
        "up truths, your commitments and files. Each reply has a `scope`: read it before you",
        "report that something does not exist. Leave conflicts, and verifying truths, to the user.",
        END,
    ]


def _block_edit(path: Path, block: list[str]) -> Edit:
    def change(file: Decoded) -> str:
        text, new = file.text, file.newline.join(block)
        marks = list(re.finditer(f"^(?:{BEGIN}|{END})", text, re.MULTILINE))
        if not marks:
            unended = bool(text) and not text.endswith("\n")
            return text + file.newline * (unended + bool(text)) + new + file.newline
        if [mark[0] for mark in marks] != [BEGIN, END]:
            line = text.count("\n", 0, marks[0].start()) + 1
            raise FileError(path, f"needs one {BEGIN} and then one {END}; mend them", line)
        return text[: marks[0].start()] + new + text[marks[1].end() :]

    return Edit(path, change)


def _json_edit(path: Path, keys: Sequence[str], value: object) -> Edit:
    def change(file: Decoded) -> str:
        try:
            return with_added(file.text, keys, value, file.newline)
        except json.JSONDecodeError as error:
            raise FileError(path, f"invalid JSON: {error.msg}", error.lineno) from error
        except (ValueError, RecursionError) as error:
            raise FileError(path, str(error)) from error

    return Edit(path, change)
