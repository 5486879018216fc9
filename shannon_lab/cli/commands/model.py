"""`model train|score|words|generate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from shannon_lab.cli.options import AlphabetChoice, AsJson, Language
from shannon_lab.errors import LabError

if TYPE_CHECKING:
    from shannon_lab.models.protocol import Model
    from shannon_lab.models.trained import TrainedModel
    from shannon_lab.text.alphabet import Alphabet
    from shannon_lab.text.corpus_file import Corpus

app = typer.Typer(
    name="model", help="Train models, score texts and words, and generate random text.", no_args_is_help=True
)

ModelLanguage = Annotated[
    str | None,
    typer.Option(
        "--language", metavar="CODE", help="The text's language. [default: a trained file's own, or en]"
    ),
]
_MODELS = "mix, words, ppm, dmc, a trained file, hf:NAME_OR_FOLDER or py:FILE.py:NAME"


@app.command()
def train(
    corpus: Annotated[Path, typer.Argument(metavar="CORPUS", help="A text file.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The model file to write.")],
    kind: Annotated[
        Literal["ngram", "word-ngram", "ppm", "dmc", "mix"], typer.Option(help="The kind of model.")
    ] = "mix",
    order: Annotated[
        int | None,
        typer.Option(metavar="K", help="Symbols of context, or words for word-ngram. [default: by kind]"),
    ] = None,
    reverse: Annotated[bool, typer.Option("--reverse", help="Read backwards, for play in reverse.")] = False,
    language: Language = "en",
    alphabet: AlphabetChoice = None,
) -> None:
    """Count an n-gram model on a corpus, or prime an adaptive one."""
    from rich.filesize import decimal

    from shannon_lab.cli.output import counted, say, track
    from shannon_lab.models.files import check_destination, save_model
    from shannon_lab.models.registry import names_file
    from shannon_lab.models.trained import check_kind, train_model

    check_kind(kind, order)
    check_destination(output)
    text = _read(corpus, language, alphabet)
    model = train_model(text, kind, order, reverse=reverse, track=track)
    save_model(model, output)
    _say_removed(text)
    if model.kind != kind:
        say(f"There is no word list for this language and alphabet, so the model is {model.kind} alone.")
    of_order = "" if model.order is None else f" of order {model.order}"
    say(
        f"Wrote {output} ({decimal(output.stat().st_size)}): {model.kind}{of_order}, "
        f"trained on {counted(model.origin.symbols, 'symbol')} from an alphabet of {len(model.alphabet):,}."
    )
    if not names_file(str(output)):
        say(f"Name it as ./{output}, since {output} alone is the built-in model.")


@app.command()
def score(
    model: Annotated[
        str, typer.Argument(metavar="MODEL", help=f"{_MODELS}; or compress, gzip, bzip2, xz or ppmd.")
    ],
    text: Annotated[Path, typer.Argument(metavar="TEXT", help="The text file to score.")],
    context: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Text that comes before it: read, but not scored.")
    ] = None,
    reverse: Annotated[
        bool, typer.Option("--reverse", help="Read backwards. The context then comes after the text.")
    ] = False,
    language: ModelLanguage = None,
    alphabet: AlphabetChoice = None,
    as_json: AsJson = False,
) -> None:
    """Give a model's bits a symbol on a text."""
    from shannon_lab.cli.output import counted, print_json, say, track
    from shannon_lab.models.text_score import score_text

    own = _own_alphabet(model)
    scored = _read(text, language, alphabet, own)
    before = _read(context, language, alphabet, own) if context else None
    found = score_text(model, scored, before, reverse=reverse, track=track)
    if as_json:
        print_json(found)
        return
    _say_removed(scored)
    say(f"{found.bits:.3f} bits a symbol: {model} on {counted(found.symbols, 'symbol')} of {text}.")
    for caveat in found.caveats:
        say(caveat)
    if found.overlap >= 0.001:
        say(f'Overlap: {found.overlap:.1%} of the text was read before, such as "{found.overlap_example}".')


