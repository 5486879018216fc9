"""Reading a request's JSON. Whatever is wrong with it is refused here, before it comes near the database."""

import asyncio
import json
from typing import Any

from starlette.requests import ClientDisconnect, Request

from shannon_lab.games.moves import PASS, Move
from shannon_lab.games.task import Rules
from shannon_lab.web.limits import BODY_WAIT_S, LARGEST_BODY, RefusedError

_LARGEST_NUMBER = 1e12
_LONGEST_TEXT = 10_000


class Body:
    """A JSON object whose fields are checked as they are read. A field that is null counts as absent."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def has(self, key: str) -> bool:
        return self._fields.get(key) is not None

    def text(self, key: str) -> str:
        value = self._fields.get(key)
        if not _is_text(value):
            raise _malformed(f"{key!r} must be text, of {_LONGEST_TEXT:,} characters at most.")
        return str(value)

    def optional_text(self, key: str) -> str | None:
        return self.text(key) if self.has(key) else None

    def number(self, key: str) -> float:
        value: Any = self._fields.get(key)
        if not _is_number(value):
            raise _malformed(f"{key!r} must be a number from 0 up.")
        return float(value)

    def count(self, key: str) -> int:
        value = self.number(key)
        if not value.is_integer():
            raise _malformed(f"{key!r} must be a whole number.")
        return int(value)

    def texts(self, key: str) -> dict[str, str]:
        value = self._fields.get(key)
        if not isinstance(value, dict) or not all(map(_is_text, (*value, *value.values()))):
            raise _malformed(f"{key!r} must be an object whose values are text.")
        return value

    def move(self, rules: Rules) -> Move:
        """The move in a response, with keys read as the terminal reads them. The engine judges the rest."""
        alphabet = rules.alphabet
        if self._fields.get("pass") is True:
            return PASS
        if self.has("shares"):
            given = self._fields["shares"]
            if not isinstance(given, dict) or not all(map(_is_number, given.values())):
                raise _malformed("'shares' must give a number from 0 to 1 for each symbol that it names.")
            shares = {alphabet.symbol_for_key(key) or key: float(share) for key, share in given.items()}
            if len(shares) < len(given):
                raise _malformed("'shares' names one symbol twice.")
            return Move.spread(shares)
        key = self.text("symbol")
        symbol = alphabet.symbol_for_key(key) or key[:20]
        return rules.game.move_on(symbol, self.number("stake") if self.has("stake") else None)


async def read_body(request: Request) -> Body:
    if request.headers.get("sec-fetch-site", "same-origin") != "same-origin":
        raise RefusedError(403, "foreign", "Requests from the pages of other sites are not served.")
    received = bytearray()
    try:
        _check_size(int(request.headers.get("content-length", 0)))
        async with asyncio.timeout(BODY_WAIT_S):
            async for chunk in request.stream():
                received += chunk
                _check_size(len(received))
        fields = json.loads(received or b"{}")
    except (ClientDisconnect, TimeoutError):
        raise RefusedError(408, "slow", "The request did not arrive whole. Send it again.") from None
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise _malformed("The body must be a JSON object.")
    return Body(fields)


def _check_size(size: int) -> None:
    if size > LARGEST_BODY:
        raise RefusedError(413, "large", f"A request's body is {LARGEST_BODY // 1024} KB at most.")


def _is_text(value: object) -> bool:
    # JSON can spell half a surrogate pair, which no database or reply can hold.
    return (
        isinstance(value, str)
        and len(value) <= _LONGEST_TEXT
        and (value.isascii() or not any("\ud800" <= c <= "\udfff" for c in value))
    )


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < _LARGEST_NUMBER


def _malformed(message: str) -> RefusedError:
    return RefusedError(400, "malformed", message)
