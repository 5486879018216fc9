"""Printing: tables, JSON and progress. Users' text is never read as markup."""

import json
import sys
import time
from collections.abc import Iterable, Iterator, Sequence

from rich.console import Console
from rich.text import Text

from shannon_lab.progress import Item
from shannon_lab.report.table import Block
from shannon_lab.report.terminal import print_blocks
from shannon_lab.result import as_json
from shannon_lab.text.display import counted, visible

__all__ = ["console", "counted", "print_json", "say", "show", "track"]

_PATIENCE_S = 0.4
console = Console(markup=False, emoji=False, highlight=False)


def say(line: str = "", style: str = "") -> None:
    # A terminal wraps at words; a pipe gets whole lines.
    console.print(Text(visible(line), style), soft_wrap=not console.is_terminal)


def print_json(value: object) -> None:
    print(json.dumps(as_json(value), indent=2, allow_nan=False))


def show(blocks: Iterable[Block]) -> None:
    print_blocks(console, blocks)


def track(items: Sequence[Item], description: str, /) -> Iterator[Item]:
    """A progress bar on a terminal's stderr, once the loop has taken long enough to need one."""
    started, remaining = time.monotonic(), iter(items)
    for done, item in enumerate(remaining, 1):
        yield item
        if time.monotonic() - started > _PATIENCE_S and sys.stderr.isatty():
            from rich.markup import escape
            from rich.progress import Progress

            with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
                yield from bar.track(remaining, len(items), done, description=escape(visible(description)))
