"""Track which tokens llama.cpp has read, so that it reads only the rest of a prompt."""

import ctypes
import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from truthdeck.core.models.cached import request_hash

BATCH_TOKENS = 64
"""A batch cannot be interrupted, so this bounds how long a cancelled request keeps working."""
_WORTH_SAVING = 48
_SAVED_BYTES = 768_000_000

Checkpoint = Callable[[int, int], None]
"""Told how many tokens are read, of how many (zero for a short step). May raise `Cancelled`."""
Logits = NDArray[np.float32]


def _shared(first: Sequence[int], second: Sequence[int]) -> int:
    differing = (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


class Context:
    """llama.cpp holds one sequence. Long prompts are saved in `folder`, for later runs too."""

    def __init__(self, llama: llama_cpp.Llama, folder: Path) -> None:
        self._llama = llama
        self._folder = folder
        self._tokens: list[int] = []
        self._saved: dict[Path, list[int]] = {}
        for listed in folder.glob("*.json"):
            with suppress(OSError, ValueError):
                self._saved[listed.with_suffix(".state")] = json.loads(listed.read_bytes())

    def logits_after(self, tokens: Sequence[int], checkpoint: Checkpoint) -> Logits:
        """The scores of the token that follows `tokens`. Valid until the next call."""
        # The last token is always read, since only reading gives scores.
        self._rewind(tokens[:-1])
        unread = tokens[len(self._tokens) :]
        for start in range(0, len(unread), BATCH_TOKENS):
            checkpoint(start, len(unread) if len(unread) > BATCH_TOKENS else 0)
            batch = unread[start : start + BATCH_TOKENS]
            self._llama.n_tokens = len(self._tokens)
            self._llama.eval(batch)
            self._tokens.extend(batch)
        if len(unread) >= _WORTH_SAVING:
            with suppress(OSError):  # Without it, the prompt is only read again.
                self._save()
        scores = llama_cpp.llama_get_logits_ith(self._llama.ctx, -1)
        return np.ctypeslib.as_array(scores, shape=(self._llama.n_vocab(),))

    def _rewind(self, wanted: Sequence[int]) -> None:
        """Hold the longest beginning of `wanted` that was read before."""
        kept = _shared(self._tokens, wanted)
        best = max(self._saved, key=lambda file: _shared(self._saved[file], wanted), default=None)
        if best and _shared(self._saved[best], wanted) > kept:
            self._restore(best)
            kept = _shared(self._tokens, wanted)
        if kept == len(self._tokens) > 0:
            return
        memory = llama_cpp.llama_get_memory(self._llama.ctx)
        assert memory is not None
        # A recurrent or hybrid model cannot forget only the end of what it has read.
        if not (kept and llama_cpp.llama_memory_seq_rm(memory, 0, kept, -1)):
            llama_cpp.llama_memory_clear(memory, False)
            kept = 0
        del self._tokens[kept:]

    def _save(self) -> None:
        sequence = llama_cpp.llama_seq_id(0)
        size = llama_cpp.llama_state_seq_get_size(self._llama.ctx, sequence)
        state = (ctypes.c_uint8 * size)()
        if not llama_cpp.llama_state_seq_get_data(self._llama.ctx, state, size, sequence):
            return
        file = self._folder / f"{request_hash(self._tokens)}.state"
        self._folder.mkdir(parents=True, exist_ok=True)
        file.write_bytes(state)
        # The list of tokens comes second, so a state that was cut short is never used.
        file.with_suffix(".json").write_text(json.dumps(self._tokens))
        self._saved[file] = list(self._tokens)
        total = 0
        for each in sorted(self._folder.glob("*.state"), key=os.path.getmtime, reverse=True):
            total += each.stat().st_size
            if total > _SAVED_BYTES:
                each.with_suffix(".json").unlink(missing_ok=True)
                each.unlink()

    def _restore(self, file: Path) -> None:
        try:
            data = bytearray(file.read_bytes())
            os.utime(file)
        except OSError:
            del self._saved[file]
            return
        state, sequence = (ctypes.c_uint8 * len(data)).from_buffer(data), llama_cpp.llama_seq_id(0)
        read = llama_cpp.llama_state_seq_set_data(self._llama.ctx, state, len(data), sequence)
        self._tokens = list(self._saved[file]) if read else []
        if not read:
            del self._saved[file]
