"""An experimenter's sheet of sentences, as items."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import regex

from shannon_lab.errors import LabError
from shannon_lab.text.alphabet import language_code
from shannon_lab.text.frames import TableSource, as_file
from shannon_lab.text.items import BLANK, CHECK, NO_WORD, Item, Variant
from shannon_lab.text.language_guess import likely_language
from shannon_lab.text.passages import Passage
from shannon_lab.text.spreadsheets import unguarded
from shannon_lab.text.tables import Row, read_table
from shannon_lab.text.units import UNSPACED

MOST_ROWS = 200_000
LONGEST_CELL = 32_767  # As in Excel.
_KNOWN = ("context", "sentence", "target", "list", "house_bits")
# Matched from the end, so that a long run of spaces or dots is read once.
_BLANK_AT_END = regex.compile(r"(?r)\s*(?:[_＿]{2,}\W*|\.{3,}|…)\Z")
_DECIMAL_COMMA = re.compile(r"[-+]?[0-9]+,[0-9]+")


def read_items(sheet: TableSource, language: str | None = "en") -> list[Item]:
    """The items of a sheet, in its order. docs/items.md describes the columns. `None` guesses the language."""
    with as_file(sheet, "items") as path:
        items = _read_items(path, language_code(language or "en"))
        if not language and (likely := likely_language(sheet_as_passage(items, "").text)) != "en":
            return _read_items(path, likely)
        return items


def language_of(items: Sequence[Item]) -> str:
    return items[0].variants[0].passage.language


def guess_notes(named: str | None, language: str) -> list[str]:
    """What to tell a user whose sheet's language was guessed."""
    note = f"Took the sheet's language for {language!r}. If it is another, name it with --language."
    return [] if named or language == "en" else [note]


def _read_items(path: Path, language: str) -> list[Item]:
    table = read_table(path, ("item",), language)
    if not {"context", "sentence"} & set(table.columns):
        raise LabError(
            f"{path} has no column 'sentence' or 'context' among {', '.join(filter(None, table.columns))}. "
            "Give each item's text under one of these names."
        )
    carried = {
        column: column if column in _KNOWN else unguarded(heading)
        for column, heading in table.headings.items()
        if column not in ("item", "condition", "")
    }
    # Fillers are often numbered from 1 again, so a role parts items as an id does.
    variants: dict[tuple[str, str | None], dict[str, Variant]] = {}
    for count, row in enumerate(table.rows, 1):
        if count > MOST_ROWS:
            raise LabError(f"{path} has more than the limit of {MOST_ROWS:,} rows. Split it.")
        variant = _variant(row, carried, language)
        own = variants.setdefault((variant.item, variant.role), {})
        own[variant.condition] = _merged(row, own.get(variant.condition), variant)
    if not variants:
        raise LabError(f"{path} has a header but no items. Check that it is the right file.")
    return [Item(item, tuple(own.values())) for (item, _), own in variants.items()]


def sheet_as_passage(items: Sequence[Item], name: str) -> Passage:
    """All the sentences as one text, by which to choose an alphabet and check that it fits."""
    passages = [variant.passage for item in items for variant in item.variants]
    return Passage(name, "\n".join(passage.text for passage in passages), language_of(items))


def _variant(row: Row, carried: Mapping[str, str], language: str) -> Variant:
    if overlong := next((column for column, cell in row.cells.items() if len(cell) > LONGEST_CELL), None):
        raise row.error(
            f"{overlong} has more than the limit of {LONGEST_CELL:,} characters. Check the quotation marks in "
            "this row, or play so long a text as a passage."
        )
    item, condition, word = row.name("item"), row.name("condition", ""), _printed(row, "target")
    if context := _printed(row, "context"):
        gap = _BLANK_AT_END.match(context) if BLANK.search(context) or not word else None
        before = context[: gap.start()] if gap else context
        if BLANK.search(before) and not word:
            raise row.error("context has a blank inside it. Put such a text under 'sentence'.")
        parts = before + ("" if regex.match(rf"(?r){UNSPACED}\W*\Z", before) else " "), word or NO_WORD, ""
    elif sentence := _printed(row, "sentence"):
        parts = _around_target(row, sentence, word)
    elif word and "context" in row.cells:
        parts = "", word, ""
    else:
        raise row.error(f"item {item} has no text. Fill in its sentence or context, or delete the row.")
    before, asked, _ = parts
    name = f"{item} {condition}".strip()
    passage = Passage(name, "".join(parts), language, source=row.path.name)
    # A blank with no true word is an empty region.
    target = (len(before), len(before) + len(asked) * bool(word)) if asked else None
    metadata = tuple((heading, _carried(row, column)) for column, heading in carried.items())
    variant = Variant(item, condition, passage, target, metadata)
    if variant.role == CHECK and not word:
        raise row.error(f"item {item} is an attention check, so it needs its answer under 'target'.")
    return variant


def _carried(row: Row, column: str) -> str:
    """Results have commas between their cells, so a number takes a point there."""
    cell = row.name(column, "")
    is_decimal = row.delimiter == ";" and column not in ("target", "list") and _DECIMAL_COMMA.fullmatch(cell)
    return cell.replace(",", ".") if is_decimal else cell


def _printed(row: Row, column: str) -> str:
    """A cell as a passage holds it, so that offsets into the one are offsets into the other."""
    return Passage("", unicodedata.normalize("NFC", unguarded(row.cells.get(column, "")))).text


def _around_target(row: Row, sentence: str, word: str) -> tuple[str, str, str]:
    blanks = list(BLANK.finditer(sentence))
    if len(blanks) > 1:
        raise row.error(f"the sentence has {len(blanks)} blanks. Give each a row and an item of its own.")
    if blanks:
        return sentence[: blanks[0].start()], word or NO_WORD, sentence[blanks[0].end() :]
    if not word:
        return sentence, "", ""
    whole_word = rf"(?<!\w['’]|[\w--{UNSPACED}]){regex.escape(word)}(?!['’]\w|[\w--{UNSPACED}])"
    if regex.match(UNSPACED, word):
        whole_word = regex.escape(word)
    found = list(regex.finditer(whole_word, sentence, regex.V1 | regex.IGNORECASE))
    if len(found) != 1:
        fault = f"stands {len(found)} times in" if found else "is not a word of"
        raise row.error(f"the target {word!r} {fault} the sentence. Put the words before it under 'context'.")
    return sentence[: found[0].start()], found[0][0], sentence[found[0].end() :]


def _merged(row: Row, earlier: Variant | None, variant: Variant) -> Variant:
    """A variant may stand on several rows, once for each list that has it."""
    if earlier is None:
        return variant
    if (earlier.passage, earlier.target) != (variant.passage, variant.target):
        where = f"in the condition {variant.condition!r}" if variant.condition else "and has no condition"
        raise row.error(
            f"item {variant.item} stands twice {where}, with different texts or targets. "
            "Give each its own item or condition."
        )
    lists = (
        ",".join(dict.fromkeys((*earlier.lists, *variant.lists))) if earlier.lists and variant.lists else ""
    )
    return replace(earlier, metadata=tuple((k, lists if k == "list" else v) for k, v in earlier.metadata))
