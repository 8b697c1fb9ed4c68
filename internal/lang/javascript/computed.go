package javascript

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// Conditional, mapped and indexed types stay as they are written, with what their
// type parameters are bound to, until something needs to look inside them.

// maxReductions bounds how many of them are opened, one within another.
const maxReductions = 8

// reduced opens the computed types at the top of t whose operands are known.
func (r *rules) reduced(t *lang.Type) *lang.Type { return r.reduce(t, false, maxReductions) }

// apparent opens them all. One that rests on a type parameter gives what the
// parameter's bound allows.
func (r *rules) apparent(t *lang.Type) *lang.Type { return r.reduce(t, true, maxReductions) }

func isComputed(t *lang.Type) bool {
	return t.IsBuiltin(indexed) || t.IsBuiltin(intersection) || t.Is(lang.Named) && t.Symbol.Has(conditional|mapped)
}

func (r *rules) reduce(t *lang.Type, force bool, depth int) *lang.Type {
	if t == nil || !isComputed(t) && (t.Form != lang.Union || !slices.ContainsFunc(t.Args, isComputed)) {
		return t
	}
	if depth == 0 {
		return nil
	}
	return t.Map(func(t *lang.Type) *lang.Type {
		switch {
		case t.IsBuiltin(intersection):
			return r.distributed(t, depth)
		case t.IsBuiltin(indexed):
			object, key := r.reduce(t.Arg(0), force, depth-1), r.reduce(t.Arg(1), force, depth-1)
			if !force && (isGeneric(object) || isGeneric(key)) {
				return t
			}
			return r.reduce(r.index(object, key), force, depth-1)
		case t.Symbol.Has(conditional):
			return r.decide(t, force, depth)
		case t.Symbol.Has(mapped):
			return r.spreadMapping(t, depth)
		}
		return t
	})
}

// isGeneric reports whether what t is depends on a type parameter.
func isGeneric(t *lang.Type) bool {
	if t.Is(lang.Union) || t.IsBuiltin(keysOf) || t.IsBuiltin(intersection) || t.IsBuiltin(lang.Tuple) {
		return slices.ContainsFunc(t.Args, isGeneric)
	}
	return t.IsParameter() || t.IsBuiltin(indexed) || t.Is(lang.Named) && t.Symbol.Has(conditional)
}

func intersect(types ...*lang.Type) *lang.Type {
	var arms []*lang.Type
	for _, t := range types {
		parts := []*lang.Type{t}
		if t.IsBuiltin(intersection) {
			parts = t.Args
		}
		for _, part := range parts {
			if !part.Is(lang.Nothing) && part != anything && !slices.ContainsFunc(arms, part.Equal) {
				arms = append(arms, part)
			}
		}
	}
	switch len(arms) {
	case 0:
		return types[0]
	case 1:
		return arms[0]
	}
	return lang.BuiltinType(intersection, arms...)
}

// distributed makes "(A | B) & C" into "A & C | B & C", if that is short.
func (r *rules) distributed(t *lang.Type, depth int) *lang.Type {
	const maxProducts = 48
	parts, count := make([]*lang.Type, len(t.Args)), 1
	for i, arg := range t.Args {
		parts[i] = r.reduce(arg, false, depth-1)
		count = min(count*len(parts[i].Arms()), maxProducts+1)
	}
	if count == 1 || count > maxProducts {
		if slices.Equal(parts, t.Args) {
			return t
		}
		return intersect(parts...)
	}
	products := parts[0].Arms()
	for _, part := range parts[1:] {
		var longer []*lang.Type
		for _, product := range products {
			for _, arm := range part.Arms() {
				if !areDisjoint(product, arm) {
					longer = append(longer, intersect(product, arm))
				}
			}
		}
		products = longer
	}
	return lang.UnionType(products...)
}

func areDisjoint(a, b *lang.Type) bool { return isLiteral(a) && isLiteral(b) && !a.Equal(b) }

