"""The server, through the SDK's own client."""

import json
import os
import sys
from contextlib import asynccontextmanager

import pytest
from board_stores import Agent
from mcp import Client, StdioServerParameters

REGISTRY = """\
statements:
  - id: GT-DB-001
    status: current
    scope: platform
    statement: Orders live in PostgreSQL.
    rationale: They share transactions with the stock.
    pins: {persistence.primary_db: postgresql}
"""
DATA = """\
[[data]]
path = "salaries.csv"

[[data]]
path = "hours.csv"
share_with_agents = true
"""


@pytest.fixture
def connect(root):
    @asynccontextmanager
    async def connect():
        arguments = ["-P", "-m", "truthdeck.cli", "-C", str(root), "mcp"]
        server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        async with Client(server) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                reply = json.loads(result.content[0].text)
                scope = reply["scope"]
                assert scope["present"] == scope["searched"] + sum(scope["skipped"].values())
                assert result.is_error == ("error" in reply)
                return reply

            call.tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            yield call

    return connect


async def test_truths_and_the_board_are_served_live_and_read_only(root, write, connect):
    async with connect() as call:
        assert list(call.tools) == [
            "search_truths",
            "show_truth",
            "truths_for_path",
            "board",
            "conflicts",
            "search_files",
            "search_sections",
        ]
        assert all(tool.annotations.read_only_hint for tool in call.tools.values())
        assert "no registry was found" in (await call("search_truths", query="orders"))["hint"]

        write("ground_truths.yaml", REGISTRY)
        Agent(root).drifts()
        [truth] = (await call("search_truths", query="orders"))["truths"]
        assert (truth["id"], "rationale" in truth) == ("GT-DB-001", False)
        assert "stock" in (await call("show_truth", id="gt-db-001"))["truths"][0]["rationale"]
        typo = await call("search_truths", query="ordres")
        assert (typo["truths"], typo["scope"]["searched"]) == ([], 1)
        assert len((await call("board"))["commitments"]) == 2
        conflicts = await call("conflicts")
        assert len(conflicts["conflicts"][0]["ids"]) == 2
        assert conflicts["contradictions"][0]["truth"] == "GT-DB-001"


async def test_a_zero_points_to_the_hit_with_arguments_that_get_it(write, connect):
    write("README.md", "# Shop\n\n## Refunds\n\nRefunds take a week.\n")
    write(".notes/vendor.txt", "Zephyr scores orders\n")
    async with connect() as call:
        zero = await call("search_files", pattern="zephyr")
        assert (zero["hits"], zero["scope"]["skipped"]) == ([], {"hidden": 1})
        assert "scores orders" not in json.dumps(zero)
        [lead] = zero["elsewhere"]
        assert lead["paths"] == [".notes/vendor.txt"]
        [hit] = (await call("search_files", **lead["retry"]))["hits"]
        assert hit["text"] == "Zephyr scores orders"
        [section] = (await call("search_sections", query="refunds"))["hits"]
        assert (section["path"], section["line"] >= 3) == ("README.md", True)
        assert "error" in await call("search_files", pattern="(")


async def test_nothing_outside_the_project_is_served(root, tmp_path, write, connect):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "secret.md").write_text("# Keys\nhunter2\n")
    (outside / "facts.yaml").write_text(REGISTRY)
    (outside / "hours.csv").write_text("Project,Hours\nhunter2,1\n")
    Agent(tmp_path).drifts()
    (root / "folder").symlink_to(outside)
    (root / "file.md").symlink_to(outside / "secret.md")
    (root / "ground_truths.yaml").symlink_to(outside / "facts.yaml")
    write("truthdeck.toml", '[[data]]\npath = "folder/hours.csv"\nshare_with_agents = true\n')
    async with connect() as call:
        for path in ("..", "folder", "file.md", str(outside)):
            assert "error" in await call("search_files", pattern="hunter", path=path)
            assert "error" in await call("search_sections", query="hunter2", path=path)
        for options in ([], ["all"]):
            found = await call("search_files", pattern="hunter", options=options)
            assert (found["hits"], found["elsewhere"]) == ([], [])
        for tool, key in (
            ("search_truths", "truths"),
            ("board", "commitments"),
            ("describe_tables", "tables"),
        ):
            reply = await call(tool)
            assert reply[key] == []
            assert "outside the project folder" in " ".join(reply["scope"]["notes"])


async def test_only_a_shared_table_reaches_an_agent(root, write, connect):
    write("truthdeck.toml", DATA)
    write("salaries.csv", "Team,Pay\nSecretteam,99\n")
    write("hours.csv", "Project,Hours\nAtlas,2\nAtlas,1.5\n")
    write(".scorekeeper/config.yaml", "api_key: Secretkey\n")
    (root / "alias.txt").symlink_to("salaries.csv")
    async with connect() as call:
        assert [table["name"] for table in (await call("describe_tables"))["tables"]] == ["hours"]
        total = await call("query_table", query={"table": "hours", "column": "Hours"})
        assert total["rows"] == [[3.5]]
        assert "error" in await call("query_table", query={"table": "salaries", "column": "Pay"})
        for more in ({}, {"options": ["all"]}, {"path": "salaries.csv"}, {"path": "alias.txt"}):
            found = await call("search_files", pattern="Secret", **more)
            assert (found["hits"], found["elsewhere"]) == ([], [])
            assert found["scope"]["skipped"]["withheld"] >= 1

        write("truthdeck.toml", DATA + "oops = \n")
        assert "settings" in (await call("search_files", pattern="Secret"))["error"]


async def test_an_agent_may_propose_only_a_tentative_truth_and_only_when_allowed(write, connect):
    registry = write("ground_truths.yaml", REGISTRY)
    write("truthdeck.toml", "[agents]\npropose_truths = true\n")
    async with connect() as call:
        assert not call.tools["propose_truth"].annotations.read_only_hint
        added = await call("propose_truth", statement="Stock is counted nightly.\nstatus: current")
        assert (added["truths"][0]["id"], added["truths"][0]["status"]) == (
            "GT-DB-002",
            "tentative",
        )
        assert registry.read_text().count("Proposed by an agent") == 1

        write("truthdeck.toml", "")
        assert "error" in await call("propose_truth", statement="Another one.")


async def test_a_misspelt_or_invalid_argument_is_an_error_with_a_scope(write, connect):
    write("ground_truths.yaml", REGISTRY)
    async with connect() as call:
        assert "no argument `q`; it takes query" in (await call("search_truths", q="zzz"))["error"]
        assert "'deprecated'" in (await call("search_truths", status="bogus"))["error"]
        assert "pattern" in (await call("search_files"))["error"]
