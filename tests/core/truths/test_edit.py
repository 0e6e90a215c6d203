import difflib
import json
import random

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from truths_samples import SHOP, TODAY, frozen_today, library_of, registry_of, write_shop
from truths_yaml import TEXTS, untidy_yaml

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.truths.editing.new_registry import start_registry
from truthdeck.core.truths.editing.operations import (
    Conflict,
    Refused,
    add_truth,
    deprecate,
    edit_truth,
    promote,
    undo,
    verify,
)
from truthdeck.core.truths.editing.renumber import renumber
from truthdeck.core.truths.editing.yaml_edit import same

STAMP = ["-   last_updated: 2025-05-01", "+   last_updated: 2025-06-01"]


@pytest.fixture
def shop(write):
    return write_shop(write)


@pytest.fixture
def do(root):
    """Run an operation on a fresh reading, as a command does."""

    @frozen_today()
    def do(operation, *given, **named):
        return operation(library_of(root), *given, **named)

    return do


def changed_lines(path, before=SHOP):
    lines = difflib.ndiff(before.splitlines(), path.read_text().splitlines())
    return [line for line in lines if line[0] in "+-"]


def test_add_takes_the_next_id_and_follows_the_files_style(shop, do):
    added = do(add_truth, {"statement": "Prices are in cents.", "tags": "payments"})
    assert (added.truth.id, added.warnings) == ("GT-SHOP-004", ())
    assert shop.read_text() == SHOP.replace("2025-05-01", "2025-06-01") + (
        "\n  - id: GT-SHOP-004\n    status: tentative\n    scope: platform\n"
        "    statement: Prices are in cents.\n    tags: [payments]\n"
    )


def test_add_warns_of_a_near_duplicate_and_a_hedge(shop, do):
    warnings = do(add_truth, {"statement": "orders are usually stored in PostgreSQL"}).warnings
    assert "very similar to GT-SHOP-001" in warnings[0]
    assert 'hedges with "usually"' in warnings[1]


def test_a_new_id_is_free_in_every_registry(write, do):
    write("a/ground_truths.yaml", registry_of(""))
    write("b/ground_truths.yaml", registry_of("id: GT-T-9\nsuperseded_by: GT-T-10"))
    assert do(add_truth, {"statement": "New."}, registry="a").truth.id == "GT-T-11"
    with pytest.raises(TruthdeckError, match="GT-T-9 is already used"):
        do(add_truth, {"statement": "New.", "id": "gt-t-9"}, registry="a")
    with pytest.raises(TruthdeckError, match="--registry"):
        do(add_truth, {"statement": "New."})


def test_a_started_registry_takes_truths_and_is_never_replaced(root, do):
    path = start_registry(root, title="Shop: the facts")
    assert do(add_truth, {"statement": "One."}).truth.id == "GT-SHOP-001"
    with pytest.raises(TruthdeckError, match="exists already"):
        start_registry(root)
    assert yaml.safe_load(path.read_text())["statements"][0]["statement"] == "One."


def test_verify_writes_the_day_the_name_and_the_hashes(shop, do):
    truth = do(verify, "gt-shop-002", by="a reviewer").truth
    assert (truth.last_verified, truth.verified_by) == (TODAY, "a reviewer")
    assert changed_lines(shop) == [
        *STAMP,
        "-     last_verified: 2025-05-20",
        "+     last_verified: 2025-06-01",
        "+     verified_by: a reviewer",
        "+     verified_hashes:",
        f"+       docs/refunds.md: {truth.verified_hashes['docs/refunds.md']}",
        "+     verified_parts:",
        f"+       docs/refunds.md:3: {truth.verified_parts['docs/refunds.md:3']}",
        "+     verified_text:",
        f"+       statement: {truth.verified_text['statement']}",
    ]


def test_promote_changes_one_word(shop, do):
    do(promote, "GT-SHOP-002")
    assert changed_lines(shop) == [
        *STAMP,
        "-     status: tentative  # until finance confirms",
        "+     status: current  # until finance confirms",
    ]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ("", "no evidence"),
        ("evidence: [gone.py]", "gone.py is broken"),
        ("evidence: [a.py]\nchecks: [{pattern: two, path: a.py}]", "failed"),
        ("evidence: [a.py]\nchecks: [{path: a.py}]", "`checks` cannot be read"),
    ],
)
def test_nothing_becomes_current_without_sound_evidence(write, do, fields, cause):
    write("a.py", "one")
    path = write("ground_truths.yaml", before := registry_of(f"status: tentative\n{fields}"))
    with pytest.raises(Refused, match=cause):
        do(promote, "GT-T-1")
    with pytest.raises(Refused, match=cause):
        do(edit_truth, "GT-T-1", {"status": "current"})
    assert path.read_text() == before


