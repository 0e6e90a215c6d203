"""Each agent's hook events and replies, translated to and from one shape.

Every hook call imports this, so it uses plain classes and no module that is slow to load.
"""

from __future__ import annotations

import json
import os
import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_REPLY_CHARACTERS = 9_000
"""Claude Code replaces a text of over 10,000 characters with a preview."""
FILE_READERS = ("cat", "sed", "head", "tail", "nl", "bat")
"""Programs with which agents read a file. Codex has no other way."""

_ECHO = r"""echo +("[^"]*"|'[^']*'|[^;&|)\n]*)"""
_MOMENTS = {
    **dict.fromkeys(("SessionStart", "sessionStart"), "start"),
    **dict.fromkeys(("UserPromptSubmit", "BeforeAgent"), "prompt"),
    **dict.fromkeys(("PreToolUse", "BeforeTool", "preToolUse"), "before"),
    **dict.fromkeys(("PostToolUse", "PostToolUseFailure", "AfterTool", "postToolUse"), "after"),
    **dict.fromkeys(("PreCompress", "preCompact"), "compacting"),
    **dict.fromkeys(("Stop", "AfterAgent", "stop"), "stop"),
}
_ACTIONS = {
    **dict.fromkeys(("Read", "read_file"), "read"),
    **dict.fromkeys(("Edit", "Write", "MultiEdit", "StrReplace", "write_file", "replace"), "edit"),
    **dict.fromkeys(("Grep", "grep_search", "search_file_content"), "grep"),
    **dict.fromkeys(("Glob", "glob"), "glob"),
    **dict.fromkeys(("Bash", "Shell", "run_shell_command"), "shell"),
    "Delete": "delete",
    "apply_patch": "patch",
}


class Event:
    def __init__(self, agent: str, payload: dict[str, Any]) -> None:
        self.payload = payload
        # Cursor also runs the hooks in Claude Code's settings, and sends them its own events.
        self.agent = "cursor" if "cursor_version" in payload else agent
        self.name = _text(payload, "hook_event_name")
        self.moment = _MOMENTS.get(self.name, "")
        if self.name == "PreCompress" and payload.get("trigger") == "auto":
            self.moment = ""  # Gemini sends this on every turn, before it decides to compress.
        self.session = _text(payload, "conversation_id", "session_id")
        self.reader = self.session + _text(payload, "agent_id")
        """Who reads the reply. A subagent has not seen what its parent was told."""
        self.tool = _text(payload, "tool_name")
        self.action = _ACTIONS.get(self.tool, "")
        self.input: dict[str, Any] = _mapping(payload.get("tool_input"))
        self.response: Any = payload.get("tool_response", payload.get("tool_output"))
        roots = payload.get("workspace_roots") or [""]
        self.cwd = os.path.realpath(_text(payload, "cwd") or roots[0])

    def argument(self, *names: str) -> str:
        """The tool's text argument, under any of the names that agents give it."""
        return _text(self.input, *names)

    def resolve(self, path: str) -> str:
        return os.path.realpath(os.path.join(self.cwd, os.path.expanduser(path)))

    @property
    def file(self) -> str:
        """The real path of the file that the tool reads or edits, if there is one."""
        named = self.argument("file_path", "absolute_path", "path")
        return self.resolve(named) if named and self.action in ("read", "edit", "delete") else ""

    @property
    def takes_context(self) -> bool:
        if self.moment == "before":
            return self.agent == "claude"
        return self.moment in ("start", "prompt", "after")

    @property
    def continues_a_stop(self) -> bool:
        """Whether the agent is stopping again after a hook, or was interrupted by the user."""
        again = self.payload.get("stop_hook_active") or self.payload.get("loop_count")
        return bool(again) or self.payload.get("status", "completed") != "completed"

    @property
    def shell_folder(self) -> str:
        return self.resolve(self.argument("workdir", "working_directory", "dir_path", "cwd"))

    def printed_nothing(self) -> bool:
        """Whether a shell command printed at most counts of zero and its own `echo` text."""
        output, command = self._shell_output(), self.argument("command")
        texts = re.findall(_ECHO, command) if "echo" in command else []
        echoed = {text.strip("\"' ") for text in texts}
        return output is not None and all(
            line in ("", "0") or line in echoed or line.endswith(":0")
            for line in map(str.strip, output.splitlines())
        )

    def _shell_output(self) -> str | None:
        """All that a shell command printed, or None if that is not known."""
        if self.input.get("run_in_background") or self.input.get("is_background"):
            return None
        if self.name == "PostToolUseFailure":
            failed = re.fullmatch(r"(?s)Exit code \d+\s*(.*)", _text(self.payload, "error"))
            return failed[1] if failed and not self.payload.get("is_interrupt") else None
        if self.agent == "codex" and isinstance(self.response, str):
            return re.sub(r"(?s)\A(?:Chunk ID|Exit code): .*?\nOutput:\n?", "", self.response)
        response = _mapping(self.response)
        if self.agent == "gemini":
            fields = r"(?ms)^Output: (.*?)(?=^(?:Error|Exit Code|Process Group PGID): |\Z)"
            printed = re.search(fields, _text(response, "llmContent"))
            return printed[1].removeprefix("(empty)") if printed else None
        if response.get("interrupted") or response.get("backgroundTaskId"):
            return None
        if not response.keys() & {"stdout", "output"}:
            return None
        return _text(response, "stdout", "output") + _text(response, "stderr")

    def found_nothing(self) -> bool:
        """Whether a Grep or Glob tool certainly returned no result."""
        response = _mapping(self.response)
        if self.agent == "gemini":
            return _text(response, "llmContent").startswith(("No matches found", "No files found"))
        # Grep's content mode reports zero files even when it has hits.
        results = [response[key] for key in ("numFiles", "content", "matches") if key in response]
        return bool(results) and not any(results) and not self.input.get("offset")

    def last_search_failed(self) -> bool:
        """Claude Code says this of a shell command that ends with a search."""
        return _mapping(self.response).get("returnCodeInterpretation") == "No matches found"


class Reply:
    """What to tell the agent. There is no `allow`, which would skip the user's own prompt."""

    def __init__(self) -> None:
        self.decision = ""
        """`deny` or `ask` before an edit, and `block` at a stop."""
        self.reason = ""
        self.context: list[str] = []

    def has_room(self, text: str) -> bool:
        return len("\n\n".join([*self.context, text])) <= _REPLY_CHARACTERS

    def to_json(self, event: Event) -> dict[str, object]:
        reason = self.reason[:_REPLY_CHARACTERS]
        context = "\n\n".join(self.context)[:_REPLY_CHARACTERS]
        if event.agent == "cursor":
            if self.decision == "deny":
                return {"permission": "deny", "user_message": reason, "agent_message": reason}
            if self.decision:
                return {"followup_message": reason}
            return {"additional_context": context} if context else {}
        if self.decision and event.agent == "gemini":
            return {"decision": "deny", "reason": reason}
        if self.decision == "block":
            return {"decision": "block", "reason": reason}
        output = {"additionalContext": context} if context else {}
        if self.decision:
            output |= {"permissionDecision": self.decision, "permissionDecisionReason": reason}
        return {"hookSpecificOutput": {"hookEventName": event.name, **output}} if output else {}


def _text(mapping: dict[str, Any], *keys: str) -> str:
    return next((mapping[k] for k in keys if isinstance(mapping.get(k), str) and mapping[k]), "")


def _mapping(value: object) -> dict[str, Any]:
    """Cursor sends some objects as JSON text."""
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except ValueError:
            return {}
    return value if isinstance(value, dict) else {}
