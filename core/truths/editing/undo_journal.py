"""Undoing edits, the latest first, from a journal that the pane and the commands share.

A file that has not changed since the edit is restored byte for byte. Otherwise only the edited
fields are restored, and only if they still have the values that the edit wrote.
"""

import hashlib
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from truthdeck.core import limits
from truthdeck.core.boundary.outside import check_path
from truthdeck.core.errors import FileError, TruthdeckError
from truthdeck.core.files.atomic_write import locked, update, write_atomic
from truthdeck.core.files.decoding import decode
from truthdeck.core.files.safe_read import read_bytes
from truthdeck.core.settings import home
from truthdeck.core.truths.editing.registry_writer import (
    Change,
    Revision,
    change_registry,
    digest,
    with_fields,
)
from truthdeck.core.truths.editing.yaml_edit import Splice, same, spliced
from truthdeck.core.truths.registry.library import Registry
from truthdeck.core.truths.registry.parse import read_registry

_FORMAT = 1
_STEPS = 100


class _ChangedSince(TruthdeckError):
    """Undoing would also revert a later change."""


class _FileStep(BaseModel, frozen=True):
    registry: str
    digest: str
    way_back: Sequence[Splice]
    revisions: Sequence[Revision]


class _Step(BaseModel, frozen=True):
    label: str
    files: Sequence[_FileStep]


class _Journal(BaseModel, frozen=True):
    format: int = _FORMAT
    steps: list[Any] = []
    """Not validated here, so that a newer format is not mistaken for a damaged journal."""


def record(root: Path, label: str, changes: Sequence[Change]) -> None:
    files = [
        _FileStep(
            registry=change.registry.name,
            digest=change.digest,
            way_back=change.way_back,
            revisions=change.revisions,
        )
        for change in changes
    ]
    step = _Step(label=label, files=files).model_dump(mode="json")
    path = _journal_path(root)
    update(path, lambda raw: _dumped([*_steps(raw, path), step][-_STEPS:]))


def undo_latest(root: Path) -> str | None:
    """Undo the project's latest edit, if there is one, and return its label."""
    path = _journal_path(root)
    if not path.exists():
        return None
    with locked(path):
        steps = _steps(read_bytes(path, limits.YAML_BYTES), path)
        if not steps:
            return None
        step = _Step.model_validate(steps.pop())
        try:
            for file in step.files:
                _require_restorable(file, root)
            for file in reversed(step.files):
                _restore(file, root)
        except _ChangedSince as error:
            write_atomic(path, _dumped(steps))
            raise TruthdeckError(
                f"cannot undo `{step.label}`: {error}. Nothing was written;"
                " the next undo goes to the edit before it"
            ) from None
        write_atomic(path, _dumped(steps))
    return step.label


def _journal_path(root: Path) -> Path:
    return home() / "undo" / f"{hashlib.sha256(os.fsencode(root.resolve())).hexdigest()[:16]}.json"


def _steps(raw: bytes, path: Path) -> list[Any]:
    """A damaged journal counts as empty, so that it never blocks an edit."""
    try:
        journal = _Journal.model_validate_json(raw)
        if journal.format > _FORMAT:
            raise FileError(path, "was written by a newer truthdeck; upgrade to use it")
        return [_Step.model_validate(step).model_dump(mode="json") for step in journal.steps]
    except ValidationError:
        return []


def _dumped(steps: list[Any]) -> bytes:
    """The journal as JSON. The oldest steps are dropped to keep it well under the size limit."""
    while len(content := _Journal(steps=steps).model_dump_json().encode()) > limits.YAML_BYTES // 4:
        steps = steps[1:]
    return content


def _require_restorable(file: _FileStep, root: Path) -> None:
    """Raise if a file cannot be restored. This runs before any file of the step is written."""
    path = root / file.registry
    if not path.exists():
        raise _ChangedSince(f"{file.registry} is gone")
    if digest(read_bytes(path, limits.YAML_BYTES)) != file.digest:
        registry = read_registry(path, root)
        if not registry.readable:
            raise TruthdeckError(f"{registry.problems[0]}; fix that, then undo again")
        _reversed(file.revisions, registry)


def _restore(file: _FileStep, root: Path) -> None:
    path = root / file.registry
    untouched = False

    def restored(raw: bytes) -> bytes:
        nonlocal untouched
        if not (untouched := digest(raw) == file.digest):
            return raw
        decoded = decode(raw, path)
        return decoded.encode(spliced(decoded.text, file.way_back), path)

    check_path(root, path)
    update(path, restored)
    if not untouched:
        change_registry(path, root, partial(_reversed, file.revisions))


def _reversed(revisions: Sequence[Revision], registry: Registry) -> list[Revision]:
    return [_reverse(each.before, each.after, registry) for each in revisions if each.after]


def _reverse(before: dict[str, Any] | None, after: dict[str, Any], registry: Registry) -> Revision:
    holders = [truth for truth in registry.truths if truth.written.get("id") == after.get("id")]
    found = [truth for truth in holders if same(truth.written, after)] or holders
    name = after.get("id") or "the entry"
    if len(found) != 1:
        raise _ChangedSince(f"{name} is missing from {registry.name}, or is there twice")
    now = found[0].written
    fields = [*now, *after] if before is None else [*before, *after]
    touched = [f for f in fields if before is None or not same(before.get(f), after.get(f))]
    if later := [field for field in touched if not same(now.get(field), after.get(field))]:
        raise _ChangedSince(f"`{later[0]}` of {name} has been changed since")
    restored = before and with_fields(now, {field: before.get(field) for field in touched})
    return Revision(found[0].position, now, restored)
