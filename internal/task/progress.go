package task

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/journal"
)

// Progress is where a task stands.
type Progress string

// The first of these that applies is the progress.
const (
	Cancelled Progress = "cancelled"
	// Terminal ends a route that changes nothing.
	Terminal      Progress = "terminal"
	InFlight      Progress = "in_flight"
	Indeterminate Progress = "indeterminate"
	Stale         Progress = "stale"
	Partial       Progress = "partial"
	Done          Progress = "done"
	Open          Progress = "open"
)

// Assessment is what follows from a task and the files as they are.
type Assessment struct {
	Progress Progress
	// Reason explains Next, or why nothing is left to do.
	Reason string
	// Next is nil exactly when the task is Done or Terminal, and then Judgment is set.
	Next     *failure.Action
	Judgment string
	// Problems are the failures or findings that stand in the way.
	Problems []Problem
}

// assessor sorts a task's standing evidence by what it says of the present.
type assessor struct {
	*Task
	now     Files
	stamp   string
	changed []string
	// unsettled is running or interrupted. stale holds verdicts on another goal or
	// other files, and current what finished on these.
	unsettled, stale, current []Evidence
}

// Assess derives progress and the next action. It reads and changes nothing.
func Assess(t *Task, now Files) Assessment {
	a := &assessor{Task: t, now: now, stamp: now.Stamp(), changed: now.Since(t.Base)}
	for _, e := range t.Standing() {
		switch {
		case e.Kind == auditKind && !e.Scope.isWhole():
		case e.Status == Running || e.Status == Interrupted:
			a.unsettled = append(a.unsettled, e)
		case t.Staleness(e, a.stamp) == "":
			a.current = append(a.current, e)
		case e.isConclusive():
			a.stale = append(a.stale, e)
		}
	}
	if t.Cancelled {
		return Assessment{Progress: Cancelled, Reason: "the task takes no more work until it is reopened", Next: a.call("task", "action", "reopen")}
	}
	if ending, ok := a.terminal(); ok {
		return ending
	}
	if waiting, ok := a.waiting(); ok {
		return waiting
	}
	result := a.work()
	switch {
	case len(a.stale) > 0:
		result.Progress = Stale
	case result.Progress == "":
		result.Progress = Partial
	}
	return result
}

func (a *assessor) terminal() (Assessment, bool) {
	ending := Assessment{Progress: Terminal, Judgment: "host_required"}
	audited, hasAudit := find(a.current, isAudit)
	_, hasVerdict := find(a.current, func(e Evidence) bool { return !isAudit(e) && e.isConclusive() })
	switch {
	case a.Route == Review && hasAudit:
		ending.Judgment, ending.Problems = "awaiting_decision", a.unaccepted(audited)
		ending.Reason = "the audit matches the goal and the files; what to do about its findings is yours to decide"
	case a.Route == Diagnose && hasVerdict:
		failed, _ := find(a.current, hasStatus(Failed))
		ending.Reason, ending.Problems = "a check has run on these files; revise the route to change in order to fix them", failed.Problems
	case a.Route == Understand && a.hasRead():
		ending.Reason = "code was read for this goal, and this route asks for no evidence"
	}
	return ending, ending.Reason != ""
}

func (a *assessor) waiting() (Assessment, bool) {
	changeWith := func(status journal.Status) (Operation, bool) {
		return find(a.Operations, func(o Operation) bool { return o.Status == string(status) })
	}
	if e, ok := find(a.unsettled, hasStatus(Running)); ok {
		return Assessment{Progress: InFlight, Reason: describe(e) + " is running", Next: &failure.Action{Tool: "run", Args: map[string]any{"action": "wait", "job": e.Job}}}, true
	}
	if o, ok := changeWith(journal.Pending); ok {
		return Assessment{Progress: InFlight, Reason: "change " + o.Change + " is being written", Next: a.call("task", "action", "status")}, true
	}
	if o, ok := changeWith(journal.NeedsReview); ok {
		resolve := &failure.Action{Tool: "history", Args: map[string]any{"action": "resolve", "change": o.Change}, Fill: []string{"keep"}}
		return Assessment{Progress: Indeterminate, Reason: "change " + o.Change + " was interrupted and needs review; history show has its files", Next: resolve}, true
	}
	if e, ok := find(a.unsettled, hasStatus(Interrupted)); ok {
		return Assessment{Progress: Indeterminate, Reason: describe(e) + " was interrupted, so its outcome is unknown", Next: a.recheck(e)}, true
	}
	return Assessment{}, false
}

