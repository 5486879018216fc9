"""wordfreq's lists, with words spelled as a text spells them."""

import gzip
import math
import re
from itertools import chain, islice, product

from shannon_lab.errors import LabError
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.languages import usual_code
from shannon_lab.text.scripts import is_common_in_taiwan

Bands = list[list[str]]
"""Words in bands of equal frequency: those of band n make up 10 ** (-n / 100) of running text each."""

_FURTHEST_LANGUAGE = 10  # In CLDR's distances: Croatian is 9 from Serbo-Croatian, and Welsh 24 from English.
_ELIDED = {"fr": "l d qu n s c j m t", "it": "l d c", "ca": "l d s m t n"}
_AFTER_ELISION = re.compile("[aeiouhyàâèéêíîòóôúœ]")
_MOST_SPELLINGS = 8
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
    if alphabet.traditional:
        return _in_traditional_characters(bands)
    if "ђ" in alphabet:  # Serbian is listed in Latin letters.
        return [_in_cyrillic("\n".join(band)).split() for band in bands]
    if alphabet.language in _ELIDED and "'" not in alphabet:
        return _with_elisions(bands, _ELIDED[alphabet.language].split())
    return bands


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


def _in_cyrillic(serbian: str) -> str:
    from wordfreq.transliterate import SR_LATN_TABLE

    for point, latin in sorted(SR_LATN_TABLE.items(), key=lambda pair: -len(pair[1])):
        if chr(point) in "абвгдђежзијклљмнњопрстћуфхцчџш":
            serbian = serbian.replace(latin, chr(point))
    return serbian


def _in_traditional_characters(bands: Bands) -> Bands:
    """wordfreq lists Chinese in simplified characters. Where one stands for several, they share its frequency."""
    forms = _traditional_forms()
    spelled: Bands = [[] for _ in range(len(bands) + 100)]
    for number, band in enumerate(bands):
        for word in band:
            ways = list(map("".join, islice(product(*(forms.get(c, c) for c in word)), _MOST_SPELLINGS)))
            spelled[number + round(100 * math.log10(len(ways)))] += ways
    return spelled


def _traditional_forms() -> dict[str, str]:
    """For each simplified character, those that it stands for: of Taiwan's common ones, if any is."""
    import msgpack
    from wordfreq.util import data_path

    # `wordfreq.chinese` reads this table too, but cannot be imported without a word segmenter.
    with gzip.open(data_path("_chinese_mapping.msgpack.gz")) as file:
        simplified: dict[int, str] = msgpack.load(file, strict_map_key=False)
    forms: dict[str, str] = {}
    for point, simple in simplified.items():
        forms[simple] = forms.get(simple, simple) + chr(point)
    return {simple: "".join(filter(is_common_in_taiwan, each)) or each[1:] for simple, each in forms.items()}


def _bands(language: str) -> Bands:
    import wordfreq
    from langcodes import closest_match

    listed = wordfreq.available_languages()
    path = listed.get(language) or listed.get(
        closest_match(usual_code(language), list(listed), _FURTHEST_LANGUAGE)[0]
    )
    if path is None:
        raise LabError(f"There is no word list for the language {language!r}.")
    return wordfreq.read_cBpack(path)  # Its other readers keep the list in memory for good.
