"""Write the test split's made-up tables: `python tests/golden/held_out/tables.py`.

Held out, like the questions: do not read this while working on the chat.
"""

import csv
import json
from datetime import date, datetime, time, timedelta
from itertools import product
from math import cos, pi
from pathlib import Path
from random import Random

DATA = Path(__file__).parents[3] / "core/evaluation/golden/test/data"
LAST_DAY = date(2025, 10, 14)

DRIVERS = [
    ("Amara Okafor", "Hybrid"),
    ("Bogdan Ilie", "Diesel"),
    ("Chen Wei", "Electric"),
    ("Dolores Vega", "Hybrid"),
    ("Emeka Nwosu", "Electric"),
    ("Farid Haddad", "Diesel"),
    ("Greta Lindqvist", "Electric"),
]
# Lightest and heaviest in kilograms, and the breeds.
SPECIES = {
    "Dog": (4, 48, ["Beagle", "Collie", "Greyhound", "Labrador", "Terrier"]),
    "Cat": (2.4, 7.8, ["Bengal", "Maine Coon", "Siamese", "Tabby"]),
    "Rabbit": (0.9, 3.4, ["Lionhead", "Lop", "Rex"]),
}
# Usual temperature, and usual rain.
COUNTRIES = {
    "DE": (9.8, 720),
    "DK": (8.6, 700),
    "ES": (15.4, 480),
    "FR": (12.1, 800),
    "GB": (9.6, 1050),
    "IT": (14.2, 760),
    "NL": (10.6, 830),
    "PL": (8.9, 600),
}
TONNES_A_HECTARE = {"Barley": 5, "Maize": 9, "Oats": 4, "Wheat": 7}
CLIENTS = {
    "Bodegas Arnedo": "Logroño",
    "Clínica Soler": "Valencia",
    "Editorial Faro": "Madrid",
    "Hotel Miramar": "Málaga",
    "Talleres Ibarra": "Bilbao",
    "Viajes Luna": "Madrid",
}
HOURLY_RATES = {"Consultoría": 85, "Diseño": 60, "Formación": 70, "Traducción": 38}
VENDORS = {
    "Ashgrove Ltd": "United Kingdom",
    "Brixworth Tools": "United Kingdom",
    "Corvane": "United States",
    "Dahlberg AB": "Sweden",
    "Kitano Works": "Japan",
    "Mendota Supply": "United States",
}
UNIT_COSTS = {"Bearings": 14, "Cables": 6, "Fasteners": 1.5, "Motors": 180, "Sensors": 42}
# Kilometres an hour, and kilocalories an hour.
SPORTS = {"run": (10.5, 690), "ride": (24, 540), "swim": (2.4, 480), "hike": (4.4, 380)}


def days_from(first):
    return [first + timedelta(offset) for offset in range((LAST_DAY - first).days + 1)]


def some_days(random, first, count):
    return sorted(random.choices(days_from(first), k=count))


def drivers():
    for number, (name, engine) in enumerate(DRIVERS, 1):
        yield {"id": number, "name": name, "engine": engine}


def rides(random):
    busy = [2, 1, 1, 1, 1, 2, 4, 8, 12, 7, 5, 5, 6, 5, 5, 6, 8, 10, 9, 7, 6, 6, 5, 4]
    moments = sorted(
        datetime.combine(day, time(random.choices(range(24), busy)[0], random.randint(1, 59)))
        for day in some_days(random, date(2025, 5, 1), 560)
    )
    for number, moment in enumerate(moments, 70001):
        zone = random.choice(["Airport", "Docklands", "Midtown", "Old Town", "University"])
        distance = random.uniform(12, 34) if zone == "Airport" else random.triangular(0.6, 16, 3)
        fare = 3.2 + distance * random.uniform(1.6, 2.1)
        paid = random.choices(["CARD", "CASH", "APP"], [5, 2, 3])[0]
        tip = 0 if random.random() < 0.3 else fare * random.uniform(0.05, 0.22)
        yield {
            "trip_no": f"R{number}",
            "pickup_ts": moment,
            "driver_id": random.randint(1, len(DRIVERS)),
            "pu_zone": zone,
            "pax": random.choices([1, 2, 3, 4, 5], [10, 5, 2, 2, 1])[0],
            "dist_km": f"{distance:.2f}",
            "fare_amt": f"{fare:.2f}",
            "tip_amt": f"{tip:.2f}",
            "pay_type": paid,
        }


def shelter(random):
    starts = ["Bis", "Cal", "Dob", "Fen", "Gus", "Hob", "Jun", "Kip", "Lul", "Mab", "Nim", "Oz"]
    starts += ["Pip", "Rol", "Taz", "Wil"]
    ends = ["a", "bert", "by", "co", "der", "etta", "ia", "kin", "lo", "mo", "ny", "ster"]
    for start, end in random.sample(list(product(starts, ends)), 180):
        species = random.choices(list(SPECIES), [5, 4, 2])[0]
        lightest, heaviest, breeds = SPECIES[species]
        yield {
            "petName": start + end,
            "species": species,
            "breed": random.choice(breeds),
            "sex": random.choice("MF"),
            "ageYrs": round(random.triangular(0.3, 17, 2), 1),
            "wtKg": round(random.uniform(lightest, heaviest), 2),
            "isVacc": random.choice("YYYN"),
            "wing": random.choice(["East", "West", "Annex"]),
            "adoptFee": random.randrange(40, 260, 5),
        }


