"""Find and read the files that state a project's rules and decisions."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.boundary.outside import is_inside
from truthdeck.core.errors import FileError, Problem
from truthdeck.core.files.decoding import read_text
from truthdeck.core.text import relative
from truthdeck.core.truths.importing import decisions
from truthdeck.core.truths.importing.document import Document, Rule, parse_document
from truthdeck.core.truths.importing.rules import rules_in
from truthdeck.core.truths.paths.coverage import Coverage
from truthdeck.core.truths.rendering.markdown import MARK

_RULE_FILE = re.compile(
    r"/(?:AGENTS?|CLAUDE|GEMINI|QWEN|WARP|CRUSH|CONVENTIONS)(?:\.override)?\.md$"
    r"|/(?:agents|claude|gemini)\.md$(?<!docs/agents.md)(?<!docs/claude.md)(?<!docs/gemini.md)"
    r"|/\.(?:cursor|windsurf|cline|roo)?rules$|\.mdc$|[/.](?:copilot-|\w+\.)instructions\.md$"
    r"|/\.(?:\w+/(?:rules|steering)|clinerules)/.*\.md$|/\.junie/guidelines\.md$"
)
_RECORD_FILE = re.compile(
    r"/(?:adrs?|[\w-]*decisions|[\w-]*decision[-_](?:records?|log))/.*\.(?:mdx?|markdown)$"
    r"|/adr[-_]?\d[^/]*\.md$",
    re.I,
)
_OTHERS_CODE = re.compile(r"/(?:node_modules|vendor|third[-_]party|site-packages|venv)/")
# The folder that a file governs is the one above these.
_HOLDER = re.compile(r"(?:^|/)(?:\.[^/]+|docs?|adrs?|decisions|rules)/.*|/?[^/]*$")
_INCLUDE = re.compile(r"(?<!\S)@([\w./-]+\.md)\b")


@dataclass
class Source:
    path: Path
    name: str
    """From the project folder."""
    document: Document = field(default_factory=Document)
    is_record: bool = False
    left_out: str | None = None
    problem: Problem | None = None

    @property
    def folder(self) -> str:
        """The folder that its rules apply to, from the project folder."""
        return _HOLDER.sub("", self.name, count=1) or "."

    def rules(self) -> Iterable[Rule]:
        if self.left_out:
            return ()
        return (decisions.decisions_in if self.is_record else rules_in)(self.document)


def source_files(coverage: Coverage, folder: Path) -> list[Path]:
    """The rule files and decision records under a folder, without those that git ignores."""
    listing = coverage.files.listing((str(folder), ""))
    return [
        Path(file)
        for file in sorted([*listing.files, *listing.skipped], key=lambda f: (f.count("/"), f))
        if _RULE_FILE.search(name := file[len(coverage.root) :]) or _RECORD_FILE.search(name)
        if not _OTHERS_CODE.search(file[len(str(folder)) :])
    ]


def read_sources(coverage: Coverage, paths: Sequence[Path]) -> list[Source]:
    """Read the named files, the sources under the named folders, and the files they include."""
    root, waiting = Path(coverage.root), []
    for path in paths:
        if not path.exists():
            raise FileError(path, "there is no such file or folder")
        if not is_inside(root, path):
            raise FileError(path, "is outside the project; copy it into the project first")
        waiting += source_files(coverage, path) if path.is_dir() else [path]
    sources: dict[str, Source] = {}
    # Where CLAUDE.md is a link to AGENTS.md, the file itself is the one to cite.
    waiting.sort(key=Path.is_symlink)
    for path in waiting:
        if (real := os.path.realpath(path)) not in sources:
            source = sources[real] = _read(path, root)
            for passage in (e for top in source.document.passages for e in top.with_items()):
                included = (path.parent / name for name in _INCLUDE.findall(passage.text))
                waiting += (Path(os.path.normpath(file)) for file in included if file.is_file())
    _leave_out_superseded([source for source in sources.values() if source.is_record])
    return list(sources.values())


def _read(path: Path, root: Path) -> Source:
    source = Source(path, relative(path, root))
    if not is_inside(root, path):
        source.left_out = "outside the project"
        return source
    try:
        text = read_text(path, limits.RULE_FILE_BYTES).text
    except FileError as error:
        source.left_out, source.problem = "unreadable", error.problem(root)
        return source
    source.document = parse_document(text)
    if text.startswith(MARK):
        source.left_out = "generated"
    elif not _RULE_FILE.search(f"/{source.name}"):
        is_index = path.stem.lower() in ("index", "readme")
        source.is_record = not is_index and decisions.has_decision(source.document)
        if re.search(r"(?i)^(?:\W|\d|adr)*template", path.name):
            source.left_out = "template"
        elif source.is_record:
            source.left_out = decisions.why_left_out(source.document)
        elif _RECORD_FILE.search(f"/{source.name}"):
            source.left_out = "without a decision"
    return source


def _leave_out_superseded(records: Sequence[Source]) -> None:
    replaced = {
        (record.path.parent, number)
        for record in records
        if record.left_out != "not accepted"
        for number in decisions.superseded_numbers(record.document)
    }
    for record in records:
        number = re.search(r"\d+", record.path.name)
        if number and (record.path.parent, int(number[0])) in replaced:
            record.left_out = "superseded"
