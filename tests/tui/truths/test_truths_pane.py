"""The Truths pane, by its keys and what is on screen."""

import sys
from datetime import date

import pytest
from screen import workbench
from truths_samples import SHOP, library_of, registry_of, write_shop

from truthdeck.core.truths.editing.operations import verify

WIDE = (130, 44)


@pytest.fixture
def shop(write):
    return write_shop(write, verified=date.today().isoformat())


def truth(root, truth_id):
    (found,) = library_of(root).with_id(truth_id)
    return found


async def test_search_narrows_as_you_type_and_a_zero_says_what_helps(root, shop):
    async with workbench(root, pane="truths", size=WIDE) as user:
        await user.see("3 of 3 truths searched", '▶ 3 │ URL = "postgresql://localhost/shop"')
        await user.press("slash", *"card")
        await user.see("1 hit", "A refund goes to the original card.", "reviewer: finance team")
        assert not user.sees("PostgreSQL")
        await user.press("backspace", "backspace", *"dr")
        await user.see("No truth contains `cadr`", "0 hits", "ctrl+t allows", "esc esc clears")
        await user.press("ctrl+t")
        await user.see("How words match")
        await user.press("enter")
        await user.see("GT-SHOP-002", "~ similar", "match: similar")
        await user.press("escape", "escape", "escape")
        await user.see("3 of 3 truths searched · in 1 registry")


async def test_a_filter_is_shown_and_says_what_it_hid(root, shop):
    async with workbench(root, pane="truths", size=(80, 24)) as user:
        await user.press("f", *"tent", "enter")
        await user.see("status: tentative", "1 of 3 truths searched")
        await user.press("slash", *"sql", "enter")
        await user.see("The filters hid 2 truths that would have matched.")
        await user.press("escape")
        await user.see("2 hits")


async def test_an_empty_folder_leads_to_a_first_truth(root):
    async with workbench(root, pane="truths", size=(50, 30)) as user:
        await user.see("No registry in this project yet.", "i starts a registry")
        await user.press("i", "ctrl+s")
        await user.see("a adds the first truth")
        await user.press("a", "ctrl+s")
        await user.see("a truth needs a statement")
        await user.press(*"Often.")
        await user.see('hedges with "Often"')
        await user.press("ctrl+s")
        await user.see("1 of 1 truths searched", "GT-PROJECT-001 · tentative")
    assert truth(root, "GT-PROJECT-001").statement == "Often."


async def test_promote_deprecate_and_undo(root, shop):
    before = shop.read_text()
    async with workbench(root, pane="truths", size=WIDE) as user:
        await user.press("j", "p")
        await user.see("GT-SHOP-002 · current")
        await user.press("d", *"001", "enter")
        await user.see("GT-SHOP-002 · deprecated · see GT-SHOP-001")
        await user.press("s")
        await user.see("Replaces • GT-SHOP-002")
        await user.press("u", "u")
        await user.see("GT-SHOP-002 · tentative")
    assert shop.read_text() == before


async def test_the_form_loses_neither_side_of_a_change_made_meanwhile(root, shop):
    async with workbench(root, pane="truths", size=WIDE) as user:
        await user.press("e", *"All ", *["tab"] * 6, *"Go", "enter")
        shop.write_text(
            shop.read_text().replace("PostgreSQL.", "Postgres.").replace("a second", "another")
        )
        await user.press("ctrl+s")
        await user.see("was changed meanwhile", "Orders are stored in Postgres.", "All Orders")
        await user.press("ctrl+s")
        await user.see("Edited GT-SHOP-001")
    edited = truth(root, "GT-SHOP-001")
    assert edited.statement == "All Orders are stored in PostgreSQL."
    assert edited.agent_guidance.do == ("Go", "Change the schema through a migration.")
    assert edited.agent_guidance.avoid == ("Adding another database.",)


