package tools

import (
	"context"
	"slices"
	"strings"

	"tenon/internal/audit"
	"tenon/internal/check"
	"tenon/internal/index"
	"tenon/internal/journal"
	"tenon/internal/task"
)

const longestProblem = 400

// tracker is a call that works with the tasks of its root.
type tracker struct {
	*Call
	store   *task.Store
	journal *journal.Journal
}

func (c *Call) tracker(ctx context.Context) (*tracker, error) {
	if err := c.Require(ProfileTask, "the task argument"); err != nil {
		return nil, err
	}
	w, err := c.Workspace()
	if err != nil {
		return nil, err
	}
	t := &tracker{Call: c}
	if t.store, err = taskService.of(ctx, w); err != nil {
		return nil, err
	}
	t.journal, err = journalService.of(ctx, w)
	return t, err
}

// workingFor returns a task that takes work.
func (c *Call) workingFor(ctx context.Context, id string) (*tracker, *task.Task, error) {
	t, err := c.tracker(ctx)
	if err != nil {
		return nil, nil, err
	}
	one, err := t.admitted(ctx, id)
	return t, one, err
}

func (t *tracker) admitted(ctx context.Context, id string) (*task.Task, error) {
	one, err := t.store.Get(ctx, id, t.journal)
	if err != nil {
		return nil, err
	}
	return one, one.Admit()
}

func (t *tracker) files(ctx context.Context) (task.Files, error) {
	snapshot, err := t.await(ctx, index.Wait{})
	if err != nil {
		return nil, err
	}
	return task.FilesOf(snapshot), nil
}

func (t *tracker) current(ctx context.Context, id string) (*task.Task, task.Files, error) {
	one, err := t.store.Get(ctx, id, t.journal)
	if err != nil {
		return nil, nil, err
	}
	files, err := t.files(ctx)
	return one, files, err
}

// conclude adds where a task stands now to another tool's reply. It cannot fail,
// since that tool's work has been done.
func (t *tracker) conclude(ctx context.Context, id string, reply *Reply) *Reply {
	one, files, err := t.current(ctx, id)
	if err != nil {
		t.Limit("the task's progress is unknown: %v", err)
		return reply.Then("task", map[string]any{"action": "status", "task": id})
	}
	assessment := task.Assess(one, files)
	if t.tool.Name == "audit" { // a check's reply shows its own failures
		reply.Sections = append([]Section{problemList(assessment.Problems)}, reply.Sections...)
	}
	return t.withStanding(reply, id, assessment)
}

type trackedReadArgs struct {
	readArgs
	Task string `json:"task"`
}

func runTrackedRead(ctx context.Context, c *Call, args trackedReadArgs) (*Reply, error) {
	if args.Task == "" {
		return runRead(ctx, c, args.readArgs)
	}
	t, one, err := c.workingFor(ctx, args.Task)
	if err != nil {
		return nil, err
	}
	reply, err := runRead(ctx, c, args.readArgs)
	if err == nil && c.cursor == nil {
		err = t.store.RecordRead(ctx, one, Clip(c.Mask(brief(args.Targets, 3)), longestProblem))
	}
	if err != nil {
		return nil, err
	}
	return t.conclude(ctx, one.ID, reply), nil
}

// runTrackedEdit records nothing itself: the journal has the change under the task's id.
func runTrackedEdit(ctx context.Context, c *Call, args editArgs) (*Reply, error) {
	if args.Task == "" && args.Plan != "" {
		w, err := c.Workspace()
		if err != nil {
			return nil, err
		}
		editor, err := c.editor(ctx, w)
		if err != nil {
			return nil, err
		}
		args.Task = editor.TaskOf(args.Plan)
	}
	if args.Task == "" {
		return runEdit(ctx, c, args)
	}
	t, _, err := c.workingFor(ctx, args.Task)
	if err != nil {
		return nil, err
	}
	if args.wanted() {
		c.Limit("verify is no evidence for the task; check with task is")
	}
	reply, err := runEdit(ctx, c, args)
	switch {
	case err != nil:
		return nil, err
	case reply.Next != nil && reply.Next.Tool == "edit":
		reply.Next.Args["task"] = args.Task
		return reply, nil
	case args.DryRun || reply.Next != nil && reply.Next.Tool == "run":
		return reply, nil
	}
	return t.conclude(ctx, args.Task, reply), nil
}

// checkForTask runs a plan as check does, and records the outcome of each kind.
func (c *Call) checkForTask(ctx context.Context, plan *check.Plan, args checkArgs) (*Reply, error) {
	t, one, err := c.workingFor(ctx, args.Task)
	if err != nil {
		return nil, err
	}
	snapshot, err := c.await(ctx, index.Wait{})
	if err != nil {
		return nil, err
	}
	scope, err := c.scopeOf(ctx, snapshot, args)
	if err != nil {
		return nil, err
	}
	x, err := indexService.of(ctx, c.workspace)
	if err != nil {
		return nil, err
	}
	kinds, before := kindNames(args.Checks), task.FilesOf(snapshot)
	standing := func(c *Call, reply *Reply) *Reply {
		// The call that words a job's result has no context to give.
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		return (&tracker{c, t.store, t.journal}).conclude(ctx, one.ID, reply)
	}
	return c.asJob(ctx, &job{}, func(ctx context.Context, j *job) (wording, error) {
		run, err := t.store.Begin(ctx, one.ID, j.id, kinds, recordedScope(scope, args), before)
		if err != nil {
			return nil, err
		}
		defer run.Close()
		result, err := plan.Run(ctx, j.watch)
		if err != nil {
			return nil, err
		}
		after, err := x.Snapshot(ctx)
		if err != nil {
			return nil, err
		}
		var results []task.Result
		for _, kind := range kinds {
			results = append(results, c.evidenceOf(kind, result))
		}
		return func(c *Call) *Reply { return standing(c, c.checkReply(result, args)) }, run.Finish(ctx, task.FilesOf(after), results)
	})
}

