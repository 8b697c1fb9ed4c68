// Package edit turns a list of edits into one change: it locates their targets,
// checks versions, splices, refuses new syntax errors, and hands the result to
// the journal.
package edit

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/journal"
	"tenon/internal/sandbox"
	"tenon/internal/workspace"
)

// Editor makes the changes of one root. It holds no state of its own.
type Editor struct {
	Root    *workspace.Root
	Journal *journal.Journal
	Index   *index.Index
	Sandbox *sandbox.Sandbox
	// PlanDir is a cache folder for the edits of dry runs.
	PlanDir string
	// Masking says that the caller sees secrets masked.
	Masking bool
	// Progress, if set, hears how far indexing is when an edit has to wait for it.
	Progress   func(done, total int)
	Extensions Extensions
}

// Result describes a change, or what one would do. It is stored as JSON to
// answer a retry, so its keys stay.
type Result struct {
	Applied bool   `json:"applied"`
	Change  string `json:"change,omitempty"`
	// Replayed says that an earlier request with the same id made the change.
	Replayed bool           `json:"replayed,omitempty"`
	Files    []FileChange   `json:"files"`
	Symbols  []SymbolChange `json:"symbols,omitempty"`
	Mentions []Mention      `json:"mentions,omitempty"`
	Notes    []string       `json:"notes,omitempty"`
	// Limits say what could not be checked.
	Limits []string `json:"limits,omitempty"`

	// Plan, Diff, Steps and Summary are set by a dry run.
	Steps   []journal.Step `json:"-"`
	Summary string         `json:"-"`
	Plan    string         `json:"-"`
	Diff    string         `json:"-"`
	// Unseen says that the plan deletes what the caller has not read, so it must
	// not be shown before all of Files.
	Unseen bool `json:"-"`
}

var builtIn = map[string]Operation{
	"replace": {Arguments: Arguments{[]string{"target", "text"}, []string{"version", "part"}}, Plan: planReplace},
	"patch":   {Arguments: Arguments{[]string{"target", "old", "text"}, []string{"all", "version"}}, Plan: planPatch},
	"insert":  {Arguments: Arguments{[]string{"target", "text"}, []string{"where", "version"}}, Plan: planInsert},
	"create":  {Arguments: Arguments{[]string{"target"}, []string{"text"}}, Plan: planCreate},
	"mkdir":   {Arguments: Arguments{[]string{"target"}, nil}, Plan: planMkdir},
	"delete":  {Arguments: Arguments{[]string{"target"}, []string{"version"}}, Plan: planDelete},
	"move":    {Arguments: Arguments{[]string{"target", "to"}, []string{"version"}}, Plan: planMove},
	"copy":    {Arguments: Arguments{[]string{"target", "to"}, []string{"version"}}, Plan: planCopy},
	"diff":    {Arguments: Arguments{[]string{"text"}, []string{"target"}}, Plan: planDiff},
}

// Ops lists the operations that are on offer with these extensions.
func (x Extensions) Ops() []string {
	return append([]string{"replace", "patch", "insert", "create", "mkdir", "delete", "move", "copy", "diff"}, slices.Sorted(maps.Keys(x.Operations))...)
}

func (x Extensions) operation(op string) (Operation, error) {
	if operation, ok := builtIn[op]; ok {
		return operation, nil
	}
	if operation, ok := x.Operations[op]; ok {
		return operation, nil
	}
	return Operation{}, invalid("unknown op %q; use %s", op, strings.Join(x.Ops(), ", "))
}

// maxEdits bounds a request, since each patch searches the whole of its file.
const maxEdits = 5000

// Edit makes all of a request's edits or none.
func (e *Editor) Edit(ctx context.Context, request Request) (*Result, error) {
	if len(request.Edits) == 0 && request.Plan == "" {
		return nil, invalid("edit needs edits, or the plan of a dry run")
	}
	if len(request.Edits) > maxEdits {
		return nil, failure.New(failure.TooLarge, "a call may hold %d edits, not %d; a transaction can join several calls", maxEdits, len(request.Edits))
	}
	w, err := e.Journal.Lock(ctx)
	if err != nil {
		return nil, err
	}
	defer w.Unlock()
	retry := journal.Request{ID: request.RequestID, Digest: request.digest()}
	if retry.ID != "" && (!request.DryRun || request.Rehearsal) {
		if result, err := replay(ctx, w, retry); result != nil || err != nil {
			return result, err
		}
	}
	if len(request.Edits) == 0 {
		if request, err = e.recall(request); err != nil {
			return nil, err
		}
	}
	if request.Transaction != "" {
		if err := w.RequireOpen(ctx, request.Transaction); err != nil {
			return nil, err
		}
	}
	d, err := e.draft(ctx, w, request)
	if errors.Is(err, index.ErrChanged) {
		d, err = e.draft(ctx, w, request)
	}
	if err != nil {
		return nil, err
	}
	return e.conclude(ctx, w, d, request, retry)
}

