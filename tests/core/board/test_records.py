import os
import shutil
from datetime import UTC, datetime

import pytest
import scorekeeper
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from truthdeck.core import limits
from truthdeck.core.board import commitment_files
from truthdeck.core.board.board_reader import BoardReader
from truthdeck.core.board.fast_parser import read_canonical
from truthdeck.core.board.query import select
from truthdeck.core.board.yaml_loader import from_model, load_record
from truthdeck.core.errors import FileError

PIECES = [
    *("no", "Yes", "null", "~", "1e3", "010", "1:30", "0x1f", "0b1", "2026-07-21", "1_000", ".inf"),
    *("2026-07-21 10:00:00", "2026-07-21t10:00:00Z", "3f2a-9c", "5 seconds", "<<", "=", "a", "é"),
    *(": ", " #", "'", '"', "- ", "? ", "[", "{", ",", "&a", "*a", "!", "|", ">", "%", "@", "`"),
    *(
        " ",
        "  ",
        "\n",
        "\n  ",
        "\n- ",
        "\n  - ",
        "\t",
        "\u2028",
        "\x85",
        "\xa0",
        "\x1b",
        "日本語",
        "\\",
    ),
    *(
        "---",
        "...",
        ":",
        "#",
        "(",
        "/",
        "a sentence long enough to be wrapped when it is repeated ",
    ),
]
texts = st.lists(st.sampled_from(PIECES), max_size=7).map("".join)


def saved(claim="A claim", note="", session="", scope=(), refs=()):
    """A record's text as scorekeeper saves it."""
    record = scorekeeper.Commitment(
        id="c-2026-07-21-0001",
        ts=datetime(2026, 7, 21, 9, 30, 1, 5, tzinfo=UTC),
        session=session,
        claim=claim,
        kind="decision",
        scope=list(scope),
        entitlement={"source": "document", "note": note, "refs": list(refs)},
    )
    return yaml.safe_dump(record.model_dump(mode="json"), sort_keys=False, allow_unicode=True)


def as_scorekeeper_reads(text):
    try:
        return from_model(scorekeeper.Commitment.model_validate(yaml.safe_load(text)), "s")
    except Exception:
        return None


def as_we_read(text, path):
    try:
        return read_canonical(text, "s") or load_record(text, path, "s")
    except FileError:
        return None


@settings(max_examples=300)
@given(texts, texts, texts, st.lists(texts, max_size=2), st.lists(texts, max_size=2))
@example("1e3", "no", "010", ["attr:limit=1e3"], ["0o17"])
def test_whatever_scorekeeper_saves_reads_as_it_reads_it(root, claim, note, session, scope, refs):
    text = saved(claim, note, session, scope, refs)
    assert as_we_read(text, root) == as_scorekeeper_reads(text) is not None


@settings(max_examples=400)
@given(st.sampled_from(["CLAIM", "NOTE", "ENTRY", "REF", "decision"]), texts)
def test_a_hand_edit_is_malformed_exactly_when_scorekeeper_says_so(root, place, typed):
    text = saved("CLAIM", "NOTE", "", ["ENTRY"], ["REF"]).replace(place, typed)
    assert as_we_read(text, root) == as_scorekeeper_reads(text)


@given(st.integers(0, 300), st.integers(0, 40), st.binary(max_size=12))
def test_damaged_bytes_never_raise_and_never_hide_the_rest(agent, at, length, noise):
    good = agent.merges("c-2026-07-21-0002", "The other record")
    raw = saved().encode()
    agent.path("c-2026-07-21-0001").write_bytes(raw[:at] + noise + raw[at + length :])
    board = agent.board()
    assert good in [commitment.id for commitment in board.commitments]
    assert select(board).scope.present == 2


def test_ordinary_records_need_no_yaml_parser():
    claim = (
        "The user's orders (all of them) are kept in PostgreSQL 16: one schema, " * 3 + "no more"
    )
    text = saved(claim, "It is so. " * 20 + "Yes", "3f2a9c1e-5b1e-4c3a", ["attr:a.b=c"], ["mcp"])
    assert read_canonical(text, "s") == as_scorekeeper_reads(text) is not None


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: "# checked by the data team\n---\n" + text.rstrip() + "  ",
        lambda text: text + "reviewed: true\n",
        lambda text: yaml.safe_dump(yaml.safe_load(text), default_flow_style=True),
        lambda text: text.replace("'2026-07-21T09:30:01.000005Z'", "2026-07-21 09:30:01.000005"),
    ],
)
def test_a_record_reads_the_same_however_an_editor_saves_it(agent, resave):
    path = agent.path("c-2026-07-21-0001")
    path.write_text(saved(scope=["attr:a=b"]))
    clean = agent.board().commitments
    path.write_bytes(resave(path.read_text()).encode())
    assert (agent.board().commitments, agent.board().problems) == (clean, ())


