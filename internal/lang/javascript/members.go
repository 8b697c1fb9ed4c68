package javascript

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// memberOf resolves a member of any type. Of a union's arms, only those that are
// known to have the member count, if there are any: the code is taken to compile.
func (r *rules) memberOf(site lang.Site, t *lang.Type, name string, space facts.Space) lang.Meaning {
	arms := r.apparent(t).Arms()
	meanings := make([]lang.Meaning, len(arms))
	for i, arm := range arms {
		if arm.Is(lang.Overloads) {
			arm = arm.Args[0]
		}
		meanings[i] = r.Member(site, arm, name, space)
	}
	if len(meanings) == 1 {
		return meanings[0]
	}
	if slices.ContainsFunc(meanings, lang.Meaning.Found) {
		meanings = slices.DeleteFunc(meanings, isRuledOut)
	}
	return lang.Join(meanings...)
}

func isRuledOut(m lang.Meaning) bool {
	return m.Sure && len(m.Symbols) == 0 && (m.Type == nil || m.Type.Is(lang.Outside))
}

// memberType returns the type of a member that no use names.
func (r *rules) memberType(t *lang.Type, name string) *lang.Type {
	return r.memberOf(lang.Site{}, t, name, facts.Values).Type
}

// search is a look-up of one member through a receiver's types and their bases.
type search struct {
	site     lang.Site
	receiver *lang.Type
	name     string
	space    facts.Space
	budget   int // how many more types to visit, since bases can be cyclic
}

const maxVisits = 100

var objectMembers = []string{"constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf"}

type memberKey struct {
	receiver *lang.Type
	name     string
}

func (r *rules) member(site lang.Site, receiver *lang.Type, name string, space facts.Space) lang.Meaning {
	if site.ID == 0 && space == facts.Values && isComputed(receiver) {
		return r.Memo(memberKey{receiver, name}, func() lang.Meaning { return r.searched(lang.Site{}, receiver, name, space) })
	}
	return r.searched(site, receiver, name, space)
}

func (r *rules) searched(site lang.Site, receiver *lang.Type, name string, space facts.Space) lang.Meaning {
	s := &search{site, receiver, name, space, maxVisits}
	m := r.find(s, receiver)
	if m.Found() || m.Sure && !m.IsAbsent() && !isRuledOut(m) {
		return m
	}
	if exported := r.besideWhole(site, receiver, name, space); exported.Found() {
		return exported
	}
	if !m.IsAbsent() || name == indexSignature || name == callSignature || name == constructSignature {
		return m
	}
	if slices.Contains(objectMembers, name) {
		return lang.Meaning{Sure: name != "constructor" && isStructureKnown(receiver)}
	}
	if s.name, s.budget = indexSignature, maxVisits; receiver.Is(lang.Named) || receiver.IsBuiltin(intersection) {
		if indexed := r.find(s, receiver); indexed.Found() {
			return lang.Typed(indexed.Type)
		}
	}
	return m
}

// isStructureKnown reports whether a value can have no members but its type's.
func isStructureKnown(t *lang.Type) bool { return !t.Is(lang.Named) || t.Symbol.Has(objectLiteral) }

// besideWhole finds what a CommonJS module adds to the value that it exports.
func (r *rules) besideWhole(site lang.Site, t *lang.Type, name string, space facts.Space) lang.Meaning {
	declared := t
	if t.Is(lang.Static) {
		declared = t.Arg(0)
	}
	if isOurs(declared) {
		b := body{unit: declared.Symbol.Unit}
		if whole := b.whole(); len(whole) > 0 && len(b.exports(name)) > 0 && r.Mean(whole...).Type.Equal(t) {
			return r.export(site, fileModule(b.unit.Path), name, space)
		}
	}
	return lang.Absent
}

func (r *rules) find(s *search, t *lang.Type) lang.Meaning {
	if s.budget--; s.budget < 0 {
		return lang.Meaning{}
	}
	switch t = r.apparent(t); {
	case t == nil, t.Is(lang.Nothing):
		return lang.Meaning{}
	case t.Is(lang.Union), t.Is(lang.Overloads), t.Is(lang.Module), t.Is(lang.Outside):
		return r.memberOf(s.site, t, s.name, s.space)
	case t.Is(lang.Builtin):
		return r.findInBuiltin(s, t)
	case t.Is(lang.Func):
		return r.findInFunction(s, t)
	case t.Is(lang.Static):
		return r.findStatic(s, t.Arg(0))
	case t.IsParameter():
		return r.findInBound(s, t)
	case t.Symbol.Has(mapped):
		return r.findMapped(s, t)
	case t.Symbol.Has(objectLiteral):
		return r.findInLiteral(s, t)
	case t.Symbol.Kind() == facts.Enum, t.Symbol.Kind() == facts.Variant:
		return lang.OutsideMember(lang.BuiltinType(numberType), "")
	}
	if m := r.own(s, t, false); m.Found() {
		return m
	}
	m := r.findInFirst(s, r.supertypes(t))
	if m.IsAbsent() && t.Symbol.Unit.Prelude && !t.Symbol.Has(facts.Local) && t.Symbol.Name() != "" {
		return lang.OutsideMember(t, "")
	}
	return m
}

