"""What a face may know of a game. Nothing here holds unrevealed text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby

from shannon_lab.games.gamble import wager_share
from shannon_lab.games.lineups import Candidate
from shannon_lab.games.moves import Played
from shannon_lab.games.task import Rules
from shannon_lab.text.units import SPACE, Unit


@dataclass(frozen=True)
class GameView:
    rules: Rules
    aids: bool
    practice: bool
    lead_in: str
    """The given text on show. It comes before `recent`, or after it in reverse play."""
    recent: str
    """The played text on show, in reading order."""
    after: str
    """What follows an item's blank."""
    played: tuple[Played, ...]
    """Every symbol told so far, in play order."""
    items: bool
    """Whether a sheet's items are played. `progress` and `length` then count items, so as to hint at no word."""
    tells: bool
    """Whether the unit now asked will be told."""
    progress: int
    length: int
    """Units in the whole session."""
    snippet: int
    """Which of the session's spans is being played, from 1."""
    snippets: int
    candidates: tuple[Candidate, ...]
    """What the subject chooses among, in a game with a house."""
    misses: Sequence[str]
    unstaked: float
    """The share of the capital not yet lost on this symbol."""
    capital_bits: tuple[float, ...]
    """Log2 of the capital at the start and after each symbol."""
    done: bool

    def payoffs(self, stake: float) -> tuple[float, float]:
        """What a wager multiplies the capital by if it is right, and if it is wrong and the rest is spread evenly."""
        odds, untried = self.rules.odds, len(self.rules.alphabet) - len(self.misses)
        win, loss = (wager_share(stake, self.unstaked, untried, hit=hit) for hit in (True, False))
        return odds * win, odds * loss

    @property
    def points(self) -> list[int]:
        """The lead over par, at the start and after each bet."""
        won = (self.rules.game.points(played.probability, played.payoff) for played in self.played)
        return list(accumulate(won, initial=0))

    @property
    def snippets_played(self) -> list[list[Played]]:
        """The runs of neighbouring symbols told so far, each in reading order."""
        step = -1 if self.rules.reverse else 1
        runs = groupby((played for played in self.played if played.told), key=lambda played: played.snippet)
        return [list(run)[::step] for _, run in runs]

    @property
    def graded_snippets(self) -> list[list[tuple[str, int]]]:
        """The same runs as text, each unit with how hard it was."""
        game = self.rules.game
        gap = SPACE * (game.unit is Unit.WORD)
        return [[(p.symbol + gap, game.difficulty(p)) for p in snippet] for snippet in self.snippets_played]

    @property
    def reduced_text(self) -> str:
        """Shannon's reduced text in reading order: a dash for each symbol found at the first guess."""
        marks = ["-" if p.hit and p.guesses == 1 else p.symbol for p in self.played]
        return "".join(marks[::-1] if self.rules.reverse else marks)
