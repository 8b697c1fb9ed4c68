package memory

import (
	"context"
	"errors"
	"slices"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/store"
	"tenon/internal/target"
)

// Anchor ties a note to a symbol, a file or a folder. Its paths are relative to
// the top of the working tree, so they mean the same to all roots of a project.
type Anchor struct {
	Target string `json:"target"`
	File   string `json:"file"`
	// Version is the code's when the anchor was set. A folder has none.
	Version string `json:"version,omitempty"`
}

// The states of an anchor.
const (
	Current = "current"
	Changed = "changed"
	Gone    = "gone"
	// Unknown means that the code is out of reach, or could not be parsed.
	Unknown = "unknown"
)

// Code is a root's code, to set and check anchors against.
type Code struct {
	// Prefix is the root's path from the top of its working tree: empty, or ending in "/".
	Prefix string
	// Snapshot returns a snapshot in which a target can be located.
	Snapshot func(ctx context.Context, target string) (*index.Snapshot, error)
}

// locate tries again when a file changes under it.
func (c Code) locate(ctx context.Context, written string) (place *target.Place, snapshot *index.Snapshot, err error) {
	for range 3 {
		if snapshot, err = c.Snapshot(ctx, written); err != nil {
			return nil, nil, err
		}
		if place, err = target.Locate(ctx, snapshot, written); !errors.Is(err, index.ErrChanged) {
			break
		}
	}
	return place, snapshot, err
}

// Anchor sets an anchor on a target. Lines shift, so they stand for the symbol around them.
func (c Code) Anchor(ctx context.Context, written string) (Anchor, error) {
	place, _, err := c.locate(ctx, written)
	if err == nil && place.Kind == target.LineRange {
		place, err = place.Enclosing(ctx)
	}
	if err != nil {
		return Anchor{}, err
	}
	return Anchor{Target: c.Prefix + place.String(), File: c.Prefix + place.Path, Version: versionOf(place)}, nil
}

func versionOf(place *target.Place) string {
	switch place.Kind {
	case target.Folder:
		return ""
	case target.Declaration:
		return place.Document.RangeVersion(place.Start, place.End)
	}
	return place.Document.Version()
}

// Standing is an anchor against the code as it is.
type Standing struct {
	// Target is relative to the root, unless it lies outside.
	Target string `json:"target"`
	State  string `json:"state"`
	// Place is where the code is now, if it was found.
	Place *target.Place `json:"-"`
}

// IsStale reports whether the code is known to have moved on.
func (s Standing) IsStale() bool { return s.State == Changed || s.State == Gone }

// Check compares an anchor with the code.
func (c Code) Check(ctx context.Context, a Anchor) Standing {
	written, inside := strings.CutPrefix(a.Target, c.Prefix)
	if !inside {
		return Standing{Target: a.Target, State: Unknown}
	}
	file := strings.TrimPrefix(a.File, c.Prefix)
	// "./" keeps a file that has gone from being taken for a name.
	place, snapshot, err := c.locate(ctx, "./"+written)
	s := Standing{Target: written, State: Unknown}
	switch {
	case snapshot == nil:
	case failure.Is(err, failure.Ambiguous):
		s.State = Changed
	case failure.Is(err, failure.NotFound):
		if f := snapshot.File(file); f == nil || !f.Status.IsPartial() { // else a syntax error may hide it
			s.State = Gone
		}
	case err != nil:
	case versionOf(place) == a.Version:
		s.State, s.Place = Current, place
	case place.Kind == target.Declaration && bareName(place.Selector) != bareName(strings.TrimPrefix(written, file+"#")):
		s.State = Gone // and the target now fits another symbol
	default:
		s.State, s.Place = Changed, place
	}
	return s
}

// bareName drops what tells a selector from those of its overloads.
func bareName(selector string) string {
	if i := strings.IndexAny(selector, "(@"); i > 0 {
		return selector[:i]
	}
	return selector
}

// Mention is a record that is anchored in some code.
type Mention struct {
	Record *Record
	// Stale says that this code has changed since.
	Stale bool
}

// Mentions returns the active records of scopes that bear on a place, newest first
// in each scope: for a file, all that are anchored in it; for a part of one, those
// anchored to a symbol that overlaps it.
func (s *Store) Mentions(ctx context.Context, scopes []Scope, code Code, place *target.Place) ([]Mention, error) {
	file := code.Prefix + place.Path
	records, err := s.anchoredIn(ctx, scopes, file)
	if err != nil {
		return nil, err
	}
	var mentions []Mention
	for _, record := range records {
		var bearing []Standing
		for _, anchor := range record.Note.Anchors {
			if anchor.File != file {
				continue
			}
			standing := code.Check(ctx, anchor)
			at := standing.Place
			if place.Kind == target.File || at != nil && at.Kind == target.Declaration && at.Start < place.End && place.Start < at.End {
				bearing = append(bearing, standing)
			}
		}
		if bearing != nil {
			mentions = append(mentions, Mention{record, slices.ContainsFunc(bearing, Standing.IsStale)})
		}
	}
	return mentions, nil
}

func (s *Store) anchoredIn(ctx context.Context, scopes []Scope, file string) (records []*Record, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) error {
		ids, err := scopeIDs(tx, scopes)
		for i := 0; i < len(ids) && err == nil; i++ {
			err = tx.Each(`SELECT record FROM search_facets WHERE scope = ? AND facet = ? AND value = ? ORDER BY record DESC`, func(row store.Row) error {
				record, err := indexedRecord(tx, row.Int64(0))
				records = append(records, record)
				return err
			}, ids[i], facetFile, file)
		}
		return err
	})
	return records, err
}
