"""`truthdeck completion`: print a shell's tab-completion script."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

_SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


@click.command()
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a completion script for bash, zsh or fish.

    Load it in the shell's start-up file: eval "$(truthdeck completion bash)"
    """
    command = context.find_root().command
    click.echo(_SHELLS[shell](command, {}, "truthdeck", "_TRUTHDECK_COMPLETE").source())
