"""Read the arguments of agents' own Grep and Glob tools."""

import os
import re

from truthdeck.core.hooks.events import Event
from truthdeck.core.hooks.searches.agent_search import RIPGREP_IGNORE_FILES, AgentSearch, type_glob
from truthdeck.core.hooks.shell import Unsure

_GEMINI_EXCLUDES = ["!node_modules/", "!bower_components/", "!*.log", "!*.tmp"]


def tool_search(event: Event) -> AgentSearch:
    pattern = event.argument("pattern", "glob_pattern")
    if not pattern or event.input.get("exclude_pattern"):
        raise Unsure
    path = event.argument("path", "dir_path", "target_directory", "file_path")
    search = AgentSearch(event.tool, event.cwd, [pattern], paths=[path or "."])
    if event.agent == "gemini":
        search.ignore_files = (".geminiignore",)
    (_read_glob if event.action == "glob" else _read_grep)(search, event, pattern)
    return search


def _read_grep(search: AgentSearch, event: Event, pattern: str) -> None:
    options = event.input
    if options.get("multiline") or r"\n" in pattern:
        raise Unsure
    search.pattern = pattern
    search.ignore_files += RIPGREP_IGNORE_FILES
    # Several globs may be given at once, separated by spaces or commas.
    search.globs = re.findall(
        r"(?:\{[^}]*\}|[^\s,])+", event.argument("glob", "include_pattern", "include")
    )
    if name := event.argument("type"):
        search.globs = search.globs or [type_glob(name)]
    if event.agent == "gemini":
        search.globs += [] if options.get("no_ignore") else _GEMINI_EXCLUDES
        switches = {
            "hidden": True,
            "ignored": options.get("no_ignore"),
            "ignore_case": not options.get("case_sensitive"),
            "literal": options.get("fixed_strings"),
        }
    else:
        search.unknown = ("hidden",)
        switches = {"ignore_case": options.get("-i")}
    search.switches = {name for name, on in switches.items() if on}


def _read_glob(search: AgentSearch, event: Event, pattern: str) -> None:
    if pattern.startswith("!") or "(" in pattern:
        raise Unsure
    if os.path.isabs(pattern) or pattern.startswith("../"):
        folder = os.path.dirname(re.split(r"[*?[{]", pattern)[0])
        search.paths = [os.path.join(search.paths[0], folder)]
        pattern = pattern[len(folder) :].lstrip("/")
    search.names = [pattern.removeprefix("./")]
    if event.agent == "claude":
        search.switches = {"hidden", "ignored"}
    elif event.agent == "gemini":
        switches = {
            "hidden": True,
            "ignored": event.input.get("respect_git_ignore") is False,
            "ignore_case": not event.input.get("case_sensitive"),
        }
        search.switches = {name for name, on in switches.items() if on}
    else:
        search.unknown = ("hidden", "ignored")
