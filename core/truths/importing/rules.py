"""Find the rules in an instruction file such as AGENTS.md."""

import re
from collections.abc import Iterator
from dataclasses import replace

from truthdeck.core.text import one_line
from truthdeck.core.truths.importing.document import Document, Passage, Rule
from truthdeck.core.truths.importing.rule_scoring import (
    CONVENTION,
    INSTRUCTION,
    OBLIGATION,
    PROHIBITION,
    is_condition,
    is_descriptive,
    is_imperative,
    rule_score,
)

_LONGEST_STATEMENT = 320
_LONGEST_PASSAGE = 5_000
_SHORTEST_WRAPPED_LINE = 50
_MOST_TITLE_WORDS = 6
_MOST_JOINED_ITEMS = 15

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.) (?=[A-Z`])")
# Older Cursor rules are written as comments, or as arrays of strings.
_LINE_MARKS = re.compile(r"^(?:(?://+|[-*•]|\d+[.)]|\[[ x]\])\s+)+|^\"(?=.*\",?$)")
_RULE_SECTION = re.compile(
    r"\b(?:rules|conventions?|standards|guidelines|style|naming|constraints|requirements|policy"
    r"|practices|principles|invariants|boundaries)\b",
    re.I,
)
_DESCRIPTIVE_SECTION = re.compile(
    r"\b(?:examples?|contents|references|resources|overview|about|capabilities|features|benefits"
    r"|getting started|quick ?start|installation|commands|troubleshooting|persona|expertise)\b",
    re.I,
)
_LIST_OF_BANS = re.compile(
    r"\b(?:never|do not|don['’]?ts?|avoid|forbidden|prohibited|banned|not to|anti-?patterns?"
    r"|mistakes|must not)\b(?: \w+){0,3}\W*$",
    re.I,
)
_NO_SUBJECT = re.compile(
    r"(?:must|should) (?:not )?(?:be|have)|(?:use )?only (?:for|accepts)|avoid for", re.I
)
_UNFINISHED = re.compile(r"\b(?:must|should|needs? to|ha(?:ve|s) to|always):$", re.I)
_MIXED_LIST = re.compile(r"\b(?:do['’]?s?|always) ?(?:and|&|/)", re.I)


def rules_in(document: Document) -> Iterator[Rule]:
    for passage in document.passages:
        yield from passage_rules(passage, passage.headings[-1] if passage.headings else "")


def passage_rules(passage: Passage, lead_in: str) -> Iterator[Rule]:
    """`lead_in` is the heading or the text that introduces the passage."""
    parts = list(_parts(passage))
    items = passage.items
    if items and parts and _needs_its_items(parts[-1], items):
        parts[-1], items = with_list(parts[-1], items), []
    for part in parts:
        if not _is_title(part, has_items=bool(items) and part is parts[-1]):
            yield from _rules(part, lead_in)
    for item in items:
        introduces = parts and (passage.kind == "item" or _is_title(parts[-1], has_items=True))
        yield from passage_rules(item, parts[-1].text if introduces else lead_in)


def with_list(lead: Passage, items: list[Passage]) -> Passage:
    """One passage from a lead-in and the list that completes it."""
    every = [each for item in items for each in item.with_items()]
    listed = "; ".join(each.text.rstrip(".,;") for each in every).replace(":; ", ": ")
    return replace(lead, lines=[lead.text, listed], last_line=every[-1].last_line)


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def _parts(passage: Passage) -> Iterator[Passage]:
    """Split a paragraph that has one rule on each line, and keep wrapped lines together."""
    # A line without a letter or a digit is a ruler, or the end of some source code.
    lines = [_unmarked(line) if any(map(str.isalnum, line)) else "" for line in passage.lines]
    starts = [
        at
        for at, line in enumerate(lines)
        if at == 0 or line != passage.lines[at].strip() or _starts_anew(lines[at - 1], line)
        if at == 0 or passage.kind == "paragraph"
    ]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        last = passage.last_line if end == len(lines) else passage.line + end - 1
        part = replace(passage, lines=lines[start:end], line=passage.line + start, last_line=last)
        if 0 < len(part.text) <= _LONGEST_PASSAGE:
            yield part


def _unmarked(line: str) -> str:
    bare = _LINE_MARKS.sub("", line.strip())
    return bare.removesuffix(",").removesuffix('"') if line.strip()[:1] == '"' != bare[:1] else bare


def _starts_anew(previous: str, line: str) -> bool:
    is_short = len(previous) < _SHORTEST_WRAPPED_LINE
    return line[:1].isupper() and (is_short or previous[-1:] in ".!?:" or is_imperative(line))


def _needs_its_items(lead: Passage, items: list[Passage]) -> bool:
    """Whether it is a rule such as `Only merge from:`, whose items say nothing by themselves."""
    own_rules = sum(rule_score(item.text) >= INSTRUCTION for item in items)
    is_rule = lead.text.endswith(":") and rule_score(lead.text) >= INSTRUCTION
    are_fragments = own_rules * 2 <= len(items) <= _MOST_JOINED_ITEMS
    return is_rule and are_fragments and not _is_title_case(lead.text)


def _is_title(passage: Passage, *, has_items: bool) -> bool:
    text = passage.text
    if text.endswith(":") and len(sentences(text)) == 1:
        # What it announces is a list or a code sample.
        return rule_score(text) < OBLIGATION or len(text.split()) <= _MOST_TITLE_WORDS
    if rule_score(text) == OBLIGATION:
        return passage.kind == "heading" and bool(_LIST_OF_BANS.search(text))
    is_label = has_items or passage.kind != "item"
    return passage.kind == "heading" or (is_label and _is_title_case(text))


def _is_title_case(text: str) -> bool:
    words = [word for word in text.split() if len(word) > 3]
    is_short = len(words) <= _MOST_TITLE_WORDS and text.isascii() and not text.endswith(".")
    return is_short and not any(word[0].islower() or word[0] == "`" for word in words)


def _rules(passage: Passage, lead_in: str) -> Iterator[Rule]:
    section = passage.headings[-1] if passage.headings else ""
    is_item = passage.kind == "item"
    is_banned = is_item and _LIST_OF_BANS.search(lead_in) and not _MIXED_LIST.search(lead_in)
    is_descriptive_section = _DESCRIPTIVE_SECTION.search(section) and not _RULE_SECTION.search(
        section
    )
    least = OBLIGATION if is_descriptive_section or passage.kind == "row" else CONVENTION
    for statement, rationale in _statements(passage):
        score = max(map(rule_score, sentences(statement)))
        if is_banned and not PROHIBITION.search(statement):
            # Without its lead-in, an item under "Never" would say the opposite.
            statement, score = _after(lead_in, statement), OBLIGATION
        elif is_item and _UNFINISHED.search(lead_in):
            statement = _after(sentences(lead_in)[-1], statement)
            score = max(rule_score(statement), INSTRUCTION)
        elif is_item and score and _needs_lead_in(statement, lead_in):
            statement = _after(lead_in, statement)
        elif is_item and not score and _is_listed_convention(statement, lead_in):
            score = CONVENTION
        if score >= least:
            # A rule that names code is specific to the project, and can often be checked.
            score += int("`" in statement)
            yield Rule(statement, passage.line, passage.last_line, score, section, rationale)


def _needs_lead_in(statement: str, lead_in: str) -> bool:
    """Whether the lead-in holds the rule's condition or its subject."""
    depends = is_condition(lead_in) or _NO_SUBJECT.match(statement)
    return bool(depends and lead_in) and len(sentences(lead_in)) == 1


def _is_listed_convention(statement: str, lead_in: str) -> bool:
    is_sentence = len(statement.split()) >= 4 and not is_descriptive(statement)
    is_title = len(lead_in.split()) <= _MOST_TITLE_WORDS
    return is_sentence and is_title and bool(_RULE_SECTION.search(lead_in))


def _after(lead_in: str, statement: str) -> str:
    return f"{lead_in.rstrip(':,. ')}: {statement}"


def _statements(passage: Passage) -> Iterator[tuple[str, str]]:
    """Statements with their rationales. A short passage stays whole, a long one is divided."""
    text = passage.text
    if len(text) <= _LONGEST_STATEMENT and not is_descriptive(text) and not text.endswith(":"):
        yield text, ""
        return
    groups: list[tuple[list[str], list[str]]] = []
    for sentence in sentences(text):
        is_rule = rule_score(sentence) >= INSTRUCTION and not (groups and sentence.endswith(":"))
        is_full = groups and len(" ".join(groups[-1][0]) + sentence) > _LONGEST_STATEMENT
        is_full = is_full and not sentence.startswith(("Exception", "Otherwise", "Instead"))
        opens_item = passage.kind == "item" and not groups and not is_descriptive(sentence)
        if opens_item or (is_rule and (not groups or groups[-1][1] or is_full)):
            groups.append(([sentence], []))
        elif groups and not sentence.endswith(":"):
            groups[-1][0 if is_rule else 1].append(sentence)
    for statement, rationale in groups:
        yield one_line(" ".join(statement)).removesuffix(":"), " ".join(rationale)
