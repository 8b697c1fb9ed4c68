package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/check"
	"tenon/internal/failure"
	"tenon/internal/task"
)

var openTask = &failure.Action{Tool: "task", Args: map[string]any{"action": "open"}, Fill: []string{"goal"}}

// standing is where a task stands, as every reply for it says.
type standing struct {
	Task     string        `json:"task"`
	Progress task.Progress `json:"progress"`
	Reason   string        `json:"reason"`
	Judgment string        `json:"goal_judgment,omitempty"`
	Met      bool          `json:"mechanical_requirements_met,omitempty"`
}

func (s standing) write(w *Writer) {
	w.Line("task %s is %s%s: %s", s.Task, s.Progress, bracketed(s.Judgment), s.Reason)
}

// withStanding adds a task's standing to a reply, and makes its next action the reply's.
func (c *Call) withStanding(reply *Reply, id string, a task.Assessment) *Reply {
	if next := a.Next; next != nil && next.Tool == "run" {
		job, _ := next.Args["job"].(string)
		if _, err := c.Host.jobs.named(job); err != nil { // it runs in another process
			a.Next = &failure.Action{Tool: "task", Args: map[string]any{"action": "status", "task": id}}
		}
	}
	if a.Next != nil && c.Host.tool(a.Next.Tool) == nil {
		c.Limit("the task goes on with %s, which this server does not offer", a.Next.Tool)
	}
	s := standing{id, a.Progress, a.Reason, a.Judgment, a.Progress == task.Done}
	head := joined{reply.Data, s}
	if c.callable(a.Next) == nil {
		head = append(head, map[string]any{"next_action": nil})
	}
	result := *reply
	result.Next = a.Next
	result.Data, result.Text = head, func(w *Writer) {
		if s.write(w); reply.Text != nil {
			reply.Text(w)
		}
	}
	return &result
}

type briefHead struct {
	Goal     string     `json:"goal"`
	Route    task.Route `json:"route"`
	Revision int        `json:"revision"`
	Profile  string     `json:"profile"`
}

type planStep struct {
	Step   int    `json:"step"`
	Title  string `json:"title"`
	Status string `json:"status"`
}

type shownEvidence struct {
	Kind     string      `json:"kind"`
	Status   task.Status `json:"status"`
	Scope    string      `json:"scope"`
	Stale    string      `json:"stale,omitempty"`
	Commands []string    `json:"commands,omitempty"`
	Note     string      `json:"note,omitempty"`
	Before   string      `json:"before"`
	After    string      `json:"after"`
}

type acceptance struct {
	Finding string `json:"finding"`
	Reason  string `json:"reason"`
}

// brief tells a caller with no history all that it needs to go on.
func (t *tracker) brief(ctx context.Context, id string) (*Reply, error) {
	one, files, err := t.current(ctx, id)
	if err != nil {
		return nil, err
	}
	assessment := task.Assess(one, files)
	head := briefHead{one.Goal, one.Route, one.Revision, one.Profile.ID}
	var steps []planStep
	for i, title := range one.Steps {
		steps = append(steps, planStep{i + 1, title, cmp.Or(string(one.Verdicts[i+1]), "unreviewed")})
	}
	var accepted []acceptance
	for finding, reason := range one.Accepted {
		accepted = append(accepted, acceptance{finding, Clip(t.Mask(reason), 300)})
	}
	slices.SortFunc(accepted, func(a, b acceptance) int { return strings.Compare(a.Finding, b.Finding) })
	operations := slices.Clone(one.Operations)
	slices.Reverse(operations)
	reply := &Reply{
		Data: head, Text: func(w *Writer) { w.Line("goal (%s route, %s profile): %s", head.Route, head.Profile, head.Goal) },
		Sections: []Section{
			problemList(assessment.Problems),
			List("steps", steps, func(w *Writer, s planStep) {
				w.Group("steps")
				w.Line("%d. %s [%s]", s.Step, s.Title, s.Status)
			}),
			List("places", one.Places, func(w *Writer, p task.Place) {
				w.Group("places to start")
				w.Line("%s (%s risk; reaches %s and %s)", p.Target, p.Risk, Count(p.Affected, "symbol"), Count(p.Tests, "test"))
			}),
			evidenceList(one, files.Stamp()),
			List("accepted", accepted, func(w *Writer, a acceptance) {
				w.Group("accepted findings")
				w.Line("%s: %s", a.Finding, a.Reason)
			}),
			List("changed", files.Since(one.Base), func(w *Writer, path string) {
				w.Group("changed since the task was opened")
				w.Line("%s", path)
			}),
			List("operations", operations, func(w *Writer, o task.Operation) {
				w.Group("operations, latest first")
				w.Line("%s: %s", strings.Join(strings.Fields(o.Kind+" "+o.Change+" "+o.Status), " "), o.Summary)
			}).AtMost(20),
		},
	}
	return t.withStanding(reply, id, assessment), nil
}

func problemList(problems []task.Problem) Section {
	return List("problems", problems, func(w *Writer, p task.Problem) {
		w.Group("problems")
		w.Line("%s%s %s", placeOf(p), bracketed(p.Rule, p.Severity, p.Fingerprint), p.Message)
	})
}

func placeOf(p task.Problem) string {
	if p.Line == 0 {
		return cmp.Or(p.File, "(no file)")
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

func evidenceList(t *task.Task, stamp string) Section {
	var shown []shownEvidence
	for _, e := range t.Standing() {
		scope := cmp.Or(brief(e.Scope.Targets, 5), "everything")
		if e.Scope.Narrowed && len(e.Scope.Filters) == 0 {
			scope = "a part"
		}
		scope += check.DescribeVariables(e.Scope.Filters, e.Scope.Env)
		status := e.Status
		if e.Kind == "audit" {
			status = "ran" // what it found is under problems
		}
		shown = append(shown, shownEvidence{e.Kind, status, scope, t.Staleness(e, stamp), firstOf(e.Commands, 3), e.Note, e.Before, e.After})
	}
	return List("evidence", shown, func(w *Writer, e shownEvidence) {
		if e.Stale != "" {
			e.Stale = "stale: " + e.Stale
		}
		w.Group("evidence")
		w.Line("%s %s on %s%s", e.Kind, e.Status, e.Scope, bracketed(e.Stale, e.Note, strings.Join(e.Commands, "; ")))
	})
}
