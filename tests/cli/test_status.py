"""The commands that speak of the project as a whole."""

import csv
import os
import subprocess
import sys
from datetime import date
from importlib.metadata import version
from pathlib import Path

import pytest
from board_stores import DB, Agent


@pytest.fixture
def sample(root, run):
    assert run("demo", "--into", root).code == 0


def test_the_demo_has_something_for_each_pane(root, sample, run):
    attention = {item["kind"]: item["count"] for item in run("status", "--json").json["attention"]}
    assert attention == {"conflicts": 1, "contradictions": 1, "unbacked": 1, "truths": 3}
    assert run("truths", "list", "--status", "deprecated", "--json").json["scope"]["hits"] == 1
    assert "TIER0-GATE-DENY" in {e["op"] for e in run("board", "log", "--json").json["events"]}
    hidden = run("search", "zephyr", "--json").json
    assert (hidden["hits"], hidden["elsewhere"][0]["reason"]) == ([], "hidden")
    with (root / "hours.csv").open() as log:
        assert list(csv.DictReader(log))[-1]["Date"] == str(date.today())


def test_the_demo_never_writes_into_a_folder_in_use(root, write, run):
    write("README.md", "mine")
    assert run("demo", "--into", root).code == 2
    assert os.listdir(root) == ["README.md"]


def test_without_a_terminal_the_workbench_prints_the_status(sample, run):
    assert run().out == run("status").out
    assert "✗ 1 conflict" in run().out


def test_the_status_line_fits_a_status_bar(sample, run):
    [line] = run("status", "--line").out.splitlines()
    assert line.startswith("✗ 1 conflict")
    assert len(line) <= 60


def test_a_gate_that_is_only_configured_is_not_green(root, write, run):
    agent = Agent(root)
    agent.says("Orders are in PostgreSQL", f"{DB}=postgresql")
    write(".scorekeeper/config.yaml", "tier0_gate: block\n")
    for command in (["status"], ["board"], ["board", "guard"]):
        said = run(*command).out
        assert "truthdeck setup --hooks" in said and "gate on (" not in said and "●" not in said
    assert run("status", "--line").out == "✓ 0 truths, 1 commitment  ○ no hooks\n"
    [guard] = run("board", "guard", "--json").json["guards"]
    assert (guard["gate"], guard["guarded"]) == ("block", False)
    agent.configure()
    assert "● gate on (block)" in run("board").out
    assert "◐ Partly guarded" in run("status").out


def test_an_empty_folder_does_not_look_calm(run):
    assert run("status", "--line").out == "○ no registry or store\n"
    assert "truthdeck truths init" in run("status").out


def test_a_missing_project_folder_is_an_error_in_json_too(run):
    done = run("-C", "nowhere", "status", "--json")
    assert (done.code, done.json["scope"]["complete"]) == (2, False)
    assert "nowhere is not a folder" in done.err


def test_doctor_gives_each_fault_a_remedy(root, write, sample, run):
    assert run("doctor").code == 0
    run("sync")
    registry = root / "ai_assets/reference/ground_truths.yaml"
    registry.write_text(registry.read_text().replace("15 minutes", "20 minutes"))
    write(".scorekeeper/commitments/c-2020-01-01-0099.yaml", "claim: [")
    write("truthdeck.toml", '[[data]]\npath = "gone.csv"\n[keys.app]\nfly = "x"\n')
    done = run("doctor", "--json")
    checks = done.json["checks"]
    faults = {check["topic"] for check in checks if check["state"] == "fault"}
    assert (done.code, faults) == (1, {"renderings", "stores", "data", "settings"})
    assert all(check["remedy"] for check in checks if check["state"] != "ok")
    assert {"registries", "watch", "search", "model", "files"} < {c["topic"] for c in checks}


def test_version(run):
    assert run("--version").out == f"truthdeck {version('truthdeck')}\n"


def test_bash_completes_a_subcommand():
    script = (
        'eval "$(truthdeck completion bash)"; COMP_WORDS=(truthdeck truths ver); COMP_CWORD=2;'
        '_truthdeck_completion truthdeck; echo "${COMPREPLY[@]}"'
    )
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-c", script], env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.stdout == "verify\n"


def test_a_legacy_locale_loses_the_marks_and_keeps_the_words(run, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    assert run("status", "--line").out == "? no registry or store\n"
