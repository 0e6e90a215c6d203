"""The arguments of each tool. They come from the planner, or from a user who edits a call."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from truthdeck.core.chat.answer import Call, Tool
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.tables.query.plan import Query

Names = Annotated[tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class _Arguments(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Describe(_Arguments):
    table: str | None = None
    """Every table, when left out."""


class Truths(_Arguments):
    text: str = ""
    """Ranks the truths that hold any of its words."""
    ids: Names = ()
    status: Literal["current", "tentative", "deprecated"] | None = None
    tag: str | None = None
    needs_look: Literal["any", "stale"] | None = None


class Commitments(_Arguments):
    text: str = ""
    """Ranks the commitments that hold any of its words."""
    ids: Names = ()
    status: Literal["live", "refined", "superseded", "retracted"] | None = None
    kind: Literal["decision", "assertion", "promise", "assumption"] | None = None
    source: Literal["user_utterance", "tool_output", "document", "prior_inference"] | None = None
    only: Literal["conflicts", "contradictions", "unbacked", "challenged", "denied"] | None = None
    """A conflict is with another commitment, and a contradiction is of a truth."""
    latest: int | None = Field(None, ge=1)


class Search(_Arguments):
    text: str = Field(min_length=1)
    """Looked for as it stands, in any case."""
    hidden: bool = False
    """Look in hidden and ignored files too."""


class Sql(_Arguments):
    select: str = Field(min_length=1)
    """One SELECT in DuckDB's dialect, over the tables by their names."""


Arguments = Query | Describe | Truths | Commitments | Search | Sql
TYPES: dict[Tool, type[Arguments]] = {
    "query": Query,
    "describe": Describe,
    "truths": Truths,
    "commitments": Commitments,
    "search": Search,
    "sql": Sql,
}


def call_of(arguments: Arguments) -> Call:
    if isinstance(arguments, Query):
        return Call("query", arguments.to_json())
    tool = next(name for name, kind in TYPES.items() if isinstance(arguments, kind))
    return Call(tool, arguments.model_dump(mode="json", exclude_defaults=True))


def arguments_of(call: Call) -> Arguments:
    """Raises TruthdeckError, naming each argument that is wrong."""
    if call.tool not in TYPES:
        raise TruthdeckError(f"there is no tool `{call.tool}`; the tools are {', '.join(TYPES)}")
    try:
        return TYPES[call.tool].model_validate(call.arguments)
    except ValidationError as error:
        faults = (
            (".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, "))
            for fault in error.errors()
        )
        listed = "; ".join(f"{place}: {why}" if place else why for place, why in faults)
        raise TruthdeckError(f"the {call.tool} call is not valid: {listed}") from None
