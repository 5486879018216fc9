"""Whole simulated studies on a known source, played as arrays so that thousands of them can be run."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition, condition_of
from shannon_lab.analysis.estimators.base import NO_MODEL
from shannon_lab.analysis.model_view import model_view
from shannon_lab.analysis.screening import screen
from shannon_lab.errors import LabError
from shannon_lab.games.registry import game_named
from shannon_lab.games.task import Direction, Rules, Span, Task
from shannon_lab.simulation.cheats import Cheat
from shannon_lab.simulation.known_source import ALPHABET, STYLES, Floats, KnownSource, normal_quantiles
from shannon_lab.simulation.trial_logs import POINTS, TrialGame, normalised, responses_of
from shannon_lab.stats.committee import losses_of
from shannon_lab.stats.estimate import Estimate
from shannon_lab.store.sessions import Origin, SessionRecord
from shannon_lab.store.studies import StudyRecord
from shannon_lab.store.subjects import Subject
from shannon_lab.text.passages import Passage

_MARGIN = 12  # Symbols on show at either end of a span.
_SITTING_SPREAD = 0.1  # A subject is better on some passages than on others.


@dataclass(frozen=True)
class Trial:
    """A simulated study.

    `rank` is the guess game logged as ranks, each with the time for the whole symbol. `gamble` is logged as the
    shares on the truth, and `wager` is the same game logged stake by stake.
    """

    game: TrialGame = "guess"
    subjects: int = 10
    passages: int = 10
    symbols: int = 50
    passages_each: int | None = None
    """Without it, every subject plays every passage."""
    reverse: bool = False
    source: KnownSource = KnownSource()  # noqa: RUF009 (it is frozen)
    noise: float = 2.0
    """The standard deviation of the error in a middling subject's log-probabilities. At 0 subjects are exact."""
    subject_spread: float = 0.2
    """The standard deviation of the log of the subjects' noise."""
    same_subjects: bool = False
    """The subjects' skills are evenly spaced, and so the same in every run."""
    impatient: float = 0.0
    """The share of subjects who give up after two to six misses."""
    copyists: int = 0
    """Subjects who have the text."""
    cheat: Cheat = Cheat()  # noqa: RUF009
    """What they do with it."""
    aimless: bool = False
    """Everyone guesses at random."""
    model_noise: float | None = None
    """With it, a model assists whose error is this large."""


@dataclass(frozen=True, eq=False)
class PlayedTrial:
    condition: Condition
    entropy: float
    """Of the styles that the passages happened to be written in."""
    surprise: Floats
    """The source's own bits on each symbol, by passage and in reading order."""
    model: Floats
    """The model's probabilities there."""


@dataclass(frozen=True)
class TrialResult:
    """A simulated study's estimates, beside the true figures of its source."""

    estimates: dict[str, Estimate]
    entropy: float
    surprise: float
    """The source's own bits a symbol on the text played. No bound can be expected to beat it."""
    model: float | None
    left_out: int
    falsely_flagged: int = 0
    """Honest sessions that were flagged."""


def run_trial(trial: Trial, rng: np.random.Generator | int, *, quick: bool = False) -> TrialResult:
    """Play a trial, and analyse it as `analyze` would. `quick` stops at the bounds and the capitals.

    Parameters
    ----------
    rng
        A seed or generator.

    Returns
    -------
    TrialResult
        The estimates, beside the source's true entropy.

    Examples
    --------
    >>> found = lab.run_trial(lab.Trial("gamble", subjects=4, passages=5), 1, quick=True)
    >>> found.estimates["committee"].bits > found.surprise
    True
    """
    played = play_trial(trial, np.random.default_rng(rng))
    condition, screening = played.condition, screen(played.condition)
    plays, view = screening.plays, None
    assert plays is not None
    if trial.model_noise is not None:
        view = model_view(condition, lambda task, at: played.model[int(task.passage.name), at - _MARGIN])
    summary = screening.estimators.summary(plays, view or NO_MODEL, quick=quick)
    model = float(losses_of(view.on_truth[plays.rows]).mean()) if view else None
    surprise = float(played.surprise.mean())
    honest = np.array([int(session.subject.uuid) >= trial.copyists for session in condition.sessions])
    counts = int(screening.left_out.sum()), int(screening.flagged[honest].sum())
    return TrialResult(summary.estimates, played.entropy, surprise, model, *counts)


