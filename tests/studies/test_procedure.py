import math

import pytest

import shannon_lab as lab
from shannon_lab.analysis.dataset import load_conditions
from shannon_lab.errors import IllegalMoveError, OutOfStepError, StorageError
from shannon_lab.games.moves import Move
from shannon_lab.runtime.entry import Database, Entrant, join, open_visit
from shannon_lab.store.sessions import finish_session
from shannon_lab.studies.answers import failed_keyboard, knew_text, question_answers
from shannon_lab.studies.lessons import STAKE_TRIES, coins_by_round
from shannon_lab.studies.procedure import paragraphs_of
from shannon_lab.text.strings import PLACEHOLDER, catalogue
from tests.support.studies import BLOCK, CONSENT, consenting, finish, hit, study, to_game, wrong

GAMBLE = BLOCK + 'game = "gamble"\n'
ONLINE = """[online]
recruiter = "prolific"
completion_code = "C&1"
redirect = "https://example.org/done?cc={code}&who={id}"
declined_code = "NO"
"""
DEBRIEF = '[debrief]\ntext = "Why."\n'
WHOLE = f"""break_every = 1
{CONSENT}{DEBRIEF}
[[blocks]]
game = "gamble"
instructions = "Bet."
passages = ["ferry", "bees"]
shuffle = false
symbols = 3
practice = "soup"
practice_symbols = 2
[[questions]]
key = "age"
prompt = "Age?"
before = true
[[questions]]
key = "fun"
prompt = "Fun?"
choices = ["Yes", "No"]
[bonus]
per_bit = 0.1
cap = 9
"""


def test_the_whole_way_in_order_with_practice_left_out_of_analysis_and_bonus(db):
    visit = join(db, study(db, WHOLE))
    assert " ".join(finish(visit)) == (
        "consent instructions keyboard-1 questions-before block-0 symbols stakes-1 stakes-1-result stakes-2 "
        "stakes-2-result bonus soup ready-1 ferry knew-1 break-1 bees knew-2 questions-after debrief"
    )
    [condition] = load_conditions(db)
    assert len(condition.symbols) == 6
    assert f"{0.1 * 6 * math.log2(27 / 2):.2f} GBP" in visit.view().page.paragraphs[1]
    assert question_answers(visit.answers) == {"age": "simulated", "fun": "Yes"}
    assert open_visit(db, visit.token).record.finished_ms


def test_a_visit_resumes_alike_after_every_single_step(db):
    visit = join(db, study(db, WHOLE))
    while not (view := visit.view()).done:
        assert open_visit(db, visit.token).view() == view
        assert open_visit(db, visit.token).record.finished_ms is None
        visit.answer(view.page.key, visit.procedure.attentive_answers(view.page)) if view.page else hit(visit)
    with Database(db.path) as restarted:
        assert open_visit(restarted, visit.token).view() == view


def test_consent_is_recorded_with_its_text(db):
    visit = consenting(db, study(db, CONSENT, BLOCK))
    assert open_visit(db, visit.token).answers["consent"] == {
        "button": "agree",
        "text": "Taking part\n\nWill you?",
    }


@pytest.mark.parametrize("entrant", [Entrant("Ada"), Entrant(external_id="abc123" * 4)])
def test_declining_changes_no_byte_and_works_by_token_alone(db, entrant):
    design, before = study(db, CONSENT, BLOCK, ONLINE), db.path.read_bytes()
    token = join(db, design, entrant).token
    with pytest.raises(OutOfStepError):
        open_visit(db, token).respond(0, Move.guess("a"))
    for button in ("decline", "agree"):  # A late second press does not undo it.
        open_visit(db, token).answer("consent", {"button": button})
    view = open_visit(db, token).view()
    assert (view.done, view.page.key, view.game, view.completion_code) == (True, "declined", None, "NO")
    assert db.path.read_bytes() == before
    assert join(db, design, entrant).view().page.key == "consent"


