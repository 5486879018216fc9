-- What format 2 adds to the tables of format_1/. migrations.py converts the rows, and drops what these replace.

-- A passage in the units that were played. Positions count these, so a change to folding moves no response.
-- The blobs are offsets, as zlib over their differences in 32 bits, low byte first: see `Folded` for each.
CREATE TABLE segmentations (
    hash TEXT PRIMARY KEY,
    passage TEXT NOT NULL REFERENCES passages,
    unit TEXT NOT NULL,
    text TEXT NOT NULL,
    origin BLOB NOT NULL,
    lossy BLOB NOT NULL,
    starts BLOB
) STRICT;

-- An item as one condition has it. The target is a region of the printed text, and `metadata` is JSON.
CREATE TABLE variants (
    hash TEXT PRIMARY KEY,
    item TEXT NOT NULL,
    condition TEXT NOT NULL,
    passage TEXT NOT NULL REFERENCES passages,
    target_start INTEGER,
    target_stop INTEGER,
    metadata TEXT NOT NULL
) STRICT;

-- The questions of a game with a house, as JSON: see `Lineup`.
CREATE TABLE lineups (
    hash TEXT PRIMARY KEY,
    questions TEXT NOT NULL
) STRICT;

-- The lineups that this file deals for a text and its rules, of which `request` is the hash.
CREATE TABLE draws (
    request TEXT PRIMARY KEY,
    lineups TEXT NOT NULL REFERENCES lineups
) STRICT;

-- What an imported log says of a subject, such as their group.
CREATE TABLE attributes (
    subject TEXT NOT NULL REFERENCES subjects ON DELETE CASCADE,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (subject, key)
) STRICT, WITHOUT ROWID;

-- Cloze answers that came counted, with no subjects. `counts` is JSON: each answer as typed, and how many gave it.
CREATE TABLE word_counts (
    study TEXT NOT NULL REFERENCES studies,
    rules TEXT NOT NULL REFERENCES rules,
    variant TEXT NOT NULL REFERENCES variants,
    segmentation TEXT NOT NULL REFERENCES segmentations,
    position INTEGER NOT NULL,
    counts TEXT NOT NULL,
    PRIMARY KEY (study, variant, position)
) STRICT;

-- Digests of what withdrawn subjects played. They keep the same log out when it comes again under another name.
CREATE TABLE withdrawn_plays (
    digest TEXT PRIMARY KEY,
    at_ms INTEGER NOT NULL
) STRICT;

-- The game's name is no longer checked here, and `options` holds a game's own settings as JSON.
CREATE TABLE new_rules (
    hash TEXT PRIMARY KEY,
    game TEXT NOT NULL,
    alphabet TEXT NOT NULL,
    direction TEXT NOT NULL CHECK (direction IN ('forward', 'reverse')),
    context TEXT NOT NULL,
    feedback TEXT NOT NULL,
    label TEXT NOT NULL,
    options TEXT NOT NULL DEFAULT '{}'
) STRICT;
INSERT INTO new_rules SELECT *, '{}' FROM rules;
DROP TABLE rules;
ALTER TABLE new_rules RENAME TO rules;

-- The alphabet that a passage was added with, as JSON.
ALTER TABLE library ADD COLUMN alphabet TEXT;

ALTER TABLE sessions ADD COLUMN segmentation TEXT REFERENCES segmentations;
ALTER TABLE sessions ADD COLUMN variant TEXT REFERENCES variants;
ALTER TABLE sessions ADD COLUMN block INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN lineups TEXT REFERENCES lineups;
-- Whether each `rt_ms` is known to end with its own response, so that an estimate may use it.
ALTER TABLE sessions ADD COLUMN times_trusted INTEGER NOT NULL DEFAULT 1 CHECK (times_trusted IN (0, 1));
UPDATE sessions SET times_trusted = 0 WHERE origin = 'import';

-- `payoff` is what the response multiplies the capital by.
ALTER TABLE responses ADD COLUMN payoff REAL;

-- `free_play` is the hash of the options of free play, and empty in a study. `round` is the name of the
-- server's round that the visit joined, and `browser` the hash of a random id that the browser keeps.
-- From `released_ms` on, the visit holds neither its slot nor its recruiter's id.
ALTER TABLE visits ADD COLUMN simulated INTEGER NOT NULL DEFAULT 0 CHECK (simulated IN (0, 1));
ALTER TABLE visits ADD COLUMN round TEXT;
ALTER TABLE visits ADD COLUMN browser TEXT;
ALTER TABLE visits ADD COLUMN released_ms INTEGER;
CREATE INDEX visits_by_browser ON visits (browser) WHERE browser IS NOT NULL;
DROP INDEX visits_by_study;
ALTER TABLE visits RENAME COLUMN request TO free_play;
UPDATE visits SET simulated = (SELECT simulated FROM subjects WHERE uuid = subject),
    free_play = iif(free_play = 'simulated', '', free_play);
CREATE INDEX visits_by_study ON visits (study, pilot, simulated, list_number, finished_ms, active_ms, released_ms);

-- A recruiter's id in capitals is the same id.
DROP INDEX recruits_by_id;
CREATE INDEX recruits_by_id ON recruits (external_id COLLATE NOCASE);

-- A round is of one study, by its name, or of one command of free play. It gets its `name` and `begun_ms` when
-- someone first joins. `names_hidden` is NULL until the teacher has chosen.
CREATE TABLE new_rounds (
    study TEXT NOT NULL,
    free_play TEXT NOT NULL,
    pilot INTEGER NOT NULL CHECK (pilot IN (0, 1)),
    secret TEXT NOT NULL,
    opened_ms INTEGER NOT NULL,
    stopped INTEGER NOT NULL CHECK (stopped IN (0, 1)),
    names_hidden INTEGER CHECK (names_hidden IN (0, 1)),
    name TEXT,
    begun_ms INTEGER,
    PRIMARY KEY (study, free_play, pilot)
) STRICT;
INSERT INTO new_rounds
SELECT iif(key GLOB 'study *', substr(key, 7), 'free-play'), iif(key GLOB 'study *', '', key), pilot, secret,
    opened_ms, stopped, NULL, NULL, NULL
FROM (SELECT *, design GLOB 'pilot *' AS pilot, iif(design GLOB 'pilot *', substr(design, 7), design) AS key FROM rounds);
DROP TABLE rounds;
ALTER TABLE new_rounds RENAME TO rounds;

-- An imported log may say that a rule excluded a session, or that it was a pilot. Such rows have `at_ms` 0.
ALTER TABLE exclusions ADD COLUMN source TEXT NOT NULL DEFAULT 'hand' CHECK (source IN ('hand', 'rule', 'pilot'));
