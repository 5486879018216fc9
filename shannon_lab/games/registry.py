"""The games by name, in the order in which they are offered."""

from shannon_lab.errors import LabError, did_you_mean
from shannon_lab.games.cloze import Cloze
from shannon_lab.games.gamble import Gamble
from shannon_lab.games.game import Game
from shannon_lab.games.guess import Guess
from shannon_lab.games.once import Once
from shannon_lab.games.spot import Spot
from shannon_lab.games.spread import Spread

GAMES: dict[str, Game] = {game.name: game for game in (Guess(), Once(), Gamble(), Spread(), Cloze(), Spot())}
DEFAULT_GAME = Guess.name


def game_named(name: str) -> Game:
    if name not in GAMES:
        raise LabError(f"There is no game {name!r}.{did_you_mean(name, GAMES)} Choose {', '.join(GAMES)}.")
    return GAMES[name]
