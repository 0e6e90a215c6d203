"""The kinds of edit that `setup` makes. Each keeps everything else in its file."""

import copy
import json
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import ParseError, TOMLKitError

from truthdeck.core.errors import FileError
from truthdeck.core.files.json_edit import parse_json, rewrite_json

Document = dict[str, Any]
COMMENT_MARKERS = ("# truthdeck:begin", "# truthdeck:end")


@dataclass(frozen=True)
class Edit:
    path: Path
    summary: str
    change: Callable[[str], str]
    """From the file's text to its new text. No text means no file."""
    show_diff: bool = True


def settings_edit(path: Path, summary: str, update: Callable[[Document], None]) -> Edit:
    """Edit a JSON or TOML file. `update` changes the parsed document in place."""
    is_toml = path.suffix == ".toml"

    def change(text: str) -> str:
        try:
            before = tomlkit.parse(text) if is_toml else parse_json(text)
            if not isinstance(before, dict):
                raise ValueError("the file is not an object")
            after = copy.deepcopy(before)
            update(after)
            if after == before:
                return text
            new = _dump_toml(after, text) if is_toml else rewrite_json(text, after)
        except json.JSONDecodeError as error:
            raise FileError(path, f"invalid JSON: {error.msg}", error.lineno) from error
        except ParseError as error:
            raise FileError(path, f"invalid TOML: {error}", error.line) from error
        except (ValueError, RecursionError, TOMLKitError) as error:
            raise FileError(path, str(error)) from error
        return "" if re.fullmatch(r"[{}\s]*", new) else new

    return Edit(path, summary, change)


def _dump_toml(document: Any, original: str) -> str:
    """tomlkit leaves the blank line before a table that was removed from the end."""
    return tomlkit.dumps(document).rstrip("\n") + (original[len(original.rstrip("\n")) :] or "\n")


def member(holder: Document, key: str, empty: Any) -> Any:
    """The object or list under a key, which is set to `empty` if it is missing."""
    if holder.get(key) is None:
        holder[key] = empty
    if not isinstance(holder[key], type(empty)):
        raise ValueError(f"`{key}` is not {'a list' if empty == [] else 'an object'}")
    return holder[key]


def drop_if_empty(holder: Document, key: str) -> None:
    if not holder[key]:
        del holder[key]


def with_block(
    path: Path, text: str, markers: tuple[str, str], body: str, code_lines: Collection[int] = ()
) -> str:
    """`text` with `body` between two marker lines, or without the block if `body` is empty.

    A new block goes at the end. Markers on `code_lines`, counted from 0, are only text.
    """
    block = f"{markers[0]}\n{body}\n{markers[1]}"
    lines = re.finditer(rf"^(?:{markers[0]}|{markers[1]})(?=[ \t\r]*$)", text, re.MULTILINE)
    found = [line for line in lines if text.count("\n", 0, line.start()) not in code_lines]
    if not found:
        if not body:
            return text
        if not text:
            return f"{block}\n"
        return f"{text}\n{block}\n" if text.endswith("\n") else f"{text}\n\n{block}"
    if tuple(line[0] for line in found) != markers:
        cause = f"needs one {markers[0]} and then one {markers[1]}; fix or delete these lines"
        raise FileError(path, cause, text.count("\n", 0, found[0].start()) + 1)
    before, after = text[: found[0].start()], text[found[1].end() :]
    if body:
        return before + block + after
    if not after:
        return before.removesuffix("\n").removesuffix("\n")
    return (before[:-1] if before.endswith("\n\n") else before) + after.removeprefix("\n")
