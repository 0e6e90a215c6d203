"""New YAML text, written the way the file around it is."""

import json
import re
import textwrap
from pathlib import Path
from typing import Any

import yaml

from truthdeck.core.errors import FileError
from truthdeck.core.files.yaml import parse_yaml
from truthdeck.core.truths.editing.outline import Outline

_WIDTH = 100
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
# Other readers take these for numbers or booleans, though PyYAML's resolver does not.
_TYPED_ELSEWHERE = re.compile(r"[-+]?(?:[\d_.]+(?:e[-+]?\d+)?|0o\d+)|[yn]", re.IGNORECASE)
_NEEDS_ESCAPE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff\ud800-\udfff]")
_SHORT_LISTS = frozenset({"tags"})
_WRITTEN_LIKE = {"last_verified": "last_updated", "superseded_by": "id", "rationale": "statement"}


def scalar(value: str, style: str = "", *, in_flow: bool = False) -> str:
    """Text on one line, in `style` if that can hold it, else in double quotes."""
    if not _NEEDS_ESCAPE.search(value):
        if style == "'":
            return "'" + value.replace("'", "''") + "'"
        if style != '"' and _can_be_plain(value, in_flow):
            return value
    quoted = json.dumps(value, ensure_ascii=False)
    return _NEEDS_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", quoted)


def block_body(value: str, style: str, indent: int, width: int = _WIDTH) -> str | None:
    """The lines below a `|` or `>`, each after a line break; None if they cannot hold the text."""
    value = value.rstrip()
    if not value or _NEEDS_ESCAPE.search(value.replace("\n", "")):
        return None
    lines = value.split("\n")
    if style == ">":
        wrap = textwrap.TextWrapper(
            max(width - indent, 20), break_long_words=False, break_on_hyphens=False
        ).wrap
        # Folding joins lines, and takes an empty one for a break.
        lines = [part for line in lines for part in (*wrap(line), "")][:-1]
    body = "".join(f"\n{' ' * indent}{line}" if line else "\n" for line in lines)
    return body if _reads_as(f"k: {style}-{body}\n", {"k": value}) else None


def _can_be_plain(value: str, in_flow: bool) -> bool:
    tag = yaml.resolver.Resolver().resolve(yaml.ScalarNode, value, (True, False))  # type: ignore[no-untyped-call]
    typed = not tag.endswith(":str") or _TYPED_ELSEWHERE.fullmatch(value)
    if (typed and not _DAY.fullmatch(value)) or (in_flow and re.search(r"[,:?\[\]{}]", value)):
        return False
    return _reads_as(f"k: {value}\n", {"k": value})


def _reads_as(text: str, expected: Any) -> bool:
    try:
        return bool(parse_yaml(text, Path()) == expected)
    except FileError:
        return False


class Emitter:
    """Writes values with the quotes, brackets and indentation that their keys have elsewhere."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        # A registry that is JSON stays JSON.
        self._json = bool(re.match(r'\s*\{\s*"', outline.text))

    def in_flow(self, key: str | None, value: Any) -> str:
        """A member of a collection in brackets."""
        written = self.inline(key, value, in_flow=True)
        return written if key is None else f"{self._key(key, in_flow=True)}: {written}"

    def inline(self, key: str | None, value: Any, *, in_flow: bool = False) -> str:
        if isinstance(value, dict):
            return "{" + ", ".join(self.in_flow(k, v) for k, v in value.items()) + "}"
        if isinstance(value, list):
            return "[" + ", ".join(self.inline(key, each, in_flow=True) for each in value) + "]"
        return "null" if value is None else scalar(value, self._quote(key), in_flow=in_flow)

    def pair(self, key: str, value: Any, column: int, *, blocks: bool) -> str:
        """A member of a block mapping. `blocks` says whether text may stand below a `|`."""
        below = self.below(key, value, column, blocks=blocks)
        if below is None and blocks and isinstance(value, str):
            below = self._block_text(key, value, column)
        return f"{self._key(key)}:{below or ' ' + self.inline(key, value)}"

    def item(self, key: str | None, value: Any, column: int, inner: int, *, blocks: bool) -> str:
        """A member of a block sequence, with its dash at `column` and its content at `inner`."""
        dash = "-".ljust(inner - column)
        if not (isinstance(value, dict) and value):
            return dash + self.inline(key, value)
        pairs = (self.pair(k, v, inner, blocks=blocks) for k, v in value.items())
        return dash + f"\n{' ' * inner}".join(pairs)

    def below(self, key: str, value: Any, column: int, *, blocks: bool) -> str | None:
        """A collection as lines below its key, or None if it belongs on the key's line."""
        if not value or not isinstance(value, dict | list) or self._in_brackets(key, value):
            return None
        if isinstance(value, dict):
            at = column + self._step("mapping", key)
            members = [self.pair(k, v, at, blocks=blocks) for k, v in value.items()]
        else:
            at = column + self._step("sequence", key)
            members = [self.item(key, each, at, at + 2, blocks=blocks) for each in value]
        return "".join(f"\n{' ' * at}{member}" for member in members)

    def _block_text(self, key: str, value: str, column: int) -> str | None:
        example = self._outline.examples.get(key)
        style = example.value.style if example else ""
        if "\n" in value:
            style = "|"
        elif style not in ("|", ">"):
            too_long = column + len(key) + len(value) + 2 > _WIDTH and " " in value
            style = ">" if too_long and not style else ""
        body = style and block_body(value, style, column + self._step("mapping", key))
        return f" {style}-{body}" if body else None

    def _key(self, key: str, *, in_flow: bool = False) -> str:
        return scalar(key, '"' * self._json, in_flow=in_flow)

    def _quote(self, key: str | None) -> str:
        examples = self._outline.examples
        example = examples.get(key or "") or examples.get(_WRITTEN_LIKE.get(key or "", ""))
        if self._json or example is None:
            return '"' * self._json
        value = example.value
        return value.members[-1].value.style if value.kind == "sequence" else value.style

    def _in_brackets(self, key: str, value: Any) -> bool:
        if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
            return False
        example = self._outline.examples.get(key)
        if example and example.value.kind == "sequence":
            return example.value.style == "flow"
        return key in _SHORT_LISTS

    def _step(self, kind: str, key: str) -> int:
        """How far a collection of this kind is indented under this key, or else under any."""
        outline = self._outline
        for example in (outline.examples.get(key), *reversed(outline.examples.values())):
            if example and example.value.kind == kind and example.value.is_block_collection:
                step = outline.column(example.value.members[0].start) - outline.column(
                    example.start
                )
                if step > 0 or (step == 0 and kind == "sequence"):
                    return step
        return 2
