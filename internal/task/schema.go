package task

import "tenon/internal/store"

// Times are Unix milliseconds. Columns that hold JSON take the keys of the Go
// types that say they are stored. Progress has no column: it is never written.
var schema = store.DataSchema{
	Application: 0x546e546b, // "TnTk"
	Migrations: []string{`
CREATE TABLE tasks (
	id TEXT PRIMARY KEY,
	owner TEXT NOT NULL,
	revision INTEGER NOT NULL,
	lifecycle TEXT NOT NULL, -- active, cancelled
	profile TEXT NOT NULL,
	created INTEGER NOT NULL,
	updated INTEGER NOT NULL,
	expires INTEGER NOT NULL
) STRICT;
CREATE INDEX tasks_by_owner ON tasks (owner, updated);

CREATE TABLE bases (
	task TEXT PRIMARY KEY,
	git_commit TEXT NOT NULL,
	files BLOB NOT NULL -- gzip of: path NUL mark NUL ...
) STRICT;

CREATE TABLE plans (
	task TEXT NOT NULL,
	revision INTEGER NOT NULL,
	goal TEXT NOT NULL,
	route TEXT NOT NULL,
	steps TEXT NOT NULL,
	places TEXT NOT NULL,
	time INTEGER NOT NULL,
	PRIMARY KEY (task, revision)
) STRICT;

CREATE TABLE operations (
	seq INTEGER PRIMARY KEY,
	task TEXT NOT NULL,
	revision INTEGER NOT NULL,
	kind TEXT NOT NULL,
	change TEXT, -- the journal's id; NULL for a read
	status TEXT NOT NULL,
	summary TEXT NOT NULL,
	time INTEGER NOT NULL,
	UNIQUE (task, change)
) STRICT;

CREATE TABLE evidence (
	seq INTEGER PRIMARY KEY,
	task TEXT NOT NULL,
	revision INTEGER NOT NULL,
	kind TEXT NOT NULL,
	scope TEXT NOT NULL,
	status TEXT NOT NULL,
	stamp_before TEXT NOT NULL,
	stamp_after TEXT NOT NULL,
	run TEXT NOT NULL,
	job TEXT NOT NULL,
	outcome TEXT NOT NULL,
	started INTEGER NOT NULL,
	finished INTEGER
) STRICT;
CREATE INDEX evidence_by_task ON evidence (task, seq);

CREATE TABLE acceptances (
	task TEXT NOT NULL,
	fingerprint TEXT NOT NULL,
	finding TEXT NOT NULL,
	reason TEXT NOT NULL,
	time INTEGER NOT NULL,
	PRIMARY KEY (task, fingerprint)
) STRICT;

CREATE TABLE reviews (
	seq INTEGER PRIMARY KEY,
	task TEXT NOT NULL,
	revision INTEGER NOT NULL,
	step INTEGER NOT NULL, -- from 1; 0 for none
	target TEXT NOT NULL,
	op TEXT NOT NULL,
	chunk TEXT NOT NULL,
	stamp TEXT NOT NULL,
	verdict TEXT NOT NULL,
	feedback TEXT NOT NULL,
	time INTEGER NOT NULL
) STRICT;
CREATE INDEX reviews_by_task ON reviews (task, seq);

CREATE TRIGGER task_deleted AFTER DELETE ON tasks BEGIN
	DELETE FROM bases WHERE task = old.id;
	DELETE FROM plans WHERE task = old.id;
	DELETE FROM operations WHERE task = old.id;
	DELETE FROM evidence WHERE task = old.id;
	DELETE FROM acceptances WHERE task = old.id;
	DELETE FROM reviews WHERE task = old.id;
END;
`},
}

// Format returns the schema of the database.
func Format() store.DataSchema { return schema }
