"""From what a terminal sends to the keys that a subject meant."""

import asyncio
import unicodedata
from collections import deque
from collections.abc import AsyncIterator, Callable
from typing import NamedTuple

from shannon_lab.text.alphabet import Alphabet

# Terminals report no key release. A held key repeats every 30 to 90 ms; fingers are slower than this.
REPEAT_S = 0.11
_ACCENT_S = 0.003  # A combining accent comes in the same read as its letter.
_MAY_BE_HELD = ("up", "down", "backspace")


class Key(NamedTuple):
    name: str
    """Textual's name for the key."""
    text: str
    """What it types, if anything."""
    time: float
    """Seconds on a monotonic clock."""


class KeyStream:
    """Joins a letter to its combining accent, and drops the repeats of a held key."""

    def __init__(self, alphabet: Alphabet, on_possible_repeat: Callable[[Key | None], None]) -> None:
        """`on_possible_repeat` gets a key that is held back as a possible repeat, then `None` if it was one."""
        decomposed = (unicodedata.normalize("NFD", symbol) for symbol in alphabet.symbols)
        self._accentable = {letters[0] for letters in decomposed if len(letters) > 1}
        self._on_possible_repeat = on_possible_repeat
        self._waiting: deque[Key] = deque()
        self._arrived = asyncio.Event()

    def put(self, key: Key) -> None:
        self._waiting.append(key)
        self._arrived.set()

    def discard_waiting(self, since: float = 0.0) -> None:
        while self._waiting and self._waiting[-1].time >= since:
            self._waiting.pop()

    async def __aiter__(self) -> AsyncIterator[Key]:
        previous = None
        while True:
            key = await self._take()
            if key[:2] == previous and key.name not in _MAY_BE_HELD:
                # The second of a double letter looks just like a first repeat, until a third follows.
                self._on_possible_repeat(key)
                if await self._drop_repeats(key):
                    self._on_possible_repeat(None)
                    continue
            previous = key[:2]
            yield key

    async def _take(self) -> Key:
        await self._peek(None)
        key = self._waiting.popleft()
        while key.text and (
            following := await self._peek(_ACCENT_S if key.text.lower() in self._accentable else 0)
        ):
            if not (following.text and unicodedata.combining(following.text[0])):
                break
            key = key._replace(text=unicodedata.normalize("NFC", key.text + self._waiting.popleft().text))
        return key

    async def _drop_repeats(self, key: Key) -> bool:
        last = key
        while (following := await self._peek(REPEAT_S)) and following[:2] == key[:2]:
            if following.time - last.time > REPEAT_S:
                break
            last = self._waiting.popleft()
        return last is not key

    async def _peek(self, patience_s: float | None) -> Key | None:
        if not self._waiting and patience_s != 0:
            self._arrived.clear()
            try:
                await asyncio.wait_for(self._arrived.wait(), patience_s)
            except TimeoutError:
                return None
        return self._waiting[0] if self._waiting else None
