"""Expected answers, computed from the shipped data with none of the product's code.

The arithmetic is exact and uses the standard library alone; PyYAML only parses files. A question
whose answer would be debatable (a tie, a group with no label, a negative change) is an error.
"""

import csv
import json
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from fractions import Fraction
from itertools import accumulate, groupby
from pathlib import Path
from statistics import median

import yaml

GOLDEN = Path(__file__).parents[2] / "core/evaluation/golden"
DATA = GOLDEN / "data"
TODAY = date(2025, 10, 15)

CLARIFY = {"status": "clarify"}
REFUSED = {"status": "refused"}
UNANSWERED = {"status": ["clarify", "refused"]}


def require(condition, fault):
    if not condition:
        raise ValueError(fault)


def periods(day):
    week = day.isocalendar()
    return {
        "year": f"{day:%Y}",
        "quarter": f"{day:%Y}-Q{(day.month + 2) // 3}",
        "month": f"{day:%Y-%m}",
        "week": f"{week.year}-W{week.week:02}",
        "day": day.isoformat(),
    }


def grain_of(period):
    if "Q" in period:
        return "quarter"
    if "W" in period:
        return "week"
    return ["year", "month", "day"][period.count("-")]


@dataclass(frozen=True)
class Table:
    records: tuple
    measure: str

    def of(self, measure):
        return replace(self, measure=measure)

    def keep(self, wanted):
        return replace(self, records=tuple(filter(wanted, self.records)))

    def during(self, first, last=None):
        """One period, or a range of periods with both ends included."""
        grain = grain_of(first)
        return self.keep(lambda record: first <= record[grain] <= (last or first))

    def where(self, **labels):
        return self.keep(lambda record: all(record[key] == labels[key] for key in labels))

    def without(self, column, *labels):
        require(set(labels) <= self.labels(column), "the exclusion removes nothing")
        return self.keep(lambda record: record[column] not in labels)

    def above(self, bound):
        return self.keep(lambda record: (record[self.measure] or 0) > bound)

    def below(self, bound):
        return self.keep(lambda record: record[self.measure] < bound)

    def labels(self, column):
        return {record[column] for record in self.records}

    def by(self, column, aggregate="total"):
        labels = self.labels(column)
        require(labels and all(labels), "no groups, or a group with no label")
        return {key: getattr(self.where(**{column: key}), aggregate) for key in sorted(labels)}

    @property
    def figures(self):
        cells = [record[self.measure] for record in self.records]
        figures = [Fraction(cell) for cell in cells if cell is not None]
        require(figures, "no figures")
        return figures

    @property
    def count(self):
        require(self.records, "no rows")
        return len(self.records)

    @property
    def total(self):
        return sum(self.figures)

    @property
    def mean(self):
        return self.total / len(self.figures)

    @property
    def largest(self):
        return max(self.figures)

    @property
    def smallest(self):
        return min(self.figures)

    @property
    def median(self):
        return median(self.figures)

    def first_by(self, column, count=1, *, lowest=False):
        """The records that are highest in a column, in that order."""
        cells = {index: record[column] for index, record in enumerate(self.records)}
        return [self.records[index] for index in leaders(cells, count, lowest=lowest)]

    def only(self, column):
        [record] = self.records
        return record[column]

    def runs_of_days(self, *, with_rows):
        """The length of each run of days that have rows, or that have none."""
        days = {date.fromisoformat(day) for day in self.labels("day")}
        span = (min(days) + timedelta(n) for n in range((max(days) - min(days)).days + 1))
        runs = groupby(span, key=days.__contains__)
        return [len(list(run)) for has_rows, run in runs if has_rows == with_rows]


def read_delimited(name, delimiter):
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter=delimiter)
        return [{key.lower().replace(" ", "_"): cell for key, cell in row.items()} for row in rows]


def read_hours():
    for row in read_delimited("hours.csv", ","):
        hour, minute, second = map(int, row["duration"].split(":"))
        length = hour + Fraction(minute, 60) + Fraction(second, 3600)
        yield row | periods(date.fromisoformat(row["date"])) | {"hours": length}


