"""Making a change through the scorekeeper package, under its lock.

A change takes several files, and each is replaced whole. The journal goes first and is removed
last, so a write that is cut off anywhere is seen on the board, and can be finished.
"""

import os
import secrets
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.board.change import JOURNAL, Change, Journal
from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.events import NO_TERMINAL
from truthdeck.core.board.new_claim import clean
from truthdeck.core.board.plan import Plan, fresh_ids
from truthdeck.core.board.preview import Preview, finding, preview
from truthdeck.core.board.read import GENERATED, StoreReader
from truthdeck.core.board.scorekeeper_api import Keeper
from truthdeck.core.board.store import Store
from truthdeck.core.board.yaml_loader import to_model
from truthdeck.core.errors import FileError, Problem, TruthdeckError
from truthdeck.core.files.atomic_write import update, write_atomic

_FINDINGS = "pending-findings.md"
_FINISH = "`truthdeck board finish`"


def require_writable(store: Store) -> None:
    _refuse_unsound(store)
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
    store: Store, plan: Plan, *, via: str, tell: bool = False, seen: Preview | None = None
) -> Preview:
    """Carry out a plan. With `seen`, only if it still does what that preview showed."""
    with _locked(store) as (fresh, keeper):
        shown = previewed(fresh, plan)
        if seen and _gist(shown) != _gist(seen):
            raise TruthdeckError("the board changed after the preview, so nothing was written")
        change = shown.change
        added = tuple(new._replace(refs=(f"truthdeck:{via}",)) for new in change.added)
        token = secrets.token_hex(6)
        _commit(
            fresh,
            keeper,
            Journal(change=replace(change, added=added), token=token, via=via, tell=tell),
        )
    return shown


def unfinished(store: Store) -> Preview:
    """What finishing the interrupted write would do."""
    return preview(store, _resumed(store).change)


def finish(store: Store, *, via: str) -> Preview:
    with _locked(store) as (fresh, keeper):
        journal = _resumed(fresh)
        # A journal is only a file, so how it claims to have come cannot vouch for its finishing.
        _commit(
            fresh,
            keeper,
            replace(journal, via=NO_TERMINAL if NO_TERMINAL in (via, journal.via) else via),
        )
    return preview(fresh, journal.change)


def _resumed(store: Store) -> Journal:
    _refuse_unsound(store)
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


def _gist(shown: Preview) -> object:
    """A preview without its new ids, which any other write moves on."""
    effects = [(e.verb, "" if e.verb == "add" else e.id, e.detail) for e in shown.effects]
    return effects, shown.pins, shown.warnings


def _refuse_unsound(store: Store) -> None:
    if malformed := store.records.malformed:
        raise TruthdeckError(
            f"{malformed[0]}. scorekeeper cannot load the store until that is mended,"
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
    """Saving changes only `<id>.yaml`, so a record in another file would go on binding."""
    rewritten = {*change.superseded, *change.retracted, *change.settled}
    for name, stray in store.records.strays.items():
        if stray.id in rewritten:
            raise TruthdeckError(f"{store.stray_problem(name)}. Nothing was written")


@contextmanager
def _locked(store: Store) -> Iterator[tuple[Store, Keeper]]:
    """The store as it is once the lock is ours."""
    reader = StoreReader(store.folder, store.name, store.log)
    # Reading now leaves little to read while the agent's hooks wait for us.
    keeper = Keeper(reader.read())
    deadline = time.monotonic() + limits.LOCK_SECONDS
    with ExitStack() as held:
        while True:
            if not store.folder.is_dir():
                raise FileError(store.folder, "no longer exists, so nothing was written")
            try:
                held.enter_context(keeper.write_lock(blocking=False))
                break
            except BlockingIOError:
                if time.monotonic() > deadline:
                    waited = f"was held by another writer for {limits.LOCK_SECONDS} s; try again"
                    raise FileError(store.folder / "worker.lock", waited) from None
                time.sleep(0.005)
            except OSError as error:
                cause = f"cannot be locked: {error.strerror}. Nothing was written"
                raise FileError(store.folder / "worker.lock", cause) from error
        yield reader.read(), keeper


def _commit(store: Store, keeper: Keeper, journal: Journal) -> None:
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
    _refuse_read_only(
        [store.folder, keeper.log_path]
        + [keeper.commitments_dir, *map(store.path_of, changed)] * bool(changed)
        + [keeper.scoreboard_path] * regenerate
        + [store.folder / _FINDINGS] * journal.tell
    )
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


def _refuse_read_only(paths: list[Path]) -> None:
    """A rename would go through a read-only file, and failing later would leave half a change."""
    for path in paths:
        if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            raise FileError(path, "is read-only, so nothing was written")


def _tell(findings: Path, message: str) -> None:
    line = message.encode() + b"\n"

    def appended(before: bytes) -> bytes:
        if line in before:
            return before
        return before + b"\n" * (before[-1:] not in (b"", b"\n")) + line

    update(findings, appended)


def _log(store: Store, keeper: Keeper, journal: Journal, after: Mapping[str, Commitment]) -> None:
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
    """End a torn line before an append, and take back an append that a full disk tore."""
    with log.open("ab+", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        if size and os.pread(file.fileno(), 1, size - 1) != b"\n":
            size += file.write(b"\n")
        try:
            yield
        except OSError:
            # Hooks append without the lock, so whole lines after ours began are theirs to keep.
            written = os.pread(file.fileno(), limits.LOG_LINE_BYTES, size)
            file.truncate(size + written.rfind(b"\n") + 1)
            raise
