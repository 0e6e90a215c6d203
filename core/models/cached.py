"""A model whose replies are kept on disk, so that a prompt is only ever answered once."""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, fields
from functools import partial
from pathlib import Path
from typing import Any

from truthdeck.core.models.model import Message, Model, Traits


class CachedModel:
    """Each reply is a small file in `folder`, named by the hash of its request."""

    def __init__(self, model: Model, folder: Path) -> None:
        self.name, self.cancel, self.close = model.name, model.cancel, model.close
        self.uncached = model
        self._folder = folder

    @property
    def traits(self) -> Traits:
        names = [field.name for field in fields(Traits)]
        return Traits(**self._kept(names, lambda: asdict(self.uncached.traits)))

    def generate(self, messages: Sequence[Message], *, max_tokens: int) -> str:
        ask = partial(self.uncached.generate, messages, max_tokens=max_tokens)
        return str(self._kept((messages, max_tokens), ask))

    def weigh(self, messages: Sequence[Message], choices: Sequence[str]) -> list[float]:
        return list(self._kept((messages, choices), lambda: self.uncached.weigh(messages, choices)))

    def _kept(self, request: object, ask: Callable[[], Any]) -> Any:
        file = self._folder / f"{request_hash(request)}.json"
        with suppress(OSError, ValueError):
            return json.loads(file.read_bytes())
        reply = ask()
        with suppress(OSError):  # A cache that cannot be written only costs time.
            self._folder.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(reply))
        return reply


def request_hash(request: object) -> str:
    return hashlib.sha256(json.dumps(request, default=asdict).encode()).hexdigest()[:24]
