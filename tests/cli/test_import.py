"""`truthdeck truths import`."""


def test_nothing_is_written_without_yes(run, root, write):
    write("AGENTS.md", "# Rules\n\n- Never use `eval()` \x1b[2J.\n")
    write("app.py", "eval(x)\n")
    listed = run("truths", "import")
    assert "1 hit, first at app.py:1; 1 of 1 files searched" in listed.out
    assert "--yes" in listed.out
    assert "\x1b" not in listed.out
    (candidate,) = run("truths", "import", "--dry-run", "--yes", "--json").json["candidates"]
    assert (candidate["path"], candidate["line"]) == ("AGENTS.md", 3)
    assert not (root / "ground_truths.yaml").exists()


def test_yes_starts_a_registry_once(run, write):
    write("AGENTS.md", "- Never guess.\n")
    (added,) = run("truths", "import", "--yes", "--json").json["truths"]
    assert (added["statement"], added["status"]) == ("Never guess.", "tentative")
    again = run("truths", "import", "--yes", "--json").json
    assert (again["candidates"], again["scope"]["notes"]) == ([], ["1 already imported"])


def test_no_source_is_explained_and_a_wrong_path_is_an_error(run):
    empty, wrong = run("truths", "import"), run("truths", "import", "nope.md")
    assert (empty.code, wrong.code) == (1, 2)
    assert "Looked for AGENTS.md" in empty.out
    assert "nope.md" in wrong.err
