"""The command line and the MCP server: thin views of `truthdeck.core`."""
