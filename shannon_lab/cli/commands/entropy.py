"""`entropy FILE`, and `entropy rate|convergence|sample-size`."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from shannon_lab.cli.corpus_options import Eta, MaxOrder, Plot, Seed, TextFile, TextOrTable, UnitFlags, draw
from shannon_lab.cli.options import AsJson, with_flags
from shannon_lab.errors import LabError

if TYPE_CHECKING:
    from shannon_lab.corpus.small_samples.estimators import ZmlOptions

_NAMES = "plug-in, miller-madow, james-stein, chao-shen, nsb, montalvao, zml, czml1, czml2, zml-known"
Estimators = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help=f"One of {_NAMES}; or all. Repeatable. [default: nsb]"),
]
Length = Annotated[int, typer.Option(metavar="N", min=1, help="Take n-grams of this length as the symbols.")]
Rank = Annotated[int, typer.Option(metavar="R", min=1, help="The rank of the symbol that ZML goes by.")]


class _EstimateByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        is_named = not args or args[0] in (*self.commands, *ctx.help_option_names)
        return super().parse_args(ctx, args if is_named else ["estimate", *args])


app = typer.Typer(
    name="entropy",
    cls=_EstimateByDefault,
    no_args_is_help=True,
    help="Estimate entropy from a small sample.\n\n"
    f"`entropy FILE [--estimator NAME] [--json]` is short for `entropy estimate FILE`. The estimators: {_NAMES}.",
)


@dataclass(frozen=True)
class EstimatorFlags(UnitFlags):
    estimator: Estimators = None
    rank: Rank = 1
    eta: Eta = 0.2
    power_law: Annotated[
        bool, typer.Option("--power-law", help="For ZML, the paper's curve M = aD^b + c.")
    ] = False

    @property
    def options(self) -> "ZmlOptions":
        from shannon_lab.corpus.small_samples.estimators import ZmlOptions

        return ZmlOptions(self.rank, self.eta, self.power_law)


def _chosen(given: list[str] | None, default: str | None = None) -> list[str]:
    from shannon_lab.corpus.small_samples.estimators import DEFAULT_ESTIMATOR, ESTIMATORS, estimator_named

    names = [name.strip() for name in ",".join(given or [default or DEFAULT_ESTIMATOR]).split(",")]
    groups = [ESTIMATORS if name == "all" else [estimator_named(name)] for name in names]
    return list(dict.fromkeys(name for group in groups for name in group))


@app.command()
@with_flags
def estimate(
    file: TextOrTable,
    flags: EstimatorFlags,
    length: Length = 1,
    alphabet_size: Annotated[
        int | None, typer.Option(metavar="M", min=2, help="How many different symbols there could be.")
    ] = None,
    as_json: AsJson = False,
    plot: Plot = None,
) -> None:
    """The entropy of letters, words, their n-grams or a table."""
    from shannon_lab.cli.output import print_json, show, track
    from shannon_lab.corpus.small_samples.estimators import estimate_entropy
    from shannon_lab.report import entropy_tables as tables

    names, options = _chosen(flags.estimator), flags.options
    sample = flags.units(file).grams(length, track)
    if alphabet_size:
        sample = replace(sample, alphabet_size=alphabet_size)
    estimates = {name: estimate_entropy(sample, name, options) for name in track(names, "Estimating")}
    if not as_json and all(found.bits is None for found in estimates.values()):
        raise LabError(estimates[names[0]].reason)
    draw(plot, lambda figures: figures.plot_estimates(estimates))
    if as_json:
        print_json(tables.estimates_json(sample, estimates))
    else:
        show(tables.estimates(sample, estimates))


@app.command()
@with_flags
def rate(
    file: TextFile, flags: EstimatorFlags, max_order: MaxOrder = 3, as_json: AsJson = False, plot: Plot = None
) -> None:
    """The entropy rate, from conditional entropies."""
    from shannon_lab.cli.output import print_json, show, track
    from shannon_lab.corpus.samples import entropy_rate
    from shannon_lab.report import entropy_tables as tables

    names, options = _chosen(flags.estimator), flags.options
    units = flags.units(file)
    rates = entropy_rate(units, names, max_order=max_order, options=options, track=track)
    draw(plot, lambda figures: figures.plot_rates(rates))
    print_json(tables.rates_json(rates)) if as_json else show(tables.rates(rates))


@app.command()
@with_flags
def convergence(
    flags: UnitFlags,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A text or table to sample. [default: the ZML law]"),
    ] = None,
    length: Length = 1,
    alphabet_size: Annotated[
        int, typer.Option(metavar="M", min=2, max=10**6, help="The law's, without FILE.")
    ] = 30,
    estimator: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Repeatable. [default: all]")
    ] = None,
    size: Annotated[
        list[int] | None,
        typer.Option(metavar="N", help="A sample size. Repeatable. [default: 10 to 100,000]"),
    ] = None,
    trials: Annotated[int, typer.Option(metavar="N", help="Samples of each size.")] = 75,
    seed: Seed = 0,
    as_json: AsJson = False,
    plot: Plot = None,
) -> None:
    """Each estimator's error as the sample grows."""
    from shannon_lab.cli.output import print_json, show, track
    from shannon_lab.corpus.rank_laws.zml import zml_law
    from shannon_lab.corpus.small_samples import convergence as experiment
    from shannon_lab.report import entropy_tables as tables

    names = _chosen(estimator, "all")
    source = flags.units(file).grams(length, track) if file else zml_law(alphabet_size).probabilities()
    found = experiment.convergence(
        source, sizes=size or experiment.SIZES, trials=trials, estimators=names, rng=seed, track=track
    )
    draw(plot, lambda figures: figures.plot_convergence(found))
    print_json(found) if as_json else show(tables.convergence(found))


@app.command("sample-size")
def sample_size(
    alphabet_size: Annotated[int, typer.Argument(metavar="M", max=10**9, help="The alphabet's size.")],
    rank: Rank = 1,
    confidence: Annotated[
        float, typer.Option(metavar="SHARE", help="The chance that the bound holds.")
    ] = 0.95,
    eta: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Use the constrained law with this η.")
    ] = None,
    as_json: AsJson = False,
    plot: Plot = None,
) -> None:
    """Back and Wiles's bound on the symbols needed."""
    from shannon_lab.cli.output import print_json, show
    from shannon_lab.corpus.rank_laws import zml
    from shannon_lab.report import entropy_tables as tables

    found = zml.sample_size(alphabet_size, rank=rank, confidence=confidence, eta=eta)
    draw(plot, lambda figures: figures.plot_scaling_factor(alphabet_size, eta))
    print_json(found) if as_json else show(tables.sample_size(found))
