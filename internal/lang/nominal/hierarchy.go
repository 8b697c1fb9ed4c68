package nominal

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// System is one language's types in one snapshot. Only Resolver and Root are required.
type System struct {
	lang.Resolver
	// Root names the prelude's type that every value converts to.
	Root string
	// IsAbridged reports whether a type of the prelude has members that it does not list.
	IsAbridged func(s lang.Symbol) bool
	// IsUnbindable reports whether a type parameter may be unable to stand for t.
	IsUnbindable func(t *lang.Type) bool
	// IsInvariant reports whether t, as a type argument, stands for no other type.
	IsInvariant func(t *lang.Type) bool
	// Convert takes over any conversion between known types for which it returns true.
	Convert func(from, to *lang.Type) (lang.Verdict, bool)
	// Pass takes over any argument for which it returns true. It must do so, without
	// evaluating it, for one whose type rests on the parameter that it fills, unless
	// that is a function literal.
	Pass func(arg lang.Site, to *lang.Type) (lang.Verdict, bool)
	// Callable is the language's [lang.Rules.Callable], for the types that a function literal can stand for.
	Callable func(t *lang.Type) *lang.Type
	// Whole returns the type that a variadic parameter also takes in place of its items.
	Whole func(item *lang.Type) *lang.Type
	// Outranks reports whether a is picked whenever it applies, however well b fits.
	Outranks func(a, b lang.Symbol) bool
	// InfersFirst reports that overloads are compared once their type arguments are
	// inferred, and not as they are declared.
	InfersFirst bool
	// MayNotTake reports whether the parameter ours may be unable to take an argument
	// that other takes, for a reason that their types do not show.
	MayNotTake func(arg lang.Site, ours, other lang.Symbol) bool

	standards map[string][]lang.Symbol
}

// Standard returns the listed declarations of a name in the prelude.
func (s *System) Standard(name string) []lang.Symbol {
	found, ok := s.standards[name]
	if !ok {
		for _, u := range s.PreludeMentioning(name) {
			found = append(found, u.Listed(name)...)
		}
		if s.standards == nil {
			s.standards = map[string][]lang.Symbol{}
		}
		s.standards[name] = found
	}
	return slices.Clip(found)
}

// Meanings returns the meaning of each of the symbols.
func (s *System) Meanings(symbols []lang.Symbol) (each []lang.Meaning) {
	for _, symbol := range symbols {
		each = append(each, s.Mean(symbol))
	}
	return each
}

type lineageKey lang.Symbol

// Lineage is [lang.Resolver.Ancestors], remembered for a type without arguments.
// While the bases of t are being resolved, it is t alone.
func Lineage(r lang.Resolver, t *lang.Type) []*lang.Type {
	isOwn := func(arg *lang.Type) bool { return arg.IsParameter() && arg.Symbol.Parent() == t.Symbol }
	if !t.Is(lang.Named) || len(t.Env) > 0 || len(t.Args) > 0 && (!t.Self || !isOwn(t.Args[0])) {
		return r.Ancestors(t)
	}
	all := r.Memo(lineageKey(t.Symbol), func() lang.Meaning {
		return lang.Typed(lang.BuiltinType(lang.Tuple, r.Ancestors(lang.NamedType(t.Symbol))...))
	})
	if all.Type == nil {
		return []*lang.Type{t}
	}
	return all.Type.Args
}

// IsOpaque reports whether t is known, but may have members that are not.
func (s *System) IsOpaque(t *lang.Type) bool {
	return t.Is(lang.Outside) || isPrelude(t) && s.IsAbridged != nil && s.IsAbridged(t.Symbol)
}

func isPrelude(t *lang.Type) bool {
	return t.Is(lang.Named) && t.Symbol.Unit.Prelude && !t.IsParameter()
}

// Members is what a walk up a hierarchy finds under one name.
type Members struct {
	// Found holds one meaning for each member, nearest first, less the functions
	// that nearer ones override or hide.
	Found []lang.Meaning
	// Opaque are the ancestors that may have more, outside the workspace.
	Opaque []*lang.Type
	// Unknown reports that an ancestor is not known at all, or may have lost the member to a syntax error.
	Unknown bool
}

