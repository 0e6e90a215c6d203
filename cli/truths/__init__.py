"""`truthdeck truths`: looking truths up, checking them and curating them."""

from truthdeck.cli.truths import edit_commands, query_commands

truths = query_commands.truths
truths.commands.update(edit_commands.edits.commands)
