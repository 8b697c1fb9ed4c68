package rust

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// macroAbove returns the macro_rules of a name that the text of its own file puts
// in scope at site: the last, with those that a build condition may choose instead.
func macroAbove(site lang.Site, name string) []lang.Symbol {
	u, runsLater := site.Unit, templateAround(site).Exists()
	for scope := site.Expr().Scope; scope != 0; scope = u.Scopes[scope].Parent {
		found := slices.DeleteFunc(u.Declared(scope, name, facts.Macros), func(s lang.Symbol) bool {
			return s.Kind() != facts.Macro || s.Decl().At > site.Expr().At && !runsLater
		})
		if len(found) > 0 {
			return inForce(found)
		}
	}
	return nil
}

// inForce drops the macros that a later one of the same scope hides.
func inForce(macros []lang.Symbol) []lang.Symbol {
	first := len(macros) - 1
	for first > 0 && macros[first].Has(conditional) {
		first--
	}
	return macros[first:]
}

// exportedMacros returns those of a name that #[macro_export] puts in a crate's root.
func (r *rules) exportedMacros(root module, name string) []lang.Symbol {
	return slices.DeleteFunc(r.Declaring(name), func(s lang.Symbol) bool { return !s.Has(macroExport) || r.crateOf(moduleOf(s)) != root })
}

// reach returns the module within which a macro stays in scope.
func (r *rules) reach(macro lang.Symbol) module {
	m := moduleOf(macro)
	for depth := 0; depth < maxModuleDepth && (r.declarationOf(m).Has(macroUse) || m.scope == facts.FileScope && keepsMacros(m.unit)); depth++ {
		if parent := r.parentOf(m); parent.unit != nil {
			m = parent
		}
	}
	return m
}

// keepsMacros reports whether a file says #![macro_use].
func keepsMacros(u *lang.Unit) bool { return len(u.Named(fileMacroUse)) > 0 }

// distantMacro finds a macro that a module around site or another crate puts in scope.
func (r *rules) distantMacro(site lang.Site, name string) lang.Meaning {
	here := moduleAt(site)
	var near, exported, others []lang.Symbol
	for _, s := range r.Declaring(name) {
		switch {
		case !s.Decl().Space.Meets(facts.Macros):
		case s.Kind() == facts.Macro && !s.Has(facts.Local) && r.within(here, r.reach(s)):
			near = append(near, s)
		case s.Has(facts.Exported) && r.takesMacrosOf(here, r.crateOf(moduleOf(s))):
			exported = append(exported, s)
		case s.Has(templated) || templateAround(site).Exists() || !r.isPlaced(here):
			others = append(others, s)
		}
	}
	if len(near) == 0 {
		near = exported
	}
	if len(near) == 0 {
		if len(others) > 0 {
			return lang.Meaning{Symbols: others}
		}
		return lang.Typed(nil)
	}
	m := r.alternatives(near)
	// Which of several comes last is a matter of the order of "mod" items.
	m.Sure = len(near) == 1 || !slices.ContainsFunc(near, func(s lang.Symbol) bool { return !r.isConditional(s) })
	return m
}

type templatedKey string

// expandedIn resolves a name among the items that macros called in a module spell out.
func (r *rules) expandedIn(m module, name string, space facts.Space) lang.Meaning {
	if m.unit.Prelude {
		return lang.Absent
	}
	items := r.symbols(templatedKey(name), func() []lang.Symbol {
		return slices.DeleteFunc(r.Declaring(name), func(s lang.Symbol) bool { return s.Parent().Kind() != facts.Macro })
	})
	var found []lang.Symbol
	for _, item := range items {
		if item.Decl().Space.Meets(space) && slices.ContainsFunc(callsOf(item.Parent(), m.unit), func(call lang.Site) bool { return call.Expr().Scope == m.scope }) {
			found = append(found, item)
		}
	}
	if len(found) == 0 {
		return lang.Absent
	}
	expanded := r.alternatives(found)
	// Which macro of that name is called, and which of its rules applies, is not known.
	expanded.Sure = len(found) == 1
	return expanded
}

// callsOf returns where a file calls a macro of that name.
func callsOf(macro lang.Symbol, u *lang.Unit) (calls []lang.Site) {
	index := slices.Index(u.Names, macro.Name())
	for id := 1; index > 0 && id < len(u.Exprs); id++ {
		if e := &u.Exprs[id]; int(e.Name) == index && e.Space == facts.Macros && e.Role == facts.AsCall {
			calls = append(calls, u.Site(facts.ExprID(id)))
		}
	}
	return calls
}

// isGivenTo reports whether the file of a type passes its name to a macro.
func isGivenTo(t, macro lang.Symbol) bool {
	u := t.Unit
	for id := range u.Exprs {
		if site := u.Site(facts.ExprID(id)); site.Op() == facts.OpExpect && site.Arg(0).Name() == macro.Name() && site.X().Name() == t.Name() {
			return true
		}
	}
	return false
}

// isPlaced reports whether the crate that a module belongs to is known.
func (r *rules) isPlaced(m module) bool {
	root := r.crateOf(m).unit.Path
	pkg := r.packageOf(root)
	return pkg != nil && pkg.isRoot(root)
}

// takesMacrosOf reports whether code may call a crate's macros by their bare names.
func (r *rules) takesMacrosOf(here, crate module) bool {
	root := r.crateOf(here)
	return root == crate || slices.ContainsFunc(root.unit.Imports, func(site facts.ImportSite) bool {
		s := lang.Symbol{Unit: root.unit, ID: site.Decl}
		return s.Has(macroUse) && r.moduleIn(r.Mean(s).Type) == crate
	})
}

// isConditional reports whether a build condition may leave s out.
func (r *rules) isConditional(s lang.Symbol) bool {
	for depth := 0; s.Exists() && depth < maxModuleDepth; depth++ {
		if s.Has(conditional) || s.Unit.Condition != "" {
			return true
		}
		if parent := s.Parent(); parent.Exists() {
			s = parent
		} else {
			s = r.declarer(s.Unit)
		}
	}
	return false
}
