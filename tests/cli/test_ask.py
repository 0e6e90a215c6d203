import pytest
from chat_tables import TABLES

ASK = ("ask", "--data", "log.csv", "--today", "2025-04-16")


@pytest.fixture(autouse=True)
def log(write):
    write("log.csv", TABLES["log.csv"])


def test_json_holds_the_call_its_rows_and_its_scope(run):
    done = run(*ASK, "hours by client last month", "--model", "none", "--json")
    (call,) = done.json["calls"]
    assert (done.code, done.json["status"], done.json["worded_by"]) == (0, "answered", "tool")
    assert (call["tool"], call["columns"]) == ("query", ["Client", "Hours"])
    assert call["rows"] == [["Nordic Foods", 9], ["Bluebank", 3.5]]
    assert (call["scope"]["present"], call["scope"]["hits"]) == (8, 4)


def test_text_shows_the_reading_the_table_and_how_it_was_made(run):
    out = run(*ASK, "hours", "by", "client", "in", "March", "--model", "none").out
    assert "→ log: total Hours by Client in 2025-03" in out
    assert "  Bluebank            3.5\n" in out
    assert "made without a model" in out and "8 of 8 rows searched" in out


def test_a_question_that_is_asked_back_exits_1_with_choices(run):
    done = run(*ASK, "hours on Heron", "--model", "none", "--json")
    assert (done.code, done.json["status"], len(done.json["choices"])) == (1, "clarify", 3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("ask", "hours", "--data", "gone.csv", "--model", "none"), "gone.csv"),
        ((*ASK, "hours " * 500, "--model", "none"), "over 1,000 characters"),
        ((*ASK, " ", "--model", "none"), "empty"),
        ((*ASK, "hours", "--model", "tiny"), "truthdeck model pull tiny"),
        ((*ASK, "hours", "--model", "small"), "`--model none` answers without a model"),
    ],
)
def test_a_request_that_cannot_be_carried_out_exits_2(run, arguments, cause):
    done = run(*arguments)
    assert done.code == 2 and cause in done.err


def test_before_any_download_code_answers_and_says_what_the_model_would_add(run):
    assert "made without a model" in run(*ASK, "hours in March").out
    done = run(*ASK, "moolah in March")
    assert done.code == 1 and "truthdeck model pull small" in done.out


@pytest.mark.model
def test_a_model_that_was_cut_short_is_told_though_the_question_needs_none(run, root):
    (root / "cut.gguf").write_bytes(b"GGUF\x03\0\0\0")
    done = run("ask", "list all truths", "--model", str(root / "cut.gguf"))
    assert done.code == 2 and "cut.gguf cannot be loaded" in done.err


@pytest.mark.model
def test_with_the_real_model(run, tiny):
    answer = run(*ASK, "hours on Kestrel last month", "--json").json
    assert (answer["model"], answer["calls"][0]["rows"]) == ("tiny", [[9]])
    assert "9" in answer["answer"]
