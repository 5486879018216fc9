"""The analysis of bets against a house. analysis/proof_spot.py has the long versions of the proofs."""

import csv
import math
from dataclasses import replace

import numpy as np
import pytest

import shannon_lab as lab
from shannon_lab.analysis.dataset import load_conditions
from shannon_lab.analysis.registry import result_of
from shannon_lab.analysis.screening import screen
from shannon_lab.games.moves import PASS, Move
from shannon_lab.simulation.fair_odds import TRICKS, play_tricks
from shannon_lab.simulation.lineup_trials import Bettor, KnownHouse, play_lineups
from shannon_lab.stats.evidence import evidence_bits
from shannon_lab.stats.recalibration import recalibrated_gains

pytestmark = pytest.mark.usefixtures("cli")  # For its empty folder.
WORDS = KnownHouse()


def analysed(bettors, words=WORDS, *, choices=4, passages=1, length=70, seed=0):
    played = play_lineups(words, bettors, choices=choices, passages=passages, length=length, seed=seed)
    return result_of(screen(played.condition), [])


def play(db, name, design, right=lambda step: True):
    visit, step = lab.join(db, design, name), 0
    with db.transaction():
        while not visit.view().done:
            truth, step = visit.sessions[0].state.lineup.truth, step + 1
            visit.respond(
                visit.seq,
                PASS if right is None else Move.choice(truth if right(step) else int(not truth), 0.7),
            )
    return visit.sessions[0]


def test_no_trick_gains_on_the_houses_own_text(db):
    play_tricks(db, "ppm", passages=3, words=25)
    [condition] = load_conditions(db)
    for number in range(len(TRICKS)):
        payoff = condition.symbols["payoff"][condition.symbols["subject"] == number]
        assert len(payoff) == 75
        assert abs(payoff.mean() - 1) < 4 * payoff.std() / math.sqrt(75)
    [c] = lab.analyze(db).conditions
    assert not c.house.beaten
    assert c.estimates["committee_gain"].low < 0


def test_the_bound_stays_above_the_entropy_and_nears_it_with_more_choices():
    played = [play_lineups(WORDS, [Bettor()], choices=k, passages=10, length=70, seed=0) for k in (2, 8, 64)]
    free, advantage = [each.free_gain for each in played], WORDS.house_bits - WORDS.entropy
    keys = [result_of(screen(each.condition), []).estimates["gain"].bits for each in played]
    assert free[0] < free[1] < free[2] == pytest.approx(advantage, abs=0.3)
    assert 0.2 < keys[0] < keys[1] < advantage > keys[2]


def test_the_interval_of_the_gain_covers():
    conditions = (
        play_lineups(WORDS, [Bettor(0.6, 1)], choices=4, passages=1, length=60, seed=n) for n in range(60)
    )
    screenings = (screen(played.condition) for played in conditions)
    gains = [s.estimators.summary(s.plays).estimates["gain"] for s in screenings]
    mean = np.mean([gain.bits for gain in gains])
    assert 0.85 <= np.mean([gain.low <= mean <= gain.high for gain in gains]) < 1


def test_recalibration_rescues_the_overconfident_and_a_committee_beats_its_members():
    c = analysed([Bettor(1, 2.5)] * 8, passages=3)
    bits = {name: estimate.bits for name, estimate in c.estimates.items()}
    assert bits["raw_gain"] < 0 < bits["gain"] < bits["committee_gain"] - 0.15
    assert bits["assisted"] == pytest.approx(c.models["known"].bits - bits["gain"])
    assert bits["committee"] == pytest.approx(c.models["known"].bits - bits["committee_gain"])
    assert (c.headline, c.unit, c.added["known"], c.house.beaten) == (
        "committee",
        "word",
        c.estimates["gain"],
        True,
    )
    assert all(own.calibration.overconfidence > 0.1 for own in c.by_subject)


