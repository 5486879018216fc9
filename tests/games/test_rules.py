import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shannon_lab.errors import IllegalMoveError, RepeatedGuessError
from shannon_lab.games.commentary import coins, wealth
from shannon_lab.games.moves import PASS, Move, MoveKind
from shannon_lab.games.spread import spread_bet
from shannon_lab.games.stakes import STAKE_KEYS, factor
from shannon_lab.games.task import Span
from shannon_lab.studies.spans import clean_span
from shannon_lab.text.alphabet import alphabet_for
from shannon_lab.text.folding import fold
from shannon_lab.text.strings import Strings
from tests.support.playing import new_game, play

SMALL = "symbols:abcd"
stakes = st.sampled_from(list(STAKE_KEYS.values()))


def guesses(symbols):
    return map(Move.guess, symbols)


def test_guess_until_right():
    game = new_game("the cat")
    outcome = play(game, *guesses("aet"))
    assert (outcome.guesses, outcome.hit, game.position) == (3, True, 1)
    play(game, *guesses("ab"))
    with pytest.raises(RepeatedGuessError):
        game.judge(Move.guess("a"))
    assert game.view().misses == "ab"
    assert play(game, Move.guess("h")).guesses == 3


def test_once_tells_the_symbol_and_gives_the_reduced_text():
    forward, reverse = new_game("the cat", "once"), new_game("the cat", "once", reverse=True)
    play(forward, *guesses("tha dat"))
    play(reverse, *guesses("tad aht"))
    assert forward.view().reduced_text == reverse.view().reduced_text == "--e-c--"
    assert forward.done


def test_a_wager_is_a_share_of_what_is_left():
    game = new_game("the", "gamble")
    play(game, Move.wager("a", 0.5), Move.wager("e", 0.2))
    assert game.view().payoffs(0.3) == pytest.approx((27 * 0.4 * 0.3, 27 * 0.4 * 0.7 / 24))
    assert play(game, Move.wager("t", 0.3)).probability == pytest.approx(0.5 * 0.8 * 0.3)
    assert play(game, Move.wager("a", 0.9), PASS).probability == pytest.approx(0.1 / 26)
    assert game.view().capital_bits[-1] == pytest.approx(math.log2(27 * 0.12 * 27 * 0.1 / 26))


def test_the_last_symbol_left_gets_the_rest():
    outcome = play(new_game("d", "gamble", alphabet=SMALL), *(Move.wager(s, 0.5) for s in "abc"))
    assert (outcome.settled, outcome.probability) == (True, 0.125)


@given(st.permutations("abcd"), st.lists(stakes, min_size=3, max_size=3), st.integers(0, 3))
def test_any_way_of_gambling_bets_exactly_the_whole_capital(order, amounts, patience):
    moves = [*map(Move.wager, order[:patience], amounts), PASS]
    total = 0
    for truth in "abcd":
        game = new_game(truth, "gamble", alphabet=SMALL)
        total += next(o for move in moves if (o := play(game, move)).settled).probability
    assert total == pytest.approx(1)


@given(st.dictionaries(st.sampled_from("abcd"), st.floats(0, 0.25)))
def test_a_spread_bets_the_whole_capital_and_ruins_nobody(shares):
    bet = spread_bet(shares, "abcd")
    assert sum(bet.values()) == pytest.approx(1)
    assert min(bet.values()) > 0


def test_a_spread_keeps_one_percent_in_reserve():
    game = new_game("aab", "spread")
    assert play(game, Move.spread({})).probability == pytest.approx(1 / 27)
    assert play(game, Move.spread({"a": 0.5})).probability == pytest.approx(0.495 + 0.01 / 27)
    assert play(game, Move.spread({"a": 1})).probability == pytest.approx(0.01 / 27)


