"""The pane beside a working agent. scorekeeper writes from a process of its own."""

import re
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from board_stores import DB, PINNING_TRUTH, Agent, Judge, elsewhere, large_store
from screen import workbench

SIZES = [(50, 30), (80, 24), (200, 50)]


@pytest.fixture
def agent(root):
    return Agent(root)


def row(user, counter):
    """A commitment's line in the timeline."""
    return re.search(rf"^.*[★$¶~?] (\w+ +c-)?{counter:04} .*", user.text, re.MULTILINE)[0]


@pytest.mark.parametrize("size", SIZES)
async def test_a_store_appears_and_its_agent_drifts_into_a_conflict(root, write, size):
    write("truthdeck.toml", "[board]\ntoast = false\n")
    async with workbench(root, pane="board", size=size) as user:
        await user.see("No scorekeeper store was found", "0 commitments")
        await elsewhere(root, "agent.configure()")
        await user.see("Nothing is committed to yet", "Not guarded")
        await elsewhere(root, "agent.drifts()")
        await user.see("CONFLICT on persistence.primary", "2 of 2 commitments", "Events (4)")
        await user.see("Logged: existing", "the gate denies both", "Partly guarded")
        lines = user.text.split("\n")
        assert any("postgresql" in line and "║ mongodb" in line for line in lines)
        assert any("★ the user said so" in line and "? no backing: drift" in line for line in lines)


async def test_a_backed_revision_and_drift_are_drawn_differently(root, agent):
    agent.says("Cache in Redis", "topic:caching", "attr:cache=redis")
    agent.says("Cache in Valkey", "topic:caching", "attr:cache=valkey")
    queue = agent.says("Jobs use a queue", "topic:jobs")
    agent.says("Jobs use one queue each", "topic:jobs", backend=Judge("refines", queue))
    agent.drifts()
    async with workbench(root, pane="board") as user:
        await user.see("6 of 6 commitments")
        assert row(user, 1).index("╮") == row(user, 2).index("╰●━")
        assert row(user, 3).index("╮") == row(user, 4).index("╰◆━")
        assert row(user, 5).index("✗═") == row(user, 6).index("╚○═")
        assert ["▶" in row(user, n) for n in (1, 2, 3, 4)] == [False, True, False, True]
        assert user.text.index(row(user, 5)) < user.text.index(row(user, 3))


async def test_conflicts_are_numbered_and_visited_in_the_order_of_the_timeline(root, agent):
    agent.drifts()
    agent.says("Amounts are cents", "attr:amounts=cents")
    agent.merges("c-2026-07-21-0009", "Amounts are floats", "attr:amounts=floats")
    async with workbench(root, pane="board") as user:
        await user.see("RIVAL PINS on amounts", "1 of 2", "a hand edit or a merge")
        await user.press("n")
        await user.see("CONFLICT on persistence.primary_db", "2 of 2")
        await user.press("n")
        await user.see("RIVAL PINS on amounts")


async def test_the_feed_follows_until_scrolled_and_then_counts(root):
    large_store(root, 10, 100)
    async with workbench(root, pane="board") as user:
        await elsewhere(root, "agent.store.log('NEW-OP', detail='first news')")
        await user.see("following", "NEW-OP", "first news")
        await user.press("tab", "home")
        await elsewhere(root, "for n in range(3): agent.store.log('NEW-OP', detail=f'later {n}')")
        await user.see("paused, 3 new")
        assert not user.sees("later 2")
        await user.press("end")
        await user.see("following", "later 2")


async def test_stepping_back_shows_the_board_as_it_stood_and_offers_no_write(root, agent):
    agent.drifts()
    async with workbench(root, pane="board") as user:
        await user.press(*"[[[")
        await user.see("REBUILT FROM THE LOG", "event 1 of 4", "1 of 1 commitments")
        assert not user.sees("MongoDB") and not user.sees("CONFLICT")
        await elsewhere(root, "agent.says('The cache is Redis')")
        await user.press("w", "]")
        await user.see("event 2 of 5", "CONFLICT on persistence")
        assert not user.sees("Retract")
        await user.press("escape")
        await user.see("3 of 3 commitments", "following")
        await user.press("tab", "home", "enter")
        await user.see("event 1 of 5")


async def test_a_filter_stays_while_the_agent_writes_and_an_empty_one_says_why(root, agent):
    agent.drifts()
    async with workbench(root, pane="board") as user:
        await user.type("/redis")
        await user.see("None of the 2 commitments matches", "0 hits")
        await elsewhere(root, "agent.says('The cache is Redis', kind='promise')")
        await user.see("1 hit ", "The cache is Redis", "Events (1 of 5)")
        assert not user.sees("MongoDB")
        await user.type(" kind:x")
        await user.see("no kind is called x")
        await user.press("enter", "escape", "f", *"none", "enter")
        await user.see("source:none", "1 hit ")


