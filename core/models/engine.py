"""Generating with llama.cpp. This runs in the child process only."""

import ctypes
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
import llama_cpp
from llama_cpp.llama_chat_format import CHATML_CHAT_TEMPLATE, Jinja2ChatFormatter

from truthdeck.core.models.choice_scores import END, weigh_spellings
from truthdeck.core.models.context import BATCH_TOKENS, Checkpoint, Context
from truthdeck.core.models.control_tokens import defuse, marker_pattern, restore
from truthdeck.core.models.model import CAPABLE_PARAMETERS, ModelError, Traits, UnusableReply
from truthdeck.core.text import one_line

_CONTEXT_TOKENS = 4096
_MARKER = llama_cpp.LLAMA_TOKEN_ATTR_CONTROL | llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED
_OVERRIDE = "/system_override"
"""Stops SmolLM3's template from putting the date first, which would spoil a saved prompt."""
_log: list[str] = []


@llama_cpp.llama_log_callback  # type: ignore[untyped-decorator]
def _remember_errors(_level: int, text: bytes, _data: object) -> None:
    if b"error" in text:
        _log.append(one_line(text.decode(errors="replace")))


def _load(file: Path, threads: int) -> llama_cpp.Llama:
    llama_cpp.llama_log_set(_remember_errors, ctypes.c_void_p())
    for gpu_layers in (-1, 0) if llama_cpp.llama_supports_gpu_offload() else (0,):
        try:
            return llama_cpp.Llama(
                str(file),
                n_gpu_layers=gpu_layers,
                n_ctx=_CONTEXT_TOKENS,
                n_batch=BATCH_TOKENS,
                n_threads=threads,
                n_threads_batch=threads,
                verbose=False,
            )
        except ValueError as error:  # What does not fit on the GPU may still fit in memory.
            _log.append(str(error))
    raise ModelError(_log[0].rpartition("error loading model: ")[2])


class Engine:
    def __init__(self, file: Path, threads: int, cache: Path) -> None:
        self._llama = llama = _load(file, threads)
        self._context = Context(llama, cache / f"prompts-{llama_cpp.__version__}")
        self._vocabulary: Any = llama_cpp.llama_model_get_vocab(llama.model)
        tokens = range(llama.n_vocab())
        attribute = llama_cpp.llama_vocab_get_attr
        markers = [token for token in tokens if attribute(self._vocabulary, token) & _MARKER]
        self._ends = [t for t in markers if llama_cpp.llama_vocab_is_eog(self._vocabulary, t)]
        self._ends = self._ends or [llama.token_eos()]
        self._markers = marker_pattern(map(self._spelling, markers))
        template = llama.metadata.get("tokenizer.chat_template", CHATML_CHAT_TEMPLATE)
        self._formatter = Jinja2ChatFormatter(
            template, self._spelling(llama.token_eos()), self._spelling(llama.token_bos())
        )
        self._overrides = _OVERRIDE in template
        self.traits = Traits(
            capable=llama_cpp.llama_model_n_params(llama.model) >= CAPABLE_PARAMETERS
        )

    def generate(
        self, checkpoint: Checkpoint, messages: list[dict[str, str]], max_tokens: int
    ) -> str:
        prompt = self._prompt(messages, max_tokens)
        reply: list[int] = []
        while len(reply) < max_tokens:
            token = int(self._context.logits_after(prompt + reply, checkpoint).argmax())
            if token in self._ends:
                break
            reply.append(token)
        return restore(self._text(reply)).strip()

    def weigh(
        self, checkpoint: Checkpoint, messages: list[dict[str, str]], choices: list[str]
    ) -> list[float]:
        prompt = self._prompt(messages, 1)
        spellings = [(*self._tokens(defuse(text, self._markers)), END) for text in choices]
        if not choices:
            raise UnusableReply("it was given nothing to choose from")
        if len(prompt) + max(map(len, spellings)) > self._llama.n_ctx():
            raise UnusableReply("the choices are longer than its context allows")

        def score(beginning: Sequence[int], options: Sequence[int]) -> list[float]:
            logits = self._context.logits_after([*prompt, *beginning], checkpoint)
            return [float(logits[self._ends if t == END else [t]].max()) for t in options]

        return weigh_spellings(spellings, score)

    def _render(self, messages: list[dict[str, str]]) -> str:
        if self._overrides and messages[0]["role"] == "system":
            messages = [
                {**messages[0], "content": messages[0]["content"] + _OVERRIDE},
                *messages[1:],
            ]
        safe: Any = [{**m, "content": defuse(m["content"], self._markers)} for m in messages]
        try:
            return self._formatter(messages=safe, enable_thinking=False).prompt
        except (ValueError, jinja2.TemplateError) as error:
            if len(messages) < 2 or messages[0]["role"] != "system":
                raise UnusableReply(f"its chat template failed: {error}") from error
        # Some templates have no system role.
        system, first, *rest = messages
        joined = {**first, "content": f"{system['content']}\n\n{first['content']}"}
        return self._render([joined, *rest])

    def _prompt(self, messages: list[dict[str, str]], reply_tokens: int) -> list[int]:
        text = self._render(messages)
        tokens = self._tokens(text)
        if text.rstrip().endswith("<think>"):  # Some templates always open a thinking block.
            tokens += self._tokens("\n</think>\n\n")
        first = self._llama.token_bos()
        if llama_cpp.llama_vocab_get_add_bos(self._vocabulary) and tokens[:1] != [first]:
            tokens.insert(0, first)
        needed, room = len(tokens) + reply_tokens, self._llama.n_ctx()
        if needed > room:
            raise UnusableReply(f"the request takes {needed:,} tokens, over its limit of {room:,}")
        return tokens

    def _tokens(self, text: str) -> list[int]:
        return self._llama.tokenize(text.encode(errors="replace"), add_bos=False, special=True)

    def _text(self, tokens: list[int]) -> str:
        # The library's own detokenizer fails on a token of over 32 bytes.
        piece = ctypes.create_string_buffer(1024)
        written = b""
        for token in tokens:
            size = llama_cpp.llama_token_to_piece(self._vocabulary, token, piece, 1024, 0, False)
            written += piece.raw[: max(size, 0)]
        return written.decode(errors="ignore")

    def _spelling(self, token: int) -> str:
        if token < 0:
            return ""
        spelling: bytes = llama_cpp.llama_vocab_get_text(self._vocabulary, token)
        return spelling.decode(errors="replace")
