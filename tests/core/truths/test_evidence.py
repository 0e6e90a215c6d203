"""Evidence that follows the code, and verifications that vouch for one text."""

import hashlib
import shutil
from dataclasses import replace

import pytest
from truths_samples import TODAY, commit, git, library_of, registry_of, verify_today

from truthdeck.core.settings import Settings, home
from truthdeck.core.truths.editing.operations import (
    Refused,
    add_truth,
    edit_truth,
    fix_evidence,
    undo,
)
from truthdeck.core.truths.health.diffs import changes_since_verified
from truthdeck.core.truths.health.report import check
from truthdeck.core.truths.rendering.sync import sync

CODE = """\
import os
from pool import connect_later

TIMEOUT = 30


def connect(
    url,
):
    pool = open_pool(url)

    return None


def close():
    return None
"""
GUIDE = (
    "# Guide\n\n## Client\n\n### Options\n\na\n\n## See [the `API`](api.md)\n\n### Options\n\nb\n"
)


def health(root):
    return check(library_of(root), Settings(), TODAY)


def kinds(root):
    return [finding.kind for finding in health(root).findings]


def truth(root):
    return library_of(root).truths[0]


def diff(root):
    evidence = health(root).evidence[truth(root).key]
    diffs = changes_since_verified(library_of(root), truth(root), evidence)
    return [line for each in diffs for line in each.lines]


def reverify(root):
    return verify_today(library_of(root), "GT-T-1")


@pytest.fixture(params=["with a kept copy", "with git alone"])
def verified(request, root, write):
    """Verifies a truth, either here or on a teammate's machine."""

    def verified(evidence, more=""):
        write("src/db.py", CODE)
        write("guide.md", GUIDE)
        write("ground_truths.yaml", registry_of(f"evidence: ['{evidence}']\n{more}"))
        reverify(root)
        if request.param == "with git alone":
            shutil.rmtree(home() / "verified")
            git(root, "init")
            commit(root, "2025-06-01")

    return verified


@pytest.mark.parametrize(
    ("evidence", "lines"),
    [
        ("src/db.py#connect", range(7, 13)),
        ("src/db.py#TIMEOUT", range(4, 5)),
        ("user.py#name", range(4, 6)),
        ("compose.yml#postgres:16", range(3, 4)),
        ("app.toml#[db]", range(1, 3)),
        ("guide.md#client", range(3, 8)),
        ("guide.md#options-1", range(11, 14)),
        ("guide.md#see-the-api", range(9, 14)),
        ("my%20notes.md#caf%C3%A9", range(1, 2)),
        ("app/[id]/*.tsx", range(0)),
    ],
)
def test_what_a_citation_names(root, write, evidence, lines):
    write("src/db.py", CODE)
    write("guide.md", GUIDE)
    write("compose.yml", "services:\n  db:\n    image: postgres:16\n")
    write("user.py", "make(\n    name=1,\n)\ndef name():\n    pass\n")
    write("app.toml", "[db]\nport = 1\n\n# The web.\n[web]\n")
    write("my notes.md", "# Café\n")
    write("app/[id]/page.tsx", "x")
    write("ground_truths.yaml", registry_of(f"evidence: ['{evidence}']"))
    ((found,),) = health(root).evidence.values()
    assert (found.state, found.lines) == ("found", lines)


@pytest.mark.parametrize(
    ("evidence", "followed"),
    [
        ("src/db.py:4", "src/db.py:7"),
        ("src/db.py#L7-L12 (the pool)", "src/db.py#L10-L15 (the pool)"),
        ("src/db.py:16", "src/db.py:19"),
        ("src/db.py#connect", "src/db.py#connect"),
    ],
)
def test_shifted_lines_flag_nothing_and_the_citation_follows(
    root, write, verified, evidence, followed
):
    verified(evidence)
    write("src/db.py", "# We connect once.\ndef first():\n    return None\n" + CODE + "# End.\n")
    assert kinds(root) == []
    fix_evidence(library_of(root))
    assert (truth(root).evidence, kinds(root)) == ((followed,), [])
    write("src/db.py", CODE.removeprefix("import os\n"))
    assert kinds(root) == []


