"""`truthdeck truths`: looking truths up, checking them and curating them."""

from truthdeck.cli.truths import check_command, edit_commands, import_command, query_commands

truths = query_commands.truths
truths.add_command(check_command.check)
truths.add_command(import_command.import_rules)
truths.commands.update(edit_commands.edits.commands)
