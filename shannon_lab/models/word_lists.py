"""wordfreq's lists, with words spelled as a text spells them."""

import math
import re
from itertools import chain, islice

from shannon_lab.errors import LabError
from shannon_lab.text.alphabet import Alphabet

Bands = list[list[str]]
"""Words in bands of equal frequency: those of band n make up 10 ** (-n / 100) of running text each."""

_LISTED_AS = {"hr": "sh", "bs": "sh", "no": "nb", "tl": "fil"}
_ELIDED = {"fr": "l d qu n s c j m t", "it": "l d c", "ca": "l d s m t n"}
_AFTER_ELISION = re.compile("[aeiouhyàâèéêíîòóôúœ]")
_RAREST_ELISION = 700
_RAREST_MARKED = 650


def bands_for(alphabet: Alphabet) -> Bands:
    """Raises `LabError` where there is no list for the alphabet's language."""
    bands = _bands(alphabet.language)
    if alphabet.language == "de" and "ß" in alphabet:
        # wordfreq writes ß as ss and so cannot tell them apart. Offer both spellings.
        return [[*band, *(word.replace("ss", "ß") for word in band if "ss" in word)] for band in bands]
    if alphabet.language == "el" and "ς" in alphabet:  # Likewise it writes the final sigma as σ.
        return [[word[:-1] + "ς" if word.endswith("σ") else word for word in band] for band in bands]
    if alphabet.language in _ELIDED and "'" not in alphabet:
        return _with_elisions(bands, _ELIDED[alphabet.language].split())
    return bands


def common_letters(language: str, words: int = 5000) -> str:
    """The characters of a language's commonest words."""
    return "".join(islice(chain.from_iterable(_bands(language)), words))


def marked_words(alphabet: Alphabet) -> list[str]:
    """The language's commoner words that have an apostrophe or an accent which the alphabet lacks."""
    try:
        bands = _bands(alphabet.language)[:_RAREST_MARKED]
    except LabError:
        return []
    letters = set(alphabet.characters)
    words = list(chain.from_iterable(bands))
    hosts = list(filter(_AFTER_ELISION.match, words[:20_000]))
    words += [f"{elided}'{host}" for elided in _ELIDED.get(alphabet.language, "").split() for host in hosts]
    return [word for word in words if not letters.issuperset(word) and word.replace("'", "").isalpha()]


def _with_elisions(bands: Bands, elided: list[str]) -> Bands:
    """wordfreq counts `l'homme` as two words, and folding makes it one: `lhomme`.

    Each elided word's frequency is shared among the words that can follow it, in proportion to theirs.
    """
    hosts = [list(filter(_AFTER_ELISION.match, band)) for band in bands[:_RAREST_ELISION]]
    hosts_band = round(-100 * math.log10(sum(len(band) * 10 ** (-n / 100) for n, band in enumerate(hosts))))
    for word in elided:
        own = next(n for n, band in enumerate(bands) if word in band)
        bands[own].remove(word)
        for band, following in zip(bands[own - hosts_band : _RAREST_ELISION], hosts, strict=False):
            band.extend(word + host for host in following)
    return bands


def _bands(language: str) -> Bands:
    import wordfreq

    path = wordfreq.available_languages().get(_LISTED_AS.get(language, language))
    if path is None:
        raise LabError(f"There is no word list for the language {language!r}.")
    return wordfreq.read_cBpack(path)  # Its other readers keep the list in memory for good.
