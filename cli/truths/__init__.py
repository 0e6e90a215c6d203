"""`truthdeck truths`: looking truths up, checking them and curating them."""

from truthdeck.cli.truths import curating, reading

truths = reading.truths
truths.commands.update(curating.edits.commands)
