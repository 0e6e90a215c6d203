"""`truthdeck board`: reading the scoreboard, and changing it as the user."""

from truthdeck.cli.board import read_commands, write_commands

board = read_commands.board
board.commands.update(write_commands.changes.commands)
