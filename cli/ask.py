"""`truthdeck ask`: one question about your tables, truths, commitments or files."""

from __future__ import annotations

from contextlib import ExitStack, closing
from datetime import datetime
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
from truthdeck.core.errors import FileError, TruthdeckError
from truthdeck.core.text import one_line, printable

if TYPE_CHECKING:
    from truthdeck.core.chat.answer import Answer, Cell, Result
    from truthdeck.core.chat.sources import Sources
    from truthdeck.core.workspace.project import Project

_WIDEST_CELL = 72


@click.command()
@click.argument("question", nargs=-1, required=True)
@click.option("--data", multiple=True, type=click.Path(), help="A table to ask about. Repeatable.")
@click.option(
    "--today", type=click.DateTime(["%Y-%m-%d"]), metavar="YYYY-MM-DD", help="Take this as today."
)
@click.option("--model", metavar="NAME|PATH|URL|none", help="[default: the active model]")
@json_option
@click.pass_context
def ask(
    context: click.Context,
    question: tuple[str, ...],
    data: tuple[str, ...],
    today: datetime | None,
    model: str | None,
    as_json: bool,
) -> None:
    """Answer one question from your tables, truths, commitments or files.

    QUESTION may also be one SQL SELECT over your tables. Exits 1 if the question is asked back
    or refused.
    """
    from truthdeck.core.chat.conversation import Conversation
    from truthdeck.core.evaluation.active import choose

    outer = context.find_root().params
    project = current_project()
    sources = _sources(project, (*outer.get("data", ()), *data))
    named = model or outer.get("model")
    choice = choose(named)
    advice = choice.advice
    with ExitStack() as stack:
        opened = None
        if choice.has_model:
            from truthdeck.cli.progress import progress_shown
            from truthdeck.core.models.catalogue import CATALOGUE
            from truthdeck.core.models.load import missing, open_model

            cause = missing(choice.spec)
            if cause and (named or choice.promoted):
                raise TruthdeckError(f"{cause}. `--model none` answers without a model")
            if cause:
                advice = cause
            else:
                progress = stack.enter_context(progress_shown())
                opened = stack.enter_context(
                    closing(open_model(choice.spec, progress, cached=True))
                )
                if named and named not in CATALOGUE:
                    _ = opened.traits  # Starts it, so a damaged file or a dead server is reported.
        conversation = Conversation(
            sources,
            opened,
            today.date() if today else None,
            gated=choice.gated,
            model_words=choice.model_words,
            trust_sql=choice.trust_sql,
        )
        answer = conversation.answer(" ".join(question))
        if not as_json:
            _say_results(answer)
        # A question that code read whole is not kept waiting for a model to load.
        if answer.route == "model":
            answer = conversation.worded(answer)
    problems = (*project.settings_problems, *choice.problems, *answer.problems)
    if as_json:
        say_json(answer.to_json(), answer.scope, problems)
    else:
        _say_answer(answer, advice)
        say_scope(answer.scope, problems)
    finish(answer.status == "answered")


def _sources(project: Project, data: tuple[str, ...]) -> Sources:
    from truthdeck.core.chat.sources import Sources
    from truthdeck.core.tables.catalog import Catalog

    tables = Catalog(
        project.root, project.settings, data, with_configured=not data, start=project.start
    ).load()
    if data and tables.problems and not tables.tables:
        first = tables.problems[0]
        raise FileError(project.root / first.path, first.message, first.line)
    return Sources(
        root=project.root,
        settings=project.settings,
        library=project.library,
        board=project.board,
        tables=lambda: tables,
    )


def _say_results(answer: Answer) -> None:
    for result in answer.calls:
        say(styled(f"→ {result.understood}", "cyan"))
        _say_rows(result)
        for note in result.notes:
            say(styled(f"! {note}", "yellow"))
        if result is not answer.calls[-1]:
            say_scope(result.scope)
        say()


def _say_answer(answer: Answer, advice: str) -> None:
    say(styled(answer.answer, bold=True))
    for choice in answer.choices:
        say(f"  - {choice.label}")
        if choice.call and choice.call.tool == "sql":
            say(styled(f"    {choice.call.arguments['select']}", "cyan"))
    for ambiguity in (each for result in answer.calls for each in result.ambiguities):
        say(styled(f"? {ambiguity.question} Run `truthdeck data answer` to say.", "yellow"))
    if advice and answer.status != "answered":
        say(styled(advice, dim=True))
    withheld = [f"the model's draft was withheld: {answer.withheld}"] if answer.withheld else []
    if remarks := [*answer.labels, *withheld]:
        say(styled(" · ".join(remarks), dim=True))


def _say_rows(result: Result) -> None:
    from rich.cells import cell_len

    units = result.units
    head = [
        f"{n} ({u})" if u and u not in n else n for n, u in zip(result.columns, units, strict=True)
    ]
    lines = [list(map(_cell, head, units)), *(list(map(_cell, row, units)) for row in result.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines if result.rows else ():
        gaps = (" " * (width - cell_len(text)) for text, width in zip(line, widths, strict=True))
        cells = (t + g if u is None else g + t for t, g, u in zip(line, gaps, units, strict=True))
        say(styled(f"  {'  '.join(cells)}".rstrip(), dim=line is lines[0]))


def _cell(value: Cell, unit: str | None) -> str:
    from truthdeck.core.tables.query.result import NO_LABEL, figure

    if value is None:
        return NO_LABEL if unit is None else "–"
    if unit is not None and isinstance(value, int | float):
        return figure(value)
    text = printable(one_line(str(value)))
    return text if len(text) <= _WIDEST_CELL else text[: _WIDEST_CELL - 1] + "…"
