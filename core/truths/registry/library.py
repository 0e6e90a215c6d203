"""Truths, their registries, and the library of all a project's registries."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from truthdeck.core.errors import Problem, TruthdeckError
from truthdeck.core.scope import Scope
from truthdeck.core.text import counted, fold, one_line
from truthdeck.core.truths.registry.schema import FIELDS, Entry, Metadata, as_json

NO_REGISTRY = (
    "no registry was found: looked for ground_truths.yaml, YAML with `statements` under"
    " registries/, and the paths in truthdeck.toml; start one with `truthdeck truths init`"
)


@dataclass(frozen=True, kw_only=True)
class Truth(Entry):
    """An entry, with its place in its registry."""

    registry: str
    """The file, from the project folder."""
    line: int
    position: int
    """Its index in `statements`."""
    key: str
    """Unique in a library even if ids are not. Edits to other entries do not change it."""
    written: Any
    """The entry as parsed, with its lines, its unknown keys and any value that was refused."""
    refused: tuple[str, ...] = ()
    """The fields whose written values are not valid."""

    @property
    def place(self) -> str:
        return f"{self.registry}:{self.line}"

    @property
    def name(self) -> str:
        return self.id or self.place

    @property
    def successors(self) -> list[str]:
        return self.superseded_by.split(", ") if self.superseded_by else []

    @property
    def summary(self) -> str:
        """One line for a list, also where there is no statement."""
        successor = f"superseded by {self.superseded_by}" if self.superseded_by else ""
        return one_line(self.statement or self.notes or successor)

    @property
    def unknown(self) -> dict[str, Any]:
        return {key: value for key, value in self.written.items() if key not in FIELDS}

    @property
    def unknown_texts(self) -> dict[str, str]:
        return {
            key: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            for key, value in self.unknown.items()
        }

    @property
    def verification(self) -> str:
        if self.last_verified is None:
            return "never"
        said = f"{self.last_verified} by {self.verified_by}".removesuffix(" by ")
        return f"{said}, but changed since" if self.changed_fields else said

    @property
    def claims(self) -> dict[str, str]:
        """The fields that a verification covers, as text that ignores layout and order."""
        guidance = self.agent_guidance
        lines = {
            "statement": [one_line(self.statement)] if self.statement else [],
            "agent_guidance": [f"do: {one_line(advice)}" for advice in guidance.do]
            + [f"avoid: {one_line(advice)}" for advice in guidance.avoid],
            "checks": [f"{check.expect} {check.path} {check.pattern}" for check in self.checks],
            "pins": [f"{key} = {value}" for key, value in self.pins.items()],
        }
        return {field: "\n".join(sorted(each)) + "\n" for field, each in lines.items() if each}

    @property
    def claim_hashes(self) -> dict[str, str]:
        from truthdeck.core.truths.evidence.hashes import text_hash

        return {field: text_hash(text) for field, text in self.claims.items()}

    @property
    def changed_fields(self) -> list[str]:
        """Those of the `claims` that differ from what was verified, if that was recorded."""
        then, now = self.verified_text, self.claim_hashes if self.verified_text else {}
        return [field for field in now | then if then.get(field) != now.get(field)]

    def line_of(self, field: str) -> int:
        line: int = self.written.lines.get(field, self.line)
        return line

    def to_json(self) -> dict[str, Any]:
        known = {name: as_json(getattr(self, name)) for name in (*FIELDS, "registry", "line")}
        return known | {key: value for key, value in self.unknown.items() if key not in known}


@dataclass(frozen=True)
class Fault(Problem):
    """A value that the schema refuses. The rest of its entry is still read."""

    key: str = ""
    """The key of the truth that holds it, if any."""


@dataclass(frozen=True, eq=False)
class Registry:
    path: Path
    name: str
    """The file, from the project folder."""
    metadata: Metadata = field(default_factory=Metadata)
    truths: tuple[Truth, ...] = ()
    problems: tuple[Problem, ...] = ()
    readable: bool = True
    unreadable_entries: int = 0

    @property
    def title(self) -> str:
        return one_line(self.metadata.title) or self.name

    @property
    def rendering(self) -> Path:
        """The Markdown file that `sync` writes."""
        stem = self.path.stem
        return self.path.with_name(f"{stem.upper() if stem == 'ground_truths' else stem}.md")


@dataclass(frozen=True, eq=False)
class Library:
    root: Path
    registries: tuple[Registry, ...] = ()
    notes: tuple[str, ...] = ()
    """What discovery skipped."""
    hides: Callable[[str], bool] | None = None
    """In an agent's library: whether evidence and checks must leave this file unread."""

    @cached_property
    def truths(self) -> tuple[Truth, ...]:
        return tuple(truth for registry in self.registries for truth in registry.truths)

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        return tuple(problem for registry in self.registries for problem in registry.problems)

    @cached_property
    def by_key(self) -> Mapping[str, Truth]:
        return {truth.key: truth for truth in self.truths}

    @cached_property
    def by_id(self) -> Mapping[str, list[Truth]]:
        """Folded ids to the truths that have them."""
        found: dict[str, list[Truth]] = {}
        for truth in self.truths:
            if truth.id:
                found.setdefault(fold(truth.id), []).append(truth)
        return found

    @property
    def unread(self) -> str:
        """The names of the registries that could not be read, if there are any."""
        return ", ".join(registry.name for registry in self.registries if not registry.readable)

    @property
    def scope(self) -> Scope:
        return self.scope_of(len(self.truths))

    def scope_of(
        self,
        hits: int,
        *,
        shown: int | None = None,
        skipped: Mapping[str, int] | None = None,
        notes: tuple[str, ...] = (),
    ) -> Scope:
        """The scope of a result drawn from all the truths that were not `skipped`."""
        skipped = skipped or {}
        if self.unread:
            notes = (*notes, f"could not read {self.unread}")
        unreadable = sum(registry.unreadable_entries for registry in self.registries)
        return Scope(
            unit="truths",
            searched=len(self.truths) - sum(skipped.values()),
            hits=hits,
            shown=hits if shown is None else shown,
            skipped={**skipped, "unreadable": unreadable},
            complete=not self.unread,
            where=counted(len(self.registries), "registry", "registries"),
            notes=(*notes, *self.notes),
            details={"registries": [registry.name for registry in self.registries]},
        )

    def with_id(self, truth_id: str) -> list[Truth]:
        """The truths with this id, in any case. Several mean that the id was taken twice."""
        return self.by_id.get(fold(truth_id.strip()), [])

    def registry_of(self, truth: Truth) -> Registry:
        return next(registry for registry in self.registries if registry.name == truth.registry)

    def registries_named(self, name: str) -> list[Registry]:
        """The registries that a path, a folder, a file's name or stem, or a title refers to."""
        place = (self.root / name).resolve()
        for fits in (
            lambda registry: registry.path.resolve() == place,
            lambda registry: name in (registry.path.name, registry.path.stem),
            lambda registry: fold(name) == fold(registry.title),
            lambda registry: registry.path.resolve().is_relative_to(place),
            lambda registry: name in registry.name.split("/"),
        ):
            if found := list(filter(fits, self.registries)):
                return found
        if not self.registries:
            raise TruthdeckError(NO_REGISTRY)
        known = ", ".join(registry.name for registry in self.registries)
        raise TruthdeckError(f"no registry is called `{name}`; there are: {known}")
