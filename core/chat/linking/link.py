"""Giving each word of a question the senses that it can have, in the lexicon or in a table."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Any

from rapidfuzz.distance import OSA

from truthdeck.core.chat.linking.glossary import Glossary, concept_words, yes_of
from truthdeck.core.chat.linking.names import Named, exact_name, loose_name
from truthdeck.core.chat.linking.terms import Term, has
from truthdeck.core.chat.linking.vocabulary import Language, Phrase, detect, language, senses_called
from truthdeck.core.chat.linking.words import Word, is_slip, keys, split, unspaced
from truthdeck.core.tables.query.plan import Filter

_LONGEST_PHRASE = 12
_SHORT_WORD = 6
_HIRAGANA = re.compile("[\u3041-\u309f]+")
_NUMBER = re.compile(r"\d+(?:[., ]\d+)*")


def link(question: str, glossary: Glossary | None = None) -> list[Term]:
    words = split(question)
    speech = detect([word.key for word in words])
    linker = _Linker(question, speech, glossary)
    terms = linker.terms(words)
    if glossary:
        terms = _with_loose_names(question, terms, glossary, speech)
    if mended := linker.mended(words, terms):
        terms = linker.terms(mended)
        if glossary:
            terms = _with_loose_names(question, terms, glossary, speech)
    terms = [_inflected_filler(term, speech) for term in _with_kana_nouns(terms)]
    return _unknown_runs_joined(question, terms)


@dataclass(frozen=True)
class _Linker:
    question: str
    speech: Language
    glossary: Glossary | None

    def terms(self, words: Sequence[Word]) -> list[Term]:
        """From the left, the longest phrase that means anything."""
        terms = []
        at = 0
        while at < len(words):
            for end in range(min(at + _LONGEST_PHRASE, len(words)), at, -1):
                if senses := self._senses(words, at, end):
                    break
            start, stop = words[at].start, words[end - 1].end
            terms.append(Term(start, stop, self.question[start:stop], senses))
            at = end
        return terms

    def _senses(self, words: Sequence[Word], at: int, end: int) -> dict[str, Any]:
        span = words[at:end]
        phrase = tuple(word.key for word in span)
        if any(word.quoted for word in span):
            named = exact_name(phrase[0], self.glossary) if end - at == 1 else None
            return {"value": named} if named else {}
        senses = self.speech.senses(phrase)
        if re.fullmatch(r"['’]\d\d", " ".join(phrase)):
            return {"year": 2000 + int(phrase[0][1:])}
        if "deed" in senses and any("did" in self.speech.senses((w.key,)) for w in words[:at]):
            return {"filler": True}  # In `how many did Ann open`, it is no status.
        if len(span) == 1 and (number := _number(phrase[0], self.speech)) is not None:
            senses["number"] = number
        if self.glossary:
            senses = _with_columns(senses, self.glossary.senses(phrase, self.speech))
            edges = (phrase[0], phrase[-1])
            named = (
                exact_name(self._written(span), self.glossary)
                if all(map(_wordlike, edges))
                else None
            )
            if named:
                return self._with_value(senses, named, words, at, end)
        if len(span) == 1 and not senses and _HIRAGANA.fullmatch(phrase[0]):
            return {"filler": True, "glue": True}
        return {} if self._is_unknown_name(senses, words, at) else senses

    def _is_unknown_name(self, senses: dict[str, Any], words: Sequence[Word], at: int) -> bool:
        """`Hours for Tracker`: as the word that it also is, the name would be dropped."""
        if not self._capitalised(words, at):
            return False
        empty = _is_empty(senses) and "named" not in senses and self._governed(words, at)
        return empty or senses.keys() <= {"filler", "refuse", "topic"}

    def _governed(self, words: Sequence[Word], at: int) -> bool:
        """Whether a word follows one such as `for` or `except`, with at most a `the` between."""
        earlier = (self.speech.senses((word.key,)) for word in reversed(words[:at]))
        nearest = next((senses for senses in earlier if "glue" not in senses), {})
        return not senses_called("governing").isdisjoint(nearest)

    def _written(self, span: Sequence[Word]) -> str:
        """With the marks that end `C++` and `C#`, and with any mended spelling."""
        text = self.question[span[0].start : span[-1].end]
        if split(text) and [word.key for word in split(text)] != [word.key for word in span]:
            return " ".join(word.key for word in span)
        return text + re.split("[^+#]", self.question[span[-1].end :])[0]

    def _with_value(
        self, senses: dict[str, Any], named: Named, words: Sequence[Word], at: int, end: int
    ) -> dict[str, Any]:
        """A value that is also a word of the language counts only beside its column's name."""
        assert self.glossary
        if "flow" in senses and "measure" in senses and self.glossary.two_way:
            return senses  # `Income` is the money that came in, however the table marks it.
        if senses.keys() <= senses_called("yielding"):
            return {"value": named} | {k: v for k, v in senses.items() if k == "dated"}
        if senses.keys() & {"month", "weekday"} or re.fullmatch(r"(19|20)\d\d", words[at].key):
            around = [self.speech.senses((word.key,)) for word in words[max(at - 1, 0) : at]]
            dated = any("during" in each for each in around) or "month" not in senses
            numbered = any(word.key[0].isdigit() for word in words[max(at - 1, 0) : end + 1])
            is_value = not self.glossary.table.date or not (dated or numbered)
        else:
            as_written = self._written(words[at:end]) in named.options[0].values
            is_value = as_written and self._capitalised(words, at) and "named" not in senses
        return {"value": named} if is_value else senses | {"code": named}

    def _capitalised(self, words: Sequence[Word], at: int) -> bool:
        """Whether a capital marks the word out as a name."""
        marked = [word.text[0].isupper() for word in words if word.text[0].isalpha()]
        opens = at == 0 or self.question[: words[at].start].rstrip()[-1] in ".?!:"
        plain = self.speech.code == "de" or all(marked) or words[at].text == "I"
        return words[at].text[0].isupper() and not opens and not plain

    def mended(self, words: Sequence[Word], terms: Sequence[Term]) -> list[Word] | None:
        """The words with slips for known words put right, or None if there are none."""
        unknown = {term.start for term in terms if not term.senses}
        mended = [
            replace(word, key=self._meant(words, at))
            if word.start in unknown and word.key.isalpha() and not word.quoted
            else word
            for at, word in enumerate(words)
        ]
        return mended if mended != list(words) else None

    def _meant(self, words: Sequence[Word], at: int) -> str:
        key, name = words[at].key, self._capitalised(words, at)
        known: list[Iterable[Phrase]] = [self.speech.phrases.whole, language("en").phrases.whole]
        if self.glossary:
            known += (concept_words(part).whole for part in ("names", "hints", "rows"))
        vocabulary = {word for phrases in known for phrase in phrases for word in phrase}
        if self.glossary:
            own = {word for name in self.glossary.names for word in name}
            vocabulary.update(own, (f"{word}s" for word in own), keys(self.glossary.table.name))
        if key in vocabulary:
            return key
        if (drawn_out := re.sub(r"(.)\1{2,}", r"\1", key)) in vocabulary:
            return drawn_out
        near = sorted(
            w for w in vocabulary if abs(len(w) - len(key)) < 3 and is_slip(key, w, name=name)
        )
        following = [word.key for word in words[at + 1 : at + 2]]
        paired = [w for w in near if following and self.speech.senses((w, *following))]
        as_a_name = name or self._governed(words, at)
        if paired and not as_a_name:
            near = paired  # `Hwo many` is `how many`, though `who` is as near.
        elif as_a_name or at == 0:
            near = [word for word in near if not self._would_drop_a_name(word)]
        # A slip for filler would drop a word, and one for a cue would change the tool.
        risky = senses_called("risky")
        plain = [w for w in near if len(w) > 6 and OSA.distance(key, w) == 1]
        telling = [w for w in near if w in plain or risky.isdisjoint(self.speech.senses((w,)))]
        near = [word for word in near if sorted(word) == sorted(key)] or telling
        meanings = {repr(sorted(self._senses([Word(w, w, 0, 0)], 0, 1))) for w in near}
        return near[0] if len(meanings) == 1 else key

    def _would_drop_a_name(self, meant: str) -> bool:
        """Where a name could stand, Acme is no slip for `came`, nor Ben for `been`."""
        senses = self.speech.senses((meant,))
        grammar = senses.keys() & {"glue", "which", "show", "polite", "clock"}
        return len(meant) <= _SHORT_WORD and _is_empty(senses) and not grammar


