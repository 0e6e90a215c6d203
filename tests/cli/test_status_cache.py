"""`status --line` reuses its last line, but never after a change that could alter it."""

import time

import pytest
from board_stores import Agent

from truthdeck.cli.status_cache import print_cached
from truthdeck.core.activity.activity_writer import Record

REGISTRY = """\
statements:
  - id: GT-DB-001
    status: current
    scope: platform
    statement: Orders are kept in PostgreSQL.
    last_verified: {today}
    evidence: ["app/db.py#psycopg", "vendor/lib/notes.txt#orders"]
    checks: [{{path: app, pattern: pymongo, expect: absent}}]
"""


@pytest.fixture
def cached(root, write, run, capsys):
    """A project whose all-clear is in the cache."""
    write("ground_truths.yaml", REGISTRY.format(today=time.strftime("%Y-%m-%d")))
    write("app/db.py", "import psycopg\n")
    write("app/deep/other.py", "pass\n")
    write("vendor/lib/notes.txt", "orders\n")
    Agent(root).says("The cache is Redis", "attr:cache=redis")
    # A file that changed within the clock's resolution of the run keeps the line from being saved.
    for _ in range(50):
        line = run("status", "--line").out
        if print_cached(["-C", str(root), "status", "--line"]):
            break
    assert line.startswith("✓") and capsys.readouterr().out == line


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("app/db.py", "import nothing\n"),
        ("app/deep/other.py", "import pymongo\n"),
        ("app/deep/.new/file.py", "import pymongo\n"),
        ("vendor/lib/notes.txt", "others\n"),
        ("ground_truths.yaml", "statements: ["),
        ("package/ground_truths.yaml", "statements: ["),
        ("truthdeck.toml", "[nonsense"),
        (".scorekeeper/config.yaml", "tier0_gate: ["),
    ],
)
def test_a_changed_file_ends_the_all_clear_at_once(cached, write, run, name, content):
    write(name, content)
    assert not run("status", "--line").out.startswith("✓")


def test_a_conflict_ends_the_all_clear_at_once(cached, root, run):
    Agent(root).says("The cache is Valkey", "attr:cache=valkey", source="none")
    assert run("status", "--line").out.startswith("✗ 1 conflict")


def test_the_first_failure_of_a_hook_ends_the_all_clear_at_once(cached, root, run):
    Record(root).append("error", "it ran out of time")
    assert run("status", "--line").out.startswith("⊘ 1 guard alarm")


def test_a_damaged_cache_is_ignored(cached, user_home, run):
    [file] = (user_home / "status").iterdir()
    file.write_bytes(file.read_bytes()[:40])
    assert run("status", "--line").out.startswith("✓ 1 truth")
