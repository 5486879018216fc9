"""Walker and Amsler's word forms: the word, its kind, and the punctuation round it (Witten and Bell's Table 2)."""

import unicodedata
from dataclasses import dataclass

from shannon_lab.corpus.words import SplitText

KINDS = {
    "L": "lower case, or no case",
    "I": "initial capital",
    "U": "upper case",
    "M": "mixed case",
    "N": "number",
    "P": "punctuation alone",
}
"""The paper leaves mixed case open, so it has a letter of its own here."""


@dataclass(frozen=True, slots=True)
class WordForm:
    word: str
    """In lower case."""
    kind: str
    before: str
    after: str
    count: int


def word_forms(split: SplitText, prefix: str = "") -> list[WordForm]:
    """The forms of every word that starts with `prefix`, by word and then commonest first."""
    words, rules = split.by(1), split.rules
    [wanted] = rules.lowered(unicodedata.normalize("NFC", prefix))
    forms = []
    for written, count in zip(words.types, words.counts.tolist(), strict=True):
        core = written.strip(rules.punctuation)
        [word] = rules.lowered(core or written)
        if word.startswith(wanted):
            before, _, after = written.partition(core or written)
            forms.append(WordForm(word, _kind(core), before, after, count))
    return sorted(forms, key=lambda form: (form.word, -form.count))


def kind_counts(split: SplitText) -> dict[str, int]:
    """The tokens of each kind."""
    words, tokens = split.by(1), dict.fromkeys(KINDS, 0)
    for written, count in zip(words.types, words.counts.tolist(), strict=True):
        tokens[_kind(written.strip(split.rules.punctuation))] += count
    return tokens


def _kind(core: str) -> str:
    if core.islower():
        return "L"
    letters = core if core.isalpha() else "".join(filter(str.isalpha, core))
    if not letters:
        return "N" if core else "P"
    if letters == letters.lower():
        return "L"
    if letters[1:] == letters[1:].lower():
        return "I"
    return "U" if letters.isupper() else "M"
