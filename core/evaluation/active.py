"""Which model the chat uses, and whether it has passed the gate."""

import os
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from truthdeck.core.errors import FileError, Problem
from truthdeck.core.evaluation import json_files, shipped
from truthdeck.core.evaluation.json_files import Record
from truthdeck.core.models import catalogue
from truthdeck.core.models.digest import file_digest
from truthdeck.core.settings import home

FALLBACK = "tiny"
"""The active model of a user who has downloaded it, but not the default."""


class GateResult(Record):
    """How a model did at the gate. It lapses when one of the hashed things changes."""

    model: str
    model_sha256: str | None
    golden: str
    golden_sha256: str
    prompts_sha256: str
    """Covers the whole planner: its code, prompts and word lists."""
    measured: date
    accuracy: float
    """Outside the hard tier."""
    min_accuracy: float
    planning: bool
    wording: bool
    trust_sql: bool = False


class Promotions(Record):
    promotions: tuple[GateResult, ...] = ()
    """The last is the active model, and `rollback` returns to the one before."""


@dataclass(frozen=True)
class Choice:
    spec: str
    """For `open_model`, unless it is `none`."""
    active: bool
    """False for a model that is only being tried."""
    promoted: bool = False
    gated: bool = False
    """Whether it has passed the gate for planning, and that result has not lapsed."""
    wording_gated: bool = False
    model_words: bool = True
    """False when it was measured and failed for wording, so that the tool words its answers."""
    trust_sql: bool = False
    """Whether its SQL drafts measured well enough to be given as answers."""
    standing: str = "ungated"
    advice: str = ""
    """For a user of `tiny`: what the default model adds, and how to get it."""
    problems: tuple[Problem, ...] = ()

    @property
    def name(self) -> str:
        return catalogue.short_name(self.spec)

    @property
    def has_model(self) -> bool:
        return self.spec != catalogue.NO_MODEL


def promotions_file() -> Path:
    return home() / "promotions.json"


def read_promotions() -> tuple[GateResult, ...]:
    file = promotions_file()
    if not os.path.lexists(file):
        return ()
    return json_files.read(Promotions, file).promotions


def weights_digest(spec: str) -> str | None:
    """None for a server, for no model, and for a file that is missing."""
    if spec == catalogue.NO_MODEL or catalogue.is_server(spec):
        return None
    file = catalogue.file_of(spec)
    return file_digest(file) if os.path.isfile(file) and os.access(file, os.R_OK) else None


def choose(spec: str | None = None) -> Choice:
    """The model that `spec` names, or the active one. Nothing is loaded and nothing is raised."""
    problems: tuple[Problem, ...] = ()
    try:
        promotions = read_promotions()
    except FileError as error:
        promotions, problems = (), (Problem(str(error.path), error.line, error.message),)
    active = promotions[-1].model if promotions else _default()
    chosen = catalogue.canonical(spec) if spec else active
    own = [result for result in promotions if result.model == chosen]
    result = own[-1] if own else _shipped_result(chosen)
    choice = Choice(chosen, chosen == active, promoted=bool(own), problems=problems)
    if chosen == active == FALLBACK:
        choice = replace(choice, advice=_advice(choice))
    if chosen == catalogue.NO_MODEL:
        return replace(choice, standing="no model")
    if result is None:
        return choice
    lapse = _lapse(result, is_shipped=not own)
    gated = result.planning and not lapse
    return replace(
        choice,
        gated=gated,
        wording_gated=gated and result.wording,
        model_words=result.wording,
        trust_sql=gated and result.trust_sql,
        standing=f"ungated: {lapse}" if lapse else _standing(result),
    )


def _is_downloaded(name: str) -> bool:
    return os.path.isfile(catalogue.file_of(name))


def _default() -> str:
    only_fallback = _is_downloaded(FALLBACK) and not _is_downloaded(catalogue.DEFAULT)
    return FALLBACK if only_fallback else catalogue.DEFAULT


def _advice(choice: Choice) -> str:
    name = catalogue.DEFAULT
    steps = [] if _is_downloaded(name) else [f"`truthdeck model pull {name}`"]
    if choice.promoted:
        steps.append(f"`truthdeck model promote {name}`")
    return (
        f"{name} also understands synonyms, short column names and other languages, "
        f"and drafts SQL. To use it, run {', then '.join(steps)}"
    )


def _shipped_result(spec: str) -> GateResult | None:
    try:
        result = json_files.read(GateResult, shipped.DEFAULT_GATE)
    except FileError:
        return None
    return result if result.model == spec else None


def _lapse(result: GateResult, is_shipped: bool) -> str:
    """Why a result no longer holds. The user's own set may grow without undoing a promotion."""
    if result.prompts_sha256 != shipped.planner_digest():
        return "the planner has changed since it was measured"
    if is_shipped and result.golden_sha256 != shipped.split_digest("test"):
        return "the test split has changed since it was measured"
    if (digest := weights_digest(result.model)) != result.model_sha256:
        return "its file is not the one that was measured" if digest else "its file is missing"
    return ""


def _standing(result: GateResult) -> str:
    if not result.planning:
        return f"ungated: it missed the gate on {result.golden}"
    if result.trust_sql:
        return f"gated for planning{', wording' if result.wording else ''} and SQL"
    return "gated for planning and wording" if result.wording else "gated for planning only"
