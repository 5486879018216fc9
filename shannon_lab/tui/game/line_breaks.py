"""Breaking a passage into lines, at a cost that does not grow with the length of the lead-in."""

import itertools
import re

from rich.cells import cell_len, chop_cells

from shannon_lab.text.display import visible

_WIDE = "\u2e80-\ud7ff\uf900-\uffef"
_WORD = re.compile(f"[{_WIDE}] *|[^ {_WIDE}]+ *| +")
_TYPESET_WIDTHS = range(50, 101)


def reflowed(printed: str) -> str:
    """Join lines that were broken only to fit a page. Paragraphs, verse and headings keep their breaks."""
    lines = visible(printed.replace("\t", " ")).split("\n")
    pieces = []
    for line, following in itertools.pairwise(lines):
        pieces += [line, " " if len(line) in _TYPESET_WIDTHS and following[:1].strip() else "\n"]
    return re.sub("\n{3,}", "\n\n", "".join([*pieces, lines[-1]]))


def wrapped(text: str, width: int) -> list[str]:
    """Lines of at most `width` cells, not counting spaces at the end. Joined, they give `text` less its breaks."""
    lines = []
    for paragraph in text.split("\n"):
        line, used = "", 0
        for word in _WORD.findall(paragraph):
            for piece in [word] if cell_len(word) <= width else chop_cells(word, width):
                if line and used + cell_len(piece.rstrip()) > width:
                    lines.append(line)
                    line, used = "", 0
                line, used = line + piece, used + cell_len(piece)
        lines.append(line)
    return lines
