"""The tables of the log: responses, symbols, sessions, counts and answers."""

import json
import math
from datetime import UTC, datetime
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.dataset import load_dataset
from shannon_lab.analysis.screening import screen
from shannon_lab.exchange.columns import ITEM, SESSION_FACTS, SESSIONS, SYMBOL_FACTS, TABLES
from shannon_lab.exchange.exports.materials import ExportedTexts, alphabet_key, lineups_key
from shannon_lab.exchange.exports.people import ABOUT_THE_SUBJECT, SubjectFacts
from shannon_lab.exchange.exports.tables import TRUTH, ExportTable, OwnColumns, Rows, item_cell
from shannon_lab.games.moves import MoveKind
from shannon_lab.progress import Track
from shannon_lab.store.database import Database
from shannon_lab.store.responses import load_responses
from shannon_lab.store.sessions import SessionRecord
from shannon_lab.store.transfer import HASH_SHOWN, event_counts
from shannon_lab.store.words import word_counts
from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.display import SPACE_MARK
from shannon_lab.text.spreadsheets import guarded
from shannon_lab.text.units import SPACE


class ExportRows:
    """Reads a snapshot. Rows are made as they are written."""

    def __init__(self, snapshot: Database, track: Track) -> None:
        self._db, self._track = snapshot, track
        dataset = load_dataset(snapshot)
        self.records = [record for record, _ in dataset.logs]
        self._studies, self._exclusions = dataset.studies, dataset.exclusions
        self._events, self._people = event_counts(snapshot), SubjectFacts(snapshot)
        self.counts = word_counts(snapshot)
        self._texts = ExportedTexts([*(r.task for r in self.records), *(each.task for each in self.counts)])
        self._attributes = OwnColumns(map(self._people.attributes, self.records), ABOUT_THE_SUBJECT)
        flagged = {n for condition in dataset.conditions() for n in screen(condition).flagged_ids}
        self._facts = {
            record.id: self._describe(record, log, record.id in flagged)
            for record, log in track(dataset.logs, "Reading sessions")
        }

    def tables(self, *, answers: bool) -> list[ExportTable]:
        return [
            ExportTable(TABLES["responses"], self._responses(), self._attributes.variables),
            ExportTable(TABLES["symbols"], self._symbols()),
            ExportTable(TABLES["sessions"], self._sessions(), self._attributes.variables),
            *self._texts.tables(),
            *([ExportTable(TABLES["counts"], self._counts())] if self.counts else []),
            *([ExportTable(TABLES["answers"], self._answers())] if answers else []),
        ]

    def _responses(self) -> Rows:
        for record in self._track(self.records, "Writing responses"):
            facts, task = self._facts[record.id], record.task
            subject, passage, rest = facts["subject"], facts["passage"], [facts[c] for c in SESSION_FACTS]
            cell, spans = _symbol_cells(task.rules.alphabet), iter(task.spans)
            own = (*map(facts.get, ITEM), *self._own(record))
            span, ended = next(spans), False
            last = task.positions(span)[-1]
            for seq, (outcome, rt_ms, at_ms) in enumerate(load_responses(self._db, record.id)):
                position, (kind, symbol, amount, shares), guesses, hit, settled, *_ = outcome
                while ended or not span.start <= position < span.stop:
                    span, ended = next(spans), False
                    last = task.positions(span)[-1]
                ended = settled and position == last
                word = guarded(symbol or "") if kind is MoveKind.WORD else None
                choice = symbol if kind is MoveKind.CHOICE else None
                if choice and task.lineups:
                    word = guarded(task.lineups.at[position].texts[int(choice)])
                yield (
                    *(subject, passage, position, kind, None if word or choice else cell.get(symbol)),
                    amount if choice or kind is MoveKind.WAGER else None,
                    None if shares is None else json.dumps(dict(shares), ensure_ascii=False),
                    guesses if kind is MoveKind.RANK else None,
                    amount if kind is MoveKind.PROBABILITY else None,
                    *(guesses, TRUTH[hit], TRUTH[settled], rt_ms, at_ms, seq, *span),
                    *(*rest, word, choice, *own),
                )

    def _symbols(self) -> Rows:
        for record in self._track(self.records, "Writing symbols"):
            facts, text = self._facts[record.id], record.task.folded.units
            subject, passage = facts["subject"], facts["passage"]
            rest = [facts[column] for column in SYMBOL_FACTS + ITEM]
            cell = _symbol_cells(record.task.rules.alphabet)
            for position, group in groupby(load_responses(self._db, record.id), lambda r: r.outcome.position):
                responses = list(group)
                _, _, guesses, hit, settled, share, payoff = responses[-1].outcome
                lineup = record.task.lineups and record.task.lineups.at[position]
                truth = lineup.texts[lineup.truth] if lineup else text[position]
                times = [response.rt_ms for response in responses if response.rt_ms is not None]
                yield (
                    *(subject, passage, position, cell.get(truth) or guarded(truth), guesses),
                    *(TRUTH[hit], TRUTH[settled], share),
                    None if share is None else abs(math.log2(share)) if share else math.inf,
                    round(sum(times), 3) if len(times) == len(responses) else None,
                    *(*rest, payoff),
                )

    def _sessions(self) -> Rows:
        for record in self.records:
            yield (*map(self._facts[record.id].get, SESSIONS), *self._own(record))

    def _answers(self) -> Rows:
        for record in {record.visit: record for record in self.records if record.visit}.values():
            who = [self._facts[record.id][c] for c in ("subject", "subject_uuid", "study", "study_version")]
            for question, answer in self._people.answers(record).items():
                yield (*who, guarded(question), guarded(answer))

    def _counts(self) -> Rows:
        for study, task, counts in self.counts:
            item = (item_cell(task.item), item_cell(task.variant.condition if task.variant else ""))
            word_index, _ = task.folded.printed_words[task.spans[0].start]
            for typed, count in counts.items():
                yield (*item, word_index, guarded(typed), count, guarded(self._studies[study].name))

    def _own(self, record: SessionRecord) -> list[str]:
        return self._attributes.cells(self._people.attributes(record))

    def _describe(self, record: SessionRecord, log: NDArray[Any], flagged: bool) -> dict[str, Any]:
        task, rules, study = record.task, record.task.rules, self._studies[record.study]
        facts = {
            "subject": guarded(record.subject.name),
            "subject_uuid": record.subject.uuid,
            "session": record.uuid,
            "passage": guarded(self._texts.name_of(task)),
            "study": guarded(study.name),
            "study_version": study.version,
            "study_hash": guarded(study.hash[:HASH_SHOWN]),
            "condition": guarded(rules.label),
            "game": rules.game.name,
            "language": rules.alphabet.language,
            "alphabet": alphabet_key(rules.alphabet),
            "alphabet_size": len(rules.alphabet),
            "direction": rules.direction,
            "context": str(rules.context),
            "feedback_model": guarded(rules.feedback),
            "simulated": record.subject.simulated,
            "practice": task.practice,
            "aids_offered": task.aids,
            "session_finished": record.finished_ms is not None,
            "exclusion_reason": guarded("; ".join(map(str, self._exclusions.get(record.id, ())))),
            "times_trusted": record.times_trusted,
            "game_options": json.dumps(dict(rules.options), ensure_ascii=False) if rules.options else None,
            "lineups": task.lineups and lineups_key(task.lineups),
            "item": task.variant and item_cell(task.variant.item),
            "item_condition": task.variant and item_cell(task.variant.condition),
            "flagged": flagged,
            "origin": record.origin,
            "started": _timestamp(record.started_ms),
            "finished": _timestamp(record.finished_ms),
            "symbols_set": len(task.places),
            "symbols_played": np.count_nonzero(np.diff(log["position"], prepend=-1)),
            "responses": len(log),
            "aid_uses": self._events.get((record.id, "aid"), 0),
        }
        return {name: TRUTH[fact] if isinstance(fact, bool) else fact for name, fact in facts.items()}


@lru_cache
def _symbol_cells(alphabet: Alphabet) -> dict[str | None, str]:
    space = next((mark for mark in ("_", SPACE_MARK) if mark not in alphabet), SPACE)
    return {symbol: space if symbol == SPACE else guarded(symbol) for symbol in alphabet.symbols}


def _timestamp(ms: int | None) -> str | None:
    return None if ms is None else f"{datetime.fromtimestamp(ms // 1000, UTC):%Y-%m-%dT%H:%M:%SZ}"