// work finds the first thing that is left to do. Its progress is "" for Partial.
func (a *assessor) work() Assessment {
	switch a.Route {
	case Review:
		return Assessment{Progress: Open, Reason: "no audit matches the goal and the files", Next: a.call("audit")}
	case Understand:
		return a.begin()
	case Diagnose:
		result, _ := a.missingProof() // with a verdict, the task would have ended
		result.Progress = Open
		return result
	}
	if e, ok := find(a.current, hasStatus(Failed)); ok {
		return Assessment{Reason: describe(e) + " failed; fix that, and it is run again", Next: a.edit(), Problems: e.Problems}
	}
	if result, ok := a.staleCheck(); ok {
		return result
	}
	if !a.hasChange() && len(a.stale) == 0 {
		return a.begin()
	}
	if result, ok := a.missingProof(); ok && a.hasChange() {
		return result
	}
	audited, ok := find(a.current, isAudit)
	if !ok {
		return Assessment{Reason: "no audit matches the goal and the files", Next: a.call("audit")}
	}
	if left := a.unaccepted(audited); len(left) > 0 {
		return Assessment{Reason: "fix the new findings, or accept each with task accept, its fingerprint as finding, and a reason", Next: a.edit(), Problems: left}
	}
	reason := "the checks passed and the audit left nothing open on these files; whether that meets the goal is yours to judge"
	if _, tested := find(a.current, func(e Evidence) bool { return e.Kind == testKind && e.Status == Passed }); !tested {
		reason = "there are no tests; otherwise " + reason
	}
	return Assessment{Progress: Done, Judgment: "host_required", Reason: reason}
}

// hasChange reports whether the files differ by more than what checks wrote.
func (a *assessor) hasChange() bool {
	edited := slices.ContainsFunc(a.Operations, func(o Operation) bool { return o.Status == string(journal.Applied) })
	return slices.ContainsFunc(a.changed, func(path string) bool {
		return edited || !slices.ContainsFunc(a.Evidence, func(e Evidence) bool { return slices.Contains(e.Touched, path) })
	})
}

func (a *assessor) begin() Assessment {
	result := Assessment{Progress: Open, Reason: "no file has changed yet", Next: a.edit()}
	place, found := find(a.Places, func(p Place) bool { return a.now.has(p.Target) })
	switch {
	case a.hasRead():
	case found:
		result.Reason, result.Next = "read the place that fits the goal best", a.call("read", "targets", []string{place.Target})
	default:
		result.Reason, result.Next = "no place fits the goal's words; find one and read it, or make a first edit", a.call("read")
		result.Next.Fill = []string{"targets"}
	}
	return result
}

// staleCheck asks for a stale check again, failures first.
func (a *assessor) staleCheck() (Assessment, bool) {
	e, ok := find(a.stale, hasStatus(Failed))
	if !ok {
		if e, ok = find(a.stale, func(e Evidence) bool { return !isAudit(e) }); !ok {
			return Assessment{}, false
		}
	}
	result := Assessment{Reason: describe(e) + " " + string(e.Status) + " before the files changed", Next: a.recheck(e)}
	again, tried := find(a.current, func(later Evidence) bool { return later.Kind == e.Kind && later.Scope.isWhole() })
	switch {
	case tried && again.Status == Skipped:
		result.Reason, result.Next = describe(e)+" failed, and now runs nothing, which proves nothing; bring back what it ran", a.edit()
	case tried && again.Status == Unavailable:
		result.Reason = describe(e) + " failed, and cannot be run again: " + again.Note
	case e.Revision != a.Revision:
		result.Reason = describe(e) + " " + string(e.Status) + " before the goal was revised"
	case !e.isSteady():
		result.Reason = fmt.Sprintf("files changed while %s ran (%s); if it writes them itself, list them in .gitignore or .tenonignore",
			describe(e), strings.Join(e.Touched[:min(3, len(e.Touched))], ", "))
	}
	return result, true
}

