"""`truths`, `sync` and `context` as real processes."""

import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from truths_samples import SHOP, library_of, registry_of, write_shop


@pytest.fixture
def shop(write):
    return write_shop(write, verified=date.today().isoformat())


def ids(done):
    return [truth["id"] for truth in done.json["truths"]]


def test_looking_up_prints_truths_with_their_scope(run, shop):
    assert ids(run("truths", "list", "--status", "Current", "--json")) == ["GT-SHOP-001"]
    found = run("truths", "search", "migration")
    assert found.code == 0
    assert "guidance: …schema through a migration." in found.out
    assert "[3 of 3 truths searched · 1 hit · in 1 registry]" in found.out
    shown = run("truths", "show", "gt-shop-002").out
    assert all(part in shown for part in ("Refunds go", "finance team", "ground_truths.yaml:33"))


def test_a_typo_finds_nothing_unless_asked_and_exact_overrides_that(run, shop):
    zero = run("truths", "search", "postgersql")
    assert (zero.code, "--similar" in zero.out, "3 of 3" in zero.out) == (1, True, True)
    assert "(similar) Orders" in run("truths", "search", "postgersql", "--similar").out
    strict = run("truths", "search", "postgersql", "--similar", "--exact", "--json")
    assert (strict.code, ids(strict)) == (1, [])
    assert run("truths", "show", "GT-SHOP-009").code == 1


def test_a_search_imports_nothing_heavy(run, shop, monkeypatch):
    run("truths", "list")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    lines = run("truths", "search", "orders").err.splitlines()
    imported = {line.split("|")[-1].strip().partition(".")[0] for line in lines}
    assert "click" in imported
    assert not imported & {"pydantic", "yaml"}
    assert not imported & {"textual", "rich", "duckdb", "llama_cpp", "rapidfuzz", "numpy", "mcp"}


def test_users_text_cannot_steer_the_terminal(run, write):
    write("ground_truths.yaml", registry_of(r'statement: "Often \e[2J"' + '\nevidence: ["\\e.py"]'))
    for command in (["list"], ["show", "GT-T-1"], ["check"]):
        printed = run("truths", *command).out
        assert "␛" in printed
        assert "\x1b" not in printed


def test_check_fails_on_errors_on_no_registry_and_if_strict_on_warnings(run, write):
    assert run("truths", "check").code == 1
    write("ground_truths.yaml", registry_of(""))
    assert (run("truths", "check").code, run("truths", "check", "--strict").code) == (0, 1)
    assert run("truths", "check", "--strict", "--stale-after", 99_999).code == 0
    write("ground_truths.yaml", registry_of("evidence: [gone.py]"))
    failed = run("truths", "check", "--json")
    expected = {"id": "GT-T-1", "kind": "broken_evidence", "severity": "error", "line": 7}
    assert failed.code == 1
    assert expected.items() <= failed.json["findings"][-1].items()
    assert ids(run("truths", "list", "--needs-look", "--json")) == ["GT-T-1"]


def test_a_truth_from_init_to_deprecation(run, root, write):
    write("src/db.py", "import psycopg\n")
    assert run("truths", "init", "--title", "Shop").code == 0
    added = run("truths", "add", "Orders are in PostgreSQL.", "--pin", "db=pg", "--json")
    assert ids(added) == ["GT-SHOP-001"]
    refused = run("truths", "promote", "GT-SHOP-001")
    assert (refused.code, "no evidence" in refused.err) == (1, True)
    for command in (
        "edit GT-SHOP-001 --evidence src/db.py --check absent src mongo --do Migrate. --tag db",
        "promote GT-SHOP-001",
        "verify GT-SHOP-001 --by someone",
        "check --strict",
        "renumber GT-SHOP-001 --to GT-DB-001",
        "deprecate GT-DB-001 --note Moved.",
    ):
        done = run("truths", *command.split(), "--json")
        assert (done.code, done.json["problems"]) == (0, []), done.err
    assert run("truths", "undo").out == "undid: deprecate GT-DB-001\n"
    (truth,) = library_of(root).truths
    assert (truth.status, truth.verified_by, truth.pins) == ("current", "someone", {"db": "pg"})
    assert (str(truth.checks[0]), truth.agent_guidance.do) == (
        "`mongo` absent in src",
        ("Migrate.",),
    )


