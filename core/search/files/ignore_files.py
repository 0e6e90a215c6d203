"""Where git's ignore rules come from: the user's file, the repository's, and each folder's."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.errors import FileError
from truthdeck.core.files.safe_read import read_bytes
from truthdeck.core.search.files.ignore_rules import Rule, Rules, parse_rules
from truthdeck.core.text import relative

GIT = ".git"
IGNORE_FILE = ".gitignore"
_GIT_SECONDS = 2


def inherited_rules(folder: Path, root: Path, names: Sequence[str] = (IGNORE_FILE,)) -> Rules:
    """The rules that reach `folder` from the folders above it.

    They start at the repository's top. Without a repository they start at the project folder.
    """
    above = list(folder.parents)
    top = next((parent for parent in above if os.path.lexists(parent / GIT)), None)
    if top is None and root not in above:
        return Rules()
    rules = repository_rules(top, root) if top else Rules()
    current = top or root
    for name in folder.relative_to(current).parts:
        rules = with_own_rules(rules, current, root, names).below(name)
        current /= name
    return rules


def repository_rules(top: Path, root: Path) -> Rules:
    """The rules that a repository starts with. Those of any outer one do not reach into it."""
    config = _configuration(top)
    user_folder = os.environ.get("XDG_CONFIG_HOME") or "~/.config"
    users = config.get("core.excludesfile", f"{user_folder}/git/ignore")
    files = [top / os.path.expanduser(users), _common_folder(top) / "info" / "exclude"]
    rules = Rules(any_case=config.get("core.ignorecase", "").lower() in ("true", "yes", "on", "1"))
    return rules.plus(rule for file in files for rule in _read(file, root))


def with_own_rules(
    rules: Rules, folder: Path, root: Path, names: Sequence[str] = (IGNORE_FILE,)
) -> Rules:
    # Git does not read an ignore file that is a link.
    files = (folder / name for name in names if not os.path.islink(folder / name))
    return rules.plus(rule for file in files for rule in _read(file, root))


def _read(file: Path, root: Path) -> list[Rule]:
    source = relative(file, root) if file.is_relative_to(root) else str(file)
    return list(parse_rules(_text(file).removeprefix("\ufeff"), source))


def _text(file: Path) -> str:
    try:
        return os.fsdecode(read_bytes(file, limits.YAML_BYTES))
    except (FileError, ValueError):
        return ""


def _common_folder(top: Path) -> Path:
    """A worktree or a submodule has a file in place of `.git`, which says where the folder is."""
    folder = top / GIT
    if pointer := _text(folder).removeprefix("gitdir:").strip():
        folder = top / pointer
    return folder / _text(folder / "commondir").strip()


def _configuration(top: Path) -> dict[str, str]:
    """Git is asked, since its settings come from several files that include each other."""
    command = ["git", "config", "--null", "--get-regexp", r"^core\.(excludesfile|ignorecase)$"]
    try:
        done = subprocess.run(
            command, cwd=top, stdin=subprocess.DEVNULL, capture_output=True, timeout=_GIT_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return {}
    entries = (entry.partition("\n") for entry in os.fsdecode(done.stdout).split("\0"))
    return {key: value for key, _, value in entries}
