"""The registry format. Its docstrings are the descriptions in the published JSON Schema."""

from datetime import date
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from truthdeck.core.truths.registry import normalize

Status = Literal["current", "tentative", "deprecated"]
Reach = Literal["platform", "package", "domain"]
STATUSES: tuple[Status, ...] = get_args(Status)
SCOPES: tuple[Reach, ...] = get_args(Reach)

_Word = BeforeValidator(normalize.word)
_Text = Annotated[str, BeforeValidator(normalize.text)]
_Texts = Annotated[tuple[str, ...], BeforeValidator(normalize.texts)]
_Tags = Annotated[tuple[str, ...], BeforeValidator(normalize.names)]
_Day = Annotated[date | None, BeforeValidator(normalize.day)]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Guidance(_Part):
    """What an agent should do, and avoid, because of a truth."""

    do: _Texts = ()
    avoid: _Texts = ()


class Check(_Part):
    """A file search by which a truth proves itself. It fails if it searches no file."""

    pattern: str = Field(min_length=1, description="A regular expression, case-sensitive.")
    path: _Text = Field(".", description="A file, folder or glob.")
    expect: Annotated[Literal["present", "absent"], _Word] = "present"

    def __str__(self) -> str:
        return f"`{self.pattern}` {self.expect} in {self.path}"


class Entry(_Part):
    """One ground truth: a statement of fact that agents must respect."""

    id: _Text = Field("", description="Unique across the project, such as GT-PAY-015.")
    status: Annotated[Status | None, _Word] = None
    scope: Annotated[Reach | None, _Word] = Field(None, description="How far the truth reaches.")
    statement: _Text = Field("", description="The fact, without hedges.")
    rationale: _Text = Field("", description="Why it is so.")
    source: _Text = Field("", description="Where it came from, in free text.")
    evidence: _Texts = Field(
        (), description="path, path:line, path#text, a glob, a folder, a URL or a reference."
    )
    last_verified: _Day = None
    verified_by: _Text = Field("", description="Written by `truthdeck truths verify`.")
    verified_hashes: dict[str, str] = Field(
        default_factory=dict, description="Evidence paths to their content hashes when verified."
    )
    verified_parts: dict[str, str] = Field(
        default_factory=dict, description="Citations to the hashes of their lines when verified."
    )
    verified_text: dict[str, str] = Field(
        default_factory=dict, description="The truth's own fields to their hashes when verified."
    )
    tags: _Tags = ()
    agent_guidance: Annotated[Guidance, BeforeValidator(normalize.guidance)] = (
        Guidance.model_construct()
    )
    checks: Annotated[tuple[Check, ...], BeforeValidator(normalize.listed)] = ()
    pins: Annotated[dict[str, str], BeforeValidator(normalize.pins)] = Field(
        default_factory=dict,
        description="Values that the truth fixes, such as persistence.primary_db: postgresql.",
    )
    superseded_by: Annotated[str | None, BeforeValidator(normalize.successors)] = Field(
        None, description="The id of the truth that replaces this one."
    )
    notes: _Text = ""


FIELDS = tuple(Entry.model_fields)
"""An entry's keys, in the order in which they are written."""


class Group(_Part):
    """A heading in the rendering, over the truths that have any of its tags."""

    title: _Text
    tags: _Tags = ()


class Render(_Part):
    """What `truthdeck sync` writes."""

    include_statuses: Annotated[
        tuple[Annotated[Status, _Word], ...], BeforeValidator(normalize.names)
    ] = ("current", "tentative")
    show_deprecated: bool | None = None
    groups: Annotated[tuple[Group, ...], BeforeValidator(normalize.listed)] = ()


class Metadata(_Part):
    """What a registry says about itself."""

    title: _Text = ""
    summary: _Text = ""
    last_updated: _Day = None
    owner: _Text = ""
    render: Render = Render.model_construct()


class RegistryFile(_Part):
    """A registry of ground truths, as truthdeck reads it. Keys not named here are kept."""

    metadata: Metadata = Metadata.model_construct()
    statements: tuple[Entry, ...] | None


def json_schema() -> dict[str, Any]:
    """The format for editors. It describes the clean spelling; the reader accepts more."""
    schema = RegistryFile.model_json_schema()
    entry = schema["$defs"]["Entry"]
    entry["required"] = ["id"]
    # The reader takes every scalar as text, while an editor sees numbers and booleans.
    entry["properties"]["pins"]["additionalProperties"] = {"type": ["string", "number", "boolean"]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **schema,
        "title": "Ground truth registry",
    }
