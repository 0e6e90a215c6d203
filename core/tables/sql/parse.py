"""Accept one SELECT over the user's tables, and nothing else."""

import logging
from dataclasses import dataclass

import sqlglot
from sqlglot import exp

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.tables.catalog import Tables
from truthdeck.core.tables.schema import Column, Table
from truthdeck.core.text import fold

DIALECT = "duckdb"

# It would print a warning for each statement that it does not know.
logging.getLogger("sqlglot").setLevel(logging.ERROR)


@dataclass(frozen=True)
class Select:
    tree: exp.Query
    tables: tuple[Table, ...]

    def columns(self, table: Table) -> list[Column]:
        """The columns that it may read. A column of that name in another table counts too."""
        names = {fold(each.name) for each in self.tree.find_all(exp.Identifier)}
        stars = (s for s in self.tree.find_all(exp.Star, exp.Columns))
        every = any(not isinstance(star.parent, exp.Count) for star in stars)
        natural = any(join.method for join in self.tree.find_all(exp.Join))
        usable = (column for column in table.columns if not column.doubt)
        named = [column for column in table.stored if fold(column.name) in names]
        return (
            [*usable, *(c for c in named if c.doubt or c not in table.columns)]
            if every or natural
            else named
        )


def parse_select(text: str, tables: Tables) -> Select:
    """Raises TruthdeckError, saying what is not allowed."""
    try:
        statements = [each for each in sqlglot.parse(text, DIALECT) if each]
    except (sqlglot.ParseError, sqlglot.TokenError, RecursionError) as error:
        first: dict[str, str] = next(iter(getattr(error, "errors", ())), {})
        place = f" near `{first['highlight']}`" if first.get("highlight") else ""
        raise TruthdeckError(f"the SQL cannot be parsed{place}") from None
    tree = statements[0] if len(statements) == 1 else None
    if not isinstance(tree, exp.Query) or tree.find(exp.DML, exp.DDL, exp.Into, exp.Command):
        raise TruthdeckError("only one SELECT statement can be run")
    own = {fold(cte.alias) for cte in tree.find_all(exp.CTE)}
    known = {fold(table.name) for table in tables.tables}
    used: dict[Table, None] = {}
    for source in tree.find_all(exp.Table):
        if not isinstance(source.this, exp.Identifier) or source.db:
            raise TruthdeckError(f"only your tables can be read, and not {source.sql(DIALECT)}")
        if fold(source.name) in known or fold(source.name) not in own:
            used[tables.table(source.name)] = None
    if not used:
        raise TruthdeckError("the SELECT reads none of your tables")
    return Select(tree, tuple(used))


def is_sql(text: str, tables: Tables) -> bool:
    try:
        select = parse_select(text, tables)
    except TruthdeckError:
        return False
    # `Select the names from student` parses, as a column called `the`.
    return not any(
        column.name.lower() in ("the", "a") for column in select.tree.find_all(exp.Column)
    )


def quoted(name: str) -> str:
    """A table's or a column's name, in quotes where SQL needs them."""
    plain = (
        name.isidentifier()
        and name.upper() not in sqlglot.Dialect[DIALECT].tokenizer_class.KEYWORDS
    )
    return exp.to_identifier(name, quoted=not plain).sql(DIALECT)
