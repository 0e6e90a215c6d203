"""The model's sentence. It never sees the result: it writes slots, and code fills them."""

import re
from dataclasses import replace

from truthdeck.core.chat import prompts
from truthdeck.core.chat.answer import Answer, Result
from truthdeck.core.chat.linking.cues import SOFT, Cue
from truthdeck.core.chat.linking.senses import Clock, Currency, Physical
from truthdeck.core.chat.linking.terms import has
from truthdeck.core.chat.linking.vocabulary import detect, language
from truthdeck.core.chat.linking.word_senses import link
from truthdeck.core.chat.linking.words import keys, normalised
from truthdeck.core.chat.tools import phrasing
from truthdeck.core.models.model import Model
from truthdeck.core.tables.query.result import Heading

_SLOT = re.compile(r"\{(\w*)\}")
_JOINING = frozenset(
    keys("the a an of in on at for with is are was were has have had there you your it comes to")
)
_DROPPABLE = SOFT | Cue.WHICH | Cue.WHO | Cue.SHOW | Cue.COUNT | Cue.HOW_MUCH | Cue.STOP
_IRREGULAR = {"spent": "spend", "sold": "sell", "paid": "pay", "made": "make", "took": "take"}
_REPLY_TOKENS = 48


def word(model: Model, answer: Answer) -> Answer:
    """The answer with the model's sentence, or else with the reason why it is withheld."""
    question = normalised(answer.question)
    slots = _slots(answer)
    if not slots or detect(keys(question)).code != "en":
        return answer
    template = model.generate(prompts.wording(question, list(slots)), max_tokens=_REPLY_TOKENS)
    template = template.partition("\n")[0].strip().removesuffix(".")
    if not template:
        return replace(answer, withheld="it was empty")
    draft = phrasing.finished(_filled(template, slots, answer.calls[0]), answer.calls[0].caveats)
    if withheld := fault(template, question, list(slots)):
        return replace(answer, draft=draft, withheld=withheld)
    return replace(answer, draft=draft, answer=draft, worded_by="model")


def _slots(answer: Answer) -> dict[str, str]:
    """One figure, or one name with its figure. Anything more is left to the tool's sentence."""
    result = answer.calls[0]
    arguments = result.call.arguments
    plain = result.call.tool == "query" and arguments.get("operation") not in ("list", None)
    if not plain or "whether" in arguments or len(answer.calls) > 1 or len(result.rows) != 1:
        return {}
    # A note says how the question was bent, which its own words would hide.
    if set(result.notes) - {*map(str, answer.links), *result.caveats}:
        return {}
    *labels, figure = result.rows[0]
    if (
        len(labels) > 1
        or result.units[:-1] != (None,) * len(labels)
        or not isinstance(figure, int | float)
    ):
        return {}
    said = {"name": phrasing.cell(labels[0], Heading(""))} if labels else {}
    return said | {"figure": phrasing.cell(figure, Heading("", "value", result.units[-1] or ""))}


def _filled(template: str, slots: dict[str, str], result: Result) -> str:
    """A figure comes with its own unit, which replaces any that the model put after it."""

    def without_unit(found: re.Match[str]) -> str:
        is_unit = has(link(found[1]), Clock, Currency, Physical) and result.units[-1]
        return "{figure}" if is_unit else found[0]

    template = re.sub(r"\{figure\} (\w+)", without_unit, template)
    return _SLOT.sub(lambda found: slots.get(found[1], found[0]), template)


def fault(template: str, question: str, slots: list[str]) -> str | None:
    """Why the sentence cannot be shown: it may only rearrange the question around the slots."""
    if sorted(_SLOT.findall(template)) != sorted(slots):
        return "it did not give each figure once"
    english = language("en")
    asked = {form for key in keys(question) for form in (key, *english.forms(key))}
    written = [key for key in keys(_SLOT.sub(" ", template)) if key[0].isalnum()]
    if added := [key for key in written if {key, _IRREGULAR.get(key)}.isdisjoint(asked | _JOINING)]:
        return f"it added “{added[0]}”"
    said = {form for key in written for form in (key, _IRREGULAR.get(key), *english.forms(key))}
    for term in link(question):
        if not term.has(_DROPPABLE) and not said.issuperset(keys(term.text)):
            return f"it left out “{term.text}”"
    order = [key for key in keys(question) if key[0].isdigit() or key in ("not", "no")]
    kept = [key for key in written if key in order]
    return None if kept == order else "it moved a number or a negation"