@pytest.mark.parametrize(
    ("game", "move"),
    [
        *(("gamble", Move.wager("a", stake)) for stake in (0, 1, 1.5, -0.1, math.nan, None)),
        *(
            ("spread", Move.spread(shares))
            for shares in ({"a": 0.7, "b": 0.7}, {"a": -1}, {"a": math.nan}, {"1": 0.1})
        ),
        ("spread", Move(MoveKind.SPREAD, shares=(("a", 0.5), ("a", 0.5)))),
        *(("guess", Move.guess(symbol)) for symbol in ("", "ab", "7", None)),
        ("guess", PASS),
        ("guess", Move(MoveKind.RANK, amount=1)),
        ("gamble", Move(MoveKind.PROBABILITY, amount=1)),
        ("once", Move.wager("a", 0.5)),
    ],
)
def test_illegal_moves(game, move):
    with pytest.raises(IllegalMoveError):
        new_game("the cat", game).judge(move)


@pytest.mark.parametrize(
    ("context", "reverse", "lead_in", "recent"),
    [
        ("all", False, "One, Two; Three ", "fo"),
        ("all folded", False, "one two three ", "fo"),
        ("window:5", False, "ee ", "fo"),
        ("window:1", False, "", "o"),
        ("snippet:0", False, "", "fo"),
        ("snippet:6", False, "Three ", "fo"),
        ("all", True, " Five, six.", "ur"),
        ("window:5", True, " Fi", "ur"),
    ],
)
def test_context_rules(context, reverse, lead_in, recent):
    game = new_game("One, Two; Three: Four! Five, six.", "once", (14, 18), context=context, reverse=reverse)
    play(game, *guesses("zz"))
    assert (game.view().lead_in, game.view().recent) == (lead_in, recent)


def test_snippets_follow_one_another():
    game = new_game("one two three", "once", (8, 10), (0, 2), context="snippet:0")
    play(game, *guesses("zzz"))
    view = game.view()
    assert (view.snippet, view.recent) == (2, "o")
    assert [[p.symbol for p in run] for run in view.snippets_played] == [["t", "h"], ["o"]]


@given(
    st.text("ab, '", min_size=8, max_size=8),
    st.sampled_from(["guess", "once", "gamble", "spread"]),
    st.sampled_from(["all", "all folded", "window:4", "snippet:2"]),
    st.booleans(),
)
def test_a_view_is_the_same_whatever_the_unrevealed_text(hidden, name, context, reverse):
    def view(unrevealed):
        text = f"zzzzzz{unrevealed}Known, text" if reverse else f"Known, text{unrevealed}zzzzzz"
        size = len(fold(text, alphabet_for("en")))
        span = (size - 14, size - 10) if reverse else (10, 14)
        return new_game(text, name, span, context=context, reverse=reverse).view()

    assert view(hidden) == view("plain")


@pytest.mark.parametrize("reverse", [False, True])
def test_a_chosen_span_starts_a_word_and_avoids_lost_numbers(reverse):
    text = "it was 1951 then " * 20 + "but here is a clean stretch of plain words " + "and 7 more " * 20
    folded = fold(text, alphabet_for("en"))
    start, stop = clean_span(folded, 30, Span(0, len(folded)), reverse=reverse)
    assert folded.text[start:stop] in "then but here is a clean stretch of plain words and"
    assert folded.text[stop if reverse else start - 1] == " "
    assert clean_span(folded, 80, Span(0, len(folded)), reverse=reverse) is None


@pytest.mark.parametrize(
    ("bits", "amount", "measure"),
    [
        (0, "1 coin", "a handful"),
        (-2, "0.25 coins", "less than you started with"),
        (12, "4 096 coins", "a purse full"),
        (34, "17.2 billion coins", "more than there are people on Earth"),
        (5000, "1.4 × 10¹⁵⁰⁵ coins", "more than the atoms in the universe"),
    ],
)
def test_capital_in_words(bits, amount, measure):
    assert (coins(bits, Strings()).replace("\u202f", " "), wealth(bits, Strings())) == (amount, measure)


def test_changes_of_capital():
    assert [factor(gain) for gain in (26.73, 2.7, 0.52, 0.0104)] == ["×27", "×2.7", "×0.52", "×0.01"]
