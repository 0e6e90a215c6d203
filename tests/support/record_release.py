"""Record what a release stores and promises. Run it with the Python that has the release.

`tests/release/stored.json` gets a project and the user's state, as the release wrote them.
`promised.json` gets its flags, JSON keys, MCP arguments, settings and action names.
"""

import asyncio
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from unittest import mock

import release_interface as interface
import scorekeeper
from scorekeeper import operators

from truthdeck.cli.main import main, truthdeck
from truthdeck.core.settings import Settings
from truthdeck.core.settings import home as installed_home
from truthdeck.tui.panes import actions_of

WRITTEN_BY_THE_USER = {
    "project/truthdeck.toml": """\
[truths]
stale_after_days = 100000

[agents]
propose_truths = true

[[data]]
path = "hours.csv"
share_with_agents = true
synonyms = { project = ["client"] }
""",
    "project/hours.csv": """\
date,project,hours
2025-01-06,Atlas,2.5
2025-01-07,Ember,4
2025-02-03,Atlas,1
""",
    "project/golden.yaml": """\
format: 1
today: 2025-02-15
data: [hours.csv]
questions:
  - question: hours on Atlas last month
    expect: {values: 2.5}
  - after: [hours on Atlas last month]
    question: and Ember?
    expect: {values: 4}
  - question: hours by project
    expect: {rows: {Atlas: 3.5, Ember: 4}}
""",
    "project/app/db.py": 'ENGINE = "PostgreSQL"\nPOOL = 5\n',
    "project/docs/orders.md": "# Orders\n\n## Storage\n\nOrders live in PostgreSQL.\n",
    "project/.notes/ideas.txt": "zeppelin\n",
    "home/settings.toml": '[screen]\ntheme = "mine"\n\n[board]\nbell = false\n',
    "home/themes/mine.yaml": 'background: "#1b1b1b"\nprimary: "#ff8800"\n',
}
STORING_COMMANDS = [
    "truths init",
    "truths add 'Orders live in PostgreSQL.' --id GT-SHOP-001 --status current"
    " --rationale 'They share transactions with the stock.' --tag storage --do 'Use app/db.py'"
    " --evidence app/db.py:1 --evidence 'docs/orders.md#Storage' --evidence 'app/*.py'"
    " --pin persistence.primary_db=postgresql --check absent app mongo",
    "truths add 'The pool holds five connections.' --id GT-SHOP-002 --evidence 'app/db.py#POOL'",
    "truths verify GT-SHOP-001 --by release",
    "truths edit GT-SHOP-002 --statement 'The pool holds six connections.'",
    "sync",
    "model promote tiny --golden golden.yaml --planning-only",
    "model eval none --golden golden.yaml",
]


def record_a_conflict(root):
    store = scorekeeper.Store(root)
    store.init()
    for claim, database, source in (
        ("The primary database is PostgreSQL", "postgresql", "user_utterance"),
        ("Orders go to MongoDB", "mongodb", "none"),
    ):
        item = scorekeeper.ExtractedCommitment(
            claim=claim,
            kind="decision",
            scope=["topic:persistence", f"attr:persistence.primary_db={database}"],
            entitlement=scorekeeper.Entitlement(source=source),
        )
        operators.apply(store, [item])


def interrupt_a_board_write(root):
    arguments = ["truthdeck", "-C", str(root), *shlex.split("board assert 'Ids are UUIDs' --yes")]
    with (
        mock.patch.object(sys, "argv", arguments),
        mock.patch.object(scorekeeper.Store, "save", side_effect=KeyboardInterrupt),
        suppress(SystemExit),
    ):
        main()


def store(folder):
    root, home = folder / "project", folder / "home"
    tiny = installed_home() / "models/tiny.gguf"
    os.environ["TRUTHDECK_HOME"] = str(home)
    (home / "models").mkdir(parents=True)
    (home / "models/tiny.gguf").symlink_to(tiny)
    for name, text in WRITTEN_BY_THE_USER.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    for line in STORING_COMMANDS:
        subprocess.run([*interface.TRUTHDECK, *shlex.split(line)], cwd=root, check=True)
    record_a_conflict(root)
    interrupt_a_board_write(root)
    interface.undo_journal(home, root).rename(home / "undo/project.json")
    shutil.rmtree(home / "models")
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_text() for path in files}


def unpacked(scratch):
    folder = Path(tempfile.mkdtemp(dir=scratch))
    os.environ["TRUTHDECK_HOME"] = str(folder / "home")
    interface.unpack(folder / "project", folder / "home")
    return folder / "project"


def promises(scratch):
    groups = ("app", "list", "truths", "board", "search", "chat")
    return {
        "options": interface.option_facts(truthdeck),
        "settings": interface.schema_facts(Settings.model_json_schema(), ""),
        "actions": [f"{group}.{action.name}" for group in groups for action in actions_of(group)],
        "mcp": asyncio.run(interface.mcp_facts(unpacked(scratch))),
        **{line: interface.command_facts(line, unpacked(scratch)) for line in interface.COMMANDS},
    }


def save(name, value):
    (interface.RECORDED / name).write_text(json.dumps(value, indent=0, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        save("stored.json", store(scratch / "store"))
        promised = promises(scratch)
        save("promised.json", {name: sorted(set(facts)) for name, facts in promised.items()})
