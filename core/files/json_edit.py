"""Read and edit JSON settings, keeping the comments and layout of all that does not change."""

import json
import re
from typing import Any, NamedTuple

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT = rf"({_STRING})|//[^\n]*|/\*[\s\S]*?\*/"
_TRAILING_COMMA = rf"({_STRING}|[\[{{]\s*,)|,(?=\s*[\]}}])"
_SEPARATOR = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    """The offsets of an object's member or of a list's item."""

    key: str | int
    start: int
    value_start: int
    end: int


def parse_json(text: str) -> Any:
    """Allows comments and trailing commas, as most agents do. Blank text is an empty object."""
    plain = _plain(text)
    return json.loads(plain) if plain.strip() else {}


def rewrite_json(text: str, wanted: Any) -> str:
    """`text` changed as little as needed to hold `wanted`."""
    if not _plain(text).strip():
        return f"{text}{json.dumps(wanted, indent=2)}\n"
    indent = re.search(r'\n([ \t]+)"', text)
    start = _skip(_plain(text), 0)
    return _rewrite(text, start, wanted, indent[1] if indent else "  ", 0)


def _plain(text: str) -> str:
    """Standard JSON with the same offsets: comments and trailing commas become spaces."""
    return _blank(_blank(text, _COMMENT), _TRAILING_COMMA)


def _blank(text: str, pattern: str) -> str:
    return re.sub(pattern, lambda found: found[1] or re.sub(".", " ", found[0]), text)


def _skip(plain: str, at: int) -> int:
    separator = _SEPARATOR.match(plain, at)
    return separator.end() if separator else at


def _members(plain: str, start: int) -> list[_Member]:
    members: list[_Member] = []
    at = _skip(plain, start + 1)
    while plain[at] not in "]}":
        key, value_start = len(members), at
        if plain[start] == "{":
            key, key_end = _DECODER.raw_decode(plain, at)
            value_start = _skip(plain, key_end)
        members.append(_Member(key, at, value_start, _DECODER.raw_decode(plain, value_start)[1]))
        at = _skip(plain, members[-1].end)
    return members


def _rewrite(text: str, start: int, wanted: Any, indent: str, depth: int) -> str:
    plain = _plain(text)
    found, end = _DECODER.raw_decode(plain, start)
    if found == wanted:
        return text
    if not (isinstance(found, dict | list) and type(found) is type(wanted)):
        return text[:start] + _dump(wanted, indent, depth) + text[end:]
    kept, added = _compare(found, wanted)
    # From the end, so that the offsets of the members before stay valid.
    for index, member in reversed(list(enumerate(_members(plain, start)))):
        if member.key in kept:
            text = _rewrite(text, member.value_start, kept[member.key], indent, depth + 1)
        else:
            text = _remove(text, start, index)
    return _append(text, start, added, indent, depth) if added else text


def _compare(found: Any, wanted: Any) -> tuple[dict[str | int, Any], Any]:
    """The new values of the members that stay, and the members to add at the end."""
    if isinstance(found, dict):
        added = {key: value for key, value in wanted.items() if key not in found}
        return {key: wanted[key] for key in found if key in wanted}, added
    kept: dict[str | int, Any] = {}
    for index, item in enumerate(found):
        if wanted[len(kept) : len(kept) + 1] == [item]:
            kept[index] = item
    return kept, wanted[len(kept) :]


def _dump(value: Any, indent: str, depth: int) -> str:
    return json.dumps(value, indent=indent).replace("\n", "\n" + indent * depth)


def _append(text: str, start: int, added: Any, indent: str, depth: int) -> str:
    plain, closing = _plain(text), "\n" + indent * depth
    inner = _dump(added, indent, depth)[1:-1].removesuffix(closing)
    if members := _members(plain, start):
        return f"{text[: members[-1].end]},{inner}{text[members[-1].end :]}"
    end = _skip(plain, start + 1)
    return text[:end].rstrip() + inner + closing + text[end:]


def _remove(text: str, start: int, index: int) -> str:
    """Remove a member with one comma beside it. Comments around it stay."""
    bare = _blank(text, _COMMENT)
    members = _members(_plain(text), start)
    member = members[index]
    after = members[index - 1].end if index else member.end
    comma = bare.find(",", after, _skip(bare, after))
    first = len(text[: member.start].rstrip())
    # A line comment before the member still needs its line end.
    first = member.start if "//" in text[len(bare[: member.start].rstrip()) : first] else first
    if comma >= member.end:
        return text[:first] + text[member.end : comma] + text[comma + 1 :]
    before = text[:first] if comma < 0 else text[:comma] + text[comma + 1 : first]
    return before + text[member.end :]
