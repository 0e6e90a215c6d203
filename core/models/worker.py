"""The child process: JSON requests on standard input, JSON replies on standard output."""

import json
import os
import queue
import sys
import threading
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from truthdeck.core.models.model import Cancelled, UnusableReply


class _Parent:
    def __init__(self, replies: TextIO) -> None:
        self.requests: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self._replies = replies
        self._cancelled_up_to = 0

    def listen(self) -> None:
        """However the parent ends, the pipe closes, and this process ends with it at once."""
        try:
            for line in sys.stdin.buffer:
                request = json.loads(line)
                if request.get("cancel"):
                    self._cancelled_up_to = request["id"]
                else:
                    self.requests.put(request)
        finally:
            os._exit(0)

    def reply(self, **body: object) -> None:
        print(json.dumps(body), file=self._replies, flush=True)

    def checkpoint(self, request: int, done: int, total: int) -> None:
        if request <= self._cancelled_up_to:
            raise Cancelled
        if total:
            self.reply(id=request, progress=[done, total])


def main(file: Path, threads: int, cache: Path) -> None:
    # Native code prints to descriptor 1, so the replies get a descriptor of their own.
    parent = _Parent(os.fdopen(os.dup(1), "w"))
    os.dup2(2, 1)
    threading.Thread(target=parent.listen, daemon=True).start()
    try:
        from truthdeck.core.models.engine import Engine

        engine = Engine(file, threads, cache)
    except Exception as error:  # Anything from a broken build to a broken template.
        parent.reply(unloadable=str(error))
        return
    methods: dict[str, Callable[..., object]] = {
        "generate": engine.generate,
        "weigh": engine.weigh,
        "traits": lambda _: asdict(engine.traits),
    }
    while True:
        request = parent.requests.get()
        number, method = request["id"], methods[request["method"]]
        try:
            result = method(partial(parent.checkpoint, number), **request["arguments"])
            parent.reply(id=number, result=result)
        except (UnusableReply, Cancelled) as error:
            parent.reply(id=number, error=str(error))


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
    except Exception as error:
        print(f"{type(error).__name__}: {error}", file=sys.stderr, flush=True)
    # A normal exit would abort on the lock of standard input, which the listener holds.
    os._exit(1)