def read_expenses():
    for row in read_delimited("expenses.csv", ";"):
        amount = Fraction(row["amount_(eur)"].replace(".", "").replace(",", "."))
        day = datetime.strptime(row["booking_date"], "%d.%m.%Y").date()
        yield row | periods(day) | {"amount": amount}


def read_sales():
    for row in read_delimited("sales.tsv", "\t"):
        measures = {key: Fraction(row[key]) for key in ("units", "revenue", "cost")}
        yield row | periods(date.fromisoformat(row["order_date"])) | measures


def read_tickets():
    for line in (DATA / "tickets.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line, parse_float=Fraction)
        yield row | periods(datetime.fromisoformat(row["created"]).date())


hours = Table(tuple(read_hours()), "hours")
expenses = Table(tuple(read_expenses()), "amount")
sales = Table(tuple(read_sales()), "revenue")
tickets = Table(tuple(read_tickets()), "resolution_hours")
truths = yaml.safe_load((DATA / "shop.truths.yaml").read_bytes())["statements"]
commitments = [yaml.safe_load(path.read_bytes()) for path in sorted(DATA.glob("store/*/*.yaml"))]


def rounded(figure):
    if isinstance(figure, list):
        return [rounded(each) for each in figure]
    if figure == int(figure):
        return int(figure)
    # An exact half keeps its third decimal, so that rounding it either way is right.
    return float(figure if figure * 100 % 1 == Fraction(1, 2) else round(figure, 2))


def percent(part, whole):
    return 100 * Fraction(part) / whole


def excess(larger, smaller):
    require(larger > smaller, "the sign of the difference is debatable")
    return larger - smaller


def leaders(groups, count=1, *, lowest=False):
    ranked = sorted(groups, key=groups.get, reverse=not lowest)[: count + 1]
    require(len({groups[label] for label in ranked}) == count + 1, "a tie, or too few groups")
    return ranked[:count]


def values(*figures):
    require(len(set(figures)) == len(figures), "equal figures cannot be told apart")
    return {"values": rounded(list(figures))}


def rows(groups):
    return {"rows": {label: rounded(figure) for label, figure in groups.items()}}


def side_by_side(first, second):
    require(first.keys() == second.keys(), "a group is missing on one side")
    return rows({label: [first[label], second[label]] for label in first})


def groups_over(groups, bound):
    kept = {label: figure for label, figure in groups.items() if figure > bound}
    require(0 < len(kept) < len(groups), "the threshold tells no groups apart")
    return rows(kept)


def ranking(groups, labels):
    """With the figures, since the same label often leads in another period or measure too."""
    return {"labels": labels} | values(*(groups[label] for label in labels))


def top(groups, count=1):
    return ranking(groups, leaders(groups, count))


def bottom(groups, count=1):
    return ranking(groups, leaders(groups, count, lowest=True))


def led_by(records, column):
    return {"labels": [record[column] for record in records]}


def cells(wanted):
    require(wanted, "no cells")
    return {"cells": sorted(wanted)}


def running(groups):
    return rows(dict(zip(groups, accumulate(groups.values()), strict=True)))


def yes_or_no(holds, *figures):
    return {"says": "yes" if holds else "no"} | values(*figures)


def nothing(table):
    require(not table.records, "there are rows")
    return {"empty": True}


def cites(entries, wanted):
    ids = [entry["id"] for entry in entries if wanted(entry)]
    require(ids, "nothing to cite")
    return {"ids": ids}


def truth(phrase):
    """The truth in force that says this."""
    in_force = [entry for entry in truths if entry["status"] != "deprecated"]
    return cites(in_force, lambda entry: phrase in entry["statement"])


def no_truth(word):
    """Finding none is right, and so is saying that the word is unknown."""
    require(word.casefold() not in str(truths).casefold(), "a truth has the word")
    return {"status": ["answered", "clarify"], "empty": True}


def commitment(phrase):
    return cites(commitments, lambda entry: phrase in entry["claim"])
