"""Published estimates of the entropy of languages, most of them by way of Witten and Bell's Table 8."""

from typing import NamedTuple


class Published(NamedTuple):
    source: str
    language: str
    method: str
    bits: float

    @property
    def bound(self) -> str | None:
        """`upper` or `lower`, where the source gives a pair."""
        return next((side for side in ("upper", "lower") if side in self.method), None)


WITH_PEOPLE = (
    Published("Shannon 1951", "en", "guessing, upper bound", 1.3),
    Published("Shannon 1951", "en", "guessing, lower bound", 0.6),
    Published("Cover and King 1978", "en", "gambling, committee", 1.25),
    Published("Tan 1981", "ms", "gambling", 1.32),
)


class Table8Row(NamedTuple):
    language: str
    alphabet: str
    """Its size, with +1 for the space."""
    source: str
    figures: str
    """Bits a symbol for each of `TABLE_8_COLUMNS`, with the digits as printed and - for none."""

    @property
    def cells(self) -> list[str]:
        return ["" if figure == "-" else figure for figure in self.figures.split()]


TABLE_8_COLUMNS = ("−1", "0", "1", "2", "3", "7", "11", "≥100", "Words")
"""The order of a letter model, and last a word model."""
_SHANNON, _BARNARD = "Shannon 1951", "Barnard 1955"
_NEWMAN, _JAMISON = "Newman and Waugh 1960", "Jamison and Jamison 1968"
TABLE_8 = {
    "Counts in text": (
        Table8Row("English", "26", _SHANNON, "4.70 4.14 3.56 3.3 - - - - 2.62"),
        Table8Row("English", "26+1", _SHANNON, "4.75 4.03 3.32 3.1 - - - - 2.14"),
        Table8Row("English", "26", _BARNARD, "4.70 4.12 - - - - - - 1.65"),
        Table8Row("French", "26", _BARNARD, "4.70 3.98 - - - - - - 3.02"),
        Table8Row("German", "26", _BARNARD, "4.70 4.10 - - - - - - 1.08"),
        Table8Row("Spanish", "26", _BARNARD, "4.70 4.02 - - - - - - 1.97"),
        Table8Row("English", "26+1", _NEWMAN, "4.75 4.09 3.23 2.85 2.66 2.43 2.40 - -"),
        Table8Row("Samoan", "16+1", _NEWMAN, "4.09 3.40 2.68 2.40 2.28 2.16 2.14 - -"),
        Table8Row("Russian", "35+1", _NEWMAN, "5.17 4.55 3.44 2.95 2.72 2.45 2.40 - -"),
        Table8Row("Portuguese", "26?", "Manfrino 1970", "4.70? 3.92 3.51 3.15 - - - - -"),
        Table8Row("Tamil", "30", "Siromoney 1963", "4.91 4.34 - - - - - - -"),
        Table8Row("Kannada", "49", "Rajagopalan 1965", "5.61 4.55 - - - - - - -"),
        Table8Row("Telugu", "53", "Balasubrahmanyam 1968", "5.73 4.59 3.09 - - - - - -"),
        Table8Row("Arabic", "32", "Wanas 1976", "5.00 4.21 3.77 2.49 - - - - -"),
        Table8Row("Chinese", "4700", "Wong and Poon 1976", "12.20 9.63 - - - - - - -"),
    ),
    "People guessing": (
        Table8Row("English, upper", "26+1", _SHANNON, "4.75 4.0 3.4 3.0 2.6 2.1 1.9 1.3 -"),
        Table8Row("English, lower", "26+1", _SHANNON, "4.75 3.2 2.5 2.1 1.8 1.2 1.1 0.6 -"),
        Table8Row("English", "26+1", _JAMISON, "4.75 - - - 2.2 1.8 1.8 1.7 -"),
        Table8Row("Italian", "26+1", _JAMISON, "4.75 - - - 2.9 2.6 2.8 3.0 -"),
        Table8Row("Italian*", "26+1", _JAMISON, "4.75 - - - 3.4 3.1 3.3 3.8 -"),
        Table8Row("French*", "26+1", _JAMISON, "4.75 - - - 3.5 2.8 2.9 3.2 -"),
    ),
    "People gambling": (
        Table8Row("English", "26+1", "Cover and King 1978", "4.75 - - - - - - 1.25 -"),
        Table8Row("Malay", "26+1", "Tan 1981", "4.75 - - - - - - 1.32 -"),
    ),
}


SHANNON_N = (1, 2, 3, 4, 8, 12, 100)
"""Shannon's N, the context's length plus one, for each of the smoothed bounds below."""
SHANNON_UPPER, SHANNON_LOWER = (tuple(map(float, row.cells[1:-1])) for row in TABLE_8["People guessing"][:2])
