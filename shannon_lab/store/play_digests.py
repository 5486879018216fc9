"""Digests by which a withdrawn subject's responses are known when they come again, under whatever name.

A digest holds no name where the responses alone tell one person from another. A play that is too short for that is
digested with the subject's name or id, so that someone else who did the same is not taken for them.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from shannon_lab.games.moves import MoveKind, Outcome
from shannon_lab.store.subjects import Subject

# A play tells people apart once it has this many responses, this many misses, and this many different ones.
_RESPONSES, _MISSES, _DIFFERENT_MISSES = 30, 16, 5
_LONGEST_PLAY = 400


class Play(NamedTuple):
    passage: str
    """Its hash."""
    outcomes: Sequence[Outcome]


def digests_to_keep(subject: Subject, plays: Sequence[Play]) -> list[set[str]]:
    """Three ways to know the subject again, from the widest to the narrowest: by responses, by name, by id."""
    keyed = [
        {digest for play in plays for digest in list(_keyed_digests(key, play))[-1:]}
        for key in (subject.name, subject.uuid)
    ]
    return [_telling_digests(subject, plays), *keyed]


def digests_to_seek(subject: Subject, plays: Sequence[Play]) -> set[str]:
    """All that would have been kept had the subject withdrawn now, or when their log was shorter."""
    keyed = (_keyed_digests(key, play) for key in (subject.name, subject.uuid) for play in plays)
    return _telling_digests(subject, plays).union(*keyed)


def _telling_digests(subject: Subject, plays: Sequence[Play]) -> set[str]:
    """Digests of each session, and of all of them end to end, since an item may take a single response."""
    if subject.simulated:  # Two runs of a program may well agree.
        return set()
    by_passage = sorted(plays, key=lambda play: (play.passage, [o.position for o in play.outcomes[:1]]))
    joined = (chain.from_iterable(play.outcomes for play in order) for order in (plays, by_passage))
    openings = map(_opening, (*(play.outcomes for play in plays), *joined))
    return {hashlib.sha256(b"".join(steps)).hexdigest() for steps, telling in openings if telling}


def _keyed_digests(key: str, play: Play) -> Iterator[str]:
    """One for each length of the play's opening."""
    digest = hashlib.sha256(repr((key, play.passage)).encode())
    for step in _opening(play.outcomes)[0]:
        digest.update(step)
        yield digest.hexdigest()


def _opening(outcomes: Iterable[Outcome]) -> tuple[list[bytes], bool]:
    """The first responses, up to where they tell people apart, and whether they got that far.

    Stopping there gives a longer log of the same play the same digest.
    """
    steps, misses = [], []
    for position, (kind, symbol, amount, shares), guesses, hit, *_ in outcomes:
        if kind is MoveKind.GAP:
            continue
        move = repr(
            (
                str(kind),
                symbol,
                None if amount is None else float(amount),
                shares and [(s, float(p)) for s, p in shares],
            )
        )
        steps.append(f"{position}{move}".encode())
        if not hit or (kind is MoveKind.RANK and guesses > 1):
            misses.append(move)
        if len(steps) >= _RESPONSES and len(misses) >= _MISSES and len(set(misses)) >= _DIFFERENT_MISSES:
            return steps, True
        if len(steps) == _LONGEST_PLAY:
            break
    return steps, False
