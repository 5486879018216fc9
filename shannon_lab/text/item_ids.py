"""Items' ids in files that have been through a spreadsheet or pandas, which take them for numbers."""

import re
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

_NUMBER = re.compile(r"[0-9]{1,18}(?:\.[0-9]{1,18})?(?:E\+[0-9]{1,2})?")


class ItemIds:
    def __init__(self, ids: Iterable[str]) -> None:
        self._ids = dict.fromkeys(ids)
        self._by_number: defaultdict[Decimal, list[str]] = defaultdict(list)
        for item in filter(_NUMBER.fullmatch, self._ids):
            self._by_number[Decimal(item)].append(item)

    def meant_by(self, written: str) -> str | None:
        """7 and 7.0 stand for 007, unless another id is 7 too. But 1.1 and 1.10 may well be two items."""
        if written in self._ids:
            return written
        alike = self.alike(written)
        return alike[0] if len(alike) == 1 and Decimal(written) == int(Decimal(written)) else None

    def alike(self, written: str) -> list[str]:
        """The other ids that a spreadsheet takes for the same number."""
        same = self._by_number.get(Decimal(written), []) if _NUMBER.fullmatch(written) else []
        return [item for item in same if item != written]
