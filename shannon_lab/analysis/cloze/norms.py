"""Predictability norms: for each word that was asked, how well people foresaw it."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from shannon_lab.analysis.cloze.answers import NOBODY
from shannon_lab.analysis.cloze.corrections import CorrectionsFile
from shannon_lab.analysis.cloze.exposure import exposed_places, exposure_helped
from shannon_lab.analysis.cloze.gathering import Gathering
from shannon_lab.analysis.cloze.measures import measures_of
from shannon_lab.analysis.cloze.norm_tables import CountedAnswer, Norms, WordNorm
from shannon_lab.analysis.cloze.sources import human_bits, model_chances, true_bits
from shannon_lab.analysis.cloze.tally import NONE, Tally, tally_of
from shannon_lab.analysis.cloze.texts import folded_text, texts_of
from shannon_lab.analysis.cloze.vocabulary import vocabulary_of
from shannon_lab.collector import collector_paused
from shannon_lab.errors import LabError
from shannon_lab.models.protocol import Ability
from shannon_lab.models.registry import DEFAULT_MODEL, GivenModel, users_model
from shannon_lab.models.resolved import ResolvedModel
from shannon_lab.models.word_predictor import WordPredictor
from shannon_lab.progress import Track, untracked
from shannon_lab.stats.intervals import Floats, text_clusters
from shannon_lab.store.database import Database
from shannon_lab.store.paths import takes_path
from shannon_lab.text.display import counted
from shannon_lab.text.frames import TableSource, as_file

_MISSING_VALUES = ("NA", "N/A", "#N/A", "NaN", "NULL")


@takes_path(Database.existing)
@collector_paused()
def norms(
    db: Database,
    *,
    model: GivenModel | None = DEFAULT_MODEL,
    corrections: "TableSource | None" = None,
    study: str | None = None,
    keep_excluded: bool = False,
    track: Track = untracked,
) -> Norms:
    """Cloze norms for every word that was asked, with the answers behind them.

    Parameters
    ----------
    model
        Gives `model_bits`, and in `human_bits` stands in for the answers that nobody gave. `None` for no model.
    corrections
        A file or data frame of answers, as `Norms.write` writes it, with `counted_as` edited.
    study
        The one study to take. Otherwise answers to the same item, condition and text are pooled.
    keep_excluded
        Count excluded sessions and pilots like any other.

    Returns
    -------
    Norms
        `words` and `answers` as rows, with `write` and `to_frame`.

    Examples
    --------
    >>> _ = Path("items.csv").write_text("item,context,target\\n1,She takes her tea with,milk")
    >>> _ = Path("counts.csv").write_text("item,response,count\\n1,Milk,5\\n1,mlik,1\\n1,sugar,2")
    >>> _ = lab.import_words("new.db", "counts.csv", "items.csv")
    >>> [word] = lab.norms("new.db", model=None).words
    >>> word.cloze, word.cloze_as_typed
    (0.75, 0.625)
    """
    resolved = None if model in (None, "none") else users_model(model)
    with db.snapshot() as snapshot:
        gathering = Gathering(snapshot, study, keep_excluded=keep_excluded)
    found, notes = list(gathering.answers()), gathering.notes
    if not found:
        raise LabError(f"No cloze answers are left in {db.path}. {' '.join(notes)}")
    rulings = None
    if corrections is not None:
        with as_file(corrections, "corrections") as path:
            items = (place.item for own in found for place in own.places)
            rulings = CorrectionsFile(path, found[0].alphabet.language, items)
    words, answers = list[WordNorm](), list[CountedAnswer]()
    for own in found:
        tally = tally_of(own, rulings.of(own) if rulings else None, track)
        chances, model_bits = _consult(resolved, tally, notes, track)
        words += _word_norms(tally, human_bits(tally, chances), model_bits)
        answers += _counted_answers(tally)
        notes += _exposure(tally)
    notes += [*(rulings.notes() if rulings else ()), *_doubts(words, answers)]
    return Norms(words, answers, resolved.name if resolved else None, gathering.simulated, notes)


def _consult(
    model: ResolvedModel | None, tally: Tally, notes: list[str], track: Track
) -> tuple[Floats | None, Floats]:
    """The model's chance of each entry, where it can give that, and its bits for each true word."""
    places, chances = tally.answers.places, None
    bits = np.full(len(places), np.nan)
    if model is None:
        return None, bits
    predictor = WordPredictor(model, tally.answers.alphabet)
    try:
        bits = true_bits(predictor, places, track)
        if not predictor.can(Ability.ANY_WORDS):
            notes.append(f"{model.name} scores only the true words here, so it has no part in human_bits.")
        elif any(place.word for place in places):
            chances = model_chances(predictor, tally, track)
    except LabError as error:
        if model.name != DEFAULT_MODEL:
            raise
        notes.append(f"No model has a part in these norms. {error}")
    else:
        notes += predictor.caveats(folded_text(places))
    return chances, bits


