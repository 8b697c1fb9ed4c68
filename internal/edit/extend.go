package edit

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/journal"
	"tenon/internal/text"
)

// Extensions are how a package that understands code takes part in an edit. It
// only plans: its functions run under the write lock, and what they splice is
// checked, bound into the plan, journalled and undone with the rest.
type Extensions struct {
	// Operations are further values of op.
	Operations map[string]Operation
	// Moved runs once if files move, after all operations that are not late. It
	// splices against [Draft.Before], at the files' old paths.
	Moved func(ctx context.Context, d *Draft, moves []Move) error
	// MoveSymbols runs once if symbols move, between Moved and the late operations. It
	// splices only inside [Draft.Stage].
	MoveSymbols func(ctx context.Context, d *Draft, moves []SymbolMove) error
	// Review runs last, on a change that has passed the syntax check. It may
	// add notes and mentions or refuse the change, but not splice.
	Review func(ctx context.Context, d *Draft, symbols []SymbolChange) error
}

// Operation plans one kind of edit.
type Operation struct {
	Arguments
	// Late operations run after all others and splice against [Draft.After],
	// at the files' new paths. They do not see each other's splices.
	Late bool
	Plan func(ctx context.Context, d *Draft, e Edit) error
}

// Move is a file that changes its path. A folder moves as all its files.
type Move struct{ From, To string }

// Mention is a place that the caller should look at, which the change left alone.
type Mention struct {
	// Reason groups mentions, as in "calls a.go#Open, whose signature changed".
	Reason string `json:"reason"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	// Text is a short excerpt, with secrets masked before it was cut.
	Text string `json:"text,omitempty"`
	// Word, if set, is what is wrong with the line. The mention goes if another edit replaces that.
	Word string `json:"-"`
}

// Before returns the whole root as it was before the call. It waits for the index.
func (d *Draft) Before(ctx context.Context) (*index.Snapshot, error) {
	if d.before != nil {
		return d.before, nil
	}
	var err error
	d.before, err = d.editor.Index.Await(ctx, index.Wait{Progress: d.editor.Progress})
	return d.before, err
}

// Indexed reports whether [Draft.Before] can answer without a long wait. An
// extension that only advises should ask first, and call [Draft.Limit] if not.
func (d *Draft) Indexed(ctx context.Context) bool {
	if d.before == nil {
		if s, err := d.editor.Index.Await(ctx, index.Wait{Patience: advicePatience}); err == nil && s.Complete() {
			d.before = s
		}
	}
	return d.before != nil
}

// After returns the whole root as the change leaves it: for a late operation,
// without what late operations do; for a review, with everything.
func (d *Draft) After(ctx context.Context) (*index.Snapshot, error) {
	if d.stage == planning {
		return nil, failure.New(failure.Internal, "the result of an edit was asked for before it was known")
	}
	if d.after != nil {
		return d.after, nil
	}
	before, err := d.Before(ctx)
	if err != nil {
		return nil, err
	}
	var gone, written []index.Change
	for _, step := range d.steps {
		if step.New.Kind == journal.File {
			written = append(written, index.Change{Path: step.Path, Content: step.New.Content})
		} else if step.Old.Kind == journal.File {
			gone = append(gone, index.Change{Path: step.Path, Deleted: true})
		}
	}
	d.after, err = before.Overlay(ctx, append(gone, written...))
	return d.after, err
}

// Splice adds splices to a file. base is the document that they were worked out
// on, from a snapshot; if the file no longer holds it, the edit starts afresh or
// fails. Splices that overlap another edit's are refused, and those in a file
// that the call deletes are dropped.
func (d *Draft) Splice(path string, base *text.Document, splices ...text.Splice) error {
	if d.stage == reviewing {
		return failure.New(failure.Internal, "a review tried to change %s", path)
	}
	f, err := d.file(path, base)
	if err == nil {
		f.add(d.current, true, splices...)
	}
	return err
}

// Carry moves a file or folder as part of the current edit, as op move would.
func (d *Draft) Carry(ctx context.Context, from, to string) error {
	subject := d.subjects[d.current]
	defer func() { d.subjects[d.current] = subject }()
	return planMove(ctx, d, Edit{Op: "move", Target: "./" + from, To: "./" + to})
}

// Edits returns all edits of the call. The caller must not change them.
func (d *Draft) Edits() []Edit { return d.request.Edits }

// Moves returns the files that the call moves, once its operations are planned.
func (d *Draft) Moves() []Move { return d.moves() }

// Allows reports whether the caller has waived a refusal.
func (d *Draft) Allows(refusal failure.Code) bool {
	return slices.Contains(d.request.Allow, string(refusal))
}

// Note adds a sentence to the reply.
func (d *Draft) Note(format string, args ...any) { addOnce(&d.result.Notes, format, args) }

// Limit tells the caller what could not be checked.
func (d *Draft) Limit(format string, args ...any) { addOnce(&d.result.Limits, format, args) }

// Mention adds places to the reply. Their lines are those of the snapshot that the
// caller splices against; the reply gives them as the change leaves them.
func (d *Draft) Mention(mentions ...Mention) {
	d.result.Mentions = append(d.result.Mentions, mentions...)
}

func addOnce(list *[]string, format string, args []any) {
	if sentence := fmt.Sprintf(format, args...); !slices.Contains(*list, sentence) {
		*list = append(*list, sentence)
	}
}

// file returns the entry of an existing file, which must hold base if that is given.
func (d *Draft) file(path string, base *text.Document) (*entry, error) {
	f, err := d.entry(path)
	switch {
	case err != nil:
		return nil, err
	case base != nil && (f.state.Kind != journal.File || !bytes.Equal(f.state.Content, base.Raw)):
		return nil, failure.New(failure.VersionConflict, "%s %w", path, index.ErrChanged)
	case f.doc == nil:
		f.doc = base
	}
	return f, nil
}
