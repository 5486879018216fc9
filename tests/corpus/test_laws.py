import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special

import shannon_lab as lab
from shannon_lab.corpus.rank_laws.fits import Spelling
from shannon_lab.corpus.rank_laws.monkeys import miller_plateaus
from shannon_lab.corpus.rank_laws.ranks import entropy_bits

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_the_zml_laws_have_their_tabled_values(data):
    for row in json.loads((data / "tables/zml-values.json").read_text()):
        law = lab.zml_law(row["M"], row["eta"])
        if "Li beta" in row["model"]:
            law = lab.MandelbrotLaw(law.alpha, row["M"] / (row["M"] - 1), row["M"])
        ours = (law.alpha, law.beta, law.bits(), *law.probabilities()[:5])
        assert ours == pytest.approx((row["alpha"], row["beta"], row["H"], *row["p"]), rel=1e-12)


def test_sums_over_pooled_ranks_are_close_to_the_whole_sums():
    law = lab.MandelbrotLaw(1.05, 2, 500_000)
    assert law.bits() == pytest.approx(entropy_bits(law.probabilities()), rel=1e-5)
    assert law.probability(3) == pytest.approx(law.probabilities()[2], rel=1e-5)


def test_the_mandelbrot_fit_is_the_maximum_of_the_whole_likelihood():
    counts = np.sort(
        np.random.default_rng(8).multinomial(500_000, lab.MandelbrotLaw(1.2, 3, 4000).probabilities())
    )
    counts = counts[counts > 0][::-1]
    best = optimize.minimize(
        lambda x: -counts @ np.log(lab.MandelbrotLaw(*x, len(counts)).probabilities()),
        (1, 1),
        method="Nelder-Mead",
    )
    fit = lab.fit_mandelbrot(counts)
    assert (fit.alpha, fit.beta) == pytest.approx(best.x, rel=1e-3)
    assert (fit.alpha, fit.beta) == pytest.approx((1.2, 3), rel=0.05)


@pytest.mark.parametrize(
    ("law", "weights", "parameters"),
    [
        ("broken-stick", lab.broken_stick(200), {}),
        ("czml2-fitted", lab.zml_law(200, 0.05).probabilities(), {"eta": 0.05}),
        (
            "lognormal",
            10 ** (-0.8 * special.ndtri((np.arange(200) + 0.5) / 1000)),
            {"sigma": 0.8, "types": 1000},
        ),
    ],
)
def test_counts_made_by_a_law_fit_it_exactly(law, weights, parameters):
    fits = {fit.law: fit for fit in lab.fit_laws(np.round(1e10 * weights))}
    assert fits[law].divergence < 1e-9
    assert {name: fits[law].parameters[name] for name in parameters} == pytest.approx(parameters, rel=1e-3)


def test_a_fit_that_runs_away_gives_a_reason_and_comes_last():
    *fitted, last = lab.fit_laws(np.round(1e6 * 0.8 ** np.arange(30)))
    assert (last.law, last.divergence) == ("zipf-mandelbrot", None)
    assert "does not converge" in last.reason
    assert [fit.divergence for fit in fitted] == sorted(fit.divergence for fit in fitted)


@given(st.lists(st.integers(1, 10**12), min_size=1, max_size=12), st.floats(1, 200))
def test_every_law_gives_a_finite_divergence_or_a_reason(counts, length):
    for fit in lab.fit_laws(
        [2, *(count % 200 + 1 for count in counts)], spelling=Spelling(np.array([3, 1]), length)
    ):
        assert fit.reason if fit.divergence is None else 0 <= fit.divergence < math.inf
    for fit in lab.fit_laws([2, *counts]):
        assert fit.reason if fit.divergence is None else 0 <= fit.divergence < math.inf


def test_simulated_monkeys_land_on_millers_plateaus():
    typed, exact = lab.monkey_words(np.ones(5), 0.3, 200_000) / 200_000, miller_plateaus(30, 0.3, 5)
    assert typed[:30] == pytest.approx(exact, rel=0.08)
    scale, shift, exponent = lab.miller_constants(0.3, 5)
    assert scale / (shift + np.array([3, 18])) ** exponent == pytest.approx(exact[[2, 17]])


def test_self_entropy_weights_each_state_by_its_occupancy():
    transitions = [[0.9, 0.1], [0.5, 0.5]]
    assert lab.state_occupancy(transitions) == pytest.approx([5 / 6, 1 / 6])
    assert lab.self_entropy(transitions) == pytest.approx(5 / 6 * 0.4689956 + 1 / 6)
    assert lab.self_entropy([[[0.5], [0.25], [0.25]]]) == 1.5
    assert lab.self_entropy([[0, 1], [1, 0]]) == 0


@pytest.mark.parametrize(
    ("transitions", "cause"),
    [([[1, 0], [0, 1]], "not ergodic"), ([[0.5, 0.4], [0, 1]], "add up to 1"), ([[1, 0]], "next state")],
)
def test_a_model_with_no_self_entropy_is_refused(transitions, cause):
    with pytest.raises(lab.LabError, match=cause):
        lab.self_entropy(transitions)
