"""Finding rules and decisions, and adding them as truths."""

from datetime import date

import pytest
from truths_samples import library_of

from truthdeck.core.errors import FileError
from truthdeck.core.search.request import Request
from truthdeck.core.settings import load_settings
from truthdeck.core.truths.editing.operations import confirm, edit_truth, undo, verify
from truthdeck.core.truths.evidence.paths import Places
from truthdeck.core.truths.health.report import check
from truthdeck.core.truths.health.run_checks import run_check
from truthdeck.core.truths.importing.candidates import find_candidates
from truthdeck.core.truths.importing.from_search import from_search
from truthdeck.core.truths.importing.triage import Triage
from truthdeck.core.truths.registry.schema import Check


def candidates(root, *paths, **options):
    return find_candidates(library_of(root), [root / path for path in paths], **options).listed


def statements(root, *paths):
    return {each.rule.statement for each in candidates(root, *paths)}


def take_all(root):
    triage = Triage(candidates(root))
    triage.take_all()
    return triage.save(library_of(root))


AGENTS = """\
---
description: Always apply this file.
---
# Shop

This repository holds the shop. It was started in 2020.
You are an expert who must be right.

## Style

- **Never** log a [card number](https://example.com/pci),
  not even in tests.
- Prefer `pathlib`.
- Lint: `ruff check`

```sh
# Always run this first
```

    Never do this, as it is a code sample.

<!-- Do not read comments. -->
<!-- truthdeck:begin -->

- Always search the truths first.

<!-- truthdeck:end -->

<rules>
- Wrap lines at 100 columns.
</rules>

## Don'ts

- Push to main

When writing tests:
- Use fixtures

Merge only from:
- hotfix branches
- release branches

All changes must:
- have tests
- update the docs
- keep it small
"""


