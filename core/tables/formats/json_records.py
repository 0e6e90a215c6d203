"""JSON and JSON Lines: lists of records, wherever in the document they are."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from truthdeck.core import limits
from truthdeck.core.errors import FileError
from truthdeck.core.files.decoding import read_text
from truthdeck.core.tables.schema import Origin
from truthdeck.core.tables.shape.find_header import find_table
from truthdeck.core.tables.shape.typical_row import shape
from truthdeck.core.tables.sheet import Row, Sheet, cell_text, distinct_headers, encoding_notes

_Record = tuple[int | None, Any]
_FRAME = {"start": int, "stop": int, "project": str, "id": str, "tags": list, "updated": int}
"""Watson stores its frames as arrays in this order, with no keys."""


def read_records(path: Path, encoding: str | None) -> list[Sheet]:
    decoded = read_text(path, limits.TABLE_TEXT_BYTES, encoding)
    text = decoded.text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise FileError(path, "is empty")
    try:
        sheets = _document(path, text)
    except RecursionError:
        raise FileError(path, "is nested too deeply to be a table") from None
    if not sheets:
        raise FileError(path, "contains no list of records")
    return [sheet.with_notes(*encoding_notes(decoded)) for sheet in sheets]


def _document(path: Path, text: str) -> list[Sheet]:
    first = text.lstrip().partition("\n")[0]
    if path.suffix.lower() in (".jsonl", ".ndjson") and _is_record(first):
        return _lines(path, text)
    try:
        return list(_found(path, "", json.loads(text, strict=False)))
    except ValueError as error:
        lines = [line for line in text.split("\n", 20)[:20] if line.strip()]
        if sum(map(_is_record, lines)) * 2 >= len(lines) and lines[0].strip() != "[":
            return _lines(path, text)
        cause, line = getattr(error, "msg", error), getattr(error, "lineno", None)
        raise FileError(path, f"invalid JSON: {cause}", line) from error


def _is_record(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict | list)
    except ValueError:
        return False


def _lines(path: Path, text: str) -> list[Sheet]:
    records: list[_Record] = []
    errors = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                records.append((number, json.loads(line, strict=False)))
        except ValueError as error:
            errors.append(FileError(path, f"invalid JSON: {getattr(error, 'msg', error)}", number))
    first, *rest = _tables(path, "", records)
    return [first.with_unreadable_rows(errors), *rest]


def _holds_records(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict | list) for item in value)


def _found(path: Path, name: str, value: Any) -> Iterator[Sheet]:
    """The tables in a value: a list, records under their keys, columns, or any of those inside."""
    if _holds_records(value):
        yield from _tables(path, name, [(None, item) for item in value])
    if not isinstance(value, dict):
        return
    inner = list(value.values())
    names, rows = value.get("columns"), value.get("data") or value.get("rows")
    if isinstance(names, list) and isinstance(rows, list) and rows and isinstance(rows[0], list):
        yield from _found(path, name, [names, *rows])
    elif len(inner) > 1 and _are_columns(inner):
        rows = zip(*inner, strict=True)
        yield from _found(path, name, [dict(zip(value, row, strict=True)) for row in rows])
    elif len(inner) > 1 and _alike(inner):
        yield from _found(path, name, [{"key": key, **each} for key, each in value.items()])
    elif len(inner) > 1 and all(map(_holds_records, inner)) and _alike([v[0] for v in inner]):
        keyed = [(key, item) for key, items in value.items() for item in items]
        items = [{"key": key, **item} if isinstance(item, dict) else item for key, item in keyed]
        yield from _found(path, name, items)
    elif inner and all(shape(k) == "date" and isinstance(v, int | float) for k, v in value.items()):
        yield from _found(path, name, [{"date": key, "value": v} for key, v in value.items()])
    else:
        for key, each in value.items():
            yield from _found(path, key, each)


def _alike(values: list[Any]) -> bool:
    """Whether all are records with mostly the same keys."""
    if not all(isinstance(value, dict) for value in values):
        return False
    keys = values[0].keys()
    return all(len(keys & value.keys()) > 0.7 * max(len(keys), len(value)) for value in values)


def _are_columns(values: list[Any]) -> bool:
    plain = all(isinstance(value, list) and not _holds_records(value) for value in values)
    return plain and len(set(map(len, values))) == 1


def _is_frame(item: Any) -> bool:
    kinds = list(map(type, item)) if isinstance(item, list) else []
    return len(kinds) >= 5 and kinds == list(_FRAME.values())[: len(kinds)] and item[0] <= item[1]


def _tables(path: Path, name: str, records: Sequence[_Record]) -> Iterator[Sheet]:
    if all(_is_frame(item) for _, item in records):
        records = [(line, dict(zip(_FRAME, item, strict=False))) for line, item in records]
    keyed = sum(isinstance(item, dict) for _, item in records) * 2 >= len(records)
    good = [(line, item) for line, item in records if isinstance(item, dict if keyed else list)]
    errors = tuple(
        FileError(path, f"item {number} is not a record like the others", line)
        for number, (line, item) in enumerate(records, 1)
        if not isinstance(item, dict if keyed else list)
    )
    if keyed:
        first, *rest = _from_objects(path, name, good, {})
    else:
        rows = [Row(line, [cell_text(value) for value in item]) for line, item in good]
        first, rest = find_table(path, rows, name), []
    yield first.with_unreadable_rows(errors)
    yield from rest


def _from_objects(
    path: Path, name: str, records: list[_Record], origins: dict[str, Origin]
) -> Iterator[Sheet]:
    """A sheet of the records, then one for each list of records inside them."""
    flat = []
    children: dict[str, list[_Record]] = {}
    inherited: dict[str, Origin] = {}
    for line, record in records:
        cells: dict[str, str] = {}
        nested: dict[str, list[dict[str, Any]]] = {}
        _flatten(record, "", cells, nested)
        flat.append((line, cells))
        for key, items in nested.items():
            for item in items:
                headers = {k: f"{name or 'parent'} {k}" if k in item else k for k in cells}
                parent = {header: cells[k] for k, header in headers.items()}
                for k in (k for k, header in headers.items() if header not in inherited):
                    inherited[headers[k]] = origins.get(k) or Origin(name or path.stem, k)
                children.setdefault(key, []).append((line, parent | item))
    keys = list(dict.fromkeys(key for _, cells in flat for key in cells))
    if len(keys) > limits.TABLE_COLUMNS:
        raise FileError(path, f"has {len(keys):,} keys, over the limit of {limits.TABLE_COLUMNS:,}")
    yield Sheet(
        path=path,
        name=name,
        headers=distinct_headers(keys),
        rows=[Row(line, [cells.get(key, "") for key in keys]) for line, cells in flat],
        origins=origins,
        typed=True,
        lookup=bool(children),
    )
    for key, items_of_all in children.items():
        yield from _from_objects(path, key, items_of_all, inherited)


def _flatten(
    record: dict[str, Any],
    prefix: str,
    cells: dict[str, str],
    nested: dict[str, list[dict[str, Any]]],
) -> None:
    for key, value in record.items():
        # `{"client": {"name": ...}}` is simply the client.
        header = prefix if prefix and key == "name" else f"{prefix} {key}".strip()
        if isinstance(value, dict):
            _flatten(value, header, cells, nested)
        elif isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            if all("name" in item and _only_names(item) for item in value):
                cells[header] = cell_text([item["name"] for item in value])
            else:
                nested[header] = value
        else:
            cells[header] = cell_text(value)


def _only_names(item: dict[str, Any]) -> bool:
    others = (value for key, value in item.items() if key != "id")
    return all(not isinstance(v, list) and shape(cell_text(v)) in ("text", "blank") for v in others)
