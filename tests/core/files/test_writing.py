import fcntl
import os
import resource
import signal
import subprocess
import sys
import threading

import pytest

from truthdeck.core import limits
from truthdeck.core.errors import FileError
from truthdeck.core.files.atomic_write import locked, update, write_atomic
from truthdeck.core.files.safe_read import read_bytes

WRITE = (
    "import os, signal, sys; from pathlib import Path;"
    "from truthdeck.core.files.atomic_write import write_atomic;"
    "{}; write_atomic(Path(sys.argv[1]), b'new' * 10_000)"
)


def test_a_write_keeps_the_mode_and_the_link(root, write):
    real = write("real.yaml", "old")
    real.chmod(0o640)
    (root / "link.yaml").symlink_to("real.yaml")
    write_atomic(root / "link.yaml", b"new")
    assert (root / "link.yaml").is_symlink()
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o640)
    assert sorted(os.listdir(root)) == ["link.yaml", "real.yaml"]


def test_a_read_only_file_is_refused(write):
    path = write("a", "old")
    path.chmod(0o444)
    with pytest.raises(FileError, match="read-only"):
        write_atomic(path, b"new")
    assert path.read_text() == "old"


def test_a_write_that_runs_out_of_room_leaves_the_file_and_no_litter(root, write):
    path = write("a", "old")
    done = subprocess.run(
        [sys.executable, "-B", "-c", WRITE.format("pass"), path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        capture_output=True,
        text=True,
    )
    assert "was not written" in done.stderr
    assert (path.read_text(), os.listdir(root)) == ("old", ["a"])


def test_a_kill_in_the_middle_of_a_write_leaves_the_file(write):
    path = write("a", "old")
    kill = "os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)"
    assert subprocess.call([sys.executable, "-c", WRITE.format(kill), path]) == -signal.SIGKILL
    assert path.read_text() == "old"


def test_updates_at_once_all_land(write):
    path = write("a", "")
    threads = [threading.Thread(target=update, args=(path, lambda b: b + b"x")) for _ in range(12)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert path.read_text() == "x" * 12


def test_an_editors_save_during_an_update_is_kept(write):
    path = write("a", "one\n")

    def change(before):
        if before == b"one\n":
            path.write_text("one\ntheirs\n")
        return before + b"ours\n"

    update(path, change)
    assert path.read_text() == "one\ntheirs\nours\n"


def test_the_wait_for_a_lock_is_bounded(write, monkeypatch):
    monkeypatch.setattr(limits, "LOCK_SECONDS", 0.05)
    path = write("a", "old")
    with locked(path), pytest.raises(FileError, match="locked by another"):
        update(path, lambda before: b"new")


def test_a_fifo_and_an_oversized_file_are_refused_unread(root, write):
    os.mkfifo(root / "pipe")
    with pytest.raises(FileError, match="not a regular file"):
        read_bytes(root / "pipe", 10)
    with pytest.raises(FileError, match="over the limit of 10 bytes"):
        read_bytes(write("big", "x" * 11), 10)


def test_the_next_write_clears_what_a_killed_one_left(root, write):
    killed = (
        "import os, pathlib, sys; from truthdeck.core.files.atomic_write import write_atomic;"
        "os.replace = lambda *_: os.kill(os.getpid(), 9);"
        "write_atomic(pathlib.Path(sys.argv[1]), b'half')"
    )
    subprocess.run([sys.executable, "-P", "-c", killed, root / "other"])
    assert len(os.listdir(root)) == 1
    write(".a.0123abcd.tmp", "left by the first release")
    write(".b.0123abcd.tmp", "someone else's")
    with write(".c.truthdeck-0123abcd.tmp", "being written").open() as live:
        fcntl.flock(live, fcntl.LOCK_EX)
        write_atomic(root / "a", b"new")
    assert sorted(os.listdir(root)) == [".b.0123abcd.tmp", ".c.truthdeck-0123abcd.tmp", "a"]
