package audit_test

import (
	"slices"
	"strings"
	"testing"

	"tenon/internal/audit"
	"tenon/internal/audit/code"
	"tenon/internal/index/indextest"
)

func withoutTable(t *testing.T, language string) {
	all := code.Dialects
	t.Cleanup(func() { code.Dialects = all })
	rest := slices.DeleteFunc(slices.Clone(all()), func(d *code.Dialect) bool { return slices.Contains(d.Languages, language) })
	code.Dialects = func() []*code.Dialect { return rest }
}

func TestALanguageWithoutATableGetsOnlyTheRulesThatNeedNone(t *testing.T) {
	withoutTable(t, "python")
	s := indextest.Snapshot(t, `
-- a.py --
import os  # TODO: drop
url = "postgres://app:hunter22x@db/app"
other = "postgres://app:hunter23x@db/app tenon-ignore "
def _unused(x):
    eval(x)
def helper():
`+strings.Repeat("    x = 1\n", 51)+`
-- broken.py --
x = = 1
-- wide.py --
a = "postgres://app:hunter22x@db/app `+strings.Repeat("a ", 5000)+`"
-- p/p.go --
package p
func helper() {}
`)
	report := run(t, s, audit.Request{Checks: audit.Checks()})
	expect(t, report.Findings, "a.py:2 password-hardcode", "wide.py:1 password-hardcode", "a.py:1 todo", "a.py:6 long-function")
	expect(t, report.Suppressed, "a.py:3 password-hardcode")
	if !slices.Contains(report.Limits, "only the rules for text, comments, syntax and size read python") {
		t.Errorf("limits: %q", report.Limits)
	}
	expect(t, run(t, s, audit.Request{Paths: []string{"broken.py"}}).Findings, "broken.py:1 syntax-error")
}

func TestNoRuleThatNeedsATableFiresWithoutOne(t *testing.T) {
	withoutTable(t, "python")
	for name, f := range readFixtures(t) {
		for _, found := range run(t, indextest.Snapshot(t, f.files), audit.Request{Checks: f.checks}).Findings {
			isFree := func(r *audit.Rule) bool { return r.ID == found.Rule && !r.NeedsTable() }
			if strings.HasSuffix(found.File, ".py") && !slices.ContainsFunc(audit.Rules(), isFree) {
				t.Errorf("%s: %s:%d %s", name, found.File, found.Line, found.Rule)
			}
		}
	}
}