// findInFirst returns the member of the first base that has it.
func (r *rules) findInFirst(s *search, bases []*lang.Type) lang.Meaning {
	missed := lang.Absent
	for _, base := range bases {
		switch m := r.find(s, base); {
		case m.Found() && missed.IsUnknown():
			return m.Doubted()
		case m.Found():
			return m
		case missed.IsAbsent() || m.IsUnknown():
			missed = m
		}
	}
	return missed
}

// own returns the members that any declaration of t gives it, or assignments do.
func (r *rules) own(s *search, t *lang.Type, static bool) lang.Meaning {
	var found []lang.Meaning
	for _, part := range r.parts(t.Symbol) {
		var members []lang.Symbol
		switch {
		case part.Kind().IsContainer() && static:
			if exports := (body{part.Unit, part.ID}).exports(s.name); len(exports) > 0 {
				found = append(found, r.inSpace(r.Mean(exports...), s.space))
			}
		case part.Kind().IsType() && part.Kind() != facts.Alias:
			members = slices.DeleteFunc(part.Members(s.name, 0), func(m lang.Symbol) bool { return m.Has(facts.Static) != static })
		}
		if len(members) > 0 {
			owner := *t
			owner.Symbol = part
			found = append(found, r.access(s.receiver, &owner, members))
		}
	}
	if len(found) > 0 {
		return lang.Merge(found...)
	}
	if t.Symbol.Kind() == facts.Interface || t.Symbol.Kind() == facts.Struct && !t.Symbol.Has(objectLiteral) {
		return lang.Absent
	}
	attached := slices.DeleteFunc(slices.Clone(r.extensionsNamed(s.name)), func(member lang.Symbol) bool {
		return member.Has(facts.Static) != (static || t.Symbol.Has(objectLiteral)) || r.ownerOf(member) != t.Symbol
	})
	if len(attached) == 0 {
		return lang.Absent
	}
	return r.Mean(attached...)
}

// parts returns the declarations that merge with that of a type or function.
func (r *rules) parts(s lang.Symbol) []lang.Symbol {
	if s.Name() == "" {
		return []lang.Symbol{s}
	}
	return r.Same(s)
}

// ownerOf returns the function, class or object literal that a member belongs to.
func (r *rules) ownerOf(member lang.Symbol) lang.Symbol {
	if member.Decl().Owner == 0 {
		return member.Parent()
	}
	t := r.value(member.Unit.Site(member.Decl().Owner))
	if t.Is(lang.Static) || t.Is(lang.Overloads) {
		t = t.Arg(0)
	}
	if t == nil || t.Is(lang.Named) && !t.Symbol.Has(objectLiteral) {
		return lang.Symbol{}
	}
	return t.Symbol
}

// access is Access, but a getter alone gives the type of an accessor pair.
func (r *rules) access(receiver, owner *lang.Type, members []lang.Symbol) lang.Meaning {
	if getter := slices.IndexFunc(members, func(s lang.Symbol) bool { return s.Kind() == facts.Property && !s.Has(setter) }); getter >= 0 {
		m := r.Access(receiver, owner, members[getter])
		m.Symbols = members
		return m
	}
	return r.Access(receiver, owner, members...)
}

func (r *rules) findInBuiltin(s *search, t *lang.Type) lang.Meaning {
	switch {
	case t.Name == intersection:
		return r.findInAll(s, t.Args)
	case t == globalObject && s.site.ID != 0:
		if m := r.global(s.site, s.name, s.space); m.Found() {
			return m
		}
		if m := r.find(s, r.Instance(r.global(s.site, "Window", facts.Types).Type)); m.Found() {
			return m
		}
		return lang.Typed(lang.OutsideType(s.name))
	case t.Name == lang.Tuple, t.Name == firstOf, primitiveOf(t) == stringType:
		return r.findInFirst(s, r.supertypes(t))
	case primitiveOf(t) != "":
		return lang.Typed(lang.OutsideType(""))
	}
	return lang.Meaning{}
}

