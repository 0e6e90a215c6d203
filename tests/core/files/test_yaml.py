import json
import random

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML
from truths_samples import ALIAS_BOMB, SHOP
from truths_yaml import PATH, random_entry, untidy_yaml

from truthdeck.core.errors import FileError
from truthdeck.core.files.yaml import line_of, parse_yaml


def test_scalars_stay_as_typed():
    text = "[no, 010, 1:30, 1.10, 2025-02-30, ~, null, 'null', !!int 7]"
    expected = ["no", "010", "1:30", "1.10", "2025-02-30", None, None, "null", "7"]
    assert parse_yaml(text, PATH) == expected


def test_a_tag_builds_no_object():
    assert parse_yaml("!!python/object/apply:os.getcwd [x]", PATH) == ["x"]


def test_merged_keys_read_as_in_pyyaml():
    text = "a: &a {p: a, q: a}\nb: &b {q: b, r: b}\nc:\n  r: c\n  <<: [*a, *b]\n  p: c\n"
    assert parse_yaml(text, PATH) == yaml.safe_load(text)


def test_a_value_is_found_at_its_line_or_that_of_its_holder():
    document = parse_yaml("# c\na:\n  - x\n  - b: y\n    c: z\n", PATH)
    assert line_of(document, ("a", 1, "c")) == 5
    assert line_of(document, ("a", 1, "absent")) == 4


DEEP_ALIASES = "a0: &a0 x\n" + "".join(
    f"a{n + 1}: &a{n + 1} {'[' * 40}*a{n}{']' * 40}\n" for n in range(50)
)
REFUSALS = {
    "a repeated key": ("a: 1\nb: 2\na: 3\n", 3, "already set on line 1"),
    "two documents": ("a: 1\n---\nb: 2\n", 2, "second YAML document"),
    "a merge conflict": ("a:\n<<<<<<< HEAD\n  - b\n=======\n  - c\n>>>>>>> x\n", 2, "conflict"),
    "a control character": ("a: 1\nb: \x1b\n", 2, "U+001B"),
    "a code fence": ("```yaml\na: b\n```\n", 1, "code fence"),
    "a no-break space": ("a: b\nc:\xa0d\ne: f\n", 2, "no-break"),
    "a tab": ("a:\n\t- b\n", 2, "not tabs"),
    "a colon in text": ("a: b\nc: Note: this\n", 2, "quote text"),
    "a Windows path": ('a: "src\\db.py"\n', 1, "single quotes"),
    "an unquoted glob": ("a:\n  - *py\n", 2, "quote it"),
    "a list as a key": ("[a]: b\n", 1, "key must be text"),
    "an alias of its own holder": ("a: &a [*a]\n", 1, "no earlier anchor"),
    "deep nesting": ("[" * 100_000, 1, "deeper than the limit of 64"),
    "deep nesting through aliases": (DEEP_ALIASES, 3, "deeper than the limit of 64"),
    "an alias bomb": (ALIAS_BOMB, 7, "limit of 1,000,000 values"),
    "a long text, often aliased": (f"a: &a {'x' * 100_000}\nb: [{'*a,' * 999}]", 2, "limit"),
}


@pytest.mark.parametrize(("text", "line", "cause"), REFUSALS.values(), ids=REFUSALS)
def test_a_refusal_names_its_line_and_cause(text, line, cause):
    with pytest.raises(FileError) as refusal:
        parse_yaml(text, PATH)
    assert cause in refusal.value.message
    assert refusal.value.line == line


@given(st.integers(0, 2**32))
def test_untidy_yaml_reads_as_in_pyyaml_and_ruamel(seed):
    chance = random.Random(seed)
    text = untidy_yaml(chance, {"statements": [random_entry(chance) for _ in range(3)]})
    ours = parse_yaml(text, PATH)
    assert ours == yaml.load(text, yaml.BaseLoader)
    # Only YAML 1.1, which PyYAML reads, takes this character for a line break.
    assert "\u2028" in text or ours == YAML(typ="base", pure=True).load(text)


def without_nulls(value):
    if isinstance(value, dict):
        return {key: without_nulls(inner) for key, inner in value.items()}
    return list(map(without_nulls, value)) if isinstance(value, list) else value or ""


@settings(max_examples=400)
@given(st.lists(st.tuples(st.integers(0, len(SHOP)), st.integers(0, 9), st.sampled_from(
    [*"\n\r\t :-#&*!|>'\"[]{},?%\0\x85\ufeff", "\n---\n", "&a ", "*a", ": ", ""]
)), min_size=1, max_size=3))  # fmt: skip
def test_damaged_yaml_is_refused_or_read_as_in_pyyaml(damages):
    text = SHOP
    for at, length, new in damages:
        text = text[:at] + new + text[at + length :]
    try:
        ours = parse_yaml(text, PATH)
    except FileError as refusal:
        assert refusal.line
        return
    theirs = [each for each in yaml.load_all(text, yaml.CBaseLoader) if each] or [""]
    assert json.dumps([without_nulls(ours)]) == json.dumps(theirs)
