import os
import shlex
import subprocess
import sys

import pytest
from measuring import TRUTHDECK, peak_megabytes
from programs import needs
from search_setting import isolate_git, obey_file_modes, stalling_ripgrep


@pytest.fixture(autouse=True)
def plain_git(monkeypatch, user_home):
    isolate_git(monkeypatch, user_home)


@pytest.fixture(params=["ripgrep", "builtin"])
def engine(request):
    if request.param == "ripgrep":
        needs("rg")
    return f"--engine={request.param}"


def test_hits_end_with_their_scope(run, root, write):
    write("a.txt", "hay\nneedle \x1b[2J\nneedle\n")
    done = run("search", "needle", "--limit", 1, stdin="needle\n")
    assert done.code == 0
    assert done.out.splitlines() == [
        "a.txt:2:needle ␛[2J",
        "Add --no-limit to show the rest.",
        f"[1 of 1 files searched · 2 hits · 1 shown · in {root} · regex, case-sensitive]",
    ]


def test_a_small_share_is_said_even_with_hits(run, write):
    for name in ("a", ".b", ".c"):
        write(name, "needle\n")
    assert "! Only 1 of 3 files (33%) were searched" in run("search", "needle").out


@pytest.mark.parametrize("pattern", ["needle", "-n it's $HOME", "d[k+1]\t"])
def test_the_printed_command_gets_the_hits(run, root, write, pattern):
    write(".old/a.txt", f"{pattern.upper()} secret\n")
    done = run("-C", root, "search", "--json", "--", pattern, cwd=root.parent)
    [lead] = done.json["elsewhere"]
    assert (done.code, lead["paths"], lead["hits"]) == (1, [".old/a.txt"], 1)
    assert "secret" not in done.out
    command = lead["rerun"].replace("truthdeck", shlex.join(TRUTHDECK), 1)
    again = subprocess.run(command, shell=True, cwd=root.parent, capture_output=True, text=True)
    assert again.stdout.startswith(".old/a.txt:1:")


def test_a_pattern_that_can_be_no_flag_is_searched_for(run, write):
    write("a.sh", "rm --force\n")
    assert run("search", "--force").out.startswith("a.sh:1:")
    unclear = run("search", "--force", "a.sh")
    assert unclear.code == 2
    assert "truthdeck search -- --force" in unclear.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["x", "dcos"], "did you mean docs?"),
        (["x", "*.md"], "give it as a glob (-g)"),
        (["f(x"], "not a valid regex: missing ); to search for this text as it is, add -F"),
        ([""], "the pattern is empty"),
        (["a\nb"], "add --wrapped"),
        (["((a{999}){999}){999}"], "repeat counts are too large"),
        (["(" * 1500 + ")" * 1500], "too complex"),
    ],
)
def test_a_bad_request_exits_2_with_a_way_out(run, write, arguments, message):
    write("docs/a.md", "x\n")
    done = run("search", "--json", *arguments)
    assert done.code == 2
    assert message in done.err
    assert done.json["scope"]["complete"] is False


def test_a_time_out_is_an_error_and_no_zero(run, write, monkeypatch, user_home):
    write("truthdeck.toml", "[search]\ntimeout_seconds = 0.2\n")
    stalling_ripgrep(monkeypatch, user_home)
    done = run("search", "needle", "--json")
    assert (done.code, done.json["scope"]["complete"]) == (2, False)
    assert "timed out after 0.2 s" in done.err


def test_a_pathological_pattern_is_answered_or_refused(run, write, engine):
    write("truthdeck.toml", "[search]\nprobe_seconds = 0.1\n")
    write("a.txt", "a" * 60 + "!\n")
    done = run("search", engine, "(a|aa)+$")
    assert done.code == (2 if "builtin" in engine else 1)
    assert ("backtracks too much" in done.out) == (done.code == 2)


def test_what_is_unreadable_does_not_hide_the_hits(run, write, engine):
    write("a.txt", "needle\n")
    write("b.txt", "needle\n").chmod(0)
    shut = write("shut/c.txt", "needle\n").parent
    shut.chmod(0)
    done = run("search", engine, "needle", "--json", preexec_fn=obey_file_modes)
    shut.chmod(0o700)
    scope = done.json["scope"]
    assert (done.code, done.json["hits"]) == (0, [{"path": "a.txt", "line": 1, "text": "needle"}])
    assert (scope["skipped"], scope["complete"]) == ({"unreadable": 1}, False)
    assert [problem["path"] for problem in done.json["problems"]] == ["shut", "b.txt"]


def test_a_name_that_is_not_utf8(run, write):
    write(os.fsdecode(b"caf\xe9"), b"needle \xff\n")
    assert run("search", "needle").out.startswith("caf\ufffd:1:needle \ufffd\n")
    [hit] = run("search", "needle", "--json").json["hits"]
    assert (hit["path"], bytes.fromhex(hit["path_hex"])) == ("caf\ufffd", b"caf\xe9")
    assert "\\udc" not in run("search", "NEEDLE", "--json").out


def test_a_search_that_read_nothing_says_so_first(run, write):
    write(".a", "needle\n")
    said = run("search", "needle").out
    assert said.startswith("! Nothing was searched. Every file was skipped: 1 hidden.\n")


def test_skipped_files_are_listed_with_their_rule(run, write):
    write(".gitignore", "\n*.log\n")
    write("a.log", "needle\n")
    assert "ignored: a.log  (.gitignore:2: *.log)" in run("search", "needle", "--skipped").out
    assert run("search", "needle", "--all").code == 0


def test_without_ripgrep_or_git(run, write, monkeypatch):
    write(".git/HEAD", "")
    write("a.txt", "needle\n")
    monkeypatch.setenv("PATH", "/nowhere")
    scope = run("search", "ne+dle", "--json").json["scope"]
    assert (scope["engine"], scope["hits"]) == ("built-in matcher", 1)
    assert run("search", "x", "--engine=ripgrep").code == 2


def test_sections(run, write):
    write("a.md", "# One\n\n## Storage\nOrders go to PostgreSQL.\n")
    done = run("search", "--sections", "order")
    assert done.out.startswith("a.md:3: One › Storage\n    Orders go to PostgreSQL.\n")


def test_a_reader_that_leaves_early_causes_no_traceback(root, write):
    write("a.txt", "needle\n" * 50_000)
    command = f"{shlex.join(TRUTHDECK)} search needle --no-limit | head -1"
    done = subprocess.run(command, shell=True, cwd=root, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("a.txt:1:needle\n", "")


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a sparse file")
def test_a_gigabyte_on_one_line_is_never_held_whole(run, root, write, engine):
    with write("dump", "x" * 100_000).open("ab") as file:
        file.truncate(10**9)
        file.write(b"needle")
    write("truthdeck.toml", "[search]\nprobe_seconds = 0.1\ntimeout_seconds = 200\n")
    assert run("search", engine, "needle", "--json").json["scope"]["skipped"] == {"too large": 1}
    command = [*TRUTHDECK, "search", engine, "--all", "--limit=0", "needle"]
    assert peak_megabytes(command, root) < peak_megabytes([*command, "truthdeck.toml"], root) + 300
