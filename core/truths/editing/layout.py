"""Adding members to a YAML collection and taking them out: the lines, dashes and commas."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from truthdeck.core.truths.editing.emit import Emitter
from truthdeck.core.truths.editing.outline import Member, Node, Outline

_BLANK_LINE = re.compile(r"\n[ \t]*\r?\n")
_COMMENT_LINE = re.compile(r"\r?\n([ \t]*)#[^\r\n]*")
_NEXT_COMMENT = re.compile(r"\s*\n([ \t]*)#")
_COMMENT_FOLLOWS = re.compile(r"\s*#")


class Splice(NamedTuple):
    start: int
    end: int
    text: str


class New(NamedTuple):
    """A member to be written. An item of a sequence has no key."""

    key: str | None
    value: Any


Plan = Sequence[Member | New]
"""A collection's members as they are to be. Those that it leaves out go."""


class Layout:
    def __init__(self, outline: Outline, emitter: Emitter) -> None:
        self._outline = outline
        self._emitter = emitter

    def arrange(self, node: Node, key: str | None, plan: Plan) -> Iterator[Splice]:
        """The splices that give the collection under `key` the members of the plan."""
        if len(plan) == len(node.members) and not any(isinstance(each, New) for each in plan):
            return iter(())
        return (self._flow if node.style else self._block)(node, key, plan)

    def takes_block_text(self, at: int) -> bool:
        """Text below a `|` would swallow a comment that follows it."""
        return not _COMMENT_FOLLOWS.match(self._outline.text, at)

    def _block(self, node: Node, key: str | None, plan: Plan) -> Iterator[Splice]:
        outline, first = self._outline, node.members[0]
        kept = [each for each in plan if isinstance(each, Member)]
        column = outline.column(first.start)
        gap = ("\n\n" if self._is_spaced(node) else "\n") + " " * column
        if not kept:
            lines = [self._lines(node, key, new, False) for new in plan if isinstance(new, New)]
            yield Splice(first.start, outline.line_end(first.value.end), gap.join(lines))
        for member in _left_out(node, kept or [first]):
            yield self._without_lines(member, spaced=node.kind == "sequence")
            yield from self._shield_comment(member, kept, column)
        previous = None
        for each in plan if kept else ():
            if isinstance(each, Member):
                previous = each
            elif previous is None:
                yield Splice(kept[0].start, kept[0].start, self._lines(node, key, each, True) + gap)
            else:
                at = self._past_own_comments(previous, column)
                # A member that goes may uncover a comment, so then no text goes below a `|`.
                blocks = self.takes_block_text(at) and len(kept) == len(node.members)
                yield Splice(at, at, gap + self._lines(node, key, each, blocks))

    def _shield_comment(self, gone: Member, kept: list[Member], column: int) -> Iterator[Splice]:
        """Outdent a comment that would otherwise become part of the text below a `|` above it."""
        above = next((each.value for each in reversed(kept) if each.start < gone.start), None)
        while above and above.is_block_collection:
            above = above.members[-1].value
        comment = _NEXT_COMMENT.match(self._outline.text, self._outline.line_end(gone.value.end))
        if above and above.style in ("|", ">") and comment and len(comment[1]) > column:
            yield Splice(*comment.span(1), " " * column)

    def _lines(self, node: Node, key: str | None, new: New, blocks: bool) -> str:
        last = node.members[-1]
        column = self._outline.column(node.members[0].start)
        if new.key is not None:
            return self._emitter.pair(new.key, new.value, column, blocks=blocks)
        inner = column + 2
        if last.value.is_block_collection:
            inner = max(inner, self._outline.column(last.value.members[0].start))
        if last.value.style == "flow" and isinstance(new.value, dict):
            return "- " + self._emitter.inline(key, new.value)
        return self._emitter.item(key, new.value, column, inner, blocks=blocks)

    def _is_spaced(self, node: Node) -> bool:
        """Whether empty lines part the entries of a list. A lone entry says nothing against it."""
        if node.kind != "sequence" or not node.members[-1].value.is_block_collection:
            return False
        if len(node.members) == 1:
            return self._outline.root.members[-1].value is node
        before, last = node.members[-2:]
        return bool(_BLANK_LINE.search(self._outline.text, before.value.end, last.start))

    def _past_own_comments(self, member: Member, column: int) -> int:
        """The end of a member's last line, or of the comments that are indented under it."""
        at = self._outline.line_end(member.value.end)
        while (comment := _COMMENT_LINE.match(self._outline.text, at)) and len(comment[1]) > column:
            at = comment.end()
        return at

    def _without_lines(self, member: Member, *, spaced: bool, end: int = 0) -> Splice:
        outline = self._outline
        end = outline.line_end(end or member.value.end)
        if not outline.starts_line(member.start):
            return Splice(member.start, end, "")
        start = outline.line_start(member.start)
        if spaced:
            return Splice(outline.line_end(outline.before(start, " \t\r\n")), end, "")
        return Splice(max(start - 1 - outline.text.endswith("\r\n", 0, start), 0), end, "")

    def _flow(self, node: Node, key: str | None, plan: Plan) -> Iterator[Splice]:
        outline, last = self._outline, node.members[-1]
        kept = [each for each in plan if isinstance(each, Member)]
        trailing_comma = self._comma(last) is not None
        for member in _left_out(node, kept):
            yield from self._without_flow_member(member, first=member.start < kept[0].start)
        waiting: list[str] = []
        for each, following in pairwise([*plan, None]):
            if isinstance(each, New):
                value = self._emitter.inline(key, each.value, in_flow=True)
                waiting.append(value if each.key is None else self._emitter.in_flow(*each))
            elif each is not None:
                lead = "".join(f"{text},{self._flow_gap(each)}" for text in waiting)
                yield Splice(each.start, each.start, lead)
                yield from self._set_comma(each, following is not None or trailing_comma)
                waiting = []
        if waiting:
            at, gap = self._past_comma(last), self._flow_gap(last)
            if outline.starts_line(last.start) and outline.ends_line(at):
                at = outline.line_end(at)
            yield Splice(at, at, ",".join(gap + text for text in waiting) + "," * trailing_comma)

    def _without_flow_member(self, member: Member, *, first: bool) -> Iterator[Splice]:
        outline, end = self._outline, self._past_comma(member)
        if outline.starts_line(member.start) and outline.ends_line(end):
            yield self._without_lines(member, spaced=False, end=end)
        elif first:
            yield Splice(
                member.start, end if outline.ends_line(end) else outline.past_spaces(end), ""
            )
        elif outline.starts_line(member.start):
            yield Splice(member.start, end, "")
        else:
            yield Splice(outline.before(member.start, " \t"), end, "")

    def _set_comma(self, member: Member, wanted: bool) -> Iterator[Splice]:
        comma = self._comma(member)
        if wanted and comma is None:
            yield Splice(member.value.end, member.value.end, ",")
        elif comma is not None and not wanted:
            yield Splice(comma, comma + 1, "")

    def _comma(self, member: Member) -> int | None:
        at = self._outline.past_gap(member.value.end)
        return at if self._outline.text.startswith(",", at) else None

    def _past_comma(self, member: Member) -> int:
        comma = self._comma(member)
        return member.value.end if comma is None else comma + 1

    def _flow_gap(self, member: Member) -> str:
        outline = self._outline
        if outline.starts_line(member.start):
            return "\n" + outline.text[outline.line_start(member.start) : member.start]
        return " "


def _left_out(node: Node, kept: Sequence[Member]) -> list[Member]:
    starts = {member.start for member in kept}
    return [member for member in node.members if member.start not in starts]
