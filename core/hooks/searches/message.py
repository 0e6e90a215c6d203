"""Tell the agent what its empty search covered, and where the matches are that it missed."""

import os
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.hooks.searches.agent_search import AgentSearch
from truthdeck.core.hooks.searches.commands import shell_searches
from truthdeck.core.hooks.searches.contents import lead_of, search_contents
from truthdeck.core.hooks.searches.names import search_names
from truthdeck.core.hooks.searches.outcome import Outcome
from truthdeck.core.hooks.searches.tools import tool_search
from truthdeck.core.hooks.session import Session
from truthdeck.core.hooks.shell import Unsure
from truthdeck.core.search.files.skip_reasons import GLOB
from truthdeck.core.search.request import Request
from truthdeck.core.text import one_line, printable

_STEP_SECONDS = 1.5
"""For the search, and again for the second look. No further search starts after this long."""
_MOST_LEADS = 3
_NAMED_PATHS = 3


def report_empty_search(session: Session) -> None:
    event, deadline = session.event, time.monotonic() + _STEP_SECONDS
    try:
        searches = shell_searches(event) if event.action == "shell" else [tool_search(event)]
    except Unsure:
        return
    for search in searches:
        try:
            _report(session, search)
        except (Unsure, TruthdeckError):  # A pattern that we cannot read, or broken settings.
            continue
        if time.monotonic() > deadline:
            return


def _report(session: Session, search: AgentSearch) -> None:
    paths, unsearched = _paths(session, search)
    request = _request(session, search, paths)
    outcome = _repeat(session, search, request) if paths else Outcome()
    if outcome.hits:
        if not search.shows_hits:
            return
        outcome.leads.insert(
            0, lead_of(outcome.hits, "in files that it skipped for an unknown reason")
        )
    what = f"{search.tool} `{_short(' | '.join(search.written) or '*')}`"
    where = f" in {', '.join(_listed(paths))}" if paths not in ([], ["."]) else ""
    extent, *notes = _scope(search, outcome)
    scope = "; ".join([extent, *notes, *_listed(unsearched)])
    said = printable(f"truthdeck: {what} found nothing{where}: {scope}. {_leads(outcome)}".strip())
    session.tell(one_line(said))
    # A match in a file that the agent chose to leave out does not make its zero false.
    missed = [lead for lead in outcome.leads if GLOB not in lead.reason or not outcome.searched]
    repeated = {
        "tool": search.tool,
        "pattern": search.names[0] if search.names else search.pattern,
        "names": bool(search.names),
        "paths": request.paths,
        "globs": request.globs,
        "switches": request.switches(),
        "searched": outcome.searched,
        "present": outcome.present,
    }
    text = f"{what} missed {missed[0].summary}; {extent}" if missed else f"{what}: {extent}"
    text = "; ".join([text, *unsearched[:1]])
    session.log("search", text, said=said, search=repeated, false_zero=bool(missed))


def _paths(session: Session, search: AgentSearch) -> tuple[list[str], list[str]]:
    """The paths to search from the project folder, and a note for each that the tool could not."""
    paths, unsearched = [], []
    for given in search.paths:
        path = os.path.realpath(os.path.join(search.folder, os.path.expanduser(given)))
        if session.view.hides(path):
            raise Unsure
        if not os.path.exists(path):
            unsearched.append(f"{session.name(path)} does not exist")
        elif os.path.isdir(path) and not search.recursive:
            unsearched.append(f"{session.name(path)} is a folder, which needs -r")
        else:
            paths.append(session.name(path))
    return paths, unsearched


def _request(session: Session, search: AgentSearch, paths: list[str]) -> Request:
    switches: dict[str, Any] = dict.fromkeys(search.switches, True)
    folder = session.name(os.path.realpath(search.folder))
    return Request(
        search.pattern,
        paths=() if paths == ["."] else tuple(paths),
        globs=tuple(_from_project_folder(glob, folder) for glob in search.globs),
        ignore_files=search.ignore_files,
        confined=True,
        withheld=session.view.withheld().union(map(Path, session.index.withheld)),
        withhold_secrets=session.view.withholds_secrets,
        **switches,
    )


def _from_project_folder(glob: str, folder: str) -> str:
    """A glob with a slash inside starts at the folder in which the tool ran."""
    sign, body = ("!", glob[1:]) if glob.startswith("!") else ("", glob)
    if folder == "." or "/" not in body.rstrip("/") or body.startswith("**/"):
        return glob
    return f"{sign}{folder}/{body.removeprefix('./').lstrip('/')}"


def _repeat(session: Session, search: AgentSearch, request: Request) -> Outcome:
    root, own = Path(session.root), session.view.settings.search
    if search.names:
        return search_names(root, search, request, _STEP_SECONDS)
    seconds = min(own.probe_seconds, _STEP_SECONDS)
    settings = replace(own, timeout_seconds=_STEP_SECONDS, probe_seconds=seconds)
    return search_contents(root, search, request, settings)


def _scope(search: AgentSearch, outcome: Outcome) -> list[str]:
    """The denominator, and then what qualifies it.

    Files that the tool may have skipped count as searched, unless a match among them disproves it.
    """
    proven = {lead.reason for lead in outcome.leads}
    counts = {k: outcome.count_as_searched(k) for k in search.unknown if k not in proven}
    doubts = " and ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
    searched = f"{'up to ' if doubts else ''}{outcome.searched:,}"
    present = f"{'' if outcome.complete else 'at least '}{outcome.present:,}"
    parts = [f"{searched} of {present} files searched"]
    if skipped := outcome.describe_skipped():
        parts.append(f"skipped {skipped}")
    if doubts:
        parts.append(f"it is not known whether {search.tool} skipped the {doubts}")
    if not outcome.complete:
        parts.append("truthdeck ran out of time, so the counts are partial")
    return parts


def _leads(outcome: Outcome) -> str:
    if outcome.leads:
        return f"A second look found {'; '.join(map(str, outcome.leads[:_MOST_LEADS]))}."
    if outcome.looked_further:
        return "A second look found nothing either."
    return "A second look did not finish." if outcome.present else ""


def _listed(items: list[str]) -> list[str]:
    more = len(items) - _NAMED_PATHS
    return [*map(_short, items[:_NAMED_PATHS]), *([f"and {more:,} more"] if more > 0 else [])]


def _short(text: str) -> str:
    return text if len(text) <= 150 else text[:150] + "…"
