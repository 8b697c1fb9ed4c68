package tools

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"tenon/internal/task"
)

var taskTool = define(Tool{
	Name: "task", Profile: ProfileTask, Effect: Executes,
	Summary: "Optional: keep a goal across lost context. Follow next_action; done needs passing checks and an audit of the current files. status resumes. review judges unsaved text.",
	Help:    "`review` may run an installed compiler. [Tasks](tasks.md) describes progress, evidence, reviews and profiles.",
	Args: []Arg{
		{
			Name: "action", Enum: []string{"open", "status", "list", "review", "accept", "cancel", "reopen", "revise", "delete", "profiles", "cleanup"},
			Positional: true, Help: "What to do (default: `status` given a task, `open` given a goal, else `list`)",
		},
		{Name: "task", Positional: true, Aliases: []string{"task_id", "id"}, Help: "The task's id"},
		{Name: "goal", Multiline: true, Help: "For `open` and `revise`: what is to be achieved"},
		{Name: "route", Enum: []string{"change", "review", "diagnose", "understand"}, Help: "For `open` and `revise`: the kind of work (default `change`)"},
		{Name: "steps", Type: Strings, Help: "For `open` and `revise`: the steps of the plan"},
		{Name: "review_profile", Aliases: []string{"profile", "prompt_profile"}, Unlisted: true, Help: "For `open`: the review profile (default `general`)"},
		{Name: "step", Type: Int, Help: "For `review`: the step's number, from 1"},
		{Name: "target", Path: true, Aliases: []string{"path", "file"}, Help: "For `review`: where the code would go. For `open` and `revise`: where to start"},
		{Name: "text", Multiline: true, Aliases: []string{"chunk", "code"}, Help: "For `review`: the unsaved code"},
		{Name: "op", Enum: []string{"replace", "insert", "delete", "create"}, Help: "For `review`: how the code goes in (default `replace`; `insert` is after the target)"},
		{Name: "finding", Aliases: []string{"fingerprint"}, Help: "For `accept`: the finding's fingerprint"},
		{Name: "reason", Help: "For `accept`: why it may stand"},
	},
	Examples: []string{`task open --goal "Retry Client.Dial three times"`, "task status k3fq7x2mzc4ab", "task review k3fq7x2mzc4ab --step 1 --target db/client.go#Client.Dial --text-file dial.txt"},
}, runTask)

// taskArg is the argument by which another tool works for a task.
var taskArg = Arg{Name: "task", Help: "Record this for a task, and get its progress and next action"}

type taskArgs struct {
	Action  string     `json:"action"`
	Task    string     `json:"task"`
	Goal    string     `json:"goal"`
	Route   task.Route `json:"route"`
	Steps   []string   `json:"steps"`
	Profile string     `json:"review_profile"`
	Step    int        `json:"step"`
	Target  string     `json:"target"`
	Text    *string    `json:"text"`
	Op      string     `json:"op"`
	Finding string     `json:"finding"`
	Reason  string     `json:"reason"`
}

var taskService = service[*Workspace, *task.Store]{
	open: func(ctx context.Context, w *Workspace) (*task.Store, error) {
		settings, err := task.SettingsFor(w.Root.Path(), w.Host.options.Dirs)
		if err != nil {
			return nil, err
		}
		return task.OpenStore(ctx, settings)
	},
}

// The bounds that keep a brief short.
const (
	longestGoal = 4000
	longestStep = 300
	mostSteps   = 50
)

// settle fills in the action, and refuses arguments that it would ignore.
func (a *taskArgs) settle() error {
	switch {
	case a.Action == "" && a.Task == "" && a.Goal != "":
		a.Action = "open"
	case (a.Action == "" || a.Action == "status") && a.Task == "":
		a.Action = "list"
	case a.Action == "":
		a.Action = "status"
	}
	takes := map[string]string{
		"open": "goal route steps target review_profile", "revise": "task goal route steps target", "review": "task step target text op",
		"accept": "task finding reason", "status": "task", "cancel": "task", "reopen": "task", "delete": "task",
	}
	given := map[string]bool{
		"task": a.Task != "", "goal": a.Goal != "", "route": a.Route != "", "steps": len(a.Steps) > 0, "review_profile": a.Profile != "", "step": a.Step != 0,
		"target": a.Target != "", "text": a.Text != nil, "op": a.Op != "", "finding": a.Finding != "", "reason": a.Reason != "",
	}
	taken := strings.Fields(takes[a.Action])
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if given[name] && !slices.Contains(taken, name) {
			return invalid("%s does not take %s", a.Action, name)
		}
	}
	switch a.Goal = strings.TrimSpace(a.Goal); {
	case slices.Contains(taken, "task") && a.Task == "":
		return invalid("%s needs task", a.Action)
	case a.Action == "open" && a.Goal == "":
		return invalid("open needs goal")
	case a.Action == "revise" && a.Goal == "" && a.Route == "" && a.Steps == nil:
		return invalid("revise needs goal, route or steps")
	case len(a.Goal) > longestGoal || len(a.Steps) > mostSteps || slices.ContainsFunc(a.Steps, func(s string) bool { return len(s) > longestStep }):
		return invalid("a goal has at most %d bytes, and a plan %d steps of %d bytes", longestGoal, mostSteps, longestStep)
	}
	return nil
}

