"""Every game, on an alphabet with digraphs and on items, through what a lab does with its data."""

import json
import sqlite3
from itertools import cycle
from pathlib import Path

import pytest

import shannon_lab as lab
from shannon_lab.games.registry import GAMES
from tests.support.labs import quick

WELSH = "Daeth y ferch i'r ffair gyda chath ddu a phump o ddefaid, ac roedd pawb yn llawen wrth y bwrdd."
ITEMS = """item,condition,sentence,target
1,high,Mae'r llong ar y llyn heddiw.,llyn
1,low,Dyma'r llun o'r llyn heddiw.,llyn
2,high,Mae llaeth gan y gath fach.,gath
2,low,Mae hi gyda'r gath fach.,gath
3,filler,Aeth y bachgen i'r ___ ddoe.,ffair
"""
DIGRAPHS = "symbols:a,b,c,ch,d,dd,e,f,ff,g,ng,h,i,l,ll,m,n,o,p,ph,r,rh,s,t,th,u,w,y,_"
STUDY = """name = "all"
language = "cy"
alphabet = "{alphabet}"
[[blocks]]
{game}
items = "items.csv"
[[blocks]]
{game}
passages = ["welsh.txt"]
start = 3
{length} = 6
"""
TABLES = ("out/data/table-responses_data.csv", "--passages", "out/data/table-passages_data.csv")
pytestmark = pytest.mark.usefixtures("cli")  # For its empty folder.


def study(db, game):
    keys = f'game = "{game}"' + '\nhouse = "ppm"' * ("house" in game.option_keys)
    written = STUDY.format(alphabet=DIGRAPHS, game=keys, length=f"{game.unit}s")
    for name, text in {"welsh.txt": WELSH, "items.csv": ITEMS, "all.toml": written}.items():
        Path(name).write_text(text, "utf-8")
    return lab.load_study(db, "all.toml")


def figures(cli, path):
    """To nine places, since a merge changes the order of a sum."""
    printed = cli("analyze", "--json", "--model", "none", "--db", path)
    return json.loads(printed, parse_float=lambda number: round(float(number), 9))["conditions"]


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_two_labs_merge_withdraw_export_and_import_back_to_the_same_figures(cli, game):
    model = lab.train_model(lab.Corpus(WELSH, "cy", DIGRAPHS), "ngram", order=1)
    for seed, path in enumerate(("here.db", "there.db"), 1):
        with quick(path) as db:
            lab.simulate(db, study(db, game), subjects=2, seed=seed, model=model)
    cli("merge", "there.db", "--db", "here.db")
    assert "4 done" in cli("monitor", "--once", "--db", "here.db")
    gone = figures(cli, "there.db")[0]["by_subject"][0]["subject"]
    cli("withdraw", gone, "--yes", "--db", "here.db")
    [kept] = figures(cli, "here.db")
    assert gone not in [subject["subject"] for subject in kept["by_subject"]]
    assert (kept["game"], kept["subjects"]) == (game.name, 3)
    cli("export", "out", "--db", "here.db")
    cli("import", *TABLES, "--db", "copy.db")
    assert figures(cli, "copy.db") == [kept]
    cli("merge", "there.db", "copy.db", "--db", "here.db")
    assert figures(cli, "here.db") == [kept]


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_write_that_fails_in_a_run_of_items_loses_nothing_and_two_windows_keep_in_step(db, game):
    db.run("PRAGMA synchronous = OFF")
    first = lab.join(db, study(db, game), "ann")
    windows = cycle((first, lab.open_visit(db, first.token)))
    for visit in windows:
        visit.catch_up()
        if (step := visit.step) is None:
            break
        if isinstance(step, lab.Page):
            visit.answer(step.key, visit.procedure.attentive_answers(step))
            continue
        before, move = visit.view(), right_move(step.state)
        db.connection.set_authorizer(lambda _, what, *rest: sqlite3.SQLITE_DENY * (what == "COMMIT"))
        with pytest.raises(lab.StorageError):
            visit.respond(before.seq, move)
        db.connection.set_authorizer(None)
        assert visit.view() == before == lab.open_visit(db, first.token).view()
        assert visit.respond(before.seq, move).settled
    assert db.run("SELECT count(*), count(finished_ms) FROM sessions") == [(4, 4)]


def right_move(state):
    game, truth = state.task.rules.game, state.task.folded.units[state.position]
    if state.lineup:
        return lab.Move.choice(state.lineup.truth, 0.5)
    return (
        lab.Move.word(truth)
        if game.unit == "word"
        else game.move_on(truth, 0.5 if game.has_capital else None)
    )
