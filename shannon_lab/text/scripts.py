"""What Unicode knows of scripts: which one a letter is in, and how its letters take marks."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import product

ACCENTED_SCRIPTS = ("LATIN", "CYRILLIC", "GREEK")
"""Here a mark makes another letter. In Hebrew or Arabic it only helps a reader."""
_SAME_SCRIPT = {"HIRAGANA": "CJK", "KATAKANA": "CJK", "IDEOGRAPHIC": "CJK", "MODIFIER": ""}
_VOWEL_SIGNS_START = 0x900  # From Devanagari on, a combining mark is a vowel or tone and not an accent.
_LAST_ALPHABET = 0x1F000
_SAMPLE = 5000


@cache
def script_of(character: str) -> str:
    """The first word of its Unicode name, such as `LATIN`. Characters and kana are `CJK`."""
    plain = unicodedata.normalize("NFKC", character)[0]
    word = re.split("[ -]", unicodedata.name(plain, ""))[0]
    return _SAME_SCRIPT.get(word, word)


def main_script(text: str) -> str | None:
    letters = filter(str.isalpha, text[:: max(1, len(text) // _SAMPLE)])
    counts = Counter(filter(None, map(script_of, letters)))
    for script in {"CJK", "HANGUL"} & counts.keys():
        counts[script] *= 3  # A character stands for about three letters.
    return counts.most_common(1)[0][0] if counts else None


def is_accent(character: str) -> bool:
    return unicodedata.category(character) == "Mn" and ord(character) < _VOWEL_SIGNS_START


def is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


def between(first: int, last: int) -> list[str]:
    return list(map(chr, range(first, last + 1)))


@cache
def whole_script(script: str) -> list[str]:
    """Every small or caseless letter of a script, and every mark that it may take."""
    found = (c for c in between(0, _LAST_ALPHABET) if unicodedata.category(c)[0] in "LM" and not is_accent(c))
    letters = [c for c in found if unicodedata.name(c, "").startswith(f"{script} ")]
    accents = between(0x300, 0x33F) if script in ACCENTED_SCRIPTS else []
    return [c for c in letters if c == c.lower() == unicodedata.normalize("NFKC", c)] + accents


def syllables(letters: Sequence[str]) -> list[str]:
    """The graphemes of a script such as Devanagari or Thai: each letter with a vowel sign, a nasal or tone, or both."""
    import regex

    def of_kind(kinds: str, among: Iterable[str]) -> list[str]:
        pattern = regex.compile("|".join(rf"\p{{InSC={kind}}}" for kind in kinds.split()))
        return list(filter(pattern.fullmatch, among))

    marks = [letter for letter in letters if is_mark(letter[0])]
    if not marks or of_kind("Consonant_Medial Consonant_Subjoined", marks):
        return []  # The stacks of Burmese and Tibetan are too many to list.
    consonants = of_kind("Consonant", letters)
    block = ord(marks[0]) & ~0x7F
    with_nukta = {unicodedata.normalize("NFC", c) for c in between(block, block + 0x7F)}
    consonants += [c for c in with_nukta if len(c) == 2 and c[0] in consonants and c[1] in marks]
    vowels = of_kind("Vowel_Dependent Virama Invisible_Stacker", marks)
    finals = [mark for mark in marks if mark not in vowels + of_kind("Nukta", marks)]
    combined = [*product(consonants, ["", *vowels], ["", *finals])]
    combined += product(of_kind("Vowel_Independent", letters), [""], finals)
    return [unicodedata.normalize("NFC", "".join(parts)) for parts in combined]


def jamo() -> dict[str, str]:
    """Each part that a Korean syllable decomposes into, as the letters on a keyboard. ㄳ is ㄱ and ㅅ."""
    parts = [*between(0x1100, 0x1112), *between(0x1161, 0x1175), *between(0x11A8, 0x11C2)]
    names = {part: unicodedata.name(part).split()[-1].split("-") for part in parts}
    return {part: "".join(unicodedata.lookup(f"HANGUL LETTER {n}") for n in names[part]) for part in parts}


def is_traditional(text: str) -> bool:
    """Whether more of a Chinese text is in Taiwan's common characters than in the mainland's."""
    sample = [c for c in text[:: max(1, len(text) // _SAMPLE)] if c > "\u3400" and c.isalpha()]
    return sum(map(is_common_in_taiwan, sample)) > sum(bool(c.encode("gb2312", "ignore")) for c in sample)


def is_common_in_taiwan(character: str) -> bool:
    """Whether it is among the 5,401 characters that Big5 puts first."""
    return b"" < character.encode("big5", "ignore") < b"\xc9"
