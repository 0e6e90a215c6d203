"""Parse a shell command into pipelines of plain words. Nothing is ever run."""

import glob
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from truthdeck.core.hooks.events import FILE_READERS

_COMMAND_CHARACTERS = 20_000
_MOST_WORDS = 2_000
_SPECIAL = "*?[{},~"
# While a word is expanded, its quoted special characters are swapped for private-use ones.
_STAND_INS = "".join(chr(0xF8F0 + number) for number in range(len(_SPECIAL)))
_QUOTE, _UNQUOTE = str.maketrans(_SPECIAL, _STAND_INS), str.maketrans(_STAND_INS, _SPECIAL)
_WRAPPERS = ("command", "time", "nice", "env")
_HARMLESS_VARIABLES = ("LC_ALL", "LANG", "NO_COLOR", "GIT_PAGER", "PAGER")


class Unsure(Exception):
    """What the command does cannot be known without running it."""


@dataclass
class Pipeline:
    folder: str
    joiner: str
    """What comes before it: `;`, `&&` or `||`."""
    commands: list[list[str]] = field(default_factory=list)
    """The words of each. Empty for a command that has a variable or a redirected output."""


def pipelines(command: str, folder: str) -> list[Pipeline]:
    """In order, up to the first construct that could change the folder in an unknown way."""
    if len(command) > _COMMAND_CHARACTERS:
        return []
    tree = Parser(Language(tree_sitter_bash.language())).parse(command.encode(errors="replace"))
    found: list[Pipeline] = []
    try:
        if not tree.root_node.has_error:
            _collect(tree.root_node, folder, found)
    except Unsure:
        # What could not be read may be the rest of the last pipeline, so that one is dropped too.
        found[-1:] = [Pipeline(folder, ";", [[]])]
    return found


def files_read(command: str, folder: str) -> list[str]:
    """The files that `cat`, `sed` and the like are given."""
    paths = (
        os.path.join(pipeline.folder, word)
        for pipeline in pipelines(command, folder)
        for words in pipeline.commands
        if words and words[0] in FILE_READERS
        for word in words[1:]
    )
    return [os.path.realpath(path) for path in paths if os.path.isfile(path)]


def _collect(node: Node, folder: str, found: list[Pipeline]) -> None:
    joiner = ";"
    for part in _flatten(node):
        if isinstance(part, str):
            joiner = part
            continue
        if part[0].type == "subshell":
            if len(part) > 1 or joiner == "|":
                raise Unsure
            _collect(part[0], folder, found)
            found.append(Pipeline(folder, ";", [["true"]]))
            continue
        words = _command_words(part, folder)
        if joiner != "|":
            found.append(Pipeline(folder, joiner))
        found[-1].commands.append(words)
        name = _source(part[0].child_by_field_name("name") or part[0])
        if name in ("cd", "pushd", "popd", "eval", "source", "."):
            folder = _new_folder(words, folder)
        joiner = ";"


def _flatten(node: Node) -> list[str | list[Node]]:
    """Operators and commands in the order written, each command followed by its redirections.

    The grammar attaches a redirection to all of `a && b`, where the shell gives it to `b`.
    """
    parts: list[str | list[Node]] = []
    for child in node.children:
        if child.type in ("list", "pipeline", "redirected_statement", "negated_command"):
            parts += _flatten(child)
        elif child.type in ("&&", "||", "|", "|&", ";"):
            parts.append(child.type.replace("|&", "|"))
        elif child.type.endswith("_redirect") and parts and isinstance(parts[-1], list):
            parts[-1].append(child)
        elif child.type not in ("(", ")", "!", "comment"):
            parts.append([child])
    return parts


def _new_folder(words: list[str], folder: str) -> str:
    if len(words) == 2 and words[1].endswith("/activate"):
        return folder
    if len(words) != 2 or words[0] not in ("cd", "pushd"):
        raise Unsure
    target = os.path.normpath(os.path.join(folder, words[1]))
    if os.path.isdir(target):
        return target
    if folder.endswith(f"/{os.path.normpath(words[1])}"):
        return folder  # Claude Code's shell stays in the folder, and its event already names it.
    raise Unsure


def _command_words(nodes: list[Node], folder: str) -> list[str]:
    command, *redirections = nodes
    if command.type in ("variable_assignment", "declaration_command", "test_command"):
        return []
    if command.type != "command":
        raise Unsure
    try:
        words = [w for node in [*command.children, *redirections] for w in _words(node, folder)]
    except Unsure:
        return []
    while words and (words[0] in _WRAPPERS or words[0] == "timeout"):
        del words[: 2 if words[0] == "timeout" else 1]
    return [os.path.basename(words[0]), *words[1:]] if words else []


def _words(node: Node, folder: str) -> Iterator[str]:
    if node.type == "variable_assignment":
        if _source(node).partition("=")[0] not in _HARMLESS_VARIABLES:
            raise Unsure
    elif node.type == "file_redirect":
        if not _source(node).startswith("2>"):
            raise Unsure
        # The grammar takes the words after a redirection for more destinations.
        for argument in node.children_by_field_name("destination")[1:]:
            yield from _words(argument, folder)
    else:
        for word in _expand_braces(_unquoted(node)):
            yield from _expand_glob(os.path.expanduser(word), folder)


def _expand_braces(word: str) -> list[str]:
    if "{" not in word:
        return [word]
    from truthdeck.core.truths.paths.coverage import MOST_ALTERNATIVES, alternatives

    if len(words := alternatives(word)) >= MOST_ALTERNATIVES:
        raise Unsure
    return words


def _unquoted(node: Node) -> str:
    text = _source(node)
    if node.type in ("command_name", "concatenation"):
        return "".join(map(_unquoted, node.children))
    if node.type == "raw_string":
        return text[1:-1].translate(_QUOTE)
    if node.type == "string" and all(c.type == "string_content" for c in node.named_children):
        return re.sub(r'\\([$`"\\])|\\\n', r"\1", text[1:-1]).translate(_QUOTE)
    if node.type in ("word", "number", "$", "==", "=~"):
        return re.sub(r"\\(.)", lambda escape: escape[1].translate(_QUOTE), text)
    raise Unsure


def _expand_glob(word: str, folder: str) -> list[str]:
    """As in bash, a glob that matches nothing stays as it is."""
    matches = []
    if re.search(r"[*?[]", word) and not word.startswith("-"):
        if "**" in word:  # zsh goes into every folder below, and bash into only one.
            raise Unsure
        pattern = re.sub(f"[{_STAND_INS}]", lambda c: glob.escape(c[0].translate(_UNQUOTE)), word)
        matches = sorted(glob.glob(pattern, root_dir=folder))
    if len(matches) > _MOST_WORDS:
        raise Unsure
    return matches or [word.translate(_UNQUOTE)]


def _source(node: Node) -> str:
    return (node.text or b"").decode()