def test_deprecate_names_the_successor_and_keeps_the_truth(shop, do):
    truth = do(deprecate, "GT-SHOP-002", "gt-shop-001", "Vouchers now.").truth
    assert (truth.status, truth.superseded_by) == ("deprecated", "GT-SHOP-001")
    assert (truth.notes, truth.unknown) == ("Vouchers now.", {"reviewer": "finance team"})


@pytest.mark.parametrize(
    ("operation", "arguments", "cause"),
    [
        (deprecate, ["GT-SHOP-001", "GT-SHOP-009"], "add the successor first"),
        (deprecate, ["GT-SHOP-001", "GT-SHOP-001"], "leads back"),
        (deprecate, ["GT-SHOP-001", "GT-SHOP-003"], "leads back"),
        (verify, ["GT-SHOP-003"], "deprecated"),
        (promote, ["GT-SHOP-003"], "deprecated"),
        (verify, ["GT-SHOP-009"], "among 3 truths"),
        (edit_truth, ["GT-SHOP-001", {"statement": " "}], "needs a statement"),
        (edit_truth, ["GT-SHOP-001", {"scope": "world"}], "use platform, package or domain"),
        (edit_truth, ["GT-SHOP-001", {"id": "GT-1"}], "renumber"),
        (edit_truth, ["GT-SHOP-001", {"notes": "\udcff"}], "not valid UTF-8"),
        (add_truth, [{"statement": " "}], "needs a statement"),
        (renumber, ["GT-SHOP-001", "GT-SHOP-002"], "is already used"),
        (undo, [], "no edit to undo"),
    ],
)
def test_a_refused_edit_writes_nothing(shop, do, operation, arguments, cause):
    with pytest.raises(TruthdeckError, match=cause):
        do(operation, *arguments)
    assert shop.read_text() == SHOP


def test_an_edit_that_changes_nothing_leaves_the_spelling_and_the_date(write, do):
    path = write("ground_truths.yaml", before := SHOP.replace("current", "Current"))
    fields = {"status": "current", "tags": "storage, orders"}
    assert not do(edit_truth, "GT-SHOP-001", fields).changed
    assert path.read_text() == before


def test_an_edit_fixes_a_bad_word_but_never_drops_a_list_that_was_not_read(write, do):
    path = write("ground_truths.yaml", registry_of("scope: wide\nevidence: [a.py, [b.py]]"))
    assert do(edit_truth, "GT-T-1", {"scope": "domain"}).truth.scope == "domain"
    with pytest.raises(TruthdeckError, match=r"fix it first, at ground_truths\.yaml:7"):
        do(edit_truth, "GT-T-1", {"evidence": ["c.py"]})
    assert "[a.py, [b.py]]" in path.read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_the_encoding_line_ends_mode_and_link_stay(root, write, do, encoding, newline):
    real = write("kept/facts.txt", SHOP.replace("\n", newline).encode(encoding))
    real.chmod(0o640)
    (root / "ground_truths.yaml").symlink_to(real)
    do(edit_truth, "GT-SHOP-003", {"source": "注文"})
    after = SHOP.replace("2025-05-01", "2025-06-01")
    after = after.replace("deprecated\n", "deprecated\n    source: 注文\n")
    assert real.read_bytes() == after.replace("\n", newline).encode(encoding)
    assert real.stat().st_mode & 0o777 == 0o640
    assert (root / "ground_truths.yaml").is_symlink()


def test_a_change_made_meanwhile_is_kept(root, shop):
    seen = library_of(root)
    theirs = SHOP.replace("statements:\n", "statements:\n  - id: GT-SHOP-004\n")
    shop.write_text(theirs.replace("Refunds go", "Most refunds go"))
    truth = edit_truth(seen, "GT-SHOP-002", {"rationale": "Card rules."}).truth
    assert (truth.statement[:4], truth.rationale) == ("Most", "Card rules.")
    assert add_truth(seen, {"statement": "New."}).truth.id == "GT-SHOP-005"
    with pytest.raises(Conflict, match="`statement` of GT-SHOP-002 was changed meanwhile"):
        edit_truth(seen, "GT-SHOP-002", {"statement": "Mine."})
    shop.write_text(registry_of(""))
    with pytest.raises(TruthdeckError, match="is no longer in"):
        verify(seen, "GT-SHOP-002")


