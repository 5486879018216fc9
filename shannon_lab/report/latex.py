"""Tables as LaTeX, to be read with \\input."""

import re
from collections.abc import Iterator, Mapping, Sequence

from shannon_lab.report.table import Table, full_text
from shannon_lab.report.wording import typeset

_TEX = {character: rf"\{character}" for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    "[": "{[}",  # At the start of a row, these two would be options of the line break before it.
    "*": "{*}",
    "–": "--",
    "−": "$-$",
    "‘": "`",
    "’": "'",
    "…": r"\dots{}",
    "“": "``",
    "”": "''",
}
_MOST_PLAIN_COLUMNS = 4


def latex(tables: Mapping[str, Sequence[tuple[str, Table]]]) -> str:
    """For each label, its tables under their captions, labelled `tab:LABEL-1` and so on. Notes are left out."""
    body = "\n".join(
        line
        for label, captioned in tables.items()
        for number, (caption, table) in enumerate(captioned, 1)
        for line in _lines(table, caption, f"tab:{label}-{number}")
    )
    needs = "% Needs \\usepackage{booktabs}.\n"
    if re.search("[^\0-\u017f]", body):
        needs += (
            "% Some names are not in the Latin script: use XeLaTeX or LuaLaTeX, with a font that has them.\n"
        )
    return needs + body


def tex(text: str) -> str:
    return "".join(_TEX.get(c, c) if c.isprintable() else " " for c in text)


def _lines(table: Table, caption: str, label: str) -> Iterator[str]:
    columns, rows, _ = table.formatted(decimals=2)
    alignment = "".join("r" if column.form else "l" for column in columns)
    if wide := len(columns) > _MOST_PLAIN_COLUMNS:  # Its names wrap, so that it stays within the margins.
        alignment = r"@{}p{0.24\linewidth}" + alignment[1:] + "@{}"
    yield from (
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{tex(caption)}}}",
        rf"\label{{{label}}}\smallskip",
    )
    yield from [r"\footnotesize\setlength{\tabcolsep}{4pt}"] * wide
    yield from (rf"\begin{{tabular}}{{{alignment}}}", r"\toprule")
    yield " & ".join(tex(column.heading) for column in columns) + r" \\"
    group = None
    for row in rows:
        if row.group != group:
            yield r"\midrule"
            if group := row.group:
                yield rf"\multicolumn{{{len(columns)}}}{{l}}{{\emph{{{tex(full_text(group))}}}}} \\"
        texts = map(full_text, row.cells)
        cells = (tex(typeset(text) if form else text) for text, (_, form) in zip(texts, columns, strict=True))
        line = " & ".join(rf"\textbf{{{cell}}}" if row.strong else cell for cell in cells)
        yield r"\raggedright " * wide + r"\quad " * bool(group) + line + r" \\"
    yield from (r"\bottomrule", r"\end{tabular}", r"\end{table}", "")
