"""What folding drops from a text or changes in it, and when that is too much."""

import unicodedata
from collections import Counter, defaultdict
from enum import Enum

from shannon_lab.errors import LabError
from shannon_lab.text.alphabet import DERIVED, Alphabet
from shannon_lab.text.display import visible
from shannon_lab.text.folding import check_fit, is_readable, respelled, respellings, strays
from shannon_lab.text.languages import is_listed, written_letters
from shannon_lab.text.scripts import ACCENTED_SCRIPTS, is_mark, main_script
from shannon_lab.text.spellings import APOSTROPHES
from shannon_lab.text.units import SPACE

_MOST_UNASKED, _MOST_LOST, _MOST_DIGITS = 0.1, 0.25, 0.5
_FEW = 5  # So that one name does not refuse a short text.
_EXAMPLES = 6
_LONGEST_SUGGESTION = 100


class Change(Enum):
    LETTERS = "letters outside the alphabet, lost"
    DIGITS = "digits and signs, lost"
    ACCENTS = "accents removed"
    MARKS = "separate marks dropped"
    RESPELLED = "respelled"
    DROPPED = "dropped within words"


def changes(text: str, alphabet: Alphabet) -> dict[Change, Counter[str]]:
    """How often each character or spelling suffered each change. Case and punctuation are not counted."""
    text = unicodedata.normalize("NFC", text)
    found: defaultdict[Change, Counter[str]] = defaultdict(Counter)
    for (written, symbols), count in Counter(respellings(text, alphabet)).items():
        if not symbols:
            found[Change.DROPPED][written] += count
        elif written.lower() != symbols and written != "Σ":
            found[Change.RESPELLED][f"{written.lower()}→{symbols}"] += count
    for character, count in Counter(respelled(text, alphabet)).items():
        if change := _change(character, alphabet):
            found[change[0]][change[1]] += count
    for part, count in Counter(strays(text, alphabet)).items():
        found[Change.MARKS if is_mark(part) else Change.LETTERS][part] += count
    return {change: found[change] for change in Change if change in found}


def _change(character: str, alphabet: Alphabet) -> tuple[Change, str] | None:
    symbols, lower = alphabet.fold_character(character), alphabet.lower(character)
    if symbols is None:
        return (
            ((Change.LETTERS if lower.isalpha() else Change.DIGITS), lower)
            if is_readable(character)
            else None
        )
    if not symbols:
        return Change.MARKS if is_mark(character) else Change.DROPPED, character
    if symbols in (character, lower):
        return None
    lost_marks = _marks(lower) > _marks(symbols)
    return Change.ACCENTS if lost_marks else Change.RESPELLED, f"{lower}→{symbols}"


def _marks(text: str) -> int:
    return sum(map(is_mark, unicodedata.normalize("NFD", text)))


def check_losses(text: str, alphabet: Alphabet, where: str, *, chosen: bool) -> None:
    """Refuse a text to be played of which folding loses much. Unless the alphabet was `chosen`, accents count too."""
    check_fit(text, alphabet, where)
    found = defaultdict(Counter[str], changes(text, alphabet))
    letters = sum(map(str.isalpha, text)) or len(text)
    lost = found[Change.LETTERS]
    if not chosen:
        lost += found[Change.ACCENTS]
    if not chosen and main_script(text) in ACCENTED_SCRIPTS:
        lost += found[Change.MARKS]
    if lost.total() > max(_FEW, letters * (_MOST_LOST if chosen else _MOST_UNASKED)):
        is_named = not chosen and alphabet.name != DERIVED
        raise LabError(
            f"{where}: the alphabet {alphabet.name!r} would lose or change {lost.total() / letters:.0%} of its "
            f"letters: {_examples(lost)}. Name its language with --language, or keep them with --alphabet derived."
            + (f" To accept the loss, use --alphabet {alphabet.name}." if is_named else "")
        )
    digits = found[Change.DIGITS]
    if digits.total() > max(4 * _FEW, _MOST_DIGITS * (letters + digits.total())):
        raise LabError(
            f"{where} is mostly digits and signs, which folding would lose: {_examples(digits)}. "
            "Write them out in words, or use --alphabet ascii."
        )


def folding_report(text: str, alphabet: Alphabet) -> list[str]:
    """A line for each kind of change, with its count and its commonest cases."""
    found = changes(text, alphabet)
    lines = [f"{cases.total():,} {change.value}: {_examples(cases)}" for change, cases in found.items()]
    if SPACE not in alphabet and SPACE in text:
        lines.append("The alphabet has no space, so words run together.")
    script = main_script(text) or ""
    if alphabet.name == DERIVED and alphabet.rule == 1:
        lines.append(
            "This version was frozen with the passages' own letters for its alphabet, which hint at what is to come. "
            "Any edit to the study starts a version with the language's."
        )
    elif alphabet.name == DERIVED and not is_listed(alphabet.language, script):
        letters = sorted({*written_letters(text), *("ʼ" if set(text) & set(APOSTROPHES) else "")})
        lines.append(
            f"No alphabet is known for {alphabet.language!r} in this script, so {len(alphabet):,} symbols are on "
            "offer. State the language's own letters with --alphabet."
            + (f" This text has symbols:{','.join(letters)},_" if len(letters) < _LONGEST_SUGGESTION else "")
        )
    return lines


def _examples(cases: Counter[str]) -> str:
    def shown(case: str) -> str:
        return (
            "◌" + case
            if is_mark(case[0])
            else visible(case)
            if case.isprintable()
            else f"U+{ord(case[0]):04X}"
        )

    listed = ", ".join(f"{shown(case)} ({count:,})" for case, count in cases.most_common(_EXAMPLES))
    return listed + (", …" if len(cases) > _EXAMPLES else "")