def test_renumber_parts_two_branches_and_their_references_follow(root, write, do):
    ours = write("a/ground_truths.yaml", registry_of("", ""))
    branch = registry_of("id: GT-T-2", "id: GT-B-1\nstatus: deprecated\nsuperseded_by: GT-T-2")
    theirs = write("b/ground_truths.yaml", branch)
    with pytest.raises(TruthdeckError, match="2 truths have the id"):
        do(verify, "GT-T-2")
    assert do(renumber).message == "GT-T-2 is now GT-T-3, at b/ground_truths.yaml:2"
    assert ours.read_text() == registry_of("", "")
    assert theirs.read_text() == branch.replace("GT-T-2", "GT-T-3")
    assert not do(renumber).changed
    do(undo)
    assert theirs.read_text() == branch


def test_one_of_two_holders_is_named_by_its_line_and_a_doubt_is_told(write, do):
    write("ground_truths.yaml", registry_of("", "id: GT-T-1", "superseded_by: GT-T-1", "id:"))
    moved = do(renumber, "ground_truths.yaml:3")
    assert (moved.truth.id, moved.truth.statement) == ("GT-T-4", "Fact 1 holds.")
    assert "check whether it means GT-T-4" in moved.warnings[0]
    assert do(renumber).truth.id == "GT-T-5"


def test_undo_keeps_what_others_wrote_since(shop, do):
    do(promote, "GT-SHOP-002")
    do(add_truth, {"statement": "New."})
    shop.write_text(shop.read_text().replace("Keep the ids", "Do keep the ids"))
    assert [do(undo).message for _ in range(2)] == [
        "undid: add GT-SHOP-004",
        "undid: promote GT-SHOP-002",
    ]
    assert changed_lines(shop, SHOP.replace("Keep the ids", "Do keep the ids")) == STAMP


def test_undo_never_takes_a_later_change_with_it(shop, do):
    do(edit_truth, "GT-SHOP-001", {"notes": "Mine."})
    shop.write_text(after := shop.read_text().replace("Mine.", "Theirs."))
    with pytest.raises(TruthdeckError, match="`notes` of GT-SHOP-001 has been changed since"):
        do(undo)
    assert shop.read_text() == after


def test_a_damaged_journal_stops_no_edit_and_a_newer_one_is_left_alone(shop, do, user_home):
    do(promote, "GT-SHOP-002")
    (journal,) = (user_home / "undo").iterdir()
    journal.write_text("{")
    assert do(verify, "GT-SHOP-001").warnings == ()
    journal.write_text('{"format": 2}')
    assert "newer truthdeck" in do(verify, "GT-SHOP-002").warnings[0]
    assert journal.read_text() == '{"format": 2}'


def test_random_edits_keep_all_other_bytes_and_undo_brings_back_the_rest(root, write, do):
    document = json.loads(json.dumps(yaml.safe_load(SHOP), default=str))
    document["metadata"]["last_updated"] = TODAY.isoformat()

    texts = [text.strip() for text in TEXTS]

    @given(st.integers(0, 2**32))
    def holds(seed):
        chance = random.Random(seed)
        before = untidy_yaml(chance, document)
        path = write("ground_truths.yaml", before)
        fields = {
            "statement": chance.choice(texts),
            "notes": chance.choice(texts),
            "evidence": ["docs/refunds.md:3", *chance.sample(texts, 2)],
            "tags": chance.choice([[], ["payments", "new"]]),
            "agent_guidance": {"do": [chance.choice(texts)]},
        }
        fields = dict(chance.sample(list(fields.items()), 2))
        do(edit_truth, "GT-SHOP-002", fields)
        after = path.read_bytes().decode()
        assert after.startswith(before[: before.index("GT-SHOP-002")])
        assert after.endswith(before[before.index("GT-SHOP-003") :])
        entry = yaml.load(after, yaml.BaseLoader)["statements"][1]
        assert all(same(entry.get(field), value or None) for field, value in fields.items())
        do(undo)
        assert path.read_bytes().decode() == before

    holds()
