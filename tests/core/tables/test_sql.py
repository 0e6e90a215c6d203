"""A typed SELECT runs on sealed copies of the tables, within limits."""

import pytest
from chat_tables import conversation, rows

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.tables.sql.in_words import in_words
from truthdeck.core.tables.sql.parse import parse_select
from truthdeck.core.tables.sql.run import run_select


@pytest.fixture
def chat(root, write):
    write("rates.csv", 'Project,"Rate ""EUR"""\nKestrel,100\nHeron App,80\n')
    return conversation(root, "log.csv", "rates.csv")


@pytest.fixture
def tables(chat):
    return chat.sources.tables()


def test_a_select_joins_two_files_and_carries_its_scope(chat):
    answer = chat.ask(
        'SELECT Project, sum(Hours * "Rate ""EUR""") FROM log JOIN rates USING (Project) '
        "WHERE Date >= '2025-01-01' GROUP BY 1 ORDER BY 2 DESC"
    )
    assert rows(answer) == [("Kestrel", 1100), ("Heron App", 320)]
    assert (answer.route, answer.scope.searched, answer.scope.hits) == ("sql", 10, 2)


def test_a_count_needs_no_column(tables):
    assert run_select("select count(*) from log", tables).rows == ((8,),)


def test_a_question_that_opens_with_select_is_still_a_question(chat):
    assert chat.ask("select the hours from March").calls[0].call.tool == "query"


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("DROP TABLE log", "only one SELECT"),
        ("SELECT 1 FROM log; SELECT 2 FROM log", "only one SELECT"),
        ("SELECT * INTO copy FROM log", "only one SELECT"),
        ("SET enable_external_access = true", "only one SELECT"),
        ("SELECT * FROM read_csv('log.csv')", "only your tables"),
        ("SELECT * FROM information_schema.tables", "only your tables"),
        ("SELECT * FROM 'log.csv'", "there is no table"),
        ("SELECT 1", "none of your tables"),
        ("SELECT FROM WHERE (", "cannot be parsed"),
        ("SELECT Colour FROM log", "log has Date, Client"),
    ],
)
def test_anything_else_is_refused_with_the_cause(tables, sql, cause):
    with pytest.raises(TruthdeckError, match=cause):
        run_select(sql, tables)


def test_rows_are_limited_and_the_scope_says_so(tables, monkeypatch):
    monkeypatch.setattr("truthdeck.core.limits.SQL_ROWS", 5)
    found = run_select("SELECT * FROM log", tables)
    assert (len(found.rows), found.scope.complete) == (5, False)


def test_an_endless_query_is_stopped(tables, monkeypatch):
    monkeypatch.setattr("truthdeck.core.limits.SQL_SECONDS", 0.2)
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
    with pytest.raises(TruthdeckError, match="stopped after"):
        run_select(endless + "SELECT count(*) FROM n, log", tables)


def test_memory_is_limited(tables, monkeypatch):
    monkeypatch.setattr("truthdeck.core.limits.SQL_MEMORY_BYTES", 20_000_000)
    with pytest.raises(TruthdeckError, match=r"(?i)memory"):
        run_select("SELECT list(repeat(a.Task, 99999)) FROM log a, log b, log c", tables)


def test_a_select_is_said_in_words(tables):
    sql = "SELECT Task, count(*) FROM log WHERE Hours > (SELECT avg(Hours) FROM log) GROUP BY Task"
    assert in_words(parse_select(sql, tables).tree) == (
        "Task, number of rows, from log, where Hours > (average Hours, from log), for each Task"
    )
