"""The rows of the list: advice on missing hits, then the hits under their files."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from textual.content import Content

from truthdeck.core.search.hits import Hit
from truthdeck.core.search.markdown.fts_index import marked_spans
from truthdeck.core.search.matching.pattern import Pattern, Span
from truthdeck.core.search.result import Lead, Result
from truthdeck.core.text import counted
from truthdeck.tui.text import ACCENT, INFO, KEY, MUTED, WARN, marked, spread, text
from truthdeck.tui.widgets.rows import RowList

_PATHS_OF_A_LEAD = 4
_NUMBER_WIDTH = 5


class File(NamedTuple):
    path: str
    listed: int


class BestLine(NamedTuple):
    """The line of a section that matches best, under its heading."""

    of: Hit


class SkippedFile(NamedTuple):
    """A skipped file that has hits."""

    path: str


Row = File | Hit | BestLine | Lead | SkippedFile | Content


class Rows(RowList[Row]):
    def __init__(self, draw: Callable[[Row, int], Content], rewrap: Callable[[], None]) -> None:
        super().__init__(draw, _key, selectable=lambda row: isinstance(row, Hit | Lead))
        self._rewrap = rewrap

    def on_resize(self) -> None:
        """Advice is wrapped for one width, so wrap it again."""
        if any(isinstance(row, Content) for row in self.items[:1]):
            self._rewrap()


def _key(row: Row) -> Hashable:
    if isinstance(row, Hit):
        return row.path, row.line
    return row.reason if isinstance(row, Lead) else row


def hit_rows(hits: Sequence[Hit]) -> list[Row]:
    rows: list[Row] = []
    for path, same in groupby(hits, lambda hit: hit.path):
        of_file = list(same)
        rows.append(File(path, len(of_file)))
        for hit in of_file:
            rows += [hit] if hit.heading is None else [hit, BestLine(hit)]
    return rows


def advice_rows(result: Result, probing: bool, width: int, again: str) -> Iterator[Row]:
    """Why hits are missing, and where they are. `again` is the key that searches again."""

    def wrapped(sentence: str, style: str = "") -> list[Content]:
        return [text(), *text((sentence, style)).wrap(max(width, 8))]

    scope = result.scope
    if not (scope.hits or result.stopped):
        files = f"{scope.searched:,} of {scope.present:,} {scope.unit}"
        yield from wrapped(f"No hits for “{result.request.pattern}” in {files}.", "bold")
    # With hits, the bar is enough to warn of a small share.
    for warning in result.warnings() if result.caveat or not scope.hits else ():
        yield from wrapped(f"! {warning}", WARN)
    if result.stopped and not scope.hits:
        yield from wrapped(f"Narrow the path or simplify the query. {again} searches again.", MUTED)
    if probing:
        yield from wrapped("Taking a second look, in the skipped files and more loosely…", MUTED)
    for lead in result.elsewhere:
        yield text()
        yield lead
        yield from map(SkippedFile, lead.paths[:_PATHS_OF_A_LEAD])
        if lead.files > _PATHS_OF_A_LEAD:
            yield text((f"    and {counted(lead.files - _PATHS_OF_A_LEAD, 'more file')}", MUTED))
    for sentence in result.probe.sentences() if result.probe else ():
        yield from wrapped(sentence, MUTED)
    if result.elsewhere or result.caveat:
        yield text()


def draw_row(row: Row, width: int, pattern: Pattern | None, selected: bool) -> Content:
    if isinstance(row, File):
        count = text((f"{row.listed:,}", MUTED))
        return spread(path_label(row.path, width - count.cell_length - 1), count, width)
    if isinstance(row, SkippedFile):
        return text("    ", path_label(row.path, width - 4, style=""))
    if isinstance(row, Lead):
        summary = text((f"→ {row.summary()}", f"bold {INFO}"))
        key = text(("enter", KEY), (" gets them" if width >= 60 else "", MUTED))
        return spread(summary, key, width) if selected else summary
    if isinstance(row, BestLine):
        best = _around_a_match(row.of.text, row.of, pattern, width - _NUMBER_WIDTH - 1, MUTED)
        return best.pad_left(_NUMBER_WIDTH + 1)
    if isinstance(row, Hit):
        number = text((f"{row.line:>{_NUMBER_WIDTH}} ", MUTED))
        words = row.text if row.heading is None else row.heading or "(before any heading)"
        return number + _around_a_match(words, row, pattern, width - number.cell_length)
    return row


def spans_in(words: str, hit: Hit, pattern: Pattern | None) -> Iterable[Span]:
    return marked_spans(words, hit.marks) if pattern is None else pattern.spans(words)


def path_label(path: str, width: int, style: str = f"bold {ACCENT}") -> Content:
    folder, slash, name = path.replace("\n", "␊").rpartition("/")
    return tail(text((folder + slash, ACCENT if style else MUTED), (name, style)), width)


def tail(label: Content, width: int) -> Content:
    """Cut a long path at its start, since the end tells paths apart."""
    if label.cell_length <= width:
        return label
    label = label[-max(width - 1, 1) :]
    while label.cell_length > max(width - 1, 2):
        label = label[1:]
    return text(("…", MUTED), label)


def _around_a_match(
    words: str, hit: Hit, pattern: Pattern | None, width: int, style: str = ""
) -> Content:
    """Without its indent, and shifted if the first match would be past the edge."""
    spans = list(spans_in(words, hit, pattern))
    content = marked(text((words, style)), spans)
    first, end = spans[0] if spans else (len(words), 0)
    start = min(len(words) - len(words.lstrip()), first)
    if end and content[start:end].cell_length >= width and first - start > width // 4:
        return text(("…", MUTED), content[first - width // 4 :])
    return content[start:]
