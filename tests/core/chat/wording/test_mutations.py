"""True answers to seeded random queries pass, and none does after it is made false."""

import random
import re

import pytest
from wording_cases import LABELS, random_arguments

from truthdeck.core.chat.wording.check import fault
from truthdeck.core.chat.wording.examples import plain_sentence, worked_examples
from truthdeck.core.chat.wording.facts import facts_of

NAMES = [name for names in LABELS.values() for name in names]
NAME = "|".join(map(re.escape, NAMES))
FIGURE = r"(?<![\w.,])(?!2025)\d+(?:[.,]\d+)*"
MONTH = "January|February|March|April"
OPPOSITES = {"up": "down", "more": "less", "highest": "lowest"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}


def changing(pattern, *replacements):
    """Each match in turn replaced, by a text in which `{}` is the match or by a function of it."""

    def mutate(sentence):
        for found in re.finditer(pattern, sentence):
            for new in replacements:
                text = new(found[0]) if callable(new) else new.format(found[0])
                yield sentence[: found.start()] + text + sentence[found.end() :]

    return mutate


def swapping(pattern):
    def mutate(sentence):
        found = list(re.finditer(pattern, sentence))
        for n, a in enumerate(found):
            for b in found[n + 1 :]:
                between = sentence[a.end() : b.start()]
                yield sentence[: a.start()] + b[0] + between + a[0] + sentence[b.end() :]

    return mutate


MUTATIONS = {
    "swapped values": swapping(FIGURE),
    "swapped labels": swapping(NAME),
    "swapped periods": swapping(MONTH),
    "another figure": changing(FIGURE, "1{}", lambda n: n[:-1] + str(9 - int(n[-1]))),
    "another sign": changing(FIGURE + r"(?![\d.,]*%)", "-{}"),
    "a dropped figure": changing(rf"(?:(?<=was )|(?<=at )|(?<=against )){FIGURE} ?", ""),
    "numbers in words": changing(FIGURE, "forty-two", "a dozen", "{} thousand", "half"),
    "a renamed label": changing(NAME, "{} Ltd", "{}s", str.upper, lambda name: name[:-1]),
    "another real label": changing(NAME, *NAMES),
    "a dropped label": changing(NAME, "the total"),
    "an invented client": changing(NAME, "{} and Globex", "Globex"),
    "another period": changing(MONTH, "May", "early {}", "the month before {}"),
    "another year": changing("2025", "2024"),
    "a reversed trend": changing(rf"\b({'|'.join(OPPOSITES)})\b", OPPOSITES.get),
    "negation": changing(r"\b(was|had|is)\b", "{} not", "never {}", "{}n't"),
    "a hedge": changing(FIGURE, "over {}", "up to {}", "more than {}", "at most {}", "~{}"),
    "another unit": changing(r"hours|EUR|rows|%", "minutes", "USD", "hours", "%", "{} each"),
    "another operation": changing("total|average|maximum", "median", "minimum", "average"),
    "a lost exclusion": changing("[Ee]xcluding", "for", "including"),
    "a lost caveat": changing(r" \w+ 2025 is partial\.", ""),
    "an added claim": changing(r"\.$", ", a record.", ". That is good.", ", up on the total."),
}


def values(facts):
    return [value for row in facts.rows for value in row.values]


@pytest.fixture(scope="module")
def answers(long):
    dice = random.Random(1)
    every = (facts_of(long(**random_arguments(dice))) for _ in range(100))
    # Between equal figures, a swap would leave the sentence true.
    untied = (f for f in every if f and len(values(f)) == len(set(values(f))))
    return [(facts, plain_sentence(facts)) for facts in untied]


def test_true_answers_and_the_examples_in_their_prompts_pass(answers):
    assert len(answers) > 80
    examples = [example for facts, _ in answers for example in worked_examples(facts)]
    assert [(s, why) for facts, s in (*answers, *examples) if (why := fault(s, facts))] == []


def test_no_example_passes_for_the_real_result(answers):
    for facts, _ in answers:
        assert all(fault(sentence, facts) for _, sentence in worked_examples(facts))


@pytest.mark.parametrize("kind", MUTATIONS)
def test_no_mutation_passes(answers, kind):
    mutants = [(facts, m) for facts, true in answers for m in MUTATIONS[kind](true) if m != true]
    assert len(mutants) >= 10
    assert [mutant for facts, mutant in mutants if not fault(mutant, facts)] == []