def _is_empty(senses: dict[str, Any]) -> bool:
    """Whether a word could be passed by with no argument standing for it."""
    telling = senses.keys() & {"dimension", "title", "month", "weekday"}
    return not telling and not senses_called("passable").isdisjoint(senses)


def _wordlike(key: str) -> bool:
    return key[0].isalnum()


def _number(key: str, speech: Language) -> float | None:
    """`1,000` is a thousand in English and one in German; `2,5` is two and a half in both."""
    if clock := re.fullmatch(r"(\d+):([0-5]\d)", key):
        return int(clock[1]) + int(clock[2]) / 60
    if not _NUMBER.fullmatch(key) or len(key) > 18:
        return None
    grouping = "," if speech.code in ("en", "ja") else r"\."
    digits = re.sub(rf"(?:{grouping}| )(?=\d{{3}}(?!\d))", "", key).replace(",", ".")
    return float(digits) if digits.count(".") <= 1 else None


def _with_columns(known: dict[str, Any], table: dict[str, Any]) -> dict[str, Any]:
    """`Total` and `count` may head a column, and still ask for a total or a count."""
    if "measure" in table and known.keys() & {"operation", "count", "together"}:
        return known | ({"hint": table["measure"]} if "named" in table else {})
    if known.keys() & {"unit", "weekday"} and "named" not in table:
        return known
    if "unit" in known and "dimension" in table:  # A label called `day` is no calendar.
        return table
    flags = [column for column in table.get("dimension", ()) if yes_of(column)]
    if flags:
        yes = Filter(column=flags[0].name, values=(yes_of(flags[0]) or "",))
        return {"dimension": (flags[0],), "value": Named((yes,))}
    return known | table


