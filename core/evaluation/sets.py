"""Golden sets: questions about fixed data on a fixed day, each with its expected answer."""

import os
import re
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from rapidfuzz import fuzz, process

from truthdeck.core import limits
from truthdeck.core.chat.answer import Status
from truthdeck.core.errors import FileError
from truthdeck.core.files.decoding import read_text
from truthdeck.core.files.yaml import events, line_of, parse_yaml
from truthdeck.core.settings import Settings
from truthdeck.core.settings.fields import AnyCase

FORMAT = 1

_SPLIT_NUMBER = re.compile(r"-?\d+(?:\.\d{3})*,\d[\d.]*")
_Listed = BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])


def _without_unit(value: Any) -> Any:
    return re.sub(r"\s*[%h]$", "", value) if isinstance(value, str) else value


def _iso_day(value: Any) -> Any:
    if isinstance(value, str) and not re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        raise ValueError(f"write {value} as YYYY-MM-DD")
    return value


_Texts = Annotated[tuple[str, ...], _Listed]
_Figures = Annotated[tuple[Annotated[float, BeforeValidator(_without_unit)], ...], _Listed]
_Day = Annotated[date, BeforeValidator(_iso_day)]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in given.items() if value is not None}


class Expectation(_Part):
    status: Annotated[tuple[Annotated[Status, AnyCase], ...], _Listed] = Field(
        ("answered",), min_length=1
    )
    """Those that are acceptable."""
    values: _Figures = ()
    rows: dict[str, _Figures] = {}
    labels: _Texts = ()
    cells: _Texts = ()
    says: Annotated[Literal["yes", "no"], AnyCase] | None = None
    ids: _Texts = ()
    empty: bool = False

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        content = self.values or self.rows or self.labels or self.cells or self.ids
        if "answered" in self.status and not (content or self.empty):
            raise ValueError(
                "say what the answer must hold: values, rows, labels, cells, ids or empty"
            )
        if content and self.empty:
            raise ValueError("an empty result holds no values, rows, labels, cells or ids")
        return self


class Question(_Part):
    id: str = ""
    category: str = "general"
    tier: Annotated[Literal["ordinary", "hard"], AnyCase] = "ordinary"
    after: _Texts = ()
    question: str = Field(min_length=1)
    expect: Expectation
    today: _Day | None = None
    data: _Texts | None = None
    note: str = ""


class GoldenSet(_Part):
    format: int = FORMAT
    title: str = ""
    split: Literal["dev", "test", "own"] = "own"
    today: _Day | None = None
    data: _Texts | None = None
    """Like the next two: paths from the set's folder, or None for the project's own."""
    registries: _Texts | None = None
    stores: _Texts | None = None
    questions: tuple[Question, ...] = ()


@dataclass(frozen=True)
class Case:
    """A question with all that it inherits from its set."""

    id: str
    question: Question
    today: date
    data: tuple[str, ...] | None
    golden: GoldenSet
    path: Path
    line: int | None


def own_file(root: Path, settings: Settings) -> Path:
    """The project's own golden set, whether or not it exists yet."""
    return root / os.path.expanduser(settings.model.golden)


def read_cases(path: Path) -> list[Case]:
    """Raises FileError at the first fault, since a score over part of a set would mislead."""
    text = read_text(path, limits.YAML_BYTES).text
    document = parse_yaml(text, path)
    _refuse_split_numbers(text, path)
    golden = parse_set(document, path)
    if not golden.questions:
        raise FileError(path, "holds no questions")
    cases: dict[str, Case] = {}
    for index, question in enumerate(golden.questions):
        line = line_of(document, ("questions", index))
        name = question.id or f"{path.stem}-{index + 1:03}"
        if name in cases:
            raise FileError(
                path, f"the id {name} was already used on line {cases[name].line}", line
            )
        if (today := question.today or golden.today) is None:
            raise FileError(path, "needs `today: YYYY-MM-DD`, which fixes `last month`", line)
        data = golden.data if question.data is None else question.data
        cases[name] = Case(name, question, today, data, golden, path, line)
    return list(cases.values())


def _refuse_split_numbers(text: str, path: Path) -> None:
    """YAML reads [1,250] as two numbers, which a person rarely means. JSON is left alone."""
    if text.lstrip().startswith("{"):
        return
    for first, second in pairwise(iter(events(text), None)):
        both = ",".join(getattr(event, "value", "") for event in (first, second))
        end, start = first.end_mark, second.start_mark
        touching = (end.line, end.column + 1) == (start.line, start.column)
        if touching and not getattr(first, "style", "") and _SPLIT_NUMBER.fullmatch(both):
            cause = f"{both} may be one number or two; write it like 1234.5, or add a space"
            raise FileError(path, cause, start.line + 1)


def parse_set(document: Any, path: Path) -> GoldenSet:
    if not isinstance(document, dict):
        raise FileError(path, "is not a golden set, which has `today`, `data` and `questions`")
    if (version := str(document.get("format"))).isdecimal() and int(version) > FORMAT:
        message = f"has format {version}, which is newer than this truthdeck; upgrade it"
        raise FileError(path, message, line_of(document, ("format",)))
    try:
        return GoldenSet.model_validate(document)
    except ValidationError as errors:
        # A misspelt key also shows as a missing one, and is the more useful error.
        error = min(errors.errors(), key=lambda error: error["type"] != "extra_forbidden")
    key = ".".join(step for step in error["loc"][-3:] if isinstance(step, str))
    cause = error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden":
        known = [*GoldenSet.model_fields, *Question.model_fields, *Expectation.model_fields]
        typed = str(error["loc"][-1]).lower()
        near = process.extract(typed, known, scorer=fuzz.ratio, score_cutoff=60, limit=1)
        cause = "unknown key" + "".join(f"; did you mean `{name}`?" for name, *_ in near)
    elif error["type"] == "float_parsing":
        cause = f"write {error['input']} as a plain number, such as 1234.5"
    elif error["type"] == "model_type":
        cause = "must be a mapping of keys to values"
    raise FileError(path, f"{key}: {cause}", line_of(document, error["loc"]))
