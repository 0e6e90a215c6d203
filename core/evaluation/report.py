"""The result of a run: each question's outcome, and the totals."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Any, Self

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
    route: str = "code"
    without_model: Verdict | None = None
    """The verdict on the same question with no model. None if this run had none."""
    sql: str | None = None
    """A SELECT that the model drafted and offered."""
    sql_verdict: Verdict | None = None
    status: str | None = None
    answer: str = ""
    worded_by: str = "tool"
    calls: tuple[dict[str, Any], ...] = ()
    draft: str | None = None
    """The model's sentence, whether or not it was shown."""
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
        """The most serious fault, in one word."""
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
        if self.sql:
            lines.append(f"offered SQL ({self.sql_verdict}): {self.sql}")
        if self.fabricated_in_draft and not self.fabricated:
            lines.append(f"draft: {self.draft} ({'; '.join(self.fabricated_in_draft)})")
        return [one_line(line) for line in lines if line]


@dataclass(frozen=True)
class Tally:
    """Counts over some outcomes. Each question is right, declined, wrong or an error."""

    questions: int
    right: int
    declined: int
    wrong: int
    errors: int
    right_without_model: int | None
    sql_drafts: int
    sql_right: int
    fabricated: int
    drafts: int
    """Sentences that the model wrote."""
    drafts_shown: int
    drafts_fabricated: int
    median_seconds: float
    """From the question to its result. The sentence comes later."""
    p95_seconds: float
    median_seconds_with_wording: float

    @property
    def accuracy(self) -> float:
        return self.right / self.questions if self.questions else 0.0

    @property
    def sql_accuracy(self) -> float:
        return self.sql_right / self.sql_drafts if self.sql_drafts else 0.0


def tally(outcomes: Sequence[Outcome]) -> Tally:
    verdicts = [outcome.verdict for outcome in outcomes]
    baseline = [outcome.without_model for outcome in outcomes]
    waits = [outcome.seconds_to_result for outcome in outcomes]
    return Tally(
        questions=len(outcomes),
        right=verdicts.count("right"),
        declined=verdicts.count("declined"),
        wrong=verdicts.count("wrong"),
        errors=verdicts.count("error"),
        right_without_model=baseline.count("right") if any(baseline) else None,
        sql_drafts=sum(outcome.sql is not None for outcome in outcomes),
        sql_right=sum(outcome.sql_verdict == "right" for outcome in outcomes),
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
    """Covers the whole planner: its code, prompts and word lists."""
    version: str
    narrowing: bool = True
    model_words: bool = True
    words_every: int = 1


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
    def routes(self) -> dict[str, Tally]:
        return self._by(lambda outcome: outcome.route)

    @property
    def tiers(self) -> dict[str, Tally]:
        """Each split is reported apart."""
        several = len({outcome.split for outcome in self.outcomes}) > 1

        def tier(outcome: Outcome) -> str:
            name = "hard" if outcome.hard else "ordinary"
            return f"{outcome.split}, {name}" if several else name

        return self._by(tier, order=lambda outcome: (outcome.split, outcome.hard))

    def _by(
        self, name: Callable[[Outcome], str], order: Callable[[Outcome], Any] | None = None
    ) -> dict[str, Tally]:
        groups = groupby(sorted(self.outcomes, key=order or name), name)
        return {key: tally(list(group)) for key, group in groups}

    def with_sql_as_answers(self) -> Self:
        """The run as it goes for a model that may answer with its SQL drafts."""
        outcomes = (
            each.model_copy(update={"verdict": each.sql_verdict}) if each.sql_verdict else each
            for each in self.outcomes
        )
        return self.model_copy(update={"outcomes": tuple(outcomes)})

    @property
    def scope(self) -> Scope:
        right = self.overall.right
        notes = [] if self.conditions.narrowing else ["SQL drafted for every question"]
        if not self.conditions.model_words:
            notes.append("the tool did the wording")
        elif self.conditions.words_every > 1:
            notes.append(f"the model worded 1 answer in {self.conditions.words_every}")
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
            "routes": {name: _counts(counts) for name, counts in self.routes.items()},
            "tiers": {name: _counts(counts) for name, counts in self.tiers.items()},
            "categories": {name: _counts(counts) for name, counts in self.categories.items()},
        }


def _counts(counts: Tally) -> dict[str, object]:
    return {**vars(counts), "accuracy": counts.accuracy}