def test_a_stake_is_never_recalibrated_on_its_own_outcome():
    rng = np.random.default_rng(0)
    share, tilt, right, number = np.full(60, 0.25), rng.normal(1, 1, 60), rng.random(60) < 0.5, np.arange(60)
    payoffs = [
        2 ** recalibrated_gains(share, tilt, np.r_[first, right[1:]], number % 3, number // 6)[0]
        for first in (True, False)
    ]
    assert 0.25 * payoffs[0] + 0.75 * payoffs[1] == pytest.approx(1, abs=1e-3)


def test_subjects_who_share_a_lucky_lineup_count_it_once():
    place, lucky = np.arange(4), np.full(4, 2.0)
    assert evidence_bits(np.tile(place, 30), np.tile(lucky, 30)) == evidence_bits(place, lucky) < 4
    assert evidence_bits(np.arange(3), np.array([0.0, 2, 2])) > -4  # Ruin takes only the boldest part.


def test_a_cheat_is_flagged_and_a_flawless_reader_against_a_weak_house_is_not(db):
    c = analysed([Bettor(copies=1), *[Bettor(0.7, 1)] * 7])
    assert [own.subject for own in c.by_subject if own.flagged] == ["s0"]
    assert c.with_flagged["gain"].bits > c.estimates["gain"].bits

    design = lab.free_play(db, game="spot", passage="ferry", words=60, house="ppm")
    for number in range(5):
        play(db, f"reader {number}", design, lambda step, n=number: not n or (step + n) % 9)
    [c] = lab.analyze(db).conditions
    assert (c.flagged, c.caution, c.house.near_ceiling) == (0, "", True)


def test_one_cheat_whom_screening_misses_does_not_beat_the_house_for_the_rest():
    team, nobody = [Bettor(copies=0.9), *[Bettor(0, 0.5)] * 4], np.zeros(5, bool)
    played = play_lineups(KnownHouse(1), team, choices=4, passages=1, length=60, seed=0)
    c = result_of(replace(screen(played.condition), flagged=nobody, left_out=nobody), [])
    assert (c.guard.without, c.house.beaten) == ("s0", False)
    assert c.guard.unguarded.bits < c.estimates["committee"].bits - 0.2


def test_phrases_count_their_words_and_the_house_need_not_be_there(cli, db, tmp_path):
    (tmp_path / "train.txt").write_text("the ferry left the island and the river was wide " * 30)
    cli("model", "train", "train.txt", "-o", "house.npz")
    design = lab.free_play(db, game="spot", passage="ferry", words=50, house="house.npz", phrase=4)
    session = play(db, "ann", design)
    play(db, "bob", design, None)
    (tmp_path / "house.npz").unlink()

    [c] = cli.json("analyze", "--db", db.path)["conditions"]
    lineups = session.record.task.lineups.questions
    [(house, loss)] = c["models"].items()
    assert (c["symbols"], c["distinct_symbols"], c["house"]["questions"]) == (100, 50, 26)
    assert loss["bits"] == pytest.approx(sum(each.bits[each.truth] for each in lineups) / 50)
    ann, bob = (own["estimates"] for own in c["by_subject"])
    assert (ann["raw_gain"]["bits"], bob["gain"]["bits"]) == (pytest.approx(session.capital_bits / 50), 0)
    assert c["house"]["ceiling"] == pytest.approx(13 * math.log2(c["house"]["choices"]) / 50)

    cli("report", "-o", "report.html", "--db", db.path)
    assert "phrase of 4 words" in (tmp_path / "report.html").read_text()
    cli("export", "out", "--model", "none", "--db", db.path)
    [places] = (tmp_path / "out").rglob("*places*.csv")
    assert len(list(csv.DictReader(places.open(encoding="utf-8-sig")))) == 50

    [c] = cli.json("analyze", "--model", "ppm", "--db", db.path)["conditions"]
    assert list(c["models"]) == [house, "ppm"]
    assert c["added"]["ppm"]["bits"] == pytest.approx(
        c["models"]["ppm"]["bits"] - c["estimates"]["assisted"]["bits"]
    )


def test_the_output_says_when_the_house_is_weak(cli, db):
    play(db, "ann", lab.free_play(db, game="spot", passage="ferry", words=12))
    said = " ".join(cli("analyze", "--details", "--db", db.path).split())
    assert "near its ceiling" in said
    assert "A neural house" in said
    assert "Run a pilot" in " ".join(cli("study", "plan", "--game", "spot", "--db", db.path).split())


def test_the_test_of_the_house_takes_bets_in_the_order_made_whoever_joined_first(db):
    design = lab.free_play(db, game="spot", house="ppm", words=12)
    lab.join(db, design, "slow")
    for name in ("quick", "next"):
        play(db, name, design)
    before = lab.analyze(db).conditions[0].house.capital_bits
    play(db, "slow", design, right=None)
    assert lab.analyze(db).conditions[0].house.capital_bits == before > 1
