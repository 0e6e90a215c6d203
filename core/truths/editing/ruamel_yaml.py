"""Use ruamel.yaml to locate values in a YAML text, and to serialise new values.

A whole round trip is not used. It is 11 times slower than reading, and it moves comments and
changes wrapping, `null`, `---` and line ends in text that the edit never touched.
"""

import io
import json
import re
import textwrap
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import (
    DoubleQuotedScalarString,
    FoldedScalarString,
    LiteralScalarString,
    SingleQuotedScalarString,
)

_WIDTH = 80
_ROW = re.compile(rf".{{1,{_WIDTH}}}$|.{{0,{_WIDTH}}}\S (?=\S)|.+?\S (?=\S)|.+")
_SPACE_AND_COMMENTS = re.compile(r"(?:\s|#[^\r\n]*)*")
_ANCHOR_AND_TAG = re.compile(r"(?:\s*[&!][^\s,\[\]{}]*)*")
# YAML 1.1 parsers take these for booleans or numbers. ruamel.yaml, at 1.2, would not quote them.
_TYPED = re.compile(r"y|n|yes|no|on|off|[-+]?[\d_.:]+(?:e[-+]?\d+)?|=|<<", re.IGNORECASE)
_NEEDS_ESCAPE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_WRITTEN_LIKE = {"last_verified": "last_updated", "superseded_by": "id", "rationale": "statement"}


@dataclass(slots=True)
class Node:
    """A value's place in the text. It starts after any anchor or tag, so an edit keeps those."""

    start: int
    end: int
    style: str
    """A scalar's quote, `|` or `>`; `*` for an alias; `block` or `flow` for a collection."""
    is_mapping: bool = False
    members: list["Node"] = field(default_factory=list)
    key: str | None = None
    lead: int = 0
    """Where its key or its dash starts."""


