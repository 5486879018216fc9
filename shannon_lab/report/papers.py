"""The tables for a paper, each with a caption that can stand alone."""

from collections.abc import Iterator

from shannon_lab.analysis.results import Analysis, ConditionResult
from shannon_lab.report import wording
from shannon_lab.report.analysis_tables import comparisons_table, model_caveats
from shannon_lab.report.estimates import estimates_table, model_name, with_interval
from shannon_lab.report.latex import latex
from shannon_lab.report.subject_tables import group_differences, groups_table
from shannon_lab.report.table import Row, Table


def paper_tables(analysis: Analysis) -> str:
    """As LaTeX: the estimates of each condition, then the groups and the differences."""
    conditions = analysis.conditions
    return latex(
        {
            "entropy": [
                (f"Entropy in bits per {c.unit}. {_described(c)}", _estimates(c)) for c in conditions
            ],
            "groups": [each for c in conditions for each in _groups(c)],
            "differences": list(_differences(analysis)),
        }
    )


def _described(c: ConditionResult) -> str:
    remarks = (
        f"{wording.title(c)} ({wording.setting(c)}; {wording.sizes(c)}).",
        _standing(c),
        *model_caveats(c),
    )
    return " ".join(filter(None, remarks))


def _standing(c: ConditionResult) -> str:
    kept = "Excluded sessions are kept in." * bool(c.kept_excluded)
    return f"{kept} {wording.caution(c)}".strip()


def _estimates(c: ConditionResult) -> Table:
    """Without the meanings, or the estimates that have no figure."""
    columns, rows = estimates_table(c).parts()
    figures = [row._replace(cells=row.cells[:3]) for row in rows if row.cells[1] is not None]
    figures += [
        Row(
            (model_name(c, name), *with_interval(added)),
            f"What {'one subject' if c.house else 'the committee'} adds to the model",
        )
        for name, added in c.added.items()
        if added.bits is not None
    ]
    return Table(columns[:3], figures)


def _groups(c: ConditionResult) -> Iterator[tuple[str, Table]]:
    for what, table in (("Groups", groups_table(c)), ("Differences between groups", group_differences(c))):
        if table.rows:
            yield f"{what}, in bits per {c.unit}. {_described(c)} {_notes(table)}", table


def _differences(analysis: Analysis) -> Iterator[tuple[str, Table]]:
    if analysis.comparisons:
        table = comparisons_table(analysis)
        numbers = sorted({number for pair in analysis.comparisons for number in (pair.first, pair.second)})
        standings = dict.fromkeys(_standing(analysis.conditions[number]) for number in numbers)
        yield " ".join(("Differences between conditions, in bits.", _notes(table), *standings)).strip(), table


def _notes(table: Table) -> str:
    return " ".join(filter(None, table.notes))
