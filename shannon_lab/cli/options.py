"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from shannon_lab.errors import LabError

if TYPE_CHECKING:
    from shannon_lab.runtime.designs import StudyDesign

DatabasePath = Annotated[Path, typer.Option("--db", metavar="PATH", help="The database.")]
Language = Annotated[str, typer.Option(metavar="CODE", help="The text's language, such as en, fr or zh.")]
AlphabetChoice = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Instead of the language's own: en26, ascii, derived (keeps foreign letters), letters, jamo, "
        "symbols:a,b,ch,_ (_ is the space), or a file of letters.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
SubjectName = Annotated[str | None, typer.Option(metavar="NAME", help="Who is playing.")]


class GameCommand(TyperCommand):
    """A command with `--game`. Its help lists the games only when shown, since loading them slows every start."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        from shannon_lab.games.registry import GAMES

        next(option for option in self.params if option.name == "game").metavar = f"[{'|'.join(GAMES)}]"
        super().format_help(ctx, formatter)


@dataclass(frozen=True)
class PlayFlags:
    """What is to be played, for `play`, `serve` and `simulate`."""

    study: Annotated[
        Path | None,
        typer.Argument(metavar="[STUDY.toml]", help="A study file, in place of the options up to --phrase."),
    ] = None
    game: Annotated[str, typer.Option(help="The game.")] = "guess"
    passage: Annotated[
        str | None,
        typer.Option(metavar="FILE|NAME", help="A text file or a stored passage. [default: a starter]"),
    ] = None
    items: Annotated[
        str | None,
        typer.Option(metavar="SHEET", help="Sentences in a CSV file or spreadsheet, in place of a passage."),
    ] = None
    start: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=0, help="Show N symbols or words, and ask for the next. [default: unseen text]"
        ),
    ] = None
    symbols: Annotated[int | None, typer.Option(metavar="N", min=1, help="How many symbols to play.")] = None
    words: Annotated[int | None, typer.Option(metavar="N", min=1, help="How many words to play.")] = None
    language: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="The text's language. [default: a stored passage's own, or en]"),
    ] = None
    alphabet: AlphabetChoice = None
    reverse: Annotated[
        bool, typer.Option("--reverse", help="Play the span from its end, given what follows.")
    ] = False
    context: Annotated[
        str,
        typer.Option(
            metavar="RULE", help="What is shown: all, window:N or snippet:N, then perhaps 'folded'."
        ),
    ] = "all"
    aids: Annotated[bool, typer.Option(help="Offer Shannon's letter tables and dictionary.")] = True
    feedback: Annotated[
        str,
        typer.Option(metavar="MODEL", show_default=False, help="Show this model's score after each symbol."),
    ] = ""
    house: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL",
            help="In spot, draws the decoys. A neural one gives a far tighter bound. [default: mix]",
        ),
    ] = None
    choices: Annotated[
        int | None, typer.Option(metavar="K", help="In spot, the truth and its decoys. [default: 8]")
    ] = None
    phrase: Annotated[
        int | None, typer.Option(metavar="N", help="In spot, the words in each candidate. [default: 1]")
    ] = None
    typed: tuple[str, ...] = field(default=(), compare=False)
    """The options that were on the command line, whether or not they differ from the default."""

    def design(self, db: Path) -> "StudyDesign":
        """Check the flags or the study file. Nothing is written, so a bad command leaves no database behind."""
        from shannon_lab.store.database import Database

        options = {name: value for name, value in asdict(self).items() if name not in ("study", "typed")}
        with Database.or_empty(db) as database:
            if self.study is None:
                from shannon_lab.runtime.free_play import free_play

                design = free_play(database, **options)
                if self.feedback:
                    from shannon_lab.models.registry import check_model_name

                    check_model_name(self.feedback)
                return design
            clashing = [
                f"--{n}" for n, value in options.items() if n in self.typed or value != getattr(PlayFlags, n)
            ]
            if clashing:
                raise LabError(
                    f"{self.study} says what is played, so {', '.join(clashing)} would have no effect. "
                    "Set it in the study file, or leave the file out."
                )
            from shannon_lab.runtime.study_file import load_study

            return load_study(database, self.study)


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the fields of its parameter `flags`, a dataclass, as options.

    A field named `typed` is no option: it is told which of the others were on the command line.
    """
    kind = inspect.signature(command).parameters["flags"].annotation
    shared = dict(inspect.signature(kind).parameters)
    wants_typed = shared.pop("typed", None) is not None
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "flags"]

    @functools.wraps(command)
    def wrapper(command_line: typer.Context, **given: Any) -> None:
        fields = {name: given.pop(name) for name in shared}
        if wants_typed:
            sources = {name: command_line.get_parameter_source(name) for name in shared}
            fields["typed"] = tuple(
                n for n, source in sources.items() if source and source.name == "COMMANDLINE"
            )
        command(flags=kind(**fields), **given)

    context = inspect.Parameter("command_line", inspect.Parameter.KEYWORD_ONLY, annotation=typer.Context)
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (context, *shared.values(), *own)]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {p.name: p.annotation for p in parameters}
    return wrapper
