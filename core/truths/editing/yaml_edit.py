"""Editing a YAML text so that it holds new values, while all other bytes stay as they are.

The wanted values are compared with the parsed ones, and only what differs is written again. The
result is parsed once more, and refused unless it reads as intended.
"""

import re
import uuid
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from rapidfuzz.distance import Levenshtein
from ruamel.yaml.error import YAMLError

from truthdeck.core.errors import FileError
from truthdeck.core.files.yaml import Seq, parse_yaml
from truthdeck.core.truths.editing.ruamel_yaml import Document, Node

# A change under an anchor shows through its aliases. A further pass gives those their old value.
_PASSES = 4
_GONE = object()
_LINE = re.compile("[^\r\n\x85\u2028\u2029]*(?:\r\n|.|\n)")
_LINE_BREAK = re.compile(r"\r\n?|\n")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_COMMA_AND_COMMENT = re.compile(r"(?:((?:\s|#[^\r\n]*[\r\n])*),)?((?:[ \t]*#[^\r\n]*)?)")


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def rewrite(text: str, document: Any, wanted: Any, path: Path) -> tuple[str, Any, list[Splice]]:
    """Make `text`, which parses as `document`, hold `wanted`.

    Returns the new text, what it parses as, and the splices that undo the change, in order.
    """
    # Text below a `|` can swallow a comment that follows it. The second try uses quotes instead.
    for block_text in (True, False):
        after, parsed = text, document
        try:
            for _ in range(_PASSES):
                if same(parsed, wanted):
                    return after, parsed, _splices(after, text)
                if after is not text and not re.search(r"[\s\[,]&\S", text):
                    break
                after = _edited(after, parsed, wanted, block_text)
                parsed = parse_yaml(after, path)
        except (FileError, YAMLError):
            continue
    raise FileError(
        path,
        "was left as it is: this change cannot be made without disturbing other text"
        " (an anchor that other entries use, perhaps); make it in an editor",
    )


def spliced(text: str, splices: Iterable[Splice]) -> str:
    for start, end, new in splices:
        text = text[:start] + new + text[end:]
    return text


def same(one: Any, other: Any) -> bool:
    """Whether two parsed values mean the same: null is absent, and final space does not count."""
    if one == other:
        return True
    if isinstance(one, dict) and isinstance(other, dict):
        return all(same(one.get(key), other.get(key)) for key in one.keys() | other.keys())
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return isinstance(one, str) and isinstance(other, str) and one.rstrip() == other.rstrip()


def _splices(text: str, wanted: str) -> list[Splice]:
    old, new = text.splitlines(keepends=True), wanted.splitlines(keepends=True)
    at = [0, *accumulate(map(len, old))]
    return [
        Splice(at[step.src_start], at[step.src_end], "".join(new[step.dest_start : step.dest_end]))
        for step in reversed(list(Levenshtein.opcodes(old, new, score_hint=64)))
        if step.tag != "equal"
    ]


def _edited(text: str, old: Any, new: Any, block_text: bool) -> str:
    """One pass. ruamel.yaml is slow, so each run of unchanged entries is set aside meanwhile."""
    lines, aside = _LINE.findall(text + "\n"), {}
    old, new = dict(old), dict(new)
    for key, entries in old.items():
        if isinstance(entries, Seq) and isinstance(new.get(key), list):
            old[key], new[key] = list(entries), list(new[key])
            for run in reversed(list(_unchanged_runs(entries, new[key], lines))):
                first, stop = entries.lines[run.start] - 1, entries.lines[run.stop] - 1
                mark = uuid.uuid4().hex
                stand_in = f"{lines[first].partition('-')[0]}- {mark}{_line_break(lines[first], 0)}"
                aside[stand_in] = "".join(lines[first:stop])
                lines[first:stop] = [stand_in, *[""] * (stop - first - 1)]
                old[key][run.start : run.stop] = new[key][run.start : run.stop] = [mark]
    text = _Editor(Document("".join(lines)[:-1], block_text=block_text)).edited(old, new)
    for stand_in, original in aside.items():
        text = text.replace(stand_in, original)
    return text


