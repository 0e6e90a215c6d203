"""The test split's tables, read with the standard library alone. Held out: do not read."""

import csv
import json
from datetime import date, datetime
from fractions import Fraction

from reference import Table, periods

from held_out.tables import DATA


def delimited(name, delimiter=","):
    with (DATA / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def numbers(row, **columns):
    return {name: Fraction(row[column]) for name, column in columns.items()}


def read_rides():
    drivers = {row["id"]: row for row in delimited("drivers.csv")}
    for row in delimited("rides.csv"):
        moment = datetime.fromisoformat(row["pickup_ts"])
        figures = numbers(row, pax="pax", km="dist_km", fare="fare_amt", tip="tip_amt")
        when = periods(moment.date()) | {"hour": moment.hour, "weekday": f"{moment:%A}"}
        yield row | drivers[row["driver_id"]] | figures | when


def read_harvest():
    for row in delimited("harvest.tsv", "\t"):
        figures = numbers(row, area="AREA_HA", tonnes="PROD_T", rain="RAINMM", temp="TEMP_C")
        yield row | figures | {"year": row["YR"]}


def read_invoices():
    def euros(cell):
        return Fraction(cell.removesuffix(" €").replace(".", "").replace(",", "."))

    for row in delimited("facturas.csv", ";"):
        day = datetime.strptime(row["Fecha"], "%d/%m/%Y").date()
        figures = {"amount": euros(row["Importe"]), "vat": euros(row["IVA"])}
        yield row | periods(day) | figures | numbers(row, hours="Horas")


def read_purchases():
    for row in delimited("po_export.csv"):
        plain = {key: cell.removeprefix("$").replace(",", "") for key, cell in row.items()}
        figures = numbers(plain, qty="qty", unit="unitCst", total="lineTot", freight="freightChg")
        yield row | figures | periods(datetime.strptime(row["ordDt"], "%m/%d/%Y").date())


def read_pool():
    for row in delimited("pool_daily.csv"):
        figures = numbers(row, temp="Max Temp (°C)", people="Admissions")
        money = numbers(row, gate="Gate £", cafe="Cafe £", staff="Staff Cost £")
        yield row | figures | money | periods(datetime.strptime(row["Date"], "%d-%b-%Y").date())


def read_workouts():
    for line in (DATA / "workouts.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line, parse_float=Fraction)
        hour, minute, second = map(int, row["elapsed"].split(":"))
        hours = hour + Fraction(minute, 60) + Fraction(second, 3600)
        yield row | periods(date.fromisoformat(row["day"])) | {"hours": hours}


shelter_file = json.loads((DATA / "shelter.json").read_bytes(), parse_float=Fraction)

rides = Table(tuple(read_rides()), "fare")
animals = Table(tuple(shelter_file["animals"]), "wtKg")
harvest = Table(tuple(read_harvest()), "tonnes")
invoices = Table(tuple(read_invoices()), "amount")
purchases = Table(tuple(read_purchases()), "total")
pool = Table(tuple(read_pool()), "people")
workouts = Table(tuple(read_workouts()), "km")