def test_init_warns_of_a_place_that_discovery_passes_by(run):
    assert "once truthdeck.toml lists it" in run("truths", "init", "facts.yaml").err
    assert run("truths", "init", "registries/facts.yaml").err == ""


def test_edit_adds_to_lists_and_takes_from_them(run, shop):
    before = shop.read_text().replace("2025-05-01", str(date.today()))
    run("truths", "edit", "GT-SHOP-001", "--tag", "sql", "--remove", "tags", "orders")
    assert shop.read_text() == before.replace("[storage, orders]", "[storage, sql]")
    failed = run("truths", "edit", "GT-SHOP-001", "--remove", "pins", "nope", "--json")
    assert (failed.code, "it has persistence.primary_db" in failed.json["error"]) == (2, True)
    cleared = run("truths", "edit", "GT-SHOP-001", "--clear", "do", "--rationale", "", "--json")
    (truth,) = cleared.json["truths"]
    assert (truth["rationale"], truth["agent_guidance"]["do"]) == ("", [])
    assert truth["agent_guidance"]["avoid"]


def test_verifying_several_is_refused_before_any_is_written(run, shop):
    before = shop.read_text()
    assert run("truths", "verify", "GT-SHOP-001", "GT-SHOP-003").code == 1
    assert shop.read_text() == before


def test_edit_opens_the_editor_at_the_line_and_tells_of_damage(run, write, shop, monkeypatch):
    editor = write("editor.py", "import sys; print(sys.argv[1]); open(sys.argv[2], 'a').write('[')")
    monkeypatch.setenv("VISUAL", f"{sys.executable} {editor}")
    done = run("truths", "edit", "GT-SHOP-002")
    assert (done.code, done.out, "invalid YAML" in done.err) == (1, "+33\n", True)


def test_commands_at_once_all_land_with_ids_of_their_own(run, root, write, shop):
    write("far/ground_truths.yaml", registry_of("id: GT-SHOP-004"))
    commands = [
        *(["add", f"Fact {n}.", "--registry", "ground_truths.yaml"] for n in range(3)),
        *(["add", f"Fact {n}.", "--registry", "far"] for n in range(3, 6)),
        *(["edit", "GT-SHOP-002", "--tag", tag] for tag in "ab"),
    ]
    with ThreadPoolExecutor(len(commands)) as pool:
        assert {done.code for done in pool.map(lambda c: run("truths", *c), commands)} == {0}
    library = library_of(root)
    assert sorted(t.id for t in library.truths) == [f"GT-SHOP-{n:03}" for n in range(1, 11)]
    assert sorted(library.with_id("GT-SHOP-002")[0].tags) == ["a", "b", "payments"]


def test_sync_and_its_check(run, write):
    assert run("sync").code == 1
    write("ground_truths.yaml", SHOP)
    theirs = write("GROUND_TRUTHS.md", "Mine")
    assert (run("sync").code, run("sync", "--check").code, theirs.read_text()) == (2, 1, "Mine")
    assert run("sync", "--force", "--json").json["renderings"][0]["state"] == "written"
    assert run("sync", "--check").code == 0
    write("truthdeck.toml", '[truths]\nregistries = ["gone.yaml"]\n')
    assert (run("sync", "--check").code, run("truths", "check").code) == (1, 1)


def test_context_prints_one_document_or_names_the_missing_path(run, write, shop):
    agent = "context_composition:\n  domain_knowledge: [ground_truths.yaml, docs]\n"
    write("agents/a.yaml", agent)
    done = run("context", "agents/a.yaml")
    assert done.code == 0
    assert all(part in done.out for part in ("(GT-SHOP-001)", "# Refunds", "2 of 2 files included"))
    write("agents/a.yaml", agent.replace("docs", "gone"))
    failed = run("context", "agents/a.yaml", "--json")
    assert (failed.code, failed.json["problems"][0]["line"]) == (2, 2)


def test_ids_are_not_vouched_for_while_a_registry_cannot_be_read(run, shop, write):
    write("pay/ground_truths.yaml", "statements:\n<<<<<<< HEAD\n  - id: GT-SHOP-004\n=======\n")
    renumbered = run("truths", "renumber")
    assert (renumbered.code, "pay/ground_truths.yaml could not" in renumbered.err) == (2, True)
    added = run(
        "truths", "add", "Prices include tax.", "--registry", "ground_truths.yaml", "--json"
    )
    assert "may be taken in pay/ground_truths.yaml" in added.json["warnings"][0]
