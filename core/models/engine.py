"""Generating with llama.cpp. This runs in the child process only."""

import ctypes
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import jinja2
import llama_cpp
import numpy as np
from llama_cpp.llama_chat_format import CHATML_CHAT_TEMPLATE, Jinja2ChatFormatter
from numpy.typing import NDArray

from truthdeck.core.models import grammar
from truthdeck.core.models.choice_scores import END, weigh_spellings
from truthdeck.core.models.context import BATCH_TOKENS, Checkpoint, Context, Logits
from truthdeck.core.models.control_tokens import defuse, marker_pattern, restore
from truthdeck.core.models.model import (
    CAPABLE_PARAMETERS,
    MAX_TEMPERATURE,
    THINKING_TOKENS,
    ModelError,
    Traits,
    UnusableReply,
)
from truthdeck.core.text import one_line

_CONTEXT_TOKENS = 4096
_LIKELY_TOKENS = 40
_MARKER = llama_cpp.LLAMA_TOKEN_ATTR_CONTROL | llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED
_CANDIDATE = np.dtype([("id", np.intc), ("logit", np.single), ("p", np.single)], align=True)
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
        self._random = np.random.default_rng(0)
        self.traits = Traits(
            capable=llama_cpp.llama_model_n_params(llama.model) >= CAPABLE_PARAMETERS,
            reasons="enable_thinking" in template,
        )

    def generate(
        self,
        checkpoint: Checkpoint,
        messages: list[dict[str, str]],
        choices: list[str] | None,
        schema: Mapping[str, Any] | None,
        max_tokens: int,
        temperature: float,
        think: bool,
    ) -> str:
        prompt = self._prompt(messages, max_tokens, think and self.traits.reasons, checkpoint)
        if choices is not None:
            return choices[int(np.argmax(self._weights(prompt, choices, checkpoint)))]
        with self._grammar(schema) as rules:
            reply = self._text(
                list(self._write(prompt, rules, max_tokens, temperature, checkpoint))
            )
        if schema is not None:
            try:
                json.loads(reply, strict=False)
            except ValueError:
                raise UnusableReply(f"its reply did not end within {max_tokens} tokens") from None
        return restore(reply).strip()

    def weigh(
        self, checkpoint: Checkpoint, messages: list[dict[str, str]], choices: list[str]
    ) -> list[float]:
        return self._weights(self._prompt(messages, 1, False, checkpoint), choices, checkpoint)

    def _render(self, messages: list[dict[str, str]], think: bool) -> str:
        if self._overrides and messages[0]["role"] == "system":
            messages = [
                {**messages[0], "content": messages[0]["content"] + _OVERRIDE},
                *messages[1:],
            ]
        safe: Any = [{**m, "content": defuse(m["content"], self._markers)} for m in messages]
        try:
            return self._formatter(messages=safe, enable_thinking=think).prompt
        except (ValueError, jinja2.TemplateError) as error:
            if len(messages) < 2 or messages[0]["role"] != "system":
                raise UnusableReply(f"its chat template failed: {error}") from error
        # Some templates have no system role.
        system, first, *rest = messages
        joined = {**first, "content": f"{system['content']}\n\n{first['content']}"}
        return self._render([joined, *rest], think)

    def _prompt(
        self, messages: list[dict[str, str]], reply_tokens: int, think: bool, checkpoint: Checkpoint
    ) -> list[int]:
        """All that comes before the reply. A grammar cannot wait, so the thinking is done here."""
        text = self._render(messages, think)
        if think and not text.rstrip().endswith("<think>"):
            text += "<think>\n"
        budget = THINKING_TOKENS if think else 0
        tokens = self._tokens(text)
        first = self._llama.token_bos()
        if llama_cpp.llama_vocab_get_add_bos(self._vocabulary) and tokens[:1] != [first]:
            tokens.insert(0, first)
        needed, room = len(tokens) + budget + reply_tokens, self._llama.n_ctx()
        if needed > room:
            raise UnusableReply(f"the request takes {needed:,} tokens, over its limit of {room:,}")
        if text.rstrip().endswith("<think>"):
            tokens += self._thought(tokens, budget, checkpoint)
        return tokens

    def _thought(self, prompt: list[int], budget: int, checkpoint: Checkpoint) -> list[int]:
        thought: list[int] = []
        # Greedy thinking goes round in circles.
        for token in self._write(prompt, None, budget, MAX_TEMPERATURE, checkpoint):
            thought.append(token)
            if "</think>" in "".join(map(self._spelling, thought[-4:])):
                return thought + self._tokens("\n\n")
        return thought + self._tokens("\n</think>\n\n")

    def _weights(
        self, prompt: list[int], choices: Sequence[str], checkpoint: Checkpoint
    ) -> list[float]:
        spellings = [(*self._tokens(defuse(text, self._markers)), END) for text in choices]
        if not choices:
            raise UnusableReply("it was given nothing to choose from")
        if len(prompt) + max(map(len, spellings)) > self._llama.n_ctx():
            raise UnusableReply("the choices are longer than its context allows")

        def score(beginning: Sequence[int], options: Sequence[int]) -> list[float]:
            logits = self._context.logits_after([*prompt, *beginning], checkpoint)
            return [float(logits[self._ends if t == END else [t]].max()) for t in options]

        return weigh_spellings(spellings, score)

    def _write(
        self, prompt: list[int], rules: Any, most: int, temperature: float, checkpoint: Checkpoint
    ) -> Iterator[int]:
        tokens = list(prompt)
        for _ in range(most):
            logits = self._context.logits_after(tokens, checkpoint)
            # Testing the whole vocabulary against a grammar costs as much as reading a token.
            likely = np.argpartition(logits, -_LIKELY_TOKENS)[-_LIKELY_TOKENS:]
            allowed = _allowed(likely, logits, rules)
            if not len(allowed):
                allowed = _allowed(np.arange(len(logits)), logits, rules)
            if not len(allowed):
                raise UnusableReply("no reply fits the schema")
            token = int(allowed[self._pick(logits[allowed], temperature)])
            if token in self._ends:
                return
            if rules:
                llama_cpp.llama_sampler_accept(rules, token)
            tokens.append(token)
            yield token

    def _pick(self, scores: Logits, temperature: float) -> int:
        """A draw from the softmax at this temperature, by the Gumbel-max trick."""
        return int(np.argmax(scores + temperature * self._random.gumbel(size=len(scores))))

    @contextmanager
    def _grammar(self, schema: Mapping[str, Any] | None) -> Iterator[Any]:
        if schema is None:
            yield None
            return
        try:
            text = grammar.of_schema(schema).encode(errors="replace")
        except (AssertionError, KeyError, ValueError) as error:
            raise UnusableReply(f"the schema cannot be made a grammar: {error}") from error
        rules = llama_cpp.llama_sampler_init_grammar(self._vocabulary, text, b"root")
        if not rules:
            raise UnusableReply("the schema cannot be made a grammar")
        try:
            yield rules
        finally:
            llama_cpp.llama_sampler_free(rules)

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


def _allowed(tokens: NDArray[np.intp], logits: Logits, rules: Any) -> NDArray[np.intp]:
    if not rules:
        return tokens
    candidates = np.zeros(len(tokens), _CANDIDATE)
    candidates["id"], candidates["logit"] = tokens, logits[tokens]
    pointer = candidates.ctypes.data_as(llama_cpp.llama_token_data_p)
    array: Any = llama_cpp.llama_token_data_array(pointer, len(tokens), -1, False)
    llama_cpp.llama_sampler_apply(rules, array)
    return np.extract(np.isfinite(candidates["logit"]), tokens)
