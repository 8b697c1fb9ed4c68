package task

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tenon/internal/audit"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/store"
	"tenon/internal/target"
	"tenon/internal/text"
)

// Verdict is the outcome of a review. The values are stored.
type Verdict string

// The verdicts.
const (
	// Pass says that what was checked found nothing at the profile's threshold.
	Pass      Verdict = "pass"
	NeedsWork Verdict = "needs_work"
	// Inconclusive says that there is a doubt, or that the code could not be parsed.
	Inconclusive Verdict = "inconclusive"
)

// Chunk is unsaved code and where it would go.
type Chunk struct {
	// Op is replace, insert (after the target), delete or create.
	Op, Target, Text string
}

// Feedback is one thing that a review found. It is stored as JSON, so its keys stay.
type Feedback struct {
	// Category is syntax, names, callers, compiler, or a check of the audit.
	Category string `json:"category"`
	Problem
	// Doubt marks what may be a fault but is not proven one.
	Doubt bool   `json:"doubt,omitempty"`
	Fix   string `json:"fix,omitempty"`
	// Edit fixes it, once the chunk has been written.
	Edit *audit.Edit `json:"edit,omitempty"`
}

// Reviewed is the result of a review. Its lines are those of the files with the chunk in place.
type Reviewed struct {
	Verdict Verdict
	// Feedback is ordered by category.
	Feedback            []Feedback
	Checked, NotChecked []string
	// Path is the chunk's file, and Old the text of its target. Old is nil for a new file.
	Path string
	Old  *string
	// Unique says that Old occurs once in the file.
	Unique bool
}

// reviewer compares the workspace with and without a chunk.
type reviewer struct {
	Reviewed
	before, after *index.Snapshot
	// former brings back before, and start and end bound the chunk in after.
	former     []index.Change
	start, end int
	// growth is how many bytes longer the chunk makes the text.
	growth int
}

// ReviewChunk judges a chunk in an overlay of a complete snapshot, and writes
// nothing to the workspace. compile lets it run an installed compiler.
func ReviewChunk(ctx context.Context, s *index.Snapshot, profile Profile, chunk Chunk, compile bool) (*Reviewed, error) {
	r := &reviewer{before: s}
	if err := r.apply(ctx, chunk); err != nil {
		return nil, err
	}
	r.NotChecked = []string{"whether the code does what the step says", "its behaviour: no test ran"}
	if err := r.audit(ctx, profile); err != nil {
		return nil, err
	}
	file := r.after.File(r.Path)
	parsed := file == nil || file.Status.HasFacts()
	_, broken := find(r.Feedback, func(f Feedback) bool { return f.Category == string(audit.Syntax) && f.Severity == string(audit.High) })
	switch {
	case !parsed:
		r.NotChecked = append(r.NotChecked, "syntax, names and callers: the file is not parsed as code")
	case broken:
		r.NotChecked = append(r.NotChecked, "names, callers and compiler: the syntax comes first")
	default:
		if err := cmp.Or(r.names(ctx), r.callers(ctx), r.compile(ctx, compile)); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(r.Feedback, func(a, b Feedback) int { return cmp.Compare(a.Category, b.Category) })
	_, faulty := find(r.Feedback, func(f Feedback) bool { return !f.Doubt && audit.Severity(f.Severity).AtLeast(profile.Threshold) })
	_, doubted := find(r.Feedback, func(f Feedback) bool { return f.Doubt })
	switch {
	case faulty:
		r.Verdict = NeedsWork
	case doubted || !parsed || file != nil && file.Status == index.Partial:
		r.Verdict = Inconclusive
	default:
		r.Verdict = Pass
	}
	return &r.Reviewed, nil
}

func (r *reviewer) apply(ctx context.Context, chunk Chunk) error {
	change := index.Change{Content: []byte(chunk.Text)}
	place, err := target.Locate(ctx, r.before, chunk.Target)
	parsed, _ := target.Parse(r.before.Root(), chunk.Target) // Locate has met the same error
	switch {
	case failure.Is(err, failure.NotFound) && chunk.Op == "create":
		if parsed.Form != target.PathForm && parsed.Form != target.NameForm {
			return err
		}
		if r.Path, err = r.before.Root().Resolve(cmp.Or(parsed.Path, chunk.Target)); err != nil {
			return err
		}
		r.end, r.former = len(chunk.Text), []index.Change{{Path: r.Path, Deleted: true}}
	case err != nil:
		return err
	case chunk.Op == "create":
		return failure.New(failure.AlreadyExists, "%s exists; use op replace", place.Path)
	case place.Kind == target.Folder || place.Document.IsBinary():
		return failure.New(failure.InvalidInput, "review takes a symbol, lines or a text file, and %s is none", chunk.Target)
	default:
		splice := text.Splice{Start: place.Start, End: place.End, Text: chunk.Text}
		if chunk.Op == "insert" {
			splice.Start = place.End
		}
		document, err := place.Document.Apply([]text.Splice{splice})
		if err != nil {
			return err
		}
		old := string(place.Document.Text[place.Start:place.End])
		r.Path, r.Old, r.Unique = place.Path, &old, occursOnce(string(place.Document.Text), old)
		r.growth = len(document.Text) - len(place.Document.Text)
		r.start, r.end = splice.Start, splice.End+r.growth
		r.former = []index.Change{{Path: r.Path, Content: place.Document.Raw}}
		change.Content, change.Deleted = document.Raw, chunk.Op == "delete" && place.Kind == target.File
	}
	change.Path = r.Path
	if r.after, err = r.before.Overlay(ctx, []index.Change{change}); err == nil && !change.Deleted && r.after.File(r.Path) == nil {
		return failure.New(failure.InvalidInput, "text is binary")
	}
	return err
}

func (r *reviewer) audit(ctx context.Context, profile Profile) error {
	file := r.after.File(r.Path)
	if file == nil {
		return nil
	}
	report, err := audit.Run(ctx, r.after, audit.Request{Checks: profile.Checks, Paths: []string{r.Path}, Since: &audit.Earlier{Changes: r.former}})
	if err != nil {
		return err
	}
	categories := map[string]audit.Check{}
	for _, rule := range report.Rules {
		categories[rule.ID], _ = find(rule.Checks, func(c audit.Check) bool { return slices.Contains(profile.Checks, c) })
	}
	for _, check := range profile.Checks {
		if file.Status.HasFacts() && slices.ContainsFunc(report.Rules, func(rule *audit.Rule) bool { return slices.Contains(rule.Checks, check) }) {
			r.Checked = append(r.Checked, string(check))
		}
	}
	for _, f := range unexcused(report) {
		r.Feedback = append(r.Feedback, Feedback{Category: string(cmp.Or(categories[f.Rule], audit.Patterns)), Problem: problemOf(f), Fix: f.Fix, Edit: f.Edit})
	}
	r.NotChecked = append(r.NotChecked, report.Limits...)
	return nil
}

// RecordReview stores a review of a step, numbered from 1, or of none. Mask the chunk first.
func (s *Store) RecordReview(ctx context.Context, t *Task, step int, chunk Chunk, files Files, result *Reviewed) error {
	return s.update(ctx, t.ID, func(tx *store.Tx, _ *Task) error {
		return tx.Exec(`INSERT INTO reviews (task, revision, step, target, op, chunk, stamp, verdict, feedback, time) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			t.ID, t.Revision, step, chunk.Target, chunk.Op, chunk.Text, files.Stamp(), string(result.Verdict), encode(result.Feedback), s.millis())
	})
}

func occursOnce(content, part string) bool {
	return part != "" && strings.Index(content, part) == strings.LastIndex(content, part)
}
