"""Editing YAML, on layouts that people write and on random ones."""

import copy
import json
import random
import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML
from truths_yaml import PATH, random_entry, random_value, untidy_yaml

from truthdeck.core.errors import FileError
from truthdeck.core.files.yaml import parse_yaml
from truthdeck.core.truths.editing.yaml_edit import rewrite, same, spliced


def edited(text, change):
    document = parse_yaml(text, PATH)
    wanted = json.loads(json.dumps(document))
    change(wanted)
    after, _, way_back = rewrite(text, document, wanted, PATH)
    assert spliced(after, way_back) == text
    return after


def setting(**fields):
    return lambda document: document["s"][0].update(fields)


def appending(entry):
    return lambda document: document.update(s=[*(document["s"] or ()), entry])


CASES = {
    "plain, with a comment": ("s:\n- a: old  # why\n", setting(a="new"), "s:\n- a: new  # why\n"),
    "single quotes": ("s:\n- a: 'old'\n", setting(a="it's"), "s:\n- a: 'it''s'\n"),
    "double quotes": ('s:\n- a: "old"\n', setting(a="new"), 's:\n- a: "new"\n'),
    "text that needs quotes": ("s:\n- a: old\n", setting(a="x: #y"), "s:\n- a: 'x: #y'\n"),
    "text like a boolean": ("s:\n- a: old\n", setting(a="no"), 's:\n- a: "no"\n'),
    "an escape": ("s:\n- a: 'old'\n", setting(a="\x1b[2J"), 's:\n- a: "\\e[2J"\n'),
    "an empty value": ("s:\n- a:  # none\n", setting(a="x"), "s:\n- a: x  # none\n"),
    "null": ("s:\n- a: ~\n", setting(a="x"), "s:\n- a: x\n"),
    "a folded block": (
        "s:\n- a: >-  # why\n    old\n    text\n\n  b: c\n",
        setting(a="new text"),
        "s:\n- a: >-  # why\n    new text\n\n  b: c\n",
    ),
    "a key after a block, with no final newline": (
        "s:\n- a: |\n    text",
        setting(b="c"),
        "s:\n- a: |\n    text\n  b: c",
    ),
    "new lines of text": ("s:\n- a: b\n", setting(c="1\n2"), "s:\n- a: b\n  c: |-\n    1\n    2\n"),
    "new lines of text before a comment": (
        "s:\n- a: b\n\n      # far\n",
        setting(c="1\n2"),
        's:\n- a: b\n  c: "1\\n2"\n\n      # far\n',
    ),
    "CRLF": ("s:\r\n- a: b\r\n", setting(c=["d"]), "s:\r\n- a: b\r\n  c:\r\n  - d\r\n"),
    "a flow mapping": ("s: [{a: b}]", setting(c="d, e"), "s: [{a: b, c: 'd, e'}]"),
    "a flow list": ("s:\n- a: [b, c, d]\n", setting(a=["c", "d", "e"]), "s:\n- a: [c, d, e]\n"),
    "a flow list with comments": (
        "s:\n- a: [\n    b,  # one\n    c  # two\n  ]\n",
        setting(a=["b", "c", "d"]),
        "s:\n- a: [\n    b,  # one\n    c,  # two\n    d\n  ]\n",
    ),
    "an item goes, and the next one's comment stays": (
        "s:\n- a:\n  - b\n  # about c\n  - c\n",
        setting(a=["c"]),
        "s:\n- a:\n  # about c\n  - c\n",
    ),
    "an empty list": (
        "s: []  # none yet\n",
        appending({"a": "b"}),
        "s:  # none yet\n  - a: b\n",
    ),
    "a null list, with no final newline": ("s:", appending({"a": "b"}), "s:\n  - a: b"),
    "wide indentation, and comments at the end": (
        "s:\n    -   a: b\n    -   a: c\n        # of c\n# of the file\nm: n\n",
        appending({"a": "d", "e": "f"}),
        "s:\n    -   a: b\n    -   a: c\n        # of c\n    -   a: d\n        e: f\n"
        "# of the file\nm: n\n",
    ),
    "quotes like the neighbours'": (
        '---\ns:\n- a: "b"\n\n- a: "c"\n...\n',
        appending({"a": "d"}),
        '---\ns:\n- a: "b"\n\n- a: "c"\n\n- a: "d"\n...\n',
    ),
    "JSON": ('{"s": [{"a": "b"}]}', appending({"c": ["d"]}), '{"s": [{"a": "b"}, {"c": ["d"]}]}'),
    "tabs between tokens": ("s:\n- a:\tb\t# c\n", setting(a="d"), "s:\n- a:\td\t# c\n"),
    "one word is not folded like its neighbour": (
        "s:\n- a: >-\n    b c\n",
        appending({"a": "d"}),
        "s:\n- a: >-\n    b c\n\n- a: d\n",
    ),
    "an alias": ("m: &x [b]\ns:\n- a: *x\n", setting(a="c"), "m: &x [b]\ns:\n- a: c\n"),
    "a merged key": (
        "m: &x {a: b}\ns:\n- <<: *x\n  c: d\n",
        setting(a="e"),
        "m: &x {a: b}\ns:\n- <<: *x\n  c: d\n  a: e\n",
    ),
    "an anchor, whose alias keeps its meaning": (
        "s:\n- a: &x b\n- a: *x\n",
        setting(a="c"),
        "s:\n- a: &x c\n- a: b\n",
    ),
    "wide characters before it": (
        "m: 日本😀\ns:\n- a: é\n",
        setting(a="b"),
        "m: 日本😀\ns:\n- a: b\n",
    ),
}


