"""A new game is one class. This one is added here alone, and then goes through everything that the lab does."""

import math

import pytest

import shannon_lab as lab
from shannon_lab.games.moves import Move, MoveKind
from shannon_lab.games.registry import GAMES
from shannon_lab.games.stakes import StakedGame
from shannon_lab.text.strings import catalogue
from tests.support.labs import study, take_part
from tests.support.serving import START, TEXT, Site


class Plunge(StakedGame):
    """One wager on each symbol, at odds that favour the house."""

    name = "plunge"
    title = "plunging"
    method = "made one wager on each symbol"
    moves = frozenset({MoveKind.WAGER})
    controls = "wager"
    usual_length = 50
    seconds_a_unit = 5

    def judge(self, turn, move):
        hit = turn.untried(move.symbol) == turn.truth
        return self.paid(
            turn, move, move.amount if hit else (1 - move.amount) / (len(turn.alphabet) - 1), hit=hit
        )

    def odds(self, alphabet):
        return 8

    def simulated_moves(self, belief, candidates):
        yield Move.wager(candidates[belief.argmax()], min(0.99, float(belief.max())))


STRINGS = {
    "game.plunge": "Take the plunge",
    "game.plunge_summary": "One bet",
    "game.plunge_rules": "Bet once.",
}


@pytest.fixture(autouse=True)
def _added(monkeypatch):
    monkeypatch.setitem(GAMES, Plunge.name, Plunge())
    for key, text in STRINGS.items():
        monkeypatch.setitem(catalogue("en"), key, text)


def test_it_is_simulated_analysed_reported_exported_and_imported(cli):
    cli("simulate", "--game", "plunge", "--subjects", 3, "--model", "ppm")
    [condition] = cli.json("analyze", "--model", "ppm")["conditions"]
    assert (condition["game"], condition["symbols"], condition["headline"]) == ("plunge", 150, "committee")
    cli("report", "--model", "none", "-o", "report.html")
    with lab.Database("sessions/lab.db") as db:
        assert Plunge.method in lab.methods_paragraph(lab.analyze(db, models=[]).conditions[0])
    cli("export", "out")
    tables = ("out/data/table-responses_data.csv", "--passages", "out/data/table-passages_data.csv")
    cli("import", *tables, "--db", "copy.db")
    [again] = cli.json("analyze", "--model", "ppm", "--db", "copy.db")["conditions"]
    assert again["estimates"] == condition["estimates"]


def test_a_study_pays_by_its_odds(db):
    take_part(db, study(db, "[bonus]\nper_bit = 0.1\ncap = 5", game="plunge"), "ann", stake=0.5)
    assert float(lab.pay(db).total) == pytest.approx(0.1 * 4 * math.log2(8 * 0.5))
    assert lab.Watcher(db).refresh().responses == 4


def test_it_plays_in_the_browser_face(db):
    site = Site(
        db.path, lab.free_play(db, game="plunge", passage=lab.Passage("lamp", TEXT), start=START, symbols=2)
    )
    try:
        view = site("join")
        assert "Bet once." in view["rules"]["instructions"]
        view = site.respond(site.respond(view, symbol="q", stake=0.5), symbol="x", stake=0.5)
    finally:
        site.close()
    assert (view["done"], view["game"]["capital"]["bits"]) == (True, pytest.approx(2 + math.log2(4 / 26)))
