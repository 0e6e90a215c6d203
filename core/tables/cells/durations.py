"""Parse durations (`26:15:00`, `1h 30m`, `PT90M`) and times of day (`9:30 PM`)."""

import re

from truthdeck.core.tables.cells.numbers import tidy
from truthdeck.core.text import fold

_SPELLINGS = {
    1.0: "h hr hrs hour hours std stunde stunden hod hodin hodina hodiny ч 時間 小时",
    1 / 60: "m min mins minute minutes minuten minut minuty мин 分",
    1 / 3600: "s sec secs second seconds sek sekunden 秒",
    1 / 3_600_000: "ms milliseconds",
}
HOURS_IN = {unit: hours for hours, units in _SPELLINGS.items() for unit in units.split()}

_CLOCK = re.compile(
    r"(-?)(?:(\d+) days?,? )?(\d{1,6}):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?(?: ?(?:h|hrs?))?"
)
_MINUTES_AND_SECONDS = re.compile(r"(-?)(\d{1,4}):([0-5]\d(?:[.,]\d+)?) ?(?:m|mins?\.?|minutes)?")
"""`22:30 min`, or `22:30.5`, whose fraction shows that it ends in seconds."""
SHORT_CLOCK = re.compile(r"-?(\d{1,6}):([0-5]\d)")
"""Hours and minutes, or minutes and seconds: only its column can tell."""
_TERM = re.compile(r"(\d{1,12}(?:[.,]\d+)?) ?([^\W\d_]+)\.?,? ?")
_HOURS_THEN_MINUTES = re.compile(r"\d+ ?h ?[0-5]\d")
_TIME_OF_DAY = re.compile(
    r"(\d{1,2})(?:[:.](\d\d)(?:[:.](\d\d(?:[.,]\d+)?))?)? ?(?:([ap])\.? ?m\.?|uhr)?", re.IGNORECASE
)


def parse_duration(text: str) -> float | None:
    """Hours, from text such as `1:30` or `90 min`. A bare number gives None."""
    text = fold(tidy(text)).replace("−", "-")
    if len(text) > 60:
        return None
    if clock := _CLOCK.fullmatch(text):
        days, hours, minutes, seconds = (_decimal(part or "0") for part in clock.groups()[1:])
        return (
            (-1 if clock[1] else 1) * (((days * 24 + hours) * 60 + minutes) * 60 + seconds) / 3600
        )
    if short := _MINUTES_AND_SECONDS.fullmatch(text):
        return (-1 if short[1] else 1) * (int(short[2]) * 60 + _decimal(short[3])) / 3600
    sign = -1 if text.startswith("-") else 1
    text = text.removeprefix("-").removeprefix("pt")
    if _HOURS_THEN_MINUTES.fullmatch(text):
        text += "m"
    terms = _TERM.findall(text)
    if not terms or _TERM.sub("", text) or any(unit not in HOURS_IN for _, unit in terms):
        return None
    return sign * sum(_decimal(amount) * HOURS_IN[unit] for amount, unit in terms)


def parse_time(text: str) -> float | None:
    """A time of day, as hours since midnight."""
    found = _TIME_OF_DAY.fullmatch(tidy(text))
    if not found or not (found[2] or found[4]):
        return None
    hours, minutes, seconds = (_decimal(part or "0") for part in found.groups()[:3])
    if found[4]:
        if hours > 12:
            return None
        hours = hours % 12 + (12 if found[4].lower() == "p" else 0)
    total = (hours * 3600 + minutes * 60 + seconds) / 3600
    return total if total <= 24 and minutes < 60 and seconds < 61 else None


def _decimal(text: str) -> float:
    return float(text.replace(",", "."))
