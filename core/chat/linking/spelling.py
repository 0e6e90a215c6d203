"""Correct a slip of typing in a word that the lexicon or a header has."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from truthdeck.core.chat.linking.concepts import concept_words
from truthdeck.core.chat.linking.cues import SOFT, Cue
from truthdeck.core.chat.linking.senses import Field, Hint, Month, Operation, Refusal, Unit
from truthdeck.core.chat.linking.table_glossary import Glossary
from truthdeck.core.chat.linking.table_senses import table_senses
from truthdeck.core.chat.linking.terms import Term
from truthdeck.core.chat.linking.vocabulary import Language, Phrase, language
from truthdeck.core.chat.linking.words import Word, is_slip

_SHORT_WORD = 6
_TELLING = (Field, Hint, Cue.ROWS, Month, Unit, Operation)
_RISKY = Cue.MENTIONS | Cue.FILLER | Cue.THING | Cue.EMPTY
_RISKY |= Cue.CONFLICTS | Cue.TRUTHS | Cue.COMMITMENTS
"""A short word is not corrected into one of these, which would drop it or change the tool."""


def respelled(
    words: Sequence[Word], at: int, speech: Language, glossary: Glossary | None, *, name: bool
) -> str:
    """The word that was meant, or the word as it is. `name` if a name could stand there."""

    def term(*phrase: str) -> Term:
        own = table_senses(phrase, glossary, speech) if glossary else ()
        return Term(0, 0, "", (*speech.senses(phrase), *own))

    key = words[at].key
    vocabulary = _vocabulary(speech.code, glossary)
    if key in vocabulary:
        return key
    if (drawn_out := re.sub(r"(.)\1{2,}", r"\1", key)) in vocabulary:
        return drawn_out
    close = process.extract(key, vocabulary, scorer=OSA.distance, score_cutoff=2, limit=50)
    capital = words[at].text[0].isupper() and at > 0
    near = sorted(word for word, _, _ in close if is_slip(key, word, name=capital))
    # With one letter changed it is often a word of its own: `training` is not `trailing`.
    near = [
        w for w in near if len(w) != len(key) or sorted(w) == sorted(key) or term(w).has(*_TELLING)
    ]
    # `Purchaser` is a person, and no slip for `purchase` or `purchases`.
    near = [w for w in near if not (key.endswith(("er", "ee")) and w.startswith(key[:-1]))]
    following = [word.key for word in words[at + 1 : at + 2]]
    paired = [word for word in near if following and speech.senses((word, *following))]
    if paired and not name:
        near = paired  # `Hwo many` is `how many`, though `who` is as near.
    elif name or at == 0:  # Acme is no slip for `came`, nor Ben for `been`.
        near = [word for word in near if not _would_drop_a_name(word, term(word))]
    plain = [word for word in near if len(word) > _SHORT_WORD and OSA.distance(key, word) == 1]
    telling = [w for w in near if w in plain or not term(w).has(_RISKY | Cue.DESCRIBE, Refusal)]
    near = [word for word in near if sorted(word) == sorted(key)] or telling
    return near[0] if len({repr(term(word).senses) for word in near}) == 1 else key


def _would_drop_a_name(word: str, term: Term) -> bool:
    grammar = term.has(Cue.GLUE | Cue.WHICH | Cue.SHOW | Cue.POLITE)
    return len(word) <= _SHORT_WORD and term.has(SOFT | Cue.SAME) and not grammar


@lru_cache(maxsize=32)
def _vocabulary(code: str, glossary: Glossary | None) -> list[str]:
    own: set[str] = set()
    if glossary:
        own = {*glossary.title, *(word for header in glossary.headers for word in header.words)}
        own |= {f"{word}s" for word in own} | _concept_vocabulary()
    return sorted(own | _words(language(code).phrases.whole) | _words(language("en").phrases.whole))


@cache
def _concept_vocabulary() -> set[str]:
    return {w for part in ("names", "hints", "rows") for w in _words(concept_words(part).whole)}


def _words(phrases: Iterable[Phrase]) -> set[str]:
    return {word for phrase in phrases for word in phrase}