def play_trial(trial: Trial, rng: np.random.Generator) -> PlayedTrial:
    each = trial.passages_each or trial.passages
    if min(trial.subjects, trial.symbols, each) < 1 or not each <= trial.passages <= each * trial.subjects:
        raise LabError("A trial needs a subject, a symbol, and enough plays to cover each passage once.")
    style = rng.integers(STYLES, size=trial.passages)
    texts = trial.source.write(style, trial.symbols + 2 * _MARGIN, rng)
    at, step = np.arange(trial.symbols) + _MARGIN, -1 if trial.reverse else 1
    chain = trial.source.chains.backward if trial.reverse else trial.source.chains.forward
    chances = chain[style[:, None], texts[:, at - 2 * step], texts[:, at - step]]
    surprise = losses_of(np.take_along_axis(chances, texts[:, at, None], axis=2)[..., 0])
    logs = np.log(np.maximum(chances, 1e-30), dtype=np.float32)

    subject, passage = (
        np.repeat(np.arange(trial.subjects), each),
        np.arange(trial.subjects * each) % trial.passages,
    )
    truth = texts[:, at][passage, ::step]
    beliefs = _beliefs(trial, logs[passage, ::step], subject, rng)
    cheating = np.flatnonzero(subject < trial.copyists)
    beliefs[cheating] = trial.cheat.apply(beliefs[cheating], truth[cheating], rng)
    if trial.cheat.together:
        _, first, same = np.unique(passage[cheating], return_index=True, return_inverse=True)
        beliefs[cheating] = beliefs[cheating[first][same]]
    patience = np.where(
        rng.random(trial.subjects) < trial.impatient, rng.integers(2, 7, trial.subjects), len(ALPHABET)
    )
    if trial.same_subjects:
        patience = np.where(np.arange(trial.subjects) * 0.618 % 1 < trial.impatient, 4, len(ALPHABET))
    responses = responses_of(trial.game, beliefs, truth, at[::step], patience[subject], rng)
    if trial.cheat.leaves_after:
        late = abs(responses["position"] - at[::step][0]) >= trial.cheat.leaves_after
        responses = responses[~(late & (subject[responses["session"]] < trial.copyists))]
    model = normalised(logs + (trial.model_noise or 0) * rng.standard_normal(logs.shape))
    condition = _condition(trial, texts, subject, passage, responses)
    return PlayedTrial(condition, float(trial.source.entropies[style].mean()), surprise, model)


def _beliefs(
    trial: Trial,
    logs: NDArray[np.float32],
    subject: NDArray[np.integer],
    rng: np.random.Generator,
) -> NDArray[np.float32]:
    """Log-weights at [session, step, symbol]."""
    skill = normal_quantiles(trial.subjects) if trial.same_subjects else rng.standard_normal(trial.subjects)
    sitting = _SITTING_SPREAD * rng.standard_normal(len(subject)) * (trial.passages > 1)
    noise = (trial.noise * np.exp(trial.subject_spread * skill[subject] + sitting)).astype(np.float32)[
        :, None, None
    ]
    errors = rng.standard_normal(logs.shape, np.float32)
    # Those who know less are less bold.
    return errors if trial.aimless else (logs + noise * errors) / (1 + noise**2 / 16)


def _condition(
    trial: Trial,
    texts: NDArray[np.intp],
    subject: NDArray[np.integer],
    passage: NDArray[np.integer],
    responses: NDArray[Any],
) -> Condition:
    game = game_named({"rank": "guess", "wager": "gamble"}.get(trial.game, trial.game))
    rules = Rules(game, ALPHABET, Direction.REVERSE if trial.reverse else Direction.FORWARD)
    span = Span(_MARGIN, _MARGIN + trial.symbols)
    # Folding would trim a space at either end.
    written = ("a" + "".join(map(chr, points[1:-1])) + "a" for points in POINTS[texts].tolist())
    tasks = [Task(rules, Passage(str(number), text), (span,)) for number, text in enumerate(written)]
    people = [Subject(str(number), f"sim-{number + 1}", simulated=True) for number in range(trial.subjects)]
    records = [
        SessionRecord(number, str(number), people[who], "", None, tasks[what], Origin.PROGRAM, 0, 0)
        for number, (who, what) in enumerate(zip(subject.tolist(), passage.tolist(), strict=True))
    ]
    logs = np.split(responses, np.flatnonzero(np.diff(responses["session"])) + 1)
    return condition_of(StudyRecord("", "trial", 1, "{}"), list(zip(records, logs, strict=True)))
