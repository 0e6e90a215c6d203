"""Pick out of a shell command the searches that certainly ran, and that we can repeat."""

import re

from truthdeck.core.hooks.events import Event
from truthdeck.core.hooks.searches.agent_search import AgentSearch
from truthdeck.core.hooks.searches.find_command import find_search
from truthdeck.core.hooks.searches.grep_command import grep_search
from truthdeck.core.hooks.shell import Pipeline, Unsure, pipelines

_NEVER_FAIL = ("cd", "pushd", "echo", "printf", "true", "pwd", "source")
_UP = ("..", "../")
_GREPS = ("grep", "egrep", "fgrep", "rg")
_KEEP_OUTPUT = ("head", "sort", "uniq", "cat", "wc")


def shell_searches(event: Event) -> list[AgentSearch]:
    parsed = pipelines(event.argument("command"), event.shell_folder)
    silent = event.printed_nothing()
    reached, status = True, ""
    found: list[AgentSearch] = []
    for pipeline in parsed:
        reached = pipeline.joiner == ";" or (reached and status == pipeline.joiner)
        names = [words[0] if words else "" for words in pipeline.commands]
        if event.agent == "claude" and names == ["cd"] and pipeline.commands[0][-1].endswith(_UP):
            break  # The event's folder may be the one before this, or the one after it.
        try:
            search = _pipeline_search(pipeline)
        except Unsure:
            status = "&&" if len(names) == 1 and names[0] in _NEVER_FAIL else ""
            if not status:  # This command may have changed the files that were searched.
                for earlier in found:
                    earlier.shows_hits = False
            continue
        status = _status_without_hits(names[-1])
        if event.agent == "claude" and search.tool == "grep":
            # Claude Code may replace grep with ugrep, set to skip ignored and binary files.
            search.unknown = ("ignored", "binary") if "binary" in search.switches else ("ignored",)
            search.switches -= {"ignored", "binary"}
        if reached and (silent or pipeline is parsed[-1]):
            found.append(search)
    return found


def _status_without_hits(last: str) -> str:
    """Which of `&&` and `||` goes on after a search that ends in this program, if that is known."""
    if last in (*_GREPS, "git"):
        return "||"
    return "" if last == "xargs" else "&&"


def _pipeline_search(pipeline: Pipeline) -> AgentSearch:
    (first, *rest), folder = pipeline.commands, pipeline.folder
    if not all(pipeline.commands):
        raise Unsure
    if first[0] == "cat" and rest and first[1:] and not any(w.startswith("-") for w in first):
        search = grep_search([*rest.pop(0), *first[1:]], folder)
        search.switches.add("hidden")
    elif first[0] == "find":
        search, command = find_search(first, folder)
        if not command and rest and rest[0][0] == "xargs":
            command = rest.pop(0)[1:]
            while command[:1] in (["-0"], ["-r"]):
                del command[0]
        if command:
            search = _in_found_files(grep_search(command, folder), search)
    else:
        search = grep_search(first, folder)
    if search.names == ["**/*"] and rest and rest[0][0] in _GREPS:
        _keep_names(search, grep_search(rest.pop(0), folder))
    if not (search.paths or search.recursive):
        raise Unsure
    search.paths = search.paths or ["."]
    search.shows_hits &= all(words[0] in _KEEP_OUTPUT for words in rest)
    return search


def _in_found_files(search: AgentSearch, finder: AgentSearch) -> AgentSearch:
    """`find -name '*.py' | xargs grep` is one search, with the names as its globs."""
    if search.paths or search.globs or finder.depth is not None or "file" not in finder.kinds:
        raise Unsure
    search.tool, search.paths, search.recursive = f"find and {search.tool}", finder.paths, True
    search.globs = [*finder.written, *finder.globs]
    search.switches |= {"hidden", "ignored"}
    return search


def _keep_names(listing: AgentSearch, grep: AgentSearch) -> None:
    """`rg --files | grep word` is a search for the paths that contain the word."""
    words = grep.pattern.split("|")
    is_plain = all(re.fullmatch(r"(?:[\w-]|\\?\.)+", word) for word in words)
    if not is_plain or grep.paths or not grep.switches.isdisjoint(("word", "literal")):
        raise Unsure
    if grep.tool == "grep" and grep.recursive:
        raise Unsure  # It searches the folder, not its input.
    globs = [word.replace(".", "?").replace("\\?", ".") for word in words]
    listing.tool, listing.written = f"{listing.tool} and {grep.tool}", grep.written
    listing.names = [f"**/*{glob}*{below}" for glob in globs for below in ("", "/**")]
    listing.switches |= grep.switches & {"ignore_case"}
    listing.shows_hits = grep.shows_hits
