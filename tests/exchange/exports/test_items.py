"""Words and items, through an export and back, a merge, a backup and a withdrawal."""

from itertools import cycle

import pandas as pd
import pytest

from shannon_lab import (
    PASS,
    Database,
    LabError,
    Move,
    backup,
    data_frames,
    export,
    free_play,
    import_log,
    join,
    merge,
    withdraw,
)
from shannon_lab.exchange.imports.words.log import import_words
from shannon_lab.store.responses import load_responses
from shannon_lab.store.sessions import all_sessions
from shannon_lab.store.subjects import load_attributes
from shannon_lab.text.item_sheets import read_items
from tests.support.labs import contents, quick
from tests.support.studies import consenting, study, to_game

SHEET = """item,condition,sentence,target,n400,passage
01,high,He stirred his coffee with a spoon.,spoon,-1.50,a
01,low,On the ground he found a spoon.,spoon,0.25,a
2,high,She was born in ___ in Leeds.,1999,,b
2,low,She was born in ___ in Leeds.,1999,3,b
3,,The dog ran after the ___,,,c
1,filler,Rain fell all day.,,,d
"""
TYPED = ["spoon", "=1+1", "NA", "007", "a", "'tis", 'a "big", red one', "true", "1-2", "ложка"]


@pytest.fixture
def played(db):
    (db.path.parent / "sheet.csv").write_text(SHEET, "utf-8")
    design = study(db, '[[blocks]]\ngame = "cloze"\nitems = "sheet.csv"\ntell = true')
    visits = [consenting(db, design, name) for name in ("ann", "bo")]
    visits.append(join(db, free_play(db, game="cloze", words=4), "cy"))
    typed = cycle(TYPED)
    for visit in visits:
        to_game(visit)
        while not visit.view().done:
            visit.respond(visit.seq, Move.word(next(typed)), rt_ms=900)
    db.run("UPDATE visits SET round = '9 May'")
    return db


def log_of(db):
    return [(s.uuid, s.subject, s.task, load_responses(db, s.id)) for s in all_sessions(db)]


def essentials(db):
    """An item's passage goes by the name that the export gave it."""
    return [
        (
            *ids,
            task.rules,
            task.spans,
            task.folded.hash,
            task.item,
            task.variant and task.variant.metadata,
            log,
        )
        for *ids, task, log in log_of(db)
    ]


def test_an_export_comes_back_whole(played, tmp_path):
    files, before = export(played, tmp_path / "out").files, contents(played)
    assert import_log(played, files["responses"], files["passages"]).added == 0
    assert contents(played) == before
    with quick(tmp_path / "copy.db") as copy:
        import_log(copy, files["responses"], files["passages"])
        assert essentials(copy) == essentials(played)
        assert list(load_attributes(copy).values()) == [{"round": "9 May"}] * 3
        again = export(copy, tmp_path / "again").files
        assert all(again[name].read_bytes() == files[name].read_bytes() for name in ("responses", "passages"))
        assert merge(copy, played.path).responses == 0
        assert essentials(copy) == essentials(played)


def test_typed_answers_stay_text_and_the_items_are_a_sheet_again(played, tmp_path):
    files = export(played, tmp_path / "out").files
    guarded = {"=1+1", "NA", "007", "true", "1-2"}
    assert set(pd.read_csv(files["responses"]).word) == {"'" * (w in guarded) + w for w in TYPED}

    def variants(sheet):
        return {
            (v.item, v.condition, v.passage.text, v.metadata) for i in read_items(sheet) for v in i.variants
        }

    assert variants(files["items"]) == variants(tmp_path / "sheet.csv")


def test_the_places_carry_the_sheet_s_columns(played):
    places = data_frames(played, models="none")["places"].dropna(subset="item").set_index("passage")
    assert places.loc["01 high", ["item", "word", "n400", "own_passage"]].tolist() == [
        "01",
        "spoon.",
        -1.5,
        "a",
    ]


def test_merge_backup_and_withdrawal(played, tmp_path):
    with quick(tmp_path / "all.db") as merged, Database(backup(played, tmp_path / "old.db")) as old:
        merge(merged, old.path)
        assert log_of(merged) == log_of(played)
        assert contents(merged) == contents(played)
        withdraw(merged, "ann")
        assert merge(merged, old.path).kept_out == 1
        assert log_of(merged) == [entry for entry in log_of(played) if entry[1].name != "ann"]


def test_counts_come_back_with_the_exported_sheet(db, tmp_path):
    sheet = pd.DataFrame({"item": [1, 2], "context": ["He stirred his", "It was"], "target": ["tea", ""]})
    counts = pd.DataFrame({"item": [1, 1, 2], "response": ["tea", "none", "=1"], "count": [5, 2, 1]})
    import_words(db, counts, sheet)
    files = export(db, tmp_path / "out").files
    assert pd.read_csv(files["counts"]).merge(sheet, on="item")["count"].sum() == 8
    assert import_words(db, files["counts"], files["items"]).known == 8


@pytest.mark.parametrize("phrase", [1, 2])
def test_lineups_come_back_also_where_nobody_finished(db, tmp_path, phrase):
    design = free_play(db, game="spot", words=8, house="ppm", choices=3)
    if phrase > 1:
        design = study(
            db, '[[blocks]]\ngame = "spot"\npassages = ["ferry"]\nwords = 8\nhouse = "ppm"\nphrase = 2'
        )
    to_game(visit := consenting(db, design, "ann"))
    for move in (Move.choice(0, 0.5), PASS, Move.choice(1, 0.9)):
        visit.respond(visit.seq, move)
    files = export(db, tmp_path / "out").files
    chosen = pd.read_csv(files["responses"]).merge(
        pd.read_csv(files["lineups"]), on=["lineups", "position", "choice"]
    )
    assert chosen.word.tolist() == chosen.candidate.tolist() != []
    assert chosen.correct.tolist() == chosen.is_true.tolist()
    with quick(tmp_path / "copy.db") as copy:
        import_log(copy, files["responses"], files["passages"])
        assert log_of(copy) == log_of(db)
        assert merge(copy, db.path).responses == 0
        with pytest.raises(LabError, match="rows before this one are missing"):
            import_log(copy, pd.read_csv(files["responses"]).drop(1), files["passages"])
        with pytest.raises(LabError, match="candidates that were on show are missing"):
            import_log(copy, files["responses"], pd.read_csv(files["passages"]))