class Document:
    """A YAML text with a mapping at its top, and the style in which it is written."""

    def __init__(self, text: str, *, block_text: bool) -> None:
        """`block_text` says whether new text may be written below a `|` or `>`."""
        self.text = text
        self._block_text = block_text
        self._is_json = bool(re.match(r'\s*\{\s*"', text))
        self._examples: dict[str, Node] = {}
        """Each key's last use at its outermost level, which new values of that key imitate."""
        self._indents = {"mapping": 2, "sequence": 4, "offset": 2}
        # Our reader takes a tab for a space between tokens; ruamel.yaml refuses it.
        self._events = iter(YAML(typ="safe", pure=True).parse(text.replace("\t", " ")))
        self.root = self._node(next(e for e in self._events if type(e) is events.MappingStartEvent))

    def column(self, at: int) -> int:
        return at - 1 - max(self.text.rfind("\n", 0, at), self.text.rfind("\r", 0, at))

    def past(self, pattern: re.Pattern[str], at: int) -> int:
        match = pattern.match(self.text, at)
        return match.end() if match else at

    def _node(self, event: Any) -> Node:
        start, end = event.start_mark.index, event.end_mark.index
        if type(event) is events.AliasEvent:
            return Node(start, end, "*")
        if event.anchor or event.ctag:
            start = self.past(_SPACE_AND_COMMENTS, self.past(_ANCHOR_AND_TAG, start))
        if type(event) is events.ScalarEvent:
            if event.style in ("|", ">"):
                end = start + len(re.sub(r"[\r\n]\s*\Z", "", self.text[start:end]))
            return Node(min(start, end), end, event.style or "")
        is_mapping = type(event) is events.MappingStartEvent
        node = Node(start, start, "flow" if event.flow_style else "block", is_mapping)
        while not isinstance(event := next(self._events), events.CollectionEndEvent):
            node.members.append(self._member(node, event))
            node.end = node.members[-1].end
        if node.style == "flow" and event.end_mark.index > event.start_mark.index:
            node.end = event.end_mark.index
        return node

    def _member(self, holder: Node, event: Any) -> Node:
        member = self._node(next(self._events) if holder.is_mapping else event)
        member.lead = event.start_mark.index
        if not holder.is_mapping:
            if holder.style == "block":
                member.lead = self.past(_SPACE_AND_COMMENTS, holder.end)
            return member
        member.key = event.value
        if member.start == member.end:  # An empty value is reported at the next token.
            member.start = member.end = self.past(re.compile(r"\s*:"), event.end_mark.index)
        elif member.members or member.style not in ("flow", "*"):
            known = self._examples.get(event.value, member)
            if self.column(member.lead) <= self.column(known.lead):
                self._examples[event.value] = member
        if member.style == "block":
            first = member.members[0]
            step = self.column(first.lead) - self.column(member.lead)
            if member.is_mapping:
                self._indents["mapping"] = step
            else:
                inner = self.column(first.start) - self.column(first.lead)
                self._indents |= {"offset": step, "sequence": step + max(inner, 2)}
        return member

    def write_member(
        self, key: str | None, value: Any, like: Node | None, under: str | None
    ) -> str:
        """`key: value`, or `- value` without a key, at column 0. `under` is the holder's key."""
        styled = self._styled(value, key or under, like)
        return self._dump([styled] if key is None else {_scalar(key): styled})

    def write_flow(self, key: str | None, value: Any, like: Node | None, under: str | None) -> str:
        """The same on one line, for a collection in brackets, and without a dash."""
        if self._is_json:
            written = json.dumps([value] if key is None else {key: value}, ensure_ascii=False)
            return _NEEDS_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", written[1:-1])
        styled = self._styled(value, key or under, like, flow=True)
        holder = CommentedMap({_scalar("k" if key is None else key, flow=True): styled})
        holder.fa.set_flow_style()
        return self._dump(holder)[1:-1].removeprefix("k: " if key is None else "")

    def _dump(self, value: Any) -> str:
        yaml, stream = YAML(), io.StringIO()
        yaml.width = 1 << 30
        yaml.indent(**self._indents)
        yaml.representer.add_representer(
            type(None), lambda writer, _: writer.represent_scalar("tag:yaml.org,2002:null", "null")
        )
        yaml.dump(value, stream)
        return textwrap.dedent(stream.getvalue()).removesuffix("...\n").removesuffix("\n")

    def _styled(self, value: Any, key: str | None, like: Node | None, flow: bool = False) -> Any:
        """A value in ruamel.yaml's round-trip types, with the quotes and brackets of `like`."""
        for name in (key or "", _WRITTEN_LIKE.get(key or "", "")):
            like = like or self._examples.get(name)
        if isinstance(value, str):
            style = like.style if like else ""
            return (self._block_text and not flow and _block(value, style)) or _scalar(
                value, style, flow
            )
        if value is None:
            return None
        flow = flow or (like.style == "flow" if like else key == "tags")
        styled: CommentedMap | CommentedSeq
        if isinstance(value, dict):
            pairs = (
                (_scalar(k, flow=flow), self._styled(v, k, None, flow)) for k, v in value.items()
            )
            styled = CommentedMap(pairs)
        else:
            item = like.members[-1] if like and like.members else None
            styled = CommentedSeq([self._styled(each, None, item, flow) for each in value])
        if flow:
            styled.fa.set_flow_style()
        return styled


def _block(value: str, style: str) -> Any:
    """Text below a `|` or `>`, if it has that style, several lines or one long one."""
    if _NEEDS_ESCAPE.search(value) or value != value.strip() or len(value.split()) < 2:
        return None
    if "\n" in value or style == "|":
        return LiteralScalarString(value)
    if style == ">" or (not style and len(value) > _WIDTH):
        folded = FoldedScalarString(value)
        folded.fold_pos = [row.end() - 1 for row in _ROW.finditer(value)][:-1]
        return folded
    return None


def _scalar(value: str, style: str = "", flow: bool = False) -> Any:
    if style == '"' or "\n" in value or _NEEDS_ESCAPE.search(value):
        return DoubleQuotedScalarString(value)
    if style == "'":
        return SingleQuotedScalarString(value)
    with suppress(ValueError):
        if (day := date.fromisoformat(value)).isoformat() == value:
            return day
    is_unsafe = _TYPED.fullmatch(value) or (flow and re.search("[:?]", value))
    return DoubleQuotedScalarString(value) if is_unsafe else value
