"""What `entropy` prints."""

from collections.abc import Mapping, Sequence

from shannon_lab.cli.corpus_tables import figure, print_notes, print_size, span
from shannon_lab.cli.output import counted, print_table, say
from shannon_lab.corpus.rank_laws.zml import SampleSize
from shannon_lab.corpus.samples import RateStep
from shannon_lab.corpus.small_samples.convergence import Convergence
from shannon_lab.corpus.small_samples.estimators import DEFAULT_ESTIMATOR, perplexity
from shannon_lab.corpus.small_samples.sample import Sample
from shannon_lab.stats.estimate import Estimate

_SIDE_BY_SIDE = 5


def estimates_json(sample: Sample, estimates: Mapping[str, Estimate]) -> dict[str, object]:
    each = {name: _with_perplexity(found) for name, found in estimates.items()}
    name = _headline(list(each))
    sizes = {"tokens": sample.spectrum.total_tokens, "types": sample.spectrum.total_types}
    return each[name] | {"estimator": name, **sizes, "estimates": each}


def rates_json(rates: Mapping[str, Sequence[RateStep]]) -> dict[str, object]:
    name = _headline(list(rates))
    return _with_perplexity(rates[name][-1].conditional) | {"estimator": name, "orders": rates}


def print_estimates(sample: Sample, estimates: Mapping[str, Estimate]) -> None:
    print_size(sample.spectrum)
    rows = [
        (name, figure(e.bits), span(e.low, e.high), "–" if e.bits is None else f"{perplexity(e.bits):,.2f}")
        for name, e in estimates.items()
    ]
    print_table(("Estimator", "Bits", "95%", "Perplexity"), rows, right=(1, 2, 3))
    print_notes(f"{name}: {e.reason or e.note}" for name, e in estimates.items() if e.reason or e.note)


def print_rates(rates: Mapping[str, Sequence[RateStep]]) -> None:
    say("Bits a symbol, given so many before it", "bold")
    names, orders = list(rates), range(len(next(iter(rates.values()))))
    for first in range(0, len(names), _SIDE_BY_SIDE):
        shown = names[first : first + _SIDE_BY_SIDE]
        rows = [(str(k), *(figure(rates[name][k].conditional.bits) for name in shown)) for k in orders]
        say()
        print_table(("Order", *shown), rows, right=range(len(shown) + 1))
    remarks: dict[str, int] = {}
    for order in orders:
        for found in (steps[order].conditional for steps in rates.values()):
            remarks.setdefault(found.reason or found.note, order)
    print_notes(f"From order {order}: {remark}" for remark, order in remarks.items() if remark)


def print_convergence(found: Convergence) -> None:
    say(f"Root-mean-square error in bits, over {counted(found.trials, 'trial')} at each sample size", "bold")
    say(f"The source's entropy is {found.true_bits:.3f} bits.\n")
    names = list(dict.fromkeys(result.estimator for result in found.results))
    rows = [
        (name, *(figure(r.rmse) + ("*" if r.failures else " ") for r in found.of(name))) for name in names
    ]
    sizes = [f"{result.samples:,} " for result in found.of(names[0])]
    print_table(("Estimator", *sizes), rows, right=range(1, len(sizes) + 1))
    if any(result.failures for result in found.results):
        print_notes(["* Some trials gave no number, and are left out. --json says how many."])


def print_sample_size(found: SampleSize) -> None:
    say(f"An alphabet of {found.alphabet_size:,}, at {100 * found.confidence:g}% confidence\n", "bold")
    rows = [
        (f"Symbols needed for rank {found.rank}", f"{found.samples:,}"),
        ("For the last rank", f"{found.samples_for_all:,}"),
        ("Scaling factor, last over first", f"{found.scaling_factor:,.0f}"),
    ]
    print_table(("", "Bound"), rows, right=(1,))
    print_notes(["This bounds the symbols needed to tell a rank from the next. An entropy needs far fewer."])


def _headline(names: list[str]) -> str:
    return DEFAULT_ESTIMATOR if DEFAULT_ESTIMATOR in names else names[0]


def _with_perplexity(found: Estimate) -> dict[str, object]:
    return found.to_json() | {"perplexity": None if found.bits is None else perplexity(found.bits)}