@pytest.mark.parametrize(
    "evidence", ["src/db.py:7-12", "src/db.py#connect", "src/db.py", "src/db.py:10"]
)
def test_a_change_shows_as_a_diff_until_it_is_verified(root, write, verified, evidence):
    verified(evidence)
    write("src/db.py", "# New.\n" + CODE.replace("open_pool(url)", "open_pool(url, 5)"))
    assert kinds(root) == ["evidence_changed"]
    assert {"-    pool = open_pool(url)", "+    pool = open_pool(url, 5)"} <= set(diff(root))
    assert not fix_evidence(library_of(root)).changed
    reverify(root)
    assert kinds(root) == []
    assert truth(root).evidence == (evidence.replace("7-12", "8-13").replace(":10", ":11"),)


def test_a_copy_of_the_cited_line_does_not_hide_its_change(root, write, verified):
    verified("src/db.py:16")
    write("src/db.py", CODE.removesuffix("None\n") + "1\n")
    assert kinds(root) == ["evidence_changed"]


def test_lines_that_are_gone_cannot_be_verified(root, write, verified):
    verified("src/db.py:4")
    write("src/db.py", CODE.replace("TIMEOUT = 30\n", ""))
    assert diff(root)[1:] == ["-TIMEOUT = 30"]
    with pytest.raises(Refused, match="are gone"):
        reverify(root)


def test_line_numbers_fixed_by_hand_are_not_shifted_again(root, write, verified):
    verified("src/db.py:4")
    write("src/db.py", "# New.\n" + CODE)
    registry = root / "ground_truths.yaml"
    registry.write_text(registry.read_text().replace("'src/db.py:4'", "'src/db.py:5'"))
    assert kinds(root) == []
    assert reverify(root).truth.evidence == ("src/db.py:5",)


def test_a_hash_of_the_whole_file_alone_flags_any_change(root, write):
    recorded = hashlib.sha256(CODE.encode()).hexdigest()[:16]
    write("src/db.py", CODE)
    fields = f"evidence: ['src/db.py:4']\nverified_hashes: {{src/db.py: 'sha256:{recorded}'}}"
    write("ground_truths.yaml", registry_of(fields))
    git(root, "init")
    commit(root, "2025-05-20")
    assert kinds(root) == []
    write("src/db.py", "# New.\n" + CODE)
    commit(root, "2025-05-25")
    assert kinds(root) == ["evidence_changed"]
    assert "+# New." in diff(root)
    assert reverify(root).truth.evidence == ("src/db.py:5",)


@pytest.mark.parametrize(
    ("evidence", "old", "new", "followed"),
    [
        ("src/db.py:4", "src/db.py", "src/store.py", "src/store.py:4"),
        ("[it](src/db.py#connect)", "src", "lib", "[it](lib/db.py#connect)"),
        ("src/", "src", "lib", "lib/"),
        ("src/*.py", "src", "lib", "lib/*.py"),
    ],
)
def test_a_moved_file_is_followed(root, verified, evidence, old, new, followed):
    verified(evidence)
    (root / old).rename(root / new)
    assert kinds(root) == ["evidence_moved"]
    fix_evidence(library_of(root))
    assert (truth(root).evidence, kinds(root)) == ((followed,), [])
    undo(library_of(root))
    assert truth(root).evidence == (evidence,)


def test_a_fix_follows_renames_in_git_and_keeps_a_change_flagged(root, write, verified):
    verified("src/db.py:4", "checks: [{pattern: mongo, path: src, expect: absent}]")
    git(root, "init")
    git(root, "add", "-A")
    git(root, "commit", "--allow-empty", "-m", "Start", day="2025-06-01")
    for old, new in (("src", "lib"), ("lib", "app")):
        git(root, "mv", old, new)
        commit(root, "2025-06-02")
    write("app/db.py", CODE.replace("30", "60"))
    fix_evidence(library_of(root))
    assert (truth(root).evidence, truth(root).checks[0].path) == (("app/db.py:4",), "app")
    assert kinds(root) == ["evidence_changed"]
    assert "+TIMEOUT = 60" in diff(root)


def test_one_of_several_copies_is_not_taken_for_a_move(root, write, verified):
    verified("src/db.py")
    (root / "src/db.py").rename(root / "src/a.py")
    write("src/b.py", CODE)
    assert kinds(root) == ["broken_evidence"]


