"""Asking, following up, choosing and editing, with no model."""

import re

import pytest

from truthdeck.core.models.model import Progress
from truthdeck.tui.chat.thread import Thread
from truthdeck.tui.chat.turn import Turn

MARCH = "hours by project in March 2025"


def row(user, label):
    return next(line for line in user.text.splitlines() if line.strip("│ ").startswith(label))


async def test_an_answer_shows_its_reading_call_bars_scope_sentence_and_label(chat, log):
    async with chat() as user:
        await user.see("hours 5 rows · 2025-02-03 to 2025-03-31", "Hours · by Project, Client")
        await user.ask(MARCH)
        await user.see("made without a model", "period=2025-03-01..2025-03-31 group_by=Project")
        assert user.sees("Hours by Project in")
        assert user.sees("5 of 5 rows searched · 3 hits")
        assert "12.0 h" in row(user, "Atlas") and "5.5 h" in row(user, "Borealis")
        assert row(user, "Atlas").count("▆") == 4 * row(user, "Cinder").count("▆") > 0
        assert "12 h" in row(user, "●")


async def test_a_follow_up_builds_on_the_last_question_until_a_new_conversation(chat, log):
    async with chat(size=(120, 50)) as user:
        await user.ask("hours for Atlas in March 2025")
        await user.see("12 h Hours", "made without a model")
        await user.ask("and in February 2025?")
        await user.see("8 h Hours", "follows on", "12 h Hours")
        await user.press("ctrl+n")
        await user.see("Ask about your own data")
        await user.ask("and in February 2025?")
        await user.see("made without a model")
        assert not user.sees("Atlas")


async def test_the_suggested_follow_up_works(chat, log):
    async with chat() as user:
        await user.ask("hours for Atlas in March 2025")
        await user.see("Ask, or follow up: and the month before?")
        await user.ask("and the month before?")
        await user.see("8 h Hours")


async def test_a_typed_select_runs_and_is_edited_as_sql(chat, log):
    async with chat() as user:
        await user.ask("SELECT Project, Hours FROM hours WHERE Hours > 9")
        await user.see("Borealis 10", "Atlas 12", "2 rows")
        await user.press("ctrl+e")
        await user.see("Edit the SQL", "Date, Project, Client, Hours")
        await user.press("backspace", "1", "1", "ctrl+s")
        await user.see("edited", "WHERE Hours > 11")


@pytest.mark.parametrize("keys", [("1", "enter"), ("down", "down", "up", "enter")])
async def test_a_choice_is_picked_by_its_number_or_the_arrows(chat, log, keys):
    async with chat() as user:
        await user.ask("hours for Zanzibar")
        await user.see("or a number, then enter")
        first = re.search(r"^│ {3}1 (.+?) *│$", user.text, re.MULTILINE)[1]
        assert not user.sees("query table=")
        await user.press(*keys)
        await user.see(f"→ {first}")
        await user.see_no("or a number")


async def test_an_example_is_asked_by_a_click(chat, log):
    async with chat() as user:
        await user.see("hours by month")
        y = next(n for n, line in enumerate(user.text.splitlines()) if "hours by month" in line)
        await user.pilot.click(offset=(10, y))
        await user.see("2025-02 18.0 h", "2025-03 20.5 h")


async def test_a_bad_edit_stays_open_with_its_cause_and_a_good_one_runs(chat, log):
    async with chat() as user:
        await user.ask(MARCH)
        await user.see("made without a model")
        await user.press("ctrl+e")
        await user.see("group_by: [Project]", "Date, Project, Client, Hours")
        await user.type("limit: [")
        await user.press("ctrl+s")
        await user.see("invalid YAML")
        await user.press("backspace", "0", "ctrl+s")
        await user.see("limit: Input should be greater")
        await user.press("backspace", "1", "ctrl+s")
        await user.see("edited", "limit=1", "the highest")


@pytest.mark.parametrize("name", ["null", "a: b, [c]", "007", "# x", "ESC\x1b[2J", "東京"])
async def test_a_call_that_is_left_alone_survives_the_editor(chat, write, name):
    write("hours.csv", f'Project,"{name}"\nAtlas,2\nAtlas,3\nCinder,4\n')
    async with chat() as user:
        await user.press("1", "enter")
        await user.see("made without a model")
        before = row(user, "query")
        await user.press("ctrl+e", "enter", "ctrl+s")
        await user.see("edited")
        assert user.text.count(before) == 2


async def test_questions_are_recalled_in_a_later_run(chat, log):
    async with chat() as user:
        await user.ask("total hours for Cinder")
        await user.see("3 h Hours")
    async with chat() as user:
        assert not user.sees("for Cinder")
        await user.press("up", "enter")
        await user.see("3 h Hours")


async def test_an_earlier_answer_is_selected_copied_and_saved(chat, write, root):
    write("hours.csv", "Project,Hours\n=1+1,4\nAtlas,2.5\n")
    async with chat() as user:
        await user.ask("hours by project")
        await user.see("made without a model")
        await user.ask("total hours")
        await user.see("6.5 h Hours")
        await user.press("escape", "k", "y")
        assert user.app.clipboard == "Project,Hours\n'=1+1,4\nAtlas,2.5\n"
        await user.press("Y")
        assert "group_by=Project\n[2 of 2 rows searched" in user.app.clipboard
        await user.press("s", "ctrl+u")
        await user.ask("hours.csv")
        await user.see("already exists")
        await user.press("ctrl+u")
        await user.ask("out.csv")
        await user.see("Saved out.csv")
    assert (root / "out.csv").read_text("utf-8-sig") == "Project,Hours\n'=1+1,4\nAtlas,2.5\n"


async def test_a_confirmed_follow_up_passes_the_users_own_evaluation(chat, log, root, run):
    async with chat() as user:
        await user.ask("hours for Atlas in March 2025")
        await user.see("made without a model")
        await user.ask("and in February 2025?")
        await user.see("follows on")
        await user.press("ctrl+g")
        await user.see("Saved as confirmed-001")
    saved = (root / "golden.yaml").read_text()
    assert "hours for Atlas in March 2025" in saved and "and in February 2025?" in saved
    evaluated = run("model", "eval", "none", "--golden", "golden.yaml")
    assert evaluated.code == 0 and "100" in evaluated.out


@pytest.mark.parametrize("size", [(50, 30), (80, 24), (200, 50)])
async def test_a_long_result_is_cut_with_a_way_to_every_row(chat, write, size):
    rows = "".join(f"[/b] [TODO] 東京\x1b[2J p{n:03},{1000.25 + n}\n" for n in range(300))
    write("hours.csv", "Project,Hours\n" + rows)
    async with chat(size=size) as user:
        await user.ask("hours by project")
        await user.see("› hours by project", "more rows: enter", "1,299.25 h")
        assert user.sees("[/b] [TODO] 東京␛[2J p299")
        await user.press("enter", "G")
        await user.see("300 rows", "p000 1,000.25 h")
        await user.press("enter")
        await user.see("1000.25")


async def test_an_answer_that_comes_right_after_a_layout_is_drawn_whole(chat, log):
    async with chat() as user:
        await user.ask("total hours for Cinder")
        await user.see("3 h Hours", "made without a model")
        thread = user.app.query_one(Thread)
        answered = thread.selected.turn
        card = thread.add(Turn(question="again"))
        await user.idle()
        thread.change(card, Turn(question="again", doing=Progress("Working")))
        thread._clear_arrangement_cache()
        user.app.screen._refresh_layout()
        thread.change(card, answered)
        await user.until(lambda: user.text.count("made without a model") == 2)
