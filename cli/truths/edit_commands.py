"""The `truths` commands that write. Only `add` and `edit` prompt, and only at a terminal."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from truthdeck.cli.output import (
    combine_options,
    current_project,
    finish,
    json_option,
    say,
    say_json,
    say_warning,
    styled,
)
from truthdeck.cli.truths.query_commands import SCOPE, STATUS, from_root
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.text import fold

if TYPE_CHECKING:
    from truthdeck.core.truths.editing.operations import Edited
    from truthdeck.core.truths.registry.library import Library, Truth

edits = click.Group()

_truth = click.argument("truth", metavar="ID")
_fields = combine_options(
    click.option("--statement", help="The fact, without hedges."),
    click.option("--status", type=STATUS),
    click.option("--scope", type=SCOPE),
    click.option("--rationale", help="Why it is so."),
    click.option("--source", help="Where it came from."),
    click.option("--notes"),
    click.option("--evidence", multiple=True, help="A path, path:line, path#text, glob or URL."),
    click.option("--tag", "tags", multiple=True),
    click.option("--do", multiple=True, help="What an agent should do."),
    click.option("--avoid", multiple=True, help="What an agent should avoid."),
    click.option("--pin", "pins", multiple=True, metavar="KEY=VALUE"),
    click.option(
        "--check",
        "checks",
        multiple=True,
        nargs=3,
        metavar="present|absent PATH PATTERN",
        help="A file search that proves the truth.",
    ),
)
_TEXTS = ("statement", "status", "scope", "rationale", "source", "notes")
_LISTS = ("evidence", "tags", "do", "avoid", "pins", "checks")


@edits.command()
@click.argument("path", required=False)
@click.option("--title", help="The registry's title.")
@json_option
def init(path: str | None, title: str | None, as_json: bool) -> None:
    """Start a registry: ground_truths.yaml, or PATH."""
    from truthdeck.core.truths.editing.new_registry import start_registry, started

    project = current_project()
    file = start_registry(project.root, str(project.start / (path or "")), title)
    _report(started(file, project.root, project.layout.registries), project.library(), as_json)
    if not as_json:
        say(styled("Add a truth with `truthdeck truths add`.", dim=True))


@edits.command()
@click.argument("text", metavar="[STATEMENT]", required=False)
@_fields
@click.option("--id", "truth_id", help="[default: the next free one]")
@click.option("--prefix", help="The id without its number, such as GT-PAY.")
@click.option("--registry", metavar="PATH", help="Needed where there are several.")
@json_option
def add(
    text: str | None,
    truth_id: str | None,
    prefix: str | None,
    registry: str | None,
    as_json: bool,
    **given: Any,
) -> None:
    """Add a truth, tentative unless told otherwise. List options may be repeated."""
    from truthdeck.core.truths.editing.operations import add_truth

    if text and given["statement"]:
        raise click.UsageError("give the statement once")
    given["statement"] = text or given["statement"]
    if not given["statement"] and _at_terminal():
        given["statement"] = click.prompt("Statement", err=True)
    fields = {"id": truth_id, **_changes(_with_paths_from_root(given), None)}
    registry = registry and from_root(current_project(), registry)
    _apply(lambda library: add_truth(library, fields, registry=registry, prefix=prefix), as_json)


@edits.command()
@_truth
@_fields
@click.option("--superseded-by", metavar="ID")
@click.option(
    "--remove",
    multiple=True,
    nargs=2,
    type=(click.Choice(_LISTS), str),
    metavar="LIST ITEM",
    help=f"Remove an item (for a pin its key, for a check its pattern) from: {', '.join(_LISTS)}.",
)
@click.option("--clear", multiple=True, type=click.Choice(_LISTS), help="Empty this list first.")
@json_option
def edit(truth: str, as_json: bool, **given: Any) -> None:
    """Change a truth; with no option, open it in $EDITOR.

    Text options replace, and an empty text removes. List options add, and may be repeated.
    Where two truths share an id, name one as PATH:LINE.
    """
    from truthdeck.core.truths.editing.operations import edit_truth

    if all(value in (None, ()) for value in given.values()):
        _open_in_editor(truth)
        return
    given = _with_paths_from_root(given)
    _apply(lambda library: edit_truth(library, truth, lambda now: _changes(given, now)), as_json)


def _with_paths_from_root(given: dict[str, Any]) -> dict[str, Any]:
    path_of = partial(from_root, current_project())
    checks = [(expect, path_of(path), pattern) for expect, path, pattern in given["checks"]]
    return given | {"evidence": list(map(path_of, given["evidence"])), "checks": checks}


def _changes(given: Mapping[str, Any], now: Truth | None) -> dict[str, Any]:
    """The fields that the options ask for, on top of what a truth has now."""
    fields = {
        name: given[name] for name in (*_TEXTS, "superseded_by") if given.get(name) is not None
    }
    had = now.to_json() | vars(now.agent_guidance) if now else {}
    had["pins"] = [f"{key}={value}" for key, value in had.get("pins", {}).items()]
    checks = [
        dict(zip(("expect", "path", "pattern"), each, strict=True)) for each in given["checks"]
    ]
    lists = {}
    for name in _LISTS:
        kept = [] if name in given.get("clear", ()) else list(had.get(name, ()))
        for item in (item for where, item in given.get("remove", ()) if where == name):
            kept = _without(kept, item, name)
        added = checks if name == "checks" else given[name]
        lists[name] = kept + [item for item in added if item not in kept]
    return fields | {"agent_guidance": {"do": lists.pop("do"), "avoid": lists.pop("avoid")}} | lists


def _without(items: list[Any], unwanted: str, name: str) -> list[Any]:
    def label(item: Any) -> str:
        return str(
            item["pattern"] if name == "checks" else item.split("=")[0] if name == "pins" else item
        )

    kept = [item for item in items if fold(label(item)) != fold(unwanted)]
    if len(kept) == len(items):
        there = ", ".join(map(label, items)) or "nothing"
        raise TruthdeckError(f"`{name}` does not contain `{unwanted}`; it has {there}")
    return kept


def _open_in_editor(name: str) -> None:
    import os

    from truthdeck.core.truths.registry.lookup import one_truth
    from truthdeck.core.truths.rendering.sync import refresh_renderings
    from truthdeck.tui.editor import run_editor

    project = current_project()
    truth = one_truth(project.library(), name)
    if not (_at_terminal() or os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise TruthdeckError("there is no terminal and no $EDITOR; give the changes as options")
    run_editor(project.root / truth.registry, truth.line)
    problems = [each for each in project.library().problems if each.path == truth.registry]
    for problem in (*problems, *refresh_renderings(project.library())):
        say(styled(f"▲ {problem}", "yellow"), err=True)
    finish(not problems)


@edits.command()
@click.argument("truths", metavar="ID...", nargs=-1, required=True)
@click.option("--by", metavar="NAME", help="[default: git's user.name, or the login]")
@json_option
def verify(truths: tuple[str, ...], by: str | None, as_json: bool) -> None:
    """Record that truths still hold: the date, your name, and hashes of their text and evidence."""
    from truthdeck.core.truths.editing import operations

    _apply(lambda library: operations.verify(library, *truths, by=by), as_json)


@edits.command()
@click.argument("truths", metavar="ID...", nargs=-1, required=True)
@json_option
def promote(truths: tuple[str, ...], as_json: bool) -> None:
    """Make tentative truths current. Exits 1 if evidence is missing or broken, or a check fails."""
    from truthdeck.core.truths.editing import operations

    _apply(lambda library: operations.promote(library, *truths), as_json)


@edits.command()
@_truth
@click.option("--by", metavar="ID", help="The truth that replaces it.")
@click.option("--note", default="", help="Why; added to its notes.")
@json_option
def deprecate(truth: str, by: str | None, note: str, as_json: bool) -> None:
    """Mark a truth as no longer holding. It stays in the registry."""
    from truthdeck.core.truths.editing.operations import deprecate

    _apply(lambda library: deprecate(library, truth, by, note), as_json)


@edits.command()
@click.argument("truth", metavar="[ID]", required=False)
@click.option("--to", metavar="ID", help="[default: the next free one]")
@json_option
def renumber(truth: str | None, to: str | None, as_json: bool) -> None:
    """Give new ids where two truths share one, or give ID a new one.

    The first truth keeps a shared id. To renumber that one instead, name it as PATH:LINE.
    """
    from truthdeck.core.truths.editing.renumber import renumber

    _apply(lambda library: renumber(library, truth, to), as_json)


@edits.command()
@json_option
def undo(as_json: bool) -> None:
    """Undo the latest edit, made here or in the workbench."""
    from truthdeck.core.truths.editing.operations import undo

    _apply(undo, as_json)


def _apply(operation: Callable[[Library], Edited], as_json: bool) -> None:
    from truthdeck.core.truths.editing.operations import Edited, Refused

    library = current_project().library()
    try:
        edited = operation(library)
    except Refused as refusal:
        if as_json:
            _report(Edited((), str(refusal), changed=False), library, as_json)
        say(styled("refused: ", "red", bold=True), str(refusal), err=True)
        finish(False)
    _report(edited, library, as_json)


def _report(edited: Edited, library: Library, as_json: bool) -> None:
    if as_json:
        say_json(edited.to_json(), library.scope_of(len(edited.truths)), library.problems)
        return
    say(edited.message)
    for warning in edited.warnings:
        say_warning(warning)


def _at_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()
