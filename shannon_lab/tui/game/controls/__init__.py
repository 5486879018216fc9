"""The terminal's part for each kind of controls that a game can name."""

from shannon_lab.tui.game.controls import choice, guess, spread, wager, word
from shannon_lab.tui.game.controls.base import Controls

CONTROLS: dict[str, type[Controls]] = {
    "guess": guess.Guess,
    "wager": wager.Wager,
    "spread": spread.Spread,
    "word": word.Word,
    "choice": choice.Choice,
}
