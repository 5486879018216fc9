"""An analysis as tidy tables of plain values: estimates, subjects and places."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shannon_lab.analysis.conditions import Condition
from shannon_lab.analysis.dataset import load_dataset
from shannon_lab.analysis.pipeline import analysed_conditions, analyze
from shannon_lab.analysis.results import Analysis, ConditionResult
from shannon_lab.errors import LabError
from shannon_lab.exchange.columns import ITEM, TABLES
from shannon_lab.exchange.exports.materials import FROM_THE_SHEET, ExportedTexts
from shannon_lab.exchange.exports.people import ABOUT_THE_SUBJECT, SubjectFacts
from shannon_lab.exchange.exports.tables import ExportTable, OwnColumns, Rows
from shannon_lab.models.registry import USUAL_MODELS, GivenModel
from shannon_lab.progress import Track, untracked
from shannon_lab.report.estimates import tidy_table
from shannon_lab.stats.estimate import Estimate
from shannon_lab.store.database import Database
from shannon_lab.store.paths import takes_path
from shannon_lab.store.words import word_counts
from shannon_lab.text.frames import with_numbers

if TYPE_CHECKING:
    from pandas import DataFrame

_Analysed = Sequence[tuple[Condition, ConditionResult]]
# What the report's table calls the columns that an export has under other names.
_IN_THE_REPORT = {
    "condition_number": "condition",
    "condition": "label",
    "study_version": "version",
    "estimate_group": "group",
}


@takes_path(Database.existing)
def data_frames(
    db: Database, *, models: GivenModel | Sequence[GivenModel] = USUAL_MODELS, track: Track = untracked
) -> "dict[str, DataFrame]":
    """An analysis as pandas data frames: the tables that `export --model` writes, with every answer.

    Parameters
    ----------
    models
        As for `analyze`. The first gives `model_bits`.

    Returns
    -------
    dict
        `estimates` has a row for each estimate of each condition; `subjects` one for each subject in each
        condition, with their answers; `places` one for each symbol or word, with `human_bits` and `model_bits`.

    Examples
    --------
    >>> sorted(lab.data_frames("lab.db", models="none"))
    ['estimates', 'places', 'subjects']
    """
    try:
        from pandas import DataFrame
    except ImportError:
        raise LabError("Data frames need pandas. Install it with `pip install pandas`.") from None
    with db.snapshot() as snapshot:
        tables = finding_tables(snapshot, models, typed_answers=True, track=track)
        frames = {table.schema.name: DataFrame(table.rows, columns=list(table.columns)) for table in tables}
    with_numbers(frames["places"], ITEM)
    return frames


def finding_tables(
    snapshot: Database, models: GivenModel | Sequence[GivenModel], *, typed_answers: bool, track: Track
) -> list[ExportTable]:
    """Without `typed_answers`, subjects have only the answers that they chose from a list."""
    analysis, dataset = analyze(snapshot, models=models, track=track), load_dataset(snapshot)
    # Conditions that have only counts come last, and have no subjects or places.
    analysed = list(zip(analysed_conditions(dataset), analysis.conditions, strict=False))
    counted = [counts.task for counts in word_counts(snapshot)]  # They bear on the passages' names.
    texts = ExportedTexts([*(record.task for record, _ in dataset.logs), *counted])
    sheet = OwnColumns((dict(variant.metadata) for variant in texts.variants), FROM_THE_SHEET)
    return [
        ExportTable(TABLES["estimates"], _estimates(analysis)),
        _subjects(analysed, SubjectFacts(snapshot), typed_answers),
        ExportTable(TABLES["places"], _places(analysed, texts, sheet), sheet.variables),
    ]


def _estimates(analysis: Analysis) -> Rows:
    columns, rows = tidy_table(analysis).parts()
    for row in rows:
        cells = {column.heading: cell for column, cell in zip(columns, row.cells, strict=True)}
        yield [cells[_IN_THE_REPORT.get(column, column)] for column in TABLES["estimates"].columns]


def _subjects(analysed: _Analysed, people: SubjectFacts, typed_answers: bool) -> ExportTable:
    found = []
    for number, (condition, result) in enumerate(analysed, 1):
        study, records = condition.study.study, {s.subject.uuid: s for s in condition.sessions}
        closed = {question.key for question in study.questions if question.choices} if study else set()
        for own in result.by_subject:
            answers = people.answers(record := records[own.uuid]).items()
            facts = {
                **people.attributes(record),
                **{k: v for k, v in answers if typed_answers or k in closed},
            }
            name, estimate = next(iter(own.estimates.items()), (None, Estimate(None)))
            adjusted = (own.adjusted.bits, own.adjusted.standard_error) if own.adjusted else (None, None)
            model = next(iter(own.models.values()), Estimate(None))
            counts = (own.subject, own.uuid, own.symbols, own.flagged, own.excluded)
            figures = (name, estimate.bits, estimate.low, estimate.high, *adjusted, model.bits)
            found.append(((*_about(number, result), *counts, *figures), facts))
    columns = OwnColumns((facts for _, facts in found), ABOUT_THE_SUBJECT)
    rows = ((*cells, *columns.values(facts)) for cells, facts in found)
    return ExportTable(TABLES["subjects"], rows, columns.variables)


def _places(analysed: _Analysed, texts: ExportedTexts, sheet: OwnColumns) -> Rows:
    for number, (condition, result) in enumerate(analysed, 1):
        about, tasks = _about(number, result), {s.task.folded.hash: s.task for s in condition.sessions[::-1]}
        for passage in result.traces.difficulty if result.traces else ():
            task, folded = tasks[passage.folded.hash], passage.folded
            item = (task.variant.item, task.variant.condition) if task.variant else (None, None)
            own = sheet.values(dict(task.variant.metadata) if task.variant else {})
            model = [None] * len(passage.bits) if passage.model_bits is None else passage.model_bits.tolist()
            figures = zip(passage.subjects.tolist(), passage.bits.tolist(), model, strict=True)
            for position, figure in zip(passage.positions.tolist(), figures, strict=True):
                where = (texts.name_of(task), *item, position, folded.units[position].replace(" ", "_"))
                yield (*about, *where, *folded.printed_words[position], *figure, *own)


def _about(number: int, result: ConditionResult) -> tuple[object, ...]:
    return number, result.study, result.label, result.game, result.unit, result.simulated
