"""Quick versions of the proofs in analysis/. All subjects are simulated."""

import runpy
import sys
from dataclasses import replace

import numpy as np
import pytest

from shannon_lab import KnownSource, Trial, run_trial
from tests.support.commands import ROOT
from tests.support.logs import import_rows, only_condition, trial_rows

BOUNDS = runpy.run_path(ROOT / "analysis/proof_bounds.py")
INTERVALS = runpy.run_path(ROOT / "analysis/proof_intervals.py")
FINDINGS = runpy.run_path(ROOT / "analysis/proof_findings.py")


@pytest.mark.parametrize("reverse", [False, True])
def test_an_exact_gambler_converges_to_the_entropy(reverse):
    trial = Trial("gamble", subjects=1, passages=200, symbols=300, noise=0, reverse=reverse)
    found = run_trial(trial, 0)
    assert found.estimates["committee"].bits == pytest.approx(found.surprise)
    assert found.estimates["committee"].bits == pytest.approx(found.entropy, abs=0.02)


@pytest.mark.parametrize("case", BOUNDS["CASES"])
def test_no_upper_bound_beats_the_source(case):
    trial = BOUNDS["CASES"][case]
    gaps = [BOUNDS["gaps"](run_trial(trial, seed), lambda result, _: result.surprise) for seed in range(2)]
    assert np.nanmin(np.mean(gaps, axis=0)) > (-0.02 if trial.passages > 1 else -0.07)


def test_the_tight_source_leaves_no_room_for_a_leak():
    found = run_trial(replace(BOUNDS["EXACT"], subjects=1, symbols=500), 0)
    for name in ("upper", "conditioned", "assisted"):
        assert found.estimates[name].bits == pytest.approx(found.surprise, abs=0.015)


@pytest.mark.parametrize("case", BOUNDS["AT_RANDOM"])
def test_random_guesses_beat_neither_chance_nor_the_model(case):
    found = run_trial(replace(BOUNDS["AT_RANDOM"][case], subjects=5), 0)
    for name in ("upper", "conditioned", "committee"):
        assert found.estimates[name].bits == pytest.approx(np.log2(27), abs=0.02)
    assert found.estimates["assisted"].bits == pytest.approx(found.model, abs=0.02)


def test_pooling_tightens_the_bound():
    bits = {name: estimate.bits for name, estimate in run_trial(Trial(model_noise=1), 0).estimates.items()}
    assert bits["assisted"] + 0.1 < bits["committee"] < bits["weighted_committee"] - 0.2
    assert bits["weighted_committee"] + 0.2 < bits["conditioned"] < bits["upper"]


@pytest.mark.parametrize(
    ("design", "game", "name", "runs"),
    [
        ("10x10-subjects", "guess", "upper", 100),
        ("10x10-passages", "gamble", "average_subject", 100),
        ("12x1", "guess", "upper", 150),
        ("1x1", "guess", "upper", 150),
    ],
)
def test_intervals_cover(design, game, name, runs):
    trial = replace(INTERVALS["DESIGNS"][design], game=game)
    truth = INTERVALS["population_values"](trial, np.random.default_rng(0), share=0.1)[name].bits
    found = [run_trial(trial, seed, quick=True).estimates[name] for seed in range(runs)]
    # With so few runs, a true 95% shows as 89% or more.
    assert 0.89 <= np.mean([estimate.low <= truth <= estimate.high for estimate in found]) < 1


def test_a_committees_standard_error_matches_its_scatter():
    trial = replace(INTERVALS["PASSAGES_VARY"], same_subjects=True, symbols=25)
    found = [run_trial(trial, seed).estimates["committee"] for seed in range(40)]
    claimed = np.sqrt(np.mean([(estimate.half_width / 2.262) ** 2 for estimate in found]))
    assert claimed == pytest.approx(np.std([estimate.bits for estimate in found], ddof=1), rel=0.25)


@pytest.mark.parametrize("game", ["guess", "rank", "once", "gamble", "wager"])
def test_a_trial_gives_what_its_log_gives_through_the_engine(db, game):
    trial = Trial(game, 3, 5, 20, reverse=game == "guess", source=KnownSource(), impatient=0.4)
    import_rows(db, *trial_rows(trial, 0), trust_times=True)
    imported = only_condition(db).estimates
    for name, estimate in run_trial(trial, 0).estimates.items():
        assert imported[name].to_json() == pytest.approx(estimate.to_json(), abs=1e-6)


def test_the_scripts_run(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["", "guessers", "--design", "12x1", "--runs", "2"])
    INTERVALS["main"]()
    assert BOUNDS["table"]("", {"exact": BOUNDS["CASES"]["exact gamblers"]}, lambda r, _: r.surprise, 2, 0)
    assert not BOUNDS["table"](
        "", {"leak": BOUNDS["CASES"]["exact gamblers"]}, lambda r, _: r.surprise + 0.1, 2, 0
    )
    assert "| 12x1 | 2 |" in capsys.readouterr().out


def test_random_guesses_do_not_mend_a_poor_model():
    found = run_trial(Trial(subjects=5, aimless=True, model_noise=2), 0)
    assert found.estimates["assisted"].bits == pytest.approx(found.model, abs=0.005)


def test_pairing_narrows_a_comparison_and_still_holds_the_true_difference():
    design = FINDINGS["DESIGNS"]["comparison, same subjects and text"]
    share, width, runs = FINDINGS["coverage"](design, 30, np.random.default_rng(0))
    assert runs == 30
    assert share >= 0.9
    assert width < 0.5, "unpaired, it is 1.3"
