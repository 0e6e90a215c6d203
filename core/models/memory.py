"""Whether a model fits in this machine's memory."""

import os
from contextlib import suppress
from pathlib import Path


def total_bytes() -> int:
    total = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    with suppress(OSError, ValueError):  # No container, or one whose limit is "max".
        total = min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return total


def needed_bytes(file_bytes: int) -> int:
    """An estimate: the weights, plus the context and its snapshots, which grow with the model."""
    return file_bytes + (2_200_000_000 if file_bytes > 1_000_000_000 else 600_000_000)


def fits(file_bytes: int) -> bool:
    """A fifth of the memory is left for everything else."""
    return needed_bytes(file_bytes) <= total_bytes() * 0.8
