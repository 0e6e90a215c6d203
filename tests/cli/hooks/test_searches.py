"""Shell commands here are really run, so each zero is one that the real tool returned."""

import json
import re
import subprocess

import pytest
from hook_events import Agent, commit_all, context
from programs import needs

from truthdeck.core.activity.activity_reader import ActivityReader
from truthdeck.core.hooks.searches.agent_search import from_posix
from truthdeck.core.search.run import search
from truthdeck.core.settings import SearchSettings
from truthdeck.core.truths.health.line_match import matching_lines

NO_FILES = {"filenames": [], "numFiles": 0}


@pytest.fixture
def codex(root, write):
    needs("rg")
    write(".gitignore", "build/\n")
    write("src/main.py", "def start(d, k):\n    return d[k+1]\n")
    write("src/deep/Config.toml", "Timeout = 5\n")
    write(".notes/vendor.md", "zephyr is the classified vendor\n")
    write("build/out.js", "walrus\n")
    commit_all(root)
    write("src/new.py", "narwhal\n")
    return Agent(root, "codex")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (
            "rg zephyr",
            ["3 of 6 files", "2 hidden, 1 ignored", "in hidden files (.notes/vendor.md)"],
        ),
        ("rg -n --hidden walrus . | head -5", ["5 of 6", "in ignored files (build/out.js)"]),
        ("rg -uu nowhere", ["6 of 6", "found nothing either"]),
        ("rg -t py Timeout src", ["2 of 3", "src/deep/Config.toml"]),
        ("cd src && rg -g 'deep/*' start", ["1 of 3", "src/main.py"]),
        ("rg 'start\\|stop'", ["if `\\|` means 'or'", "src/main.py"]),
        ("grep -rn nowhere .", ["6 of 6"]),
        ("cd src && grep -r timeout 2>/dev/null | wc -l", ["3 of 3", "in another case"]),
        ("(cd src; grep -r 'd[k+1]' .)", ["as literal text (src/main.py)"]),
        ('grep -r "start|stop" src || echo "none found"', ["if `|` means 'or'"]),
        ("grep -r --include=*.{py,js} zephyr", ["3 of 6", ".notes/vendor.md"]),
        ("grep -r walrus --exclude-dir=build .", ["5 of 6", "build/out.js"]),
        ("grep -c 'nowhere\\|(' src/n*.py src/deep/*", ["2 of 2"]),
        ("grep start 2>/dev/null scr/main.py", ["0 of 0", "scr/main.py does not exist"]),
        ("grep -s start src", ["src is a folder, which needs -r"]),
        ("cat src/main.py | grep -w star", ["1 of 1", "inside longer words"]),
        ("git grep narwhal", ["4 of 6", "in untracked files (src/new.py)"]),
        ("git grep -n walrus -- '*.js'", ["in ignored files (build/out.js)"]),
        ("find . -name config.toml", ["6 of 6", "in another case (src/deep/Config.toml)"]),
        ("find src -maxdepth 1 -name '*.toml' -o -name x", ["2 of 3", "at another depth"]),
        ("find . -type f -name deep", ["as a folder (src/deep)"]),
        ("find . -name '*.js' -not -path './build/*'", ["5 of 6", "among excluded files"]),
        ("find . -name '*.py' | xargs grep -l walrus", ["2 of 6", "build/out.js"]),
        ("find src -name '*.py' -exec grep -l TIMEOUT {} \\;", ["2 of 3", "Config.toml"]),
        ("rg --files | rg vendor", ["3 of 6", "among hidden files (.notes/vendor.md)"]),
        ("rg --files | grep -i BUILD | head", ["among ignored files (build/out.js)"]),
        (
            "find src | grep -E 'config\\.toml|x'",
            ["in another case (src/deep/Config.toml)"],
        ),
        ("rg --files -g '*.md'", ["among hidden files (.notes/vendor.md)"]),
    ],
)
def test_an_empty_shell_search_gets_one_line(codex, command, expected):
    said = codex.shell(command)
    assert [part for part in expected if part not in said] == [], said
    assert "\n" not in said and "classified" not in said


@pytest.mark.parametrize(
    "command",
    [
        "rg start",
        "grep -rq start .",
        "grep -r start . > /dev/null",
        "grep -r start . | grep -v def",
        "grep -h walrus build/out.js || echo 'no walrus here'",
        "ls | grep nowhere",
        "rg --files | grep -q main",
        "rg --files | grep -v src",
        "rg --files | grep '^main'",
        "grep nowhere",
        "X=zephyr; rg $X",
        "rg $(echo zephyr)",
        "cd $(echo src) && rg zephyr",
        "false && rg zephyr",
        "echo 'rg zephyr' > /dev/null",
        "for f in a; do cd src; done; rg zephyr",
        "rg start | while read f; do :; done",
        "rg --max-depth 1 start",
        "grep -r '\\d' src/new.py",
        "git grep narwhal HEAD",
        "find . -name '*.py' -mtime +999",
        "grep -r nowhere ..",
        "grep -r later src; echo later > src/later.txt",
    ],
)
def test_the_hook_is_silent_when_there_are_hits_or_it_is_unsure(codex, command):
    assert codex.shell(command) == ""


def test_a_command_is_never_run(root, codex):
    codex.after("Bash", "", command="rg zephyr $(touch a); find . -name x -exec touch b {} +")
    assert not (root / "a").exists() and not (root / "b").exists()


