"""Sentences as a model might write them, each true or wrong in one way."""

import pytest
from wording_cases import APRIL, FEBRUARY, MARCH

from truthdeck.core.chat.wording.check import fault
from truthdeck.core.chat.wording.facts import facts_of

ATLAS = [{"column": "Project", "values": ["Atlas"]}]
QUERIES = {
    "one": {"period": MARCH, "filters": ATLAS},
    "within": {"filters": ATLAS, "group_by": ["Client"]},
    "money": {"period": MARCH, "column": "Amount (EUR)"},
    "count": {"operation": "count", "period": MARCH},
    "daily": {"operation": "average", "per": "day", "filters": [{**ATLAS[0], "op": "is_not"}]},
    "partial": {"period": APRIL},
    "groups": {"period": MARCH, "group_by": ["Project"]},
    "tie": {"period": {"start": "2025-04-09", "end": "2025-04-10"}, "group_by": ["Project"]},
    "shares": {"period": MARCH, "group_by": ["Client"], "share": True},
    "top": {"period": MARCH, "group_by": ["Project"], "limit": 1},
    "bottom": {"period": MARCH, "group_by": ["Project"], "limit": 2, "order": "lowest"},
    "trend": {"period": MARCH, "against": FEBRUARY, "filters": ATLAS},
    "backwards": {"period": FEBRUARY, "against": MARCH, "filters": ATLAS},
    "trends": {"period": MARCH, "against": FEBRUARY, "group_by": ["Client"]},
    "versus": {"versus": {"column": "Project", "first": "Atlas", "second": "Borealis"}},
}
IN_MARCH = "In March 2025, "
BOTH = "Atlas had 12 h in March 2025 against 8 h in February 2025"
TRENDS = (
    "Norvale had {} h in March 2025 against 8 h in February 2025, {} 7 h; "
    "Tessary had {} h in March 2025 against 10 h in February 2025, {} 5 h."
)

