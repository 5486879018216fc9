"""One style for every figure, and saving a figure by its file's suffix. Import it late: matplotlib is slow."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from shannon_lab.errors import LabError
from shannon_lab.whole_files import write_whole

FORMATS = ("svg", "pdf", "png")
# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"
COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY)
INK, GREY, PALE = "#222222", "#777777", "#C8C8C8"
PAGE_WIDTH_INCHES = 6.4
PHONE_WIDTH_INCHES = 3.5  # On a screen of 390 px, 8-point text is then 11 px high.

_CJK_FONTS = ("Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Microsoft YaHei", "Arial Unicode MS")
_STYLE: dict[str, Any] = {
    "font.size": 9,
    "text.color": INK,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E6E6E6",
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "legend.frameon": False,
    "legend.fontsize": 8,
    "savefig.dpi": 300,
    "pdf.fonttype": 42,  # Journals refuse Type 3 fonts.
    "svg.hashsalt": "shannon-lab",  # The same data gives the same file.
}
_UNDATED: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


@contextmanager
def styled() -> Iterator[None]:
    """The style, whatever the user's matplotlibrc says. Draw inside it, or decorate with `@styled()`."""
    style = _STYLE | {"font.family": _font_families()}
    with matplotlib.style.context(["default", style]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


class Plot(Figure):
    """A figure that a notebook shows as a picture, without pyplot."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return figure_bytes(self, "png"), {"width": round(100 * self.get_figwidth())}


def new_figure(height_inches: float = 3.4, width_inches: float = PAGE_WIDTH_INCHES) -> Figure:
    """An empty figure that needs no display and no pyplot."""
    return Plot((width_inches, height_inches), layout="constrained")


def two_panels(height_inches: float, width_inches: float) -> tuple[Figure, Axes, Axes]:
    """Side by side on a page, and one above the other in anything narrower."""
    rows = 2 if width_inches < PAGE_WIDTH_INCHES else 1
    figure = new_figure(height_inches * (1 + 0.8 * (rows - 1)), width_inches)
    first, second = figure.subplots(rows, 3 - rows)
    return figure, first, second


def plain(text: str) -> str:
    """Escape users' text for a label, so that it is not read as mathematics, hidden, or illegal in SVG."""
    printable = "".join(c if c.isprintable() else "\ufffd" for c in text).replace("$", r"\$")
    return f" {printable}" if printable.startswith("_") else printable


def figure_format(path: Path) -> str:
    """The format that a file's name asks for. Call it before long work, to refuse early."""
    if (suffix := path.suffix.lower().removeprefix(".")) not in FORMATS:
        raise LabError(f"Cannot save a figure as {path}. End its name in .svg, .pdf or .png.")
    return suffix


def figure_bytes(figure: Figure, file_format: str) -> bytes:
    drawn = io.BytesIO()
    with styled():
        figure.savefig(drawn, format=file_format, metadata=_UNDATED[file_format])
    return drawn.getvalue()


def save_figure(figure: Figure, path: Path) -> None:
    """Save as SVG, PDF or PNG, making the folder if need be."""
    write_whole(path, figure_bytes(figure, figure_format(path)))


@cache
def _font_families() -> list[str]:
    """matplotlib's own font, which covers Latin, Greek and Cyrillic, then an installed one for Chinese."""
    installed = set(font_manager.get_font_names())
    return ["DejaVu Sans", *[name for name in _CJK_FONTS if name in installed][:1]]
