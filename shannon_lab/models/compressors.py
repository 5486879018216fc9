"""Compressors as baselines. Each gives the length of a whole text, and no prediction for any one symbol."""

from collections.abc import Callable
from importlib import import_module

import numpy as np

from shannon_lab.progress import Track, untracked
from shannon_lab.text.alphabet import Alphabet

_PPMD_MEMORY = 1 << 30  # It is taken only as it is used, and PPMd forgets what it knows on running out.

COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "compress": lambda data: import_module("ncompress").compress(data),
    "gzip": lambda data: import_module("gzip").compress(data, 9),
    "bzip2": lambda data: import_module("bz2").compress(data, 9),
    "xz": lambda data: import_module("lzma").compress(data, preset=6),
    "ppmd": lambda data: import_module("pyppmd").compress(data, max_order=8, mem_size=_PPMD_MEMORY),
}


def compressed_bits(name: str, alphabet: Alphabet, context: str, text: str, track: Track = untracked) -> int:
    """How much longer the compressed context grows when `text` is added. So the format's header costs nothing."""
    before, after = (
        len(COMPRESSORS[name](_as_bytes(part, alphabet)))
        for part in track((context, context + text), "Compressing")
    )
    return 8 * max(after - before, 1)


def _as_bytes(text: str, alphabet: Alphabet) -> bytes:
    """One byte a symbol where the alphabet allows it, since these programs count their contexts in bytes."""
    if alphabet.characters.isascii() or len(alphabet) > 256:
        return text.encode()
    return alphabet.encode(text).astype(np.uint8).tobytes()
