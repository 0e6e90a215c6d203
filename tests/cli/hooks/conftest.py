import pytest
from hook_events import REGISTRY, Agent


@pytest.fixture
def claude(root, write):
    """Claude Code, in a small project with three current truths."""
    write("ground_truths.yaml", REGISTRY)
    write("app/orders.py", "import psycopg\n\n\ndef place():\n    return 1\n")
    write("pay/charge.py", "def charge(idempotency_key):\n    pass\n")
    write("lib/cache.py", "SECONDS = 300\n")
    write("README.md", "A shop.\n")
    return Agent(root)


@pytest.fixture
def logged(run):
    return lambda kind: run("activity", "--kind", kind, "--json").json["events"]
