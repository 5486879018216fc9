"""The report as an HTML page."""

import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from datetime import date
from functools import cache
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from shannon_lab.analysis import published
from shannon_lab.analysis.results import Analysis
from shannon_lab.report import analysis_tables, estimates, methods, passages, subject_tables, wording
from shannon_lab.report.accounts.registry import account_of
from shannon_lab.report.table import Column, Row, Table, full_text
from shannon_lab.text.display import counted, visible

_PHONE_CHARACTERS = 52


class InlineFigure(NamedTuple):
    """A figure as it stands in the page, drawn once for paper and once for a phone."""

    heading: str
    caption: str
    svg: Markup
    narrow_svg: Markup


def inline_svg(svg: bytes, name: str) -> Markup:
    """matplotlib's SVG without its preamble, and with ids that no other figure in the page has."""
    body = svg[svg.index(b"<svg") :].decode()
    # Letters are drawn as outlines, so the comments are the only place where a user's text stands.
    body = re.sub(r'<!--.*?-->|<metadata>.*?</metadata>| xmlns(?::\w+)?="[^"]*"', "", body, flags=re.DOTALL)
    body = re.sub(r'(\bid="|href="#|url\(#)', rf"\g<1>{name}-", body)
    body = re.sub(r' d="[^"]*"', lambda path: re.sub(r"(\.\d\d)\d+", r"\1", path[0]), body)
    return Markup(re.sub(r"\s+", " ", body))


def render(analysis: Analysis, figures: Mapping[str, InlineFigure], downloads: Mapping[str, bytes]) -> str:
    """`figures` are by the names of their files."""
    return (
        templates()
        .get_template("report.html")
        .render(
            analysis=analysis,
            figures=figures,
            downloads={name: b64encode(content).decode() for name, content in downloads.items()},
            today=date.today().isoformat(),
        )
    )


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else visible(str(value)),
    )
    environment.filters.update(
        number=wording.number, interval=wording.interval, typeset=wording.typeset, full_text=full_text
    )
    environment.globals.update(wording=wording, estimates=estimates, methods=methods, passages=passages)
    environment.globals.update(tables=analysis_tables, people=subject_tables, account_of=account_of)
    environment.globals.update(counted=counted, phone_layout=_phone_layout, published_table=_published_table)
    return environment


def _phone_layout(columns: Sequence[Column], rows: Sequence[Row]) -> str:
    """`plain` where a row fits a phone, `lines` where its numbers do, and otherwise `labelled`."""
    widths = [
        1 + max(*map(len, column.heading.split()), 0, *(len(full_text(row.cells[n])) for row in rows))
        for n, column in enumerate(columns)
    ]
    numbers = sum(width for width, column in zip(widths, columns, strict=True) if column.form)
    return (
        "plain"
        if sum(widths) <= _PHONE_CHARACTERS
        else "lines"
        if numbers <= _PHONE_CHARACTERS
        else "labelled"
    )


def _published_table() -> Table:
    rows = [
        Row((f"{row.language} ({row.alphabet})", *row.cells, row.source), heading)
        for heading, block in published.TABLE_8.items()
        for row in block
    ]
    note = (
        "+1 is the space. Shannon's bounds are smoothed. "
        "* The subject did not know the language. ? As marked in the original."
    )
    return Table(
        ("Language (symbols)", *((order, ">") for order in published.TABLE_8_COLUMNS), "Source"), rows, [note]
    )
