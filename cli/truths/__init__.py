"""`truthdeck truths`: looking truths up, checking them and curating them."""

from truthdeck.cli.truths import check_command, edit_commands, query_commands

truths = query_commands.truths
truths.add_command(check_command.check)
truths.commands.update(edit_commands.edits.commands)
