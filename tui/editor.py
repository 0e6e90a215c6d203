"""Opening a file at a line in the user's editor."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from truthdeck.core.errors import TruthdeckError

_GOTO_EDITORS = {"code", "code-insiders", "codium", "cursor", "windsurf"}
_COLON_EDITORS = {"hx", "helix", "subl", "zed"}


def editor_command(path: Path, line: int | None) -> list[str]:
    setting = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    try:
        command = shlex.split(setting or ("nano" if shutil.which("nano") else "vi"))
    except ValueError as error:
        raise TruthdeckError(f"$EDITOR cannot be read as a command: {error}") from error
    if not command:
        raise TruthdeckError("$EDITOR is blank; set it to your editor's command")
    # An absolute path cannot be taken for an option.
    file, name = str(path.absolute()), Path(command[0]).name
    if line is None:
        return [*command, file]
    if name in _GOTO_EDITORS:
        return [*command, "--goto", f"{file}:{line}"]
    if name in _COLON_EDITORS:
        return [*command, f"{file}:{line}"]
    return [*command, f"+{line}", file]


def run_editor(path: Path, line: int | None = None) -> None:
    """Hand the terminal to the editor until it exits."""
    command = editor_command(path, line)
    try:
        code = subprocess.call(command)
    except OSError as error:
        message = f"The editor `{command[0]}` did not start: {error.strerror}. Set $EDITOR."
        raise TruthdeckError(message) from error
    if code:
        raise TruthdeckError(f"The editor `{command[0]}` exited with code {code}.")
