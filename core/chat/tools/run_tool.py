"""Running a call."""

from datetime import date

from truthdeck.core.chat.answer import Result
from truthdeck.core.chat.sources import Sources
from truthdeck.core.chat.tools import table_tools
from truthdeck.core.chat.tools.arguments import Arguments, Commitments, Describe, Sql, Truths
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.tables.query.plan import Query


class Unanswerable(TruthdeckError):
    """A query does not fit its table, or needs a column whose values are in doubt."""


def run_tool(arguments: Arguments, sources: Sources, today: date) -> Result:
    """Raises TruthdeckError for arguments that do not fit the data."""
    if isinstance(arguments, Query):
        tables = sources.tables()
        try:
            return table_tools.query(arguments, tables, today)
        except TruthdeckError as error:
            raise Unanswerable(str(error)) from error
    if isinstance(arguments, Sql):
        return table_tools.sql(arguments, sources.tables())
    if isinstance(arguments, Describe):
        return table_tools.describe(arguments, sources.tables())
    # A question about a table should not pay for the readers of registries and stores.
    from truthdeck.core.chat.tools import project_tools

    if isinstance(arguments, Truths):
        return project_tools.truths(arguments, sources, today)
    if isinstance(arguments, Commitments):
        return project_tools.commitments(arguments, sources)
    return project_tools.search(arguments, sources)
