"""Shape replies for an agent: the scope first, a bounded size, and hints that it can follow."""

import json
import re
from bisect import bisect_right
from collections.abc import Mapping
from datetime import date
from itertools import islice
from typing import Any

from truthdeck.core import limits

Reply = dict[str, Any]

# The key of each kind of result, and how to ask for fewer.
_RESULTS = {
    "rows": "add conditions to `query`",
    "hits": "narrow the search with `path` or a longer pattern",
    "truths": "narrow it with `query` or `tag`, or ask about one file",
    "commitments": "narrow it with `text`",
    "tables": "ask for one with `table`",
}
# Ever tighter limits on the characters of a text and on the items of any other list.
_CLIPS = ((20_000, 20_000), (2_000, 1_000), (400, 100), (400, 25), (100, 8))
_FEWEST_RESULTS = 5
_FEWEST_KEYS = 30

# What hints say to the user of the command line, and what an agent can pass instead.
_ARGUMENTS = {
    "-F": "`literal: true`",
    "-g": "`glob`",
    "--wrapped": '`options: ["wrapped"]`',
    "--similar": '`mode: "similar"`',
    "--exact": '`mode: "exact"`',
    "--any": '`mode: "any"`',
    "--registry": "`registry`",
    "name a file with --data": "the user has shared none",
    "`truthdeck truths list`": "`search_truths`",
}
_FLAG = re.compile(rf"(?<![\w`-])(?:{'|'.join(map(re.escape, _ARGUMENTS))})(?![\w-])")


def to_text(reply: Reply) -> str:
    text = json.dumps(reply, ensure_ascii=False, separators=(",", ":"), default=date.isoformat)
    # A name that is not valid UTF-8 could not be sent.
    return text.encode("utf-8", "replace").decode()


def without_empty(record: Mapping[str, Any]) -> Reply:
    """Empty values would only cost an agent tokens."""
    inner = {k: without_empty(v) if isinstance(v, dict) else v for k, v in record.items()}
    return {key: value for key, value in inner.items() if value not in (None, "", [], {})}


def for_agent(reply: Reply) -> Reply:
    """The reply as it is sent. Its scope says what was cut to make it fit."""
    reply = {"scope": reply["scope"], **reply}
    for key in reply.keys() & {"hint", "error"}:
        # Advice comes after the last semicolon. What is before it can quote the agent's words.
        cause, semicolon, advice = reply[key].rpartition("; ")
        reply[key] = cause + semicolon + _FLAG.sub(lambda flag: _ARGUMENTS[flag[0]], advice)
    if _size(reply) <= limits.MCP_REPLY_BYTES:
        return reply
    for characters, items in _CLIPS:
        cut, enough = _largest_that_fits(reply, characters, items)
        if enough:
            break
    return cut if _size(cut) <= limits.MCP_REPLY_BYTES else _too_large(reply)


def _size(reply: Reply) -> int:
    return len(to_text(reply).encode())


def _largest_that_fits(reply: Reply, characters: int, items: int) -> tuple[Reply, bool]:
    """The clipped reply with as many results as fit, and whether that is a useful number."""
    key = next((key for key in _RESULTS if key in reply), "")
    results = reply.get(key, [])
    clipped_results = [_clip(result, characters, items) for result in results]
    rest = {name: value for name, value in reply.items() if name != key}
    clipped = _clip(rest, characters, items)
    notes = list(clipped["scope"]["notes"])
    if (clipped, clipped_results) != (rest, results):
        notes.append(f"to fit the reply, texts end at {characters} characters, lists at {items}")

    def keeping(count: int) -> Reply:
        scope = {**clipped["scope"], "notes": notes}
        if count < len(results):
            advice = f"only {count} of {len(results)} {key} fit in one reply; {_RESULTS[key]}"
            scope |= {"shown": min(scope["shown"], count), "notes": [*notes, advice]}
        # The board lists its newest commitments last.
        first = len(results) - count if key == "commitments" else 0
        kept = {key: clipped_results[first : first + count]} if key else {}
        return {"scope": scope, **kept, **{k: v for k, v in clipped.items() if k != "scope"}}

    counts = range(len(results) + 1)
    fitting = bisect_right(counts, limits.MCP_REPLY_BYTES, key=lambda n: _size(keeping(n))) - 1
    return keeping(max(fitting, 0)), fitting >= min(len(results), _FEWEST_RESULTS)


def _clip(value: Any, characters: int, items: int) -> Any:
    if isinstance(value, str):
        return value if len(value) <= characters else f"{value[:characters]}…"
    if isinstance(value, list | tuple):
        return type(value)(_clip(item, characters, items) for item in value[:items])
    if isinstance(value, dict):
        members = islice(value.items(), max(items, _FEWEST_KEYS))
        return {key: _clip(inner, characters, items) for key, inner in members}
    return value


def _too_large(reply: Reply) -> Reply:
    scope = _clip(reply["scope"], *_CLIPS[-1]) | {"shown": 0}
    return {"scope": scope, "error": "the reply is too large; ask for less", "problems": []}
