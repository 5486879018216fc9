"""Running `shannon-lab`, in this process or in its own."""

import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

from shannon_lab.cli.main import main

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "shannon_lab"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT)}


class Finished(NamedTuple):
    code: int
    out: str
    err: str


class _WithPaths(str):
    """Output in which a path is found whichever way its slashes lean."""

    def __contains__(self, part):
        return part.replace("\\", "/") in self.replace("\\", "/")


class Commands:
    """Calls the real entry point in this process, so a traceback fails the test."""

    def __init__(self, monkeypatch, capsys):
        self._monkeypatch, self._capsys = monkeypatch, capsys

    def run(self, *arguments):
        self._monkeypatch.setattr(sys, "argv", ["shannon-lab", *map(str, arguments)])
        self._capsys.readouterr()
        status = None
        try:
            main()
        except SystemExit as stop:
            status = stop.code
        out, err = self._capsys.readouterr()
        code, err = (1, err + status) if isinstance(status, str) else (status or 0, err)
        return Finished(code, *map(_WithPaths if os.name == "nt" else str, (out, err)))

    def __call__(self, *arguments):
        """The output of a command that must succeed."""
        finished = self.run(*arguments)
        assert finished.code == 0, finished.err
        return finished.out

    def json(self, *arguments):
        def refuse(constant):
            raise AssertionError(f"{constant} is not strict JSON")

        return json.loads(self(*arguments, "--json"), parse_constant=refuse)

    def refusal(self, *arguments):
        """The message of a command that must fail."""
        finished = self.run(*arguments)
        assert finished.code != 0, finished.out
        return finished.err