def test_without_git_a_folder_s_changed_files_are_named(root, write):
    write("src/db.py", CODE)
    write("ground_truths.yaml", registry_of("evidence: [src]"))
    reverify(root)
    write("src/db.py", "x")
    write("src/new.py", "x")
    assert diff(root) == ["~ db.py", "+ new.py"]


def test_a_folder_s_change_comes_from_git(root, write):
    write("src/db.py", CODE)
    write("ground_truths.yaml", registry_of("evidence: [src]"))
    reverify(root)
    git(root, "init")
    commit(root, "2025-06-01")
    write("src/db.py", CODE.replace("30", "60"))
    commit(root, "2025-06-01")
    write("src/new.py", "x")
    assert {"+TIMEOUT = 60", "+++ src/new.py (new, not in git)"} <= set(diff(root))


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("Fact 1 holds.", "Fact 1 is false.", ["-Fact 1 holds.", "+Fact 1 is false."]),
        ("checks: [{pattern: connect}]", "", ["-present . connect"]),
        ("Fact 1 holds.", "'Fact 1\n      holds.'\n    notes: Wrapped.", []),
    ],
)
def test_a_verification_vouches_for_one_text(root, verified, old, new, shown):
    verified("src/db.py", "checks: [{pattern: connect}]")
    registry = root / "ground_truths.yaml"
    registry.write_text(registry.read_text().replace(old, new))
    assert kinds(root) == (["statement_changed"] if shown else [])
    assert truth(root).verification.endswith("changed since") == bool(shown)
    assert diff(root) == shown
    reverify(root)
    assert kinds(root) == []


def test_an_edit_renders_again_and_an_edit_by_hand_is_reported(root, write):
    registry = write("ground_truths.yaml", registry_of(""))
    sync(library_of(root))
    edit_truth(library_of(root), "GT-T-1", {"statement": "New words."})
    assert "New words." in (root / "GROUND_TRUTHS.md").read_text()
    undo(library_of(root))
    assert kinds(root) == []
    registry.write_text(registry.read_text().replace("holds", "stands"))
    assert kinds(root) == ["outdated_rendering"]


def test_several_truths_are_verified_as_one_step_or_not_at_all(root, write):
    first = write("a/ground_truths.yaml", registry_of("", ""))
    write("b/ground_truths.yaml", registry_of("id: GT-B-1", "id: GT-B-2\nstatus: deprecated"))
    before = first.read_text()
    with pytest.raises(Refused):
        verify_today(library_of(root), "GT-T-1", "GT-B-2")
    assert first.read_text() == before
    edited = verify_today(library_of(root), "GT-T-1", "GT-B-1", "GT-T-2")
    assert [each.last_verified for each in edited.truths] == [TODAY] * 3
    undo(library_of(root))
    assert first.read_text() == before


@pytest.mark.parametrize(
    "fields",
    [
        *(f"evidence: ['{e}']" for e in ("pay.csv#ann,9", "*.csv#ann,9", ".#ann,9", "pay.csv:2")),
        "checks: [{pattern: 'ann,9', path: pay.csv}]",
        "checks: [{pattern: 'ann,9', expect: absent}]",
        "checks: [{pattern: 'ann,9', path: '*.csv'}]",
    ],
)
def test_nothing_is_drawn_from_a_withheld_file(root, write, fields):
    write("ground_truths.yaml", registry_of(fields))
    write("other.txt", "x")
    seen = []
    for content in ("name,pay\nann,9\n", "name\n"):
        write("pay.csv", content)
        library = replace(library_of(root), hides=lambda path: path.endswith("pay.csv"))
        seen.append(check(library, Settings(), TODAY))
    assert seen[0] == seen[1]
    assert seen[0].findings == ()


def test_lines_that_shift_before_the_first_verification_are_followed(root, write):
    write("src/db.py", CODE)
    write("ground_truths.yaml", "statements: []")
    add_truth(library_of(root), {"id": "GT-T-1", "statement": "S.", "evidence": ["src/db.py:4"]})
    write("src/db.py", "\n" + CODE)
    assert reverify(root).truth.evidence == ("src/db.py:5",)


def test_a_path_that_only_has_to_exist_may_change(root, write, verified):
    verified("src/ (exists)")
    write("src/new.py", "x")
    assert kinds(root) == []
    shutil.rmtree(root / "src")
    assert kinds(root) == ["broken_evidence"]
