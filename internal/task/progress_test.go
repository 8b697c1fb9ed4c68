package task

import (
	"fmt"
	"testing"
)

func TestWhatComesNext(t *testing.T) {
	ran := func(kind string, status Status, targets ...string) Evidence {
		return Evidence{Kind: kind, Status: status, Scope: Scope{Targets: targets}, Revision: 1, Before: after.Stamp(), After: after.Stamp()}
	}
	earlier := func(e Evidence) Evidence { e.Before, e.After = before.Stamp(), before.Stamp(); return e }
	audited, noTests := ran(auditKind, Passed), ran("test", Skipped)
	withEnv := earlier(ran("test", Failed, "a.go::TestA"))
	withEnv.Scope.Env, withEnv.Scope.Timeout = []string{"DB"}, 9
	for name, c := range map[string]struct {
		route    Route
		change   string
		evidence []Evidence
		want     string
	}{
		"a change needs review":     {Change, "needs_review", []Evidence{ran("test", Passed), audited}, "indeterminate &{history map[action:resolve change:c] [keep]}"},
		"a change is being written": {Change, "pending", []Evidence{ran("test", Passed), audited}, "in_flight &{task map[action:status task:k] []}"},
		"lint alone":                {Change, "applied", []Evidence{ran("lint", Passed), audited}, "partial &{check map[checks:[test] task:k] []}"},
		"a pass elsewhere":          {Change, "applied", []Evidence{ran("test", Passed, "b"), audited}, "partial &{check map[checks:[test] task:k] []}"},
		"no runner":                 {Change, "applied", []Evidence{ran("test", Unavailable), ran("build", Passed), audited}, "partial &{check map[checks:[test] task:k] []}"},
		"no tests":                  {Change, "applied", []Evidence{noTests, audited}, "partial &{check map[checks:[build typecheck lint] task:k] []}"},
		"no tests, but a build":     {Change, "applied", []Evidence{noTests, ran("build", Passed), audited}, "done <nil>"},
		"nothing to run":            {Change, "applied", []Evidence{noTests, ran("build", Skipped), ran("typecheck", Unavailable), ran("lint", Skipped), audited}, "partial &{edit map[task:k] [edits]}"},
		"failing tests were cut":    {Change, "applied", []Evidence{earlier(ran("test", Failed)), noTests, ran("build", Passed), audited}, "stale &{edit map[task:k] [edits]}"},
		"the same scope again":      {Change, "applied", []Evidence{withEnv}, "stale &{check map[checks:[test] task:k tests:[a.go::TestA] timeout:9] [env]}"},
		"the scope is gone":         {Change, "applied", []Evidence{earlier(ran("test", Failed, "old"))}, "stale &{check map[checks:[test] task:k] []}"},
		"a diagnosis starts":        {Diagnose, "", nil, "open &{check map[checks:[test] task:k] []}"},
		"a diagnosis ends":          {Diagnose, "", []Evidence{ran("test", Failed)}, "terminal <nil>"},
	} {
		a := Assess(&Task{ID: "k", Plan: Plan{Route: c.route}, Revision: 1, Base: before, Operations: []Operation{{Change: "c", Status: c.change}}, Evidence: c.evidence}, after)
		if got := fmt.Sprint(a.Progress, " ", a.Next); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
