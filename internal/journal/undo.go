package journal

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"

	"tenon/internal/failure"
	"tenon/internal/store"
)

// Outcome is what an undo, a redo or a resolution did.
type Outcome struct {
	// Subject is the change or transaction that was acted on.
	Subject string
	// Change is the id under which the act itself was recorded, if it was.
	Change string
	Steps  []Step
}

// direction tells undoing from redoing.
type direction struct {
	kind        ChangeKind
	from, to    Status
	transaction Status
	// latest selects the change that is meant when none is named.
	latest string
}

var (
	backwards = direction{Undo, Applied, Undone, RolledBack, `WHERE status = 'applied' AND kind IN ('edit', 'resolve') ORDER BY updated DESC, seq DESC LIMIT 1`}
	forwards  = direction{Redo, Undone, Applied, Committed, `WHERE status = 'undone' ORDER BY updated DESC, seq LIMIT 1`}
)

// Undo takes back a change, all of a transaction, or, given no id, the latest
// change. It refuses if that would discard later work on any of the files.
func (w *Writer) Undo(ctx context.Context, id string) (Outcome, error) {
	return w.replay(ctx, id, backwards)
}

// Redo makes an undone change or transaction again; given no id, the one last undone.
func (w *Writer) Redo(ctx context.Context, id string) (Outcome, error) {
	return w.replay(ctx, id, forwards)
}

func (w *Writer) replay(ctx context.Context, id string, d direction) (Outcome, error) {
	id, changes, err := w.subjects(ctx, id, d)
	if err != nil {
		return Outcome{}, err
	}
	entry := Entry{Summary: string(d.kind) + " " + id, kind: d.kind}
	if IsTransaction(id) {
		entry.effects = []effect{{id, d.transaction}}
	}
	// net takes each path from what it holds now through all the changes.
	net := map[string]Step{}
	for _, change := range changes {
		entry.effects = append(entry.effects, effect{change.ID, d.to})
		entry.Task = change.Task
		steps, err := w.Steps(ctx, change.ID)
		if err != nil {
			return Outcome{}, err
		}
		for _, step := range steps {
			if d.kind == Undo {
				step = step.reversed()
			}
			sum, seen := net[step.Path]
			if !seen {
				now, err := w.Inspect(step.Path)
				if err != nil {
					return Outcome{}, err
				}
				sum = Step{step.Path, now, now}
			}
			switch {
			case sum.New.holds(step.Old):
				if step.New.Kind == sum.New.Kind && step.New.Mode == step.Old.Mode {
					step.New.Mode = sum.New.Mode
				}
				sum.New = step.New
			case !sum.New.holds(step.New):
				return Outcome{}, w.laterWork(ctx, d, change, step.Path)
			}
			net[step.Path] = sum
		}
	}
	return w.commitOutcome(ctx, id, entry, slices.Collect(maps.Values(net)))
}

func (w *Writer) commitOutcome(ctx context.Context, subject string, entry Entry, steps []Step) (Outcome, error) {
	sortSteps(steps)
	steps, err := w.Complete(w.spareUsedFolders(steps))
	if err != nil {
		return Outcome{}, err
	}
	id, err := w.Commit(ctx, entry, steps)
	return Outcome{Subject: subject, Change: id, Steps: steps}, err
}

// subjects returns the changes that id stands for, in the order of replay.
func (w *Writer) subjects(ctx context.Context, id string, d direction) (string, []Change, error) {
	if id == "" {
		latest, err := w.changes(ctx, d.latest)
		if err != nil {
			return "", nil, err
		}
		if len(latest) == 0 {
			return "", nil, failure.New(failure.NotFound, "there is nothing to %s in %s", d.kind, w.root.Path())
		}
		return latest[0].ID, latest, nil
	}
	if IsTransaction(id) {
		changes, err := w.members(ctx, id, d)
		return id, changes, err
	}
	change, err := w.Get(ctx, id)
	switch {
	case err != nil:
	case change.Status == NeedsReview:
		err = change.ReviewFailure()
	case change.Kind == Undo || change.Kind == Redo:
		err = failure.New(failure.InvalidInput, "%s is the record of %q; name the change itself", id, change.Summary)
	case change.Status != d.from:
		err = failure.New(failure.InvalidInput, "cannot %s %s: it is %s", d.kind, id, change.Status).With("status", string(change.Status))
	}
	return id, []Change{change}, err
}

