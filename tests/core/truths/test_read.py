import json
from datetime import date
from pathlib import Path

import jsonschema
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from truths_samples import SHOP, TODAY, library_of, registry_of

from truthdeck.core import limits
from truthdeck.core.settings import Settings, home
from truthdeck.core.truths.editing.new_registry import start_registry
from truthdeck.core.truths.health.report import check
from truthdeck.core.truths.registry.cached_reader import RegistryReader
from truthdeck.core.truths.registry.parse import read_registry
from truthdeck.core.truths.registry.schema import FIELDS, json_schema
from truthdeck.core.truths.rendering.markdown import markdown
from truthdeck.core.truths.search.run import search

SCHEMA = Path(__file__).parents[3] / "docs" / "registry.schema.json"


@pytest.fixture
def read(root, write):
    return lambda content: read_registry(write("ground_truths.yaml", content), root)


def test_a_registry_reads_in_full(read):
    registry = read(SHOP)
    first, second, third = registry.truths
    assert (registry.title, registry.problems) == ("Shop", ())
    assert (first.id, first.line, first.last_verified) == ("GT-SHOP-001", 16, date(2025, 5, 20))
    assert first.agent_guidance.avoid == ("Adding a second database.",)
    assert first.pins == {"persistence.primary_db": "postgresql"}
    assert second.to_json()["reviewer"] == "finance team"
    assert (third.status, third.scope, third.successors) == ("deprecated", None, ["GT-SHOP-001"])


SAVINGS = {
    "a BOM": SHOP.encode("utf-8-sig"),
    "CRLF": SHOP.replace("\n", "\r\n"),
    "CR": SHOP.replace("\n", "\r"),
    "UTF-16": SHOP.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no mark": SHOP.encode("utf-16-be"),
    "no final newline": SHOP.rstrip(),
    "a closing marker": SHOP + "---\n",
    "capitals": SHOP.replace("current", "Current").replace("scope: domain", "scope: DOMAIN"),
    "wide letters and a full stop": SHOP.replace("current", "ｃｕｒｒｅｎｔ."),
    "quoted dates": SHOP.replace("2025-05-20", "'2025-05-20'"),
    "timestamps": SHOP.replace("2025-05-20", "2025-05-20T09:30:00Z"),
    "dates in words": SHOP.replace("2025-05-20", "May 20, 2025"),
    "dates with the day first": SHOP.replace("2025-05-20", "20.5.2025"),
    "one tag as text": SHOP.replace("[payments]", "payments"),
    "tags with commas": SHOP.replace("[storage, orders]", "storage, orders"),
    "one item as text": SHOP.replace("- Adding a second", "  Adding a second"),
    "evidence as mappings": SHOP.replace("- docs/refunds", "- path: docs/refunds"),
    "nested pins": SHOP.replace(
        "persistence.primary_db: postgresql", "persistence: {primary_db: postgresql}"
    ),
    "pins as typed": SHOP.replace(
        "persistence.primary_db: postgresql", "- 'persistence.primary_db: postgresql'"
    ),
    "a list of successors": SHOP.replace("by: GT-SHOP-001", "by: [GT-SHOP-001]"),
    "blank fields": SHOP + "    tags:\n    agent_guidance: null\n    last_verified: ~\n",
}


@pytest.mark.parametrize("content", SAVINGS.values(), ids=SAVINGS)
def test_a_file_as_people_save_it_reads_like_the_clean_one(read, content):
    clean, saved = read(SHOP), read(content)
    assert saved.problems == ()
    assert saved.metadata == clean.metadata
    assert [t.to_json() for t in saved.truths] == [t.to_json() for t in clean.truths]


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        ("status: curent", "`status` is `curent`; use current, tentative or deprecated"),
        ("last_verified: 2025-02-30", "not a day in the calendar"),
        ("last_verified: 01/02/2025", "day or month first"),
        ("last_verified: soon", "not a date"),
        ("rationale: {a: b}", "`rationale` must be text"),
        ("checks: [{path: src}]", "`checks.pattern` is missing"),
        ("pins: postgresql", "`postgresql` is not a pin"),
    ],
)
def test_a_bad_value_costs_only_its_field(read, field, cause):
    text = registry_of(field, "")
    registry = read(text)
    (problem,) = registry.problems
    assert cause in problem.message
    assert field in text.splitlines()[problem.line - 1]
    assert [truth.statement for truth in registry.truths] == ["Fact 1 holds.", "Fact 2 holds."]
    assert registry.truths[0].refused == (field.partition(":")[0],)