def _unchanged_runs(old: Seq, new: list[Any], lines: list[str]) -> Iterator[range]:
    """The last unchanged entry before a change is left out, to show the file's style."""

    def is_unchanged(at: int) -> bool:
        starts_line = lines[old.lines[at] - 1].lstrip(" ").startswith("- ")
        return starts_line and old[at] == new[at]

    for unchanged, group in groupby(range(min(len(old), len(new))), is_unchanged):
        if unchanged and len(positions := list(group)) > 2:
            yield range(positions[0], positions[-2])


def _line_break(text: str, at: int) -> str:
    found = _LINE_BREAK.search(text, at) or _LINE_BREAK.search(text)
    return found[0] if found else "\n"


class _Member(NamedTuple):
    """A member of a collection. An added one has no node, and a removed one is `_GONE`."""

    node: Node | None
    key: str | None
    old: Any
    new: Any


class _Editor:
    """Builds the new text of each collection from the old text of its unchanged members."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._text = document.text

    def edited(self, old: Any, new: Any) -> str:
        root = self._document.root
        written, end = self._collection(root, None, list(_members(root, old, new)))
        return self._text[: root.start] + written + self._text[end:]

    def _collection(self, node: Node, key: str | None, members: list[_Member]) -> tuple[str, int]:
        """The collection's new text, and where its old text ends."""
        return (self._block if node.style == "block" else self._flow)(node, key, members)

    def _block(self, node: Node, key: str | None, members: list[_Member]) -> tuple[str, int]:
        document, text, at = self._document, self._text, node.members[0].lead
        column, line_break = document.column(at), _line_break(text, at)
        own_comments = re.compile(rf"[^\r\n]*(?:(?:\r\n?|\n) {{{column + 1},}}#[^\r\n]*)*")
        gap = line_break * (2 if self._is_spaced(node) else 1) + " " * column
        pieces, like = [], None if node.is_mapping else node.members[-1]
        for member in members:
            if member.node is None:
                written = document.write_member(member.key, member.new, like, key)
                pieces.append(gap + self._indented(written, at, column))
                continue
            before = gap if at == member.node.lead else text[at : member.node.lead]
            if member.new is _GONE:
                end = document.past(_REST_OF_LINE, member.node.end)
                written, before = "", before.rstrip()
            else:
                written, end = self._member(node, member, key)
            at = document.past(own_comments, end)
            kept = text[end:at]
            if not written:  # An outdented comment cannot become part of a `|` text above it.
                before, kept = (re.sub("(?<=[\r\n]) +", " " * column, s) for s in (before, kept))
            pieces.append(before + written + kept)
        return text[node.start : node.members[0].lead] + "".join(pieces).lstrip(), at

    def _is_spaced(self, node: Node) -> bool:
        """Whether entries have empty lines between them, as a registry's second entry gets."""
        if node.is_mapping or node.members[-1].style != "block":
            return False
        if len(node.members) == 1:
            return self._document.root.members[-1] is node
        between = self._text[node.members[-2].end : node.members[-1].lead]
        return bool(re.search(r"\n[ \t]*\r?\n", between))

    def _flow(self, node: Node, key: str | None, members: list[_Member]) -> tuple[str, int]:
        document, text, last = self._document, self._text, node.members[-1]
        indent = text[last.lead - document.column(last.lead) : last.lead]
        next_line = _line_break(text, last.lead) + re.sub(r"\S", " ", indent)
        gap = " " if indent.strip() else next_line
        at, comma = node.start + 1, False
        pieces: list[tuple[str, str, str]] = []
        for member in members:
            if member.node is None:
                like = None if node.is_mapping else last
                pieces.append((gap, document.write_flow(member.key, member.new, like, key), ""))
                continue
            before = text[at : member.node.lead] if member.node is not node.members[0] else gap
            after = _COMMA_AND_COMMENT.match(text, member.node.end)
            assert after
            at, comma = after.end(), after[1] is not None
            if member.new is not _GONE:
                body = self._member(node, member, key)[0]
                pieces.append((before, body + (after[1] or ""), after[2]))
            elif "#" in before:
                pieces.append((before.rstrip(), "", ""))
        written, comment = text[node.start : node.members[0].lead], False
        final = max(number for number, (_, body, _) in enumerate(pieces) if body)
        for number, (before, body, after_comma) in enumerate(
            [*pieces, (text[at : node.end], "", "")]
        ):
            if comment and not _LINE_BREAK.match(before.lstrip(" \t")):
                before = next_line + before.lstrip(" \t")
            separator = "," if body and (number < final or comma) else ""
            written += (before if number else before.lstrip()) + body + separator + after_comma
            comment = bool(after_comma or not body)
        return written, node.end

    def _member(self, holder: Node, member: _Member, under: str | None) -> tuple[str, int]:
        """A kept member's text from its key or dash on, and where its old text ends."""
        document, text, (node, key, old, new) = self._document, self._text, member
        assert node
        head = text[node.lead : node.start]
        if same(old, new):
            return text[node.lead : node.end], node.end
        # The mapping that `[key: value]` implies has no room for a second key.
        is_whole = node.style == "block" or text[node.start : node.start + 1] in ("[", "{")
        if node.members and is_whole and new and isinstance(new, dict if node.is_mapping else list):
            written, end = self._collection(node, key or under, list(_members(node, old, new)))
            return head + written, end
        like = node if node.end > node.start and node.style not in ("block", "flow") else None
        if holder.style == "flow":
            if node.start == node.end:
                return document.write_flow(key, new, like, under), node.end
            return head + document.write_flow(None, new, like, key or under), node.end
        column, end = document.column(node.lead), document.past(_REST_OF_LINE, node.end)
        first, *rest = document.write_member(key, new, like, under).split("\n")
        comment = text[node.end : end] if node.style != "block" else ""
        if node.style in ("|", ">"):
            header = text[node.start : document.past(_REST_OF_LINE, node.start)]
            comment = re.sub(r"^\S+", "", header)
        elif like and not rest and key is not None:
            value = document.write_member("k", new, like, under).removeprefix("k: ")
            first = head + value
        return self._indented("\n".join([first + comment, *rest]), node.lead, column, first), end

    def _indented(self, written: str, near: int, column: int, first: str = "") -> str:
        rest = re.sub(r"\n(?!\n)", "\n" + " " * column, written[len(first) :])
        return first + rest.replace("\n", _line_break(self._text, near))


