package bash

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

type rules struct {
	lang.Resolver
	byName             map[string][]string // paths
	sources, sourcedBy links
	companies          map[*lang.Unit][]*lang.Unit
	callers            map[*lang.Unit]map[string][]lang.Symbol
}

func newRules(r lang.Resolver) lang.Rules {
	b := &rules{Resolver: r, companies: map[*lang.Unit][]*lang.Unit{}, callers: map[*lang.Unit]map[string][]lang.Symbol{}}
	return lang.Rules{
		Global: b.global, Module: b.module, Evaluate: b.evaluate, Same: b.same, Plausible: plausible,
		Files: func(module *lang.Type) []string { return []string{module.Name} },
	}
}

func (b *rules) evaluate(site lang.Site) (lang.Meaning, bool) {
	if site.Op() != facts.OpName {
		return lang.Meaning{}, false
	}
	m := b.Default(site)
	m.Type = nil // a later definition replaces an earlier one; none overloads another
	switch site.Expr().Space {
	case mentions:
		if !b.mayRun(site.User().X()) || !m.Found() && len(b.Declaring(site.Name())) == 0 {
			return lang.Typed(nil), true
		}
		return m.Doubted(), true
	case variables:
		if inherited := b.callersLocals(site); len(inherited) > 0 && (!m.Found() || !m.Symbols[0].Has(facts.Local)) {
			return lang.Meaning{Symbols: append(inherited, m.Symbols...), Open: m.IsUnknown()}, true
		}
	}
	return m, true
}

// runners are the commands that run what they are given, functions included.
var runners = []string{"bash", "bind", "env", "find", "parallel", "run", "sh", "watch", "xargs"}

// mayRun reports whether a command could run a function that it is given the name
// of. No command stands for an assignment.
func (b *rules) mayRun(command lang.Site) bool {
	isFunction := func(s lang.Symbol) bool { return s.Kind() == facts.Function }
	return command.ID == 0 || slices.Contains(runners, command.Name()) || slices.ContainsFunc(b.Declaring(command.Name()), isFunction)
}

// callersLocals returns the locals that a name may mean because a function of the
// file which declares one calls, directly or not, the function that holds the name.
func (b *rules) callersLocals(site lang.Site) (locals []lang.Symbol) {
	u, name := site.Unit, site.Name()
	if !site.Enclosing().Exists() || !slices.ContainsFunc(u.Named(name), func(id facts.DeclID) bool { return u.Decls[id].Flags.Has(facts.Local) }) {
		return nil
	}
	reached := []lang.Symbol{site.Enclosing()}
	for i := 0; i < len(reached); i++ {
		if own := reached[i].Members(name, variables); i > 0 && len(own) > 0 {
			locals = append(locals, own...)
			continue
		}
		for _, caller := range b.callersIn(u)[reached[i].Name()] {
			if !slices.Contains(reached, caller) {
				reached = append(reached, caller)
			}
		}
	}
	return locals
}

// callersIn returns, by a function's name, the functions of u that mention it.
func (b *rules) callersIn(u *lang.Unit) map[string][]lang.Symbol {
	if b.callers[u] == nil {
		callers := map[string][]lang.Symbol{}
		for id := range u.Exprs {
			if site := u.Site(facts.ExprID(id)); site.Expr().Space&functions != 0 && site.Enclosing().Exists() {
				callers[site.Name()] = append(callers[site.Name()], site.Enclosing())
			}
		}
		b.callers[u] = callers
	}
	return b.callers[u]
}

func (b *rules) global(site lang.Site, name string, space facts.Space) lang.Meaning {
	var found []lang.Symbol
	for _, u := range b.company(site.Unit) {
		found = append(found, u.Declared(facts.FileScope, name, space)...)
	}
	return lang.Meaning{Symbols: found, Sure: len(found) > 0}
}

// same joins the global namesakes of scripts that share a shell, or that each
// share one with a third script which uses the name.
func (b *rules) same(s lang.Symbol) (same []lang.Symbol) {
	if s.Has(facts.Local) {
		return nil
	}
	name, space := s.Name(), s.Decl().Space
	seen := map[*lang.Unit]bool{s.Unit: true}
	for scripts := []*lang.Unit{s.Unit}; len(scripts) > 0; scripts = scripts[1:] {
		same = append(same, scripts[0].Declared(facts.FileScope, name, space)...)
		for _, u := range b.company(scripts[0]) {
			if !seen[u] && b.sharesName(u, name, space) {
				scripts = append(scripts, u)
			}
			seen[u] = true
		}
	}
	return same
}

// sharesName reports whether u declares or uses a global of that name.
func (b *rules) sharesName(u *lang.Unit, name string, space facts.Space) bool {
	index := slices.Index(u.Names, name)
	if index < 0 {
		return false
	}
	for id := range u.Exprs {
		if e := &u.Exprs[id]; int(e.Name) == index && e.Space == space {
			if m := b.Eval(u.Site(facts.ExprID(id))); !m.Found() || !m.Symbols[0].Has(facts.Local) {
				return true
			}
		}
	}
	return len(u.Declared(facts.FileScope, name, space)) > 0
}

// plausible knows that any script may have been sourced before another runs.
func plausible(use lang.Site, target lang.Symbol) bool {
	return !target.Has(facts.Local) && use.Expr().Space.Meets(target.Decl().Space)
}
