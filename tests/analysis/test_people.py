"""Groups of subjects, and scores adjusted for the text that each subject got."""

import numpy as np
import pytest

from shannon_lab import LabError, Trial, analyze, exclude
from shannon_lab.stats.abilities import abilities
from shannon_lab.stats.intervals import numbered
from tests.support.labs import study, take_part
from tests.support.logs import column, import_rows, only_condition, trial_rows

SKILLS = np.linspace(-0.6, 0.6, 12)
QUESTION = '[[questions]]\nkey = "tongue"\nprompt = "Your first language?"\nrequired = false\n'


def gamblers(db, groups, seed=0):
    """Each has a mean loss of 3.5 plus their skill, on 60 symbols of which the later are harder."""
    rng, rows = np.random.default_rng(seed), []
    for number, (skill, group) in enumerate(zip(SKILLS, groups, strict=True)):
        start = 20 * (number * 5 % 4)
        bits = 3 + skill + np.arange(start, start + 60) / 120 + rng.uniform(-1, 1, 60)
        rows += column("probability", 2.0**-bits, f"s{number}", start, Year=group)
    import_rows(db, rows)


def test_groups_have_their_own_estimates_and_a_difference(db, cli):
    gamblers(db, ["Year 10"] * 5 + ["year  10", *["Year 9"] * 5, ""])
    [found] = cli.json("analyze", "--by", "Year", "--model", "none", "--db", db.path)["conditions"]
    assert [(g["value"], g["subjects"]) for g in found["groups"]] == [("Year 9", 5), ("Year 10", 6), ("", 1)]
    own = {s["subject"]: s["estimates"]["gambler"]["bits"] for s in found["by_subject"]}
    for group in found["groups"]:
        mean = np.mean([own[name] for name in group["members"]])
        assert group["estimates"]["average_subject"]["bits"] == pytest.approx(mean)
    [difference] = (pair["difference"] for pair in found["group_differences"])
    assert difference["low"] < SKILLS[:6].mean() - SKILLS[6:11].mean() < difference["high"] < 0
    printed = cli("analyze", "--by", "year", "--model", "none", "--db", db.path)
    assert "Year 10 less Year 9" in printed
    assert "(not given)" in printed


def test_a_group_leaves_out_whom_the_condition_does(db):
    gamblers(db, "a" * 11 + "b")
    exclude(db, "s11", reason="late")
    found = only_condition(db, by="year")
    assert [(group.analysed.subjects, bool(group.caution)) for group in found.groups] == [
        (11, False),
        (0, True),
    ]
    assert found.groups[0].estimates == found.estimates
    assert found.group_differences == []


def test_groups_by_a_question(db):
    design = study(db, QUESTION)
    for name, answer in (("ann", "Welsh"), ("bo", " welsh"), ("cy", "Irish")):
        take_part(db, design, name, answers={"questions-after": {"tongue": answer}})
    assert [group.members for group in only_condition(db, by="tongue").groups] == [["cy"], ["ann", "bo"]]
    with pytest.raises(LabError, match=r"Did you mean 'tongue'\?.*has: tongue\."):
        analyze(db, by="tonge")


def test_groups_by_round(db):
    design = study(db)
    for name in "abc":
        take_part(db, design, name)
    db.run("UPDATE visits SET round = iif(rowid = 1, 'round 10', 'round 9')")
    assert [(g.value, g.subjects) for g in only_condition(db, by="round").groups] == [
        ("round 9", 2),
        ("round 10", 1),
    ]


def test_scores_are_adjusted_for_the_text(db):
    gamblers(db, "a" * 12)
    found = only_condition(db)
    plain = np.array([s.estimates["gambler"].bits for s in found.by_subject])
    scores, errors = np.array([(s.adjusted.bits, s.adjusted.standard_error) for s in found.by_subject]).T
    assert np.std(scores - SKILLS) < 0.6 * np.std(plain - SKILLS)
    assert errors.mean() == pytest.approx(3**-0.5 / 60**0.5, rel=0.25)
    assert found.reliability.low < found.reliability.value < found.reliability.high
    assert found.reliability.value > 0.9


def test_who_gets_no_score(db):
    rows = [row for who in "abc" for row in column("probability", [0.5, 0.2] * 10, who)]
    import_rows(
        db,
        rows
        + column("probability", [0.5, 0.2] * 9 + [0.5, 0], "ruined")
        + column("probability", [0.5], "brief"),
    )
    found = only_condition(db)
    reasons = {s.subject: s.adjusted.reason for s in found.by_subject if s.adjusted.bits is None}
    assert reasons == {"ruined": "The capital was lost.", "brief": "It takes 10 plays or more."}
    assert found.reliability.value is None


@pytest.mark.parametrize(("items", "each", "length"), [(1, 1, 60), (7, 3, 20), (50, 30, 1), (48, 4, 15)])
def test_standard_errors_cover(items, each, length):
    rng, covered = np.random.default_rng(items), []
    subject = np.repeat(np.arange(12), each * length)
    item = np.repeat(np.arange(12 * each) % items, length)
    step = np.arange(len(item)) % length
    place, block = item * length + step, numbered(subject * items + item, step // 10 * (each == 1))
    for _ in range(60):
        text = rng.normal(0, 0.4, items)[item] + rng.exponential(1.5, items * length)[place]
        losses = SKILLS[subject] + text + rng.exponential(1 + SKILLS[subject] / 2) - SKILLS[subject] / 2
        found = abilities(losses, subject, item, place, block)
        covered.append(np.abs(found.scores - found.scores.mean() - SKILLS) < 2.1 * found.errors)
    assert 0.93 < np.mean(covered) < 0.985


def test_no_reliability_where_each_has_a_passage_of_their_own(db):
    import_rows(db, *trial_rows(Trial("gamble", 6, 6, 20, passages_each=1), 0))
    found = only_condition(db)
    assert "an able subject from an easy text" in found.reliability.reason
    assert all(s.adjusted.standard_error > 0 for s in found.by_subject)
