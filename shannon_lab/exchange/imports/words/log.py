"""Importing cloze answers or two-way bets: all of a log is stored, or none."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from shannon_lab.collector import collector_paused
from shannon_lab.errors import LabError
from shannon_lab.exchange.imports.cells import no_responses
from shannon_lab.exchange.imports.log import WITHDRAWN, CheckedLog, ImportSummary, store_log
from shannon_lab.exchange.imports.words.bets import BET_COLUMNS, check_bets
from shannon_lab.exchange.imports.words.qualtrics import MARKS, read_qualtrics
from shannon_lab.exchange.imports.words.questions import Questions
from shannon_lab.exchange.imports.words.rows import REPEATED, REQUIRED, Answer, WordLog, read_rows
from shannon_lab.games.cloze import names
from shannon_lab.games.moves import Move, MoveKind, Outcome
from shannon_lab.games.task import Task
from shannon_lab.progress import Track, untracked
from shannon_lab.store.database import Database
from shannon_lab.store.paths import takes_path
from shannon_lab.store.play_digests import Play
from shannon_lab.store.studies import content_hash, save_study
from shannon_lab.store.subjects import save_attributes, save_subject
from shannon_lab.store.tombstones import Withdrawn
from shannon_lab.store.words import NewAnswer, add_answers, add_word_counts, stored_words, word_counts
from shannon_lab.text.alphabet import alphabet_for
from shannon_lab.text.display import counted
from shannon_lab.text.folding import check_fit
from shannon_lab.text.frames import TableSource, as_file
from shannon_lab.text.item_sheets import guess_notes, language_of, read_items
from shannon_lab.text.tables import read_grid, read_table

_REMEDY = (
    "If this is another experiment, name it with --study; if a corrected log, import it into a new database."
)


@takes_path(Database)
@collector_paused()
def import_words(
    db: Database,
    log: TableSource,
    items: TableSource,
    *,
    language: str | None = None,
    alphabet: str | None = None,
    study: str = "imported",
    track: Track = untracked,
) -> ImportSummary:
    """Add cloze answers or two-way bets. Importing a log twice adds nothing, and a longer version of it adds the rest.

    Parameters
    ----------
    log
        A file or pandas data frame with the columns `subject`, `item` and `response`, or `item`, `response` and
        `count`; and `condition` where the sheet has it. Or a Qualtrics export, as it comes. Bets have
        `subject`, `item`, `decoy` and `probability`.
    items
        The item sheet, as a file or data frame.
    language, alphabet, study
        The language of the sentences (else it is guessed), its alphabet if not the usual one, and the name to
        file the answers under.

    Returns
    -------
    ImportSummary
        What was added, what was there already, and what was skipped.

    Examples
    --------
    >>> import pandas
    >>> log = pandas.DataFrame({"subject": ["ann", "bo"], "item": "a", "response": ["milk", "sugar"]})
    >>> sheet = pandas.DataFrame({"item": ["a"], "context": ["She takes her tea with"], "target": ["milk"]})
    >>> lab.import_words("new.db", log, sheet).added
    2
    """
    with as_file(log, "log") as log_file, as_file(items, "items") as sheet:
        checked = check_words(log_file, sheet, language=language, alphabet=alphabet, study=study, track=track)
        return store_words(db, checked, track)


def check_words(
    path: Path, sheet: Path, *, language: str | None, alphabet: str | None, study: str, track: Track
) -> WordLog | CheckedLog:
    """Read a log against its sheet. It needs no database, so a refused log leaves none behind."""
    items = read_items(sheet, language)
    notes, language = guess_notes(language, language_of(items)), language_of(items)
    text = "\n".join(variant.passage.text for item in items for variant in item.variants)
    chosen = alphabet_for(language, alphabet, text=text)
    check_fit(text, chosen, str(sheet))
    questions = Questions(items, chosen, sheet.name)
    log = _read_log(WordLog(path, study, questions), sheet, language, track)
    log.notes.extend(notes)
    if lost := questions.lost_id():
        if log.skipped[REPEATED] or (isinstance(log, WordLog) and log.counts):
            raise LabError(f"{path} {lost} If nobody answered the second, leave it out of {sheet.name}.")
        log.notes.append(f"The log {lost}")
    return log


def _read_log(log: WordLog, sheet: Path, language: str, track: Track) -> WordLog | CheckedLog:
    path, study = log.path, log.study
    try:
        table = read_table(path, REQUIRED, language, track=track)
    except LabError:
        if read_grid(path, ("decoy", "probability"), language):
            return check_bets(
                path, read_table(path, BET_COLUMNS, language, track=track), sheet, log.questions, study
            )
        if not (grid := read_grid(path, MARKS, language)):
            raise
        read_qualtrics(log, grid)
    else:
        if set(BET_COLUMNS) <= set(table.columns):
            return check_bets(path, table, sheet, log.questions, study)
        read_rows(log, table)
    if not (log.answers or log.counts):
        raise no_responses(path)
    return log


def store_words(db: Database, log: WordLog | CheckedLog, track: Track = untracked) -> ImportSummary:
    if isinstance(log, CheckedLog):
        stored = store_log(db, log, track)
        read = f"Read {counted(stored.sessions, 'two-way bet')} by {counted(stored.subjects, 'subject')}."
        return replace(stored, notes=(*log.notes, read))
    with db.transaction():
        study = save_study(db, log.study)
        return _store_counts(db, log, study) if log.counts else _store_answers(db, log, study, track)


def _store_answers(db: Database, log: WordLog, study: str, track: Track) -> ImportSummary:
    tasks, skipped, withdrawn = log.questions.tasks, log.skipped.copy(), Withdrawn(db)
    alphabet, truths = tasks[0].rules.alphabet, [task.folded.units[task.spans[0].start] for task in tasks]
    # A session's UUID is half its subject's and half its word's, which is quick to make and to index.
    ends = [f"8{key[:3]}-{key[3:15]}" for key in (content_hash(*_identity(task)) for task in tasks)]
    stored = stored_words(db, (subject.uuid for subject in log.answers))
    new, known, attributes = [], 0, {}
    hit = cache(lambda typed, number: int(names(typed, truths[number], alphabet)))

    def plays(own: dict[int, Answer]) -> Iterator[Play]:
        for n, answer in sorted(own.items()):
            move = Move(MoveKind.WORD, answer.typed)  # Exactly as stored, or no digest would match.
            outcome = Outcome(tasks[n].spans[0].start, move, 1, bool(hit(answer.typed, n)), True)
            yield Play(tasks[n].passage.hash, [outcome])

    for subject, own in track(list(log.answers.items()), "Checking"):
        if withdrawn.include(subject, plays(own)):
            skipped[WITHDRAWN] += len(own)
            continue
        save_subject(db, subject)
        attributes[subject.uuid] = log.attributes.get(subject.uuid, {})
        for number, (typed, rt_ms, line) in sorted(own.items()):
            if (uuid := subject.uuid[:19] + ends[number]) not in stored:
                new.append(NewAnswer(uuid, subject.uuid, number, typed, hit(typed, number), rt_ms))
            elif stored[uuid] == typed:
                known += 1
            else:
                raise LabError(
                    f"{log.path}, line {line}: {db.path} already has another answer by subject {subject.name!r} "
                    f"to item {tasks[number].item} in the study {log.study!r}. {_REMEDY}"
                )
    add_answers(db, study, tasks, new, track)
    save_attributes(db, attributes)
    keys = tuple(sorted({key for own in attributes.values() for key in own}))
    sessions = sum(map(len, log.answers.values()))
    return ImportSummary(sessions, len(log.answers), len(new), known, dict(skipped), 0, keys, _notes(log))


def _store_counts(db: Database, log: WordLog, study: str) -> ImportSummary:
    stored = {_identity(task): counts for of, task, counts in word_counts(db) if of == study}
    added, known = 0, 0
    for number, counts in sorted(log.counts.items()):
        task = log.questions.tasks[number]
        if (had := stored.get(_identity(task))) is None:
            add_word_counts(db, study, task, counts)
            added += counts.total()
        elif Counter(had) == counts:
            known += counts.total()
        else:
            raise LabError(
                f"{log.path}: {db.path} already has other counts for item {task.item} in the study "
                f"{log.study!r}. {_REMEDY}"
            )
    return ImportSummary(0, 0, added, known, dict(log.skipped), notes=_notes(log))


def _identity(task: Task) -> tuple[object, ...]:
    """What a subject was asked. The sheet's own columns may change between imports."""
    assert task.variant is not None
    return task.item, task.variant.condition, task.passage.hash, task.spans[0].start


def _notes(log: WordLog) -> tuple[str, ...]:
    answered = set(log.counts).union(*log.answers.values())
    items = counted(len({log.questions.tasks[number].item for number in answered}), "item")
    who = "as counts, with no subjects" if log.counts else f"by {counted(len(log.answers), 'subject')}"
    return (*log.notes, f"Read answers to {items} {who}.")
