import os
from datetime import datetime

import pytest
from truths_samples import TODAY, commit, git, library_of, registry_of, verify_today, write_shop

from truthdeck.core import limits
from truthdeck.core.truths.health.run_checks import run_check
from truthdeck.core.truths.paths.coverage import Coverage
from truthdeck.core.truths.registry.schema import Check
from truthdeck.core.workspace.project import Project


def health(root):
    project = Project(root)
    return project.health(project.library(), TODAY)


def kinds(root):
    return [(finding.truth and finding.truth.id, finding.kind) for finding in health(root).findings]


def test_a_sound_project_passes_and_says_what_was_not_checked(root, write):
    write_shop(write)
    checked = health(root)
    assert checked.findings == ()
    assert checked.passes(strict=True)
    assert {"2 evidence paths checked", "1 URL not checked"} <= set(checked.scope.notes)


def test_finding_no_registry_is_a_failure(root):
    assert kinds(root) == [(None, "no_registry")]
    assert not health(root).passes()


FINDINGS = {
    "status: curent": "schema",
    "statement:": "schema",
    "status:": "incomplete",
    "scope: ''": "incomplete",
    "last_verified:": "never_verified",
    "last_verified: 2025-03-02": "stale",
    "last_verified: 2025-03-03": None,
    "last_verified: 2026-01-01": "inconsistent",
    "superseded_by: GT-T-2": "inconsistent",
    "status: deprecated\nsuperseded_by: GT-GONE-1": "dangling_successor",
    "status: deprecated\nsuperseded_by: GT-T-1": "circular_successor",
    "status: deprecated\nscope:\nstatement:\nlast_verified:\nevidence: [gone.py]": None,
    "statement: Orders Usually ship in a day.": "hedge",
    "statement: The flag is called `maybe`, unusually.": None,
    "evidense: [a.py]": "misspelt_key",
    "agent_guidance: {dont: [Guess.]}": "misspelt_key",
    "checks: [{pattern: x, path: x.py, expected: absent}]": "misspelt_key",
    "reviewer: finance": None,
}


@pytest.mark.parametrize(("fields", "kind"), FINDINGS.items())
def test_what_an_entry_shows_by_itself(root, write, fields, kind):
    write("x.py", "x")
    write("ground_truths.yaml", registry_of(fields, ""))
    assert kinds(root) == [("GT-T-1", kind)] * bool(kind)


def test_warnings_fail_only_a_strict_check_and_the_age_is_settable(root, write):
    write("ground_truths.yaml", registry_of("last_verified: 2025-01-01"))
    assert (health(root).passes(), health(root).passes(strict=True)) == (True, False)
    write("truthdeck.toml", "[truths]\nstale_after_days = 365\n")
    assert health(root).passes(strict=True)


def test_an_id_taken_in_two_registries_is_found_at_both_lines(root, write):
    write("a/ground_truths.yaml", registry_of("", ""))
    write("b/ground_truths.yaml", registry_of("id: gt-t-2"))
    first, second = health(root).findings
    assert (first.kind, first.path, first.line) == ("duplicate_id", "a/ground_truths.yaml", 7)
    assert "a/ground_truths.yaml:7" in second.message


def test_only_the_truths_on_a_circle_are_circular(root, write):
    chain = (f"status: deprecated\nsuperseded_by: GT-T-{n}" for n in (2, 3, 2))
    write("ground_truths.yaml", registry_of(*chain))
    assert kinds(root) == [("GT-T-2", "circular_successor"), ("GT-T-3", "circular_successor")]


def test_pins_conflict_only_between_current_truths(root, write):
    agreeing = "pins: {db: pg}", "pins: {db: PG}", "pins: {db: mongo}\nstatus: tentative"
    write("ground_truths.yaml", registry_of(*agreeing))
    assert kinds(root) == []
    write("ground_truths.yaml", registry_of("pins: {db: pg}", "pins: {db: mongo}"))
    assert kinds(root) == [("GT-T-1", "pin_conflict"), ("GT-T-2", "pin_conflict")]


EVIDENCE = {
    "found": [
        *("src/db.py", "pay/src/db.py", "README.md", "./src/db.py", "src\\db.py", "/README.md"),
        *("src/db.py:2", "src/db.py:1-2", "src/db.py#L2", "src/db.py#def connect"),
        *("src/db.py::Pool::connect", "README.md#set-up", "src/db.py (the pool)"),
        *("[the pool](src/db.py)", "src", "src/", "src/*.py", "**/*.py", "src/*.py#Pool"),
        *("notes #1.md", "app/[id].tsx"),
    ],
    "broken": [
        *("gone.py", "src/gone", "src/db.py:3", "src/db.py:0", "src/db.py#absent", "src/*.go"),
        *("src/*.py#absent", "gone.py:4", "docs/my notes.md", "Makefile", "gone.md (the plan)"),
    ],
    "url": ["https://example.com/a.py", "www.example.com", "See https://example.com/x"],
    "reference": ["ADR-0004", "Meeting on 2025/03/04", "org/repo#12", "CI/CD review", "RFC 9110"],
}


@pytest.mark.parametrize("state", EVIDENCE)
def test_evidence_is_followed_from_the_package_and_from_the_top(root, write, state):
    write("README.md", "# Shop\n## Set up\n")
    write("pay/src/db.py", "class Pool:\n    def connect(): ...\n")
    write("pay/notes #1.md", "x")
    write("pay/app/[id].tsx", "x")
    items = "".join(f"\n  - '{item}'" for item in EVIDENCE[state])
    write("pay/ai_assets/reference/ground_truths.yaml", registry_of(f"evidence:{items}"))
    checked = health(root)
    (followed,) = checked.evidence.values()
    assert {each.written: each.state for each in followed} == dict.fromkeys(EVIDENCE[state], state)
    assert checked.errors == (len(followed) if state == "broken" else 0)


