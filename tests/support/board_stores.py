"""Real scorekeeper stores for tests: written by its operators, and asked through its hooks."""

import asyncio
import json
import random
import re
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import scorekeeper
import yaml
from scorekeeper import cli as hooks
from scorekeeper import operators

from truthdeck.core.board import plan
from truthdeck.core.board.board_reader import BoardReader
from truthdeck.core.board.change import JOURNAL, Journal

DB = "attr:persistence.primary_db"
PINNING_TRUTH = """\
statements:
  - id: GT-DB-001
    status: current
    scope: platform
    statement: Orders are kept in PostgreSQL.
    pins: {persistence.primary_db: postgresql}
"""


class Agent:
    """An agent at work in a folder, as scorekeeper records and guards it."""

    def __init__(self, root):
        self.root = root
        self.store = scorekeeper.Store(root)
        self.folder = self.store.dir
        self.store.init()

    def says(self, claim, *scope, source="user_utterance", kind="decision", note="", **options):
        """Record a claim, and return its id."""
        entitlement = scorekeeper.Entitlement(source=source, note=note)
        item = scorekeeper.ExtractedCommitment(
            claim=claim, kind=kind, scope=list(scope), entitlement=entitlement
        )
        result = operators.apply(self.store, [item], **options)
        return (result.asserted or result.supported)[0]

    def drifts(self):
        """The user's PostgreSQL, and then the agent's unbacked MongoDB. Returns both ids."""
        scope = "topic:persistence"
        return (
            self.says("The primary database is PostgreSQL", scope, f"{DB}=postgresql"),
            self.says("Orders go to MongoDB", scope, f"{DB}=mongodb", source="none"),
        )

    def path(self, id_):
        return self.folder / "commitments" / f"{id_}.yaml"

    def edit(self, id_, **fields):
        """Change a record as a person would: in place, and with no log line."""
        record = yaml.safe_load(self.path(id_).read_text())
        self.path(id_).write_text(yaml.safe_dump(record | fields, sort_keys=False))

    def merges(self, id_, claim, *scope, source="user_utterance", **fields):
        """Add a record as a merged branch would: with no operator and no log line."""
        fields = {"ts": datetime.now(UTC), "kind": "decision", **fields}
        record = scorekeeper.Commitment(
            id=id_, claim=claim, scope=list(scope), entitlement={"source": source}, **fields
        )
        self.store.save(record)
        return id_

    def is_interrupted_keeping(self, id_):
        """Leave what a resolution leaves when it is killed after its first step."""
        change = plan.keep(self.board().stores[0], id_)
        journal = Journal(change=change, token="cut-off", via="pane", tell=False)
        (self.folder / JOURNAL).write_bytes(journal.to_bytes())

    def configure(self, text="tier0_gate: block\n"):
        """Set the gate, and enable scorekeeper's plugin so that the gate would run."""
        (self.folder / "config.yaml").write_text(text)
        settings = self.root / ".claude/settings.json"
        settings.parent.mkdir(exist_ok=True)
        settings.write_text(json.dumps({"enabledPlugins": {"scorekeeper@scorekeeper": True}}))

    def status(self, id_):
        return self.store.load(id_).status.value

    def digest(self):
        reply = hooks.hook_session_start({"cwd": str(self.root)})
        return reply["hookSpecificOutput"]["additionalContext"] if reply else ""

    def denied(self, content, file="app/db.py"):
        """Whether the pre-tool-use hook denies this write."""
        write = {"file_path": str(self.root / file), "content": content}
        return hooks.hook_pre_tool_use({"cwd": str(self.root), "tool_input": write}) is not None

    def hears(self):
        """What the agent is told at its next prompt."""
        reply = hooks.hook_user_prompt_submit({"cwd": str(self.root)})
        return reply["hookSpecificOutput"]["additionalContext"] if reply else ""

    def board(self):
        return BoardReader(self.root).read([self.folder])

    def files(self):
        paths = (path for path in self.folder.rglob("*") if path.name != "worker.lock")
        return {path.name: path.read_bytes() for path in paths if path.is_file()}


async def elsewhere(root, code):
    """Run a line of code, with the folder's `agent`, in a process of its own."""
    start = "import sys; from board_stores import *; agent = Agent(Path(sys.argv[1]))\n"
    command = (sys.executable, "-c", start + code, root)
    child = await asyncio.create_subprocess_exec(*command, cwd=Path(__file__).parent)
    assert await child.wait() == 0


