"""Parse a Markdown file into passages of text, without its code samples and our own block."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.front_matter import front_matter_plugin

from truthdeck.core.text import one_line

_PARSER = MarkdownIt().enable("table").use(front_matter_plugin)
_OUR_BLOCK = "<!-- truthdeck:"
# Prompts often wrap Markdown in XML tags, which would turn all of it into one HTML block.
_TAG_LINES = re.compile(
    r"^ *<(\w*example\w*)\b[^<>]*>$.{0,5000}?</\1>|^ *</?\w[^<>\n]*> *$", re.M | re.S
)
# Cursor writes `globs: **/*`, which is not valid YAML.
_FIELD = re.compile(r"^([\w-]+):(.*(?:\n[ -].*)*)", re.M)


@dataclass
class Passage:
    """A heading, a paragraph, a list item or a table row."""

    kind: str
    lines: list[str]
    """As plain text, in which code spans keep their backticks."""
    line: int
    last_line: int
    headings: tuple[str, ...]
    """The headings above it, the outermost first."""
    items: list["Passage"] = field(default_factory=list)
    """The list that is nested in it, or that follows it."""

    @property
    def text(self) -> str:
        return one_line(" ".join(self.lines))

    def with_items(self) -> Iterator["Passage"]:
        yield self
        for item in self.items:
            yield from item.with_items()


@dataclass
class Document:
    front_matter: dict[str, str] = field(default_factory=dict)
    front_matter_end: int = 0
    passages: list[Passage] = field(default_factory=list)


@dataclass(frozen=True)
class Rule:
    """A rule or a decision, in its source's words."""

    statement: str
    line: int
    last_line: int
    score: int
    """Higher for what reads more like a rule."""
    section: str = ""
    rationale: str = ""


def parse_document(text: str) -> Document:
    text = _TAG_LINES.sub(lambda tag: "\n" * tag[0].count("\n"), text.replace("\r\n", "\n"))
    document, is_ours = Document(), False
    headings: dict[str, str] = {}
    for node in SyntaxTreeNode(_PARSER.parse(text)).children:
        if node.type == "front_matter":
            fields = _FIELD.findall(node.content)
            document.front_matter = {key.lower(): value.strip("\"'>| \n") for key, value in fields}
            document.front_matter_end = node.map[1] if node.map else 0
        elif node.type == "html_block" and _OUR_BLOCK in node.content:
            is_ours = node.content.rpartition(_OUR_BLOCK)[2].startswith("begin")
        elif not is_ours:
            if node.type == "heading":
                headings = {tag: title for tag, title in headings.items() if tag < node.tag}
            _add(node, document.passages, tuple(headings.values()))
            if node.type == "heading":
                headings[node.tag] = document.passages[-1].text
    return document


def _add(node: SyntaxTreeNode, passages: list[Passage], headings: tuple[str, ...]) -> None:
    start, end = node.map or (0, 0)
    if node.type in ("heading", "paragraph"):
        lines = _plain(node.children[0]).split("\n")
        passages.append(Passage(node.type, lines, start + 1, end, headings))
    elif node.type == "tr":
        cells = filter(None, (_plain(cell.children[0]) for cell in node.children))
        passages.append(Passage("row", [": ".join(cells)], start + 1, end, headings))
    elif node.type in ("bullet_list", "ordered_list"):
        follows_text = passages and passages[-1].kind == "paragraph"
        items = passages[-1].items if follows_text else passages
        for child in node.children:
            inner: list[Passage] = []
            _add(child, inner, headings)
            if inner:
                inner[0].kind = "item"
            items += inner
    else:
        for child in node.children:
            _add(child, passages, headings)


def _plain(node: SyntaxTreeNode) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    if node.type == "code_inline":
        return f"`{node.content}`"
    if node.type == "image" or node.content.startswith("<!--"):
        return ""
    inner = "".join(map(_plain, node.children)) if node.children else node.content
    # `__init__.py` parses as bold text.
    return f"__{inner}__" if node.markup == "__" and " " not in inner else inner
