"""A stand-in for Claude Code that runs the hooks in a project's settings, and a model for them."""

import json
import re
import subprocess

from model_servers import serving


def run_hooks(root, event, cwd=None, **fields):
    """Run each matching command in a shell, and return what those that answered printed."""
    settings = json.loads((root / ".claude/settings.local.json").read_text())
    payload = {"hook_event_name": event, "session_id": "s1", "cwd": str(cwd or root), **fields}
    replies = []
    for group in settings["hooks"].get(event, ()):
        if re.search(group.get("matcher", ""), fields.get("tool_name", "")):
            for hook in group["hooks"]:
                done = subprocess.run(
                    hook["command"],
                    shell=True,
                    cwd=cwd or root,
                    input=json.dumps(payload).encode(),
                    capture_output=True,
                )
                assert (done.returncode, done.stderr) == (0, b"")
                if done.stdout.strip():
                    replies.append(json.loads(done.stdout))
    return replies


def end_turn(root, prompt, answer, cwd=None):
    transcript = root.parent / "transcript.jsonl"
    turn = [("user", prompt), ("assistant", answer)]
    lines = (json.dumps({"type": role, "message": {"content": text}}) for role, text in turn)
    transcript.write_text("\n".join(lines))
    return run_hooks(root, "Stop", cwd, transcript_path=str(transcript), stop_hook_active=False)


class _Extractor:
    """A scripted backend that finds one decision in every turn."""

    def __init__(self, claim, scope):
        backing = {"source": "user_utterance", "note": "the user asked"}
        self.found = {"claim": claim, "kind": "decision", "scope": scope, "entitlement": backing}
        self.requests = []

    def respond(self, request):
        body = request.rfile.read(int(request.headers["Content-Length"]))
        self.requests.append((request.path, json.loads(body)))
        content = json.dumps({"commitments": [self.found]})
        request.reply(200, {"choices": [{"message": {"content": content}}]})


def extractor(claim, *scope):
    return serving(_Extractor(claim, list(scope)))
