-- The experimenter's records. Both logs only grow, so a merge takes their union.

-- Flags set and lifted by hand, on one session or on all of a subject's. The latest that applies stands.
CREATE TABLE exclusions (
    uuid TEXT PRIMARY KEY,
    subject TEXT NOT NULL REFERENCES subjects ON DELETE CASCADE,
    session_uuid TEXT REFERENCES sessions (uuid) ON DELETE CASCADE,
    excluded INTEGER NOT NULL CHECK (excluded IN (0, 1)),
    reason TEXT NOT NULL,
    at_ms INTEGER NOT NULL
) STRICT;

-- The ledger: what each run of `study pay` wrote out. `cents` are hundredths of the currency.
CREATE TABLE payments (
    batch TEXT NOT NULL,
    visit TEXT NOT NULL REFERENCES visits ON DELETE CASCADE,
    cents INTEGER NOT NULL CHECK (cents > 0),
    at_ms INTEGER NOT NULL,
    PRIMARY KEY (visit, batch)
) STRICT, WITHOUT ROWID;

-- Holds a row from the erasure of a subject until the file has been rewritten without their traces.
CREATE TABLE scrub_due (
    due INTEGER PRIMARY KEY
) STRICT;
