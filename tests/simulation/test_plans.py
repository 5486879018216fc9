import numpy as np
import pytest

from shannon_lab import KnownSource, Trial, plan_study, run_trial
from shannon_lab.analysis.estimators.registry import estimators_for
from shannon_lab.simulation.precision import Layout, committee_precision, mean_precision
from shannon_lab.simulation.trials import play_trial
from shannon_lab.simulation.variation import USUAL_VARIATION, Variation, variation_of
from tests.support.logs import column, import_rows, trial_rows

STUDY = """
name = "two ways"
[conditions.ahead]
[conditions.back]
direction = "reverse"
[[blocks]]
game = "gamble"
passages = ["ferry", "letter", "soup", "salt", "bees", "miller"]
per_subject = 3
symbols = 60
conditions = ["ahead", "back"]
between_subjects = true
"""


def test_a_pilot_foretells_the_intervals_of_another_design():
    options = {"game": "gamble", "source": KnownSource(spread=0.15), "subject_spread": 0.25}
    pilot = play_trial(
        Trial(subjects=60, passages=60, passages_each=8, symbols=40, **options), np.random.default_rng(0)
    )
    variation = variation_of(estimators_for(pilot.condition).plays(np.arange(len(pilot.condition.symbols))))
    planned = Trial(subjects=20, passages=15, passages_each=4, symbols=75, **options)
    widths = [run_trial(planned, seed).estimates for seed in range(25)]
    for name, precision in (("average_subject", mean_precision), ("committee", committee_precision)):
        reached = np.quantile([estimates[name].half_width for estimates in widths], 0.8)
        assert precision(Layout(20, 15, 4, 75), variation) == pytest.approx(reached, rel=0.25)


def test_with_subjects_alone_varying_it_is_the_textbook_size():
    assert mean_precision(Layout(400, 10, 10, 50), Variation(0.5, 0, 0, 0, 0, 0, 0, 1)) == pytest.approx(
        0.05, rel=0.05
    )


def test_half_the_width_takes_about_four_times_the_subjects():
    [rough], [fine] = plan_study(precision=0.2), plan_study(precision=0.1)
    assert (fine.pilot, fine.variation) == (None, USUAL_VARIATION)
    for name in ("upper", "committee"):
        assert 0.09 < fine.needed[name].half_widths[name] <= 0.1
        assert 3 < fine.needed[name].subjects / rough.needed[name].subjects < 4.5


def test_the_database_is_the_pilot(db, cli):
    rows, texts = trial_rows(Trial("gamble", 6, 5, 20), 0)
    import_rows(db, [row | {"exclusion_reason": "pilot"} for row in rows], texts)
    options = ("study", "plan", "--precision", 0.3, "--db", db.path)
    assert "From the pilot: 600 symbols by 6 subjects" in cli(*options)
    assert "No pilot" in cli(*options, "--no-pilot")
    assert "No pilot" in cli(*options, "--game", "guess")


def test_a_tiny_pilot_is_not_used(db):
    import_rows(db, column("rank", [1, 2, 3] * 100))
    assert plan_study(pilot=db, precision=1)[0].pilot is None


def test_a_study_file_gives_a_plan_for_each_condition(cli, tmp_path):
    (tmp_path / "study.toml").write_text(STUDY)
    plans = cli.json("study", "plan", "study.toml", "--precision", 0.2)["plans"]
    assert [(plan["label"], plan["game"], plan["passages_available"]) for plan in plans] == [
        ("ahead", "gamble", 6),
        ("back", "gamble", 6),
    ]
    needed = plans[0]["needed"]["average_subject"]
    assert needed["symbols_each"] == 180
    assert needed["passages"] > 6
    assert not (tmp_path / "sessions").exists()


@pytest.mark.parametrize(
    "option",
    [
        ("--precision", 0),
        ("--precision", "nan"),
        ("--symbols", 0),
        ("--passages-each", 999),
        ("--db", "absent.db"),
    ],
)
def test_a_plan_that_makes_no_sense_is_refused(cli, option):
    assert cli.refusal("study", "plan", *option).count("\n") <= 1
