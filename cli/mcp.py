"""`truthdeck mcp`: the agents' tools, served over standard input and output."""

from __future__ import annotations

import functools
import json
import threading
from collections.abc import Callable
from datetime import date
from typing import TYPE_CHECKING, Any

import click

from truthdeck.cli.output import current_project, failure_json
from truthdeck.core.errors import TruthdeckError

if TYPE_CHECKING:
    from mcp.server.mcpserver import MCPServer

    from truthdeck.core.workspace.project import Project

_INSTRUCTIONS = (
    "Look up this project's verified truths and your own commitments before you decide anything."
    " Every reply has a `scope` that says what was searched out of what is present. Read it"
    " before you report that something does not exist."
)


@click.command()
def mcp() -> None:
    """Serve truths, the board and search to an agent, over stdio."""
    _server(current_project()).run("stdio")


def _server(project: Project) -> MCPServer:
    from importlib.metadata import version
    from inspect import getdoc

    from mcp.server.mcpserver import MCPServer
    from mcp.types import CallToolResult, TextContent, ToolAnnotations

    from truthdeck.core.agents.tools import Reply, Tools

    server = MCPServer(
        "truthdeck", instructions=_INSTRUCTIONS, version=version("truthdeck"), log_level="WARNING"
    )
    one_at_a_time = threading.Lock()

    def serve(tool: Callable[..., Reply], *, read_only: bool) -> None:
        @functools.wraps(tool)
        def call(**arguments: Any) -> CallToolResult:
            try:
                with one_at_a_time:
                    reply = tool(**arguments)
            except TruthdeckError as error:
                reply = failure_json(error, project.root)
            text = json.dumps(
                reply, ensure_ascii=False, separators=(",", ":"), default=date.isoformat
            )
            # A name that is not valid UTF-8 could not be sent.
            text = text.encode("utf-8", "replace").decode()
            return CallToolResult(
                content=[TextContent(type="text", text=text)],
                structured_content=json.loads(text),
                is_error="error" in reply,
            )

        hints = ToolAnnotations(
            read_only_hint=read_only, destructive_hint=False, open_world_hint=False
        )
        server.add_tool(call, description=getdoc(tool), annotations=hints, structured_output=False)

    tools = Tools(project)
    for tool in tools.reading():
        serve(tool, read_only=True)
    for tool in tools.writing():
        serve(tool, read_only=False)
    return server
