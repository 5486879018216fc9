"""What `corpus` prints."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from shannon_lab.cli.output import counted, print_table, say
from shannon_lab.corpus.authorship import AuthorFit
from shannon_lab.corpus.letters import Frequent, LetterStatistics
from shannon_lab.corpus.orders import Order
from shannon_lab.corpus.rank_laws.fits import LawFit
from shannon_lab.corpus.spectrum import Spectrum
from shannon_lab.corpus.vocabulary import Vocabulary
from shannon_lab.corpus.word_forms import KINDS
from shannon_lab.corpus.word_statistics import WordStatistics
from shannon_lab.corpus.words import DEFINITIONS, Words
from shannon_lab.text.display import marked

_MOST_NEW_WORDS = 20


def figure(value: float | None, form: str = ".3f") -> str:
    return "–" if value is None else format(value, form)


def span(low: float | None, high: float | None, form: str = ".3f") -> str:
    if low is None:
        return ""
    return f"at least {low:{form}}" if high is None else f"{low:{form}} to {high:{form}}"


def print_notes(notes: Iterable[str]) -> None:
    """Each different note once, under a table."""
    if distinct := [note for note in dict.fromkeys(notes) if note]:
        say("\n" + "\n".join(distinct), "dim")


def print_size(spectrum: Spectrum) -> None:
    say(f"{counted(spectrum.total_tokens, 'token')} of {counted(spectrum.total_types, 'type')}\n", "bold")


def print_letters(found: LetterStatistics, alphabet: str | None) -> None:
    folding = f"folded to the alphabet {alphabet!r}" if alphabet else "unfolded"
    say(f"{counted(found.symbols, 'symbol')}, {found.orders[1].distinct:,} different, {folding}\n", "bold")
    columns = [*found.commonest.values(), found.initials]
    _print_commonest(("Letter", "Digram", "Trigram", "Tetragram", "Initial"), columns, mark_spaces=True)
    _print_orders(found.orders, "symbol")


def print_words(found: WordStatistics, top: int, prefix: str | None) -> None:
    rows = [
        (
            f"{d.definition}  {DEFINITIONS[d.definition]}",
            f"{d.tokens:,}",
            f"{d.types:,}",
            figure(d.mean_length, ".2f"),
            figure(d.bits),
        )
        for d in found.definitions
    ]
    print_table(("Definition", "Tokens", "Types", "Length", "Bits"), rows, right=range(1, 5))
    say()
    kinds = [(f"{kind}  {KINDS[kind]}", f"{tokens:,}") for kind, tokens in found.kinds.items()]
    print_table(("Walker and Amsler's kinds", "Tokens"), kinds, right=(1,))
    if found.forms:
        say()
        forms = [(f.word, f.kind, f"{f.before}—{f.after}", f"{f.count:,}") for f in found.forms]
        print_table(("Word", "Kind", "Punctuation", "Count"), forms, right=(3,))
    elif prefix is not None:
        say(f"\nNo word starts with {prefix!r}.")

    say(f"\nBy definition {found.definition}\n", "bold")
    if top:
        ranks = [
            (str(rank), w.text, f"{w.count:,}", f"{w.share:.2%}")
            for rank, w in enumerate(found.commonest[1], 1)
        ]
        print_table(("Rank", "Word", "Count", "Share"), ranks, right=(0, 2, 3))
        say()
        spectrum = zip(found.spectrum.counts[:top], found.spectrum.types, strict=False)
        types = [(f"{count:,}", f"{n:,}", f"{n / found.spectrum.total_types:.1%}") for count, n in spectrum]
        print_table(("Times seen", "Types", "Share"), types, right=range(3))
        say()
    _print_commonest(("Digram", "Trigram"), [found.commonest[2], found.commonest[3]], mark_spaces=False)
    _print_orders(found.orders, "word", [figure(found.per_letter(order)) for order in found.orders])


def print_laws(spectrum: Spectrum, fits: Sequence[LawFit]) -> None:
    print_size(spectrum)
    rows = [
        (
            fit.law,
            figure(fit.divergence, ".4f"),
            figure(fit.bits),
            str(fit.fitted),
            _parameters(fit.parameters),
        )
        for fit in fits
    ]
    counts = ("the counts", "", figure(spectrum.bits()), "", "")
    print_table(("Law", "Divergence", "Bits", "Fitted", "Parameters"), [counts, *rows], right=(1, 2, 3))
    meaning = (
        "Divergence: the bits a token lost by using the law. Fitted: its parameters chosen to suit the ranks."
    )
    print_notes([meaning, *(f"{fit.law}: {fit.reason}" for fit in fits if fit.reason)])


def print_vocabulary(found: Vocabulary) -> None:
    if found.tokens:
        say(f"Known: {counted(found.tokens, 'token')} of {counted(found.types, 'type')}", "bold")
        say(
            f"New types in {counted(round(found.theta * found.tokens), 'token')} more (θ = {found.theta:.4g})\n"
        )
    else:
        say(f"Known: {counted(found.types, 'type')}, in a spectrum that is cut short", "bold")
        say(f"New types in a further text of θ = {found.theta:.4g} times its length\n")
    methods = found.methods()
    form = ",.0f" if (found.predicted.types or 0) >= 100 else ",.2f"
    rows = [
        (
            m.method,
            figure(m.types, form),
            figure(m.sd, form),
            span(*m.interval, form) if m.interval else "",
        )
        for m in methods
    ]
    if found.observed is not None:
        rows.append(("observed", f"{found.observed:,}", "", ""))
    print_table(("Method", "New types", "s.d.", "95% for the outcome"), rows, right=(1, 2, 3))
    if expected := found.expected_by_count():
        say("\nIts types never seen before: {:,.2f}. Seen once: {:,.2f}. Twice: {:,.2f}.".format(*expected))
    caution = "The intervals take the further text to be like the known one. A change of subject brings more."
    remarks = {m.method: m.reason or _parameters(m.parameters) for m in methods}
    print_notes([*(f"{method}: {remark}" for method, remark in remarks.items() if remark), caution])


def print_authorship(text: Words, fits: Sequence[AuthorFit]) -> None:
    print_size(text.sample.spectrum)
    rows = [
        (
            fit.author,
            figure(fit.misfit, ".2f"),
            figure(fit.p, ".2g"),
            f"{fit.own_worse} of {fit.own_passages}" if fit.own_passages else "–",
            *(figure(z, "+.1f") for z in (fit.total_z, fit.new_z, fit.slope_z)),
        )
        for fit in fits
    ]
    print_table(
        ("Author", "Misfit", "p", "Own worse", "z total", "z new", "z slope"), rows, right=range(1, 7)
    )
    for fit in fits:
        say(f"\n{fit.author}: {counted(fit.tokens, 'token')}", "bold")
        if fit.reason:
            say(fit.reason)
            continue
        bands = [
            ("In the text", *(str(band.observed) for band in fit.bands)),
            ("Expected", *(f"{band.expected:.1f}" for band in fit.bands)),
        ]
        print_table(
            ("Times used", *(band.label for band in fit.bands)), bands, right=range(1, len(fit.bands) + 1)
        )
        more = "…" if len(fit.new_words) > _MOST_NEW_WORDS else ""
        say(f"New: {', '.join(fit.new_words[:_MOST_NEW_WORDS]) or 'none'}{more}")
    print_notes(
        [
            "p and z take words as independent draws, and so reject true authors too often.",
            "Own worse: the author's own passages of this length that fit as badly or worse.",
            "A new subject looks like a new author.",
        ]
    )


def _print_commonest(
    headers: Sequence[str], columns: Sequence[Sequence[Frequent]], *, mark_spaces: bool
) -> None:
    def cells(item: Frequent | None) -> tuple[str, str]:
        return (
            (marked(item.text) if mark_spaces else item.text, f"{100 * item.share:.2f}") if item else ("", "")
        )

    if rows := [[cell for item in row for cell in cells(item)] for row in zip_longest(*columns)]:
        print_table(
            [cell for header in headers for cell in (header, "%")], rows, right=range(1, 2 * len(headers), 2)
        )
        say()


def _print_orders(orders: Sequence[Order], unit: str, per_letter: Sequence[str] = ()) -> None:
    columns = {
        "Order": [str(order.order) for order in orders],
        "N-grams": [f"{order.distinct:,}" for order in orders],
        f"Bits a {unit}": [figure(order.bits) for order in orders],
        "Bits a letter": per_letter,
    }
    notes = [
        "Counted entropies fall to zero at high orders for want of data, and not because text is predictable."
    ]
    if scored := orders[1].held_out:
        notes.append(
            scored.reason or f"Held out: bits a {unit} of a Kneser-Ney model on text that it has not counted."
        )
        if scored.bits is not None:
            columns["Held out"] = [figure(o.held_out.bits) if o.held_out else "" for o in orders]
            columns["95%"] = [span(o.held_out.low, o.held_out.high) if o.held_out else "" for o in orders]
    shown = {header: cells for header, cells in columns.items() if cells}
    print_table(list(shown), zip(*shown.values(), strict=True), right=range(len(shown)))
    print_notes(notes)


def _parameters(parameters: dict[str, float]) -> str:
    return " ".join(
        f"{name}={value:,.0f}" if value >= 1000 else f"{name}={value:.3g}"
        for name, value in parameters.items()
    )
