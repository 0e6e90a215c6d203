"""What the model, or the user, says that a phrase means in a table."""

from dataclasses import dataclass, replace
from typing import Literal, cast

from truthdeck.core.chat.linking.columns import is_unique, yes_of
from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.senses import Hint, More, Operation, Rank
from truthdeck.core.chat.linking.table_glossary import Glossary
from truthdeck.core.chat.linking.table_senses import fields
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.tables.query.parts import Aggregate, Filter
from truthdeck.core.tables.schema import Table

_OFFERED_VALUES = 100

LinkKind = Literal["column", "hint", "value", "highest", "lowest", "operation", "rows", "nothing"]


@dataclass(frozen=True)
class Link:
    table: str
    phrase: str
    kind: LinkKind
    """A `hint` is a verb that points to a column without asking for it."""
    column: str = ""
    value: str = ""
    """The column's value, or the name of the operation."""

    @property
    def meaning(self) -> str:
        return {
            "column": self.column,
            "hint": self.column,
            "value": f"{self.column} is {self.value}",
            "operation": self.value,
            "rows": f"the rows of {self.table}",
            "nothing": "changing nothing",
        }.get(self.kind, f"{self.kind} {self.column}")

    def __str__(self) -> str:
        return f"took “{self.phrase}” as {self.meaning}"

    def others(self, table: Table) -> list["Link"]:
        """What else the phrase could mean, for the user to correct it."""
        plain = Link(self.table, self.phrase, "nothing")
        columns = [column for column in table.columns if column.role != "duplicate"]
        if self.kind in ("highest", "lowest"):
            ranked = (column for column in columns if column.type not in ("text", "list"))
            orders: tuple[LinkKind, ...] = ("highest", "lowest")
            found = [replace(plain, kind=order, column=c.name) for c in ranked for order in orders]
        else:
            found = [replace(plain, kind="column", column=column.name) for column in columns]
            values = [
                replace(plain, kind="value", column=column.name, value=value)
                for column in table.labels
                for value in column.values[:_OFFERED_VALUES]
            ]
            found = values + found if self.kind == "value" else found + values
        return [each for each in (*found, replace(plain, kind="rows"), plain) if each != self]

    def senses(self, glossary: Glossary) -> list[object]:
        if self.kind in ("rows", "nothing"):
            return [Cue.ROWS if self.kind == "rows" else Cue.FILLER]
        if self.kind == "operation":
            return [Operation(cast(Aggregate, self.value))]
        column = glossary.table.column(self.column)
        if self.kind == "value":
            return [Named((Filter(column=column.name, values=(self.value,)),))]
        if self.kind == "hint":
            return [Hint((column,))]
        if self.kind == "column":
            flag = [Named((yes,))] if (yes := yes_of(column)) else []
            rows = [Cue.ROWS] if glossary.identifies_rows(column) and is_unique(column) else []
            return [*fields([column], exact=True), Hint((column,)), *flag, *rows]
        more = More(">" if self.kind == "highest" else "<", columns=(column,))
        is_comparative = self.phrase.endswith("er") or self.phrase.startswith(("more ", "less "))
        return [more if is_comparative else Rank(self.kind, columns=(column,))]
