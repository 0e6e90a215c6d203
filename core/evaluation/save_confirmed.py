"""Save an answer that the user has confirmed into the project's own golden set."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any

from truthdeck.core.boundary.outside import check_path
from truthdeck.core.chat.answer import Answer, Result
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.evaluation.scoring import judge, lines
from truthdeck.core.evaluation.sets import FORMAT, Expectation, own_file, parse_set
from truthdeck.core.files.atomic_write import update
from truthdeck.core.files.decoding import decode
from truthdeck.core.files.yaml import parse_yaml
from truthdeck.core.tables.catalog import Catalog
from truthdeck.core.text import counted, relative
from truthdeck.core.truths.editing.yaml_edit import rewrite

_ROWS = 60
_LEADING = 5
_NEW_SET = f"""\
# Confirmed answers. `truthdeck model eval --golden FILE` asks these questions again.
format: {FORMAT}
"""


@dataclass(frozen=True)
class Confirmed:
    path: str
    """From the project folder."""
    id: str
    questions: int
    replaced: bool

    def __str__(self) -> str:
        done = "Updated" if self.replaced else "Saved as"
        return f"{done} {self.id} in {self.path}, which has {counted(self.questions, 'question')}"


def confirm(
    catalog: Catalog, answer: Answer, earlier: Sequence[str] = (), today: date | None = None
) -> Confirmed:
    """Expect this answer to its question from now on. `earlier` is what a follow-up builds on."""
    if not answer.question.strip():
        raise TruthdeckError("only the answer to a question can be saved; ask one first")
    path = own_file(catalog.root, catalog.settings)
    check_path(catalog.root, path)
    data = (_path_from_set(source.path, catalog.root, path) for source in catalog.sources())
    asked = {
        **({"after": _one_or_list(earlier)} if earlier else {}),
        "question": answer.question,
        "today": (today or date.today()).isoformat(),
        "data": _one_or_list(list(dict.fromkeys(data))),
    }
    expect = _expectation(answer)
    saved: list[Confirmed] = []

    def with_question(content: bytes) -> bytes:
        decoded = decode(content, path)
        text = decoded.text
        if parse_yaml(text, path) is None:  # Empty, or only comments.
            text += _NEW_SET if text[-1:] in "\r\n" else f"\n{_NEW_SET}"
        document = parse_yaml(text, path)
        parse_set(document, path)
        questions = list(document.get("questions") or ())
        at = next((n for n, old in enumerate(questions) if _same(old, asked)), None)
        if at is None:
            questions.append({"id": _free_id(questions), "category": "confirmed", **asked})
        entry = {**questions[-1 if at is None else at], "expect": expect}
        questions[-1 if at is None else at] = entry
        name = entry.get("id") or "the question"
        saved.append(Confirmed(relative(path, catalog.root), name, len(questions), at is not None))
        text, _, _ = rewrite(text, document, {**document, "questions": questions}, path)
        return decoded.encode(text, path)

    update(path, with_question)
    return saved[-1]


def _path_from_set(source: str, root: Path, golden: Path) -> str:
    """A path inside the project moves with it. Any other stays as it was typed."""
    whole = Path(os.path.normpath(root / os.path.expanduser(source)))
    outside = source.startswith(("~", "/")) and not whole.is_relative_to(root)
    return source if outside else relative(whole, golden.parent)


def _same(old: dict[str, Any], asked: dict[str, Any]) -> bool:
    return all(old.get(key) == asked.get(key) for key in ("after", "question", "today", "data"))


def _free_id(questions: list[dict[str, Any]]) -> str:
    taken = {question.get("id") for question in questions}
    names = (f"confirmed-{number:03}" for number in count(len(questions) + 1))
    return next(name for name in names if name not in taken)


def _expectation(answer: Answer) -> dict[str, Any]:
    """The strictest expectation that this answer meets."""
    if answer.status != "answered":
        return {"status": answer.status}
    for expect in _candidates(answer.calls[-1]) if answer.calls else ():
        if judge(Expectation.model_validate(expect), answer)[0] == "right":
            return expect
    raise TruthdeckError("this answer has no figure, label or id that could be expected")


def _candidates(result: Result) -> Iterator[dict[str, Any]]:
    if not result.rows:
        yield {"empty": "true"}
        return
    if result.call.tool in ("truths", "commitments"):
        yield {"ids": [str(row[0]) for row in result.rows[:_LEADING]]}
    found = lines(result)
    if len(found) <= _ROWS and all(line.labels for line in found):
        yield {"rows": {line.name: _written(line.figures) for line in found}}
    leading = found[:_LEADING]
    expect = {
        "labels": [line.name for line in leading if line.labels],
        "values": _written([value for line in leading for value in line.figures]),
    }
    if filled := {key: value for key, value in expect.items() if value}:
        yield filled


def _written(figures: Sequence[float]) -> str | list[str]:
    return _one_or_list([f"{value:.4f}".rstrip("0").rstrip(".") for value in figures])


def _one_or_list(items: Sequence[str]) -> str | list[str]:
    """The format reads one value as a list of one."""
    return items[0] if len(items) == 1 else list(items)
