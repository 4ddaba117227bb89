-- What was extracted. A document's rows are written once and only ever replaced together.
CREATE TABLE documents (
    document INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT,
    origin TEXT,           -- its file's full path, or else its id: reading that again replaces the document
    digest BLOB NOT NULL,  -- of its text
    model TEXT NOT NULL,
    line TEXT NOT NULL     -- the whole labelled document, as a document line
);
CREATE INDEX documents_by_origin ON documents (origin);
CREATE INDEX documents_by_digest ON documents (digest);
CREATE UNIQUE INDEX documents_once ON documents (digest, origin, id);

-- An entity as one document has it.
CREATE TABLE sightings (
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    position INTEGER NOT NULL,
    type TEXT NOT NULL,
    name TEXT NOT NULL,
    id TEXT,                -- from a knowledge graph, or from the document's own labels
    key TEXT NOT NULL,
    aliases TEXT NOT NULL,  -- JSON: the keys of its other names
    mentions INTEGER NOT NULL,
    PRIMARY KEY (document, position)
) WITHOUT ROWID;

-- A fact as one document states it. `head` and `tail` are positions of sightings.
CREATE TABLE statements (
    statement INTEGER PRIMARY KEY,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    head INTEGER NOT NULL,
    relation TEXT NOT NULL,
    tail INTEGER NOT NULL,
    symmetric INTEGER NOT NULL,
    score REAL NOT NULL,
    head_start INTEGER, head_end INTEGER,
    tail_start INTEGER, tail_end INTEGER,
    evidence TEXT NOT NULL,  -- JSON: [[start, text], ...]
    status TEXT,             -- against the user's knowledge graph: known, new or conflicting
    shown TEXT NOT NULL      -- JSON: that graph's facts that the network was shown
);
CREATE INDEX statements_by_document ON statements (document);

-- Derived from the tables above, afresh after each change.
CREATE TABLE entities (
    entity INTEGER PRIMARY KEY,
    type TEXT NOT NULL,
    name TEXT NOT NULL,
    mentions INTEGER NOT NULL,
    documents INTEGER NOT NULL,
    id TEXT
);

CREATE TABLE entity_keys (
    type TEXT NOT NULL,
    key TEXT NOT NULL,
    entity INTEGER NOT NULL,
    PRIMARY KEY (type, key)
) WITHOUT ROWID;

CREATE TABLE facts (
    head INTEGER NOT NULL,
    relation TEXT NOT NULL,
    tail INTEGER NOT NULL,
    symmetric INTEGER NOT NULL,
    score REAL NOT NULL,
    documents INTEGER NOT NULL,
    statements TEXT NOT NULL,  -- JSON: their numbers
    PRIMARY KEY (head, relation, tail)
);
