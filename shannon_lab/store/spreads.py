"""The shares named in the `spread` game, in bulk."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shannon_lab.store.database import Database

SPREAD_DTYPE = np.dtype([("session", "i4"), ("position", "i4"), ("symbol", "u4"), ("share", "f4")])


def spread_array(db: Database) -> NDArray[Any]:
    """One record for each symbol that a spread names, with its code point."""
    cursor = db.connection.execute(
        "SELECT session, position, unicode(key), value FROM responses, json_each(shares) WHERE shares IS NOT NULL"
    )
    return np.fromiter(cursor, SPREAD_DTYPE)
