"""The board commands that write as the user. Each logs whether it came from a terminal."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import click

from truthdeck.cli.board.printing import say_preview
from truthdeck.cli.board.read_commands import store_option
from truthdeck.cli.output import (
    combine_options,
    current_project,
    finish,
    json_option,
    say,
    say_json,
)
from truthdeck.core import crosscheck, limits
from truthdeck.core.board import plan
from truthdeck.core.board.commitment import KINDS
from truthdeck.core.board.events import NO_TERMINAL
from truthdeck.core.board.new_claim import Draft, draft
from truthdeck.core.board.query import select
from truthdeck.core.errors import TruthdeckError

if TYPE_CHECKING:
    from truthdeck.core.board.preview import Preview
    from truthdeck.core.board.state import Board
    from truthdeck.core.board.store import Store

changes = click.Group()


_reason_option = click.option("--reason", default="", help="Why, for the record and the log.")
_tell_option = click.option("--tell", is_flag=True, help="Tell a running agent at its next prompt.")
_write_options = combine_options(
    store_option,
    click.option("--dry-run", is_flag=True, help="Show what would be written, and stop."),
    click.option("-y", "--yes", is_flag=True, help="Do not ask first."),
    json_option,
)
_claim_options = combine_options(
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
        """The store and the whole id of a commitment, from a whole or short id."""
        commitment = self.board.find(id_, self.store_name)
        return self.board.store_of(commitment), commitment.id

    def store_that(self, needs: Callable[[Store], object]) -> Store:
        """The store named, or else the only one for which `needs` is true."""
        needy = [store for store in self.board.stores if needs(store)]
        if self.store_name is None and len(needy) == 1:
            return needy[0]
        return self.board.store_named(self.store_name)

    def write(self, store: Store, planned: plan.Plan) -> None:
        from truthdeck.core.board.store_writer import previewed, write

        def commit(via: str, seen: Preview | None) -> Preview:
            return write(store, planned, via=via, tell=self.tell, seen=seen, on_wait=_progress())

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
        told = " The agent is told at its next prompt." if self.tell else ""
        say("Nothing was written." if self.dry_run else f"Written to {store.name}.{told}")


def _progress() -> Callable[[float], None]:
    """Report a wait for the lock after one second, and then every ten."""
    due = 1

    def report(waited: float) -> None:
        nonlocal due
        if waited >= due:
            progress = f"{waited:.0f} of at most {limits.BOARD_LOCK_SECONDS} s"
            say(f"Waiting for scorekeeper's lock ({progress}). Ctrl+C cancels.", err=True)
            due = (int(waited) // 10 + 1) * 10

    return report


def _request(store: str | None, **flags: bool) -> _Request:
    return _Request(current_project().board(), store, **flags)


def _draft(claim: str, options: dict[str, Any]) -> Draft:
    """Takes the options of a claim out of `options`."""
    parts = {name: options.pop(name) for name in ("topics", "pins", "paths", "kind")}
    return draft(claim, note=options.pop("reason"), **parts)


@changes.command()
@click.option("--truth", metavar="ID", help="Keep this truth; replace what contradicts it.")
@click.option("--keep", metavar="ID", help="Keep this side, and end its rivals.")
@click.option("--replace", "replaced", metavar="ID", help="Replace every side of its conflict.")
@click.option("--with", "claim", metavar="CLAIM", help="The claim that --replace puts in place.")
@click.option("--both", metavar="ID", help="Keep both sides, without the conflicting pins.")
@click.option("--narrow", multiple=True, metavar="ID=CLAIM", help="A side's claim, for --both.")
@_claim_options
@_tell_option
@_write_options
def resolve(
    truth: str | None,
    keep: str | None,
    replaced: str | None,
    claim: str | None,
    both: str | None,
    narrow: tuple[str, ...],
    **options: Any,
) -> None:
    """Resolve a conflict, or a commitment that contradicts a truth.

    --truth takes the id of the commitment or of the truth, and always tells the agent. If the
    commitment is right instead, use `truthdeck truths edit` or `truthdeck truths deprecate`.
    """
    named = [id_ for id_ in (truth, keep, replaced, both) if id_ is not None]
    if len(named) != 1:
        raise click.UsageError(
            "give one of --keep ID, --replace ID --with CLAIM, --both ID, or --truth ID"
        )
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
    if truth is not None:
        return _uphold(replace(request, tell=True), truth, reason)
    store, id_ = request.locate(named[0])
    if keep is not None:
        return request.write(store, lambda now: plan.keep(now, id_, reason))
    sides = (side.partition("=") for side in narrow)
    claims = {request.board.find(side, store.name).id: text for side, _, text in sides}
    return request.write(store, lambda now: plan.let_all_hold(now, id_, claims, reason))


def _uphold(request: _Request, id_: str, reason: str) -> None:
    project = current_project()
    library = project.library()
    found = list(crosscheck.crosscheck(request.board, library))
    if named := {truth.key for truth in library.with_id(id_)}:
        found = [each for each in found if each.truth.key in named]
        store = request.store_that(lambda s: any(c.commitment.store == s.name for c in found))
    else:
        store, id_ = request.locate(id_)
        found = [each for each in found if each.commitment.id == id_]
    found = [each for each in found if each.commitment.store == store.name]
    if not found:
        raise TruthdeckError(f"{id_} contradicts nothing; `truthdeck board` lists the conflicts")
    truths = list({each.truth.key: each.truth for each in found}.values())
    request.write(store, lambda now: crosscheck.uphold(now, library, truths, reason))
    if not request.dry_run:
        crosscheck.tell_upheld(project.root, found)


@changes.command()
@_tell_option
@_write_options
def pin(**options: Any) -> None:
    """Put the current truths' pins on the board, so that scorekeeper guards them."""
    request, library = _request(**options), current_project().library()
    store = request.board.store_named(request.store_name)
    request.write(store, lambda now: crosscheck.pin_truths(now, library))