async def test_enter_shows_the_whole_lineage_whatever_the_filter(root, agent):
    for value in ("memcached", "redis", "valkey"):
        agent.says(f"The cache is {value}", f"attr:cache={value}")
    async with workbench(root, pane="board") as user:
        await user.press("l")
        await user.see("status:live", "1 hit ")
        await user.press("enter")
        await user.see("Lineage", "c-0001 The cache is memcached", "c-0001 → c-0002")


async def test_a_contradicted_truth_is_flagged_in_both_panes_with_a_way_across(root, write, agent):
    write("ground_truths.yaml", PINNING_TRUTH)
    agent.says("Orders go to MongoDB", f"{DB}=mongodb")
    agent.says("The cache is Redis")
    async with workbench(root, pane="board") as user:
        await user.see("≠ GT-DB-001")
        await user.press("end", "x")
        await user.see("[1 Truths]", "contradicted")
        await user.press("2", "home", "1", "x")
        await user.see("[2 Board]")
        await user.until(lambda: row(user, 1).startswith("│▌"))


async def test_whatever_stops_the_guard_is_named_until_it_is_mended(root, agent):
    agent.configure()
    kept, _ = agent.drifts()
    whole = agent.path(kept).read_text()
    async with workbench(root, pane="board") as user:
        agent.path(kept).write_text(whole.replace("claim: ", "claim: note: "))
        await user.see("Gate and digest are off", f"{kept}.yaml:4", "Orders go to MongoDB")
        agent.path(kept).write_text(whole)
        agent.configure("api_key: [sk-secret\n")
        await user.see("Gate is off: .scorekeeper/config.yaml:1")
        assert not user.sees("sk-secret")
        agent.configure()
        await elsewhere(root, "agent.store.log('ERROR', detail='no backend')")
        await user.see("Recorder is failing: no backend", "Not guarded")


async def test_the_guard_and_the_digest_say_what_is_not_held(root, agent):
    agent.configure()
    agent.says("PostgreSQL, in cents", f"{DB}=postgresql", "attr:amounts=cents")
    for number in range(2, 50):
        agent.merges(f"c-2999-01-01-{number:04}", f"Claim number {number}")
    three_days_ago = (datetime.now(UTC) - timedelta(days=3, hours=1)).isoformat()
    agent.store.log("SUPPORT", ts=three_days_ago)
    async with workbench(root, pane="board") as user:
        await user.press("h")
        await user.see("Pins: 1 of 2 enforced", "knows no rivals of cents", "last event 3 days ago")
        await user.press("escape", "d")
        await user.see("leaves out 1 live commitment", "ACTIVE COMMITMENTS")
        await user.press("end")
        await user.see("Left out", "c-0001 PostgreSQL, in cents")


@pytest.mark.parametrize("size", SIZES)
async def test_every_part_stays_in_view_under_many_alarms(root, write, agent, size):
    kept, _ = agent.drifts()
    agent.is_interrupted_keeping(kept)
    agent.configure("tier0_gate: [")
    agent.store.log("ERROR", detail="no backend")
    agent.merges("c-2026-07-21-0008", "Left over", status="conflicted")
    write(".scorekeeper/commitments/c-2026-07-21-0009.yaml", "claim: a: b")
    async with workbench(root, pane="board", size=size) as user:
        await user.see("Gate and digest are off", "CONFLICT", "0002 Orders", "Events", "no backend")


async def test_markup_escapes_and_wide_text_stay_text(root, agent):
    agent.says("[/ [TODO] \x1b[31m 日本語\u2028end", "topic:[b]t", "attr:k=[red]")
    agent.says("[bold]A rival[/bold]", "attr:k=[/]", source="none")
    async with workbench(root, pane="board", size=(200, 50)) as user:
        for keys in ([], ["enter"], ["escape", "d"], ["escape", "r"]):
            await user.press(*keys)
            await user.idle()
            await user.see("[/ [TODO] ␛[31m 日本語", "[bold]A rival[/bold]")
            assert "\x1b" not in user.text


async def test_the_log_is_cut_and_the_store_is_made_again(root, agent):
    agent.drifts()
    async with workbench(root, pane="board") as user:
        await user.press("[")
        await user.see("event 3 of 4")
        agent.store.log_path.write_text("")
        await user.see("Nothing is logged yet", "CONFLICT on persistence", "2 of 2 commitments")
        shutil.rmtree(agent.folder)
        await user.see("No scorekeeper store was found")
        await elsewhere(root, "agent.says('A fresh start here')")
        await user.see("1 of 1 commitments", "A fresh start here")


async def test_after_a_flood_the_screen_equals_a_fresh_start(root, write):
    write("truthdeck.toml", "[board]\ntoast = false\n")
    large_store(root, 30, 300)

    async def picture(user):
        await user.see("52 of 52 commitments", "Events (502)", "The last word")
        await user.press("home")
        return re.sub("last event.*", "", user.text)

    async with workbench(root, pane="board") as user:
        await elsewhere(root, "r = Recorder(agent); r.floods(100, 2); r.asserts('The last word')")
        followed = await picture(user)
    async with workbench(root, pane="board") as user:
        assert await picture(user) == followed
