package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tenon/internal/check"
	"tenon/internal/config"
	"tenon/internal/edit"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/journal"
	"tenon/internal/worktree"
)

// verifyArgs are the arguments of edit that start programs.
type verifyArgs struct {
	Verify   []check.Kind `json:"verify"`
	Worktree bool         `json:"worktree"`
	Message  string       `json:"message"`
	Timeout  float64      `json:"timeout"`
}

func (a verifyArgs) wanted() bool { return len(a.Verify) > 0 || a.Worktree }

// verification is an edit that is to be checked, and what has become of it.
type verification struct {
	verifyArgs
	workspace *Workspace
	editor    *edit.Editor
	request   edit.Request

	edited *edit.Result
	// checked is nil if problem kept the checks from a verdict.
	checked *check.Result
	problem error
	merge   *mergeHead
}

type mergeHead struct {
	Merged bool `json:"merged"`
	// Branch holds Commit: the user's, or the one that was kept after a merge failed.
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
}

// verifiedEdit makes a change and checks it, or with worktree, checks it first.
func (c *Call) verifiedEdit(ctx context.Context, v *verification) (reply *Reply, err error) {
	if err := c.Require(ProfileExec, "verifying an edit"); err != nil {
		return nil, err
	}
	if err := v.settleArgs(); err != nil {
		return nil, err
	}
	first := v.request
	if v.Worktree && !first.DryRun {
		first.DryRun, first.Rehearsal = true, true
	}
	if v.edited, err = v.editor.Edit(ctx, first); err != nil {
		return nil, err
	}
	switch {
	case v.request.DryRun:
		return c.editReply(v.workspace, v.edited, true), nil
	case v.Worktree && v.edited.Plan != "":
		return c.asJob(ctx, &job{}, func(ctx context.Context, j *job) (wording, error) { return v.reply, c.tryInWorktree(ctx, j, v) })
	case v.Worktree || !v.edited.Applied: // a retry, or nothing to change
		c.Limit("nothing was written by this call, so nothing was verified")
		return c.editReply(v.workspace, v.edited, false), nil
	}
	// From here on the change is made, and every reply must say so.
	edited := v.edited
	pending := func(c *Call, usual *Reply) *Reply {
		reply := c.editReply(v.workspace, edited, false)
		reply.Next = usual.Next
		return reply.with(struct {
			Verify any `json:"verify"`
		}{usual.Data}, usual.Text)
	}
	reply, err = c.asJob(ctx, &job{pending: pending}, func(ctx context.Context, j *job) (wording, error) {
		v.checked, v.problem = c.checkApplied(ctx, j, v)
		return v.reply, nil
	})
	if reply == nil { // the job could not start, or broke
		v.problem = err
		reply = v.reply(c)
	}
	return reply, nil
}

// settleArgs checks the arguments, and leaves in Verify one entry for each kind of check.
func (v *verification) settleArgs() error {
	var kinds []check.Kind
	for _, list := range v.Verify { // "test,lint" too, as check takes it
		for kind := range strings.SplitSeq(string(list), ",") {
			kinds = append(kinds, check.Kind(kind))
		}
	}
	v.Verify = kinds
	for _, kind := range v.Verify {
		if !slices.Contains(config.CheckKinds, string(kind)) {
			return invalid("verify takes %s, not %q", strings.Join(config.CheckKinds, ", "), kind)
		}
	}
	if _, err := secondsOf(v.Timeout); err != nil {
		return err
	}
	if len(v.Verify) == 0 {
		v.Verify = []check.Kind{check.Test}
	}
	return nil
}

func (c *Call) checkApplied(ctx context.Context, j *job, v *verification) (*check.Result, error) {
	steps, err := v.editor.Journal.Steps(ctx, v.edited.Change)
	if err != nil {
		return nil, err
	}
	after, err := v.editor.Index.Await(ctx, index.Wait{Patience: patience})
	if err != nil {
		return nil, err
	}
	checker, scope, err := c.checkerAfter(ctx, after, steps, v)
	if err != nil {
		return nil, err
	}
	return checker.Plan(v.Verify, scope).Run(ctx, j.watch)
}

// checkerAfter returns what checks the snapshot that steps lead to.
func (c *Call) checkerAfter(ctx context.Context, after *index.Snapshot, steps []journal.Step, v *verification) (*check.Checker, check.Scope, error) {
	checker, err := c.checker(after, checkArgs{Timeout: v.Timeout})
	if err != nil {
		return nil, check.Scope{}, err
	}
	selection := check.NewSelection(after)
	if err := selection.AddChanges(ctx, sideOf(steps, func(s journal.Step) journal.State { return s.Old })); err != nil {
		return nil, check.Scope{}, err
	}
	scope, err := selection.Scope(ctx)
	if len(scope.Parts) == 0 { // as for a change of mode, which the graph cannot see
		scope = check.Everything()
	}
	return checker, scope, err
}

