import pytest

from shannon_lab import PASS, LabError, Watcher, analyze, exclude, lift_exclusion, list_exclusions
from shannon_lab.runtime.entry import Entrant
from tests.support.labs import guess, sit, study, take_part

RULES = """
[[questions]]
key = "native"
prompt = "Is English your first language?"
choices = ["yes", "no"]
required = false
[exclusions]
unfinished = true
min_symbols = 3
min_median_rt_ms = 200
max_focus_losses = 1
max_passed_share = 0.2
answers = { native = ["no"] }
"""


def excluded(db):
    return {(s.session.subject, s.session.number): list(map(str, s.exclusions)) for s in list_exclusions(db)}


def upper(db, **options):
    return analyze(db, models=[], quick=True, **options).conditions[0].estimates["upper"].bits


def test_a_flag_changes_the_estimate_deletes_nothing_and_can_be_lifted(cli, db):
    guess(sit(db, "ann"), "*x*****")
    alone = upper(db)
    guess(sit(db, "[/bob]"), "xz*xz*x***")
    together = upper(db)

    said = cli("exclusions", "add", "[/bob]", "--reason", "on the [b]phone", "--db", db.path)
    assert "by hand: on the [b]phone" in said
    assert upper(db) == alone != together == upper(db, keep_excluded=True)
    assert "[/bob]" in cli("exclusions", "list", "--db", db.path)

    cli("exclusions", "lift", "[/bob]", "--db", db.path)
    assert upper(db) == together
    assert "No session" in cli("exclusions", "list", "--db", db.path)


def test_the_latest_decision_that_covers_a_session_stands(db):
    guess(sit(db, "ann", start=4), "*")
    exclude(db, "ann", "not a native speaker")
    guess(sit(db, "ann", start=20), "*")
    assert set(excluded(db)) == {("ann", 1), ("ann", 2)}
    lift_exclusion(db, "ann", session=1)
    exclude(db, "ann", "fire alarm", session=2)
    assert excluded(db) == {("ann", 2): ["by hand: fire alarm"]}
    lift_exclusion(db, "ann")
    assert excluded(db) == {}


@pytest.mark.parametrize(
    ("decide", "cause"),
    [
        (lambda db: exclude(db, "ann", " "), "needs a reason"),
        (lambda db: exclude(db, "ann", "x" * 500), "200 characters"),
        (lambda db: exclude(db, "anne", "why"), "Did you mean 'ann'"),
        (lambda db: exclude(db, "ann", "why", session=2), "no session 2"),
        (lambda db: lift_exclusion(db, "ann"), "no such flag"),
    ],
)
def test_a_bad_decision_is_refused(db, decide, cause):
    sit(db, "ann")
    with pytest.raises(LabError, match=cause):
        decide(db)
    assert db.run("SELECT * FROM exclusions") == []


def test_each_rule_of_a_study_flags_just_those_who_break_it(db):
    design = study(db, RULES)
    take_part(db, design, "good", rt_ms=200, answers={"questions-after": {"native": "yes"}})
    take_part(db, design, "knew", answers={"knew-0": {"button": "yes"}})
    take_part(db, design, "learner", answers={"questions-after": {"native": "no"}})
    take_part(db, design, "hasty", rt_ms=199)
    take_part(db, design, "quitter", moves=2)
    take_part(db, design, Entrant("trial", pilot=True))
    for name, losses in (("glancer", 1), ("roamer", 2)):
        visit = take_part(db, design, name, moves=1)
        for _ in range(losses):
            visit.note("focus", "lost")
            visit.note("focus", "back after 900 ms")
        take_part(db, design, name)
    visit = take_part(db, design, "passer", moves=1)
    visit.respond(visit.seq, PASS, rt_ms=400)
    take_part(db, design, "passer")

    found = {name: reasons for (name, _), reasons in excluded(db).items()}
    assert found == {
        "knew": ["by rule: knew the text"],
        "learner": ["by rule: answer to the question native"],
        "hasty": ["by rule: median response time under 200 ms"],
        "quitter": ["by rule: did not finish", "by rule: fewer than 3 symbols"],
        "trial": ["pilot"],
        "roamer": ["by rule: focus losses over 1"],
        "passer": ["by rule: gave up on over 20% of the symbols"],
    }
    # The monitor agrees, but gives the unfinished time.
    seats = Watcher(db).refresh().seats
    del found["quitter"]
    assert {s.name: list(s.parts[0].exclusions) for s in seats if s.parts[0].exclusions} == found


def test_a_rule_added_later_leaves_earlier_subjects_alone(db):
    take_part(db, study(db), "early", rt_ms=50)
    take_part(db, study(db, RULES), "late", rt_ms=50)
    assert set(excluded(db)) == {("late", 1)}
