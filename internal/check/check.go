// Package check proves a change with the project's own tools: it works out their
// commands, runs them, and reads their reports. It installs and downloads nothing.
package check

import (
	"slices"
	"strings"
	"time"

	"tenon/internal/config"
	"tenon/internal/process"
	"tenon/internal/workspace"
)

// Kind is what a check establishes.
type Kind string

// The kinds. Format only reports.
const (
	Test      Kind = "test"
	Lint      Kind = "lint"
	Typecheck Kind = "typecheck"
	Build     Kind = "build"
	Format    Kind = "format"
)

// Status is a verdict. Its values are part of the tools' replies.
type Status string

// The statuses. Only Passed is evidence that the code is good.
const (
	Passed Status = "passed"
	Failed Status = "failed"
	// Skipped says that there was nothing to run, or that no test ran.
	Skipped Status = "skipped"
	// Unavailable says that a tool is missing, or that its verdict is unknown.
	Unavailable Status = "unavailable"
)

// Checker checks one root.
type Checker struct {
	Root *workspace.Root
	// Files lists the root, sorted.
	Files []string
	// Overrides are the commands that the project's settings give.
	Overrides []config.CheckCommand
	Env       process.Env
	// Timeout bounds each command.
	Timeout time.Duration
	// Mask hides secrets in what is kept of the output, before that is cut.
	Mask func(string) string
}

// Part is a file or folder to check, by its root-relative path.
type Part struct {
	Path string
	// Tests, if set, are the only tests there to run, named as their runner does.
	Tests []string
}

// TestNames returns what a runner calls the test that a file declares under a
// selector, or nil if that is not known.
func TestNames(file, selector string) []string {
	switch {
	case strings.HasSuffix(file, "_test.go") && goTestName().MatchString(selector) && !strings.Contains(selector, "."):
		return []string{selector}
	case strings.HasSuffix(file, ".py") && !strings.Contains(selector, "@"):
		return []string{strings.ReplaceAll(selector, ".", "::")}
	}
	return nil
}

// Scope is what to check. A runner that cannot narrow its work so far does more.
type Scope struct {
	// Summary says for people what the scope is, and why.
	Summary string
	Parts   []Part
	// Affected is set for a scope that follows from changes. It holds the code that
	// they bear on, while Parts holds only its tests.
	Affected []Part
	// Changed holds the changed files themselves: a change cannot spoil another's format.
	Changed []Part

	// filtered says that a variable leaves tests out.
	filtered bool
}

func (s Scope) partsFor(kind Kind) []Part {
	switch {
	case kind == Format && s.Changed != nil:
		return s.Changed
	case kind != Test && s.Affected != nil:
		return s.Affected
	}
	return s.Parts
}

// namedTests counts the tests that the caller named.
func (s Scope) namedTests() int {
	if s.Affected != nil {
		return 0
	}
	var named []string
	for _, part := range s.Parts {
		for _, test := range part.Tests {
			named = append(named, rerun(part.Path, test))
		}
	}
	return len(distinct(named))
}

// Everything is the scope of the whole root.
func Everything() Scope { return Scope{Summary: "everything", Parts: []Part{{Path: "."}}} }

// Result is the outcome of a plan.
type Result struct {
	Status Status `json:"status"`
	Scope  string `json:"scope"`
	// Whole says that nothing was left out of the scope.
	Whole    bool      `json:"whole"`
	Tests    Counts    `json:"tests,omitzero"`
	Steps    []Step    `json:"commands"`
	Failures []Failure `json:"-"`
}

// Counts count tests. A test that has subtests counts as those.
type Counts struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
}

// Step is one command and, once it has run, its outcome.
type Step struct {
	Check Kind   `json:"check"`
	Dir   string `json:"dir,omitempty"`
	process.Command
	Status Status `json:"status,omitempty"`
	// Reason explains a status that the failures do not.
	Reason  string  `json:"reason,omitempty"`
	Tests   Counts  `json:"tests,omitzero"`
	Seconds float64 `json:"seconds,omitempty"`
	// Artifact is for the caller, who may store Output there.
	Artifact string `json:"output,omitempty"`
	// Output is what a step that did not pass printed.
	Output string `json:"-"`
}

// Failure is a failed test, or a tool's complaint. File is "" if it names no place in the root.
type Failure struct {
	Check   Kind   `json:"check"`
	Test    string `json:"test,omitempty"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	// Source is the lines around Line, each after its number.
	Source string `json:"source,omitempty"`
	// Rerun is "PATH::NAME", which selects this test again.
	Rerun string `json:"rerun,omitempty"`
}

// verdict is Passed only if every kind was shown to pass, and no step failed or could not run.
func verdict(kinds []Kind, steps []Step) Status {
	for _, status := range []Status{Failed, Unavailable} {
		if slices.ContainsFunc(steps, func(s Step) bool { return s.Status == status }) {
			return status
		}
	}
	for _, kind := range kinds {
		if !slices.ContainsFunc(steps, func(s Step) bool { return s.Check == kind && s.Status == Passed }) {
			return Skipped
		}
	}
	return Passed
}
