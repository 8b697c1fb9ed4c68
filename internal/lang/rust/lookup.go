package rust

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// name resolves a bare name, as firmly as its place allows.
func (r *rules) name(site lang.Site) lang.Meaning {
	name, space := site.Name(), site.Expr().Space
	if space == anywhere {
		space = inPaths
	}
	m := r.lookup(site, name, space)
	if m.IsAbsent() {
		m = lang.Meaning{}
	}
	isLocal := len(m.Symbols) > 0 && m.Symbols[0].Listed() == nil
	switch template := templateAround(site); {
	case site.Expr().Space == mayCapture:
		if len(m.Symbols) == 0 {
			return lang.Typed(nil)
		}
		return m.Doubted()
	case site.Expr().Space == anywhere && (!r.isWholeArgument(site) || template.Exists()):
		// A macro may take a word for the name of a member, or of what it declares.
		if others := r.namesakes(name, m); len(others) > 0 || !isLocal && !isCapitalized(name) {
			m.Sure, m.Open = false, true
		}
	case template.Exists() && !isLocal && (len(m.Symbols) == 0 || !m.Symbols[0].Has(templated)):
		if r.mayDifferAtCalls(site, template, m, space) {
			return lang.Meaning{Symbols: m.Symbols, Open: true}
		}
	}
	return m
}

// mayDifferAtCalls reports whether a name in a macro, which is looked up where that is called, could mean other than m there.
func (r *rules) mayDifferAtCalls(site lang.Site, template lang.Symbol, m lang.Meaning, space facts.Space) bool {
	staysHere := !template.Has(macroExport) && len(r.Mentioning(template.Name())) == 1
	return slices.ContainsFunc(r.namesakes(site.Name(), m), func(s lang.Symbol) bool {
		return !s.IsMember() && s.Decl().Space.Meets(space) && (!staysHere || s.Unit == site.Unit)
	})
}

// isWholeArgument reports whether the macro that a name is given to can only take
// it for an expression or a type.
func (r *rules) isWholeArgument(site lang.Site) bool {
	if site.User().Op() != facts.OpExpect {
		return false
	}
	macro := r.Eval(site.User().Arg(0))
	return macro.Sure && len(macro.Symbols) > 0 &&
		!slices.ContainsFunc(macro.Symbols, func(s lang.Symbol) bool { return s.Kind() != facts.Macro || s.Has(takesWords) })
}

// namesakes returns the workspace's declarations of a name that m leaves out.
func (r *rules) namesakes(name string, m lang.Meaning) []lang.Symbol {
	return slices.DeleteFunc(r.Declaring(name), func(s lang.Symbol) bool { return slices.Contains(m.Symbols, s) })
}

// templateAround returns the macro_rules whose body holds site, if any.
func templateAround(site lang.Site) lang.Symbol { return macroAround(site.Enclosing()) }

func macroAround(s lang.Symbol) lang.Symbol {
	for s.Exists() && s.Kind() != facts.Macro {
		s = s.Parent()
	}
	return s
}

// lookup differs from the shared one in that an import binds its name only in
// the name spaces of what it imports, and a wildcard brings only what is visible.
func (r *rules) lookup(site lang.Site, name string, space facts.Space) lang.Meaning {
	u, missed := site.Unit, lang.Absent
	if space == facts.Macros {
		if m := macroAbove(site, name); len(m) > 0 {
			return r.alternatives(m)
		}
	}
	for scope := site.Expr().Scope; scope != 0; scope = u.Scopes[scope].Parent {
		kind := u.Scopes[scope].Kind
		if kind == facts.Members {
			continue
		}
		if m := r.beforeWildcards(site, scope, name, space); !m.IsAbsent() {
			return m
		}
		if m := r.globbed(module{u, scope}, site, name, space); m.Found() || m.Type != nil {
			return m
		} else if !m.IsAbsent() && !missed.IsUnknown() {
			missed = m
		}
		if kind == facts.Closed {
			break
		}
	}
	if m := r.global(site, name, space); !m.IsAbsent() {
		return m
	}
	if missed.Sure && !missed.IsAbsent() {
		return lang.Typed(lang.OutsideType(name))
	}
	return missed
}

// beforeWildcards finds a name among those of a scope that no wildcard can hide.
func (r *rules) beforeWildcards(site lang.Site, scope facts.ScopeID, name string, space facts.Space) lang.Meaning {
	u := site.Unit
	m := r.declaredIn(module{u, scope}, site, name, space)
	if isModule := u.Scopes[scope].Kind == facts.Closed || scope == facts.FileScope; !m.IsAbsent() || !isModule {
		return m
	}
	if m = r.expandedIn(module{u, scope}, name, space); m.IsAbsent() && space == qualifier && site.Expr().Role == facts.AsImport {
		return r.externalCrate(u, name)
	}
	return m
}

