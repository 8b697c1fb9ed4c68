package javascript

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// template returns the T, as written, whose members a mapped type takes over: that
// of "[K in keyof T]", or of "[K in P]" where P extends keyof T.
func (r *rules) template(t *lang.Type) *lang.Type {
	keys := r.part(t, 0)
	if keys.IsParameter() {
		for _, bound := range r.Bases(keys) {
			keys = bound
		}
	}
	if keys.IsBuiltin(keysOf) {
		return keys.Arg(0)
	}
	return nil
}

// spreadMapping maps each arm of a union, each item of a list, and leaves a
// primitive alone, where a mapped type is over the keys of a type parameter.
func (r *rules) spreadMapping(t *lang.Type, depth int) *lang.Type {
	keys := r.part(t, 0)
	if !keys.IsBuiltin(keysOf) || !keys.Arg(0).IsParameter() {
		return t
	}
	source := r.reduce(r.Substitute(keys.Arg(0), t.Env), false, depth-1)
	return source.Map(func(arm *lang.Type) *lang.Type {
		over := *t
		over.Env = rebound(t.Env, keys.Arg(0).Symbol, arm)
		switch {
		case primitiveOf(arm) != "", arm.Is(lang.Nothing):
			return arm
		case arm.IsStandard(arrayType):
			return r.standard(arrayType, r.mappedValue(&over, 1, lang.BuiltinType(numberType)))
		case arm.IsBuiltin(lang.Tuple):
			items := make([]*lang.Type, len(arm.Args))
			for i := range items {
				items[i] = r.mappedValue(&over, 1, positionType(i))
			}
			return lang.BuiltinType(lang.Tuple, items...)
		case arm == source:
			return t
		}
		return &over
	})
}

// mappedValue returns a part of a mapped type for one key.
func (r *rules) mappedValue(t *lang.Type, part int, key *lang.Type) *lang.Type {
	return r.Substitute(r.part(t, part), rebound(t.Env, t.Symbol.Children(facts.TypeParameter)[0], key))
}

type operandKey struct{ computed, written *lang.Type }

// operand returns a part of the computed type t, with its parameters bound.
func (r *rules) operand(t, written *lang.Type) *lang.Type {
	return r.Memo(operandKey{t, written}, func() lang.Meaning { return lang.Typed(r.apparent(r.Substitute(written, t.Env))) }).Type
}

func (r *rules) findMapped(s *search, t *lang.Type) lang.Meaning {
	key, keys := lang.BuiltinType(stringLiteral+s.name), r.operand(t, r.part(t, 0))
	if s.name == callSignature || s.name == constructSignature {
		return lang.Absent
	}
	renames := t.Symbol.Decl().Marks[2] != 0
	if renames && t.Symbol.Unit.Prelude { // Omit, which is too common to work out key by key
		if renames = false; r.fits(key, r.operand(t, r.part(t, 2))) == lang.Yes {
			return lang.Absent
		}
	}
	m := lang.Typed(nil)
	if source := r.template(t); source != nil {
		if m = r.memberOf(s.site, r.operand(t, source), s.name, s.space); m.IsAbsent() && !renames {
			return m
		}
	}
	if s.name == indexSignature {
		key = keys
	} else if !r.part(t, 0).IsBuiltin(keysOf) && r.fits(key, keys) == lang.No {
		return lang.Absent
	}
	if renames {
		switch renamed := r.apparent(r.mappedValue(t, 2, key)); {
		case renamed.Is(lang.Nothing):
			return lang.Absent
		case m.IsAbsent() || !slices.ContainsFunc(renamed.Arms(), key.Equal):
			return lang.Meaning{}
		}
	}
	return r.withMappedType(m, t, key)
}

// withMappedType gives a member of the mapped type t the type that t gives its key.
func (r *rules) withMappedType(m lang.Meaning, t, key *lang.Type) lang.Meaning {
	if isRuledOut(m) && m.Type != nil {
		return m
	}
	if t.Symbol.Unit.Prelude && r.template(t) != nil {
		return m // these keep the type of each member
	}
	if m.Type = r.mappedValue(t, 1, key); !m.Sure {
		m.Type = lang.UnionType(m.Type, nil)
	}
	return m
}

// keys spells out "keyof T" as a union of literals, or leaves it as it is.
func (r *rules) keys(t *lang.Type) *lang.Type {
	names, complete := r.memberNames(r.reduced(t.Arg(0)))
	if !complete {
		return t
	}
	literals := make([]*lang.Type, len(names))
	for i, name := range names {
		literals[i] = lang.BuiltinType(stringLiteral + name.Name())
	}
	return lang.UnionType(literals...)
}

// memberNames returns a declaration of each member of a value of type t, and
// whether those are all.
func (r *rules) memberNames(t *lang.Type) (members []lang.Symbol, complete bool) {
	complete = !t.Is(lang.Union)
	for _, ancestor := range r.Ancestors(t) {
		if ancestor.IsBuiltin(intersection) {
			continue
		}
		if !ancestor.Is(lang.Named) || ancestor.IsParameter() || isComputed(ancestor) || ancestor.Symbol.Unit.Prelude {
			complete = false
			continue
		}
		for _, part := range r.parts(ancestor.Symbol) {
			for _, id := range part.Unit.Children(part.ID) {
				member := lang.Symbol{Unit: part.Unit, ID: id}
				switch name := member.Name(); {
				case name == "" || member.Decl().Scope != part.Decl().Inner || !part.Kind().IsType():
				case member.Has(facts.Static) || member.Kind() == facts.Constructor || member.Kind() == facts.TypeParameter:
				case name == spreadMember || strings.HasPrefix(name, "["):
					complete = false
				case len(members) == maxMembers:
					return members, false
				case !slices.ContainsFunc(members, func(s lang.Symbol) bool { return s.Name() == name }):
					members = append(members, member)
				}
			}
		}
	}
	return members, complete
}

// maxMembers is how many members of a type are ever gone through.
const maxMembers = 60
