"""The rules of the four games. Terminal, browser, simulation and import all play through `Game`."""

import math
from functools import lru_cache

from shannon_lab.errors import IllegalMoveError, RepeatedGuessError
from shannon_lab.games.moves import Move, MoveKind, Outcome
from shannon_lab.games.stakes import HIGHEST_STAKE, LOWEST_STAKE, spread_bet
from shannon_lab.games.task import GameName, Span, Task
from shannon_lab.games.view import GameView, Played

_LIVE_MOVES = {
    GameName.GUESS: {MoveKind.GUESS, MoveKind.PASS},
    GameName.ONCE: {MoveKind.GUESS},
    GameName.GAMBLE: {MoveKind.WAGER, MoveKind.PASS},
    GameName.SPREAD: {MoveKind.SPREAD},
}
_IMPORTED_MOVES = {
    GameName.GUESS: {MoveKind.RANK},
    GameName.ONCE: set(),
    GameName.GAMBLE: {MoveKind.PROBABILITY},
    GameName.SPREAD: {MoveKind.PROBABILITY},
}

# Subjects on one passage share one copy of a long lead-in.
_shown = lru_cache(maxsize=64)(Task.shown)


class Game:
    """The state of one session.

    `judge` changes nothing, so that a move can be committed before `advance` lets the subject see its result.
    """

    def __init__(self, task: Task, *, imported: bool = False) -> None:
        self.task = task
        self.played: list[Played] = []
        self.misses = ""
        self._imported = imported
        game = task.rules.game
        self._allowed = _LIVE_MOVES[game] | (_IMPORTED_MOVES[game] if imported else set())
        self._text = task.folded.text
        self._size = len(task.rules.alphabet)
        self._unstaked = 1.0
        self._capital_bits = [0.0]
        self._span_number = 0
        self._positions = task.positions(task.spans[0])
        self._step = 0

    @property
    def done(self) -> bool:
        return self._step == len(self._positions)

    @property
    def position(self) -> int:
        """The position being asked."""
        return self._positions[self._step]

    @property
    def span(self) -> Span:
        return self.task.spans[self._span_number]

    def judge(self, move: Move) -> Outcome:
        """What `move` would come to. Raises `IllegalMoveError` for one that the rules refuse."""
        if self.done:
            raise IllegalMoveError("This session is over.")
        if move.kind not in self._allowed:
            raise IllegalMoveError(f"The {self.task.rules.game} game takes no {move.kind}.")
        position, game = self.position, self.task.rules.game
        truth, tried = self._text[position], len(self.misses)
        match move.kind:
            case MoveKind.GUESS:
                hit = self._untried(move.symbol) == truth
                return Outcome(position, move, tried + 1, hit, hit or game is GameName.ONCE, None)
            case MoveKind.WAGER:
                hit, stake = self._untried(move.symbol) == truth, self._stake(move.amount)
                others = self._size - tried - 1
                share = self._unstaked * (stake if hit else (1 - stake) / others)
                return Outcome(position, move, tried + 1, hit, hit or others == 1, share)
            case MoveKind.PASS if game is GameName.GAMBLE:
                return Outcome(position, move, tried, False, True, self._unstaked / (self._size - tried))
            case MoveKind.PASS:
                if not tried:
                    raise IllegalMoveError("Make at least one guess before giving up on a symbol.")
                return Outcome(position, move, tried, False, True, None)
            case MoveKind.SPREAD:
                shares = {self._untried(symbol): share for symbol, share in move.shares or ()}
                if len(shares) < len(move.shares or ()):
                    raise IllegalMoveError("A spread names each symbol once at most.")
                share = spread_bet(shares, self.task.rules.alphabet.symbols)[truth]
                return Outcome(position, move, 0, False, True, share)
            case MoveKind.RANK:
                if move.amount is None or tried or not 1 <= move.amount <= self._size:
                    raise IllegalMoveError(f"A rank lies between 1 and {self._size}, the alphabet's size.")
                return Outcome(position, move, int(move.amount), True, True, None)
            case MoveKind.PROBABILITY:
                if move.amount is None or tried or not 0 <= move.amount <= 1:
                    raise IllegalMoveError("A probability lies between 0 and 1.")
                return Outcome(position, move, 0, False, True, move.amount)

    def advance(self, outcome: Outcome) -> None:
        """Take a judged move into the state."""
        self.skip_to(outcome.position)
        if not outcome.settled:
            self.misses += outcome.move.symbol or ""
            self._unstaked *= 1 - (outcome.move.amount or 0)
            return
        position, _, guesses, hit, _, probability = outcome
        self.played.append(Played(position, self._text[position], guesses, hit, probability))
        if probability is not None:
            gain = math.log2(self._size * probability) if probability else -math.inf
            self._capital_bits.append(self._capital_bits[-1] + gain)
        self._move_to(self._step + 1)

    def skip_to(self, position: int) -> None:
        """Go on to a later position, as imported logs do, leaving the present one as it stands."""
        while not self.done and position != self.position:
            ahead = position in self._positions[self._step :]
            self._move_to(self._positions.index(position) if ahead else len(self._positions))

    def view(self) -> GameView:
        task, span = self.task, self.span
        step = -1 if task.rules.reverse else 1
        seen = task.seen(span, self._positions[0] + step * self._step)
        if task.rules.reverse:
            edge = min(span.stop, seen.stop)
            given, recent = Span(edge, seen.stop), self._text[seen.start : edge]
        else:
            edge = max(span.start, seen.start)
            given, recent = Span(seen.start, edge), self._text[edge : seen.stop]
        return GameView(
            rules=task.rules,
            aids=task.aids,
            practice=task.practice,
            lead_in=_shown(task, given),
            recent=recent,
            played=tuple(self.played),
            length=task.length,
            snippet=self._span_number + 1,
            snippets=len(task.spans),
            misses=self.misses,
            unstaked=self._unstaked,
            capital_bits=tuple(self._capital_bits),
            done=self.done,
        )

    def _move_to(self, step: int) -> None:
        self.misses, self._unstaked, self._step = "", 1.0, step
        if self.done and self._span_number + 1 < len(self.task.spans):
            self._span_number += 1
            self._positions, self._step = self.task.positions(self.span), 0

    def _untried(self, symbol: str | None) -> str:
        if symbol is None or symbol not in self.task.rules.alphabet:
            raise IllegalMoveError(f"{symbol!r} is not in the alphabet {self.task.rules.alphabet.name!r}.")
        if symbol in self.misses:
            raise RepeatedGuessError(f"{symbol!r} has already been tried here.")
        return symbol

    def _stake(self, amount: float | None) -> float:
        lowest, highest = (0, 1) if self._imported else (LOWEST_STAKE, HIGHEST_STAKE)
        if amount is None or not lowest <= amount <= highest:
            raise IllegalMoveError(
                f"A stake is a share of what is left, from {lowest} to {highest}, not {amount}."
            )
        return amount
