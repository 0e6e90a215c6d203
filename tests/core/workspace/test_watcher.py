"""The real watcher, with other processes writing."""

import shutil
import subprocess
import sys
import time

import pytest
import watchfiles
from board_stores import Agent

from truthdeck.core.activity.activity_writer import Record
from truthdeck.core.workspace import watcher as watching
from truthdeck.core.workspace.project import Project
from truthdeck.core.workspace.snapshot import take_snapshot
from truthdeck.core.workspace.watcher import Watcher


def registry(*ids):
    return "statements:\n" + "".join(f"  - {{id: {id_}, statement: True.}}\n" for id_ in ids)


class Watching:
    def __init__(self, root):
        self.snapshot = self.state = None
        self.watcher = Watcher(Project(root), self._publish)
        self.watcher.start()
        self.until(lambda: self.snapshot)

    def _publish(self, snapshot, state):
        self.snapshot, self.state = snapshot, state

    @property
    def ids(self):
        return [truth.id for truth in self.snapshot.library.truths]

    def until(self, condition):
        deadline = time.monotonic() + 40
        while not condition():
            assert time.monotonic() < deadline, self.state
            time.sleep(0.01)


@pytest.fixture
def watch(root):
    started = []
    yield lambda: started.append(Watching(root)) or started[-1]
    for each in started:
        each.watcher.stop()


@pytest.fixture
def events_only(monkeypatch):
    """With the backing scans out of reach, whatever is noticed was noticed through an event."""
    monkeypatch.setattr(
        watching._Schedule, "due_in", lambda pace, polling=False: 0 if pace.wanted else 999
    )


def shell(root, script):
    subprocess.run(["sh", "-ec", script], cwd=root, check=True)


def test_a_registry_appears_is_replaced_breaks_mends_and_vanishes(root, write, watch, events_only):
    seen = watch()
    write("a.txt", registry("GT-A-001"))
    write("b.txt", registry("GT-A-002"))
    path = "deep/er/ground_truths.yaml"
    shell(root, f"mkdir -p deep/er; cp a.txt {path}")
    seen.until(lambda: seen.ids == ["GT-A-001"])
    for source, id_ in (("b.txt", "GT-A-002"), ("a.txt", "GT-A-001")):
        shell(root, f"cp {source} deep/er/.new; mv deep/er/.new {path}")
        seen.until(lambda id_=id_: seen.ids == [id_])
    shell(root, f"echo '  - [' >> {path}")
    seen.until(lambda: seen.snapshot.all_problems)
    shell(root, f"cat b.txt > {path}")
    seen.until(lambda: seen.ids == ["GT-A-002"] and not seen.snapshot.all_problems)
    shell(root, "rm -r deep")
    seen.until(lambda: seen.ids == [])
    assert seen.state.mode == "live"


def test_a_store_is_deleted_made_again_and_truncated(root, watch, events_only):
    seen = watch()
    for _ in range(3):
        shutil.rmtree(root / ".scorekeeper", ignore_errors=True)
        agent = Agent(root)
        claim = f"The time is now {time.time()}"
        agent.says(claim)
        seen.until(
            lambda claim=claim: [c.claim for c in seen.snapshot.board.commitments] == [claim]
        )
        agent.drifts()
        seen.until(lambda: seen.snapshot.board.conflicts)
    shell(root, ": > .scorekeeper/log.jsonl")
    seen.until(lambda: not seen.snapshot.board.events)
    assert len(seen.snapshot.board.commitments) == 3


def test_a_checkout_swaps_every_file(root, write, watch, events_only):
    commit = "git add -A; git -c user.name=t -c user.email=t@example.com commit -qm x"
    for n in range(20):
        write(f"one{n}/ground_truths.yaml", registry(f"GT-A-{n:03}"))
    Agent(root).drifts()
    shell(root, f"git init -qb first; {commit}; git checkout -qb second; rm -r one* .scorekeeper")
    write("two/ground_truths.yaml", registry("GT-B-001"))
    Agent(root).says("There is only one commitment here")
    shell(root, commit)
    seen = watch()
    for branch, counts in (("first", (20, 2)), ("second", (1, 1)), ("first", (20, 2))):
        shell(root, f"git checkout -q {branch}")
        seen.until(lambda c=counts: (len(seen.ids), len(seen.snapshot.board.commitments)) == c)


