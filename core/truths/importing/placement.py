"""Which registry a new truth goes to, and how that registry cites a file or some of its lines."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from truthdeck.core.errors import FileError
from truthdeck.core.text import relative
from truthdeck.core.truths.editing.new_registry import DEFAULT_NAME, start_registry
from truthdeck.core.truths.evidence.citation import readings
from truthdeck.core.truths.evidence.parts import read_source
from truthdeck.core.truths.paths.coverage import MANIFESTS, Coverage, is_within
from truthdeck.core.truths.registry.library import Library
from truthdeck.core.truths.registry.parse import read_registry

_CITED_WORDS = 6


def registry_for(folder: str, library: Library, coverage: Coverage) -> str:
    """The registry of the package around an absolute folder. It may not exist yet."""
    packages = {
        coverage.start_folders(registry.name)[0]: registry.name
        for registry in sorted(library.registries, key=lambda each: len(each.truths))
    }
    folder = folder if is_within(folder, coverage.root) else coverage.root
    while folder not in packages:
        is_package = any(os.path.exists(os.path.join(folder, name)) for name in MANIFESTS)
        if is_package or folder == coverage.root:
            return relative(Path(folder, DEFAULT_NAME), library.root)
        folder = os.path.dirname(folder)
    return packages[folder]


def with_registries(library: Library, names: Iterable[str]) -> Library:
    """The library with these registries, after starting those that do not exist."""
    for name in sorted(set(names) - {registry.name for registry in library.registries}):
        path = library.root / name
        if not path.exists():
            start_registry(library.root, name, f"{path.parent.name} ground truths")
        registries = (*library.registries, read_registry(path, library.root))
        library = replace(library, registries=registries)
    return library


def cite(path: str, registry: str, coverage: Coverage) -> str:
    """How a registry must write an absolute path, as it reads paths from its own package first."""
    package = coverage.start_folders(registry)[0]
    if is_within(path, package):
        return os.path.relpath(path, package)
    name = os.path.relpath(path, coverage.root)
    return f"/{name}" if os.path.lexists(os.path.join(package, name)) else name


def cite_lines(file: Path, first: int, last: int, registry: str, coverage: Coverage) -> str:
    """By their first words if these lead to all the lines, since line numbers go out of date."""
    name = cite(str(file), registry, coverage)
    with suppress(FileError, IndexError):
        source = read_source(file)
        words = source.lines[first - 1].lstrip("-*+>#/0123456789.) \t").split()
        for count in (_CITED_WORDS, 3 * _CITED_WORDS):
            written = f"{name}#{' '.join(words[:count])}"
            part = next((source.cited(each) for each in readings(written) if each.text), None)
            if part and part.start == first and last in part and written.isprintable():
                return written
    return f"{name}:{first}-{last}" if last > first else f"{name}:{first}"
