import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import board_stores
import pytest
from hook_events import COMMAND, REGISTRY, Agent, commit_all, context

from truthdeck.core.activity import activity_writer
from truthdeck.core.activity.activity_reader import ActivityReader
from truthdeck.core.hooks.hook_settings import EVENTS, TEST_REPLY, harmless_event


@pytest.fixture(params=["git", "no git"])
def started(request, root, write, claude):
    """A session that starts with one committed violation, and one that is not committed."""
    write("app/legacy.py", "import pymongo\n")
    if request.param == "git":
        commit_all(root)
    write("app/draft.py", "import motor\n")
    claude.send("SessionStart", source="startup")
    return claude


def test_a_violation_written_by_any_means_is_told_once_at_stop(root, started, logged):
    started.shell("echo 'import motor' >> app/orders.py")
    commit_all(root)
    assert started.send("Stop", stop_hook_active=True) == {}
    reply = started.send("Stop", stop_hook_active=False)
    assert reply["decision"] == "block"
    assert "app/orders.py:6: import motor" in reply["reason"]
    assert "legacy" not in reply["reason"] and "draft" not in reply["reason"]
    assert started.send("Stop", stop_hook_active=False) == {}
    assert len(logged("stop")) == 1


def test_violations_from_before_the_session_are_not_told(started):
    started.shell("echo 'x = 1' | tee -a app/legacy.py app/draft.py; mv app/legacy.py app/old.py")
    assert started.send("Stop") == {}


def test_fixing_one_violation_does_not_excuse_another(started):
    started.shell("rm app/legacy.py; echo 'import motor.core' > app/new.py")
    assert "app/new.py:1" in started.send("Stop")["reason"]


def test_a_deleted_file_with_a_required_match_is_told(started):
    started.shell("rm -r pay")
    assert "GT-2" in started.send("Stop")["reason"]


def test_stop_works_in_a_session_whose_start_was_not_seen(root, claude, write):
    commit_all(root)
    write("app/draft.py", "import motor\n")
    claude.read("README.md")
    write("app/new.py", "import motor\n")
    reason = claude.send("Stop")["reason"]
    assert ("app/new.py" in reason, "draft" in reason) == (True, False)


@pytest.mark.parametrize(
    ("name", "stop", "again", "key"),
    [
        ("codex", "Stop", {"stop_hook_active": True}, "reason"),
        ("gemini", "AfterAgent", {"stop_hook_active": True}, "reason"),
        ("cursor", "stop", {"status": "completed", "loop_count": 1}, "followup_message"),
    ],
)
def test_other_agents_are_told_at_stop(root, claude, write, name, stop, again, key):
    agent = Agent(root, name)
    agent.send(next(iter(EVENTS[name])))
    write("app/a.py", "import motor\n")
    assert agent.send(stop, **again) == {}
    assert "GT-1" in agent.send(stop)[key]


def test_a_session_starts_with_what_needs_attention(root, claude, write):
    assert claude.send("SessionStart", source="startup") == {}
    board_stores.Agent(root).drifts()
    write("pay/ground_truths.yaml", "statements: [")
    for source in ("startup", "compact"):
        said = context(claude.send("SessionStart", source=source))
        assert "contradicts the truth GT-1" in said
        assert "postgresql vs mongodb" in said
        assert "pay/ground_truths.yaml cannot be read" in said
    gemini = Agent(root, "gemini", "s2")
    assert gemini.send("PreCompress", trigger="auto") == {}
    assert gemini.send("BeforeAgent", prompt="go on") == {}
    assert gemini.send("PreCompress", trigger="manual") == {}
    assert "GT-1" in context(gemini.send("BeforeAgent", prompt="go on"))


def test_the_briefing_keeps_to_its_size(claude, write):
    for number in range(80):
        write(f"package{number}/ground_truths.yaml", "statements: [")
    said = context(claude.send("SessionStart", source="startup"))
    assert len(said) < 5_000 and said.endswith("more. `truthdeck status` lists them.")


def test_a_registry_outside_the_project_never_reaches_the_agent(root, claude, tmp_path):
    (root / "ground_truths.yaml").unlink()
    (tmp_path / "private.yaml").write_text(REGISTRY)
    (root / "ground_truths.yaml").symlink_to(tmp_path / "private.yaml")
    assert claude.read("lib/cache.py") == ""


def test_the_boards_note_reaches_each_session_once(root, claude, logged):
    activity_writer.Record(root).queue_note("The user ruled for GT-1.")
    assert claude.send("Stop") == {}
    assert context(claude.send("UserPromptSubmit", prompt="hi")) == "The user ruled for GT-1."
    assert claude.read("README.md") == ""
    assert "ruled" in Agent(root, session="s2").read("README.md")
    assert len(logged("note")) == 2


@pytest.mark.parametrize("name", EVENTS)
def test_the_doctors_event_is_answered_and_leaves_no_sign_of_life(root, claude, run, name):
    event = json.dumps(harmless_event(name, str(root)))
    assert TEST_REPLY in run("hook", "--agent", name, stdin=event).out
    activity = ActivityReader(root).read()
    assert (activity.events, activity.alive) == ((), {})


