"""Replays recordings of the `small` model, which is too slow to run in the tests.

With RECORD_REPLIES=1 the real model is asked instead, and the recording is written again.
"""

import json
import os
from pathlib import Path

from truthdeck.core.models import catalogue
from truthdeck.core.models.cached import request_hash
from truthdeck.core.models.load import open_model
from truthdeck.core.models.model import Traits

RECORDING = Path(__file__).with_name("small_recorded_replies.json")
SMALL = str(catalogue.file_of("small"))  # Found before tests move the user's state.
ABOUT = (
    "Recorded replies of SmolLM3-3B at Q4_K_M, by the hash of each request. Not written by hand."
)


class RecordedModel:
    name = "small (recorded)"
    traits = Traits(capable=True)

    def __init__(self, real=None):
        self._real = real
        self._replies = {} if real else json.loads(RECORDING.read_text())["replies"]

    def weigh(self, messages, choices):
        def ask():
            return [round(weight, 3) for weight in self._real.weigh(messages, choices)]

        return self._reply((messages, choices), ask)

    def generate(self, messages, *, max_tokens):
        return self._reply(
            (messages,), lambda: self._real.generate(messages, max_tokens=max_tokens)
        )

    def _reply(self, request, ask):
        key = request_hash(request)
        if self._real and key not in self._replies:
            self._replies[key] = ask()
        asked = request[0][-1].content
        assert key in self._replies, f"no recording for {asked!r}; run with RECORD_REPLIES=1"
        return self._replies[key]

    def close(self):
        if self._real:
            self._real.close()
            lines = ",\n".join(f'"{k}": {json.dumps(v)}' for k, v in sorted(self._replies.items()))
            RECORDING.write_text(f'{{"about": "{ABOUT}", "replies": {{\n{lines}\n}}}}\n')


def recorded_small():
    return RecordedModel(open_model(SMALL) if os.environ.get("RECORD_REPLIES") else None)
