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
    assert (found.subjects, found.symbols, found.unsolved, found.flagged) == (148, 9490, 459, 6)
    expected = {"classic_lower": 0.858, "classic_upper": 1.726, "lower": 1.007}
    assert {name: found.estimates[name].bits for name in expected} == pytest.approx(expected, abs=5e-4)
    [condition] = load_conditions(ukrainian)
    for flagged, plug_in, estimates in ((False, 2.082, found.estimates), (True, 2.010, found.with_flagged)):
        symbols = condition.symbols if flagged else screen(condition).plays.symbols
        assert upper_terms(symbols["guesses"], symbols["hit"], 34).mean() == pytest.approx(plug_in, abs=5e-4)
        assert plug_in < estimates["upper"].bits < plug_in + 0.005
    assert found.per_distinct_symbol["upper"].bits == pytest.approx(2.05, abs=0.005)


def test_guesses_as_bets_are_tighter(found):
    assert found.headline == "committee"
    assert 1.7 < found.estimates["conditioned"].bits <= 1.88
    assert 1.3 < found.estimates["committee"].bits <= 1.47
    assert 1.0 < found.estimates["assisted"].bits <= 1.28


def test_the_interval_allows_for_shared_subjects_and_passages(found):
    # Taken as independent, the standard error would be 0.026.
    assert 0.07 < found.estimates["upper"].half_width / 2 < 0.1


def test_the_usual_variation_is_that_of_these_guesses(ukrainian):
    [condition] = load_conditions(ukrainian)
    measured = variation_of(screen(condition).plays)
    assert vars(measured) == pytest.approx(vars(USUAL_VARIATION), abs=0.01)
