import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from truthdeck.core.agents.json_edit import with_added

JSON = st.recursive(
    st.none() | st.integers() | st.text('a"\\{}[],: é'),
    lambda inner: st.lists(inner) | st.dictionaries(st.text('a"},'), inner),
    max_leaves=8,
)
OBJECT = st.dictionaries(st.text('a"},'), JSON, max_size=3)


@given(OBJECT, OBJECT, st.none() | st.lists(JSON), st.sampled_from([None, 0, 2, "\t"]))
def test_an_addition_changes_nothing_else_and_repeats_safely(outer, inner, rules, indent):
    before = {"permissions": inner if rules is None else {"deny": rules, **inner}, **outer}
    text = json.dumps(before, indent=indent, ensure_ascii=False)
    added = with_added(text, ("permissions", "deny"), ["rule"])
    assert json.loads(added) == {
        **outer,
        "permissions": {**inner, "deny": [*(rules or []), "rule"]},
    }
    remaining = iter(added)
    assert all(character in remaining for character in text)
    assert with_added(added, ("permissions", "deny"), ["rule"]) == added


def test_a_new_file_is_laid_out_as_usual():
    wanted = json.dumps({"a": {"b": {"c": [1]}}}, indent=2) + "\n"
    assert with_added("", ("a", "b"), {"c": [1]}) == wanted


def test_a_value_of_another_type_is_not_overwritten():
    with pytest.raises(ValueError, match="`permissions` is not an object"):
        with_added('{"permissions": []}', ("permissions", "deny"), ["rule"])
