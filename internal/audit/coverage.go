package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tenon/internal/audit/code"
	"tenon/internal/index"
)

// summary returns the report but for its findings.
func (r *run) summary() *Report {
	report := &Report{Checks: r.Checks, Scores: r.scores}
	report.Rules = slices.SortedFunc(maps.Keys(r.applied), func(a, b *Rule) int { return strings.Compare(a.ID, b.ID) })
	report.Rules = slices.CompactFunc(report.Rules, func(a, b *Rule) bool { return a.ID == b.ID })
	slices.SortFunc(report.Scores, func(a, b Score) int { return cmp.Or(cmp.Compare(a.Score, b.Score), strings.Compare(a.File, b.File)) })
	for _, f := range r.changed {
		if f.Status.HasFacts() {
			report.Parsed++
		}
		if f.Status.HasFacts() || f.Size <= largestText {
			report.Files++
		}
	}
	r.noteUnparsed()
	r.noteTableless()
	r.noteLeftOut()
	report.Limits = slices.Sorted(slices.Values(r.limits))
	return report
}

func hasTable(f *index.File) bool { return code.DialectOf(f.Language) != nil }

func (r *run) noteUnparsed() {
	var unparsed, partial []string
	for _, f := range r.changed {
		switch {
		case f.Status == index.Partial:
			partial = append(partial, f.Path)
		case !f.Status.HasFacts() && (f.IsCode() || f.Size > largestText):
			unparsed = append(unparsed, f.Path)
		}
	}
	if len(unparsed) > 0 {
		r.limit("too large or not parsed, so their code was not audited: %s", some(unparsed))
	}
	if len(partial) > 0 {
		r.limit("parsed only in part: %s", some(partial))
	}
}

// noteTableless names the languages in scope that most rules cannot read.
func (r *run) noteTableless() {
	names := map[string]bool{}
	for _, f := range r.changed {
		if f.IsCode() && !hasTable(f) {
			names[f.Language] = true
		}
	}
	if len(names) > 0 && slices.ContainsFunc(r.rules, (*Rule).NeedsTable) {
		r.limit("only the rules for text, comments, syntax and size read %s", strings.Join(slices.Sorted(maps.Keys(names)), ", "))
	}
}

func (r *run) noteLeftOut() {
	tests := 0
	for _, f := range r.changed {
		if f.Role == index.Test && hasTable(f) {
			tests++
		}
	}
	if tests > 0 && slices.ContainsFunc(r.rules, func(rule *Rule) bool { return !rule.InTests }) {
		r.limit("test files, which most rules skip: %d", tests)
	}
	if r.leftOut > 0 {
		r.limit("vendored, generated and fixture files left out: %d; name one, or its folder, to audit it", r.leftOut)
	}
}

// some joins the first few of many names.
func some(names []string) string {
	const most = 4
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}
