"""Nothing leaves the machine. strace sees native code and child processes too."""

import re
import socket
import subprocess
import threading
from datetime import date

import pytest
from measuring import TRUTHDECK
from programs import needs

from truthdeck.cli.commands import truthdeck
from truthdeck.core.demo.agent import open_store, replay
from truthdeck.core.demo.sample import write_sample

GOLDEN = """\
format: 1
today: 2025-01-15
data: [hours.csv]
questions:
  - {id: one, question: who won the cup, expect: {status: [refused, clarify]}}
"""
COMMANDS = [
    [],
    ["demo"],
    ["status"],
    ["truths", "search", "orders", "--similar"],
    ["truths", "check"],
    ["truths", "verify", "GT-SHOP-004"],
    ["sync"],
    ["context", "agent.yaml"],
    ["board"],
    ["board", "resolve", "--keep", "1"],
    ["search", "zephyr"],
    ["data", "describe", "hours.csv"],
    ["ask", "hours by project last month"],
    ["model", "list"],
    ["model", "eval", "--golden", "golden.yaml"],
    ["hook"],
    ["activity"],
    ["mcp"],
    ["setup", "--yes"],
    ["doctor"],
    ["completion", "bash"],
]


def connections(root, arguments):
    """The exit code of a command, and every Internet address that it connected or sent to."""
    log = root.parent / "calls"
    tracer = [
        needs("strace"),
        "-f",
        "--seccomp-bpf",
        "-e",
        "trace=connect,sendto,sendmsg",
        "-o",
        log,
    ]
    done = subprocess.run(
        [*tracer, *TRUTHDECK, *arguments], cwd=root, input=b"", capture_output=True
    )
    assert b"Traceback" not in done.stderr
    return done.returncode, re.findall(r"sa_family=AF_INET[^}]*", log.read_text())


@pytest.mark.model
def test_no_command_opens_a_connection(root, write, tiny):
    assert {command[0] for command in COMMANDS[1:]} == set(truthdeck.list_commands(None))
    write_sample(root, date.today())
    open_store(root)
    replay(root, 0)
    write("golden.yaml", GOLDEN)
    write("agent.yaml", "context_composition:\n  domain_knowledge: [docs]\n")
    write("registries/web.yaml", "statements:\n- {id: GT-W-001, evidence: ['http://127.0.0.1/']}\n")
    for command in COMMANDS:
        code, addresses = connections(root, command)
        assert (command, code in (0, 1), addresses) == (command, True, [])


def test_the_same_check_sees_a_pull_connect(root, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as hub:

        def refuse():
            with hub.accept()[0] as client:
                client.recv(4096)
                client.sendall(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")
            hub.close()

        threading.Thread(target=refuse, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.getsockname()[1]}")
        code, addresses = connections(root, ["model", "pull", "tiny"])
    assert code == 2
    assert addresses
    assert all("127.0.0.1" in address for address in addresses)