def _members(node: Node, old: Any, new: Any) -> Iterator[_Member]:
    """Each member that the collection has or is to have, in the order of the text."""
    if not node.is_mapping:
        for step in Levenshtein.opcodes(list(map(repr, old)), list(map(repr, new))):
            olds, news = range(step.src_start, step.src_end), range(step.dest_start, step.dest_end)
            for was, now in zip_longest(olds, news):
                value = _GONE if now is None else new[now]
                if was is None:
                    yield _Member(None, None, None, value)
                else:
                    yield _Member(node.members[was], None, old[was], value)
        return
    present = {member.key for member in node.members}
    # Each new key follows the key that precedes it in `new`. Merged keys have no such place.
    added: dict[str | None, list[_Member]] = {}
    previous = node.members[-1].key if "<<" in present else None
    for key in {**new, **old}:
        if key in present:
            previous = key
        elif not same(old.get(key), new.get(key)):
            # A key that came through `<<` is overridden, with null if it is to go.
            added.setdefault(previous, []).append(_Member(None, key, None, new.get(key)))
    yield from added.get(None, ())
    for member in node.members:
        was, now = old.get(member.key), new.get(member.key)
        yield _Member(member, member.key, was, _GONE if now is None and was is not None else now)
        yield from added.get(member.key, ())
