"""Score how much a sentence reads like a rule."""

import re
from importlib.resources import files

NOT_A_RULE, CONVENTION, INSTRUCTION, OBLIGATION = 0, 1, 2, 4

_VERBS = frozenset(files(__package__).joinpath("verbs.txt").read_text("utf-8").split())
_CODE = re.compile(r"`[^`]*`")
_PROHIBITION = (
    r"never|do not|don['’]?ts?|must not|mustn't|avoid|forbidden|prohibited|banned|disallowed"
    r"|not (?:allowed|permitted)"
)
PROHIBITION = re.compile(rf"\b(?:{_PROHIBITION}|not|no|anti-?patterns?|mistakes)\b|❌", re.I)
_OBLIGATION = re.compile(
    rf"(?:^|[:;,—–] |\b(?:and|but|so|we|you) )(?:{_PROHIBITION}|always|only use|use only)\b"
    r"|^(?:no|only) (?!need)|\b(?:must|shall|mandatory|forbidden|prohibited|banned|disallowed)\b"
    r"|\b(?:is|are) (?:required|not allowed|not permitted|never|always)\b"
    r"|(?<!if )(?<!as )(?<!when )\brequired(?: for|\.?$)"
    r"|\b(?:muss|müssen|niemals|immer|doit|doivent|jamais|toujours|deben?|devem?|nunca|siempre"
    r"|sempre|должн\w+|нельзя|всегда|никогда)\b|必须|必須|禁止|不要|不得|务必|必ず|반드시|금지",
    re.I,
)
_ADVICE = re.compile(
    r"\b(?:should|ought to|needs? to|ha(?:ve|s) to|requires?|(?:is|are) preferred|never|always"
    r"|we (?:use|prefer|follow|keep|will)|(?:goes|go|lives?|belongs?) (?:in|under|at|next to))\b"
    r"|^(?:使用|优先|避免)|(?:ください|すること)",
    re.I,
)
_NOT_ADDRESSED = re.compile(
    r"(?:you are|you're|your (?:task|role|goal|job)|act as|this (?:file|document|guide|rule|prompt)"
    r"|here (?:is|are)|(?:for )?examples?\b|e\.g\.|see |refer to|references?:"
    r"|note that|why\b|reason:|bad:|good:"
    r"|let['’]s|i |i['’]m|const |import .*(?:['\"]|;$))|.*\?$",
    re.I,
)
_SOURCE_CODE = re.compile(
    r"[{\[(]$|^[}\])]|\);$|=>|\" ?: ?[\"\[{]|[│├└]|^(?:CREATE|SELECT|INSERT|MERGE|ALTER|RETURN) "
)
_LABELLED_CODE = re.compile(r"(?!use|run|prefer)(?:[\w-]+ ?){1,3}: CODE\W*", re.I)
# An instruction may follow a label, a condition or another clause.
_CLAUSE = re.compile(r": |; | [-–—] ")
_CONDITION = re.compile(r"(?:if|when\w*|for|before|after|in|on|to|unless|where|while|once)\b", re.I)
_LEADING = re.compile(r"^\W*(?:(?:please|also|then|instead|just|first|\w+[^p\W]ly),? )*", re.I)
_DETERMINERS = frozenset({"the", "a", "an", "all", "each", "every", "any", "your"})
_NOT_VERBS = re.compile(
    r"\w*(?:[^s]s|ing|ed)|and|or|but|not|of|with\w*|at|by|from|then|it|that|what|how|all|both"
    r"|because|since|like|through\w*|over|under|within|about|during|than|once|even|are|were"
)
_AFTER_A_NOUN = frozenset({"is", "are", "has", "have", "was", "can", "will", "may", "of", "-"})
_CONVENTION = re.compile(
    r"(?:camel|pascal|snake|kebab)[-_ ]?case|\w over \w|instead of|, not ", re.I
)


def rule_score(sentence: str) -> int:
    prose = _CODE.sub("CODE", sentence).strip()
    is_short = len(prose.split()) < 2 and prose.isascii()
    if is_short or is_descriptive(sentence):
        return NOT_A_RULE
    if _OBLIGATION.search(prose):
        return OBLIGATION
    if _LABELLED_CODE.fullmatch(prose):
        return NOT_A_RULE
    if _ADVICE.search(prose) or any(map(is_imperative, _CLAUSE.split(prose))):
        return INSTRUCTION
    return CONVENTION if _CONVENTION.search(prose) else NOT_A_RULE


def is_descriptive(sentence: str) -> bool:
    """Whether it is a role, a pointer, an example, a question or a line of code."""
    prose = _CODE.sub("CODE", sentence).strip()
    return bool(_NOT_ADDRESSED.match(prose) or _SOURCE_CODE.search(prose))


def is_imperative(clause: str) -> bool:
    clause = _LEADING.sub("", clause)
    if is_condition(clause):
        return any(is_imperative(part) for part in clause.split(", ")[1:3])
    verb, following, *_ = [*clause.lower().split(maxsplit=2), "", ""]
    if not following or following in _AFTER_A_NOUN:
        return False
    if verb.rstrip(",") in _VERBS:
        return True
    return following in _DETERMINERS and verb.isalpha() and not _NOT_VERBS.fullmatch(verb)


def is_condition(clause: str) -> bool:
    return bool(_CONDITION.match(clause))
