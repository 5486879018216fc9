import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shannon_lab.stats.committee import EXPONENTS, committee_losses, split_capital_losses
from tests.support.logs import TEXT, column, import_rows, only_condition

bets = st.dictionaries(st.tuples(st.integers(0, 9), st.integers(0, 3)), st.floats(0.01, 1), min_size=1)


def import_table(db, table, **more):
    import_rows(
        db, [row for n, shares in enumerate(table) for row in column("probability", shares, f"s{n}", **more)]
    )


def committee_by_hand(by_symbol, exponent):
    capital, losses = {}, []
    for present in by_symbol:
        standing = {member: capital.get(member, 1.0) for member in present}
        best = max(standing.values())
        weight = {
            member: float(own > best * (1 - 1e-10)) if math.isinf(exponent) else own**exponent
            for member, own in standing.items()
        }
        share = sum(weight[member] * bet for member, bet in present.items()) / sum(weight.values())
        capital |= {member: standing[member] * bet / share for member, bet in present.items()}
        losses.append(-math.log2(share))
    return losses


@given(bets)
def test_committees_with_absent_members_follow_the_definition(made):
    symbol, member = np.array(list(made)).T
    by_symbol = [{m: bet for (s, m), bet in made.items() if s == at} for at in sorted(set(symbol))]
    found = committee_losses(np.unique(symbol, return_inverse=True)[1], member, np.array(list(made.values())))
    for exponent, losses in zip(EXPONENTS[:-1], found, strict=False):
        assert losses == pytest.approx(committee_by_hand(by_symbol, exponent), abs=1e-9)
    best = found.sum(axis=1).min()
    assert best - 1e-9 <= split_capital_losses(found).sum() <= best + math.log2(len(EXPONENTS)) + 1e-9


@pytest.mark.parametrize("direction", ["forward", "reverse"])
def test_the_identities(db, direction):
    table = np.random.default_rng(1).beta(1, 2, (12, 75))
    import_table(db, table, direction=direction)
    bits = {name: estimate.bits for name, estimate in only_condition(db).estimates.items()}
    own = -np.log2(table).mean(axis=1)
    assert bits["average_subject"] == pytest.approx(own.mean())
    assert bits["best_subject"] == pytest.approx(own.min())
    assert bits["equal_committee"] == pytest.approx(-np.log2(table.mean(axis=0)).mean())
    assert bits["average_capital"] == pytest.approx(
        math.log2(27) - math.log2((27 * table).prod(axis=1).mean()) / 75
    )
    assert bits["committee_lambda_1"] == pytest.approx(bits["average_capital"])
    assert bits["best_subject"] <= bits["average_capital"] <= bits["best_subject"] + math.log2(12) / 75
    in_play_order = [dict(enumerate(shares)) for shares in table.T[:: -1 if direction == "reverse" else 1]]
    totals = np.array([sum(committee_by_hand(in_play_order, exponent)) for exponent in EXPONENTS])
    assert [bits[f"committee_lambda_{exponent:g}"] for exponent in EXPONENTS] == pytest.approx(totals / 75)
    assert bits["weighted_committee"] == pytest.approx(-math.log2((2**-totals).mean()) / 75)


def test_a_long_game_does_not_overflow():
    losses = committee_losses(
        np.repeat(np.arange(5000), 2), np.tile([0, 1], 5000), np.tile([0.9, 1e-6], 5000)
    )
    assert split_capital_losses(losses).mean() == pytest.approx(-math.log2(0.9), abs=1e-3)


def test_wagers_multiply_what_was_left(db):
    wagers = [("a", 0.5), ("b", 0.2), ("t", 0.25)]
    import_rows(
        db, [{"subject": "a", "passage": "p", "position": 0, "symbol": s, "stake": f} for s, f in wagers]
    )
    assert only_condition(db).estimates["average_subject"].bits == pytest.approx(-math.log2(0.5 * 0.8 * 0.25))


def test_the_average_subject_counts_each_subject_once(db):
    import_table(db, [[0.5] * 30, [0.125] * 10])
    estimates = only_condition(db).estimates
    assert estimates["average_subject"].bits == pytest.approx(2)
    assert estimates["average_capital"].bits == pytest.approx(-math.log2((0.5**10 + 0.125**10) / 2) / 10)


def test_with_no_symbol_in_common_there_is_no_best_subject(db):
    import_rows(db, column("probability", [0.5] * 9) + column("probability", [0.25] * 9, "b", start=9))
    estimates = only_condition(db).estimates
    assert estimates["best_subject"].bits is estimates["average_capital"].bits is None
    assert estimates["committee"].bits == pytest.approx(1.5)


def test_ruin_is_infinite_and_committees_survive_it(db, cli):
    import_table(db, [[0.9, 0, 0.9, 0.9], [0.5] * 4])
    [found] = cli.json("analyze", "--model", "none", "--db", db.path)["conditions"]
    for ruined in (found["estimates"]["average_subject"], found["by_subject"][0]["estimates"]["gambler"]):
        assert ruined["bits"] is None
        assert "Infinite" in ruined["reason"]
    assert found["estimates"]["best_subject"]["bits"] == 1
    assert found["estimates"]["equal_committee"]["bits"] == pytest.approx(-math.log2(0.7**3 * 0.25) / 4)
    assert found["estimates"]["committee_lambda_inf"]["bits"] is None
    assert 0 < found["estimates"]["committee"]["bits"] < 2


def test_when_all_are_ruined_there_is_no_figure(db, cli):
    import_table(db, [[0.5] * 50 + [0] + [0.5] * 50] * 2)
    assert "No figure to quote. Infinite" in cli("analyze", "--model", "words", "--db", db.path)
    [found] = cli.json("analyze", "--model", "words", "--db", db.path)["conditions"]
    assert [name for name, estimate in found["estimates"].items() if estimate["bits"]] == ["assisted"]


def test_the_model_is_one_more_member(db):
    import_table(db, [[1 / 27] * 200] * 3)
    found = only_condition(db, models=["words"])
    model = found.models["words"].bits
    assert found.estimates["committee"].bits == pytest.approx(math.log2(27))
    assert model - 0.3 < found.estimates["assisted"].bits <= model + math.log2(6 * 4) / 200
    assert found.assisted_by == "words"


def test_calibration_sets_stakes_against_hits(db):
    def wagers(subject, stake):
        named = [
            truth.replace(" ", "_") if at % 4 else "z" if truth != "z" else "y"
            for at, truth in enumerate(TEXT[:40])
        ]
        return column("symbol", named, subject, stake=stake)

    import_rows(db, wagers("bold", 0.99) + wagers("timid", 0.5))
    found = only_condition(db)
    assert [s.calibration.overconfidence for s in found.by_subject] == pytest.approx([0.24, -0.25])
    assert [(b.stake, b.hit_rate, b.bets) for b in found.calibration.bins] == [
        (0.5, 0.75, 40),
        (pytest.approx(0.99), 0.75, 40),
    ]


def test_spreads_are_calibrated_by_the_shares_that_they_name(db):
    import_rows(db, column("shares", ['{"t": 0.6, "e": 0.2}'] * 4))
    bins = only_condition(db).calibration.bins
    assert [(round(b.stake, 3), b.hit_rate, b.bets) for b in bins] == [(0.2, 0.25, 4), (0.6, 0.25, 4)]
