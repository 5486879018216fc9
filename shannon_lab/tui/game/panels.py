"""What the subject chooses from: the symbols left, the stakes, or the spread."""

import math

from textual.content import Content

from shannon_lab.games.commentary import percent
from shannon_lab.games.spread import spread_bet
from shannon_lab.games.stakes import STAKE_KEYS, factor
from shannon_lab.games.view import GameView
from shannon_lab.text.display import marked
from shannon_lab.text.strings import Strings
from shannon_lab.tui.game.entry import Entry
from shannon_lab.tui.pieces import bar, padded, plain

ROWS = {"guess": 3, "once": 2, "gamble": 7, "spread": 7}
_LABEL = 12
_NARROWEST_BAR = 12


def panel(view: GameView, entry: Entry, strings: Strings, width: int) -> list[Content]:
    match view.rules.game.name:
        case "spread":
            return _spread(view, entry, strings, width)
        case "gamble":
            left = _symbols_left(view, strings, width)
            gap = [Content()] * (len(left) - bool(view.misses) == 1)
            return [*_stakes(view, entry, strings, width), *gap, *left]
        case _:
            return _symbols_left(view, strings, width)


def _label(text: str) -> Content:
    return padded(plain(text, "$secondary"), _LABEL)


def _symbols_left(view: GameView, strings: Strings, width: int) -> list[Content]:
    room, symbols = width - _LABEL, view.rules.alphabet.symbols
    # Each symbol keeps its place, so the eye need not search again after a miss.
    left = marked("".join("·" if symbol in view.misses else symbol for symbol in symbols[: 2 * room + 1]))
    if len(left) < room:
        left = " ".join(left)
    if Content(left).cell_length > 2 * room:
        left = strings("game.untried_count", count=f"{len(symbols) - len(view.misses):,}")
    first, second = left[: room // 2 * 2], left[room // 2 * 2 :]
    rows = [
        _label(strings("game.untried")) + plain(first, "bold"),
        *([_label("") + plain(second, "bold")] if second else []),
    ]
    if view.misses:
        rows.append(
            _label(strings("game.misses")) + plain(" ".join(marked("".join(view.misses)))[-room:], "$error")
        )
    return rows


def _stakes(view: GameView, entry: Entry, strings: Strings, width: int) -> list[Content]:
    typed = {"=": entry.exact_share} if entry.exact_share else {}
    # A narrow window shows every other stake; the keys between still work.
    offered = dict(list(STAKE_KEYS.items())[:: 1 if width - _LABEL >= 6 * len(STAKE_KEYS) else 2])
    stakes = offered if entry.exact is None else typed
    cell = min(8, (width - _LABEL) // len(offered))
    payoffs = [view.payoffs(stake) for stake in stakes.values()]

    def row(label: str, cells: list[str], style: str) -> Content:
        text = "".join(text.ljust(cell) for text in cells)
        return _label(strings(label)) + plain(text, style if entry.chosen else "$secondary")

    return [
        row("terminal.key_row", list(stakes), "bold $accent"),
        row("game.stake", [percent(stake) for stake in stakes.values()], "bold"),
        row("game.if_right", [factor(right) for right, _ in payoffs], "$success"),
        row("game.if_wrong", [factor(wrong).replace(",", "") for _, wrong in payoffs], "$error"),
    ]


def _spread(view: GameView, entry: Entry, strings: Strings, width: int) -> list[Content]:
    symbols, rows = view.rules.alphabet.symbols, ROWS["spread"]
    named = entry.spread
    bet = spread_bet(named, symbols)
    all_fit = math.ceil(len(symbols) / rows) * _NARROWEST_BAR <= width
    most = width // _NARROWEST_BAR * (rows - 1)
    shown = symbols if all_fit else "".join(dict.fromkeys([*named, *(entry.chosen or "")]))[-most:]
    rows -= not all_fit
    cell = min(width // max(1, math.ceil(len(shown) / rows)), 36)

    def drawn(symbol: str) -> Content:
        style = "bold $primary" if symbol in named else "$secondary"
        name = plain(marked(symbol), "bold reverse $accent" if symbol == entry.chosen else "bold")
        share = named.get(symbol, bet[symbol])
        figure = f"{percent(share).replace('<0.1', '0'):>5} {bar(share, cell - 9)} "
        return padded(name, 2) + plain(figure, style)

    lines = [Content().join(map(drawn, shown[row::rows])) for row in range(rows)]
    if not all_fit and (other := next((symbol for symbol in symbols if symbol not in named), None)):
        lines.append(plain(f"{strings('game.others')}: {percent(bet[other])}", "$secondary"))
    return lines
