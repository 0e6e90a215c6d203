"""The questions of one run, each with the files that it is asked about."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import zip_longest
from pathlib import Path

from truthdeck.core.errors import FileError, TruthdeckError
from truthdeck.core.evaluation import shipped
from truthdeck.core.evaluation.sets import Case, read_cases
from truthdeck.core.settings import DataSource, Settings
from truthdeck.core.settings.data_source import source_files
from truthdeck.core.tables.catalog import Catalog
from truthdeck.core.text import relative


@dataclass(frozen=True)
class Inputs:
    """What questions are asked about."""

    root: Path
    settings: Settings
    registries: tuple[Path, ...] = ()
    stores: tuple[Path, ...] = ()

    def files(self) -> list[Path]:
        tables = [file for source in self.settings.data for file in source_files(self.root, source)]
        return [*tables, *self.registries, *shipped.files_under(*self.stores)]


@dataclass(frozen=True)
class Suite:
    name: str
    cases: tuple[tuple[Case, Inputs], ...]
    sha256: str
    """A hash of the sets and of every file that they read."""
    left_out: int = 0
    """How many questions a slice leaves out."""


def shipped_suite(split: str) -> Suite:
    """`dev`, `test` or `all`. The user's settings and files are not used."""
    bare = Inputs(shipped.GOLDEN / "data", Settings())
    cases = [case for file in shipped.set_files(split) for case in read_cases(file)]
    if not cases:
        raise TruthdeckError(f"{shipped.GOLDEN} holds no golden set; this installation is damaged")
    name = "both splits" if split == "all" else f"the {split} split"
    return Suite(name, _with_inputs(cases, bare), shipped.split_digest(split))


def own_suite(paths: Sequence[Path], project: Inputs) -> Suite:
    """The user's sets, or folders of them. What a set does not name comes from the project."""
    files = [file for path in paths for file in _sets_at(path)]
    cases = _with_inputs((case for file in files for case in read_cases(file)), project)
    distinct = {repr(inputs): inputs for _, inputs in cases}.values()
    read = dict.fromkeys(file for inputs in distinct for file in inputs.files())
    settings = repr([(inputs.settings.data, inputs.settings.calendar) for inputs in distinct])
    name = ", ".join(relative(path, project.root) for path in paths)
    return Suite(name, cases, shipped.digest_of([*files, *filter(os.path.isfile, read)], settings))


def _sets_at(path: Path) -> list[Path]:
    if not os.path.isdir(path):
        return [path]
    if files := sorted(file for file in path.glob("*") if file.suffix in (".yaml", ".yml")):
        return files
    raise FileError(path, "holds no golden set")


def _with_inputs(cases: Iterable[Case], project: Inputs) -> tuple[tuple[Case, Inputs], ...]:
    return tuple((case, _inputs(case, project)) for case in cases)


def _inputs(case: Case, project: Inputs) -> Inputs:
    def located(names: tuple[str, ...] | None, own: tuple[Path, ...]) -> tuple[Path, ...]:
        return own if names is None else tuple(_existing(case, name) for name in names)

    settings = project.settings
    if case.data is not None:
        sources = tuple(source for name in case.data for source in _sources(case, name, project))
        settings = replace(settings, data=sources)
    registries = located(case.golden.registries, project.registries)
    return Inputs(project.root, settings, registries, located(case.golden.stores, project.stores))


def _from(folder: Path, name: str) -> Path:
    return Path(os.path.normpath(folder / os.path.expanduser(name)))


def _existing(case: Case, name: str) -> Path:
    if not os.path.exists(path := _from(case.path.parent, name)):
        raise FileError(case.path, f"{name} does not exist; paths start at this file's folder")
    return path


def _sources(case: Case, name: str, project: Inputs) -> list[DataSource]:
    """A file that the project's settings describe keeps their synonyms and corrections."""
    path = _from(case.path.parent, name)
    described = [s for s in project.settings.data if _from(project.root, s.path) == path]
    named = [relative(path, project.root)]
    sources = (
        described or Catalog(project.root, project.settings, named, with_configured=False).sources()
    )
    if not source_files(project.root, sources[0]):
        _existing(case, name)
    return sources


def sliced(suite: Suite, only: Sequence[str] = (), limit: int | None = None) -> Suite:
    """Keep the questions that match a pattern. `limit` takes from each category in turn."""
    cases = [pair for pair in suite.cases if not only or _fits(pair[0], only)]
    if not cases:
        known = ", ".join(sorted({case.question.category for case, _ in suite.cases}))
        raise TruthdeckError(f"no id, category or tier is {' or '.join(only)}; there are: {known}")
    if limit is not None:
        categories = defaultdict(list)
        for index, (case, _) in enumerate(cases):
            categories[case.question.category].append(index)
        in_turn = [n for turn in zip_longest(*categories.values()) for n in turn if n is not None]
        cases = [cases[index] for index in sorted(in_turn[:limit])]
    left_out = suite.left_out + len(suite.cases) - len(cases)
    return replace(suite, cases=tuple(cases), left_out=left_out)


def _fits(case: Case, patterns: Sequence[str]) -> bool:
    names = (case.id, case.question.category, case.question.tier)
    return any(fnmatchcase(name.lower(), wanted.lower()) for name in names for wanted in patterns)
