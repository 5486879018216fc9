-- Format 1. Rows are keyed by content hash or UUID, so that files from several labs merge without renumbering.
-- Everything about a person hangs from `subjects` by ON DELETE CASCADE. Times are milliseconds since 1970 (UTC).

CREATE TABLE passages (
    hash TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    language TEXT NOT NULL,
    title TEXT NOT NULL,
    source TEXT NOT NULL,
    licence TEXT NOT NULL,
    text TEXT NOT NULL
) STRICT;

-- The names given with `passages add`.
CREATE TABLE library (
    name TEXT PRIMARY KEY,
    passage TEXT NOT NULL REFERENCES passages
) STRICT;

-- One row a version: studies of one name are numbered in order of `created_ms`.
CREATE TABLE studies (
    hash TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    definition TEXT NOT NULL,
    created_ms INTEGER NOT NULL
) STRICT;

CREATE TABLE rules (
    hash TEXT PRIMARY KEY,
    game TEXT NOT NULL CHECK (game IN ('guess', 'once', 'gamble', 'spread')),
    alphabet TEXT NOT NULL,
    direction TEXT NOT NULL CHECK (direction IN ('forward', 'reverse')),
    context TEXT NOT NULL,
    feedback TEXT NOT NULL,
    label TEXT NOT NULL
) STRICT;

CREATE TABLE subjects (
    uuid TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    simulated INTEGER NOT NULL CHECK (simulated IN (0, 1))
) STRICT;
CREATE INDEX subjects_by_name ON subjects (name);

-- Recruiters' ids identify people, so they stand apart from what is analysed and exported.
CREATE TABLE recruits (
    subject TEXT PRIMARY KEY REFERENCES subjects ON DELETE CASCADE,
    recruiter TEXT NOT NULL,
    external_id TEXT NOT NULL
) STRICT;
CREATE INDEX recruits_by_id ON recruits (external_id);

-- Subjects who withdrew. A merge or an import never brings them back.
CREATE TABLE tombstones (
    subject TEXT PRIMARY KEY,
    at_ms INTEGER NOT NULL
) STRICT;

-- One subject's way through one study. `request` tells one command of free play from another.
-- `list_number` counts from 1. `active_ms` is when a subject of a study file last did something, roughly.
CREATE TABLE visits (
    uuid TEXT PRIMARY KEY,
    token TEXT NOT NULL UNIQUE,
    subject TEXT NOT NULL REFERENCES subjects ON DELETE CASCADE,
    study TEXT NOT NULL REFERENCES studies,
    request TEXT NOT NULL,
    list_number INTEGER,
    pilot INTEGER NOT NULL DEFAULT 0 CHECK (pilot IN (0, 1)),
    started_ms INTEGER NOT NULL,
    finished_ms INTEGER,
    active_ms INTEGER
) STRICT;
CREATE INDEX visits_by_subject ON visits (subject);
CREATE INDEX visits_by_study ON visits (study, pilot, request, list_number, finished_ms, active_ms);

-- What a subject answered on a page that is not a game, as JSON.
CREATE TABLE answers (
    visit TEXT NOT NULL REFERENCES visits ON DELETE CASCADE,
    page TEXT NOT NULL,
    answers TEXT NOT NULL,
    at_ms INTEGER NOT NULL,
    PRIMARY KEY (visit, page)
) STRICT, WITHOUT ROWID;

-- `id` is this file's own short name for `uuid`. `spans` is JSON: [[start, stop], ...] in the folded text.
CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid TEXT NOT NULL UNIQUE,
    subject TEXT NOT NULL REFERENCES subjects ON DELETE CASCADE,
    study TEXT NOT NULL REFERENCES studies,
    visit TEXT REFERENCES visits ON DELETE CASCADE,
    ordinal INTEGER NOT NULL,
    rules TEXT NOT NULL REFERENCES rules,
    passage TEXT NOT NULL REFERENCES passages,
    spans TEXT NOT NULL,
    aids INTEGER NOT NULL CHECK (aids IN (0, 1)),
    practice INTEGER NOT NULL CHECK (practice IN (0, 1)),
    origin TEXT NOT NULL CHECK (origin IN ('terminal', 'browser', 'program', 'import')),
    started_ms INTEGER NOT NULL,
    finished_ms INTEGER
) STRICT;
CREATE INDEX sessions_by_subject ON sessions (subject);
CREATE INDEX sessions_by_visit ON sessions (visit);

-- The append-only log. `kind` to `shares` are the move; `guesses` to `probability` are the engine's verdict,
-- kept so that analysis need not replay.
CREATE TABLE responses (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,
    symbol TEXT,
    amount REAL,
    shares TEXT,
    guesses INTEGER NOT NULL,
    hit INTEGER NOT NULL,
    settled INTEGER NOT NULL,
    probability REAL,
    rt_ms REAL CHECK (rt_ms >= 0),
    at_ms INTEGER,
    PRIMARY KEY (session, seq)
) STRICT, WITHOUT ROWID;

-- What happened before response `seq` that is not a move, such as the use of an aid.
CREATE TABLE events (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    number INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    kind TEXT NOT NULL,
    detail TEXT NOT NULL,
    at_ms INTEGER NOT NULL,
    PRIMARY KEY (session, number)
) STRICT, WITHOUT ROWID;