// findInAll returns a member of an intersection, which each arm may declare.
func (r *rules) findInAll(s *search, arms []*lang.Type) lang.Meaning {
	var found []lang.Meaning
	var types []*lang.Type
	missed := lang.Absent
	for _, arm := range arms {
		if m := r.find(s, arm); m.Found() || m.Sure && !isRuledOut(m) {
			found, types = append(found, m), append(types, m.Type)
		} else if missed.IsAbsent() || m.IsUnknown() {
			missed = m
		}
	}
	if len(found) == 0 {
		return missed
	}
	m := lang.Join(found...)
	m.Type = intersect(types...)
	return m
}

func (r *rules) findInFunction(s *search, fn *lang.Type) lang.Meaning {
	if m := r.own(s, lang.NamedType(fn.Symbol), true); m.Found() {
		return m
	}
	switch s.name {
	case "prototype":
		return lang.Typed(lang.NamedType(fn.Symbol))
	case "bind", "call", "apply", "name", "length":
		return r.Member(s.site, r.standard("Callable", fn), s.name, s.space)
	}
	return lang.Absent
}

func (r *rules) findStatic(s *search, t *lang.Type) lang.Meaning {
	switch {
	case !t.Is(lang.Named) || t.IsParameter():
		return lang.Meaning{}
	case s.name == "prototype":
		return lang.Typed(t)
	}
	if m := r.own(s, t, true); m.Found() {
		return m
	}
	switch {
	case t.Symbol.Unit.Prelude:
		return lang.Typed(lang.OutsideType(t.Symbol.Name() + "." + s.name))
	case t.Symbol.Has(extendsFirst):
		return r.find(s, r.extended(t.Symbol))
	case s.name == "name":
		return lang.Typed(lang.BuiltinType(stringType))
	}
	return lang.Absent
}

// findInBound looks in the bound of a type parameter. Away from the parameter's
// own code, it stands for a type that inference did not find.
func (r *rules) findInBound(s *search, t *lang.Type) lang.Meaning {
	m := r.findInFirst(s, r.supertypes(t))
	if m.IsAbsent() && len(t.Symbol.Decl().Bases) == 0 {
		return lang.Meaning{}
	}
	if s.site.ID == 0 || isKey(s.site) {
		return m
	}
	for around := s.site.Enclosing(); around.Exists(); around = around.Parent() {
		if around == t.Symbol.Parent() {
			return m
		}
	}
	return lang.Meaning{Symbols: m.Symbols, Type: lang.UnionType(m.Type, nil), Open: true}
}

// findInLiteral looks through an object literal's keys and spreads, last first.
func (r *rules) findInLiteral(s *search, t *lang.Type) lang.Meaning {
	written := t.Symbol.Members(s.name, 0)
	var found []lang.Meaning
	missed := lang.Absent
	for _, spread := range slices.Backward(t.Symbol.Members(spreadMember, 0)) {
		if len(written) > 0 && written[len(written)-1].ID > spread.ID {
			break
		}
		switch m := r.memberOf(s.site, r.Access(t, t, spread).Type, s.name, s.space); {
		case m.Found():
			if found = append(found, m); len(m.Symbols) == 0 || !m.Symbols[0].Has(facts.Optional) {
				return unlessHidden(lang.Join(found...), missed)
			}
		case missed.IsAbsent() || m.IsUnknown():
			missed = m
		}
	}
	if m := r.own(s, t, false); m.Found() {
		found = append(found, m)
	}
	if len(found) == 0 {
		return missed
	}
	return unlessHidden(lang.Join(found...), missed)
}

// unlessHidden puts m in doubt if a later spread, which gave missed, is unknown.
func unlessHidden(m, missed lang.Meaning) lang.Meaning {
	if missed.IsUnknown() {
		return lang.Join(m, missed)
	}
	return m
}

func (r *rules) supertypes(t *lang.Type) (bases []*lang.Type) {
	switch {
	case t.IsBuiltin(intersection), t.IsBuiltin(firstOf):
		return t.Args
	case t.IsBuiltin(lang.Tuple):
		return []*lang.Type{r.standard(arrayType, lang.UnionType(t.Args...))}
	case primitiveOf(t) == stringType:
		return []*lang.Type{r.standard("String")}
	case !t.Is(lang.Named):
		return nil
	case t.IsParameter():
		return r.Bases(t)
	}
	for _, part := range r.parts(t.Symbol) {
		merged := *t
		merged.Symbol = part
		own := r.Bases(&merged)
		if part.Has(extendsFirst) && own[0] == nil {
			own[0] = r.instanceOf(r.extended(part))
		}
		for _, base := range own {
			bases = append(bases, r.reduced(base))
		}
	}
	return bases
}
