import pytest
from hook_events import REGISTRY, Agent, commit_all, context, git

SILENT = (None, None)


def test_an_edit_that_breaks_a_truth_is_denied_with_all_that_the_agent_needs(root, claude, logged):
    decision, reason = claude.edit("app/orders.py", "    return 1", "    import pymongo")
    assert decision == "deny"
    for part in ("GT-1", "in PostgreSQL", "app/orders.py:5: import pymongo", "a second store"):
        assert part in reason
    assert "pymongo" not in (root / "app/orders.py").read_text()
    [event] = logged("denied")
    assert (event["truth"], event["path"], event["line"]) == ("GT-1", "app/orders.py", 5)


def test_new_files_are_checked_if_a_current_check_covers_them(root, claude, write):
    write(".gitignore", "generated/\n")
    (root / "alias").symlink_to("app")
    assert claude.write("app/new/store.py", "import motor\n")[0] == "deny"
    assert claude.write("alias/store.py", "import motor\n")[0] == "deny"
    assert claude.write("app/generated/store.py", "import motor\n") == SILENT
    assert claude.write("tools/store.py", "import motor\n") == SILENT
    assert claude.write("app/store.py", "print(1)\n") == SILENT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_old_violation_blocks_nothing_but_another_does(claude, write, encoding):
    write("app/old.py", "import pymongo\r\n# café\r\nx = 1\r\n".encode(encoding))
    assert claude.edit("app/old.py", "x = 1", "x = 2") == SILENT
    assert claude.edit("app/old.py", "import pymongo", "import pymongo as db") == SILENT
    assert claude.edit("app/old.py", "# café\nx = 1", "import motor")[0] == "deny"


def test_removing_the_last_required_match_is_denied(claude, write):
    decision, reason = claude.edit("pay/charge.py", "idempotency_key", "")
    assert (decision, "GT-2" in reason, "def charge(" in reason) == ("deny", True, True)
    write("pay/refund.py", "idempotency_key = 1\n")
    assert claude.edit("pay/charge.py", "idempotency_key", "") == SILENT


def test_edits_are_applied_as_the_tool_would(claude, write):
    write("pay/charge.py", "idempotency_key\nidempotency_key\n")
    assert claude.edit("pay/charge.py", "idempotency_key", "x", replace_all=True)[0] == "deny"
    assert claude.edit("app/orders.py", "not in the file", "import motor") == SILENT
    steps = [
        {"old_string": "psycopg", "new_string": "x"},
        {"old_string": "x", "new_string": "motor"},
    ]
    assert claude.before("MultiEdit", file_path="app/orders.py", edits=steps)[0] == "deny"


def test_the_setting_picks_warn_or_off(claude, write):
    edit = {
        "tool_name": "Write",
        "tool_input": {"file_path": "app/a.py", "content": "import motor"},
    }
    write("truthdeck.toml", '[hooks]\nedits = "warn"\n')
    reply = claude.send("PreToolUse", **edit)
    assert "app/a.py:1: import motor" in context(reply)
    assert "permissionDecision" not in reply["hookSpecificOutput"]
    write("truthdeck.toml", '[hooks]\nedits = "off"\n')
    assert claude.send("PreToolUse", **edit) == {}


def test_the_user_is_asked_about_truths_renderings_and_settings(claude, run, write, user_home):
    run("sync")
    write("AGENTS.md", "Mine.\n<!-- truthdeck:begin -->\nOurs.\n<!-- truthdeck:end -->\n")
    decision, reason = claude.edit("ground_truths.yaml", "PostgreSQL", "MongoDB")
    assert (decision, "GT-1" in reason) == ("ask", True)
    assert claude.edit("ground_truths.yaml", "status: tentative", "status: current")[0] == "ask"
    assert claude.write("ground_truths.yaml", "statements: [")[0] == "ask"
    assert claude.write("pay/ground_truths.yaml", REGISTRY)[0] == "ask"
    assert claude.edit("GROUND_TRUTHS.md", "PostgreSQL", "MongoDB")[0] == "ask"
    assert claude.edit("AGENTS.md", "Ours.", "")[0] == "ask"
    assert claude.write("truthdeck.toml", '[hooks]\nedits = "off"\n')[0] == "ask"
    assert claude.write(user_home / "settings.toml", "")[0] == "ask"
    assert claude.edit("AGENTS.md", "Mine.", "Still mine.") == SILENT
    assert claude.edit("ground_truths.yaml", "Nothing prints.", "Nothing logs.") == SILENT


def test_changed_and_new_registries_apply_at_once(claude, write):
    assert claude.write("app/a.py", "import redis") == SILENT
    write("ground_truths.yaml", REGISTRY.replace("motor", "redis"))
    assert claude.write("app/a.py", "import redis")[0] == "deny"
    write("lib/inner/ground_truths.yaml", REGISTRY.replace("path: app", "path: ."))
    assert claude.write("lib/inner/a.py", "import motor")[0] == "deny"
    assert claude.write("lib/a.py", "import motor") == SILENT


