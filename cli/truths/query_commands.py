"""The `truths` commands that change nothing."""

from __future__ import annotations

import os
import re
from datetime import date
from typing import TYPE_CHECKING, Any, NoReturn

import click

from truthdeck.cli.output import (
    combine_options,
    current_project,
    finish,
    json_option,
    say,
    say_json,
    say_scope,
    styled,
)
from truthdeck.cli.truths.printing import say_diff, say_finding, say_list, say_truth
from truthdeck.core.text import relative

if TYPE_CHECKING:
    from truthdeck.core.truths.search.run import Found, Mode
    from truthdeck.core.workspace.project import Project

STATUS = click.Choice(["current", "tentative", "deprecated"], case_sensitive=False)
SCOPE = click.Choice(["platform", "package", "domain"], case_sensitive=False)


def from_root(project: Project, typed: str) -> str:
    """A path typed in a subfolder, as seen from the project folder. Anything else is kept."""
    name = re.split(r"[#:*?{]", typed)[0]
    if project.start == project.root or not name or not os.path.exists(project.start / name):
        return typed
    slash = "/" if name.endswith("/") else ""
    return relative(project.start / name, project.root) + slash + typed[len(name) :]


_filters = combine_options(
    click.option("--status", "statuses", multiple=True, type=STATUS, help="Only this status."),
    click.option("--scope", "scopes", multiple=True, type=SCOPE, help="Only this scope."),
    click.option("--tag", "tags", multiple=True, metavar="TAG", help="Only with this tag."),
    click.option(
        "--registry", "registries", multiple=True, metavar="PATH", help="Only in this registry."
    ),
    click.option(
        "--path",
        "paths",
        multiple=True,
        metavar="PATH",
        help="Only those about this file or folder.",
    ),
    click.option(
        "--needs-look",
        is_flag=True,
        help="Only those with a finding or a contradicting commitment.",
    ),
    click.option("--limit", type=click.IntRange(min=0), help="Show at most this many."),
    json_option,
)


queries = click.Group()


@queries.command("list")
@_filters
def list_truths(**filters: Any) -> None:
    """List truths, in the order of their files.

    A filter that is repeated matches any of its values.
    """
    _search("", "words", **filters)


@queries.command()
@click.argument("query", nargs=-1)
@click.option("--similar", is_flag=True, help="Allow for typos, and label those results.")
@click.option("--any", "any_word", is_flag=True, help="Rank by any of the words of a question.")
@click.option("--exact", is_flag=True, help="The query is one phrase. Overrides the two above.")
@_filters
def search(
    query: tuple[str, ...], similar: bool, any_word: bool, exact: bool, **filters: Any
) -> None:
    """Find the truths that contain every word, the best first.

    Case and accents are ignored. A typo finds nothing unless --similar is given.
    """
    mode: Mode = "exact" if exact else "any" if any_word else "similar" if similar else "words"
    _search(" ".join(query), mode, **filters)


def _search(
    query: str, mode: Mode, needs_look: bool, limit: int | None, as_json: bool, **filters: Any
) -> None:
    from truthdeck.core.truths.search.run import Filters, search

    project = current_project()
    library = project.library()
    looks = None
    if needs_look:
        from truthdeck.core.crosscheck import crosscheck, needing_a_look

        looks = needing_a_look(project.health(library), crosscheck(project.board(), library))
    filters["paths"] = [str(project.start / path) for path in filters["paths"]]
    filters["registries"] = [from_root(project, name) for name in filters["registries"]]
    found = search(library, query, Filters(needs_look=looks, **filters), mode=mode, limit=limit)
    if not as_json:
        say_list(found)
    _conclude(project, found, as_json)


@queries.command()
@click.argument("truth_id", metavar="ID")
@json_option
def show(truth_id: str, as_json: bool) -> None:
    """Print one truth in full, with its findings and what changed since it was verified."""
    from truthdeck.core.truths.health.diffs import changes_since_verified
    from truthdeck.core.truths.health.report import check
    from truthdeck.core.truths.search.run import show

    project = current_project()
    library = project.library()
    found = show(library, truth_id)
    health = check(library, project.settings, date.today(), only=found.truths)
    findings, changes = [], []
    for truth in found.truths:
        diffs = changes_since_verified(library, truth, health.evidence.get(truth.key, ()))
        findings += [finding.to_json() for finding in health.by_truth.get(truth.key, ())]
        changes += [diff.to_json() for diff in diffs]
        if not as_json:
            say_truth(truth, health.evidence.get(truth.key, ()))
            for finding in health.by_truth.get(truth.key, ()):
                say_finding(finding)
            for diff in diffs:
                say_diff(diff)
    _conclude(project, found, as_json, findings=findings, diffs=changes)


def _conclude(project: Project, found: Found, as_json: bool, **more: object) -> NoReturn:
    problems = (*project.problems, *found.problems)
    if as_json:
        say_json(found.to_json() | more, found.scope, problems)
    else:
        if found.hint:
            say(styled("Nothing found: ", bold=True), found.hint)
        say_scope(found.scope, problems)
    finish(found.scope.hits > 0)


@queries.command()
def schema() -> None:
    """Print the JSON Schema of a registry, for editors."""
    import json

    from truthdeck.core.truths.registry.schema import json_schema

    click.echo(json.dumps(json_schema(), indent=2))
