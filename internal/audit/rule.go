package audit

import (
	"context"
	"slices"
	"strings"
	"sync"

	"tenon/internal/audit/code"
	"tenon/internal/lang"
	"tenon/internal/languages"
)

// Severity says how much a finding matters.
type Severity string

// The severities.
const (
	High   Severity = "high"
	Medium Severity = "medium"
	Low    Severity = "low"
)

func (s Severity) rank() int { return slices.Index([]Severity{Low, Medium, High}, s) }

// AtLeast reports whether s is as severe as threshold.
func (s Severity) AtLeast(threshold Severity) bool { return s.rank() >= threshold.rank() }

// Rule is one kind of fault.
type Rule struct {
	ID string
	// Aliases are other ids by which it can be suppressed or replaced.
	Aliases []string
	Checks  []Check
	// Severity is the usual one; a finding may have another.
	Severity    Severity
	Reason, Fix string
	// Bounds says why it leaves out a language or a case in which it would be expected.
	Bounds string
	// InTests makes it apply to test code too.
	InTests bool

	// tableless makes it apply to languages without a dialect too.
	tableless bool
	// needs lists entries of which a dialect must have one, if the rule needs any.
	needs []string
	// supports, if set, says whether a language offers what the rule relies on.
	supports func(*lang.Language) bool
	// A rule has one of these. text sees every file, code those that were parsed,
	// and whole is for a rule under which a change to one file bears on others.
	text, code func(*pass)
	whole      func(context.Context, *run, *Rule) error
}

// Rules returns the built-in rules.
var Rules = sync.OnceValue(func() []*Rule {
	return slices.Concat(injectionRules, secretRules, webRules, reviewRules, patternRules, namingRules, exceptionRules,
		configRules, dependencyRules, importRules, deadCodeRules, mockRules, sourceRules)
})

// ReadsAnyText reports whether the rule also applies to files that are not code.
func (r *Rule) ReadsAnyText() bool { return r.text != nil }

// NeedsTable reports whether the rule applies only to languages that have a dialect.
func (r *Rule) NeedsTable() bool { return r.text == nil && !r.tableless }

// Languages returns those with a dialect in which the rule can fire.
func (r *Rule) Languages() (names []string) {
	for _, d := range code.Dialects() {
		for _, name := range d.Languages {
			if r.speaks(name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (r *Rule) speaks(name string) bool {
	d, language := code.DialectOf(name), languages.Named(name)
	if language == nil || d == nil && !r.tableless {
		return false
	}
	return (r.needs == nil || slices.ContainsFunc(r.needs, d.Has)) && (r.supports == nil || r.supports(language))
}

// answersTo reports whether id names the rule or one of its checks.
func (r *Rule) answersTo(id string) bool {
	same := func(own string) bool { return strings.EqualFold(own, strings.ReplaceAll(id, "_", "-")) }
	return id == r.ID || same(r.ID) || slices.ContainsFunc(r.Aliases, same) || slices.Contains(r.Checks, Check(id))
}

func in(checks ...Check) []Check { return checks }
