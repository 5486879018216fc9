"""Finding those who have the text: they are right where everyone else is wrong.

A play of ease z is a hit with chance h = σ(b·z + s) for an honest subject, whose skill s and sharpness b are
unknown, and with chance c + (1 - c)·h for one who copies a share c of the time. The evidence is the ratio of the
two accounts' likelihoods, each averaged over its unknowns.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from shannon_lab.stats.crowd import Mask, ease_of_plays
from shannon_lab.stats.intervals import Floats, Labels, label_of_each, numbered
from shannon_lab.stats.logistic import logistic

CONVINCING_NATS = 4.0
DOUBT_NATS = 1.0
_NO_STANDARD_NATS = 2.0
_FEW_SUBJECTS = (3, 15)
_FITS = 4
_FEWEST_PLAYS = 40
_EASE = np.arange(-6, 6.1, 0.5)
"""Less the mean ease."""
_SKILLS = np.arange(-5, 7.1, 0.25)
_SHARPNESS, _SHARPNESS_PRIOR = np.array([0.5, 0.7, 1, 1.4, 2]), np.array([0.1, 0.2, 0.4, 0.2, 0.1])
_BLUNT_RARITY = 8
_COPIED = np.array([0.2, 0.35, 0.5, 0.7, 0.85, 0.97])
_SPREADS = (0.3, 0.45, 0.7, 1.1)
_TAILS = 8  # Skills follow Student's t, so that a rare talent is less of a surprise.
_STRAYS = 0.15
_AIMLESS = 0.5  # Of the hit rate of a good subject.
_MOST_COUNTED = 300  # Given more plays, an honest subject's small departures from the account would add up.
_STRETCHES, _COPIED_IN_A_STRETCH = (16, 32, 64), 0.9
_STRETCH_RARITY = 2.0  # Nats. Honest subjects have good runs too, as on a phrase that they know.
_AT_ONCE = 2_000


def copying_evidence(
    subject: Labels,
    session: Labels,
    place: Labels,
    hits: Sequence[Mask],
    hints: Sequence[Floats] = (),
    *,
    kinds: Sequence[Labels] = (),
    suspect: Mask | None = None,
) -> Floats:
    """In nats, for each session: alone, over a stretch, or with the rest of its subject's, whichever is most.

    The arrays have an entry for each play, with a session's plays together and in order. Each of `hits` is one
    way of being right, such as at the first guess or within two. `hints` are figures that say how easy a play was,
    and `kinds` label places that are alike. `suspect` has an entry for each session, and marks those that are to
    set no standard for the others.
    """
    suspect = np.zeros(int(session.max()) + 1, np.bool_) if suspect is None else suspect
    subject, place, sitting = numbered(subject), numbered(place), numbered(session)
    owner, number = label_of_each(sitting, subject), label_of_each(sitting, session)
    evidence, doubted = np.full(len(suspect), -np.inf), np.zeros(len(suspect), np.bool_)
    rate = _hit_rates(subject, hits, ~suspect[session])
    trying = _trying(rate)
    if _FEW_SUBJECTS[0] <= trying.sum() <= _FEW_SUBJECTS[1]:
        # Among so few, a cheat would set much of the standard, so the first fit is made without the best.
        doubted[number] = owner == rate.argmax()
    for _ in range(_FITS):
        crowd = ~(suspect | doubted)[session] & trying[subject]
        if crowd.sum() < _FEWEST_PLAYS:
            break
        eases = ease_of_plays(place, hits, crowd, kinds, hints)
        accounts = [
            _Accounts(ease, hit, sitting, owner, trying) for ease, hit in zip(eases, hits, strict=True)
        ]
        alone = np.max([each.of_sessions() for each in accounts], axis=0)
        # One copied session does not condemn its subject's others.
        together = np.max([each.of_subjects(alone <= CONVINCING_NATS) for each in accounts], axis=0)
        evidence[number] = np.maximum(alone, together[owner])
        # Those who are merely in doubt set no standard either, or two cheats would make each other's hits look easy.
        doubted, before = evidence > _NO_STANDARD_NATS, doubted
        if (suspect | (doubted == before)).all():
            break
    return evidence


def _hit_rates(subject: Labels, hits: Sequence[Mask], counted: Mask) -> Floats:
    """Each subject's, over the ways of being right, or -1 if none of their plays is counted."""
    plays = np.bincount(subject, counted)
    right = sum(np.bincount(subject, hit & counted) for hit in hits) / len(hits)
    return np.where(plays, right / np.maximum(plays, 1), -1)


