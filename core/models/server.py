"""A model behind an OpenAI-compatible server on this machine, such as Ollama or llama-server."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from truthdeck.core.models import grammar
from truthdeck.core.models.control_tokens import ANY_MARKER, defuse, restore
from truthdeck.core.models.loopback import Exchange, parse_address
from truthdeck.core.models.model import (
    CAPABLE_PARAMETERS,
    THINKING_TOKENS,
    Cancelled,
    Message,
    ModelError,
    Traits,
    UnusableReply,
    capped,
)
from truthdeck.core.text import one_line

_THOUGHT = re.compile(r"\A.*?</think>", re.DOTALL)
_SIZE_IN_NAME = re.compile(r"(?<![a-z\d.])(\d+(?:\.\d+)?)([bm])(?![a-z])", re.IGNORECASE)
# The protocol has no field that says so.
_REASONING = re.compile(r"(?i)qwen3(?!.*(?:instruct|coder))|qwq|deepseek-r1|gpt-oss|think|reason")
# Ollama offers these on loopback, and passes their requests on.
_HOSTED = (":cloud", "-cloud")


class ServerModel:
    """`URL#MODEL` names one of several models. Nothing is sent before the first use."""

    def __init__(self, spec: str) -> None:
        self.name = spec
        self._address = parse_address(spec)
        self._exchanges: set[Exchange] = set()
        self._takes_grammar = True

    @property
    def pinned(self) -> str:
        """The address with the model's name, so that it cannot come to mean another."""
        return f"{self._address.base}#{self._served['id']}"

    @property
    def traits(self) -> Traits:
        name, meta = self._served["id"], self._served.get("meta")
        parameters = meta.get("n_params") if isinstance(meta, dict) else None
        if not isinstance(parameters, int):
            size = _SIZE_IN_NAME.search(name)
            scale = 1e6 if size and size[2].lower() == "m" else 1e9
            parameters = int(float(size[1]) * scale) if size else CAPABLE_PARAMETERS
        return Traits(parameters >= CAPABLE_PARAMETERS, bool(_REASONING.search(name)))

    @cached_property
    def _served(self) -> dict[str, Any]:
        base, wanted = self._address.base, self._address.model
        status, reply = self._send("/models", None)
        listed = reply.get("data", False) if status == 200 and isinstance(reply, dict) else False
        if not isinstance(listed, list | None):
            raise ModelError(
                f"{base} lists no models, as an OpenAI-compatible server would ({status})"
            )
        models = {str(m["id"]): m for m in listed or () if isinstance(m, dict) and "id" in m}
        for name in (wanted, f"{wanted}:latest") if wanted else list(models) * (len(models) == 1):
            if name in models:
                if name.endswith(_HOSTED):
                    raise ModelError(f"{name} runs in Ollama's cloud; your data stays here")
                return {**models[name], "id": name}
        problem = f"does not serve {wanted}" if wanted else f"serves {len(models)} models"
        raise ModelError(
            f"{base} {problem}; name one as {base}#MODEL: {', '.join(models) or 'none yet'}"
        )

    def generate(
        self,
        messages: Sequence[Message],
        *,
        choices: Sequence[str] | None = None,
        schema: Mapping[str, Any] | None = None,
        max_tokens: int,
        temperature: float = 0.0,
        think: bool = False,
    ) -> str:
        reasons = self.traits.reasons
        request: dict[str, Any] = {
            "model": self._served["id"],
            "messages": [
                {"role": m.role, "content": defuse(m.content, ANY_MARKER)} for m in messages
            ],
            "max_tokens": max_tokens + THINKING_TOKENS * reasons,
            "temperature": capped(temperature),
            "seed": 0,
            "stream": False,
        }
        if reasons:
            request["chat_template_kwargs"] = {"enable_thinking": think}
        if choices is not None:
            return self._choose(request, choices)
        if schema is None:
            return self._complete(request)
        reply = self._fill(request, schema)
        try:
            json.loads(reply, strict=False)
        except ValueError:
            raise UnusableReply(f"{self.name}: its reply is not whole JSON") from None
        return reply

    def weigh(self, messages: Sequence[Message], choices: Sequence[str]) -> list[float]:
        """A server tells only which choice it makes."""
        chosen = choices.index(self.generate(messages, choices=choices, max_tokens=1))
        return [float(index == chosen) for index in range(len(choices))]

    def _choose(self, request: dict[str, Any], choices: Sequence[str]) -> str:
        """llama.cpp's servers take a grammar. Others take only a schema, so they get an enum."""
        if not choices:
            raise UnusableReply(f"{self.name}: it was given nothing to choose from")
        longest = max(len(json.dumps(choice)) for choice in choices)
        request = {**request, "max_tokens": request["max_tokens"] + longest + 16}
        by_reply = {restore(choice).strip(): choice for choice in choices}
        if self._takes_grammar:
            with suppress(UnusableReply, KeyError):
                return by_reply[self._complete({**request, "grammar": grammar.of_choices(choices)})]
        schema = {
            "type": "object",
            "properties": {"reply": {"type": "string", "enum": list(choices)}},
            "required": ["reply"],
            "additionalProperties": False,
        }
        reply = self._fill(request, schema)
        with suppress(ValueError, KeyError, TypeError, AttributeError):
            choice = by_reply[json.loads(reply)["reply"].strip()]
            self._takes_grammar = False
            return choice
        raise UnusableReply(f"{self.name} keeps to neither a grammar nor a JSON schema")

    def _fill(self, request: dict[str, Any], schema: Mapping[str, Any]) -> str:
        standard = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
        try:
            return self._complete({**request, "response_format": standard})
        except UnusableReply as error:
            # llama-cpp-python's server knows only an older form, which its complaint names.
            if "json_object" not in str(error):
                raise
        older = {"type": "json_object", "schema": schema}
        return self._complete({**request, "response_format": older})

    def _complete(self, request: dict[str, Any]) -> str:
        status, reply = self._send("/chat/completions", request)
        if status != 200:
            raise UnusableReply(f"{self.name} answered {status}: {_complaint(reply)}")
        try:
            text = reply["choices"][0]["message"]["content"] or ""
            return restore(_THOUGHT.sub("", text)).strip()
        except (LookupError, TypeError):
            raise ModelError(f"{self.name} sent no chat completion: {_complaint(reply)}") from None

    def _send(self, route: str, body: object) -> tuple[int, Any]:
        key = os.environ.get("TRUTHDECK_API_KEY")
        exchange = Exchange(self._address)
        self._exchanges.add(exchange)
        try:
            status, reply = exchange.send(
                route, body, {"Authorization": f"Bearer {key}"} if key else {}
            )
        finally:
            self._exchanges.discard(exchange)
            if exchange.broken_off:
                raise Cancelled
        if status in (401, 403):
            raise ModelError(f"{self._address.base} wants a key; set TRUTHDECK_API_KEY")
        if status == 503:
            raise ModelError(f"{self._address.base} is not ready: {_complaint(reply)}")
        return status, reply

    def cancel(self) -> None:
        for exchange in list(self._exchanges):
            exchange.break_off()

    def close(self) -> None:
        self.cancel()


def _complaint(reply: Any) -> str:
    for key in ("error", "message"):
        if isinstance(reply, dict):
            reply = reply.get(key, reply)
    return one_line(str(reply))[:200]
