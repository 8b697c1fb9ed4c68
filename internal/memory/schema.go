package memory

import "tenon/internal/store"

var schema = store.DataSchema{
	Application: 0x546e4d65, // "TnMe"
	FullText:    true,
	Migrations:  []string{format1},
}

const format1 = `
CREATE TABLE scopes (
	id        INTEGER PRIMARY KEY,
	namespace TEXT NOT NULL,
	project   TEXT NOT NULL, -- empty for the global scope
	workspace TEXT NOT NULL, -- empty for a project's scope too
	UNIQUE (namespace, project, workspace)
) STRICT;

CREATE TABLE proposals (
	seq             INTEGER PRIMARY KEY,
	id              TEXT NOT NULL UNIQUE,
	scope           INTEGER NOT NULL REFERENCES scopes,
	operation       TEXT NOT NULL,
	record          TEXT NOT NULL,
	base            INTEGER NOT NULL, -- the revision to replace or archive; 0 to create
	note            TEXT,             -- JSON; NULL to archive
	proposer        TEXT NOT NULL,
	idempotency_key TEXT NOT NULL,
	request_digest  TEXT NOT NULL,
	created         TEXT NOT NULL
) STRICT;
CREATE INDEX proposals_by_record ON proposals (record);
CREATE INDEX proposals_by_request ON proposals (scope, request_digest);
CREATE UNIQUE INDEX proposals_by_key ON proposals (scope, idempotency_key) WHERE idempotency_key <> '';

CREATE TABLE reviews (
	seq             INTEGER PRIMARY KEY,
	proposal        TEXT NOT NULL UNIQUE REFERENCES proposals (id),
	decision        TEXT NOT NULL,
	reviewer        TEXT NOT NULL,
	comment         TEXT NOT NULL,
	idempotency_key TEXT NOT NULL,
	created         TEXT NOT NULL
) STRICT;

CREATE TABLE records (
	seq        INTEGER PRIMARY KEY, -- the order of first approval
	id         TEXT NOT NULL UNIQUE,
	scope      INTEGER NOT NULL REFERENCES scopes,
	revision   INTEGER NOT NULL,
	archived   INTEGER NOT NULL DEFAULT 0,
	usefulness INTEGER NOT NULL DEFAULT 0 -- helpful less unhelpful, for this revision
) STRICT;
CREATE INDEX records_rated ON records (scope, usefulness) WHERE usefulness <> 0;

CREATE TABLE versions (
	record   TEXT NOT NULL REFERENCES records (id),
	revision INTEGER NOT NULL,
	proposal TEXT NOT NULL REFERENCES proposals (id),
	PRIMARY KEY (record, revision)
) STRICT, WITHOUT ROWID;

CREATE TABLE feedback (
	seq             INTEGER PRIMARY KEY,
	id              TEXT NOT NULL UNIQUE,
	record          TEXT NOT NULL,
	revision        INTEGER NOT NULL,
	helpful         INTEGER NOT NULL,
	idempotency_key TEXT NOT NULL,
	created         TEXT NOT NULL,
	FOREIGN KEY (record, revision) REFERENCES versions
) STRICT;
CREATE INDEX feedback_by_version ON feedback (record, revision);

CREATE TRIGGER proposals_unchanged BEFORE UPDATE ON proposals BEGIN SELECT RAISE(ABORT, 'proposals are immutable'); END;
CREATE TRIGGER proposals_kept      BEFORE DELETE ON proposals BEGIN SELECT RAISE(ABORT, 'proposals are immutable'); END;
CREATE TRIGGER reviews_unchanged   BEFORE UPDATE ON reviews   BEGIN SELECT RAISE(ABORT, 'reviews are immutable'); END;
CREATE TRIGGER reviews_kept        BEFORE DELETE ON reviews   BEGIN SELECT RAISE(ABORT, 'reviews are immutable'); END;
CREATE TRIGGER versions_unchanged  BEFORE UPDATE ON versions  BEGIN SELECT RAISE(ABORT, 'versions are immutable'); END;
CREATE TRIGGER versions_kept       BEFORE DELETE ON versions  BEGIN SELECT RAISE(ABORT, 'versions are immutable'); END;
CREATE TRIGGER feedback_unchanged  BEFORE UPDATE ON feedback  BEGIN SELECT RAISE(ABORT, 'feedback is immutable'); END;
CREATE TRIGGER feedback_kept       BEFORE DELETE ON feedback  BEGIN SELECT RAISE(ABORT, 'feedback is immutable'); END;

-- The rest is derived from the active records. The first three have a row for each field.
CREATE TABLE search_text (key INTEGER PRIMARY KEY, text TEXT NOT NULL) STRICT;
CREATE VIRTUAL TABLE search_words USING fts5 (text, content='', contentless_delete=1, detail=none, tokenize='porter ascii');
CREATE VIRTUAL TABLE search_trigrams USING fts5 (text, content='', contentless_delete=1, tokenize='trigram case_sensitive 1');
CREATE TABLE search_facets (
	scope  INTEGER NOT NULL,
	facet  TEXT NOT NULL,
	value  TEXT NOT NULL,
	record INTEGER NOT NULL,
	PRIMARY KEY (scope, facet, value, record)
) STRICT, WITHOUT ROWID;
CREATE INDEX search_facets_by_record ON search_facets (record);
`

// Format returns the schema of the database.
func Format() store.DataSchema { return schema }
