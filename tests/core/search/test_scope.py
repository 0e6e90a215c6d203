"""Every file is counted once, and what cannot be counted makes a stated lower bound."""

import os
import threading
import time

import pytest
from search_setting import git, is_running, stalling_ripgrep

from truthdeck.core import limits
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.search import cache as caching
from truthdeck.core.search.cache import Cache
from truthdeck.core.search.matching import ripgrep
from truthdeck.core.search.request import EVERYTHING, Request
from truthdeck.core.search.run import search
from truthdeck.core.settings import SearchSettings


def paths(result):
    return sorted({hit.path for hit in result.hits})


@pytest.fixture
def one_of_each(root, write, monkeypatch):
    monkeypatch.setattr(limits, "SEARCH_FILE_BYTES", 100_000)
    git(root, "init")
    write(".git/info/exclude", "*.log\n")
    for name in ("a.txt", ".both.log", "b.log", "c.md"):
        write(name, "needle\n")
    write("d.bin", b"needle\0")
    write("e.txt", "needle" + " " * 100_000)
    (root / "link").symlink_to("a.txt")
    os.mkfifo(root / "pipe")


def test_each_file_stands_under_one_reason(find, root, one_of_each):
    result = find("needle", globs=("!*.md",))
    reasons = ("hidden", "ignored", "filtered by glob", "link", "special", "too large", "binary")
    assert result.scope.reasons == dict.fromkeys(reasons, 1)
    assert (result.scope.searched, result.scope.hits, result.scope.complete) == (1, 1, True)
    assert [reason for reason, _, _ in result.skipped_files()] == list(reasons)
    assert result.scope.where == str(root)
    assert result.scope.notes == (
        "only 12% of the files",
        "regex, case-sensitive, glob !*.md",
        ".git not counted",
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("seconds", [0, 200], ids=["stalled run", "quick run"])
def test_a_large_file_is_skipped_even_without_hits(find, write, monkeypatch, encoding, seconds):
    monkeypatch.setattr(limits, "SEARCH_FILE_BYTES", 100_000)
    monkeypatch.setattr(ripgrep, "_STALL_SECONDS", seconds)
    write("small.txt", "needle\n")
    write("large.txt", ("hay\n" * (12_501 if encoding == "utf-16" else 25_001)).encode(encoding))
    scope = find("needle").scope
    assert (scope.searched, scope.hits, scope.reasons) == (1, 1, {"too large": 1})


def test_everything_leaves_out_only_what_is_not_a_file(find, one_of_each):
    result = find("needle", **dict.fromkeys(EVERYTHING, True))
    assert (result.scope.hits, result.scope.reasons) == (7, {"special": 1})


def test_a_fifo_that_is_named_is_not_opened(find, one_of_each):
    assert find("needle", "pipe").scope.reasons == {"special": 1}


def test_link_loops_end(find, root, write):
    write("a/b.txt", "needle\n")
    (root / "a/up").symlink_to("..")
    (root / "self").symlink_to("self")
    (root / "dangling").symlink_to("nowhere")
    result = find("needle", follow=True)
    assert (paths(result), result.scope.reasons) == (["a/b.txt"], {"link": 3})
    assert find("absent").probe.leads == ()


def test_paths_that_overlap_count_once(find, write):
    write("a/b/c.txt", "needle\n")
    assert find("needle", "a", "a/b", "./a/b/c.txt", "a/").scope.present == 1


@pytest.mark.parametrize(
    ("globs", "expected"),
    [
        (("*.py",), ["a.py", "src/b.py"]),
        (("*.{c,h}",), ["src/c.c", "src/deep/d.h"]),
        (("src", "!deep"), ["src/b.py", "src/c.c"]),
        (("./*.py",), ["a.py"]),
        (("src/**/*.h",), ["src/deep/d.h"]),
    ],
)
def test_globs(find, write, globs, expected):
    for name in ("a.py", "src/b.py", "src/c.c", "src/deep/d.h"):
        write(name, "needle\n")
    assert paths(find("needle", globs=globs)) == expected


def test_many_batches_keep_their_order_and_counts(find, write):
    names = [f"{folder:02}/{file:02}.txt" for folder in range(30) for file in range(20)]
    for name in names:
        write(name, "hay\nneedle\n")
    result = find("ne+dle")
    assert [hit.path for hit in result.hits] == names
    assert (result.scope.searched, result.scope.hits) == (600, 600)


@pytest.mark.parametrize("before", [600, 20_000, 2**20 - 3, 2**22 - 3])
def test_a_long_line_is_cut_around_its_match_and_counts_once(find, write, before):
    write("a.js", "one\n" + "x" * before + "needle" + "y" * 9000 + "needle\nneedle\n")
    result = find("needle")
    assert ([hit.line for hit in result.hits], result.scope.hits) == ([2, 3], 2)
    assert "xneedley" in result.hits[0].text
    assert len(result.hits[0].text) <= limits.HIT_CHARACTERS


def test_a_pattern_that_only_the_builtin_matcher_knows(find, write):
    write("a.txt", "price 5\ncount 5\n")
    result = find(r"(?<=price )\d")
    assert (result.scope.hits, result.scope.details["engine"]) == (1, "built-in matcher")


def test_a_confined_search_reads_nothing_outside_or_withheld(find, root, write):
    (root.parent / "outside.txt").write_text("needle\n")
    (root / "out").symlink_to("../outside.txt")
    kept = write("hours.csv", "needle\n")
    (root / "alias").symlink_to("hours.csv")
    os.link(kept, root / "twin")
    result = find("needle", follow=True, confined=True, withheld=frozenset({kept}))
    assert (result.hits, result.elsewhere, result.scope.searched) == ((), (), 0)
    assert "1 link out of the project" in result.probe.uncovered
    with pytest.raises(TruthdeckError, match="outside the project"):
        find("needle", "out", confined=True)


def test_backtracking_is_given_up_and_said_so(root, write):
    write("a.txt", "a" * 60 + "!\n")
    write("b.txt", "aa\n")
    result = search(root, Request("(a|aa)+$"), SearchSettings(engine="builtin"))
    assert (paths(result), result.scope.reasons) == (["b.txt"], {"too slow": 1})
    assert not result.scope.complete


def test_a_cancel_ends_ripgrep_and_leaves_a_lower_bound(root, write, monkeypatch, user_home):
    write("a.txt", "needle\n")
    started, cancel = stalling_ripgrep(monkeypatch, user_home), threading.Event()

    def cancel_once_started():
        while not started():
            time.sleep(0.01)
        cancel.set()

    threading.Thread(target=cancel_once_started, daemon=True).start()
    result = search(root, Request("needle"), SearchSettings(), cancel=cancel)
    assert (result.stopped, result.scope.reasons) == ("cancelled", {"not reached": 1})
    assert not result.scope.complete
    assert not any(map(is_running, started()))


def test_a_second_look_that_runs_out_of_time_says_what_is_left(root, write):
    write(".hidden/a.txt", "needle\n")
    result = search(root, Request("needle"), SearchSettings(probe_seconds=1e-9))
    assert result.probe.uncovered[0].startswith("at least 1 file, as the second look timed out")
    assert result.advice()[1].startswith("A second look did not finish")


def test_the_first_answer_comes_before_the_second_look(root, write, settings):
    write(".hidden/a.txt", "needle\n")
    first = []
    last = search(root, Request("needle"), settings, on_answer=first.append)
    assert (first[0].probe, first[0].scope) == (None, last.scope)
    assert last.elsewhere


def test_a_cache_misses_no_change(root, write, settings, monkeypatch):
    monkeypatch.setattr(caching, "_SETTLED_NANOSECONDS", -(10**12))
    cache = Cache()

    def found():
        return paths(search(root, Request("needle"), settings, cache=cache, probe=False))

    write("a.txt", "hay\n")
    os.utime(root, (0, 0))
    assert found() == []
    write("a.txt", "needle\n")
    assert found() == ["a.txt"]
    write("b.txt", "needle\n")
    write(".gitignore", "a.txt\n")
    assert found() == ["b.txt"]
