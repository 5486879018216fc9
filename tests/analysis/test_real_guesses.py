import pytest

from shannon_lab import Database, import_log
from shannon_lab.analysis.dataset import load_conditions
from shannon_lab.analysis.screening import screen
from shannon_lab.models.registry import DEFAULT_MODEL
from shannon_lab.simulation.variation import USUAL_VARIATION, variation_of
from shannon_lab.stats.bounds import upper_terms
from tests.support.logs import only_condition


@pytest.fixture(scope="module")
def ukrainian(data, tmp_path_factory):
    with Database(tmp_path_factory.mktemp("ukrainian") / "lab.db") as db:
        log, passages = (data / f"people/ukrainian-{name}.csv" for name in ("guesses", "passages"))
        # The expected figures are those of its rows alone, without its 14 gaps.
        import_log(db, log, passages, language="uk", sampled=True)
        yield db


@pytest.fixture(scope="module")
def found(ukrainian):
    return only_condition(ukrainian, models=[DEFAULT_MODEL])


def test_shannons_bounds(ukrainian, found):
    assert (found.subjects, found.symbols, found.unsolved) == (148, 9490, 459)
    expected = {"classic_lower": 0.858, "classic_upper": 1.726}
    assert {name: found.estimates[name].bits for name in expected} == pytest.approx(expected, abs=5e-4)
    [condition] = load_conditions(ukrainian)
    symbols = condition.symbols
    assert upper_terms(symbols["guesses"], symbols["hit"], 34).mean() == pytest.approx(2.010, abs=5e-4)
    assert 2.010 < found.with_flagged["upper"].bits < 2.015 < 2.085 < found.estimates["upper"].bits


def test_the_flagged_head_the_list_of_subjects(found):
    flags = [subject.flagged for subject in found.by_subject]
    assert 6 < found.flagged == sum(flags) <= 12
    assert 0 not in flags[: len(flags) - flags.count(0)]


def test_voting_is_tighter_than_averaging_even_with_the_guard(found):
    bits = {name: estimate.bits for name, estimate in found.estimates.items()}
    assert (found.headline, found.caution) == ("committee", "")
    assert 1.25 < found.guard.unguarded.bits < bits["committee"] <= 1.40 < bits["weighted_committee"] - 0.05
    assert 1.05 < bits["assisted"] <= 1.19
    model = found.per_distinct_symbol[f"model {DEFAULT_MODEL}"].bits
    assert found.added[DEFAULT_MODEL].bits == pytest.approx(model - bits["assisted"])
    assert found.added[DEFAULT_MODEL].low > 0.5


def test_the_interval_allows_for_shared_subjects_and_passages(found):
    # Taken as independent, the standard error would be 0.026.
    assert 0.07 < found.estimates["upper"].half_width / 2 < 0.1


def test_the_usual_variation_is_that_of_these_guesses(ukrainian):
    [condition] = load_conditions(ukrainian)
    measured = variation_of(screen(condition).plays)
    assert vars(measured) == pytest.approx(vars(USUAL_VARIATION), abs=0.01)
