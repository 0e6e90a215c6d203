"""Programs that some tests run."""

import os
import shutil

import pytest


def needs(program):
    """The program's path. Without it a test fails in CI, and is skipped aloud elsewhere."""
    if path := shutil.which(program):
        return path
    if os.environ.get("CI"):
        pytest.fail(f"{program} is not installed")
    pytest.skip(f"{program} is not installed")
