"""From a name in a question to the filters that it can stand for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from truthdeck.core.chat.linking.columns import is_unique, same_labels, yes_of
from truthdeck.core.chat.linking.countries import spellings_of_country, values_with_code
from truthdeck.core.chat.linking.headers import abbreviates, header_words
from truthdeck.core.chat.linking.senses import Field
from truthdeck.core.chat.linking.table_glossary import Glossary
from truthdeck.core.chat.linking.table_senses import table_senses
from truthdeck.core.chat.linking.value_index import Value, spaced
from truthdeck.core.chat.linking.vocabulary import Language
from truthdeck.core.chat.linking.words import keys, unquoted
from truthdeck.core.tables.query.parts import Condition, Filter, columns_of
from truthdeck.core.tables.schema import Column
from truthdeck.core.text import fold

_CODES = 30
_OFFERED = 5
"""More labels than this that hold a word are taken together, as a bank's payees often are."""


@dataclass(frozen=True)
class Named:
    """A condition on rows that needs no more than its own words."""

    options: tuple[Condition, ...]
    """If the other words leave more than one, the user must choose."""
    loose: bool = False
    """It was not written as the table has it, so the answer says what it was taken for."""
    negated: bool = False
    in_prose: bool = False
    """It is a word within free text, and no label."""
    in_part: bool = False
    """It is only a part of the values."""
    usual_first: bool = False
    """Unless the question points to another option, the first is meant."""

    @property
    def columns(self) -> set[str]:
        return columns_of(*self.options)

    def within(self, columns: Iterable[Column | str]) -> "Named | None":
        names = {each if isinstance(each, str) else each.name for each in columns}
        options = [each for each in self.options if names & columns_of(each)]
        return replace(self, options=tuple(options)) if options else None


@dataclass(frozen=True)
class Code:
    """A value that is also a common word or a number. It counts only beside its column's name."""

    named: Named


def exact_name(text: str, glossary: Glossary) -> Named | None:
    found = glossary.labels.whole(text) or glossary.labels.whole(text.replace(" and ", " & "))
    if not found and re.search(r"\d", text):
        found = glossary.ids.whole(text)
    if not found and (" " in text or text[0].isupper()):
        found = glossary.prose.whole(text) or glossary.ids.whole(text)
    return (_in_lists(found, glossary) or Named(_by_column(found))) if found else None


def _in_lists(found: list[Value], glossary: Glossary) -> Named | None:
    """In a column of values such as `Action,Comedy`, Comedy is every one that holds it."""
    name, value = found[0]
    values = glossary.table.column(name).values
    parts = (each.split(",")[0].strip() for each in values[:50] if "," in each)
    if sum(part in values for part in parts) * 4 <= min(len(values), 50):
        return None
    return Named((_containing(value, name, glossary.labels.holding(value), glossary),))


def loose_name(
    text: str, glossary: Glossary, speech: Language, *, noun: bool, typos: bool
) -> Named | None:
    """Words that are not exactly a name. Only a noun is looked for in prose."""
    text = unquoted(text)
    *start, last = keys(text) or ("",)
    forms = [" ".join((*start, form)) for form in speech.forms(last)]
    is_native = last.endswith("an") and len(last) > 4 and not start
    places = [last[:-1], last[:-2], last[:-1] + "s", last[:-2] + "e"] if is_native else []
    nouns = [form for form in forms if not (form.endswith(("ing", "ed")) or last.endswith("ed"))]
    named = (
        _whole([*forms, " ".join((last, *start)), *places], glossary)
        or _country(text, glossary)
        or _in_part([text, *nouns], glossary, noun or len(start) > 0)
        or _same_meaning([fold(text), *forms], glossary)
        or (None if start else _negated(last, glossary, speech))
        or _abbreviated(keys(text), glossary)
        or (_mistyped(text, glossary) if typos else None)
        or (_in_prose(text, glossary, forms) if noun else None)
    )
    return named and replace(named, loose=True)


def _in_prose(text: str, glossary: Glossary, forms: Iterable[str]) -> Named | None:
    if found := glossary.prose.whole(text) or glossary.prose.whole(" ".join(text.split()[::-1])):
        return Named(_by_column(found))
    for form in (text, *(form for form in forms if fold(text).startswith(form))):
        if found := glossary.prose.holding(form):
            columns = dict.fromkeys(column for column, _ in found)
            options = (_containing(form, column, found, glossary) for column in columns)
            return Named(tuple(options), in_prose=True, in_part=True)
    return None


def _whole(forms: Iterable[str], glossary: Glossary) -> Named | None:
    found = next(filter(None, map(glossary.labels.whole, forms)), None)
    return (_in_lists(found, glossary) or Named(_each(found))) if found else None


