package elixir

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/scripting"
)

type rules struct{ lang.Resolver }

func newRules(r lang.Resolver) lang.Rules {
	e := rules{r}
	return lang.Rules{
		Global: e.global, Module: func(site lang.Site) lang.Meaning { return e.named(site.Name()) },
		Evaluate: e.evaluate, Operator: e.operator, Declaration: declaration,
		Same: e.same, Overridden: e.overridden, Implementers: e.implementers, Plausible: plausible,
	}
}

func fullName(module lang.Symbol) string { return module.Unit.Site(module.Decl().Value).Name() }

func declaration(s lang.Symbol) (*lang.Type, bool) {
	if s.Decl().Space != modules {
		return nil, s.Decl().Space&(functions|types) != 0
	}
	return &lang.Type{Form: lang.Module, Symbol: s, Name: fullName(s)}, true
}

// modulesCalled returns the modules whose full names end with the last part of name.
func (e rules) modulesCalled(name string) []lang.Symbol {
	return scripting.Keep(e.Declaring(name[strings.LastIndexByte(name, '.')+1:]), func(s lang.Symbol) bool {
		return s.Decl().Space == modules && !s.Has(implements)
	})
}

// named returns the module with a full name. One that the workspace lacks has no symbol.
func (e rules) named(name string) lang.Meaning {
	name = strings.TrimPrefix(name, "Elixir.")
	found := scripting.Keep(e.modulesCalled(name), func(s lang.Symbol) bool { return fullName(s) == name })
	if len(found) == 0 {
		return lang.Typed(&lang.Type{Form: lang.Module, Name: name})
	}
	m := e.Mean(found...)
	if len(found) > 1 {
		return m.Doubted()
	}
	return m
}

func (e rules) global(_ lang.Site, name string, space facts.Space) lang.Meaning {
	if space&aliases != 0 {
		return e.named(name)
	}
	return lang.Meaning{}
}

func (e rules) operator(site lang.Site) *lang.Type {
	return e.Eval(site.X()).Type.Map(func(module *lang.Type) *lang.Type {
		switch {
		case !module.Is(lang.Module):
			return nil
		case module.Symbol.Exists():
			return lang.NamedType(module.Symbol)
		}
		return lang.OutsideType(module.Name)
	})
}

func (e rules) evaluate(site lang.Site) (m lang.Meaning, ok bool) {
	switch x := site.Expr(); {
	case x.Op == facts.OpCall:
		return lang.Typed(nil), true
	case x.Op != facts.OpName && x.Op != facts.OpMember:
		return m, false
	case x.Space&aliases != 0:
		return e.alias(site), true
	case x.Op == facts.OpMember:
		m = e.remote(site)
	case x.Space&(functions|types) != 0:
		m = e.local(site, arityAt(site))
	default:
		m = e.data(site)
	}
	if site.Expr().Space&guessed != 0 {
		m = scripting.Guess(m)
	}
	return m, true
}

// alias resolves a part of a module's name.
func (e rules) alias(site lang.Site) lang.Meaning {
	var m lang.Meaning
	switch base := e.Eval(site.X()).Type; {
	case site.Op() == facts.OpName:
		m = e.Default(site)
	case base != nil && base.Arms()[0].Is(lang.Module):
		m = e.named(base.Arms()[0].Name + "." + site.Name())
	default:
		return lang.Meaning{}
	}
	switch {
	case site.Expr().Space&guessed != 0 && m.Via.Exists():
		return scripting.Guess(m) // a longer name rests on the alias, though not on its module
	case site.Expr().Space&guessed != 0:
		return lang.Typed(nil)
	case len(m.Symbols) > 0 || m.Via.Exists() || !m.Type.Is(lang.Module) || !site.Expr().IsUse() || site.Expr().Role == facts.AsImport:
		return m
	}
	// A macro may have made an alias, or may put a prefix before the name.
	longer := scripting.Keep(e.modulesCalled(m.Type.Name), func(s lang.Symbol) bool { return strings.HasSuffix(fullName(s), "."+m.Type.Name) })
	if len(longer) > 0 && e.mayAlias(site, m.Type.Name) {
		return e.Mean(longer...).Doubted()
	}
	return m
}

// standardModules are those of Elixir whose names a project's own may end with.
const standardModules = `Access Agent Application Atom Base Code Date DateTime Enum Exception File Float Inspect Integer IO Kernel Keyword
	List Logger Macro Map MapSet Mix Module Node Path Process Range Regex Registry Stream String Supervisor System Task Time Tuple URI`

func (e rules) mayAlias(site lang.Site, name string) bool {
	return !lang.Among(name, standardModules) && (len(directives(site, useDirective)) > 0 || moduleAround(site).Has(quoted))
}

// data resolves a variable or an attribute. A bare name that is neither may be a call.
func (e rules) data(site lang.Site) lang.Meaning {
	m, module := e.Default(site), moduleAround(site)
	if site.Expr().Space&attributes != 0 {
		if own := module.Members(site.Name(), attributes); len(own) > 0 {
			m = e.Mean(own...)
			m.Type = scripting.OneOf(m.Type)
			return m
		}
		return lang.Meaning{Sure: !module.Has(quoted) && len(directives(site, useDirective)) == 0}
	}
	switch {
	case len(m.Symbols) == 0 && site.Expr().Space&guessed != 0:
		return m
	case len(m.Symbols) == 0:
		return scripting.Perhaps(withArity(module.Members(site.Name(), functions), 0))
	case module.Has(quoted) && m.Symbols[0].Decl().At < module.Decl().At:
		return scripting.Guess(m) // a quote has its own variables, but may be evaluated with these
	}
	return m
}

