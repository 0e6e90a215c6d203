"""What the default model adds, on RECORDINGS of its replies. `make eval` runs it live."""

from contextlib import closing

import pytest
from chat_tables import conversation, rows
from recorded_model import recorded_small

from truthdeck.core.chat.linking.links import Link

RIDES = """\
day,driver,city,payment,fare,tip,weight_kg
2025-03-03,Ann,New York,card,10,2,70
2025-03-04,Ann,Boston,cash,20,0,85
2025-03-08,Ben,New York,card,30,6,60
2025-04-01,Cy,Boston,card,40,4,90
"""


@pytest.fixture(scope="module")
def small():
    with closing(recorded_small()) as model:
        yield model


@pytest.fixture
def chat(root, write, small):
    write("taxi_rides.csv", RIDES)
    return conversation(root, "taxi_rides.csv", model=small)


@pytest.mark.parametrize(
    ("question", "expected", "meaning"),
    [
        ("total gratuity in March", [(8,)], "tip"),
        ("total fare in NYC", [(40,)], "city is New York"),
        ("how many journeys in March", [(3,)], "the rows of taxi_rides"),
        ("which driver had the heaviest ride", [("Cy", 90)], "highest weight_kg"),
        ("how many rides were observed in Boston", [(2,)], "changing nothing"),
    ],
)
def test_a_word_is_linked_and_the_link_is_shown(chat, question, expected, meaning):
    answer = chat.ask(question)
    (link,) = answer.links
    assert (rows(answer), answer.route, link.meaning) == (expected, "model", meaning)
    assert str(link) in answer.calls[0].notes


@pytest.mark.parametrize(
    ("question", "unread"),
    [
        ("total insurance by driver", "insurance"),
        ("total fare in Chicago", "Chicago"),
        ("how many rides were cancelled in March", "cancelled"),
        ("how many complaints in March", "complaints"),
    ],
)
def test_what_the_table_lacks_is_not_swapped_for_what_it_has(chat, question, unread):
    answer = chat.ask(question)
    assert answer.status == "clarify" and f"“{unread}”" in answer.answer


def test_another_language_is_translated_and_the_translation_is_shown(chat):
    answer = chat.ask("Quanti viaggi ha fatto Ann a marzo?")
    assert rows(answer) == [(2,)]
    assert answer.calls[0].notes[0].startswith("read as “")


def test_a_link_can_be_corrected_and_kept(chat, root):
    wrong = chat.ask("total gratuity in March").links[0]
    fare = Link("taxi_rides", "gratuity", "column", "fare")
    assert fare in wrong.others(chat.sources.tables().tables[0])
    chat.correct(fare)
    assert rows(chat.ask("total gratuity in March")) == [(60,)]
    chat.keep(fare)
    assert rows(conversation(root, "taxi_rides.csv").ask("total gratuity in March")) == [(60,)]


def test_a_nested_question_gets_a_draft_that_is_offered_and_not_run(chat):
    answer = chat.ask("which drivers are in the same city as Ben")
    assert (answer.status, answer.route, answer.calls) == ("clarify", "sql", ())
    assert {row[0] for row in rows(chat.run(answer.choices[0].call))} >= {"Ann"}


def test_the_sentence_has_the_figure_in_its_slot(chat):
    chat.model_words = True
    answer = chat.ask("what was the total fare in Boston?")
    assert answer.worded_by == "model" and "60" in answer.answer and "Boston" in answer.answer