def _in_part(forms: Iterable[str], glossary: Glossary, in_names: bool = True) -> Named | None:
    for form in forms:
        found = glossary.labels.holding(form)
        # `Movies` is in a few titles, and yet means them all.
        found = [
            each for each in found if in_names or not is_unique(glossary.table.column(each[0]))
        ]
        options: list[Filter] = []
        for every in _by_column(found):
            # Branches of one shop differ only in their numbers.
            distinct = {re.sub(r"[\d\s]+", "", spaced(str(value))) for value in every.values}
            if len(every.values) > _OFFERED:
                options.append(_containing(form, str(every.column), found, glossary))
            elif len(distinct) == 1:
                options.append(every)
            else:
                options += (*_each(label for label in found if label[0] == every.column), every)
        if options:
            return Named(tuple(options), in_part=True)
    return None


def _same_meaning(forms: Iterable[str], glossary: Glossary) -> Named | None:
    for form in forms:
        for name, words in same_labels().items():
            if form in words and len(form) > 1 and name not in ("yes", "no"):
                found = [label for word in words for label in glossary.labels.whole(word)]
                found = [v for v in found if len(v[1]) > 1 or _is_no_size(v[0], glossary)]
                if not found and name == "open":  # Whatever is not closed.
                    closed = _same_meaning(["closed"], glossary)
                    return replace(closed, negated=True) if closed else None
                return Named(_each(found)) if found else None
    return None


def _is_no_size(column: str, glossary: Glossary) -> bool:
    """M is male beside F, but a size beside S and L."""
    return not {"s", "l"} & set(map(fold, glossary.table.column(column).values))


def _country(text: str, glossary: Glossary) -> Named | None:
    """`The US` for United States, and `Canada` in a column of country codes."""
    code, *names = spellings_of_country(text) or ("",)
    found = [value for name in names for value in glossary.labels.whole(name)]
    for column in glossary.table.labels if code else ():
        found += ((column.name, value) for value in values_with_code(code, column.values))
    return Named(_each(found)) if found else None


def _negated(key: str, glossary: Glossary, speech: Language) -> Named | None:
    """`Unpaid` is not Paid, `nonbillable` is not Billable, and `unassigned` has no assignee."""
    for prefix in filter(key.startswith, speech.negating):
        rest = key.removeprefix(prefix)
        if len(rest) < 4:
            continue
        if named := _whole([rest], glossary) or _same_meaning([rest], glossary):
            return replace(named, negated=True)
        roots = (rest, re.sub("i[sz]ed$", "y", rest))
        senses = (sense for root in roots for sense in table_senses((root,), glossary, speech))
        for column in (sense.column for sense in senses if isinstance(sense, Field)):
            if yes := yes_of(column):
                return Named((yes,), negated=True)
            return None if column.numeric else Named((Filter(column=column.name, op="empty"),))
    return None


def _abbreviated(said: Sequence[str], glossary: Glossary) -> Named | None:
    """`Assistant professors` for AsstProf, `cancelled` for CANC."""
    found = [
        (column.name, value)
        for column in glossary.table.labels
        for value in (column.values if len(column.values) <= _CODES else ())
        if ((value.isupper() and len(value) > 3) or len(said) > 1)
        and len(words := header_words(value)) == len(said)
        and all(a == b or abbreviates(a, b) for a, b in zip(words, said, strict=True))
    ]
    return Named(_each(found)) if found else None


def _mistyped(text: str, glossary: Glossary) -> Named | None:
    if found := glossary.labels.mistyped(text):
        return Named(_each(found))
    meant = (
        glossary.labels.mistyped_words(fold(text))
        if text.isalpha() and (len(text) > 4 or text.istitle())
        else []
    )
    return _in_part(meant, glossary) if len(meant) == 1 else None


def _containing(text: str, column: str, found: list[Value], glossary: Glossary) -> Filter:
    """By `contains` where that picks just these values: `api` is also in `capital`."""
    values = [value for name, value in found if name == column]
    wanted = fold(text)
    if sum(wanted in fold(value) for value in glossary.table.column(column).values) == len(values):
        return Filter(column=column, op="contains", values=(text,))
    return Filter(column=column, values=tuple(values))


def _each(labels: Iterable[Value]) -> tuple[Filter, ...]:
    """One option a label, where labels that differ only in case are one."""
    alike: dict[Value, list[Value]] = defaultdict(list)
    for column, value in dict.fromkeys(labels):
        alike[column, fold(value)].append((column, value))
    return tuple(option for each in alike.values() for option in _by_column(each))


def _by_column(labels: Iterable[Value]) -> tuple[Filter, ...]:
    values: dict[str, list[str]] = defaultdict(list)
    for column, value in labels:
        values[column].append(value)
    return tuple(Filter(column=column, values=tuple(held)) for column, held in values.items())
