"""Stored reports: one for each model under each set of conditions."""

import hashlib
from contextlib import suppress
from pathlib import Path

from truthdeck.core.errors import FileError
from truthdeck.core.evaluation import json_files
from truthdeck.core.evaluation.report import Conditions, Report
from truthdeck.core.files.atomic_write import write_atomic
from truthdeck.core.files.safe_read import stamp
from truthdeck.core.settings import home


def _folder() -> Path:
    return home() / "evaluations"


def _short(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def _file(model: str, conditions: Conditions, is_slice: bool = False) -> Path:
    name = f"{_short(model)}-{_short(conditions.model_dump_json())}"
    return _folder() / (f"slice-{name}.json" if is_slice else f"{name}.json")


def store(report: Report) -> Path:
    file = _file(report.model, report.conditions, bool(report.left_out))
    write_atomic(file, json_files.encode(report))
    return file


def stored(model: str, conditions: Conditions) -> Report | None:
    """The whole run under exactly these conditions, if there was one."""
    return _read(_file(model, conditions))


def latest(model: str) -> Report | None:
    """The model's last whole run, leaving out runs with `--no-narrowing`."""
    files = sorted(_folder().glob(f"{_short(model)}-*.json"), key=lambda f: stamp(f) or ())
    reports = filter(None, map(_read, reversed(files)))
    return next((report for report in reports if report.conditions.narrowing), None)


def _read(file: Path) -> Report | None:
    with suppress(FileError):  # What cannot be read is measured again.
        return json_files.read(Report, file)
    return None
