"""`truthdeck truths`: looking truths up, checking them and editing them."""

import click

from truthdeck.cli.truths.query_commands import queries


class _Commands(click.Group):
    """A look-up starts faster if the other commands are not imported."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        from truthdeck.cli.truths import check_command, edit_commands, import_command

        self.add_command(check_command.check)
        self.add_command(import_command.import_rules)
        self.commands.update(edit_commands.edits.commands)
        return super().list_commands(ctx)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            self.list_commands(ctx)
        return super().get_command(ctx, cmd_name)


truths = _Commands("truths", dict(queries.commands), help="Look up, check and edit ground truths.")