def _word_norms(tally: Tally, human: Floats, model: Floats) -> Iterator[WordNorm]:
    key, measures = vocabulary_of(tally.answers.alphabet).key, measures_of(tally)
    figures = np.column_stack(
        (measures.cloze, measures.low, measures.high, measures.constraint, measures.entropy, human, model)
    )
    for number, (place, row) in enumerate(zip(tally.answers.places, figures.tolist(), strict=True)):
        cloze, low, high, constraint, entropy, human_bits, model_bits = (
            x if np.isfinite(x) else None for x in row
        )
        n, truth = int(measures.answers[number]), key(place.truth)
        as_typed = sum(
            c for typed, (c, word) in tally.cleaned[number].items() if word.key and key(typed) == truth
        )
        yield WordNorm(
            *(place.item, place.heading, place.word_index, place.word, place.is_target, n),
            int(measures.hits[number]) if truth else None,
            *(cloze, low, high, None if cloze is None else as_typed / n),
            tally.forms[measures.modal[number]] if n else "",
            *(constraint, entropy, human_bits, model_bits),
            dict(place.task.variant.metadata) if place.task.variant else {},
        )


def _counted_answers(tally: Tally) -> Iterator[CountedAnswer]:
    """At each place the commonest word first, and under it the ways in which it was typed."""
    for place, cleaned in zip(tally.answers.places, tally.cleaned, strict=True):
        where, totals = (place.item, place.heading, place.word_index), Counter[str]()
        for count, word in cleaned.values():
            totals[word.key] += count
        order = [(not w.key, -totals[w.key], w.key, -count, typed) for typed, (count, w) in cleaned.items()]
        for *_, typed in sorted(order):
            count, word = cleaned[typed]
            yield CountedAnswer(*where, typed, word.word, count, word.reason)


def _exposure(tally: Tally) -> Iterator[str]:
    answers = tally.answers
    known = np.flatnonzero(tally.true_entry != NONE)
    if (answers.subject != NOBODY).all() and (exposed := exposed_places(answers)[known]).any():
        clusters = text_clusters(texts_of(answers.places)[known], known)
        if exposure_helped(tally, known, exposed, clusters):
            yield (
                f"For {counted(int(exposed.sum()), 'word')}, subjects were also given an item that shows the word, "
                "and they did better there. Those words' cloze is too high."
            )


def _doubts(words: list[WordNorm], answers: list[CountedAnswer]) -> Iterator[str]:
    rows = Counter((word.item, word.condition, word.word_index) for word in words if word.is_target)
    if twice := [item for (item, _, _), count in rows.items() if count > 1]:
        yield f"Item {twice[0]} has more than one row, since it was asked with different texts."
    if missing := sum(
        answer.count for answer in answers if answer.typed in _MISSING_VALUES and answer.counted_as
    ):
        yield (
            f"Counted as words {counted(missing, 'answer')} such as NA. If those are missing values, "
            "empty their counted_as in a --corrections file."
        )
