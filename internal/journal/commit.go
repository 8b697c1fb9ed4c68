package journal

import (
	"context"
	"path"
	"slices"

	"tenon/internal/failure"
	"tenon/internal/workspace"
)

// MaxChangeSize bounds the old and new contents of one change together.
const MaxChangeSize = 2 * workspace.MaxFileSize

// Entry describes a change that is about to be made.
type Entry struct {
	// Summary is one line for the history.
	Summary string
	// Transaction, if set, must be open.
	Transaction string
	Task        string
	Request     Request

	kind    ChangeKind
	effects []effect
}

// effect is the status that another change takes when this one lands.
type effect struct {
	subject string
	status  Status
}

// Request lets a caller that got no answer ask again without repeating a change.
type Request struct {
	ID string
	// Digest identifies the arguments, which a retry must repeat.
	Digest string
	// Reply is what a retry is told.
	Reply []byte
}

// Complete returns steps as [Writer.Commit] would make them: sorted, without
// those that change nothing, and with the folders that new paths need. It fails
// where Commit would refuse them.
func (w *Writer) Complete(steps []Step) ([]Step, error) {
	given := steps
	steps = slices.DeleteFunc(slices.Clone(steps), Step.IsEmpty)
	outcome := make(map[string]Kind, len(steps))
	size := 0
	for _, step := range steps {
		if _, repeated := outcome[step.Path]; repeated {
			return nil, failure.New(failure.Internal, "two steps change %s", step.Path)
		}
		outcome[step.Path] = step.New.Kind
		if step.Old.Kind == File && step.New.Kind == File && step.Old.Mode == step.New.Mode && (step.Old.Mode&0o222 == 0 || forbidden(w.root.Abs(step.Path))) {
			return nil, failure.New(failure.ReadOnly, "%s is a read-only file; make it writable first", step.Path).With("file", step.Path)
		}
		if size += len(step.Old.Content) + len(step.New.Content); size > MaxChangeSize {
			return nil, failure.New(failure.TooLarge, "the change holds more than the %d MB that can be kept for undo", MaxChangeSize>>20)
		}
	}
	if err := checkUnchanged(given, outcome); err != nil {
		return nil, err
	}
	for i := 0; i < len(steps); i++ {
		parent := path.Dir(steps[i].Path)
		if steps[i].New.Kind == Absent || parent == "." {
			continue
		}
		kind, known := outcome[parent]
		if !known {
			now, err := w.Inspect(parent)
			if err != nil {
				return nil, err
			}
			if kind = now.Kind; kind == Absent {
				kind = Folder
				steps = append(steps, Step{Path: parent, New: State{Kind: Folder, Mode: DefaultMode}})
			}
			outcome[parent] = kind
		}
		switch kind {
		case Absent:
			return nil, inRemovedFolder(steps[i].Path)
		case File, Link:
			return nil, failure.New(failure.AlreadyExists, "%s cannot be made: %s is a %s, not a folder", steps[i].Path, parent, kind)
		}
	}
	sortSteps(steps)
	return steps, nil
}

// checkUnchanged refuses a path that is emptied and filled alike in a folder that goes.
// Such a step changes nothing, and so is not among those of outcome.
func checkUnchanged(steps []Step, outcome map[string]Kind) error {
	for _, step := range steps {
		if kind, changes := outcome[path.Dir(step.Path)]; changes && kind != Folder && step.IsEmpty() && step.New.Kind != Absent {
			return inRemovedFolder(step.Path)
		}
	}
	return nil
}

func inRemovedFolder(name string) error {
	return failure.New(failure.InvalidInput, "%s would lie in %s, which the same change removes", name, path.Dir(name))
}

// Commit makes all the steps or none, and returns the change's id. Each step's
// Old must be what [Writer.Inspect] gave. Once the change is recorded,
// cancelling ctx no longer stops it.
func (w *Writer) Commit(ctx context.Context, entry Entry, steps []Step) (string, error) {
	steps, err := w.Complete(steps)
	if err != nil {
		return "", err
	}
	if entry.kind == "" {
		entry.kind = Edit
	}
	if err := w.raise(writingFlag); err != nil {
		return "", err
	}
	id := newID("c")
	if err := w.record(ctx, id, entry, steps); err != nil {
		// The flag stays up, in case the record reached the disk after all.
		return "", err
	}
	ctx = context.WithoutCancel(ctx)
	touched, err := w.apply(id, steps)
	if err != nil {
		return "", w.takeBack(ctx, id, touched, failure.From(err))
	}
	// If this fails the files are right all the same, and the next call finds them so.
	if w.finish(ctx, id, Applied, "") == nil {
		w.lower(writingFlag)
	}
	return id, nil
}

// takeBack restores what a failed change has touched, and words the failure.
func (w *Writer) takeBack(ctx context.Context, id string, touched []Step, cause *failure.Error) error {
	sortSteps(touched)
	status, problem := Abandoned, cause.Message
	if trouble := w.restore(id, touched); trouble != "" {
		status, problem = NeedsReview, problem+"; "+trouble
	}
	if w.finish(ctx, id, status, problem) == nil {
		w.lower(writingFlag)
	} else if status == NeedsReview {
		problem += "; the next call will finish it or take it back"
	}
	if status == NeedsReview {
		return failure.New(failure.NeedsReview, "%s. The old and new contents are kept as change %s", problem, id).
			With("change", id).Then("history", map[string]any{"action": "show", "change": id})
	}
	cause.Message += "; nothing was changed"
	return cause
}
