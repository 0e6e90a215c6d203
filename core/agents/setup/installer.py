"""Plan a set-up or its removal, preview the changes, and apply them."""

import difflib
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial, reduce
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.agent_config.agents import AGENTS, CLAUDE, Agent, found_agents
from truthdeck.core.agent_config.installed_hooks import installed_hooks
from truthdeck.core.agents.setup import agent_settings, instructions, scorekeeper_config
from truthdeck.core.agents.setup.edits import Edit
from truthdeck.core.agents.setup.scorekeeper_options import Recording
from truthdeck.core.boundary.outside import Consent, check_path, check_store
from truthdeck.core.boundary.root import STORE
from truthdeck.core.errors import FileError, Problem
from truthdeck.core.files.atomic_write import changed_text, update
from truthdeck.core.files.decoding import decode
from truthdeck.core.files.safe_read import read_bytes
from truthdeck.core.text import printable, relative
from truthdeck.core.truths.registry.library import Library, Registry
from truthdeck.core.truths.rendering.sync import rendering_text, sync
from truthdeck.core.workspace.agent_project import AgentProject
from truthdeck.core.workspace.project import Project

_COMMITMENTS = f"{STORE}/commitments"


@dataclass(frozen=True)
class Change:
    """All the edits to one file."""

    path: str
    summary: str
    diff: tuple[str, ...]
    """Unified, without the two lines that name the file."""
    edits: tuple[Edit, ...]


@dataclass
class Plan:
    root: Path
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What the user should know before agreeing, such as where the agent's turns will go."""
    warnings: list[str] = field(default_factory=list)
    """What will still not work afterwards, each with its fix."""
    problems: list[Problem] = field(default_factory=list)
    """Files that cannot be edited. They do not stop the other changes."""
    store: bool | None = None
    """True to start a scorekeeper store, and False to remove one that is empty."""

    def apply(self) -> list[Change]:
        """Write the changes and return those that succeeded. A failure is added to `problems`."""
        done = []
        for change in self.changes:
            path = change.edits[0].path
            try:
                update(path, partial(_edited, change.edits), limits.YAML_BYTES)
                if not path.stat().st_size and not path.is_symlink():
                    path.unlink()
                    self._remove_empty_folder(path.parent)
                done.append(change)
            except FileError as error:
                self.problems.append(error.problem(self.root))
            except OSError as error:
                self.problems.append(Problem(change.path, None, f"not removed: {error.strerror}"))
        # Without a store the board cannot be written to. scorekeeper makes one if this fails.
        with suppress(OSError, FileError):
            check_path(self.root, commitments := self.root / _COMMITMENTS)
            if self.store:
                commitments.mkdir(parents=True, exist_ok=True)
            elif self.store is False and os.listdir(commitments.parent) == [commitments.name]:
                commitments.rmdir()
                commitments.parent.rmdir()
        return done

    def _remove_empty_folder(self, folder: Path) -> None:
        if folder != self.root and folder.name.startswith("."):
            with suppress(OSError):
                folder.rmdir()

    def add(self, edits: Iterable[Edit], consent: Consent | None) -> None:
        by_file: dict[str, list[Edit]] = {}
        for edit in edits:
            by_file.setdefault(os.path.realpath(edit.path), []).append(edit)
        for same_file in by_file.values():
            try:
                if change := self._preview(same_file, consent):
                    self.changes.append(change)
            except FileError as error:
                self.problems.append(error.problem(self.root))

    def _preview(self, edits: Sequence[Edit], consent: Consent | None) -> Change | None:
        path = edits[0].path
        before = read_bytes(path, limits.YAML_BYTES) if os.path.exists(path) else b""
        if (after := _edited(edits, before)) == before:
            return None
        check_path(self.root, path, consent)
        old, new = (decode(raw, path).text.splitlines() for raw in (before, after))
        diff = list(difflib.unified_diff(old, new, n=2, lineterm=""))[2:]
        if not all(edit.show_diff for edit in edits):
            diff = []
        summary = "; ".join(e.summary for e in edits if _edited([e], before) != before)
        return Change(relative(path, self.root), summary, tuple(diff), tuple(edits))


def _edited(edits: Sequence[Edit], raw: bytes) -> bytes:
    def change(text: str) -> str:
        return reduce(lambda text, edit: edit.change(text), edits, text)

    return changed_text(raw, edits[0].path, change)


def plan_setup(
    project: Project,
    *,
    agents: Sequence[str] = (),
    hooks: Recording | None = None,
    permissions: bool = False,
    consent: Consent | None = None,
) -> Plan:
    """Connect the named agents, or else Claude Code and every agent found in the project."""
    root, plan = project.root, Plan(project.root)
    found = found_agents(root)
    chosen = list(dict.fromkeys([AGENTS[name] for name in agents] or [CLAUDE, *found]))
    # With no sign of Claude Code, it gets the server and reads the AGENTS.md that all share.
    in_use = chosen if agents or hooks or permissions else found
    registries = _renderable(plan, AgentProject(root).library())
    edits = [_rendering_edit(registry) for registry in registries]
    edits += instructions.instruction_edits(root, project.layout.folders, in_use, registries)
    edits += [agent_settings.server_edit(root, agent) for agent in chosen]
    if permissions:
        edits.append(agent_settings.permissions_edit(root))
    if hooks:
        edits += _hook_edits(plan, chosen, hooks)
    for store in project.layout.stores if hooks and hooks.backend != "none" else ():
        if store.parent != root and store.is_relative_to(root):
            sentence = scorekeeper_config.destination(store.parent, Recording())[1]
            plan.notes.append(f"In {relative(store.parent, root)}/, with its own store, {sentence}")
    plan.add(edits, consent)
    plan.warnings += instructions.size_warnings(root, chosen)
    if not shutil.which("truthdeck"):
        plan.warnings.append(
            f"Agents cannot start `truthdeck` yet: {agent_settings.path_remedy()}."
        )
    return plan


