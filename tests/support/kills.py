"""Killing a process in the middle of its work."""

import os
import signal
import time

import pytest


def killed(work, delay_s):
    """Fork, and kill the child soon after its first byte. Returns how many bytes it got out."""
    if not hasattr(os, "fork"):
        pytest.skip("it needs a POSIX system")
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            work(lambda: os.write(writing, b"."))
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        told = pipe.read(1)
        time.sleep(delay_s)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        return len(told + pipe.read())