@app.command()
def words(
    model: Annotated[str, typer.Argument(metavar="MODEL", help=f"{_MODELS}; or table:FILE.csv.")],
    source: Annotated[Path, typer.Argument(metavar="SHEET|TEXT", help="An item sheet, or a text file.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The CSV file to write.")],
    language: ModelLanguage = None,
    alphabet: AlphabetChoice = None,
) -> None:
    """Write a model's bits (surprisal) for each word, with the word as printed."""
    from shannon_lab.cli.output import counted, say, track
    from shannon_lab.models.word_surprisal import write_word_bits

    found = write_word_bits(model, source, output, language=language, alphabet=alphabet, track=track)
    mean = f", {found.bits:.3f} bits a word" if found.bits is not None else ""
    say(f"Wrote {output}: {counted(found.rows, 'word')}{mean}.")
    for note in found.notes:
        say(note)


@app.command()
def generate(
    model: Annotated[str, typer.Argument(metavar="MODEL", help=f"{_MODELS}. With --series, a text file.")],
    symbols: Annotated[int, typer.Option(metavar="N", min=1, help="How long a text.")] = 300,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, help="The same seed gives the same text. [default: random]"),
    ] = None,
    prompt: Annotated[str, typer.Option(metavar="TEXT", help="Words to go on from.")] = "",
    smoothed: Annotated[
        bool, typer.Option("--smoothed", help="Let an n-gram model draw what it never saw, too.")
    ] = False,
    series: Annotated[
        bool, typer.Option("--series", help="The papers' series: a sample at each letter and word order.")
    ] = False,
    language: ModelLanguage = None,
    alphabet: AlphabetChoice = None,
) -> None:
    """Write random text."""
    import secrets

    from shannon_lab.cli.output import say, track
    from shannon_lab.models.random_text import approximations, generate_text

    used = secrets.randbelow(1_000_000) if seed is None else seed
    if series:
        if prompt or smoothed:
            raise LabError("--series takes neither --prompt nor --smoothed. Train one model to use them.")
        for unit, order, text in approximations(_read(Path(model), language, alphabet), symbols, seed=used):
            say(f"{unit.capitalize()}s, order {order}", "bold")
            say(text + "\n")
    else:
        chosen = _model_to_draw_from(model, language, alphabet, prompt)
        say(generate_text(chosen, symbols, seed=used, prompt=prompt, smoothed=smoothed, track=track))
    if seed is None:
        typer.echo(f"To get this text again, add --seed {used}.", err=True)


def _model_to_draw_from(model: str, language: str | None, alphabet: str | None, prompt: str) -> "Model":
    from shannon_lab.models.registry import resolve_model
    from shannon_lab.text.alphabet import alphabet_for, language_code

    trained, own = _trained(model), _own_alphabet(model)
    if own and not alphabet and (not language or language_code(language) == own.language):
        return trained or resolve_model(model).load(own)
    language = language_code(language or "en")
    chosen = alphabet_for(language, alphabet, text=prompt).packed
    return resolve_model(model).build(chosen, reverse=bool(trained and trained.reverse))


def _trained(model: str) -> "TrainedModel | None":
    from shannon_lab.models.registry import names_file, resolve_model

    return resolve_model(model).trained() if names_file(model) else None


def _own_alphabet(model: str) -> "Alphabet | None":
    from shannon_lab.models.compressors import COMPRESSORS
    from shannon_lab.models.registry import resolve_model

    return None if model in COMPRESSORS else resolve_model(model).own_alphabet()


def _read(path: Path, language: str | None, alphabet: str | None, own: "Alphabet | None" = None) -> "Corpus":
    """A text file, in a model's own language and alphabet unless others are named."""
    from shannon_lab.text.alphabet import DERIVED, language_code
    from shannon_lab.text.corpus_file import choice_like, read_corpus
    from shannon_lab.text.folding import check_fit

    if own is None or alphabet or (language and language_code(language) != own.language):
        return read_corpus(path, language or (own.language if own else "en"), alphabet)
    if own.name == DERIVED:
        return read_corpus(path, own.language, choice_like(own))
    text = read_corpus(path, own.language, own)
    try:
        check_fit(text.printed, own, text.name)
    except LabError:
        raise LabError(
            f"{path} is not written in the alphabet that the model was trained for, {own.name!r}. "
            "Give a text that is, or train a model in this text's language."
        ) from None
    return text


def _say_removed(text: "Corpus") -> None:
    from shannon_lab.cli.output import say

    if text.removed:
        say(f"Removed Project Gutenberg's header and licence: {text.removed:.1%} of the file.", "dim")
