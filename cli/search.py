"""`truthdeck search`."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

import click

from truthdeck.cli.output import (
    current_project,
    finish,
    json_option,
    say,
    say_error,
    say_json,
    say_scope,
    styled,
)
from truthdeck.core.search.files import skip_reasons
from truthdeck.core.search.hits import Hit, legible
from truthdeck.core.search.request import DEFAULT_LIMIT, EVERYTHING, Request

if TYPE_CHECKING:
    from truthdeck.core.search.matching.pattern import Pattern
    from truthdeck.core.search.result import Result

_PATHS_OF_A_LEAD = 5


class _Search(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Take an unknown flag as the pattern if no other pattern is given."""
        parser = self.make_parser(ctx)
        try:
            parser.parse_args(list(args))
        except click.NoSuchOption as error:
            for index, word in enumerate(args):
                others = [*args[:index], *args[index + 1 :]]
                if word.startswith("-") and self._has_no_operand(ctx, others):
                    return super().parse_args(ctx, [*others, "--", word])
            word = next((w for w in args if w.startswith(error.option_name)), "-TEXT")
            hint = f"To search for that text: truthdeck search -- {shlex.quote(word)}"
            raise click.UsageError(f"{error.format_message()}\n{hint}", ctx) from error
        return super().parse_args(ctx, args)

    def _has_no_operand(self, ctx: click.Context, args: list[str]) -> bool:
        try:
            values, _, _ = self.make_parser(ctx).parse_args(list(args))
        except click.UsageError:
            return False
        return not isinstance(values.get("pattern"), str)


def _switch(*names: str, help: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(*names, is_flag=True, help=help)


@click.command(cls=_Search)
@click.argument("pattern")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(readable=False))
@click.option(
    "-i/-s",
    "--ignore-case/--case-sensitive",
    help="Match any case, or only this one.  [default: -s]",
)
@_switch("-w", "--word", help="Match whole words only.")
@_switch("-F", "--fixed-strings", "literal", help="The pattern is text, not a regex.")
@_switch("--wrapped", help="A space also matches other spacing and a line break.")
@_switch("--any-form", help="Composed and decomposed accents match each other.")
@click.option(
    "-g", "--glob", "globs", multiple=True, metavar="GLOB", help="Only these files; ! excludes."
)
@_switch("--hidden", help="Also search hidden files and folders.")
@_switch("--no-ignore", "ignored", help="Also search what git ignores.")
@_switch("-L", "--follow", help="Follow symlinks.")
@_switch("-a", "--binary", help="Also search binary files (those with a NUL byte).")
@_switch("--large", help="Also search files over the size limit.")
@_switch("--any-encoding", help="Also read UTF-16 without a BOM, and legacy encodings.")
@_switch("--all", "everything", help="Search everything: all of the six above.")
@_switch("--sections", help="Rank the sections of Markdown files by the pattern's words.")
@click.option(
    "--limit",
    type=click.IntRange(0),
    metavar="N",
    help=f"Show N hits, and count them all.  [default: {DEFAULT_LIMIT}, or 20 sections]",
)
@_switch("--no-limit", help="Show every hit.")
@_switch("--skipped", help="List the skipped files, with the rule that ignores each.")
@click.option(
    "--engine", type=click.Choice(["auto", "ripgrep", "builtin"]), help="Override the setting."
)
@json_option
def search(
    everything: bool,
    limit: int | None,
    no_limit: bool,
    skipped: bool,
    engine: Literal["auto", "ripgrep", "builtin"] | None,
    as_json: bool,
    **fields: Any,
) -> None:
    """Search files, and say how many were searched.

    PATTERN is a case-sensitive regex unless told otherwise. With no hits, the skipped files and
    looser readings of the pattern are tried, and the command that gets any hits there is printed.
    """
    project = current_project()
    settings = project.settings.search
    if engine:
        settings = replace(settings, engine=engine)
    if everything:
        fields |= dict.fromkeys(EVERYTHING, True)
    if limit is None and not no_limit:
        limit = 20 if fields["sections"] else DEFAULT_LIMIT
    request = Request(limit=limit, **fields)

    if request.sections:
        from truthdeck.core.search.markdown.sections import search_sections

        result = search_sections(project.start, request, settings)
    else:
        from truthdeck.core.search import run
        from truthdeck.core.search.matching.pattern import compile_pattern

        pattern = compile_pattern(request)
        stream = None if as_json else lambda hits, _: _say_lines(hits, pattern)
        result = run.search(project.start, request, settings, on_progress=stream)

    result = replace(result, problems=(*project.settings_problems, *result.problems))
    if as_json:
        listed = {"skipped_files": _skipped_json(result)} if skipped else {}
        say_json(result.to_json() | listed, result.scope, result.problems)
    else:
        _say_result(result, skipped)
    gave_up = "gave up on the pattern" if skip_reasons.TOO_SLOW in result.scope.reasons else ""
    if (cause := result.stopped or gave_up) and not result.scope.hits:
        remedy = "narrow the path, simplify the pattern, or raise search.timeout_seconds"
        say_error(f"{cause}; {remedy}")
        raise click.exceptions.Exit(2)
    finish(result.scope.hits > 0)


def _say_lines(hits: Sequence[Hit], pattern: Pattern) -> None:
    if hits and not sys.stdout.isatty():
        lines = (f"{_one_row(hit.path)}:{hit.line}:{hit.text}" for hit in hits)
        say("\n".join(lines))
        return
    for hit in hits:
        parts, seen = [], 0
        for start, end in pattern.spans(hit.text):
            parts += [hit.text[seen:start], styled(hit.text[start:end], "red", bold=True)]
            seen = end
        say(*_place(hit), *parts, hit.text[seen:])


def _one_row(path: str) -> str:
    return path.replace("\n", "␊")


def _place(hit: Hit) -> list[str]:
    return [styled(_one_row(hit.path), "magenta"), ":", styled(str(hit.line), "green"), ":"]


def _say_result(result: Result, skipped: bool) -> None:
    for section in result.hits:
        say(*_place(section), " ", styled(section.heading or "(before any heading)", bold=True))
        say("    ", section.text)
    for reason, path, rule in result.skipped_files() if skipped else ():
        say(styled(f"{reason}: ", dim=True), _one_row(path), f"  ({rule})" if rule else "")
    if result.scope.searched and not (result.scope.hits or result.stopped):
        say(f"No hits in the {result.scope.unit} that were searched.")
    for warning in result.warnings():
        say(styled(f"! {warning}", "yellow", bold=True))
    for lead in result.elsewhere:
        say(styled(f"→ {lead.summary()}", "cyan", bold=True))
        for path in lead.paths[:_PATHS_OF_A_LEAD]:
            say("    ", _one_row(path))
        if lead.files > _PATHS_OF_A_LEAD:
            say(f"    and {lead.files - _PATHS_OF_A_LEAD:,} more files")
        say("  ", styled(lead.rerun, bold=True))
    for sentence in result.probe.sentences() if result.probe else ():
        say(sentence)
    if 0 < result.scope.shown < result.scope.hits and not result.stopped:
        say(styled("Add --no-limit to show the rest.", dim=True))
    say_scope(result.scope, result.problems)


def _skipped_json(result: Result) -> list[dict[str, object]]:
    return [
        {
            "path": legible(path),
            "reason": reason,
            "rule": rule and {"path": rule.source, "line": rule.line, "text": rule.text},
        }
        for reason, path, rule in result.skipped_files()
    ]
