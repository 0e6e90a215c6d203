"""The Board pane's write actions: an optional form, then a preview."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from truthdeck.core import crosscheck
from truthdeck.core.board import plan
from truthdeck.core.board.commitment import KINDS, Commitment
from truthdeck.core.board.conflicts import Conflict
from truthdeck.core.board.new_claim import Draft, draft
from truthdeck.core.board.preview import Preview
from truthdeck.core.board.store import Store
from truthdeck.core.board.store_writer import (
    OnWait,
    finish,
    previewed,
    require_writable,
    unfinished,
    write,
)
from truthdeck.core.crosscheck import Contradiction
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.text import counted, one_line
from truthdeck.core.truths.editing.operations import Edited
from truthdeck.tui.board.dispute_card import DisputeCard
from truthdeck.tui.board.lock_wait import start_write
from truthdeck.tui.board.view_model import Dispute, View, sides
from truthdeck.tui.board.write_dialog import VIA, PreviewedForm, Way, WriteDialog, preview_text
from truthdeck.tui.pane import Pane
from truthdeck.tui.widgets.dialogs import Choose, Confirm, Option
from truthdeck.tui.widgets.form import Entry, Values

_REASON = Entry("reason", "Reason", placeholder="optional")
_SIDES_OFFERED = 20
_ROWS_A_DEPTH = 12


def resolve(pane: Pane, view: View, dispute: Dispute) -> None:
    involved = sides(dispute)[:_SIDES_OFFERED]
    store = view.board.store_of(involved[0])
    against = [each for side in involved for each in view.contradicted(side)]
    ways = _truth_holds(pane, against)
    if isinstance(dispute, Conflict):
        ways += _conflict_ways(pane, store, dispute)
    ways += _commitment_holds(pane, against)
    # Each further way takes a row in the list, and often another in the preview.
    depth = (pane.app.size.height - 2 * max(len(ways) - 4, 0)) // _ROWS_A_DEPTH
    card = DisputeCard() if depth > 0 else None
    if card:
        card.present(view, dispute, depth)
    _offer(pane, WriteDialog("Resolve", store, ways, card))


def _truth_holds(pane: Pane, against: Sequence[Contradiction]) -> list[Way]:
    ways = []
    for key, first in {each.truth.key: each for each in against}.items():
        truth, library = first.truth, pane.snapshot.library
        upheld = [each for each in against if each.truth.key == key]
        ways.append(
            Way(
                f"The truth holds: {first.pinned}, as {truth.name} says",
                partial(crosscheck.uphold, library=library, truths=[truth]),
                tell=partial(crosscheck.tell_upheld, pane.session.root, upheld),
            )
        )
    return ways


def _commitment_holds(pane: Pane, against: Sequence[Contradiction]) -> list[Way]:
    return [
        Way(
            f"The commitment holds: {verb} {each.truth.name}…",
            then=partial(pane.jump, "truths", key, verb),
            explanation=f"Opens the truth to {verb} it. It pins {each.key}={each.pinned}, and the"
            f" commitment says {each.committed}. The board does not change.",
        )
        for key, each in {each.truth.key: each for each in against}.items()
        for verb in ("edit", "deprecate")
    ]


def _conflict_ways(pane: Pane, store: Store, conflict: Conflict) -> list[Way]:
    first, offered = conflict.members[0], conflict.members[:_SIDES_OFFERED]
    every = "both" if len(conflict.members) == 2 else "all"

    def replacing(values: Values) -> plan.Plan:
        return partial(plan.replace_all, id_=first.id, new=_draft(values))

    def narrowing(values: Values) -> plan.Plan:
        claims = {
            s.id: values[f"side{n}"] for n, s in enumerate(offered) if values[f"side{n}"] != s.claim
        }
        return partial(plan.let_all_hold, id_=first.id, claims=claims, reason=values["reason"])

    unpinned = first._replace(claim="", pins=dict.fromkeys(conflict.keys, ""))
    claims = [Entry(f"side{n}", store.short(s.id), s.claim) for n, s in enumerate(offered)]
    return [
        *(Way(f"Keep {_name(s, store, conflict)}", partial(plan.keep, id_=s.id)) for s in offered),
        Way(
            f"Replace {every} with a new claim…",
            then=lambda: _ask(pane, f"Replace {every}", store, _claim_entries(unpinned), replacing),
            explanation="One new claim of yours supersedes every side. You type it next.",
        ),
        Way(
            f"Let {every} hold…",
            partial(plan.let_all_hold, id_=first.id, claims={}),
            lambda: _ask(pane, "Narrow each claim", store, [*claims, _REASON], narrowing),
        ),
    ]


def pin_truths(pane: Pane, store: Store) -> None:
    title = "Put the truths' pins on the board"
    way = Way(title, partial(crosscheck.pin_truths, library=pane.snapshot.library))
    _offer(pane, WriteDialog(title, store, [way]))


def install(pane: Pane) -> None:
    from truthdeck.core.agents.setup.installer import Plan
    from truthdeck.tui.board.install import InstallDialog

    def closed(applied: Plan) -> None:
        if applied.problems:
            pane.session.rescan()
            pane.tell(f"Not all was installed. {applied.problems[0]}", "error")
        else:
            _done(pane, "Installed. Start a new agent session to use the hooks.")

    gates = (store.config.gate for store in pane.snapshot.board.stores if store.label == ".")
    InstallDialog(pane.session.root, "bump" if "bump" in gates else "block").open(closed)


def assert_claim(pane: Pane, store: Store) -> None:
    def asserting(values: Values) -> plan.Plan:
        return partial(plan.assert_claim, new=_draft(values))

    _ask(pane, "Assert", store, _claim_entries(None), asserting)


def supersede(pane: Pane, store: Store, old: Commitment) -> None:
    def superseding(values: Values) -> plan.Plan:
        return partial(plan.supersede, id_=old.id, new=_draft(values))

    _ask(pane, f"Supersede {store.short(old.id)}", store, _claim_entries(old), superseding)


def retract(pane: Pane, store: Store, old: Commitment) -> None:
    def retracting(values: Values) -> plan.Plan:
        return partial(plan.retract, id_=old.id, reason=values["reason"])

    _ask(pane, f"Retract {store.short(old.id)}", store, [_REASON], retracting)


def challenge(pane: Pane, store: Store, old: Commitment) -> None:
    def challenging(values: Values) -> plan.Plan:
        return partial(plan.challenge, id_=old.id, reason=values["reason"])

    _ask(pane, f"Challenge {store.short(old.id)}", store, [_REASON], challenging)


def repair(pane: Pane, stores: Sequence[Store]) -> None:
    def work(on_wait: OnWait) -> str:
        written = (write(store, plan.repair, via=VIA, on_wait=on_wait) for store in stores)
        return f"Made {counted(sum(len(each.effects) for each in written), 'record')} active again"

    start_write(pane, work, partial(_done, pane), partial(pane.tell, severity="error"))


def finish_write(pane: Pane, store: Store) -> None:
    def work(on_wait: OnWait) -> Preview:
        return finish(store, via=VIA, on_wait=on_wait)

    def confirmed(_: bool) -> None:
        start_write(pane, work, partial(_written, pane), partial(pane.tell, severity="error"))

    try:
        shown = unfinished(store)
    except TruthdeckError as error:
        pane.tell(str(error), "error")
    else:
        drawing = partial(preview_text, shown, store)
        Confirm(f"Finish: {shown.change.title}", drawing).open(confirmed)


def propose(pane: Pane, commitment: Commitment) -> None:
    library = pane.snapshot.library

    def added(edited: Edited) -> None:
        _done(
            pane, "\n".join((f"Added {edited.truth.name} as a tentative truth", *edited.warnings))
        )

    def into(registry: str | None) -> None:
        pane.jobs.start(lambda job: crosscheck.propose_truth(commitment, library, registry), added)

    try:
        crosscheck.truth_fields(commitment, library)
    except TruthdeckError as error:
        pane.tell(str(error), "warning")
        return
    if len(library.registries) < 2:
        into(None)
        return
    options = [Option(each.name, each.title, each.name) for each in library.registries]
    Choose("Add to which registry?", options).open(into)


def _ask(
    pane: Pane,
    title: str,
    store: Store,
    entries: Sequence[Entry],
    planner: Callable[[Values], plan.Plan],
) -> None:
    """A form, then the preview. Backing out of the preview returns to what was typed."""

    def submit(values: Values) -> tuple[Values, Store]:
        latest = next((s for s in pane.snapshot.board.stores if s.name == store.name), store)
        previewed(latest, planner(values))
        return values, latest

    def submitted(result: tuple[Values, Store]) -> None:
        values, latest = result
        typed = [replace(entry, value=values[entry.name]) for entry in entries]
        dialog = WriteDialog(title, latest, [Way(title, planner(values))])
        _offer(pane, dialog, lambda: _ask(pane, title, store, typed, planner))

    try:
        require_writable(store)
    except TruthdeckError as error:
        pane.tell(str(error), "error")
    else:
        PreviewedForm(title, entries, submit).open(submitted)


def _offer(pane: Pane, dialog: WriteDialog, cancelled: Callable[[], None] | None = None) -> None:
    def closed(result: Preview | Way | None) -> None:
        if isinstance(result, Preview):
            _written(pane, result)
        elif following := result.then if result else cancelled:
            following()

    pane.app.push_screen(dialog, closed)


def _written(pane: Pane, written: Preview) -> None:
    _done(pane, f"Written: {written.change.title}")


def _done(pane: Pane, message: str) -> None:
    pane.session.rescan()
    pane.tell(message)


def _name(side: Commitment, store: Store, conflict: Conflict) -> str:
    values = ", ".join(side.pins[key] for key in conflict.keys if key in side.pins)
    return f"{store.short(side.id)}: {values or side.claim}"


def _claim_entries(old: Commitment | None) -> list[Entry]:
    pins = [f"{key}={value}" for key, value in old.pins.items()] if old else []
    return [
        Entry(
            "claim", "Claim", one_line(old.claim) if old else "", "What now holds, in a sentence"
        ),
        Entry("pins", "Pins", "; ".join(pins), "key=value; key=value"),
        Entry("topics", "Topics", "; ".join(old.topics if old else ()), "persistence; caching"),
        Entry("paths", "Paths", "; ".join(old.paths if old else ()), "where it may write: app/**"),
        Entry("kind", "Kind", old.kind if old else KINDS[0], choices=KINDS),
        _REASON,
    ]


def _draft(values: Values) -> Draft:
    return draft(
        values["claim"],
        topics=values["topics"].split(";"),
        pins=values["pins"].split(";"),
        paths=values["paths"].split(";"),
        kind=values["kind"],
        note=values["reason"],
    )
