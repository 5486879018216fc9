"""`corpus letters|words|laws|vocabulary|authorship`."""

from collections.abc import Mapping
from functools import partial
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
    draw,
    read,
    read_for_words,
    remark,
    say_reading,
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
    no_held_out: Annotated[bool, typer.Option("--no-held-out", help="Skip the held-out figures.")] = False,
    raw: Raw = False,
    language: Language = "en",
    alphabet: AlphabetChoice = None,
    as_json: AsJson = False,
    plot: Plot = None,
) -> None:
    """Commonest n-grams, and entropy by order."""
    from shannon_lab.cli.output import print_json, show, track
    from shannon_lab.corpus.letters import letter_statistics
    from shannon_lab.report import corpus_tables as tables

    corpus = read(file, language, alphabet)
    found = letter_statistics(
        corpus, raw=raw, max_order=max_order, top=top, held_out=not no_held_out, track=track
    )
    draw(plot, lambda figures: figures.plot_orders(found.orders))
    print_json(found) if as_json else show(tables.letters(found, None if raw else corpus.alphabet.name))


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
    from shannon_lab.cli.output import print_json, show, track
    from shannon_lab.corpus.word_statistics import word_statistics
    from shannon_lab.report import corpus_tables as tables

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
    draw(plot, lambda figures: figures.plot_ranks(found.ranked))
    print_json(found) if as_json else show(tables.words(found, top, forms))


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
    from shannon_lab.cli.output import print_json, show, track
    from shannon_lab.corpus.rank_laws.fits import fit_laws
    from shannon_lab.corpus.samples import spelling_of
    from shannon_lab.report import corpus_tables as tables

    if flags.unit_of(file, "words") == "words" and length == 1:
        text = flags.words(file, is_text=bool(flags.unit))
        sample, spelling = text.sample, spelling_of(text)
    else:
        sample, spelling = flags.units(file, "words").grams(length, track), None
    fits = fit_laws(sample.counts, spelling=spelling, eta=eta, rng=seed, track=track)
    draw(plot, lambda figures: figures.plot_laws(sample.ranked, fits))
    if as_json:
        print_json(sample.spectrum.to_json() | {"laws": fits})
    else:
        show(tables.laws(sample.spectrum, fits))


@app.command()
@with_flags
def vocabulary(
    file: TextOrTable,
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
        typer.Option("--spectrum", help="FILE is a spectrum, whatever its name and headings."),
    ] = False,
    tokens: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="All the tokens, if a spectrum is cut short.")
    ] = None,
    types: Annotated[int | None, typer.Option(metavar="N", min=1, help="All the types, likewise.")] = None,
    as_json: AsJson = False,
    plot: Plot = None,
) -> None:
    """Predict the new words that more text would bring."""
    from shannon_lab.cli.output import print_json, show, track
    from shannon_lab.corpus.count_tables import CountTable, is_table
    from shannon_lab.corpus.vocabulary import check_vocabulary, predict_vocabulary
    from shannon_lab.report import corpus_tables as tables

    predict = partial(predict_vocabulary, theta=theta, more=more, tokens=tokens, types=types, terms=terms)
    is_text = not (spectrum or is_table(file))
    if split is not None:
        if not is_text or (theta, more, tokens, types) != (None,) * 4:
            raise LabError(
                "--split takes all its sizes from a text. Give it a text, and no --theta, --more or totals."
            )
        found = check_vocabulary(flags.words(file), split, terms=terms)
    elif is_text:
        found = predict(flags.words(file))
    else:
        table = CountTable(file, flags.language, track)
        found = predict(table.counts() if table.is_spectrum is False and not spectrum else table.spectrum())
        say_reading(table)
    draw(plot, lambda figures: figures.plot_vocabulary(found))
    print_json(found) if as_json else show(tables.vocabulary(found))


@app.command()
@with_flags
def authorship(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The short text in question.")],
    flags: WordFlags,
    authors: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="AUTHOR",
            help="For each author, a file of known work or a .csv of word counts. "
            "With none, FILE's ending is tested against the rest of it.",
        ),
    ] = None,
    as_json: AsJson = False,
    plot: Plot = None,
) -> None:
    """Test a short text's rare words against one or more authors."""
    from shannon_lab.cli.output import print_json, show, track
    from shannon_lab.corpus.authorship import ascribe, ending_of
    from shannon_lab.corpus.count_tables import CountTable, is_table
    from shannon_lab.corpus.words import Words, recounted
    from shannon_lab.report import corpus_tables as tables

    def canon(path: Path) -> Words | Mapping[str, int]:
        if not is_table(path):
            return flags.words(path)
        counts = CountTable(path, flags.language, track).counts(of_words=True)
        return recounted(counts, flags.definition, flags.language)

    text, canons = flags.words(file), {str(path): canon(path) for path in authors or ()}
    if not canons:
        text, canons["the rest"] = ending_of(text)
        remark(f"No author is named, so the last {len(text):,} words of {file} are tested against the rest.")
    fits = ascribe(text, canons, track)
    draw(plot, lambda figures: figures.plot_authorship(fits))
    if as_json:
        print_json({"tokens": len(text), "types": len(text.types), "authors": fits})
    else:
        show(tables.authorship(text, fits))
