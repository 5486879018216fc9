"""The alphabets that format 1 made, by which a study frozen then is known again."""

import unicodedata

from shannon_lab.text.alphabet import CUSTOM_PREFIX, DERIVED, Alphabet, built_in_alphabets
from shannon_lab.text.scripts import is_accent
from shannon_lab.text.spellings import APOSTROPHES
from shannon_lab.text.units import SPACE


def format_1_alphabet(language: str, choice: str | None, text: str) -> Alphabet:
    """Its derived alphabet is the letters of `text`, which tell a subject something of what is to come."""
    built_in = built_in_alphabets()
    if (choice or language) in built_in:
        return built_in[choice or language]
    casing = Alphabet(DERIVED, language, SPACE, built_in[language].replace if language in built_in else ())
    if choice and choice != DERIVED:
        given = unicodedata.normalize("NFC", choice.removeprefix(CUSTOM_PREFIX)).replace("_", SPACE)
        return Alphabet("custom", language, "".join(dict.fromkeys(given)), casing.replace)
    written = {casing.lower(c) for c in set(unicodedata.normalize("NFC", text)) - set(APOSTROPHES)}
    letters = {c for c in "".join(written) if unicodedata.category(c)[0] in "LM" and not is_accent(c)}
    return Alphabet(DERIVED, language, "".join(sorted(letters)) + SPACE, casing.replace)
