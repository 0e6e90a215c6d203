"""Give each word of a question the senses that it can have, in the lexicon or in a table."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from truthdeck.core.chat.linking.columns import yes_of
from truthdeck.core.chat.linking.cues import OTHER_TOOLS, Cue
from truthdeck.core.chat.linking.links import Link
from truthdeck.core.chat.linking.loose_names import with_loose_names
from truthdeck.core.chat.linking.senses import (
    NOT_ABOUT_TABLES,
    WEAK,
    Bound,
    Clock,
    Columns,
    Computed,
    Currency,
    Dated,
    Field,
    Hint,
    Label,
    Month,
    More,
    Number,
    Operation,
    OrMore,
    PartOfDay,
    Quoted,
    Rank,
    Ranks,
    Refusal,
    Sorted,
    Source,
    Standing,
    TimeOfDay,
    Trend,
    Unit,
    Weekday,
    Weekdays,
    Year,
)
from truthdeck.core.chat.linking.spelling import respelled
from truthdeck.core.chat.linking.table_glossary import Glossary
from truthdeck.core.chat.linking.table_senses import table_senses
from truthdeck.core.chat.linking.terms import NOTHING, Term, is_exact, joined
from truthdeck.core.chat.linking.value_names import Code, Named, exact_name
from truthdeck.core.chat.linking.vocabulary import Language, Phrase, detect
from truthdeck.core.chat.linking.words import Word, keys, split, unquoted, unspaced
from truthdeck.core.tables.query.parts import Filter

_LONGEST_PHRASE = 12
_ID_DIGITS = 6
"""A number this long that a column of labels holds is an id, and not an amount."""
_HIRAGANA = re.compile("[\u3041-\u309f]+")
_NUMBER = re.compile(r"\d+(?:[., ]\d+)*")
_COLUMN_WORDS = (Sorted, Cue.RANGE | Cue.MARGIN | Cue.RATE | Cue.GAP | Cue.STREAK | Cue.RATIO)
_RARELY_MEANT = (*_COLUMN_WORDS, Trend, PartOfDay, Cue.SINGLE | Cue.EMPTY | Cue.CHANGE | Cue.SPLIT)
_OF_TABLE = (Field, Hint, Computed, Cue.ROWS | Cue.TITLE)


def link(question: str, glossary: Glossary | None = None, links: Iterable[Link] = ()) -> list[Term]:
    words = split(question)
    speech = detect([word.key for word in words])
    linker = _Linker(question, speech, glossary, {keys(each.phrase): each for each in links})
    terms = linker.terms(words)
    unknown = {term.start for term in terms if not term.senses}
    fixed = [
        replace(word, key=respelled(words, at, speech, glossary, name=linker.is_name(words, at)))
        if word.start in unknown and word.key.isalpha() and not word.quoted
        else word
        for at, word in enumerate(words)
    ]
    terms = _with_kana_nouns(linker.terms(fixed) if fixed != words else terms)
    return _unknown_runs_joined(question, terms)


@dataclass(frozen=True)
class _Linker:
    question: str
    speech: Language
    glossary: Glossary | None
    links: dict[tuple[str, ...], Link]

    def terms(self, words: Sequence[Word]) -> list[Term]:
        """From the left, the longest phrase that means anything."""
        terms = []
        at = 0
        while at < len(words):
            for end in range(min(at + _LONGEST_PHRASE, len(words)), at, -1):
                if (term := self._term(words, at, end)).senses:
                    break
            terms.append(term)
            at = end
        if self.glossary is None:
            return terms
        return with_loose_names(
            self.question, self._with_shared_ends(terms, self.glossary), self.glossary, self.speech
        )

    def _with_shared_ends(self, terms: list[Term], glossary: Glossary) -> list[Term]:
        """In `first and last names`, the first is a name too."""
        for at, (term, joint, last) in enumerate(zip(terms, terms[1:], terms[2:], strict=False)):
            if joint.has(Cue.AND) and is_exact(last) and len(end := keys(last.text)) > 1:
                whole = term.meaning(
                    *table_senses((*keys(term.text), *end[1:]), glossary, self.speech)
                )
                terms[at] = whole if is_exact(whole) and not is_exact(term) else term
        return terms

    def _term(self, words: Sequence[Word], at: int, end: int) -> Term:
        span, glossary = words[at:end], self.glossary
        phrase = tuple(word.key for word in span)
        term = Term(span[0].start, span[-1].end, self.question[span[0].start : span[-1].end])
        if glossary and (given := self.links.get(phrase)):
            return replace(term, senses=tuple(given.senses(glossary)), notes=(str(given),))
        if any(word.quoted for word in span):
            return self._quoted(term) if len(span) == 1 else term
        term = term.meaning(*self.speech.senses(phrase), *_numbers(phrase, self.speech))
        if len(span) > 1 and self._is_read_by_word(term, words, end):
            term = term.meaning()
        if glossary and phrase[0][0].isalnum() and phrase[-1][0].isalnum():
            term = _with_columns(term, phrase, glossary, self.speech)
            if term.has(Currency) and (converted := glossary.converted_to(term[Currency])):
                return term.meaning(term[Currency], Hint((converted,)))
            if named := exact_name(self._written(span), glossary):
                return self._with_value(term, named, words, at, end)
        opens = all(self._plain(words, n).has(Cue.POLITE) for n in range(at))
        if opens and term.has(Label) and [word.key for word in words[end : end + 1]] == ["the"]:
            return term.meaning(Cue.SHOW)  # `State the total`, `name the clubs`.
        if len(span) == 1 and not term.senses and _HIRAGANA.fullmatch(phrase[0]):
            return term.meaning(Cue.FILLER, Cue.GLUE)
        # In `hours for Tracker` or `for HR`, a name would be dropped as the word that it also is.
        passable = term.only(Cue.FILLER | Cue.THING | Cue.TOPIC, Refusal)
        passable = passable or (term.has(Clock) and term.text.isupper() and not is_exact(term))
        return term.meaning() if passable and self._capitalised(words, at) else term

    def _is_read_by_word(self, term: Term, words: Sequence[Word], end: int) -> bool:
        """`Or less` in `or less than 9`, and `the code` in a question about a table."""
        bounds = self._plain(words, end).has(Cue.THAN) or _is_number(words[end : end + 1])
        of_tools = self.glossary is not None and term.only(OTHER_TOOLS, Standing, Source)
        return of_tools or (term.has(OrMore, Cue.SORT_BY) and bounds)

    def _plain(self, words: Sequence[Word], at: int) -> Term:
        """One word with its senses in the lexicon, if there is a word at that place."""
        known = self.speech.senses((words[at].key,)) if 0 <= at < len(words) else ()
        return NOTHING.meaning(*known)

    def _quoted(self, term: Term) -> Term:
        """A value, a header, or text to look for."""
        text = unquoted(term.text)
        if not self.glossary or not keys(text):
            return term
        named = exact_name(text, self.glossary) or exact_name(text.title(), self.glossary)
        header = table_senses(keys(text), self.glossary, self.speech)
        found = [named] if named else [s for s in header if isinstance(s, Field) and s.exact]
        return term.meaning(*found, Quoted(text))

    def _with_value(
        self, term: Term, named: Named, words: Sequence[Word], at: int, end: int
    ) -> Term:
        assert self.glossary
        table, field = self.glossary.table, term.get(Field)
        if term.has(Named) or (field and field.column in (table.money_out, table.money_in)):
            return term
        written = self._written(words[at:end])
        as_written = any(written in f.values for f in named.options if isinstance(f, Filter))
        marked = as_written and self._capitalised(words, at)
        if field and field.exact and not marked:
            is_value = False
        elif term.has(Month, Weekday):
            before = self._plain(words, at - 1)
            numbered = _is_number(words[max(at - 1, 0) : end + 1])
            in_calendar = table.date or self.glossary.months
            is_value = not (in_calendar and (before.has(Cue.DURING) or numbered))
        elif term.has(Number) and len(written) >= _ID_DIGITS and not written.endswith("00"):
            is_value = not self._plain(words, at - 1).has(Bound, Cue.THAN)
        elif term.only(*WEAK, *_OF_TABLE, *_RARELY_MEANT):
            # `As` and `id` are no codes, but `AS` and `ID` are.
            is_value = as_written or len(written) > 2 or not term.senses
        else:
            is_value = marked
        if is_value:
            return term.meaning(named, *filter(None, [term.get(Dated)]))
        return term.meaning(*term.senses, Code(named))

    def _written(self, span: Sequence[Word]) -> str:
        """With the marks that end `C++` and `C#`, and with any corrected spelling."""
        text = self.question[span[0].start : span[-1].end]
        if list(keys(text)) != [word.key for word in span]:
            return " ".join(word.key for word in span)
        return text + re.split("[^+#]", self.question[span[-1].end :])[0]

    def _capitalised(self, words: Sequence[Word], at: int) -> bool:
        """Whether a capital marks the word out as a name."""
        marked = [word.text[0].isupper() for word in words if word.text[0].isalpha()]
        opens = at == 0 or self.question[: words[at].start].rstrip()[-1] in ".?!:"
        plain = self.speech.code == "de" or all(marked) or words[at].text == "I"
        return words[at].text[0].isupper() and not opens and not plain

    def is_name(self, words: Sequence[Word], at: int) -> bool:
        """Whether a word has a capital, or follows one such as `for` or `except`."""
        earlier = (self._plain(words, n) for n in reversed(range(at)))
        nearest = next((term for term in earlier if not term.has(Cue.GLUE)), NOTHING)
        governed = nearest.has(Cue.IN | Cue.EXCEPT | Cue.VERSUS | Cue.THAN)
        return governed or self._capitalised(words, at)


def _with_columns(term: Term, phrase: Phrase, glossary: Glossary, speech: Language) -> Term:
    own = term.meaning(*table_senses(phrase, glossary, speech))
    field = own.get(Field)
    if field and not term.only(*WEAK) and not _can_name(term, phrase, field):
        own, field = own.without(Field), None
    if field and (field.exact or own.has(Hint)) and (yes := yes_of(field.column)):
        own = own.meaning(*own.senses, Named((yes,)))
    if term.start and is_exact(own) and len(phrase) == 1:  # A column may be called Rank or Range.
        term = term.without(*_COLUMN_WORDS)
    senses = [
        replace(sense, columns=_adjective_columns(sense, glossary))
        if isinstance(sense, Rank | More)
        else sense
        for sense in (term.without(*NOT_ABOUT_TABLES) if own.senses else term).senses
    ]
    if glossary.table.date and sum(isinstance(sense, Rank) for sense in senses) > 1:
        # `The oldest` is the earliest where there are no ages.
        senses = [s for s in senses if not (isinstance(s, Rank) and s.concepts and not s.columns)]
    if glossary.weekdays and term.has(Weekday, Weekdays):
        days = (term[Weekday],) if term.has(Weekday) else term[Weekdays].days
        values = tuple(value for day in days for value in glossary.weekdays[day].values)
        named = Named((Filter(column=glossary.weekdays[1].column, values=values),))
        return term.meaning(named, *(senses if glossary.table.date else ()))
    return term.meaning(*senses, *own.senses)


def _can_name(term: Term, phrase: Phrase, field: Field) -> bool:
    """A word of the language is not taken for a part of a header: `last` in Last Name."""
    header = keys(field.column.name)
    if not field.exact and (phrase[-1] in header or term.has(Unit, Number, Operation, Cue.SHARE)):
        return term.has(Cue.ROWS)
    if term.has(Rank, More, Number, Cue.NOT | Cue.GLUE | Cue.IN | Cue.VERB):
        return header == phrase and term.text[0].isupper() and not term.has(Cue.GLUE | Cue.IN)
    return True


def _adjective_columns(adjective: Rank | More, glossary: Glossary) -> Columns:
    """`Busiest` is about time in a timesheet, and about the number of rows elsewhere."""
    of_totals = isinstance(adjective, Rank) and adjective.of is Ranks.TOTALS
    if of_totals and adjective.concepts and not glossary.logs_time:
        return (glossary.tally,) if glossary.tally else ()
    return glossary.first(*adjective.concepts)


def _is_number(words: Sequence[Word]) -> bool:
    return any(word.key[0].isdigit() for word in words)


def _numbers(phrase: tuple[str, ...], speech: Language) -> list[object]:
    """`1,000` is a thousand in English and one in German; `2,5` is two and a half in both."""
    key = phrase[0] if len(phrase) == 1 else ""
    if re.fullmatch(r"['’]\d\d", key):
        return [Year(2000 + int(key[1:]))]
    if clock := re.fullmatch(r"(\d+):([0-5]\d)", key):
        hours = int(clock[1]) + int(clock[2]) / 60
        return [Number(hours), *([TimeOfDay(hours)] if hours < 24 else [])]
    if not _NUMBER.fullmatch(key) or len(key) > 18:
        return []
    grouping = "," if speech.code in ("en", "ja") else r"\."
    digits = re.sub(rf"(?:{grouping}| )(?=\d{{3}}(?!\d))", "", key).replace(",", ".")
    return [Number(digits)] if digits.count(".") <= 1 else []


def _with_kana_nouns(terms: Sequence[Term]) -> list[Term]:
    """Leftover hiragana is grammar, except where it stands between particles, as a noun does."""

    def is_loose(term: Term) -> bool:
        is_kana = len(term.text) == 1 and bool(_HIRAGANA.match(term.text))
        return is_kana and not term.has(Cue.PARTICLE)

    runs = [list(run) for _, run in groupby(terms, key=is_loose)]
    for at, run in enumerate(runs[:-1]):
        opens = at == 0 or runs[at - 1][-1].text == "の"
        if is_loose(run[0]) and len(run) > 2 and opens and runs[at + 1][0].has(Cue.PARTICLE):
            run[:] = (term.meaning() for term in run)
    return [term for run in runs for term in run]


def _unknown_runs_joined(question: str, terms: list[Term]) -> list[Term]:
    runs: list[Term] = []
    for term in terms:
        last = runs[-1] if runs else None
        touching = last and last.end == term.start and not unspaced(term.text)
        if last and not last.senses and (not term.senses or (touching and term.has(Number))):
            runs[-1] = joined(question, [last, term])
        else:
            runs.append(term)
    return runs
