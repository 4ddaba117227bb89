-- The numbers of documents, entities and keys are 63-bit hashes of what they stand for. So they are the same in every
-- graph, whatever the order of the documents, and a table read in the order of its primary key gives the same rows.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- The model, schema and knowledge graph that labelled some documents.
CREATE TABLE recipes (
    recipe INTEGER PRIMARY KEY,
    model TEXT NOT NULL,
    details TEXT NOT NULL  -- JSON
);

-- What was extracted. A document's rows are written together, and only ever replaced together.
CREATE TABLE documents (
    document INTEGER PRIMARY KEY,  -- from its id, text, pages and meta
    id TEXT,
    digest INTEGER NOT NULL,       -- of its text
    recipe INTEGER NOT NULL,
    added INTEGER NOT NULL,        -- counts up
    line TEXT NOT NULL             -- the whole labelled document, as a document line
);
CREATE INDEX documents_by_digest ON documents (digest);
CREATE INDEX documents_by_recipe ON documents (recipe);
CREATE INDEX documents_in_order ON documents (added);

-- Where a document was read. It stays for as long as it has a place.
CREATE TABLE places (
    place INTEGER PRIMARY KEY AUTOINCREMENT,
    origin TEXT NOT NULL,  -- the file, from the graph's folder if it lies in that; or '' for none
    part TEXT NOT NULL,    -- the document's id within the file
    document INTEGER NOT NULL,
    UNIQUE (origin, part, document)
);
CREATE INDEX places_by_document ON places (document);

-- The files whose documents are all here, with their size and times when they were read.
CREATE TABLE files (origin TEXT PRIMARY KEY, stamp TEXT NOT NULL) WITHOUT ROWID;

-- A review's decisions. They are applied to a document's line to give the rows below, and the line stays as it is.
CREATE TABLE decisions (
    decision INTEGER PRIMARY KEY AUTOINCREMENT,
    summary TEXT NOT NULL,
    sample INTEGER,       -- of a fact that was drawn at random, whether it was right
    moves TEXT NOT NULL   -- JSON: how it merges or splits entities
);

CREATE TABLE marks (
    digest INTEGER NOT NULL,  -- of the text that they are about
    decision INTEGER NOT NULL,
    marks TEXT NOT NULL,      -- JSON
    PRIMARY KEY (digest, decision)
) WITHOUT ROWID;
CREATE INDEX marks_by_decision ON marks (decision);

-- The sentences that are evidence.
CREATE TABLE passages (
    document INTEGER NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    page INTEGER,  -- from 1
    text TEXT NOT NULL,
    stance INTEGER NOT NULL,  -- the lowest of the statements that quote it
    PRIMARY KEY (document, start, stop)
) WITHOUT ROWID;

-- An entity as one document has it.
CREATE TABLE sightings (
    document INTEGER NOT NULL,
    position INTEGER NOT NULL,
    type TEXT NOT NULL,
    name TEXT NOT NULL,
    id TEXT,                 -- from a knowledge graph, or from the document's own labels
    mentions INTEGER NOT NULL,
    key INTEGER NOT NULL,    -- who it is, going by this document alone
    short INTEGER NOT NULL,  -- whether that is an abbreviation which the document does not spell out
    aliases TEXT NOT NULL,   -- JSON: the keys of its other names
    entity INTEGER NOT NULL, -- derived
    PRIMARY KEY (document, position)
) WITHOUT ROWID;
CREATE INDEX sightings_by_key ON sightings (key);
CREATE INDEX sightings_by_entity ON sightings (entity, type, name, id, mentions);

-- A fact as one document states it. Where merging made `head` and `tail` one entity, it is no fact.
CREATE TABLE statements (
    document INTEGER NOT NULL,
    position INTEGER NOT NULL,
    head INTEGER NOT NULL,  -- derived, as is `tail`
    relation TEXT NOT NULL,
    tail INTEGER NOT NULL,
    symmetric INTEGER NOT NULL,
    score REAL NOT NULL,
    status TEXT,            -- against the user's knowledge graph: known, new or conflicting
    head_sighting INTEGER NOT NULL, head_start INTEGER, head_end INTEGER,
    tail_sighting INTEGER NOT NULL, tail_start INTEGER, tail_end INTEGER,
    evidence TEXT NOT NULL, -- JSON: [[start, stop], ...] of passages
    shown TEXT NOT NULL,    -- JSON: the knowledge graph's facts that the network was shown
    accepted INTEGER NOT NULL,
    stance INTEGER NOT NULL,  -- 0 asserted, 1 negated, 2 hedged
    wording INTEGER NOT NULL, -- the same for copies of its evidence
    PRIMARY KEY (document, position)
) WITHOUT ROWID;
CREATE INDEX statements_by_fact
ON statements (head, relation, tail, stance, score DESC, document, position, symmetric, status, accepted, wording);

-- Everything below is derived from the tables above, and brought up to date in the transaction that changes them.

-- How many sightings with a key have an alias.
CREATE TABLE aliases (
    alias INTEGER NOT NULL,
    key INTEGER NOT NULL,
    sightings INTEGER NOT NULL,
    PRIMARY KEY (alias, key)
) WITHOUT ROWID;

-- A key that is an alias. `meaning` is NULL if it has several; `entity` is where the meanings lead in the end.
CREATE TABLE redirects (
    key INTEGER PRIMARY KEY,
    meaning INTEGER,
    entity INTEGER NOT NULL
);
CREATE INDEX redirects_by_meaning ON redirects (meaning);

CREATE TABLE entities (
    entity INTEGER PRIMARY KEY,
    type TEXT NOT NULL,
    name TEXT NOT NULL,
    mentions INTEGER NOT NULL,
    documents INTEGER NOT NULL,
    id TEXT,
    other_names TEXT NOT NULL,  -- JSON
    words TEXT NOT NULL         -- to search in: each name's plain form between line ends
);
CREATE INDEX entities_by_type ON entities (type, mentions DESC);

CREATE TABLE facts (
    head INTEGER NOT NULL,
    relation TEXT NOT NULL,
    tail INTEGER NOT NULL,
    head_type TEXT NOT NULL,
    tail_type TEXT NOT NULL,
    symmetric INTEGER NOT NULL,
    score REAL NOT NULL,         -- of its statements together
    documents INTEGER NOT NULL,  -- that state it with its own stance
    status TEXT,
    accepted INTEGER NOT NULL,
    stance INTEGER NOT NULL,     -- the lowest of its statements; above 0 it is set apart
    dissenting INTEGER NOT NULL, -- documents that state it with another
    PRIMARY KEY (head, relation, tail)
) WITHOUT ROWID;
CREATE INDEX facts_by_tail ON facts (tail, documents DESC, score DESC, head, relation, status, stance);
CREATE INDEX facts_by_type
ON facts (head_type, relation, tail_type, stance, documents DESC, score DESC, head, tail, symmetric, status);
CREATE INDEX facts_set_apart ON facts (head_type, relation, tail_type, symmetric, stance) WHERE stance > 0;
