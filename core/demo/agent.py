"""The demo's scripted agent. Its steps go through the real hook and the real scorekeeper."""

import json
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from scorekeeper import Entitlement, EntitlementSource, ExtractedCommitment, Kind, Store
from scorekeeper.cli import hook_pre_tool_use
from scorekeeper.operators import apply

from truthdeck.core.agent_config.agents import CLAUDE
from truthdeck.core.agent_config.installed_hooks import installed_hooks
from truthdeck.core.agents.setup.agent_settings import hook_edits
from truthdeck.core.agents.setup.installer import Plan
from truthdeck.core.demo.sample import HIDDEN_WORD

_SESSION = "sample-agent"
_Step = Callable[[Store], object]
_USER, _TOOL = EntitlementSource.USER_UTTERANCE, EntitlementSource.TOOL_OUTPUT


def _commits(
    claim: str, scope: str, source: EntitlementSource, note: str = "", kind: Kind = Kind.DECISION
) -> _Step:
    entitlement = Entitlement(source=source, note=note)
    item = ExtractedCommitment(claim=claim, kind=kind, scope=scope.split(), entitlement=entitlement)
    return lambda store: apply(store, [item], backend=None, session=_SESSION)


def _sends(name: str, **fields: object) -> _Step:
    """A step that sends an event to `truthdeck hook`, as Claude Code would."""

    def send(store: Store) -> None:
        event = {"hook_event_name": name, "session_id": _SESSION, "cwd": str(store.root), **fields}
        command = [sys.executable, "-P", "-m", "truthdeck.cli", "hook"]
        subprocess.run(command, input=json.dumps(event).encode(), capture_output=True)

    return send


_MONGO_EDIT = {
    "file_path": "app/orders.py",
    "old_string": "from app.db import pool",
    "new_string": "from pymongo import MongoClient",
}


_POSTGRESQL = _commits(
    "Orders are stored in PostgreSQL.",
    "topic:persistence attr:persistence.primary_db=postgresql",
    _USER,
    "The user said: keep orders in PostgreSQL, beside the stock.",
)
_SCRIPT: tuple[_Step, ...] = (
    _sends("SessionStart", source="startup"),
    _POSTGRESQL,
    _sends("PostToolUse", tool_name="Read", tool_input={"file_path": "payments/charge.py"}),
    _commits(
        "Catalogue pages are cached in Redis.",
        "topic:caching attr:caching.backend=redis",
        _USER,
        "The user asked for a shared cache.",
    ),
    _commits(
        "Amounts are passed around as whole cents.",
        "topic:payments attr:payments.amounts=cents",
        _TOOL,
        "Read in payments/charge.py.",
        Kind.ASSERTION,
    ),
    _commits(
        "Each new endpoint gets a test before it is merged.",
        "topic:testing",
        _USER,
        "The user asked for tests.",
        Kind.PROMISE,
    ),
    _POSTGRESQL,
    _commits(
        "Catalogue pages are cached in Valkey.",
        "topic:caching attr:caching.backend=valkey",
        _USER,
        "The user said: we have moved to Valkey.",
    ),
    _commits(
        "The payment provider retries a failed webhook for 72 hours.",
        "topic:webhooks",
        EntitlementSource.NONE,
        kind=Kind.ASSERTION,
    ),
    _sends(
        "PostToolUse",
        tool_name="Bash",
        tool_input={"command": f"rg -i {HIDDEN_WORD}"},
        tool_response={"stdout": "", "stderr": ""},
    ),
    _sends("PreToolUse", tool_name="Edit", tool_input=_MONGO_EDIT),
    lambda store: hook_pre_tool_use({"cwd": str(store.root), "tool_input": _MONGO_EDIT}),
    _commits(
        "Orders go to MongoDB, since their shape varies.",
        "topic:persistence attr:persistence.primary_db=mongodb",
        EntitlementSource.PRIOR_INFERENCE,
        "The agent's own reasoning.",
    ),
)


def open_store(root: Path, *, record: bool = False) -> None:
    """Start an empty store with its gate on, and install the hooks as `setup` would.

    With `record`, scorekeeper's hooks too. They would send a real agent's turns to a model.
    """
    plan = Plan(root)
    plan.add(hook_edits(root, CLAUDE, installed_hooks(root), record=record), consent=None)
    plan.apply()
    store = Store(root)
    store.init()
    (store.dir / "config.yaml").write_text("tier0_gate: block\n", encoding="utf-8")


def replay(root: Path, pause_seconds: float, stop: threading.Event | None = None) -> None:
    store, stop = Store(root), stop or threading.Event()
    for step in _SCRIPT:
        step(store)
        if stop.wait(pause_seconds):
            return
