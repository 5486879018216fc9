"""How long work reports its progress, without knowing who is watching."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Track(Protocol):
    """Wraps the items of a long loop, and shows how far the loop has come."""

    def __call__(self, items: Sequence[Item], description: str, /) -> Iterable[Item]: ...


def untracked(items: Sequence[Item], _description: str, /) -> Iterable[Item]:
    return items
