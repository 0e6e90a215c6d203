"""What `setup` installs for each agent, and the event with which `doctor` tests it."""

TIMEOUT_SECONDS = 10
"""For the agent's settings (Gemini takes milliseconds). The hook gives up sooner by itself."""

EVENTS: dict[str, dict[str, str]] = {
    "claude": {
        "SessionStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": "Edit|Write|MultiEdit",
        "PostToolUse": "Read|Grep|Glob|Bash",
        "PostToolUseFailure": "Bash",
        "Stop": "",
    },
    "codex": {
        "SessionStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": "apply_patch",
        "PostToolUse": "Bash",
        "Stop": "",
    },
    "gemini": {
        "SessionStart": "",
        "BeforeAgent": "",
        "BeforeTool": "write_file|replace",
        "AfterTool": (
            "read_file|write_file|replace|glob|grep_search|search_file_content|run_shell_command"
        ),
        "PreCompress": "",
        "AfterAgent": "",
    },
    "cursor": {
        "sessionStart": "",
        "preToolUse": "Write|Delete",
        "postToolUse": "Read|Write|Grep|Shell",
        "preCompact": "",
        "stop": "",
    },
}
"""An agent, to the events that it must send, to the matcher of each. Empty means no matcher."""

TEST_SESSION = "truthdeck-doctor"
TEST_REPLY = "truthdeck hook: ok"
"""Standard output holds this after the test event, if the hook could load the project's truths."""


def harmless_event(agent: str, root: str) -> dict[str, object]:
    """An event that changes nothing, is not recorded, and does not count as a sign of life."""
    return {"hook_event_name": next(iter(EVENTS[agent])), "session_id": TEST_SESSION, "cwd": root}
