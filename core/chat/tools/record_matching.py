"""How much of a question a truth or a commitment holds."""

from collections.abc import Iterable
from dataclasses import dataclass

from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.state import Board
from truthdeck.core.chat.linking.words import is_slip
from truthdeck.core.truths.registry.library import Library
from truthdeck.core.truths.search.run import search
from truthdeck.core.word_match import comparable, count_stems, subjects_of, words_of

_SURE_LETTERS = 5


@dataclass(frozen=True, order=True)
class Match:
    words: int = 0
    share: float = 0
    is_topic: bool = False
    """Whether one of the words is what the record is about, and not just a word in it."""


def best_truth(text: str, library: Library) -> Match:
    best = search(library, text, mode="any", limit=1).truths if subjects_of(text) else ()
    for truth in best:
        guidance = (*truth.agent_guidance.do, *truth.agent_guidance.avoid)
        return _match(text, truth.summary, truth.tags, (truth.rationale, *truth.pins, *guidance))
    return Match()


def best_commitment(text: str, board: Board) -> Match:
    matches = (commitment_match(text, each) for each in board.commitments if text)
    return max(matches, default=Match())


def commitment_match(text: str, record: Commitment) -> Match:
    return _match(text, record.claim, record.topics, (record.note, *record.scope))


def respelled(text: str, records: Iterable[str]) -> str:
    """The text with each slip for one word of the records put right."""
    known = set(words_of(comparable(" ".join(records))))

    def meant(word: str) -> str:
        key = comparable(word)
        if len(key) < _SURE_LETTERS or count_stems(" ".join(known), subjects_of(key)):
            return word
        near = [each for each in known if is_slip(key, each, name=True)]
        return near[0] if len(near) == 1 else word

    return " ".join(map(meant, text.split()))


def _match(text: str, statement: str, topics: Iterable[str], rest: Iterable[str]) -> Match:
    topic = " ".join((*subjects_of(statement)[:1], *topics))
    whole, subjects = " ".join((statement, topic, *rest)), subjects_of(text)
    held = count_stems(whole, subjects)
    return (
        Match(held, held / len(subjects), bool(count_stems(topic, subjects))) if held else Match()
    )
