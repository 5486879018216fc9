"""What `entropy` prints."""

from collections.abc import Iterator, Mapping, Sequence

from shannon_lab.corpus.rank_laws.zml import SampleSize
from shannon_lab.corpus.samples import RateStep
from shannon_lab.corpus.small_samples.convergence import Convergence
from shannon_lab.corpus.small_samples.estimators import DEFAULT_ESTIMATOR, perplexity
from shannon_lab.corpus.small_samples.sample import Sample
from shannon_lab.report.corpus_tables import size
from shannon_lab.report.table import BITS, Block, Paragraph, Table, number, span
from shannon_lab.stats.estimate import Estimate
from shannon_lab.text.display import counted

_SIDE_BY_SIDE = 5


def estimates_json(sample: Sample, estimates: Mapping[str, Estimate]) -> dict[str, object]:
    each = {name: _with_perplexity(found) for name, found in estimates.items()}
    name = _headline(list(each))
    sizes = {"tokens": sample.spectrum.total_tokens, "types": sample.spectrum.total_types}
    return each[name] | {"estimator": name, **sizes, "estimates": each}


def rates_json(rates: Mapping[str, Sequence[RateStep]]) -> dict[str, object]:
    name = _headline(list(rates))
    return _with_perplexity(rates[name][-1].conditional) | {"estimator": name, "orders": rates}


def estimates(sample: Sample, found: Mapping[str, Estimate]) -> Iterator[Block]:
    yield size(sample.spectrum)
    rows = [(name, e.bits, span(e.low, e.high, ".3f"), _perplexity(e)) for name, e in found.items()]
    notes = [f"{name}: {e.reason or e.note}" for name, e in found.items() if e.reason or e.note]
    yield Table(("Estimator", ("Bits", BITS), ("95%", ">"), ("Perplexity", ",.2f")), rows, notes)


def rates(found: Mapping[str, Sequence[RateStep]]) -> Iterator[Block]:
    yield Paragraph("Bits a symbol, given so many before it", "strong")
    names, orders = list(found), range(len(next(iter(found.values()))))
    for first in range(0, len(names), _SIDE_BY_SIDE):
        shown = names[first : first + _SIDE_BY_SIDE]
        rows = [(order, *(found[name][order].conditional.bits for name in shown)) for order in orders]
        yield Table((("Order", "d"), *((name, BITS) for name in shown)), rows)
    remarks: dict[str, int] = {}
    for order in orders:
        for estimate in (steps[order].conditional for steps in found.values()):
            remarks.setdefault(estimate.reason or estimate.note, order)
    yield from (Paragraph(f"From order {order}: {text}", "note") for text, order in remarks.items() if text)


def convergence(found: Convergence) -> Iterator[Block]:
    trials = counted(found.trials, "trial")
    yield Paragraph(f"Root-mean-square error in bits, over {trials} at each sample size", "strong")
    yield Paragraph(f"The source's entropy is {found.true_bits:.3f} bits.")
    names = list(dict.fromkeys(result.estimator for result in found.results))
    rows = [(n, *(number(r.rmse, ".3f") + ("*" if r.failures else " ") for r in found.of(n))) for n in names]
    yield Table(("Estimator", *((f"{result.samples:,} ", ">") for result in found.of(names[0]))), rows)
    if any(result.failures for result in found.results):
        yield Paragraph("* Some trials gave no number, and are left out. --json says how many.", "note")


def sample_size(found: SampleSize) -> Iterator[Block]:
    yield Paragraph(
        f"An alphabet of {found.alphabet_size:,}, at {100 * found.confidence:g}% confidence", "strong"
    )
    rows = [
        (f"Symbols needed for rank {found.rank}", found.samples),
        ("For the last rank", found.samples_for_all),
        ("Scaling factor, last over first", round(found.scaling_factor)),
    ]
    note = "This bounds the symbols needed to tell a rank from the next. An entropy needs far fewer."
    yield Table(("", ("Bound", ",")), rows, [note])


def _headline(names: list[str]) -> str:
    return DEFAULT_ESTIMATOR if DEFAULT_ESTIMATOR in names else names[0]


def _perplexity(found: Estimate) -> float | None:
    return None if found.bits is None else perplexity(found.bits)


def _with_perplexity(found: Estimate) -> dict[str, object]:
    return found.to_json() | {"perplexity": _perplexity(found)}
