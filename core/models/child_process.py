"""llama.cpp in a child process, so that a native crash or a cancel never takes the app down."""

import json
import math
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from truthdeck.core.models import catalogue
from truthdeck.core.models.model import (
    Cancelled,
    Message,
    ModelError,
    OnProgress,
    Progress,
    Traits,
    UnusableReply,
)

_POLL_SECONDS = 0.05
# OpenMP threads spin for milliseconds at every barrier. When cores are shared, they spin through
# the time that the thread they wait for needs, so they are told to sleep soon.
_ENVIRONMENT = {"GOMP_SPINCOUNT": "2000", "KMP_BLOCKTIME": "0", "OPENBLAS_NUM_THREADS": "1"}


class ChildModel:
    """A GGUF file that is loaded on first use, and loaded again after a crash."""

    def __init__(self, name: str, file: Path, on_progress: OnProgress) -> None:
        self.name = name
        self._file = file
        self._on_progress = on_progress
        self._child: _Child | None = None
        self._traits: Traits | None = None
        self._turn = threading.Lock()
        self._cancelled = threading.Event()
        self._requests = 0

    @property
    def traits(self) -> Traits:
        if self._traits is None:
            self._traits = Traits(**self._request("traits", {}))
        return self._traits

    @property
    def pid(self) -> int | None:
        return self._child.process.pid if self._child else None

    def generate(self, messages: Sequence[Message], *, max_tokens: int) -> str:
        arguments = {"messages": list(map(asdict, messages)), "max_tokens": max_tokens}
        return str(self._request("generate", arguments))

    def weigh(self, messages: Sequence[Message], choices: Sequence[str]) -> list[float]:
        arguments = {"messages": list(map(asdict, messages)), "choices": list(choices)}
        return list(self._request("weigh", arguments))

    def cancel(self) -> None:
        # Calls hold on to the event that they began with, so later ones are not affected.
        cancelled, self._cancelled = self._cancelled, threading.Event()
        cancelled.set()

    def close(self) -> None:
        self.cancel()
        with self._turn:
            self._stop()

    def _stop(self) -> None:
        if self._child:
            self._child.stop()
            self._child = None

    def _request(self, method: str, arguments: dict[str, Any]) -> Any:
        cancelled = self._cancelled
        with self._turn:
            if cancelled.is_set():
                raise Cancelled
            if self._child and self._child.process.poll() is not None:
                self._stop()
            if self._child is None:
                self._on_progress(Progress(f"Loading {self.name}"))
                self._child = _Child(self._file)
            self._requests += 1
            self._child.send({"id": self._requests, "method": method, "arguments": arguments})
            try:
                return self._reply(self._child, cancelled)
            except (Cancelled, KeyboardInterrupt):
                self._child.send({"id": self._requests, "cancel": True})
                raise

    def _reply(self, child: "_Child", cancelled: threading.Event) -> Any:
        while not cancelled.is_set():
            try:
                reply = child.replies.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if reply is None or "unloadable" in reply:
                raise self._failure(child, reply)
            if reply["id"] != self._requests:
                continue  # The end of a cancelled request.
            if "progress" in reply:
                self._on_progress(Progress(f"{self.name} is reading", *reply["progress"]))
            elif "error" in reply:
                raise UnusableReply(f"{self.name}: {reply['error']}")
            else:
                return reply["result"]
        raise Cancelled

    def _failure(self, child: "_Child", reply: dict[str, Any] | None) -> ModelError:
        if reply:
            message = (
                f"{self._file} cannot be loaded: {reply['unloadable']}. If it is damaged, "
                "`truthdeck model pull --force` downloads it again"
            )
        else:
            message = f"the model {self.name} stopped ({child.fate()}); ask again to restart it"
        self._stop()
        return ModelError(message)


class _Child:
    """The process, and its replies as they arrive. None follows the last one."""

    def __init__(self, file: Path) -> None:
        self.replies: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed by stop)
        # -P and the working folder keep a project's own numpy.py or json.py from being imported.
        command = [sys.executable, "-P", "-m", "truthdeck.core.models.worker"]
        self.process = subprocess.Popen(
            [*command, str(file), str(_threads()), str(catalogue.cache_folder(file))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            cwd=os.path.dirname(__file__),
            env={**_ENVIRONMENT, **os.environ, "PYTHONPATH": _absolute_python_path()},
            start_new_session=True,
        )
        threading.Thread(target=self._listen, name="model replies", daemon=True).start()

    def _listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines, suppress(ValueError):  # A crash can cut a line short.
            for line in lines:
                self.replies.put(json.loads(line))
        self.replies.put(None)

    def send(self, request: dict[str, Any]) -> None:
        assert self.process.stdin
        with suppress(BrokenPipeError):  # The listener reports the death.
            self.process.stdin.write(json.dumps(request).encode() + b"\n")
            self.process.stdin.flush()

    def fate(self) -> str:
        code = self.process.wait()
        if code == -signal.SIGKILL:
            return "killed, perhaps for want of memory"
        self._log.seek(0)
        last_words = self._log.read().decode(errors="replace").strip().splitlines()[-1:]
        how = signal.strsignal(-code) if code < 0 else f"exit code {code}"
        return ": ".join([str(how), *last_words])[:300]

    def stop(self) -> None:
        assert self.process.stdin
        self.process.kill()
        self.process.wait()
        with suppress(BrokenPipeError):
            self.process.stdin.close()
        self._log.close()


def _absolute_python_path() -> str:
    entries = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    return os.pathsep.join(filter(os.path.isabs, entries))


def _threads() -> int:
    """About one thread for each physical core that this process may use."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # No container, or one whose quota is "max".
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        cores = min(cores, math.ceil(int(quota) / int(period)))
    return min(cores, max(4, cores // 2), 16)
