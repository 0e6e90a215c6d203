"""Find how a statement tells money going out from money coming in: by column, label or sign."""

from dataclasses import replace
from itertools import permutations
from typing import Any

from truthdeck.core.settings import DataSource
from truthdeck.core.tables import header_words as words
from truthdeck.core.tables.cells.numbers import SIDES
from truthdeck.core.tables.database import literal
from truthdeck.core.tables.meaning import money_words as money
from truthdeck.core.tables.meaning.column_draft import Field, ask, first_rows, same_name, updated
from truthdeck.core.tables.meaning.rates_and_units import (
    could_be_money,
    has_currency,
    is_running_sum,
)
from truthdeck.core.tables.schema import Ambiguity
from truthdeck.core.tables.staging import Staged
from truthdeck.core.text import fold

_COLUMNS_COMPARED = 12
MOST_KINDS = 12
"""A column of directions or statuses has no more values than this."""
_REFUND_SHARE = 0.25
"""Negative amounts below this share, by count and by value, are refunds or corrections."""


class StatementLayout:
    """Each `by_` method gives money out and money in, if the statement is laid out that way."""

    def __init__(self, staged: Staged, fields: list[Field], source: DataSource) -> None:
        self.staged = staged
        self.fields = fields
        self.source = source
        numbers = [field for field in fields if could_be_money(field)]
        self.numbers = [f for f in numbers if not f.column.origin][:_COLUMNS_COMPARED]
        self.measures = [field for field in self.numbers if field.column.role == "measure"]
        self.labels = [
            field
            for field in fields
            if field.column.type == "text" and 0 < len(field.column.values) <= MOST_KINDS
        ]
        self.rows = first_rows(staged, [*self.numbers, *self.labels] if self.measures else [])
        self.rivals: list[Field] = []
        """Other columns that could as well be the amount."""
        self.direction: Field | None = None
        """The label that tells money out from money in, where amounts have no sign."""

    def amount(self) -> Field | None:
        """The column that holds each row's amount."""
        if chosen := self.source.amount:
            numbers = (field for field in self.fields if field.column.type == "number")
            return next((field for field in numbers if same_name(field.name, chosen)), None)

        def rank(field: Field) -> tuple[bool, ...]:
            sizes = self.rows[field.name]
            return (
                any(is_running_sum(self.rows[f.name], sizes, True) for f in self.numbers),
                not money.FOREIGN.within(field.name),
                money.AMOUNT.within(field.name),
                money.AMOUNT.whole(_title(field)),
                any((size or 0) < 0 for size in sizes) and self.staged.headless,
                any((size or 0) % 1 for size in sizes) and self.staged.headless,
            )

        ranks = {f.name: rank(f) for f in self.measures if not money.FEE.within(_title(f))}
        best = [
            field
            for field in self.measures
            if field.name in ranks and ranks[field.name] == max(ranks.values())
            if ranks[field.name][0] or self._is_money(field)
        ]
        self.rivals = [f for f in best[1:] if self.rows[f.name] != self.rows[best[0].name]]
        return best[0] if best else None

    def _is_money(self, field: Field) -> bool:
        return is_named_as_money(field) or len(self.measures) == 1 or self.staged.headless

    def _balance_of(self, steps: list[Any]) -> Field | None:
        """The column that goes up and down by these amounts."""
        return next((f for f in self.numbers if is_running_sum(self.rows[f.name], steps)), None)

    def _moves_a_balance(self, steps: list[Any]) -> bool:
        """Whether there is such a column, which is then no longer summed."""
        # Three small numbers can add up by chance.
        balance = self._balance_of(steps) if sum(map(bool, steps)) > 3 else None
        if balance and balance.column.role == "measure":
            marked = balance.but(role="rate", note="not summed: a running balance")
            self.fields = updated(self.fields, marked)
        return balance is not None

    def by_columns(self) -> tuple[Field, Field] | None:
        """One column for each direction, of which a row fills one."""
        empty = [field for field in self.fields if field.column.role == "empty"]
        found = []
        for out, into in permutations([*self.measures, *empty[:_COLUMNS_COMPARED]], 2):
            paid, got = (self.rows.get(f.name) or [None] * self._height for f in (out, into))
            rows = list(zip(paid, got, strict=True))
            if sum(bool(one and other) for one, other in rows) > 0.02 * len(rows):
                continue
            named = _names(money.OUT, money.IN, out) and _names(money.IN, money.OUT, into)
            steps = [abs(other or 0) - abs(one or 0) for one, other in rows]
            signed = self.staged.headless and all((a or 0) <= 0 <= (b or 0) for a, b in rows)
            proven = any(paid) and any(got) and (self._moves_a_balance(steps) or signed)
            if proven or (named and (any(paid) or any(got))):
                found.append((not named, out, into))
        if not found:
            return None
        _, out, into = min(found, key=lambda each: each[0])
        return _own_column(out), _own_column(into)

    @property
    def _height(self) -> int:
        return max(map(len, self.rows.values()), default=0)

    def by_label(self, amount: Field) -> tuple[Field, Field] | None:
        """Amounts with no sign, beside a column such as `debit` or `credit`."""
        for label in self.labels:
            outs, ins = self._named_directions(label) or self._proven_directions(label, amount)
            if not (outs or ins):
                continue
            if amount.column.unit_column == label.name:
                amount = amount.but(unit_column=None)
            elif outs and ins:
                self.direction = label
            others = [value for value in label.column.values if value not in (*outs, *ins)]
            if others:
                amount = amount.assuming(f"leaving out rows where {label.name} is {_or(others)}")
            amount = self._with_rivals(amount)
            return _labelled(amount, label, outs, ins), _labelled(amount, label, ins, outs)
        return None

    def _named_directions(self, label: Field) -> tuple[list[str], list[str]] | None:
        values = label.column.values
        outs = [value for value in values if _direction_of(value) == "out"]
        ins = [value for value in values if _direction_of(value) == "in"]
        if any(map(money.EXPENSE.whole, outs)):
            outs, ins = ([v for v in side if not money.NEITHER.within(v)] for side in (outs, ins))
        for out, into in money.OUT_AND_IN_LETTERS:
            if set(map(fold, values)) <= {out, into}:
                outs, ins = ([v for v in values if fold(v) == letter] for letter in (out, into))
        header_says_so = money.DIRECTION.within(label.name) or (
            money.OUT.within(label.name) and money.IN.within(label.name)
        )
        marks_one_side = set(values) <= set(SIDES)
        cards = money.PAYMENT_METHOD.within(label.name) and any(map(money.CARDS.within, values))
        unknown = [v for v in values if v not in (*outs, *ins) and not money.NEITHER.within(v)]
        if cards or not (outs or ins) or 2 * len(unknown) > len(outs) + len(ins):
            return None
        return (outs, ins) if (outs and ins) or header_says_so or marks_one_side else None

    def _proven_directions(self, label: Field, amount: Field) -> tuple[list[str], list[str]]:
        """In any language: the label under which the balance goes down."""
        values = label.column.values
        for out, into in permutations(values) if len(values) == 2 else ():
            rows = zip(self.rows.get(amount.name, ()), self.rows[label.name], strict=False)
            steps = [size and (-size if kind == out else size) for size, kind in rows]
            if self._moves_a_balance(steps) and not self._balance_of(self.rows[amount.name]):
                return [out], [into]
        return [], []

    def by_sign(self, amount: Field) -> tuple[Field, Field] | None:
        """One column, with a minus sign for one direction."""
        spending, question = self.source.spending, None
        if not spending:
            spending, question = self._sign_of_spending(amount)
        if not spending:
            return None
        amount = self._with_rivals(amount)
        below = _rows_of(amount, f"{amount.sql} < 0", "it is negative")
        above = _rows_of(amount, f"{amount.sql} > 0", "it is positive")
        out, into = (below, above) if spending == "negative" else (above, below)
        if question:
            caveat = f"taking {spending} amounts as spending"
            return out.assuming(caveat, question), into.assuming(caveat, question)
        return out, into

    def _sign_of_spending(self, amount: Field) -> tuple[Any, Ambiguity | None]:
        """`negative`, `positive` or None, and the question to ask where that is a guess."""
        below, above, paid, got = self.staged.database.row(
            f"SELECT count_if(x < 0), count_if(x > 0), sum(greatest(-x, 0)), sum(greatest(x, 0)) "
            f"FROM (SELECT {amount.sql} AS x FROM typed)"
        )
        if not below:
            return None, None
        for label in self.labels:
            if directions := self._named_directions(label):
                return self._sign_under(label, directions, amount), None
        if not self._is_two_way(amount):
            return None, None
        repaid = below < 2 * above and self._mentions(money.CARD_REPAYMENT, f"{amount.sql} < 0")
        if below >= above and not repaid:
            return "negative", None
        # Mostly positive: a card with its repayments, an account with much income, or a list of
        # sales with a few refunds.
        earned = self._mentions(money.INCOME, f"{amount.sql} > 0")
        balanced = self._balance_of(self.rows.get(amount.name, []))
        small = below < _REFUND_SHARE * above and paid < _REFUND_SHARE * got
        payments = self._mentions(money.PAYMENT, f"{amount.sql} < 0")
        if small and not (repaid or earned or balanced or payments):
            return None, None
        like_a_card = repaid or (below * 2 < above and not (earned or balanced))
        order = ("positive", "negative") if like_a_card else ("negative", "positive")
        options = {f"{sign} amounts": {"spending": sign} for sign in order}
        return order[0], ask(f"Which amounts in {amount.name} are spending?", options)

    def _sign_under(self, label: Field, sides: tuple[list[str], list[str]], amount: Field) -> Any:
        """The sign of the debits, if credits have the other. If not, a minus marks a reversal."""
        sums = (f"sum({amount.sql}) FILTER ({is_any(label, values)})" for values in sides)
        out, into = self.staged.database.row(f"SELECT {', '.join(sums)} FROM typed")
        if (out or 0) * (into or 0) > 0:
            return None
        return "negative" if (out or 0) < 0 or (into or 0) > 0 else "positive"

    def _is_two_way(self, amount: Field) -> bool:
        """Whether a minus sign is a direction, which it is not under `Profit` or `Temperature`."""
        name = amount.name
        if self.source.amount or money.AMOUNT.within(name) or self.staged.headless:
            return True
        paid_to = any(money.PAYEE.within(field.name) for field in self.fields)
        neutral = money.MAYBE_AMOUNT.whole(_title(amount)) or not words.MONEY.within(name)
        in_context = has_currency(amount) or paid_to
        return (neutral and in_context) or bool(self._balance_of(self.rows[name]))

    def _mentions(self, wanted: words.Words, rows: str) -> bool:
        texts = [f.sql for f in self.fields if f.column.role in ("label", "text")]
        found = self.staged.database.rows(
            f"SELECT concat_ws(' ; ', '', {', '.join(texts)}) FROM typed WHERE {rows} LIMIT 300"
        )
        return any(wanted.within(text) for (text,) in found)

    def _with_rivals(self, amount: Field) -> Field:
        if not self.rivals:
            return amount
        options = {field.name: {"amount": field.name} for field in (amount, *self.rivals)}
        question = ask("Which column holds the amount of each payment?", options)
        return amount.assuming(f"taking {amount.name} as the amount", question)


