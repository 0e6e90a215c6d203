"""What works in every pane."""

import itertools
import threading
from datetime import date

import pytest
from board_stores import Agent
from screen import User, workbench
from textual import events

from truthdeck.cli.demo import TOUR
from truthdeck.core.demo.agent import open_store, replay
from truthdeck.core.demo.sample import write_sample
from truthdeck.core.workspace.project import Project
from truthdeck.tui.actions import APP_ACTIONS, LIST_ACTIONS
from truthdeck.tui.app import Workbench
from truthdeck.tui.pane_loader import PANES, actions_of, pane_class


@pytest.fixture
def sample(root):
    write_sample(root, date.today())
    open_store(root)
    replay(root, 0)


def registry(statements):
    entry = "  - {{id: GT-A-{:03}, status: tentative, scope: domain, statement: {}}}\n"
    return "statements:\n" + "".join(entry.format(*each) for each in statements)


async def test_the_demo_drifts_into_a_conflict_that_rings_in_another_pane(root, monkeypatch):
    write_sample(root, date.today())
    open_store(root)
    async with workbench(root, pane="truths", tour=TOUR) as user:
        rings = []
        monkeypatch.setattr(user.app, "bell", lambda: rings.append(1))
        await user.see("Sample project.", "2 truths need a look", "● live")
        agent = threading.Thread(target=replay, args=(root, 0.02))
        agent.start()
        await user.see("✗ 1 conflict", "New conflict", "1 against a truth")
        agent.join()
        assert rings == [1]
        await user.press("3")
        await user.type("zephyr")
        await user.see("fraud-vendor.md")


async def test_the_bell_and_the_toast_can_be_switched_off(root, write, monkeypatch):
    write("truthdeck.toml", "[board]\nbell = false\ntoast = false\n")
    async with workbench(root) as user:
        monkeypatch.setattr(user.app, "bell", lambda: pytest.fail("it rang"))
        Agent(root).drifts()
        await user.see("✗ 1 conflict")
        assert not user.app._notifications


@pytest.mark.parametrize("size", [(50, 30), (80, 24), (200, 50)])
async def test_each_pane_shows_its_scope_in_an_empty_folder(root, size):
    async with workbench(root, size=size) as user:
        await user.see("No registry in this project yet", "i starts a registry")
        for number, unit in enumerate(("truths", "commitments", "files", "rows"), 1):
            await user.press(f"f{number}")
            await user.see(f"{number} {PANES[number - 1].title()}]", f"0 {unit}")


async def test_a_redraw_keeps_the_selection_the_scroll_and_typed_text(root, write):
    facts = [(n, f"Fact number {n}.") for n in range(10, 200)]
    write("ground_truths.yaml", registry(facts))
    async with workbench(root) as user:
        await user.press("slash")
        await user.type("fact")
        await user.press(*["down"] * 45)
        await user.see("GT-A-055 · tentative · never verified")
        before = user.text.splitlines()[2:-4]
        write("ground_truths.yaml", "")  # As it is for a moment when an editor saves in place.
        await user.see("No truth could be read")
        write("ground_truths.yaml", registry([(1, "Fact number 1."), *facts]))
        await user.see("191 of 191 truths", "GT-A-055 · tentative · never verified")
        after = user.text.splitlines()[2:-4]
        assert [line[:40] for line in after] == [line[:40] for line in before]


async def test_the_selection_stays_in_view_while_away_and_when_room_shrinks(root, write):
    facts = [(n, f"Fact number {n}.") for n in range(1, 30)]
    write("ground_truths.yaml", registry(facts))
    async with workbench(root, size=(80, 24)) as user:
        await user.press("G", "f2")
        write("ground_truths.yaml", registry([*facts[:-1], (29, "The last fact.")]))
        await user.until(lambda: user.app.snapshot.library.truths[-1].statement == "The last fact.")
        await user.press("f1")
        await user.see("▌ GT-A-029")
        await user.resize(80, 14)
        await user.see("▌ GT-A-029")


async def test_a_malformed_file_is_listed_until_it_is_mended(root, write):
    write("ground_truths.yaml", registry([(1, "The good one.")]))
    write("b/ground_truths.yaml", "statements:\n  - id: a\n   bad: [\n")
    async with workbench(root) as user:
        await user.see("The good one.", "b/ground_truths.yaml:3", "1 file problem")
        await user.press("!")
        await user.see("Could not be read", "invalid YAML")
        await user.press("escape")
        write("b/ground_truths.yaml", registry([(2, "The mended one.")]))
        await user.see("The mended one.")
        await user.see_no("file problem")


@pytest.mark.parametrize("pane", PANES)
async def test_every_action_is_safe_to_run_from_the_palette(root, sample, pane, monkeypatch):
    monkeypatch.setenv("VISUAL", "true")
    async with workbench(root, pane=pane, model="none") as user:
        await user.press("f5")
        await user.see(f"{pane.title()}: {actions_of(pane)[0].help}"[:40])
        await user.press("escape")
        for action in actions_of(pane):
            await user.app.run_anywhere((pane, action.name))
            await user.idle()
            assert not user.sees("This is a bug"), action
            while len(user.app.screen_stack) > 1:
                await user.press("escape")
        assert user.app.is_running


