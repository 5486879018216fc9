"""A text as a sequence of letters, graphemes or words."""

from hypothesis import given
from hypothesis import strategies as st

from shannon_lab import Alphabet, Database, Move, Passage, alphabet_for, fold
from shannon_lab.games.engine import GameState
from shannon_lab.games.guess import Guess
from shannon_lab.games.task import Rules, Span, Task
from shannon_lab.store.passages import save_passage
from shannon_lab.store.responses import Response, append_responses, response_array
from shannon_lab.store.sessions import Origin, all_sessions, create_session
from shannon_lab.store.studies import save_study
from shannon_lab.store.subjects import Subject, save_subject
from shannon_lab.store.texts import load_segmentation, save_segmentation
from shannon_lab.text.items import Variant
from shannon_lab.text.units import unit_codes, units_of

DIGRAPHS = Alphabet("custom", "cy", ("a", "c", "ch", "d", "dd", "h", "y", " "))


def test_words_are_as_printed():
    words = fold("“Well-known,” she said—don’t pay 12 cafés!", alphabet_for()).words
    assert words.units == ("well known", "she", "said", "dont", "pay", "cafes")
    assert [words.original[at] for at in words.origin] == list("Wssdpc")
    assert (words.printed_before(0, 3), words.joined(1, 3)) == ("“Well-known,” she said—", "she said ")
    assert [words.loses_text(at, at + 1) for at in range(6)] == [False] * 4 + [True, False]
    assert words.positions_in_print(14, 22) == (1, 3)


def test_a_letter_may_take_several_code_points():
    folded = fold("Dydd, a chach", DIGRAPHS)
    assert folded.units == ("d", "y", "dd", " ", "a", " ", "ch", "a", "ch")
    assert DIGRAPHS.encode(folded.text).tolist() == [3, 6, 4, 7, 0, 7, 2, 0, 2]
    assert (folded.printed_before(0, 3), folded.printed_after(6, 7)) == ("Dydd", "ch")


@given(st.lists(st.text(min_size=1, max_size=3)))
def test_units_have_codes_of_their_own(units):
    assert units_of(unit_codes(units).tolist()) == units


@given(st.text("Dydach ,-9\n", max_size=30), st.booleans())
def test_a_stored_segmentation_comes_back_whole(text, as_words):
    passage = Passage("p", text)
    folded = passage.folded(DIGRAPHS).words if as_words else passage.folded(DIGRAPHS)
    with Database.or_empty("absent.db") as db:
        save_passage(db, passage)
        save_segmentation(db, passage, folded)
        db.segmentations.clear()
        loaded = load_segmentation(db, folded.hash)
    assert (loaded.hash, loaded.units, loaded.lossy.tolist()) == (
        folded.hash,
        folded.units,
        folded.lossy.tolist(),
    )


def test_units_that_start_alike_stay_apart_down_to_the_arrays(db):
    passage, subject = Passage("p", "ddach"), Subject("s", "s")
    task = Task(
        Rules(Guess(), DIGRAPHS), passage, (Span(0, 3),), variant=Variant("7", "low", passage, (0, 2))
    )
    save_subject(db, subject)
    record = create_session(db, "u", subject, save_study(db, "study"), task, origin=Origin.PROGRAM)
    state = GameState(task)
    for seq, symbol in enumerate(("d", "dd", "a", "c", "ch")):
        state.advance(outcome := state.judge(Move.guess(symbol)))
        append_responses(db, record.id, seq, [Response(outcome, None, None)])
    with Database(db.path) as again:
        responses = response_array(again)
        assert all_sessions(again)[0].task == task
    assert units_of(responses["symbol"].tolist()) == ["d", "dd", "a", "c", "ch"]
    assert responses["hit"].tolist() == [False, True, True, False, True]
