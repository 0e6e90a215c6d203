"""An agent's context: the registries and documents that its file lists, as one document."""

import glob
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from truthdeck.core import limits
from truthdeck.core.boundary.agent_view import AgentView
from truthdeck.core.boundary.outside import Consent, OutsideError, check_path, is_inside
from truthdeck.core.boundary.root import YAML_SUFFIXES, find_root
from truthdeck.core.errors import FileError, Problem
from truthdeck.core.files.decoding import read_text
from truthdeck.core.files.yaml import line_of, read_yaml
from truthdeck.core.scope import Scope
from truthdeck.core.settings import load_settings
from truthdeck.core.text import counted, one_line, relative
from truthdeck.core.truths.registry import normalize
from truthdeck.core.truths.registry.parse import registry_from
from truthdeck.core.truths.rendering.markdown import MARK, markdown, shown_truths, tally

_KEY = ("context_composition", "domain_knowledge")
_DOCUMENTS = (".md", ".markdown", ".mdx", ".mdc")
_OTHER = "neither Markdown nor a registry"
_UNREADABLE = "unreadable"
_OUTSIDE = "outside the project"
_NAMED_OTHERS = 20


@dataclass(frozen=True)
class Part:
    """One listed file: its text, or the reason why it is left out."""

    path: str
    text: str = ""
    summary: str = ""
    reason: str = ""
    truths: int = 0


@dataclass(frozen=True)
class Context:
    agent: str
    included: tuple[Part, ...]
    left_out: tuple[Part, ...]
    problems: tuple[Problem, ...]
    notes: tuple[str, ...] = ()

    @property
    def scope(self) -> Scope:
        count = len(self.included)
        skipped = Counter(part.reason for part in self.left_out)
        return Scope(
            unit="files",
            searched=count,
            hits=count,
            shown=count,
            skipped=skipped,
            notes=self.notes,
            verb="included",
            hit="section",
        )

    @property
    def is_whole(self) -> bool:
        """Whether anything was included, and no file was lost for being unreadable or outside."""
        lost = any(part.reason in (_UNREADABLE, _OUTSIDE) for part in self.left_out)
        return bool(self.included) and not lost

    @property
    def document(self) -> str:
        others = [part for part in self.left_out if part.reason == _OTHER]
        named = [part for part in self.left_out if part.reason != _OTHER] + others[:_NAMED_OTHERS]
        left_out = [f"{part.path}: {part.reason}" for part in named]
        if unnamed := len(self.left_out) - len(named):
            left_out.append(f"{counted(unnamed, 'more file')}: {_OTHER}")
        left_out += [*map(str, self.problems), *self.notes]
        blocks = [
            f"# Context for {self.agent}",
            _bulleted("Included", [f"{part.path}: {part.summary}" for part in self.included]),
            _bulleted("Left out", left_out),
            *(
                f"---\n\nFrom {one_line(part.path)}:\n\n{part.text.strip()}"
                for part in self.included
            ),
        ]
        return "\n\n".join(blocks) + "\n"

    def to_json(self) -> dict[str, object]:
        return {
            "agent": self.agent,
            "document": self.document,
            "included": [{"path": part.path, "truths": part.truths} for part in self.included],
            "left_out": [{"path": part.path, "reason": part.reason} for part in self.left_out],
        }


def compose(agent_file: Path, root: Path, consent: Consent | None = None) -> Context:
    """Raises FileError if a listed path is missing: an agent must not start on half its facts."""
    reader = _Reader(agent_file, root, consent)
    agent = read_yaml(agent_file)
    composition = agent.get(_KEY[0]) if isinstance(agent, dict) else None
    listed = list(_paths(composition.get(_KEY[1]))) if isinstance(composition, dict) else []
    if not listed or not isinstance(composition, dict):
        message = f"lists nothing under `{'.'.join(_KEY)}`; name registries and Markdown there"
        raise FileError(agent_file, message, line_of(agent, _KEY))
    found = {name: _find(name, agent_file, root) for name in listed}
    if missing := [name for name, paths in found.items() if not paths]:
        message = f"lists what does not exist: {', '.join(missing)}"
        raise FileError(agent_file, message, line_of(agent, (*_KEY, listed.index(missing[0]))))
    notes = [f"`{_KEY[0]}.{key}` is not read" for key in composition if key != _KEY[1]]
    notes += (f"{name} holds no files" for name, paths in found.items() if not reader.add(paths))
    parts = reader.parts
    title = agent.get("name") if isinstance(agent.get("name"), str) else agent_file.stem
    return Context(
        one_line(title),
        included=tuple(part for part in parts.values() if not part.reason),
        left_out=tuple(part for part in parts.values() if part.reason),
        problems=tuple(reader.problems),
        notes=tuple(notes),
    )


