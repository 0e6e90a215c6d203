"""`truthdeck model`: download models, measure them, and choose the active one."""

import click

from truthdeck.cli.output import say, styled
from truthdeck.cli.progress import progress_shown
from truthdeck.core.errors import TruthdeckError


@click.group()
def model() -> None:
    """Download models, measure them, and choose the active one."""


@model.command()
@click.argument("name")
@click.option("--force", is_flag=True, help="Even if it is here already, or too large for memory.")
def pull(name: str, force: bool) -> None:
    """Download a model. A download that was cut off resumes.

    NAME is a name from `model list`, a GGUF on the hub (OWNER/REPOSITORY/FILE.gguf,
    OWNER/REPOSITORY:Q4_K_M or its address), or a file on this machine, which is linked.
    """
    from truthdeck.core.models.pull import carry_out, plan

    planned = plan(name, again=force)
    if not planned.needed:
        say(f"{planned.name} is already here")
        return
    say(str(planned))
    if not (planned.fits or force):
        raise TruthdeckError("nothing was downloaded; choose a smaller model, or pass --force")
    with progress_shown() as report:
        file = carry_out(planned, report)
    say(styled("✓ ", "green"), f"{planned.name} is ready: {file}")
