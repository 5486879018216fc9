"""Every public function has an example, and it runs: in a folder with `lab.db` and `book.txt`, as docs/api.md says."""

import doctest
import inspect
import shutil
from pathlib import Path

import pytest

import shannon_lab as lab

PUBLIC = {name: getattr(lab, name) for name in lab.__all__}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    path = folder / "lab.db"
    design = lab.free_play(path, game="gamble", passage="bees", symbols=10)
    lab.simulate(path, design, subjects=3, seed=1, model="words")
    (folder / "book.txt").write_text(lab.find_passage(path, "ferry").text, "utf-8")
    return folder


@pytest.mark.parametrize("name", [name for name, value in PUBLIC.items() if inspect.isfunction(value)])
def test_the_example_runs(name, workspace, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(workspace, tmp_path / "own"))
    example = doctest.DocTestParser().get_doctest(
        PUBLIC[name].__doc__, {"lab": lab, "Path": Path}, name, None, 0
    )
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted
    assert not failed


def test_no_class_has_only_its_signature_for_a_docstring():
    assert [name for name, value in PUBLIC.items() if value.__doc__.startswith(f"{name}(")] == []
