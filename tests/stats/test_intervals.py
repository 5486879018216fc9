from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from shannon_lab import Trial
from shannon_lab.analysis.condition_analysis import subject_results
from shannon_lab.analysis.conditions import condition_of
from shannon_lab.analysis.screening import screen
from shannon_lab.simulation.trials import play_trial
from shannon_lab.stats.intervals import clustered_mean, numbered, text_clusters
from shannon_lab.text.items import Variant


def test_on_equal_clusters_it_is_students_interval_of_their_means():
    terms = 5 + np.random.default_rng(0).normal(size=(8, 20))
    found = clustered_mean(terms.ravel(), np.repeat(np.arange(8), 20))
    assert (found.low, found.high) == pytest.approx(
        stats.ttest_1samp(terms.mean(axis=1), 0).confidence_interval()
    )


@pytest.mark.parametrize(("subject_sd", "passage_sd"), [(0.4, 0.1), (0.1, 0.4), (0.3, 0.3)])
@pytest.mark.parametrize("uneven", [False, True])
def test_crossed_subjects_and_passages_are_covered(subject_sd, passage_sd, uneven):
    rng = np.random.default_rng(2)
    subject, passage = np.divmod(np.repeat(np.arange(100), 1 + np.arange(100) // 10 * uneven), 10)
    covered = 0
    for _ in range(600):
        terms = rng.normal(9, subject_sd, 10)[subject] + rng.normal(0, passage_sd, 10)[passage]
        found = clustered_mean(terms + rng.normal(0, 0.3, len(terms)), passage, subject)
        covered += found.low <= 9 <= found.high
    assert 0.93 <= covered / 600 <= 0.98


def test_few_passages_are_cut_into_blocks_of_neighbours():
    position = np.tile(np.arange(80), 3)
    assert text_clusters(np.zeros(240, int), position).tolist() == (position // 8).tolist()
    assert text_clusters(position // 16, position).tolist() == (position // 16).tolist()


@pytest.mark.parametrize("passages", [1, 5, 29])
def test_too_few_places_give_no_interval_however_many_played_them(passages):
    subject, place = np.divmod(np.arange(290), 29)
    found = clustered_mean(place % 3.0, text_clusters(place % passages, place), subject)
    assert (found.bits, found.low, found.high) == (pytest.approx(28 / 29), None, None)
    assert "30 distinct places" in found.reason


@given(st.lists(st.integers(1, 120), min_size=2, max_size=4), st.randoms())
def test_blocks_stay_in_one_passage_whatever_the_order_of_passages(lengths, random):
    passage, position = np.repeat(range(len(lengths)), lengths), np.concatenate(list(map(np.arange, lengths)))
    reordered = np.array(random.sample(range(len(lengths)), len(lengths)))[passage]
    first, second = text_clusters(passage, position), text_clusters(reordered, position)
    assert numbered(first, second).max() == first.max() == second.max()
    assert sum(lengths) < 30 or numbered(first, passage).max() == first.max() >= 4


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 30) | st.integers(0, 10**7)), min_size=1))
def test_pairs_are_numbered_in_sorted_order(pairs):
    assert numbered(*np.array(pairs).T).tolist() == [sorted(set(pairs)).index(pair) for pair in pairs]


@pytest.mark.parametrize("passages_each", [2, 6])
def test_subjects_worked_out_together_get_what_they_would_alone(passages_each):
    trial = Trial(subjects=5, passages=7, passages_each=passages_each, symbols=30, impatient=0.5)
    condition = play_trial(trial, np.random.default_rng(0)).condition
    screening = screen(condition)
    estimators = screening.estimators
    for number, result in enumerate(subject_results(screening, {})):
        own = estimators.plays(np.flatnonzero(condition.symbols["subject"] == number))
        alone = estimators.lower_bound(own.symbols, own.mean(own.losses)) | estimators.classic(own.symbols)
        for name, estimate in alone.items():
            assert result.estimates[name].to_json() == pytest.approx(estimate.to_json())


@pytest.mark.parametrize("game", ["guess", "gamble"])
def test_the_variants_of_an_item_are_one_cluster_and_one_fold(game):
    plain = play_trial(Trial(game, subjects=3, passages=12, symbols=20), np.random.default_rng(0)).condition
    logs = []
    for session in plain.sessions:
        passage = session.task.passage
        task = replace(session.task, variant=Variant(f"item {int(passage.name) // 2}", passage.name, passage))
        logs.append((replace(session, task=task), plain.responses[plain.responses["session"] == session.id]))
    paired = screen(condition_of(plain.study, logs))
    plays = paired.plays
    assert screen(plain).plays.text.tolist() == plays.symbols["passage"].tolist()
    assert plays.text.tolist() == (plays.symbols["passage"] // 2).tolist()
    summary = paired.estimators.summary(plays)
    by_item = stats.ttest_1samp(summary.terms(plays).reshape(6, -1).mean(axis=1), 0).confidence_interval()
    assert summary.estimates["committee"].high == pytest.approx(by_item.high)
