"""The registry format. Its docstrings are the descriptions in the published JSON Schema.

These are plain dataclasses that pydantic validates, so that a cached registry needs no pydantic.
"""

from dataclasses import dataclass, field, fields
from datetime import date
from typing import Annotated, Any, Literal, get_args

from truthdeck.core.settings.fields import Before
from truthdeck.core.truths.registry import normalize

Status = Literal["current", "tentative", "deprecated"]
Reach = Literal["platform", "package", "domain"]
STATUSES: tuple[Status, ...] = get_args(Status)
SCOPES: tuple[Reach, ...] = get_args(Reach)

_Word = Before(normalize.word)
_Text = Annotated[str, Before(normalize.text)]
_Texts = Annotated[tuple[str, ...], Before(normalize.texts)]
_Tags = Annotated[tuple[str, ...], Before(normalize.names)]
_Day = Annotated[date | None, Before(normalize.day)]


def _about(description: str) -> dict[str, str]:
    return {"description": description}


@dataclass(frozen=True, kw_only=True)
class Guidance:
    """What an agent should do, and avoid, because of a truth."""

    do: _Texts = ()
    avoid: _Texts = ()


@dataclass(frozen=True, kw_only=True)
class Check:
    """A file search by which a truth proves itself. It fails if it searches no file."""

    pattern: str = field(
        metadata={"min_length": 1, **_about("A regular expression, case-sensitive.")}
    )
    path: _Text = field(default=".", metadata=_about("A file, folder or glob."))
    expect: Annotated[Literal["present", "absent"], _Word] = "present"

    def __str__(self) -> str:
        return f"`{self.pattern}` {self.expect} in {self.path}"


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One ground truth: a statement of fact that agents must respect."""

    id: _Text = field(default="", metadata=_about("Unique across the project, such as GT-PAY-015."))
    status: Annotated[Status | None, _Word] = None
    scope: Annotated[Reach | None, _Word] = field(
        default=None, metadata=_about("How far the truth reaches.")
    )
    statement: _Text = field(default="", metadata=_about("The fact, without hedges."))
    rationale: _Text = field(default="", metadata=_about("Why it is so."))
    source: _Text = field(default="", metadata=_about("Where it came from, in free text."))
    evidence: _Texts = field(
        default=(),
        metadata=_about("path, path:line, path#text, a glob, a folder, a URL or a reference."),
    )
    last_verified: _Day = None
    verified_by: _Text = field(default="", metadata=_about("Written by `truthdeck truths verify`."))
    verified_hashes: dict[str, str] = field(
        default_factory=dict,
        metadata=_about("Evidence paths to their content hashes when verified."),
    )
    verified_parts: dict[str, str] = field(
        default_factory=dict,
        metadata=_about("Citations to the hashes of their lines when verified."),
    )
    verified_text: dict[str, str] = field(
        default_factory=dict,
        metadata=_about("The truth's own fields to their hashes when verified."),
    )
    tags: _Tags = ()
    agent_guidance: Annotated[Guidance, Before(normalize.guidance)] = Guidance()
    checks: Annotated[tuple[Check, ...], Before(normalize.listed)] = ()
    pins: Annotated[dict[str, str], Before(normalize.pins)] = field(
        default_factory=dict,
        metadata=_about("Values that the truth fixes, such as persistence.primary_db: postgresql."),
    )
    superseded_by: Annotated[str | None, Before(normalize.successors)] = field(
        default=None, metadata=_about("The id of the truth that replaces this one.")
    )
    notes: _Text = ""


FIELDS = tuple(each.name for each in fields(Entry))
"""An entry's keys, in the order in which they are written."""


def as_json(value: Any) -> Any:
    """The value of a field in JSON's types."""
    if isinstance(value, tuple):
        return list(map(as_json, value))
    if isinstance(value, Check | Guidance):
        return {name: as_json(inner) for name, inner in vars(value).items()}
    return value.isoformat() if isinstance(value, date) else value


@dataclass(frozen=True, kw_only=True)
class Group:
    """A heading in the rendering, over the truths that have any of its tags."""

    title: _Text
    tags: _Tags = ()


@dataclass(frozen=True, kw_only=True)
class Render:
    """What `truthdeck sync` writes."""

    include_statuses: Annotated[tuple[Annotated[Status, _Word], ...], Before(normalize.names)] = (
        "current",
        "tentative",
    )
    show_deprecated: bool | None = None
    groups: Annotated[tuple[Group, ...], Before(normalize.listed)] = ()


@dataclass(frozen=True, kw_only=True)
class Metadata:
    """What a registry says about itself."""

    title: _Text = ""
    summary: _Text = ""
    last_updated: _Day = None
    owner: _Text = ""
    render: Render = Render()


@dataclass(frozen=True, kw_only=True)
class RegistryFile:
    """A registry of ground truths, as truthdeck reads it. Keys not named here are kept."""

    metadata: Metadata = Metadata()
    statements: tuple[Entry, ...] | None


def json_schema() -> dict[str, Any]:
    """The format for editors. It describes the clean spelling; the reader accepts more."""
    from pydantic import TypeAdapter

    schema = TypeAdapter(RegistryFile).json_schema()
    entry = schema["$defs"]["Entry"]
    entry["required"] = ["id"]
    # The reader takes every scalar as text, while an editor sees numbers and booleans.
    entry["properties"]["pins"]["additionalProperties"] = {"type": ["string", "number", "boolean"]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **schema,
        "title": "Ground truth registry",
    }
