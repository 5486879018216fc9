import math

import numpy as np
import pytest

from shannon_lab import Trial, analyze
from shannon_lab.analysis.conditions import context_lengths
from shannon_lab.analysis.dataset import load_conditions
from shannon_lab.analysis.predictions import Predictor
from shannon_lab.games.task import Span, Task
from shannon_lab.stats.extrapolation import fit_power_law
from tests.support.commands import ROOT
from tests.support.logs import TEXT, column, import_rows, only_condition, trial_rows


@pytest.mark.parametrize("direction", ["forward", "reverse"])
@pytest.mark.parametrize("context", ["all", "window:7", "snippet:3"])
def test_context_lengths_are_what_was_on_show(db, direction, context):
    rules = {"direction": direction, "context": context}
    starts = (1, 30, len(TEXT) - 10)
    import_rows(db, [row for start in starts for row in column("rank", [2] * 9, start=start, **rules)])
    [condition] = load_conditions(db)
    task = condition.sessions[0].task
    played = set(condition.symbols["position"])
    shown = [task.seen(span, at) for span in task.spans for at in task.positions(span) if at in played]
    assert context_lengths(condition).tolist() == [stop - start for start, stop in shown]


def test_the_fit_finds_a_power_law():
    n = np.array([1.0, 2, 3, 5, 8, 15, 100])
    fit = fit_power_law(n, np.array([2.9 * n**-0.6 + 1.2, 0 * n + 2]), np.ones(7))
    assert [part[0] for part in fit] == pytest.approx([2.9, 0.4, 1.2])
    assert fit.limit[1] == pytest.approx(2)


def test_the_limit_of_falling_losses_lies_in_its_interval(db, cli):
    rng = np.random.default_rng(0)
    loss = 3 * np.arange(1, 16) ** -0.6 + 1.2
    rows = []
    for start in range(0, 2000, 20):
        shares = 2 ** -(loss * rng.gamma(200, 1 / 200, 15))
        rows += column("probability", shares, start % 7, start, context="snippet:0")
    import_rows(db, rows)
    curve = only_condition(db).by_context
    assert [part.shortest for part in curve.bins] == list(range(15))
    assert [part.upper.bits for part in curve.bins] == pytest.approx(loss, rel=0.03)
    assert 0.5 < curve.limit.low < 1.2 < curve.limit.high < 1.8
    assert "Extrapolated to endless context" in cli(
        "analyze", "--details", "--model", "none", "--db", db.path
    )


def test_a_narrow_range_of_contexts_gives_no_limit(db):
    import_rows(db, column("rank", [1, 2, 1, 5] * 25, start=70))
    assert "Too little data" in only_condition(db).by_context.limit.reason


def test_windows_of_several_sizes_make_one_curve(db):
    for n, size in enumerate((0, 1, 3, 15)):
        shares = [2 ** -(1 + 2 / (size + 1))] * 30
        import_rows(db, column("probability", shares, start=100 * n + 20, context=f"window:{size}"))
    [pooled] = analyze(db, models=()).across_contexts
    assert pooled.conditions == [0, 1, 2, 3]
    assert pooled.curve.limit.bits == pytest.approx(1)


@pytest.mark.parametrize("direction", ["forward", "reverse"])
def test_a_hard_span_is_corrected_to_the_whole_text(db, direction):
    text = " ".join((ROOT / f"passages/{name}.txt").read_text() for name in ("ferry", "letter", "soup"))
    text = (
        text[:1500]
        + " the zygote of a quixotic lynx vexed six jejune oxen in krakow and oaxaca "
        + text[1500:]
    )
    import_rows(db, column("probability", [0.5], direction=direction, study="probe"), {"p": text})
    task = load_conditions(db)[0].sessions[0].task
    whole = Task(task.rules, task.passage, (Span(0, len(task.folded)),))
    model = Predictor("words").task_scores(whole, np.arange(len(task.folded)))["probability"]
    start = task.folded.text.index("the zygote")
    # The subject's loss is half the model's, and a bit more.
    import_rows(
        db,
        column("probability", model[start : start + 75] ** 0.5 / 2, start=start, direction=direction),
        {"p": text},
    )
    found = analyze(db, models=["words"]).conditions[1]
    truth, corrected = 1 - np.log2(model).mean() / 2, found.whole_text
    assert corrected.estimate.low is None
    assert "it takes 5 spans" in corrected.estimate.reason
    assert found.estimates["committee"].bits > truth + 0.4
    assert (corrected.slope, corrected.correlation) == pytest.approx((0.5, 1), abs=0.01)
    assert corrected.estimate.bits == pytest.approx(truth, abs=0.05)


