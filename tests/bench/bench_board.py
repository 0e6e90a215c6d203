"""A long history: the command beside scorekeeper's, and the real pane in tmux under a writer."""

import os
import shlex
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

from board_stores import Recorder, large_store
from measuring import TRUTHDECK, Figure, command_seconds, peak_megabytes, seconds
from programs import needs
from truths_samples import large_registry

from truthdeck.core.board.board_reader import BoardReader

SCOREKEEPER = [Path(sys.executable).with_name("scorekeeper"), "board"]
WRITES = 60
EVENTS_A_SECOND = 100
PATIENCE_SECONDS = 60


class Workbench:
    """The real program in a terminal. Its CPU time and memory come from Linux's /proc."""

    def __init__(self, tmux, output):
        self._tmux, self._output = tmux, output
        self._process = Path("/proc", tmux("display", "-p", "#{pane_pid}").strip())

    @property
    def screen(self):
        return self._tmux("capture-pane", "-p")

    @property
    def cpu_seconds(self):
        user, system = (self._process / "stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def megabytes(self, field="VmRSS"):
        return int((self._process / "status").read_text().partition(field)[2].split()[1]) / 1000

    def press(self, key):
        self._tmux("send-keys", key)

    def seconds_until(self, holds):
        start = time.perf_counter()
        while not holds(self.screen):
            assert time.perf_counter() - start < PATIENCE_SECONDS, self.screen
            time.sleep(0.05)
        return time.perf_counter() - start

    def seconds_until_drawn(self, word):
        """Finer than `seconds_until`, for a word that has never been drawn before."""
        start, drawn = time.perf_counter(), b""
        while word.encode() not in drawn:
            assert time.perf_counter() - start < PATIENCE_SECONDS, self.screen
            time.sleep(0.002)
            drawn += self._output.read()
        return time.perf_counter() - start


@contextmanager
def workbench(root, name):
    def tmux(*arguments):
        command = [needs("tmux"), "-u", "-f", "/dev/null", "-S", root.parent / name, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    drawn, home = root.parent / f"{name}.out", root.parent / f"{name}.home"
    drawn.write_bytes(b"")
    command = ["env", f"TRUTHDECK_HOME={home}", *TRUTHDECK, "-C", root, "--pane", "board"]
    copying = ("pipe-pane", f"cat >> {shlex.quote(str(drawn))}")
    tmux("new", "-d", "-x", "200", "-y", "50", *command, ";", *copying)
    try:
        with drawn.open("rb", buffering=0) as output:
            running = Workbench(tmux, output)
            running.seconds_until_drawn("commitments searched")
            time.sleep(2)
            yield running
    finally:
        tmux("kill-server")


def figures(folder, scale):
    records, lines = int(10_000 * scale), int(100_000 * scale)
    root, size = folder / "project", f"{records:,} commitments and {lines:,} log lines"
    recorder = Recorder(large_store(root, records, lines))
    yield from status_line(folder / "truths", round(200 * scale))
    yield from command(root, size, stated=scale == 1)
    yield from rereading(root, size, recorder)
    with workbench(root, "watching") as pane:
        yield from idling(pane, size, stated=records <= 1000)
        yield from following(pane, size, recorder)
        yield from flooding(pane, size, recorder, duration=60)
        yield from settling(pane, size)
        yield Figure(f"Pane, peak memory, {size}", pane.megabytes("VmHWM"), "MB", at_most=250)


def status_line(root, count):
    os.environ["TRUTHDECK_HOME"] = str(root.parent / "home")
    (root / "registries").mkdir(parents=True)
    registry = root / "registries/all.yaml"
    registry.write_text(large_registry(count))
    ours = [Path(sys.executable).with_name("truthdeck"), "status", "--line"]
    bare = command_seconds([sys.executable, "-c", "pass"], root, runs=15)

    def after_a_change():
        registry.touch()
        command_seconds(ours, root, runs=1)

    name, peer = f"`status --line` on {count} truths", "a bare Python start"
    yield Figure(f"{name}, after a change", seconds(after_a_change), "s", bare, peer)
    yield Figure(f"{name}, unchanged", command_seconds(ours, root, 15), "s", bare, peer, 5)


def command(root, size, stated):
    ours = [*TRUTHDECK, "board", "--json"]
    yield Figure(
        f"`board --json`, {size}",
        command_seconds(ours, root),
        peer=command_seconds(SCOREKEEPER, root, runs=1 if stated else 3),
        peer_name="`scorekeeper board`",
        ratio_at_most=1 / 20 if stated else None,
    )
    megabytes = peak_megabytes(ours, root)
    yield Figure(f"`board --json`, peak memory, {size}", megabytes, "MB", at_most=250)


def rereading(root, size, recorder):
    folders, reader = [root / ".scorekeeper"], BoardReader(root)
    whole = seconds(lambda: BoardReader(root).read(folders), runs=3)
    reader.read(folders)

    def change():
        recorder.asserts("One more claim")
        reader.read(folders)

    name = f"Reading one new commitment, {size}"
    yield Figure(name, seconds(change), peer=whole, peer_name="reading all", ratio_at_most=0.25)


def idling(pane, size, stated, duration=20):
    before = pane.cpu_seconds
    time.sleep(duration)
    share = 100 * (pane.cpu_seconds - before) / duration
    yield Figure(f"Pane, idle, {size}", share, "% of a core", at_most=1 if stated else None)


def following(pane, size, recorder):
    waits = []
    for number in range(WRITES):
        recorder.asserts(f"Marker{number}x is the claim")
        # The feed draws a claim only once both its log line and its record have been read.
        waits.append(pane.seconds_until_drawn(f"Marker{number}x"))
        time.sleep(0.3)
    name = f"From a write to the screen, p95, {size}"
    yield Figure(name, quantiles(waits, n=20)[-1], at_most=0.15)


def flooding(pane, size, recorder, duration):
    flood = f"{EVENTS_A_SECOND} events a second for {duration} s, {size}"
    recorder.floods(EVENTS_A_SECOND, duration / 4)
    early = pane.megabytes()
    recorder.floods(EVENTS_A_SECOND, duration * 3 / 4)
    recorder.asserts("Lastword of the flood")
    yield Figure(f"Catching up after {flood}", pane.seconds_until_drawn("Lastword"))
    yield Figure(
        f"Memory after {flood}", pane.megabytes(), "MB", early, "a quarter of the way in", 1.1
    )
    pane.press("Home")
    with workbench(recorder.root, "fresh") as fresh:
        pairs = zip(pane.screen.split("\n"), fresh.screen.split("\n"), strict=True)
        differing = sum(ours != theirs for ours, theirs in pairs)
    yield Figure(f"Screen unlike a fresh start after {flood}", differing, "rows", at_most=0)


def settling(pane, size):
    """A write reads the records afresh and renders the scoreboard, which is the peak of memory."""
    waits = []
    for _ in range(3):
        pane.press("r")
        pane.seconds_until(lambda screen: "Will be written" in screen)
        pane.press("Enter")
        waits.append(pane.seconds_until(lambda screen: "Will be written" not in screen))
        time.sleep(1)
    yield Figure(f"Settling a conflict from the pane, {size}", median(waits))
