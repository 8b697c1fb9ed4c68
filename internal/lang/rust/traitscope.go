package rust

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

type traitsKey string

// traitsDeclaring returns the traits that have a member of that name, the
// workspace's first.
func (r *rules) traitsDeclaring(name string) []lang.Symbol {
	return r.symbols(traitsKey(name), func() (traits []lang.Symbol) {
		for _, member := range r.declaringAnywhere(name) {
			if trait := member.Parent(); trait.Kind() == facts.Trait && member.IsMember() && !slices.Contains(traits, trait) {
				traits = append(traits, trait)
			}
		}
		return traits
	})
}

// declaringAnywhere returns the declarations of a name in the workspace and the prelude.
func (r *rules) declaringAnywhere(name string) []lang.Symbol {
	found := r.Declaring(name)
	for _, id := range r.library().Named(name) {
		found = append(found, lang.Symbol{Unit: r.library(), ID: id})
	}
	return found
}

// inScope reports whether the methods of a trait can be called at site, and
// returns the import that allows it, if one does.
func (r *rules) inScope(site lang.Site, trait lang.Symbol) (via lang.Symbol, ok bool) {
	if site.ID == 0 {
		return via, true
	}
	u := site.Unit
	for scope := site.Expr().Scope; scope != 0; scope = u.Scopes[scope].Parent {
		owner := lang.Symbol{Unit: u, ID: u.Scopes[scope].Owner}
		if m := r.bringsTrait(module{u, scope}, trait); !m.IsAbsent() {
			return m.Via, true
		}
		ok = ok || owner.Kind() == facts.Impl && isTrait(r.traitOf(owner)) && r.traitOf(owner).Symbol == trait
		if u.Scopes[scope].Kind == facts.Closed {
			break
		}
	}
	return via, ok || trait.Unit.Prelude && everywhere[trait.Name()] || !trait.Unit.Prelude && templateAround(site).Exists()
}

type bringsKey struct {
	scope module
	trait lang.Symbol
}

// bringsTrait is absent unless a scope declares or imports the trait, under any name.
func (r *rules) bringsTrait(m module, trait lang.Symbol) lang.Meaning {
	if trait.Unit == m.unit && trait.Decl().Scope == m.scope {
		return lang.Typed(nil)
	}
	if !slices.ContainsFunc(m.unit.Imports, func(site facts.ImportSite) bool { return m.unit.Decls[site.Decl].Scope == m.scope }) {
		return lang.Absent
	}
	return r.Memo(bringsKey{m, trait}, func() lang.Meaning {
		var wildcards []lang.Symbol
		for _, site := range m.unit.Imports {
			s := lang.Symbol{Unit: m.unit, ID: site.Decl}
			switch value := m.unit.Site(s.Decl().Value); {
			case s.Decl().Scope != m.scope:
			case s.Name() == facts.Wildcard:
				wildcards = append(wildcards, s)
			case isCapitalized(value.Name()) && slices.Contains(r.Eval(value).Symbols, trait):
				return lang.Meaning{Sure: true, Via: s}
			}
		}
		for _, wildcard := range wildcards {
			for _, from := range r.Mean(wildcard).Type.Arms() {
				source := r.moduleIn(from)
				if source.unit == nil {
					continue
				}
				if inner := r.bringsTrait(source, trait); !inner.IsAbsent() && (!inner.Via.Exists() || r.sees(moduleAround(m.unit, m.scope), inner.Via)) {
					return lang.Meaning{Sure: true, Via: wildcard}
				}
			}
		}
		return lang.Absent
	})
}

// traitImport returns the import without which a call of a trait's method would
// not compile, so that the import counts as used.
func (r *rules) traitImport(site lang.Site, m lang.Meaning) (via lang.Symbol) {
	if len(m.Symbols) == 0 {
		return via
	}
	trait := m.Symbols[0].Parent()
	if t := r.traitOf(trait); trait.Kind() == facts.Impl && isTrait(t) {
		trait = t.Symbol
	}
	if trait.Kind() == facts.Trait {
		via, _ = r.inScope(site, trait)
	}
	return via
}
