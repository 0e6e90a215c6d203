"""`truthdeck model`: download models, measure them, and choose the active one."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from truthdeck.cli.output import (
    current_project,
    finish,
    json_option,
    say,
    say_json,
    say_scope,
    styled,
)
from truthdeck.cli.progress import progress_shown
from truthdeck.core.errors import TruthdeckError

if TYPE_CHECKING:
    from truthdeck.core.evaluation.suite import Suite
    from truthdeck.core.workspace.project import Project

golden_option = click.option(
    "--golden",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Your own golden set, or a folder of them. Repeatable.",
)


@click.group()
def model() -> None:
    """Download models, measure them, and choose the active one."""


@model.command("list")
@json_option
def list_models(as_json: bool) -> None:
    """Show each model's size, whether it fits in memory, and whether it is gated."""
    from truthdeck.core.evaluation.overview import overview

    found = overview()
    if as_json:
        say_json(found.to_json(), found.scope, found.problems)
        return
    width = min(24, max(len(listing.choice.name) for listing in found.models))
    for listing in found.models:
        choice = listing.choice
        facts = ["active" if choice.active else "", listing.state, listing.room]
        name = styled(f"{'●' if choice.active else ' '} {choice.name:{width}}", bold=True)
        say(name, f" {listing.size:>7}  ", " · ".join(filter(None, facts)))
        for line in filter(None, (listing.about, listing.last_run)):
            say(" " * (width + 12), styled(line, dim=True))
        if choice.advice:
            say(" " * (width + 12), styled(choice.advice, "yellow"))
    say_scope(found.scope, found.problems)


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


@model.command("eval")
@click.argument("spec", metavar="[MODEL]", required=False)
@golden_option
@click.option(
    "--split",
    type=click.Choice(["dev", "test", "all"]),
    help="Which part of the shipped set.  [default: dev]",
)
@click.option(
    "--only", multiple=True, metavar="GLOB", help="An id, a category or a tier. Repeatable."
)
@click.option("--limit", type=click.IntRange(1), help="Ask only this many, across the categories.")
@click.option("--no-narrowing", is_flag=True, help="Have the model draft SQL for every question.")
@click.option(
    "--planning-only", is_flag=True, help="Let the tool do the wording, which is quicker."
)
@json_option
def evaluate_model(
    spec: str | None,
    golden: tuple[Path, ...],
    split: str | None,
    only: tuple[str, ...],
    limit: int | None,
    no_narrowing: bool,
    planning_only: bool,
    as_json: bool,
) -> None:
    """Run a golden set through the real pipeline. One fabricated answer fails the run.

    MODEL is a name, a GGUF file, a local server's address or `none`. The default is the active one.
    """
    from truthdeck.cli.model_report import say_report
    from truthdeck.core.evaluation import results
    from truthdeck.core.evaluation.active import choose
    from truthdeck.core.evaluation.run import Trial, evaluate
    from truthdeck.core.evaluation.suite import sliced
    from truthdeck.core.models.load import pinned

    if golden and split:
        raise TruthdeckError("--split picks a part of the shipped set; leave it out with --golden")
    project = current_project()
    suite = sliced(_suite(project, golden, split or "dev"), only, limit)
    trial = Trial(pinned(choose(spec).spec), not no_narrowing, not planning_only)
    with progress_shown() as on_progress:
        report = evaluate(trial, suite, on_progress)
    problems = (*project.settings_problems, *report.problems)
    if as_json:
        say_json(report.to_json(), report.scope, problems)
    else:
        say_report(report, project.settings.model)
        say_scope(report.scope, problems)
    say(styled(f"stored in {results.store(report)}", dim=True), err=True)
    finish(report.passed)


@model.command()
@click.argument("spec", metavar="MODEL")
@golden_option
@click.option(
    "--min-accuracy",
    type=click.FloatRange(0, 1),
    help="The share that must be right outside the hard tier.  [default: the setting, or 0.85]",
)
@click.option(
    "--max-wrong",
    type=click.FloatRange(0, 1),
    help="The share that may be wrong but confident.  [default: the setting, or 0.03]",
)
@click.option("--planning-only", is_flag=True, help="Measure and use it with the tool's wording.")
@json_option
def promote(
    spec: str,
    golden: tuple[Path, ...],
    min_accuracy: float | None,
    max_wrong: float | None,
    planning_only: bool,
    as_json: bool,
) -> None:
    """Make a model the active one, if it passes the gate on the test split or your own set.

    It must be accurate, seldom wrong, fabricate nothing, and score higher than the active model.
    """
    from truthdeck.cli.model_report import say_figures
    from truthdeck.core.evaluation import gate

    project = current_project()
    suite = _suite(project, golden, "test")
    bar = project.settings.model
    if min_accuracy is not None:
        bar = replace(bar, min_accuracy=min_accuracy)
    if max_wrong is not None:
        bar = replace(bar, max_wrong=max_wrong)
    with progress_shown() as report:
        decision = gate.promote(spec, suite, bar, planning_only=planning_only, on_progress=report)
    problems = (*project.settings_problems, *decision.report.problems)
    if as_json:
        say_json(decision.to_json(), decision.report.scope, problems)
    else:
        say_figures(decision.report, decision.checks)
        say(styled(decision.summary, bold=True))
        say_scope(decision.report.scope, problems)
    finish(decision.promoted)


@model.command()
def rollback() -> None:
    """Undo the last promotion."""
    from truthdeck.core.evaluation import gate

    say(gate.rollback())


@model.command("gate-default", hidden=True)
@click.option("--fresh", is_flag=True, help="Measure again, even if a stored run is still valid.")
def gate_default(fresh: bool) -> None:
    """For maintainers: gate the default model on the test split, and ship the result."""
    from truthdeck.cli.model_report import say_figures
    from truthdeck.core.evaluation import gate, shipped

    with progress_shown() as on_progress:
        decision = gate.gate_default(on_progress, fresh=fresh)
    report = decision.report
    say_figures(report, decision.checks)
    say_scope(report.scope, report.problems)
    say(f"wrote {shipped.DEFAULT_GATE}: {'gated' if decision.promoted else 'ungated'}")
    finish(report.passed)


def _suite(project: Project, golden: tuple[Path, ...], split: str) -> Suite:
    from truthdeck.core.evaluation.suite import Inputs, own_suite, shipped_suite

    if not golden:
        return shipped_suite(split)
    paths = [project.start / path.expanduser() for path in golden]
    # A path that a shell completed starts at the current folder, even with -C.
    paths = [p if os.path.lexists(p) else g.absolute() for p, g in zip(paths, golden, strict=True)]
    layout = project.layout
    return own_suite(
        paths, Inputs(project.root, project.settings, layout.registries, layout.stores)
    )