async def test_the_review_steps_through_what_needs_a_look_beside_its_evidence(root, write):
    write("a.py", "LIMIT = 15\n")
    stale, broken = "evidence: [a.py:1]", "status: tentative\nevidence: [gone.py]"
    write("ground_truths.yaml", registry_of(stale, broken, f"last_verified: {date.today()}"))
    async with workbench(root, pane="truths", size=(100, 30)) as user:
        await user.see("· stale", "· broken evidence")
        await user.press("r")
        await user.see("Review 1 of 2", "Fact 2 holds.", "✗ gone.py")
        await user.press("p")
        await user.see("cannot be current")
        await user.press("n")
        await user.see("Review 2 of 2", "Fact 1 holds.", "▶ 1 │ LIMIT = 15")
        await user.press("v")
        await user.see("1 truth settled; 1 still to look at.")
        await user.press("escape", "l")
        await user.see("1 of 3 truths searched")
        write("a.py", "LIMIT = 20\n")
        await user.see("2 of 3 truths searched", "evidence changed")
    assert truth(root, "GT-T-1").last_verified == date.today()


async def test_a_finding_leads_to_its_truth_and_renumber_mends_it(root, write):
    write(
        "ground_truths.yaml", registry_of("", "id: GT-T-1").replace("2025-05-20", str(date.today()))
    )
    async with workbench(root, pane="truths", size=WIDE) as user:
        await user.see("duplicate id")
        await user.press("c")
        await user.see("2 errors, 0 warnings")
        await user.press("down", "enter", "R", "enter")
        await user.see("GT-T-2 · current")
        await user.see_no("duplicate id")
    assert truth(root, "GT-T-2").statement == "Fact 2 holds."


async def test_a_broken_file_shows_its_line_and_the_editor_opens_there(root, write, monkeypatch):
    write("ground_truths.yaml", SHOP.replace("Refunds go", "Refunds: go"))
    mend = write(
        "mend.py",
        "import pathlib, sys\npath = pathlib.Path(sys.argv[2])\n"
        "lines = path.read_text().splitlines(True)\n"
        "lines[int(sys.argv[1]) - 1] = '    statement: Mended.\\n'\n"
        "path.write_text(''.join(lines))\n",
    )
    monkeypatch.setenv("VISUAL", f"{sys.executable} {mend}")
    async with workbench(root, pane="truths", size=(80, 24)) as user:
        await user.see("No truth could be read.", "ground_truths.yaml:36: invalid YAML")
        await user.press("o")
        await user.see("Mended.", "3 of 3 truths searched")
        assert not user.sees("invalid YAML")


async def test_a_change_on_disk_keeps_the_query_and_the_selection(root, shop):
    async with workbench(root, pane="truths", size=WIDE) as user:
        await user.press("slash", *"shop", "down")
        await user.see("reviewer: finance team")
        first = "statements:\n  - {id: GT-SHOP-000, status: current, statement: New.}\n"
        shop.write_text(shop.read_text().replace("statements:\n", first))
        await user.see("4 hits", "reviewer: finance team")
        assert user.app.focused.value == "shop"


async def test_sync_asks_before_it_replaces_and_context_is_copied(root, write, shop):
    theirs = write("GROUND_TRUTHS.md", "Mine")
    write("a.yml", "context_composition: {domain_knowledge: [ground_truths.yaml]}")
    async with workbench(root, pane="truths", size=WIDE) as user:
        await user.press("S")
        await user.see("truthdeck did not generate this")
        assert theirs.read_text() == "Mine"
        await user.press("y")
        await user.see("Wrote GROUND_TRUTHS.md")
        await user.press("C", *"a.yml", "enter")
        await user.see("Copy this context?", "2 of 3 truths shown")
        await user.press("y")
        assert "(GT-SHOP-001)" in user.app.clipboard
        await user.press("y")
        assert user.app.clipboard == "Orders are stored in PostgreSQL. (GT-SHOP-001)"


@pytest.mark.parametrize("size", [(50, 30), (80, 24), (200, 50)])
async def test_users_text_stays_text_in_every_view(root, write, size):
    odd = r'"[/ [TODO] \e[2J 注文"'
    write("a.txt", "[/b] \x1b[31m")
    fields = (f"{field}: {odd}" for field in ("id", "statement", "tags", "notes", "'[/x]'"))
    write("ground_truths.yaml", registry_of("\n".join([*fields, "evidence: [a.txt]"])))
    async with workbench(root, pane="truths", size=size) as user:
        await user.see("stale")
        for key in ("enter", "r", "e", "f", "d", "c", "R"):
            await user.press(key)
            await user.see("[/ [TODO] ␛[2J 注文")
            assert "\x1b" not in user.text
            await user.press("escape")


