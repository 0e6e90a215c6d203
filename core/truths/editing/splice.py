"""Making a YAML text say something else by changing as little of it as will do.

A dumper would lose comments, quoting and layout. So the wanted values are compared with the
parsed ones, each difference becomes a splice at the parser's positions, and the result is parsed
again. Nothing is returned that does not read as what was wanted.
"""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from truthdeck.core.errors import FileError
from truthdeck.core.files.yaml import parse_yaml
from truthdeck.core.truths.editing.emit import Emitter, block_body, scalar
from truthdeck.core.truths.editing.layout import Layout, New, Plan, Splice
from truthdeck.core.truths.editing.outline import Member, Node, Outline

# A change under an anchor shows through its aliases. A further pass gives those their old value.
_PASSES = 4
_LINE_BREAK = re.compile(r"\r\n?|\n")
_NARROWEST_WRAP = 80


def rewrite(text: str, document: Any, wanted: Any, path: Path) -> tuple[str, Any, list[Splice]]:
    """Make `text`, which parses as `document`, say `wanted`.

    Returns the new text, what it parses as, and the splices that lead back when applied in order.
    """
    way_back: list[Splice] = []
    for attempt in range(_PASSES):
        if same(document, wanted):
            return text, document, way_back[::-1]
        outline = Outline(text)
        if attempt and not outline.has_aliases:
            break
        splices = sorted(_Difference(outline).of_document(document, wanted), key=lambda s: s[:2])
        for start, end, new in reversed(splices):
            if start == end and not new:
                continue
            new = new.replace("\n", _line_break_near(text, start))
            way_back.append(Splice(start, start + len(new), text[start:end]))
            text = text[:start] + new + text[end:]
        try:
            document = parse_yaml(text, path)
        except FileError:
            break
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


def _line_break_near(text: str, at: int) -> str:
    found = _LINE_BREAK.search(text, at - text.endswith("\r", 0, at)) or _LINE_BREAK.search(text)
    return found[0] if found else "\n"


class _Difference:
    """The splices between what a text says and what it should."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._emitter = Emitter(self._outline)
        self._layout = Layout(self._outline, self._emitter)
        self._splices: list[Splice] = []

    def of_document(self, old: Any, new: Any) -> list[Splice]:
        root = self._outline.root
        self._splices += self._layout.arrange(root, None, self._mapping(root, old, new))
        return self._splices

    def _mapping(self, node: Node, old: dict[str, Any], new: dict[str, Any]) -> Plan:
        members = {member.key: member for member in node.members}
        # Each new key follows the key that precedes it in `new`. Merged keys have no such place.
        following: dict[str | None, list[New]] = {}
        previous = node.members[-1].key if "<<" in members else None
        for key in [*new, *(key for key in old if key not in new)]:
            if key in members:
                previous = key if new.get(key) is not None else previous
            elif not same(old.get(key), new.get(key)):
                # A key that came through `<<` is overridden, with null if it is to go.
                following.setdefault(previous, []).append(New(key, new.get(key)))
        plan: list[Member | New] = [*following.get(None, ())]
        for member in node.members:
            key = member.key or ""
            if key not in old or same(old[key], new.get(key)):
                plan.append(member)
            elif new.get(key) is not None:
                in_place = self._change(node, member, key, old[key], new[key])
                plan.append(member if in_place else New(key, new[key]))
            plan += following.get(key, ())
        return plan

    def _sequence(self, node: Node, key: str | None, old: list[Any], new: list[Any]) -> Plan:
        plan: list[Member | New] = []
        for was, at in _paired(old, new):
            member = None if was is None else node.members[was]
            if was is None or member is None:
                plan.append(New(None, new[at]))
            elif same(old[was], new[at]) or self._change(node, member, key, old[was], new[at]):
                plan.append(member)
            else:
                plan.append(New(None, new[at]))
        return plan

    def _change(self, holder: Node, member: Member, key: str | None, old: Any, new: Any) -> bool:
        """Change a member's value where it stands. False if the member must be written anew."""
        node, earlier = member.value, len(self._splices)
        plan: Plan = ()
        if node.kind == "mapping" and isinstance(new, dict):
            plan = self._mapping(node, old, new)
        elif node.kind == "sequence" and isinstance(new, list):
            plan = self._sequence(node, key, old, new)
        keeps_some = any(isinstance(each, Member) for each in plan)
        if (keeps_some and self._is_whole(node)) or (plan and node.is_block_collection):
            self._splices += self._layout.arrange(node, key, plan)
            return True
        # Whatever was planned inside the value is overtaken by what follows.
        del self._splices[earlier:]
        if node.style in ("|", ">"):
            return isinstance(new, str) and self._change_block_text(node, new)
        if node.is_block_collection or not self._has_place(holder, member):
            return False
        self._splices += self._replace(holder, member, key, new)
        return True

    def _is_whole(self, node: Node) -> bool:
        """False for the mapping that `[key: value]` implies, which has no room for a second key."""
        return node.kind != "mapping" or self._outline.text.startswith("{", node.start)

    def _has_place(self, holder: Node, member: Member) -> bool:
        """False for a key that stands without a colon, as in `{key}`."""
        node, text = member.value, self._outline.text
        return holder.kind == "sequence" or ":" in text[member.start : node.start]

    def _replace(self, holder: Node, member: Member, key: str | None, new: Any) -> Iterator[Splice]:
        outline, node = self._outline, member.value
        in_flow = holder.style == "flow"
        if member.key is not None and not in_flow and outline.starts_line(member.start):
            at = outline.line_end(node.end)
            blocks = self._layout.takes_block_text(at)
            column = outline.column(member.start)
            below = self._emitter.below(member.key, new, column, blocks=blocks)
            if below and not node.members:
                yield Splice(outline.before(node.start, " \t"), node.end, "")
                yield Splice(at, at, below)
                return
        is_empty = node.start == node.end
        if isinstance(new, str) and node.kind == "scalar" and not is_empty:
            written = scalar(new, node.style, in_flow=in_flow)
        else:
            written = self._emitter.inline(key, new, in_flow=in_flow)
        touches = is_empty and not outline.text[node.start - 1].isspace()
        yield Splice(node.start, node.end, " " * touches + written)

    def _change_block_text(self, node: Node, new: str) -> bool:
        """Keep the `|` or `>` with its comment, the indentation and about the width."""
        start = self._outline.line_end(node.start)
        header, body = self._outline.text[node.start : start], self._outline.text[start : node.end]
        lines = [line for line in _LINE_BREAK.split(body) if line.strip()]
        if not lines or re.match(r"\S*\d", header):
            return False
        indent = len(lines[0]) - len(lines[0].lstrip(" "))
        written = block_body(new, node.style, indent, max(_NARROWEST_WRAP, *map(len, lines)))
        if written is not None:
            self._splices.append(Splice(start, node.end, written))
        return written is not None


def _paired(old: list[Any], new: list[Any]) -> Iterator[tuple[int | None, int]]:
    """Each position of `new`, with the position in `old` of the item that it carries on, if any."""
    if len(old) == len(new) and sum(a != b for a, b in zip(old, new, strict=True)) <= 1:
        yield from enumerate(range(len(new)))
        return
    matcher = SequenceMatcher(None, list(map(repr, old)), list(map(repr, new)), autojunk=False)
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        for offset, at in enumerate(range(new_start, new_end)):
            yield (old_start + offset if old_start + offset < old_end else None), at
