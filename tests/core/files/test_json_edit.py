import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from truthdeck.core.files.json_edit import parse_json, rewrite_json

TEXT = st.text('a"\\{}[],:/* é', max_size=4)
JSON = st.recursive(
    st.none() | st.integers(2) | TEXT,
    lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner),
    max_leaves=8,
)
OBJECT = st.dictionaries(TEXT, JSON, max_size=3)
INDENT = st.sampled_from([None, 0, 2, "\t"])


@given(OBJECT, OBJECT, INDENT, st.sampled_from(["\n", " // a, ] note\n", " /* , */\n"]))
def test_any_document_becomes_any_other(before, after, indent, line_end):
    text = json.dumps(before, indent=indent).replace("\n", line_end)
    assert parse_json(rewrite_json(text, after)) == after


@given(OBJECT, OBJECT, st.lists(JSON), INDENT)
def test_removing_an_addition_restores_every_byte(outer, inner, rules, indent):
    before = {"permissions": {"deny": rules, **inner}, **outer}
    after = {**outer, "permissions": {**inner, "deny": [*rules, "rule"], "x": 1}, "y": {"z": []}}
    text = json.dumps(before, indent=indent, ensure_ascii=False)
    added = rewrite_json(text, after)
    assert json.loads(added) == after
    assert "".join(rewrite_json(added, before).split()) == "".join(text.split())
    assert rewrite_json(added, before) == text or not rules


def test_comments_and_trailing_commas_stay():
    text = '// Ours\n{\n  "a": "http://x", // why\n  "b": [1,], /* more */\n}\n'
    added = rewrite_json(text, {"a": "http://x", "b": [1], "c": True})
    assert added == text.replace("[1,],", '[1,],\n  "c": true,')
    assert rewrite_json(added, parse_json(text)) == text


def test_a_new_file_has_the_usual_layout():
    wanted = {"a": {"b": {"c": [1]}}}
    assert rewrite_json("", wanted) == rewrite_json("{}\n", wanted)
    assert rewrite_json("", wanted) == json.dumps(wanted, indent=2) + "\n"


def test_a_comma_with_nothing_before_it_is_an_error():
    with pytest.raises(json.JSONDecodeError):
        parse_json('{"a": {,}}')
