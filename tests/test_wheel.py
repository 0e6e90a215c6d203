"""The wheel, built from the tracked files and run away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import click

CHECKOUT = Path(__file__).parents[1]
PACKAGES = ("cli", "core", "registries", "themes", "tui")
OPEN_EVERY_PANE = """
import asyncio, sys
from pathlib import Path
from screen import workbench

async def main():
    async with workbench(Path("shop"), model="none") as user:
        for key, unit in (("f1", "truths"), ("f2", "commitments"), ("f3", "files"), ("f4", "rows")):
            await user.press(key)
            await user.see(f"{unit} searched")
    print(sys.modules["truthdeck.tui.app"].__file__)

asyncio.run(main())
"""


def test_the_wheel_holds_every_file_under_one_name_and_runs(tmp_path):
    source, site, work = tmp_path / "source", tmp_path / "site", tmp_path / "work"
    for name in PACKAGES:
        shutil.copytree(
            CHECKOUT / name, source / name, ignore=shutil.ignore_patterns("__pycache__")
        )
    shipped = {
        f"truthdeck/{path.relative_to(source)}"
        for path in source.rglob("*")
        if path.is_file() and path.suffix != ".md"
    }
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(CHECKOUT / name, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next((source / "dist").glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == shipped
        wheel.extractall(site)

    # -S leaves out the hook of the editable install, and keeps its dependencies.
    paths = (site, Path(click.__file__).parents[1], CHECKOUT / "tests/support")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))}
    work.mkdir()

    def python(*arguments):
        command = [sys.executable, "-S", *arguments]
        return subprocess.run(command, cwd=work, env=environment, capture_output=True, text=True)

    assert "1 conflict" in python("-m", "truthdeck.cli", "demo", "--into", "shop").stdout
    opened = python("-c", OPEN_EVERY_PANE)
    assert opened.stdout.startswith(str(site)), opened.stderr
    assert "ModuleNotFoundError" in python("-c", "import core").stderr
