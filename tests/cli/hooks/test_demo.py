import os
import pty
import select
import signal
import subprocess
import time

import pytest
from hook_events import COMMAND


def test_the_demo_shows_a_denied_edit_and_a_false_zero(root, run, logged):
    run("demo", "--into", root)
    assert [event["truth"] for event in logged("denied")] == ["GT-SHOP-001"]
    assert [event["false_zero"] for event in logged("search")] == [True]
    assert logged("error") == []


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_removes_the_demos_folder_and_record(root, user_home, number):
    screen, terminal = pty.openpty()
    command = [COMMAND[0], "demo", "--model", "none"]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    demo = subprocess.Popen(
        command,
        env=os.environ | {"TMPDIR": str(root)},
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # nohup would have it ignored.
        **streams,
    )
    drawn, deadline = b"", time.monotonic() + 120
    try:
        while demo.poll() is None and time.monotonic() < deadline:
            if select.select([screen], [], [], 0.1)[0]:
                drawn += os.read(screen, 65_536)
            if b"Sample project" in drawn and any(user_home.glob("activity/*")):
                assert list(root.glob("*/sample-shop"))
                demo.send_signal(number)
                drawn = b""
        assert demo.poll() == 128 + number
    finally:
        demo.kill()
        os.close(screen)
        os.close(terminal)
    assert list(root.iterdir()) == list(user_home.glob("activity/*")) == []


def test_only_the_temporary_demo_gets_scorekeepers_hooks(root, run):
    assert "● Guarded" in run("demo").out
    assert "scorekeeper has no hooks" in run("demo", "--into", root).out
