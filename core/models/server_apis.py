"""The two chat APIs that local servers speak: OpenAI's and Ollama's."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from truthdeck.core.models.logprobs import Token, read_tokens
from truthdeck.core.models.loopback import Client, error_message
from truthdeck.core.models.model import ModelError, UnusableReply

_SIZE = re.compile(r"(?<![a-z\d.])(\d+(?:\.\d+)?)([bmt])(?![a-z])", re.IGNORECASE)
_SIZE_UNITS = {"m": 1e6, "b": 1e9, "t": 1e12}
_CLOUD_SUFFIXES = (":cloud", "-cloud")
_TOP_LOGPROBS = 20
"""The most that either API allows."""
_OPTIONAL_FIELDS = ("reasoning_effort", "chat_template_kwargs", "grammar", "logprobs")


@dataclass(frozen=True)
class Prompt:
    messages: Sequence[Mapping[str, str]]
    max_tokens: int
    schema: Mapping[str, Any] | None = None
    grammar: str | None = None
    """Only llama.cpp's servers take one."""
    logprobs: bool = False


class Completion(NamedTuple):
    text: str
    thinking: str
    tokens: list[Token]
    prompt_tokens: int | None


class OpenAIApi:
    """llama-server, LM Studio, vLLM and the like."""

    def __init__(self, client: Client, model: str, parameters: int | None) -> None:
        self._client = client
        self._unsupported: set[str] = set()
        self.model = model
        self.parameters = parameters

    def complete(self, prompt: Prompt) -> Completion:
        """Ask again without an optional field that the server's error names."""
        while True:
            body = self._body(prompt)
            status, reply = self._post(f"{self._client.address.path}/chat/completions", body)
            named = {field for field in _OPTIONAL_FIELDS if field in body and field in str(reply)}
            if prompt.schema and "json_object" in str(reply):
                named = {"json_schema"}
            if status == 200 or named <= self._unsupported:
                return self._completion(status, reply)
            self._unsupported |= named

    def _body(self, prompt: Prompt) -> dict[str, Any]:
        optional = {
            # llama-server and vLLM read the first of these two. LM Studio reads the second.
            "chat_template_kwargs": {"enable_thinking": False},
            "reasoning_effort": "none",
            "grammar": prompt.grammar,
            "logprobs": prompt.logprobs,
        }
        body: dict[str, Any] = {
            "model": self.model,
            "messages": prompt.messages,
            "max_tokens": prompt.max_tokens,
            "temperature": 0,
            "seed": 0,
            "stream": False,
            **{k: v for k, v in optional.items() if v and k not in self._unsupported},
        }
        if "logprobs" in body:
            body["top_logprobs"] = _TOP_LOGPROBS
        if prompt.schema and "json_schema" in self._unsupported:
            # llama-cpp-python's server knows only this older form, which its error names.
            body["response_format"] = {"type": "json_object", "schema": prompt.schema}
        elif prompt.schema:
            named = {"name": "reply", "schema": prompt.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        return body

    def _post(self, path: str, body: object) -> tuple[int, Any]:
        # Checked each time, because `ollama cp` can put another model under the same name.
        _refuse_remote(self.model, _ollama_entry(self._client, self.model))
        status, reply = self._client.send(path, body)
        self._client.raise_for_status(status, reply)
        return status, reply

    def _completion(self, status: int, reply: Any) -> Completion:
        name, message = self._client.address.base, error_message(reply)
        if status != 200:
            raise UnusableReply(f"{name} answered {status}: {message}")
        try:
            return self._parse(reply)
        except (LookupError, TypeError, AttributeError, ValueError):
            raise ModelError(f"{name} sent no chat completion: {message}") from None

    def _parse(self, reply: Any) -> Completion:
        choice = reply["choices"][0]
        message = choice["message"]
        return Completion(
            message["content"] or "",
            message.get("reasoning_content") or message.get("reasoning") or "",
            read_tokens((choice.get("logprobs") or {}).get("content")),
            (reply.get("usage") or {}).get("prompt_tokens"),
        )


class OllamaApi(OpenAIApi):
    """Only Ollama's own API can be told to refuse a long prompt instead of cutting it."""

    def complete(self, prompt: Prompt) -> Completion:
        body = {
            "model": self.model,
            "messages": prompt.messages,
            "stream": False,
            "think": False,
            "truncate": False,
            "shift": False,
            "format": prompt.schema,
            "logprobs": prompt.logprobs,
            "top_logprobs": _TOP_LOGPROBS if prompt.logprobs else 0,
            "options": {"num_predict": prompt.max_tokens, "temperature": 0, "seed": 0},
        }
        status, reply = self._post(_ollama_path(self._client, "chat"), body)
        if status != 200 and "context" in (message := error_message(reply)):
            raise UnusableReply(f"{message}; start Ollama with a larger OLLAMA_CONTEXT_LENGTH")
        return self._completion(status, reply)

    def _parse(self, reply: Any) -> Completion:
        message = reply["message"]
        return Completion(
            message["content"] or "",
            message.get("thinking") or "",
            read_tokens(reply.get("logprobs")),
            reply.get("prompt_eval_count"),
        )


def connect(client: Client) -> OpenAIApi:
    """Find the model that the address names, and the API to use. No user data is sent."""
    listed = _listed_model(client)
    name, meta = str(listed["id"]), listed.get("meta")
    entry = _ollama_entry(client, name)
    _refuse_remote(name, entry)
    parameters = meta.get("n_params") if isinstance(meta, dict) else None
    if not isinstance(parameters, int):
        details = entry.get("details")
        stated = details.get("parameter_size") if isinstance(details, dict) else ""
        size = _SIZE.search(f"{stated} {name}")
        parameters = int(float(size[1]) * _SIZE_UNITS[size[2].lower()]) if size else None
    if entry.get("digest"):  # llama-server imitates Ollama's list, but leaves this empty.
        _, shown = client.send(_ollama_path(client, "show"), {"model": name})
        if isinstance(shown, dict) and "capabilities" in shown:
            return OllamaApi(client, name, parameters)
    return OpenAIApi(client, name, parameters)


def _listed_model(client: Client) -> dict[str, Any]:
    base, wanted = client.address.base, client.address.model
    status, reply = client.send(f"{client.address.path}/models")
    client.raise_for_status(status, reply)
    listed = reply.get("data", False) if status == 200 and isinstance(reply, dict) else False
    if not isinstance(listed, list | None):
        raise ModelError(f"{base} lists no models, as an OpenAI-compatible server would ({status})")
    models = {str(m["id"]): m for m in listed or () if isinstance(m, dict) and "id" in m}
    if not wanted and len(models) == 1:
        [wanted] = models
    if model := models.get(wanted) or models.get(f"{wanted}:latest"):
        return model
    problem = f"does not serve {wanted}" if wanted else f"serves {len(models)} models"
    names = ", ".join(models) or "none yet"
    raise ModelError(f"{base} {problem}; name one as {base}#MODEL: {names}")


def _ollama_path(client: Client, route: str) -> str:
    return f"{client.address.path.removesuffix('/v1')}/api/{route}"


def _ollama_entry(client: Client, name: str) -> dict[str, Any]:
    """What Ollama's own list says of a model. Empty on other servers."""
    _, reply = client.send(_ollama_path(client, "tags"))
    listed = reply.get("models") if isinstance(reply, dict) else None
    entries = (m for m in listed if isinstance(m, dict)) if isinstance(listed, list) else ()
    return next((m for m in entries if name in (m.get("name"), m.get("model"))), {})


def _refuse_remote(name: str, entry: Mapping[str, Any]) -> None:
    """Ollama offers cloud models on loopback, and passes their requests on."""
    if entry.get("remote_host") or name.lower().endswith(_CLOUD_SUFFIXES):
        host = entry.get("remote_host") or "Ollama's cloud"
        raise ModelError(f"{name} runs at {host}, and your data stays here; choose a local model")
