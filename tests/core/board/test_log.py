import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from truthdeck.core import limits
from truthdeck.core.board.log_reader import LogReader


def entry(detail, **more):
    fields = {"ts": "2026-07-21T09:30:00+00:00", "op": "ASSERT", "commitment_id": "c-1"}
    return json.dumps({**fields, "detail": detail, **more}, ensure_ascii=False).encode() + b"\n"


class File:
    def __init__(self, path):
        self.path, self.reader = path, LogReader(path, "s")

    def append(self, raw):
        with self.path.open("ab") as file:
            file.write(raw)
        return self.reader.read()


@pytest.fixture
def file(root):
    return File(root / "log.jsonl")


def details(log):
    return [event.detail for event in log.events]


def test_only_a_line_feed_ends_a_line(file):
    claim = "one\u2028two\x85three\nfour\x1b[2J"
    assert details(file.append(entry(claim))) == [claim]


def test_an_unfinished_tail_is_held_back_until_it_is_whole(file):
    raw = entry("日本語")
    log = file.append(entry("first") + raw[:-5])
    assert (details(log), log.unfinished, log.problems) == (["first"], True, ())
    log = file.append(raw[-5:])
    assert (details(log), log.unfinished, log.problems) == (["first", "日本語"], False, ())


def test_the_event_glued_onto_a_torn_line_is_kept(file):
    log = file.append(entry("first") + entry("torn")[:50] + entry("glued") + entry("last"))
    assert details(log) == ["first", "glued", "last"]
    assert [(problem.line, "torn" in problem.message) for problem in log.problems] == [(2, True)]


def test_a_log_saved_by_an_editor_reads_like_a_clean_one(file):
    log = file.append(
        b"\xef\xbb\xbf" + (entry("a") + b"\n" + entry("b")).replace(b"\n", b"\r\n").rstrip()
    )
    assert (details(log), log.problems, log.unfinished) == (["a", "b"], (), False)
    assert details(file.append(entry("c"))) == ["a", "b", "c"]


def test_a_log_with_bare_carriage_returns_is_read(file):
    log = file.append((entry("a") + entry("b")).replace(b"\n", b"\r"))
    assert (details(log), log.problems, log.unfinished) == (["a", "b"], (), False)


def test_another_reader_goes_on_from_a_log_unless_it_was_rewritten(file):
    known = file.append(entry("a") + b"torn\n")
    grown = file.append(entry("b"))
    resumed = LogReader(file.path, "s", known).read()
    assert resumed == grown and resumed.events[0] is known.events[0]
    file.path.write_bytes(entry("x") * 3)
    assert details(LogReader(file.path, "s", known).read()) == ["x"] * 3


def test_new_ops_and_keys_pass_through(file):
    [event] = file.append(entry("x", op="TELEPORT", commitment_id=None, mode="block", n=[1])).events
    assert event.to_json() | {"ts": ""} == {
        "ts": "",
        "op": "TELEPORT",
        "commitment_id": "",
        "detail": "x",
        "mode": "block",
        "n": [1],
        "store": "s",
    }


@pytest.mark.parametrize(
    "line",
    [
        b"[1]\n",
        b"<<<<<<< HEAD\n",
        entry("x", ts="noon"),
        entry("x", op=""),
        b"[" * 5000 + b"\n",
        entry("x" * 3 * limits.LOG_LINE_BYTES),
    ],
    ids=["list", "marker", "time", "op", "deep", "long"],
)
def test_a_bad_line_is_named_and_the_rest_is_read(file, line):
    log = file.append(entry("a") + line + entry("b"))
    assert (details(log), [problem.line for problem in log.problems]) == (["a", "b"], [2])


def test_a_log_of_rubbish_is_counted_in_full_but_listed_in_part(file):
    log = file.append(b"rubbish\n" * 500)
    assert (log.unreadable, len(log.problems)) == (500, 10)


@pytest.mark.parametrize("rewritten", [[], ["x"], ["x", "y"], ["x", "y", "z"], ["a", "y", "z"]])
def test_a_log_that_is_cut_or_rewritten_is_read_afresh(file, rewritten):
    file.append(entry("a") + entry("b"))
    file.path.write_bytes(b"")
    file.path.write_bytes(b"".join(map(entry, rewritten)))
    assert details(file.reader.read()) == rewritten


def test_a_deleted_log_is_an_empty_one(file):
    file.append(entry("a"))
    file.path.unlink()
    assert file.reader.read().events == ()


pieces = st.one_of(
    st.text(max_size=8).map(entry),
    st.integers(1, 80).map(lambda cut: entry('torn {"ts": é', against="c-2")[:cut]),
    st.binary(max_size=8),
    st.sampled_from([b"\n", b"\r\n", b"{", b'{"ts": 1}\n', entry(7, ts="0001-01-01T00:00+09:00")]),
)


@given(st.lists(pieces, max_size=8), st.integers(1, 200))
def test_following_any_bytes_in_any_steps_equals_reading_them_at_once(
    tmp_path_factory, parts, step
):
    file, raw = File(tmp_path_factory.mktemp("log") / "log.jsonl"), b"".join(parts) + entry("end")
    for start in range(0, len(raw), step):
        followed = file.append(raw[start : start + step])
    fresh = LogReader(file.path, "s").read()
    assert (followed.events, followed.by_id) == (fresh.events, fresh.by_id)
    assert fresh.events[-1].detail == "end"
