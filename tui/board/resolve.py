"""The steps from a key press to a write: a form where words are needed, then a preview."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from truthdeck.core.board import plan
from truthdeck.core.board.commitment import KINDS, Commitment
from truthdeck.core.board.conflicts import Conflict
from truthdeck.core.board.new_claim import Draft, draft
from truthdeck.core.board.preview import Preview
from truthdeck.core.board.store import Store
from truthdeck.core.board.write import finish, previewed, require_writable, unfinished, write
from truthdeck.core.crosscheck import propose_truth, truth_fields
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.text import counted, one_line
from truthdeck.core.truths.editing.operations import Edited
from truthdeck.tui.board.conflict_card import card
from truthdeck.tui.board.dialogs import VIA, PreviewedForm, Way, WriteDialog, preview_text
from truthdeck.tui.board.view import View
from truthdeck.tui.pane import Pane
from truthdeck.tui.widgets.dialogs import Choose, Confirm, Option
from truthdeck.tui.widgets.form import Entry, Values

_REASON = Entry("reason", "Reason", placeholder="optional")
_SIDES_OFFERED = 20
_ROWS_A_DEPTH = 12


def resolve(pane: Pane, view: View, conflict: Conflict) -> None:
    store, first = view.board.store_of(conflict), conflict.members[0]
    sides = conflict.members[:_SIDES_OFFERED]
    every = "both" if len(conflict.members) == 2 else "all"

    def replacing(values: Values) -> plan.Plan:
        return partial(plan.replace_all, id_=first.id, new=_draft(values))

    def narrowing(values: Values) -> plan.Plan:
        claims = {
            s.id: values[f"side{n}"] for n, s in enumerate(sides) if values[f"side{n}"] != s.claim
        }
        return partial(plan.let_all_hold, id_=first.id, claims=claims, reason=values["reason"])

    unpinned = first._replace(claim="", pins=dict.fromkeys(conflict.keys, ""))
    claims = [Entry(f"side{n}", store.short(s.id), s.claim) for n, s in enumerate(sides)]
    ways = [
        *(Way(f"Keep {_name(s, store, conflict)}", partial(plan.keep, id_=s.id)) for s in sides),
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
    # Each further side takes a row among the ways and another in the preview.
    depth = (pane.app.size.height - 4 * (len(sides) - 2)) // _ROWS_A_DEPTH
    above = partial(card, view, conflict, depth=depth) if depth > 0 else None
    _offer(pane, WriteDialog("Resolve", store, ways, above))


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
    def work(_: object) -> int:
        return sum(len(write(store, plan.repair, via=VIA).effects) for store in stores)

    pane.jobs.start(
        work, lambda count: _done(pane, f"Made {counted(count, 'record')} active again")
    )


def finish_write(pane: Pane, store: Store) -> None:
    def confirmed(yes: bool | None) -> None:
        if yes:
            pane.jobs.start(lambda job: finish(store, via=VIA), partial(_written, pane))

    try:
        shown = unfinished(store)
    except TruthdeckError as error:
        pane.tell(str(error), "error")
    else:
        drawing = partial(preview_text, shown, store)
        pane.app.push_screen(Confirm(f"Finish: {shown.change.title}", drawing), confirmed)


def propose(pane: Pane, commitment: Commitment) -> None:
    library = pane.snapshot.library

    def added(edited: Edited) -> None:
        _done(
            pane, "\n".join((f"Added {edited.truth.name} as a tentative truth", *edited.warnings))
        )

    def into(registry: str | None) -> None:
        pane.jobs.start(lambda job: propose_truth(commitment, library, registry), added)

    try:
        truth_fields(commitment, library)
    except TruthdeckError as error:
        pane.tell(str(error), "warning")
        return
    if len(library.registries) < 2:
        into(None)
        return
    options = [Option(each.name, each.title, each.name) for each in library.registries]
    pane.app.push_screen(
        Choose("Add to which registry?", options), lambda name: into(name) if name else None
    )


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

    def submitted(result: tuple[Values, Store] | None) -> None:
        if result:
            values, latest = result
            typed = [replace(entry, value=values[entry.name]) for entry in entries]
            dialog = WriteDialog(title, latest, [Way(title, planner(values))])
            _offer(pane, dialog, lambda: _ask(pane, title, store, typed, planner))

    try:
        require_writable(store)
    except TruthdeckError as error:
        pane.tell(str(error), "error")
    else:
        pane.app.push_screen(PreviewedForm(title, entries, submit), submitted)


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
