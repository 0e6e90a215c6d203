"""`truthdeck doctor`: explain the set-up."""

from dataclasses import asdict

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
from truthdeck.core.scope import Scope

_MARKS = {"ok": ("✓", "green"), "note": ("○", "yellow"), "fault": ("✗", "red")}
_TOPIC_WIDTH = 12


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Explain the set-up, with a fix for each fault. Exits 1 if there is one."""
    from truthdeck.core.agents.connection_checks import Check
    from truthdeck.core.agents.doctor import checkup
    from truthdeck.tui.keymap import read_keymap
    from truthdeck.tui.themes import load_themes

    project = current_project()
    library, board = project.library(), project.board()
    root, settings = project.root, project.settings
    invalid = [*project.problems, *read_keymap(root, settings)[1], *load_themes(root, settings)[1]]
    checks = checkup(project, library, board)
    checks += [Check("settings", "fault", str(problem), "fix that line") for problem in invalid]
    faults = sum(check.state == "fault" for check in checks)
    scope = Scope(
        unit="checks",
        searched=len(checks),
        hits=faults,
        shown=faults,
        notes=project.layout.notes,
        verb="run",
        hit="fault",
    )
    if as_json:
        problems = (*invalid, *library.problems, *board.problems)
        say_json({"checks": [asdict(check) for check in checks]}, scope, problems)
    else:
        for check in checks:
            mark = styled(*_MARKS[check.state])
            say(mark, " ", styled(check.topic.ljust(_TOPIC_WIDTH), bold=True), check.detail)
            if check.remedy:
                say(" " * (_TOPIC_WIDTH + 2), styled(f"→ {check.remedy}", dim=True))
        say_scope(scope, board.problems)
    finish(not faults)