// sideOf returns what puts a snapshot's files in the old or the new state of steps.
func sideOf(steps []journal.Step, side func(journal.Step) journal.State) (changes []index.Change) {
	for _, step := range steps {
		if state := side(step); step.Old.Kind == journal.File || step.New.Kind == journal.File {
			changes = append(changes, index.Change{Path: step.Path, Content: state.Content, Deleted: state.Kind != journal.File})
		}
	}
	return changes
}

// tryInWorktree checks a rehearsed change on a branch, and makes it only if it passes.
func (c *Call) tryInWorktree(ctx context.Context, j *job, v *verification) error {
	rehearsed := v.edited
	if rehearsed.Unseen && v.request.Plan == "" {
		return failure.New(failure.VersionRequired, "these edits delete what has not been read; pass the plan of a dry run")
	}
	before, err := v.editor.Index.Await(ctx, index.Wait{Patience: patience})
	if err != nil {
		return err
	}
	after, err := before.Overlay(ctx, sideOf(rehearsed.Steps, func(s journal.Step) journal.State { return s.New }))
	if err != nil {
		return err
	}
	checker, scope, err := c.checkerAfter(ctx, after, rehearsed.Steps, v)
	if err != nil {
		return err
	}
	trial, err := worktree.Begin(ctx, v.workspace.Root, rehearsed.Steps, cmp.Or(v.Message, rehearsed.Summary))
	if err != nil {
		return err
	}
	v.merge, v.edited = &mergeHead{}, &edit.Result{}
	defer func() {
		if err := trial.Close(ctx, v.merge.Branch == trial.Branch); err != nil {
			v.edited.Notes = append(v.edited.Notes, "the worktree was not removed in full: "+err.Error())
		}
	}()
	if checker.Env, err = trial.Borrow(v.workspace.Root, checker.Files, checker.Env); err != nil {
		return failure.New(failure.IO, "the installed dependencies cannot be linked into the worktree: %w", err)
	}
	checker.Root = trial.Root
	if v.checked, err = checker.Plan(v.Verify, scope).Run(ctx, j.watch); err != nil || v.checked.Status != check.Passed {
		return err
	}
	v.problem = trial.Merge(ctx, func() error {
		request := v.request
		request.Verified = rehearsed.Plan
		edited, err := v.editor.Edit(ctx, request)
		v.edited = cmp.Or(edited, v.edited)
		return err
	})
	if *v.merge = (mergeHead{true, trial.Onto, trial.Commit}); v.problem != nil {
		v.merge.Merged, v.merge.Branch = false, trial.Branch
	}
	return nil
}

func (v *verification) reply(c *Call) *Reply {
	reply := c.editReply(v.workspace, v.edited, false)
	result := cmp.Or(v.checked, &check.Result{Status: check.Unavailable, Scope: "none"})
	head := struct {
		Verify   checkHead  `json:"verify"`
		Worktree *mergeHead `json:"worktree,omitempty"`
		Problem  string     `json:"problem,omitempty"`
	}{Verify: c.checkHead(result), Worktree: v.merge}
	if v.problem != nil {
		head.Problem = v.problem.Error()
	}
	reply.Failed = result.Status != check.Passed || v.problem != nil
	reply.Sections = slices.Insert(reply.Sections, 1, failureList(result)) // after the files
	if v.merge == nil && result.Status == check.Failed {
		reply.Then("history", map[string]any{"action": "undo", "change": v.edited.Change})
	}
	return reply.with(head, func(w *Writer) {
		switch {
		case v.merge == nil && reply.Failed:
			w.Line("the change is kept, but did not pass")
		case v.merge != nil && v.merge.Merged:
			w.Line("merged into %s as %.12s", v.merge.Branch, v.merge.Commit)
		case v.merge != nil && v.merge.Branch != "":
			w.Line("not merged; the commit is on the branch %s", v.merge.Branch)
		case v.merge != nil:
			w.Line("not merged, since it did not pass")
		}
		if head.Problem != "" {
			w.Line("%s", head.Problem)
		}
		shown := head.Verify
		if !reply.Failed { // the commands would tell nothing that the verdict does not
			shown.Steps, shown.CommandsTotal = nil, 0
		}
		shown.write(w)
	})
}

// joined encodes structs as one object.
type joined []any

// MarshalJSON implements json.Marshaler.
func (j joined) MarshalJSON() ([]byte, error) {
	var all object
	for _, part := range j {
		all = append(all, parseObject(mustEncode(part))...)
	}
	return all.encode(), nil
}

// with adds the keys of a struct, and its text, to the head of r.
func (r *Reply) with(data any, text func(*Writer)) *Reply {
	first := r.Text
	r.Data = joined{r.Data, data}
	r.Text = func(w *Writer) {
		first(w)
		text(w)
	}
	return r
}
