"""Writing a registry: lock it, read it again, edit it, check the result, replace the file."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from truthdeck.core.boundary.outside import check_path
from truthdeck.core.errors import FileError, TruthdeckError
from truthdeck.core.files.atomic_write import update
from truthdeck.core.files.decoding import decode
from truthdeck.core.files.yaml import parse_yaml
from truthdeck.core.truths.editing.yaml_edit import Splice, rewrite, same
from truthdeck.core.truths.registry import normalize
from truthdeck.core.truths.registry.library import Registry, Truth
from truthdeck.core.truths.registry.parse import adapter, explain, registry_from
from truthdeck.core.truths.registry.schema import FIELDS, Entry, Metadata, as_json

Written = dict[str, Any]
"""An entry as it is parsed: text, lists and mappings."""


@dataclass(frozen=True)
class Revision:
    """One entry before and after. An added one has no before, and a removed one no after."""

    position: int
    before: Written | None
    after: Written | None


@dataclass(frozen=True)
class Change:
    """What a write did to one file."""

    before: Registry
    registry: Registry
    """As it now is."""
    revisions: Sequence[Revision] = ()
    digest: str = ""
    """Of the bytes that were written."""
    way_back: Sequence[Splice] = ()

    def truth_at(self, position: int) -> Truth:
        return next(truth for truth in self.registry.truths if truth.position == position)


def change_registry(
    path: Path, root: Path, revise: Callable[[Registry], Sequence[Revision]]
) -> Change:
    """Call `revise` with the registry as it is now, and write the revisions that it returns."""
    changes = []

    def changed(raw: bytes) -> bytes:
        if not path.exists():
            raise FileError(path, "is gone, so nothing was written")
        decoded = decode(raw, path)
        document = parse_yaml(decoded.text, path)
        registry = registry_from(document, path, root)
        revisions = [each for each in revise(registry) if not same(each.before, each.after)]
        if not revisions:
            changes.append(Change(registry, registry))
            return raw
        wanted = _revised(document, revisions)
        text, confirmed, way_back = rewrite(decoded.text, document, wanted, path)
        content = decoded.encode(text, path)
        after = registry_from(confirmed, path, root)
        changes.append(Change(registry, after, revisions, digest(content), way_back))
        return content

    check_path(root, path)
    update(path, changed)
    return changes[-1]


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _revised(document: Written, revisions: Sequence[Revision]) -> Written:
    entries = list(document["statements"] or ())
    kept = sorted((each for each in revisions if each.after), key=lambda each: each.position)
    removed = sorted(
        (each for each in revisions if not each.after), key=lambda each: -each.position
    )
    for revision in (*kept, *removed):
        end = revision.position + (revision.before is not None)
        entries[revision.position : end] = [] if revision.after is None else [revision.after]
    wanted = {**document, "statements": entries}
    if isinstance(document.get("metadata"), dict):
        stamped = {"last_updated": date.today().isoformat()}
        wanted["metadata"] = _in_order(document["metadata"], stamped, list(vars(Metadata())))
    return wanted


def validated(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Values for an entry in their clean spelling, with None for those that are empty."""
    if unknown := sorted(fields.keys() - FIELDS):
        raise TruthdeckError(f"a truth has no field `{unknown[0]}`; there are: {', '.join(FIELDS)}")
    try:
        given = {field: as_json(value) for field, value in fields.items() if value is not None}
        entry = adapter(Entry).validate_python(given)
        clean: dict[str, Any] = json.loads(adapter(Entry).dump_json(entry, include=set(fields)))
    except ValidationError as error:
        raise TruthdeckError("; ".join(map(explain, error.errors()))) from error
    except ValueError as error:
        raise TruthdeckError("the text holds bytes that are not valid UTF-8") from error
    if "agent_guidance" in clean:
        clean["agent_guidance"] = {k: v for k, v in clean["agent_guidance"].items() if v}
    return {field: value or None for field, value in clean.items()}


def revision_of(truth: Truth, fields: Mapping[str, Any]) -> Revision:
    """The entry with these fields set. A value that means the same keeps its spelling."""
    clean = validated(fields)
    now = validated({field: getattr(truth, field) for field in clean})
    changed = {
        field: _keeping_spelling(truth.written.get(field), value)
        for field, value in clean.items()
        if value != now[field]
    }
    # The user could not see an unreadable list, so replacing it would lose its items.
    if lost := [f for f in truth.refused if f in changed and not isinstance(truth.written[f], str)]:
        place = f"{truth.registry}:{truth.line_of(lost[0])}"
        raise TruthdeckError(
            f"`{lost[0]}` of {truth.name} cannot be read; fix it first, at {place}"
        )
    return Revision(truth.position, truth.written, with_fields(truth.written, changed))


def with_fields(entry: Written, fields: Written) -> Written:
    """An entry with fields set, or removed by None. New ones go to their usual place."""
    return {k: v for k, v in _in_order(entry, fields, FIELDS).items() if v is not None}


def _in_order(mapping: Written, fields: Written, order: Sequence[str]) -> Written:
    keys = list(mapping)
    for field in fields:
        if field not in keys:
            earlier = order[: order.index(field)] if field in order else keys
            after = next((key for key in reversed(earlier) if key in keys), None)
            keys.insert(keys.index(after) + 1 if after else 0, field)
    return {key: fields.get(key, mapping.get(key)) for key in keys}


def _keeping_spelling(written: Any, value: Any) -> Any:
    """`value`, keeping the items and unknown keys of `written` that it leaves alone."""
    if isinstance(written, list) and isinstance(value, list):
        return [next((old for old in written if _means_same(old, new)), new) for new in value]
    if isinstance(written, dict) and isinstance(value, dict):
        if not value.keys() <= {"do", "avoid"}:
            return value
        return {
            **written,
            **{k: _keeping_spelling(written.get(k), value.get(k)) for k in ("do", "avoid")},
        }
    return written if isinstance(value, list) and value == [normalize.item(written)] else value


def _means_same(old: Any, new: Any) -> bool:
    if isinstance(new, dict):
        try:
            return bool(validated({"checks": [old]})["checks"] == [new])
        except TruthdeckError:
            return False
    return bool(normalize.item(old) == new)


def find_again(registry: Registry, truth: Truth) -> Truth:
    """Find a truth that was read earlier in the registry as it is now."""
    holders = [each for each in registry.truths if each.id == truth.id]
    alike = [each for each in holders if each.written == truth.written]
    if found := [each for each in alike if each.key == truth.key] or alike:
        return found[0]
    restated = [each for each in holders if each.statement == truth.statement]
    if len(restated) == 1:
        return restated[0]
    if len(holders) == 1 and truth.id and holders[0].key == truth.key:
        return holders[0]
    raise TruthdeckError(f"{truth.name} is no longer in {registry.name}; nothing was written")
