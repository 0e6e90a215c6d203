"""llama.cpp's working memory: which tokens it has read, and reading only those it has not."""

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import llama_cpp
import numpy as np
from numpy.typing import NDArray

BATCH_TOKENS = 128
"""A batch cannot be interrupted, so this bounds how long a cancelled request keeps working."""
_WORTH_KEEPING = 48
_SNAPSHOTS = 8
_SNAPSHOT_BYTES = 768_000_000

Checkpoint = Callable[[int, int], None]
"""Told how many tokens are read, of how many (zero for a short step). May raise `Cancelled`."""
Logits = NDArray[np.float32]


@dataclass(frozen=True)
class _Snapshot:
    tokens: list[int]
    state: "ctypes.Array[ctypes.c_uint8]"


def _shared(first: Sequence[int], second: Sequence[int]) -> int:
    differing = (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


class Context:
    """llama.cpp holds one sequence. Snapshots of others let different prompts take turns."""

    def __init__(self, llama: llama_cpp.Llama) -> None:
        self._llama = llama
        self._tokens: list[int] = []
        self._snapshots: list[_Snapshot] = []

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
        scores = llama_cpp.llama_get_logits_ith(self._llama.ctx, -1)
        return np.ctypeslib.as_array(scores, shape=(self._llama.n_vocab(),))

    def _rewind(self, wanted: Sequence[int]) -> None:
        """Hold the longest beginning of `wanted` that was read before."""
        kept = _shared(self._tokens, wanted)
        if kept == len(self._tokens):
            return
        best = max(self._snapshots, key=lambda s: _shared(s.tokens, wanted), default=None)
        if best and _shared(best.tokens, wanted) <= kept:
            best = None
        if best:
            self._snapshots.remove(best)
        if len(self._tokens) - kept > max(_WORTH_KEEPING, kept // 2):
            self._save()
        if best:
            self._restore(best)
            kept = _shared(self._tokens, wanted)
            if len(best.tokens) - kept > max(_WORTH_KEEPING, kept // 2):
                self._snapshots.append(best)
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
        if llama_cpp.llama_state_seq_get_data(self._llama.ctx, state, size, sequence):
            self._snapshots.append(_Snapshot(list(self._tokens), state))
        del self._snapshots[:-_SNAPSHOTS]
        while sum(len(snapshot.state) for snapshot in self._snapshots) > _SNAPSHOT_BYTES:
            del self._snapshots[0]

    def _restore(self, snapshot: _Snapshot) -> None:
        state, sequence = snapshot.state, llama_cpp.llama_seq_id(0)
        read = llama_cpp.llama_state_seq_set_data(self._llama.ctx, state, len(state), sequence)
        self._tokens = list(snapshot.tokens) if read else []
