"""`model words`: from an item sheet or a text to a file of each word's bits."""

import re
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from shannon_lab.errors import LabError
from shannon_lab.models.registry import GivenModel, users_model
from shannon_lab.models.word_predictor import WordPredictor
from shannon_lab.models.word_rows import WordRow, word_rows
from shannon_lab.progress import Track, untracked
from shannon_lab.text.alphabet import DERIVED, alphabet_for, language_code
from shannon_lab.text.corpus_file import read_corpus
from shannon_lab.text.files import read_text
from shannon_lab.text.folding import check_fit, fold_text
from shannon_lab.text.frames import TableSource, as_file
from shannon_lab.text.item_sheets import guess_notes, language_of, read_items
from shannon_lab.text.items import Variant
from shannon_lab.text.passages import Passage
from shannon_lab.text.spreadsheets import carried_headings, write_for_joining
from shannon_lab.text.tables import TABLE_SUFFIXES
from shannon_lab.whole_files import whole_file

_COLUMNS = ("item", "condition", "word_index", "word", "is_target", "model_bits")
_HEADER = re.compile(
    r"""(?=(?:.*[,;\t|])?[ "]*item[ "]*(?:[,;\t|]|$))(?:.*[,;\t|])?[ "]*(?:sentence|context)[ "]*(?:[,;\t|]|$)""",
    re.IGNORECASE | re.MULTILINE,
)
_TEXT_LIMIT_MB = 20


@dataclass(frozen=True)
class WordBitsSummary:
    """What `write_word_bits` wrote: the rows, their mean bits, and what a reader must know of them."""

    rows: int
    bits: float | None
    """The mean of the rows that have a value."""
    notes: tuple[str, ...]


def write_word_bits(
    model: GivenModel,
    source: TableSource,
    output: Path | str,
    *,
    language: str | None = None,
    alphabet: str | None = None,
    track: Track = untracked,
) -> WordBitsSummary:
    """Write a model's bits for each word of an item sheet or a text file, as `shannon-lab model words` does.

    Parameters
    ----------
    source, output
        The sheet (a file or data frame) or text, and the CSV file to write.
    language, alphabet
        Of the text. The default is the model's own, or else English, or a guess for a sheet.

    Returns
    -------
    WordBitsSummary
        The number of rows, and their mean bits.

    Examples
    --------
    >>> _ = Path("line.txt").write_text("She takes her tea with milk.")
    >>> lab.write_word_bits("words", "line.txt", "bits.csv").rows
    6
    """
    output, resolved = Path(output), users_model(model)
    own = resolved.own_alphabet()
    language = language or (own.language if own else None)
    with as_file(source, "items") as path:
        if output.exists() and path.exists() and output.samefile(path):
            raise LabError(f"{output} is the file to be read, so it is left alone. Give -o another name.")
        variants, notes = _variants(path, language)
    language = variants[0].passage.language
    text = "\n".join(variant.passage.text for variant in variants)
    takes_own = own and own.name != DERIVED and own.language == language and not alphabet
    chosen = own.unpacked if own and takes_own else alphabet_for(language, alphabet, text=text)
    check_fit(text, chosen, path.name)
    predictor, carried = WordPredictor(resolved, chosen), [column for column, _ in variants[0].metadata]
    with whole_file(output) as draft:  # First, so that a bad path is found before the work.
        rows = word_rows(predictor, variants, track)
        write_for_joining(draft, [*_COLUMNS, *carried_headings(carried, _COLUMNS)], map(_cells, rows))
    bits = [row.model_bits for row in rows if row.model_bits is not None]
    if empty := len(rows) - len(bits):
        notes.append(
            f"model_bits is empty in {empty:,} of the rows: figures, marks, and blanks with no true word."
        )
    notes += predictor.caveats(fold_text(text, chosen))
    return WordBitsSummary(len(rows), fmean(bits) if bits else None, tuple(notes))


def _variants(source: Path, named: str | None) -> tuple[list[Variant], list[str]]:
    language = language_code(named or "en")
    is_sheet = source.suffix.lower() in TABLE_SUFFIXES
    if is_sheet or _HEADER.match(read_text(source, language, limit_mb=_TEXT_LIMIT_MB)[:2000]):
        items = read_items(source, named)
        return [variant for item in items for variant in item.variants], guess_notes(
            named, language_of(items)
        )
    text = read_corpus(source, language)
    variant = Variant(source.stem, "", Passage(source.stem, text.printed, language))
    note = "Removed Project Gutenberg's header and licence, so word_index counts from the book's first word."
    return [variant], [note] if text.removed else []


def _cells(row: WordRow) -> list[object]:
    variant, *figures = row
    return [variant.item, variant.condition, *figures, *(value for _, value in variant.metadata)]
