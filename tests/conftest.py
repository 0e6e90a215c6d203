import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from truthdeck.core.settings import home

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Where `make install` put the model, read before any test moves the user's state.
INSTALLED_MODELS = home() / "models"


@pytest.fixture(autouse=True)
def user_home(tmp_path_factory, monkeypatch):
    """Every test gets empty user state."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("TRUTHDECK_HOME", str(folder))
    monkeypatch.delenv("NO_COLOR", raising=False)
    return folder


@pytest.fixture
def tiny(user_home):
    """The real model, installed in this test's user state."""
    files = list(INSTALLED_MODELS.glob("tiny.*"))
    if not files:
        if os.environ.get("MODEL") == "none" and not os.environ.get("CI"):
            pytest.skip("MODEL=none leaves the real model out")
        pytest.fail("the tiny model is missing: run `make install`")
    (user_home / "models").mkdir(exist_ok=True)
    for file in files:
        (user_home / "models" / file.name).symlink_to(file)
    return "tiny"


@pytest.fixture
def root(tmp_path):
    """An empty project folder."""
    folder = tmp_path / "project"
    folder.mkdir()
    return folder


@pytest.fixture
def write(root):
    """Write text or bytes to a path in the project."""

    def write(name, content):
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        """The printed object, checked against what every command promises."""
        printed = json.loads(self.out)
        scope = printed["scope"]
        assert scope["present"] == scope["searched"] + sum(scope["skipped"].values())
        assert all(set(problem) == {"path", "line", "message"} for problem in printed["problems"])
        return printed


@pytest.fixture
def run(root, user_home):
    """Run the real command in the project, as a process of its own."""

    def run(*arguments, stdin="", cwd: Path = root, **options):
        done = subprocess.run(
            [sys.executable, "-P", "-m", "truthdeck.cli", *map(str, arguments)],
            cwd=cwd,
            input=stdin,
            capture_output=True,
            text=True,
            **options,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert [log.read_text() for log in user_home.glob("logs/error-*.log")] == []
        return Run(done.returncode, done.stdout, done.stderr)

    return run
