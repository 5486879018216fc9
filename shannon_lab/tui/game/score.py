"""How the game is going: the heading, the trail of guesses, and the capital with its history."""

import itertools
import math

from textual.content import Content

from shannon_lab.games.commentary import coins, tally, wealth
from shannon_lab.games.stakes import factor
from shannon_lab.games.view import GameView
from shannon_lab.text.display import marked
from shannon_lab.text.strings import Strings
from shannon_lab.text.units import Unit
from shannon_lab.tui.pieces import apart, padded, plain
from shannon_lab.tui.themes import DIFFICULTY_STYLES

_PROGRESS_WIDTH = 16
_LEVELS = " ▁▂▃▄▅▆▇█"
_CHART_ROWS = 3


def heading(view: GameView, part: str, strings: Strings, width: int) -> Content:
    details = [
        strings("game.reverse") if view.rules.reverse else "",
        strings("game.practice") if view.practice else "",
        strings("game.snippet", snippet=view.snippet, snippets=view.snippets)
        if view.snippets > 1 and not view.items
        else part,
    ]
    title = plain(strings(f"game.{view.rules.game}"), "bold") + plain(
        "".join(f" · {d}" for d in details if d)
    )
    filled = view.progress * _PROGRESS_WIDTH // view.length
    progress = Content.assemble(
        ("━" * filled, "$primary"),
        ("┄" * (_PROGRESS_WIDTH - filled), "$secondary"),
        plain(" " + strings("game.progress", done=view.progress, length=view.length)),
    )
    return apart(title, progress, width)


def guess_trail(view: GameView, strings: Strings, width: int) -> list[Content]:
    """The latest symbols with the number of guesses under each, as Shannon printed them."""
    game, step = view.rules.game, -1 if view.rules.reverse else 1
    latest = view.played[-(width // 3) :][::step] if game.unit is Unit.SYMBOL else ()
    symbols = Content().join(_cell(marked(p.symbol)) for p in latest)
    marks = Content().join(_cell(game.mark(p), DIFFICULTY_STYLES[game.difficulty(p)]) for p in latest)
    at_once = [p.hit and p.guesses == 1 for p in view.played]
    streak = len(list(itertools.takewhile(bool, reversed(at_once))))
    cheer = strings("game.streak", count=streak) if streak >= 3 else ""
    return [
        symbols,
        marks,
        apart(plain(tally(view, strings), "$secondary"), plain(cheer, "bold $success"), width),
    ]


def capital(view: GameView, strings: Strings, width: int) -> list[Content]:
    bits, gain = view.capital_bits[-1], view.played[-1].payoff if view.played else None
    amount = plain(f"{strings('game.capital')}  ") + plain(coins(bits, strings), "bold $accent")
    if gain is not None:
        amount += (
            plain(f"  ▲ {factor(gain)}", "$success") if gain >= 1 else plain(f"  ▼ {factor(gain)}", "$error")
        )
    words = [
        amount,
        plain(wealth(bits, strings) if view.played else ""),
        plain(strings("game.doubled", count=max(0, math.floor(bits))), "$secondary"),
    ]
    left = min(width, 42)
    return [
        padded(line, left) + row
        for line, row in zip(words, _history(view.capital_bits, width - left), strict=True)
    ]


def _history(capital_bits: tuple[float, ...], width: int) -> list[Content]:
    """The latest capitals on a log scale, one column each."""
    shown = capital_bits[-width:] if width > 0 else capital_bits[-1:]
    lowest = min(shown)
    scale = (_CHART_ROWS * 8 - 1) / max(max(shown) - lowest, 12)
    rows = []
    for floor in range((_CHART_ROWS - 1) * 8, -1, -8):
        cells = [
            (
                _LEVELS[max(0, min(8, 1 + round((bits - lowest) * scale) - floor))],
                "$error" if bits < before else "$primary",
            )
            for before, bits in zip((shown[0], *shown), shown, strict=False)
        ]
        runs = itertools.groupby(cells, key=lambda cell: cell[1])
        rows.append(Content.assemble(*(("".join(mark for mark, _ in run), style) for style, run in runs)))
    return rows


def _cell(text: str, style: str = "") -> Content:
    content = plain(text, style)
    return content.pad_left(3 - content.cell_length)
