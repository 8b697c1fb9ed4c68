package elixir

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/scripting"
)

// anyArity is that of a name which is not called.
const anyArity = -1

// maxArity is the most arguments that a function can take.
const maxArity = 255

func arityAt(site lang.Site) int {
	if call := site.Call(); call.ID != 0 {
		return len(call.Args())
	}
	return anyArity
}

func arities(s lang.Symbol) (least, most int) {
	for _, parameter := range s.Children(facts.Parameter) {
		if parameter.Has(facts.Variadic) {
			return least, maxArity
		}
		if most++; !parameter.Has(facts.Optional) {
			least++
		}
	}
	return least, most
}

// withArity returns those of the symbols that take so many arguments, less any @spec.
func withArity(symbols []lang.Symbol, arity int) []lang.Symbol {
	return scripting.Keep(symbols, func(s lang.Symbol) bool {
		least, most := arities(s)
		return !s.Has(facts.Forward) && (arity == anyArity || least <= arity && arity <= most)
	})
}

// clausesOf returns the clauses and specs that make one function with s.
func clausesOf(s lang.Symbol) []lang.Symbol {
	namesakes := s.Unit.Declared(s.Decl().Scope, s.Name(), s.Decl().Space)
	least, most := arities(s)
	for _, head := range namesakes {
		if from, to := arities(head); from <= most && least <= to {
			least, most = min(least, from), max(most, to)
		}
	}
	return scripting.Keep(namesakes, func(other lang.Symbol) bool {
		_, arity := arities(other)
		return least <= arity && arity <= most && other.Kind() != facts.Field
	})
}

// defined returns a module's functions or types, each by its first clause.
func defined(module lang.Symbol, name string, space facts.Space, arity int) []lang.Symbol {
	return scripting.Keep(withArity(module.Members(name, space&(functions|types)), arity), func(s lang.Symbol) bool { return s.Listed() != nil })
}

func bound(symbols []lang.Symbol) lang.Meaning { return lang.Meaning{Symbols: symbols, Sure: true} }

// generated returns the functions that quotes define, which any module may have been given.
func (e rules) generated(name string, space facts.Space, arity int) []lang.Symbol {
	return withArity(scripting.Keep(e.Declaring(name), func(s lang.Symbol) bool { return s.Parent().Has(quoted) && s.Decl().Space&space != 0 }), arity)
}

// local resolves a call without a module: to the module's own function, or an imported one.
func (e rules) local(site lang.Site, arity int) lang.Meaning {
	name, space, module := site.Name(), site.Expr().Space&^guessed, moduleAround(site)
	if own := defined(module, name, space, arity); len(own) > 0 {
		return bound(own)
	}
	imported, isOpen := e.imported(site, arity)
	switch {
	case len(imported.Symbols) > 0:
		return imported
	case module.Has(quoted) && space == functions:
		return lang.Meaning{} // it is looked for wherever the quote is expanded
	}
	candidates := e.generated(name, space, arity)
	if isOpen || slices.ContainsFunc(directives(site, useDirective), e.mayImport) {
		candidates = withArity(scripting.Keep(e.Declaring(name), func(s lang.Symbol) bool {
			return s.Decl().Space == space && (!s.Has(facts.Private) || s.Parent().Has(quoted))
		}), arity)
	}
	return scripting.Perhaps(candidates)
}

// mayImport reports whether a "use" can bring in functions of the workspace.
func (e rules) mayImport(use lang.Symbol) bool {
	module := e.moduleOf(use)
	return !module.Is(lang.Module) || module.Symbol.Exists()
}

// imported finds a function among the imports, and reports whether one of them is not known.
func (e rules) imported(site lang.Site, arity int) (m lang.Meaning, isOpen bool) {
	if site.Expr().Space&functions == 0 {
		return m, false
	}
	all := directives(site, importDirective)
	var found []lang.Symbol
	sources := 0
	for _, directive := range all {
		module := e.moduleOf(directive)
		isNarrowed := func(later lang.Symbol) bool {
			return later.Decl().Visible > directive.Decl().Visible && e.moduleOf(later).Equal(module) && !admits(later, site.Name(), arity)
		}
		switch {
		case !admits(directive, site.Name(), arity):
		case !module.Is(lang.Module):
			isOpen = true
		case !slices.ContainsFunc(all, isNarrowed):
			known := len(found)
			if found = lang.AppendNew(found, scripting.Keep(defined(module.Symbol, site.Name(), functions, arity), isPublic)...); len(found) > known {
				sources++
			}
		}
	}
	if len(found) == 0 {
		return m, isOpen
	}
	return lang.Meaning{Symbols: found, Sure: sources == 1}, false // "only: :macros" and the like are not read
}

func isPublic(s lang.Symbol) bool { return !s.Has(facts.Private) }

// admits reports whether the "only" and "except" of an import let a function in.
func admits(directive lang.Symbol, name string, arity int) bool {
	for _, filter := range directive.Unit.Sites(directive.Decl().Marks) {
		isListed := slices.ContainsFunc(filter.Args(), func(call lang.Site) bool {
			return call.X().Name() == name && (arity == anyArity || len(call.Args()) == arity)
		})
		if isListed != (filter.Name() == only) {
			return false
		}
	}
	return true
}

// remote resolves a function or type of a module, or a field of a struct.
func (e rules) remote(site lang.Site) lang.Meaning {
	name, space, arity := site.Name(), site.Expr().Space, arityAt(site)
	var meanings []lang.Meaning
	for _, receiver := range e.Eval(site.X()).Type.Arms() {
		var m lang.Meaning
		switch {
		case site.X().Symbol().Has(quoted):
			m = bound(defined(site.X().Symbol(), name, space, arity))
		case receiver.Is(lang.Outside), receiver.Is(lang.Module) && !receiver.Symbol.Exists():
			m = lang.Typed(nil)
		case receiver.Is(lang.Named):
			m = bound(scripting.Keep(receiver.Symbol.Members(name, fields), func(s lang.Symbol) bool { return s.Kind() == facts.Field }))
		case receiver.Is(lang.Module):
			if m = bound(defined(receiver.Symbol, name, space, arity)); len(m.Symbols) == 0 {
				m = scripting.Perhaps(e.generated(name, space, arity))
			}
		}
		meanings = append(meanings, m)
	}
	return scripting.Without(lang.Join(meanings...), site)
}