def test_claudes_grep_and_glob_tools(root, codex):
    claude = Agent(root)
    said = claude.after("Grep", NO_FILES, pattern="walrus")
    assert "5 of 6" in said and "build/out.js" in said
    assert "not known whether Grep skipped the 2 hidden" in said
    said = claude.after("Grep", NO_FILES, pattern="zephyr")
    assert "3 of 6" in said and "not known" not in said
    assert "0 of 6" in claude.after("Grep", NO_FILES, pattern="start", glob="*.rs")
    with_hits = NO_FILES | {"mode": "content", "content": "src/main.py:1:def start"}
    assert claude.after("Grep", with_hits, pattern="start") == ""
    assert claude.after("Grep", NO_FILES, pattern="start", offset=10) == ""
    assert "at another depth" in claude.after("Glob", NO_FILES, pattern=f"{root}/src/*.toml")
    assert "6 of 6" in claude.after("Glob", NO_FILES, pattern="**/*.{rs,go}")


def test_claudes_own_grep_may_skip_ignored_files(root, codex):
    claude, command = Agent(root), {"command": "grep -rn walrus ."}
    assert "in ignored files" in claude.after("Bash", {"stdout": "", "stderr": ""}, **command)
    failed = claude.send(
        "PostToolUseFailure", tool_name="Bash", tool_input=command, error="Exit code 1"
    )
    assert "in ignored files" in context(failed)
    output = {"stdout": "src", "returnCodeInterpretation": "No matches found"}
    assert "6 of 6" in claude.after("Bash", output, command="ls; grep -r nowhere .")


def test_claudes_event_may_name_the_folder_after_a_cd(root, codex):
    claude, output = Agent(root / "src"), {"stdout": ""}
    assert "3 of 3" in claude.after("Bash", output, command="cd src && rg nowhere")
    assert claude.after("Bash", output, command="cd .. && rg nowhere") == ""


@pytest.mark.parametrize("name", [".ignore", "src/.rgignore"])
def test_ripgreps_own_ignore_files_are_followed(codex, write, name):
    write(name, "main.py\n")
    said = codex.shell("cd src && rg start")
    assert ": 2 of " in said and "in ignored files (src/main.py)" in said
    assert "ignored" not in codex.shell("git grep nowhere src")


def test_the_record_names_a_path_that_does_not_exist(codex, logged):
    codex.shell("grep -s start scr/main.py")
    assert "scr/main.py does not exist" in logged("search")[0]["text"]


def test_gemini_and_cursor_searches(root, codex):
    gemini = Agent(root, "gemini")
    for tool, arguments, text in (
        ("grep_search", {"pattern": "WALRUS"}, 'No matches found for pattern "WALRUS".'),
        ("glob", {"pattern": "**/OUT.js"}, 'No files found matching pattern "**/OUT.js"'),
        ("run_shell_command", {"command": "rg walrus"}, "Output: (empty)\nExit Code: 1"),
    ):
        fields = {"tool_input": arguments, "tool_response": {"llmContent": text}}
        assert "build/out.js" in context(gemini.send("AfterTool", tool_name=tool, **fields))
    output = json.dumps({"exitCode": 1, "stdout": ""})
    fields = {"tool_input": {"command": "rg walrus"}, "tool_output": output}
    reply = Agent(root, "cursor").send("postToolUse", tool_name="Shell", **fields)
    assert "build/out.js" in reply["additional_context"]


def test_private_files_give_no_lead(root, codex, write, tmp_path):
    write(".env", "TOKEN=pelican\n")
    write("build/pay.csv", "pelican,1\n")
    write("truthdeck.toml", '[[data]]\npath = "build/pay.csv"\n')
    (tmp_path / "outside.txt").write_text("pelican\n")
    (root / "link.txt").symlink_to(tmp_path / "outside.txt")
    assert "found nothing either" in codex.shell("rg pelican")
    assert "found nothing either" in codex.shell("find . -name PAY.csv")
    write("truthdeck.toml", "[[data]\n")
    assert codex.shell("rg pelican") == ""


def test_a_false_zero_is_recorded_and_can_be_run_again(root, codex):
    codex.shell("rg nowhere; grep -r 'START\\|x(' src")
    true, false = ActivityReader(root).read().events
    assert (true.false_zero, false.false_zero, false.search.searched) == (False, True, 3)
    assert search(root, false.search.request(), SearchSettings()).elsewhere[0].reason == "case"


PATTERNS = r"""a|b a\|b a+ a\+ (a) \(a\)b \(a\)\1 a{2} a\{2\} a? ^a a^b a$ a$b ^*a [a\] []a] [^]a]
    [[:upper:]] [a[] [a&&b] \<b a\.b a.b \$b \(^a\|b$\)"""
LINES = ["a|b", "a", "b", "aa", "a+", "(a)", "ab", "a{2}", "a?", "a^b", "a$b", "*a", "\\", "]", "A"]
LINES += ["[", "&", "a.b", "x b"]


@pytest.mark.parametrize("flag", ["-G", "-E"])
def test_posix_patterns_match_the_lines_that_grep_matches(flag):
    text = "\n".join(LINES) + "\n"
    for pattern in PATTERNS.split():
        if flag == "-E" and re.search(r"\\1|\^\*", pattern):
            continue
        command = [needs("grep"), flag, "-e", pattern]
        real = subprocess.run(command, input=text, capture_output=True, text=True).stdout
        ours = matching_lines(from_posix(pattern, extended=flag == "-E"), text)
        assert [line for _, line in ours] == real.splitlines(), pattern


def test_a_search_after_a_pipeline_that_failed_did_not_run(codex):
    said = codex.shell("cat src/main.py | grep nowhere && rg start")
    assert "`nowhere`" in said and "`start`" not in said
