"""Parse the arguments of `grep`, `git grep` and `rg`. An unknown option raises `Unsure`."""

import getopt
import os
import re
from dataclasses import dataclass

from truthdeck.core.hooks.searches.agent_search import (
    RIPGREP_IGNORE_FILES,
    AgentSearch,
    from_posix,
    type_glob,
)
from truthdeck.core.hooks.shell import Unsure


@dataclass(frozen=True)
class _Program:
    options: dict[str, str]
    """Each spelling to its meaning. One that ends in `=` takes a value."""
    switches: tuple[str, ...]
    syntax: str


def _table(**meanings: str) -> dict[str, str]:
    return {name: meaning for meaning, names in meanings.items() for name in names.split()}


_COMMON = _table(
    pattern="e= regexp=",
    ignore_case="i ignore-case",
    word="w word-regexp",
    literal="F fixed-strings",
    perl="P",
    binary="a text",
    quiet="q quiet",
    output="n line-number l files-with-matches c count o only-matching H with-filename no-filename"
    " A= B= C= after-context= before-context= context= m= max-count= null color=",
)
_POSIX = _table(
    extended="E extended-regexp",
    basic="G basic-regexp",
    perl="perl-regexp",
    no_binary="I",
    output="h 0 1 2 3 4 5 6 7 8 9",
)
_GREP = _table(
    recursive="r recursive",
    follow="R dereference-recursive",
    whole_line="x line-regexp",
    include="include=",
    exclude="exclude=",
    exclude_folder="exclude-dir=",
    output="s no-messages b Z line-buffered",
)
_GIT_GREP = _table(untracked="untracked", output="r z p W name-only full-name heading break")
_RG = _table(
    include="g= glob=",
    type="t= type=",
    not_type="T= type-not=",
    hidden=". hidden",
    ignored="no-ignore no-ignore-vcs",
    unrestricted="u unrestricted",
    follow="L follow",
    smart_case="S smart-case",
    case_sensitive="s case-sensitive",
    whole_line="x line-regexp",
    perl="pcre2",
    list_files="files",
    output="N I p 0 no-line-number no-heading heading column no-messages no-config count-matches"
    " vimgrep trim sort= M= max-columns= j= threads= r= replace=",
)
_PROGRAMS = {
    "grep": _Program(_COMMON | _POSIX | _GREP, ("hidden", "ignored", "binary", "large"), "basic"),
    "git grep": _Program(_COMMON | _POSIX | _GIT_GREP, ("hidden", "binary", "large"), "basic"),
    "rg": _Program(_COMMON | _RG, ("large",), "perl"),
}
_ALIASES = {"egrep": ["grep", "-E"], "fgrep": ["grep", "-F"]}


def grep_search(words: list[str], folder: str) -> AgentSearch:
    """Raises Unsure for another program. A `grep` with no paths is reading its input."""
    words = [*_ALIASES.get(words[0], words[:1]), *words[1:]]
    if words[0] == "git":
        words = [word for word in words if word != "--no-pager"]
        if words[1:2] == ["-C"] and len(words) > 3:
            folder, words = os.path.join(folder, words[2]), ["git", *words[3:]]
        words = [" ".join(words[:2]), *words[2:]]
    if words[0] not in _PROGRAMS:
        raise Unsure
    program = _PROGRAMS[words[0]]
    given, operands = _parse(words[1:], program.options)
    used = [meaning for meaning, _ in given]
    search = AgentSearch(words[0], folder, switches=set(program.switches))
    search.written = [value for meaning, value in given if meaning == "pattern"]
    if not search.written and "list_files" not in used:
        search.written, operands = operands[:1], operands[1:]
    search.paths = operands
    search.ignore_files = RIPGREP_IGNORE_FILES if words[0] == "rg" else ()
    search.shows_hits = "quiet" not in used
    search.recursive = words[0] != "grep" or "recursive" in used or "follow" in used
    search.tracked_only = words[0] == "git grep" and "untracked" not in used
    for meaning, value in given:
        _apply(search, meaning, value)
    if words[0] == "git grep":
        _read_pathspecs(search, has_separator="--" in words)
    if "list_files" in used:
        search.written = [glob for glob in search.globs if not glob.startswith("!")] or ["*"]
        search.names = [glob if "/" in glob else f"**/{glob}" for glob in search.written]
        search.globs = [glob for glob in search.globs if glob.startswith("!")]
    else:
        syntaxes = [each for each in used if each in ("basic", "extended", "perl", "literal")]
        _set_pattern(search, syntaxes[-1] if syntaxes else program.syntax, "whole_line" in used)
    return search


