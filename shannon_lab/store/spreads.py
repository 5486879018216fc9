"""The shares named in the `spread` game, in bulk."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from shannon_lab.store.database import Database
from shannon_lab.store.responses import code_of

SPREAD_DTYPE = np.dtype([("session", "i4"), ("position", "i4"), ("symbol", "u4"), ("share", "f4")])


def spread_array(db: Database) -> NDArray[Any]:
    """One record for each symbol that a spread names, with its `unit_code`."""
    cursor = db.connection.execute(
        f"SELECT session, position, {code_of('key')}, value FROM responses, json_each(shares)"
        " WHERE shares IS NOT NULL"
    )
    return np.fromiter(cursor, SPREAD_DTYPE)
