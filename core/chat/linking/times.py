"""Read times of day: `after 6pm`, `between 10:00 and 14:00`, `in the morning`."""

from dataclasses import replace
from datetime import time

from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.senses import Meridiem, Number, OrMore, PartOfDay, TimeOfDay
from truthdeck.core.chat.linking.table_glossary import Glossary
from truthdeck.core.chat.linking.terms import Rule
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.tables.query.parts import Combined, Condition, Filter, Relation


def time_rules(glossary: Glossary) -> list[Rule]:
    def named(*bounds: tuple[Relation, float]) -> Named | None:
        """Bounds that cross midnight are alternatives."""
        wraps = len(bounds) == 2 and bounds[0][1] > bounds[1][1]
        options: list[Condition] = []
        for column in glossary.times:
            tests = [Filter(column=column.name, op=op, values=(_hhmm(at),)) for op, at in bounds]
            both = Combined(combine="any" if wraps else "all", filters=tuple(tests))
            options.append(both if len(tests) > 1 else tests[0])
        return Named(tuple(options), usual_first=True) if options else None

    def between(first: float, last: float) -> Named | None:
        if not isinstance(first, TimeOfDay) and first + 12 < last:  # `6 to 9pm`.
            first += 12
        return named((">=", first), ("<", last)) if first <= 24 else None

    def part(said: PartOfDay) -> Named | None:
        found = between(TimeOfDay(said.start), said.end)
        return found and replace(found, loose=True)

    def on_the_clock(hour: float, added: int) -> TimeOfDay | None:
        return TimeOfDay(hour % 12 + added) if hour < 13 else None

    later = (Cue.ONWARDS, OrMore(">="))
    rules = [
        Rule([Number, Meridiem], on_the_clock, tight=True),
        Rule(
            [Cue.BETWEEN | Cue.FROM, (TimeOfDay, Number), Cue.AND | Cue.TO | Cue.UNTIL, TimeOfDay],
            between,
        ),
        Rule([Cue.AFTER | Cue.SINCE, TimeOfDay], lambda at: named((">=", at))),
        Rule([TimeOfDay, later], lambda at: named((">=", at))),
        Rule([Cue.BEFORE | Cue.UNTIL, TimeOfDay], lambda at: named(("<", at))),
        Rule([TimeOfDay, Cue.UP_TO], lambda at: named(("<=", at))),
        Rule([TimeOfDay], lambda at: between(at, (int(at) + 1) % 24), after=[Cue.IN]),
        Rule([PartOfDay], part),
    ]
    return rules if glossary.times else []


def _hhmm(hours: float) -> str:
    return f"{time(*divmod(round(hours * 60) % 1440, 60)):%H:%M}"
