"""Cutting a write off: a child process to do it in, a kill, and a full disk."""

import errno
import os
import signal
import traceback
import warnings

from truthdeck.core.errors import TruthdeckError

REFUSED = 2


def in_a_child(*steps):
    """Run the steps in a fork. Returns 0, REFUSED, 1 for a crash, or minus a fatal signal."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # Other tests leave idle threads.
        child = os.fork()
    if child == 0:
        try:
            for step in steps:
                step()
            os._exit(0)
        except TruthdeckError:
            os._exit(REFUSED)
        finally:
            traceback.print_exc()
            os._exit(1)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def kill():
    os.kill(os.getpid(), signal.SIGKILL)


def fill_the_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
