"""The `truths` commands that change nothing."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn

import click

from truthdeck.cli.output import (
    current_project,
    finish,
    json_option,
    say,
    say_json,
    say_scope,
    styled,
)
from truthdeck.cli.truths.printing import say_health, say_list, say_truth

if TYPE_CHECKING:
    from truthdeck.core.truths.search.run import Found, Mode
    from truthdeck.core.workspace.project import Project

STATUS = click.Choice(["current", "tentative", "deprecated"], case_sensitive=False)
SCOPE = click.Choice(["platform", "package", "domain"], case_sensitive=False)

Command = Callable[..., Any]


def options(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several of click's decorators as one."""

    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


_filters = options(
    click.option("--status", "statuses", multiple=True, type=STATUS, help="Only this status."),
    click.option("--scope", "scopes", multiple=True, type=SCOPE, help="Only this scope."),
    click.option("--tag", "tags", multiple=True, metavar="TAG", help="Only with this tag."),
    click.option(
        "--registry", "registries", multiple=True, metavar="PATH", help="Only in this registry."
    ),
    click.option("--needs-look", is_flag=True, help="Only those that `check` has a finding on."),
    click.option("--limit", type=click.IntRange(min=0), help="Show at most this many."),
    json_option,
)


@click.group()
def truths() -> None:
    """Look up, check and curate ground truths."""


@truths.command("list")
@_filters
def list_truths(**filters: Any) -> None:
    """List truths, in the order of their files.

    Each filter may be repeated, and then lets any of its values through.
    """
    _search("", "words", **filters)


@truths.command()
@click.argument("query", nargs=-1)
@click.option("--similar", is_flag=True, help="Allow for typos, and label those results.")
@click.option("--any", "any_word", is_flag=True, help="Rank by any of the words of a question.")
@click.option("--exact", is_flag=True, help="The query is one phrase. Overrides the two above.")
@_filters
def search(
    query: tuple[str, ...], similar: bool, any_word: bool, exact: bool, **filters: Any
) -> None:
    """Find the truths that hold every word, the best first.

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
    looks = project.health(library).needs_look if needs_look else None
    found = search(library, query, Filters(needs_look=looks, **filters), mode=mode, limit=limit)
    if not as_json:
        say_list(found)
    _conclude(project, found, as_json)


@truths.command()
@click.argument("truth_id", metavar="ID")
@json_option
def show(truth_id: str, as_json: bool) -> None:
    """Print one truth in full."""
    from truthdeck.core.truths.search.run import show

    project = current_project()
    found = show(project.library(), truth_id)
    for truth in () if as_json else found.truths:
        say_truth(truth)
    _conclude(project, found, as_json)


def _conclude(project: Project, found: Found, as_json: bool) -> NoReturn:
    problems = (*project.problems, *found.problems)
    if as_json:
        say_json(found.to_json(), found.scope, problems)
    else:
        if found.hint:
            say(styled("Nothing found: ", bold=True), found.hint)
        say_scope(found.scope, problems)
    finish(found.scope.hits > 0)


@truths.command()
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option(
    "--stale-after",
    type=click.IntRange(min=1),
    metavar="DAYS",
    help="When a verification is too old.  [default: 90, or as in truthdeck.toml]",
)
@json_option
def check(strict: bool, stale_after: int | None, as_json: bool) -> None:
    """Check every truth's form, age, evidence and checks.

    Exits 1 on an error, which includes finding no registry.
    """
    from datetime import date

    from truthdeck.core.truths.health.report import check

    project = current_project()
    settings = project.settings
    if stale_after:
        changed = settings.truths.model_copy(update={"stale_after_days": stale_after})
        settings = settings.model_copy(update={"truths": changed})
    health = check(project.library(), settings, date.today(), unfound=project.layout.problems)
    if as_json:
        say_json(health.to_json(), health.scope, (*project.problems, *health.problems))
    else:
        say_health(health)
        say_scope(health.scope, project.settings_problems)
    finish(health.passes(strict=strict))


@truths.command()
def schema() -> None:
    """Print the JSON Schema of a registry, for editors."""
    import json

    from truthdeck.core.truths.registry.schema import json_schema

    click.echo(json.dumps(json_schema(), indent=2))