func (w *Writer) members(ctx context.Context, id string, d direction) ([]Change, error) {
	status, err := w.TransactionStatus(ctx, id)
	if err != nil {
		return nil, err
	}
	all, err := w.List(ctx, Filter{Transaction: id})
	if err != nil {
		return nil, err
	}
	if len(all) > 0 && all[0].Status == NeedsReview {
		return nil, all[0].ReviewFailure()
	}
	changes := slices.DeleteFunc(all, func(c Change) bool { return c.Status != d.from })
	if len(changes) == 0 && (d.kind == Redo || status == RolledBack) {
		return nil, failure.New(failure.InvalidInput, "there is nothing to %s in transaction %s", d.kind, id).With("status", string(status))
	}
	if d.kind == Redo {
		slices.Reverse(changes)
	}
	return changes, nil
}

// ReviewFailure refuses to act on a change that needs review.
func (c Change) ReviewFailure() error {
	return failure.New(failure.NeedsReview, "change %s needs review first: %s", c.ID, c.Problem).
		Then("history", map[string]any{"action": "show", "change": c.ID})
}

// laterWork words a refusal, naming the change that is in the way if it is one of ours.
func (w *Writer) laterWork(ctx context.Context, d direction, change Change, rel string) error {
	refusal := failure.New(failure.VersionConflict, "cannot %s %s: %s has changed since, and that work would be lost; nothing was changed", d.kind, change.ID, rel).
		With("file", rel)
	later, err := w.changes(ctx, `WHERE status = 'applied' AND kind IN ('edit', 'resolve') AND (txn = '' OR txn != ?3)
		AND updated > (SELECT updated FROM changes WHERE id = ?1)
		AND EXISTS (SELECT 1 FROM steps WHERE change = id AND path = ?2) ORDER BY updated DESC LIMIT 1`, change.ID, rel, change.Transaction)
	if err != nil || len(later) == 0 {
		return refusal.Then("history", map[string]any{"action": "show", "change": change.ID})
	}
	refusal.Message += ". The latest change to it is " + later[0].ID
	return refusal.With("later_change", later[0].ID).Then("history", map[string]any{"action": "show", "change": later[0].ID})
}

// spareUsedFolders drops from sorted steps the removal of each folder that holds
// something else by now.
func (w *Writer) spareUsedFolders(steps []Step) []Step {
	leaving := map[string]bool{}
	var kept []Step
	for _, step := range slices.Backward(steps) {
		if step.Old.Kind == Folder && step.New.Kind == Absent {
			entries, err := fs.ReadDir(w.files.FS(), step.Path)
			if err != nil || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !leaving[path.Join(step.Path, e.Name())] }) {
				continue
			}
		}
		leaving[step.Path] = step.New.Kind == Absent
		kept = append(kept, step)
	}
	slices.Reverse(kept)
	return kept
}

// Side names one of the three contents that a change under review has for each file.
type Side string

// The sides.
const (
	Current Side = "current"
	Before  Side = "before"
	After   Side = "after"
)

// Resolve ends the review of a change by keeping one side of all its files.
// What that overwrites is journalled, so the resolution can be undone.
func (w *Writer) Resolve(ctx context.Context, id string, keep Side) (Outcome, error) {
	change, err := w.Get(ctx, id)
	if err != nil {
		return Outcome{}, err
	}
	if change.Status != NeedsReview {
		return Outcome{}, failure.New(failure.InvalidInput, "change %s needs no review: it is %s", id, change.Status)
	}
	if keep == Current {
		return Outcome{Subject: id}, w.finish(ctx, id, Resolved, change.Problem)
	}
	steps, err := w.Steps(ctx, id)
	if err != nil {
		return Outcome{}, err
	}
	for i, step := range steps {
		if keep == Before {
			steps[i].New = step.Old
		}
		if steps[i].Old, err = w.Inspect(step.Path); err != nil {
			return Outcome{}, err
		}
	}
	entry := Entry{Summary: "resolve " + id + ", keeping " + string(keep), Task: change.Task, kind: Resolution, effects: []effect{{id, Abandoned}}}
	if keep == After {
		entry.effects[0].status = Applied
		err := w.read(ctx, func(tx *store.Tx) error {
			return tx.Each(`SELECT subject, status FROM effects WHERE change = ?`, func(row store.Row) error {
				entry.effects = append(entry.effects, effect{row.Text(0), Status(row.Text(1))})
				return nil
			}, id)
		})
		if err != nil {
			return Outcome{}, err
		}
	}
	return w.commitOutcome(ctx, id, entry, steps)
}
