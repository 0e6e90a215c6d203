import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from truthdeck.core.models.choice_scores import END, weigh_spellings

spellings = st.lists(
    st.lists(st.integers(0, 2), max_size=4).map(lambda tokens: (*tokens, END)),
    min_size=1,
    max_size=8,
    unique=True,
)


@given(spellings, st.randoms())
def test_the_shortcut_finds_the_choice_that_a_full_reading_finds(choices, random):
    logits = {}

    def score(beginning, options):
        return [logits.setdefault((*beginning, o), random.uniform(-4, 4)) for o in options]

    def full_weight(choice):
        weight = 1
        for at, token in enumerate(choice):
            options = sorted({other[at] for other in choices if other[:at] == choice[:at]})
            powers = [math.exp(logit) for logit in score(choice[:at], options)]
            weight *= powers[options.index(token)] / sum(powers)
        return weight

    full = [full_weight(choice) for choice in choices]
    weights = weigh_spellings(choices, score)
    assert sum(weights) == pytest.approx(1)
    assert full[weights.index(max(weights))] == pytest.approx(max(full))


def test_the_model_is_asked_only_where_choices_part():
    asked = []

    def score(beginning, options):
        asked.append(beginning)
        return [0.0] * len(options)

    assert weigh_spellings([(1, 2, 3, 9, 9, END), (1, 2, 4, 9, END)], score) == [0.5, 0.5]
    assert asked == [(1, 2)]
