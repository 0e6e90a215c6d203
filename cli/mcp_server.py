"""The MCP server, on the official SDK. Every reply has a scope, even an error."""

import functools
import json
import threading
from collections.abc import Callable
from importlib.metadata import version
from inspect import getdoc, signature
from typing import Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, TextContent, ToolAnnotations

from truthdeck.cli.output import failure_json
from truthdeck.core.agents.mcp_replies import Reply, for_agent, to_text
from truthdeck.core.agents.mcp_tools import Tools
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.files.error_log import explain
from truthdeck.core.workspace.agent_project import AgentProject

_INSTRUCTIONS = (
    "Look up this project's verified truths and your own commitments before you decide anything."
    " Every reply has a `scope` that says what was searched out of what is present. Read it"
    " before you report that something does not exist."
)


class Server(MCPServer[Any]):
    def __init__(self, project: AgentProject) -> None:
        super().__init__(
            "truthdeck",
            instructions=_INSTRUCTIONS,
            version=version("truthdeck"),
            log_level="WARNING",
        )
        self._root = project.root
        self._parameters: dict[str, list[str]] = {}
        self._one_at_a_time = threading.Lock()
        tools = Tools(project)
        for tool in tools.reading():
            self._serve(tool, read_only=True)
        for tool in tools.writing():
            self._serve(tool, read_only=False)

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        # The SDK would silently drop a misspelt argument.
        known = self._parameters.get(name, list(arguments))
        if unknown := [argument for argument in arguments if argument not in known]:
            cause = f"{name} has no argument `{unknown[0]}`; it takes {', '.join(known) or 'none'}"
            return self._failure(TruthdeckError(cause))
        try:
            return await super().call_tool(name, arguments, context)
        except ToolError as error:
            return self._failure(TruthdeckError(str(error)))

    def _serve(self, tool: Callable[..., Reply], *, read_only: bool) -> None:
        @functools.wraps(tool)
        def call(**arguments: Any) -> CallToolResult:
            try:
                with self._one_at_a_time:
                    return _result(tool(**arguments))
            except TruthdeckError as error:
                return self._failure(error)
            except Exception as error:
                return self._failure(TruthdeckError(explain(error)))

        hints = ToolAnnotations(
            read_only_hint=read_only, destructive_hint=False, open_world_hint=False
        )
        self.add_tool(call, description=getdoc(tool), annotations=hints, structured_output=False)
        self._parameters[tool.__name__] = list(signature(tool).parameters)

    def _failure(self, error: TruthdeckError) -> CallToolResult:
        return _result(failure_json(error, self._root))


def _result(reply: Reply) -> CallToolResult:
    reply = for_agent(reply)
    text = to_text(reply)
    return CallToolResult(
        content=[TextContent(type="text", text=text)],
        structured_content=json.loads(text),
        is_error="error" in reply,
    )