@pytest.mark.parametrize(
    ("damage", "line", "cause"),
    [
        (lambda text: text.replace("A claim", "Note: this"), 4, "invalid YAML"),
        (lambda text: text.replace("A claim", "no"), 4, "`claim` is not text"),
        (lambda text: text.replace("active", "done"), 13, "`status` should be 'active'"),
        (lambda text: text.replace("kind: decision\n", ""), None, "`kind` is missing"),
        (lambda text: text.replace("A claim", "A \x1b[31m claim"), 4, "U+001B"),
        (lambda text: text.replace("A claim", "2026-02-31"), None, "invalid YAML"),
        (lambda text: f"<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> b\n", 1, "merge conflict"),
        (lambda text: text.replace("A claim", "Café").encode("cp1252"), 4, "save it as UTF-8"),
        (lambda text: "", 1, "is empty"),
        (lambda text: "[" * 5000, None, "nested too deeply"),
        (lambda text: "a: &a {}\nb: [" + "*a, " * 40 + "]", 2, "more aliases than the limit"),
        (lambda text: text + "#" * limits.RECORD_BYTES, None, "over the limit"),
    ],
)
def test_a_malformed_record_is_named_with_its_line_and_cause(agent, damage, line, cause):
    good = agent.merges("c-2026-07-21-0002", "The other record")
    damaged = damage(saved())
    agent.path("c-2026-07-21-0001").write_bytes(
        damaged.encode() if isinstance(damaged, str) else damaged
    )
    board = agent.board()
    [problem] = board.problems
    assert (problem.path, problem.line) == (".scorekeeper/commitments/c-2026-07-21-0001.yaml", line)
    assert cause in problem.message
    assert [commitment.id for commitment in board.commitments] == [good]
    assert select(board).scope.reasons == {"malformed": 1}


def test_things_that_are_not_files_are_problems_and_do_not_hang(agent):
    os.mkfifo(agent.path("c-pipe"))
    agent.path("c-folder").mkdir()
    agent.path("c-link").symlink_to("nowhere")
    os.mkfifo(agent.store.log_path)
    assert len(agent.board().problems) == 4


def test_counters_past_9999_stay_in_order(agent):
    at = datetime(2026, 7, 21, tzinfo=UTC)
    ids = ["c-2026-07-21-9999", "c-2026-07-21-10000", "c-2026-07-21-10001"]
    for id_ in ids:
        agent.merges(id_, "A claim", ts=at)
    assert [commitment.id for commitment in agent.board().commitments] == ids


def test_a_stray_copy_is_reported_and_is_not_a_second_commitment(agent):
    id_ = agent.says("The cache is Redis", "attr:cache=redis")
    shutil.copy(agent.path(id_), agent.path(f"{id_} copy"))
    agent.edit(id_, status="retracted")
    (agent.folder / "commitments" / f".{id_}.yaml.k3j2").write_text("half a rec")
    (agent.folder / "commitments" / "notes.yml").write_text("id: x")
    board = agent.board()
    assert [(c.id, c.status) for c in board.commitments] == [(id_, "retracted")]
    assert [problem.path for problem in board.problems] == [
        f".scorekeeper/commitments/{id_} copy.yaml"
    ]
    assert select(board).scope.reasons == {"duplicate": 1, "not named c-*.yaml": 1}


def test_a_record_being_rewritten_in_place_keeps_its_last_version_for_a_moment(agent, monkeypatch):
    id_ = agent.says("The cache is Redis")
    reader = BoardReader(agent.root)
    before = reader.read([agent.folder])
    monkeypatch.setattr(commitment_files, "_WRITING_NANOSECONDS", 10**12)
    agent.path(id_).write_text("")
    assert reader.read([agent.folder]) is before
    monkeypatch.setattr(commitment_files, "_WRITING_NANOSECONDS", 0)
    assert "is empty" in str(reader.read([agent.folder]).problems[0])
