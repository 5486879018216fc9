"""Options that `corpus` and `entropy` share, and the reading of their input files."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from shannon_lab.cli.options import AlphabetChoice, Language
from shannon_lab.errors import LabError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from shannon_lab.corpus.count_tables import CountTable
    from shannon_lab.corpus.samples import Units
    from shannon_lab.corpus.words import Words
    from shannon_lab.text.corpus_file import Corpus

_SLOW_MB = 30  # Past this, decoding and folding take a second or more before any progress bar can start.


def _checked_figure(path: Path | None) -> Path | None:
    if path:
        from shannon_lab.plots import figure_format

        figure_format(path)
    return path


TextFile = Annotated[Path, typer.Argument(metavar="FILE", help="A text of up to 200 MB.")]
TextOrTable = Annotated[
    Path, typer.Argument(metavar="FILE", help="A text of up to 200 MB, a table of counts or a spectrum.")
]
Plot = Annotated[
    Path | None,
    typer.Option(metavar="FILE", callback=_checked_figure, help="Draw the figure: .svg, .pdf or .png."),
]
Raw = Annotated[
    bool, typer.Option("--raw", help="Take letters unfolded, with line ends as spaces. Words always are.")
]
Top = Annotated[int, typer.Option(metavar="N", min=0, help="How many of the commonest to list.")]
MaxOrder = Annotated[int, typer.Option(metavar="K", min=0, max=100, help="The longest context.")]
Seed = Annotated[int, typer.Option(metavar="N", min=0, help="For the random draws.")]
Eta = Annotated[float, typer.Option(metavar="SHARE", help="η of czml2.")]
Definition = Annotated[
    int, typer.Option(metavar="1-6", min=1, max=6, help="What a word is: see corpus words.")
]
Ideographs = Annotated[bool, typer.Option("--ideographs", help="Take each Chinese character as a word.")]


@dataclass(frozen=True)
class WordFlags:
    """How a text is read as words."""

    definition: Definition = 6
    ideographs: Ideographs = False
    raw: Raw = False
    language: Language = "en"

    def words(self, file: Path, *, is_text: bool = False) -> "Words":
        from shannon_lab.cli.output import track
        from shannon_lab.corpus.words import words_of

        corpus = read_for_words(file, self.language, self.ideographs)
        if not is_text:
            _refuse_table(corpus)
        return words_of(corpus, self.definition, ideographs=self.ideographs, track=track)


@dataclass(frozen=True)
class UnitFlags(WordFlags):
    """How a file is read as letters, words or a table."""

    unit: Annotated[
        Literal["letters", "words", "counts", "spectrum"] | None,
        typer.Option(help="What is counted. A .csv or .tsv file is taken as counts or a spectrum."),
    ] = None
    within_words: Annotated[
        bool, typer.Option("--within-words", help="Leave out letter n-grams with a space.")
    ] = False
    alphabet: AlphabetChoice = None

    def unit_of(self, file: Path, default: str = "letters") -> str:
        from shannon_lab.corpus.count_tables import is_table

        return self.unit or ("table" if is_table(file) else default)

    def units(self, file: Path, default: str = "letters") -> "Units":
        from shannon_lab.cli.output import track
        from shannon_lab.corpus.count_tables import CountTable
        from shannon_lab.corpus.samples import Units, letter_units

        unit = self.unit_of(file, default)
        if unit == "words":
            return Units(self.words(file, is_text=bool(self.unit)).sample)
        if unit == "letters":
            corpus = read(file, self.language, self.alphabet)
            if not self.unit:
                _refuse_table(corpus)
            return letter_units(corpus, raw=self.raw, within_words=self.within_words)
        table = CountTable(file, self.language, track)
        sample = table.sample({"counts": False, "spectrum": True}.get(unit))
        say_reading(table)
        return Units(sample)


def read(file: Path, language: str, alphabet: str | None = None) -> "Corpus":
    from shannon_lab.text.corpus_file import CORPUS_LIMIT_MB, read_corpus
    from shannon_lab.text.files import MEGABYTE

    if file.is_file() and _SLOW_MB < (size := file.stat().st_size / MEGABYTE) <= CORPUS_LIMIT_MB:
        remark(f"Reading {file} ({size:.0f} MB).")
    corpus = read_corpus(file, language, alphabet)
    if corpus.removed:
        remark(
            f"Removed Project Gutenberg's header and licence from {file}: {corpus.removed:.1%} of the file."
        )
    return corpus


def say_reading(table: "CountTable") -> None:
    if table.reading:
        remark(f"Read {table.path} as {table.reading}.")


def _refuse_table(corpus: "Corpus") -> None:
    from shannon_lab.corpus.count_tables import looks_like_table

    if looks_like_table(corpus.printed):
        raise LabError(
            f"{corpus.name} looks like a table of counts, not a text. Save it as a .csv or .tsv file, "
            "with a comma or tab between its columns."
        )


def read_for_words(file: Path, language: str, ideographs: bool) -> "Corpus":
    from shannon_lab.corpus.words import lacks_spaces

    corpus = read(file, language)
    if not ideographs and lacks_spaces(corpus):
        remark(
            f"{file} has no spaces between its words, so what is counted here are phrases. "
            "Segment it first, or use --ideographs."
        )
    return corpus


def draw(path: Path | None, figure: Callable[[ModuleType], "Figure"]) -> None:
    """Save a figure of `corpus.figures`, if one was asked for. Only then is matplotlib imported."""
    if path is None:
        return
    from shannon_lab.corpus import figures
    from shannon_lab.plots import save_figure

    save_figure(figure(figures), path)
    remark(f"Wrote {path}.")


def remark(line: str) -> None:
    """Print on stderr, so that stdout holds only the result."""
    from shannon_lab.text.display import visible

    typer.echo(visible(line), err=True)
