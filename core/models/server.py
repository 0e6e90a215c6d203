"""A model behind a server on this machine, such as Ollama, LM Studio or llama-server."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from truthdeck.core.models.control_tokens import ANY_MARKER, defuse, restore
from truthdeck.core.models.logprobs import choice_probabilities
from truthdeck.core.models.loopback import Client, parse_address
from truthdeck.core.models.model import CAPABLE_PARAMETERS, Message, Traits, UnusableReply
from truthdeck.core.models.server_apis import Completion, OpenAIApi, Prompt, connect

_THOUGHT = re.compile(r"\A.*?</think>|\A\s*<think>.*", re.DOTALL)
_THINKING_TOKENS = 1024
_JSON_TOKENS = 16
"""Room for the braces, key and spacing around a choice."""


class ServerModel:
    """`URL#MODEL` names one of several models. Nothing is sent before the first use."""

    def __init__(self, spec: str) -> None:
        self.name = spec
        self._client = Client(parse_address(spec))
        self._always_thinks = False

    @cached_property
    def _api(self) -> OpenAIApi:
        return connect(self._client)

    @property
    def pinned(self) -> str:
        """The address with the model's name, so that it cannot come to mean another."""
        return f"{self._client.address.base}#{self._api.model}"

    @cached_property
    def traits(self) -> Traits:
        """One short request loads the model, and shows whether the server gives probabilities."""
        self._client.cancelled = False
        weights = None
        with suppress(UnusableReply):
            _, weights = self._choose(
                [Message("user", "Reply Yes or No: is 1 < 2?")], ["Yes", "No"]
            )
        return Traits(
            capable=(self._api.parameters or 0) >= CAPABLE_PARAMETERS,
            gives_probabilities=weights is not None,
        )

    def generate(self, messages: Sequence[Message], *, max_tokens: int) -> str:
        self._client.cancelled = False
        return self._complete(Prompt(_defused(messages), max_tokens)).text

    def weigh(self, messages: Sequence[Message], choices: Sequence[str]) -> list[float]:
        self._client.cancelled = False
        chosen, weights = self._choose(messages, choices)
        return weights or [float(index == chosen) for index in range(len(choices))]

    def _choose(
        self, messages: Sequence[Message], choices: Sequence[str]
    ) -> tuple[int, list[float] | None]:
        """The index of the model's choice, and each one's probability if the server tells it.

        First the bare choice is asked for, as the prompt's examples show it. Where the server takes
        no grammar and the model says something else, a JSON schema forces a choice.
        """
        if not choices:
            raise UnusableReply(f"{self.name}: it was given nothing to choose from")
        texts = [restore(choice).strip() for choice in choices]
        longest = max(len(json.dumps(text)) for text in texts)
        prompt = Prompt(_defused(messages), longest, logprobs=True)
        # Servers give no probability for ending a reply, but JSON's closing quote has one.
        if not any(a != b and a.startswith(b) for a in texts for b in texts):
            reply = self._complete(replace(prompt, grammar=_grammar(texts)))
            if reply.text in texts:
                chosen = texts.index(reply.text)
                return chosen, choice_probabilities(reply.tokens, texts, chosen, in_json=False)
        schema = {
            "type": "object",
            "properties": {"reply": {"type": "string", "enum": texts}},
            "required": ["reply"],
            "additionalProperties": False,
        }
        reply = self._complete(replace(prompt, schema=schema, max_tokens=longest + _JSON_TOKENS))
        with suppress(ValueError, KeyError, TypeError, AttributeError):
            chosen = texts.index(json.loads(reply.text)["reply"].strip())
            return chosen, choice_probabilities(reply.tokens, texts, chosen, in_json=True)
        raise UnusableReply(f"{self.name} keeps to neither a grammar nor a JSON schema")

    def _complete(self, prompt: Prompt) -> Completion:
        """The reply without its thinking. Raises UnusableReply if the server cut the prompt."""
        room = _THINKING_TOKENS if self._always_thinks else 0
        reply = self._api.complete(replace(prompt, max_tokens=prompt.max_tokens + room))
        # Each word takes at least one token, so fewer tokens than words means lost text.
        words = sum(len(re.findall(r"\w+", message["content"])) for message in prompt.messages)
        if reply.prompt_tokens and reply.prompt_tokens < words:
            raise UnusableReply(
                f"{self.name} cut the prompt of {words:,} words to {reply.prompt_tokens:,} tokens;"
                " give the model a longer context in the server's settings"
            )
        text = restore(_THOUGHT.sub("", reply.text)).strip()
        if not text and (reply.thinking or reply.text.strip()):
            if room:
                raise UnusableReply(f"{self.name} was still thinking after {room:,} tokens")
            self._always_thinks = True  # Some models, such as gpt-oss, cannot be told not to.
            return self._complete(prompt)
        return reply._replace(text=text)

    def cancel(self) -> None:
        self._client.cancel()

    def close(self) -> None:
        self.cancel()


def _grammar(choices: Sequence[str]) -> str:
    """The choices in GBNF, the grammar notation of llama.cpp."""
    escaped = (re.sub(r'["\\\x00-\x1f]', lambda c: f"\\x{ord(c[0]):02X}", t) for t in choices)
    return "root ::= " + " | ".join(f'"{text}"' for text in escaped)


def _defused(messages: Sequence[Message]) -> list[dict[str, str]]:
    return [{"role": m.role, "content": defuse(m.content, ANY_MARKER)} for m in messages]