TRUE = [
    ("one", "Atlas had 12 hours in March 2025."),
    ("one", "The time spent on Atlas during March 2025 came to 12.00 h."),
    ("money", IN_MARCH + "the total amount was 1,600 EUR."),
    ("money", IN_MARCH + "the Amount totalled EUR 1600."),
    ("count", "There were 3 entries in March 2025."),
    ("daily", "Excluding Atlas, the average was 5 hours per day."),
    ("partial", "The total in April 2025 is 4 hours, but April 2025 is incomplete."),
    ("groups", IN_MARCH + "Atlas had 12 h, Borealis 5 h and Cinder 3 h."),
    ("groups", "3 h went to Cinder, 5 h went to Borealis and 12 h went to Atlas in March 2025."),
    ("groups", IN_MARCH + "Atlas had the most, 12 h, followed by Borealis (5 h) and Cinder (3 h)."),
    ("shares", IN_MARCH + "Norvale had 15 h (75%) and Tessary had 5 h (25%)."),
    ("top", "The project with the most hours in March 2025 was Atlas, with 12 hours."),
    ("bottom", IN_MARCH + "Cinder had the least, at 3 h, followed by Borealis at 5 h."),
    ("trend", BOTH + "."),
    ("trend", BOTH + ", up 4 h (50%)."),
    ("trend", "Atlas rose to 12 h in March 2025 from 8 h in February 2025, an increase of 50%."),
    ("backwards", "Atlas had 8 h in February 2025 against 12 h in March 2025, 4 h less."),
    ("trends", TRENDS.format(15, "up", 5, "down")),
    ("versus", "Atlas had 22 h, 5 h more than Borealis at 17 h."),
]
WRONG = [
    ("one", "Atlas had 13 hours in March 2025.", "a number that is not"),
    ("one", "Atlas had twelve hours in March 2025.", "says something"),
    ("one", "Atlas had -12 hours in March 2025.", "own label"),
    ("one", "Atlas had about 12 hours in March 2025.", "says something"),
    ("one", "Atlas had more than 12 hours in March 2025.", "more than one way"),
    ("one", "Atlas had at least 12 hours in March 2025.", "says something"),
    ("one", "Atlas did not have 12 hours in March 2025.", "says something"),
    ("one", "Atlas had 12 days in March 2025.", "says something"),
    ("one", "Atlas had 12 in March 2025.", "unit"),
    ("one", "Atlas had 12 hours a day in March 2025.", "says something"),
    ("one", "Atlas had an average of 12 hours in March 2025.", "says something"),
    ("one", "Atlas had 12 hours by March 2025.", "more than one way"),
    ("one", "Atlas had 12 hours from March 2025.", "more than one way"),
    ("one", "Atlas had 12 hours in March 2024.", "a name that is not"),
    ("one", "Atlas had 12 hours.", "leaves out “March 2025”"),
    ("one", "The total was 12 hours in March 2025.", "leaves out “Atlas”"),
    ("one", "ATLAS had 12 hours in March 2025.", "a name that is not"),
    ("one", "Atlas had 12 hours in March 2025 for Acme.", "a name that is not"),
    ("one", "Atlas had 12 hours in March 2025, which is over budget.", "says something"),
    ("one", "Atlas had the most hours in March 2025, 12 hours.", "more than one way"),
    ("one", "Atlas was up 12 hours in March 2025.", "says something"),
    ("one", "Atlas had hours in March 2025.", "leaves out a figure"),
    ("one", "Atlas had 12 hours in March 2025 and", "whole sentence"),
    ("one", '{"Atlas": 12, "period": "March 2025"}', "raw data"),
    ("one", "", "whole sentence"),
    ("within", "The total for Atlas and Norvale was 22 hours.", "more than one way"),
    ("money", IN_MARCH + "the total amount was $1,600.", "says something"),
    ("money", IN_MARCH + "the total amount was 1.600 EUR.", "a number that is not"),
    ("money", IN_MARCH + "the total was 1,600 EUR.", "what was measured"),
    ("count", "There were 3 hours in March 2025.", "says something"),
    ("daily", "Excluding Atlas, the total was 5 hours per day.", "says something"),
    ("daily", "Excluding Atlas, the average was 5 hours.", "leaves out “per day”"),
    ("daily", "For Atlas, the average was 5 hours per day.", "a name that is not"),
    ("partial", "The total in April 2025 was 4 hours.", "leaves out “April 2025 is partial”"),
    ("groups", IN_MARCH + "Atlas had 5 h, Borealis 12 h and Cinder 3 h.", "own label"),
    ("groups", IN_MARCH + "Atlas, Borealis and Cinder had 12 h, 5 h and 3 h.", "own label"),
    ("groups", IN_MARCH + "Atlas had 12 h and Borealis 5 h.", "leaves out a figure"),
    ("groups", IN_MARCH + "Atlas had 12 h, Borealis 5 h, Cinder 3 h, total 20 h.", "a number"),
    ("groups", IN_MARCH + "Cinder had 3 h, the most, and Atlas 12 h, Borealis 5 h.", "one way"),
    ("groups", IN_MARCH + "Atlas had 12 h, Borealis the most at 5 h, Cinder 3 h.", "most or least"),
    ("groups", IN_MARCH + "Atlas had 12 h, followed by Cinder (3 h) and Borealis (5 h).", "order"),
    ("groups", IN_MARCH + "Atlas had 12 h, Borealis more, 5 h, Cinder 3 h.", "a comparison"),
    (
        "tie",
        "In the period 2025-04-09 to 2025-04-10, Atlas had the most, 2 h, and Borealis 2 h.",
        "most or",
    ),
    ("shares", IN_MARCH + "Norvale had 15 h (25%) and Tessary had 5 h (75%).", "own label"),
    ("shares", IN_MARCH + "Norvale had 75% of 15 h and Tessary 25% of 5 h.", "more than one way"),
    ("top", IN_MARCH + "Atlas had the least, at 12 hours.", "most or least"),
    ("top", IN_MARCH + "Atlas had 12 hours.", "which is the highest"),
    ("bottom", IN_MARCH + "Cinder had the least, 3 h, and Borealis the most, 5 h.", "most or"),
    ("trend", "Atlas had 8 h in March 2025 against 12 h in February 2025.", "own label"),
    ("trend", BOTH + ", down 4 h.", "more or less"),
    ("trend", BOTH + ", unchanged.", "more or less"),
    ("trend", BOTH + ", up 50 h.", "own label"),
    ("trend", BOTH + " (-50%).", "own label"),
    ("trend", "Atlas rose by 12 h in March 2025 from 8 h in February 2025.", "own label"),
    ("trend", "Atlas was up to 12 h in March 2025 from 8 h in February 2025.", "more than one way"),
    ("trend", "Atlas rose to 8 h in February 2025 from 12 h in March 2025.", "wrong way round"),
    ("backwards", "Atlas fell to 8 h in February 2025 from 12 h in March 2025.", "says something"),
    ("trends", TRENDS.format(15, "down", 5, "up"), "more or less"),
    ("trends", TRENDS.format(5, "up", 15, "down"), "own label"),
    ("versus", "Borealis had 17 h, 5 h more than Atlas at 22 h.", "wrong way round"),
    ("versus", "Atlas had 22 h, 5 h less than Borealis at 17 h.", "more or less"),
]


@pytest.mark.parametrize(("query", "sentence"), TRUE)
def test_a_true_sentence_passes(short, query, sentence):
    assert fault(sentence, facts_of(short(**QUERIES[query]))) is None


@pytest.mark.parametrize(("query", "sentence", "reason"), WRONG)
def test_a_wrong_sentence_is_withheld_for_its_own_reason(short, query, sentence, reason):
    assert reason in (fault(sentence, facts_of(short(**QUERIES[query]))) or "it passed")


def test_another_label_cannot_pass_for_an_ordinary_word(short):
    facts, sentence = facts_of(short(period=MARCH)), "Total had 20 hours in March 2025."
    assert fault(sentence, facts, ["Atlas"]) is None
    assert "a name" in fault(sentence, facts, ["Atlas", "Total"])
