"""Numbers as people and programs write them: `-74,8`, `(1,200.50)`, `1 234 Kč`, `12%`."""

import re
import unicodedata
from typing import NamedTuple

_CODES = (
    "AED ARS AUD BGN BRL BTC CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HRK HUF IDR ILS INR ISK "
    "JPY KRW MXN MYR NGN NOK NZD PHP PKR PLN RON RSD RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR"
)
# `$`, `¥` and `kr` stay as they are, since each stands for several currencies.
_SHARED_SIGNS = "$ ¥ kr A$ C$ CA$ HK$ NZ$"
_OWN_SIGNS = (
    "€=EUR £=GBP US$=USD R$=BRL ₹=INR ₩=KRW ₽=RUB Kč=CZK zł=PLN Ft=HUF 円=JPY 元=CNY ₴=UAH ₺=TRY "
    "Fr.=CHF kr.=kr Euro=EUR EURO=EUR eur=EUR usd=USD "
    "Kè=CZK"  # `Kč`, if its code page was taken for the Western one.
)
CURRENCIES = {sign: sign for sign in f"{_CODES} {_SHARED_SIGNS}".split()} | dict(
    pair.split("=") for pair in _OWN_SIGNS.split()
)
SIDES = {"CR": "CR", "DR": "DR", "Cr": "CR", "Dr": "DR"}
"""Credit and debit marks. They give no sign, since a bank and its customer use opposite ones."""
_SIZES = "kg g t lb lbs oz km mi m cm mm ft m2 m3 l L ml kWh Wh kW W MB GB TB"
SIZE_UNITS = frozenset(_SIZES.split())
_MEASURES = (*SIZE_UNITS, "%", "°C", "°F", "pcs", "ks", "Stk", "ms")
UNITS = CURRENCIES | SIDES | {unit: unit for unit in _MEASURES}

_DASHES = ("", "-", "--", "–", "—")
_BLANKS = frozenset({*_DASHES, "null", "none", "nil", "\\n", "n/a", "na", "n.a.", "nan"})
_GAPS = frozenset({"?", "tbd", "inf", "-inf", "infinity", "unknown"})
PLACEHOLDERS = _BLANKS | _GAPS

_PARTS = re.compile(r"([-+]?) ?([^\d\s.,+-]{0,4}\.??) ?([-+]?)([.,]?\d(?:[\d.,' ]*\d)?)(\D{0,8})")
_EXPONENT = re.compile(r"[-+]?\d+(?:[.,]\d+)?[eE][-+]?\d{1,3}")
_SPELLING = r"(?:\d*|[1-9]\d{{0,2}}(?:[{0}' ]\d{{3}})+|[1-9]\d?(?:{0}\d\d)+{0}\d{{3}})(?:{1}\d+)?"
_WITH_POINT = re.compile(_SPELLING.format(",", r"\."))
_WITH_COMMA = re.compile(_SPELLING.format(r"\.", ","))
_YEN_OR_WON = re.compile(r"(?<![^-(])\\")
"""The Japanese and Korean code pages save their currency's sign as a backslash."""
_SIDE_LETTER = re.compile(r"(?<=[\d ])[SHDC]$")
_ROUND = re.compile(r"^[.,]-+|^\.$")
_LARGEST = 1e100
"""Small enough for sums and products to stay finite."""
_SIGNS = str.maketrans("−–▲△’", "----'")
_POINT_DIGITS = str.maketrans("", "", ",' ")
_COMMA_DIGITS = str.maketrans(",", ".", ".' ")


class Number(NamedTuple):
    """A number's value if decimals follow a point, and if they follow a comma."""

    point: float | None
    comma: float | None
    unit: str = ""

    @property
    def ambiguous(self) -> bool:
        return None not in (self.point, self.comma) and self.point != self.comma

    @property
    def mark(self) -> str:
        """The decimal mark that it proves, if any."""
        return "." if self.comma is None else "," if self.point is None else ""

    def value(self, mark: str) -> float | None:
        return self.comma if (self.mark or mark) == "," else self.point


def tidy(text: str) -> str:
    """Full-width digits and unusual spaces as their plain forms."""
    return (text if text.isascii() else unicodedata.normalize("NFKC", text)).strip()


def is_blank(text: str) -> bool:
    """Whether a cell in a column of numbers or dates says that there is none."""
    return text.strip().lower() in _BLANKS or text.strip("$€£ ") == "-"


def is_placeholder(text: str) -> bool:
    """Whether a cell stands in for a value, and so says nothing about its column's type."""
    spreadsheet_error = text.startswith("#") and text.isupper() and not text[-1].isdigit()
    return is_blank(text) or text.strip().lower() in _GAPS or spreadsheet_error


def parse_number(text: str) -> Number | None:
    text = tidy(text).translate(_SIGNS).removeprefix("'")
    text = _YEN_OR_WON.sub("", text)
    if _EXPONENT.fullmatch(text):
        value = float(text.replace(",", "."))
        return Number(value, value) if abs(value) < _LARGEST else None
    bracketed = "(" in text and text.count("(") == text.count(")") == 1
    if bracketed:
        text = text.replace("(", "").replace(")", "").strip()
    if len(text) > 60 or not (parts := _PARTS.fullmatch(text)):
        return None
    sign, before, inner_sign, digits, after = parts.groups()
    if after == "." and "." in digits:
        return None  # `3.1.` is a day with no year.
    # `120,-` is a round price, and `120-` a negative one.
    after = _ROUND.sub("", after).strip()
    minuses = (sign + inner_sign + after).count("-") + bracketed
    after = after.strip("- ")
    if minuses > 1 or (before and before not in CURRENCIES) or (after and after not in UNITS):
        return None
    factor = -1 if minuses else 1
    point = comma = None
    if _WITH_POINT.fullmatch(digits):
        point = factor * float(digits.translate(_POINT_DIGITS))
    if _WITH_COMMA.fullmatch(digits):
        comma = factor * float(digits.translate(_COMMA_DIGITS))
    if point is None and comma is None:
        return None
    return Number(point, comma, UNITS.get(after or before, ""))


def parse_amount(text: str) -> Number | None:
    """A number in a column of money, where a last letter marks a debit or a credit."""
    return parse_number(_SIDE_LETTER.sub(lambda found: "DR" if found[0] in "SD" else "CR", text))


def currency_in(text: str) -> str:
    """The currency that a header or a label names: `Amount (€)`, `Euro - EUR`."""
    words = re.findall(r"[^\s()\[\]_/,-]+", tidy(text))
    return next((CURRENCIES[word] for word in reversed(words) if word in CURRENCIES), "")
