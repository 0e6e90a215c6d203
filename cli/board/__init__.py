"""`truthdeck board`: reading the scoreboard, and changing it as the user."""

from truthdeck.cli.board import reading, writing

board = reading.board
board.commands.update(writing.changes.commands)
