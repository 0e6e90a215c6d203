"""Write a change through the scorekeeper package, under its lock.

A change takes several files, and each is replaced whole. The journal goes first and is removed
last, so a write that is cut off anywhere is seen on the board, and can be finished.
"""

import os
import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.board.board_reader import GENERATED, StoreReader
from truthdeck.core.board.change import JOURNAL, Change, Journal
from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.events import NO_TERMINAL
from truthdeck.core.board.new_claim import clean
from truthdeck.core.board.plan import Plan, fresh_ids
from truthdeck.core.board.preview import Preview, finding, preview
from truthdeck.core.board.scorekeeper_api import ScorekeeperStore
from truthdeck.core.board.store import Store
from truthdeck.core.board.yaml_loader import to_model
from truthdeck.core.boundary.outside import check_store
from truthdeck.core.errors import FileError, Problem, TruthdeckError
from truthdeck.core.files.atomic_write import refuse_read_only, update, write_atomic

_FINDINGS = "pending-findings.md"
_FINISH = "`truthdeck board finish`"

OnWait = Callable[[float], None]
"""Called repeatedly while the lock is taken, with the seconds waited. It raises to cancel."""


def require_writable(store: Store) -> None:
    _require_loadable(store)
    if isinstance(store.journal, Journal):
        title = store.journal.change.title
        raise TruthdeckError(f"an earlier write ({title}) is unfinished; run {_FINISH} first")


def previewed(store: Store, plan: Plan) -> Preview:
    """What a plan would write, or the reason that it cannot."""
    require_writable(store)
    change = plan(store)
    _refuse_strays(store, change)
    return preview(store, change)


def write(
    store: Store,
    plan: Plan,
    *,
    via: str,
    tell: bool = False,
    seen: Preview | None = None,
    on_wait: OnWait | None = None,
) -> Preview:
    """Carry out a plan. With `seen`, only if it still does what that preview showed."""
    with _locked(store, on_wait) as (fresh, keeper):
        shown = previewed(fresh, plan)
        if seen and _without_new_ids(shown) != _without_new_ids(seen):
            raise TruthdeckError("the board changed after the preview, so nothing was written")
        change = shown.change
        added = tuple(new._replace(refs=(f"truthdeck:{via}",)) for new in change.added)
        token = secrets.token_hex(6)
        journal = Journal(change=replace(change, added=added), token=token, via=via, tell=tell)
        _commit(fresh, keeper, journal)
    return shown


def unfinished(store: Store) -> Preview:
    """What finishing the interrupted write would do."""
    return preview(store, _resumed(store).change)


def finish(store: Store, *, via: str, on_wait: OnWait | None = None) -> Preview:
    with _locked(store, on_wait) as (fresh, keeper):
        journal = _resumed(fresh)
        # Anyone can write a journal file, so its `via` cannot override that of this command.
        via = NO_TERMINAL if journal.via == NO_TERMINAL else via
        _commit(fresh, keeper, replace(journal, via=via))
    return preview(fresh, journal.change)


def _resumed(store: Store) -> Journal:
    _require_loadable(store)
    journal = store.journal
    if not isinstance(journal, Journal):
        raise TruthdeckError(f"no write to {store.name} is unfinished")
    change, records, now = journal.change, store.records.by_id, datetime.now(UTC)
    _refuse_strays(store, change)
    # scorekeeper may since have given the id of a record that we never saved to one of its own.
    unsaved = [new.id for new in change.added if not _same_record(records.get(new.id), new)]
    ids = dict(zip(unsaved, fresh_ids(store, len(unsaved), now), strict=True))
    return replace(journal, change=change.renumbered(ids))


def _same_record(saved: Commitment | None, new: Commitment) -> bool:
    return saved is not None and (saved.ts, saved.claim) == (new.ts, new.claim)


def _without_new_ids(shown: Preview) -> object:
    """A preview to compare. Any other write changes the ids that new records would get."""
    effects = [(e.verb, "" if e.verb == "add" else e.id, e.detail) for e in shown.effects]
    return effects, shown.pins, shown.warnings


def _require_loadable(store: Store) -> None:
    if malformed := store.records.malformed:
        raise TruthdeckError(
            f"{malformed[0]}. scorekeeper cannot load the store until that is fixed,"
            " so nothing was written"
        )
    if isinstance(store.journal, Problem):
        raise TruthdeckError(str(store.journal))
    if store.scoreboard_only:
        raise TruthdeckError(
            f"{store.name}/scoreboard.md is all that this store holds, and once there is a record"
            " scorekeeper would replace it; move it aside first. Nothing was written"
        )


def _refuse_strays(store: Store, change: Change) -> None:
    """Saving changes only `<id>.yaml`, so a record in another file would stay in force."""
    rewritten = {*change.superseded, *change.retracted, *change.settled}
    for name, stray in store.records.strays.items():
        if stray.id in rewritten:
            raise TruthdeckError(f"{store.stray_problem(name)}. Nothing was written")


