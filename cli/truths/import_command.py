"""`truthdeck truths import`."""

from __future__ import annotations

import os
import sys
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
    say_warning,
    styled,
)
from truthdeck.core.text import one_line, printable

if TYPE_CHECKING:
    from truthdeck.core.truths.importing.candidates import Candidate
    from truthdeck.core.truths.importing.triage import Triage

_HITS_SHOWN = 3


@click.command("import")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path())
@click.option("--dry-run", is_flag=True, help="List the candidates and write nothing.")
@click.option("--yes", "-y", is_flag=True, help="Take every candidate, and each check that holds.")
@click.option("--skipped", is_flag=True, help="Also offer the candidates that you skipped before.")
@json_option
def import_rules(
    paths: tuple[str, ...], dry_run: bool, yes: bool, skipped: bool, as_json: bool
) -> None:
    """Make tentative truths of the project's rules and decisions.

    Reads AGENTS.md, CLAUDE.md and similar files, Cursor and Copilot rules, and decision records.
    A PATH is a folder to look in, or any Markdown file. At a terminal, you take, edit or skip each
    candidate with one key. Elsewhere nothing is written without --yes.
    """
    from truthdeck.core.truths.importing.candidates import find_candidates
    from truthdeck.core.truths.importing.triage import Triage

    project = current_project()
    library = project.library()
    named = [Path(os.path.normpath(project.start / path)) for path in paths]
    found = find_candidates(library, named, skipped_too=skipped)
    triage = Triage(found.listed)
    if not (yes or dry_run or as_json) and sys.stdin.isatty() and sys.stdout.isatty():
        _ask(triage)
    elif not as_json:
        for candidate in found.listed:
            _say_candidate(candidate)
    if yes and not dry_run:
        triage.take_all()
    edited = triage.save(library)
    if as_json:
        candidates = [candidate.to_json() for candidate in found.listed]
        say_json({"candidates": candidates, **edited.to_json()}, found.scope, found.problems)
    else:
        if edited.changed:
            say(edited.message, "; review them in the workbench, or with `truthdeck truths check`")
        elif found.listed:
            say("Nothing was added. Use --yes to take them all, or choose at a terminal.")
        else:
            say(found.why_none)
        for warning in edited.warnings:
            say_warning(warning)
        say_scope(found.scope, found.problems)
    finish(bool(found.scope.present) and (bool(found.listed) or not found.problems))


def _ask(triage: Triage) -> None:
    for at, candidate in enumerate(triage.candidates):
        say(styled(f"{at + 1:,} of {len(triage.candidates):,}", dim=True))
        _say_candidate(candidate)
        keys = {"t": "take", "e": "edit", "s": "skip", "q": "save and quit"}
        if candidate.proof:
            keys["c"] = "take without the check" if candidate.check_holds else "take with the check"
        say("  ".join(f"[{key}] {effect}" for key, effect in keys.items()), "\n")
        while (key := click.getchar()) not in keys:
            continue
        if key == "q":
            return
        fields = candidate.fields(with_check=candidate.check_holds != (key == "c"))
        if key == "e":
            fields["statement"] = one_line(click.edit(printable(fields["statement"])) or "")
            fields["statement"] = fields["statement"] or candidate.rule.statement
        triage.decided[at] = None if key == "s" else fields


def _say_candidate(candidate: Candidate) -> None:
    say(styled(candidate.rule.statement, bold=True))
    say(styled(f"  {candidate.place} → {candidate.registry}", dim=True))
    if paths := candidate.evidence[1:]:
        say(f"  evidence: {', '.join(paths)}")
    if candidate.warning:
        say(styled(f"  ! {candidate.warning}", "yellow"))
    if proof := candidate.proof:
        verdict = styled("holds", "green") if proof.holds else styled("fails", "red")
        say(f"  check: {proof.check} ", verdict, f": {proof.detail}")
        for hit in () if proof.holds else proof.hits[:_HITS_SHOWN]:
            say(styled(f"    {hit.path}:{hit.line}: {hit.text.strip()}", dim=True))
    say()
