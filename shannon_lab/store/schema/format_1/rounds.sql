-- The state of `serve` for each study or command of free play, so that a restarted server carries on.
-- It belongs to one machine, and is never merged or exported. The present round holds the visits since `opened_ms`.
CREATE TABLE rounds (
    design TEXT PRIMARY KEY,
    secret TEXT NOT NULL,
    opened_ms INTEGER NOT NULL,
    stopped INTEGER NOT NULL CHECK (stopped IN (0, 1))
) STRICT;
