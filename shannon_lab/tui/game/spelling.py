"""From keys to symbols, some of which take several keys."""

import unicodedata
from collections.abc import AsyncIterable, AsyncIterator, Callable

from shannon_lab.text.alphabet import Alphabet
from shannon_lab.text.keyboard import unfinished_spellings
from shannon_lab.tui.game.keys import Key


async def spelled(
    keys: AsyncIterable[Key], alphabet: Alphabet, on_unfinished: Callable[[str], None]
) -> AsyncIterator[Key]:
    """One key for each symbol.

    What may yet grow into a longer symbol waits, until Enter or a key that does not continue it. Backspace drops it.
    """
    unfinished = unfinished_spellings(alphabet)
    held: Key | None = None
    async for pressed in keys:
        # Some input methods pass on the space that told them to commit.
        key = pressed._replace(text=pressed.text.strip() or pressed.text)
        if held:
            waiting, held = held, None
            joined = unicodedata.normalize("NFC", waiting.text + key.text)
            if key.text and (joined in unfinished or alphabet.symbol_for_key(joined)):
                key = waiting._replace(text=joined)
            elif key.name in ("backspace", "escape"):
                on_unfinished("")
                continue
            else:
                yield waiting
                if key.name == "enter":
                    continue
        if key.text in unfinished:
            held = key
            on_unfinished(key.text)
        else:
            yield key
