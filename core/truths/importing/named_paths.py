"""The files and folders that a rule names."""

import os
import re
from dataclasses import dataclass, field

from truthdeck.core.truths.paths.coverage import Coverage, is_within

_WORD = re.compile(r"`([^`]+)`|([\w.@~$/*<{\[-][^\s`,;()\"']*)")
_PATH = re.compile(r"(?:\./)?[\w.][\w.*\[\]-]*(?:/[\w.*\[\]-]+)*/?")
_FILE = re.compile(
    r"\w\.(?:py|[cm]?[jt]sx?|go|rs|rb|java|kt|swift|php|cs|cpp|[ch]|sh|sql|mdx?|rst|txt|json|toml"
    r"|ya?ml|ini|cfg|lock|xml|html|s?css|vue|svelte|proto|prisma)$"
)
_PLACEHOLDER = re.compile(r"\b(?:foo|bar|path/to|example|your|my)|NNN|XXX|\*|\[|\.\.")
_AN_EXAMPLE = re.compile(r"(?:e\.g\.|such as|like|for example)[^.;)]*$", re.I)


@dataclass
class NamedPaths:
    found: list[str] = field(default_factory=list)
    """Absolute."""
    dead: list[str] = field(default_factory=list)
    """As written."""


def named_paths(statement: str, folder: str, coverage: Coverage) -> NamedPaths:
    """Look for each path from the absolute `folder` that the rule governs, then from the top."""
    named = NamedPaths()
    for word in _WORD.finditer(statement):
        is_code, path = bool(word[1]), word[1] or word[2].rstrip(".:")
        if not (_PATH.fullmatch(path) and ("/" in path or "." in path[:-1])):
            continue
        # The folder before a wildcard is what must exist.
        fixed = path.partition("*")[0].rpartition("/")[0] if "*" in path else path
        tried = (os.path.normpath(os.path.join(up, fixed)) for up in (folder, coverage.root))
        existing = [
            each for each in tried if os.path.exists(each) and is_within(each, coverage.root)
        ]
        if fixed and existing and existing[0] not in (coverage.root, *named.found):
            named.found.append(existing[0])
        elif not existing and _is_dead(path, is_code, statement[: word.start()], coverage):
            # What git ignores, such as `dist/`, is missing from every fresh clone.
            inside = os.path.join(folder, f"{path}file" if path.endswith("/") else path)
            if coverage.files.would_list((folder, ""), os.path.normpath(inside)):
                named.dead.append(path)
    return named


def _is_dead(path: str, is_code: bool, before: str, coverage: Coverage) -> bool:
    """Only what is plainly a path counts: not `and/or`, `Node.js` or `origin/main`."""
    is_path = path.endswith("/") or _FILE.search(path)
    if not is_path or not (is_code or "/" in path.rstrip("/")):
        return False
    if _PLACEHOLDER.search(path) or _AN_EXAMPLE.search(before):
        return False
    # A rule often gives only the end of a path.
    ending = path.removeprefix(".") if path[0] == "." else f"/{path}"
    return not any(ending in file for file in coverage.files.listing((coverage.root, "")).files)
