"""Commands start quickly because they import only what they use."""

import subprocess
import sys

import pytest

SLOW_IMPORTS = {"asyncio", "duckdb", "mcp", "pydantic", "rich", "scorekeeper", "textual", "yaml"}


@pytest.mark.parametrize("line", ["--help", "search word"])
def test_no_slow_package_is_imported(root, line):
    command = [sys.executable, "-P", "-X", "importtime", "-m", "truthdeck.cli", *line.split()]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    imported = {row.rpartition("|")[2].strip() for row in done.stderr.splitlines()}
    assert "click" in imported
    assert imported & SLOW_IMPORTS == set()
