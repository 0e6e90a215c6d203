"""Each known way for a search to return a false zero. The hit is found, or pointed to."""

import json
import os
import unicodedata

import pytest
from search_setting import git


def leads(result):
    assert not result.hits
    return {lead.reason: list(lead.paths) for lead in result.elsewhere}


def places(result):
    return [(hit.path, hit.line) for hit in result.hits]


def test_under_a_hidden_folder(find, write):
    write("README", "nothing\n")
    for number in range(10):
        write(f".data/notes/{number}.txt", "the needle, and a secret\n")
    result = find("needle")
    assert (result.scope.searched, result.scope.present) == (1, 11)
    assert [(lead.reason, lead.hits) for lead in result.elsewhere] == [("hidden", 10)]
    assert result.warnings() == [
        "Only 1 of 11 files (9%) were searched; 10 were skipped as hidden."
    ]
    assert "secret" not in json.dumps(result.to_json())


def test_a_parent_repository_ignores_everything(find, root, write):
    git(root.parent, "init")
    (root.parent / ".gitignore").write_text("# dotfiles\n*\n")
    write("a.txt", "needle\n")
    result = find("needle")
    assert leads(result) == {"ignored": ["a.txt"]}
    [(_, _, rule)] = result.skipped_files()
    assert str(rule) == f"{root.parent}/.gitignore:2: *"


def test_a_virtualenv_ignores_itself(find, write):
    write("venv/.gitignore", "*\n")
    write("venv/lib/a.py", "needle\n")
    assert leads(find("needle")) == {"ignored": ["venv/lib/a.py"]}
    assert places(find("needle", "venv/lib/a.py")) == [("venv/lib/a.py", 1)]


@pytest.mark.parametrize("configured", [False, True])
def test_a_global_ignore_file(find, root, write, user_home, configured):
    git(root, "init")
    rules = user_home / ("mine" if configured else "config/git/ignore")
    rules.parent.mkdir(parents=True, exist_ok=True)
    rules.write_text("*.txt\n")
    if configured:
        git(root, "config", "--global", "core.excludesFile", str(rules))
    write("a.txt", "needle\n")
    assert leads(find("needle")) == {"ignored": ["a.txt"]}


def test_an_outer_repository_ignores_an_inner_one(find, root, write):
    write(".gitignore", "inner/\n*.txt\n")
    write("inner/a.txt", "needle\n")
    git(root, "init")
    git(root / "inner", "init")
    assert leads(find("needle")) == {"ignored": ["inner/a.txt"]}
    assert places(find("needle", "inner")) == [("inner/a.txt", 1)]


@pytest.mark.parametrize(
    "content",
    [b"\0\nneedle\n", b"needle\n\0\nneedle\n", b"needle\n" + b"filler\n" * 200_000 + b"\0needle\n"],
    ids=["before", "after", "far after"],
)
@pytest.mark.parametrize("pattern", ["needle", "need+le"])
def test_one_nul_byte(find, write, content, pattern):
    write("a.c", content)
    for result in (find(pattern), find(pattern, "a.c")):
        assert result.scope.reasons == {"binary": 1}
        assert leads(result) == {"binary": ["a.c"]}
        assert result.elsewhere[0].hits == content.count(b"needle")


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("utf-16-le", "needle"),
        ("utf-16-be", "příliš"),
        ("utf-16-le", "検索"),
        ("utf-32", "needle"),
        ("latin-1", "café"),
        ("cp1250", "žluťoučký"),
        ("cp1251", "поиск"),
        ("gbk", "搜索"),
        ("shift_jis", "検索"),
    ],
)
def test_another_encoding(find, write, encoding, word):
    write("a.txt", f"first line\nsay {word} now\n".encode(encoding))
    assert leads(find(word)) == {"encoding": ["a.txt"]}
    [hit] = find(word, any_encoding=True).hits
    assert (hit.line, hit.text) == (2, f"say {word} now")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark(find, write, encoding):
    write("a.txt", "café\r\ncafé\r\n".encode(encoding))
    assert [hit.text for hit in find("^café$").hits] == ["café", "café"]


