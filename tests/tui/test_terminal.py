"""The real program in a real terminal: leaving it, and handing it to an editor."""

import contextlib
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from measuring import TRUTHDECK
from programs import needs


class Terminal:
    def __init__(self, socket, root):
        self._tmux = [needs("tmux"), "-u", "-f", "/dev/null", "-S", socket]
        self.root = root

    def tmux(self, *arguments):
        return subprocess.run([*self._tmux, *arguments], capture_output=True, text=True).stdout

    def start(self, *arguments, program=TRUTHDECK):
        noting_its_pid = ["sh", "-c", 'echo $$ > ../pid; exec "$@"', "sh"]
        command = shlex.join([*noting_its_pid, *program, *arguments])
        script = f"stty -g > ../before; {command}; code=$?; stty -g > ../after; echo left $code"
        self.tmux("new", "-d", "-x", "100", "-y", "30", "-c", self.root, f"{script}; exec cat")

    def send(self, *keys):
        self.tmux("send-keys", *keys)

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.tmux("capture-pane", "-p")
            time.sleep(0.05)

    def see(self, phrase):
        self.until(lambda: phrase in self.tmux("capture-pane", "-p"))

    def programs(self):
        """The command lines of the processes that carry this test's user state."""
        mark = f"TRUTHDECK_HOME={os.environ['TRUTHDECK_HOME']}\0".encode()
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if mark in (process / "environ").read_bytes():
                    found.append((process / "cmdline").read_text().replace("\0", " ").strip())
        return [command for command in found if "tmux" not in command.split(" ")[0]]

    def assert_left_cleanly(self, code=0):
        self.see(f"left {code}")
        assert (self.root.parent / "before").read_text() == (self.root.parent / "after").read_text()
        modes = "#{alternate_on} #{cursor_flag} #{mouse_any_flag}"
        assert self.tmux("display", "-p", modes).split() == ["0", "1", "0"]
        self.until(lambda: self.programs() == ["cat"])


@pytest.fixture
def terminal(root):
    if not Path("/proc/self/environ").exists():
        pytest.skip("these tests look for leftover processes in Linux's /proc")
    with tempfile.TemporaryDirectory() as folder:
        terminal = Terminal(f"{folder}/socket", root)
        yield terminal
        terminal.tmux("kill-server")


def test_quitting_during_a_search_leaves_nothing_behind(terminal, write):
    write("truthdeck.toml", '[search]\nengine = "builtin"\n')
    write("slow.txt", ("a" * 60 + "!\n") * 1000)
    terminal.start("--pane", "search")
    terminal.see("files searched")
    terminal.send("-l", "(a|aa)+$")
    terminal.see("searching")
    terminal.send("C-q")
    terminal.assert_left_cleanly()


@pytest.mark.model
def test_quitting_during_a_generation_leaves_nothing_behind(terminal, write, tiny):
    write("hours.csv", "Date,Project,Hours\n2025-01-06,Atlas,2\n2025-01-07,Borealis,3\n")
    terminal.start("--pane", "chat", "--data", "hours.csv")
    terminal.see("rows searched")
    terminal.send("hours by project", "Enter")
    terminal.until(lambda: any("models.worker" in command for command in terminal.programs()))
    terminal.send("C-q")
    terminal.assert_left_cleanly()


def test_the_editor_gets_the_terminal_and_the_line_and_gives_them_back(
    terminal, write, monkeypatch
):
    write("ground_truths.yaml", "statements:\n\n  - {id: GT-A-001, statement: Before.}\n")
    editor = write(
        "edit", '#!/bin/sh\necho "editing at $1"; read word; sed -i "s/Before/$word/" "$2"'
    )
    editor.chmod(0o755)
    monkeypatch.setenv("VISUAL", str(editor))
    terminal.start()
    terminal.see("Before.")
    terminal.send("o")
    terminal.see("editing at +3")
    terminal.send("Afterwards", "Enter")
    terminal.see("Afterwards.")
    terminal.send("q")
    terminal.assert_left_cleanly()


def test_escape_sequences_in_a_file_are_shown_and_not_obeyed(terminal, write):
    statement = r'"[/ [TODO] \e]0;owned\a \e[2J 日本語"'
    write("ground_truths.yaml", f"statements:\n  - {{id: GT-A-001, statement: {statement}}}\n")
    terminal.start()
    terminal.see("[/ [TODO] ␛]0;owned␇ ␛[2J 日本語")
    assert "owned" not in terminal.tmux("display", "-p", "#{pane_title}")


@pytest.fixture
def demo(terminal, tmp_path, monkeypatch):
    """The demo, running. Yields the folder that holds its temporary project."""
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    terminal.start("demo", "--model", "none")
    terminal.see("commitments searched")
    assert list(scratch.iterdir())
    return scratch


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_restores_the_terminal_and_cleans_up(terminal, root, demo, number):
    os.kill(int((root.parent / "pid").read_text()), number)
    terminal.assert_left_cleanly(128 + number)
    assert list(demo.iterdir()) == []


def test_closing_the_terminal_cleans_up(terminal, demo, user_home):
    terminal.tmux("kill-server")
    terminal.until(lambda: terminal.programs() == [])
    assert [*demo.iterdir(), *user_home.glob("logs/*")] == []


def test_a_crash_restores_the_terminal_and_leaves_a_log(terminal, user_home):
    broken = (
        "from truthdeck.tui.app import Workbench; Workbench.action_help = lambda self: 1 / 0;"
        "from truthdeck.cli.main import main; main()"
    )
    terminal.start(program=[sys.executable, "-P", "-c", broken])
    terminal.see("truths searched")
    terminal.send("?")
    terminal.assert_left_cleanly(2)
    terminal.see("error: unexpected ZeroDivisionError")
    assert "Traceback" not in terminal.tmux("capture-pane", "-p", "-S", "-")
    [log] = user_home.glob("logs/error-*.log")
    assert "in <lambda>" in log.read_text()
