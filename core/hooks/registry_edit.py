"""Which current truths an edit to a registry changes."""

from pathlib import Path

from truthdeck.core.errors import FileError
from truthdeck.core.files.yaml import parse_yaml
from truthdeck.core.truths.registry.parse import registry_from


def changed_truths(file: str, before: str | None, after: str | None) -> list[str]:
    """Those changed, removed or made current. An edit that breaks the file removes them all."""
    old, new = _current_truths(Path(file), before), _current_truths(Path(file), after)
    return [name for name in old | new if old.get(name) != new.get(name)]


def _current_truths(path: Path, text: str | None) -> dict[str, list[object]]:
    try:
        truths = registry_from(parse_yaml(text or "", path), path, path.parent).truths
    except FileError:
        return {}
    entries: dict[str, list[object]] = {}
    for truth in truths:
        if truth.status == "current":
            entries.setdefault(truth.id or "with no id", []).append(truth.written)
    return entries