def test_the_project_is_found_from_a_subfolder_and_in_another_worktree(root, claude, run):
    commit_all(root)
    assert Agent(root / "lib").write("../app/a.py", "import motor")[0] == "deny"
    git(root, "worktree", "add", "-q", ".claude/worktrees/fix")
    assert claude.write(".claude/worktrees/fix/app/a.py", "import motor")[0] == "deny"
    assert [event["worktree"] for event in run("activity", "--json").json["events"]] == ["", "fix"]


def test_a_secret_files_line_is_not_quoted(claude, write):
    write("app/.env", "TOKEN=hunter2 # import nothing\n")
    decision, reason = claude.edit("app/.env", "nothing", "motor")
    assert (decision, "app/.env:1" in reason, "hunter2" in reason) == ("deny", True, False)


def patch(body):
    return {"command": f"*** Begin Patch\n{body}\n*** End Patch\n"}


@pytest.mark.parametrize(
    ("body", "decision"),
    [
        ("*** Add File: app/a.py\n+import motor", "deny"),
        (
            "*** Update File: app/orders.py\n@@ def place():\n-    return 1\n+    import motor",
            "deny",
        ),
        ("*** Update File: app/orders.py\n@@\n-    return 1\n+    return 2", None),
        ("*** Update File: app/orders.py\n@@\n-no such line\n+import motor", None),
        ("*** Delete File: pay/charge.py", "deny"),
        (
            "*** Update File: pay/charge.py\n*** Move to: pay/new.py\n@@\n-    pass\n+    return",
            None,
        ),
        ("*** Update File: pay/charge.py\n*** Move to: new.py\n@@\n-    pass\n+    return", "deny"),
        ("*** Add File: truthdeck.toml\n+[hooks]", "deny"),
    ],
)
def test_codex_patches(root, claude, body, decision):
    assert Agent(root, "codex").before("apply_patch", **patch(body))[0] == decision


def test_gemini_and_cursor_are_denied_in_their_own_formats(root, claude):
    arguments = {"file_path": "app/orders.py", "old_string": "psycopg", "new_string": "motor"}
    reply = Agent(root, "gemini").send("BeforeTool", tool_name="replace", tool_input=arguments)
    assert (reply["decision"], "GT-1" in reply["reason"]) == ("deny", True)
    cursor = Agent(root, "cursor")
    reply = cursor.send("preToolUse", tool_name="Delete", tool_input={"file_path": "pay/charge.py"})
    assert (reply["permission"], "GT-2" in reply["agent_message"]) == ("deny", True)


def test_a_truth_is_given_once_to_each_reader_and_again_after_compaction(root, claude):
    assert claude.read("README.md") == ""
    assert "GT-4: Pages are cached for five minutes." in claude.read("lib/cache.py")
    assert claude.read("lib/cache.py") == ""
    assert "GT-4" in Agent(root, session="s2").read("lib/cache.py")
    read = {"tool_name": "Read", "tool_input": {"file_path": "lib/cache.py"}}
    assert "GT-4" in context(claude.send("PostToolUse", agent_id="sub", **read))
    claude.send("SessionStart", source="compact")
    assert "GT-4" in claude.read("lib/cache.py")


def test_a_truth_is_given_on_an_edit_and_on_a_read_in_the_shell(root, claude):
    edit = {"file_path": "app/a.py", "content": "x = 1"}
    given = context(claude.send("PreToolUse", tool_name="Write", tool_input=edit))
    assert ("GT-1" in given, "Avoid: Adding" in given, "GT-3" in given) == (True, True, False)
    codex = Agent(root, "codex", "s2")
    assert "GT-4" in codex.shell("cd lib && sed -n '1,200p' cache.py")
    # Codex takes no context before a tool runs, so this one comes with its next event.
    codex.before("apply_patch", **patch("*** Add File: app/a.py\n+x = 1"))
    assert claude.shell("true") == ""
    assert "GT-1" in codex.shell("true")


def test_many_truths_come_a_few_at_a_time(claude, write):
    entry = "  - {{id: T-{}, status: current, statement: {}, evidence: [lib/]}}\n"
    write("ground_truths.yaml", REGISTRY + "".join(entry.format(n, "x" * 900) for n in range(40)))
    first, second = claude.read("lib/cache.py"), claude.read("lib/cache.py")
    assert first.index("GT-4") < first.index("T-0:") < first.index("truths list --path")
    assert (len(first) < 5_000, "T-0:" in second, "T-7:" in second) == (True, False, True)


def test_each_line_counts_in_a_file_whose_lines_end_in_cr(claude, write):
    write("app/old.py", "import pymongo\rx = 1\r")
    assert claude.edit("app/old.py", "x = 1", "x = 2") == SILENT
    assert "app/old.py:2: import motor" in claude.edit("app/old.py", "x = 1", "import motor")[1]


def test_files_that_a_check_leaves_out_may_hold_the_pattern(claude, write):
    write("ground_truths.yaml", REGISTRY.replace("path: app,", "path: 'app !test_* !old',", 1))
    assert claude.write("app/deep/test_db.py", "import motor\n") == SILENT
    assert claude.write("app/old/db.py", "import motor\n") == SILENT
    assert claude.write("app/deep/db.py", "import motor\n")[0] == "deny"
