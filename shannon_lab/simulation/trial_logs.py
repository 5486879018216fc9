"""What the engine would have logged for simulated beliefs, worked out as arrays."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from shannon_lab.games.stakes import HIGHEST_STAKE, LOWEST_STAKE
from shannon_lab.simulation.known_source import ALPHABET, Floats
from shannon_lab.store.responses import RESPONSE_DTYPE
from shannon_lab.text.units import unit_codes

TrialGame = Literal["guess", "rank", "once", "gamble", "wager"]
POINTS = unit_codes(ALPHABET.symbols)
_MOST_WAGERS = 8


def normalised(logs: NDArray[np.floating]) -> Floats:
    weights = np.exp(logs - logs.max(axis=-1, keepdims=True))
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True, dtype=np.float64)
    return shares


def responses_of(
    game: TrialGame,
    beliefs: NDArray[np.float32],
    truth: NDArray[np.intp],
    positions: NDArray[np.integer],
    patience: NDArray[np.integer],
    rng: np.random.Generator,
) -> NDArray[Any]:
    """`beliefs` has log-weights at [session, step, symbol], and `patience` the most guesses of each session."""
    sessions, steps = truth.shape
    beliefs, every = beliefs.reshape(sessions * steps, -1), np.arange(truth.size)
    rank = (beliefs >= beliefs[every, truth.ravel(), None]).sum(axis=1)
    most = {"guess": np.repeat(patience, steps), "rank": rank, "wager": np.full_like(rank, _MOST_WAGERS)}
    made = np.minimum(rank, most.get(game, 1))
    rows = made if game in ("guess", "wager") else np.ones_like(made)
    symbol = np.repeat(every, rows)
    responses = np.zeros(len(symbol), RESPONSE_DTYPE)
    number = made[symbol] - (np.cumsum(rows)[symbol] - 1 - np.arange(len(symbol)))
    responses["session"], responses["position"] = symbol // steps, positions[symbol % steps]
    responses["amount"] = responses["probability"] = responses["payoff"] = responses["rt_ms"] = np.nan
    responses["settled"] = number == made[symbol]
    if game == "gamble":
        responses["amount"] = responses["probability"] = normalised(beliefs)[every, truth.ravel()]
        return responses
    responses["guesses"], responses["hit"] = number, number == rank[symbol]
    if game == "rank":
        responses["amount"], responses["rt_ms"] = rank, 700 * rank
        return responses
    order = np.argsort(-beliefs, axis=1)
    named, runner_up = order[symbol, number - 1], order[symbol, np.minimum(number, len(ALPHABET) - 1)]
    # In a tie, the true symbol was ranked last.
    responses["symbol"] = POINTS[np.where(responses["hit"], truth.ravel()[symbol], named)]
    lead = beliefs[symbol, named] - beliefs[symbol, runner_up]
    responses["rt_ms"] = 2000 * np.exp(0.5 * rng.standard_normal(len(symbol))) / (1 + lead)
    if game == "wager":
        _stake(responses, np.sort(normalised(beliefs))[:, ::-1], symbol)
    return responses


def _stake(responses: NDArray[Any], ranked: Floats, symbol: NDArray[np.integer]) -> None:
    """Make wagers of the guesses. `ranked` has each symbol's chances from the highest down."""
    left = np.cumsum(ranked[:, ::-1], axis=1)[:, ::-1]
    stakes = np.clip(ranked / np.maximum(left, 1e-300), LOWEST_STAKE, HIGHEST_STAKE)
    number = responses["guesses"]
    stake, kept = stakes[symbol, number - 1], np.cumprod(1 - stakes, axis=1)[symbol, number - 1]
    responses["amount"] = stake
    responses["probability"] = np.where(
        responses["hit"], kept * stake / (1 - stake), kept / (len(ALPHABET) - number)
    )
