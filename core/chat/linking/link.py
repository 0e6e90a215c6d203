"""Give each word of a question the senses that it can have, in the lexicon or in a table."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from truthdeck.core.chat.linking.glossary import Glossary, yes_of
from truthdeck.core.chat.linking.links import Link
from truthdeck.core.chat.linking.names import Code, Named, exact_name, loose_name
from truthdeck.core.chat.linking.senses import (
    Clock,
    CommitmentKind,
    Computed,
    Cue,
    Currency,
    Dated,
    Field,
    Hint,
    Label,
    Measure,
    Month,
    More,
    Number,
    Operation,
    OrMore,
    PartOfDay,
    Physical,
    Quoted,
    Rank,
    Ranks,
    Refusal,
    Sign,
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
from truthdeck.core.chat.linking.terms import NOTHING, Term, has, joined
from truthdeck.core.chat.linking.vocabulary import Language, detect
from truthdeck.core.chat.linking.words import Word, keys, split, unquoted, unspaced
from truthdeck.core.tables.query.parts import Filter

_LONGEST_PHRASE = 12
_HIRAGANA = re.compile("[\u3041-\u309f]+")
_NUMBER = re.compile(r"\d+(?:[., ]\d+)*")
_TOOLS = Cue.TOPIC | Cue.TAGGED | Cue.DESCRIBE | Cue.TRUTHS | Cue.COMMITMENTS | Cue.CONFLICTS
_TOOLS |= Cue.DECIDED | Cue.FILES | Cue.SEARCH | Cue.GREP
NOT_ABOUT_TABLES = (_TOOLS, Refusal, Standing, CommitmentKind, Source)
"""To a question about a table, a word with only these senses is unknown."""
_WEAK = (Cue.THING | Cue.KIND, *NOT_ABOUT_TABLES, Currency, Physical, Sign)
"""A word with only these senses gives way to a column or a value of that name."""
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
        return self._with_loose_names(self._with_shared_ends(terms, self.glossary), self.glossary)

    def _with_shared_ends(self, terms: list[Term], glossary: Glossary) -> list[Term]:
        """In `first and last names`, the first is a name too."""
        for at, (term, joint, last) in enumerate(zip(terms, terms[1:], terms[2:], strict=False)):
            if joint.has(Cue.AND) and _is_exact(last) and len(end := keys(last.text)) > 1:
                whole = term.meaning(*glossary.senses((*keys(term.text), *end[1:]), self.speech))
                terms[at] = whole if _is_exact(whole) and not _is_exact(term) else term
        return terms

    def _term(self, words: Sequence[Word], at: int, end: int) -> Term:
        span, glossary = words[at:end], self.glossary
        phrase = tuple(word.key for word in span)
        term = Term(span[0].start, span[-1].end, self.question[span[0].start : span[-1].end])
        if glossary and (given := self.links.get(phrase)):
            return replace(term, senses=tuple(given.senses(glossary)), notes=(str(given),))
        if any(word.quoted for word in span):
            return self._quoted(term) if len(span) == 1 else term
        if re.fullmatch(r"['’]\d\d", " ".join(phrase)):
            return term.meaning(Year(2000 + int(phrase[0][1:])))
        term = term.meaning(*self.speech.senses(phrase), *_numbers(phrase, self.speech))
        then = self._plain(words, end)
        if len(span) > 1 and (
            (term.has(OrMore) and (then.has(Cue.THAN) or _is_number(words[end : end + 1])))
            or (glossary and term.only(_TOOLS, Standing, Source))
        ):
            term = term.meaning()  # `Or less than 9` and `the code of` are read word by word.
        if glossary and phrase[0][0].isalnum() and phrase[-1][0].isalnum():
            term = self._with_columns(term, phrase, glossary)
            if at and _is_exact(term) and len(span) == 1:  # A column may be called Rank or Share.
                term = term.without(*_COLUMN_WORDS)
            if named := exact_name(self._written(span), glossary):
                return self._with_value(term, named, words, at, end)
        opens = all(self._plain(words, n).has(Cue.POLITE) for n in range(at))
        if opens and term.has(Label) and [w.key for w in words[end : end + 1]] == ["the"]:
            return term.meaning(Cue.SHOW)  # `State the total`, `name the clubs`.
        if len(span) == 1 and not term.senses and _HIRAGANA.fullmatch(phrase[0]):
            return term.meaning(Cue.FILLER, Cue.GLUE)
        # In `hours for Tracker`, the name would be dropped as the filler that it also is.
        passable = term.only(Cue.FILLER | Cue.THING | Cue.TOPIC, Refusal)
        passable = passable or (term.has(Clock) and term.text.isupper() and not _is_exact(term))
        return term.meaning() if passable and self._capitalised(words, at) else term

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
        header = self.glossary.senses(keys(text), self.speech)
        found = [named] if named else [s for s in header if isinstance(s, Field) and s.exact]
        return term.meaning(*found, Quoted(text))

    def _with_columns(self, term: Term, phrase: tuple[str, ...], glossary: Glossary) -> Term:
        own = term.meaning(*glossary.senses(phrase, self.speech))
        field = own.get(Field)
        if field and not term.only(*_WEAK):
            # A word of the language is not taken for a part of a header: `last` in Last Name.
            spelled = any(form in keys(field.column.name) for form in phrase[-1:])
            if (
                not field.exact
                and (spelled or term.has(Unit, Number, Operation, Cue.SHARE))
                and not term.has(Cue.ROWS)
            ):
                own = own.without(Field)
            elif term.has(Rank, Number, Cue.NOT | Cue.GLUE | Cue.IN | Cue.VERB):
                whole = keys(field.column.name) == phrase and not term.has(Cue.GLUE | Cue.IN)
                own = own if whole and term.text[0].isupper() else own.without(Field)
        if (
            (field := own.get(Field))
            and (field.exact or own.has(Hint))
            and (yes := yes_of(field.column))
        ):
            own = own.meaning(*own.senses, Named((yes,)))
        if term.has(Rank("highest", Ranks.TOTALS, ("duration",))) and not glossary.logs_time:
            return term  # `Busiest` then counts rows.
        senses = [
            replace(sense, columns=glossary.first(*sense.concepts))
            if isinstance(sense, Rank | More)
            else sense
            for sense in (term.without(*NOT_ABOUT_TABLES) if own.senses else term).senses
        ]
        days = (term[Weekday],) if term.has(Weekday) else ()
        if glossary.weekdays and (days or term.has(Weekdays)):
            each = [glossary.weekdays[day] for day in days or term[Weekdays].days]
            values = tuple(value for day in each for value in day.values)
            named = Named((Filter(column=each[0].column, values=values),))
            return term.meaning(named, *(senses if glossary.table.date and days else ()))
        return term.meaning(*senses, *own.senses)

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
        elif term.only(
            *_WEAK, *_OF_TABLE, *_RARELY_MEANT
        ):  # `as` and `id` are no codes, but `AS` and `ID` are.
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

    def _with_loose_names(self, terms: list[Term], glossary: Glossary) -> list[Term]:
        """Each unknown word, with its neighbours if need be, as some form or part of a name."""
        at = 0
        while at < len(terms):
            term = terms[at]
            unknown = term.only(*_WEAK, Quoted) and not term.has(Cue.THING | Cue.KIND)
            guess = term.only(Label) and not term.has(Cue.ROWS) and not _is_exact(term)
            if not term.notes and (unknown or guess or _is_first_name(terms, at, glossary)):
                for first, last in _spans(terms, at):
                    whole = joined(self.question, terms[first : last + 1])
                    noun = _is_noun(terms, first, last)
                    named = loose_name(whole.text, glossary, self.speech, noun)
                    # A general word such as `engineers` gives way only to a whole value.
                    if named and not (guess and first == last and named.in_part):
                        quoted = filter(None, [term.get(Quoted)])
                        terms[first : last + 1], at = [whole.meaning(named, *quoted)], first
                        break
            at += 1
        for at, (one, other) in enumerate(pairwise(terms)):
            if _are_one_name(self.question, one, other):
                terms[at : at + 2] = one.meaning(), other.meaning()
        return terms


def _is_number(words: Sequence[Word]) -> bool:
    return any(word.key[0].isdigit() for word in words)


def _is_exact(term: Term) -> bool:
    return any(isinstance(sense, Field) and sense.exact for sense in term.senses)


def _numbers(phrase: tuple[str, ...], speech: Language) -> list[object]:
    """`1,000` is a thousand in English and one in German; `2,5` is two and a half in both."""
    key = phrase[0] if len(phrase) == 1 else ""
    if clock := re.fullmatch(r"(\d+):([0-5]\d)", key):
        hours = int(clock[1]) + int(clock[2]) / 60
        return [Number(hours), *([TimeOfDay(hours)] if hours < 24 else [])]
    if not _NUMBER.fullmatch(key) or len(key) > 18:
        return []
    grouping = "," if speech.code in ("en", "ja") else r"\."
    digits = re.sub(rf"(?:{grouping}| )(?=\d{{3}}(?!\d))", "", key).replace(",", ".")
    return [Number(digits)] if digits.count(".") <= 1 else []


def _are_one_name(question: str, first: Term, last: Term) -> bool:
    """`Sweet Potatoes` is a name that the data lacks, and not Sweet Corn with New Potatoes."""
    one, other = first.get(Named), last.get(Named)
    if not (one and other) or question[first.end : last.start] != " ":
        return False
    return one.columns == other.columns and not one.in_prose and (one.loose or other.loose)


def _is_first_name(terms: Sequence[Term], at: int, glossary: Glossary) -> bool:
    """`Rose`, `Will` and `June` are people where the table has them and a person would stand."""
    term, before, after = terms[at], terms[max(at - 1, 0) : at], terms[at + 1 : at + 2]
    if term.has(Named, Field, Cue.GLUE | Cue.IN | Cue.VERB | Cue.ROWS):
        return False
    people = {column.name for column in glossary.about("person")}
    held = glossary.labels.holding(term.text) if people else ()
    if not any(column in people and keys(name)[:1] == keys(term.text) for column, name in held):
        return False
    if term.has(Month):
        return has(before, Cue.VERB) and has(after, Hint)
    placed = has(before, Cue.VERB | Cue.IN | Cue.VERSUS | Cue.THAN)
    listed = term.text.istitle() and (at > 0 or has(after, Cue.VERSUS | Cue.AND | Cue.OR))
    return placed or listed or any(each.text == "s" for each in after)


def _spans(terms: Sequence[Term], at: int) -> list[tuple[int, int]]:
    """The stretches of up to four terms that hold this one, the longest first."""
    grammar = Cue.GLUE | Cue.IN | Cue.VERB | Cue.SUBJECT | Cue.AND | Cue.OR | Cue.BY | Cue.STOP
    near = range(max(at - 3, 0), min(at + 4, len(terms)))
    edges = [n for n in near if n == at or not terms[n].has(grammar, Month, Unit, Quoted)]
    spans = [(first, last) for first in edges for last in edges if first <= at <= last < first + 4]
    return sorted(spans, key=lambda span: span[0] - span[1])


def _is_noun(terms: Sequence[Term], first: int, last: int) -> bool:
    """Whether the words stand where a condition would: `on hosting`, `hosting costs`."""
    before = [term for term in terms[:first] if not term.has(Cue.GLUE)][-1:]
    marked = not terms[first].text[0].islower() and first > 0
    governed = has(before, Cue.IN | Cue.MENTIONS | Cue.EXCEPT | Cue.CALLED)
    return marked or governed or has(terms[last + 1 : last + 2], Cue.ROWS, Measure)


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
