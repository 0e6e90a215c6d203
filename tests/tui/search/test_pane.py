"""The Search pane, by keys and visible text."""

import pytest
from screen import workbench
from search_setting import is_running, isolate_git, stalling_ripgrep
from textual.events import Paste
from truths_samples import library_of


@pytest.fixture(autouse=True)
def project(write, monkeypatch, user_home):
    isolate_git(monkeypatch, user_home)
    write(".gitignore", "*.log\n")
    write("app/db.py", "# the line before\npool = connect()\n# the line after\n")
    write("app/ui.py", "Pool.draw([/])\nspool = 1\n")
    write("docs/adr.md", "# Decisions\n\n## Storage\nOne pool of connections.\n")
    write("run.log", "pool exhausted\n")
    write(".archive/vendor.md", "Okapi holds the secret\n")
    write("ground_truths.yaml", "statements:\n  - id: GT-A-001\n    statement: We connect once.\n")


@pytest.fixture
def pane(root):
    return lambda size=(120, 36): workbench(root, pane="search", size=size)


@pytest.mark.parametrize("size", [(50, 30), (80, 24), (200, 50)])
async def test_hits_come_as_one_types_with_their_scope_and_context(pane, size):
    async with pane(size) as user:
        await user.see("Type to search 4 of the 7 files", "■", "sections")
        await user.type("pool")
        await user.see("app/db.py", "2 pool = connect()", "4 of 7 files searched · 3 hits", "57%")
        assert not user.sees("/ search")
        await user.press("enter", "enter")
        await user.see("the line before", "▶ 2 │ pool = connect()", "the line after")


async def test_each_switch_changes_the_search(pane):
    async with pane() as user:
        await user.type("pool")
        await user.press("alt+c")
        await user.see("4 hits", "□ case", "Pool.draw([/])")
        await user.press("enter", "w")
        await user.see("3 hits", "■ word")
        await user.press("i")
        await user.see("5 of 7 files searched · 4 hits", "pool exhausted")
        await user.press("h")
        await user.see("7 of 7 files searched", "100% searched")
        await user.press("escape")
        await user.see("4 of 7 files searched · 3 hits", "■ case")
        await user.pilot.click("Switches", offset=(2, 0))
        await user.see("□ regex")
        await user.press("!")
        await user.see("literal")


async def test_the_path_and_glob_fields(pane):
    async with pane() as user:
        await user.type("pool")
        await user.press("tab", *"apq")
        await user.see("did you mean app?", "0 of at least 0 files searched")
        await user.press("backspace", "p")
        await user.see("2 of 2 files searched · 2 hits")
        await user.press("tab", *"!u*")
        await user.see("1 hit", "1 filtered by glob")


async def test_a_path_outside_waits_for_enter(pane, root):
    (root.parent / "beside.txt").write_text("pool\n")
    async with pane() as user:
        await user.type("pool")
        await user.press("tab", *"../beside.txt")
        await user.see("enter searches it")
        await user.press("enter")
        await user.see("1 of 1 files searched · 1 hit")


async def test_no_hits_points_to_them_and_one_key_gets_them(pane):
    async with pane() as user:
        await user.type("okapi")
        await user.see(
            "No hits for “okapi” in 4 of 7 files",
            "→ 1 hit in hidden files, in another case",
            ".archive/vendor.md",
        )
        assert not user.sees("secret")
        await user.press("enter")
        await user.see("Okapi holds the secret", "■ hidden", "□ case")


async def test_a_true_zero_and_a_bad_regex(pane):
    async with pane((80, 24)) as user:
        await user.type("giraffe")
        await user.see("No hits for “giraffe”", "A second look found nothing")
        await user.press("ctrl+u", *"draw(")
        await user.see("not a valid regex: missing )", "alt+r searches for it as text")
        await user.press("alt+r")
        await user.see("Pool.draw([/])", "1 hit")


async def test_the_bar_opens_into_the_skipped_files(pane):
    async with pane() as user:
        await user.type("pool")
        await user.see("3 hits", "3 skipped")
        await user.pilot.click("Coverage")
        await user.see("Skipped: 3 of 7 files", ".archive/vendor.md")
        await user.press("j")
        await user.see("run.log", ".gitignore:1: *.log")
        await user.press("enter")
        await user.see("pool exhausted", "■ ignored")


