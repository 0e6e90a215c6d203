"""Registries for tests and benchmarks."""

import os
import random
import subprocess
from contextlib import contextmanager
from datetime import date
from unittest.mock import Mock, patch

from truthdeck.core.truths.editing import operations, registry_writer
from truthdeck.core.workspace.project import Project

TODAY = date(2025, 6, 1)

SHOP = """\
# The shop's facts. Keep the ids stable.
metadata:
  title: Shop
  summary: What every agent must know about the shop.
  last_updated: 2025-05-01
  owner: platform team
  render:
    groups:
      - title: Storage
        tags: [storage]
      - title: Payments
        tags: [payments]

statements:
  # Storage
  - id: GT-SHOP-001
    status: current
    scope: platform
    statement: Orders are stored in PostgreSQL.
    rationale: An order and its payment commit in one transaction.
    evidence:
      - src/db.py#postgresql  # the connection string
    last_verified: 2025-05-20
    tags: [storage, orders]
    agent_guidance:
      do:
        - Change the schema through a migration.
      avoid:
        - Adding a second database.
    pins:
      persistence.primary_db: postgresql

  - id: GT-SHOP-002
    status: tentative  # until finance confirms
    scope: domain
    statement: Refunds go back to the card that paid.
    evidence:
      - docs/refunds.md:3
      - https://example.com/card-rules
    last_verified: 2025-05-20
    tags: [payments]
    reviewer: finance team

  - id: GT-SHOP-003
    status: deprecated
    superseded_by: GT-SHOP-001
    notes: Orders were kept in SQLite.
"""

SHOP_FILES = {
    "ground_truths.yaml": SHOP,
    "src/db.py": 'import os\n\nURL = "postgresql://localhost/shop"\n',
    "docs/refunds.md": "# Refunds\n\nA refund goes to the original card.\n",
}


def write_shop(write, verified="2025-05-20"):
    """The sample project. Returns its registry."""
    paths = [write(name, text.replace("2025-05-20", verified)) for name, text in SHOP_FILES.items()]
    return paths[0]


def registry_of(*entries):
    """A registry of sound truths GT-T-1, GT-T-2..., each with the given YAML lines on top."""
    text = "statements:\n"
    for number, lines in enumerate(entries, 1):
        usual = {
            "id": f"GT-T-{number}",
            "status": "current",
            "scope": "package",
            "statement": f"Fact {number} holds.",
            "last_verified": "2025-05-20",
        }
        own = lines.splitlines()
        keys = {line.partition(":")[0] for line in own}
        fields = [f"{key}: {value}" for key, value in usual.items() if key not in keys]
        text += "  - " + "\n    ".join(fields + own) + "\n"
    return text


def library_of(root):
    return Project(root).library()


def git(root, *arguments, day="2025-01-01"):
    moment = f"{day}T12:00:00"
    identity = ("-c", "user.name=Tests", "-c", "user.email=tests@example.com")
    environment = os.environ | {"GIT_AUTHOR_DATE": moment, "GIT_COMMITTER_DATE": moment}
    command = ["git", *identity, "-c", "commit.gpgsign=false", *arguments]
    subprocess.run(command, cwd=root, env=environment, check=True, capture_output=True)


def commit(root, day):
    git(root, "add", "-A")
    git(root, "commit", "-m", "Work", day=day)


_WORDS = """
order payment refund invoice customer session token cache queue ledger stock price currency tax
shipment address account audit export import schema migration replica backup region latency
retry webhook signature receipt coupon basket catalogue warehouse supplier report metric alert
"""


def large_registry(count, prefix="GT-BIG", seed=1):
    """Full entries over a small vocabulary, so that every query has many hits."""
    chance, words = random.Random(seed), _WORDS.split()

    def phrase(length):
        return " ".join(chance.choices(words, k=length))

    entries = (
        f"""\
  - id: {prefix}-{number:05}
    status: {chance.choice(["current", "current", "tentative"])}
    scope: package
    statement: Every {phrase(12)}.
    rationale: Because {phrase(16)}.
    source: Review of {phrase(2)}
    evidence:
      - src/{phrase(1)}.py
      - https://example.com/{phrase(1)}/{number}
    last_verified: 2025-05-{chance.randint(1, 28):02}
    tags: [{phrase(1)}, {phrase(1)}]
    agent_guidance:
      do:
        - Keep {phrase(6)}.
      avoid:
        - Mixing {phrase(6)}.
"""
        for number in range(1, count + 1)
    )
    return "metadata:\n  title: Large\n  last_updated: 2025-05-01\nstatements:\n" + "".join(entries)


ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(
    f"a{level + 1}: &a{level + 1} [{', '.join([f'*a{level}'] * 10)}]\n" for level in range(9)
)


@contextmanager
def frozen_today():
    """Edits are dated TODAY."""
    clock = Mock(today=lambda: TODAY)
    with patch.object(operations, "date", clock), patch.object(registry_writer, "date", clock):
        yield


verify_today = frozen_today()(operations.verify)
