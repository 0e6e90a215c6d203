"""Where each value of a YAML text stands, for edits that leave the rest alone."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

import yaml

from truthdeck.core.files.yaml import events

_GAP = re.compile(r"(?:\s|#[^\r\n]*)*")
_PROPERTIES = re.compile(r"(?:[ \t\r\n]*[&!][^\s,\[\]{}]*)*")
_SPACES = re.compile(r"[ \t]*")
_REST_OF_LINE = re.compile(r"[^\r\n]*")


@dataclass(slots=True)
class Node:
    kind: Literal["scalar", "alias", "mapping", "sequence"]
    start: int
    """After any anchor or tag, which an edit thus keeps."""
    end: int
    style: str = ""
    """A scalar's quote or block indicator; `flow` for a collection in brackets."""
    members: list["Member"] = field(default_factory=list)

    @property
    def is_block_collection(self) -> bool:
        return self.kind in ("mapping", "sequence") and self.style != "flow"


@dataclass(slots=True)
class Member:
    """A mapping's key with its value, or a sequence's item with its dash."""

    key: str | None
    start: int
    value: Node


class Outline:
    """The nodes of a text that `parse_yaml` has accepted."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.examples: dict[str, Member] = {}
        """Each key's last use with a value, which shows how this file writes it."""
        self.has_aliases = False
        self._next = events(text)
        while type(event := self._next()) is not yaml.MappingStartEvent:
            pass
        self.root = self._node(event)

    def line_start(self, at: int) -> int:
        newline = self.text.rfind("\n", 0, at)
        return max(newline, self.text.rfind("\r", newline + 1, at)) + 1

    def line_end(self, at: int) -> int:
        return self._past(_REST_OF_LINE, at)

    def column(self, at: int) -> int:
        return at - self.line_start(at)

    def starts_line(self, at: int) -> bool:
        return not self.text[self.line_start(at) : at].strip()

    def ends_line(self, at: int) -> bool:
        """Whether at most a comment follows."""
        return self.text[at : self.line_end(at)].lstrip()[:1] in ("", "#")

    def past_gap(self, at: int) -> int:
        """The next character that is neither white space nor in a comment."""
        return self._past(_GAP, at)

    def past_spaces(self, at: int) -> int:
        return self._past(_SPACES, at)

    def before(self, at: int, characters: str) -> int:
        """The start of the run of `characters` that ends here."""
        while at and self.text[at - 1] in characters:
            at -= 1
        return at

    def _past(self, pattern: re.Pattern[str], at: int) -> int:
        match = pattern.match(self.text, at)
        return match.end() if match else at

    def _node(self, event: Any) -> Node:
        start, end = event.start_mark.index, event.end_mark.index
        kind = type(event)
        if kind is yaml.AliasEvent:
            self.has_aliases = True
            return Node("alias", start, end)
        if event.anchor or event.tag:
            start = self.past_gap(self._past(_PROPERTIES, start))
        if kind is yaml.ScalarEvent:
            if event.style in ("|", ">"):
                end = self.line_end(self.before(end, " \t\r\n"))
            return Node("scalar", min(start, end), end, event.style or "")
        node = Node("mapping" if kind is yaml.MappingStartEvent else "sequence", start, start)
        node.style = "flow" if event.flow_style else ""
        while type(event := self._next()) not in (yaml.MappingEndEvent, yaml.SequenceEndEvent):
            node.members.append(self._member(node, event))
            node.end = node.members[-1].value.end
        if node.style and event.end_mark.index > event.start_mark.index:
            node.end = event.end_mark.index
        return node

    def _member(self, holder: Node, event: Any) -> Member:
        if holder.kind == "sequence":
            start = event.start_mark.index if holder.style else self.past_gap(holder.end)
            return Member(None, start, self._node(event))
        member = Member(event.value, event.start_mark.index, self._node(self._next()))
        value = member.value
        if value.members or (value.kind == "scalar" and value.end > value.start):
            self.examples[event.value] = member
        return member
