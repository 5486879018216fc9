import contextlib
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shannon_lab as lab
from shannon_lab import PASS, Move
from shannon_lab.runtime.aids import Aid, look_up
from tests.support.playing import new_game


def finish(visit):
    while not visit.view().done:
        visit.respond(visit.seq, Move.guess("e"))
    return visit.sessions[0].record.task


def test_the_same_options_resume_with_the_misses(db):
    visit = lab.join(db, lab.free_play(db, passage="ferry", start=4), "ada")
    for symbol in "lxy":
        visit.respond(visit.seq, Move.guess(symbol), rt_ms=12.5)
    with lab.Database(db.path) as again:
        view = lab.join(again, lab.free_play(again, passage="ferry", start=4), "ada").view()
        assert (view.seq, view.game.lead_in, view.game.recent, view.game.misses) == (3, "The ", "l", "xy")
        assert lab.join(again, lab.free_play(again, passage="ferry", start=4), "bob").seq == 0


def test_a_response_sent_twice_counts_once_and_a_stale_one_is_refused(db):
    design = lab.free_play(db, game="gamble", passage="ferry", start=0)
    first, second = lab.join(db, design, "ada"), lab.join(db, design, "ada")
    outcome = first.respond(0, Move.wager("t", 0.5))
    assert first.respond(0, Move.wager("t", 0.5)) == second.respond(0, Move.wager("t", 0.5)) == outcome
    for seq in (0, 2, -1):
        with pytest.raises(lab.OutOfStepError):
            second.respond(seq, Move.wager("h", 0.5))
    assert first.view() == second.view()
    assert db.value("SELECT count(*) FROM responses") == 1


moves = st.one_of(
    st.builds(Move.guess, st.sampled_from("ab c")),
    st.builds(Move.wager, st.sampled_from("ab c"), st.floats(0, 1)),
    st.builds(Move.spread, st.dictionaries(st.sampled_from("ab "), st.floats(0, 0.6))),
    st.just(PASS),
)


@given(
    st.sampled_from(["guess", "once", "gamble", "spread"]),
    st.booleans(),
    st.lists(moves, min_size=10, max_size=30),
)
def test_replaying_the_log_gives_the_same_view(game, reverse, attempts):
    with tempfile.TemporaryDirectory() as folder, lab.Database.or_empty(Path(folder) / "lab.db") as db:
        passage = lab.Passage("toy", "Ab, ba abba b")
        design = lab.free_play(
            db, game=game, passage=passage, alphabet="symbols:ab_", start=3, symbols=5, reverse=reverse
        )
        visit = lab.join(db, design, "ada")
        for move in attempts:
            with contextlib.suppress(lab.IllegalMoveError, lab.OutOfStepError):
                visit.respond(visit.seq, move)
        assert lab.join(db, design, "ada").view() == visit.view()


@pytest.mark.parametrize("reverse", [False, True])
def test_each_new_game_is_on_unseen_text_and_newcomers_share_the_first(db, reverse):
    design = lab.free_play(db, game="once", symbols=500, reverse=reverse)
    tasks = [finish(lab.join(db, design, "ada")) for _ in range(3)]
    assert [task.passage.name for task in tasks] == ["ferry", "ferry", "bees"]
    earlier, later = sorted(task.spans[0] for task in tasks[:2])
    assert earlier.stop <= later.start
    assert not any(task.practice for task in tasks)
    assert lab.join(db, design, "bob").sessions[0].record.task == tasks[0]


def test_text_that_the_subject_knows_is_practice_and_is_not_analysed(db):
    finish(lab.join(db, lab.free_play(db, game="once", passage="ferry", start=100, symbols=10), "ada"))
    again = finish(lab.join(db, lab.free_play(db, game="once", passage="ferry", start=50, symbols=10), "ada"))
    assert again.practice
    assert [condition.symbols for condition in lab.analyze(db, models=[]).conditions] == [10]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--passage", "ferry", "--start", "1500", "--symbols", "200"), "past its end"),
        (("--passage", "ferry", "--start", "99999"), "past its end"),
        (("--passage", "ferry", "--symbols", "99999"), "past its end"),
        (("--passage", "nowhere.txt"), "no file or passage"),
        (("--language", "ru"), "--passage FILE"),
        (("--context", "some"), "window:N"),
    ],
)
@pytest.mark.parametrize("command", ["play", "simulate"])
def test_bad_options_leave_nothing_behind(cli, tmp_path, command, options, message):
    assert message in cli.refusal(command, *options)
    assert not list(tmp_path.iterdir())


def test_right_to_left_text_is_sent_to_the_browser(cli, tmp_path):
    (tmp_path / "hebrew.txt").write_text("שלום עולם ומלואו " * 9, "utf-8")
    assert "shannon-lab serve" in cli.refusal("play", "--passage", "hebrew.txt", "--language", "he")


@pytest.mark.parametrize("game", ["guess", "once", "gamble", "spread"])
def test_simulated_subjects_differ_are_marked_and_are_never_pooled_with_people(cli, game):
    options = ("--game", game, "--passage", "bees", "--start", 300, "--symbols", 60)
    cli("simulate", *options, "--subjects", 4, "--seed", 1)
    assert "already" in cli("simulate", *options, "--subjects", 4, "--seed", 1)
    with lab.Database("sessions/lab.db") as db:
        visit = lab.join(db, lab.free_play(db, game=game, passage="bees", start=300, symbols=60), "ada")
        visit.respond(0, {"gamble": PASS, "spread": Move.spread({})}.get(game, Move.guess("e")))
    people, simulated = cli.json("analyze", "--model", "none")["conditions"]
    assert (people["simulated"], people["symbols"]) == (False, 1)
    assert (simulated["simulated"], simulated["subjects"], simulated["symbols"]) == (True, 4, 240)
    assert len({next(iter(s["estimates"].values()))["bits"] for s in simulated["by_subject"]}) > 1


def test_the_aids_open_at_the_text_on_show():
    view = new_game("Behold the Quixotic knight", "guess", (13, 20)).view()
    tops = {aid: [entry for entry, _ in look_up(view, aid).entries[:3]] for aid in Aid}
    assert tops[Aid.LETTERS][:2] == [" ", "e"]
    assert tops[Aid.INITIALS][0] == "t"
    assert tops[Aid.WORDS][0] == "the"
    assert {entry[0] for entry in tops[Aid.DIGRAMS]} == {"u"}
    assert set(tops[Aid.TRIGRAMS]) == {"qua", "que", "qui"}
    assert "question" in tops[Aid.DICTIONARY]
    assert look_up(view, Aid.DICTIONARY, "Entro").entries[0][0] == "entropy"


def test_in_reverse_the_dictionary_goes_by_endings():
    view = new_game("Behold the knight", "guess", (5, 14), reverse=True).view()
    table = look_up(view, Aid.DICTIONARY)
    assert (table.query, table.entries[0][0]) == ("ght", "right")
