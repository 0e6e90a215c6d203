"""The shipped golden sets are what the reference computes, and the product can read them.

A failure must not show a held-out question, so only file names and counts are compared.
"""

import subprocess
import sys
from pathlib import Path

from truthdeck.core.evaluation.shipped import GOLDEN, set_files
from truthdeck.core.evaluation.suite import shipped_suite
from truthdeck.core.tables.catalog import Catalog


def test_shipped_expectations_equal_those_computed_from_the_shipped_data(tmp_path):
    command = [sys.executable, Path(__file__).with_name("make_sets.py"), tmp_path]
    code = subprocess.run(command, capture_output=True).returncode
    assert code == 0, "make_sets.py failed; its traceback may quote held-out questions"
    made = {file.relative_to(tmp_path): file.read_bytes() for file in tmp_path.glob("*/*.yaml")}
    shipped = {file.relative_to(GOLDEN): file.read_bytes() for file in set_files("all")}
    differing = [name for name in made | shipped if made.get(name) != shipped.get(name)]
    assert differing == []


def tables_of(split):
    inputs = {case.path: inputs for case, inputs in shipped_suite(split).cases}
    loaded = [Catalog(each.root, each.settings).load() for each in inputs.values()]
    problems = sum(len(each.problems) for each in loaded)
    assert problems == 0
    return {table.name for each in loaded for table in each.tables}


def test_the_test_split_loads_and_shares_no_table_with_dev():
    held_out = tables_of("test")
    count, shared = len(held_out), held_out & tables_of("dev")
    assert count >= 7
    assert not shared