@pytest.mark.parametrize(("stored", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_another_unicode_form(find, write, stored, typed):
    write("a.txt", unicodedata.normalize(stored, "a résumé here\n"))
    assert leads(find(unicodedata.normalize(typed, "résumé"))) == {"unicode form": ["a.txt"]}


def test_only_a_link_to_the_real_folder(find, root):
    (root.parent / "real").mkdir()
    (root.parent / "real/a.txt").write_text("needle\n")
    (root / "data").symlink_to(root.parent / "real")
    result = find("needle")
    assert leads(result) == {"link": ["data/a.txt"]}
    assert "0 of at least 1 files" in str(result.scope)
    assert "1 linked folder not counted (data)" in result.scope.notes


def test_the_end_of_a_crlf_line(find, write):
    write("a.txt", "a word\r\nword after\r\n")
    assert [hit.text for hit in find("word$").hits] == ["a word"]


@pytest.mark.parametrize(
    ("content", "pattern", "fields", "reason"),
    [
        ("x = d[k+1]", "d[k+1]", {}, "literal"),
        ("colour", "colou?r", {"literal": True}, "regex"),
        ("Needle", "needle", {}, "case"),
        ("needles", "needle", {"word": True}, "word"),
        ("we use one\ndatabase", "one database", {}, "wrapped"),
        ("# we use one\r\n    # database", "one database", {}, "wrapped"),
        ("one\u00a0database", "one database", {}, "wrapped"),
        ("X = D[K+1]", "d[k+1]", {}, "case + literal"),
    ],
)
def test_the_query_and_not_the_files(find, write, content, pattern, fields, reason):
    write("a.txt", content)
    assert leads(find(pattern, **fields)) == {reason: ["a.txt"]}


def test_several_causes_at_once(find, write):
    write(".gitignore", "*.log\n")
    write(".old/a.txt", "CAFÉ NOIR\n")
    write(".old/b.log", "Café\nnoir\n".encode("latin-1"))
    write("c.md", "café noir\n")
    assert leads(find("café noir", globs=("!*.md",))) == {
        "filtered by glob": ["c.md"],
        "hidden + case": [".old/a.txt"],
        "hidden + ignored + case + wrapped + encoding": [".old/b.log"],
    }


def test_a_query_or_a_name_that_starts_with_a_dash(find, write):
    write("-", "rm --force\n")
    write("--help", "rm --force\n")
    assert places(find("--force")) == [("-", 1), ("--help", 1)]
    assert places(find("-+force", "-", "--help")) == [("-", 1), ("--help", 1)]


def test_inherited_ripgrep_settings(find, write, user_home, monkeypatch):
    (user_home / "rgrc").write_text("--glob=!*.txt\n--invert-match\n")
    monkeypatch.setenv("RIPGREP_CONFIG_PATH", str(user_home / "rgrc"))
    write("a.txt", "hay\nneedle\n")
    assert places(find("needle")) == [("a.txt", 2)]


def test_bytes_that_are_not_utf8(find, write):
    name = os.fsdecode(b"caf\xe9\n.txt")
    write(name, b"needle \xff\xfe\n")
    [hit] = find("needle").hits
    assert (hit.path, hit.text) == (name, "needle \ufffd\ufffd")


def test_the_limit_is_not_the_total(find, write):
    for number in range(13):
        write(f"{number:02}.txt", "needle needle\n" * 100)
    result = find("needle", limit=5)
    assert (result.scope.hits, result.scope.shown) == (1300, 5)
    assert places(result) == [("00.txt", line) for line in range(1, 6)]


def test_a_true_zero_says_what_was_tried_and_what_was_not(find, root, write):
    git(root, "init")
    write("a.txt", "hay\n")
    write("b.zip", b"PK\0\0")
    os.mkfifo(root / "pipe")
    result = find("a needle")
    assert result.probe.leads == ()
    nothing, uncovered = result.probe.sentences()
    assert nothing.startswith("A second look found nothing: in the skipped files, in another case")
    assert uncovered == (
        "Not covered: 1 special file; the insides of 1 compressed file; git's history."
    )


def test_an_empty_folder(find, root):
    assert find("needle").warnings() == [f"There are no files to search in {root}."]
