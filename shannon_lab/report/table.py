"""The table of estimates, as rows for the page and as CSV and LaTeX."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from shannon_lab.analysis.results import Analysis, ConditionResult
from shannon_lab.report import words
from shannon_lab.report.meanings import EXPONENT_PREFIX, WITH_MODEL, meaning
from shannon_lab.stats.estimate import Estimate
from shannon_lab.text.display import counted
from shannon_lab.text.spreadsheets import guarded

ALONE, TOGETHER, MODEL, CLASSIC, EXPONENT = "alone", "with_model", "model", "classic", "exponent"
CSV_COLUMNS = (
    *("condition", "study", "version", "label", "game", "language", "alphabet", "direction", "context"),
    *("simulated", "subjects", "symbols", "group", "estimate", "headline", "bits", "low", "high", "remark"),
)
_ORDER = ("committee", "equal_committee", "conditioned", "upper", "lower")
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
    "“": "``",
    "”": "''",
}


class Line(NamedTuple):
    group: str
    name: str
    label: str
    estimate: Estimate
    meaning: str
    headline: bool = False


def lines(c: ConditionResult, *groups: str) -> list[Line]:
    """A condition's estimates in the groups named, the headline first."""
    found = [
        Line(_group(name), name, words.label(name), estimate, meaning(name), name == c.headline)
        for name, estimate in c.estimates.items()
    ]
    found += [
        Line(MODEL, name, name, loss, "Its loss on the same symbols") for name, loss in c.models.items()
    ]
    chosen = (line for line in found if line.group in groups)
    order = {name: place for place, name in enumerate(_ORDER, -len(_ORDER))}
    return sorted(
        chosen, key=lambda line: (groups.index(line.group), not line.headline, order.get(line.name, 0))
    )


def sections(c: ConditionResult) -> dict[str, list[Line]]:
    """The table's parts by their headings."""
    headings = {
        ALONE: f"{words.players(c)} alone",
        TOGETHER: f"{words.players(c)} and model",
        MODEL: "Model alone",
        CLASSIC: "As in the papers",
    }
    return {heading: found for group, heading in headings.items() if (found := lines(c, group))}


def csv_rows(analysis: Analysis) -> Iterator[tuple[object, ...]]:
    for number, c in enumerate(analysis.conditions, 1):
        about = (number, guarded(c.study), c.version, guarded(c.label), c.game, c.language, c.alphabet)
        sizes = (c.direction, c.context, str(c.simulated).lower(), c.subjects, c.symbols)
        for line in lines(c, ALONE, TOGETHER, MODEL, CLASSIC, EXPONENT):
            e = line.estimate
            what = (line.group, guarded(line.name), str(line.headline).lower())
            yield (*about, *sizes, *what, e.bits, e.low, e.high, guarded(f"{e.reason} {e.note}".strip()))


def latex(analysis: Analysis) -> str:
    """One table for each condition, to be read with \\input."""
    tables = "\n".join(_latex_table(c, number) for number, c in enumerate(analysis.conditions, 1))
    needs = "% Needs \\usepackage{booktabs}.\n"
    if re.search("[^\0-\xff]", tables):
        needs += (
            "% Some names are not in the Latin script: use XeLaTeX or LuaLaTeX, with a font that has them.\n"
        )
    return needs + tables


def tex(text: str) -> str:
    return "".join(_TEX.get(c, c) if c.isprintable() else " " for c in text)


def _group(name: str) -> str:
    if name.startswith(EXPONENT_PREFIX):
        return EXPONENT
    return TOGETHER if name in WITH_MODEL else CLASSIC if name.startswith("classic_") else ALONE


def _latex_table(c: ConditionResult, number: int) -> str:
    sizes = f"{counted(c.subjects, 'subject')}, {counted(c.symbols, 'symbol')} played"
    caption = f"Entropy in bits per symbol. {words.title(c)} ({words.setting(c)}; {sizes})."
    rows = []
    for heading, found in sections(c).items():
        if shown := [line for line in found if line.estimate.bits is not None]:
            rows += [r"\midrule", rf"\multicolumn{{3}}{{l}}{{\emph{{{heading}}}}} \\"]
        for line in shown:
            cells = [
                tex(c) for c in (line.label, words.number(line.estimate.bits), words.interval(line.estimate))
            ]
            rows.append(
                r"\quad " + " & ".join(rf"\textbf{{{c}}}" if line.headline else c for c in cells) + r" \\"
            )
    return "\n".join(
        [
            *(
                r"\begin{table}",
                r"\centering",
                rf"\caption{{{tex(caption)}}}",
                rf"\label{{tab:entropy-{number}}}",
            ),
            *(r"\begin{tabular}{lrr}", r"\toprule", r"Estimate & Bits & 95\% interval \\", *rows),
            *(r"\bottomrule", r"\end{tabular}", r"\end{table}", ""),
        ]
    ).replace("−", "$-$")
