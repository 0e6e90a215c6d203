"""What a run found, in the form in which it is stored."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from truthdeck.core.errors import Problem
from truthdeck.core.evaluation.json_files import Record
from truthdeck.core.evaluation.scoring import Verdict
from truthdeck.core.models.catalogue import short_name
from truthdeck.core.scope import Scope
from truthdeck.core.text import one_line


class Outcome(Record):
    id: str
    category: str
    hard: bool
    split: str
    question: str
    verdict: Verdict
    fault: str = ""
    status: str | None = None
    answer: str = ""
    worded_by: str = "tool"
    calls: tuple[dict[str, Any], ...] = ()
    draft: str | None = None
    fabricated: tuple[str, ...] = ()
    """What the shown answer says that its results do not."""
    fabricated_in_draft: tuple[str, ...] = ()
    seconds_to_result: float = 0
    seconds: float = 0

    @property
    def failed(self) -> bool:
        return self.verdict != "right" or bool(self.fabricated or self.fabricated_in_draft)

    @property
    def heading(self) -> str:
        """The worst that happened, in a word."""
        if self.fabricated:
            return "fabricated"
        return "withheld" if self.verdict == "right" and self.failed else self.verdict

    @property
    def grave(self) -> bool:
        """Whether the user would have been misled, or the pipeline broke."""
        return self.heading in ("fabricated", "wrong", "error")

    @property
    def title(self) -> str:
        """A question of the test split is not shown, so that nobody tunes on it by accident."""
        return f"{self.id}: {f'({self.category})' if self.split == 'test' else self.question}"

    def details(self) -> list[str]:
        if self.split == "test":
            return []
        calls = [
            f"{c['tool']} {json.dumps(c['arguments'], ensure_ascii=False)}" for c in self.calls
        ]
        lines = [*self.fabricated, self.fault, *(f"call: {call}" for call in calls)]
        lines.append(self.answer and f"answer: {self.answer}")
        if self.fabricated_in_draft and not self.fabricated:
            lines.append(f"draft: {self.draft} ({'; '.join(self.fabricated_in_draft)})")
        return [one_line(line) for line in lines if line]


@dataclass(frozen=True)
class Tally:
    """The first five add up: each question has one verdict."""

    questions: int
    right: int
    declined: int
    wrong: int
    errors: int
    fabricated: int
    drafts: int
    drafts_shown: int
    drafts_fabricated: int
    median_seconds: float
    """From the question to its result. The sentence comes later."""
    p95_seconds: float
    median_seconds_with_wording: float

    @property
    def accuracy(self) -> float:
        return self.right / self.questions if self.questions else 0.0


def tally(outcomes: Sequence[Outcome]) -> Tally:
    verdicts = [outcome.verdict for outcome in outcomes]
    waits = [outcome.seconds_to_result for outcome in outcomes]
    return Tally(
        questions=len(outcomes),
        right=verdicts.count("right"),
        declined=verdicts.count("declined"),
        wrong=verdicts.count("wrong"),
        errors=verdicts.count("error"),
        fabricated=sum(bool(outcome.fabricated) for outcome in outcomes),
        drafts=sum(outcome.draft is not None for outcome in outcomes),
        drafts_shown=sum(outcome.worded_by == "model" for outcome in outcomes),
        drafts_fabricated=sum(bool(outcome.fabricated_in_draft) for outcome in outcomes),
        median_seconds=_percentile(waits, 0.5),
        p95_seconds=_percentile(waits, 0.95),
        median_seconds_with_wording=_percentile([outcome.seconds for outcome in outcomes], 0.5),
    )


def _percentile(values: list[float], share: float) -> float:
    return sorted(values)[math.ceil(share * len(values)) - 1] if values else 0.0


class Conditions(Record):
    """All that a result depends on. Two runs under equal conditions are the same measurement."""

    model_sha256: str | None
    """None for a server, whose weights cannot be seen, and for no model."""
    golden_sha256: str
    prompts_sha256: str
    version: str
    narrowing: bool = True
    model_words: bool = True


class Report(Record):
    model: str
    golden: str
    conditions: Conditions
    measured: datetime
    left_out: int = 0
    outcomes: tuple[Outcome, ...]
    problems: tuple[Problem, ...] = ()
    """What could not be read of the files that the questions are about."""

    @property
    def name(self) -> str:
        return short_name(self.model)

    @property
    def overall(self) -> Tally:
        return tally(self.outcomes)

    @property
    def ordinary(self) -> Tally:
        return tally([outcome for outcome in self.outcomes if not outcome.hard])

    @property
    def passed(self) -> bool:
        """One fabrication in a shown answer fails the whole run, as does a broken pipeline."""
        return not (self.overall.fabricated or self.overall.errors)

    @property
    def categories(self) -> dict[str, Tally]:
        return self._by(lambda outcome: outcome.category)

    @property
    def tiers(self) -> dict[str, Tally]:
        """Each split is reported apart."""
        several = len({outcome.split for outcome in self.outcomes}) > 1
        tiers = self._by(lambda o: f"{o.split}, " * several + ("hard" if o.hard else "ordinary"))
        return dict(sorted(tiers.items(), key=lambda item: item[0].replace("hard", "~")))

    def _by(self, key: Callable[[Outcome], str]) -> dict[str, Tally]:
        groups = defaultdict(list)
        for outcome in self.outcomes:
            groups[key(outcome)].append(outcome)
        return {name: tally(groups[name]) for name in sorted(groups)}

    @property
    def scope(self) -> Scope:
        right = self.overall.right
        notes = ["no narrowing"] * (not self.conditions.narrowing)
        notes += ["the tool did the wording"] * (not self.conditions.model_words)
        return Scope(
            unit="questions",
            verb="asked",
            hit="right answer",
            searched=len(self.outcomes),
            hits=right,
            shown=right,
            skipped={"outside the slice": self.left_out},
            where=self.golden,
            notes=tuple(notes),
        )

    def to_json(self) -> dict[str, object]:
        return {
            **self.model_dump(mode="json", exclude={"problems"}),
            "passed": self.passed,
            "overall": _counts(self.overall),
            "tiers": {name: _counts(counts) for name, counts in self.tiers.items()},
            "categories": {name: _counts(counts) for name, counts in self.categories.items()},
        }


def _counts(counts: Tally) -> dict[str, object]:
    return {**vars(counts), "accuracy": counts.accuracy}
