"""The tidy tables of an analysis, as files and as data frames."""

import json

import pandas as pd
import pytest

from shannon_lab import analyze, data_frames, export, import_log
from shannon_lab.store.subjects import load_attributes
from tests.support.labs import quick, study, take_part
from tests.support.logs import TEXT, column, import_rows


@pytest.fixture
def gambled(db):
    rows = [
        row
        for name, share, group in (("007", 0.5, "=a"), ("bo", 0.125, "none"))
        for row in column("probability", [share] * 30, subject=name, group=group, origin="x", age=len(name))
    ]
    import_rows(db, rows)
    return db


def test_the_tables_agree_with_the_analysis(gambled):
    frames, [found] = data_frames(gambled, models="words"), analyze(gambled, models="words").conditions
    estimates, subjects, places = (
        frames["estimates"].set_index("estimate"),
        frames["subjects"],
        frames["places"],
    )
    assert estimates.bits["committee"] == found.estimates["committee"].bits
    assert places.human_bits.mean() == pytest.approx(estimates.bits["committee"])
    assert places.model_bits.mean() == pytest.approx(found.models["words"].bits)
    assert "".join(places.true_symbol) == TEXT[:30].replace(" ", "_")
    assert places.loc[5, ["word", "word_index", "subjects"]].tolist() == ["quick", 2, 2]
    own = subjects[["subject", "bits", "group", "own_origin", "age"]].round(9).to_numpy().tolist()
    assert own == [["007", 1, "=a", "x", 3], ["bo", 3, "none", "x", 2]]


def test_the_files_hold_the_same_and_every_column_is_described(gambled, tmp_path):
    files, frames = (
        export(gambled, tmp_path / "out", models="words").files,
        data_frames(gambled, models="words"),
    )
    read = {name: pd.read_csv(file) for name, file in files.items()}
    assert read["places"].human_bits.tolist() == pytest.approx(frames["places"].human_bits.tolist())
    assert read["subjects"][["subject", "group"]].to_numpy().tolist() == [["'007", "'=a"], ["bo", "'none"]]
    described = json.loads((tmp_path / "out/dataset_description.json").read_bytes())["variableMeasured"]
    assert {each["name"] for each in described} == {name for table in read.values() for name in table}
    export(gambled, tmp_path / "out")
    assert not files["subjects"].exists()


def test_attributes_come_back(gambled, tmp_path):
    files = export(gambled, tmp_path / "out").files
    with quick(tmp_path / "copy.db") as copy:
        import_log(copy, files["responses"], files["passages"])
        assert load_attributes(copy) == load_attributes(gambled) != {}


def test_typed_answers_are_written_only_on_request(db, tmp_path):
    questions = """
        [[questions]]
        key = "hand"
        prompt = "Which hand?"
        choices = ["left", "right"]
        [[questions]]
        key = "school"
        prompt = "Which school?"
    """
    given = {"hand": "left", "school": "Hill"}
    take_part(db, study(db, questions), "ann", answers={"questions-before": given, "questions-after": given})
    for answers, expected in ((False, ["left"]), (True, ["left", "Hill"])):
        subjects = pd.read_csv(export(db, tmp_path / "out", answers=answers, models="none").files["subjects"])
        assert subjects.filter(["hand", "school"]).iloc[0].tolist() == expected
    assert data_frames(db, models="none")["subjects"].school.tolist() == ["Hill"]
