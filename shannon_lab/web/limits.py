"""The server's limits, and the refusal that a request past one gets. docs/online.md lists them."""

import time
from collections import OrderedDict

LARGEST_BODY = 256 * 1024
BODY_WAIT_S = 30
JOINS = (6000, 20.0)
"""From one address: a burst, and then so many a second. A whole lecture hall may share an address."""
EXTRAS = (300, 10.0)
"""Likewise for one subject's requests beside play: events, aids, earlier text and results."""
_MOST_KEYS = 20_000


class RefusedError(Exception):
    """A request that is not served. `code` tells the page what to do about it."""

    def __init__(self, status: int, code: str, message: str, **extra: object) -> None:
        super().__init__(message)
        self.status = status
        self.body = {"error": message, "code": code, **extra}


class Allowance:
    """A token bucket for each key."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst, self._per_second = burst, per_second
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def spend(self, key: str) -> None:
        now = time.monotonic()
        left, then = self._buckets.pop(key, (self._burst, now))
        left = min(self._burst, left + (now - then) * self._per_second)
        self._buckets[key] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > _MOST_KEYS:
            self._buckets.popitem(last=False)
        if left < 1:
            raise RefusedError(429, "busy", "Too many requests. Wait a few seconds, then try again.")
