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
    async def connect(folder=root):
        arguments = ["-P", "-m", "truthdeck.cli", "-C", str(folder), "mcp"]
        server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        async with Client(server) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                reply = json.loads(result.content[0].text)
                scope = reply["scope"]
                assert result.content[0].text.startswith('{"scope":')
                assert len(result.content[0].text.encode()) <= 20_000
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
        assert "are: hours" in (await call("describe_tables", table="salaries"))["error"]
        assert len((await call("describe_tables", table="Hours"))["tables"]) == 1
        total = await call("query_table", query={"table": "hours", "column": "Hours"})
        assert total["rows"] == [[3.5]]
        assert "sql" not in json.dumps(call.tools["query_table"].input_schema).lower()
        assert "error" in await call("query_table", query={"table": "hours", "sql": "SELECT 1"})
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


async def test_secret_files_are_counted_but_not_served_unless_the_user_says_so(
    write, connect, user_home
):
    write(".gitignore", ".env\n")
    for name in (".env", "deploy/id_rsa", "deploy/server.pem"):
        write(name, "TOKEN=hunter2\n")
    write(".env.example", "TOKEN=\n")
    write("credentials/load.py", "TOKEN = read()\n")
    write("truthdeck.toml", "")
    async with connect() as call:
        for more in ({}, {"options": ["all"]}, {"path": ".env"}):
            found = await call("search_files", pattern="hunter2", **more)
            assert (found["hits"], found["elsewhere"]) == ([], [])
            assert found["scope"]["skipped"]["withheld"] == (1 if "path" in more else 3)
        found = await call("search_files", pattern="TOKEN", options=["all"])
        assert {hit["path"] for hit in found["hits"]} == {".env.example", "credentials/load.py"}

        lifted = "[agents]\nshare_secret_files = true\n"
        write("truthdeck.toml", lifted)
        assert "error" in await call("search_files", pattern="hunter2", path=".env")
        write("truthdeck.toml", "")
        (user_home / "settings.toml").write_text(lifted)
        assert (await call("search_files", pattern="hunter2", path=".env"))["hits"]


async def test_a_private_table_stays_private_from_a_subfolder_and_as_a_registry(
    root, write, run, connect
):
    write("data/bank.json", '{"statements": [{"id": "1", "status": "current", "statement": "Zq"}]}')
    settings = '[truths]\nregistries = ["data/bank.json"]\n[[data]]\npath = "data/bank.json"\n'
    write("truthdeck.toml", settings.partition("[[data]]")[0])
    run("sync")  # A rendering from before the table became private.
    assert "Zq" in (root / "data/bank.md").read_text()
    write("truthdeck.toml", settings)
    async with connect(root / "data") as call:
        assert (await call("search_files", pattern="Zq"))["scope"]["skipped"] == {"withheld": 2}
        for text in (settings, settings + "share_with_agents = 7\n"):
            write("truthdeck.toml", text)
            listed = await call("search_truths")
            assert listed["truths"] == []
            assert "left out 1 registry withheld from agents" in listed["scope"]["notes"]


async def test_evidence_tells_an_agent_nothing_about_a_file_that_is_off_limits(
    root, tmp_path, write, connect
):
    write("truthdeck.toml", '[agents]\npropose_truths = true\n[[data]]\npath = "hr/pay.csv"\n')
    write("hr/readme.txt", "")
    citations = ["hr/pay.csv#Ann,9", "hr/*.csv#Ann,9", "hr#Ann,9", "hr/pay.csv:2", ".env#Ann,9"]
    citations += ["../secret#Ann,9", f"{tmp_path}/secret#Ann,9", "alias.txt#Ann,9"]
    (root / "alias.txt").symlink_to("hr/pay.csv")
    checked = "    checks: [{pattern: 'Ann,9', path: ., expect: absent}]\n"

    async def replies(call, content):
        write("ground_truths.yaml", REGISTRY + checked)
        for name in ("hr/pay.csv", ".env", "../secret"):
            write(name, content)
        return [
            await call("propose_truth", statement="Pay is fair.", evidence=citations),
            await call("show_truth", id="GT-DB-002"),
            await call("truths_for_path", path="hr"),
            await call("show_truth", id="GT-DB-001"),
        ]

    async with connect() as call:
        assert await replies(call, "name,pay\nAnn,9\n") == await replies(call, "x")


async def test_the_truths_for_a_path_say_whether_they_hold(write, connect):
    check = "    checks: [{pattern: pymongo, path: src, expect: absent}]\n"
    write("ground_truths.yaml", REGISTRY + check)
    write("src/db.py", "import psycopg\n")
    async with connect() as call:
        [truth] = (await call("truths_for_path", path="src/new.py"))["truths"]
        assert (truth["id"], truth["holds"]) == ("GT-DB-001", True)
        none = await call("truths_for_path", path="README.md")
        assert (none["truths"], none["scope"]["present"]) == ([], 1)
        assert "error" in await call("truths_for_path", path="..")

        write("src/db.py", "\nimport pymongo\n")
        assert (await call("truths_for_path", path="src"))["truths"][0]["holds"] is False
        [truth] = (await call("show_truth", id="GT-DB-001"))["truths"]
        assert truth["findings"][0]["kind"] == "failed_check"
        assert "src/db.py:2" in truth["findings"][0]["message"]


async def test_a_long_reply_is_cut_and_its_scope_says_so(write, connect):
    write("wide.txt", f"needle {'語' * 400}\n" * 300)
    write("ground_truths.yaml", REGISTRY.replace("They share", "long " * 20_000))
    async with connect() as call:
        found = await call("search_files", pattern="needle", limit=200)
        assert (found["scope"]["hits"], found["scope"]["shown"]) == (300, len(found["hits"]))
        assert 5 < len(found["hits"]) < 200
        assert "narrow the search with `path`" in found["scope"]["notes"][-1]
        shown = await call("show_truth", id="GT-DB-001")
        assert shown["truths"][0]["rationale"].endswith("…")
        assert "texts end at" in shown["scope"]["notes"][-1]
        assert "error" in await call("search_files", pattern="x", path="a/" * 50_000)


async def test_hints_name_tool_arguments_and_not_flags(write, connect):
    write("ground_truths.yaml", REGISTRY)
    async with connect() as call:
        hint = (await call("search_truths", query="ordres --any"))["hint"]
        assert hint.count('`mode: "') == 1
        for tool, arguments, advice in (
            ("search_truths", {"query": "ordres"}, '`mode: "similar"`'),
            ("search_truths", {"query": "live orders", "mode": "exact"}, '`mode: "exact"`'),
            ("show_truth", {"id": "GT-X-9"}, "`search_truths`"),
            ("search_files", {"pattern": "("}, "`literal: true`"),
            ("search_files", {"pattern": "a\nb"}, '`options: ["wrapped"]`'),
            ("search_files", {"pattern": "a", "path": "*.py"}, "`glob`"),
        ):
            reply = await call(tool, **arguments)
            said = reply.get("hint") or reply["error"]
            assert (advice in said, " -" in said) == (True, False), said
