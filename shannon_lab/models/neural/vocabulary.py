"""What a tokenizer's tokens say, as bytes."""

import re
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

_ONE_BYTE = re.compile(r"<0x([0-9A-F]{2})>")
_SAMPLE = "When two people want to shake hands"
# Byte-level tokenizers write a printable Latin-1 byte as itself, and the others in order from U+0100.
_PRINTABLE = [byte for byte in range(256) if chr(byte).isprintable() and byte != ord(" ")]
_BYTE_OF = {chr(byte): byte for byte in _PRINTABLE} | {
    chr(256 + number): byte for number, byte in enumerate(sorted(set(range(256)) - set(_PRINTABLE)))
}
_BYTE_CHARACTERS, _TO_BYTES = set(_BYTE_OF), str.maketrans(_BYTE_OF)


class TokenVocabulary:
    """The tokens that stand for text. Special ones, such as the end of a document, do not."""

    def __init__(self, tokenizer: Any, size: int) -> None:
        """`size` is the number of tokens that the network scores."""
        self._tokenizer = tokenizer
        self.size = size
        added = tokenizer.added_tokens_decoder
        special = {*tokenizer.all_special_ids, *(token for token in added if added[token].special)}
        pieces = {t: piece for piece, t in tokenizer.get_vocab().items() if t < size and t not in special}
        marks = "".join(tokenizer.tokenize(_SAMPLE))
        self.written = {
            token: piece.encode() if token in added else _as_bytes(piece, marks)
            for token, piece in sorted(pieces.items())
        }
        starts = (tokenizer.bos_token_id, tokenizer.eos_token_id, tokenizer.cls_token_id)
        self.start: int = next((t for t in (*starts, *self.encode("\n")) if t is not None and t < size), 0)
        """The token that comes before a document."""

    def encode(self, text: str) -> list[int]:
        tokens = self._tokenizer.encode(
            text, add_special_tokens=False, split_special_tokens=True, verbose=False
        )
        return [token for token in tokens if token < self.size]

    def encode_continuation(self, text: str) -> list[int]:
        """As `encode`, without the space that some tokenizers put before a text. A digit joins no word."""
        return self.encode("0" + text)[len(self.encode("0")) :]

    def decode(self, tokens: list[int]) -> bytes:
        return b"".join(self.written.get(token, b"") for token in tokens)

    def is_faithful(self) -> bool:
        """Whether tokens, read this way, give back the text that they came from."""
        return self.decode(self.encode(_SAMPLE)).strip().lower() == _SAMPLE.lower().encode()

    def agreeing_with(self, beginning: bytes) -> NDArray[np.bool_]:
        """For each token, whether a text that has this beginning could start with it."""
        tokens, written = self._as_arrays
        agreeing = np.zeros(self.size, np.bool_)
        agreeing[tokens] = np.strings.startswith(written, beginning) | np.strings.startswith(
            beginning, written
        )
        return agreeing

    @cached_property
    def _as_arrays(self) -> tuple[NDArray[np.int64], NDArray[np.bytes_]]:
        return np.array(list(self.written)), np.array(list(self.written.values()))


def _as_bytes(piece: str, marks: str) -> bytes:
    """`marks` is a sentence's pieces joined, which shows how this tokenizer writes a space."""
    if "Ġ" in marks and _BYTE_CHARACTERS.issuperset(piece):
        return piece.translate(_TO_BYTES).encode("latin-1")
    if byte := _ONE_BYTE.fullmatch(piece):
        return bytes.fromhex(byte[1])
    if "</w>" in marks:
        return piece.replace("</w>", " ").encode()
    if "▁" in marks or " " in marks:
        return piece.replace("▁", " ").encode()
    return (piece[2:] if piece.startswith("##") else " " + piece).encode()
