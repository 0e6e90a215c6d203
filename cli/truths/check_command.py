"""`truthdeck truths check`: the health of all truths, or of those that a branch affects."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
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
from truthdeck.cli.truths.printing import COLOURS, say_finding
from truthdeck.core.text import counted, one_line, relative

if TYPE_CHECKING:
    from truthdeck.core.truths.health.branch import Affected
    from truthdeck.core.truths.health.report import Health

_NEXT_STEPS = {
    "evidence_moved": "`truthdeck truths check --fix` updates the paths of moved files.",
    "evidence_changed": "`truthdeck truths show ID` shows what changed; then verify it again.",
    "statement_changed": "`truthdeck truths show ID` shows what changed; then verify it again.",
}


@click.command()
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option(
    "--stale-after",
    type=click.IntRange(min=1),
    metavar="DAYS",
    help="When a verification is too old.  [default: 90, or as in truthdeck.toml]",
)
@click.option("--since", metavar="REF", help="Only the truths that this branch affects since REF.")
@click.option("--fix", is_flag=True, help="First update the paths and lines of what has moved.")
@click.option(
    "--format",
    "output",
    type=click.Choice(["text", "github"]),
    default="text",
    help="`github` prints annotations for GitHub Actions.",
)
@json_option
def check(
    strict: bool, stale_after: int | None, since: str | None, fix: bool, output: str, as_json: bool
) -> None:
    """Check every truth's fields, age, evidence and checks.

    Exits 1 on an error, which includes finding no registry.
    """
    from truthdeck.core.truths.editing.operations import fix_evidence
    from truthdeck.core.truths.evidence.paths import Places
    from truthdeck.core.truths.health import report
    from truthdeck.core.truths.health.branch import review_branch

    project = current_project()
    settings = project.settings
    if stale_after:
        settings = replace(settings, truths=replace(settings.truths, stale_after_days=stale_after))
    edited = fix_evidence(project.library()) if fix else None
    fixed = edited.message.split("\n") if edited and edited.changed else []
    library = project.library()
    health = report.check(library, settings, date.today(), unfound=project.layout.problems)
    affected: list[Affected] = []
    if since is not None:
        affected, health = review_branch(library, health, since)
    if as_json:
        body = health.to_json()
        body |= {"changes": [each.to_json() for each in affected]} if since else {}
        body |= {"fixed": fixed} if fix else {}
        say_json(body, health.scope, (*project.problems, *health.problems))
        finish(health.passes(strict=strict))
    for line in fixed:
        say(styled("fixed ", "green", bold=True), line)
    if output == "github":
        _annotate(affected, health, project.root, Places(library).top)
    else:
        _say_report(affected, health)
    say(f"{counted(health.errors, 'error')}, {counted(health.warnings, 'warning')}")
    say_scope(health.scope, project.settings_problems)
    finish(health.passes(strict=strict))


def _say_report(affected: Sequence[Affected], health: Health) -> None:
    for each in affected:
        effect = styled(f"{each.effect:<8}  ", COLOURS.get(each.effect), bold=True)
        say(effect, one_line(f"{each.truth.name}: {each.truth.summary}"))
        for detail in each.details:
            say(styled(" " * 12 + one_line(detail), dim=True))
    if affected:
        say()
    for finding in health.findings:
        say_finding(finding)
    for step in dict.fromkeys(_NEXT_STEPS.get(finding.kind) for finding in health.findings):
        if step:
            say(styled(step, dim=True))


def _annotate(affected: Sequence[Affected], health: Health, root: Path, top: Path) -> None:
    """Print workflow commands. A failed check is marked on the offending lines too."""

    def annotate(level: str, path: str, line: int | None, title: str, message: str) -> None:
        place = {"file": relative(root / path, top), "line": line, "title": title}
        given = (f"{key}={_escaped(str(value), ':,')}" for key, value in place.items() if value)
        say(f"::{level} {','.join(given)}::{_escaped(message)}")

    for finding in health.findings:
        truth = finding.truth
        title = f"{truth.name}: {finding.kind}" if truth else finding.kind
        annotate(finding.severity, finding.path, finding.line, title, finding.message)
        if truth and finding.hits:
            for hit in finding.hits:
                annotate("error", hit.path, hit.line, f"Breaks {truth.name}", truth.summary)
    for each in affected:
        if each.effect != "removed":
            truth, title = each.truth, f"{each.truth.name}: {each.effect}"
            message = "\n".join([truth.summary, *each.details])
            annotate("notice", truth.registry, truth.line, title, message)


def _escaped(text: str, also: str = "") -> str:
    return text.translate({ord(char): f"%{ord(char):02X}" for char in f"%\r\n{also}"})
