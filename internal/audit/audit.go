// Package audit finds what is wrong with code: one engine, and rules that read
// syntax trees, bindings and the import graph. It changes nothing.
package audit

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
)

// Check names a group of rules.
type Check string

// The checks.
const (
	Security     Check = "security"
	Review       Check = "review"
	Quality      Check = "quality"
	Patterns     Check = "patterns"
	Naming       Check = "naming"
	Exceptions   Check = "exceptions"
	Config       Check = "config"
	Dependencies Check = "dependencies"
	Imports      Check = "imports"
	DeadCode     Check = "dead_code"
	Mocks        Check = "mocks"
	Todos        Check = "todos"
	Syntax       Check = "syntax"
)

// DefaultChecks run when a request names none.
var DefaultChecks = []Check{Security, Patterns, Syntax}

// Checks returns every check that has rules.
func Checks() []Check {
	all := []Check{Security, Review, Quality, Patterns, Naming, Exceptions, Config, Dependencies, Imports, DeadCode, Mocks, Todos, Syntax}
	return slices.DeleteFunc(all, func(c Check) bool {
		return !slices.ContainsFunc(Rules(), func(r *Rule) bool { return slices.Contains(r.Checks, c) })
	})
}

// Request says what to audit. Its zero value is the default checks on everything.
type Request struct {
	Checks []Check
	// Paths are root-relative files and folders. Unsaved code is a file of an overlay.
	Paths []string
	// Within, if not empty, keeps the findings in those bytes of the one file in Paths.
	Within facts.Span
	// Since, if set, keeps the findings that an earlier state lacks.
	Since *Earlier
}

// Earlier is a state of the workspace, as the changes that bring it back.
type Earlier struct{ Changes []index.Change }

// Report is the result of an audit.
type Report struct {
	Checks []Check
	// Rules are those that applied to at least one file.
	Rules []*Rule
	// Files counts the files read, and Parsed those of them that were parsed.
	Files, Parsed int
	// Findings and Suppressed are ordered by severity, file and line.
	Findings, Suppressed []Finding
	// Known counts the findings that were there in the earlier state too.
	Known int
	// Scores are those of the quality check, worst first.
	Scores []Score
	// Limits say what was not covered.
	Limits []string
}

// Run audits a complete snapshot.
func Run(ctx context.Context, s *index.Snapshot, request Request) (*Report, error) {
	known := Checks()
	for _, check := range request.Checks {
		if !slices.Contains(known, check) {
			return nil, failure.New(failure.InvalidInput, "there is no check %q", check)
		}
	}
	if len(request.Checks) == 0 {
		request.Checks = DefaultChecks
	}
	request.Checks = slices.DeleteFunc(known, func(c Check) bool { return !slices.Contains(request.Checks, c) })
	if len(request.Paths) == 0 {
		request.Paths = []string{"."}
	}
	policies := &policies{snapshot: s}
	now := newRun(s, request, policies)
	if err := now.execute(ctx); err != nil {
		return nil, err
	}
	report := now.summary()
	findings := now.findings
	if request.Since != nil && len(findings) > 0 {
		before, err := s.Overlay(ctx, request.Since.Changes)
		if err != nil {
			return nil, err
		}
		then := newRun(before, request, policies)
		if err := then.execute(ctx); err != nil {
			return nil, err
		}
		findings = added(then.findings, findings, s)
		report.Known = len(now.findings) - len(findings)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.Severity.rank(), a.Severity.rank()) })
	for _, f := range findings {
		switch {
		case !request.Within.Empty() && !request.Within.Holds(f.offset):
		case f.Suppression != nil:
			report.Suppressed = append(report.Suppressed, f)
		default:
			report.Findings = append(report.Findings, f)
		}
	}
	return report, nil
}

// added returns the findings of now that have no counterpart in before. Those of
// a file that is gone may have moved to any other.
func added(before, now []Finding, s *index.Snapshot) []Finding {
	stayed, moved := map[string]bool{}, map[string]int{}
	for _, f := range before {
		if stayed[f.Fingerprint] = true; s.File(f.File) == nil {
			moved[f.identity]++
		}
	}
	return slices.DeleteFunc(slices.Clone(now), func(f Finding) bool {
		if stayed[f.Fingerprint] {
			return true
		}
		moved[f.identity]--
		return moved[f.identity] >= 0
	})
}

// under reports whether file is root or lies in it.
func under(root, file string) bool {
	return root == "." || file == root || strings.HasPrefix(file, root+"/")
}
