"""What a phrase can mean in one table, apart from its values: columns, rows or a formula."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from truthdeck.core.chat.linking.columns import unique
from truthdeck.core.chat.linking.concepts import concept_words, unit_words
from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.headers import NUMBERING, Fit, Word
from truthdeck.core.chat.linking.senses import (
    Columns,
    Computed,
    Dated,
    Field,
    Hint,
    Label,
    Measure,
    Physical,
    Record,
)
from truthdeck.core.chat.linking.table_glossary import Glossary
from truthdeck.core.chat.linking.vocabulary import Language, Phrase
from truthdeck.core.chat.linking.words import keys
from truthdeck.core.tables.schema import Column

_ENTITIES = {"person", "customer", "product"}


def table_senses(phrase: Phrase, glossary: Glossary, speech: Language) -> list[object]:
    words = _words(phrase, speech)
    said, hinted, of_rows = _concepts_of(phrase, speech)
    fit, columns = _by_header([_spelled_out(word, glossary) for word in words], glossary)
    if fit < Fit.NEAR and len(words) > 1:
        fit, columns = _by_synonym(words, glossary) or (fit, columns)
    alike = unique(column for concept in said for column in glossary.about(concept))
    if (
        phrase in (("price",), ("prices",))
        and not (alike or columns)
        and not glossary.about("quantity")
    ):
        alike = glossary.about("money")
    titled = _is_title(words, glossary) or not glossary.row_concepts.isdisjoint(said)
    is_name = "name" in words[-1].forms
    related: list[Column] = []
    if alike and fit < Fit.NEAR:
        columns = [column for column in alike if column in columns] or list(alike)
    elif alike and fit is Fit.NEAR and columns[0].in_digits and alike[0].type == "text":
        columns = list(alike)  # `Dept` is Department sooner than DeptID.
    elif not columns and len(words) == 1 and is_name:
        columns = [glossary.name_column] if glossary.name_column else []
    elif not columns and len(words) == 1 and not (titled or words[0].known):
        columns = related = [h.column for h in glossary.headers if h.has_stem_of(phrase[0])]

    is_plain = alike or len(words) > 1 or is_name or words[0].known
    guessed = not is_plain and all(_is_guess(words[0], fit, glossary.words_of(c)) for c in columns)
    senses: list[object] = [*fields(columns, exact=fit >= Fit.NEAR, guessed=guessed)]
    if titled and fit < Fit.SHORT and not (alike and alike[0].numeric):
        # `Transactions` is not `transaction_amount`.
        dropped = Measure if fit is Fit.NEAR else Measure | Label
        senses = [s for s in senses if not isinstance(s, dropped) or _names_rows(s, glossary)]
    elif fit <= Fit.NEAR and not is_name and _are_rows(alike, said, glossary):
        senses = [*fields([glossary.name_column or alike[0]], exact=False), Cue.ROWS]
    senses += _as_records(phrase, glossary, columns, fit)
    if fit is Fit.PART and _are_events(phrase, columns):
        senses.append(Cue.ROWS)
    if titled or (any(map(glossary.about, of_rows)) and fit <= Fit.NEAR):
        senses += [Cue.ROWS, Cue.TITLE] if titled else [Cue.ROWS]

    # On a statement, a noun such as `purchases` also says which way the money went.
    pointing = (*hinted, *of_rows) if hinted or glossary.table.money_out else ()
    related += (column for concept in pointing for column in glossary.about(concept, loosely=True))
    senses += [Hint(unique(related))] if related else []
    if not columns and (formula := next(filter(None, map(glossary.computed, said)), None)):
        senses.append(Computed(formula))
    return senses or ([Cue.FILLER] if "created" in said and glossary.table.date else [])


def _words(phrase: Phrase, speech: Language) -> list[Word]:
    words = [Word(key, {key, *speech.forms(key)}, bool(speech.senses((key,)))) for key in phrase]
    if phrase[:2] in (("kind", "of"), ("sort", "of")):  # `Kind of seller`, for Seller Type.
        words[0] = replace(words[0], forms={"kind", "type"})
    return words


def _is_guess(word: Word, fit: Fit, header: Phrase) -> bool:
    """`Zone` surely means Pickup Zone. `Sets` may not mean Set Order, nor `locations` LON."""
    if fit is Fit.SHORT:
        return len(header[-1]) < 4
    is_own = header[-1] in word.forms or (word.key in header and not word.key.endswith("s"))
    is_own = is_own and (len(header) < 3 or not word.key.endswith("s"))
    return fit <= Fit.PART and not is_own


def _names_rows(sense: object, glossary: Glossary) -> bool:
    return isinstance(sense, Label) and glossary.names_rows(sense.column)


def fields(columns: Sequence[Column], *, exact: bool, guessed: bool = False) -> list[Field]:
    """The columns as senses, one for each kind of column."""
    kinds: dict[type[Field], list[Column]] = defaultdict(list)
    for column in columns:
        is_figure = column.numeric and column.role in ("measure", "rate", "duplicate")
        timed = column.type in ("date", "datetime", "time")
        kinds[Dated if timed else Measure if is_figure else Label].append(column)
    return [kind(unique(held), exact, guessed) for kind, held in kinds.items()]


def _spelled_out(word: Word, glossary: Glossary) -> Word:
    """Beside a Book Id, `books` is not short for Bookshelves."""
    return replace(word, known=word.known or not glossary.header_words.isdisjoint(word.forms))


def _are_events(phrase: Phrase, columns: Sequence[Column]) -> bool:
    """`Sales` are the rows of a table with a Sale Date."""
    is_plural = phrase[-1].endswith("s") and phrase[-1] not in ("dates", "days", "times")
    return is_plural and all(column.dated for column in columns)


def _by_header(words: Sequence[Word], glossary: Glossary) -> tuple[Fit, list[Column]]:
    """The columns whose headers fit best."""
    fits = [(header.fit(words, unit_words()), header) for header in glossary.headers]
    best = max((fit for fit, _ in fits), default=Fit.NONE)
    found = sorted((h for fit, h in fits if fit and fit == best), key=lambda h: h.preference)
    ids = [header for header in found if glossary.identifies_rows(header.column)]
    if best is Fit.NEAR and ids and all(h in ids or h.column.type != "text" for h in found):
        found = ids  # `Invoices` are those with an Invoice Number, and not the Invoice Amount.
    elif best >= Fit.NEAR:
        found = [header for header in found if header.preference == found[0].preference]
    if best is Fit.NEAR and found[0].column.numeric:  # `Read` is Read Count, or Date Read.
        dated = {"date", *(word.key for word in words)}
        found += (header for header in glossary.headers if set(header.words) == dated)
    return best, [header.column for header in found]


def _by_synonym(words: Sequence[Word], glossary: Glossary) -> tuple[Fit, list[Column]] | None:
    """`Performance rating` for Performance Score."""
    names = concept_words("names")
    meant = set(names.get((words[-1].key,)))
    same = {word for word in glossary.header_words if meant.intersection(names.get((word,)))}
    if not same or any(word.known or word.key in same for word in words[:-1]):
        return None
    fit, columns = _by_header([*words[:-1], Word(words[-1].key, same, known=True)], glossary)
    return (fit, columns) if fit is Fit.FULL else None


def _as_records(
    phrase: Phrase, glossary: Glossary, columns: list[Column], fit: Fit
) -> list[object]:
    """`Orders` names the rows of a table with an Order ID, or records of several rows."""
    if phrase[-1].removesuffix("s") in NUMBERING:
        return []
    for column in filter(glossary.identifies_rows, columns):
        if fit is Fit.NEAR or (
            column.name == glossary.table.item_of and keys(column.name) != phrase
        ):
            repeats = 0 < len(column.values) < column.filled
            return [Cue.ROWS, Record(column)] if repeats else [Cue.ROWS]
    return []


def _are_rows(columns: Columns, concepts: Sequence[str], glossary: Glossary) -> bool:
    """`People` are the rows of a table that has each person once."""
    own = [column for column in columns if not column.origin and column.type == "text"]
    return not _ENTITIES.isdisjoint(concepts) and any(map(glossary.names_rows, own))


def _is_title(words: Sequence[Word], glossary: Glossary) -> bool:
    start = "".join(word.key for word in words[:-1])
    if any(start + form == "".join(glossary.title) for form in words[-1].forms):
        return True
    if len(words) == 1 and not words[0].known and _is_in_compound(words[0].key, glossary.title):
        return True
    title = {word for word in glossary.title if len(word) > 2} - {"has", "and", "the", "for"}
    return all(
        word.key in title or not (word.key.endswith(("ing", "ed")) or title.isdisjoint(word.forms))
        for word in words
    )


def _is_in_compound(key: str, title: Phrase) -> bool:
    """`Strikes` in birdstrikes."""
    stem = key.removesuffix("s")
    ends = (word.removesuffix("s") for word in title if len(word) > len(stem) + 3)
    return len(stem) > 3 and any(word.endswith(stem) for word in ends)


def _concepts_of(phrase: Phrase, speech: Language) -> list[list[str]]:
    """Those that a phrase names, hints at, and names the rows of.

    Other forms count only for a word that the lexicon lacks: `last` is not `lasted`.
    """
    known, (*start, last) = speech.senses(phrase), phrase
    singular = phrase if known else (*start, last.removesuffix("s"))
    verbs = [phrase]
    if last.endswith(("ing", "ed")) and not known:
        verbs += ((*start, form) for form in speech.forms(last))
    names = concept_words("names")
    units = [sense.kind for sense in known if isinstance(sense, Physical)]
    return [
        [*(names.get(phrase) or names.get(singular)), *concept_words("asked").get(phrase), *units],
        next(filter(None, map(concept_words("hints").get, verbs)), []),
        concept_words("rows").get(phrase),
    ]
