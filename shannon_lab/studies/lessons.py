"""Instructions that teach by doing: the keyboard, what a symbol is, and why honest stakes pay."""

import unicodedata
from collections.abc import Iterator, Mapping
from itertools import accumulate
from operator import mul

from shannon_lab.errors import IllegalMoveError
from shannon_lab.games.game import Game
from shannon_lab.games.task import Rules
from shannon_lab.studies.answers import CANNOT_TYPE, Answers
from shannon_lab.studies.pages import Choice, Page, Question
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.strings import Strings
from shannon_lab.text.units import SPACE, Unit

SYMBOLS = "symbols"
ROUNDS = 10
COINS = 100
# Each try gives the percent chance of being right, and the stakes on offer.
STAKE_TRIES = (
    (70, (30, 50, 70, 90, 99)),
    (30, (10, 30, 50, 70, 90)),
    (80, (40, 60, 80, 90, 99)),
    (40, (10, 20, 40, 60, 90)),
)
RIGHT_BUTTONS = {SYMBOLS: "space"} | {
    f"stakes-{n}": str(chance) for n, (chance, _) in enumerate(STAKE_TRIES, 1)
}
_MOST_KEYS = 16
_FIRST_CHARACTER, _EVERYDAY_CHARACTERS = 0x4E00, "の人大中한국"
_MOVED_KEYS = "qzwyam"  # These change places between QWERTY, AZERTY and QWERTZ.


def onward(strings: Strings) -> tuple[Choice, ...]:
    return (Choice("continue", strings("way.continue")),)


def keys_to_try(alphabet: Alphabet) -> str:
    """The symbols that a keyboard is likeliest to lack."""
    letters = [s for s in alphabet.symbols if len(s) == 1 and unicodedata.category(s)[0] not in "CMZ"]
    unusual = [symbol for symbol in letters if not symbol.isascii()]
    if unusual and ord(unusual[-1]) > _FIRST_CHARACTER:  # Most of these are unknown even to their readers.
        unusual = [symbol for symbol in _EVERYDAY_CHARACTERS if symbol in alphabet] or unusual
    unusual.sort(key=lambda symbol: not unicodedata.decomposition(symbol))
    return "".join((unusual or [key for key in _MOVED_KEYS if key in alphabet] or letters)[:_MOST_KEYS])


def keyboard_page(key: str, alphabet: Alphabet, strings: Strings) -> Page:
    return Page(
        key,
        strings("way.keyboard_title"),
        (strings("way.keyboard"),),
        (*onward(strings), Choice(CANNOT_TYPE, strings("way.keyboard_cannot"))),
        (
            Question(
                "typed", strings("way.keyboard_prompt", symbols=" ".join(keys_to_try(alphabet))), (), False
            ),
        ),
    )


def check_keyboard(given: Mapping[str, str], alphabet: Alphabet, strings: Strings) -> None:
    typed = set(map(alphabet.symbol_for_key, unicodedata.normalize("NFC", given["typed"])))
    missing = [symbol for symbol in keys_to_try(alphabet) if symbol not in typed]
    if missing and given["button"] != CANNOT_TYPE:
        raise IllegalMoveError(strings("way.keyboard_missing", symbols=" ".join(missing)))


def needs_symbols_lesson(rules: Rules) -> bool:
    """Where punctuation is played as a space, which nobody would expect."""
    return rules.game.unit is Unit.SYMBOL and SPACE in rules.alphabet and "," not in rules.alphabet


def needs_stakes_lesson(game: Game) -> bool:
    return game.has_capital and game.unit is Unit.SYMBOL


def symbols_page(strings: Strings) -> Page:
    buttons = tuple(Choice(name, strings(f"way.symbols_{name}")) for name in ("comma", "letter", "space"))
    paragraphs = (strings("way.symbols"), strings("way.symbols_question"))
    return Page(SYMBOLS, strings("way.symbols_title"), paragraphs, buttons)


def check_symbols(given: Mapping[str, str], strings: Strings) -> None:
    if given["button"] != RIGHT_BUTTONS[SYMBOLS]:
        raise IllegalMoveError(strings(f"way.symbols_not_{given['button']}"))


def coins_by_round(chance: int, stake: int) -> list[float]:
    """Coins after each of ten two-way bets, of which just the expected number go well. Both are percents."""
    wins = [(bet * chance + 50) // 100 for bet in range(ROUNDS + 1)]
    factors = (2 * (stake if wins[bet + 1] > wins[bet] else 100 - stake) / 100 for bet in range(ROUNDS))
    return list(accumulate(factors, mul, initial=float(COINS)))[1:]


def stake_pages(answers: Answers, strings: Strings) -> Iterator[Page]:
    """Bet, see what came of it beside every other stake, and go on until a fresh case is staked honestly."""
    for number, (chance, stakes) in enumerate(STAKE_TRIES, 1):
        key = f"stakes-{number}"
        ask = strings("way.stakes_question", chance=chance, wins=chance // 10, coins=COINS)
        yield Page(
            key,
            strings("way.stakes_title"),
            (strings("way.stakes" if number == 1 else "way.stakes_again"), ask),
            tuple(Choice(str(stake), strings("way.percent", number=stake)) for stake in stakes),
        )
        if key not in answers:
            return
        stake = int(answers[key]["button"])
        yield _stake_result(f"{key}-result", chance, stake, stakes, strings)
        if stake == chance and number > 1:
            return


def _stake_result(key: str, chance: int, stake: int, stakes: tuple[int, ...], strings: Strings) -> Page:
    def whole(coins: float) -> str:
        return f"{coins:.0f}" if coins >= 1 else "<1"

    course = " → ".join(map(whole, [COINS, *coins_by_round(chance, stake)]))
    table = "\n".join(
        strings("way.stakes_line", stake=other, coins=whole(coins_by_round(chance, other)[-1]))
        for other in stakes
    )
    verdict = "honest" if stake == chance else "bold" if stake > chance else "timid"
    paragraphs = (
        f"{strings('way.stakes_course', stake=stake)}\n{course}",
        table,
        strings(f"way.stakes_{verdict}", chance=chance),
    )
    return Page(key, strings("way.stakes_result_title"), paragraphs, onward(strings))
