"""Writing from the pane, proved with scorekeeper's own hooks."""

import pytest
from board_stores import DB, PINNING_TRUTH, Agent, elsewhere
from screen import workbench

from truthdeck.core import limits
from truthdeck.core.activity.activity_writer import Record

POSTGRES, MONGO = "import psycopg", "import pymongo"


@pytest.fixture
def agent(root):
    """In a conflict that has the gate deny both sides."""
    agent = Agent(root)
    agent.configure()
    agent.drifts()
    assert agent.denied(POSTGRES) and agent.denied(MONGO)
    return agent


async def confirm(user, *preview):
    await user.see("Will be written", "enter write", *preview)
    await user.press("enter")
    await user.see("Written:")


def live(agent):
    return [record.claim for record in agent.store.active()]


@pytest.mark.parametrize("size", [(50, 30), (80, 24)])
async def test_keeping_a_side_tells_the_agent(root, agent, size):
    async with workbench(root, pane="board", size=size) as user:
        await user.press("r")
        await confirm(user, "■ retract c-0002", "→ postgresql", "[x] Tell the running agent")
        await user.see_no("CONFLICT on")
    assert agent.store.log_entries()[-1]["via"] == "pane"
    assert (agent.denied(POSTGRES), agent.denied(MONGO)) == (False, True)
    assert "was retracted" in agent.hears()


async def test_keeping_the_drift_without_telling(root, agent):
    async with workbench(root, pane="board") as user:
        await user.press("r", "j", "t")
        await confirm(user, "● add c-0003 Orders go to MongoDB", "[ ]")
    assert (agent.denied(POSTGRES), agent.denied(MONGO), agent.hears()) == (True, False, "")


async def test_replacing_both_keeps_what_was_typed_through_a_refusal_and_a_step_back(root, agent):
    async with workbench(root, pane="board") as user:
        await user.press("r", "j", "j", "enter")
        await user.see("What now holds")
        await user.press(*"SQLite will do", "enter")
        await user.see("a pin is key=value")
        await user.press("tab", "end", *"sqlite", "enter")
        await user.see("Will be written")
        await user.press("escape")
        await user.see("SQLite will do", "persistence.primary_db=sqlite")
        await user.press("enter")
        await confirm(user, "postgresql and mongodb → sqlite")
    assert (live(agent), agent.denied("import sqlite")) == (["SQLite will do"], False)


async def test_letting_both_hold(root, agent):
    async with workbench(root, pane="board") as user:
        await user.press("r", "end", "enter")
        await user.see("Narrow each claim")
        await user.press("tab", "end", *" as drafts", "enter")
        await confirm(user, "→ no pin")
    assert live(agent) == ["The primary database is PostgreSQL", "Orders go to MongoDB as drafts"]
    assert not agent.denied(POSTGRES) and not agent.denied(MONGO)


@pytest.mark.parametrize(
    ("keys", "form", "typed", "op", "shown"),
    [
        ("a", "Assert", "Tests come first", "ASSERT", "ASSERTED c-0003 Tests come first"),
        ("s", "Supersede c-0001", " 17", "SUPERSEDE", "REPLACED c-0001 → c-0003"),
        ("jw", "Retract c-0002", "A guess", "SETTLE", "retracted by the user: A guess"),
        ("c", "Challenge c-0001", "Says who", "CHALLENGE", "challenged by the user: Says who"),
    ],
)
async def test_the_other_writes(root, agent, keys, form, typed, op, shown):
    async with workbench(root, pane="board", size=(160, 40)) as user:
        await user.press(*keys)
        await user.see(form)
        await user.press("end", *typed, "enter")
        await confirm(user)
        await user.see(shown)
    assert [agent.store.log_entries()[-1][key] for key in ("op", "via")] == [op, "pane"]


async def test_the_whole_preview_of_a_large_conflict_can_be_read(root, agent):
    for number in range(3, 13):
        agent.merges(f"c-2026-07-21-{number:04}", f"Guess number {number}", f"{DB}=guess{number}")
    async with workbench(root, pane="board", size=(80, 24)) as user:
        await user.press("r")
        await user.see("Keep c-0001", "Will be written", "more")
        assert not user.sees("→ postgresql")
        await user.press("pagedown")
        await user.see("→ postgresql")


async def test_a_preview_that_the_agent_has_overtaken_is_shown_anew(root, agent):
    async with workbench(root, pane="board") as user:
        await user.press("r")
        await elsewhere(root, f"agent.says('Reports use MySQL', '{DB}=mysql', source='none')")
        await user.press("enter")
        await user.see("changed after the preview")
        assert len(live(agent)) == 3
        await confirm(user, "■ retract c-0003 Reports use MySQL")
    assert live(agent) == ["The primary database is PostgreSQL"]


async def test_a_held_lock_is_waited_out_with_progress_a_cancel_and_a_limit(
    root, agent, monkeypatch
):
    async with workbench(root, pane="board") as user:
        with agent.store.write_lock():
            await user.press("r", "enter")
            await user.see("Waiting for scorekeeper's lock", "of at most 150 s")
            await user.press("escape")
            await user.see("Cancelled. Nothing was written", "enter write")
            assert len(live(agent)) == 2
            await user.press("enter")
            agent.says("The agent goes on")
            await user.see("Waiting for scorekeeper's lock", "3 of 3 commitments")
        await user.see("Written:")
        monkeypatch.setattr(limits, "BOARD_LOCK_SECONDS", 0.05)
        with agent.store.write_lock():
            await user.press("c", "enter")
            await user.see("enter write")
            await user.press("enter")
            await user.see("held by another writer")


