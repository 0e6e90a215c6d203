"""Each kind of write: killed or out of room at each of its steps, and on read-only files."""

import os
import resource
import shutil
import signal
from itertools import count

import pytest
from disasters import REFUSED, fill_the_disk, in_a_child, kill
from truths_samples import frozen_today, library_of, registry_of, write_shop

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.truths.editing import operations
from truthdeck.core.truths.editing.new_registry import start_registry
from truthdeck.core.truths.editing.renumber import renumber
from truthdeck.core.truths.rendering.sync import sync


def sync_or_raise(library):
    for rendering in sync(library):
        if rendering.problem:
            raise TruthdeckError(str(rendering.problem))


WRITES = {
    "add": lambda library: operations.add_truth(library, {"statement": "New."}, prefix="GT-SHOP"),
    "edit": lambda library: operations.edit_truth(library, "GT-SHOP-001", {"notes": "New."}),
    "verify": lambda library: operations.verify(library, "GT-SHOP-001", by="someone"),
    "promote": lambda library: operations.promote(library, "GT-SHOP-002"),
    "deprecate": lambda library: operations.deprecate(library, "GT-SHOP-002", "GT-SHOP-001"),
    "renumber": lambda library: renumber(library, "GT-SHOP-002"),
    "undo": operations.undo,
    "sync": sync_or_raise,
    "init": lambda library: start_registry(library.root, "new"),
}
each_write = pytest.mark.parametrize("operation", WRITES.values(), ids=WRITES)


@pytest.fixture
def afresh(root, write, user_home):
    """Makes the project anew, with an edit to undo, outdated renderings and a far reference."""

    def afresh():
        shutil.rmtree(root)
        shutil.rmtree(user_home)
        write_shop(write)
        write("far/ground_truths.yaml", registry_of("superseded_by: GT-SHOP-002"))
        sync(library_of(root))
        with frozen_today():
            operations.edit_truth(library_of(root), "GT-SHOP-001", {"statement": "Changed."})
        rendering = root / "far" / "GROUND_TRUTHS.md"
        rendering.write_text(rendering.read_text() + "Outdated.\n")
        return contents(root)

    return afresh


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def before_step(step, disaster):
    """Has disaster strike just before the nth flush to disk or rename."""
    steps = count()

    def guarded(function):
        return lambda *given: disaster() if next(steps) == step else function(*given)

    return lambda: vars(os).update(fsync=guarded(os.fsync), replace=guarded(os.replace))


@each_write
def test_a_write_cut_off_at_any_step_leaves_each_file_old_or_new(root, afresh, operation):
    before = afresh()
    operation(library_of(root))
    after = contents(root)
    assert after != before
    for step in count():
        for disaster in (fill_the_disk, kill):
            afresh()
            code = in_a_child(before_step(step, disaster), lambda: operation(library_of(root)))
            assert code in (0, REFUSED, -signal.SIGKILL)
            now = contents(root)
            assert all(now.get(path) in (before.get(path), after[path]) for path in after)
            # Failing to render an edit again is only a warning.
            assert code != 0 or all(
                now[path] == after[path] for path in after if path.suffix != ".md"
            )
            assert disaster is kill or now.keys() <= after.keys()
            # No lock or half-written journal stands in the way of the next edit.
            operations.edit_truth(library_of(root), "GT-SHOP-003", {"notes": "Later."})
            assert operations.undo(library_of(root)).message == "undid: edit GT-SHOP-003"
        if code == 0:
            break
    assert step >= 2


@each_write
def test_a_disk_that_fills_in_mid_file_changes_nothing(root, afresh, operation):
    before = afresh()
    code = in_a_child(
        lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)),
        lambda: operation(library_of(root)),
    )
    assert (code, contents(root)) == (REFUSED, before)


@pytest.mark.parametrize("name", [name for name in WRITES if name != "init"])
def test_a_read_only_file_is_refused_and_the_write_works_once_it_is_not(root, afresh, name):
    before = afresh()
    for path in before:
        path.chmod(0o444)
    with pytest.raises(TruthdeckError, match="is read-only"):
        WRITES[name](library_of(root))
    assert contents(root) == before
    for path in before:
        path.chmod(0o644)
    WRITES[name](library_of(root))
    assert contents(root) != before