@changes.command("assert")
@click.argument("claim")
@_claim_options
@_tell_option
@_write_options
def assert_(claim: str, **options: Any) -> None:
    """Record a claim of your own. It replaces commitments whose pins it contradicts."""
    new = _draft(claim, options)
    request = _request(**options)
    store = request.board.store_named(request.store_name)
    request.write(store, lambda now: plan.assert_claim(now, new))


@changes.command()
@_id_argument
@click.argument("claim")
@_claim_options
@_tell_option
@_write_options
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
@_write_options
def retract(id_: str, reason: str, **options: Any) -> None:
    """End a commitment. Its record is kept."""
    request = _request(**options)
    store, id_ = request.locate(id_)
    request.write(store, lambda now: plan.retract(now, id_, reason))


@changes.command()
@_id_argument
@_reason_option
@_tell_option
@_write_options
def challenge(id_: str, reason: str, **options: Any) -> None:
    """Ask what backs a commitment. It stays in force."""
    request = _request(**options)
    store, id_ = request.locate(id_)
    request.write(store, lambda now: plan.challenge(now, id_, reason))


@changes.command()
@_tell_option
@_write_options
def repair(**options: Any) -> None:
    """Reactivate records that are still conflicted though their rivals have ended."""
    request = _request(**options)
    request.write(request.store_that(lambda store: store.stale), plan.repair)


@changes.command("finish")
@_write_options
def finish_write(**options: Any) -> None:
    """Finish a write that was interrupted."""
    from truthdeck.core.board import store_writer

    request = _request(**options)
    store = request.store_that(lambda store: store.journal)
    shown, waiting = store_writer.unfinished(store), _progress()
    request.carry_out(
        store, shown, lambda via, _: store_writer.finish(store, via=via, on_wait=waiting)
    )


@changes.command()
@_id_argument
@store_option
@click.option("--registry", metavar="PATH", help="The registry, where there are several.")
@json_option
def propose(id_: str, store: str | None, registry: str | None, as_json: bool) -> None:
    """Add a backed commitment to a registry as a tentative truth."""
    project = current_project()
    edited = crosscheck.propose_truth(project.board().find(id_, store), project.library(), registry)
    if as_json:
        library = project.library()
        say_json(edited.to_json(), library.scope_of(1), library.problems)
        return
    say(edited.message)
    for warning in edited.warnings:
        say(f"! {warning}", err=True)
