"""The first frame in a real terminal, beside a bare Textual app."""

import fcntl
import os
import pty
import struct
import subprocess
import sys
import termios
import time
from statistics import median

from measuring import TRUTHDECK, Figure

BARE = """
from textual.app import App
from textual.widgets import Label

class Bare(App):
    def compose(self):
        yield Label("Truths")

Bare().run()
"""
RUNS = 9


def first_frame(command, cwd):
    """Seconds from starting a command until it has drawn the word Truths."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 36, 120, 0, 0))
    environment = os.environ | {"TRUTHDECK_HOME": str(cwd.parent / "home"), "TERM": "xterm"}
    start, drawn = time.perf_counter(), b""
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(command, cwd=cwd, env=environment, **streams) as child:
        os.close(theirs)
        while b"Truths" not in drawn:
            drawn += os.read(ours, 65536)
        elapsed = time.perf_counter() - start
        child.kill()
    os.close(ours)
    return elapsed


def figures(folder, scale):
    root, files, truths = folder / "project", int(100_000 * scale), int(10_000 * scale)
    for number in range(files):
        path = root / f"package{number // 50}" / f"module{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    entries = (f"  - id: GT-A-{n}\n    statement: Fact {n} holds.\n" for n in range(truths))
    (root / "ground_truths.yaml").write_text("statements:\n" + "".join(entries))
    commands = (TRUTHDECK, [sys.executable, "-c", BARE])
    rounds = [[first_frame(command, root) for command in commands] for _ in range(RUNS)]
    ours, bare = map(median, zip(*rounds, strict=True))
    name = f"First frame, {files:,} files and {truths:,} truths"
    yield Figure(name, ours, peer=bare, peer_name="a bare Textual app", ratio_at_most=2)
