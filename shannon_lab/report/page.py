"""The report as an HTML page."""

import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from shannon_lab.analysis import published
from shannon_lab.analysis.results import Analysis
from shannon_lab.report import analysis_tables, estimates, methods, passages, wording
from shannon_lab.report.table import full_text
from shannon_lab.text.display import counted, visible


class InlineFigure(NamedTuple):
    """A figure as it stands in the page."""

    heading: str
    caption: str
    svg: Markup


def inline_svg(svg: bytes, name: str) -> Markup:
    """matplotlib's SVG without its preamble, and with ids that no other figure in the page has."""
    body = svg[svg.index(b"<svg") :].decode()
    # Letters are drawn as outlines, so the comments are the only place where a user's text stands.
    body = re.sub(r'<!--.*?-->|<metadata>.*?</metadata>| xmlns(?::\w+)?="[^"]*"', "", body, flags=re.DOTALL)
    body = re.sub(r'(\bid="|href="#|url\(#)', rf"\g<1>{name}-", body)
    return Markup(re.sub(r"\s+", " ", body))


def render(
    analysis: Analysis,
    joint: Sequence[InlineFigure],
    figures: Sequence[Mapping[str, InlineFigure]],
    tables: Mapping[str, bytes],
) -> str:
    """`figures` has each condition's by name, and `tables` the files that the page offers."""
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else visible(str(value)),
    )
    environment.filters |= {
        "number": wording.number,
        "interval": wording.interval,
        "typeset": wording.typeset,
    }
    environment.filters |= {"thousands": "{:,}".format, "full_text": full_text}
    environment.globals |= {
        "wording": wording,
        "estimates": estimates,
        "methods": methods,
        "passages": passages,
    }
    environment.globals |= {"published": published, "counted": counted, "tables": analysis_tables}
    return environment.get_template("report.html").render(
        analysis=analysis,
        joint=joint,
        figures=figures,
        downloads={name: b64encode(content).decode() for name, content in tables.items()},
        today=date.today().isoformat(),
    )
