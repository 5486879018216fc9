"""Opening the terminal face."""

import sys

from shannon_lab.errors import LabError


def require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise LabError(
            "This needs a terminal. Run it in one, without a pipe; `shannon-lab --help` lists the rest."
        )
