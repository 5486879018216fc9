"""The options that `analyze` and `report` share."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from shannon_lab.analysis.results import Analysis


@dataclass(frozen=True)
class AnalysisFlags:
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="MODEL|none", help="A model to set beside the people. Repeatable; the first assists."
        ),
    ] = None
    by: Annotated[
        str | None,
        typer.Option(
            metavar="KEY", help="Compare groups: by a question's key, a column of an imported log, or round."
        ),
    ] = None
    keep_excluded: Annotated[
        bool, typer.Option("--keep-excluded", help="Count excluded sessions and pilots like any other.")
    ] = False
    compare: Annotated[
        tuple[int, int] | None,
        typer.Option(metavar="A B", help="Compare these two conditions, by their numbers."),
    ] = None

    def analysis(self, db: Path, *, quick: bool = False) -> "Analysis":
        from shannon_lab.analysis.pipeline import analyze
        from shannon_lab.cli.output import track
        from shannon_lab.models.registry import USUAL_MODELS
        from shannon_lab.store.database import Database

        with Database.existing(db) as database:
            return analyze(
                database,
                models=self.model or ("none" if quick else USUAL_MODELS),
                by=self.by,
                quick=quick,
                keep_excluded=self.keep_excluded,
                compared=[(self.compare[0] - 1, self.compare[1] - 1)] if self.compare else [],
                track=track,
            )
