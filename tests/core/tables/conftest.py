import openpyxl
import pytest

from truthdeck.core.settings import load_settings
from truthdeck.core.tables.catalog import Catalog
from truthdeck.core.tables.query.plan import Query


class Loaded:
    """The tables of a source, with short ways to ask about the first."""

    def __init__(self, tables):
        self.tables = tables
        self.problems = [str(problem) for problem in tables.problems]

    @property
    def table(self):
        assert self.tables.tables, self.problems
        return self.tables.tables[0]

    @property
    def sums(self):
        return {column.name: column.sum for column in self.table.measures}

    @property
    def days(self):
        return tuple(map(str, self.table.date_range))

    def __getitem__(self, name):
        return self.table.column(name)

    def ask(self, today=None, **arguments):
        return self.tables.run(Query(table=self.table.name, **arguments), today)

    def by(self, label, column):
        return dict(self.ask(column=column, group_by=label).rows)


@pytest.fixture
def load(root, write):
    """Read a file, with any lines for its [[data]] entry. No content means that it is there."""

    def load(content=None, name="log.csv", settings=""):
        if content is not None:
            write(name, content)
        write("truthdeck.toml", f"[[data]]\npath = '''{name}'''\n{settings}")
        found, problems = load_settings(root)
        assert not problems
        return Loaded(Catalog(root, found).load())

    return load


@pytest.fixture
def workbook(root):
    """Save sheets of rows as book.xlsx, after any last changes."""

    def workbook(sheets, finish=lambda book: None):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        finish(book)
        book.save(root / "book.xlsx")
        return "book.xlsx"

    return workbook
