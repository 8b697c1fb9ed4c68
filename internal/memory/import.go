package memory

import (
	"context"
	"maps"
	"slices"

	"tenon/internal/failure"
	"tenon/internal/store"
)

// Import fills an empty database from an export of Tenon's or XuanLing's, whole or
// not at all. moves gives the new home, a workspace's scope, of projects and
// workspaces by their names in the export. Namespaces stay as they are.
func (s *Store) Import(ctx context.Context, data []byte, moves map[string]Scope) (census Census, err error) {
	l, err := parseExport(data)
	if err != nil {
		return census, err
	}
	if err := l.move(moves); err != nil {
		return census, err
	}
	if _, err := l.replay(); err != nil {
		return census, err
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		used, err := tx.Int(`SELECT EXISTS (SELECT 1 FROM proposals)`)
		if used != 0 {
			return failure.New(failure.AlreadyExists, "%s is not empty, so nothing was imported; name a new file with --memory-db", s.db.Path())
		}
		if err == nil {
			err = l.insert(tx)
		}
		if err == nil {
			_, err = rebuildIndex(tx)
		}
		if err == nil {
			census, err = takeCensus(tx)
		}
		return err
	})
	return census, err
}

func (l *ledger) move(moves map[string]Scope) error {
	unused := maps.Clone(moves)
	for _, p := range l.proposals {
		scope := &p.value.Scope
		old := *scope
		if to, ok := moves[old.Project]; ok && old.Project != "" {
			scope.Project = to.Project
			delete(unused, old.Project)
		}
		if to, ok := moves[old.Workspace]; ok && old.Workspace != "" {
			scope.Project, scope.Workspace = to.Project, to.Workspace
			delete(unused, old.Workspace)
		}
	}
	if len(unused) > 0 {
		return failure.New(failure.NotFound, "the export has no project or workspace %q; nothing was imported", slices.Sorted(maps.Keys(unused))[0])
	}
	return nil
}

// insert stores a ledger that has been replayed.
func (l *ledger) insert(tx *store.Tx) error {
	proposals := make(map[string]*Proposal, len(l.proposals))
	for _, p := range l.proposals {
		if err := p.value.insert(tx); err != nil {
			return err
		}
		proposals[p.value.ID] = p.value
	}
	for _, r := range l.reviews {
		if _, err := proposals[r.value.Proposal].decide(tx); err != nil {
			return err
		}
	}
	for _, f := range l.feedback {
		if err := f.value.insert(tx); err != nil {
			return err
		}
	}
	return nil
}
