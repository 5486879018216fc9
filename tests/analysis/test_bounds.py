import csv
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shannon_lab import import_log
from shannon_lab.stats.bounds import fano_bound, jackknifed_by_place, lower_terms, upper_terms
from tests.support.logs import TEXT, column, import_rows, only_condition

ranks = st.lists(st.integers(1, 27), min_size=2, max_size=60).map(np.array)
plays = st.lists(st.tuples(st.integers(1, 8), st.booleans(), st.integers(0, 5)), min_size=2, max_size=40)


def entropy_of(values):
    shares = np.unique(values, return_counts=True)[1] / len(values)
    return -(shares * np.log2(shares)).sum()


def test_shannons_passage(data, db):
    import_log(db, data / "people/shannon-1951-ranks.csv", data / "people/shannon-1951-passages.csv")
    found = only_condition(db)
    assert found.symbols == 102
    assert found.estimates["classic_lower"].bits == pytest.approx(0.7234, abs=5e-5)
    assert found.estimates["classic_upper"].bits == pytest.approx(1.4223, abs=5e-5)
    assert found.estimates["lower"].bits == pytest.approx(0.7234, abs=5e-5)
    assert 1.5 < found.estimates["upper"].bits < 1.65
    assert found.headline == "upper"


def test_the_last_column_of_table_one_is_not_sorted(data, db):
    with (data / "tables/shannon-1951-guess-counts.csv").open() as file:
        counts = {int(row["guess"]): int(row["N100_count"] or 0) for row in csv.DictReader(file)}
    import_rows(db, column("rank", np.repeat(list(counts), list(counts.values()))))
    estimates = only_condition(db).estimates
    assert estimates["classic_lower"].bits == pytest.approx(0.6481, abs=5e-5)
    assert estimates["classic_upper"].bits == pytest.approx(1.2422, abs=5e-5)


@given(ranks)
def test_with_none_unsolved_the_formulas_are_shannons(found):
    assert upper_terms(found, found > 0, 27).mean() == pytest.approx(entropy_of(found), abs=1e-9)
    q = np.bincount(found, minlength=29) / len(found)
    shannon = sum(i * (q[i] - q[i + 1]) * math.log2(i) for i in range(1, 28))
    assert lower_terms(found).mean() == pytest.approx(shannon, abs=1e-9)


def test_an_unsolved_symbol_pays_for_its_misses_and_for_what_is_left():
    # The first guess is right 1 time in 4, and the second 1 time in 2.
    terms = upper_terms(np.array([1, 2, 2, 1]), np.array([True, True, False, False]), 10)
    assert 2**-terms == pytest.approx([1 / 4, 3 / 8, 3 / 8 / 8, 3 / 4 / 9])


@given(plays)
def test_the_jackknives_equal_leaving_out_by_hand(played):
    guesses, solved, place = map(np.array, zip(*played, strict=True))
    each = np.arange(len(played))

    def total(kept):
        return upper_terms(guesses[kept], solved[kept], 27).sum() if kept.any() else 0

    def by_hand(unit):
        return sum(total(each >= 0) - total(unit != number) for number in set(unit))

    place = np.unique(place, return_inverse=True)[1]
    assert upper_terms(guesses, solved, 27, jackknife=True).sum() == pytest.approx(by_hand(each), abs=1e-8)
    assert jackknifed_by_place(guesses, solved, 27, place).sum() == pytest.approx(by_hand(place), abs=1e-8)


def test_copies_of_one_subject_do_not_lower_the_bound(db):
    found = np.random.default_rng(0).geometric(0.4, 75)
    import_rows(db, [row for name in "abcdef" for row in column("rank", found, name)])
    result = only_condition(db)
    assert result.estimates["upper"].bits == pytest.approx(result.by_subject[0].estimates["upper"].bits)


def test_one_guess_gives_fanos_bound(db):
    import_rows(
        db,
        column(
            "symbol",
            [s.replace(" ", "_") for s in TEXT[:89]] + ["q" if s != "q" else "x" for s in TEXT[89:129]],
            game="once",
        ),
    )
    assert fano_bound(40 / 129, 27) == pytest.approx(2.351, abs=5e-4)
    assert only_condition(db).estimates["upper"].bits == pytest.approx(2.351, abs=5e-4)


def test_a_repeated_wrong_guess_does_not_raise_the_rank(db):
    import_rows(db, [{"subject": "a", "passage": "p", "position": 0, "symbol": s} for s in "xxxt"])
    assert only_condition(db).histogram.solved == [0, 1]


def test_a_lower_figure_above_the_upper_is_withheld(db):
    import_rows(db, column("rank", [9] * 30))
    estimates = only_condition(db).estimates
    assert estimates["lower"].bits is None
    assert "ideal predictor" in estimates["lower"].reason
    assert estimates["classic_lower"].bits > estimates["classic_upper"].bits == 0


def test_no_miss_still_leaves_an_interval(db):
    import_rows(db, column("rank", [1] * 20))
    upper = only_condition(db).estimates["upper"]
    assert (upper.bits, upper.low) == (0, 0)
    assert upper.high == pytest.approx(fano_bound(1 - 0.025 ** (1 / 20), 27))


def test_nothing_solved_gives_no_classic_figure(db):
    import_rows(db, column("symbol", "zzz"))
    found = only_condition(db)
    assert found.unsolved == 3
    assert found.estimates["upper"].bits == pytest.approx(math.log2(26))
    assert (
        found.estimates["classic_upper"].reason == found.by_subject[0].estimates["classic_upper"].reason != ""
    )