@pytest.mark.parametrize("evidence", ["src/a.py", "src/a.py:2", "src", "src/*.py"])
def test_changed_evidence_is_told_by_its_hash_whatever_the_line_ends(root, write, evidence):
    write("src/a.py", "one\ntwo\n")
    write("ground_truths.yaml", registry_of(f"evidence: ['{evidence}']"))
    verify_today(library_of(root), "GT-T-1")
    write("src/a.py", "one\r\ntwo\r\n")
    assert kinds(root) == []
    write("src/a.py", "one\nthree\n")
    assert kinds(root) == [("GT-T-1", "evidence_changed")]
    verify_today(library_of(root), "GT-T-1")
    assert kinds(root) == []


def test_verifying_does_not_change_a_folder_that_holds_the_registry(root, write):
    write("pay/a.py", "one")
    write("pay/ground_truths.yaml", registry_of("evidence: [pay/]"))
    verify_today(library_of(root), "GT-T-1")
    assert kinds(root) == []


def test_without_a_hash_git_tells_of_commits_and_edits(root, write):
    write("ground_truths.yaml", registry_of(*(f"evidence: [{name}.py]" for name in "abc")))
    files = [write(f"{name}.py", "one") for name in "abc"]
    assert "3 paths not checked for changes (no hash, no git)" in health(root).scope.notes
    git(root, "init")
    commit(root, "2025-05-01")
    write("c.py", "before it was verified")
    commit(root, "2025-05-19")
    assert kinds(root) == []
    write("a.py", "two")
    commit(root, "2025-05-25")
    write("b.py", "not committed")
    os.utime(files[1], (datetime(2025, 5, 30, 12).timestamp(),) * 2)
    assert [finding.message[-10:] for finding in health(root).findings] == [
        "2025-05-25",
        "2025-05-30",
    ]


def test_a_shallow_clone_does_not_make_everything_changed(root, write, tmp_path):
    write("ground_truths.yaml", registry_of("evidence: [a.py]"))
    write("a.py", "one")
    git(root, "init")
    commit(root, "2025-05-01")
    write("other.py", "two")
    commit(root, "2025-05-25")
    git(tmp_path, "clone", "--depth=1", root.as_uri(), "clone")
    assert kinds(tmp_path / "clone") == []


@pytest.mark.parametrize(
    ("check", "failure"),
    [
        ("pattern: 'import \\w+pg', path: src", None),
        ("pattern: pymongo, expect: absent", None),
        ("pattern: pymongo, path: 'src/**/*.py', expect: Absent", None),
        ("pattern: pymongo", "no hit"),
        ("pattern: import, path: src, expect: absent", "1 hit, first at src/db.py:1"),
        ("pattern: x, path: gone, expect: absent", "searched no file"),
        ("pattern: x, path: empty, expect: absent", "searched no file"),
        ("pattern: x, path: 'src/*.go', expect: absent", "searched no file"),
        ("pattern: '(', path: src, expect: absent", "could not run"),
        ("pattern: x, path: ../outside.txt", "could not run"),
        ("pattern: '$(touch ran)', path: src, command: touch ran", "no hit"),
    ],
)
def test_a_truth_proves_itself_by_a_search(root, write, check, failure):
    write("src/db.py", "import psycopg\n")
    write("../outside.txt", "x")
    (root / "empty").mkdir()
    write("ground_truths.yaml", registry_of(f"checks: [{{{check}}}]"))
    findings = health(root).findings
    assert [finding.kind for finding in findings] == ["failed_check"] * bool(failure)
    assert all(failure in finding.message for finding in findings)
    assert not list(root.rglob("ran"))


def test_a_check_covers_hidden_and_binary_files_but_not_ignored_ones(root, write):
    write("ground_truths.yaml", registry_of("checks: [{pattern: mongo, expect: absent}]"))
    write(".gitignore", "build/\n")
    for name in (".github/ci.yml", "build/out.js", "kept.txt"):
        write(name, "mongo\n")
    (root / "dump.bin").write_bytes(b"\0\xffmongo\n")
    write("build/forced.js", "mongo\n")
    git(root, "init")
    git(root, "add", "-f", "build/forced.js")
    (finding,) = health(root).findings
    hits = {hit.path for hit in finding.hits}
    assert hits == {".github/ci.yml", "kept.txt", "dump.bin", "build/forced.js"}


def test_an_absent_check_fails_and_names_what_it_could_not_read(root, write):
    write("ground_truths.yaml", registry_of("checks: [{pattern: mongo, expect: absent}]"))
    write("a.py", "x")
    os.truncate(write("huge.log", ""), limits.SEARCH_FILE_BYTES + 1)
    (finding,) = health(root).findings
    assert "1 of 2 files searched; could not read huge.log (too large)" in finding.message


def test_a_check_can_be_tried_on_text_that_is_not_saved(root, write):
    write("src/db.py", "import psycopg\n")
    banned, coverage = Check(pattern="mongo", path="src", expect="absent"), Coverage(str(root))
    assert run_check(banned, "ground_truths.yaml", coverage).holds
    proof = run_check(banned, "ground_truths.yaml", coverage, {f"{root}/src/new.py": "\nmongo"})
    assert (proof.holds, proof.hits[0].line, proof.scope.searched) == (False, 2, 2)


def test_a_check_follows_the_files(root, write):
    write("src/db.py", "import psycopg\n")
    write(
        "ground_truths.yaml", registry_of("checks: [{pattern: mongo, path: src, expect: absent}]")
    )
    assert kinds(root) == []
    write("src/new.py", "import pymongo\n")
    assert kinds(root) == [("GT-T-1", "failed_check")]