// part returns one of the Marks of a computed type, as it is written.
func (r *rules) part(t *lang.Type, i int) *lang.Type {
	return r.Denoted(t.Symbol.Unit.Site(t.Symbol.Decl().Marks[i]))
}

func rebound(bound lang.Bindings, parameter lang.Symbol, t *lang.Type) lang.Bindings {
	return append(lang.Bindings{{Param: parameter, Type: t}}, bound...)
}

// decide picks the branches of a conditional type, for each arm of a union that
// a bare type parameter stands for.
func (r *rules) decide(t *lang.Type, force bool, depth int) *lang.Type {
	written := r.part(t, 0)
	checked := r.reduce(r.Substitute(written, t.Env), force, depth-1)
	if !force && isGeneric(checked) {
		return t
	}
	if checked.IsBuiltin(keysOf) {
		checked = r.keys(checked)
	}
	arms := []*lang.Type{checked}
	if written.IsParameter() {
		arms = checked.Arms()
	}
	if len(arms) > 1 {
		depth = min(depth, maxReductions/2) // the work multiplies
	}
	var results []*lang.Type
	for _, arm := range arms {
		bound := t.Env
		if written.IsParameter() {
			bound = rebound(bound, written.Symbol, arm)
		}
		pattern := r.Substitute(r.part(t, 1), bound)
		inferred := r.Infer(pattern, arm, nil)
		for _, parameter := range t.Symbol.Children(facts.TypeParameter) {
			found, _ := inferred.Find(parameter)
			bound = rebound(bound, parameter, found)
		}
		branch := func(i int) *lang.Type { return r.reduce(r.Substitute(r.part(t, i), bound), force, depth-1) }
		switch verdict := r.fits(arm, pattern); {
		case verdict == yes:
			results = append(results, branch(2))
		case verdict == no && !isGeneric(arm):
			results = append(results, branch(3))
		default:
			depth = min(depth, maxReductions/2)
			results = append(results, eitherBranch(branch(2), branch(3)))
		}
	}
	return lang.UnionType(results...)
}

// eitherBranch joins the branches of a conditional that cannot be decided. If one
// is "never", or a string that words an error, code that uses members means the other.
func eitherBranch(then, otherwise *lang.Type) *lang.Type {
	if then.Is(lang.Nothing) || otherwise.Is(lang.Nothing) || then.Equal(otherwise) || primitiveOf(then) == stringType || primitiveOf(otherwise) == stringType {
		return lang.UnionType(then, otherwise)
	}
	return lang.UnionType(then, otherwise, nil)
}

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
		case isStandard(arm, arrayType):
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

func (r *rules) findMapped(s *search, t *lang.Type) lang.Meaning {
	key, keys := lang.BuiltinType(stringLiteral+s.name), r.apparent(r.Substitute(r.part(t, 0), t.Env))
	if s.name == callSignature || s.name == constructSignature {
		return lang.Absent
	}
	m := lang.Typed(nil)
	if source := r.template(t); source != nil {
		if m = r.memberOf(s.site, r.Substitute(source, t.Env), s.name, s.space); m.IsAbsent() && t.Symbol.Decl().Marks[2] == 0 {
			return m
		}
	}
	if s.name == indexSignature {
		key = keys
	} else if !r.part(t, 0).IsBuiltin(keysOf) && r.fits(key, keys) == no {
		return lang.Absent
	}
	if t.Symbol.Decl().Marks[2] != 0 {
		switch renamed := r.apparent(r.mappedValue(t, 2, key)); {
		case renamed.Is(lang.Nothing), m.IsAbsent() && t.Symbol.Unit.Prelude:
			return lang.Absent
		case m.IsAbsent() || !slices.ContainsFunc(renamed.Arms(), key.Equal):
			return lang.Meaning{}
		}
	}
	if isRuledOut(m) && m.Type != nil {
		return m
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
