"""The senses of known words: our lexicon, with the calendar's words from Babel's locale data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any, Generic, TypeVar

from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.periods import UNITS
from truthdeck.core.chat.linking.senses import VALUED, Month, Relative, Unit, Weekday, Weekdays
from truthdeck.core.chat.linking.words import keys, unspaced
from truthdeck.core.files.yaml import parse_yaml
from truthdeck.core.text import fold

LANGUAGES = ("en", "sk", "cs", "de", "es", "fr", "ja")
_MODIFIERS = {-1: Cue.LAST, 0: Cue.THIS, 1: Cue.NEXT}

Phrase = tuple[str, ...]
_Meaning = TypeVar("_Meaning")


@dataclass
class Phrases(Generic[_Meaning]):
    """Phrases and stems, each with all its meanings."""

    whole: dict[Phrase, list[_Meaning]] = field(default_factory=dict)
    stems: dict[str, list[_Meaning]] = field(default_factory=dict)

    def add(self, listed: str, meaning: _Meaning) -> None:
        for phrase in filter(None, (each.strip() for each in listed.split(","))):
            if phrase.endswith("*"):
                self.stems.setdefault(" ".join(keys(phrase[:-1])), []).append(meaning)
            else:
                self.whole.setdefault(keys(phrase) or (phrase,), []).append(meaning)

    def get(self, phrase: Phrase) -> list[_Meaning]:
        """The meanings of the phrase itself, or else those of its longest stem."""
        if phrase in self.whole:
            return self.whole[phrase]
        text = " ".join(phrase)
        lengths = range(len(text), max(len(text) - len(phrase[-1]), len(text) - 7), -1)
        return next((self.stems[text[:n]] for n in lengths if text[:n] in self.stems), [])


@dataclass(frozen=True)
class Language:
    code: str
    phrases: Phrases[object]
    endings: tuple[str, ...]
    """What inflection adds to a word."""
    stems: tuple[str, ...]
    """How a word may end in the form that a table holds."""
    negating: tuple[str, ...]
    """Prefixes such as the `un` of `unpaid`."""

    def senses(self, phrase: Phrase) -> tuple[object, ...]:
        """People mix English into any language, so its words stand where there is no other."""
        return tuple(self.phrases.get(phrase) or language("en").phrases.get(phrase))

    def forms(self, key: str) -> list[str]:
        """Other forms of a word: `refunds` for `refunded`, `Praha` for `Prahe`."""
        roots = [key.removesuffix(end) for end in self.endings if key.endswith(end)]
        roots += [root[:-1] for root in roots if root[-2:-1] == root[-1:]]
        roots = [root for root in roots if len(root) >= 3 or root == "id"]
        if self.code == "en":  # `Card` is no past tense.
            roots = [root for root in roots if key != f"{root}d" or root.endswith("e")]
        found = [root + end for root in roots for end in ("", "e", *self.stems)]
        found += (key + end for end in self.stems if end != "y" and len(key) >= 3)
        found += (root + root[-1] + "ing" for root in (key, *roots) if "ing" in self.stems and root)
        return [form for form in dict.fromkeys(found) if form != key]


@cache
def language(code: str) -> Language:
    listed = read_lexicon(code)
    endings, stems, negating = (
        tuple(fold(each) for each in listed.pop(key, "").split(", ") if each)
        for key in ("endings", "stems", "negating")
    )
    phrases: Phrases[object] = Phrases()
    for name, words in listed.items():
        kind, *values = name.split()
        phrases.add(words, VALUED[kind](*values) if values else Cue[kind.upper()])
    phrases.whole[(",",)] = phrases.whole[("、",)] = [Cue.COMMA, Cue.GLUE]
    for words, sense in _calendar_words(code, endings):
        phrases.add(words, sense)
    return Language(code, phrases, endings, stems, negating)


def detect(words: Sequence[str]) -> Language:
    """The language that knows most of the words. English wins a tie."""
    if any(map(unspaced, words)) and not any((word,) in _only_english() for word in words):
        return language("ja")
    # Reading the other lexicons takes time, and most questions are plainly English.
    english = [word for word in words if language("en").phrases.get((word,))]
    if len(english) * 2 > len(words) and sum(len(word) > 2 for word in english) > 1:
        return language("en")
    return max(
        map(language, LANGUAGES),
        key=lambda each: sum(bool(each.phrases.get((word,))) for word in words),
    )


def is_english(words: Sequence[str]) -> bool:
    """In a language with no lexicon, even the small words are unknown."""
    letters = [word for word in words if word.isalpha()]
    known = [word for word in letters if len(word) > 1 and language("en").phrases.get((word,))]
    short = [word for word in letters if len(word) < 4 and word not in known]
    is_terse = (
        len(short) < 2 and len(letters) < (5 if known else 4) and all(map(str.isascii, letters))
    )
    marked = not {"the", "who", "what", "which", "how", "when", "and"}.isdisjoint(words)
    likely = marked or is_terse or len(known) * 3 > len(letters) or len(known) > len(short)
    return likely and detect(words).code == "en"


def _only_english() -> set[Phrase]:
    """An English question may quote Japanese labels, and then has words like these."""
    wanted = {Cue.IN, Cue.VERB, Cue.WHICH, Cue.BY}
    known = language("en").phrases.whole.items()
    return {phrase for phrase, senses in known if not wanted.isdisjoint(senses)}


def read_lexicon(name: str) -> dict[str, Any]:
    file = resources.files("truthdeck.core.chat.lexicon") / f"{name}.yaml"
    return dict(parse_yaml(file.read_text("utf-8"), Path(file.name)))


def _calendar_words(code: str, endings: Sequence[str]) -> Iterator[tuple[str, object]]:
    from babel import Locale
    from babel.dates import get_relative_name
    from babel.units import format_unit

    locale = Locale(code)
    inflecting = () if code == "en" else endings
    for context, width in (("format", "wide"), ("stand-alone", "wide")):
        for number, name in locale.months[context][width].items():
            yield _inflected(name, inflecting), Month(number)
        for number, name in locale.days[context][width].items():
            yield _inflected(name, inflecting), Weekday(number + 1)
    if code in ("en", "de"):  # Czech and Slovak abbreviations are ordinary words too.
        for number, name in locale.months["format"]["abbreviated"].items():
            yield name, Month(number)
    if code == "en":
        for number, name in locale.days["format"]["wide"].items():
            yield name + "s", Weekdays((number + 1,))
    for unit in UNITS:
        for count in (1, 2, 5):
            name = format_unit(count, f"duration-{unit}", locale=locale).removeprefix(str(count))
            yield name, Unit(unit)
        for offset in range(-2, 3):
            yield from _relative(get_relative_name(unit, offset, locale=locale), unit, offset)
    if code == "ja":
        yield "月", Unit("month")


def _relative(name: str | None, unit: str, offset: int) -> Iterator[tuple[str, object]]:
    """`last month` is kept as two words, since each is also found with others."""
    if name and " " not in name:
        yield name, Relative(unit, offset)
    elif name and offset in _MODIFIERS and len(name.split()) == 2:
        yield name.split()[0], _MODIFIERS[offset]


def _inflected(name: str, endings: Sequence[str]) -> str:
    """Babel has `marec` and `marca`; people also write `v marci` and `s marcom`."""
    root = fold(name).rstrip("aeiuy")
    return ", ".join([name, *(root + ending for ending in endings)])
