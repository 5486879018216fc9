"""The language of a sheet whose user named none. Most Latin-script text would pass as English, and be scored so."""

import re
from collections import Counter

from shannon_lab.text.languages import usual_script

_ENOUGH_WORDS, _CHARACTERS_READ = 10, 50_000
# In wordfreq's bands: a word in band n is 10 ** (-n / 100) of running text.
_UNLISTED, _PLAINLY_ENGLISH, _CLEAR_LEAD, _WELL_KNOWN = 700, 380, 80, 450


def likely_language(text: str) -> str:
    """English, unless another language's word list knows the text well, and far better."""
    import wordfreq

    words = Counter(re.findall(r"[^\W\d_]+", text[:_CHARACTERS_READ].casefold()))
    lists = wordfreq.available_languages("small")

    def rarity(language: str) -> float:
        bands = enumerate(wordfreq.read_cBpack(lists[language]))
        known = {word: number for number, band in bands for word in band if word in words}
        return sum(count * known.get(word, _UNLISTED) for word, count in words.items()) / words.total()

    if len(words) < _ENOUGH_WORDS or (english := rarity("en")) < _PLAINLY_ENGLISH:
        return "en"
    least, language = min((rarity(code), code) for code in lists if usual_script(code) == "LATIN")
    return language if least < min(_WELL_KNOWN, english - _CLEAR_LEAD) else "en"
