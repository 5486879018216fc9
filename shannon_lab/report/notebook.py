"""How an analysis shows itself at a prompt and in a notebook: as what `analyze` prints."""

import io
from collections.abc import Iterable

from shannon_lab.analysis.results import Analysis, ConditionResult
from shannon_lab.report.summary import condition_summary, summary
from shannon_lab.report.table import Block, Paragraph
from shannon_lab.result import Summarised

_WIDTH = 100


def _blocks(result: Summarised) -> Iterable[Block]:
    if isinstance(result, ConditionResult):
        return condition_summary(result)
    assert isinstance(result, Analysis)
    return summary(result) if result.conditions else [Paragraph("No responses yet, practice apart.")]


def _as_text(result: Summarised) -> str:
    from rich.console import Console

    from shannon_lab.report.terminal import print_blocks

    written = io.StringIO()
    print_blocks(Console(file=written, width=_WIDTH, color_system=None, force_jupyter=False), _blocks(result))
    return "\n".join(line.rstrip() for line in written.getvalue().splitlines())


def _as_html(result: Summarised) -> str:
    from shannon_lab.report.page import templates

    return templates().get_template("notebook.html").render(blocks=_blocks(result))


Summarised.renderers.update(text=_as_text, html=_as_html)