@pytest.mark.parametrize(
    "encoding, newline", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_rules_keep_their_words_and_context_and_the_rest_is_left(root, encoding, newline):
    (root / "AGENTS.md").write_text(AGENTS, encoding, newline=newline)
    assert {(each.rule.line, each.rule.statement) for each in candidates(root)} == {
        (11, "Never log a card number, not even in tests."),
        (13, "Prefer `pathlib`."),
        (30, "Wrap lines at 100 columns."),
        (35, "Don'ts: Push to main"),
        (38, "When writing tests: Use fixtures"),
        (40, "Merge only from: hotfix branches; release branches"),
        (45, "All changes must: have tests"),
        (46, "All changes must: update the docs"),
        (47, "All changes must: keep it small"),
    }
    assert candidates(root)[0].rule.line == 11


def test_rule_files_are_found_at_any_depth_but_not_among_dependencies(root, write):
    found = [
        "CLAUDE.md",
        "a/b/AGENTS.md",
        "GEMINI.md",
        ".cursorrules",
        ".cursor/rules/api.mdc",
        ".claude/rules/db.md",
        ".github/copilot-instructions.md",
        ".github/instructions/go.instructions.md",
        "docs/included.md",
    ]
    for at, name in enumerate([*found, "README.md", "node_modules/x/AGENTS.md", "out/AGENTS.md"]):
        write(name, f"- Never do thing {at}.\n\n@docs/included.md\n")
    write(".gitignore", "out/\n")
    (root / "AGENTS.md").symlink_to("CLAUDE.md")
    assert {each.path for each in candidates(root)} == set(found)
    assert "Never do thing 9." in statements(root, "README.md")


def test_nothing_outside_the_project_is_read_and_a_bad_file_hides_no_other(root, write):
    (root.parent / "secret.md").write_text("- Never tell.\n")
    (root / "AGENTS.md").symlink_to("../secret.md")
    write("CLAUDE.md", "- Never guess.\n\n@../secret.md\n")
    write("GEMINI.md", "x" * 2_000_000)
    found = find_candidates(library_of(root))
    assert [each.rule.statement for each in found.listed] == ["Never guess."]
    assert found.scope.reasons == {"outside the project": 1, "unreadable": 1}
    assert [problem.path for problem in found.problems] == ["GEMINI.md"]
    with pytest.raises(FileError, match="outside the project"):
        candidates(root, "../secret.md")


@pytest.mark.parametrize(
    "head, is_kept",
    [
        ("# 2. Store\n\n## Status\n\nAccepted\n\nSupersedes [1](0001.md)\n", True),
        ("# 2. Store\n\n* Status: accepted\n* Superseded by: \n", True),
        ("# 2. Store\n", True),
        ("# 2. Store\n\n## Status\n\nAccepted\n\nSuperseded by [3](0003.md)\n", False),
        ("# 2. Store\n\n**Status:** Deprecated\n", False),
        ("# 2. Store\n\n| | |\n|-|-|\n| Status | Rejected |\n", False),
        ("# 2. Store\n\n| Status | Superseded |\n|-|-|\n| Date | 2020 |\n", False),
        ('---\nstatus: "superseded by ADR-0003"\n---\n# Store\n', False),
        ("---\nstatus: accepted\nsuperseded_by: 3\n---\n# Store\n", False),
        ("---\nstatus: proposed\n---\n# Store\n", False),
    ],
)
def test_only_a_decision_in_force_is_offered(root, write, head, is_kept):
    body = "\n## Context\n\nWe must choose.\n\n## Decision\n\nWe will use Redis. It is quick.\n"
    write("doc/adr/0002-store.md", head + body)
    assert statements(root) == ({"We will use Redis."} if is_kept else set())


def test_a_record_without_a_decision_section_is_read_by_its_title(root, write):
    write("adr/1.md", "---\nstatus: accepted\ntitle: Use Redis\n---\nIt is quick.\n")
    write("adr/2.md", "# 2. Use Kafka\n\nStatus: accepted\n\nIt scales.\n")
    write("adr/notes.md", "# Notes\n\nWe must meet.\n")
    assert statements(root) == {"Use Redis", "Use Kafka"}


def test_madr_and_a_record_that_only_its_successor_marks_as_superseded(root, write):
    outcome = '## Decision Outcome\n\nChosen option: "{}", because it is known.\n\n'
    outcome += "### Consequences\n\n* Bad, because we must run it\n"
    write("docs/decisions/0001-a.md", "# Order storage\n\n" + outcome.format("MySQL"))
    later = "---\nstatus: accepted, supersedes ADR-0001\n---\n# Order storage\n\n"
    write("docs/decisions/0002-b.md", later + outcome.format("PostgreSQL"))
    write("docs/decisions/adr-template.md", "# Title\n\n" + outcome.format("{option}"))
    (only,) = candidates(root)
    assert only.rule.statement == "Order storage: PostgreSQL"
    assert only.rule.rationale == "because it is known."


@pytest.mark.parametrize(
    "rule, proposed, holds",
    [
        ("Never use `eval()` or `exec()`.", r"`\beval\(|\bexec\(` absent in **/*.py", True),
        ("Use `log()` instead of `print()`.", r"`\bprint\(` absent in **/*.py", False),
        ("No `print()` in `lib/`.", r"`\bprint\(` absent in lib/**/*.py", True),
        ("No `print()` except in `lib/`.", None, False),
        ("Never import pymongo.", r"`\b(import|from|require)\W+pymongo\b` absent in **/*.py", True),
        ("`lib/db.py` must define `POOL`.", r"`\bPOOL\b` present in lib/db.py", True),
        ("`POOL` is required in `lib/db.py`.", r"`\bPOOL\b` present in lib/db.py", True),
        ("Always: Use `POOL` for queries.", r"`\bPOOL\b` present in **/*.py", True),
        (
            "Keep `strict: true` on.",
            r'`\bstrict\b"? *[=:] *\btrue\b` present in **/*.{toml,cfg,ini,json,jsonc}',
            True,
        ),
        ("Never edit `lib/db.py`.", None, False),
        ("Never forget to call `close()`.", None, False),
        ("Always use `nowhere()`.", None, False),
    ],
)
def test_a_plain_ban_or_requirement_gets_a_check(root, write, rule, proposed, holds):
    write("AGENTS.md", f"- {rule}\n")
    write("app.py", "print(1)\n")
    write("lib/db.py", "POOL = 1\n")
    write("lib/tsconfig.json", '{"strict": true}')
    (only,) = candidates(root)
    assert (only.proof and str(only.proof.check), only.check_holds) == (proposed, holds)
    assert len(take_all(root).truth.checks) == holds


def test_named_paths_become_evidence_and_a_dead_one_is_pointed_out(root, write):
    write("src/db.py", "")
    write("AGENTS.md", "- Keep SQL in `src/db.py` and/or src/old/sql.py, never in Node.js code.\n")
    (only,) = candidates(root)
    assert only.evidence == (
        "AGENTS.md#Keep SQL in `src/db.py` and/or src/old/sql.py,",
        "src/db.py (exists)",
    )
    assert only.dead_paths == ("src/old/sql.py",)


def test_a_missing_path_that_git_ignores_is_not_dead(root, write):
    write(".gitignore", "dist/\n*.lock\n")
    write("AGENTS.md", "- Never edit `dist/`, `uv.lock` or `old/`.\n")
    assert candidates(root)[0].dead_paths == ("old/",)


@pytest.mark.parametrize("paths", [(), ("src",)])
def test_a_searchs_excluded_globs_carry_over_to_its_check(root, write, paths):
    for name in ("src/a.test.ts", "src/deep/b.test.ts", "src/made/c.ts"):
        write(name, "mock()\n")
    write("src/deep/made/d.ts", "real()\n")
    write("ground_truths.yaml", "statements: []\n")
    request = Request("mock", paths=paths, globs=("!*.test.ts", "!src/made/"))
    registry, fields = from_search(library_of(root), request, None)

    def proof():
        return run_check(Check(**fields["checks"][0]), registry, Places(library_of(root)).coverage)

    assert (proof().holds, proof().scope.searched) == (True, 1)
    write("src/deep/made/d.ts", "mock()\n")
    assert [hit.path for hit in proof().hits] == ["src/deep/made/d.ts"]


def test_nothing_is_imported_if_one_of_the_registries_cannot_be_written(root, write):
    own = write("ground_truths.yaml", "statements: []\n")
    write("AGENTS.md", "- Never push to main.\n")
    write("web/AGENTS.md", "- Prefer tabs in this package.\n")
    write("web/ground_truths.yaml", "statements: []\n").chmod(0o444)
    with pytest.raises(FileError, match="read-only"):
        take_all(root)
    assert own.read_text() == "statements: []\n"


def test_rules_land_in_their_packages_registry_and_shifted_lines_flag_none(root, write):
    write("api/ai_assets/ground_truths.yaml", "statements: []\n")
    write("web/package.json", "{}")
    files = [write("api/db.py", "x = 1\n")]
    for at, folder in enumerate(["", "api/", "web/", "tools/"]):
        files.append(write(f"{folder}AGENTS.md", f"- Keep rule {at} in\n  `api/db.py`.\n"))
    added = take_all(root).truths
    assert {(truth.source.partition(":")[0], truth.registry, truth.status) for truth in added} == {
        ("AGENTS.md", "ground_truths.yaml", "tentative"),
        ("tools/AGENTS.md", "ground_truths.yaml", "tentative"),
        ("api/AGENTS.md", "api/ai_assets/ground_truths.yaml", "tentative"),
        ("web/AGENTS.md", "web/ground_truths.yaml", "tentative"),
    }
    verify(library_of(root), *added)
    for file in files:
        file.write_text(f"# Shifted\n\n{file.read_text()}")
    assert check(library_of(root), load_settings(root)[0], date.today()).findings == ()


def test_a_second_import_offers_only_what_is_new(root, write):
    rules = write("AGENTS.md", "- Never lie.\n- Never guess.\n- Never hurry.\n")
    write("CLAUDE.md", "- never **lie**\n")
    triage = Triage(candidates(root))
    triage.decided[2] = None
    triage.take_all()
    first = triage.save(library_of(root)).truth
    edit_truth(library_of(root), first.id, {"statement": "Agents tell the truth."})
    rules.write_text(f"- Never panic.\n{rules.read_text()}")
    assert statements(root) == {"Never panic."}
    assert len(candidates(root, skipped_too=True)) == 2
    undo(library_of(root))
    undo(library_of(root))
    assert statements(root) == {"Never panic.", "Never lie.", "Never guess."}


def test_one_undo_takes_back_the_confirmation_of_an_imported_rule(root, write):
    write("AGENTS.md", "- Never push to main.\n")
    added = take_all(root).truth
    confirmed = confirm(library_of(root), added).truth
    assert (confirmed.status, confirmed.last_verified) == ("current", date.today())
    undo(library_of(root))
    [truth] = library_of(root).truths
    assert (truth.status, truth.last_verified) == ("tentative", None)
