package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/task"
)

type reviewHead struct {
	Verdict    task.Verdict `json:"verdict"`
	Step       int          `json:"step,omitempty"`
	Threshold  string       `json:"threshold"`
	Checked    []string     `json:"checked"`
	NotChecked []string     `json:"not_checked"`
}

func (t *tracker) review(ctx context.Context, args taskArgs) (*Reply, error) {
	one, err := t.admitted(ctx, args.Task)
	if err != nil {
		return nil, err
	}
	chunk := task.Chunk{Op: cmp.Or(args.Op, "replace"), Target: args.Target}
	switch {
	case args.Target == "" || (args.Text == nil) != (chunk.Op == "delete"):
		return nil, invalid("review needs target, and text unless op is delete")
	case args.Step < 0 || args.Step > len(one.Steps):
		return nil, invalid("there is no step %d: the plan has %s", args.Step, Count(len(one.Steps), "step"))
	case args.Text != nil:
		chunk.Text = *args.Text
	}
	snapshot, err := t.CompleteSnapshot(ctx)
	if err != nil {
		return nil, err
	}
	mayRun := t.Require(ProfileExec, "") == nil && snapshot.Root().Writable()
	result, err := task.ReviewChunk(ctx, snapshot, one.Profile, chunk, mayRun)
	if err != nil {
		return nil, err
	}
	for i, f := range result.Feedback {
		result.Feedback[i].Message = Clip(t.Mask(f.Message), longestProblem)
	}
	files := task.FilesOf(snapshot)
	if err := t.store.RecordReview(ctx, one, args.Step, task.Chunk{Op: chunk.Op, Target: chunk.Target, Text: t.Mask(chunk.Text)}, files, result); err != nil {
		return nil, err
	}
	head := reviewHead{result.Verdict, args.Step, string(one.Profile.Threshold), result.Checked, firstFew(result.NotChecked)}
	reply := &Reply{Data: head, Text: head.write, Failed: result.Verdict == task.NeedsWork, Sections: []Section{
		List("feedback", result.Feedback, writeFeedback),
		List("consider", one.Profile.Headings, func(w *Writer, heading string) {
			w.Group("for you to consider (" + one.Profile.Title + ")")
			w.Line("%s", heading)
		}),
	}}
	return t.withStanding(reply, one.ID, t.assessReviewed(one, files, args.Step, chunk, result)), nil
}

// assessReviewed assesses a task, whose next action is to write or rework the chunk.
func (t *tracker) assessReviewed(one *task.Task, files task.Files, step int, chunk task.Chunk, result *task.Reviewed) task.Assessment {
	assessment := task.Assess(one, files)
	switch {
	case assessment.Next == nil || one.Route != task.Change:
	case result.Verdict == task.NeedsWork:
		again := map[string]any{"action": "review", "task": one.ID, "step": step, "target": chunk.Target, "op": chunk.Op}
		assessment.Reason, assessment.Next = "rework the chunk, or write it together with the fixes that it needs elsewhere", &failure.Action{Tool: "task", Args: again, Fill: []string{"text"}}
		if chunk.Op == "delete" {
			assessment.Reason, assessment.Next = "change what depends on it first", t.writing(one.ID, task.Chunk{}, result)
		}
	default:
		assessment.Reason, assessment.Next = "the chunk is not written yet, and a review is no evidence", t.writing(one.ID, chunk, result)
	}
	return assessment
}

// writing is the edit that writes a chunk. It shows what it replaces, since nobody
// replaces what they have not seen; where it cannot, the caller fills it in.
func (t *tracker) writing(id string, chunk task.Chunk, result *task.Reviewed) *failure.Action {
	const mostBytes = 3000
	entry, shown := map[string]any{"op": chunk.Op, "target": chunk.Target, "text": chunk.Text}, chunk.Text
	possible := chunk.Op == "create" || chunk.Op == "insert"
	if chunk.Op == "replace" && result.Unique {
		entry["op"], entry["target"], entry["old"] = "patch", result.Path, *result.Old
		possible, shown = true, shown+"\n"+*result.Old
	}
	next := &failure.Action{Tool: "edit", Args: map[string]any{"task": id}}
	if possible && len(shown) <= mostBytes && t.Mask(shown) == shown {
		next.Args["edits"] = []map[string]any{entry}
	} else {
		next.Fill = []string{"edits"}
	}
	return next
}

func (h reviewHead) write(w *Writer) {
	w.Line("%s; checked: %s", h.Verdict, cmp.Or(strings.Join(h.Checked, ", "), "nothing"))
	w.Line("not checked: %s", strings.Join(h.NotChecked, "; "))
}

func writeFeedback(w *Writer, f task.Feedback) {
	if f.Doubt {
		f.Severity = "doubt"
	}
	parts := []string{f.Message, f.Fix}
	if f.Edit != nil {
		parts = append(parts, "Once written, edit "+string(mustEncode(f.Edit)))
	}
	w.Group(f.Category)
	w.Line("%s%s %s", placeOf(f.Problem), bracketed(f.Severity, f.Rule), strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ". "))
}
