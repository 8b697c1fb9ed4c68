package audit

import (
	"context"
	"slices"
	"sync"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lazy"
)

var deadCodeRules = []*Rule{
	{
		ID: "unused-symbol", Aliases: []string{"unused-function", "unused-guard"}, Checks: in(DeadCode), Severity: Low, needs: []string{"entry_name"}, whole: findDeadSymbols,
		Reason: "Nothing live names a private function, type or value: no code, string, directive, script, configuration or document. A function whose name says that it checks something is medium, since its call may have been forgotten.",
		Fix:    "Delete it, and then the imports that only it needed.",
	},
	{
		ID: "orphan-file", Checks: in(DeadCode), Severity: Low, needs: []string{"file_modules"}, whole: findOrphans,
		Reason: "Nothing imports or names a file, although it is no entry point, and most of those beside it are imported or start the program.",
		Fix:    "Delete it, unless a tool loads it by convention.",
	},
}

// candidate is a symbol that is dead unless something live names it.
type candidate struct {
	file   *index.File
	symbol int
	span   facts.Span
	name   facts.Span
	// named are the candidates that its code names, and parts the methods of a type that stand outside it.
	named, parts []*candidate
	member       bool
	// mentioned says that other code than its own names it, be that live or dead.
	alive, mentioned bool
}

// liveness finds which candidates are named, and from where.
type liveness struct {
	mu     sync.Mutex
	byName map[string][]*candidate
	byFile map[*index.File][]*candidate // outer ones first
	roots  []*candidate
}

func findDeadSymbols(ctx context.Context, r *run, rule *Rule) error {
	r.limit("dead_code takes exported and decorated symbols, overrides, and any name that it cannot rule out, to be alive")
	l := &liveness{byName: map[string][]*candidate{}, byFile: map[*index.File][]*candidate{}}
	if err := r.eachCode(ctx, r.scope, rule, l.addCandidates); err != nil || len(l.byName) == 0 {
		return err
	}
	err := r.eachSource(ctx, r.snapshot.Files(), func(s *source) error {
		l.addMentions(s)
		return nil
	})
	for _, f := range r.snapshot.Files() {
		if err == nil && !f.Status.HasFacts() && f.Size > largestText {
			var s *source
			if s, err = r.open(ctx, f, nil, nil); err == nil {
				l.addMentions(s)
			}
		}
	}
	if err != nil {
		return err
	}
	for queue := l.roots; len(queue) > 0; queue = queue[1:] {
		if c := queue[0]; !c.alive {
			c.alive, queue = true, append(append(queue, c.named...), c.parts...)
		}
	}
	files := slices.DeleteFunc(slices.Clone(r.scope), func(f *index.File) bool {
		return !slices.ContainsFunc(l.byFile[f], func(c *candidate) bool { return !c.alive })
	})
	return r.eachCode(ctx, files, rule, l.report)
}

var guardName = lazy.Regexp(`^(?:validate|verify|check|authorize|authenticate|sanitize|ensure|assert|guard|require)_`)

func (l *liveness) report(p *pass) {
	var last *candidate
	for _, c := range l.byFile[p.file] {
		if c.alive || last != nil && last.span.Holds(c.span.Start) {
			continue
		}
		last = c
		s := &p.unit.Symbols[c.symbol]
		f := p.reportSymbol(c.symbol, "the %s %s is never used", s.Kind, s.Name)
		if s.Kind == facts.Impl {
			f.Message = "the type of this block is never used"
		} else if c.mentioned {
			f.Message += ", except by other dead code"
		}
		if s.Kind.IsCallable() && guardName().MatchString(snakeCase(s.Name)) {
			f.Severity, f.Fix = Medium, "Call it where the check is due, or delete it."
		}
	}
}
