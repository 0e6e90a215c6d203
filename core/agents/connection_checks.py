"""`doctor`'s checks of what `setup` installs: MCP servers and hooks."""

import json
import os
import shlex
import shutil
import subprocess
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from truthdeck.core import limits
from truthdeck.core.activity.activity_reader import Activity
from truthdeck.core.agent_config.agents import AGENTS, CLAUDE, Agent, found_agents, server_file
from truthdeck.core.agent_config.installed_hooks import Hook, InstalledHooks
from truthdeck.core.agents.setup.agent_settings import own_command, path_remedy
from truthdeck.core.agents.setup.scorekeeper_config import destination
from truthdeck.core.agents.setup.scorekeeper_options import Recording
from truthdeck.core.board.labels import ago
from truthdeck.core.boundary.outside import is_inside
from truthdeck.core.errors import FileError
from truthdeck.core.files.decoding import read_text
from truthdeck.core.files.json_edit import parse_json
from truthdeck.core.hooks.hook_settings import EVENTS, TEST_REPLY, TIMEOUT_SECONDS, harmless_event
from truthdeck.core.text import one_line, relative

_INSTALL = "run `truthdeck setup --hooks`"


@dataclass(frozen=True)
class Check:
    topic: str
    state: Literal["ok", "note", "fault"]
    """A note is something optional that is not set up."""
    detail: str
    remedy: str | None = None


def server_checks(root: Path) -> list[Check]:
    return [_server(root, agent) for agent in dict.fromkeys([CLAUDE, *found_agents(root)])]


def _server(root: Path, agent: Agent) -> Check:
    path = server_file(root, agent)
    name = relative(path, root)
    try:
        text = read_text(path, limits.SETTINGS_BYTES).text
        settings = tomllib.loads(text) if path.suffix == ".toml" else parse_json(text)
        command = settings[agent.server_key]["truthdeck"]["command"]
        program = str(command[0] if isinstance(command, list) else command)
    except json.JSONDecodeError as error:
        detail = f"{name}:{error.lineno}: invalid JSON: {error.msg}"
        return Check("agents", "fault", detail, "fix that line")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        return Check("agents", "fault", f"{name}: cannot be parsed: {error}", "fix that file")
    except (FileError, LookupError, TypeError):
        return Check("agents", "note", f"no server in {name}", "run `truthdeck setup`")
    if program == "truthdeck" and not shutil.which(program):
        return Check("agents", "note", f"{name} starts `{program}`, not found here", path_remedy())
    return Check("agents", "ok", f"{name} starts `{program}`")


def hook_checks(root: Path, installed: InstalledHooks, activity: Activity) -> Iterator[Check]:
    ours = [hook for hook in installed.hooks if hook.program == "truthdeck"]
    if not ours:
        yield Check("hooks", "note", "not installed, so no edit is checked", _INSTALL)
    for name, agent in AGENTS.items():
        hooks = [hook for hook in ours if hook.agent == name]
        if hooks and name in installed.disabled:
            detail = f"{agent.title}'s settings switch all hooks off"
            yield Check("hooks", "fault", detail, "switch them on there")
        elif hooks:
            yield from (_test(root, hook) for hook in {h.command: h for h in hooks}.values())
            if missing := [event for event in EVENTS[name] if all(h.event != event for h in hooks)]:
                detail = f"{agent.title} does not send {', '.join(missing)}"
                yield Check(
                    "hooks", "fault", detail, f"run `truthdeck setup --hooks --agent {name}`"
                )
    yield from _signs_of_life(installed, activity)
    yield _recorder(root, installed)


def _signs_of_life(installed: InstalledHooks, activity: Activity) -> Iterator[Check]:
    """A command that works proves nothing until the agent itself runs it."""
    for name in installed.agents:
        title, ran = AGENTS[name].title, activity.alive.get(name)
        if ran:
            yield Check("hooks", "ok", f"{title} last ran them {ago(ran)}")
        else:
            remedy = AGENTS[name].next_step or f"start a new session of {title} in this project"
            yield Check("hooks", "note", f"{title} has not run them yet", remedy)
    for failure in activity.failures[-1:]:
        detail = f"a hook failed {ago(failure.ts)}: {one_line(failure.text)}"
        yield Check("hooks", "fault", detail, "see `truthdeck activity`")


def _test(root: Path, hook: Hook) -> Check:
    """Send a harmless event through the command, as the agent would."""
    subject = f"{AGENTS[hook.agent].title} runs `{hook.command}`"
    if not hook.runnable:
        remedy = path_remedy() if hook.command.startswith("truthdeck ") else _INSTALL
        return Check("hooks", "fault", f"{subject}, which does not exist", remedy)
    if not (command := _trusted(root, hook)):
        return Check("hooks", "note", f"{subject}; not tested, as `setup` did not write it")
    event = json.dumps(harmless_event(hook.agent, str(root))).encode()
    try:
        done = subprocess.run(
            command, cwd=root, input=event, capture_output=True, timeout=TIMEOUT_SECONDS
        )
        if not done.returncode and TEST_REPLY.encode() in done.stdout:
            return Check("hooks", "ok", f"{subject}, which answered a test event")
        last_line = (done.stderr or done.stdout).decode(errors="replace").strip().split("\n")[-1]
        cause = one_line(last_line) or f"no answer, exit code {done.returncode}"
    except (OSError, subprocess.TimeoutExpired) as error:
        cause = str(error)
    return Check("hooks", "fault", f"{subject}, which failed a test event: {cause}", _INSTALL)


def _trusted(root: Path, hook: Hook) -> list[str]:
    """The command's words, if it only runs truthdeck. A cloned repository can name anything."""
    words = shlex.split(hook.command)
    for arguments in (["hook"], ["hook", "--agent", hook.agent]):
        if words == [*own_command(), *arguments]:
            return words
        if words[1:] == arguments and os.path.basename(words[0]) == "truthdeck":
            program = os.path.realpath(shutil.which(os.path.expanduser(words[0])) or root)
            if not is_inside(root, program) or program == os.path.realpath(own_command()[0]):
                return [program, *arguments]
    return []


def _recorder(root: Path, installed: InstalledHooks) -> Check:
    stops = [h for h in installed.hooks if (h.program, h.event) == ("scorekeeper", "Stop")]
    if not installed.scorekeeper:
        detail = f"scorekeeper's hooks {'cannot run' if stops else 'are not installed'}"
        return Check("recorder", "fault" if stops else "note", detail, _INSTALL)
    if len({hook.command for hook in stops if hook.runnable}) + installed.plugin > 1:
        detail = "scorekeeper is installed twice, so it records each turn twice"
        return Check("recorder", "fault", detail, _INSTALL)
    works, sentence = destination(root, Recording())
    remedy = None if works else "pick one with `truthdeck setup --backend NAME`"
    return Check("recorder", "ok" if works else "note", sentence.rstrip("."), remedy)
