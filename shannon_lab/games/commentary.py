"""The sentences that every face shows about a game: its instructions, and what came of a move."""

import math
from bisect import bisect_right
from functools import lru_cache

from shannon_lab.games.lineups import payoffs
from shannon_lab.games.moves import Outcome
from shannon_lab.games.stakes import factor, signed
from shannon_lab.games.view import GameView
from shannon_lab.text.display import marked, visible
from shannon_lab.text.strings import Strings
from shannon_lab.text.units import SPACE, Unit

DIFFICULTY_LEVELS = 4
_LEVEL_BITS = 0.01
# Powers of ten at which the capital passes the next thing in the strings `game.wealth_N`.
_WEALTH_STEPS = (0, 2, 4, 6, 10, 14, 17, 21, 28, 41, 51, 58, 70, 82)


def instructions(view: GameView, strings: Strings) -> list[str]:
    """What a subject needs to know before the first key, apart from the keys."""
    game, odds = view.rules.game, view.rules.odds
    rules = strings(f"game.{game}_rules", odds=f"{odds:g}", par=percent(game.par(odds) / odds))
    paragraphs = [_task(view, strings), rules]
    return [*paragraphs, strings("game.practice_note")] if view.practice else paragraphs


def _task(view: GameView, strings: Strings) -> str:
    rules = view.rules
    if rules.game.unit is Unit.WORD:
        told = "words.each_told" if view.tells else "words.none_told"
        task = strings("words.task_items" if view.items else "words.task_text")
        return f"{task} {strings(told)}" if rules.game.may_withhold else task
    if any(map(str.isupper, rules.alphabet.symbols)):
        symbols = "game.symbols_as_printed"
    else:
        symbols = "game.symbols_with_space" if SPACE in rules.alphabet else "game.symbols_without_space"
    return f"{strings('words.task_spelled' if view.items else f'game.task_{rules.direction}')} {strings(symbols)}"


def verdict(outcome: Outcome, view: GameView, strings: Strings) -> tuple[bool, str]:
    """Whether a move went well, and a sentence on it. `view` is the game after the move."""
    if not outcome.settled:
        key = "game.wrong_bet" if view.rules.game.has_capital else "game.wrong"
        return False, strings(
            key, symbol=named(outcome.move.symbol or "", strings), left=percent(view.unstaked)
        )
    symbol = named(view.played[-1].symbol, strings, gaps=view.rules.game.unit is Unit.SYMBOL)
    if sentence := view.rules.game.verdict(view.played[-1]):
        good, key = sentence
        return good, strings(
            key,
            word=symbol,
            answer=named(outcome.move.symbol or "", strings, gaps=False),
            factor=factor(outcome.payoff or 1),
        )
    if outcome.probability is not None and outcome.payoff is not None:
        return _payment(outcome, outcome.probability, outcome.payoff, view, strings)
    if not outcome.hit:
        return False, strings("game.told", symbol=symbol)
    key = "game.right_at_once" if outcome.guesses == 1 else "game.right_after"
    return True, strings(key, symbol=symbol, guesses=outcome.guesses)


def tally(view: GameView, strings: Strings) -> str:
    """How many of the units told so far were found at once."""
    at_once = [played.hit and played.guesses == 1 for played in view.played if played.told]
    key = "words.named" if view.rules.game.unit is Unit.WORD else "game.first_guesses"
    return strings(key, count=sum(at_once), done=len(at_once)) if at_once else ""


def _payment(
    outcome: Outcome, share: float, payoff: float, view: GameView, strings: Strings
) -> tuple[bool, str]:
    """Where the share that paid is not the one that the subject gave, the sentence says why."""
    truth, points = view.played[-1].symbol, view.rules.game.points(share, payoff)
    key, given = "game.paid", dict(outcome.move.shares or ()).get(truth)
    if given is not None and percent(given) != percent(share):
        key = "game.paid_after_reserve"
    elif outcome.hit and outcome.guesses > 1:
        key, given = "game.paid_after_misses", outcome.move.amount
    return outcome.hit or points >= 0, strings(
        key,
        symbol=named(truth, strings),
        given=percent(given or 0),
        share=percent(share),
        factor=factor(payoff),
        points=signed(points),
    )


def prospect(view: GameView, stake: float) -> dict[str, str]:
    """What a wager would win and lose, as the values of the strings `game.win` and `game.loss`."""
    payoff, _ = view.payoffs(stake)
    points = view.rules.game.points(view.unstaked * stake, payoff)
    return {"points": signed(points), "factor": factor(payoff), "left": percent(view.unstaked * (1 - stake))}


def standing(points: int, strings: Strings) -> str:
    return strings(
        f"game.par_{'ahead' if points > 0 else 'behind' if points else 'level'}", points=signed(points)
    )


def against_house(view: GameView, strings: Strings) -> str:
    bits = view.capital_bits[-1]
    key = "words.ahead" if bits > _LEVEL_BITS else "words.behind" if bits < -_LEVEL_BITS else "words.level"
    return strings(key, coins=coins(bits, strings))


@lru_cache(maxsize=1024)
def odds_payoffs(odds: float, stake: float) -> tuple[str, str]:
    win, loss = payoffs(odds, stake)
    return factor(win), factor(loss)


def pays(odds: float, stake: float, strings: Strings) -> str:
    """What a stake on a candidate pays, in one line."""
    win, loss = odds_payoffs(odds, stake)
    return strings("words.pays", stake=percent(stake), win=win, loss=loss)


def closing_lines(view: GameView, strings: Strings) -> list[str]:
    """The end of a game on words: a headline, and perhaps more lines."""
    told = [played for played in view.played if played.told]
    counts = {"count": sum(played.hit for played in told), "done": len(told) or len(view.played)}
    if view.rules.house:
        return [
            against_house(view, strings),
            strings("words.result_spotted", **counts),
            strings("words.result_no_luck"),
        ]
    return [strings("words.result_named" if told else "words.result_answered", **counts)]


def named(symbol: str, strings: Strings, *, gaps: bool = True) -> str:
    """In quotes. With `gaps`, spaces are made visible, as they must be among symbols."""
    return f"“{strings('game.space') if symbol == SPACE else marked(symbol) if gaps else visible(symbol)}”"


def percent(share: float) -> str:
    if 0 < share < 0.001:
        return "<0.1%"
    return f"{share * 100:.1f}".removesuffix(".0") + "%" if share < 0.1 or share > 0.99 else f"{share:.0%}"


def coins(capital_bits: float, strings: Strings) -> str:
    """The capital as a number of coins. It soon outgrows a float, so this works from its logarithm."""
    digits = capital_bits * math.log10(2)
    if not -3 < digits < 12:
        exponent = str(math.floor(digits)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
        amount = f"{min(10 ** (digits % 1), 9.9):.1f} × 10{exponent}"
    elif digits >= 6:
        scale, word = (9, "game.billion") if digits >= 9 else (6, "game.million")
        amount = f"{min(10 ** (digits - scale), 999):.3g} {strings(word)}"
    else:
        amount = f"{10**digits:,.0f}".replace(",", " ") if digits >= 1 else f"{10**digits:.2g}"
    return strings("game.coin" if amount == "1" else "game.coins", amount=amount)


def wealth(capital_bits: float, strings: Strings) -> str:
    """Something to measure the capital against."""
    return strings(f"game.wealth_{bisect_right(_WEALTH_STEPS, capital_bits * math.log10(2))}")