def test_an_entry_that_is_no_mapping_is_counted_as_skipped(root, write):
    write("ground_truths.yaml", registry_of("") + "  - just words\n")
    library = library_of(root)
    assert (library.scope.present, library.scope.reasons) == (2, {"unreadable": 1})
    assert library.problems[0].line == 7


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("- id: GT-1\n", "no `statements` list"),
        ("statements:\n  id: GT-1\n", "must be a list"),
        ("statements: [\n", "invalid YAML"),
        (b"statements: []\n# \xc3\xa9\xc3\xa9 \xff", "not valid UTF-8"),
        ("#" * 2_001, "over the limit of 2 kB"),
    ],
)
def test_a_bad_file_hides_no_other(root, write, monkeypatch, content, cause):
    monkeypatch.setattr(limits, "YAML_BYTES", 2_000)
    write("ground_truths.yaml", SHOP)
    write("bad/ground_truths.yaml", content)
    library = library_of(root)
    (problem,) = library.problems
    assert (problem.path, len(library.truths)) == ("bad/ground_truths.yaml", 3)
    assert cause in problem.message
    assert not library.scope.complete


def test_only_changed_files_are_read_again(root, write):
    paths = [write("a.yaml", SHOP), write("b.yaml", registry_of(""))]
    reader = RegistryReader(root)
    before = reader.read(paths)
    assert reader.read(paths) is before
    write("b.yaml", registry_of("", ""))
    after = reader.read(paths)
    assert after.registries[0] is before.registries[0]
    assert len(after.truths) == 5


KEYS = st.sampled_from([*FIELDS, "do", "path", "pattern", "line", "written", "render", "groups"])
WORDS = st.sampled_from(["", " ", "current", "GT-1", "0001-01-01", "9999-12-31", "a=b", "*", "a/["])
VALUES = st.recursive(
    st.none() | WORDS, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=6
)


def test_no_shape_of_value_breaks_reading_or_what_follows(root, write):
    @settings(max_examples=150)
    @given(st.lists(st.dictionaries(KEYS, VALUES, max_size=6), max_size=3), VALUES)
    def holds(entries, metadata):
        write("ground_truths.yaml", json.dumps({"metadata": metadata, "statements": entries}))
        library = library_of(root)
        assert len(json.loads(json.dumps(search(library).to_json()))["truths"]) == len(entries)
        assert search(library, "current").scope.searched == len(entries)
        assert check(library, Settings(), TODAY).scope.searched == len(entries)
        assert f"of {len(entries)} truth" in markdown(library.registries[0])

    holds()


def test_the_published_schema_matches_the_models():
    assert json.loads(SCHEMA.read_text()) == json_schema(), "run `truthdeck truths schema`"


def as_an_editor_sees(text):
    return json.loads(json.dumps(yaml.safe_load(text), default=str))


def test_the_schema_takes_clean_registries_and_refuses_mistakes(root):
    validator = jsonschema.Draft202012Validator(json_schema())
    starter = start_registry(root).read_text()
    example = "".join(line[1:] for line in starter.splitlines(True) if line.startswith("#   "))
    for text in (SHOP, starter, f"statements:\n{example}"):
        validator.validate(as_an_editor_sees(text))
    for mistake in ("status: curent", "checks: [{path: src}]", "tags: {a: b}"):
        assert not validator.is_valid(as_an_editor_sees(registry_of(mistake)))


def test_the_cache_never_outlives_a_change_and_may_be_damaged(root, write):
    def read():
        return RegistryReader(root).read([path]).truths

    path = write("ground_truths.yaml", "statements: [{id: A-1, note: {x: y}}]")
    assert read() == read()
    assert read()[0].line_of("note") == 1
    path.write_text("statements: [{id: A-2, note: {x: y}}]")
    assert read()[0].id == "A-2"
    (cache,) = (home() / "cache" / "registries").iterdir()
    cache.write_bytes(cache.read_bytes()[:-20])
    assert read()[0].id == "A-2"
