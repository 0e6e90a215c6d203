"""A country's ISO code and its English names, from Babel's locale data."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain

from babel import Locale
from babel.core import get_global

from truthdeck.core.text import fold

_NATIONALITY = re.compile("(i?an|ese|ish)$")
_OTHER_NAMES = {
    "US": ("USA", "United States of America", "America"),
    "GB": ("UK", "Great Britain", "Britain"),
}


@cache
def _countries() -> dict[str, tuple[str, ...]]:
    named = Locale("en").territories.items()
    return {code: (code, name, *_OTHER_NAMES.get(code, ())) for code, name in named}


def spellings_of_country(text: str) -> tuple[str, ...]:
    """The code and then the names, or nothing. Only a code in capitals is taken for one."""
    found: Iterator[tuple[str, ...]] = (
        each for each in _countries().values() if fold(text) in map(fold, each[1:])
    )
    if text.istitle() and (stem := _NATIONALITY.sub("", text)) != text and len(stem) > 3:
        named = [
            e
            for e in _countries().values()
            if any(n.startswith(stem) and len(n) <= len(text) + 1 for n in e[1:])
        ]
        found = chain(found, named if len(named) == 1 else ())
    return _countries().get(text, ()) if text in _OTHER_NAMES else next(found, ())


def values_with_code(code: str, values: Sequence[str]) -> list[str]:
    """Those that are its code in two or three letters, if the values are codes of countries.

    Half of the codes of US states are also those of countries, so most must fit.
    """
    aliases = get_global("territory_aliases")
    codes = [aliases.get(value, [value])[0] if value.isalpha() else "" for value in values]
    if sum(each in _countries() for each in codes) < 0.8 * len(values):
        return []
    return [value for value, own in zip(values, codes, strict=True) if own == code]
