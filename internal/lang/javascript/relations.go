package javascript

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// same returns what the compiler makes one symbol with s: overloads, accessors,
// merged declarations, and a parameter with the field that it declares.
func (r *rules) same(s lang.Symbol) []lang.Symbol {
	d := s.Decl()
	if d.Name == "" || d.Kind == facts.TypeParameter {
		return []lang.Symbol{s}
	}
	same := slices.DeleteFunc(s.Unit.Declared(d.Scope, d.Name, 0), func(other lang.Symbol) bool {
		return other != s && (other.Kind() == facts.Import || other.Kind() == facts.TypeParameter || other.Has(facts.Static) != s.Has(facts.Static))
	})
	add := func(more []lang.Symbol) {
		for _, other := range more {
			if !slices.Contains(same, other) {
				same = append(same, other)
			}
		}
	}
	add(parameterAndField(s))
	add(r.mergedWith(s))
	if s.Has(facts.Exported) && (d.Kind == facts.Interface || d.Kind == facts.Class || d.Kind == facts.Namespace) {
		add(r.augmentations(s))
	}
	return same
}

// parameterAndField returns the other of a parameter and the field that one name declares.
func parameterAndField(s lang.Symbol) (others []lang.Symbol) {
	d := s.Decl()
	if d.Kind != facts.Parameter && d.Kind != facts.Field {
		return nil
	}
	for _, id := range s.Unit.Named(d.Name) {
		if other := &s.Unit.Decls[id]; id != s.ID && other.At == d.At && (other.Kind == facts.Parameter || other.Kind == facts.Field) {
			others = append(others, lang.Symbol{Unit: s.Unit, ID: id})
		}
	}
	return others
}

// mergedWith returns the namesakes of s in the other parts of what holds it: the
// global scope, a type, a namespace, or a module with a declarations file.
func (r *rules) mergedWith(s lang.Symbol) (merged []lang.Symbol) {
	switch parent, name := s.Parent(), s.Decl().Name; {
	case s.Has(global):
		return r.sameGlobals(s)
	case parent.Kind().IsType() && parent.Name() != "":
		for _, part := range r.Same(parent) {
			if part != parent && part.Kind().IsType() {
				merged = append(merged, slices.DeleteFunc(part.Members(name, 0), func(other lang.Symbol) bool { return other.Has(facts.Static) != s.Has(facts.Static) })...)
			}
		}
	case parent.Kind().IsContainer() && s.Has(ownName):
		for _, part := range r.Same(parent) {
			merged = append(merged, slices.DeleteFunc(body{part.Unit, part.ID}.exports(name), func(other lang.Symbol) bool { return other.Kind() == facts.Import })...)
		}
	case !parent.Exists() && s.Has(facts.Exported):
		if twin := r.Unit(r.twin(s.Unit.Path)); twin != nil && !s.Unit.Prelude {
			return slices.DeleteFunc(r.Declaring(name), func(other lang.Symbol) bool {
				return other.Unit != twin || other.Parent().Exists() || !other.Has(facts.Exported)
			})
		}
	}
	return merged
}

// sameGlobals returns the global declarations that merge with s. Two scripts that
// each define a function or a class of one name are never loaded together.
func (r *rules) sameGlobals(s lang.Symbol) []lang.Symbol {
	merges := func(s lang.Symbol) bool {
		return s.Kind() == facts.Interface || s.Kind().IsContainer() || isAmbient(s) || s.Unit.Prelude
	}
	if !merges(s) {
		return nil
	}
	found := r.Declaring(s.Name())
	if u := r.Prelude(standardLibrary); u != nil {
		found = append(found, u.Declared(facts.FileScope, s.Name(), 0)...)
	}
	return slices.DeleteFunc(found, func(other lang.Symbol) bool {
		isNear := isAmbient(s) && isAmbient(other) || s.Unit.Prelude || other.Unit.Prelude || r.packageOf(s.Unit.Path) == r.packageOf(other.Unit.Path)
		return !other.Has(global) || !merges(other) || !isNear || other.Has(ambientModule) != s.Has(ambientModule)
	})
}

