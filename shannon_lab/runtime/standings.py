"""How a round stands, for a screen that everyone can see. It holds no symbol of any passage."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from pathlib import PurePath

import numpy as np

from shannon_lab.analysis.caution import MANY_FLAGGED
from shannon_lab.analysis.conditions import Condition, Symbols, found_at_once
from shannon_lab.analysis.dataset import load_dataset
from shannon_lab.analysis.estimators.base import ALL_EXCLUDED, Estimators
from shannon_lab.analysis.estimators.lineups import AgainstTheHouse
from shannon_lab.analysis.findings import HouseFindings
from shannon_lab.analysis.lineups.means import mean_a_word
from shannon_lab.analysis.lineups.result import house_findings
from shannon_lab.analysis.plays import Plays
from shannon_lab.analysis.predictions import Predictor
from shannon_lab.analysis.registry import model_losses
from shannon_lab.analysis.screening import Screening, screen
from shannon_lab.errors import LabError
from shannon_lab.games.commentary import coins
from shannon_lab.models.registry import DEFAULT_MODEL
from shannon_lab.stats.estimate import Estimate
from shannon_lab.store.database import Database
from shannon_lab.store.rounds import Round, sessions_of_round
from shannon_lab.store.sessions import SessionRecord, sessions_with_ids
from shannon_lab.store.subjects import Subject
from shannon_lab.text.display import visible
from shannon_lab.text.strings import Strings
from shannon_lab.text.units import Unit

_LEADERS = 10
_GUESS_COLUMNS = 10
_SHARE_EDGES = (0, 1, 5, 10, 25, 50, 75, 90, 100)
_UNTOLD = Estimate.missing("It is shown once the round is stopped.")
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
class ConditionStandings:
    """The results of one condition. Unfinished sessions count; excluded and flagged ones do not."""

    game: str
    label: str
    has_capital: bool
    unit: Unit
    symbols: int
    left_out: int
    histogram: list[tuple[str, int]]
    estimates: dict[str, Estimate]
    model_name: str
    model: Estimate
    chance_bits: float | None
    """Words have no even odds."""
    leaders: list[Leader]
    house: HouseFindings | None = None
    """Where the class bets against a model, which is then `model`."""


@dataclass(frozen=True)
class Standings:
    joined: int
    finished: int
    members: list[Member]
    """The latest to join come first."""
    tables: list[ConditionStandings]


def round_standings(db: Database, state: Round, strings: Strings) -> Standings:
    sessions = [session for _, session in sorted(sessions_with_ids(db, sessions_of_round(db, state)).items())]
    # Pilots have a round of their own.
    dataset = load_dataset(db, sessions, in_play=not state.stopped).with_pilots()
    parts: defaultdict[Subject, list[tuple[SessionRecord, int]]] = defaultdict(list)
    for session, responses in dataset.logs:
        parts[session.subject].append((session, int(responses["settled"].sum())))
    members = [_member(subject, own) for subject, own in reversed(parts.items())]
    # While people play, a first symbol that is still open says too little to be shown.
    begun = replace(dataset, logs=[log for log in dataset.logs if state.stopped or log[1]["settled"].any()])
    tables = [_condition_standings(screen(condition), state, strings) for condition in begun.conditions()]
    return Standings(len(members), sum(member.done for member in members), members, tables)


def _member(subject: Subject, parts: list[tuple[SessionRecord, int]]) -> Member:
    parts = [part for part in parts if part[0].visit == parts[0][0].visit]  # Not the games played again.
    # Each passage or item counts the same, and an item only once it is over: a part of it would tell its length.
    shares = [
        session.finished_ms is not None or (0 if session.task.variant else settled / len(session.task.places))
        for session, settled in parts
    ]
    done = all(session.finished_ms is not None for session, _ in parts)
    return Member(visible(subject.name), round(sum(shares) / len(shares), 2), done)


def _condition_standings(screening: Screening, state: Round, strings: Strings) -> ConditionStandings:
    condition, estimators, plays = screening.condition, screening.estimators, screening.plays
    rules, kept = condition.rules, plays.symbols if plays else condition.symbols[:0]
    # Where subjects are not told the truth, the wall does not tell them who was right. Nor do its figures.
    telling = np.array([session.task.tells for session in condition.sessions])
    told, summary = kept[kept["settled"] & telling[kept["session"]]], estimators.summary(plays)
    estimates, house, model = summary.estimates, None, ALL_EXCLUDED
    if plays and isinstance(estimators, AgainstTheHouse):
        house, bets = house_findings(plays, estimators, summary), estimators.bets
        model = mean_a_word(plays, bets.house_bits[plays.rows], bets.words[plays.rows], by_subject=False)
        told = told[bets.has_choice[plays.rows]]
    elif plays:
        model = _model_loss(screening, plays)
    if screening.flagged[kept["session"]].any():
        estimates, house = dict.fromkeys(estimates, Estimate.missing(MANY_FLAGGED)), None
    if not (state.stopped or telling.all()):
        estimates, model = dict.fromkeys(estimates, _UNTOLD), _UNTOLD
    return ConditionStandings(
        game=rules.game.name,
        label=rules.label,
        has_capital=rules.game.has_capital,
        unit=rules.game.unit,
        symbols=estimators.units_in(plays.rows) if plays else 0,
        left_out=int((screening.left_out | screening.excluded).sum()),
        histogram=_histogram(told, estimators) if len(told) else [],
        estimates={name: estimates[name] for name in estimators.main},
        model_name=PurePath(rules.house or DEFAULT_MODEL).name,
        model=model,
        chance_bits=math.log2(len(rules.alphabet)) if rules.game.unit is Unit.SYMBOL else None,
        leaders=_leaders(condition, kept if rules.game.has_capital else told, strings),
        house=house,
    )


def _model_loss(screening: Screening, plays: Plays) -> Estimate:
    try:
        return Estimate(float(model_losses(screening, _predictor(DEFAULT_MODEL))[plays.rows].mean()))
    except LabError as error:
        return Estimate.missing(str(error))


def _histogram(told: Symbols, estimators: Estimators) -> list[tuple[str, int]]:
    if (found := estimators.histogram(told)) is None:
        if not estimators.condition.rules.game.has_capital:
            return [("✓", int(told["hit"].sum())), ("✗", int((~told["hit"]).sum()))]
        counts = np.histogram(100 * told["probability"] + 1e-9, _SHARE_EDGES)[0].tolist()
        return [
            (f"{low}–{high}", n) for low, high, n in zip(_SHARE_EDGES, _SHARE_EDGES[1:], counts, strict=False)
        ]
    solved = found.solved + [0] * _GUESS_COLUMNS
    columns = [(str(guess), solved[guess - 1]) for guess in range(1, _GUESS_COLUMNS)]
    columns.append((f"{_GUESS_COLUMNS}+", sum(solved[_GUESS_COLUMNS - 1 :])))
    several = estimators.condition.rules.game.several_moves
    return [*(columns if several else [("✓", solved[0])]), ("✗", sum(found.unsolved))]


def _leaders(condition: Condition, symbols: Symbols, strings: Strings) -> list[Leader]:
    """Scores add up as people play, so a lucky start does not top the board. Playing again adds nothing.

    A symbol that is still open counts as it does in the bits: what is left of the capital is spread evenly.
    """
    first_visit = {session.subject: session.visit for session in reversed(condition.sessions)}
    ranked = np.array([session.visit == first_visit[session.subject] for session in condition.sessions])
    told = symbols[ranked[symbols["session"]]]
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
