"""Tables and paragraphs for a terminal. Users' text is never read as markup."""

from collections.abc import Iterable, Iterator

import rich.table
from rich import box
from rich.console import Console
from rich.text import Text

from shannon_lab.report.table import Block, Cell, Excerpt, Name, Paragraph, Table
from shannon_lab.text.display import visible

_STYLES = {"": "", "strong": "bold", "note": "dim", "caution": "yellow"}


def print_blocks(console: Console, blocks: Iterable[Block]) -> None:
    """Print paragraphs and the tables that have rows. Blank lines set off tables and strong paragraphs."""
    previous = None
    for block in blocks:
        if isinstance(block, Table) and not block.rows:
            continue
        if previous and (isinstance(block, Table) or isinstance(previous, Table) or block.style == "strong"):
            console.print()
        for part in renderables(block):
            console.print(part, soft_wrap=isinstance(part, Text) and not console.is_terminal)
        previous = block


def renderables(block: Block) -> Iterator[Text | rich.table.Table]:
    if isinstance(block, Paragraph):
        yield _text(block.text, _STYLES[block.style])
        return
    columns, rows, notes = block.formatted(decimals=3)
    drawn = rich.table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading, form in columns:
        drawn.add_column(
            _text(heading), justify="right" if form else "left", no_wrap=bool(form), overflow="fold"
        )
    group: Cell = ""
    for row in rows:
        if row.group != group:
            drawn.add_row(_text(group := row.group, "italic"))
        first, *others = (_text(cell) for cell in row.cells)
        drawn.add_row(Text(" " if group else "") + first, *others, style="bold" if row.strong else "")
    yield drawn
    if notes:
        yield _text("\n" + "\n".join(notes), "dim")


def _text(cell: Cell, style: str = "") -> Text:
    if isinstance(cell, Excerpt):
        return _text(cell.before) + _text(f"[{cell.marked}]", "bold") + _text(cell.after)
    return Text(visible(cell.short if isinstance(cell, Name) else str(cell)), style)
