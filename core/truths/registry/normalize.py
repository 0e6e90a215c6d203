"""Normalising the different ways in which people write a registry's values.

Every function takes a value as parsed. An unknown form is left for pydantic to reject.
"""

import re
from datetime import date, datetime
from typing import Any

from truthdeck.core.text import fold

_PIN = re.compile(r"([^=]+?)(?:=|: |:(?!.*=))(.*)", re.DOTALL)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})日?(?:[Tt ].*)?")
_YEAR_LAST = re.compile(r"(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4})")
_MONTH_NAMED = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d-%b-%Y")
_PLACE_KEYS = ("path", "file", "url", "ref")


def text(value: Any) -> Any:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, list):
        lines = texts(value)
        return "\n".join(lines) if all(isinstance(line, str) for line in lines) else value
    return value


def item(value: Any) -> Any:
    """One item of a list. YAML takes an unquoted `Note: text` for a mapping, so that is undone."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, dict):
        for key in _PLACE_KEYS:
            if isinstance(place := value.get(key), str):
                return place.strip()
        if all(isinstance(inner, str | None) for inner in value.values()):
            return ", ".join(f"{key}: {inner or ''}".strip() for key, inner in value.items())
    return value


def listed(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return [each for each in value if each is not None]
    return [] if value is None else [value]


def texts(value: Any) -> list[Any]:
    return [found for each in listed(value) if (found := item(each)) != ""]


def names(value: Any) -> list[Any]:
    """Tags and the like, which may also stand in one string with commas."""
    return texts(value.split(",") if isinstance(value, str) else value)


def word(value: Any) -> Any:
    return fold(value).strip().removesuffix(".") or None if isinstance(value, str) else value


def successors(value: Any) -> Any:
    ids = names(value)
    return ", ".join(ids) or None if all(isinstance(each, str) for each in ids) else value


def guidance(value: Any) -> Any:
    """Guidance without `do` and `avoid` is what to do; `- do: ...` items are merged."""
    if isinstance(value, dict):
        return value
    gathered: dict[str, list[Any]] = {"do": [], "avoid": []}
    for each in listed(value):
        labelled = isinstance(each, dict) and each.keys() <= gathered.keys()
        for key, advice in (each if labelled else {"do": each}).items():
            gathered[key] += listed(advice)
    return gathered


def pins(value: Any) -> Any:
    """Dotted keys to values, also from nested mappings and from `key=value` or `key: value`."""
    found: dict[str, Any] = {}
    for each in listed(value):
        if isinstance(each, str):
            if not (pin := _PIN.fullmatch(each)):
                raise ValueError(f"`{each[:60]}` is not a pin; write it as `key: value`")
            found[pin[1].strip()] = pin[2].strip()
        elif isinstance(each, dict):
            for key, pinned in each.items():
                if isinstance(pinned, dict):
                    found |= {f"{key}.{inner}": leaf for inner, leaf in pins(pinned).items()}
                else:
                    found[key] = pinned.strip() if isinstance(pinned, str) else pinned
        else:
            return value
    return found


def day(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    written = value.strip()
    if written.lower() in ("", "never"):
        return None
    if parts := _YEAR_FIRST.fullmatch(written):
        return _existing_day(written, *map(int, parts.groups()))
    if parts := _YEAR_LAST.fullmatch(written):
        first, second, year = map(int, parts.groups())
        if first != second and max(first, second) <= 12:
            raise ValueError(f"`{written}` may be day or month first; write it as YYYY-MM-DD")
        return _existing_day(written, year, min(first, second), max(first, second))
    for layout in _MONTH_NAMED:
        try:
            return datetime.strptime(written.replace(",", ""), layout).date()
        except ValueError:
            continue
    raise ValueError(f"`{written}` is not a date; write it as YYYY-MM-DD")


def _existing_day(written: str, year: int, month: int, day: int) -> date:
    try:
        return date(year, month, day)
    except ValueError:
        raise ValueError(f"`{written}` is not a day in the calendar") from None
