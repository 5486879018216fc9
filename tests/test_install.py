"""The package as a user gets it. Only its dependencies are borrowed from this environment, to save the download."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest

from tests.support.commands import ROOT
from tests.support.terminal import ENTER, Terminal


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.db", "tests", "docs"))
    git = ("git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org")
    for step in (("init",), ("add", "."), ("commit", "--no-gpg-sign", "-m", "All")):
        run(*git, *step)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_plays_simulates_and_analyses_in_an_empty_folder(tmp_path, source):
    home, workspace = tmp_path / "venv", tmp_path / "workspace"
    workspace.mkdir()
    venv.create(home)
    packages = next(home.glob("lib/*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    options = ("--no-deps", "--no-build-isolation", "--no-compile", "--ignore-installed")
    run(home / "bin/python", "-m", "pip", "install", *options, source(tmp_path / "source"), env=environment)
    command, there = home / "bin/shannon-lab", {"cwd": workspace, "env": environment}
    assert str(packages) in run(
        home / "bin/python", "-c", "import shannon_lab; print(shannon_lab.__file__)", **there
    )

    with Terminal("play", cwd=workspace, command=[command], environment=environment) as terminal:
        terminal.wait_for("Press Enter")
        terminal.send(ENTER + "q")
        terminal.wait_for("Missed")
    run(command, "simulate", "--subjects", 2, "--seed", 1, "--symbols", 20, "--model", "words", **there)
    people, simulated = json.loads(run(command, "analyze", "--json", "--model", "none", **there))[
        "conditions"
    ]
    assert (people["symbols"], simulated["symbols"]) == (1, 40)
    assert [path.name for path in workspace.rglob("*")] == ["sessions", "lab.db"]

    shipped = {path.relative_to(packages) for path in (packages / "shannon_lab").rglob("*")}
    needed = (path for path in (ROOT / "shannon_lab").rglob("*") if "__pycache__" not in path.parts)
    assert {path.relative_to(ROOT) for path in needed if path.is_file()} <= shipped