class _Reader:
    """Reads each listed file once, unless it is off limits."""

    def __init__(self, agent_file: Path, root: Path, consent: Consent | None) -> None:
        # An agent's file that the user names in another project may list that project's files.
        is_here = Path(os.path.abspath(agent_file)).is_relative_to(root)
        project = root if is_here else Path(find_root(str(agent_file.parent)))
        check_path(project, agent_file, consent)
        self._root, self._view = root, AgentView(project, *load_settings(project))
        self._consent = consent
        self._allowed: list[Path] = []
        self.parts: dict[str, Part] = {}
        self.problems: list[Problem] = []

    def add(self, paths: list[Path]) -> bool:
        """Add files and folders, and say whether there was any file in them."""
        permitted = list(filter(self._permits, paths))
        files = [file for path in permitted for file in _files(path)]
        for file in files:
            real = os.path.realpath(file)
            if real not in self.parts and (file.is_dir() or self._permits(file)):
                self.parts[real] = _part(file, self._root, self.problems, is_named=file in paths)
        return bool(files) or permitted != paths

    def _permits(self, path: Path) -> bool:
        view, real = self._view, Path(os.path.realpath(path))
        try:
            if not any(map(real.is_relative_to, self._allowed)):
                check_path(view.root, path, self._consent)
        except OutsideError as error:
            self.problems.append(error.problem(self._root))
            self.parts[str(real)] = Part(relative(path, self._root), reason=_OUTSIDE)
            return False
        if not is_inside(view.root, path):
            self._allowed.append(real)  # Consent for a folder covers its files.
        elif view.hides(path) and not path.is_dir():
            self.parts[str(real)] = Part(relative(path, self._root), reason="withheld from agents")
            return False
        return True


def _paths(listed: Any) -> Iterator[str]:
    """Paths from a list, from items with a `path`, and from lists under headings."""
    for each in normalize.listed(listed):
        if isinstance(each, str):
            yield from filter(None, [each.strip()])
        elif isinstance(each, dict) and "path" in each:
            yield from _paths(each["path"])
        else:
            yield from _paths(list(each.values()) if isinstance(each, dict) else each)


def _find(name: str, agent_file: Path, root: Path) -> list[Path]:
    """Tried from the agent file's folder, then from each above it, up to the project's."""
    name = os.path.expanduser(name.replace("\\", "/").replace("\0", ""))
    own = Path(os.path.abspath(agent_file)).parent
    for folder in (own, *(up for up in own.parents if up.is_relative_to(root)), root):
        matches = (
            [name]
            if os.path.exists(folder / name)
            else glob.glob(name, root_dir=folder, recursive=True)
        )
        if matches:
            return [Path(os.path.normpath(folder / match)) for match in sorted(matches)]
    return []


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files: list[Path] = []
    for folder, folders, names in os.walk(path):
        # Hidden and linked folders are not entered. They stay in the list, to be named as left out.
        skipped = [n for n in folders if n.startswith(".") or os.path.islink(Path(folder, n))]
        folders[:] = [name for name in folders if name not in skipped]
        files += (Path(folder, name) for name in [*names, *skipped])
    return sorted(files)


def _part(file: Path, root: Path, problems: list[Problem], *, is_named: bool) -> Part:
    name = relative(file, root)
    try:
        if file.is_dir():
            return Part(name, reason="a hidden or linked folder")
        if file.suffix.lower() in YAML_SUFFIXES:
            return _registry_part(file, root, problems, is_named)
        if file.suffix.lower() not in _DOCUMENTS:
            return Part(name, reason=_OTHER)
        text = read_text(file, limits.YAML_BYTES).text.replace("\r\n", "\n")
    except FileError as error:
        problems.append(error.problem(root))
        return Part(name, reason=_UNREADABLE)
    if text.startswith(MARK) and not is_named:
        return Part(name, reason="generated from a registry")
    return Part(name, text, "Markdown") if text.strip() else Part(name, reason="empty")


def _registry_part(file: Path, root: Path, problems: list[Problem], is_named: bool) -> Part:
    document = read_yaml(file)
    if not is_named and not (isinstance(document, dict) and "statements" in document):
        return Part(relative(file, root), reason=_OTHER)
    registry = registry_from(document, file, root)
    problems += registry.problems
    shown = len(shown_truths(registry))
    return Part(registry.name, markdown(registry, level=2), tally(registry), truths=shown)


def _bulleted(title: str, items: list[str]) -> str:
    if not items:
        return f"{title}: nothing."
    return f"{title}:\n\n" + "\n".join(f"- {one_line(item)}" for item in items)
