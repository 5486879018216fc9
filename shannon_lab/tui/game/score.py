"""How the game is going: the heading, the trail of guesses, and the capital with its history."""

import itertools
import math

from textual.content import Content

from shannon_lab.games.commentary import against_house, coins, standing, tally
from shannon_lab.games.stakes import signed
from shannon_lab.games.view import GameView
from shannon_lab.text.display import marked
from shannon_lab.text.strings import Strings
from shannon_lab.text.units import Unit
from shannon_lab.tui.pieces import apart, padded, plain
from shannon_lab.tui.themes import DIFFICULTY_STYLES

_PROGRESS_WIDTH = 16
_LEVELS = " ▁▂▃▄▅▆▇█"
_CHART_ROWS = 3


def heading(view: GameView, part: str, clock: str, strings: Strings, width: int) -> Content:
    details = [
        strings("game.reverse") if view.rules.reverse else "",
        strings("game.practice") if view.practice else "",
        strings("game.snippet", snippet=view.snippet, snippets=view.snippets)
        if view.snippets > 1 and not view.items
        else part,
        clock,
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
    points, bits = view.points, view.capital_bits[-1]
    lead = plain(standing(points[-1], strings), "bold $error" if points[-1] < 0 else "bold $accent")
    if len(points) > 1:
        won = points[-1] - points[-2]
        lead += plain(f"  ▲ {signed(won)}", "$success") if won >= 0 else plain(f"  ▼ {signed(won)}", "$error")
    words = [
        lead,
        plain(f"{strings('game.capital')}  {coins(bits, strings)}", "$secondary"),
        plain(strings("game.doubled", count=math.floor(max(0, bits))), "$secondary"),
    ]
    if view.rules.house:
        words = [
            plain(against_house(view, strings), "bold $error" if bits < 0 else "bold $accent"),
            plain(tally(view, strings), "$secondary"),
            Content(),
        ]
    left = min(width, 42)
    return [padded(line, left) + row for line, row in zip(words, _history(points, width - left), strict=True)]


def _history(points: list[int], width: int) -> list[Content]:
    """The latest leads over par, one column each."""
    shown = points[-width:] if width > 0 else points[-1:]
    lowest = min(shown)
    scale = (_CHART_ROWS * 8 - 1) / max(max(shown) - lowest, 80)
    rows = []
    for floor in range((_CHART_ROWS - 1) * 8, -1, -8):
        cells = [
            (
                _LEVELS[max(0, min(8, 1 + round((lead - lowest) * scale) - floor))],
                "$error" if lead < before else "$primary",
            )
            for before, lead in zip((shown[0], *shown), shown, strict=False)
        ]
        runs = itertools.groupby(cells, key=lambda cell: cell[1])
        rows.append(Content.assemble(*(("".join(mark for mark, _ in run), style) for style, run in runs)))
    return rows


def _cell(text: str, style: str = "") -> Content:
    content = plain(text, style)
    return content.pad_left(3 - content.cell_length)