@contextmanager
def _locked(store: Store, on_wait: OnWait | None) -> Iterator[tuple[Store, ScorekeeperStore]]:
    """Take scorekeeper's lock, which it holds across model calls, and read the store again."""
    depth = 0 if store.encloses_project else store.name.count("/")
    check_store(store.folder.parents[depth], store.folder)
    check_store(store.root, store.folder)
    reader = StoreReader(store.folder, store.name, store.log)
    # Read before locking, so that the agent's hooks wait for us only briefly.
    keeper = ScorekeeperStore(reader.read())
    start = time.monotonic()
    with ExitStack() as held:
        while True:
            if not store.folder.is_dir():
                raise FileError(store.folder, "no longer exists, so nothing was written")
            try:
                held.enter_context(keeper.write_lock(blocking=False))
                break
            except BlockingIOError:
                waited = time.monotonic() - start
                if waited > limits.BOARD_LOCK_SECONDS:
                    cause = f"was held by another writer for {waited:.0f} s; try again"
                    raise FileError(store.folder / "worker.lock", cause) from None
                if on_wait:
                    on_wait(waited)
                time.sleep(0.005 if waited < 1 else 0.05)
            except OSError as error:
                cause = f"cannot be locked: {error.strerror}. Nothing was written"
                raise FileError(store.folder / "worker.lock", cause) from error
        yield reader.read(), keeper


def _commit(store: Store, keeper: ScorekeeperStore, journal: Journal) -> None:
    change, before = journal.change, store.records.by_id
    after = change.applied_to(before)
    order = (
        *(new.id for new in change.added),
        *change.superseded,
        *change.retracted,
        *change.settled,
    )
    changed = [after[id_] for id_ in order if after.get(id_) != before.get(id_)]
    regenerate = bool(order) and _is_generated(keeper.scoreboard_path)
    targets = [store.folder, keeper.log_path, *map(store.path_of, changed)]
    if changed:
        targets.append(keeper.commitments_dir)
    if regenerate:
        targets.append(keeper.scoreboard_path)
    if journal.tell:
        targets.append(store.folder / _FINDINGS)
    for path in targets:  # Failing later would leave half a change.
        refuse_read_only(path)
    write_atomic(store.folder / JOURNAL, journal.to_bytes())
    try:
        for record in changed:
            keeper.save(to_model(record))
        if regenerate:
            keeper.records = (*after.values(), *store.records.copies)
            keeper.write_scoreboard()
        if journal.tell:
            _tell(store.folder / _FINDINGS, finding(change, after))
        _log(store, keeper, journal, after)
        (store.folder / JOURNAL).unlink()
    except (OSError, FileError) as error:
        cause = error.strerror if isinstance(error, OSError) else error.message
        message = f"the write stopped part-way ({cause}). No file is damaged; run {_FINISH}"
        raise FileError(store.folder, message) from error


def _is_generated(scoreboard: Path) -> bool:
    """Whether the file is scorekeeper's to write. One kept by hand is never replaced."""
    if not os.path.lexists(scoreboard):
        return True
    try:
        with scoreboard.open("rb") as file:
            return GENERATED in file.read(200)
    except OSError:
        return False


def _tell(findings: Path, message: str) -> None:
    line = message.encode() + b"\n"

    def appended(before: bytes) -> bytes:
        if line in before:
            return before
        return before + line if before[-1:] in (b"", b"\n") else before + b"\n" + line

    update(findings, appended)


def _log(
    store: Store, keeper: ScorekeeperStore, journal: Journal, after: Mapping[str, Commitment]
) -> None:
    logged = {
        (event.op, event.commitment_id, event.against)
        for event in store.log.ours
        if event.text("write") == journal.token
    }
    for op, id_, against, detail in _lines(journal.change, after):
        if (op, id_, against) not in logged:
            extra = {"against": against} if against else {}
            with _whole_lines(keeper.log_path):
                keeper.log(op, id_, clean(detail), **extra, via=journal.via, write=journal.token)


def _lines(change: Change, after: Mapping[str, Commitment]) -> Iterator[tuple[str, str, str, str]]:
    """The op, id, `against` and detail of each log line, in scorekeeper's own forms."""
    why = f": {change.reason}" if change.reason else ""
    for new in change.added:
        replaced = [
            old for old in change.superseded if old in after and after[old].superseded_by == new.id
        ]
        yield from (("SUPERSEDE", new.id, old, f"supersedes {old}{why}") for old in replaced)
        if not replaced:
            yield "ASSERT", new.id, "", new.claim
    yield from (("COEXIST", new, old, "waiver carried over") for new, old in change.waived)
    for id_ in change.retracted:
        if id_ in after and after[id_].status == "retracted":
            yield "RETRACT", id_, "", f"retracted by the user{why}"
    yield from (("SUPPORT", id_, "", f"upheld by the user{why}") for id_ in change.supported)
    yield from (("CHALLENGE", id_, "", f"challenged by the user{why}") for id_ in change.challenged)
    for id_ in change.settled:
        if id_ in after and after[id_].status == "active":
            yield "SETTLE", id_, "", "no live rival remains"


@contextmanager
def _whole_lines(log: Path) -> Iterator[None]:
    """End a torn line before appending, and undo a partial append if the disk is full."""
    with log.open("ab+", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        if size and os.pread(file.fileno(), 1, size - 1) != b"\n":
            size += file.write(b"\n")
        try:
            yield
        except OSError:
            # Hooks append without the lock, so keep any complete lines that they have added.
            written = os.pread(file.fileno(), limits.LOG_LINE_BYTES, size)
            file.truncate(size + written.rfind(b"\n") + 1)
            raise
