"""The report's files: the page, and its figures and tables."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from shannon_lab.analysis.results import Analysis
from shannon_lab.errors import LabError
from shannon_lab.progress import Track, untracked
from shannon_lab.report.estimates import paper_tables, tidy_table
from shannon_lab.report.latex import latex

CSV, LATEX = "estimates.csv", "estimates.tex"


def check_report_paths(path: Path, figures: Path | None) -> None:
    """Refuse bad paths before the slow analysis. Requiring .html keeps a typo from overwriting a database."""
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise LabError(f"Cannot write the report to {path}. Name a file that ends in .html.")
    if figures and figures.exists() and not figures.is_dir():
        raise LabError(f"{figures} is a file, and the figures need a folder. Name a new folder.")


def write_report(
    analysis: Analysis, path: Path | str, *, figures: Path | str | None = None, track: Track = untracked
) -> list[Path]:
    """Write one HTML file that needs no network, and return the files written.

    The folder `figures` gets every figure as SVG, PDF and PNG, and the estimates as CSV and LaTeX.
    """
    from shannon_lab import plots
    from shannon_lab.report.figures import Drawing, condition_drawings, joint_drawings
    from shannon_lab.report.page import InlineFigure, inline_svg, render

    path, folder = Path(path), None if figures is None else Path(figures)
    check_report_paths(path, folder)
    if not analysis.conditions:
        raise LabError("There are no responses to report on, practice apart. Play, simulate or import first.")
    path.parent.mkdir(parents=True, exist_ok=True)
    files: dict[str, bytes] = {}

    def shown(drawings: Iterable[Drawing], prefix: str = "") -> dict[str, InlineFigure]:
        found = {}
        for name, heading, figure, caption in drawings:
            for suffix in plots.FORMATS if folder else ("svg",):
                files[f"{prefix}{name}.{suffix}"] = plots.figure_bytes(figure, suffix)
                figure.set_layout_engine(None)  # Laying it out takes as long as drawing it.
            found[name] = InlineFigure(
                heading, caption, inline_svg(files[f"{prefix}{name}.svg"], f"f{prefix}{name}")
            )
        return found

    with plots.styled():
        joint = list(shown(joint_drawings(analysis)).values())
        conditions = enumerate(track(analysis.conditions, "Drawing"), 1)
        own = [shown(condition_drawings(c), f"{number}-") for number, c in conditions]
    with TemporaryDirectory(prefix=".report-", dir=path.parent) as scratch:
        tidy_table(analysis).write_csv(Path(scratch, CSV))
        tables = {
            CSV: Path(scratch, CSV).read_bytes(),
            LATEX: latex(paper_tables(analysis), "entropy").encode(),
        }
        draft = Path(scratch, path.name)
        draft.write_text(render(analysis, joint, own, tables), "utf-8")
        draft.replace(path)
    if folder is None:
        return [path]
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in (files | tables).items():
        (folder / name).write_bytes(content)
    return [path, *(folder / name for name in files | tables)]