// conclude commits a draft, or for a dry run, keeps it as a plan.
func (e *Editor) conclude(ctx context.Context, w *journal.Writer, d *Draft, request Request, retry journal.Request) (_ *Result, err error) {
	result := &d.result
	switch {
	case len(d.steps) == 0:
		d.Note("nothing to change: the files are already so")
		if d.touchesCRLF() {
			d.Note("new text takes the file's line ends; to convert them, delete the file and create it in the same call")
		}
		return result, nil
	case request.DryRun:
		result.Steps, result.Summary = d.steps, d.summary()
		result.Plan, result.Diff = planOf(e.Root, d.steps), unifiedDiff(d.changes, e.Masking)
		if err := e.remember(result.Plan, request); err != nil {
			result.Limits = append(result.Limits, "the plan could not be stored, so pass the edits with it: "+err.Error())
		}
		return result, nil
	}
	result.Applied = true
	if retry.Reply, err = json.Marshal(result); err != nil {
		return nil, err
	}
	entry := journal.Entry{Summary: d.summary(), Transaction: request.Transaction, Task: request.Task, Request: retry}
	if result.Change, err = w.Commit(ctx, entry, d.steps); err != nil {
		return nil, err
	}
	return result, nil
}

// touchesCRLF reports whether a draft's files or texts hold a CRLF, so that its edits may have been about line ends.
func (d *Draft) touchesCRLF() bool {
	for _, f := range d.entries {
		if f.doc != nil && bytes.Contains(f.doc.Text, []byte("\r\n")) {
			return true
		}
	}
	return slices.ContainsFunc(d.request.Edits, func(e Edit) bool { return e.Text != nil && strings.Contains(*e.Text, "\r\n") })
}

// draft works out and checks a request without writing.
func (e *Editor) draft(ctx context.Context, w *journal.Writer, request Request) (*Draft, error) {
	d, err := newDraft(ctx, e, w, request)
	if err != nil {
		return nil, err
	}
	if err := d.planAll(ctx); err != nil {
		return nil, err
	}
	if request.Plan != "" && request.Plan != planOf(e.Root, d.steps) {
		return nil, stalePlan(request)
	}
	if request.Verified != "" && request.Verified != planOf(e.Root, d.steps) {
		return nil, failure.New(failure.VersionConflict, "the files changed while the edits were being verified")
	}
	if err := d.examine(ctx); err != nil {
		return nil, err
	}
	if e.Extensions.Review != nil && len(d.steps) > 0 {
		err = e.Extensions.Review(ctx, d, d.result.Symbols)
	}
	return d, err
}

// replay returns what an earlier request with the same id was told, if there was one.
func replay(ctx context.Context, w *journal.Writer, retry journal.Request) (*Result, error) {
	change, earlier, err := w.Answered(ctx, retry.ID)
	switch {
	case err != nil || change == nil:
		return nil, err
	case earlier.Digest != retry.Digest:
		return nil, invalid("request_id %q has already made change %s, with other edits; use a new id", retry.ID, change.ID).With("change", change.ID)
	case change.Status == journal.NeedsReview:
		return nil, change.ReviewFailure()
	}
	var result Result
	if err := json.Unmarshal(earlier.Reply, &result); err != nil {
		return nil, failure.New(failure.IO, "the stored reply of change %s is damaged: %w", change.ID, err)
	}
	if change.Status != journal.Applied {
		result = Result{Notes: []string{fmt.Sprintf("this request made change %s, which is now %s; to make it again, use a new request_id", change.ID, change.Status)}}
	}
	result.Change, result.Replayed = change.ID, true
	return &result, nil
}

// summary is the line that the history shows for the change.
func (d *Draft) summary() string {
	const shown = 3
	var parts []string
	for i, edit := range d.request.Edits[:min(shown, len(d.request.Edits))] {
		part := strings.TrimSpace(edit.Op + " " + d.subjects[i])
		if edit.To != "" {
			part += " to " + edit.To
		}
		parts = append(parts, part)
	}
	if more := len(d.request.Edits) - shown; more > 0 {
		parts = append(parts, fmt.Sprintf("%d more", more))
	}
	return strings.Join(parts, ", ")
}
