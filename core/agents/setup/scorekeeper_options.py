"""The user's choices about how scorekeeper records."""

import re
from dataclasses import dataclass
from typing import Any

from truthdeck.core.errors import TruthdeckError

LOCAL_URL = "http://localhost:11434/v1"
BACKENDS = {
    "auto": "Whatever scorekeeper is set to, or finds",
    "local": "A local server (Ollama, LM Studio, llama.cpp)",
    "claude": "Anthropic, through the `claude` program",
    "anthropic": "Anthropic's API, with ANTHROPIC_API_KEY",
    "none": "None: install only truthdeck's hooks",
}
GATES = {
    "off": "Warn about an edit that goes against a commitment",
    "bump": "Deny it once, and let a second try pass",
    "block": "Deny it until the commitment is changed",
}
_KINDS = {"local": "openai_compat", "claude": "claude_cli", "anthropic": "anthropic_api"}


@dataclass(frozen=True)
class Recording:
    """The user's choices for scorekeeper. The defaults change nothing in its settings."""

    backend: str = "auto"
    url: str = ""
    model: str = ""
    gate: str = ""

    def config(self) -> dict[str, Any]:
        keys: dict[str, Any] = {"tier0_gate": self.gate} if self.gate else {}
        if self.backend in _KINDS:
            keys["backend"] = {"kind": _KINDS[self.backend]}
            if self.backend == "local":
                keys["backend"]["url"] = _api_url(self.url or LOCAL_URL)
            if self.model:
                keys["backend"]["model"] = self.model
        return keys


def _api_url(url: str) -> str:
    found = re.fullmatch(r"https?://[^\s/]+(/\S*)?", url := url.strip().rstrip("/"))
    if not found:
        raise TruthdeckError(f"`{url}` is not a server's address; write it like {LOCAL_URL}")
    return url if found[1] else f"{url}/v1"
