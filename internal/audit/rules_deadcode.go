package audit

import (
	"bytes"
	"context"
	"path"
	"slices"
	"sync"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/lazy"
)

var deadCodeRules = []*Rule{
	{
		ID: "unused-symbol", Aliases: []string{"unused-function", "unused-guard"}, Checks: in(DeadCode), Severity: Low, needs: []string{"entry_name"}, whole: findDeadSymbols,
		Reason: "Nothing live names a private function, type or value: no code, string, comment, script, configuration or document. A function whose name says that it checks something is medium, since its call may have been forgotten.",
		Fix:    "Delete it, and then the imports that only it needed.",
	},
	{
		ID: "orphan-file", Checks: in(DeadCode), Severity: Low, needs: []string{"file_modules"}, whole: findOrphans,
		Reason: "Nothing imports or names a file, although most of those beside it are imported and it is no entry point.",
		Fix:    "Delete it, unless a tool loads it by convention.",
	},
}

// candidate is a symbol that is dead unless something live names it.
type candidate struct {
	file   *index.File
	symbol int
	span   facts.Span
	name   facts.Span
	// named are the candidates that its code names.
	named  []*candidate
	member bool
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
			c.alive, queue = true, append(queue, c.named...)
		}
	}
	files := slices.DeleteFunc(slices.Clone(r.scope), func(f *index.File) bool {
		return !slices.ContainsFunc(l.byFile[f], func(c *candidate) bool { return !c.alive })
	})
	return r.eachCode(ctx, files, rule, l.report)
}

