"""Repeat an agent's content search, including the files that it skipped."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from truthdeck.core.hooks.searches.agent_search import AgentSearch
from truthdeck.core.hooks.searches.outcome import Lead, Outcome
from truthdeck.core.search.request import Request
from truthdeck.core.search.result import Result
from truthdeck.core.search.run import search as run_search
from truthdeck.core.settings import SearchSettings
from truthdeck.core.truths.git import git

_ESCAPED_BAR = r"(?<!\\)((?:\\\\)*)\\\|"


def search_contents(
    root: Path, search: AgentSearch, request: Request, settings: SearchSettings
) -> Outcome:
    result = run_search(root, request, settings)
    outcome = Outcome(
        searched=result.scope.searched,
        complete=not result.stopped,
        hits=_hits_by_file(result),
        looked_further=bool(result.probe and result.probe.finished),
    )
    for group in result.skipped:
        outcome.skipped[group.barriers] += len(group.names)
    for lead in result.elsewhere:
        outcome.leads.append(Lead(lead.hits, lead.wording, [*lead.paths], lead.files, lead.reason))
    if search.tracked_only:
        _set_untracked_aside(root, request, outcome)
    if not (outcome.hits or outcome.leads or request.literal or result.stopped):
        outcome.leads += _as_alternatives(root, search, request, settings)
    return outcome


def lead_of(hits: dict[str, int], wording: str) -> Lead:
    return Lead(sum(hits.values()), wording, sorted(hits), len(hits))


def _hits_by_file(result: Result) -> dict[str, int]:
    return dict(Counter(hit.path for hit in result.hits))


def _set_untracked_aside(root: Path, request: Request, outcome: Outcome) -> None:
    """`git grep` skips the files that git does not track."""
    wanted = [glob for glob in request.globs if glob.startswith("*")] or request.paths
    excluded = [f":!{glob[1:]}" for glob in request.globs if glob.startswith("!")]
    command = ("--no-literal-pathspecs", "ls-files", "-z", "--others", "--exclude-standard", "--")
    untracked = git(root, *command, *wanted, *excluded).split("\0")[:-1]
    if count := min(len(untracked), outcome.searched):
        outcome.searched -= count
        outcome.skipped[frozenset({"untracked"})] = count
    if hits := {path: outcome.hits.pop(path) for path in untracked if path in outcome.hits}:
        outcome.leads.append(lead_of(hits, "in untracked files"))


def _as_alternatives(
    root: Path, search: AgentSearch, request: Request, settings: SearchSettings
) -> list[Lead]:
    r"""Agents mix up `a|b` and `a\|b`, each of which is plain text in the other's syntax."""
    pattern = re.sub(_ESCAPED_BAR, r"\1|", request.pattern)
    if pattern == request.pattern or re.search(r"(^|[|(])\s*\||\|\s*($|\))| \| ", pattern):
        return []
    hits = _hits_by_file(run_search(root, replace(request, pattern=pattern), settings, probe=False))
    bar = r"\|" if r"\|" in "".join(search.written) else "|"
    return [lead_of(hits, f"if `{bar}` means 'or', which it does not here")] if hits else []
