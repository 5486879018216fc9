"""Sessions that are implausibly good, as they are when the subject has the text."""

import numpy as np
from numpy.typing import NDArray

from shannon_lab.analysis.conditions import Condition
from shannon_lab.stats.copying import copying_evidence
from shannon_lab.stats.intervals import Floats, Labels, label_of_each, numbered
from shannon_lab.stats.logistic import one_thread

FEWEST_SYMBOLS = 40
Mask = NDArray[np.bool_]


def evidence_of_copying(
    condition: Condition, successes: list[Mask], margins: Floats, excluded: Mask, repeated: Mask
) -> Floats:
    """In nats, for each session. No model takes part, so that a log's flags are the same wherever it is read."""
    flawless = flawless_sessions(condition, margins)
    rows = np.flatnonzero(~repeated)
    subject, session, passage, position = (
        condition.symbols[name][rows] for name in ("subject", "session", "passage", "position")
    )
    with one_thread():
        evidence = copying_evidence(
            subject,
            session,
            numbered(passage, position),
            [hit[rows] for hit in successes],
            kinds=[kind[rows] for kind in _endings(condition)],
            suspect=flawless | excluded,
        )
    return np.where(flawless, np.inf, evidence)


def flawless_sessions(condition: Condition, margins: Floats, counted: Mask | None = None) -> Mask:
    """Too good for any text, whatever the others did. Short sessions are judged with their subject's other ones."""
    symbols = condition.symbols
    session = symbols["session"]
    subject, played = label_of_each(session, symbols["subject"]), np.bincount(session, counted)
    has_long = np.bincount(subject, played >= FEWEST_SYMBOLS)[subject] > 0
    judged = np.where(has_long, np.arange(len(played)), len(played) + subject)
    margin = np.bincount(judged, np.bincount(session, margins))[judged]
    flawless: Mask = (margin > -1e-9) & (np.bincount(judged, played)[judged] >= FEWEST_SYMBOLS)
    return flawless


def flags_are_rare(flagged: Mask, session: Labels, subject: NDArray[np.generic]) -> bool:
    """Whether under half of the sessions are flagged, or of the subjects: one cheat may have played the most."""
    return any(2 * len(np.unique(own[flagged])) < len(np.unique(own)) for own in (session, subject))


def _endings(condition: Condition) -> list[Labels]:
    """For each play, a label for the true symbol alone, with the one before it, and with the two before it."""
    step, texts = -1 if condition.rules.reverse else 1, [text.codes for text in condition.texts]
    labels = [numbered(condition.at_symbols(texts))]
    for back in (1, 2):
        earlier = condition.at_symbols([np.roll(codes, back * step) for codes in texts])
        labels.append(numbered(labels[-1], numbered(earlier)))
    return list(labels)