// Walk finds the members of a name in ancestors, those of receiver, for which
// admits holds.
func (s *System) Walk(receiver *lang.Type, ancestors []*lang.Type, name string, space facts.Space, admits func(lang.Symbol) bool) (all Members) {
	isPartial := false
	for _, ancestor := range ancestors {
		all.Unknown = all.Unknown || ancestor == nil
		if s.IsOpaque(ancestor) {
			all.Opaque = append(all.Opaque, ancestor)
		}
		if !ancestor.Is(lang.Named) {
			continue
		}
		nearer := all.Found
		isPartial = isPartial || ancestor.Symbol.Unit.Partial()
		for _, member := range Keep(ancestor.Symbol.Members(name, space), admits) {
			m := s.Access(receiver, ancestor, member)
			hides := func(other lang.Meaning) bool { return member.Kind().IsCallable() && s.hides(other.Type, m.Type) }
			if !slices.ContainsFunc(nearer, hides) {
				all.Found = append(all.Found, m)
			}
		}
	}
	all.Unknown = all.Unknown || isPartial && len(all.Found) == 0
	return all
}

// hides reports whether the function sub takes the place of one that it inherits.
func (s *System) hides(sub, base *lang.Type) bool {
	same := s.SameSignature(sub, base)
	return same == lang.Yes || same == lang.Maybe && sub.Symbol.Has(Overrides)
}

// Symbols returns those that were found.
func (m Members) Symbols() (symbols []lang.Symbol) {
	for _, found := range m.Found {
		symbols = append(symbols, found.Symbols...)
	}
	return symbols
}

// Missing returns the meaning of a member that the walk did not find: unknown, from
// outside the workspace, or [lang.Absent].
func (m Members) Missing() lang.Meaning {
	switch {
	case m.Unknown:
		return lang.Meaning{}
	case len(m.Opaque) == 0:
		return lang.Absent
	}
	return lang.OutsideMember(lang.OutsideType("", m.Opaque...), "")
}

// SameSignature says whether two functions take the same types, their own type
// parameters being matched by position.
func (s *System) SameSignature(a, b *lang.Type) lang.Verdict {
	if !a.Is(lang.Func) || !b.Is(lang.Func) {
		return lang.No
	}
	ours, theirs := a.Symbol.Children(facts.Parameter), b.Symbol.Children(facts.Parameter)
	own, other := a.Symbol.Children(facts.TypeParameter), b.Symbol.Children(facts.TypeParameter)
	if len(ours) != len(theirs) || len(own) != len(other) {
		return lang.No
	}
	var renamed lang.Bindings
	for i, param := range other {
		renamed = renamed.With(param, lang.NamedType(own[i]))
	}
	same := lang.Yes
	for i := range ours {
		same = min(same, lang.VerdictOf(ours[i].Has(facts.Receiver) == theirs[i].Has(facts.Receiver)),
			s.Identical(s.ParameterType(a, ours[i]), s.Substitute(s.ParameterType(b, theirs[i]), renamed)))
	}
	return same
}

// OverriddenIn returns the members of the supertypes of class that member, which
// class has or inherits, stands for there. Of those with its name and signature, it
// takes the ones for which admits holds.
func (s *System) OverriddenIn(class *lang.Type, member lang.Symbol, admits func(base lang.Symbol) bool) (bases []lang.Symbol) {
	ancestors := s.Ancestors(class)
	own := slices.IndexFunc(ancestors, func(t *lang.Type) bool { return t.Is(lang.Named) && t.Symbol == member.Parent() })
	if own < 0 {
		return nil
	}
	fn := s.Access(class, ancestors[own], member).Type
	for i, ancestor := range ancestors {
		if !ancestor.Is(lang.Named) || i == own {
			continue
		}
		for _, base := range Keep(ancestor.Symbol.Members(member.Name(), member.Decl().Space), admits) {
			isFunction := base.Kind().IsCallable()
			if isFunction != member.Kind().IsCallable() || base.Kind().IsType() || isFunction && s.SameSignature(fn, s.Access(class, ancestor, base).Type) == lang.No {
				continue
			}
			if i < own {
				return nil // the class overrides it itself
			}
			bases = append(bases, base)
		}
	}
	return bases
}

// Heirs returns the subtypes of class, direct or not.
func Heirs(r lang.Resolver, class lang.Symbol) []lang.Symbol {
	classes := []lang.Symbol{class}
	for i := 0; i < len(classes); i++ {
		classes = lang.AppendNew(classes, r.Subtypes(classes[i])...)
	}
	return classes[1:]
}

// Derives reports whether base is the type sub or one of its ancestors.
func (s *System) Derives(sub, base lang.Symbol) bool {
	return slices.ContainsFunc(Lineage(s.Resolver, lang.NamedType(sub)), func(t *lang.Type) bool { return t.Is(lang.Named) && t.Symbol == base })
}

// IsUninferred reports whether t is a type parameter that is not in scope at site:
// one whose argument was not worked out, so that it may be any type.
func (s *System) IsUninferred(t *lang.Type, site lang.Site) bool {
	return t.IsParameter() && !slices.ContainsFunc(s.Same(t.Symbol.Parent()), func(owner lang.Symbol) bool { return Encloses(owner, site) })
}