RULES = """# Rules
- Never use `eval()`.
- Never call `print()`.
- Keep the settings in `src/gone.py`.
- Prefer small functions.
"""


@pytest.mark.parametrize("size", [(60, 30), WIDE])
async def test_the_empty_pane_imports_rules_with_one_key_each(root, write, size):
    write("AGENTS.md", RULES)
    write("src/app.py", "print(1)\n")
    async with workbench(root, pane="truths", size=size) as user:
        await user.see("Found 1 file with rules or decisions: AGENTS.md")
        await user.press("I")
        await user.see("Import 1 of 4", "holds: no hit; 1 of 1 files searched")
        await user.press("s", "u", "t")
        await user.see("left out", "▶ 1 │ print(1)")
        await user.press("e")
        await user.see("New truth in")
        await user.press(*"Really: ", "ctrl+s")
        await user.see("Names src/gone.py, which does not exist.")
        await user.press("s", "escape")
        await user.see("Added 2 truths", "2 of 2 truths searched")
        await user.press("r")
        await user.see("Review 1 of 2", "verify and promote")
        await user.press("P")
        await user.see("Review 2 of 2")
        await user.press("escape", "I")
        await user.see("Import 1 of 1", "Prefer small functions.")
    first, second = library_of(root).truths
    assert (first.status, first.last_verified, len(first.checks)) == ("current", date.today(), 1)
    assert (second.status, second.checks) == ("tentative", ())
    assert second.statement == "Really: Never call `print()`."


async def test_the_form_completes_paths_and_runs_checks_as_they_are_typed(root, write):
    write("src/store/db.py", "import pymongo\n")
    write("src/store/db_test.py", "")
    async with workbench(root, pane="truths", size=WIDE) as user:
        await user.press("a", *"No Mongo.", "tab", "tab", "tab", *"db")
        await user.see("▸ src/store/db.py", "src/store/db_test.py")
        await user.press("down", "tab")
        await user.see_no("▸")
        await user.press("tab", "a")
        await user.see("▸ absent in")
        await user.press("tab", *"sto")
        await user.see("▸ absent in src/store:")
        await user.press("tab", *"pymongo")
        await user.see("fails: 1 hit", "2 of 2 files searched", "▶ 1 │ import pymongo")
        await user.press("(")
        await user.see("it could not run")
        await user.press("backspace", "2", "ctrl+s")
        await user.see("Added GT-PROJECT-001")
    added = truth(root, "GT-PROJECT-001")
    assert added.evidence == ("src/store/db_test.py",)
    assert list(map(str, added.checks)) == ["`pymongo2` absent in src/store"]


async def test_the_review_shows_the_diff_and_one_key_follows_a_moved_file(root, write):
    code = write("a.py", "import os\nLIMIT = 15\n")
    write("ground_truths.yaml", registry_of("evidence: [a.py:2]"))
    verify(library_of(root), "GT-T-1")
    code.rename(root / "b.py")
    async with workbench(root, pane="truths", size=WIDE) as user:
        await user.see("has moved to b.py:2", "M follow it")
        await user.press("M")
        await user.see_no("has moved")
        write("b.py", "import os\nLIMIT = 20\n")
        await user.see("evidence changed")
        await user.press("r")
        await user.see("Since verification", "- │ LIMIT = 15", "+ │ LIMIT = 20")
    assert truth(root, "GT-T-1").evidence == ("b.py:2",)


async def test_an_excerpt_grows_to_fill_the_height(root, write):
    write("a.py", "".join(f"line_{n} = {n}\n" for n in range(1, 200)))
    write("ground_truths.yaml", registry_of("evidence: [a.py:100]"))
    async with workbench(root, pane="truths", size=(120, 24)) as user:
        await user.see("▶ 100 │ line_100")
        assert not user.sees("line_120")
        await user.resize(120, 60)
        await user.see("line_120", "At ground_truths.yaml")
