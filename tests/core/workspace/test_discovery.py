import subprocess

import pytest

from truthdeck.core.text import relative
from truthdeck.core.workspace.project import Project

REGISTRY = "statements:\n  - id: GT-A-001\n"


def found(root):
    layout = Project(root).layout
    return [relative(path, root) for path in (*layout.registries, *layout.stores)]


def test_registries_are_found_by_name_by_folder_and_by_setting(root, write):
    for name in ("ai_assets/reference/ground_truths.yaml", ".claude/ground_truths.yml"):
        write(name, REGISTRY)
    write("registries/deep/pay.yaml", REGISTRY.encode("utf-16"))
    write("registries/broken.yml", "statements: [\n")
    write("registries/mirrors.yaml", "hosts: []\n")
    write("docs/facts.yaml", REGISTRY)
    write("docs/other.yaml", REGISTRY)
    write("truthdeck.toml", '[truths]\nregistries = ["docs/fact*.yaml"]\n')
    assert found(root) == [
        ".claude/ground_truths.yml",
        "ai_assets/reference/ground_truths.yaml",
        "docs/facts.yaml",
        "registries/broken.yml",
        "registries/deep/pay.yaml",
    ]


def test_a_configured_path_that_is_missing_is_a_problem(root, write):
    write("truthdeck.toml", '[truths]\nregistries = ["gone.yaml"]\n')
    [problem] = Project(root).problems
    assert "gone.yaml" in problem.message


def test_dependencies_and_worktrees_are_skipped_and_named(root, write):
    write("ground_truths.yaml", REGISTRY)
    git = ["git", "-C", root, "-c", "user.name=t", "-c", "user.email=t@example.com"]
    for step in ("init -q", "add .", "commit -qm start", "worktree add -q trees/fix"):
        subprocess.run([*git, *step.split()], check=True)
    write("node_modules/x/ground_truths.yaml", REGISTRY)
    write("env/pyvenv.cfg", "")
    write("env/ground_truths.yaml", REGISTRY)
    write("submodule/.git", "gitdir: ../.git/modules/submodule\n")
    write("submodule/ground_truths.yaml", REGISTRY)
    assert found(root) == ["ground_truths.yaml", "submodule/ground_truths.yaml"]
    assert Project(root).layout.notes == (
        "skipped 2 dependency folders (node_modules, env)",
        "skipped 1 git worktree (trees/fix)",
    )


def test_nested_and_enclosing_stores_are_found(root):
    for folder in (".scorekeeper", "api/v2/.scorekeeper", ".git"):
        (root / folder).mkdir(parents=True)
    assert found(root) == [".scorekeeper", "api/v2/.scorekeeper"]
    (root / "api/truthdeck.toml").touch()
    layout = Project(root / "api").layout
    assert layout.stores == (root / "api/v2/.scorekeeper", root / ".scorekeeper")
    assert layout.notes == ("registries above this folder need -C ..",)


@pytest.mark.parametrize("marker", [".git/HEAD", "truthdeck.toml", "ground_truths.yaml"])
def test_a_subfolder_belongs_to_the_enclosing_project(root, write, marker):
    write(marker, "")
    start = write("src/deep/a.py", "").parent
    project = Project(start)
    assert (project.root, project.start) == (root, start)


def test_a_skipped_link_is_in_the_scope_line_only_if_it_hides_truths(root, tmp_path, write):
    def scope():
        return Project(root).library().scope

    write("docs/ground_truths.yaml", REGISTRY)
    (root / "inner").symlink_to("docs")
    (tmp_path / "other").mkdir()
    (root / "outer").symlink_to(tmp_path / "other")
    assert scope().to_json()["notes"] == ["skipped 1 symlinked folder (outer)"]
    assert "outer" not in str(scope())
    (tmp_path / "other/ground_truths.yaml").write_text(REGISTRY)
    assert "skipped 1 symlinked folder (outer)" in str(scope())


def test_a_store_above_the_repository_is_not_ours(root):
    (root / ".scorekeeper").mkdir()
    (root / "repo/.git").mkdir(parents=True)
    assert found(root / "repo") == []


def test_links_neither_double_a_registry_nor_loop(root, write):
    write("a/ground_truths.yaml", REGISTRY)
    (root / "ground_truths.yaml").symlink_to("a/ground_truths.yaml")
    (root / "a/up").symlink_to("..")
    (root / "self").symlink_to("self")
    assert found(root) == ["ground_truths.yaml"]
