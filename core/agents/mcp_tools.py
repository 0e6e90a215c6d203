"""The MCP tools. Agents read their docstrings as the tools' descriptions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from truthdeck.core.agents.mcp_replies import Reply, without_empty
from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.query import IN_CONFLICT, Filter, Selection, select
from truthdeck.core.board.state import Board
from truthdeck.core.boundary.outside import is_inside
from truthdeck.core.crosscheck import crosscheck
from truthdeck.core.errors import Problem, TruthdeckError
from truthdeck.core.scope import Scope
from truthdeck.core.search.markdown.sections import search_sections
from truthdeck.core.search.request import EVERYTHING, Request
from truthdeck.core.search.result import Lead, Result
from truthdeck.core.search.run import search as search_lines
from truthdeck.core.tables.catalog import Catalog, Tables
from truthdeck.core.tables.query.plan import Query
from truthdeck.core.text import counted
from truthdeck.core.truths.editing.operations import add_truth
from truthdeck.core.truths.health.report import Health, check
from truthdeck.core.truths.registry.library import Library, Truth
from truthdeck.core.truths.search import run as truths
from truthdeck.core.workspace.agent_project import AgentProject

Limit = Annotated[int, Field(ge=1, le=200)]
Option = Literal[
    "all", "hidden", "ignored", "follow", "binary", "large", "any_encoding", "any_form", "wrapped"
]

_PROBLEMS_SHOWN = 10
_ROWS_SHOWN = 200
_BRIEF_FIELDS = ("id", "status", "statement", "agent_guidance", "pins", "superseded_by", "notes")


class Tools:
    """Each call sees the files and settings as they are then. Calls must not overlap."""

    def __init__(self, project: AgentProject) -> None:
        self._project = project

    def reading(self) -> list[Callable[..., Reply]]:
        tools: list[Callable[..., Reply]] = [
            self.search_truths,
            self.show_truth,
            self.truths_for_path,
            self.board,
            self.conflicts,
            self.search_files,
            self.search_sections,
        ]
        if any(source.share_with_agents for source in self._project.settings.data):
            tools += [self.describe_tables, self.query_table]
        return tools

    def writing(self) -> list[Callable[..., Reply]]:
        return [self.propose_truth] if self._project.settings.agents.propose_truths else []

    def search_truths(
        self,
        query: str = "",
        status: Literal["current", "tentative", "deprecated"] | None = None,
        tag: str | None = None,
        mode: truths.Mode = "words",
        limit: Limit = 20,
    ) -> Reply:
        """Find the project's verified statements, best first. An empty query lists them.

        mode: `words` needs every word, `any` takes a question, `exact` a phrase, and `similar`
        allows for typos.
        """
        filters = truths.Filters(statuses=[status] if status else [], tags=[tag] if tag else [])
        found = truths.search(self._library(), query, filters, mode=mode, limit=limit)
        listed = [
            _brief(truth) | ({"match": "similar"} if truth.key in found.similar else {})
            for truth in found.truths
        ]
        return self._reply({"truths": listed, "hint": found.hint}, found.scope, found.problems)

    def show_truth(self, id: str) -> Reply:
        """One truth in full, with its rationale, evidence, last verification and findings."""
        library = self._library()
        found = truths.show(library, id)
        health = check(library, self._project.settings, date.today(), only=found.truths)
        whole = [without_empty(truth.to_json()) | _state(truth, health) for truth in found.truths]
        return self._reply({"truths": whole, "hint": found.hint}, found.scope, found.problems)

    def truths_for_path(self, path: str) -> Reply:
        """The truths that apply to a file or folder, and whether they hold now.

        Call it before you edit a file, which need not exist yet. `holds` is true if the truth's
        checks pass, false if a check fails or its evidence is broken, and otherwise null.
        """
        library, place = self._library(), self._project.start / path
        if "\0" in path or not is_inside(library.root, place):
            raise TruthdeckError(f"{path} is outside the project's files; name a path inside")
        filters = truths.Filters(paths=[str(place)], statuses=["current", "tentative"])
        found = truths.search(library, filters=filters)
        health = check(library, self._project.settings, date.today(), only=found.truths)
        hint = "no truth's evidence or checks cover this path; `search_truths` finds general ones"
        body = {
            "truths": [_brief(truth) | _state(truth, health) for truth in found.truths],
            "hint": "" if found.truths else hint,
        }
        return self._reply(body, found.scope, found.problems)

    def board(self, text: str = "", include_ended: bool = False, limit: Limit = 50) -> Reply:
        """The commitments that bind you, oldest first, with what backs each, and open conflicts.

        `text` keeps those that hold all of its words. A limit keeps the newest.
        """
        wanted = Filter(text=text, status=() if include_ended else ("live",))
        return self._board_reply(select(self._board(), wanted, limit))

    def conflicts(self, limit: Limit = 50) -> Reply:
        """Commitments that contradict each other or a truth. Ask the user to settle them."""
        board = self._board()
        selection = select(board, Filter(mark=IN_CONFLICT), limit)
        found = crosscheck(board, self._project.library())
        against = [
            {**each.to_json(), "claim": each.commitment.claim, "statement": each.truth.statement}
            for each in found[:limit]
        ]
        note = f"{len(against):,} of {counted(len(found), 'contradiction')} of a truth listed"
        selection = replace(selection, scope=_noted(selection.scope, (note,)))
        return self._board_reply(selection, contradictions=against)

    def search_files(
        self,
        pattern: str,
        path: str = "",
        glob: str = "",
        literal: bool = False,
        ignore_case: bool = False,
        word: bool = False,
        options: Sequence[Option] = (),
        limit: Limit = 40,
    ) -> Reply:
        """Search the project's files for a regex, line by line.

        Read `scope` before you trust a result. On zero hits, `elsewhere` says where the pattern
        does occur; call again with its `retry` arguments. `options` add more files or more
        spellings; `all` adds every file. Private tables and secret files such as `.env` are never
        read, and are counted as `withheld`.
        """
        named = (
            name for option in options for name in (EVERYTHING if option == "all" else [option])
        )
        switches: dict[str, Any] = dict.fromkeys(named, True)
        request = Request(pattern, literal=literal, ignore_case=ignore_case, word=word, **switches)
        return self._search(search_lines, request, path, glob, limit)

    def search_sections(self, query: str, path: str = "", limit: Limit = 10) -> Reply:
        """Rank the sections of Markdown files (decision records, patterns, notes) by words."""
        return self._search(search_sections, Request(query, sections=True), path, "", limit)

    def describe_tables(self, table: str = "") -> Reply:
        """The tables that the user has shared with agents, or one of them, with their columns."""
        tables, notes = self._tables()
        if table:
            tables = replace(tables, tables=(tables.table(table),))
        return self._reply(tables.to_json(), _noted(tables.scope, notes), tables.problems)

    def query_table(self, query: Query) -> Reply:
        """Sum, count, group, rank or compare over a shared table. Copy the figures exactly."""
        tables, notes = self._tables()
        result = tables.run(query, date.today())
        result = replace(result, rows=result.rows[:_ROWS_SHOWN])
        scope = replace(result.scope, shown=min(result.scope.shown, _ROWS_SHOWN))
        body = {**result.to_json(), "warnings": list(result.warnings)}
        return self._reply(body, _noted(scope, notes), tables.problems)

    def propose_truth(
        self,
        statement: str,
        rationale: str = "",
        evidence: Sequence[str] = (),
        tags: Sequence[str] = (),
        registry: str | None = None,
    ) -> Reply:
        """Add a tentative truth for the user to review. Give evidence as `path` or `path:line`."""
        library = self._library()
        if not self._project.settings.agents.propose_truths:
            raise TruthdeckError("the user has switched proposals off")
        fields = {
            "status": "tentative",
            "statement": statement,
            "rationale": rationale,
            "source": "Proposed by an agent",
            "evidence": list(evidence),
            "tags": list(tags),
        }
        added = add_truth(library, fields, registry=registry)
        body = {"truths": [_brief(added.truth)], "warnings": list(added.warnings)}
        return self._reply(body, self._project.library().scope_of(1), ())

    def _refresh(self) -> AgentProject:
        self._project.rediscover()
        return self._project

    def _library(self) -> Library:
        return self._refresh().library()

    def _board(self) -> Board:
        return self._refresh().board()

    @cached_property
    def _catalog(self) -> Catalog:
        return Catalog(self._project.root, self._project.settings)

    def _tables(self) -> tuple[Tables, tuple[str, ...]]:
        self._catalog.settings = self._refresh().view.shared_settings()
        kept_back = len(self._project.settings.data) - len(self._catalog.settings.data)
        note = f"left out {counted(kept_back, 'source')}: not shared, or outside the project folder"
        return self._catalog.load(), (note,) if kept_back else ()

    def _search(
        self, search: Callable[..., Result], request: Request, path: str, glob: str, limit: int
    ) -> Reply:
        project = self._refresh()
        paths, globs = (path,) if path else (), (glob,) if glob else ()
        request = project.confine(replace(request, paths=paths, globs=globs, limit=limit))
        result = search(project.start, request, project.settings.search)
        probed = result.probe.sentences() if result.probe else []
        body = {
            "hits": [hit.to_json() for hit in result.hits],
            "elsewhere": [_lead(lead) for lead in result.elsewhere],
            "advice": " ".join((*result.warnings(), *probed)),
        }
        return self._reply(body, result.scope, result.problems)

    def _board_reply(self, selection: Selection, **more: object) -> Reply:
        board = selection.board
        body = {
            "commitments": [_commitment(board, each) for each in selection.commitments],
            "conflicts": [conflict.to_json() for conflict in selection.conflicts],
            "alarms": [str(alarm) for alarm in board.alarms],
            **more,
        }
        return self._reply(body, selection.scope, selection.problems)

    def _reply(self, body: Mapping[str, object], scope: Scope, found: Iterable[Problem]) -> Reply:
        problems = [*self._project.problems, *found]
        if (unlisted := len(problems) - _PROBLEMS_SHOWN) > 0:
            scope = _noted(scope, (f"{counted(unlisted, 'more problem')} not listed",))
        return {
            **{key: value for key, value in body.items() if value != ""},
            "scope": replace(scope, details={}).to_json(),
            "problems": [problem.to_json() for problem in problems[:_PROBLEMS_SHOWN]],
        }


def _noted(scope: Scope, notes: tuple[str, ...]) -> Scope:
    return replace(scope, notes=(*scope.notes, *notes))


def _state(truth: Truth, health: Health) -> Reply:
    findings = health.by_truth.get(truth.key, [])
    is_broken = any(each.kind in ("failed_check", "broken_evidence") for each in findings)
    proofs = health.proofs.get(truth.key)
    is_proven = bool(proofs and all(proof.holds for proof in proofs))
    return {
        "holds": False if is_broken else is_proven or None,
        "findings": [without_empty(each.to_json()) for each in findings],
    }


def _brief(truth: Truth) -> Reply:
    whole = truth.to_json()
    return without_empty({name: whole[name] for name in _BRIEF_FIELDS})


def _lead(lead: Lead) -> Reply:
    """A lead with tool arguments in place of a shell command, which would not be confined."""
    request, switches = lead.request, lead.request.switches()
    options = [name for name in switches if name in get_args(Option)]
    retry = {
        "pattern": request.pattern,
        "path": "".join(request.paths),
        "glob": "".join(request.globs),
        "options": options,
        **{name: True for name in switches if name not in options},
    }
    found = {"reason": lead.reason, "hits": lead.hits, "paths": list(lead.paths)}
    return {**found, "tool": "search_files", "retry": without_empty(retry)}


def _commitment(board: Board, commitment: Commitment) -> Reply:
    return without_empty(
        {
            "id": commitment.id,
            "store": commitment.store if len(board.stores) > 1 else None,
            "status": commitment.status,
            "claim": commitment.claim,
            "source": commitment.source,
            "pins": dict(commitment.pins),
            "marks": list(board.store_of(commitment).marks(commitment)),
        }
    )
