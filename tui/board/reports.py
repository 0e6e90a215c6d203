"""The pane's read-only dialogs: the guard, the digest, a lineage and a hook's event."""

from functools import partial

from textual.content import Content

from truthdeck.core.activity.activity_reader import Event as HookEvent
from truthdeck.core.board import labels
from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.guard_status import Guard
from truthdeck.core.board.scorekeeper_api import Digest, Pin, digest, pins_of
from truthdeck.core.board.store import Store
from truthdeck.core.board.timeline_layout import lineage
from truthdeck.core.text import counted
from truthdeck.core.workspace.snapshot import Snapshot
from truthdeck.tui.board import descriptions
from truthdeck.tui.board.banner import alarm_text
from truthdeck.tui.board.glyphs import signed
from truthdeck.tui.board.view_model import View
from truthdeck.tui.pane import Pane
from truthdeck.tui.text import BAD, GOOD, HEADING, MUTED, WARN, hanging, line, lines, text
from truthdeck.tui.widgets.detail import Drawing
from truthdeck.tui.widgets.dialogs import Reader

_LISTED = 200


def open_hook_event(pane: Pane, event: HookEvent) -> None:
    """Run its search again, or go to its truth, or else show it in full."""
    if event.search:
        pane.jump("search", event.search.request())
    elif event.truth and pane.snapshot.library.with_id(event.truth):
        pane.jump("truths", event.truth)
    else:
        pane.app.push_screen(Reader("Hook event", partial(descriptions.of_hook_event, event)))


def show_lineage(pane: Pane, view: View, commitment: Commitment) -> None:
    family = lineage(view.board.store_of(commitment), commitment)
    drawing = partial(descriptions.whole_lineage, view, commitment, family)
    pane.app.push_screen(Reader(commitment.id, drawing))


def show_guard(pane: Pane) -> None:
    snapshot = pane.snapshot

    def work(_: object) -> Drawing:
        pins = [pin for s in snapshot.board.stores for each in s.live for pin in pins_of(each, s)]
        return partial(_guard_report, snapshot, pins)

    pane.jobs.start(work, lambda text: pane.app.push_screen(Reader("Guard", text)), group="report")


def show_digest(pane: Pane, title: str, store: Store) -> None:
    pane.jobs.start(
        lambda job: partial(_digest_report, store, digest(store)),
        lambda drawing: pane.app.push_screen(Reader(title, drawing)),
        group="report",
    )


def _guard_report(snapshot: Snapshot, pins: list[Pin], width: int) -> Content:
    state, ran = snapshot.protection, snapshot.activity.alive
    rows = [signed(state.sign).stylize("bold")]
    for gap in state.gaps:
        rows.append(hanging(text(("! ", WARN)), line(f"{gap.text}. {gap.remedy}"), width))
    for agent in snapshot.hooks.agents:
        life = f"last ran {labels.ago(ran[agent])}" if agent in ran else "have not run yet"
        rows.append(line(f"· truthdeck's hooks for {agent} {life}", MUTED))
    rows.append(text())
    for guard in snapshot.board.guards:
        status = text(signed(labels.gate_sign(guard)), " ", signed(labels.last_heard(guard)))
        rows += [line(guard.store.name, "bold"), status]
        rows += [alarm_text(alarm, width) for alarm in guard.alarms]
        own = [pin for pin in pins if pin.commitment.store == guard.store.name]
        enforced = sum(pin.in_force for pin in own)
        rows += [text(), text((f"Pins: {enforced:,} of {len(own):,} enforced", HEADING))]
        for pin in sorted(own, key=lambda pin: not pin.enforced)[:_LISTED]:
            mark = text(("● ", GOOD) if pin.in_force else ("○ ", MUTED))
            name = line(guard.store.short(pin.commitment.id), MUTED)
            rows.append(hanging(mark, text(line(pin.text, "bold"), " ", name), width))
            rows.append(hanging(text("  "), line(pin.verdict, MUTED), width))
        rows.append(_rest(len(own), "truthdeck board guard"))
        if errors := guard.store.log.by_op.get("ERROR", ()):
            rows.append(text((f"The recorder's errors: {len(errors):,}, newest first", HEADING)))
            for error in errors[:-6:-1]:
                when = text((labels.clock(error.ts, True), MUTED), " ")
                rows.append(hanging(when, line(error.detail), width))
            rows.append(text())
    return lines(*rows, text((labels.GATE_LIMITS, MUTED)) if snapshot.board.stores else None)


def _digest_report(store: Store, digest: Digest, width: int) -> Content:
    rows = [text(("The agent gets this only at its start and after compaction.", MUTED))]
    rows += [alarm_text(alarm, width) for alarm in Guard(store).alarms if alarm.grave]
    if digest.dropped:
        left_out = counted(len(digest.dropped), "live commitment")
        rows.append(text((f"! It leaves out {left_out}, listed at the end.", WARN)))
    rows.append(text())
    for entry in digest.text.split("\n") if digest.text else ["(The digest is empty.)"]:
        style = {"! ": BAD, "? ": WARN, "- ": ""}.get(entry[:2])
        if style is None:
            rows.append(line(entry))
        else:
            rows.append(hanging(text((entry[:2], style)), line(entry[2:], style), width))
    if digest.dropped:
        rows += [text(), text(("Left out", HEADING))]
        for commitment in digest.dropped[:_LISTED]:
            name = line(store.short(commitment.id), MUTED) + " "
            rows.append(hanging(name, line(commitment.claim), width))
        rows.append(_rest(len(digest.dropped), "truthdeck board digest"))
    return lines(*rows)


def _rest(count: int, command: str) -> Content:
    more = f"and {count - _LISTED:,} more: `{command}` lists all\n" if count > _LISTED else ""
    return text((more, MUTED))
