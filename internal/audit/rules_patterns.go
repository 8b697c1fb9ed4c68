package audit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tenon/internal/audit/code"
	"tenon/internal/failure"
	"tenon/internal/lang"
	"tenon/internal/search/structural"
)

var patternRules = []*Rule{
	{
		ID: "no-bare-except", Checks: in(Patterns), Severity: Medium, needs: []string{"bare_handlers"}, code: findBareHandlers,
		Reason: "A handler that names no exception, and does not raise it again, also stops interrupts and exits.",
		Fix:    "Name the exceptions that it is for.",
	},
	{
		ID: "no-debugger", Checks: in(Patterns), Severity: Medium, needs: []string{"debugger"}, code: findDebuggers,
		Reason: "A breakpoint or debugging aid was left in the code.",
		Fix:    "Remove it.",
	},
}

func findBareHandlers(p *pass) {
	v := p.view()
	for _, handler := range v.All(code.Handler) {
		if v.Has("bare_handlers") && !v.Operand(handler, 1).Exists() && !throwsWithin(v, handler) {
			p.report(handler, "this handler catches everything")
		}
	}
}

func findDebuggers(p *pass) {
	v := p.view()
	for _, n := range v.All(code.Debugger) {
		p.report(n, "a debugger statement")
	}
	for _, c := range v.Calls {
		if v.Is("debugger", c) {
			p.report(c.At, "a call of %s", c.Name)
		}
	}
}

// projectRule is an entry of a policy's "rules".
type projectRule struct {
	ID         string    `json:"id"`
	Type       string    `json:"type"`
	Severity   string    `json:"severity"`
	Message    string    `json:"message"`
	Suggestion string    `json:"suggestion"`
	Files      oneOrMore `json:"files"`
	Banned     oneOrMore `json:"banned"`
	Pattern    string    `json:"pattern"`
	Wrapper    string    `json:"wrapper"`
	Decorator  string    `json:"decorator"`
	Match      struct {
		FunctionPrefix string `json:"function_prefix"`
	} `json:"match"`
}

var severityWords = map[string]Severity{
	"": Medium, "critical": High, "high": High, "error": High, "medium": Medium, "warning": Medium, "warn": Medium, "low": Low, "info": Low, "note": Low,
}

func (p *policy) addRule(entry []byte) error {
	var written projectRule
	if err := json.Unmarshal(entry, &written); err != nil {
		return err
	}
	severity, known := severityWords[strings.ToLower(written.Severity)]
	find, err := written.finder()
	switch {
	case written.ID == "":
		return errors.New("a rule needs an id")
	case !known:
		return fmt.Errorf("rule %s: severity must be high, medium or low", written.ID)
	case err != nil:
		return fmt.Errorf("rule %s: %w", written.ID, err)
	}
	p.rules = append(p.rules, &Rule{
		ID: written.ID, Checks: in(Patterns), Severity: severity, InTests: true,
		Reason: cmp.Or(clip(written.Message, 300), "A rule of this project."), Fix: clip(written.Suggestion, 300),
		code: func(pass *pass) {
			if !p.covers(written.Files, pass.file.Path) {
				return
			}
			first := len(pass.findings)
			find(pass)
			for _, f := range pass.findings[first:] {
				f.Message = cmp.Or(clip(written.Message, 300), f.Message)
			}
		},
	})
	return nil
}

func (r *projectRule) finder() (func(*pass), error) {
	switch r.Type {
	case "call_banned", "call_required_wrapper":
		if len(r.Banned) == 0 || r.Type == "call_required_wrapper" && r.Wrapper == "" {
			return nil, errors.New(`it needs "banned", and call_required_wrapper needs "wrapper" too`)
		}
		return r.findBannedCalls, nil
	case "decorator_required":
		if r.Decorator == "" {
			return nil, errors.New(`it needs "decorator"`)
		}
		return r.undecoratedFinder(), nil
	case "pattern":
		if strings.TrimSpace(r.Pattern) == "" {
			return nil, errors.New(`it needs "pattern"`)
		}
		return r.shapeFinder(), nil
	case "except_bare":
		return findBareHandlers, nil
	}
	return nil, fmt.Errorf("unknown type %q; use call_banned, call_required_wrapper, decorator_required, except_bare or pattern", r.Type)
}

func (r *projectRule) findBannedCalls(p *pass) {
	v := p.view()
	for _, c := range v.Calls {
		banned := slices.IndexFunc(r.Banned, func(name string) bool {
			name = strings.ReplaceAll(name, "::", ".")
			if !strings.HasSuffix(name, c.Name) && c.Receiver.Exists() {
				return false
			}
			written := strings.ReplaceAll(c.Written(), "::", ".")
			return name == written || strings.Contains(name, ".") && strings.HasSuffix(written, "."+strings.TrimPrefix(name, "*.")) || name == v.Path(c)
		})
		if banned < 0 {
			continue
		}
		if r.Type == "call_banned" {
			p.report(c.At, "%s is banned here", r.Banned[banned])
		} else if f := p.function(c.Node.Start()); f == nil || !strings.HasSuffix(f.Name, r.Wrapper[strings.LastIndexByte(r.Wrapper, '.')+1:]) {
			p.report(c.At, "%s may be called only through %s", r.Banned[banned], r.Wrapper)
		}
	}
}

// shapeFinder compiles the pattern once for each language in whose files its words occur.
func (r *projectRule) shapeFinder() func(*pass) {
	var mu sync.Mutex
	words, compiled := structural.Words(r.Pattern), map[*lang.Language]*structural.Pattern{}
	compile := func(p *pass) *structural.Pattern {
		mu.Lock()
		defer mu.Unlock()
		pattern, tried := compiled[p.unit.Language]
		if !tried {
			var err error
			if pattern, err = structural.Compile(p.ctx, p.run.snapshot.Parse, p.unit.Language, r.Pattern); failure.Is(err, failure.InvalidInput) {
				p.run.limit("the pattern of rule %s is not valid %s, so it was not applied there", r.ID, p.file.Language)
			} else {
				p.fail(err)
			}
			compiled[p.unit.Language] = pattern
		}
		return pattern
	}
	return func(p *pass) {
		if slices.ContainsFunc(words, func(word string) bool { return !bytes.Contains(p.document.Text, []byte(word)) }) {
			return
		}
		if pattern := compile(p); pattern != nil && p.view().Tree != nil {
			matches, err := pattern.Find(p.ctx, p.view().Tree)
			p.fail(err)
			for _, match := range matches {
				p.reportAt(match.Start, "this matches %s", clip(r.Pattern, 80))
			}
		}
	}
}

func (r *projectRule) undecoratedFinder() func(*pass) {
	mark := regexp.MustCompile(`(?m)^[\w\s]*(?:@\w+\s+)*(?:@|#\[)(?:\w+(?:\.|::))*` + regexp.QuoteMeta(strings.Trim(r.Decorator, "@#[]")) + `\b`)
	return func(p *pass) {
		for i := range p.unit.Symbols {
			s := &p.unit.Symbols[i]
			if p.dialect.Has("decorators") && s.Kind.IsCallable() && strings.HasPrefix(s.Name, r.Match.FunctionPrefix) && !mark.Match(p.header(s)) {
				p.reportSymbol(i, "%s lacks the decorator %s", s.Name, r.Decorator)
			}
		}
	}
}