@pytest.fixture
def against(root, write):
    """A wrong decision is recorded, so the gate denies the code that the truth asks for."""
    write("ground_truths.yaml", PINNING_TRUTH)
    agent = Agent(root)
    agent.configure()
    agent.says("Orders go to MongoDB", f"{DB}=mongodb", source="document")
    assert agent.denied(POSTGRES)
    return agent


@pytest.mark.parametrize("size", [(50, 30), (80, 24)])
async def test_the_truth_holds(root, against, size):
    async with workbench(root, pane="board", size=size) as user:
        await user.see("AGAINST A TRUTH", "the gate defends mongodb")
        await user.press("r")
        await confirm(user, "The truth holds: postgresql", "mongodb → postgresql")
        await user.see_no("AGAINST A TRUTH")
    assert (against.denied(POSTGRES), against.denied(MONGO)) == (False, True)
    [note] = Record(root).notes().values()
    assert "GT-DB-001" in note and "GT-DB-001" in against.hears()


@pytest.mark.parametrize(("keys", "form"), [("j", "Edit GT-DB-001"), ("jj", "Deprecate GT-DB-001")])
async def test_the_commitment_holds_opens_the_truth(root, against, keys, form):
    before = against.files()
    async with workbench(root, pane="board") as user:
        await user.press("r", *keys, "enter")
        await user.see("[1 Truths]", form)
    assert against.files() == before


async def test_the_truth_is_the_first_way_out_of_a_conflict_that_it_decides(root, write, agent):
    write("ground_truths.yaml", PINNING_TRUTH)
    async with workbench(root, pane="board") as user:
        await user.press("r", "t")
        await confirm(user, "The truth holds", "Keep c-0002", "supersede c-0002")
    assert (agent.denied(POSTGRES), agent.denied(MONGO)) == (False, True)
    assert "CONFLICT" not in agent.digest() and not Record(root).notes()


async def test_the_truths_pins_are_offered_until_they_are_on_the_board(root, write):
    write("ground_truths.yaml", PINNING_TRUTH)
    agent = Agent(root)
    agent.configure()
    async with workbench(root, pane="board") as user:
        await user.see("1 truth has pins not on the board", "P adds them")
        await user.press("P")
        await confirm(user, "no pin → postgresql")
        await user.see_no("pins not on the board")
        assert agent.denied(MONGO)
        write("ground_truths.yaml", PINNING_TRUTH.replace("current", "deprecated"))
        await user.see("1 pinned truth is no longer current")


async def test_one_key_repairs_a_record_left_conflicted(root, agent):
    agent.edit(max(agent.store.ids()), status="retracted")
    async with workbench(root, pane="board") as user:
        await user.see("1 conflicted with no live rival")
        assert not user.sees("CONFLICT on")
        await user.press("R")
        await user.see_no("conflicted with no live rival")
        await user.idle()
    assert "CONFLICT" not in agent.digest()


async def test_an_interrupted_resolution_is_shown_and_finished(root, agent):
    agent.is_interrupted_keeping(min(agent.store.ids()))
    async with workbench(root, pane="board") as user:
        await user.see("Unfinished write: keep c-", "F finishes it")
        await user.press("F", "enter")
        await user.see("Written: keep")
        await user.see_no("Unfinished write")
    assert not agent.denied(POSTGRES)


async def test_a_write_by_a_shell_with_no_terminal_is_flagged(root, agent, run):
    async with workbench(root, pane="board") as user:
        run("board", "assert", "The agent may do as it likes")
        await user.see("⚑ 1 write as the user with no terminal")
        await user.press("U")
        await user.see("1 hit ", "⚑ no terminal")


async def test_one_key_makes_a_backed_commitment_a_tentative_truth(root, write, agent):
    registry = write("ground_truths.yaml", PINNING_TRUTH)
    async with workbench(root, pane="board") as user:
        await user.press("j", "p")
        await user.see("is unbacked")
        await user.press("k", "p")
        await user.see("as a tentative truth")
    assert "The primary database is PostgreSQL" in registry.read_text()


async def test_a_malformed_record_is_named_before_any_form_or_write(root, write, agent):
    write(".scorekeeper/commitments/c-2026-07-21-0009.yaml", "claim: a: b")
    before = agent.files()
    async with workbench(root, pane="board") as user:
        await user.press("r", "enter")
        await user.see("✗ .scorekeeper/commitments/c-2026-07-21-0009.yaml:1", "cannot load")
        await user.press("escape", "a")
        await user.idle()
        assert not user.sees("What now holds")
    assert agent.files() == before


async def test_a_scoreboard_kept_by_hand_is_explained_and_left_alone(root, write):
    scoreboard = write(".scorekeeper/scoreboard.md", "# Decisions\n- The licence is MIT\n")
    async with workbench(root, pane="board") as user:
        await user.see("holds only scoreboard.md")
        await user.press("a")
        await user.see("move it aside")
    assert list(scoreboard.parent.iterdir()) == [scoreboard]
