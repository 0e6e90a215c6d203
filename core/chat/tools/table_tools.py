"""The tools over the user's tables."""

from datetime import date

from truthdeck.core.chat.answer import Result
from truthdeck.core.chat.tools import phrasing
from truthdeck.core.chat.tools.arguments import Describe, Sql, call_of
from truthdeck.core.tables.catalog import Tables
from truthdeck.core.tables.query.plan import Query
from truthdeck.core.tables.schema import Table
from truthdeck.core.tables.summary import summary
from truthdeck.core.text import counted, one_line

NO_TABLE = "No table is loaded; name a file with --data, or under [[data]] in truthdeck.toml."


def query(asked: Query, tables: Tables, today: date) -> Result:
    found = tables.run(asked, today)
    return Result(
        call=call_of(asked),
        understood=f"{asked.table}: {phrasing.understood(asked)}",
        columns=found.columns,
        rows=found.rows,
        scope=found.scope,
        sentence=phrasing.sentence(asked, found),
        units=tuple(heading.unit if heading.numeric else None for heading in found.headings),
        notes=found.warnings,
        caveats=found.caveats,
        ambiguities=found.ambiguities,
        problems=tables.problems,
    )


def sql(asked: Sql, tables: Tables) -> Result:
    from truthdeck.core.tables.sql.run import run_select

    found = run_select(asked.select, tables)
    return Result(
        call=call_of(asked),
        understood=one_line(asked.select),
        columns=found.columns,
        rows=found.rows,
        scope=found.scope,
        sentence=phrasing.rows_sentence(found),
        units=tuple(heading.unit if heading.numeric else None for heading in found.headings),
        notes=found.warnings,
        caveats=found.caveats,
        problems=tables.problems,
    )


def describe(asked: Describe, tables: Tables) -> Result:
    chosen = Tables((tables.table(asked.table),)) if asked.table else tables
    return Result(
        call=call_of(asked),
        understood=f"describe {asked.table or 'the data'}",
        columns=("table", "column", "role", "holds"),
        rows=tuple(
            (table.name, column.name, column.role, summary(column, table.rows))
            for table in chosen.tables
            for column in table.columns
        ),
        scope=chosen.scope,
        sentence=" ".join(map(_outline, chosen.tables)) or NO_TABLE,
        units=(None,) * 4,
        notes=tuple(warning for table in chosen.tables for warning in table.warnings),
        problems=tables.problems,
    )


def _outline(table: Table) -> str:
    dates = " from {} to {}".format(*table.date_range) if table.date_range else ""
    names = ", ".join(column.name for column in table.columns)
    return f"{table.name} has {counted(table.rows, 'row')}{dates}, with the columns {names}."
