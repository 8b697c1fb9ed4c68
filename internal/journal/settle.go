package journal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tenon/internal/store"
	"tenon/internal/workspace"
)

// Flags are empty files that spare every call a look into the database. They
// need no sync: after a power cut, each process starts by asking the database.
const (
	writingFlag = "journal.writing"
	reviewFlag  = "journal.review"
)

func (j *Journal) raise(flag string) error {
	err := os.MkdirAll(j.dir, 0o700)
	if err == nil {
		err = os.WriteFile(filepath.Join(j.dir, flag), nil, 0o600)
	}
	return workspace.Failure(j.dir, err)
}

func (j *Journal) lower(flag string) {
	_ = os.Remove(filepath.Join(j.dir, flag)) // A flag left up only costs a query.
}

func (j *Journal) raised(flag string) bool {
	_, err := os.Lstat(filepath.Join(j.dir, flag))
	return err == nil
}

// Settle waits for a change that is being written, and finishes or takes back
// one whose process died. Call it before answering from the root's files; with
// nothing to do it costs two stat calls. It returns a warning for each change
// that it could not settle.
func (j *Journal) Settle(ctx context.Context) (warnings []string, err error) {
	if j.checked.Load() && !j.raised(writingFlag) && !j.raised(reviewFlag) {
		return nil, nil
	}
	unfinished, err := j.unfinished(ctx)
	if err != nil && ctx.Err() == nil && !j.raised(writingFlag) {
		// Nothing suggests a half-made change, so reading can go on.
		return []string{"edits are unavailable: " + err.Error()}, nil
	}
	if errors.Is(err, store.ErrUnwritable) {
		return []string{"a change is unfinished, so its files may be half changed, and " + err.Error()}, nil
	}
	if err != nil {
		return nil, err
	}
	pending := slices.ContainsFunc(unfinished, func(c Change) bool { return c.Status == Pending })
	if j.root.Writable() && (pending || j.raised(writingFlag)) {
		// A writer that is alive lowers the flag, and then there is nothing left to wait for.
		wasRaised := j.raised(writingFlag)
		w, err := j.lock(ctx, func() bool { return !wasRaised || j.raised(writingFlag) })
		if err != nil {
			return nil, err
		}
		if w != nil {
			w.Unlock()
		}
		if unfinished, err = j.unfinished(ctx); err != nil {
			return nil, err
		}
	}
	for _, change := range unfinished {
		switch {
		case change.Status == NeedsReview:
			warnings = append(warnings, fmt.Sprintf("needs_review: change %s was interrupted and %s; see history show", change.ID, change.Problem))
		case !j.root.Writable():
			warnings = append(warnings, fmt.Sprintf("change %s is unfinished, so its files may be half changed; this root is read-only here", change.ID))
		}
	}
	j.checked.Store(len(warnings) == 0)
	return warnings, nil
}

const unfinishedClause = `WHERE status IN ('pending', 'needs_review') ORDER BY seq`

func (j *Journal) unfinished(ctx context.Context) ([]Change, error) {
	return j.changes(ctx, unfinishedClause)
}

// settle runs under the lock, where a pending change can only be an abandoned one.
func (w *Writer) settle(ctx context.Context) error {
	unfinished, err := w.unfinished(ctx)
	if err != nil {
		return err
	}
	for _, change := range slices.Backward(unfinished) {
		if change.Status != Pending {
			continue
		}
		steps, err := w.Steps(ctx, change.ID)
		if err != nil {
			return err
		}
		status, problem := w.recover(change.ID, steps)
		if err := w.finish(ctx, change.ID, status, problem); err != nil {
			return err
		}
	}
	if len(unfinished) == 0 {
		w.lower(reviewFlag)
	}
	w.lower(writingFlag)
	return nil
}

// recover judges an abandoned change by what its paths hold. If nothing is still
// staged or still as it was, the change had landed; otherwise it is taken back.
func (w *Writer) recover(id string, steps []Step) (status Status, problem string) {
	halfWay := w.removeStaged(id, steps)
	var foreign []string
	for _, step := range steps {
		switch now, err := w.Inspect(step.Path); {
		case err == nil && step.reachedBy(now):
		case err == nil && (now.holds(step.Old) || step.swapsFolder() && now.Kind == Absent):
			halfWay = true
		default:
			foreign = append(foreign, step.Path)
		}
	}
	if halfWay {
		if trouble := w.restore(id, steps); trouble != "" {
			return NeedsReview, trouble
		}
		return Abandoned, "its process ended half way, so it was taken back"
	}
	if len(foreign) > 0 {
		return NeedsReview, changedMeanwhile(foreign)
	}
	landed := &application{Writer: w, steps: steps}
	for _, phase := range []func() error{landed.syncFolders, landed.setFolderModes} {
		if err := phase(); err != nil {
			return NeedsReview, "it could not be finished: " + err.Error()
		}
	}
	return Applied, ""
}

// restore takes back those steps that were made. It leaves a path that someone
// else has changed, and returns what kept it from finishing, or "".
func (w *Writer) restore(id string, steps []Step) (trouble string) {
	var back []Step
	var foreign []string
	for _, step := range steps {
		switch now, err := w.Inspect(step.Path); {
		case err == nil && (step.reachedBy(now) || step.swapsFolder() && now.Kind == Absent):
			back = append(back, Step{step.Path, now, step.Old})
		case err != nil || !now.holds(step.Old):
			foreign = append(foreign, step.Path)
		}
	}
	if _, err := w.apply(id, w.spareUsedFolders(back)); err != nil {
		return "it could not be taken back: " + err.Error()
	}
	if len(foreign) > 0 {
		return changedMeanwhile(foreign)
	}
	return ""
}

func changedMeanwhile(paths []string) string {
	const shown = 5
	list := strings.Join(paths[:min(len(paths), shown)], ", ")
	if len(paths) > shown {
		list += fmt.Sprintf(" and %d more", len(paths)-shown)
	}
	return "something else changed " + list + " meanwhile"
}
