"""`corpus letters|words|laws|vocabulary|authorship`."""

from pathlib import Path
from typing import Annotated

import typer

from shannon_lab.cli.corpus_options import (
    Definition,
    Eta,
    Ideographs,
    MaxOrder,
    Plot,
    Raw,
    Seed,
    TextFile,
    TextOrTable,
    Top,
    UnitFlags,
    WordFlags,
    read,
    read_for_words,
    save,
)
from shannon_lab.cli.options import AlphabetChoice, AsJson, Language, with_flags
from shannon_lab.errors import LabError

app = typer.Typer(
    name="corpus", help="Count a text: letters, words, rank laws, unseen words.", no_args_is_help=True
)


@app.command()
def letters(
    file: TextFile,
    max_order: MaxOrder = 12,
    top: Top = 10,
    held_out: Annotated[bool, typer.Option(help="Score each order on text that it has not counted.")] = True,
    raw: Raw = False,
    language: Language = "en",
    alphabet: AlphabetChoice = None,
    as_json: AsJson = False,
    plot: Plot = None,
) -> None:
    """Commonest n-grams, and entropy by order."""
    from shannon_lab.cli.corpus_tables import print_letters
    from shannon_lab.cli.output import print_json, track
    from shannon_lab.corpus.letters import letter_statistics

    corpus = read(file, language, alphabet)
    found = letter_statistics(corpus, raw=raw, max_order=max_order, top=top, held_out=held_out, track=track)
    if plot:
        from shannon_lab.corpus.figures import plot_orders

        save(plot_orders(found.orders), plot)
    print_json(found.to_json()) if as_json else print_letters(found)


@app.command()
def words(
    file: TextFile,
    definition: Definition = 1,
    max_order: MaxOrder = 2,
    top: Top = 10,
    forms: Annotated[
        str | None, typer.Option(metavar="PREFIX", help="List the forms of the words that start so.")
    ] = None,
    ideographs: Ideographs = False,
    raw: Raw = False,
    language: Language = "en",
    as_json: AsJson = False,
    plot: Plot = None,
) -> None:
    """Six definitions of a word, word n-grams, ranks and types."""
    from shannon_lab.cli.corpus_tables import print_words
    from shannon_lab.cli.output import print_json, track
    from shannon_lab.corpus.word_statistics import word_statistics

    corpus = read_for_words(file, language, ideographs)
    found = word_statistics(
        corpus,
        definition=definition,
        max_order=max_order,
        top=top,
        forms=forms,
        ideographs=ideographs,
        track=track,
    )
    if plot:
        from shannon_lab.corpus.figures import plot_ranks

        save(plot_ranks(found.ranked), plot)
    print_json(found.to_json()) if as_json else print_words(found, top, forms)


@app.command()
@with_flags
def laws(
    file: TextOrTable,
    flags: UnitFlags,
    length: Annotated[int, typer.Option(metavar="N", min=1, help="Rank n-grams of this length.")] = 1,
    eta: Eta = 0.2,
    seed: Seed = 0,
    as_json: AsJson = False,
    plot: Plot = None,
) -> None:
    """Fit laws of rank and frequency, to words unless told otherwise."""
    from shannon_lab.cli.corpus_tables import print_laws
    from shannon_lab.cli.output import print_json, track
    from shannon_lab.corpus.samples import spelling_of
    from shannon_lab.entropy.laws import fit_laws

    unit = flags.unit_of(file, "words")
    if unit == "words" and length == 1:
        text = flags.words(file)
        sample, spelling = text.sample, spelling_of(text)
    else:
        sample, spelling = flags.units(file, unit).grams(length, track), None
    fits = fit_laws(sample.counts, spelling=spelling, eta=eta, rng=seed, track=track)
    if plot:
        from shannon_lab.corpus.figures import plot_laws

        save(plot_laws(sample.ranked, fits), plot)
    if as_json:
        print_json(sample.spectrum.to_json() | {"laws": [fit.to_json() for fit in fits]})
    else:
        print_laws(sample.spectrum, fits)


@app.command()
@with_flags
def vocabulary(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A text of up to 200 MB, or a frequency spectrum.")
    ],
    flags: WordFlags,
    theta: Annotated[
        float | None,
        typer.Option(metavar="RATIO", help="The further text's size over the known one's. [default: 1]"),
    ] = None,
    more: Annotated[int | None, typer.Option(metavar="N", min=1, help="Or its size in words.")] = None,
    split: Annotated[
        float | None,
        typer.Option(metavar="SHARE", help="Or predict the rest from this share of the text, and check."),
    ] = None,
    terms: Annotated[int, typer.Option(metavar="N", help="Terms of the Euler transform.")] = 9,
    spectrum: Annotated[
        bool,
        typer.Option(
            "--spectrum", help="FILE has rows of a count and its number of types. So has any .csv or .tsv."
        ),
    ] = False,
    tokens: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="All the tokens, if a spectrum is cut short.")
    ] = None,
    types: Annotated[int | None, typer.Option(metavar="N", min=1, help="All the types, likewise.")] = None,
    as_json: AsJson = False,
    plot: Plot = None,
) -> None:
    """Predict the new words that more text would bring."""
    from shannon_lab.cli.corpus_tables import print_vocabulary
    from shannon_lab.cli.output import print_json
    from shannon_lab.corpus.count_tables import is_table, read_spectrum
    from shannon_lab.corpus.vocabulary import check_vocabulary, predict_vocabulary

    spectrum = spectrum or is_table(file)
    if split is None:
        known = read_spectrum(file, flags.language) if spectrum else flags.words(file)
        found = predict_vocabulary(known, theta=theta, more=more, tokens=tokens, types=types, terms=terms)
    elif spectrum or (theta, more, tokens, types) != (None,) * 4:
        raise LabError(
            "--split takes all its sizes from a text. Give it a text, and no --theta, --more or totals."
        )
    else:
        found = check_vocabulary(flags.words(file), split, terms=terms)
    if plot:
        from shannon_lab.corpus.figures import plot_vocabulary

        save(plot_vocabulary(found), plot)
    print_json(found.to_json()) if as_json else print_vocabulary(found)


@app.command()
@with_flags
def authorship(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The short text in question.")],
    authors: Annotated[
        list[Path],
        typer.Argument(
            metavar="AUTHOR...", help="For each author, a file of known work, or a .csv of word counts."
        ),
    ],
    flags: WordFlags,
    as_json: AsJson = False,
    plot: Plot = None,
) -> None:
    """Test a short text's rare words against one or more authors."""
    from shannon_lab.cli.corpus_tables import print_authorship
    from shannon_lab.cli.output import print_json, track
    from shannon_lab.corpus.authorship import ascribe
    from shannon_lab.corpus.count_tables import is_table, read_counts
    from shannon_lab.corpus.words import recounted

    text = flags.words(file)
    canons = {
        str(path): recounted(read_counts(path, flags.language), flags.definition, flags.language)
        if is_table(path)
        else flags.words(path)
        for path in authors
    }
    fits = ascribe(text, canons, track)
    if plot:
        from shannon_lab.corpus.figures import plot_authorship

        save(plot_authorship(fits), plot)
    if as_json:
        print_json(
            {"tokens": len(text), "types": len(text.types), "authors": [fit.to_json() for fit in fits]}
        )
    else:
        print_authorship(text, fits)
