import threading
from contextlib import closing

import pytest

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.search.markdown.fts_index import SectionIndex
from truthdeck.core.search.markdown.sections import search_sections
from truthdeck.core.search.markdown.split import split_sections
from truthdeck.core.search.request import Request
from truthdeck.core.settings import SearchSettings


@pytest.fixture
def rank(root, write):
    write("a.md", "# Orders\nWe cache nothing here.\n\n## Storage\nOne database holds orders.\n")
    write("b.md", "# Caching\r\nValkey, for a café's sessions.\r\n")
    write("c.py", "zebra = 1\n")
    return lambda query, **options: search_sections(
        root, Request(query), SearchSettings(probe_seconds=200), **options
    )


def headings(result):
    return [hit.heading for hit in result.hits]


def test_a_heading_outranks_a_mention_and_the_scope_counts_sections(rank, root):
    result = rank("how do we cache?")
    assert headings(result) == ["Caching", "Orders"]
    assert str(result.scope).startswith(
        f"[2 of 2 Markdown files searched · 2 hits · in 3 sections under {root}"
    )


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("databases", ["Orders › Storage"]),
        ('"database holds"', ["Orders › Storage"]),
        ('"holds database"', []),
        ("valk*", ["Caching"]),
        ("CAFE", ["Caching"]),
        ('valkey" -(', ["Caching"]),
    ],
)
def test_words_phrases_and_prefixes(rank, query, expected):
    assert headings(rank(query)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_text_without_spaces(rank, write, encoding):
    write("j.md", "# 決定\n注文はデータベースに保存する\n".encode(encoding))
    assert headings(rank("データベース")) == ["決定"]


def test_lines_that_end_in_a_lone_cr(rank, write):
    write("old.md", "# One\rtext\r# Two\rokapi\r")
    assert headings(rank("okapi")) == ["Two"]


def test_a_partial_match_is_labelled(rank):
    result = rank("valkey giraffe")
    assert headings(result) == ["Caching"]
    assert result.warnings()[0].endswith("so these have some; found nowhere: giraffe.")


def test_no_hits_points_to_skipped_files_and_to_other_kinds(rank, write):
    write(".notes/d.md", "# Vendor\nokapi\n")
    assert [(x.reason, x.paths) for x in rank("okapi").elsewhere] == [("hidden", (".notes/d.md",))]
    assert [(x.reason, x.paths) for x in rank("zebra").elsewhere] == [("lines", ("c.py",))]


def test_punctuation_alone_is_refused(rank):
    with pytest.raises(TruthdeckError, match="needs a word"):
        rank("->")


def test_a_kept_index_follows_the_files_and_outlasts_a_cancel(rank, root, write):
    cancelled = threading.Event()
    cancelled.set()
    with closing(SectionIndex()) as index:
        assert headings(rank("valkey", index=index)) == ["Caching"]
        assert rank("valkey", index=index, cancel=cancelled).stopped == "cancelled"
        assert len(index) == 3
        (root / "b.md").unlink()
        write("a.md", "# Moved\nValkey\n")
        assert headings(rank("valkey", index=index)) == ["Moved"]


def test_code_and_front_matter_hold_no_headings():
    text = "---\ntitle: x\n---\nOne\n===\n```sh\n# comment\n```\n#tag\n## Two ##\n- item\n---\n"
    found = [(s.line, s.heading, s.above) for s in split_sections(text.split("\n"))]
    assert found == [(1, "", ()), (4, "One", ()), (10, "Two", ("One",))]


def test_a_fence_that_is_indented_in_a_list_hides_no_heading():
    lines = ["- Run:", "  ```sh", "  # a comment", "", "# Next", "text"]
    assert [section.heading for section in split_sections(lines)] == ["", "Next"]
