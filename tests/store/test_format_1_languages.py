"""A study in Yoruba, Chinese, Greek and hyphenated English, frozen, played by a script and exported in format 1."""

import shutil

import pytest

from shannon_lab import Database, analyze, import_log, load_study
from shannon_lab.store.sessions import all_sessions
from tests.support.commands import ROOT

FIXTURE = ROOT / "tests/fixtures/languages-format-1"
PLAYED = [(159, "ọmọdé ń "), (11, "校看望老师 下午"), (19, "ο δρόμος"), (28, "the after noon boat ")]


def played(tasks):
    return [(task.spans[0].start, task.folded.joined(*task.spans[0])) for task in tasks]


@pytest.fixture
def folder(tmp_path):
    for name in ("yo.txt", "zh-wrapped.txt", "el.txt", "hyphen-eol.txt"):
        shutil.copy(ROOT / "tests/fixtures/cases" / name, tmp_path)
    return shutil.copytree(FIXTURE, tmp_path, dirs_exist_ok=True)


def test_the_frozen_study_keeps_its_hash_and_spans_until_it_is_edited(folder, cli):
    with Database(folder / "lab.db") as db:
        design = load_study(db, folder / "study.toml")
        assert design.hash == "89326af6e05a24994725ef773d6636df16a2a5bd3a278fe073996156f282f6c9"
        assert played(design.dealer.deal(1)) == played(s.task for s in all_sessions(db)) == PLAYED
        assert "hint at what is to come" in cli("study", "check", "study.toml", "--db", "lab.db")
        conditions = analyze(db, models=[], keep_excluded=True).conditions
        assert {c.language for c in conditions if "may be too low" in c.caution} == {"yo", "zh", "el"}
        with (folder / "study.toml").open("a") as file:
            file.write("aids = false\n")
        _, chinese, _, english = load_study(db, folder / "study.toml").dealer.deal(1)
    assert len(chinese.rules.alphabet) > 20_000
    assert "afternoon" in english.folded.text


def test_the_old_export_imports_to_the_same_places(tmp_path):
    with Database(tmp_path / "new.db") as db:
        import_log(db, FIXTURE / "table-responses_data.csv", FIXTURE / "table-passages_data.csv")
        assert sorted(played(s.task for s in all_sessions(db))) == sorted(PLAYED)
