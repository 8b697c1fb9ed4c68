// Package task keeps work across lost contexts, and decides when it is done.
//
// Only facts are stored: the goal, what was done, and evidence stamped with the
// files that it saw. Progress and the next action are derived by [Assess].
package task

import (
	"slices"
	"time"
)

// Route is the kind of work. The values are stored.
type Route string

// The routes.
const (
	Change     Route = "change"
	Review     Route = "review"
	Diagnose   Route = "diagnose"
	Understand Route = "understand"
)

// Plan is what a revision of a task sets out to do.
type Plan struct {
	Goal   string
	Route  Route
	Steps  []string
	Places []Place
}

// Task is everything that is stored of one task. Its lists are oldest first.
type Task struct {
	ID string
	Plan
	// Revision rises whenever the plan changes.
	Revision  int
	Cancelled bool
	Profile   Profile
	// Base is the workspace when the task was opened, and Commit git's HEAD then, if any.
	Base    Files
	Commit  string
	Expires time.Time

	Operations []Operation
	Evidence   []Evidence
	// Accepted maps the fingerprints of accepted findings to the reasons.
	Accepted map[string]string
	// Verdicts holds the latest verdict on each step of this revision, by its number from 1.
	Verdicts map[int]Verdict
}

// Operation is a read, or a change in the journal, that was made for a task.
type Operation struct {
	// Kind is "read" or the journal's kind of change.
	Kind string `json:"kind"`
	// Change and Status are the journal's; a read has neither.
	Change   string `json:"change,omitempty"`
	Status   string `json:"status,omitempty"`
	Summary  string `json:"summary"`
	Revision int    `json:"-"`
}

const readKind = "read"

func (t *Task) hasRead() bool {
	return slices.ContainsFunc(t.Operations, func(o Operation) bool { return o.Kind == readKind && o.Revision == t.Revision })
}