def _renderable(plan: Plan, library: Library) -> list[Registry]:
    """The registries whose renderings instructions can name. The others get a warning."""
    registries = []
    for registry, rendering in zip(library.registries, sync(library, write=False), strict=True):
        if rendering.state == "failed":
            cause = str(rendering.problem)
        elif rendering.state == "foreign":
            cause = "it was not generated by truthdeck; see `truthdeck sync`"
        elif printable(rendering.path) != rendering.path or {"\n", "\t"} & set(rendering.path):
            cause = "its path has a control character; rename the file or folder"
        else:
            registries.append(registry)
            continue
        plan.warnings.append(f"{printable(rendering.path)} is left out: {cause}")
    return registries


def _rendering_edit(registry: Registry) -> Edit:
    text = rendering_text(registry)
    return Edit(registry.rendering, f"render {registry.name}", lambda _: text, show_diff=False)


def _hook_edits(plan: Plan, agents: Sequence[Agent], recording: Recording) -> list[Edit]:
    root, installed = plan.root, installed_hooks(plan.root)
    edits, record = [], recording.backend != "none" and CLAUDE in agents
    if record:
        try:
            edits.append(_recorder_edit(plan, recording))
        except FileError as error:
            plan.problems.append(error.problem(root))
            record = False
    elif recording.backend != "none":
        plan.notes.append("scorekeeper records only Claude Code, so its hooks are not installed.")
    if record and installed.plugin:
        plan.notes.append("scorekeeper's plugin is enabled, so its hooks are not added again.")
    for agent in agents:
        if not agent.hook_file:
            plan.notes.append(f"{agent.title} has no command hooks, so it gets none.")
            continue
        edits += agent_settings.hook_edits(root, agent, installed, record)
        if agent.next_step:
            plan.notes.append(f"Next: {agent.next_step}.")
        if agent.name in installed.disabled:
            plan.warnings.append(f"{agent.title}'s settings switch all hooks off; switch them on.")
    return edits


def _recorder_edit(plan: Plan, recording: Recording) -> Edit:
    """Raises FileError if scorekeeper would do harm in this project."""
    root, store = plan.root, plan.root / STORE
    check_store(root, store)
    if (store / "scoreboard.md").exists() and not (root / _COMMITMENTS).exists():
        cause = "has no records behind it, and scorekeeper would replace it; move it aside first"
        raise FileError(store / "scoreboard.md", cause)
    if not store.exists():
        plan.store = True
        plan.notes.append(f"An empty store is started in {STORE}/.")
    works, sentence = scorekeeper_config.destination(root, recording)
    if works:
        plan.notes.append(sentence)
    else:
        plan.warnings.append(f"{sentence} Pick one with `truthdeck setup --backend NAME`.")
    if not recording.gate and scorekeeper_config.gate_is_off(root):
        plan.notes.append("Its gate only warns. To deny edits, run `truthdeck setup --gate block`.")
    return scorekeeper_config.config_edit(root, recording)


def plan_removal(
    project: Project,
    *,
    agents: Sequence[str] = (),
    only_hooks: bool = False,
    consent: Consent | None = None,
) -> Plan:
    """Take out what `setup` added. Named agents lose only what is in their own settings."""
    root, plan = project.root, Plan(project.root)
    edits = []
    for agent in (AGENTS[name] for name in agents or AGENTS):
        if agent.hook_file:
            edits += agent_settings.hook_removals(root, agent)
        if not only_hooks:
            edits.append(agent_settings.server_edit(root, agent, remove=True))
        if agent is CLAUDE:
            plan.store = False
            edits.append(scorekeeper_config.config_removal(root))
            if not only_hooks:
                edits.append(agent_settings.permissions_edit(root, remove=True))
    if not (agents or only_hooks):
        blocks = instructions.removal_edits(root, project.layout.folders)
        edits += [*blocks, *_rendering_removals(root)] if blocks else []
    # A file that does not mention us needs no edit, so it is no problem if it cannot be parsed.
    plan.add((edit for edit in edits if _may_mention_us(edit.path)), consent)
    if any((root / _COMMITMENTS).glob("*")):
        plan.notes.append("The commitments in .scorekeeper/ are kept.")
    return plan


def _rendering_removals(root: Path) -> Iterator[Edit]:
    """One that is committed stays: it may be there for `sync --check`, or for people to read."""
    for each in sync(AgentProject(root).library(), write=False):
        if each.state in ("fresh", "outdated") and not agent_settings.is_tracked(root, each.path):
            yield Edit(root / each.path, "remove the rendering", lambda _: "", show_diff=False)


def _may_mention_us(path: Path) -> bool:
    try:
        return "truthdeck" in decode(read_bytes(path, limits.YAML_BYTES), path).text
    except FileError:
        return os.path.isfile(path)