def test_each_action_has_a_method_and_keys_of_its_own():
    for pane in PANES:
        actions = actions_of(pane)
        assert all(hasattr(pane_class(pane), f"action_{action.name}") for action in actions)
        shared = [*APP_ACTIONS, *(a for a in LIST_ACTIONS if a.name != "choose")]
        keys = [key for action in (*actions, *shared) for key in action.keys.split(",") if key]
        assert [key for key, same in itertools.groupby(sorted(keys)) if len(list(same)) > 1] == []


async def test_the_palette_runs_another_panes_action(root, sample):
    async with workbench(root, pane="board") as user:
        await user.press(":")
        await user.type("truths add a")
        await user.press("enter")
        await user.see("[1 Truths]", "Add to which registry?")


async def test_help_opens_from_an_empty_field_and_a_later_question_mark_is_typed(root):
    async with workbench(root, pane="search") as user:
        await user.press("?")
        await user.see("Keys", actions_of("search")[0].help)
        await user.press("escape")
        await user.type("colou?r")
        await user.see("colou?r")


async def test_a_keymap_moves_a_key_and_a_bad_one_is_named(root, user_home):
    (user_home / "settings.toml").write_text(
        '[keys.app]\nboard = "B"\nsearch = "ctrl+nope"\n[keys.truths]\nadd = "j"\n'
    )
    async with workbench(root) as user:
        await user.press("2")
        assert user.sees("[1 Truths]")
        await user.press("B")
        await user.see("[B Board]")
        await user.press("!")
        await user.see("settings.toml:3", "keys.app.search: not a key", "`list.down` has that key")


async def test_a_keymap_keeps_a_key_that_a_newer_action_has_by_default(root, user_home):
    (user_home / "settings.toml").write_text('[keys.truths]\nadd = "I"\n')
    async with workbench(root) as user:
        await user.see("I adds the first truth")
        assert not user.sees("problem")
        await user.press("I")
        await user.see("New truth in")


async def test_a_users_theme_reloads_live_and_a_bad_one_is_named(root, write, user_home):
    theme = user_home / "themes/mine.yaml"
    theme.parent.mkdir()
    theme.write_text('background: "#101010"\n')
    write("truthdeck.toml", '[screen]\ntheme = "mine"\n')
    async with workbench(root) as user:

        def background():
            return user.app.screen.styles.background.hex

        await user.until(lambda: background() == "#101010")
        theme.write_text('dark: false\nbackground: "#FEFEFE"\n')
        await user.until(lambda: background() == "#FEFEFE")
        theme.write_text("dark: true\nbackground: #202020\n")
        await user.see("file problem")
        await user.press("!")
        await user.see("mine.yaml:2", "quote a colour")


async def test_the_pane_the_theme_and_typed_queries_are_remembered(root):
    async with workbench(root) as user:
        await user.press("T")
        await user.type("light")
        await user.press("enter", "3")
        await user.type("needle")
        await user.press("enter")
    async with workbench(root) as user:
        assert (user.app.theme, user.sees("[F3 Search]")) == ("light", True)
        await user.press("ctrl+up")
        await user.see("needle")


@pytest.mark.parametrize("theme", ["light", "high-contrast", "terminal"])
async def test_without_colour_every_theme_shows_the_same_text(root, sample, theme, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with workbench(root, pane="truths") as user:
        await user.see("3 truths need a look", "▌")
        await user.idle()
        before = user.text
        user.app.theme = theme
        await user.idle()
        assert user.text == before


async def test_a_wide_terminal_keeps_the_board_beside_until_zoomed(root, sample):
    async with workbench(root, pane="truths", size=(200, 50)) as user:
        await user.see("8 of 8 truths", "7 of 7 commitments")
        await user.press("z")
        await user.see_no("7 of 7 commitments")
        await user.press("z")
        await user.see("7 of 7 commitments")
        await user.resize(120, 40)
        await user.see_no("7 of 7 commitments")


async def test_a_click_chooses_a_tab_or_presses_a_hinted_key(root):
    async with workbench(root) as user:
        await user.pilot.click(offset=(14, 1))
        await user.see("[2 Board]")
        hints = user.text.splitlines()
        await user.pilot.click(offset=(hints[-1].index("keys"), len(hints) - 1))
        await user.see("─ Keys ─", "Resolve the conflict")


async def test_a_toast_stays_at_the_top_however_many_came_before(root):
    async with workbench(root) as user:
        for number in range(4):
            user.app.deck.focused_pane.tell(f"Toast {number}")
            await user.see(f"Toast {number}")
        await user.until(lambda: "Toast 3" in user.text.splitlines()[1])


def send_at_once(app, keys):
    """As a terminal delivers quick typing. The pilot would wait after each key."""
    for key in keys:
        app.post_message(events.Key(key, key))


async def test_keys_typed_while_a_pane_loads_reach_that_pane(root, sample):
    async with workbench(root, pane="truths") as user:
        send_at_once(user.app, "3vendor2")
        await user.see("3 Search]", "vendor2")


async def test_keys_typed_before_the_first_pane_are_kept(root, sample):
    app = Workbench(Project(root), pane="search")
    async with app.run_test() as pilot:
        send_at_once(app, "zephyr")
        await User(pilot).see("fraud-vendor.md")
