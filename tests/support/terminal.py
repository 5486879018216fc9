"""A program on a real pseudo-terminal, with its screen emulated."""

import contextlib
import os
import select
import struct
import subprocess
import time

import pyte
import pytest

from shannon_lab.tui.double_press import DOUBLE_PRESS_S
from tests.support.commands import COMMAND, ENVIRONMENT

fcntl, pty, termios = map(pytest.importorskip, ("fcntl", "pty", "termios"))  # Windows has none.

ENTER, ESCAPE, TAB, BACKSPACE, F1 = "\r", "\x1b", "\t", "\x7f", "\x1bOP"


class Terminal:
    def __init__(self, *arguments, cwd, command=COMMAND, environment=ENVIRONMENT, columns=80, rows=24):
        self.screen = pyte.Screen(columns, rows)
        self._last_key = ""
        self._stream = pyte.ByteStream(self.screen)
        self.fd, child = pty.openpty()
        fcntl.ioctl(child, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
        settings = {
            "TERM": "xterm-256color",
            "COLORTERM": "truecolor",
            "COLUMNS": str(columns),
            "LINES": str(rows),
        }
        self.process = subprocess.Popen(
            [*command, *map(str, arguments)],
            stdin=child,
            stdout=child,
            stderr=child,
            cwd=cwd,
            env=environment | settings,
            start_new_session=True,
        )
        os.close(child)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        os.close(self.fd)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def send(self, keys):
        """An Enter or Esc waits, so as not to be taken for the second half of a double press."""
        if keys[:1] == self._last_key == ENTER or keys == self._last_key == ESCAPE:
            time.sleep(DOUBLE_PRESS_S)
        self._last_key = keys[-1:]
        os.write(self.fd, keys.encode())

    def read(self, timeout=0.02):
        """Take in whatever arrives within the time, and return its bytes."""
        if select.select([self.fd], [], [], timeout)[0]:
            with contextlib.suppress(OSError):
                received = os.read(self.fd, 1 << 16)
                self._stream.feed(received)
                return received
            time.sleep(timeout)
        return b""

    def wait_until(self, condition, timeout=60):
        deadline = time.monotonic() + timeout
        while not condition():
            assert time.monotonic() < deadline, f"Timed out. The screen:\n{self.text}"
            self.read()

    def wait_for(self, text, timeout=60):
        self.wait_until(lambda: text in self.text, timeout)

    def kill(self):
        self.process.kill()
        self.process.wait()
