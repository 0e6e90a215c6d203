"""What the benchmarks share: timing, and one shape for a figure."""

import statistics
import subprocess
import sys
import time
from dataclasses import dataclass

TRUTHDECK = [sys.executable, "-P", "-m", "truthdeck.cli"]
_WATCH_MEMORY = """
import resource, subprocess, sys
code = subprocess.call(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
print(code, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Figure:
    """One measurement beside its peer from the same run."""

    name: str
    ours: float
    unit: str = "s"
    peer: float | None = None
    peer_name: str = ""
    ratio_at_most: float | None = None
    at_most: float | None = None

    @property
    def ratio(self):
        return self.ours / self.peer if self.peer else None

    @property
    def met(self):
        if self.ratio_at_most is not None and self.ratio > self.ratio_at_most:
            return False
        return self.at_most is None or self.ours <= self.at_most


def seconds(work, runs=5):
    """The median wall time of a call."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def command_seconds(command, cwd, runs=5):
    """The median wall time of a command, which must exit 0 or 1."""

    def work():
        done = subprocess.run(
            command, cwd=cwd, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, check=False
        )
        assert done.returncode in (0, 1), command

    return seconds(work, runs)


def peak_megabytes(command, cwd):
    """The peak resident memory of a command.

    A small process starts it, since Linux would report at least the size of its parent.
    """
    watcher = [sys.executable, "-S", "-c", _WATCH_MEMORY, *map(str, command)]
    code, peak = map(int, subprocess.check_output(watcher, cwd=cwd).split())
    assert code in (0, 1), command
    return peak / (1e6 if sys.platform == "darwin" else 1e3)
