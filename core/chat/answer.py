"""The answer to a question: the calls that were made, their results, and the sentence."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from truthdeck.core.errors import Problem
from truthdeck.core.scope import Scope

if TYPE_CHECKING:
    from truthdeck.core.chat.linking.links import Link
    from truthdeck.core.tables.schema import Ambiguity

Route = Literal["code", "model", "sql"]
"""Who read the question: code alone, code with the model's links, or the model as SQL."""
Status = Literal["answered", "clarify", "refused"]
Tool = Literal["query", "describe", "truths", "commitments", "search", "sql"]
Cell = str | int | float | bool | None
"""A plain value: dates are ISO text and durations are hours."""

WITHOUT_MODEL = "made without a model"
UNGATED = "ungated model"
FOLLOWS = "follows on from the question before"


@dataclass(frozen=True)
class Call:
    """A tool and its arguments as JSON, which is the form in which a user edits them."""

    tool: Tool
    arguments: Mapping[str, object]

    def to_json(self) -> dict[str, object]:
        return {"tool": self.tool, "arguments": dict(self.arguments)}


@dataclass(frozen=True, kw_only=True)
class Result:
    """A call that has run."""

    call: Call
    understood: str
    """The call in plain words."""
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    scope: Scope
    sentence: str
    """The tool's own wording of the result."""
    units: tuple[str | None, ...] = ()
    """For each column of figures its unit (`h`, `%`, or empty); None for a column of labels."""
    notes: tuple[str, ...] = ()
    """What a reader must know besides: a partial period, a corrected spelling."""
    caveats: tuple[str, ...] = ()
    """Assumptions that can change a figure. Any sentence about the result states them."""
    ambiguities: tuple[Ambiguity, ...] = ()
    """Questions about the table that would settle those assumptions."""
    problems: tuple[Problem, ...] = ()

    def to_json(self) -> dict[str, object]:
        return {
            **self.call.to_json(),
            "understood": self.understood,
            "columns": list(self.columns),
            "rows": [list(row) for row in self.rows],
            "notes": list(self.notes),
            "scope": self.scope.to_json(),
        }


@dataclass(frozen=True)
class Choice:
    """One way to go on after `clarify` or `refused`: a call to run, or a question to ask."""

    label: str
    call: Call | None = None
    """When None, the label is itself the question."""


@dataclass(frozen=True, kw_only=True)
class Answer:
    question: str
    status: Status
    answer: str
    worded_by: Literal["model", "tool"] = "tool"
    route: Route = "code"
    links: tuple[Link, ...] = ()
    """What the model, or the user, said that phrases of the question mean."""
    calls: tuple[Result, ...] = ()
    """In the order in which they ran; the last holds the figures that were asked for."""
    choices: tuple[Choice, ...] = ()
    draft: str | None = None
    """The model's sentence, whether or not it is shown."""
    withheld: str | None = None
    """Why the draft is not shown."""
    model: str | None = None
    labels: tuple[str, ...] = ()
    """How far to trust the planning, such as `WITHOUT_MODEL` or `UNGATED`."""
    problems: tuple[Problem, ...] = ()

    @property
    def follows(self) -> bool:
        """Whether the question built on the one before."""
        return any(FOLLOWS in result.notes for result in self.calls)

    @property
    def scope(self) -> Scope:
        if self.calls:
            return self.calls[-1].scope
        return Scope(unit="rows", searched=0, hits=0, shown=0, notes=("no tool was run",))

    def to_json(self) -> dict[str, object]:
        """The draft is left out: what failed the check must not reach a script as text to use."""
        return {
            "question": self.question,
            "status": self.status,
            "answer": self.answer,
            "worded_by": self.worded_by,
            "calls": [result.to_json() for result in self.calls],
            "choices": [choice.label for choice in self.choices],
            "offers": [choice.call.to_json() for choice in self.choices if choice.call],
            "route": self.route,
            "links": [{"phrase": each.phrase, "meaning": each.meaning} for each in self.links],
            "withheld": self.withheld,
            "model": self.model,
            "labels": list(self.labels),
        }
