"""The board commands that speak as the user. Each logs whether it came from a terminal."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import click

from truthdeck.cli.board.printing import say_preview
from truthdeck.cli.board.read_commands import store_option
from truthdeck.cli.output import current_project, finish, json_option, say, say_json
from truthdeck.core.board import plan
from truthdeck.core.board.commitment import KINDS
from truthdeck.core.board.events import NO_TERMINAL
from truthdeck.core.board.new_claim import Draft, draft
from truthdeck.core.board.query import select

if TYPE_CHECKING:
    from truthdeck.core.board.preview import Preview
    from truthdeck.core.board.state import Board
    from truthdeck.core.board.store import Store

changes = click.Group()

_Command = Callable[..., None]


def _options(*options: Callable[[_Command], _Command]) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


_reason_option = click.option("--reason", default="", help="Why, for the record and the log.")
_tell_option = click.option("--tell", is_flag=True, help="Tell a running agent at its next prompt.")
_manner_options = _options(
    store_option,
    click.option("--dry-run", is_flag=True, help="Show what would be written, and stop."),
    click.option("-y", "--yes", is_flag=True, help="Do not ask first."),
    json_option,
)
_claim_options = _options(
    click.option("--topic", "topics", multiple=True, metavar="NAME", help="A topic. Repeatable."),
    click.option("--pin", "pins", multiple=True, metavar="KEY=VALUE", help="A pin. Repeatable."),
    click.option(
        "--path", "paths", multiple=True, metavar="GLOB", help="Where the agent may write."
    ),
    click.option("--kind", type=click.Choice(KINDS), help="[default: as before, or decision]"),
    _reason_option,
)
_id_argument = click.argument("id_", metavar="ID")


@dataclass(frozen=True)
class _Request:
    """The board, and how the user wants a change to it made."""

    board: Board
    store_name: str | None
    dry_run: bool
    yes: bool
    as_json: bool
    tell: bool = False

    def locate(self, id_: str) -> tuple[Store, str]:
        """The store and the whole id of a commitment, however shortly it was named."""
        commitment = self.board.find(id_, self.store_name)
        return self.board.store_of(commitment), commitment.id

    def store_that(self, needs: Callable[[Store], object]) -> Store:
        """The store named, or else the only one in need."""
        needy = [store for store in self.board.stores if needs(store)]
        if self.store_name is None and len(needy) == 1:
            return needy[0]
        return self.board.store_named(self.store_name)

    def write(self, store: Store, planned: plan.Plan) -> None:
        from truthdeck.core.board.write import previewed, write

        def commit(via: str, seen: Preview | None) -> Preview:
            return write(store, planned, via=via, tell=self.tell, seen=seen)

        self.carry_out(store, previewed(store, planned), commit)

    def carry_out(
        self, store: Store, shown: Preview, commit: Callable[[str, Preview | None], Preview]
    ) -> None:
        terminal = bool(sys.stdin) and sys.stdin.isatty()
        asking = terminal and not (self.yes or self.dry_run)
        if asking:
            say_preview(shown, err=True)
            if not click.confirm("Write this?", err=True):
                say("Nothing was written.", err=True)
                finish(False)
        if not self.dry_run:
            shown = commit("terminal" if terminal else NO_TERMINAL, shown if asking else None)
        if self.as_json:
            scope = replace(
                select(self.board).scope, hits=len(shown.effects), shown=len(shown.effects)
            )
            body = {**shown.to_json(), "store": store.name, "written": not self.dry_run}
            say_json(body, scope, self.board.problems)
            return
        if not asking:
            say_preview(shown)
        told = " The agent is told at its next prompt." * self.tell
        say("Nothing was written." if self.dry_run else f"Written to {store.name}.{told}")


def _request(store: str | None, **manner: bool) -> _Request:
    return _Request(current_project().board(), store, **manner)


def _draft(claim: str, options: dict[str, Any]) -> Draft:
    """Takes the options of a claim out of `options`."""
    parts = {name: options.pop(name) for name in ("topics", "pins", "paths", "kind")}
    return draft(claim, note=options.pop("reason"), **parts)


@changes.command()
@click.option("--keep", metavar="ID", help="Keep this side, and end its rivals.")
@click.option("--replace", "replaced", metavar="ID", help="Replace every side of its conflict.")
@click.option("--with", "claim", metavar="CLAIM", help="The claim that --replace puts in place.")
@click.option("--both", metavar="ID", help="Let every side of its conflict hold, unpinned.")
@click.option("--narrow", multiple=True, metavar="ID=CLAIM", help="A side's claim, for --both.")
@_claim_options
@_tell_option
@_manner_options
def resolve(
    keep: str | None,
    replaced: str | None,
    claim: str | None,
    both: str | None,
    narrow: tuple[str, ...],
    **options: Any,
) -> None:
    """Settle a conflict: keep one side, replace both, or let both hold."""
    named = [id_ for id_ in (keep, replaced, both) if id_ is not None]
    if len(named) != 1:
        raise click.UsageError("give one of --keep ID, --replace ID --with CLAIM, or --both ID")
    if narrow and not both:
        raise click.UsageError("--narrow goes with --both")
    if not all("=" in side for side in narrow):
        raise click.UsageError("--narrow takes ID=CLAIM, such as c-0002='Drafts go to MongoDB'")
    if replaced is not None:
        if claim is None:
            raise click.UsageError("--replace needs --with CLAIM")
        new = _draft(claim, options)
        request = _request(**options)
        store, id_ = request.locate(replaced)
        return request.write(store, lambda now: plan.replace_all(now, id_, new))
    if any([claim, *(options.pop(name) for name in ("topics", "pins", "paths", "kind"))]):
        raise click.UsageError("--with, --topic, --pin, --path and --kind go with --replace")
    reason = options.pop("reason")
    request = _request(**options)
    store, id_ = request.locate(named[0])
    if keep is not None:
        return request.write(store, lambda now: plan.keep(now, id_, reason))
    sides = (side.partition("=") for side in narrow)
    claims = {request.board.find(side, store.name).id: text for side, _, text in sides}
    return request.write(store, lambda now: plan.let_all_hold(now, id_, claims, reason))


@changes.command("assert")
@click.argument("claim")
@_claim_options
@_tell_option
@_manner_options
def assert_(claim: str, **options: Any) -> None:
    """Record a claim as your word. It replaces those whose pins it contradicts."""
    new = _draft(claim, options)
    request = _request(**options)
    store = request.board.store_named(request.store_name)
    request.write(store, lambda now: plan.assert_claim(now, new))


@changes.command()
@_id_argument
@click.argument("claim")
@_claim_options
@_tell_option
@_manner_options
def supersede(id_: str, claim: str, **options: Any) -> None:
    """Replace a commitment. Its topics carry over; give again any pin that should stay."""
    new = _draft(claim, options)
    request = _request(**options)
    store, id_ = request.locate(id_)
    request.write(store, lambda now: plan.supersede(now, id_, new))


@changes.command()
@_id_argument
@_reason_option
@_tell_option
@_manner_options
def retract(id_: str, reason: str, **options: Any) -> None:
    """End a commitment. Its record is kept."""
    request = _request(**options)
    store, id_ = request.locate(id_)
    request.write(store, lambda now: plan.retract(now, id_, reason))


@changes.command()
@_id_argument
@_reason_option
@_tell_option
@_manner_options
def challenge(id_: str, reason: str, **options: Any) -> None:
    """Ask what backs a commitment. It still binds."""
    request = _request(**options)
    store, id_ = request.locate(id_)
    request.write(store, lambda now: plan.challenge(now, id_, reason))


@changes.command()
@_tell_option
@_manner_options
def repair(**options: Any) -> None:
    """Make active again the records left conflicted with no live rival."""
    request = _request(**options)
    request.write(request.store_that(lambda store: store.stale), plan.repair)


@changes.command("finish")
@_manner_options
def finish_write(**options: Any) -> None:
    """Finish a write that was interrupted."""
    from truthdeck.core.board import write

    request = _request(**options)
    store = request.store_that(lambda store: store.journal)
    request.carry_out(store, write.unfinished(store), lambda via, _: write.finish(store, via=via))


@changes.command()
@_id_argument
@store_option
@click.option("--registry", metavar="PATH", help="The registry, where there are several.")
@json_option
def propose(id_: str, store: str | None, registry: str | None, as_json: bool) -> None:
    """Add a backed commitment to a registry as a tentative truth."""
    from truthdeck.core.crosscheck import propose_truth

    project = current_project()
    edited = propose_truth(project.board().find(id_, store), project.library(), registry)
    if as_json:
        library = project.library()
        say_json(edited.to_json(), library.scope_of(1), library.problems)
        return
    say(edited.message)
    for warning in edited.warnings:
        say(f"! {warning}", err=True)
