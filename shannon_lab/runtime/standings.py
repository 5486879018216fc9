"""How a round stands, for a screen that everyone can see. It holds no symbol of any passage."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition, Symbols, condition_of, found_at_once
from shannon_lab.analysis.exclusions import excluded_sessions
from shannon_lab.analysis.guess_bounds import guess_histogram
from shannon_lab.analysis.predictions import Predictor
from shannon_lab.analysis.screening import screen
from shannon_lab.analysis.summary import ALL_EXCLUDED, summarise
from shannon_lab.errors import LabError
from shannon_lab.games.commentary import coins
from shannon_lab.games.game import Bets
from shannon_lab.games.task import Rules
from shannon_lab.models.registry import DEFAULT_MODEL
from shannon_lab.stats.estimate import Estimate
from shannon_lab.store.database import Database
from shannon_lab.store.exclusions import Exclusion
from shannon_lab.store.responses import response_array
from shannon_lab.store.rounds import Round, sessions_of_round
from shannon_lab.store.sessions import SessionRecord, session_with_uuid
from shannon_lab.store.studies import load_studies
from shannon_lab.store.subjects import Subject
from shannon_lab.text.display import visible
from shannon_lab.text.strings import Strings

_LEADERS = 10
_GUESS_COLUMNS = 10
_SHARE_EDGES = (0, 1, 5, 10, 25, 50, 75, 90, 100)
_predictor = cache(Predictor)


@dataclass(frozen=True)
class Member:
    name: str
    progress: float
    done: bool


@dataclass(frozen=True)
class Leader:
    place: int
    """Equal scores share a place."""
    name: str
    score: str
    """Symbols right at the first guess, or the capital."""
    symbols: int


@dataclass(frozen=True)
class Table:
    """The results of one condition. Unfinished sessions count; excluded and flagged ones do not."""

    game: str
    label: str
    has_capital: bool
    symbols: int
    left_out: int
    histogram: list[tuple[str, int]]
    estimates: dict[str, Estimate]
    model_name: str
    model: Estimate
    chance_bits: float
    leaders: list[Leader]


@dataclass(frozen=True)
class Standings:
    joined: int
    finished: int
    members: list[Member]
    """The latest to join come first."""
    tables: list[Table]


def round_standings(db: Database, state: Round, strings: Strings) -> Standings:
    """Reads the round alone, a session at a time, so that nobody's commit waits long for it."""
    logs = defaultdict(list)
    parts: defaultdict[Subject, list[tuple[SessionRecord, int]]] = defaultdict(list)
    for uuid in sessions_of_round(db, state):
        if session := session_with_uuid(db, uuid):
            responses = response_array(db, session.id)
            settled = int(responses["settled"].sum())
            parts[session.subject].append((session, settled))
            if settled and not session.task.practice:
                logs[session.study, session.task.rules].append((session, responses))
    members = {subject: _member(subject, own) for subject, own in reversed(parts.items())}
    playing = {
        session.id for subject, own in parts.items() if not members[subject].done for session, _ in own
    }
    studies, exclusions = load_studies(db), _exclusions(db, set() if state.stopped else playing)
    tables = [
        _table(replace(condition_of(studies[study], group), exclusions=exclusions), strings)
        for (study, _), group in logs.items()
    ]
    return Standings(len(members), sum(m.done for m in members.values()), list(members.values()), tables)


def _exclusions(db: Database, playing: set[int]) -> dict[int, list[Exclusion]]:
    """A study's rules wait while someone plays, since all start out unfinished. Pilots have their own round."""
    return {
        session: grounds
        for session, grounds in excluded_sessions(db).items()
        if any(g.source == "hand" or (g.source == "rule" and session not in playing) for g in grounds)
    }


def _member(subject: Subject, parts: list[tuple[SessionRecord, int]]) -> Member:
    progress = sum(settled for _, settled in parts) / sum(session.task.length for session, _ in parts)
    done = all(session.finished_ms is not None for session, _ in parts)
    return Member(visible(subject.name), round(progress, 2), done)


def _table(condition: Condition, strings: Strings) -> Table:
    rules, screening = condition.rules, screen(condition)
    rows = screening.rows()
    kept = condition.symbols[rows]
    told = kept[kept["settled"]]
    estimates = summarise(condition).estimates
    names = ("average_subject", "committee") if rules.game.has_capital else ("upper", "lower", "committee")
    return Table(
        game=rules.game.name,
        label=rules.label,
        has_capital=rules.game.has_capital,
        symbols=len(kept),
        left_out=int((screening.left_out | screening.excluded).sum()),
        histogram=_histogram(told, rules),
        estimates={name: estimates[name] for name in names},
        model_name=DEFAULT_MODEL,
        model=_model_loss(condition, rows),
        chance_bits=math.log2(len(rules.alphabet)),
        leaders=_leaders(condition, told, strings),
    )


def _model_loss(condition: Condition, rows: NDArray[np.intp]) -> Estimate:
    if not len(rows):
        return ALL_EXCLUDED
    try:
        return Estimate(float(_predictor(DEFAULT_MODEL).losses(condition)[rows].mean()))
    except LabError as error:
        return Estimate.missing(str(error))


def _histogram(told: Symbols, rules: Rules) -> list[tuple[str, int]]:
    if not len(told):
        return []
    if rules.game.has_capital:
        counts = np.histogram(100 * told["probability"] + 1e-9, _SHARE_EDGES)[0].tolist()
        return [
            (f"{low}–{high}", n) for low, high, n in zip(_SHARE_EDGES, _SHARE_EDGES[1:], counts, strict=False)
        ]
    found = guess_histogram(told)
    solved = found.solved + [0] * _GUESS_COLUMNS
    columns = [(str(guess), solved[guess - 1]) for guess in range(1, _GUESS_COLUMNS)]
    columns.append((f"{_GUESS_COLUMNS}+", sum(solved[_GUESS_COLUMNS - 1 :])))
    return [
        *([("✓", solved[0])] if rules.game.bets is Bets.SINGLE_GUESS else columns),
        ("✗", sum(found.unsolved)),
    ]


def _leaders(condition: Condition, told: Symbols, strings: Strings) -> list[Leader]:
    """Scores add up as people play, so a lucky start does not top the board."""
    betting = condition.rules.game.has_capital
    gains = np.log2(told["payoff"]) if betting else found_at_once(told)
    played, scores = np.bincount(told["subject"]), np.bincount(told["subject"], gains).round(9)
    best = [number for number in np.lexsort((played, -scores)).tolist() if played[number]][:_LEADERS]
    return [
        Leader(
            place=1 + int((scores[best] > scores[number]).sum()),
            name=visible(condition.subjects[number].name),
            score=coins(scores[number], strings) if betting else str(int(scores[number])),
            symbols=int(played[number]),
        )
        for number in best
    ]