@pytest.mark.parametrize(("before", "change", "after"), CASES.values(), ids=CASES)
def test_only_what_changes_is_touched(before, change, after):
    assert edited(before, change) == after


def test_an_entry_that_others_inherit_from_changes_alone():
    text = "s:\n- &base\n  a: b\n- <<: *base\n  c: d\n"
    after = yaml.safe_load(edited(text, setting(a="x", e="y")))
    assert after["s"] == [{"a": "x", "e": "y"}, {"a": "b", "c": "d", "e": None}]


def test_removing_an_anchor_in_use_is_refused():
    with pytest.raises(FileError, match="left as it is"):
        edited("s:\n- i: j\n  a: &x b\n- a: *x\n", setting(a=None))


def mutate(chance, value):
    """A random change somewhere inside a collection, which stays non-empty."""
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    move = chance.random()
    if move < 0.4 and not isinstance(value[key], str):
        mutate(chance, value[key])
    elif move < 0.6 and len(value) > 1:
        del value[key]
    elif move < 0.8:
        value[key] = random_value(chance, 1)
    elif isinstance(value, list):
        value.insert(chance.randint(0, len(value)), random_value(chance, 1))
    else:
        value[chance.choice("hijk")] = random_value(chance)


def check_random_edit(seed):
    chance = random.Random(seed)
    entries = [{"id": f"GT-{n}", **random_entry(chance)} for n in range(3)]
    document = {"metadata": {"title": "t"}, "statements": entries}
    text = untidy_yaml(chance, document)
    wanted = copy.deepcopy(document)
    fields = {key: value for key, value in wanted["statements"][1].items() if key != "id"}
    for _ in range(chance.randint(1, 4)):
        mutate(chance, fields)
    wanted["statements"][1] = {"id": "GT-1", **fields}

    after, _, way_back = rewrite(text, parse_yaml(text, PATH), wanted, PATH)

    assert same(yaml.load(after, yaml.BaseLoader), wanted)
    assert spliced(after, way_back) == text
    start, end = (re.search(f"GT-{n}", text).start() for n in (1, 2))
    assert after.startswith(text[:start])
    assert after.endswith(text[end:])
    assert "\r\n" not in text or "\n" not in after.replace("\r\n", "")
    return text, after, wanted


@settings(max_examples=300)
@given(st.integers(0, 2**32))
def test_random_edits_mean_what_was_wanted_and_keep_the_other_entries_bytes(seed):
    check_random_edit(seed)


@given(st.integers(0, 2**32))
def test_entries_far_from_an_edit_keep_their_bytes(seed):
    chance = random.Random(seed)
    document = {"statements": [{"id": f"GT-{n}", **random_entry(chance)} for n in range(12)]}
    text = untidy_yaml(chance, document)
    wanted = copy.deepcopy(document)
    for at in (4, 9):
        wanted["statements"][at]["id"] = f"NEW-{at}"
    after, _, _ = rewrite(text, parse_yaml(text, PATH), wanted, PATH)
    assert same(yaml.load(after, yaml.BaseLoader), wanted)
    for start, end in (("GT-0", "GT-3"), ("GT-5", "GT-8"), ("GT-10", "GT-11")):
        assert text[text.index(start) : text.index(end)] in after


@given(st.integers(0, 2**32))
def test_a_random_append_keeps_every_line(seed):
    chance = random.Random(seed)
    document = {"statements": [random_entry(chance) for _ in range(2)], "metadata": {"a": "b"}}
    text = untidy_yaml(chance, document)
    wanted = {**document, "statements": [*document["statements"], random_entry(chance)]}
    after, _, _ = rewrite(text, parse_yaml(text, PATH), wanted, PATH)
    remaining = iter(after)
    assert all(letter in remaining for letter in text)
    assert same(yaml.load(after, yaml.BaseLoader), wanted)


@settings(max_examples=200)
@given(
    st.text(st.characters(exclude_categories=["Cs"]), min_size=1).map(str.strip).filter(bool),
    st.sampled_from(["a: old", "a: 'old'", "a: >\n    old", "a: |-\n    old", "{a: old}", "b: c"]),
)
def test_any_text_reads_back_as_text_in_other_parsers(value, old):
    after = edited(f"s:\n- {old}\n", setting(a=value))
    assert yaml.safe_load(after)["s"][0]["a"].rstrip() == value
    assert YAML(typ="safe", pure=True).load(after)["s"][0]["a"].rstrip() == value