async def test_sections(pane):
    async with pane() as user:
        await user.press("alt+s", *"connection")
        await user.see("Decisions › Storage", "1 of 2 Markdown files searched")
        await user.press("enter", "!")
        await user.see("2 sections")


async def test_the_editor_opens_at_the_line_and_the_list_follows_the_edit(
    pane, user_home, monkeypatch
):
    editor = user_home / "edit"
    editor.write_text('#!/bin/sh\necho "pool edited at $1" >> "$2"\n')
    editor.chmod(0o755)
    monkeypatch.setenv("VISUAL", str(editor))
    async with pane() as user:
        await user.type("pool")
        await user.see("3 hits")
        await user.press("enter", "n", "n", "o")
        await user.see("4 hits", "pool edited at +4", "docs/adr.md:4")


async def test_a_hit_becomes_evidence_for_the_likeliest_truth(pane, root, write):
    registry = write(
        "app/ground_truths.yaml",
        "statements:\n  - id: GT-B-001\n    statement: Pool connections.\n",
    )
    write("app/docs/adr.md", "a namesake\n")
    async with pane() as user:
        await user.type("One pool")
        await user.see("1 hit")
        await user.press("enter", "e")
        await user.see("docs/adr.md:4 is evidence for", "GT-A-001")
        await user.press("enter")
        await user.see("Added evidence to GT-B-001")
    assert " /docs/adr.md:4" in registry.read_text().replace('"', "")


async def test_one_key_makes_a_truth_that_checks_what_the_search_found(pane, root, write):
    async with pane() as user:
        await user.press("alt+r", "alt+c", *"eval(", "tab", *"app", "tab", *"*.py", "enter")
        await user.see("No hits for “eval(”")
        await user.press("t")
        await user.see(r"absent in app/**/*.py: (?i)eval\(", "holds: no hit; 2 of 2 files searched")
        await user.press("ctrl+s")
        await user.see("Added GT-A-002")
        write("app/new.py", "x = 1\nEVAL(x)\n")
        await user.press("f1", "j")
        await user.see("`eval(` does not appear in app/**/*.py.", "▶ 2 │ EVAL(x)")


async def test_one_key_makes_a_truth_of_a_hit_and_starts_a_registry(pane, root):
    (root / "ground_truths.yaml").unlink()
    async with pane() as user:
        await user.type("connect\\(")
        await user.see("1 hit")
        await user.press("enter", "E")
        await user.see("app/db.py#pool = connect()")
        await user.press(*"One pool.", "ctrl+s")
        await user.see("Added GT-PROJECT-001")
    (truth,) = library_of(root).truths
    assert (truth.statement, truth.evidence) == ("One pool.", ("app/db.py#pool = connect()",))


async def test_an_over_long_paste_is_refused_with_a_message(pane):
    async with pane() as user:
        await user.type("pool")
        user.app.focused.post_message(Paste("x" * 5_000))
        await user.see("Too long", "4,000 characters", "3 hits")


async def test_more_hits_on_request(pane, write):
    write("many.txt", "needle\n" * 1300)
    async with pane() as user:
        await user.type("needle")
        await user.see("1,300 hits · 1,000 shown")
        await user.press("enter", "m")
        await user.see_no("1,000 shown")
        await user.press("G")
        await user.see("▶ 1300 │ needle")


async def test_a_new_query_escape_and_quitting_each_end_ripgrep(pane, monkeypatch, user_home):
    started = stalling_ripgrep(monkeypatch, user_home)

    def running():
        return [is_running(pid) for pid in started()]

    async with pane() as user:
        await user.type("a")
        await user.until(lambda: running() == [True])
        await user.type("b")
        await user.until(lambda: running() == [False, True])
        await user.see("searching")
        await user.press("enter", "escape")
        await user.see("did not finish: cancelled", "at least")
        await user.until(lambda: not any(running()))
        await user.press("R")
        await user.until(lambda: any(running()))
        await user.press("ctrl+q")
    assert not any(running())