// standIns are the checks that vouch for a project without tests.
var standIns = []string{"build", "typecheck", "lint"}

// missingProof asks for a pass that takes in the changed files: of the tests or,
// where there prove to be none, of a stand-in.
func (a *assessor) missingProof() (Assessment, bool) {
	proves := func(kinds ...string) bool {
		return slices.ContainsFunc(a.current, func(e Evidence) bool {
			return e.Status == Passed && slices.Contains(kinds, e.Kind) && (e.Scope.isWhole() || e.Scope.HoldsAll(a.changed))
		})
	}
	whole := func(kind string) (Evidence, bool) {
		return find(a.current, func(e Evidence) bool { return e.Kind == kind && e.Scope.isWhole() })
	}
	tests, tried := whole(testKind)
	switch {
	case proves(testKind), tests.Status == Skipped && proves(standIns...):
		return Assessment{}, false
	case !tried:
		return Assessment{Reason: "no passing test run takes in the changed files", Next: a.call("check", "checks", []string{testKind})}, true
	case tests.Status == Unavailable:
		return Assessment{Reason: "the tests cannot be run: " + cmp.Or(tests.Note, "a program is missing"), Next: a.call("check", "checks", []string{testKind})}, true
	}
	untried := slices.DeleteFunc(slices.Clone(standIns), func(kind string) bool { _, tried := whole(kind); return tried })
	if len(untried) > 0 {
		return Assessment{Reason: "no test ran, which proves nothing", Next: a.call("check", "checks", untried)}, true
	}
	return Assessment{Reason: "no check has anything to run, which proves nothing; add a test", Next: a.edit()}, true
}

func (t *Task) unaccepted(audit Evidence) []Problem {
	return slices.DeleteFunc(slices.Clone(audit.Problems), func(p Problem) bool { return t.Accepted[p.Fingerprint] != "" })
}

// recheck runs the same scope again. If part of that is gone, has run nothing or is
// too long to name, it runs everything.
func (a *assessor) recheck(e Evidence) *failure.Action {
	const mostTargets = 30
	next, scope := a.call("check", "checks", []string{e.Kind}), e.Scope
	_, ranNothing := find(a.current, func(later Evidence) bool {
		return later.Kind == e.Kind && !later.isConclusive() && later.Scope.covers(scope)
	})
	if !ranNothing && len(scope.Targets) <= mostTargets && !slices.ContainsFunc(scope.Targets, func(t string) bool { return !a.now.has(t) }) {
		for _, target := range scope.Targets {
			key := "targets"
			if strings.Contains(target, "::") {
				key = "tests"
			}
			list, _ := next.Args[key].([]string)
			next.Args[key] = append(list, target)
		}
	}
	if scope.Timeout > 0 {
		next.Args["timeout"] = scope.Timeout
	}
	if scope.InheritEnv {
		next.Args["inherit_env"] = true
	}
	if len(scope.Env) > 0 {
		next.Fill = []string{"env"}
	}
	return next
}

func (a *assessor) edit() *failure.Action {
	next := a.call("edit")
	next.Fill = []string{"edits"}
	return next
}

// call is a call for this task. The pairs are further names and values.
func (a *assessor) call(tool string, pairs ...any) *failure.Action {
	args := map[string]any{"task": a.ID}
	for pair := range slices.Chunk(pairs, 2) {
		args[pair[0].(string)] = pair[1]
	}
	return &failure.Action{Tool: tool, Args: args}
}

func describe(e Evidence) string {
	if targets := e.Scope.Targets; len(targets) > 1 {
		return fmt.Sprintf("the %s check of %s and %d more", e.Kind, targets[0], len(targets)-1)
	} else if len(targets) == 1 {
		return fmt.Sprintf("the %s check of %s", e.Kind, targets[0])
	}
	return "the " + e.Kind + " check"
}

func isAudit(e Evidence) bool { return e.Kind == auditKind }

func hasStatus(status Status) func(Evidence) bool {
	return func(e Evidence) bool { return e.Status == status }
}

func find[T any](items []T, wanted func(T) bool) (item T, found bool) {
	if i := slices.IndexFunc(items, wanted); i >= 0 {
		return items[i], true
	}
	return item, false
}
