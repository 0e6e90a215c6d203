"""Every model that can be named: its size, whether it fits, and whether it passed the gate."""

import os
from dataclasses import dataclass

from truthdeck.core.errors import Problem
from truthdeck.core.evaluation import results
from truthdeck.core.evaluation.active import Choice, choose
from truthdeck.core.evaluation.report import Report
from truthdeck.core.models import catalogue, memory
from truthdeck.core.models.load import missing
from truthdeck.core.scope import Scope
from truthdeck.core.text import byte_size


@dataclass(frozen=True)
class Listing:
    choice: Choice
    about: str
    here: bool
    """Whether it needs no download."""
    file_bytes: int | None
    download_bytes: int | None
    latest: Report | None

    @property
    def fits(self) -> bool:
        return self.file_bytes is None or memory.fits(self.file_bytes)

    @property
    def size(self) -> str:
        return byte_size(self.file_bytes) if self.file_bytes else ""

    @property
    def state(self) -> str:
        if self.here:
            return self.choice.standing
        if self.download_bytes is None:
            return "its file is missing"
        return f"not downloaded ({byte_size(self.download_bytes)})"

    @property
    def room(self) -> str:
        if self.file_bytes is None:
            return ""
        needs = byte_size(memory.needed_bytes(self.file_bytes))
        return f"{'fits' if self.fits else 'does not fit'}, needs about {needs}"

    @property
    def last_run(self) -> str:
        if self.latest is None:
            return ""
        counts = self.latest.overall
        without = counts.right_without_model
        return (
            f"{counts.right} of {counts.questions} right, {counts.wrong} wrong, "
            f"{counts.fabricated} fabricated on {self.latest.golden}, {self.latest.measured.date()}"
        ) + ("" if without is None else f"; {without} right with no model")

    def to_json(self) -> dict[str, object]:
        choice = self.choice
        return {
            "name": choice.name,
            "model": choice.spec,
            "about": self.about,
            "active": choice.active,
            "downloaded": self.here,
            "bytes": self.file_bytes,
            "download_bytes": self.download_bytes,
            "fits": self.fits,
            "gated": choice.gated,
            "wording_gated": choice.wording_gated,
            "trust_sql": choice.trust_sql,
            "standing": choice.standing,
            "advice": choice.advice or None,
            "missing": missing(choice.spec),
            "last_run": self.last_run or None,
        }


@dataclass(frozen=True)
class Overview:
    models: tuple[Listing, ...]
    problems: tuple[Problem, ...]
    promoted: bool
    """Whether there is a promotion to undo."""

    @property
    def scope(self) -> Scope:
        count = len(self.models)
        here = sum(listing.here and listing.file_bytes is not None for listing in self.models)
        notes = (f"{here} downloaded", f"{byte_size(memory.total_bytes())} of memory")
        where = f"the catalogue and {catalogue.folder()}"
        return Scope(
            unit="models",
            verb="listed",
            hit="",
            searched=count,
            hits=count,
            shown=count,
            where=where,
            notes=notes,
        )

    def to_json(self) -> dict[str, object]:
        active = next(listing.choice.spec for listing in self.models if listing.choice.active)
        return {"active": active, "models": [listing.to_json() for listing in self.models]}


def overview(*also: str) -> Overview:
    """The catalogue, what is downloaded, the active model, and any more that are named."""
    active = choose()
    specs = [
        *catalogue.CATALOGUE,
        *catalogue.downloaded(),
        active.spec,
        *map(catalogue.canonical, also),
    ]
    return Overview(tuple(map(_listing, dict.fromkeys(specs))), active.problems, active.promoted)


def _listing(spec: str) -> Listing:
    choice, latest = choose(spec), results.latest(spec)
    if not choice.has_model:
        return Listing(choice, "Only code reads the question", True, None, None, latest)
    if catalogue.is_server(spec):
        return Listing(choice, "A local server", True, None, None, latest)
    entry, file = catalogue.CATALOGUE.get(spec), catalogue.file_of(spec)
    about = entry.about if entry else os.path.realpath(file)
    if os.path.isfile(file):
        return Listing(choice, about, True, file.stat().st_size, None, latest)
    if entry is None:
        return Listing(choice, about, False, None, None, latest)
    return Listing(choice, about, False, entry.file_bytes, entry.download_bytes, latest)
