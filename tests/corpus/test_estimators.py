import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, special

import shannon_lab as lab
from shannon_lab.corpus.rank_laws.ranks import entropy_bits
from shannon_lab.corpus.small_samples.coincidences import expected_run, repeat_distance

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
COUNTS = [4, 2, 3, 0, 2, 4, 0, 0, 2, 1, 1]


@pytest.mark.parametrize("estimator", ["plug-in", "miller-madow", "james-stein", "chao-shen"])
def test_estimators_follow_their_formulas(estimator):
    counts = np.array(COUNTS)
    n, p = counts.sum(), counts / counts.sum()
    shrinkage = (1 - p @ p) / ((n - 1) * ((1 / 11 - p) ** 2).sum())
    covered = (1 - 2 / n) * p[p > 0]
    nats = {
        "plug-in": special.entr(p).sum(),
        "miller-madow": special.entr(p).sum() + 7 / (2 * n),
        "james-stein": special.entr(min(shrinkage, 1) / 11 + max(1 - shrinkage, 0) * p).sum(),
        "chao-shen": (special.entr(covered) / (1 - (1 - covered) ** n)).sum(),
    }
    found = lab.estimate_entropy(lab.Sample.of_counts(COUNTS, 11), estimator)
    assert found.bits * math.log(2) == pytest.approx(nats[estimator])


@pytest.mark.parametrize(("seen", "size"), [(COUNTS, 11), (COUNTS, 500), ([1, 1, 1], 27), ([90, 7, 3], 3)])
def test_nsb_is_the_integral_over_dirichlet_priors(seen, size):
    counts = np.pad(seen, (0, size - len(seen)))

    def weight(log_beta):
        beta = math.exp(log_beta)
        prior = beta * (size * special.polygamma(1, size * beta + 1) - special.polygamma(1, beta + 1))
        evidence = special.gammaln(size * beta) - special.gammaln(size * beta + counts.sum())
        return prior * math.exp(evidence + (special.gammaln(counts + beta) - special.gammaln(beta)).sum())

    def mean(log_beta):
        cells = counts + math.exp(log_beta)
        return special.digamma(cells.sum() + 1) - cells @ special.digamma(cells + 1) / cells.sum()

    grid = np.linspace(-14, 12, 400)
    weights = np.array([weight(x) for x in grid])
    nats = integrate.trapezoid(weights * [mean(x) for x in grid]) / integrate.trapezoid(weights)
    assert lab.estimate_entropy(lab.Sample.of_counts(seen, size)).bits == pytest.approx(
        nats / math.log(2), abs=1e-3
    )


@pytest.mark.parametrize("tokens", [50, 2000])
def test_the_nsb_interval_covers_independent_draws(tokens):
    rng, source = np.random.default_rng(5), lab.broken_stick(27)
    found = [
        lab.estimate_entropy(lab.Sample.of_counts(rng.multinomial(tokens, source), 27)) for _ in range(200)
    ]
    assert 180 <= sum(e.low <= entropy_bits(source) <= e.high for e in found) <= 199


def test_nsb_gives_no_interval_where_it_runs_low():
    words = np.random.default_rng(6).multinomial(1000, lab.MandelbrotLaw(1, 0, 40_000).probabilities())
    found = lab.estimate_entropy(lab.Sample.of_counts(words))
    assert found.bits > 0
    assert found.low is None
    assert "run low" in found.reason


def test_montalvao_finds_the_size_of_an_even_alphabet():
    draws = np.random.default_rng(7).integers(30, size=100_000)
    assert lab.estimate_entropy(lab.Sample.of(draws), "Montalvão").bits == pytest.approx(
        math.log2(30), abs=0.03
    )
    assert expected_run(10_001) - expected_run(10_000) == pytest.approx(math.sqrt(math.pi / 8e4), rel=1e-3)


@pytest.mark.parametrize(("estimator", "eta"), [("zml", None), ("czml1", 1), ("czml2", 0.2)])
@pytest.mark.parametrize("rank", [1, 3])
def test_each_zml_estimator_recovers_its_own_law(estimator, eta, rank):
    law = lab.zml_law(40, eta)
    sample = lab.Sample.of_counts(np.round(1e9 * law.probabilities()))
    assert lab.estimate_entropy(sample, estimator, lab.ZmlOptions(rank)).bits == pytest.approx(
        law.bits(), abs=1e-5
    )


def test_of_equally_common_symbols_the_first_to_appear_is_measured():
    assert [repeat_distance(lab.Sample.of("zaaxyz"), rank) for rank in (1, 2, 3, 9)] == [6, 2, None, None]


def test_the_power_law_is_an_option():
    found = lab.estimate_entropy(lab.Sample.of("abcdabc"), "zml", lab.ZmlOptions(power_law=True))
    low, high = lab.zml_law(10).bits(), lab.zml_law(11).bits()
    assert found.bits == pytest.approx(low + (0.0073 * 5**4.2432 + 4.2013 - 10) * (high - low))


@given(
    st.one_of(
        st.text("abcdefgh", min_size=1, max_size=30).map(list),
        st.lists(st.integers(1, 10**16), min_size=1, max_size=9).map(tuple),
    ),
    st.sampled_from([None, 9, 1000, 27**40]),
)
def test_every_estimator_gives_a_finite_number_or_a_reason(given, size):
    sample = lab.Sample.of(given, size) if isinstance(given, list) else lab.Sample.of_counts(given, size)
    for estimator in (*lab.ESTIMATORS, "zml-known"):
        found = lab.estimate_entropy(sample, estimator)
        assert found.reason if found.bits is None else 0 <= found.bits < 140
        assert found.low is None or found.low <= found.bits <= found.high


@pytest.mark.parametrize("counts", [[], [0, 0], [3, -1], [0.5, 0.5], [1, math.nan], [1, math.inf], ["a"]])
def test_what_is_not_counts_is_refused(counts):
    with pytest.raises(lab.LabError):
        lab.Sample.of_counts(counts)


def test_the_same_seed_gives_the_same_experiment():
    first, again, other = (lab.convergence([3, 2, 1], sizes=[20], trials=5, rng=seed) for seed in (1, 1, 2))
    assert first == again != other
