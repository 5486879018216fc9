"""The rows of each exported table, in the column order of `codebook`."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.dataset import load_dataset
from shannon_lab.analysis.screening import screen
from shannon_lab.exchange.columns import SESSION_FACTS, SESSIONS, SYMBOL_FACTS
from shannon_lab.games.moves import MoveKind
from shannon_lab.progress import Track
from shannon_lab.store.database import Database
from shannon_lab.store.responses import load_responses
from shannon_lab.store.sessions import SessionRecord
from shannon_lab.store.studies import content_hash
from shannon_lab.store.transfer import HASH_SHOWN, event_counts, recruiter_ids
from shannon_lab.store.visits import load_answers
from shannon_lab.studies.answers import question_answers
from shannon_lab.text.alphabet import Alphabet, built_in_alphabets
from shannon_lab.text.display import SPACE_MARK
from shannon_lab.text.spreadsheets import guarded
from shannon_lab.text.units import SPACE

Rows = Iterator[tuple[object, ...]]
_PART_LENGTH = 16_000  # Excel's cell holds 32,767 UTF-16 units, and a character may take two.
_TRUTH = ("false", "true")


class ExportRows:
    """Reads a snapshot. Each method gives the table of its name."""

    def __init__(self, snapshot: Database, track: Track) -> None:
        self._db, self._track = snapshot, track
        dataset = load_dataset(snapshot)
        self.records = [record for record, _ in dataset.logs]
        self._studies, self._exclusions = dataset.studies, dataset.exclusions
        self._events = event_counts(snapshot)
        self._passages = {record.task.passage.hash: record.task.passage for record in self.records}
        namesakes = Counter(passage.name for passage in self._passages.values())
        self._passage_names = {
            key: guarded(p.name if namesakes[p.name] == 1 else f"{p.name} ({key[:HASH_SHOWN]})")
            for key, p in self._passages.items()
        }
        flagged = {n for condition in dataset.conditions() for n in screen(condition).flagged_ids}
        self._facts = {
            record.id: self._describe(record, log, record.id in flagged)
            for record, log in track(dataset.logs, "Reading sessions")
        }

    def responses(self) -> Rows:
        for record in self._track(self.records, "Writing responses"):
            facts, task = self._facts[record.id], record.task
            subject, passage, rest = facts["subject"], facts["passage"], [facts[c] for c in SESSION_FACTS]
            cell, spans = _symbol_cells(task.rules.alphabet), iter(task.spans)
            span, ended = next(spans), False
            last = task.positions(span)[-1]
            for seq, (outcome, rt_ms, at_ms) in enumerate(load_responses(self._db, record.id)):
                position, (kind, symbol, amount, shares), guesses, hit, settled, *_ = outcome
                while ended or not span.start <= position < span.stop:
                    span, ended = next(spans), False
                    last = task.positions(span)[-1]
                ended = settled and position == last
                yield (
                    *(subject, passage, position, kind, cell.get(symbol)),
                    amount if kind is MoveKind.WAGER else None,
                    None if shares is None else json.dumps(dict(shares), ensure_ascii=False),
                    guesses if kind is MoveKind.RANK else None,
                    amount if kind is MoveKind.PROBABILITY else None,
                    *(guesses, _TRUTH[hit], _TRUTH[settled], rt_ms, at_ms, seq, *span, *rest),
                )

    def symbols(self) -> Rows:
        for record in self._track(self.records, "Writing symbols"):
            facts, text = self._facts[record.id], record.task.folded.units
            subject, passage, rest = facts["subject"], facts["passage"], [facts[c] for c in SYMBOL_FACTS]
            cell = _symbol_cells(record.task.rules.alphabet)
            for position, group in groupby(load_responses(self._db, record.id), lambda r: r.outcome.position):
                responses = list(group)
                _, _, guesses, hit, settled, share, _ = responses[-1].outcome
                times = [response.rt_ms for response in responses if response.rt_ms is not None]
                yield (
                    *(
                        subject,
                        passage,
                        position,
                        cell[text[position]],
                        guesses,
                        _TRUTH[hit],
                        _TRUTH[settled],
                    ),
                    share,
                    None if share is None else abs(math.log2(share)) if share else math.inf,
                    round(sum(times), 3) if len(times) == len(responses) else None,
                    *rest,
                )

    def sessions(self) -> Rows:
        return (tuple(facts[column] for column in SESSIONS) for facts in self._facts.values())

    def passages(self) -> Rows:
        defined: defaultdict[str, dict[str, Alphabet]] = defaultdict(dict)
        for record in self.records:
            if (key := _alphabet_key(record.task.rules.alphabet)) not in built_in_alphabets():
                defined[record.task.passage.hash][key] = record.task.rules.alphabet
        for key, passage in self._passages.items():
            provenance = map(guarded, (passage.title, passage.source, passage.licence))
            about = (passage.language, *provenance, key)
            alphabets = {name: json.loads(alphabet.to_json()) for name, alphabet in defined[key].items()}
            for part, start in enumerate(range(0, len(passage.text), _PART_LENGTH), 1):
                written = json.dumps(alphabets, ensure_ascii=False) if alphabets and part == 1 else None
                text = guarded(passage.text[start : start + _PART_LENGTH])
                yield (self._passage_names[key], part, *about, written, text)

    def answers(self) -> Rows:
        ids = recruiter_ids(self._db)
        for visit, record in {record.visit: record for record in self.records if record.visit}.items():
            facts, own_id = self._facts[record.id], ids.get(record.subject.uuid)
            who = [facts[column] for column in ("subject", "subject_uuid", "study", "study_version")]
            for question, answer in question_answers(load_answers(self._db, visit)).items():
                struck = re.sub(re.escape(own_id), "[id]", answer, flags=re.I) if own_id else answer
                yield (*who, guarded(question), guarded(struck))

    def _describe(self, record: SessionRecord, log: NDArray[Any], flagged: bool) -> dict[str, Any]:
        task, rules, study = record.task, record.task.rules, self._studies[record.study]
        facts = {
            "subject": guarded(record.subject.name),
            "subject_uuid": record.subject.uuid,
            "session": record.uuid,
            "passage": self._passage_names[task.passage.hash],
            "study": guarded(study.name),
            "study_version": study.version,
            "study_hash": guarded(study.hash[:HASH_SHOWN]),
            "condition": guarded(rules.label),
            "game": rules.game.name,
            "language": rules.alphabet.language,
            "alphabet": _alphabet_key(rules.alphabet),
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
            "flagged": flagged,
            "origin": record.origin,
            "started": _timestamp(record.started_ms),
            "finished": _timestamp(record.finished_ms),
            "symbols_set": task.length,
            "symbols_played": np.count_nonzero(np.diff(log["position"], prepend=-1)),
            "responses": len(log),
            "aid_uses": self._events.get((record.id, "aid"), 0),
        }
        return {name: _TRUTH[fact] if isinstance(fact, bool) else fact for name, fact in facts.items()}


@lru_cache
def _alphabet_key(alphabet: Alphabet) -> str:
    """Any but a built-in alphabet is defined in the passages table: a Chinese one is too long for every row."""
    if built_in_alphabets().get(alphabet.name) == alphabet:
        return alphabet.name
    return guarded(f"{alphabet.name}-{content_hash(alphabet.to_json())[:HASH_SHOWN]}")


@lru_cache
def _symbol_cells(alphabet: Alphabet) -> dict[str | None, str]:
    space = next((mark for mark in ("_", SPACE_MARK) if mark not in alphabet), SPACE)
    return {symbol: space if symbol == SPACE else guarded(symbol) for symbol in alphabet.symbols}


def _timestamp(ms: int | None) -> str | None:
    return None if ms is None else f"{datetime.fromtimestamp(ms // 1000, UTC):%Y-%m-%dT%H:%M:%SZ}"
