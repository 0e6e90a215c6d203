"""Read the arguments of `find`: names joined by `-o`, a type, a depth and excluded paths."""

import re
from itertools import takewhile

from truthdeck.core.hooks.searches.agent_search import AgentSearch
from truthdeck.core.hooks.shell import Unsure

_KINDS = {"f": ("file",), "d": ("folder",)}


def find_search(words: list[str], folder: str) -> tuple[AgentSearch, list[str]]:
    """The search for names, and the words of the command after `-exec`, if any."""
    paths = list(takewhile(lambda word: not word.startswith(("-", "(", "!")), words[1:]))
    search = AgentSearch("find", folder, paths=paths or ["."], switches={"hidden", "ignored"})
    search.kinds = ("file", "folder")
    rest, command = words[1 + len(paths) :], []
    if "-exec" in rest:
        rest, command = rest[: rest.index("-exec")], rest[rest.index("-exec") + 1 :]
        if command[-2:] not in (["{}", "+"], ["{}", ";"]):
            raise Unsure
    rest = [word for word in rest if word not in ("(", ")", "-print", "-print0")]
    while rest:
        rest = _read_test(search, rest)
    search.names = [f"**/{name}" for name in search.written or ["*"]]
    return search, command[:-2]


def _read_test(search: AgentSearch, words: list[str]) -> list[str]:
    """Read the first test, and return the words after it."""
    match words:
        case ["-path" | "-name" as test, value, "-prune", "-o", *rest]:
            search.globs.append(_exclusion(test, value))
        case ["!" | "-not", "-path" | "-name" as test, value, *rest]:
            search.globs.append(_exclusion(test, value))
        case ["-name" | "-iname" as test, name, *rest] if not search.written:
            _add_name(search, test, name)
        case ["-o" | "-or", "-name" | "-iname" as test, name, *rest] if search.written:
            _add_name(search, test, name)
        case ["-type", "f" | "d" as kind, *rest]:
            search.kinds = _KINDS[kind]
        case ["-maxdepth", depth, *rest] if depth.isdecimal():
            search.depth = int(depth)
        case _:
            raise Unsure
    return rest


def _add_name(search: AgentSearch, test: str, name: str) -> None:
    if re.search(r"[/{\\]", name):
        raise Unsure
    search.written.append(name)
    if test == "-iname":
        search.switches.add("ignore_case")


def _exclusion(test: str, value: str) -> str:
    """As a glob. Only the usual forms have one, since `*` in a `-path` also matches a slash."""
    if test == "-name":
        return f"!{value}"
    if anywhere := re.fullmatch(r"\*/?([^*?[/]+|\.\*)(?:/?\*)?", value):
        return f"!{anywhere[1]}"
    if below := re.fullmatch(r"\./([^*?[]+?)(?:/?\*)?", value):
        return f"!/{below[1]}"
    raise Unsure