def _with_loose_names(
    question: str, terms: list[Term], glossary: Glossary, speech: Language
) -> list[Term]:
    """Each unknown word, with its neighbours if need be, as some form or part of a name."""
    terms = list(terms)
    at = 0
    while at < len(terms):
        if _may_be_a_name(terms, at) or _is_first_name(terms, at, glossary):
            for first, last in _spans(terms, at):
                start, end = terms[first].start, terms[last].end
                if senses := loose_name(
                    question[start:end], glossary, speech, _is_noun(terms, first, last)
                ):
                    terms[first : last + 1] = [Term(start, end, question[start:end], senses)]
                    at = first
                    break
        at += 1
    for at, (one, other) in enumerate(pairwise(terms)):
        if _are_one_name(question, one, other):
            terms[at : at + 2] = replace(one, senses={}), replace(other, senses={})
    return terms


def _are_one_name(question: str, first: Term, last: Term) -> bool:
    """`Sweet Potatoes` is a name that the data lacks, and not Sweet Corn with New Potatoes."""
    one, other = first.sense("value"), last.sense("value")
    if not (one and other) or question[first.end : last.start] != " ":
        return False
    return one.columns == other.columns and not one.in_prose


def _may_be_a_name(terms: Sequence[Term], at: int) -> bool:
    senses = terms[at].senses.keys()
    if senses <= {"filler", "refuse", "topic"} and "filler" in senses:
        return _follows(terms, at, "in")
    return senses <= senses_called("yielding") - senses_called("own_meaning")


def _is_first_name(terms: Sequence[Term], at: int, glossary: Glossary) -> bool:
    """`Rose`, `Will` and `June` are people where the table has them and a person would stand."""
    term, before, after = terms[at], terms[max(at - 1, 0) : at], terms[at + 1 : at + 2]
    if term.has("value", "glue", "in", "verb", "measure", "dimension", "rows"):
        return False
    people = {column.name for column in glossary.about("person")}
    held = glossary.labels.holding(term.text) if people else ()
    if not any(column in people and keys(name)[:1] == keys(term.text) for column, name in held):
        return False
    if term.has("month"):
        return has(before, "did") and has(after, "hint")
    placed = has(before, "did", "in", "versus", "than") or any(t.text == "s" for t in after)
    return placed or (term.text.istitle() and (at > 0 or has(after, "versus", "and", "or")))


def _spans(terms: Sequence[Term], at: int) -> list[tuple[int, int]]:
    """The stretches of up to four terms that hold this one, the longest first."""
    edges = [
        n
        for n in range(max(at - 3, 0), min(at + 4, len(terms)))
        if n == at
        or not terms[n].has("glue", "in", "verb", "subject", "and", "or", "by", "month", "unit")
    ]
    spans = [(first, last) for first in edges for last in edges if first <= at <= last < first + 4]
    return sorted(spans, key=lambda span: span[0] - span[1])


def _is_noun(terms: Sequence[Term], first: int, last: int) -> bool:
    """Whether the words stand where a condition would: `on hosting`, `hosting costs`."""
    before_noun = any(term.has("rows", "measure") for term in terms[last + 1 : last + 2])
    marked = not terms[first].text[0].islower() and first > 0
    return marked or before_noun or _follows(terms, first, "in", "mentions", "except", "count")


def _follows(terms: Sequence[Term], at: int, *kinds: str) -> bool:
    before = [term for term in terms[:at] if not term.has("glue")]
    return bool(before) and before[-1].has(*kinds)


def _with_kana_nouns(terms: Sequence[Term]) -> list[Term]:
    """Leftover hiragana is grammar, except where it stands between particles, as a noun does."""

    def is_loose(term: Term) -> bool:
        return len(term.text) == 1 and bool(_HIRAGANA.match(term.text)) and not term.has("particle")

    runs = [list(run) for _, run in groupby(terms, key=is_loose)]
    for at, run in enumerate(runs[:-1]):
        opens = at == 0 or runs[at - 1][-1].text == "の"
        if is_loose(run[0]) and len(run) > 2 and opens and runs[at + 1][0].has("particle"):
            run[:] = (replace(term, senses={}) for term in run)
    return [term for run in runs for term in run]


def _inflected_filler(term: Term, speech: Language) -> Term:
    """`Wants` and `checking` are as empty as `want` and `check`, unless they stand as a noun."""
    if term.senses or not term.text.islower() or speech.code != "en":
        return term
    roots = (form for form in speech.forms(term.text) if len(form) < len(term.text))
    empty = any(speech.senses((root,)).keys() == {"filler"} for root in roots)
    return replace(term, senses={"aside": True}) if empty else term


def _unknown_runs_joined(question: str, terms: list[Term]) -> list[Term]:
    runs: list[Term] = []
    for term in terms:
        last = runs[-1] if runs else None
        touching = last and last.end == term.start and not unspaced(term.text)
        if last and not last.senses and (not term.senses or (touching and term.has("number"))):
            runs[-1] = Term(last.start, term.end, question[last.start : term.end], {})
        else:
            runs.append(term)
    return runs
