"""Random queries on random files, against the same arithmetic in plain Python."""

import csv
import io
import operator
import random
import statistics
from collections import defaultdict
from datetime import date, timedelta
from fractions import Fraction

import pytest
from pytest import approx

from truthdeck.core.tables.query.plan import Query

FIRST = date(2024, 11, 20)
LABELS = {"client": ["Acme", "O'Neil", "None", "東京"], "task": ["Build", "Test, again"]}
RELATIONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
GRAINS = {
    "day": str,
    "week": lambda day: f"{day:%G-W%V}",
    "month": lambda day: f"{day:%Y-%m}",
    "quarter": lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    "year": lambda day: str(day.year),
    "weekday": lambda day: f"{day:%A}",
}
OPERATIONS = {
    "sum": sum,
    "count": len,
    "distinct": lambda values: len(set(values)),
    "average": statistics.mean,
    "median": statistics.median,
    "min": min,
    "max": max,
}


def random_rows(rng):
    def perhaps(value):
        return value if rng.random() > 0.08 else None

    return [
        {
            "date": FIRST + timedelta(rng.randrange(150)),
            **{name: perhaps(rng.choice(values)) for name, values in LABELS.items()},
            "duration": perhaps(Fraction(rng.randrange(1, 1700), 60)),
            "amount": perhaps(Fraction(rng.randrange(-50_000, 900_000), 100)),
        }
        for _ in range(200)
    ]


def exported(rows, rng):
    """The rows as one of many programs might save them."""
    dates = rng.choice(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %b %y", "%Y-%m-%d 23:59:00"])
    marks = rng.choice([{}, str.maketrans(",.", ".,"), str.maketrans(",.", " ,")])
    spell = {
        "date": lambda day: day.strftime(dates),
        # Without the seconds, `14:07` could as well be minutes and seconds.
        "duration": lambda hours: "{}:{:02}:00".format(*divmod(int(hours * 60), 60)),
        "amount": lambda amount: f"{float(amount):,.2f}".translate(marks),
    }
    out = io.StringIO()
    writer = csv.writer(out, delimiter=rng.choice(",;\t|"))
    writer.writerows([["Export"], []] * rng.randrange(2) + [list(rows[0])])
    for row in rows:
        writer.writerow("" if v is None else spell.get(name, str)(v) for name, v in row.items())
    return out.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))


def random_period(rng):
    start = FIRST + timedelta(rng.randrange(-10, 150))
    return {"start": start, "end": start + timedelta(rng.randrange(70))}


def random_filter(rng):
    if rng.random() < 0.3:
        return {
            "column": "duration",
            "op": rng.choice(list(RELATIONS)),
            "values": rng.randrange(28),
        }
    name = rng.choice(list(LABELS))
    op = rng.choice(["is", "is_not", "empty", "not_empty"])
    values = [] if op.endswith("empty") else rng.sample(LABELS[name], rng.randint(1, 2))
    return {"column": name, "op": op, "values": values}


def random_query(rng):
    options = {
        "filters": [random_filter(rng) for _ in range(rng.randint(1, 2))],
        "period": random_period(rng),
        "against": random_period(rng),
        "weekdays": rng.sample(range(1, 8), 3),
        "group_by": rng.sample(list(LABELS), rng.randint(1, 2)),
        "every": rng.choice(list(GRAINS)),
        "per": rng.choice(["day", "month", "task"]),
        "share": True,
        "part": [random_filter(rng)],
        "versus": {"column": "client", "first": "O'Neil", "second": "東京"},
        "having": [{"op": rng.choice(list(RELATIONS)), "value": rng.randrange(40)}],
        "order": rng.choice(["highest", "lowest"]),
        "limit": rng.randint(1, 4),
    }
    while True:
        try:
            return Query(
                table="log",
                operation=rng.choice([*OPERATIONS, "sum", "sum"]),
                column=rng.choice(["duration", "amount", None]),
                **{key: value for key, value in options.items() if rng.random() < 0.35},
            )
        except ValueError:
            continue


def passes(row, wanted):
    value = row[wanted.column]
    if wanted.op in RELATIONS:
        return value is not None and RELATIONS[wanted.op](value, wanted.values[0])
    return (value in (wanted.values or [None])) == (wanted.op in ("is", "empty"))


def within(row, period):
    return period is None or period.start <= row["date"] <= period.end


def sides(query, rows):
    rows = [
        row
        for row in rows
        if all(passes(row, each) for each in query.filters)
        and (not query.weekdays or row["date"].isoweekday() in query.weekdays)
        and (query.against or within(row, query.period))
        and (query.column is None or row[query.column] is not None)
    ]
    if query.against:
        return [[row for row in rows if within(row, p)] for p in (query.period, query.against)]
    if versus := query.versus:
        return [[row for row in rows if row["client"] == c] for c in (versus.first, versus.second)]
    if query.part:
        return [[row for row in rows if passes(row, query.part[0])], rows]
    return [rows]


def grouped(rows, names):
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(GRAINS[n](row["date"]) if n in GRAINS else row[n] for n in names)].append(row)
    return groups


def figure_of(query, rows):
    parts = grouped(rows, [query.per]).values() if query.per else [[row] for row in rows]
    values = [sum(row.get(query.column, 1) for row in part) for part in parts]
    if values or query.operation in ("sum", "count", "distinct"):
        return OPERATIONS[query.operation](values)
    return None


def percent(part, whole):
    return 100 * part / whole if whole else None


def expected_figures(query, rows):
    each_side = sides(query, rows)
    groups = [grouped(side, [*filter(None, [query.every]), *query.group_by]) for side in each_side]
    figures = {}
    for key in {key for side in groups for key in side}:
        own = [figure_of(query, side.get(key, [])) for side in groups]
        if query.part:
            own.append(percent(*own))
        elif query.share:
            own.append(percent(own[0], figure_of(query, each_side[0])))
        elif None in own:
            own += [None, None]
        elif len(own) == 2:
            own += [own[0] - own[1], percent(own[0] - own[1], abs(own[1]))]
        figures[key] = own
    return figures


def cut(query, figures):
    at = 2 if query.part else 0
    for test in query.having:
        known = {key: own for key, own in figures.items() if own[at] is not None}
        figures = {k: own for k, own in known.items() if RELATIONS[test.op](own[at], test.value)}
    known = [f[at] for f in figures.values() if f[at] is not None]
    if not query.limit or len(known) < query.limit:
        return figures
    best = sorted(known, reverse=query.order != "lowest")[: query.limit]
    return {key: own for key, own in figures.items() if own[at] in best}


@pytest.mark.parametrize("seed", range(8))
def test_random_queries(load, seed):
    rng = random.Random(seed)
    rows = random_rows(rng)
    log = load(exported(rows, rng))
    assert (log.table.rows, log.problems) == (len(rows), [])
    for _ in range(50):
        query = random_query(rng)
        assert Query.model_validate(query.to_json()) == query
        result = log.tables.run(query)
        keys = len(query.group_by) + bool(query.every)
        expected = cut(query, expected_figures(query, rows))
        assert {row[:keys]: list(row[keys:]) for row in result.rows} == {
            key: [None if each is None else approx(float(each), abs=1e-7) for each in own]
            for key, own in expected.items()
        }, query.to_json()
        used = {id(row) for side in sides(query, rows) for row in side}
        assert (result.scope.hits, result.scope.present) == (len(used), len(rows))