// alternatives returns the meaning of declarations that build conditions choose from.
func (r *rules) alternatives(symbols []lang.Symbol) lang.Meaning {
	meanings := make([]lang.Meaning, len(symbols))
	for i, s := range symbols {
		meanings[i] = r.Mean(s)
	}
	return lang.Join(meanings...)
}

// declaredIn resolves a name in one scope, less its wildcards. The site may be unknown.
func (r *rules) declaredIn(m module, site lang.Site, name string, space facts.Space) lang.Meaning {
	ids := m.unit.Within(m.unit.Named(name), m.scope)
	if len(ids) == 0 {
		return lang.Absent
	}
	var locals []lang.Symbol
	var found, outside []lang.Meaning
	for _, id := range ids {
		switch s, d := (lang.Symbol{Unit: m.unit, ID: id}), &m.unit.Decls[id]; {
		case !d.Space.Meets(space) || d.Visible > site.Expr().At:
		case d.Visible != 0:
			if len(locals) > 0 && locals[0].Decl().Visible < d.Visible && !areOneVariable(locals[0], s) {
				locals = nil
			}
			if len(locals) == 0 || areOneVariable(locals[0], s) {
				locals = append(locals, s)
			}
		case d.Kind != facts.Import:
			found = append(found, r.Mean(s))
		case site.ID != 0 && m.unit.Site(d.Value).StartsWith(site):
		default:
			if imported := r.imported(s, space); imported.Found() {
				found = append(found, imported)
			} else {
				outside = append(outside, imported)
			}
		}
	}
	switch {
	case len(locals) > 1 && locals[0].Has(conditional):
		return r.alternatives(locals)
	case len(locals) > 0:
		first := r.Mean(locals[0])
		first.Symbols = locals
		return first
	case len(found) == 1:
		return found[0]
	case len(found) > 0:
		return lang.Join(found...)
	}
	return lang.Join(outside...)
}

// areOneVariable reports whether namesakes of one scope are bound by alternatives
// of a pattern, or under build conditions, so that neither hides the other.
func areOneVariable(a, b lang.Symbol) bool {
	return a.Decl().Visible == b.Decl().Visible || a.Kind() == facts.Variable && b.Kind() == facts.Variable && a.Has(conditional) && b.Has(conditional)
}

type importKey struct {
	symbol lang.Symbol
	space  facts.Space
}

// imported returns what an import brings into some name spaces.
func (r *rules) imported(s lang.Symbol, space facts.Space) lang.Meaning {
	return r.Memo(importKey{s, space}, func() lang.Meaning {
		value := s.Unit.Site(s.Decl().Value)
		m := r.Eval(value)
		if len(m.Symbols) > 0 {
			symbols := slices.DeleteFunc(slices.Clone(m.Symbols), func(s lang.Symbol) bool { return !s.Decl().Space.Meets(space) })
			if len(symbols) == 0 {
				return lang.Absent
			}
			if sure := m.Sure; len(symbols) < len(m.Symbols) {
				m = r.alternatives(symbols)
				m.Sure = sure
			}
		} else if m.Type.Is(lang.Nothing) || m.Type.Is(lang.Module) && !space.Meets(facts.Types) {
			return lang.Absent
		}
		m.Via = s
		return m
	})
}

// globbed looks for a name in what the wildcards of a scope bring in. If it finds
// nothing, the result is unknown where one of them is unresolved, ruled out with
// no type where one comes from outside the workspace, and else absent.
func (r *rules) globbed(m module, site lang.Site, name string, space facts.Space) lang.Meaning {
	var found []lang.Meaning
	missed := lang.Absent
	for _, id := range m.unit.Within(m.unit.Named(facts.Wildcard), m.scope) {
		wildcard := lang.Symbol{Unit: m.unit, ID: id}
		source := m.unit.Site(wildcard.Decl().Value)
		if site.ID != 0 && source.StartsWith(site) {
			continue
		}
		for _, from := range r.Eval(source).Type.Arms() {
			brought := r.brought(moduleAround(m.unit, m.scope), from, name, space)
			switch {
			case brought.Found() || brought.Type != nil:
				brought.Via = wildcard
				if found = append(found, brought); wildcard.Has(facts.Exported) {
					found[0].Via = wildcard
				}
			case !brought.IsAbsent() && !missed.IsUnknown():
				missed = brought
			}
		}
	}
	if len(found) == 0 {
		return missed
	}
	return lang.Join(found...)
}

