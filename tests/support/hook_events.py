"""Send hook events to the installed command, in each agent's shape."""

import json
import subprocess
import sys
from pathlib import Path

COMMAND = [str(Path(sys.executable).with_name("truthdeck")), "hook"]
REGISTRY = """\
statements:
  - id: GT-1
    status: current
    statement: Orders are stored in PostgreSQL.
    checks:
      - {pattern: 'import (pymongo|motor)', path: app, expect: absent}
    pins: {persistence.primary_db: postgresql}
    agent_guidance: {avoid: [Adding a second store.]}
  - id: GT-2
    status: current
    statement: Every charge has an idempotency key.
    checks:
      - {pattern: idempotency_key, path: 'pay/*.py'}
  - id: GT-3
    status: tentative
    statement: Nothing prints.
    checks:
      - {pattern: print, path: app, expect: absent}
  - id: GT-4
    status: current
    statement: Pages are cached for five minutes.
    evidence: ['lib/cache.py#SECONDS']
"""


def git(root, *arguments):
    who = ["-c", "user.name=t", "-c", "user.email=t@example.invalid"]
    subprocess.run(["git", *who, *arguments], cwd=root, check=True, capture_output=True)


def commit_all(root):
    git(root, "init", "-q")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "all")


class Agent:
    def __init__(self, root, name="claude", session="s1"):
        self.root, self.name, self.session = root, name, session

    def send(self, event, **fields):
        """The reply, which is empty for silence. Each must be quiet, exit 0, and allow nothing."""
        common = {"session_id": self.session, "cwd": str(self.root)}
        if self.name == "cursor":
            common = {"conversation_id": self.session, "cursor_version": "2.4", "cwd": ""}
            common["workspace_roots"] = [str(self.root)]
        payload = json.dumps({"hook_event_name": event, **common, **fields})
        done = subprocess.run(
            [*COMMAND, "--agent", self.name], input=payload, capture_output=True, text=True, cwd="/"
        )
        assert (done.returncode, done.stderr) == (0, "")
        assert '"allow"' not in done.stdout
        return json.loads(done.stdout or "{}")

    def before(self, tool, **arguments):
        """Claude Code's and Codex's decision, and its reason."""
        output = self.send("PreToolUse", tool_name=tool, tool_input=arguments)
        output = output.get("hookSpecificOutput", {})
        return output.get("permissionDecision"), output.get("permissionDecisionReason")

    def write(self, name, content):
        return self.before("Write", file_path=str(self.root / name), content=content)

    def edit(self, name, old, new, **more):
        file = str(self.root / name)
        return self.before("Edit", file_path=file, old_string=old, new_string=new, **more)

    def after(self, tool, response, **arguments):
        fields = {"tool_name": tool, "tool_input": arguments, "tool_response": response}
        return context(self.send("PostToolUse", **fields))

    def read(self, name):
        return self.after("Read", {}, file_path=str(self.root / name))

    def shell(self, command):
        """Really run a command, and report it as Claude Code or Codex would."""
        done = subprocess.run(
            ["bash", "-c", command],
            cwd=self.root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        output = {"stdout": done.stdout, "stderr": done.stderr, "interrupted": False}
        response = done.stdout + done.stderr if self.name == "codex" else output
        return self.after("Bash", response, command=command)


def context(reply):
    return reply.get("hookSpecificOutput", {}).get("additionalContext", "")