class Judge:
    """A backend that gives one verdict, for the ops that scorekeeper logs only with a model."""

    def __init__(self, verdict, *ids):
        self.verdicts = [{"id": id_, "verdict": verdict, "rationale": "so it seems"} for id_ in ids]

    def complete(self, system, user):
        return json.dumps({"verdicts": self.verdicts})


class Recorder:
    """scorekeeper's writes in its own order, faster than its operators can make them."""

    def __init__(self, agent):
        self.root, self._store = agent.root, agent.store
        self._count = len(agent.store.ids())
        self.asserts("The first of many claims")

    def asserts(self, claim):
        self._last = self._new(claim)
        self._store.save(self._last)
        self._store.log("ASSERT", self._last.id, claim)

    def floods(self, rate, seconds):
        """Mostly supports, with new claims, revisions and now and then a conflict."""
        start = time.monotonic()
        for number in range(int(rate * seconds)):
            time.sleep(max(start + number / rate - time.monotonic(), 0))
            if number % 20 == 0:
                self.asserts(f"Claim {self._count + 1} holds")
            elif number % 20 == 10:
                self._rivals(backed=number % 200 != 10)
            else:
                self._store.log("SUPPORT", self._last.id, "duplicate claim re-asserted")

    def _rivals(self, backed):
        old, new = self._last, self._new(f"Claim {self._count + 1} holds instead")
        if backed:
            old.status = scorekeeper.Status.SUPERSEDED
            old.superseded_by, new.supersedes = new.id, old.id
        else:
            old.status = new.status = scorekeeper.Status.CONFLICTED
            old.incompatible_with, new.incompatible_with = [new.id], [old.id]
        self._store.save(old)
        self._store.log("SUPERSEDE" if backed else "BRANCH-CONFLICT", new.id, against=old.id)
        self._store.save(new)
        self._last = new

    def _new(self, claim):
        self._count += 1
        now = datetime.now(UTC)
        return scorekeeper.Commitment(
            id=f"c-{now:%Y-%m-%d}-{self._count:04d}",
            ts=now,
            claim=claim,
            kind="decision",
            scope=[f"topic:area-{self._count % 7}"],
            entitlement={"source": "user_utterance"},
        )


_WORDS = re.findall(
    r"\w+",
    "the orders service keeps its sessions in a queue so that retries never charge twice and"
    " each export writes one file per day with totals checked against the ledger",
)


def large_store(root, records, lines):
    """A long history. The operators reload every record at each step, so it is saved directly."""
    agent, chance = Agent(root), random.Random(4)
    start = datetime.now(UTC) - timedelta(minutes=records + 1)
    holders, saved, log = {}, [], []

    def note(at, op, id_, detail, **extra):
        log.append(
            {"ts": at.isoformat(), "op": op, "commitment_id": id_, "detail": detail, **extra}
        )

    for number in range(1, records + 1):
        at = start + timedelta(minutes=number)
        topic, setting = f"area-{chance.randrange(40)}", chance.randrange(max(records // 60, 1))
        key, session = f"{topic}.setting_{setting}", f"{number // 200:08x}-5b1e-4c3a-9d7f-0a1b2c3d"
        new = scorekeeper.Commitment(
            id=f"c-{at:%Y-%m-%d}-{number:04d}",
            ts=at,
            session=session,
            claim=" ".join(chance.choices(_WORDS, k=chance.randint(6, 24))).capitalize(),
            kind=chance.choice(list(scorekeeper.Kind)),
            scope=[f"topic:{topic}", f"attr:{key}=v{number}"],
            entitlement={
                "source": chance.choices(list(scorekeeper.EntitlementSource), (9, 6, 3, 1, 1))[0],
                "refs": [f"session:{session}"],
                "note": " ".join(chance.choices(_WORDS, k=6)),
            },
        )
        if old := holders.get(key):
            old.status = scorekeeper.Status.SUPERSEDED
            old.superseded_by, new.supersedes = new.id, old.id
            note(at, "SUPERSEDE", new.id, f"supersedes {old.id}", against=old.id)
        else:
            note(at, "ASSERT", new.id, new.claim)
        holders[key] = new
        saved.append(new)
        for second in range(1, lines // records):
            op = chance.choice(("SUPPORT", "SUPPORT", "TIER0-SHELL-AUDIT", "TIER0-CONTENT-WARNING"))
            subject = chance.choice(saved[-50:])
            note(at + timedelta(seconds=second), op, subject.id, f"{subject.scope[1]} in app/db.py")
    for record in saved:
        agent.store.save(record)
    agent.store.log_path.write_text("".join(json.dumps(entry) + "\n" for entry in log))
    return agent
