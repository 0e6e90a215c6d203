"""Read a decision record: Nygard's format, MADR, or either with front matter."""

import re
from collections.abc import Iterator
from dataclasses import replace

from truthdeck.core.text import fold
from truthdeck.core.truths.importing.document import Document, Passage, Rule
from truthdeck.core.truths.importing.rule_scoring import OBLIGATION
from truthdeck.core.truths.importing.rules import passage_rules, sentences, with_list

_DECISION = re.compile(r"[\d. ]*(?:the )?(?:decisions?(?: outcome| made)?|outcome)\W*", re.I)
_DISCUSSION = re.compile(
    r"consequence|confirmation|validation|pros|alternative|rationale|plan\b", re.I
)
_STATUS_LINE = re.compile(r"(?:status\W*?:|(?=supersede[sd]\b))(.*)", re.I)
_CHOSEN = re.compile(r"chosen option:? (.+?)(?:[,.]?\s+(because\b.*))?", re.I)
_TITLE_NUMBER = re.compile(r"^(?:ADR)?[- ]?\d+\W+", re.I)
_SUPERSEDES = re.compile(r"\b(?:supersedes|replaces)\b\D{0,20}(\d+)")
_LEFT_OUT = {
    "superseded": re.compile(r"super[sc]ee?ded|replaced by|deprecated|obsolete|retired"),
    "not accepted": re.compile(r"^\W*(?:rejected|withdrawn|declined|proposed|draft|on hold)"),
}


def has_decision(document: Document) -> bool:
    return bool(_decision_passages(document))


def why_left_out(document: Document) -> str | None:
    status = _status(document)
    return next((reason for reason, words in _LEFT_OUT.items() if words.search(status)), None)


def superseded_numbers(document: Document) -> set[int]:
    """The records that this one replaces. Their own status is often left as it was."""
    return {int(number) for number in _SUPERSEDES.findall(_status(document))}


def decisions_in(document: Document) -> Iterator[Rule]:
    """The decision itself, then any further rules in its section."""
    first, *others = _decision_passages(document)
    title = _title(document)
    is_lead_in = first.items and first.text.endswith((":", "because"))
    whole = with_list(first, first.items) if is_lead_in else first
    if chosen := _CHOSEN.fullmatch(whole.text):
        option, rationale = chosen[1].rstrip(".").strip('"“”'), chosen[2] or ""
        # An option such as "Use YAML front matter" does not say what it is for.
        statement = option if fold(title) in fold(option) else f"{title}: {option}"
        statement = title if fold(option) in fold(title) else statement
    elif is_lead_in:
        statement, rationale = whole.text, ""
    else:
        statement, *rest = sentences(whole.text)
        rationale = " ".join(rest)
    score = OBLIGATION + int("`" in statement)
    yield Rule(statement, whole.line, whole.last_line, score, title, rationale)
    for passage in others if is_lead_in else [*first.items, *others]:
        for rule in passage_rules(replace(passage, headings=()), ""):
            yield replace(rule, section=title)


def _decision_passages(document: Document) -> list[Passage]:
    passages = [
        passage
        for passage in document.passages
        if passage.kind != "heading" and passage.text
        if any(map(_DECISION.fullmatch, passage.headings))
        if not any(map(_DISCUSSION.search, passage.headings[1:]))
    ]
    if passages or not _status(document).strip():
        return passages
    # A short record has a status, and states its decision in its front matter or its title.
    if stated := document.front_matter.get("decision") or document.front_matter.get("title"):
        return [Passage("paragraph", [stated], 1, document.front_matter_end, ())]
    titles = (each for each in document.passages if each.kind == "heading")
    return [replace(each, lines=[_title(document)]) for each in titles][:1]


def _title(document: Document) -> str:
    headings = (each.text for each in document.passages if each.kind == "heading")
    return _TITLE_NUMBER.sub("", document.front_matter.get("title") or next(headings, ""))


def _status(document: Document) -> str:
    fields = {re.sub("[-_]", " ", key): value for key, value in document.front_matter.items()}
    found = [fields.get("status", "")]
    for key in ("superseded by", "supersedes"):
        if fields.get(key, "").strip("[]~ ") not in ("", "null", "none"):
            found.append(f"{key} {fields[key]}")
    for passage in (each for top in document.passages for each in top.with_items()):
        if passage.headings and fold(passage.headings[-1]).strip(": ") == "status":
            found.append(passage.text)
        else:
            lines = [passage.text] if passage.kind == "heading" else passage.lines
            labelled = filter(None, map(_STATUS_LINE.match, lines))
            found += (line[1] for line in labelled if len(passage.headings) <= 1)
    # An empty "Superseded by:" is a blank left in the template.
    return fold(re.sub(r"(?i)superseded by\W*(?:none|n/a)?\W*$", "", "\n".join(found), flags=re.M))