def test_consent_that_is_rolled_back_can_be_given_again(db):
    token = join(db, study(db, CONSENT, BLOCK)).token
    db.run("BEGIN")
    open_visit(db, token).answer("consent", {"button": "agree"})
    db.run("ROLLBACK")
    open_visit(db, token).answer("consent", {"button": "agree"})
    assert open_visit(db, token).view().page.key == "instructions"


def test_no_code_until_the_last_write_has_succeeded(db):
    visit = consenting(db, study(db, BLOCK, DEBRIEF, ONLINE), Entrant(external_id="abc123" * 4))
    finish(visit, until="debrief")
    db.run("PRAGMA query_only = ON")
    with pytest.raises(StorageError):
        visit.answer("debrief", {"button": "finish"})
    assert "C&1" not in repr(visit.view())
    assert (visit.view().done, visit.view().redirect_url) == (False, None)
    db.run("PRAGMA query_only = OFF")
    visit.answer("debrief", {"button": "finish"})
    assert visit.view().completion_code == "C&1"
    assert visit.view().redirect_url == "https://example.org/done?cc=C%261&who=" + "abc123" * 4


def test_keyboard_check_names_what_is_missing_and_takes_any_spelling(db):
    design = study(db, 'language = "de"', '[[blocks]]\npassages = "wald"')
    visit, other = join(db, design), join(db, design)
    to_game(visit, until="keyboard-1")
    with pytest.raises(IllegalMoveError, match="Missing: ü ß"):
        visit.answer("keyboard-1", {"button": "continue", "typed": "äö u ss"})
    visit.answer("keyboard-1", {"button": "continue", "typed": "Ä o\u0308 üß"})
    to_game(other, until="keyboard-1")
    other.answer("keyboard-1", {"button": "cannot"})
    assert (failed_keyboard(visit.answers), failed_keyboard(other.answers)) == (False, True)


def test_a_wrong_answer_to_the_symbols_lesson_is_explained(db):
    visit = join(db, study(db, BLOCK))
    to_game(visit, until="symbols")
    with pytest.raises(IllegalMoveError, match="punctuation"):
        visit.answer("symbols", {"button": "comma"})
    assert visit.view().page.key == "symbols"


@pytest.mark.parametrize(("chance", "stakes"), STAKE_TRIES)
def test_the_lesson_is_true_the_honest_stake_ends_richest(chance, stakes):
    assert max(range(1, 100), key=lambda stake: coins_by_round(chance, stake)[-1]) == chance
    entropy = -sum(p * math.log2(p) for p in (chance / 100, 1 - chance / 100))
    assert coins_by_round(chance, chance)[-1] == pytest.approx(100 * 2 ** (10 * (1 - entropy)))
    assert chance in stakes


def test_the_stakes_lesson_shows_the_subjects_own_bet_and_goes_on_until_one_is_honest(db):
    visit = join(db, study(db, GAMBLE))
    to_game(visit, until="stakes-1")
    visit.answer("stakes-1", {"button": "90"})
    course, table, verdict = visit.view().page.paragraphs
    assert course.endswith("→ 49")
    assert "Staking 70% ends with 228" in table
    assert "too bold" in verdict
    to_game(visit, until="stakes-2")
    visit.answer("stakes-2", {"button": "10"})
    assert "too timid" in visit.view().page.paragraphs[-1]
    assert to_game(visit) == ["stakes-2-result", "stakes-3", "stakes-3-result"]


def test_knowing_a_text_is_recorded_for_that_session(db):
    visit = join(db, study(db, WHOLE))
    finish(visit, until="knew-2")
    visit.answer("knew-2", {"button": "yes"})
    assert [knew_text(visit.answers, s.record.ordinal) for s in visit.sessions] == [False, False, True]


def test_answers_are_checked_in_the_interfaces_language_and_strings_are_replaced(db):
    visit = join(db, study(db, 'interface = "fr"', WHOLE, '[strings.way]\ncontinue = "Hop {"'))
    to_game(visit, until="questions-before")
    assert visit.view().page.buttons[0].label == "Hop {"
    with pytest.raises(IllegalMoveError, match=r"Merci de répondre\s: Age"):
        visit.answer("questions-before", {"button": "continue", "age": " "})
    with pytest.raises(IllegalMoveError, match="2000 caractères"):
        visit.answer("questions-before", {"button": "continue", "age": "9" * 2001})
    visit.answer("questions-before", {"button": "continue", "age": "3\ud800"})
    assert question_answers(visit.answers) == {"age": "3?"}


