"""The cells of an XLSX file that calamine gives as empty though they are not."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import ParseError, fromstring, iterparse
from zipfile import BadZipFile, ZipFile

_PLACE = re.compile(r"([A-Z]{1,3})(\d{1,7})")
_SUSPECT = re.compile(rb't="e"|</(?:\w+:)?f>(?!\s*<(?:\w+:)?v>[^<])')
_BLOCK_BYTES = 1 << 20
_OVERLAP_BYTES = 64


@dataclass(frozen=True)
class Failures:
    errors: dict[tuple[int, int], str] = field(default_factory=dict)
    """Such as `#DIV/0!`, by row and column from 0."""
    unsaved: list[str] = field(default_factory=list)
    """The places, such as `B7`, of formulas that were saved with no value."""


def failed_formulas(path: Path, sheet: str) -> Failures:
    failures = Failures()
    # The other kinds of workbook have none of these parts.
    with suppress(BadZipFile, KeyError, ParseError), ZipFile(path) as book:
        part = _part_of(book, sheet)
        if not _has_suspects(book, part):
            return failures
        with book.open(part) as file:
            for _, row in iterparse(file):
                if row.tag.endswith("}row"):
                    for cell in row:
                        place, kind, value = cell.get("r", ""), cell.get("t"), cell.findtext("{*}v")
                        if kind == "e" and value and (found := _PLACE.fullmatch(place)):
                            failures.errors[int(found[2]) - 1, _column(found[1])] = value
                        elif not value and kind != "str" and cell.find("{*}f") is not None:
                            failures.unsaved.append(place)
                    row.clear()
    return failures


def _part_of(book: ZipFile, sheet: str) -> str:
    links = fromstring(book.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    ids = {
        each.get("name"): value
        for each in fromstring(book.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
        for key, value in each.items()
        if key.endswith("}id")
    }
    target = targets[ids[sheet]]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _has_suspects(book: ZipFile, part: str) -> bool:
    """A glance at the bytes, which spares a sound sheet a second parse."""
    tail = b""
    with book.open(part) as file:
        while block := file.read(_BLOCK_BYTES):
            if _SUSPECT.search(tail + block):
                return True
            tail = block[-_OVERLAP_BYTES:]
    return False


def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1])) - 1
