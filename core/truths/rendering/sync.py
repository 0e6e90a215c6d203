"""Keep the Markdown file beside each registry up to date."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from truthdeck.core import limits
from truthdeck.core.boundary.agent_view import AgentView
from truthdeck.core.boundary.outside import Consent, check_path
from truthdeck.core.errors import FileError, Problem
from truthdeck.core.files.atomic_write import locked, write_atomic
from truthdeck.core.files.decoding import read_text
from truthdeck.core.settings import load_settings
from truthdeck.core.text import printable, relative
from truthdeck.core.truths.registry.library import Library, Registry
from truthdeck.core.truths.registry.parse import read_registry
from truthdeck.core.truths.rendering.markdown import MARK, markdown

State = Literal["fresh", "outdated", "missing", "foreign", "written", "failed"]


@dataclass(frozen=True)
class Rendering:
    """The Markdown file beside a registry. A foreign one is a file that we did not generate."""

    registry: str
    path: str
    state: State
    problem: Problem | None = None

    @property
    def is_current(self) -> bool:
        return self.state in ("fresh", "written")

    def to_json(self) -> dict[str, object]:
        return {"registry": self.registry, "path": self.path, "state": self.state}


def sync(
    library: Library, *, write: bool = True, overwrite: bool = False, consent: Consent | None = None
) -> list[Rendering]:
    """Bring each registry's rendering up to date. One that fails does not stop the others."""
    root, renderings = library.root, []
    sharing = Counter(registry.rendering for registry in library.registries)
    to_write = ("missing", "outdated", "foreign") if overwrite else ("missing", "outdated")
    view = AgentView(root, load_settings(root)[0])
    for registry in library.registries:
        name = relative(registry.rendering, root)
        try:
            if view.is_private_table(registry.path):
                raise FileError(
                    registry.path, "is a private table, so it is not rendered for agents"
                )
            if sharing[registry.rendering] > 1:
                raise FileError(registry.path, f"shares {name} with another registry; rename one")
            state = _compare(registry)[0]
            if write and state in to_write:
                _write(registry, root, consent)
                state = "written"
            renderings.append(Rendering(registry.name, name, state))
        except FileError as error:
            renderings.append(Rendering(registry.name, name, "failed", error.problem(root)))
    return renderings


def outdated_renderings(library: Library) -> list[Rendering]:
    """The renderings that we generated and that no longer match their registries."""
    return [each for each in sync(_rendered(library), write=False) if each.state == "outdated"]


def refresh_renderings(library: Library) -> list[str]:
    """After an edit, render again what we generated before. Returns a warning for each failure.

    The registries are read again, so `library` may be from before the edit.
    """
    now = (read_registry(each.path, library.root) for each in _rendered(library).registries)
    library = replace(library, registries=tuple(now))
    behind = {each.registry for each in outdated_renderings(library)}
    library = replace(library, registries=tuple(r for r in library.registries if r.name in behind))
    failed = (each for each in sync(library) if each.problem)
    return [f"{each.path} is now outdated: {each.problem}" for each in failed]


def rendering_text(registry: Registry) -> str:
    source = printable(registry.path.name).replace("--", "- -")
    header = f"{MARK} from {source}. Edit that file, then run `truthdeck sync`. -->"
    return f"{header}\n\n{markdown(registry)}"


def _rendered(library: Library) -> Library:
    return replace(library, registries=tuple(r for r in library.registries if r.rendering.exists()))


def _compare(registry: Registry) -> tuple[State, bytes]:
    """The state of a registry's rendering, and what the file should hold."""
    if not registry.readable:
        problem = registry.problems[0]
        raise FileError(registry.path, problem.message, problem.line)
    wanted = rendering_text(registry)
    if not registry.rendering.exists():
        return "missing", wanted.encode()
    found = read_text(registry.rendering, 2 * limits.YAML_BYTES)
    content = wanted.replace("\n", found.newline).encode()
    # A checkout may turn line ends into CRLF, which leaves the file up to date.
    if found.text.replace("\r\n", "\n") == wanted:
        return "fresh", content
    is_ours = found.text.startswith(MARK) or not found.text.strip()
    return "outdated" if is_ours else "foreign", content


def _write(registry: Registry, root: Path, consent: Consent | None) -> None:
    for path in (registry.rendering, registry.path):
        check_path(root, path, consent)
    # Reading under the lock keeps a slower writer from putting back an older text.
    with locked(registry.rendering):
        write_atomic(registry.rendering, _compare(read_registry(registry.path, root))[1])
