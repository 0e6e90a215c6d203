"""Save settings of a data source, keeping the rest of the file as it is."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import ValidationError
from tomlkit.exceptions import TOMLKitError

from truthdeck.core.boundary.outside import check_path
from truthdeck.core.errors import FileError
from truthdeck.core.files.atomic_write import update_text
from truthdeck.core.settings import PROJECT_FILE, DataSource, load_settings, user_file
from truthdeck.core.settings.fields import as_list
from truthdeck.core.settings.validate import parse_settings
from truthdeck.core.tables.catalog import Catalog
from truthdeck.core.tables.schema import Option, Table


def save_answer(catalog: Catalog, table: Table, option: Option) -> Path:
    """Save the user's answer to a question about a table, and return the settings file.

    The catalog's next `load` reads the table in the new way. Raises FileError.
    """
    saved_in = save_data_settings(catalog.root, table.entry, option.settings)
    catalog.settings = replace(catalog.settings, data=load_settings(catalog.root)[0].data)
    return saved_in


def save_data_settings(root: Path, source: DataSource, keys: Mapping[str, Any]) -> Path:
    """Set keys of a `[[data]]` entry, and return its file. Mappings and lists are added to.

    A source that no file lists yet is added to `truthdeck.toml`, with the keys that it has.
    """
    path = root / PROJECT_FILE
    if any((s.path, s.table) == (source.path, source.table) for s in load_settings(None)[0].data):
        path = user_file()
    else:
        check_path(root, path)

    def change(text: str) -> str:
        try:
            parse_settings({"data": {"path": source.path, **keys}})
            document = tomlkit.parse(text)
            _merge(_entry(document, source), keys)
            return tomlkit.dumps(document)
        except ValidationError as error:
            first = error.errors()[0]
            raise FileError(path, f"data.{first['loc'][2]}: {first['msg']}") from error
        except (TOMLKitError, TypeError, AttributeError) as error:
            raise FileError(path, f"cannot be edited until it is fixed: {error}") from error

    update_text(path, change)
    return path


def _entry(document: Any, source: DataSource) -> Any:
    entries = document.get("data", [])
    for entry in as_list(entries):
        if (entry.get("path"), entry.get("table")) == (source.path, source.table):
            return entry
    if isinstance(entries, dict) or not entries:
        document["data"] = tomlkit.aot()
        if entries:
            document["data"].append(entries)
    entries, defaults = document["data"], asdict(DataSource(""))
    entries.append({})
    _merge(entries[-1], {k: value for k, value in asdict(source).items() if value != defaults[k]})
    return entries[-1]


def _merge(table: Any, keys: Mapping[str, Any]) -> None:
    for key, value in keys.items():
        if isinstance(value, Mapping):
            table.setdefault(key, tomlkit.inline_table())
            _merge(table[key], value)
        elif isinstance(value, list | tuple):
            table[key] = as_list(table.get(key, []))
            table[key].extend(item for item in value if item not in table[key])
        else:
            table[key] = value