def test_a_text_that_was_mostly_played_needs_no_correction(db):
    import_rows(db, column("rank", [1, 2] * 30), {"p": TEXT[:100]})
    assert "needs no correction" in only_condition(db, models=["words"]).whole_text.estimate.reason


def test_pairing_cancels_what_the_conditions_share(db, cli):
    rng = np.random.default_rng(0)
    hardness, rows = rng.exponential(2, 120), []
    for direction, extra in (("reverse", 0.1), ("forward", 0)):
        for subject in range(4):
            shares = 2 ** -(hardness + extra + subject / 2 + rng.random(120) / 10)
            rows += column("probability", shares, subject, direction=direction)
    import_rows(db, rows)
    [found] = analyze(db, models=()).comparisons
    assert (found.kind, found.first, found.second, found.paired_on) == (
        "direction",
        1,
        0,
        ["symbols", "subjects"],
    )
    assert 0.08 < found.difference.low < 0.1 < found.difference.high < 0.12
    assert found.first_bits.half_width > 0.5
    assert "knew them the second time" in found.difference.note
    assert "Reverse [1] less forward [2]" in cli("analyze", "--model", "none", "--db", db.path)
    [asked] = cli.json("analyze", "--quick", "--compare", 1, 2, "--db", db.path)["comparisons"]
    assert asked["difference"]["bits"] == pytest.approx(-found.difference.bits)
    assert "two different conditions" in cli.refusal("analyze", "--compare", 1, 3, "--db", db.path)


def test_different_subjects_leave_their_differences_in_the_interval(db):
    levels = {"x": (1, 2, 3, 2), "y": (2, 3, 4, 3)}
    for label, bits in levels.items():
        import_rows(
            db,
            [
                row
                for n, b in enumerate(bits)
                for row in column("probability", [2**-b] * 40, f"{label}{n}", condition=label)
            ],
        )
    [found] = analyze(db, models=()).comparisons
    assert found.paired_on == ["symbols"]
    assert found.difference.bits == pytest.approx(1)
    assert found.difference.half_width == pytest.approx(2.447 * math.sqrt(1 / 3), rel=0.15)


def test_people_are_not_compared_with_simulations(db):
    import_rows(
        db, column("rank", [1, 2] * 20, simulated="false") + column("rank", [1, 3] * 20, simulated="true")
    )
    assert analyze(db, models=()).comparisons == []


def test_curves_end_where_the_estimates_are(db):
    import_rows(db, *trial_rows(Trial(subjects=3, passages=5, symbols=20, reverse=True), 0))
    found = only_condition(db)
    for curve in found.traces.committees:
        assert math.log2(27) - curve.log2_capital[-1] / 100 == pytest.approx(found.estimates[curve.name].bits)
    mean_capital = np.mean([curve.log2_capital[-1] for curve in found.traces.subjects])
    assert math.log2(27) - mean_capital / 100 == pytest.approx(found.estimates["conditioned"].bits)
    assert np.mean([part.bits for part in found.traces.difficulty]) == pytest.approx(
        found.estimates["committee"].bits
    )
    assert found.traces.difficulty[0].positions.tolist() == list(range(12, 32))
    assert sum(found.histogram.solved) == 300