// augmentations returns an export and what "declare module" merges into it, if s
// is either.
func (r *rules) augmentations(s lang.Symbol) (found []lang.Symbol) {
	original := func(added lang.Symbol) []lang.Symbol {
		if !added.Parent().Has(ambientModule) {
			return []lang.Symbol{added}
		}
		// In a script it declares a module of its own, rather than adding to one.
		if module := r.moduleNamed(added.Unit, added.Parent().Name()).Type; module.Is(lang.Module) && module.Name != "" && !added.Parent().Has(global) {
			return r.export(lang.Site{}, module, added.Name(), 0).Symbols
		}
		return nil
	}
	for _, other := range r.Declaring(s.Name()) {
		if other.Parent().Has(ambientModule) {
			if merged := original(other); slices.ContainsFunc(original(s), func(o lang.Symbol) bool { return slices.Contains(merged, o) }) {
				found = append(append(found, merged...), other)
			}
		}
	}
	return found
}

// overridden returns the members of the types that the owner of s extends or
// implements, or for an object literal, of the type that its place wants.
func (r *rules) overridden(s lang.Symbol) []lang.Symbol {
	const maxOverridden = 200
	found := []lang.Symbol{s}
	for i := 0; i < len(found) && i < maxOverridden; i++ {
		member := found[i]
		if member.Has(facts.Private|facts.Static) || member.Kind() == facts.Constructor {
			continue
		}
		var bases []*lang.Type
		if owner := r.ownerOf(member); owner.Has(objectLiteral) {
			bases = r.wantedOf(owner.Unit.Site(owner.Unit.Referrer(owner.ID))).Arms()
		} else if owner.Kind() == facts.Class || owner.Kind() == facts.Interface {
			bases = r.Ancestors(lang.NamedType(owner))[1:]
		}
		for _, base := range bases {
			for _, inherited := range r.memberOf(lang.Site{}, base, s.Name(), facts.Values).Symbols {
				if !inherited.Has(facts.Private) && !slices.Contains(found, inherited) {
					found = append(found, inherited)
				}
			}
		}
	}
	return found[1:]
}

func (r *rules) plausible(use lang.Site, target lang.Symbol) bool {
	expr := use.Expr()
	switch {
	case !expr.Space.Meets(target.Decl().Space) && expr.Space != facts.Modules:
		return false
	case use.Op() == facts.OpName && expr.Role == facts.AsType && !isTyped(use.Unit):
		return target.Listed() != nil && !target.IsMember() && !target.Has(facts.Local)
	case use.Op() == facts.OpName:
		return !target.IsMember() && (target.Has(facts.Exported|global) || target.Unit == use.Unit && use.Unit.Partial())
	case isKey(use):
		// A key can only stand for a member of a type, not of another value.
		owner := target.Parent()
		return owner.Kind().IsType() && owner.Kind() != facts.Enum && !target.Has(facts.Private|facts.Static) && !owner.Has(objectLiteral)
	case target.IsMember():
		return use.Unit == target.Unit || !strings.HasPrefix(target.Name(), "#")
	}
	return target.Has(facts.Exported) && (expr.Space&inTemplate != 0 || r.mayBeModule(use.X()) || r.isPassed(target.Unit))
}

// isKey reports whether a use is a key of an object literal, or an attribute.
func isKey(use lang.Site) bool {
	return use.X().Op() == facts.OpInstance && use.X().X().Op() == facts.OpExpected
}

// mayBeModule reports whether a receiver of unknown type comes from an import.
func (r *rules) mayBeModule(receiver lang.Site) bool {
	for range maxReductions {
		m := r.Eval(receiver)
		switch {
		case receiver.Op() == facts.OpModule, m.Via.Exists() && len(m.Symbols) == 0, slices.ContainsFunc(m.Type.Arms(), func(t *lang.Type) bool { return t.Is(lang.Module) }):
			return true
		case receiver.Op() == facts.OpCall:
			return receiver.X().Name() == "require"
		case receiver.Op() == facts.OpLiteral:
			return receiver.Name() == promiseType // of import(…)
		case receiver.Op() == facts.OpName && len(m.Symbols) == 1:
			receiver = m.Symbols[0].Unit.Site(m.Symbols[0].Decl().Value)
		default:
			receiver = receiver.X()
		}
	}
	return false
}
