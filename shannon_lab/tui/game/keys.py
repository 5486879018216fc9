"""From what a terminal sends to the keys that a subject meant."""

import asyncio
import itertools
import time
import unicodedata
from collections import deque
from collections.abc import AsyncIterator, Callable
from typing import NamedTuple

from shannon_lab.text.alphabet import Alphabet

# Terminals report no key release. A held key repeats every 30 to 90 ms; fingers are slower than this.
REPEAT_S = 0.11
_ACCENT_S = 0.003  # A combining accent comes in the same read as its letter.
_COMMIT_S = 0.02  # So does the rest of a word that an input method commits.
_TYPED_BY_INPUT_METHOD = ("zh", "ja", "ko", "vi")
_TYPING_GAP_S = 0.25
_IMPATIENT_S = 0.4
SLOW_COMMIT_S = 1.0
"""A commit that takes longer has left the subject waiting, and no longer typing ahead."""
_MAY_BE_HELD = ("up", "down", "backspace")


class Key(NamedTuple):
    name: str
    """Textual's name for the key."""
    text: str
    """What it types, if anything."""
    time: float
    """Seconds by `time.perf_counter`. On Windows, `time.monotonic` ticks only every 15.6 ms."""


class KeyStream:
    """Joins the characters that one stroke sends, and drops the repeats of a held key."""

    def __init__(self, alphabet: Alphabet, on_possible_repeat: Callable[[Key | None], None]) -> None:
        """`on_possible_repeat` gets a key that is held back as a possible repeat, then `None` if it was one."""
        decomposed = (unicodedata.normalize("NFD", symbol) for symbol in alphabet.symbols)
        self._accentable = {letters[0] for letters in decomposed if len(letters) > 1}
        self._commits_words = alphabet.language in _TYPED_BY_INPUT_METHOD
        self._on_possible_repeat = on_possible_repeat
        self._waiting: deque[Key] = deque()
        self._arrived = asyncio.Event()
        self._last_at = 0.0

    def put(self, key: Key) -> None:
        self._waiting.append(key)
        self._arrived.set()

    def discard_waiting(self) -> None:
        self._waiting.clear()

    def drop_blind(self, key: Key, sent_at: float) -> bool:
        """Drop the keys pressed blind while `key` was being saved, and say whether there were any.

        They are the same key again after a pause and, if the commit was slow, all but one run of typing.
        """
        slow_from = sent_at + SLOW_COMMIT_S
        slow, keys = time.perf_counter() > slow_from, [key, *self._waiting]
        for number, (before, following) in enumerate(itertools.pairwise(keys)):
            gap, same = following.time - before.time, following[:2] == before[:2]
            if slow:
                blind = gap > _TYPING_GAP_S or following.time > slow_from or (same and number == 0)
            else:
                blind = same and gap > _IMPATIENT_S
            if blind:
                self._waiting = deque(keys[1 : number + 1])
                return True
        return False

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
        self._last_at = key.time
        while key.text and (following := await self._rest_of_stroke(key.text)):
            key = key._replace(text=unicodedata.normalize("NFC", key.text + following.text))
        return key

    async def _rest_of_stroke(self, text: str) -> Key | None:
        patience_s = _COMMIT_S if self._commits_words else _ACCENT_S * (text.lower() in self._accentable)
        following = await self._peek(patience_s)
        if following is None or not following.text:
            return None
        committed = self._commits_words and following.time - self._last_at < _COMMIT_S
        if not (committed or unicodedata.combining(following.text[0])):
            return None
        self._last_at = following.time
        return self._waiting.popleft()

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
