package javascript

import (
	"cmp"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// selected returns the meaning of an OpMember.
func (r *rules) selected(site lang.Site) lang.Meaning {
	receiver, name := r.Eval(site.X()), site.Name()
	m := r.memberOf(site, receiver.Type, name, site.Expr().Space)
	if role := site.Expr().Role; m.Type.Is(lang.Module) && receiver.Type.Is(lang.Module) && (role == facts.AsImport || role == facts.Hidden) {
		taken := *m.Type
		taken.Receiver = cmp.Or(receiver.Type.Receiver, receiver.Type)
		m.Type = &taken
	}
	if isKey(site) && slices.ContainsFunc(m.Symbols, func(s lang.Symbol) bool { return s.Unit == site.Unit && s.Decl().At == site.Expr().At }) {
		return lang.Typed(nil) // the literal's own type is all that is wanted
	}
	if m.Found() || site.Expr().Role == facts.Hidden && name == defaultExport {
		return m
	}
	return r.withExtensions(m, receiver, name)
}

// withExtensions looks for a member that was not found among those that assignments
// and augmentations add to values that are not ours to list.
func (r *rules) withExtensions(m, receiver lang.Meaning, name string) lang.Meaning {
	var attached, candidates []lang.Symbol
	for _, s := range r.extensionsNamed(name) {
		owner := r.Eval(s.Unit.Site(s.Decl().Owner))
		switch {
		case s.Has(facts.Static) && receiver.Sure && slices.ContainsFunc(owner.Symbols, func(o lang.Symbol) bool { return slices.Contains(receiver.Symbols, o) }):
			attached = append(attached, s)
		case !isOurs(owner.Type):
			candidates = append(candidates, s)
		}
	}
	switch {
	case len(attached) > 0:
		return r.Mean(attached...)
	case m.IsAbsent():
		return lang.Meaning{}
	case m.Sure && len(candidates) > 0 && (m.Type == nil || m.Type.Is(lang.Outside)):
		return lang.Meaning{Symbols: candidates}
	}
	return m
}

// isOurs reports whether t is a function, class or object that the workspace declares.
func isOurs(t *lang.Type) bool {
	if t.Is(lang.Static) {
		t = t.Arg(0)
	}
	return t != nil && t.Symbol.Exists() && !t.Symbol.Unit.Prelude
}

// extensionsNamed returns the members that are declared away from their owner:
// by assignment, or in an interface that may merge with one from outside.
func (r *rules) extensionsNamed(name string) []lang.Symbol {
	found, ok := r.extensions[name]
	if !ok {
		found = slices.DeleteFunc(r.Declaring(name), func(s lang.Symbol) bool {
			if s.Parent().Kind() != facts.Interface {
				return s.Decl().Owner == 0
			}
			for s = s.Parent(); s.Exists(); s = s.Parent() {
				if s.Has(ambientModule) || s.Has(global) && isAmbient(s) {
					return false
				}
			}
			return true
		})
		r.extensions[name] = found
	}
	return found
}