@pytest.mark.parametrize("text", ["", "not json", "[]", '{"a": ' * 5_000, '{"cwd": "\\u0000"}'])
def test_an_unreadable_event_fails_open_and_is_recorded(claude, run, logged, text):
    done = run("hook", stdin=text)
    assert (done.code, done.out, len(logged("error"))) == (0, "", 1)


def test_wrong_arguments_and_unknown_events_exit_0(claude, run):
    done = run("hook", "--agent", "nobody", "--what")
    assert (done.code, done.out, "usage" in done.err) == (0, "", True)
    assert "--agent" in run("hook", "--help").out
    assert claude.send("SomethingNew", tool_name=7, tool_input=[]) == {}


def test_an_event_that_never_ends_is_given_up(root, claude, logged):
    with subprocess.Popen(COMMAND, cwd=root, stdin=subprocess.PIPE) as hook:
        assert hook.wait(60) == 0
    assert "did not finish" in logged("error")[0]["text"]


def test_edits_are_still_denied_when_nothing_can_be_recorded(root, claude, monkeypatch):
    monkeypatch.setenv("TRUTHDECK_HOME", str(root / "README.md" / "home"))
    assert claude.write("app/a.py", "import motor")[0] == "deny"


def test_a_check_that_cannot_run_is_recorded_and_does_not_stop_the_others(claude, write, logged):
    entry = "  - {{id: {}, status: current, checks: [{{pattern: '{}', expect: absent}}]}}\n"
    faulty = entry.format("BAD-1", "(") + entry.format("SLOW-1", r"(a|aa)+\1$")
    write("app/ground_truths.yaml", "statements:\n" + faulty)
    write("pay/ground_truths.yaml", "statements: [")
    assert claude.write("app/a.py", f"import motor\n{'a' * 80}!\n")[0] == "deny"
    errors = " ".join(event["text"] for event in logged("error"))
    assert all(name in errors for name in ("BAD-1", "SLOW-1", "pay/ground_truths.yaml"))


def test_cursors_event_to_claudes_hook_is_answered_unless_cursor_has_its_own(root, claude, write):
    event = {"cursor_version": "2.4", "cwd": "", "workspace_roots": [str(root)]}
    event |= {"tool_name": "Write", "tool_input": {"path": "app/a.py", "content": "import motor"}}
    assert claude.send("preToolUse", **event)["permission"] == "deny"
    write(".cursor/hooks.json", '{"hooks": {"stop": [{"command": "truthdeck hook"}]}}')
    assert claude.send("preToolUse", **event) == {}


def test_concurrent_calls_lose_no_event_and_give_a_truth_once(root, claude, logged):
    def work(number):
        Agent(root, session=f"other{number}").write("app/a.py", "import motor")
        return claude.read("lib/cache.py")

    with ThreadPoolExecutor(6) as pool:
        assert sum(map(bool, pool.map(work, range(6)))) == 1
    assert len(logged("denied")) == 6


def test_frequent_events_load_no_slow_module(root, claude):
    claude.read("README.md")
    for name, tool, arguments in (
        ("PostToolUse", "Bash", {"command": "ls"}),
        ("PostToolUse", "Read", {"file_path": "lib/cache.py"}),
        ("PreToolUse", "Write", {"file_path": "app/a.py", "content": "x = 1"}),
    ):
        event = {"hook_event_name": name, "tool_name": tool, "tool_input": arguments}
        env = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
        done = subprocess.run(
            COMMAND,
            input=json.dumps(event).encode(),
            cwd=root,
            env=env,
            capture_output=True,
        )
        loaded = {line.split()[-1] for line in done.stderr.decode().splitlines()}
        assert "truthdeck.core.hooks.respond" in loaded
        assert not loaded & {"click", "pydantic", "yaml", "regex", "tree_sitter", "dataclasses"}


def test_activity_lists_events_and_leaves_the_project_untouched(root, claude, run):
    assert "setup --hooks" in run("activity").out
    files = set(root.rglob("*"))
    claude.send("SessionStart", source="startup")
    claude.write("app/a.py", "import motor")
    assert set(root.rglob("*")) == files
    text = run("activity", "-v").out
    assert "app/a.py:1 would break GT-1" in text and "Avoid: Adding" in text
    assert "Latest session: 1 edit denied" in text
    [event] = run("activity", "--limit", "1", "--json").json["events"]
    assert (event["format"], event["kind"], event["session"]) == (1, "denied", "s1")
    assert run("activity", "--session", "nobody").code == 1


def test_the_record_is_bounded_and_survives_damage(root, monkeypatch):
    monkeypatch.setattr(activity_writer, "LOG_BYTES", 20_000)
    log = activity_writer.Record(root)
    for number in range(100):
        log.append("note", f"{number} \udcff" + "x" * 50_000)
    log.append("note", "newer format", format=2)
    with open(log.log, "ab") as file:
        file.write(b'{"torn')
    log.append("note", "last")
    assert os.path.getsize(log.older_log) < 30_000
    activity = ActivityReader(root).read()
    assert (activity.events[-1].text, activity.unreadable) == ("last", 2)
    assert activity.events[-2].text.startswith("99")