def _trying(rate: Floats) -> Mask:
    """The subjects who may set a standard. Beside those who play at random, any honest subject would look too good."""
    ranked = np.sort(rate[rate >= 0])[::-1]
    # A fifth of the way down, and below any pair of cheats.
    good = ranked[min(max(len(ranked) // 5, 2), len(ranked) - 1)] if len(ranked) else 0
    trying: Mask = rate >= _AIMLESS * good
    return trying


class _Accounts:
    """The two accounts of one way of being right. Evidence for copying is in nats."""

    def __init__(
        self, ease: NDArray[np.float32], hit: Mask, session: Labels, owner: Labels, trying: Mask
    ) -> None:
        self._session, self._owner = session, owner
        middle, cells = float(ease.mean()), 2 * len(_EASE)
        step = np.clip(np.rint((ease - middle - _EASE[0]) / (_EASE[1] - _EASE[0])), 0, len(_EASE) - 1)
        self._cell = step.astype(np.intp) + len(_EASE) * hit
        self._counts = np.bincount(session * cells + self._cell, minlength=len(owner) * cells).reshape(
            -1, cells
        )
        # At [ease, sharpness, skill].
        self._chance = logistic(middle + _EASE[:, None, None] * _SHARPNESS[:, None] + _SKILLS)
        self._plain = _log_chances(self._chance[:, _SHARPNESS == 1][:, 0])
        # A subject is better on some passages than on others, so sessions may vary more than subjects do.
        self._prior = _skill_prior(_tempered(self._counts[trying[owner]]) @ self._plain)
        self._subject_prior = _skill_prior(_tempered(self._by_subject(self._counts)[trying]) @ self._plain)

    def of_sessions(self) -> Floats:
        evidence: Floats = np.maximum(
            self._throughout(self._counts, self._prior), self._in_a_stretch() - _STRETCH_RARITY
        )
        return evidence

    def of_subjects(self, sessions: Mask) -> Floats:
        """Over these sessions. A subject with only one has been judged already."""
        several = np.bincount(self._owner, sessions) > 1
        evidence = np.full(len(several), -np.inf)
        if several.any():
            evidence[several] = self._throughout(
                self._by_subject(self._counts * sessions[:, None])[several], self._subject_prior
            )
        return evidence

    def _by_subject(self, counts: Labels) -> Floats:
        return np.column_stack([np.bincount(self._owner, column) for column in counts.T]).astype(np.float64)

    def _throughout(self, counts: NDArray[np.number], skill_prior: Floats) -> Floats:
        # The better a subject is, the more their misses keep to the hard places.
        above = np.maximum(_SKILLS - _SKILLS[skill_prior.argmax()], 0)
        sharpness = _SHARPNESS_PRIOR[:, None] * np.minimum(_SHARPNESS, 1)[:, None] ** (_BLUNT_RARITY * above)
        prior = (np.log(sharpness / sharpness.sum(axis=0)) + skill_prior).ravel()
        chance = self._chance.reshape(len(_EASE), -1)
        tables = [_log_chances(share + (1 - share) * chance).astype(np.float32) for share in (0, *_COPIED)]
        evidence = []
        for part in np.array_split(_tempered(counts).astype(np.float32), len(counts) // _AT_ONCE + 1):
            honest, *copying = (_log_total(part @ table + prior.astype(np.float32)) for table in tables)
            evidence.append(np.logaddexp.reduce(copying) - np.log(len(copying)) - honest)
        return np.concatenate(evidence).astype(np.float64)

    def _in_a_stretch(self) -> Floats:
        """Against the skill that the whole session suggests, which errs on the subject's side."""
        session, chance = self._session, self._chance[:, _SHARPNESS == 1][:, 0]
        skill = (self._counts @ self._plain + self._prior).argmax(axis=1)
        ratio = _log_chances(_COPIED_IN_A_STRETCH + (1 - _COPIED_IN_A_STRETCH) * chance) - self._plain
        so_far = np.concatenate(([0], np.cumsum(ratio[self._cell, skill[session]])))
        total, count = np.zeros((2, len(self._owner)))
        for length in _STRETCHES:
            starts = np.arange(0, len(session) - length + 1, length // 8)
            starts = starts[session[starts] == session[starts + length - 1]]
            nats = np.minimum(so_far[starts + length] - so_far[starts], 100)
            total += np.bincount(session[starts], np.exp(nats), len(total))
            count += np.bincount(session[starts], minlength=len(total))
        return np.log(np.maximum(total, 1e-9) / np.maximum(count, 1))


def _log_chances(chance: NDArray[np.floating]) -> Floats:
    """Of a miss at each ease, and then of a hit."""
    logs: Floats = np.log(np.maximum(np.concatenate((1 - chance, chance)), 1e-12))
    return logs


def _skill_prior(fit: Floats) -> Floats:
    """The log-density of skill that best suits the subjects, given each one's log-likelihood of each skill.

    It spreads differently above and below the usual skill, since a few who play at random say nothing of how good
    the best may be. A share of the subjects may lie anywhere, so that cheats do not widen it for each other.
    """
    likelihood = np.exp(np.maximum(fit - fit.max(axis=1, keepdims=True), -50))
    gap = _SKILLS - np.median(likelihood @ _SKILLS / likelihood.sum(axis=1))
    spreads = np.array([np.where(gap > 0, above, below) for above in _SPREADS for below in _SPREADS])
    density = (1 + np.square(gap / spreads) / _TAILS) ** (-(_TAILS + 1) / 2)
    density /= density.sum(axis=1, keepdims=True)
    suits = np.log(likelihood @ ((1 - _STRAYS) * density + _STRAYS / len(_SKILLS)).T).sum(axis=0)
    prior: Floats = np.log(density[suits.argmax()])
    return prior


def _tempered(counts: NDArray[np.number]) -> Floats:
    fewer: Floats = counts * (_MOST_COUNTED / np.maximum(counts.sum(axis=1, keepdims=True), _MOST_COUNTED))
    return fewer


def _log_total(logs: NDArray[np.floating]) -> NDArray[np.floating]:
    """Of each row. Chances too small to matter are raised, because subnormal numbers are slow."""
    highest = logs.max(axis=1)
    total: NDArray[np.floating] = highest + np.log(
        np.exp(np.maximum(logs - highest[:, None], -50)).sum(axis=1)
    )
    return total
