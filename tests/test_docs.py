"""The docs name only commands, flags, keys, settings and pages that exist, and miss none."""

import re
import shlex
import tomllib
from dataclasses import fields, is_dataclass

import click
import pytest
from make_docs import DOCS, GROUPS, labels_of, with_tables
from pydantic import TypeAdapter

from truthdeck.cli.commands import truthdeck
from truthdeck.core.agents.mcp_tools import Tools
from truthdeck.core.agents.setup.agent_settings import USERS_COMMANDS
from truthdeck.core.settings import DataSource, Settings
from truthdeck.tui.pane_loader import actions_of

PAGES = {path: path.read_text("utf-8") for path in (DOCS.parent / "README.md", *DOCS.glob("*.md"))}
PANE_OF_PAGE = {"data": "chat", "models": "chat"}
each_page = pytest.mark.parametrize("page", sorted(PAGES), ids=lambda path: path.name)


def command_lines(text):
    """The words of each command in a code span or a shell block."""
    spans = re.findall(r"`truthdeck( [^`]+)`", text.replace(r"\|", "/"))
    blocks = "\n".join(re.findall(r"```(?:sh|console)\n(.*?)```", text, re.DOTALL))
    lines = re.findall(r"^(?:\$ )?(?:\S*/)?truthdeck( .*)", blocks.replace("\\\n", ""), re.M)
    for line in (*spans, *lines):
        yield shlex.split(re.split(r" [|>&]+ ", line)[0], comments=True)


def resolve(words):
    """The path of the command that the words name. It must exist, and so must their flags."""
    command, path = truthdeck, []
    words = iter(word.strip("[]().") for word in words)
    for word in words:
        if re.match(r"--?[A-Za-z]", word):
            options = command.get_params(click.Context(command, help_option_names=["-h", "--help"]))
            named = [o for o in options if word.split("=")[0] in (*o.opts, *o.secondary_opts)]
            assert named, f"`{' '.join(path) or 'truthdeck'}` has no {word}"
            if not named[0].is_flag and "=" not in word:
                next(words, None)
        elif isinstance(command, click.Group) and re.fullmatch("[a-z]+", word):
            command = command.get_command(None, word)
            path.append(word)
            assert command, f"there is no `{' '.join(path)}`"
    return tuple(path)


def command_paths(group=truthdeck, path=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from command_paths(command, (*path, name))
        elif not command.hidden:
            yield (*path, name)


def anchors(text):
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("line", ["truths lst", "board --jsno", "-C here doctor --yes"])
def test_a_wrong_command_is_caught(line):
    with pytest.raises(AssertionError):
        resolve(next(command_lines(f"Run `truthdeck {line}`.")))


def test_the_commands_in_the_docs_are_exactly_those_that_exist():
    named = {resolve(words) for text in PAGES.values() for words in command_lines(text)}
    assert set(command_paths()) - named == set()


@each_page
def test_keys_exist(page):
    pane = PANE_OF_PAGE.get(page.stem, page.stem)
    groups = ("app", "list", pane) if pane in GROUPS else GROUPS
    keys = {label for group in groups for a in actions_of(group) for label in labels_of(a)}
    in_fields_and_dialogs = {"esc", "enter", "tab", "ctrl+s", "ctrl+↑", "ctrl+↓"}
    named = re.findall("<kbd>(.*?)</kbd>", PAGES[page].replace(r"\|", "|"))
    assert {key for key in named if key.lower() not in in_fields_and_dialogs} - keys == set()


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", PAGES[page], flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = (page.parent / file).resolve() if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(PAGES[target]), f"{file}#{anchor}"


def test_the_generated_tables_are_current():
    page = PAGES[DOCS / "keys.md"]
    assert with_tables(page) == page, "run `make docs`"


def test_every_setting_is_listed_and_every_example_is_valid():
    table = PAGES[DOCS / "keys.md"].split("| Key | Default |")[1].split("\n\n")[0]
    listed = set(re.findall(r"^\| `(\w+\.\w+)`", table, re.MULTILINE))
    assert listed == {
        f"{section.name}.{key.name}"
        for section in fields(Settings)
        if is_dataclass(section.default)
        for key in fields(section.default)
    }
    assert [key.name for key in fields(DataSource) if key.name not in PAGES[DOCS / "data.md"]] == []
    for text in PAGES.values():
        for example in re.findall(r"```toml\n(.*?)```", text, re.DOTALL):
            TypeAdapter(Settings).validate_python(tomllib.loads(example))


def test_every_tool_for_agents_is_listed():
    tools = {name for name in vars(Tools) if name[0] != "_"} - {"reading", "writing"}
    table = PAGES[DOCS / "agents.md"].split("| Tool |")[1].split("\n\n")[0]
    assert set(re.findall(r"^\| `(\w+)`", table, re.MULTILINE)) == tools


def test_the_permission_rules_name_real_commands():
    denied = {(group, name) for group, names in USERS_COMMANDS.items() for name in names}
    assert denied <= set(command_paths())