func moduleAround(site lang.Site) lang.Symbol {
	s := site.Enclosing()
	for s.Exists() && s.Decl().Space != modules && !s.Has(quoted) {
		s = s.Parent()
	}
	return s
}

// directives returns the imports or uses that are in force at site.
func directives(site lang.Site, word string) (found []lang.Symbol) {
	for scope := site.Expr().Scope; scope != 0; scope = site.Unit.Scopes[scope].Parent {
		found = append(found, scripting.Keep(site.Unit.Declared(scope, word, aliases), func(d lang.Symbol) bool { return d.Decl().Visible <= site.Expr().At })...)
	}
	return found
}

// moduleOf returns the type of the module that a directive names.
func (e rules) moduleOf(directive lang.Symbol) *lang.Type { return e.Mean(directive).Type }

func (e rules) same(s lang.Symbol) []lang.Symbol {
	switch d := s.Decl(); {
	case d.Space == modules && !s.Has(implements) && d.Name != "":
		return e.named(fullName(s)).Symbols
	case d.Space == modules:
		return nil
	case d.Space == variables:
		// A name that one pattern binds twice.
		return scripting.Keep(s.Unit.Declared(d.Scope, d.Name, variables), func(other lang.Symbol) bool { return other.Decl().Visible == d.Visible })
	case d.Kind == facts.Field:
		return nil
	case d.Inner != 0 && d.Name != "":
		return clausesOf(s)
	}
	return s.Redeclarations()
}

// behaviours returns the modules whose callbacks a module may implement: those that
// it names, the protocol that it is for, and those that it uses, with theirs.
func (e rules) behaviours(module lang.Symbol) (found []lang.Symbol) {
	for pending := []lang.Symbol{module}; len(pending) > 0; pending = pending[1:] {
		for _, site := range namedBy(pending[0]) {
			for _, base := range e.Eval(site).Symbols {
				if !slices.Contains(found, base) {
					found = slices.Concat(found, []lang.Symbol{base}, quotesIn(base))
					pending = append(pending, quotesIn(base)...)
				}
			}
		}
	}
	return found
}

// namedBy returns the behaviours that a module's own body names, and the modules that it uses.
func namedBy(module lang.Symbol) []lang.Site {
	named := module.Unit.Sites(module.Decl().Bases)
	for _, use := range module.Members(useDirective, aliases) {
		named = append(named, module.Unit.Site(use.Decl().Value))
	}
	return named
}

// quotesIn returns the quotes in the functions and macros of a module.
func quotesIn(module lang.Symbol) (quotes []lang.Symbol) {
	for _, function := range append(module.Children(facts.Macro), module.Children(facts.Function)...) {
		quotes = append(quotes, scripting.Keep(function.Children(facts.Module), func(s lang.Symbol) bool { return s.Has(quoted) })...)
	}
	return quotes
}

func (e rules) overridden(s lang.Symbol) (found []lang.Symbol) {
	if s.Decl().Space != functions || s.Has(facts.Private|facts.Forward) {
		return nil
	}
	bases := e.behaviours(s.Parent())
	if s.Parent().Has(quoted) {
		bases = append(bases, s.Parent().Parent().Parent()) // a default for a callback of the macro's module
	}
	least, most := arities(s)
	for _, base := range bases {
		found = append(found, scripting.Keep(base.Members(s.Name(), functions|fields), func(other lang.Symbol) bool {
			_, arity := arities(other)
			return (other.Has(facts.Abstract) || base.Has(quoted)) && least <= arity && arity <= most
		})...)
	}
	return found
}

func (e rules) implementers(s lang.Symbol) (found []lang.Symbol) {
	for _, u := range e.Mentioning(s.Name()) {
		for i := range u.Symbols {
			module := lang.Symbol{Unit: u, ID: u.Symbols[i].Decl}
			if module.Decl().Space == modules && slices.Contains(e.behaviours(module), s) {
				found = append(found, module)
			}
		}
	}
	return found
}

func plausible(use lang.Site, target lang.Symbol) bool {
	space, wanted := use.Expr().Space&^guessed, target.Decl().Space
	switch {
	case wanted == modules:
		return space == aliases
	case wanted == variables:
		return space == variables && use.Unit == target.Unit && use.Enclosing() == target.Parent()
	case wanted == fields && target.Kind() != facts.Field:
		wanted = functions // a call on some module runs what implements the callback
	}
	if space&wanted == 0 || target.Has(facts.Private) && use.Unit != target.Unit && use.Op() == facts.OpMember && !target.Parent().Has(quoted) {
		return false
	}
	arity := arityAt(use)
	if target.Kind() == facts.Field {
		return arity <= 0
	}
	return wanted == attributes || len(withArity(clausesOf(target), arity)) > 0
}
