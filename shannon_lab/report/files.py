"""The report's files: the page, and its figures and tables."""

import re
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from shannon_lab.analysis.results import Analysis
from shannon_lab.errors import LabError
from shannon_lab.progress import Track, untracked
from shannon_lab.report.estimates import tidy_groups, tidy_table
from shannon_lab.report.papers import paper_tables
from shannon_lab.report.table import Table
from shannon_lab.whole_files import whole_files, write_whole

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_OUR_FILES = re.compile(
    r"(\d+-(estimates|groups|scores|guesses|context|capital|calibration)|overview(-\d+)?|contexts-\d+)\.(svg|pdf|png)"
    r"|groups\.csv"
)
"""What an earlier report may have left in the folder of figures."""


def check_report_paths(path: Path, figures: Path | None) -> None:
    """Refuse bad paths before the slow analysis. Requiring .html keeps a typo from overwriting a database."""
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise LabError(f"Cannot write the report to {path}. Name a file that ends in .html.")
    if figures and figures.exists() and not figures.is_dir():
        raise LabError(f"{figures} is a file, and the figures need a folder. Name a new folder.")


def write_report(
    analysis: Analysis, path: Path | str, *, figures: Path | str | None = None, track: Track = untracked
) -> list[Path]:
    """Write an analysis as one HTML file that needs no network.

    Parameters
    ----------
    path
        It must end in `.html`. An earlier file is replaced.
    figures
        A folder for every figure as SVG, PDF and PNG, and the estimates as CSV and LaTeX. An earlier report's figures
        there are removed.

    Returns
    -------
    list[Path]
        The page, and then the files in the folder.

    Examples
    --------
    >>> [page.name for page in lab.write_report(lab.analyze("lab.db", models="none", quick=True), "report.html")]
    ['report.html']
    """
    from shannon_lab import plots
    from shannon_lab.report.figures import drawings
    from shannon_lab.report.page import InlineFigure, inline_svg, render

    path, folder = Path(path), None if figures is None else Path(figures)
    check_report_paths(path, folder)
    if not analysis.conditions:
        raise LabError("There are no responses to report on, practice apart. Play, simulate or import first.")
    files, shown = dict[str, bytes](), {}
    for name, drawing in track(list(drawings(analysis).items()), "Drawing"):
        figure = drawing.figure()
        for suffix in plots.FORMATS if folder else ("svg",):
            files[f"{name}.{suffix}"] = plots.figure_bytes(figure, suffix)
            figure.set_layout_engine(None)  # Laying it out takes as long as drawing it.
        narrow = plots.figure_bytes(drawing.figure(plots.PHONE_WIDTH_INCHES), "svg")
        both = inline_svg(files[f"{name}.svg"], f"f{name}"), inline_svg(narrow, f"n{name}")
        shown[name] = InlineFigure(drawing.heading, drawing.caption, *both)
    tables = {"estimates.csv": _csv(tidy_table(analysis)), "estimates.tex": paper_tables(analysis).encode()}
    if (groups := tidy_groups(analysis)).rows:
        tables["groups.csv"] = _csv(groups)
    write_whole(path, render(analysis, shown, tables))
    return [path, *(_replace_figures(folder, files | tables) if folder else ())]


def draw_figures(analysis: Analysis) -> "dict[str, Figure]":
    """The report's figures, by the names under which `write_report` saves them.

    Returns
    -------
    dict[str, Figure]
        matplotlib's figures. A notebook shows each as a picture, and `savefig` saves it.

    Examples
    --------
    >>> figures = lab.draw_figures(lab.analyze("lab.db", models="none", quick=True))
    >>> figures["1-estimates"].savefig("estimates.pdf")
    """
    from shannon_lab.report.figures import drawings

    return {name: drawing.figure() for name, drawing in drawings(analysis).items()}


def _replace_figures(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    """An earlier report's figures go, since they would pass for this one's. Other files stay."""
    with whole_files([folder / name for name in files]) as drafts:
        for path, draft in drafts.items():
            draft.write_bytes(files[path.name])
    for old in folder.iterdir():
        if _OUR_FILES.fullmatch(old.name) and old.name not in files:
            old.unlink()
    return list(drafts)


def _csv(table: Table) -> bytes:
    with TemporaryDirectory() as scratch:
        table.write_csv(Path(scratch, "table.csv"))
        return Path(scratch, "table.csv").read_bytes()