// brought returns what a wildcard over a module or enum gives the module into.
func (r *rules) brought(into module, from *lang.Type, name string, space facts.Space) lang.Meaning {
	switch source := r.moduleIn(from); {
	case from.Is(lang.Nothing):
		return lang.Absent
	case from.Is(lang.Outside):
		return lang.Typed(nil)
	case from.Is(lang.Static) && r.Instance(from).Is(lang.Named):
		return r.alternatives(r.Instance(from).Symbol.Members(name, space))
	case source.unit == nil:
		return lang.Meaning{}
	default:
		m := r.inModule(source, name, space)
		switch {
		case m.IsAbsent() && source.unit.Prelude:
			return lang.Typed(nil)
		case m.Via.Exists() && !r.sees(into, m.Via) && (len(m.Symbols) == 0 || moduleOf(m.Symbols[0]) != source):
			return lang.Absent
		case len(m.Symbols) == 0 || m.Via.Exists():
			return m
		}
		return r.alternatives(slices.DeleteFunc(slices.Clone(m.Symbols), func(s lang.Symbol) bool {
			return !r.sees(into, s) || s.Kind() == facts.Macro && !s.Has(macroExport)
		}))
	}
}

type memberKey struct {
	module module
	name   string
	space  facts.Space
}

// inModule resolves a name among the members of a module.
func (r *rules) inModule(m module, name string, space facts.Space) lang.Meaning {
	return r.Memo(memberKey{m, name, space}, func() lang.Meaning {
		if space == inPaths { // each name space has its own shadowing
			each := []lang.Meaning{r.inModule(m, name, facts.Types), r.inModule(m, name, facts.Values), r.inModule(m, name, facts.Macros)}
			if slices.ContainsFunc(each, lang.Meaning.Found) {
				each = slices.DeleteFunc(each, func(m lang.Meaning) bool { return !m.Found() })
			} else if i := slices.IndexFunc(each, func(m lang.Meaning) bool { return m.Type != nil }); i >= 0 {
				return each[i]
			}
			return lang.Join(each...)
		}
		if found := r.declaredIn(m, lang.Site{Unit: m.unit}, name, space); !found.IsAbsent() {
			return found
		}
		if found := r.expandedIn(m, name, space); !found.IsAbsent() {
			return found
		}
		if space == facts.Macros && m.scope == facts.FileScope {
			if exported := r.exportedMacros(m, name); len(exported) > 0 {
				return r.alternatives(exported)
			}
		}
		return r.globbed(m, lang.Site{Unit: m.unit}, name, space)
	})
}

func (r *rules) export(site lang.Site, t *lang.Type, name string, space facts.Space) lang.Meaning {
	m := r.moduleIn(t)
	if t.Name == everyCrate {
		if crate := r.crateNamed(site, name); !crate.IsAbsent() {
			return crate
		}
		m = r.crateOf(moduleAt(site)) // as the 2015 edition has it
	}
	switch {
	case m.unit == nil:
		return lang.Meaning{}
	case name == "super":
		return moduleMeaning(r.parentOf(m))
	}
	found := r.inModule(m, name, space)
	if m.unit.Prelude && !found.Found() {
		return lang.Typed(lang.OutsideType("std::" + name))
	}
	if found.Sure && !found.IsAbsent() && found.Type == nil && len(found.Symbols) == 0 {
		found.Type = lang.OutsideType(name)
	}
	return found
}

// crateNamed also knows the names that "extern crate" in the root gives to crates.
func (r *rules) crateNamed(site lang.Site, name string) lang.Meaning {
	root := r.crateOf(moduleAt(site))
	for _, s := range root.unit.Declared(root.scope, name, facts.Types) {
		if s.Kind() == facts.Import && s.Unit.Site(s.Decl().Value).Op() == facts.OpModule {
			return r.Mean(s)
		}
	}
	return r.externalCrate(site.Unit, name)
}

// everywhere is what the standard library's own prelude brings into every module.
var everywhere = lang.SetOf(`AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq Err ExactSizeIterator Extend Fn FnMut FnOnce From
	FromIterator Into IntoIterator Iterator None Ok Option Ord PartialEq PartialOrd Result Send Sized Some String Sync ToOwned ToString
	TryFrom TryInto Unpin Vec drop size_of size_of_val align_of`)

func (r *rules) global(site lang.Site, name string, space facts.Space) lang.Meaning {
	if space.Meets(facts.Types) {
		if primitives[name] {
			return lang.Typed(lang.StaticType(lang.BuiltinType(name)))
		}
		if m := r.crateNamed(site, name); space != facts.Types && !m.IsAbsent() {
			return m
		}
	}
	if space != facts.Macros && (everywhere[name] || site.Unit.Prelude) {
		if s := r.standardItem(name); s.Exists() {
			return r.Mean(s)
		}
		return lang.Typed(lang.OutsideType("std::" + name))
	}
	if site.Expr().Role == facts.AsImport { // the 2015 edition starts at the root
		if root := r.crateOf(moduleAt(site)); root != moduleAt(site) && r.inModule(root, name, space).Found() {
			return r.inModule(root, name, space)
		}
	}
	if space.Meets(facts.Macros) {
		if m := r.distantMacro(site, name); space == facts.Macros || m.Found() {
			return m
		}
	}
	return lang.Absent
}
