"""The cloze task (Taylor 1953): type the word that comes next."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from shannon_lab.errors import IllegalMoveError
from shannon_lab.games.game import Belief, Bets, Game, Turn
from shannon_lab.games.moves import Move, MoveKind, Outcome, Played
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.folding import fold_text
from shannon_lab.text.units import SPACE, Unit

LONGEST_ANSWER = 200


class Cloze(Game):
    name = "cloze"
    title = "cloze"
    method = "typed the word that they thought most likely to fill each gap (Taylor, 1953)"
    unit = Unit.WORD
    moves = frozenset({MoveKind.WORD})
    bets = Bets.WORDS
    controls = "word"
    may_withhold = True
    option_keys = ("tell",)
    usual_length = 30
    seconds_a_unit = 5

    def judge(self, turn: Turn, move: Move) -> Outcome:
        typed = move.symbol or ""
        if len(typed) > LONGEST_ANSWER or any(unicodedata.category(c) in ("Cc", "Cs") for c in typed):
            raise IllegalMoveError(f"An answer is one line of {LONGEST_ANSWER} characters at most.")
        if not (is_answer(typed) or (turn.imported and typed)):
            raise IllegalMoveError("An answer needs a letter or a digit.")
        return Outcome(turn.position, move, 1, hit=names(typed, turn.truth, turn.alphabet), settled=True)

    def simulated_moves(self, belief: Belief, candidates: Sequence[str]) -> Iterator[Move]:
        yield Move.word(candidates[int(belief.argmax())])

    def verdict(self, played: Played) -> tuple[bool, str]:
        if not played.told:
            return True, "words.noted"
        return played.hit, "words.right" if played.hit else "words.it_was"

    def mark(self, played: Played) -> str:
        return "✓" if played.hit else "✗"

    def difficulty(self, played: Played) -> int:
        return 0 if played.hit else 2


def is_answer(typed: str) -> bool:
    return any(map(str.isalnum, typed))


def names(typed: str, truth: str, alphabet: Alphabet) -> bool:
    """Whether an answer, as typed, starts with the true word. Spelling is mended later, in the norms."""
    return bool(truth) and (_folded(typed, alphabet) + SPACE).startswith(truth + SPACE)


@lru_cache(maxsize=1 << 16)
def _folded(typed: str, alphabet: Alphabet) -> str:
    """An import meets thousands of answers, most of them plain words that need no more than lower case."""
    is_plain = typed.isascii() and typed.isalpha() and not (alphabet.spellings or alphabet.replace)
    if is_plain and "A" not in alphabet and not (lower := typed.lower()).strip(alphabet.characters):
        return lower
    return fold_text(typed, alphabet)