func runTask(ctx context.Context, c *Call, args taskArgs) (*Reply, error) {
	if err := args.settle(); err != nil {
		return nil, err
	}
	t, err := c.tracker(ctx)
	if err != nil {
		return nil, err
	}
	id := args.Task
	switch args.Action {
	case "list":
		return t.list(ctx)
	case "profiles":
		return t.profiles(), nil
	case "review":
		return t.review(ctx, args)
	case "cleanup":
		count, err := t.store.CleanUp(ctx)
		return deletedReply("", count), err
	case "delete":
		return deletedReply(id, 1), t.store.Delete(ctx, id)
	case "open":
		id, err = t.open(ctx, args)
	case "revise":
		err = t.revise(ctx, args)
	case "accept":
		err = t.store.Accept(ctx, id, args.Finding, c.Mask(args.Reason))
	case "cancel", "reopen":
		err = t.store.SetCancelled(ctx, id, args.Action == "cancel")
	}
	if err != nil {
		return nil, err
	}
	reply, err := t.brief(ctx, id)
	if err == nil {
		reply.Repeatable = args.Action == "status"
	}
	return reply, err
}

func (t *tracker) open(ctx context.Context, args taskArgs) (string, error) {
	profile, err := t.store.Profile(cmp.Or(args.Profile, t.store.DefaultProfile))
	if err != nil {
		return "", err
	}
	snapshot, err := t.CompleteSnapshot(ctx)
	if err != nil {
		return "", err
	}
	plan := task.Plan{Goal: t.Mask(args.Goal), Route: cmp.Or(args.Route, task.Change), Steps: t.maskAll(args.Steps)}
	if plan.Places, err = task.Places(ctx, snapshot, plan.Goal, args.Target); err != nil {
		return "", err
	}
	if _, err := t.store.CleanUp(ctx); err != nil {
		return "", err
	}
	return t.store.Create(ctx, plan, profile, task.FilesOf(snapshot), task.HeadCommit(ctx, snapshot))
}

func (t *tracker) maskAll(texts []string) (masked []string) {
	for _, text := range texts {
		masked = append(masked, t.Mask(text))
	}
	return masked
}

func (t *tracker) revise(ctx context.Context, args taskArgs) error {
	current, err := t.store.Get(ctx, args.Task, t.journal)
	if err != nil {
		return err
	}
	plan := current.Plan
	plan.Goal, plan.Route = cmp.Or(t.Mask(args.Goal), plan.Goal), cmp.Or(args.Route, plan.Route)
	if args.Steps != nil {
		plan.Steps = t.maskAll(args.Steps)
	}
	if plan.Goal != current.Goal || args.Target != "" {
		snapshot, err := t.CompleteSnapshot(ctx)
		if err != nil {
			return err
		}
		if plan.Places, err = task.Places(ctx, snapshot, plan.Goal, args.Target); err != nil {
			return err
		}
	}
	return t.store.Revise(ctx, args.Task, current.Revision, plan)
}

func deletedReply(id string, count int) *Reply {
	head := struct {
		Task    string    `json:"task,omitempty"`
		Deleted int       `json:"deleted"`
		Next    *struct{} `json:"next_action"`
	}{Task: id, Deleted: count}
	return &Reply{Data: head, Text: func(w *Writer) { w.Line("deleted %s", Count(count, "task")) }}
}

type listedTask struct {
	Task     string        `json:"task"`
	Progress task.Progress `json:"progress"`
	Route    task.Route    `json:"route"`
	Goal     string        `json:"goal"`
	Expires  string        `json:"expires"`
}

func (t *tracker) list(ctx context.Context) (*Reply, error) {
	ids, err := t.store.IDs(ctx)
	if err != nil {
		return nil, err
	}
	var files task.Files
	reply := &Reply{Repeatable: true, Next: openTask}
	if len(ids) > 0 {
		if files, err = t.files(ctx); err != nil {
			return nil, err
		}
		reply.Then("task", map[string]any{"action": "status", "task": ids[0]})
	}
	reply.Sections = []Section{LazyList("tasks", len(ids), func(i int) (listedTask, error) {
		one, err := t.store.Get(ctx, ids[i], t.journal)
		if err != nil {
			return listedTask{}, err
		}
		return listedTask{one.ID, task.Assess(one, files).Progress, one.Route, Clip(t.Mask(one.Goal), 200), one.Expires.UTC().Format(time.RFC3339)}, nil
	}, func(w *Writer, l listedTask) {
		w.Line("%s %s (%s, expires %s): %s", l.Task, l.Progress, l.Route, l.Expires, l.Goal)
	}).AtMost(20).OrElse("no tasks")}
	return reply, nil
}

type listedProfile struct {
	ID       string   `json:"id"`
	Title    string   `json:"title"`
	Headings []string `json:"headings"`
}

func (t *tracker) profiles() *Reply {
	profiles, faults := t.store.Profiles()
	for _, id := range slices.Sorted(maps.Keys(faults)) {
		t.Limit("%v", faults[id])
	}
	var listed []listedProfile
	for _, p := range profiles {
		listed = append(listed, listedProfile{p.ID, p.Title, p.Headings})
	}
	head := struct {
		Default string `json:"default"`
	}{t.store.DefaultProfile}
	return &Reply{
		Data: head, Text: func(w *Writer) { w.Line("open takes one of these as review_profile; the default is %s", head.Default) }, Repeatable: true, Next: openTask,
		Sections: []Section{List("profiles", listed, func(w *Writer, p listedProfile) {
			w.Line("%s: %s%s", p.ID, p.Title, bracketed(slices.Clone(p.Headings)...))
		})},
	}
}