def harvest(random):
    for country, (warmth, rain) in COUNTRIES.items():
        areas = {crop: random.uniform(20_000, 90_000) for crop in TONNES_A_HECTARE}
        for year, (crop, usual) in product(range(2013, 2025), TONNES_A_HECTARE.items()):
            area = areas[crop] * random.uniform(0.85, 1.15)
            yield {
                "ISO2": country,
                "CROP": crop,
                "YR": year,
                "AREA_HA": round(area),
                "PROD_T": round(area * usual * random.uniform(0.75, 1.2) * 1.015 ** (year - 2013)),
                "RAINMM": round(rain * random.uniform(0.7, 1.3)),
                "TEMP_C": f"{random.gauss(warmth, 0.8):.1f}",
            }


def invoices(random):
    def spanish(amount):
        return f"{amount:,.2f} €".translate(str.maketrans(",.", ".,"))

    for number, day in enumerate(some_days(random, date(2024, 1, 8), 260), 1):
        client, service = random.choice(list(CLIENTS)), random.choice(list(HOURLY_RATES))
        hours = random.randint(2, 60)
        amount = hours * HOURLY_RATES[service] * random.uniform(0.9, 1.1)
        yield {
            "Nº factura": f"F{day:%y}-{number:04}",
            "Fecha": f"{day:%d/%m/%Y}",
            "Cliente": client,
            "Ciudad": CLIENTS[client],
            "Servicio": service,
            "Horas": hours,
            "Importe": spanish(amount),
            "IVA": spanish(amount * (0.1 if service == "Formación" else 0.21)),
            "Estado": random.choices(["Pagada", "Pendiente", "Vencida"], [8, 2, 1])[0],
        }


def purchases(random):
    notes = ["", "", "", "", "rush order", "box damaged", "partial delivery", "price not agreed"]
    for number, day in enumerate(some_days(random, date(2024, 1, 2), 420), 3001):
        vendor, category = random.choice(list(VENDORS)), random.choice(list(UNIT_COSTS))
        quantity = random.randint(1, 30 if category == "Motors" else 400)
        cost = round(UNIT_COSTS[category] * random.uniform(0.7, 1.4), 2)
        yield {
            "poNum": f"PO-{number}",
            "ordDt": f"{day.month}/{day.day}/{day.year}",
            "vendorNm": vendor,
            "originCtry": VENDORS[vendor],
            "itemCat": category,
            "qty": quantity,
            "unitCst": f"${cost:,.2f}",
            "lineTot": f"${quantity * cost:,.2f}",
            "freightChg": f"${random.uniform(8, 190):.2f}",
            "poStatus": random.choices(["Received", "Open", "Cancelled"], [12, 3, 1])[0],
            "Notes": random.choice(notes),
        }


def pool(random):
    for day in days_from(date(2024, 3, 1)):
        summer = -cos(2 * pi * (day.timetuple().tm_yday - 20) / 365)
        high = random.gauss(16 + 10 * summer, 3.2)
        sky = random.choice(["Sunny", "Sunny", "Cloudy", "Showers"])
        crowd = (90 + 14 * max(high, 0)) * (1.5 if day.weekday() > 4 else 1)
        visitors = round(crowd * random.uniform(0.7, 1.3) * (0.6 if sky == "Showers" else 1))
        yield {
            "Date": f"{day:%d-%b-%Y}",
            "Year": day.year,
            "Month": f"{day:%b}",
            "Day": f"{day:%a}",
            "Weather": sky,
            "Max Temp (°C)": f"{high:.1f}",
            "Admissions": visitors,
            "Gate £": f"{visitors * random.uniform(4.2, 5.4):.2f}",
            "Cafe £": f"{visitors * random.uniform(1.1, 2.6):.2f}",
            "Staff Cost £": f"{random.uniform(520, 940):.2f}",
        }


def workouts(random):
    active = True
    for day in days_from(date(2024, 6, 1)):
        active = random.random() < (0.68 if active else 0.42)
        if active:
            sport = random.choices(list(SPORTS), [6, 4, 2, 1])[0]
            speed, burn = SPORTS[sport]
            seconds = random.randint(1200, 9000 if sport in ("ride", "hike") else 4800)
            yield {
                "day": day.isoformat(),
                "sport": sport,
                "elapsed": str(timedelta(seconds=seconds)),
                "km": round(seconds / 3600 * speed * random.uniform(0.85, 1.15), 2),
                "kcal": round(seconds / 3600 * burn * random.uniform(0.9, 1.1)),
                "avg_hr": random.randint(108, 171),
                "elev_gain_m": 0 if sport == "swim" else random.randint(5, 900),
                "felt": random.choice(["great", "good", "good", "ok", "tired"]),
            }


def write_delimited(name, rows, delimiter=",", encoding="utf-8"):
    rows = list(rows)
    with (DATA / name).open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def main():
    write_delimited("drivers.csv", drivers())
    write_delimited("rides.csv", rides(Random(11)))
    animals = ",\n".join(map(json.dumps, shelter(Random(12))))
    (DATA / "shelter.json").write_text(f'{{"animals": [\n{animals}\n]}}\n', encoding="utf-8")
    write_delimited("harvest.tsv", harvest(Random(13)), "\t")
    write_delimited("facturas.csv", invoices(Random(14)), ";", "utf-8-sig")
    write_delimited("po_export.csv", purchases(Random(15)))
    write_delimited("pool_daily.csv", pool(Random(16)))
    lines = [json.dumps(workout) + "\n" for workout in workouts(Random(17))]
    (DATA / "workouts.jsonl").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