def _parse(words: list[str], options: dict[str, str]) -> tuple[list[tuple[str, str]], list[str]]:
    short = "".join(name.replace("=", ":") for name in options if len(name.rstrip("=")) == 1)
    long = [name for name in options if len(name.rstrip("=")) > 1]
    try:
        given, operands = getopt.gnu_getopt([w for w in words if w != "--color"], short, long)
    except getopt.GetoptError as error:
        raise Unsure from error
    meanings = {name.rstrip("="): meaning for name, meaning in options.items()}
    return [(meanings[flag.lstrip("-")], value) for flag, value in given], operands


def _apply(search: AgentSearch, meaning: str, value: str) -> None:
    switches = search.switches
    if meaning in ("ignore_case", "word", "binary", "hidden", "ignored", "follow"):
        switches.add(meaning)
    elif meaning == "unrestricted":
        switches.add(next((s for s in ("ignored", "hidden") if s not in switches), "binary"))
    elif meaning == "smart_case" and not re.search(r"(?<!\\)[A-Z]", "".join(search.written)):
        switches.add("ignore_case")
    elif meaning in ("no_binary", "case_sensitive"):
        switches.discard("binary" if meaning == "no_binary" else "ignore_case")
    elif meaning in ("type", "not_type"):
        search.globs.append(type_glob(value) if meaning == "type" else f"!{type_glob(value)}")
    elif meaning in ("include", "exclude", "exclude_folder"):
        if search.tool == "grep" and re.search(r"\{.*,|/.", value):
            # grep matches these against a bare name, and takes braces literally.
            raise Unsure
        forms = {
            "include": value,
            "exclude": f"!{value}",
            "exclude_folder": f"!{value.strip('/')}/",
        }
        search.globs.append(forms[meaning])


def _read_pathspecs(search: AgentSearch, has_separator: bool) -> None:
    specs, search.paths = search.paths, []
    for spec in specs:
        if excluded := re.match(r":(?:!|\^|\(exclude\))(.+)", spec):
            search.globs.append(f"!{excluded[1]}")
        elif os.path.exists(os.path.join(search.folder, spec)):
            search.paths.append(spec)
        elif has_separator and re.fullmatch(r"\*[^/]*", spec):
            search.globs.append(spec)
        else:
            raise Unsure  # It may be a revision.
    if search.paths and any(glob.startswith("*") for glob in search.globs):
        raise Unsure  # Git searches both, where we would search what they have in common.


def _set_pattern(search: AgentSearch, syntax: str, whole_line: bool) -> None:
    patterns = [line for written in search.written for line in written.split("\n")]
    if not (patterns and all(patterns)):
        raise Unsure
    if syntax == "literal" and len(patterns) == 1 and not whole_line:
        search.switches.add("literal")
    elif syntax == "literal":
        patterns = [re.sub(r"[\\.+*?()|[\]{}^$]", r"\\\g<0>", each) for each in patterns]
    elif syntax != "perl":
        patterns = [from_posix(each, extended=syntax == "extended") for each in patterns]
    search.pattern = f"^(?:{'|'.join(patterns)})$" if whole_line else "|".join(patterns)
