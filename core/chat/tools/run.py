"""Running a call."""

from datetime import date

from truthdeck.core.chat.answer import Result
from truthdeck.core.chat.sources import Sources
from truthdeck.core.chat.tools import data
from truthdeck.core.chat.tools.arguments import Arguments, Commitments, Describe, Truths
from truthdeck.core.tables.query import Query


def run_tool(arguments: Arguments, sources: Sources, today: date) -> Result:
    """Raises TruthdeckError for arguments that do not fit the data."""
    if isinstance(arguments, Query):
        return data.query(arguments, sources.tables(), today)
    if isinstance(arguments, Describe):
        return data.describe(arguments, sources.tables())
    # A question about a table should not pay for the readers of registries and stores.
    from truthdeck.core.chat.tools import project

    if isinstance(arguments, Truths):
        return project.truths(arguments, sources, today)
    if isinstance(arguments, Commitments):
        return project.commitments(arguments, sources)
    return project.search(arguments, sources)
