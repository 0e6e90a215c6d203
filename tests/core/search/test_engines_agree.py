"""Seeded trees and patterns, on which ripgrep and the built-in matcher must give the same."""

import os
import random
import subprocess

import pytest
from programs import needs

from truthdeck.core.search.matching.pattern import PatternError
from truthdeck.core.search.request import Request
from truthdeck.core.search.run import search
from truthdeck.core.settings import SearchSettings

SEEDS = range(int(os.environ.get("SEARCH_SEEDS", 6)))
"""Raise it for a longer hunt."""
WORDS = [
    *("foo", "Foo", "FOO", "bar", "foobar", "foo_bar", "a", "b", "ab", "42", "7", "x-y", "d[k+1]"),
    *("café", "CAFÉ", "cafe\u0301", "straße", "STRASSE", "σοφός", "ΣΟΦΌΣ", "日本語", "٣", "😀"),
    *("İ", "ı", "i", "I", "(a)", "a.b", "$5", "#", "\\", "{}", "\t", "\u00a0", "\x0c", "\udcff"),
]
ATOMS = [
    *("foo", "bar", "a", "b", "i", "café", "ß", "ς", "本", " ", "-", "_", "#", "4", r"\.", r"\["),
    *(".", r"\w", r"\W", r"\d", r"\D", r"\s", r"\S", r"\pL", r"\p{Greek}", r"\t", r"\x41", r"\$"),
    *("[a-f]", "[^a-z]", r"[\w-]", "[[:alpha:]]", "[[:punct:]]", r"[^\s]", "[]a]", "[é日]", "{}"),
]
NAMES = ["a.txt", "b.py", "c", ".hidden", "d.log", "e f.md", "-g", "日本.txt", "h.LOG", "i:1:j"]
FOLDERS = ["", "src/", "src/deep/", ".dot/", "build/", "docs/"]


def some_content(chance):
    end = chance.choice(["\n", "\n", "\r\n"])
    lines = [
        chance.choice([" ", " ", ""]).join(chance.choices(WORDS, k=chance.randrange(5)))
        for _ in range(chance.randrange(12))
    ]
    if chance.random() < 0.1:
        lines.append("é- " * 200 + "foo bar")
    text = end.join(lines) + chance.choice([end, ""])
    form = chance.choice(["utf-8"] * 8 + ["utf-8-sig", "utf-16", "utf-16-le", "nul"])
    if form == "nul":
        return text.encode("utf-8", "surrogateescape") + b"\0foo\n"
    return text.encode(form, "surrogateescape" if form.startswith("utf-8") else "replace")


def some_regex(chance, depth=0):
    parts = []
    for _ in range(chance.randint(1, 3)):
        if depth < 2 and chance.random() < 0.15:
            atom = f"({some_regex(chance, depth + 1)}|{some_regex(chance, depth + 1)})"
            parts.append(atom + chance.choice(["", "?"]))
        else:
            parts.append(chance.choice(ATOMS) + chance.choice(["", "", "", "+", "*", "?", "{2}"]))
    start, end = chance.choice(["", "", "", "^", r"\b"]), chance.choice(["", "", "", "$", r"\b"])
    return start + "".join(parts) + end


def some_request(chance):
    literal = chance.random() < 0.3
    switches = ("ignore_case", "word", "hidden", "ignored", "binary", "follow", "any_form")
    return Request(
        chance.choice(WORDS) if literal else some_regex(chance),
        paths=chance.choice([(), (), ("src",), ("src/a.txt", "docs")]),
        globs=chance.choice([(), (), (), ("*.txt",), ("!*.{py,md}",), ("src",)]),
        limit=chance.choice([None, None, 3]),
        literal=literal,
        **{name: chance.random() < 0.25 for name in switches},
    )


@pytest.fixture
def tree(root, write):
    def tree(chance):
        write(".gitignore", "*.log\nbuild/\n")
        for folder in FOLDERS:
            for name in ["a.txt", *chance.sample(NAMES, 5)]:
                write(folder + name, some_content(chance))
        (root / "docs/link.txt").symlink_to("../a.txt")

    needs("rg")
    return tree


@pytest.mark.parametrize("seed", SEEDS)
def test_the_same_hits_and_counts(root, tree, seed):
    chance = random.Random(seed)
    tree(chance)
    with_hits = by_ripgrep = 0
    for _ in range(40):
        request = some_request(chance)
        try:
            theirs, ours = (
                search(root, request, SearchSettings(engine=engine), probe=False)
                for engine in ("ripgrep", "builtin")
            )
        except PatternError:
            continue
        assert set(theirs.hits) ^ set(ours.hits) == set(), request
        assert theirs.hits == ours.hits, request
        assert str(theirs.scope) == str(ours.scope), request
        with_hits += bool(ours.hits)
        by_ripgrep += theirs.scope.details["engine"].startswith("ripgrep")
    assert with_hits >= 15
    assert by_ripgrep >= 30


@pytest.mark.parametrize("pattern", ["foo", r"\bfoo\w+", "[0-9]+ ", "café|日本"])
def test_the_same_hits_as_ripgrep_left_to_itself(root, tree, settings, pattern):
    tree(random.Random(0))
    result = search(root, Request(pattern, limit=None), settings)
    command = ["rg", "--no-config", "--no-require-git", "--null", "-n", "-e", pattern, "."]
    rows = subprocess.run(command, cwd=root, capture_output=True).stdout.split(b"\n")
    fields = (row.removeprefix(b"./").partition(b"\0") for row in rows if row)
    expected = {(os.fsdecode(path), int(rest.partition(b":")[0])) for path, _, rest in fields}
    assert {(hit.path, hit.line) for hit in result.hits} == expected != set()
