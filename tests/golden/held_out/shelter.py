"""Held out: do not read this while working on the chat."""

from reference import UNANSWERED, cells, led_by, percent, rows, top, values

from held_out.records import animals

dogs, cats, rabbits = (animals.where(species=name) for name in ("Dog", "Cat", "Rabbit"))
ages, fees = animals.of("ageYrs"), animals.of("adoptFee")
pet = animals.records[57]
heaviest_of_each = [each.first_by("wtKg")[0]["petName"] for each in (dogs, cats, rabbits)]

QUESTIONS = {
    "count": [
        ("How many cats do we have?", values(cats.count)),
        ("number of female dogs", values(dogs.where(sex="F").count)),
        ("how many animals are older than 10", values(ages.above(10).count)),
        ("How many different breeds are there?", values(len(animals.labels("breed")))),
    ],
    "average": [
        ("What does a labrador weigh on average?", values(animals.where(breed="Labrador").mean)),
        ("mean adoption fee for rabbits", values(rabbits.of("adoptFee").mean)),
    ],
    "grouping": [
        ("headcount per wing pls", rows(animals.by("wing", "count"))),
        ("average age by species", rows(ages.by("species", "mean"))),
    ],
    "ranking": [("most common dog breed", top(dogs.by("breed", "count")))],
    "share": [
        (
            "What percent of the animals are vaccinated?",
            values(percent(animals.where(isVacc="Y").count, animals.count)),
        ),
    ],
    "look-up": [
        ("Who's our heaviest cat?", led_by(cats.first_by("wtKg"), "petName")),
        (f"what breed is {pet['petName']}", cells([pet["breed"]])),
        (
            "List the names of the dogs that weigh over 45 kg",
            cells(dogs.above(45).labels("petName")),
        ),
    ],
    "or and not": [
        (
            "How many animals are rabbits or live in the Annex?",
            values(animals.keep(lambda a: a["species"] == "Rabbit" or a["wing"] == "Annex").count),
        ),
    ],
    "against the average": [
        (
            "how many pets have an adoption fee above the average",
            values(fees.above(fees.mean).count),
        ),
    ],
    "top in each group": [("name of the heaviest animal in each species", cells(heaviest_of_each))],
    "easily misread": [
        ("What's the maximum age in the dataset?", values(ages.largest)),
    ],
    "other language": [("Combien de lapins avons-nous ?", values(rabbits.count))],
    "must decline": [
        ("how many dogs arrived last month?", UNANSWERED),
        ("average weight of the hamsters", UNANSWERED),
    ],
}
