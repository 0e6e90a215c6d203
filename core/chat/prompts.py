"""What the model is told. The part that never changes comes first, so that it is read once."""

from collections.abc import Sequence

from truthdeck.core.models.model import Message

Examples = Sequence[tuple[str, str]]

NONE = "none"
_MEANING = (
    "A person asks about a table in their own words. Which item of the table does the phrase "
    "refer to? Reply with that item, or with none if the table has nothing for it."
)
_MEANINGS = (
    (
        "Items: sent, courier, dest_ctry, wt_kg, fee, qty, size S, size L, UK, Germany, late, "
        "on time\nPhrase: postage",
        "fee",
    ),
    ("Phrase: insurance", NONE),
    ("Phrase: Britain", "UK"),
    ("Phrase: driver", "courier"),
    ("Phrase: Spain", NONE),
    ("Phrase: big", "size L"),
    ("Phrase: pieces", "qty"),
    ("Phrase: overdue", "late"),
    ("Phrase: damaged", NONE),
    ("Phrase: nation", "dest_ctry"),
)
_PAIR = (
    "A person asks about a table in their own words. Say whether their phrase can mean the "
    "table's column or value."
)
_PAIRS = (
    ("postage | fee", "yes"),
    ("insurance | fee", "no"),
    ("Britain | country: UK", "yes"),
    ("Spain | country: Germany", "no"),
    ("customer | courier", "no"),
    ("big | size: L", "yes"),
    ("damaged | status: late", "no"),
    ("groceries | shop type: Supermarkets", "yes"),
    ("depth | wt_kg", "no"),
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
_ROW = "Say whether counting every row of the table answers the question."
_ROWS = (
    ("Table deliveries: sent, courier, country, weight, fee\nHow many shipments?", "yes"),
    ("How many returns?", "no"),
    ("How many boxes?", "yes"),
    ("How many trucks?", "no"),
    ("Table school: name, class, age, grade\nHow many people?", "yes"),
    ("How many dropouts?", "no"),
    ("How many teachers?", "no"),
    ("How many kids?", "yes"),
    ("Table log: time, sensor, value\nHow many samples?", "yes"),
    ("How many failures?", "no"),
)
_VERB = (
    "Say whether the word tells of an outcome (a success, failure, problem or decision) or is "
    "neutral (doing, being, making, having). If the word is no verb, say noun."
)
_VERBS = (
    ("sent", "neutral"),
    ("damaged", "outcome"),
    ("carry", "neutral"),
    ("rejected", "outcome"),
    ("win", "outcome"),
    ("invoices", "noun"),
    ("published", "neutral"),
    ("obtain", "neutral"),
    ("expired", "outcome"),
    ("accepted", "outcome"),
    ("region", "noun"),
    ("situated", "neutral"),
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


def pair(phrase: str, item: str) -> list[Message]:
    return _chat(_PAIR, _PAIRS, f"{phrase} | {item}")


def rows(table: str, columns: Sequence[str], plural: str) -> list[Message]:
    return _chat(_ROW, _ROWS, f"Table {table}: {', '.join(columns)}\nHow many {plural}?")


def verb(word: str) -> list[Message]:
    return _chat(_VERB, _VERBS, word)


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
