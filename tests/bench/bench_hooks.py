"""The hook, beside a bare Python start on the same interpreter."""

import json
import os
import statistics
import subprocess
import sys
import time

from bench_search import NEEDLE, build
from hook_events import COMMAND, commit_all
from measuring import Figure

FILES = 10_000
TRUTHS = 1_000
RUNS = 21
BARE = [sys.executable, "-c", "import json"]
EDITED = "area0/package0/module0/file0.py"


def registry(count):
    """Every truth has a check that covers the edited file. Half of the patterns are regexes."""
    entries = (
        f"  - id: GT-{n}\n    status: current\n    statement: Nothing uses library number {n}.\n"
        f"    checks: [{{pattern: '{pattern}', path: {path}, expect: absent}}]\n"
        for n in range(count)
        for pattern in [rf"import\s+banned{n}_\w+" if n % 2 else f"banned{n}_library"]
        for path in [(".", "area0", "'**/*.py'")[n % 3]]
    )
    return "statements:\n" + "".join(entries)


def timed(root, event, expected, runs=RUNS):
    """Median wall times of the hook and of a bare start, taking turns."""
    payload = json.dumps({"session_id": "bench", "cwd": str(root), **event})

    def once(command):
        start = time.perf_counter()
        done = subprocess.run(command, input=payload, capture_output=True, text=True, check=True)
        if command is COMMAND:
            assert expected in done.stdout and not done.stderr, done
        return time.perf_counter() - start

    once(COMMAND)
    rounds = [(once(COMMAND), once(BARE)) for _ in range(runs)]
    return map(statistics.median, zip(*rounds, strict=True))


def tool(moment, name, response=None, **arguments):
    fields = {"tool_name": name, "tool_input": arguments, "tool_response": response}
    return {"hook_event_name": moment, **fields}


def figures(folder, scale):
    os.environ["TRUTHDECK_HOME"] = str(folder / "home")
    # An installed copy is compiled once, and not at every start.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    root, files, truths = folder / "project", int(FILES * scale), int(TRUTHS * scale)
    build(root, files)
    (root / "ground_truths.yaml").write_text(registry(truths))
    commit_all(root)
    line = (root / EDITED).read_text().splitlines()[3]

    def figure(name, event, expected="", runs=RUNS, **target):
        ours, bare = timed(root, event, expected, runs)
        return Figure(name, ours, peer=bare, peer_name='python -c "import json"', **target)

    def edit(added):
        new = f"{line}\n{added}"
        return tool("PreToolUse", "Edit", file_path=EDITED, old_string=line, new_string=new)

    listing = tool("PostToolUse", "Bash", {"stdout": "area0\n"}, command="ls")
    yield figure("An event of no interest", listing, ratio_at_most=1.5)
    against = f"against {truths:,} truths"
    yield figure(f"An edit checked {against}", edit("import os"), ratio_at_most=4)
    yield figure(f"An edit denied {against}", edit("banned0_library"), "deny")
    yield figure(f"An edit denied by a regex {against}", edit("import banned1_x"), "deny")
    empty = tool("PostToolUse", "Grep", {"numFiles": 0}, pattern=NEEDLE.upper())
    yield figure(f"An empty search in {files:,} files", empty, "another case", 5, at_most=1)
    yield figure("A session's start", {"hook_event_name": "SessionStart"}, runs=3)
    yield figure("A stop", {"hook_event_name": "Stop"}, runs=3)
