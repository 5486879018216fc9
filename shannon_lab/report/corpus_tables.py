"""What `corpus` prints."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from shannon_lab.corpus.authorship import AuthorFit
from shannon_lab.corpus.letters import Frequent, LetterStatistics
from shannon_lab.corpus.orders import Order
from shannon_lab.corpus.rank_laws.fits import LawFit
from shannon_lab.corpus.spectrum import Spectrum
from shannon_lab.corpus.vocabulary import Vocabulary
from shannon_lab.corpus.word_forms import KINDS
from shannon_lab.corpus.word_statistics import WordStatistics
from shannon_lab.corpus.words import DEFINITIONS, Words
from shannon_lab.report.table import BITS, Block, Cell, Paragraph, Table, span
from shannon_lab.text.display import counted, marked

_MOST_NEW_WORDS = 20


def size(spectrum: Spectrum) -> Paragraph:
    return Paragraph(
        f"{counted(spectrum.total_tokens, 'token')} of {counted(spectrum.total_types, 'type')}", "strong"
    )


def letters(found: LetterStatistics, alphabet: str | None) -> Iterator[Block]:
    folding = f"folded to the alphabet {alphabet!r}" if alphabet else "unfolded"
    yield Paragraph(
        f"{counted(found.symbols, 'symbol')}, {found.orders[1].distinct:,} different, {folding}", "strong"
    )
    lists = dict(zip(("Letter", "Digram", "Trigram", "Tetragram"), found.commonest.values(), strict=False))
    yield _commonest(lists | {"Initial": found.initials}, mark_spaces=True)
    yield _orders(found.orders, "symbol", [""] * len(found.orders))


def words(found: WordStatistics, top: int, prefix: str | None) -> Iterator[Block]:
    definitions = [
        (f"{d.definition}  {DEFINITIONS[d.definition]}", d.tokens, d.types, d.mean_length, d.bits)
        for d in found.definitions
    ]
    yield Table(
        ("Definition", ("Tokens", ","), ("Types", ","), ("Length", ".2f"), ("Bits", BITS)), definitions
    )
    kinds = [(f"{kind}  {KINDS[kind]}", tokens) for kind, tokens in found.kinds.items()]
    yield Table(("Walker and Amsler's kinds", ("Tokens", ",")), kinds)
    forms = [(f.word, f.kind, f"{f.before}—{f.after}", f.count) for f in found.forms]
    yield Table(("Word", "Kind", "Punctuation", ("Count", ",")), forms)
    if prefix is not None and not forms:
        yield Paragraph(f"No word starts with {prefix!r}.")

    yield Paragraph(f"By definition {found.definition}", "strong")
    ranks = [(rank, w.text, w.count, w.share) for rank, w in enumerate(found.commonest[1], 1)]
    yield Table((("Rank", "d"), "Word", ("Count", ","), ("Share", ".2%")), ranks)
    spectrum = zip(found.spectrum.counts[:top], found.spectrum.types, strict=False)
    types = [(count, n, n / found.spectrum.total_types) for count, n in spectrum]
    yield Table((("Times seen", ","), ("Types", ","), ("Share", ".1%")), types)
    yield _commonest({"Digram": found.commonest[2], "Trigram": found.commonest[3]}, mark_spaces=False)
    yield _orders(found.orders, "word", [found.per_letter(order) for order in found.orders])


def laws(spectrum: Spectrum, fits: Sequence[LawFit]) -> Iterator[Block]:
    yield size(spectrum)
    rows = [(fit.law, fit.divergence, fit.bits, fit.fitted, _parameters(fit.parameters)) for fit in fits]
    meaning = (
        "Divergence: the bits a token lost by using the law. Fitted: its parameters chosen to suit the ranks."
    )
    yield Table(
        ("Law", ("Divergence", ".4f"), ("Bits", BITS), ("Fitted", "d"), "Parameters"),
        [("the counts", "", spectrum.bits(), "", ""), *rows],
        [meaning, *(f"{fit.law}: {fit.reason}" for fit in fits if fit.reason)],
    )


def vocabulary(found: Vocabulary) -> Iterator[Block]:
    types, theta = counted(found.types, "type"), f"θ = {found.theta:.4g}"
    if found.tokens:
        yield Paragraph(f"Known: {counted(found.tokens, 'token')} of {types}", "strong")
        yield Paragraph(f"New types in {counted(round(found.theta * found.tokens), 'token')} more ({theta})")
    else:
        yield Paragraph(f"Known: {types}, in a spectrum that is cut short", "strong")
        yield Paragraph(f"New types in a further text of {theta} times its length")
    methods = found.methods()
    form = ",.0f" if (found.predicted.types or 0) >= 100 else ",.2f"
    rows: list[Sequence[Cell]] = [
        (m.method, m.types, m.sd, span(*m.interval, form) if m.interval else "") for m in methods
    ]
    if found.observed is not None:
        rows.append(("observed", f"{found.observed:,}", "", ""))
    notes = [f"{m.method}: {remark}" for m in methods if (remark := m.reason or _parameters(m.parameters))]
    notes.append(
        "The intervals take the further text to be like the known one. A change of subject brings more."
    )
    yield Table(("Method", ("New types", form), ("s.d.", form), ("95% for the outcome", ">")), rows, notes)
    if expected := found.expected_by_count():
        yield Paragraph(
            "Its types never seen before: {:,.2f}. Seen once: {:,.2f}. Twice: {:,.2f}.".format(*expected)
        )


def authorship(text: Words, fits: Sequence[AuthorFit]) -> Iterator[Block]:
    yield size(text.sample.spectrum)
    rows = []
    for fit in fits:
        worse = f"{fit.own_worse} of {fit.own_passages}" if fit.own_passages else None
        rows.append((fit.author, fit.misfit, fit.p, worse, fit.total_z, fit.new_z, fit.slope_z))
    scores = [(f"z {name}", "+.1f") for name in ("total", "new", "slope")]
    notes = [
        "p and z take words as independent draws, and so reject true authors too often.",
        "Own worse: the author's own passages of this length that fit as badly or worse.",
        "A new subject looks like a new author.",
    ]
    yield Table(("Author", ("Misfit", ".2f"), ("p", ".2g"), ("Own worse", ">"), *scores), rows, notes)
    for fit in fits:
        yield Paragraph(f"{fit.author}: {counted(fit.tokens, 'token')}", "strong")
        if fit.reason:
            yield Paragraph(fit.reason)
            continue
        observed: tuple[Cell, ...] = ("In the text", *(str(band.observed) for band in fit.bands))
        expected: tuple[Cell, ...] = ("Expected", *(band.expected for band in fit.bands))
        yield Table(("Times used", *((band.label, ".1f") for band in fit.bands)), [observed, expected])
        more = "…" if len(fit.new_words) > _MOST_NEW_WORDS else ""
        yield Paragraph(f"New: {', '.join(fit.new_words[:_MOST_NEW_WORDS]) or 'none'}{more}")


def _commonest(lists: Mapping[str, Sequence[Frequent]], *, mark_spaces: bool) -> Table:
    def cells(item: Frequent | None) -> tuple[Cell, Cell]:
        return (marked(item.text) if mark_spaces else item.text, 100 * item.share) if item else ("", "")

    rows = [[cell for item in row for cell in cells(item)] for row in zip_longest(*lists.values())]
    return Table([column for heading in lists for column in ((heading, ""), ("%", ".2f"))], rows)


def _orders(orders: Sequence[Order], unit: str, per_letter: Sequence[Cell]) -> Table:
    notes = [
        "Counted entropies fall to zero at high orders for want of data, and not because text is predictable."
    ]
    if scored := orders[1].held_out:
        notes.append(
            scored.reason or f"Held out: bits a {unit} of a Kneser-Ney model on text that it has not counted."
        )
    rows = []
    for order, letter_bits in zip(orders, per_letter, strict=True):
        e = order.held_out if scored and scored.bits is not None else None
        held_out = (e.bits, span(e.low, e.high, ".3f")) if e else ("", "")
        rows.append((order.order, order.distinct, order.bits, letter_bits, *held_out))
    bits = [(heading, BITS) for heading in (f"Bits a {unit}", "Bits a letter", "Held out", "95%")]
    return Table((("Order", "d"), ("N-grams", ","), *bits), rows, notes)


def _parameters(parameters: dict[str, float]) -> str:
    return " ".join(
        f"{name}={value:{',.0f' if value >= 1000 else '.3g'}}" for name, value in parameters.items()
    )
