"""What the model is told. The part that never changes comes first, so that it is read once."""

from collections.abc import Sequence

from truthdeck.core.models.model import Message

Examples = Sequence[tuple[str, str]]

NONE = "none"
_MEANING = (
    "Which one item means the same as the phrase? Reply with that item, or with none if no item "
    "means the same."
)
_MEANINGS = (
    (
        "Items: sent, courier, dest_ctry, wt_kg, fee, qty, Germany, UK, late, on time\n"
        "Phrase: postage",
        "fee",
    ),
    ("Phrase: insurance", NONE),
    ("Phrase: Britain", "UK"),
    ("Phrase: Spain", NONE),
    ("Phrase: customer", NONE),
    ("Phrase: delayed", "late"),
    ("Phrase: destination country", "dest_ctry"),
    ("Phrase: damaged", NONE),
)
_ADJECTIVE = (
    "Which item does the adjective compare, and in which direction? Reply with none if no item "
    "measures it."
)
_ADJECTIVES = (
    ("Items: sent, wt_kg, fee, transit_days\nAdjective: heaviest", "highest wt_kg"),
    ("Adjective: quicker", "lowest transit_days"),
    ("Adjective: widest", NONE),
    ("Adjective: most affordable", "lowest fee"),
    ("Adjective: oldest", "lowest sent"),
    ("Adjective: safer", NONE),
)
_ROW = (
    "Say whether the phrase is a name for every row of the table. Reply no if it names only some "
    "rows, or something else."
)
_ROWS = (
    ("Table deliveries: sent, courier, country, weight, fee\nPhrase: parcels", "yes"),
    ("Phrase: letters", "no"),
    ("Phrase: vans", "no"),
    ("Phrase: shipments", "yes"),
    ("Table export: name, class, age, grade\nPhrase: pupils", "yes"),
    ("Phrase: dropouts", "no"),
    ("Phrase: children", "yes"),
    ("Phrase: exams", "no"),
)
_VERB = (
    "A question is about the rows of a table. Say whether the word in brackets is general, so "
    "that it holds for all rows, or special, so that it picks rows with one outcome or status."
)
_VERBS = (
    ("how many parcels were [sent] in May", "general"),
    ("how many parcels were [damaged] in May", "special"),
    ("which courier [carried] the most", "general"),
    ("orders that were [rejected]", "special"),
    ("pupils who [study] in Leeds", "general"),
    ("how many races did Kim [win]", "special"),
    ("how many shops are [listed]", "general"),
    ("books [published] by Orbit", "general"),
    ("how many patients were [readmitted] by Dr Lee", "special"),
)
_TRANSLATION = "Translate the question into plain English. Keep names, numbers and quoted text."
_TRANSLATIONS = (
    ("Quanti pacchi ha spedito Rossi a marzo?", "How many parcels did Rossi send in March?"),
    ('Gemiddeld gewicht per land, zonder "Retour"', 'Average weight per country, without "Retour"'),
)
_DRAFT = (
    "Write one DuckDB SELECT that answers the question. Use only the given tables and values. "
    "Add no condition that the question does not state. Reply with the SQL alone."
)
_DRAFTS = (
    (
        "shop(id, name, city)\nsale(shop_id REFERENCES shop(id), day DATE, amount DOUBLE)\n"
        "Leeds: city = 'Leeds'\nQuestion: Which shops in Leeds have never sold anything?",
        "SELECT name FROM shop WHERE city = 'Leeds' AND id NOT IN (SELECT shop_id FROM sale)",
    ),
    (
        "Question: In the city with the most shops, what did each shop sell?",
        "SELECT name, sum(amount) FROM shop JOIN sale ON shop_id = id WHERE city = (SELECT city "
        "FROM shop GROUP BY city ORDER BY count(*) DESC LIMIT 1) GROUP BY name",
    ),
)
_WORDING = (
    "Turn the question into a statement that answers it. Use only its own words and the slots, "
    "which will be filled in later."
)
_WORDINGS = (
    ("how many parcels did we send in May? {figure}", "You sent {figure} parcels in May."),
    (
        "average fee for Orbit last year {figure}",
        "The average fee for Orbit last year was {figure}.",
    ),
    (
        "Which courier has the most late parcels? {name} {figure}",
        "{name} has the most late parcels, with {figure}.",
    ),
)


def meaning(items: Sequence[str], phrase: str) -> list[Message]:
    return _chat(_MEANING, _MEANINGS, f"Items: {', '.join(items)}\nPhrase: {phrase}")


def adjective(items: Sequence[str], word: str) -> list[Message]:
    return _chat(_ADJECTIVE, _ADJECTIVES, f"Items: {', '.join(items)}\nAdjective: {word}")


def rows(table: str, columns: Sequence[str], phrase: str) -> list[Message]:
    return _chat(_ROW, _ROWS, f"Table {table}: {', '.join(columns)}\nPhrase: {phrase}")


def verb(marked: str) -> list[Message]:
    return _chat(_VERB, _VERBS, marked)


def translation(question: str) -> list[Message]:
    return _chat(_TRANSLATION, _TRANSLATIONS, question)


def drafting(schema: Sequence[str], hints: Sequence[str], question: str) -> list[Message]:
    return _chat(_DRAFT, _DRAFTS, "\n".join((*schema, *hints, f"Question: {question}")))


def wording(question: str, slots: Sequence[str]) -> list[Message]:
    return _chat(_WORDING, _WORDINGS, " ".join((question, *(f"{{{slot}}}" for slot in slots))))


def _chat(system: str, examples: Examples, asked: str) -> list[Message]:
    messages = [Message("system", system)]
    for question, reply in examples:
        messages += Message("user", question), Message("assistant", reply)
    return [*messages, Message("user", asked)]
