"""Describe what scripts and agents depend on, as a set of short facts.

This runs under the release too, from `record_release.py`, so it uses only what both have.
"""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
from mcp import Client, StdioServerParameters

RECORDED = Path(__file__).parents[1] / "release"
TRUTHDECK = [sys.executable, "-P", "-m", "truthdeck.cli"]

COMMANDS = [
    "status",
    "truths list",
    "truths search orders",
    "truths search zeppelin",
    "truths show GT-SHOP-001",
    "truths show GT-NONE-001",
    "truths check",
    "sync --check",
    "board --all",
    "board --check",
    "board show 1",
    "board log",
    "board guard",
    "board digest",
    "board finish --dry-run",
    "search PostgreSQL --engine builtin",
    "search zeppelin --engine builtin --skipped",
    "search orders --sections",
    "data describe",
    "ask 'hours by project' --model none",
    "model list",
    "model eval none --golden golden.yaml",
    "truths add 'Refunds take five days.'",
    "truths edit GT-SHOP-002 --tag money",
    "truths verify GT-SHOP-002 --by release",
    "truths deprecate GT-SHOP-002 --note Replaced",
    "truths undo",
    "board finish --yes",
    "board assert 'Logs are JSON' --pin logs.format=json --yes",
]
TOOL_CALLS = {
    "search_truths": {"query": "orders"},
    "show_truth": {"id": "GT-SHOP-001"},
    "board": {},
    "conflicts": {},
    "search_files": {"pattern": "zeppelin"},
    "search_sections": {"query": "orders"},
    "describe_tables": {},
    "query_table": {"query": {"table": "hours", "column": "hours", "group_by": ["project"]}},
    "propose_truth": {"statement": "Prices are in cents."},
}
# Programs branch on the values of these keys, so the values are held too.
_ENUMERATIONS = {"kind", "level", "marks", "op", "reason", "severity", "status", "tool", "unit"}


def undo_journal(home, root):
    """The release names a project's undo journal after the project's path."""
    return home / "undo" / f"{hashlib.sha256(os.fsencode(root.resolve())).hexdigest()[:16]}.json"


def unpack(root, home):
    """Copy the stored project and user state to where they will be opened."""
    stored = json.loads((RECORDED / "stored.json").read_text("utf-8"))
    for name, text in stored.items():
        top, _, rest = name.partition("/")
        path = (root if top == "project" else home) / rest
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    shutil.move(home / "undo/project.json", undo_journal(home, root))


def option_facts(command, path="truthdeck"):
    """Each command, flag and choice of a click command."""
    yield path
    for parameter in command.params:
        if isinstance(parameter, click.Option):
            values = 0 if parameter.is_flag else parameter.nargs
            for flag in (*parameter.opts, *parameter.secondary_opts):
                yield f"{path} {flag} takes {values}"
                yield from [f"{path} {flag} repeats"] if parameter.multiple else []
        for choice in getattr(parameter.type, "choices", ()):
            yield f"{path} {parameter.opts[0]} = {choice}"
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from option_facts(command.get_command(None, name), f"{path} {name}")


def json_facts(value, path=""):
    """Each key of a JSON value, with its type."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from json_facts(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from json_facts(inner, path)
    elif value is not None:
        yield f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}"
        if path.rpartition(".")[2] in _ENUMERATIONS and re.fullmatch(r"[\w-]+", str(value)):
            yield f"{path} = {value}"


def schema_facts(schema, path, definitions=None):
    """Each argument and allowed value of a JSON Schema."""
    definitions = schema.get("$defs", definitions)
    if name := schema.get("$ref", "").rpartition("/")[2]:
        others = {key: value for key, value in definitions.items() if key != name}
        schema, definitions = definitions.get(name, {}), others  # A type may hold itself.
    for key, inner in schema.get("properties", {}).items():
        yield f"{path}.{key}"
        yield from [] if key in schema.get("required", ()) else [f"{path}.{key} is optional"]
        yield from schema_facts(inner, f"{path}.{key}", definitions)
    yield from (f"{path} = {value}" for value in schema.get("enum", ()))
    for inner in (*schema.get("anyOf", ()), *schema.get("oneOf", ()), schema.get("items")):
        if inner:
            yield from schema_facts(inner, path, definitions)


def command_facts(line, root):
    """The exit code of a command, and the shape of its JSON."""
    command = [*TRUTHDECK, *shlex.split(line), "--json"]
    done = subprocess.run(command, cwd=root, input="", capture_output=True, text=True)
    assert done.stdout, f"{line}: {done.stderr}"
    return {f"exits {done.returncode}", *json_facts(json.loads(done.stdout))}


async def mcp_facts(root):
    """Each tool's arguments, and the shape of a reply."""
    arguments = [*TRUTHDECK[1:], "-C", str(root), "mcp"]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    facts = set()
    async with Client(server) as client:
        for tool in (await client.list_tools()).tools:
            facts.update(schema_facts(tool.input_schema, f"{tool.name} takes "))
        for name, given in TOOL_CALLS.items():
            result = await client.call_tool(name, given)
            assert not result.is_error, result.content
            facts.update(json_facts(json.loads(result.content[0].text), f"{name} gives "))
    return facts