@pytest.mark.parametrize("language", ["fr", "es"])
def test_each_language_has_every_string_with_the_same_gaps(language):
    def gaps(texts):
        return {key: set(PLACEHOLDER.findall(text)) for key, text in texts.items() if key.startswith("way.")}

    assert gaps(catalogue(language)) == gaps(catalogue("en"))


def test_wrapped_lines_join_and_lists_stay():
    assert paragraphs_of("One\n  two.\n \n\nYou:\n- may\nstop\n2. go") == (
        "One two.",
        "You:\n- may stop\n2. go",
    )


@pytest.mark.parametrize("game", ["guess", "gamble"])
def test_a_symbol_is_told_after_its_last_allowed_guess(db, game):
    visit = join(db, study(db, BLOCK, f'game = "{game}"\nlimits.guesses_per_symbol = 2'))
    to_game(visit)
    move = Move.guess if game == "guess" else lambda symbol: Move.wager(symbol, 0.5)
    first, second = (visit.respond(seq, move(wrong(visit))) for seq in range(2))
    assert (first.settled, second.settled, second.hit) == (False, True, False)
    assert second.probability == (None if game == "guess" else pytest.approx(0.25 / 25))
    assert len(open_visit(db, visit.token).view().game.played) == 1


@pytest.mark.parametrize("limit", ["minutes = 1", "guesses = 2"])
def test_a_limit_ends_the_passage_once_the_symbol_in_play_is_settled(db, limit):
    visit = join(db, study(db, BLOCK, f"limits.{limit}"))
    assert to_game(visit)[-1] == "ready-0"
    other_window = open_visit(db, visit.token)
    hit(visit, rt_ms=40_000)
    visit.respond(1, Move.guess(wrong(visit)), rt_ms=30_000)
    visit = open_visit(db, visit.token)
    assert visit.view().game.misses
    hit(visit, rt_ms=1)
    other_window.catch_up()
    assert visit.view() == other_window.view() == open_visit(db, visit.token).view()
    assert visit.view().page.key == "knew-0"
    assert open_visit(db, visit.token).sessions[0].record.finished_ms


def test_an_absence_is_taken_off_no_limit_and_reopens_no_passage_that_has_ended(db):
    visit = join(db, study(db, BLOCK, "limits.minutes = 1"))
    to_game(visit)
    hit(visit, rt_ms=600_000)
    assert visit.view().seconds_left == open_visit(db, visit.token).view().seconds_left == 60
    finish_session(db, visit.sessions[0].record.id)  # As version 0.1.0 did, which counted the absence.
    assert open_visit(db, visit.token).view().page.key == "knew-0"


def test_stopped_games_leave_the_closing_pages(db):
    visit = join(db, study(db, WHOLE))
    to_game(visit)
    hit(visit)
    visit.stop_games()
    assert finish(open_visit(db, visit.token)) == ["questions-after", "debrief"]
    assert open_visit(db, visit.token).record.finished_ms


def test_the_stakes_lesson_comes_before_the_first_bet_on_symbols_and_is_reported_only_there(db):
    spot = '[[blocks]]\ngame = "spot"\nhouse = "ppm"\npassages = ["bees"]\nwords = 2\n'
    design = study(db, spot, '[[blocks]]\ngame = "gamble"\npassages = ["ferry"]\nsymbols = 2\n')
    lab.simulate(db, design, subjects=1, seed=1, model="ppm")
    taught = [
        key
        for key, page in design.procedure.steps(design.dealer.deal(1), {})
        if page and page.key == "stakes-1"
    ]
    assert taught == [1]
    conditions = lab.analyze(db, models="none", quick=True).conditions
    assert {c.game: "A lesson" in lab.methods_paragraph(c) for c in conditions} == {
        "spot": False,
        "gamble": True,
    }