// kindNames returns the distinct kinds that were asked for, or else that of tests.
func kindNames(asked []check.Kind) (names []string) {
	if len(asked) == 0 {
		return []string{string(check.Test)}
	}
	for _, kind := range slices.Compact(slices.Sorted(slices.Values(asked))) {
		names = append(names, string(kind))
	}
	return names
}

func recordedScope(scope check.Scope, args checkArgs) task.Scope {
	filters, others := check.Variables(args.Env)
	recorded := task.Scope{
		Narrowed: len(scope.Parts) == 0 || len(filters) > 0, Filters: filters,
		Timeout: args.Timeout, InheritEnv: args.InheritEnv, Env: others,
	}
	for _, part := range scope.Parts {
		if len(part.Tests) == 0 {
			recorded.Targets = append(recorded.Targets, part.Path)
		}
		for _, test := range part.Tests {
			recorded.Targets = append(recorded.Targets, part.Path+"::"+test)
		}
	}
	if slices.Contains(recorded.Targets, ".") {
		recorded.Targets = nil
	}
	return recorded
}

// evidenceOf is the part of a result that concerns one kind of check.
func (c *Call) evidenceOf(kind string, result *check.Result) task.Result {
	gravestLast := []task.Status{task.Skipped, task.Passed, task.Unavailable, task.Failed}
	r := task.Result{Kind: kind, Status: task.Skipped}
	for _, step := range result.Steps {
		if string(step.Check) != kind {
			continue
		}
		if step.Program != "" {
			r.Commands = append(r.Commands, Clip(c.Mask(step.String()), longestProblem))
		}
		if status := task.Status(step.Status); slices.Index(gravestLast, status) >= slices.Index(gravestLast, r.Status) {
			r.Status, r.Note = status, Clip(c.Mask(step.Reason), longestProblem)
		}
	}
	for _, f := range result.Failures {
		if string(f.Check) == kind {
			r.Problems = append(r.Problems, task.Problem{File: f.File, Line: f.Line, Message: Clip(c.Mask(strings.TrimSpace(f.Test+" "+f.Message)), longestProblem)})
		}
	}
	return r
}

// auditForTask starts an audit for a task: the profile gives the checks and, but on
// the review route, only what is new since the task was opened counts. It returns
// what records the report and completes the reply.
func (c *Call) auditForTask(ctx context.Context, s *index.Snapshot, args auditArgs, request *audit.Request) (func(*audit.Report, *Reply) (*Reply, error), error) {
	if args.Task == "" {
		return func(_ *audit.Report, reply *Reply) (*Reply, error) { return reply, nil }, nil
	} else if args.SARIF {
		return nil, invalid("give either sarif or task")
	}
	t, one, err := c.workingFor(ctx, args.Task)
	if err != nil {
		return nil, err
	}
	for _, wanted := range one.Profile.Checks {
		if !slices.Contains(request.Checks, wanted) && slices.Contains(audit.Checks(), wanted) {
			request.Checks = append(request.Checks, wanted)
		}
	}
	files, scope := task.FilesOf(s), task.Scope{Narrowed: args.Text != nil}
	if one.Route != task.Review {
		scope.Narrowed = scope.Narrowed || args.Since != ""
		if err := t.sinceOpening(ctx, one, s, request); err != nil {
			return nil, err
		}
	}
	return func(report *audit.Report, reply *Reply) (*Reply, error) {
		if one.Route == task.Review {
			scope.Narrowed = scope.Narrowed || report.Files == 0
		} else if !request.Within.Empty() || !slices.Contains(request.Paths, ".") && !(task.Scope{Targets: request.Paths}).HoldsAll(files.Since(one.Base)) {
			scope.Narrowed = true
		}
		outcome := task.Outcome{Commands: []string{"audit " + strings.Join(checkNames(report.Checks), ",")}, Problems: one.Profile.Blocking(report)}
		for i, p := range outcome.Problems {
			outcome.Problems[i].Message = Clip(c.Mask(p.Message), longestProblem)
		}
		if scope.Narrowed {
			c.Limit("this audit leaves part out, so it is no evidence for the task")
		}
		if err := t.store.RecordAudit(ctx, one, files, scope, outcome); err != nil {
			return nil, err
		}
		return t.conclude(ctx, one.ID, reply), nil
	}, nil
}

func (t *tracker) sinceOpening(ctx context.Context, one *task.Task, s *index.Snapshot, request *audit.Request) error {
	if request.Since != nil {
		return nil
	}
	former, lost, err := one.Baseline(ctx, s, t.journal)
	if len(lost) > 0 {
		t.Limit("all findings count as new in %s, whose content when the task was opened is in neither the history nor git", brief(lost, 3))
	}
	request.Since = &audit.Earlier{Changes: former}
	return err
}
