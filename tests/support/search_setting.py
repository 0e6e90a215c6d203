"""What the tests of search share."""

import contextlib
import ctypes
import os
import subprocess
from pathlib import Path

from programs import needs

_DROP_CAPABILITY = 24
_PASS_FILE_MODES = (1, 2)


def isolate_git(monkeypatch, folder):
    """Keep the settings and ignore rules of whoever runs the tests out of them."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / "config"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(folder / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


def git(folder, *arguments):
    command = [needs("git"), "-C", folder, *arguments]
    return subprocess.run(command, check=True, capture_output=True).stdout


def obey_file_modes():
    """For `preexec_fn`: the child gives up root's power to read any file."""
    if os.geteuid() == 0:
        for capability in _PASS_FILE_MODES:
            assert ctypes.CDLL(None).prctl(_DROP_CAPABILITY, capability, 0, 0, 0) == 0


def stalling_ripgrep(monkeypatch, folder):
    """Put an `rg` on PATH that never answers a search. Returns a function that lists its runs."""
    log, script = folder / "started", folder / "rg"
    log.touch()
    script.write_text(
        f'#!/bin/sh\ncase "$*" in *--count*) echo $$ >> "{log}"; exec sleep 600;; esac\n'
        f'exec "{needs("rg")}" "$@"\n'
    )
    script.chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return lambda: [int(pid) for pid in Path(log).read_text().split()]


def is_running(pid):
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, 0)
        return True
    return False
