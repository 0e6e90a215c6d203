"""Build styled text that is safe to show.

Textual reads a plain `str` as markup and passes escape sequences on to the terminal, so anything
from a file, a name or a model goes through `text` or `line`.
"""

from collections.abc import Iterable

from textual.content import Content, Span

from truthdeck.core.text import one_line, printable

GOOD = "$success"
WARN = "$warning"
BAD = "$error"
ACCENT = "$primary"
INFO = "$secondary"
MUTED = "$text-muted"
HEADING = "bold $text-muted"
KEY = "bold $primary"
MATCH = "bold underline $accent"

Part = str | tuple[str, str] | Content
"""Plain text, text with a style, or text that is already safe."""


def text(*parts: Part) -> Content:
    """Parts joined end to end. Line feeds are kept, and offsets into the text stay valid."""
    return Content("").join(_safe(part) for part in parts)


def line(value: str, style: str = "") -> Content:
    """Any text, as one line."""
    return text((one_line(value), style))


def lines(*rows: Part | None) -> Content:
    """One row a line, leaving out those that are None."""
    return joined("\n", (row for row in rows if row is not None))


def joined(separator: Part, parts: Iterable[Part]) -> Content:
    return _safe(separator).join(_safe(part) for part in parts)


def offer(key: str, effect: str) -> Content:
    """A key and what it does, as in `v verify`."""
    return text((key, KEY), (f" {effect}", MUTED))


def sentence(message: str) -> str:
    """A message with its first letter in upper case."""
    return message[:1].upper() + message[1:]


def marked(content: Content, spans: Iterable[tuple[int, int]], style: str = MATCH) -> Content:
    """Content with the given (start, end) character ranges highlighted."""
    return content.add_spans([Span(start, end, style) for start, end in spans])


def fitted(content: Content, width: int) -> Content:
    """One line cut or padded to exactly `width` cells."""
    if width <= 0:
        return Content("")
    if content.cell_length > width:
        content = content.truncate(width, ellipsis=True)
    return content.pad_right(width - content.cell_length)


def spread(left: Content, right: Content, width: int) -> Content:
    """One line with `right` at its right edge. `left` is cut if there is no room."""
    return fitted(left, width - right.cell_length - 1) + " " + right


def hanging(prefix: Content, body: Content, width: int) -> Content:
    """`body` wrapped to `width` after `prefix`, with its later lines indented to match."""
    indent = prefix.cell_length
    return prefix + Content("\n" + " " * indent).join(body.wrap(max(width - indent, 8)))


def flowed(items: Iterable[Content], width: int) -> Content:
    """Items side by side, going on to a new line between items and never inside one."""
    rows: list[Content] = []
    for item in items:
        if rows and rows[-1].cell_length + 2 + item.cell_length <= width:
            rows[-1] += "  " + item
        else:
            rows.append(item)
    return lines(*rows)


def _safe(part: Part) -> Content:
    if isinstance(part, Content):
        return part
    value, style = part if isinstance(part, tuple) else (part, "")
    value = printable(value.replace("\t", " "))
    return Content.styled(value, style) if style else Content(value)
