"""What was known when a symbol came to be asked: the text on show, and how the subject had done so far.

Nothing here may depend on the symbol itself or on anything later, or the bounds built on it would be no bounds.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition, context_lengths, found_at_once
from shannon_lab.analysis.gaps import gaps_in
from shannon_lab.stats.intervals import Floats, Labels
from shannon_lab.text.units import SPACE

DEEPEST = 10
_LAGS = 3
_PRIOR_SYMBOLS = 20
_RT_RANGE_MS = (50, 60_000)
_Summer = Callable[[NDArray[np.number | np.bool_]], Floats]


@dataclass(frozen=True, eq=False)
class GuessHistory:
    """`pace` has an entry for each of a condition's responses, and the rest one for each of its symbols."""

    first_response: NDArray[np.intp]
    gap: NDArray[np.bool_]
    made: Labels
    """The guesses that the log holds, which are none in a gap."""
    named: NDArray[np.bool_]
    """Whether the session's log names the wrong guesses. A log of ranks does not."""
    depth: NDArray[np.intp]
    """Letters on show since the last space, up to `DEEPEST`."""
    recent: NDArray[np.float32]
    """Rows that describe the subject's last few outcomes."""
    record: NDArray[np.float32]
    """Rows that describe the subject's earlier outcomes as a whole."""
    pace: NDArray[np.float32]
    """The log of the response time, less the session's mean so far. It is 0 where times are not to be trusted."""


def guess_history(condition: Condition) -> GuessHistory:
    symbols, responses = condition.symbols, condition.responses
    session, last = symbols["session"], symbols["last_response"]
    first = np.concatenate(([0], last[:-1] + 1))
    ranked = responses["hit"][last] & (responses["symbol"][last] == 0)
    named = np.bincount(session, ranked) == 0
    shown = context_lengths(condition)
    depth = np.minimum(np.minimum(_word_depths(condition), shown), DEEPEST)
    at_once = found_at_once(symbols)
    later_guesses, later_hits = np.maximum(symbols["guesses"] - 1, 0), symbols["hit"] & ~at_once
    by_subject = _summer(symbols["subject"])
    record = [
        _log_odds_so_far(at_once, ~at_once, by_subject, 0.6),
        _log_odds_so_far(at_once, ~at_once, _summer(session), 0.6),
        _log_odds_so_far(later_hits, later_guesses - later_hits, by_subject, 0.2),
    ]
    gap = gaps_in(condition, symbols)
    return GuessHistory(
        first_response=first,
        gap=gap,
        made=symbols["guesses"] * ~gap,
        named=named[session],
        depth=depth,
        recent=np.array(_recent_outcomes(condition, at_once, shown, depth), np.float32),
        record=np.array(record, np.float32),
        pace=_pace(condition, first, named).astype(np.float32),
    )


def _word_depths(condition: Condition) -> NDArray[np.intp]:
    rules, depths = condition.rules, []
    for text in condition.texts:
        step = -1 if rules.reverse else 1
        space = text.codes[::step] == ord(SPACE)
        along = np.arange(len(space))
        word_start = np.maximum.accumulate(np.where(np.concatenate(([True], space[:-1])), along, 0))
        depths.append(np.minimum(along - word_start, DEEPEST).astype(np.int8)[::step])
    return condition.at_symbols(depths).astype(np.intp)


def _recent_outcomes(
    condition: Condition, at_once: NDArray[np.bool_], shown: Labels, depth: Labels
) -> list[NDArray[np.number]]:
    symbols = condition.symbols
    number = np.arange(len(symbols))
    fresh = (np.diff(symbols["session"], prepend=-1) != 0) | (
        abs(np.diff(symbols["position"], prepend=0)) != 1
    )
    # Only symbols that are still on show count, or a short context would be a longer one.
    run = np.minimum(number - np.maximum.accumulate(np.where(fresh, number, 0)), shown)
    in_word = np.minimum(run, depth)
    outcome = at_once - np.float32(0.5)
    effort = np.log(symbols["guesses"] + ~symbols["hit"], dtype=np.float32)
    misses: Labels = np.cumsum(~at_once) - ~at_once
    last_miss = np.roll(np.maximum.accumulate(np.where(at_once, -1, number)), 1)
    return [
        *(np.roll(outcome, lag) * (run >= lag) for lag in range(1, _LAGS + 1)),
        *(np.roll(outcome, lag) * (in_word >= lag) for lag in (1, 2)),
        np.roll(effort, 1) * (in_word >= 1),
        np.log1p(misses - misses[number - in_word], dtype=np.float32),
        np.log1p(np.clip(number - 1 - last_miss, 0, in_word), dtype=np.float32),
    ]


def _log_odds_so_far(
    hits: NDArray[np.bool_], misses: NDArray[np.integer | np.bool_], so_far: _Summer, usual: float
) -> Floats:
    """Of a hit, over the group's earlier symbols: 0 to begin with, and drawn towards the `usual` rate."""
    won = so_far(hits) / usual + _PRIOR_SYMBOLS
    lost = so_far(misses) / (1 - usual) + _PRIOR_SYMBOLS
    return np.log(won / lost)


def _summer(group: Labels) -> _Summer:
    """A function that gives the sum of each entry's forerunners in its group."""
    order = np.argsort(group, kind="stable") if (np.diff(group) < 0).any() else slice(None)
    sizes = np.bincount(group)

    def so_far(values: NDArray[np.number | np.bool_]) -> Floats:
        before = np.zeros(len(group) + 1)
        np.cumsum(values[order], dtype=np.float64, out=before[1:])
        sums = np.empty(len(group))
        sums[order] = before[:-1] - np.repeat(before[np.cumsum(sizes) - sizes], sizes)
        return sums

    return so_far


def _pace(condition: Condition, first: Labels, named: NDArray[np.bool_]) -> Floats:
    """A time is fair only if it is the guess's own and was recorded whatever the outcome.

    Another program's times are used only where the user vouched for them, and even then some are refused.

    A time for the whole symbol tells its rank. That is what a log of ranks holds, or one that repeats a time on
    each row of a symbol, or one that times only some rows. People are quicker when they are sure, so where right
    first guesses are the slower ones, their times take in what followed them, and none is used.
    """
    symbols, responses = condition.symbols, condition.responses
    rt_ms, rows = responses["rt_ms"], symbols["last_response"] + 1 - first
    if np.isnan(rt_ms).all() or not named.any():
        return np.zeros(len(rt_ms))
    session = np.repeat(symbols["session"], rows)
    several = first[rows > 1]
    repeats = np.bincount(session[several], rt_ms[several] == rt_ms[several + 1], minlength=len(named))
    shared = 2 * repeats > np.bincount(session[several], minlength=len(named))
    untimed = np.bincount(session, ~(rt_ms > 0) & (responses["symbol"] != 0)) > 0
    trusted = np.array([record.times_trusted for record in condition.sessions])
    fair = (trusted & named & ~shared & ~untimed)[session]
    log_rt = np.log(np.clip(np.nan_to_num(rt_ms), *_RT_RANGE_MS))
    so_far = _summer(session)
    pace = np.where(fair, log_rt - (so_far(log_rt) + log_rt) / (so_far(np.ones(len(session))) + 1), 0.0)
    at_once = found_at_once(symbols)
    return pace if (pace[first] * (at_once - at_once.mean())).sum() <= 0 else np.zeros(len(pace))