func (l *liveness) addCandidates(p *pass) {
	d, content := p.dialect, p.document.Text
	if p.file.Status != index.Parsed || d.Matches("reflection", content) || d.Matches("declarations_file", []byte(p.file.Path)) || d.Has("module") && !d.Matches("module", content) {
		return
	}
	closed := d.Has("programs_export_nothing") && d.Matches("program", content) && !p.isPublished() && !p.isPlugin() || d.Matches("private_file", []byte(p.file.Path))
	var found []*candidate
	for i := range p.unit.Symbols {
		if s := &p.unit.Symbols[i]; p.mayBeDead(i, closed) {
			found = append(found, &candidate{file: p.file, symbol: i, span: s.Range, name: s.NameSpan, member: s.Parent != facts.NoSymbol || s.Qualifier != ""})
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.byFile[p.file] = found
	for _, c := range found {
		name := string(bytes.TrimPrefix(p.textOf(c.name), []byte("#")))
		l.byName[name] = append(l.byName[name], c)
	}
}

// isPlugin reports whether the source is of a program that has no main function, and so is loaded by another.
func (s *source) isPlugin() bool {
	return slices.ContainsFunc(s.dialect.Words["main_function"], func(name string) bool {
		return !slices.ContainsFunc(s.run.snapshot.Declaring(name), func(f *index.File) bool { return path.Dir(f.Path) == path.Dir(s.file.Path) })
	})
}

var plainName = lazy.Regexp(`^#?\w+$`)

// mayBeDead reports whether symbol i could be deleted, were it not named anywhere.
// In a closed file, nothing outside the workspace can use even what is exported.
func (s *source) mayBeDead(i int, closed bool) bool {
	symbols := s.unit.Symbols
	listed := &symbols[i]
	own := lang.Symbol{Unit: s.unit, ID: listed.Decl}
	shared := i > 0 && symbols[i-1].Range == listed.Range || i+1 < len(symbols) && symbols[i+1].Range == listed.Range
	switch body := s.textOf(listed.Body); {
	case listed.Kind != facts.Function && listed.Kind != facts.Method && listed.Kind != facts.Constant && listed.Kind != facts.Variable && !listed.Kind.IsType(),
		own.Has(facts.Local | facts.Test | facts.Abstract | facts.Implied), shared, !plainName().MatchString(listed.Name), string(s.textOf(listed.NameSpan)) != listed.Name,
		own.Has(facts.Exported) && (!closed || own.IsMember()),
		s.dialect.Matches("entry_name", []byte(listed.Name)), s.dialect.Matches("marked", s.header(listed)), s.isTestCode(listed.NameSpan.Start),
		s.dialect.Matches("named_expression", s.document.Text[max(listed.NameSpan.Start, 200)-200:listed.NameSpan.Start]):
		return false
	case listed.Kind.IsData() && (len(body) == 0 || bytes.ContainsAny(body, "(=") || s.dialect.Matches("positional", body) || own.IsMember()):
		return false // it may do something, or give its neighbours their values
	case own.IsMember():
		return (own.Has(facts.Private) || s.dialect.Has("private_by_name")) && !s.mayOverride(own) && own.Parent().Kind() != facts.Interface && own.Parent().Kind() != facts.Trait
	case listed.Parent != facts.NoSymbol:
		parent := &symbols[listed.Parent]
		return parent.Kind.IsContainer() && !s.dialect.Matches("marked", s.header(parent))
	}
	return true
}

// eachWord visits the runs of letters, digits and underscores.
func eachWord(content []byte, visit func(word []byte, offset uint32)) {
	start := 0
	for i := 0; i <= len(content); i++ {
		if i < len(content) && (content[i] == '_' || content[i]-'0' < 10 || content[i]|0x20-'a' < 26) {
			continue
		}
		if i > start {
			visit(content[start:i], uint32(start))
		}
		start = i + 1
	}
}

// addMentions links each occurrence of a candidate's name to the candidate around it, or else to the roots.
func (l *liveness) addMentions(s *source) {
	own := l.byFile[s.file]
	var bound map[uint32]lang.Site
	eachWord(s.document.Text, func(word []byte, offset uint32) {
		namesakes := l.byName[string(word)]
		if namesakes == nil {
			return
		}
		var around *candidate
		for _, c := range own {
			if c.span.Holds(offset) {
				around = c
			}
		}
		if bound == nil && s.dialect != nil {
			bound = s.usesByOffset()
		}
		for _, c := range namesakes {
			if c == around || s.rulesOut(c, bound[offset], offset) {
				continue
			}
			l.mu.Lock()
			if c.mentioned = true; around == nil {
				l.roots = append(l.roots, c)
			} else if !slices.Contains(around.named, c) {
				around.named = append(around.named, c)
			}
			l.mu.Unlock()
		}
	})
}

func (s *source) usesByOffset() map[uint32]lang.Site {
	uses := map[uint32]lang.Site{}
	for id := range s.unit.Exprs {
		if e := &s.unit.Exprs[id]; e.IsUse() {
			uses[e.At] = s.unit.Site(facts.ExprID(id))
		}
	}
	return uses
}

// rulesOut reports whether a name certainly declares or means a namesake of c. Those in one
// folder may be alternatives for each other, and so may members anywhere. A file without a dialect
// counts as text, since its "symbols" may be keys or headings that name code.
func (s *source) rulesOut(c *candidate, use lang.Site, offset uint32) (ruledOut bool) {
	if s.dialect == nil || c.member || path.Dir(c.file.Path) == path.Dir(s.file.Path) {
		return false
	}
	if use.ID == 0 {
		i := s.unit.Around(offset)
		return i != facts.NoSymbol && s.unit.Symbols[i].NameSpan.Start == offset && !s.unit.Symbols[i].Flags.Has(facts.Forward) && !s.unit.Symbols[i].Body.Empty()
	}
	s.fail(s.program.Ask(s.unit, func(r lang.Resolver) {
		m := r.Eval(use)
		ruledOut = m.Sure && len(m.Symbols) > 0 && !slices.ContainsFunc(m.Symbols, func(meant lang.Symbol) bool { return path.Dir(meant.Unit.Path) == path.Dir(c.file.Path) })
	}))
	return ruledOut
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
		if c.mentioned {
			f.Message += ", except by other dead code"
		}
		if s.Kind.IsCallable() && guardName().MatchString(snakeCase(s.Name)) {
			f.Severity, f.Fix = Medium, "Call it where the check is due, or delete it."
		}
	}
}
