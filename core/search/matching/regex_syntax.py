"""Translate a regex piece by piece, so that ripgrep and Python read it the same way.

Otherwise the two dialects differ on line ends, bytes that are not UTF-8, braces and classes.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ESCAPE = r"\\[pPxuUNb]\{[^}]*\}|\\x\w\w|\\u\w{4}|\\U\w{8}|\\[pP]\w|\\[gk]<\w+>|\\\d+|\\."
_REPEAT = r"(?:[*+?]|\{(\d+)(?:,\d*)?\}|\{,\d+\})[?+]?"
_OPENING = r"\((?:\?(?:P?<\w+>|P=\w+|<?[=!]|>|[a-zA-Z-]*[:)]|.))?"
_PIECE = re.compile(rf"{_ESCAPE}|(?P<repeat>{_REPEAT})|{_OPENING}|.", re.DOTALL)
_CLASS_PIECE = re.compile(rf"\[:\^?[a-z]+:\]|\[\^?\]?|{_ESCAPE}|.", re.DOTALL)
_VERBOSE = re.compile(r"\(\?[a-z]*x[a-z-]*\)")
_BRACED_CODE = re.compile(r"\\[xuU]\{([0-9a-fA-F]{1,6})\}")
_RUST_SPECIAL = re.compile(r"[\\.+*?()|\[\]{}^$#&~-]")
UNDECODED = "\udc80-\udcff"
"""How Python holds bytes that are not UTF-8. In ripgrep no class matches them."""


class Piece(NamedTuple):
    rust: str
    python: str
    character: str = ""
    """What it matches, if that is one given character."""
    repeats: int = 0
    """For a quantifier, the least count that it spells out, and 1 if it spells out none."""


_START, _END = Piece("^", "^"), Piece(r"(?:\r?$)", r"(?:\r?$)")
_FIXED = {
    r"\A": _START,
    "$": _END,
    r"\z": _END,
    r"\Z": _END,
    r"\<": Piece(r"\<", r"\m"),
    r"\>": Piece(r"\>", r"\M"),
    r"\b{start}": Piece(r"\b{start}", r"\m"),
    r"\b{end}": Piece(r"\b{end}", r"\M"),
    ".": Piece(r"[^\r\n]", rf"[^\r\n{UNDECODED}]"),
}


def literal(character: str) -> Piece:
    rust = _RUST_SPECIAL.sub(r"\\\g<0>", character)
    if "\udc80" <= character <= "\udcff":
        rust = rf"(?-u:\x{ord(character) - 0xDC00:02x})"
    elif not character.isprintable():
        rust = rf"\x{{{ord(character):x}}}"
    return Piece(rust, re.escape(character), character)


def without_turkish_case(piece: Piece) -> Piece:
    """In any case, Python also pairs i with İ and I with ı. ripgrep does not."""
    python = piece.python
    if piece.character in ("İ", "ı"):
        python = f"(?-i:{python})"
    elif piece.character in ("i", "I") or python.startswith("["):
        python = f"(?:(?-i:(?![İı])){python}|(?-i:(?=[İı]){python}))"
    return piece._replace(python=python)


def pieces(pattern: str) -> Iterator[Piece]:
    """What is malformed passes through, for the compiler to refuse."""
    position, verbose = 0, False
    while found := _PIECE.match(pattern, position):
        text, position = found[0], found.end()
        verbose = verbose or bool(_VERBOSE.fullmatch(text))
        if verbose and text == "#":
            return
        if text == "[":
            piece, position = _class(pattern, found.start())
            yield piece
        elif found["repeat"]:
            yield Piece(text, text, repeats=max(int(found[2] or 1), 1))
        elif not (verbose and text.isspace()):
            yield _piece(text)


def _piece(text: str) -> Piece:
    if text in _FIXED:
        return _FIXED[text]
    if text[0] in "()|^" or text == "\\":
        return Piece(text, text)
    if text[0] != "\\" or (len(text) == 2 and not text[1].isalnum()):
        return literal(text[-1])
    if (code := _BRACED_CODE.fullmatch(text)) and int(code[1], 16) <= 0x10FFFF:
        return literal(chr(int(code[1], 16)))
    return _within_a_line(text, text) if text[1] in "sSWDpP" else Piece(text, text)


def _class(pattern: str, start: int) -> tuple[Piece, int]:
    rust = python = ""
    depth = 0
    for found in _CLASS_PIECE.finditer(pattern, start):
        piece = _member(found[0])
        rust, python = rust + piece.rust, python + piece.python
        if found[0] == "]":
            depth -= 1
        elif found[0][0] == "[" and not found[0].endswith(":]"):
            depth += 1
        if depth == 0:
            return _within_a_line(rust, python), found.end()
    return Piece(rust, python), len(pattern)


def _member(text: str) -> Piece:
    if text.endswith(":]"):
        # These are ASCII in ripgrep, and all of Unicode in Python.
        name = text.strip("[:^]")
        return Piece(text, rf"[{'^' if '^' in text else ''}[:{name}:]&&\x00-\x7f]")
    if _BRACED_CODE.fullmatch(text) or (
        len(text) == 2 and text[0] == "\\" and not text[1].isalnum()
    ):
        return _piece(text) if text[1] not in "<>" else literal(text[1])
    return Piece(text, text)


def _within_a_line(rust: str, python: str) -> Piece:
    """A class that matches no line end, so that CRLF files match as others do."""
    ends = r"\n" if r"\r" in rust and not rust.startswith("[^") else r"\r\n"
    return Piece(f"[{rust}&&[^{ends}]]", f"[{python}&&[^{ends}{UNDECODED}]]")
