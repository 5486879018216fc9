"""One session's way through its task. Terminal, browser, simulation and import all play through it."""

import math
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

from shannon_lab.errors import IllegalMoveError
from shannon_lab.games.game import Turn
from shannon_lab.games.lineups import Lineup
from shannon_lab.games.moves import SKIP, Move, Outcome, Played
from shannon_lab.games.task import Span, Task
from shannon_lab.games.view import GameView
from shannon_lab.text.units import compact


class Skip(NamedTuple):
    task_number: int
    seq: int
    outcome: Outcome


class GameState:
    """Where one session stands.

    `judge` changes nothing, so that a move can be committed before `advance` lets the subject see its result.
    Several tasks are items under the same rules, which the subject meets as one game.
    """

    def __init__(self, *tasks: Task, imported: bool = False) -> None:
        self.tasks = tasks
        self.played: list[Played] = []
        self.misses: tuple[str, ...] = ()
        self._imported = imported
        self._game = game = tasks[0].rules.game
        self._allowed = game.moves | game.imported_moves if imported else game.moves
        self._unstaked = 1.0
        self._capital_bits = [0.0]
        self._spans = [(number, span) for number, task in enumerate(tasks) for span in task.spans]
        self._passed = 0
        self._open_span(0)
        self._move_to(0)

    @property
    def done(self) -> bool:
        return self._step == len(self._positions)

    @property
    def position(self) -> int:
        """The position being asked."""
        return self._positions[self._step]

    @property
    def span(self) -> Span:
        return self._spans[self._span_number][1]

    @property
    def lineup(self) -> Lineup | None:
        lineups = self.task.lineups
        return lineups.at[self.position] if lineups and self._step < len(self._positions) else None

    @property
    def asks_more(self) -> bool:
        """Whether the subject will be shown another unit after the present one."""
        if self.task.lineups:
            return any(lineup.has_choice for _, _, lineup in islice(self._lineups, self._passed + 1, None))
        return self._span_number + 1 < len(self._spans) or self._step + 1 < len(self._positions)

    def skips(self) -> list[Skip]:
        """The lineups with no choice to log with the present move: those after it, and any that open the game."""
        following = takewhile(
            lambda entry: not entry[2].has_choice, islice(self._lineups, self._passed + 1, None)
        )
        opening = [] if self.played else self._lineups[: self._passed]
        return [
            Skip(number, seq, Outcome(lineup.position, SKIP, 0, False, True, 1.0, 1.0))
            for number, seq, lineup in (*opening, *following)
        ]

    @cached_property
    def _lineups(self) -> list[tuple[int, int, Lineup]]:
        return [
            (number, seq, lineup)
            for number, task in enumerate(self.tasks)
            for seq, lineup in enumerate(task.lineups.questions if task.lineups else ())
        ]

    def judge(self, move: Move) -> Outcome:
        """What `move` would come to. Raises `IllegalMoveError` for one that the rules refuse."""
        if self.done:
            raise IllegalMoveError("This session is over.")
        if move.kind not in self._allowed:
            raise IllegalMoveError(f"The {self._game} game takes no {move.kind}.")
        position, alphabet = self.position, self.task.rules.alphabet
        turn = Turn(
            position,
            self._units[position],
            alphabet,
            self.misses,
            self._unstaked,
            self._imported,
            self.lineup,
        )
        return self._game.judge(turn, move)

    def advance(self, outcome: Outcome) -> None:
        """Take a judged move into the state."""
        position, move, guesses, hit, settled, probability, payoff = outcome
        self.skip_to(position)
        if not settled:
            self.misses += (move.symbol or "",)
            self._unstaked *= 1 - (move.amount or 0)
            return
        told, snippet = self.task.tells, self._span_number + 1
        truth = lineup.texts[lineup.truth] if (lineup := self.lineup) else self._units[position]
        shown = truth if told else move.symbol or ""
        self.played.append(Played(position, shown, guesses, hit and told, probability, payoff, snippet, told))
        if payoff is not None:
            self._capital_bits.append(self._capital_bits[-1] + (math.log2(payoff) if payoff else -math.inf))
        self._passed += 1
        self._move_to(self._step + 1)

    def skip_to(self, position: int) -> None:
        """Go on to a later position, as imported logs do, leaving the present one as it stands."""
        while not self.done and position != self.position:
            ahead = position in self._positions[self._step :]
            self._move_to(self._positions.index(position) if ahead else len(self._positions))

    def view(self) -> GameView:
        task, span = self.task, self.span
        step = -1 if task.rules.reverse else 1
        ahead = step * self._step * task.rules.stride * task.tells
        seen = task.seen(span, min(self._positions[0] + ahead, span.stop))
        if task.rules.reverse:
            edge = min(span.stop, seen.stop)
            given, recent = Span(edge, seen.stop), Span(seen.start, edge)
        else:
            edge = max(span.start, seen.start)
            given, recent = Span(seen.start, edge), Span(edge, seen.stop)
        return GameView(
            rules=task.rules,
            aids=task.aids,
            practice=task.practice,
            lead_in=task.shown(given),
            recent=task.as_played(recent),
            after=task.after,
            played=tuple(self.played),
            items=task.variant is not None,
            tells=task.tells,
            progress=self.task_number + (self._step == len(self._positions))
            if task.variant
            else self._passed,
            length=len(self.tasks) if task.variant else len(task.places),
            snippet=self._span_number + 1,
            snippets=len(self._spans),
            candidates=lineup.candidates if (lineup := self.lineup) else (),
            misses=compact(self.misses),
            unstaked=self._unstaked,
            capital_bits=tuple(self._capital_bits),
            done=self.done,
        )

    def _move_to(self, step: int) -> None:
        self.misses, self._unstaked, self._step = (), 1.0, step
        while True:
            if self._step == len(self._positions) and self._span_number + 1 < len(self._spans):
                self._open_span(self._span_number + 1)
            if self._imported or (lineup := self.lineup) is None or lineup.has_choice:
                return
            self._step, self._passed = self._step + 1, self._passed + 1

    def _open_span(self, number: int) -> None:
        self._span_number, self.task_number = number, self._spans[number][0]
        self.task = self.tasks[self.task_number]
        self._units = self.task.folded.units
        self._positions, self._step = self.task.positions(self.span), 0
