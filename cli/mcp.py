"""`truthdeck mcp`: the agents' tools, served over standard input and output."""

import click

from truthdeck.cli.output import current_project


@click.command()
def mcp() -> None:
    """Serve truths, the board and search to an agent, over stdio."""
    from truthdeck.cli.mcp_server import Server
    from truthdeck.core.workspace.agent_project import AgentProject

    Server(AgentProject(current_project().start)).run("stdio")
