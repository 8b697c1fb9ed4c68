package task

import (
	"slices"
	"strings"
)

// Status is how a run ended. The values are stored.
type Status string

// The statuses. An audit that ran has Passed, whatever it found.
const (
	Running     Status = "running"
	Passed      Status = "passed"
	Failed      Status = "failed"
	Skipped     Status = "skipped"
	Unavailable Status = "unavailable"
	// Interrupted runs were cancelled, or their process died.
	Interrupted Status = "interrupted"
)

// The kinds of evidence that progress treats specially. The others are those of check.
const (
	testKind  = "test"
	auditKind = "audit"
)

// Evidence is one run of one kind of check, or one audit.
type Evidence struct {
	Kind   string
	Scope  Scope
	Status Status
	// Revision is the task's, and Before and After are the stamps of the files.
	Revision      int
	Before, After string
	// Run names the lock that is held while it runs, and Job the job that runs it.
	Run, Job string
	Outcome
}

// Outcome is what a run did and found. It is stored as JSON, so its keys stay.
type Outcome struct {
	Commands []string `json:"commands,omitempty"`
	// Note says why nothing ran.
	Note string `json:"note,omitempty"`
	// Problems are a check's first failures, or all of an audit's findings that reach the threshold.
	Problems []Problem `json:"problems,omitempty"`
	// Touched are the files that changed while it ran.
	Touched []string `json:"touched,omitempty"`
}

// Problem is a failure or a finding. It is stored as JSON, so its keys stay.
type Problem struct {
	File        string `json:"file"`
	Line        int    `json:"line"`
	Message     string `json:"message"`
	Rule        string `json:"rule,omitempty"`
	Severity    string `json:"severity,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`
}

// Scope is what a run looked at; the zero value is everything. It is stored as
// JSON, so its keys stay.
type Scope struct {
	// Targets are root-relative folders and files, and tests as PATH::NAME.
	Targets []string `json:"targets,omitempty"`
	// Narrowed says that part was left out in a way that Targets cannot tell. Such
	// a run covers no other.
	Narrowed bool `json:"narrowed,omitempty"`
	// Filters names the variables that narrowed it. A repeat goes without them.
	Filters []string `json:"filters,omitempty"`

	// Timeout, InheritEnv and Env are what a repeat needs. Env holds names alone,
	// since values may be secret.
	Timeout    float64  `json:"timeout,omitempty"`
	InheritEnv bool     `json:"inherit_env,omitempty"`
	Env        []string `json:"env,omitempty"`
}

func (s Scope) isWhole() bool { return len(s.Targets) == 0 && !s.Narrowed }

func (s Scope) covers(other Scope) bool {
	return s.isWhole() || len(other.Targets) > 0 && s.HoldsAll(other.Targets)
}

// HoldsAll reports whether each of targets is among those of s, or inside one.
func (s Scope) HoldsAll(targets []string) bool {
	return !s.Narrowed && !slices.ContainsFunc(targets, func(inner string) bool {
		return !slices.ContainsFunc(s.Targets, func(outer string) bool { return holds(outer, inner) })
	})
}

func holds(outer, inner string) bool {
	rest, ok := strings.CutPrefix(inner, outer)
	return ok && (rest == "" || rest[0] == '/' || rest[0] == '#' || strings.HasPrefix(rest, "::"))
}

func (e Evidence) isSteady() bool { return e.Before == e.After }

func (e Evidence) isConclusive() bool { return e.Status == Passed || e.Status == Failed }

// replaces reports whether e makes an earlier run irrelevant. A failure gives way
// only to a run that reached a verdict on files that held still.
func (e Evidence) replaces(earlier Evidence) bool {
	switch {
	case e.Kind != earlier.Kind, !e.Scope.covers(earlier.Scope), e.Status == Running, earlier.Status == Running:
		return false
	case earlier.Status == Failed:
		return e.isConclusive() && e.isSteady()
	case earlier.Status == Interrupted:
		return e.Status != Unavailable
	}
	return true
}

// Standing returns the evidence that nothing later has replaced, oldest first.
func (t *Task) Standing() (standing []Evidence) {
	for i, e := range t.Evidence {
		if !slices.ContainsFunc(t.Evidence[i+1:], func(later Evidence) bool { return later.replaces(e) }) {
			standing = append(standing, e)
		}
	}
	return standing
}

// Staleness says why finished evidence does not describe the goal and the files
// with the given stamp, or returns "".
func (t *Task) Staleness(e Evidence, stamp string) string {
	switch {
	case e.Status == Running || e.Status == Interrupted:
		return ""
	case e.Revision != t.Revision:
		return "goal_change"
	case !e.isSteady() || e.After != stamp:
		return "file_change"
	}
	return ""
}
