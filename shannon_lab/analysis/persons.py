"""Each subject's score, adjusted for the text that they happened to get, and the reliability of those scores."""

from dataclasses import dataclass

import numpy as np

from shannon_lab.analysis.conditions import clusters_of
from shannon_lab.analysis.plays import Plays
from shannon_lab.stats.abilities import abilities
from shannon_lab.stats.estimate import Estimate
from shannon_lab.stats.intervals import Floats, label_of_each, numbered

FEWEST_PLAYS = 10
MOST_SUBJECTS = 3000
"""The work grows with the cube of their number."""
_FEWEST_FOR_RELIABILITY = 4
_FEWEST_ON_A_PASSAGE = 3
_CONFOUNDED = (
    "Each played one passage, and too few played the same one to tell an able subject from an easy text."
)
_UNLINKED = "Some subjects share no text with the others, so {}, and the errors allow for that only roughly."


@dataclass(frozen=True)
class AdjustedScore(Estimate):
    """A subject's mean loss, had everyone played the same text. Its error is that of its distance from the mean."""

    standard_error: float | None = None


@dataclass(frozen=True)
class Reliability:
    """The share of the variance of the adjusted scores that is not error, from 0 to 1, with its 95% interval."""

    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str = ""
    note: str = ""


def adjusted_scores(
    plays: Plays | None, model_bits: Floats | None = None
) -> tuple[dict[int, AdjustedScore], Reliability]:
    """Scores by the subjects' numbers in the condition. `model_bits` has a loss for each of its symbols."""
    from scipy.special import stdtrit

    if plays is None:
        return {}, Reliability(None, reason="Every session is left out.")
    who = plays.symbols["subject"]
    played, ruined = np.bincount(who), np.bincount(who, ~np.isfinite(plays.losses)) > 0
    scored = (played >= FEWEST_PLAYS) & ~ruined
    if not 1 < scored.sum() <= MOST_SUBJECTS:
        need = f"It takes 2 to {MOST_SUBJECTS:,} subjects who each played {FEWEST_PLAYS} or more."
        return {}, Reliability(None, reason=need)
    rows = scored[who]
    symbols, subject, place = plays.symbols.compress(rows), numbered(who[rows]), numbered(plays.place[rows])
    item = numbered(label_of_each(place, symbols["item"]))[place]
    predicted = None if model_bits is None else model_bits[plays.rows[rows]]
    if predicted is not None and not np.isfinite(predicted).all():
        predicted = None
    # A subject is better on some items than on others. With one item, only its parts can show how they vary.
    sitting = numbered(subject, item)
    single = np.bincount(label_of_each(sitting, subject))[subject] == 1
    block = numbered(sitting, clusters_of(symbols, subject) * single)
    found = abilities(plays.losses[rows], subject, item, place, block, predicted)
    halves = stdtrit(found.freedom, 0.975) * found.errors
    figures = np.c_[found.scores, found.scores - halves, found.scores + halves, found.errors].tolist()
    scores = {
        number: AdjustedScore(bits, low, high, standard_error=error)
        for number, (bits, low, high, error) in zip(np.flatnonzero(scored).tolist(), figures, strict=True)
    }
    for number in np.flatnonzero(~scored & (played > 0)).tolist():
        reason = "The capital was lost." if ruined[number] else f"It takes {FEWEST_PLAYS} plays or more."
        scores[number] = AdjustedScore(None, reason=reason)
    basis = "nothing adjusts for their text" if predicted is None else "only the model adjusts for their text"
    note = "" if found.linked else _UNLINKED.format(basis)
    if scored.sum() < _FEWEST_FOR_RELIABILITY:
        return scores, Reliability(None, reason=f"It takes {_FEWEST_FOR_RELIABILITY} subjects.", note=note)
    if single.all() and scored.sum() < _FEWEST_ON_A_PASSAGE * (item.max() + 1) and item.max():
        return scores, Reliability(None, reason=_CONFOUNDED, note=note)
    return scores, Reliability(*found.reliability(), note=note)
