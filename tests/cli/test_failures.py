"""Faults of the machine, and bugs of ours, end in one clear line."""

import json
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from measuring import TRUTHDECK

from truthdeck.cli.mcp_server import Server
from truthdeck.core.files.error_log import explain
from truthdeck.core.workspace.project import Project


def start(command, root, **options):
    options = {"stdout": subprocess.PIPE, **options}
    return subprocess.run(command, cwd=root, stderr=subprocess.PIPE, text=True, **options)


def search_replaced_by(expression):
    """The real command line, with a search that evaluates `expression`."""
    code = (
        f"from truthdeck.core.search import run; run.search = lambda *a, **k: {expression};"
        "from truthdeck.cli.main import main; main()"
    )
    return [sys.executable, "-P", "-c", code, "search", "word", "--json"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's /dev/full")
@pytest.mark.parametrize("line", ["--help", "status", "search word", "search word --json"])
def test_a_full_disk(root, write, line):
    write("notes.txt", "word\n" * 5000)
    with open("/dev/full", "w") as full:
        done = start([*TRUTHDECK, *line.split()], root, stdout=full)
    [message] = done.stderr.splitlines()
    assert done.returncode == 2
    assert message.startswith("error: cannot write the output: No space left on device")


def test_a_deleted_working_folder(root, tmp_path):
    def from_a_deleted_folder(*arguments):
        (tmp_path / "gone").mkdir()
        script = ["sh", "-c", 'rmdir ../gone && exec "$@"', "sh"]
        return start([*script, *TRUTHDECK, *arguments], tmp_path / "gone")

    done = from_a_deleted_folder("status", "--json")
    assert done.returncode == 2
    assert "the current folder no longer exists" in json.loads(done.stdout)["error"]
    assert "0 of 0 files" in from_a_deleted_folder("-C", root, "search", "word").stdout


def test_exhausted_memory(root, user_home):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    done = start(search_replaced_by("bytes(2 << 30)"), root, preexec_fn=limit)
    assert (done.returncode, done.stderr.split(";")[0]) == (2, "error: out of memory")
    assert not (user_home / "logs").exists()


def test_a_bug_leaves_a_log_without_the_values_of_variables(root, user_home):
    done = start(search_replaced_by("(lambda secret: 1 / 0)('pass' + 'word' * 2)"), root)
    [log] = (user_home / "logs").iterdir()
    assert done.returncode == 2
    assert str(log) in json.loads(done.stdout)["error"]
    assert "Traceback" not in done.stderr
    text = log.read_text()
    assert all(part in text for part in ("search word", "ZeroDivisionError", "textual=="))
    assert "passwordword" not in text


def test_old_logs_are_removed(user_home):
    (user_home / "logs").mkdir()
    for number in range(30):
        (user_home / f"logs/error-2001{number:04}.log").touch()
    newest = explain(KeyError("x")).split("attach ")[1].removesuffix(" to a report")
    assert len(list((user_home / "logs").iterdir())) == 20
    assert "KeyError" in Path(newest).read_text()


async def test_a_bug_in_a_tool_for_agents_leaves_a_log(root, user_home, monkeypatch):
    monkeypatch.setattr(Project, "library", lambda self: 1 / 0)
    result = await Server(Project(root)).call_tool("search_truths", {})
    [log] = (user_home / "logs").iterdir()
    assert result.is_error
    assert str(log) in result.content[0].text