def test_after_a_burst_the_snapshot_equals_a_fresh_read(root, watch, events_only):
    Agent(root)
    seen = watch()
    burst = (
        "from board_stores import Agent; from pathlib import Path; agent = Agent(Path.cwd())\n"
        "for n in range(25): agent.says(f'Claim number {n}', f'attr:k{n % 4}={n}', source='none')"
    )
    support = f"import sys; sys.path[:0] = {sys.path!r}\n"
    subprocess.run([sys.executable, "-c", support + burst], cwd=root, check=True)
    fresh = take_snapshot(Project(root)).board
    assert len(fresh.commitments) == 25

    def told(board):
        return [c.to_record() for c in board.commitments], [e.to_json() for e in board.events]

    seen.until(lambda: told(seen.snapshot.board) == told(fresh))


def test_changed_evidence_and_settings_are_noticed(root, write, watch, events_only):
    write("ground_truths.yaml", "statements:\n  - {id: GT-A-001, evidence: [proof.txt]}\n")
    seen = watch()

    def broken():
        return any("proof.txt" in finding.message for finding in seen.snapshot.health.findings)

    seen.until(lambda: seen.snapshot.health and broken())
    write("proof.txt", "here")
    seen.until(lambda: not broken())
    write("truthdeck.toml", "[board]\nbell = false\n")
    seen.until(lambda: seen.snapshot.settings.board.bell is False)


def test_with_no_watches_left_it_polls_and_says_so(write, watch, monkeypatch):
    def exhausted(*paths, **options):
        raise OSError("OS file watch limit reached.")

    monkeypatch.setattr(watchfiles, "watch", exhausted)
    seen = watch()
    seen.until(lambda: seen.state.mode == "polling")
    assert "run out of file watches" in seen.state.cause
    write("new/ground_truths.yaml", registry("GT-A-001"))
    seen.until(lambda: seen.ids == ["GT-A-001"])


@pytest.mark.parametrize("command", ["rm -r project", "mv project elsewhere"])
def test_a_project_that_is_gone_is_not_live_until_it_is_back(root, write, watch, command):
    write("ground_truths.yaml", registry("GT-A-001"))
    seen = watch()
    shell(root.parent, command)
    seen.until(lambda: seen.state.mode == "missing" and not seen.ids)
    assert str(root) in seen.state.cause
    write("ground_truths.yaml", registry("GT-A-002"))
    seen.until(lambda: seen.state.mode == "live" and seen.ids == ["GT-A-002"])


def test_the_first_and_later_hook_events_are_noticed(root, watch, events_only):
    seen = watch()
    for count in (1, 2, 3):
        Record(root).append("denied", "An edit")
        seen.until(lambda count=count: len(seen.snapshot.activity.events) == count)
    Record(root).mark_alive("claude")
    seen.until(lambda: seen.snapshot.activity.last_seen)


def test_a_fault_in_a_reader_shows_and_clears(watch, monkeypatch):
    seen = watch()
    with monkeypatch.context() as broken:
        broken.setattr(Project, "library", lambda project: 1 / 0)
        seen.until(lambda: seen.state.mode == "stalled")
        assert "ZeroDivisionError" in seen.state.cause
    seen.until(lambda: seen.state.mode == "live")


def test_checks_follow_files_deep_in_a_project_of_many_folders(root, write, watch, events_only):
    for number in range(watching._SPARE_WATCHES):
        (root / f"other{number}").mkdir()
    check = "{pattern: pymongo, path: packages, expect: absent}"
    write("ground_truths.yaml", f"statements: [{{id: GT-A-001, statement: S., checks: [{check}]}}]")
    write("packages/shop/src/db.py", "import psycopg\n")
    seen = watch()

    def fails():
        return "failed_check" in [each.kind for each in seen.snapshot.health.findings]

    seen.until(lambda: seen.snapshot.health and not fails())
    for _ in range(2):
        shell(root, "echo 'import pymongo' > packages/shop/src/new.py")
        seen.until(fails)
        shell(root, "rm packages/shop/src/new.py")
        seen.until(lambda: not fails())
