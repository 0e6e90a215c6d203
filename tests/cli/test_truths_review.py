"""Reviewing truths from the command line: a branch, a path, a diff and a fix."""

from datetime import date

import pytest
from truths_samples import commit, git, registry_of

TRUTHS = (
    "evidence: ['src/db.py:2']",
    "checks: [{pattern: mongo, path: app, expect: absent}]",
    "pins: {db: pg}\nchecks: [{pattern: PORT, path: src}]",
    "evidence: [docs/]",
    "last_verified: 2020-01-01",
)


@pytest.fixture
def branch(run, root, write):
    write("src/db.py", "import os\nPORT = 5432\n")
    write("app/main.py", "import psycopg\n")
    write("docs/a.md", "x")
    registry = write("ground_truths.yaml", registry_of(*TRUTHS))
    assert run("truths", "verify", "GT-T-1", "GT-T-2", "GT-T-3", "GT-T-4").code == 0
    git(root, "init", "-b", "main")
    commit(root, date.today())
    git(root, "checkout", "-b", "work")
    return registry


def since_main(run):
    done = run("truths", "check", "--since", "main", "--json")
    changes = {each["id"]: each["change"] for each in done.json["changes"]}
    return changes, [(each["id"], each["kind"]) for each in done.json["findings"]]


def test_a_branch_that_only_shifts_lines_flags_nothing(run, root, write, branch):
    write("src/db.py", "# New.\nimport os\nPORT = 5432\n")
    commit(root, date.today())
    assert since_main(run) == ({"GT-T-3": "touched"}, [])
    assert "GT-T-1: src/db.py:2 is now src/db.py:3" in run("truths", "check", "--fix").out
    assert since_main(run) == ({"GT-T-3": "touched"}, [])


def test_a_branch_s_truths_are_listed_by_what_it_does_to_them(run, write, branch):
    run("truths", "add", "New.", "--id", "GT-T-9")
    run("truths", "edit", "GT-T-1", "--statement", "Other words.")
    run("truths", "edit", "GT-T-3", "--clear", "pins")
    branch.write_text(branch.read_text().replace("GT-T-5", "GT-T-6").replace("Fact 5", "Fact 6"))
    write("app/new.py", "import pymongo\n")
    changes, findings = since_main(run)
    assert changes == {
        "GT-T-1": "changed",
        "GT-T-2": "touched",
        "GT-T-3": "weakened",
        "GT-T-5": "removed",
        "GT-T-6": "added",
        "GT-T-9": "added",
    }
    expected = {("GT-T-2", "failed_check"), ("GT-T-3", "weakened"), ("GT-T-5", "removed")}
    assert expected <= set(findings)


def test_what_main_did_meanwhile_is_not_the_branch_s(run, root, branch):
    git(root, "checkout", "main")
    run("truths", "deprecate", "GT-T-1")
    commit(root, date.today())
    git(root, "checkout", "work")
    assert since_main(run) == ({}, [])


def test_a_check_that_follows_a_renamed_folder_is_not_weakened(run, root, branch):
    git(root, "mv", "app", "service")
    assert run("truths", "check", "--fix").out.startswith("fixed GT-T-2: app is now service")
    assert since_main(run) == ({"GT-T-2": "changed"}, [])


def test_deleting_a_registry_removes_its_truths(run, branch):
    branch.unlink()
    assert set(since_main(run)[0].values()) == {"removed"}


def test_an_unknown_ref_is_an_error(run, branch):
    done = run("truths", "check", "--since=--all")
    assert (done.code, "unknown git revision" in done.err) == (2, True)


def test_annotations_mark_the_offending_line(run, write, branch):
    write("app/a,b.py", "\nimport pymongo\n")
    done = run("truths", "check", "--since", "main", "--format", "github")
    assert done.code == 1
    assert "::error file=app/a%2Cb.py,line=2,title=Breaks GT-T-2::Fact 2 holds.\n" in done.out
    assert "title=GT-T-2%3A touched::Fact 2 holds.%0Acheck for" in done.out


@pytest.mark.parametrize(
    ("folder", "path", "ids"),
    [
        (".", "src/db.py", ["GT-T-1", "GT-T-3"]),
        ("src", "db.py", ["GT-T-1", "GT-T-3"]),
        (".", "app/not_yet.py", ["GT-T-2"]),
        (".", "docs", ["GT-T-4"]),
        (".", "README.md", []),
    ],
)
def test_the_truths_that_bear_on_a_path(run, branch, folder, path, ids):
    done = run("-C", folder, "truths", "list", "--path", path, "--json")
    assert [truth["id"] for truth in done.json["truths"]] == ids
    assert done.json["scope"]["present"] == len(TRUTHS)


def test_show_prints_the_diff_since_verification(run, write, branch):
    write("src/db.py", "import os\n\nPORT = 6543\n")
    assert "@@ -2 +3 @@\n-PORT = 5432\n+PORT = 6543\n" in run("truths", "show", "GT-T-1").out


def test_a_path_typed_in_a_subfolder_is_stored_from_the_top(run, branch):
    done = run("-C", "src", "truths", "add", "New.", "--evidence", "db.py#PORT", "--json")
    assert done.json["truths"][0]["evidence"] == ["src/db.py#PORT"]


@pytest.mark.parametrize("now", ["- Rarely push to main on a Friday.\n", ""])
def test_cited_text_that_is_reworded_or_removed_shows_as_a_diff(run, write, now):
    write("AGENTS.md", "# Rules\n\n- Never push to main on a Friday.\n- Be brief.\n")
    write("ground_truths.yaml", registry_of("evidence: ['AGENTS.md#Never push to main']"))
    run("truths", "verify", "GT-T-1")
    write("AGENTS.md", f"# Rules\n\n{now}- Be brief.\n")
    shown = run("truths", "show", "GT-T-1", "--json").json
    [finding], [diff] = shown["findings"], shown["diffs"]
    assert finding["kind"] == "broken_evidence"
    assert ("now at line 3" in finding["message"]) == bool(now)
    expected = ["-- Never push to main on a Friday.", *(f"+{each}" for each in now.splitlines())]
    assert diff["diff"].splitlines()[1:] == expected


def test_a_check_sees_each_line_of_a_file_whose_lines_end_in_cr(run, write):
    write("old.py", "x = 1\rimport pymongo\r")
    write("ground_truths.yaml", registry_of("checks: [{pattern: '^import', expect: absent}]"))
    assert "old.py:2: import pymongo" in run("truths", "check").out
