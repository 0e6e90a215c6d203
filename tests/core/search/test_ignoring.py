"""Ignore rules, against what git itself ignores."""

import os
import random

import pytest
from search_setting import git

from truthdeck.core.search.deadline import Budget
from truthdeck.core.search.files.walk import FileWalk
from truthdeck.core.search.request import Request

SEEDS = range(int(os.environ.get("SEARCH_SEEDS", 6)))
FOLDERS = ["", "a/", "a/b/", "a/b/a/", "b/", "b/c d/", "doc/", "doc/x.log/", "é/"]
FILES = ["x.log", "y.py", "y.pyc", "Y.PY", "ab", "#1", "!z", "t ", "[q]", "é.txt", ".env", "a-b"]
SEGMENTS = [
    *("a", "b", "doc", "c d", "é", "ab", "x.log", "y.py", ".env", "*", "**", "***", "?", "??"),
    *("*.log", "*.py[cod]", "y.*", "*b", "a*", "?**", "*.*", "*y*y*", "[a-c]", "[!a]*", "[^x]*"),
    *("[[:upper:]]*", r"\#1", "#1", r"\!z", "t\\ ", "t ", r"\[q]", "[q]", "[", "a[-]b", "?.txt"),
    *("[]a]b", "[z-a]*", "a\\", "*[.-0]*", "a[!x]b", "[^/]*"),
]


def some_rules(chance):
    rules = (
        chance.choice(["", "", "!"])
        + chance.choice(["", "", "/"])
        + "/".join(chance.choices(SEGMENTS, k=chance.choice([1, 1, 1, 2, 2, 3])))
        + chance.choice(["", "", "", "/", "  "])
        for _ in range(chance.randrange(7))
    )
    return chance.choice(["\n", "\r\n"]).join(rules)


def let_in(folder):
    groups = FileWalk(folder, Request("", hidden=True)).groups(Budget(200))
    return {path for group in groups if not group.barriers for path in group.paths()}


def untracked(folder):
    listed = git(folder, "ls-files", "-z", "--others", "--exclude-standard")
    return set(os.fsdecode(listed).split("\0")[:-1])


@pytest.mark.parametrize("seed", SEEDS)
def test_git_ignores_the_same_files(root, write, seed):
    chance = random.Random(seed)
    git(root, "init")
    for path in (folder + name for folder in FOLDERS for name in FILES):
        if f"{path}/" not in FOLDERS:
            write(path, "")
    outcomes = set()
    for _ in range(40):
        names = [".git/info/exclude", ".gitignore", "a/.gitignore", "a/b/.gitignore"]
        rules = {name: some_rules(chance) for name in names}
        for name, text in rules.items():
            write(name, text)
        expected = untracked(root)
        assert let_in(root) == expected, rules
        outcomes.add(len(expected))
    assert len(outcomes) > 10


def test_a_project_in_a_subfolder_has_the_rules_from_above(root, write):
    git(root, "init")
    write(".gitignore", "\ufeff/app/gen/\n*.log\n")
    write("app/.gitignore", "!keep.log\n")
    for name in ("gen/a", "b.log", "keep.log", "c"):
        write(f"app/{name}", "")
    assert let_in(root / "app") == untracked(root / "app") == {".gitignore", "keep.log", "c"}


def test_a_repository_that_ignores_case(root, write):
    git(root, "init")
    git(root, "config", "core.ignorecase", "true")
    write(".gitignore", "*.LOG\nBuild/\n")
    for name in ("a.log", "build/b", "c"):
        write(name, "")
    assert let_in(root) == untracked(root) == {".gitignore", "c"}


def test_a_worktree_has_its_repositorys_exclusions(root, write):
    git(root, "init")
    identity = ("-c", "user.name=a", "-c", "user.email=a@example.com")
    git(root, *identity, "commit", "--allow-empty", "-m", "Start")
    git(root, "worktree", "add", "../tree")
    write(".git/info/exclude", "*.log\n")
    for name in ("a.log", "b"):
        write(f"../tree/{name}", "")
    assert let_in(root.parent / "tree") - {".git"} == untracked(root.parent / "tree") == {"b"}


def test_a_rule_with_many_stars_does_not_backtrack(root, write):
    write(".gitignore", "*a" * 40 + "*b?\n" + "**/" * 40 + "b\n")
    write("a/" * 40 + "a" * 200 + "b", "")
    assert len(let_in(root)) == 2
