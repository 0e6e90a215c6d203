"""The board commands that change nothing."""

from __future__ import annotations

import gc
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from truthdeck.cli.board import printing
from truthdeck.cli.output import (
    combine_options,
    current_project,
    finish,
    json_option,
    say_json,
    say_scope,
)
from truthdeck.core.board.query import CHOICES, Filter, commitment_json, select, select_events
from truthdeck.core.board.state import Board
from truthdeck.core.crosscheck import crosscheck, shared_pins
from truthdeck.core.errors import Problem, TruthdeckError

if TYPE_CHECKING:
    from truthdeck.core.crosscheck import Contradiction
    from truthdeck.core.workspace.project import Project

_ENDED_SHOWN = 10

store_option = click.option(
    "--store",
    metavar="DIR",
    help="The store, or the folder that holds it, where there are several.",
)
_at_option = click.option(
    "--at",
    metavar="N|TIME",
    help="As it stood at the Nth event or at a time, rebuilt from the log.",
)


def _choice_option(name: str, meaning: str) -> Any:
    choices = click.Choice([c.replace(" ", "-") for c in CHOICES[name]], case_sensitive=False)
    listed = f"{meaning}: {', '.join(choices.choices)}."
    return click.option(f"--{name}", multiple=True, type=choices, metavar="NAME", help=listed)


_filter_options = combine_options(
    click.option("--text", default="", metavar="WORDS", help="Words that must all occur."),
    _choice_option("status", "With this status"),
    _choice_option("kind", "Of this kind"),
    _choice_option("source", "Backed by"),
    _choice_option("mark", "Marked as"),
    click.option("--topic", multiple=True, metavar="NAME", help="With this topic."),
    click.option("--session", multiple=True, metavar="ID", help="From this agent session."),
    store_option,
    click.option("--limit", type=click.IntRange(0), metavar="N", help="Only the newest N."),
)


def _filter(store: str | None, mark: tuple[str, ...] = (), **fields: Any) -> Filter:
    marks = tuple(name.replace("-", " ") for name in mark)
    return Filter(store=(store,) if store else (), mark=marks, **fields)


@click.group(invoke_without_command=True)
@_filter_options
@_at_option
@click.option("--all", "everything", is_flag=True, help="List every ended commitment too.")
@click.option("--check", is_flag=True, help="Exit 1 on an open conflict or a contradicted truth.")
@json_option
@click.pass_context
def board(context: click.Context, /, **options: Any) -> None:
    """What the agent has committed to, what backs it, and what contradicts it."""
    # A large board is half a million objects that all live until the command ends.
    gc.disable()
    if context.invoked_subcommand:
        _pass_options_on(context, context.invoked_subcommand)
    else:
        _scoreboard(**options)


def _pass_options_on(context: click.Context, name: str) -> None:
    """Let `board --json log` mean `board log --json`, so that no option is silently lost."""
    taken = {parameter.name for parameter in board.commands[name].params}
    given = {}
    for option in board.params:
        if option.name and context.get_parameter_source(option.name) is ParameterSource.COMMANDLINE:
            if option.name not in taken:
                raise click.UsageError(f"{option.opts[0]} does not apply to `board {name}`")
            given[option.name] = context.params[option.name]
    context.default_map = {name: given}


def _scoreboard(
    at: str | None, limit: int | None, everything: bool, check: bool, as_json: bool, **fields: Any
) -> None:
    project, wanted = current_project(), _filter(**fields)
    state = _board_at(project, at)
    selection = select(state, wanted, limit)
    problems = [*project.problems, *selection.problems]
    against: list[Contradiction] = []
    unread = [problem for store in state.stores for problem in store.records.malformed]
    if project.layout.registries and state.commitments:
        library = project.library()
        hits = {commitment.key for commitment in select(state, wanted).commitments}
        against = [each for each in crosscheck(state, library) if each.commitment.key in hits]
        broken = [
            p for registry in library.registries if not registry.readable for p in registry.problems
        ]
        problems, unread = problems + broken, unread + broken
    if check and not project.layout.registries:
        notes = (*selection.scope.notes, "no registry in this folder, so no truth was checked")
        selection = replace(selection, scope=replace(selection.scope, notes=notes))
    checkable = any(not store.scoreboard_only for store in state.stores)
    if as_json:
        body = selection.to_json() | {"contradictions": [each.to_json() for each in against]}
        say_json(body, selection.scope, problems)
        _never_free(state, body)
    else:
        ended = None if everything or wanted or limit else _ENDED_SHOWN
        shown = printing.say_board(selection, against, ended)
        if check:
            printing.say_verdict(len(selection.conflicts), len(against), len(unread), checkable)
        say_scope(replace(selection.scope, shown=shown), problems)
    # An unreadable file may hold a conflict, so it fails the check.
    passed = checkable and not (selection.conflicts or against or unread)
    finish(passed if check else selection.scope.hits > 0)