def is_named_as_money(field: Field) -> bool:
    return money.AMOUNT.within(field.name) or words.MONEY.within(field.name) or has_currency(field)


def _title(field: Field) -> str:
    """`Amount (after fees)` is an amount."""
    return field.name.partition("(")[0]


def _or(values: list[str]) -> str:
    return " or ".join(values)


def _names(wanted: words.Words, opposite: words.Words, field: Field) -> bool:
    title = _title(field).replace(" in ", " ")  # In `Debit in EUR`, `in` is no direction.
    return wanted.within(title) and not opposite.within(title)


def _direction_of(value: str) -> str | None:
    """`out` or `in`, for a short label such as `Debit` or `Card purchase`."""
    out = money.OUT.within(value) or money.OUT_KINDS.ends(value)
    into = money.IN.within(value) or money.IN_KINDS.ends(value)
    return None if out == into or len(value.split()) > 2 else "out" if out else "in"


def _own_column(field: Field) -> Field:
    side = replace(field, sql=f"nullif({field.sql}::DOUBLE, 0)")
    return side.but(type="number", note=f"from {field.name}")


def _labelled(amount: Field, label: Field, own: list[str], opposite: list[str]) -> Field:
    if own:
        return _rows_of(amount, is_any(label, own), f"{label.name} is {_or(own)}")
    # Many statements mark only the credits.
    return _rows_of(amount, f"{label.sql} IS NULL", f"{label.name} is not {_or(opposite)}")


def is_any(field: Field, values: list[str]) -> str:
    return f"{field.sql} IN ({', '.join(map(literal, values)) or 'NULL'})"


def _rows_of(amount: Field, test: str, which: str) -> Field:
    """The amount in the rows that pass an SQL test."""
    side = replace(amount, sql=f"CASE WHEN {test} THEN {amount.sql} END")
    return side.but(note=f"{amount.name} where {which}")