def _never_free(*objects: object) -> None:
    """Keep objects in a reference cycle. Freeing a large board takes a tenth of the command."""
    cycle = list(objects)
    cycle.append(cycle)


def _board_at(project: Project, at: str | None) -> Board:
    state = project.board()
    if at is None:
        return state
    from truthdeck.core.board.time_travel import count_until, rebuild

    try:
        count = (
            int(at) if at.isdigit() else count_until(state, datetime.fromisoformat(at).astimezone())
        )
    except (ValueError, OverflowError) as error:
        message = f"--at takes an event's number or a time such as 2026-07-21T14:30, not `{at}`"
        raise TruthdeckError(message) from error
    return rebuild(state, count)


def _problems(project: Project, state: Board) -> tuple[Problem, ...]:
    return (*project.problems, *state.problems)


@board.command()
@_filter_options
@click.option("--op", multiple=True, metavar="OP", help="Only this op, such as BRANCH-CONFLICT.")
@json_option
def log(op: tuple[str, ...], limit: int | None, as_json: bool, **fields: Any) -> None:
    """The timeline of events, oldest first."""
    project = current_project()
    state = project.board()
    feed = select_events(state, _filter(**fields), op, limit)
    if as_json:
        say_json(feed.to_json(), feed.scope, _problems(project, state))
    else:
        printing.say_events(state, feed.events)
        say_scope(feed.scope, _problems(project, state))
    finish(feed.scope.hits > 0)


@board.command()
@click.argument("id_", metavar="ID")
@store_option
@json_option
def show(id_: str, store: str | None, as_json: bool) -> None:
    """One commitment in full, with its whole lineage."""
    from truthdeck.core.board.commitment_details import facts
    from truthdeck.core.board.scorekeeper_api import pins_of
    from truthdeck.core.board.timeline_layout import lineage

    project = current_project()
    state = project.board()
    scope = select(state, _filter(store)).scope
    if not (Board((state.store_named(store),)) if store else state).matching(id_):
        nothing = replace(
            scope, hits=0, shown=0, notes=(f"no commitment has the id {id_}", *scope.notes)
        )
        if as_json:
            say_json({"commitments": [], "events": []}, nothing, _problems(project, state))
        else:
            say_scope(nothing, _problems(project, state))
        finish(False)
    commitment = state.find(id_, store)
    family = lineage(state.store_of(commitment), commitment)
    pins = pins_of(commitment, family.store)
    met = list(shared_pins([commitment], project.library()))
    scope = replace(scope, hits=len(family.members), shown=len(family.members))
    if as_json:
        body = {
            "id": commitment.id,
            "commitments": [commitment_json(member, family.store) for member in family.members],
            "events": [event.to_json() for event in family.events],
            "pins": [pin.to_json() for pin in pins],
            "contradictions": [each.to_json() for each in met if not each.agrees],
        }
        say_json(body, scope, _problems(project, state))
    else:
        about = facts(commitment, family.store, (pin.sign for pin in met))
        printing.say_lineage(state, commitment, family, about)
        say_scope(scope, _problems(project, state))


@board.command()
@store_option
@json_option
def guard(store: str | None, as_json: bool) -> None:
    """Whether scorekeeper is guarding the agent, and which pins it enforces. Exit 1 on an alarm."""
    from truthdeck.core.board.guard_status import Guard
    from truthdeck.core.board.scorekeeper_api import pins_of

    project = current_project()
    state = project.board()
    live = select(state, _filter(store, status=("live",)))
    guards = [Guard(state.store_named(store))] if store else state.guards
    pins = [pin for each in live.commitments for pin in pins_of(each, state.store_of(each))]
    if as_json:
        body = {"guards": [g.to_json() for g in guards], "pins": [pin.to_json() for pin in pins]}
        say_json(body, live.scope, _problems(project, state))
    else:
        printing.say_guards(guards, pins)
        say_scope(live.scope, _problems(project, state))
    finish(bool(guards) and not any(alarm.grave for each in guards for alarm in each.alarms))


@board.command()
@store_option
@json_option
def digest(store: str | None, as_json: bool) -> None:
    """The digest that the agent gets, and the commitments that it leaves out."""
    from truthdeck.core.board import scorekeeper_api

    project = current_project()
    state = project.board()
    chosen = state.store_named(store)
    found = scorekeeper_api.digest(chosen)
    scope = select(state, _filter(store, status=("live",))).scope
    scope = replace(scope, shown=scope.hits - len(found.dropped))
    if as_json:
        say_json(found.to_json(), scope, _problems(project, state))
    else:
        printing.say_digest(chosen, found)
        say_scope(scope, _problems(project, state))
    finish(bool(found.text))
