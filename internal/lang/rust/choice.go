package rust

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// meaning returns that of one member, whose surroundings env binds.
func (s *search) meaning(member lang.Symbol, env lang.Bindings) lang.Meaning {
	m := lang.Meaning{Symbols: []lang.Symbol{member}, Sure: true}
	if member.Kind().IsCallable() {
		m.Type = &lang.Type{Form: lang.Func, Symbol: member, Env: env, Receiver: s.receiver}
	} else {
		m.Type = s.Substitute(s.denoted(member.Unit, member.Decl().Type), opened(env, member))
		if member.Kind() == facts.Alias {
			m.Type = lang.StaticType(m.Type)
		}
	}
	return m
}

// decide chooses among candidates that fit the receiver equally well.
func (s *search) decide(found []candidate) lang.Meaning {
	if len(found) > 1 {
		found = s.fitting(found)
	}
	first := found[0]
	m := s.meaning(first.member, first.env)
	for _, c := range found[1:] {
		if c.member == first.member {
			m.Type = s.meaning(first.member, common(first.env, c.env)).Type
			continue
		}
		if m.Sure = m.Sure && s.areAlternatives(c.member.Parent(), first.member.Parent()); !slices.Contains(m.Symbols, c.member) {
			m.Symbols = append(m.Symbols, c.member)
		}
	}
	if !m.Sure {
		m = s.undecided(found)
	}
	for _, c := range s.doubtful {
		if !c.member.Unit.Prelude && (c.declared != first.declared || !c.declared.Exists()) && !slices.Contains(m.Symbols, c.member) {
			m = m.Doubted()
			m.Symbols = append(slices.Clip(m.Symbols), c.member)
		}
	}
	return m
}

// common returns the bindings that two lists agree on.
func common(a, b lang.Bindings) lang.Bindings {
	for _, binding := range b {
		if t, _ := a.Find(binding.Param); !t.Equal(binding.Type) {
			a = set(a, binding.Param, nil)
		}
	}
	return a
}

// undecided binds to the member of a trait where only the impl is in doubt.
func (s *search) undecided(found []candidate) lang.Meaning {
	declared, env := found[0].declared, found[0].traitEnv
	var m lang.Meaning
	for _, c := range found {
		if env = common(env, c.traitEnv); c.declared != declared {
			declared = lang.Symbol{}
		}
		if !slices.Contains(m.Symbols, c.member) {
			m.Symbols = append(m.Symbols, c.member)
		}
	}
	switch {
	case !declared.Exists():
	case declared.Unit.Prelude && slices.ContainsFunc(m.Symbols, func(s lang.Symbol) bool { return !s.Unit.Prelude }):
		m.Type = s.meaning(declared, env).Type
	default:
		m = s.meaning(declared, env)
	}
	return m
}

// fitting keeps the candidates that best take the arguments of the call, and
// give what its place wants.
func (s *search) fitting(found []candidate) []candidate {
	call := s.site.Call()
	if call.ID == 0 || len(found) < 2 {
		return found
	}
	var best []candidate
	firmness := lang.Maybe
	for _, c := range found {
		fit := s.fits(call, s.meaning(c.member, c.env).Type)
		if fit > firmness {
			best, firmness = nil, fit
		}
		if fit == firmness {
			best = append(best, c)
		}
	}
	if len(best) == 0 {
		return found
	}
	return best
}

func (s *search) fits(call lang.Site, fn *lang.Type) lang.Verdict {
	if !fn.Is(lang.Func) {
		return lang.Maybe
	}
	inputs, bound, result := s.inputs(fn), opened(fn.Env, fn.Symbol), lang.Yes
	for i, arg := range call.Args() {
		if i >= len(inputs) {
			return lang.No
		}
		if !inputs[i].IsBuiltin(opaque) {
			result = min(result, s.coerce(inputs[i], s.value(arg), &bound))
		}
	}
	if result != lang.No && fn.Symbol.Parent().Kind() == facts.Impl {
		result = min(result, max(lang.Maybe, s.solve(call, fn.Symbol.Parent(), &bound, 0)))
	}
	if len(call.Args()) == 0 {
		result = min(result, match(s.output(fn.Symbol), s.expected(call), &bound))
	}
	return result
}

// guess answers where no candidate is sure.
func (s *search) guess(steps []*lang.Type) lang.Meaning {
	last := steps[len(steps)-1]
	ours := slices.DeleteFunc(slices.Clone(s.doubtful), func(c candidate) bool { return c.member.Unit.Prelude })
	isOutside := last != nil && !isOurs(last) && !isAbstract(last)
	switch {
	case len(ours) > 0:
		return s.guessAmong(ours, last, isOutside)
	case last.Is(lang.Outside) && s.receiver == nil:
		return lang.Typed(lang.OutsideType(last.Name+"::"+s.name, last.Args...))
	case last.Is(lang.Outside) && isForeign(s.receiver):
		return lang.Typed(lang.OutsideType("." + s.name))
	case len(s.doubtful) > 0 && last != nil:
		return s.undecided(s.fitting(s.doubtful))
	case !isOutside:
		return lang.Meaning{}
	case isForeign(steps[0]):
		return lang.Typed(lang.OutsideType("std::" + s.name))
	}
	return lang.Typed(nil)
}

// guessAmong weighs the doubtful candidates that the workspace declares, for a receiver that leads to last.
func (s *search) guessAmong(ours []candidate, last *lang.Type, isOutside bool) lang.Meaning {
	m := s.undecided(s.fitting(ours))
	rivals := len(ours) < len(s.doubtful) || isOutside && len(s.library().Named(s.name)) > 0 || s.isWithin(ours[0].member)
	if last == nil || rivals || last.Is(lang.Outside) && s.receiver != nil {
		return lang.Meaning{Symbols: m.Symbols, Open: last == nil}
	}
	// The code compiles, so the only candidate is the one, be its bounds unproven
	// or its impl block written by a macro.
	only := ours[0].member
	isOnly := !slices.ContainsFunc(ours, func(c candidate) bool { return c.member != only })
	if isOnly && (len(ours) == 1 && ours[0].declared.Exists() && !only.Has(templated) || only.Has(templated) && isOurs(last) && isGivenTo(last.Symbol, macroAround(only))) {
		return s.meaning(only, ours[0].env)
	}
	return m
}

// associated resolves "T::name".
func (r *rules) associated(site lang.Site, t *lang.Type, name string, space facts.Space) lang.Meaning {
	s := &search{rules: r, site: site, name: name, space: space}
	switch {
	case t == nil:
		return lang.Meaning{}
	case t.IsBuiltin(qualified):
		return s.ofTrait(t.Arg(0), t.Arg(1))
	case isTrait(t):
		return s.ofTrait(nil, t)
	case t.Is(lang.Named) && t.Symbol.Kind() == facts.Enum:
		if variants := t.Symbol.Members(name, space); len(variants) > 0 {
			return lang.Meaning{Symbols: variants, Sure: true, Type: lang.StaticType(lang.NamedType(variants[0], t.Args...))}
		}
	}
	if space == facts.Types || space == qualifier {
		return s.associatedType(t)
	}
	members, assumed := s.gather(t)
	return s.run([]*lang.Type{t}, func(t *lang.Type, traits []*lang.Type) []candidate { return s.try(t, members, assumed, traits) })
}

// associatedType resolves one through the bounds of t or the impl block around the site.
func (s *search) associatedType(t *lang.Type) lang.Meaning {
	for impl := s.site.Enclosing(); impl.Exists() && s.site.X().Name() == "Self"; impl = impl.Parent() {
		if impl.Kind() != facts.Impl {
			continue
		}
		if own := impl.Members(s.name, facts.Types); len(own) > 0 {
			return s.alternatives(own)
		}
		if trait := s.traitOf(impl); isTrait(trait) {
			return s.ofTrait(t, trait)
		}
		break
	}
	// The where clauses come last, as they may hold this very name.
	for _, site := range []lang.Site{{}, s.site} {
		for _, bound := range s.assumed(site, t) {
			if isTrait(bound) && len(bound.Symbol.Members(s.name, facts.Types)) > 0 {
				m := s.alternatives(bound.Symbol.Members(s.name, facts.Types))
				m.Type = lang.StaticType(s.project(site, t, withoutConstraints(bound), s.name))
				return m
			}
		}
	}
	return lang.Meaning{}
}

// ofTrait resolves a member of a trait, as self implements it. Where self is not
// written, a call's arguments and place may tell it.
func (s *search) ofTrait(self, trait *lang.Type) lang.Meaning {
	if trait.Is(lang.Outside) {
		found := slices.DeleteFunc(s.inImpls(s.inherent(self, s.name), self, true), func(c candidate) bool { return !isSure(c) })
		if len(found) > 0 {
			return s.decide(found)
		}
		return lang.Meaning{}
	}
	if trait = s.declarerOf(self, trait, s.name); !isTrait(trait) || len(trait.Symbol.Members(s.name, s.space)) == 0 {
		return lang.Meaning{}
	}
	declared := trait.Symbol.Members(s.name, s.space)[0]
	env := s.traitBindings(self, trait)
	if declared.Kind() == facts.Alias {
		return lang.Meaning{Symbols: []lang.Symbol{declared}, Sure: true, Type: lang.StaticType(s.project(s.site, self, trait, s.name))}
	}
	if len(trait.Args) == 0 {
		env = opened(env[:1], trait.Symbol)
	}
	m := s.meaning(declared, env)
	if call := s.site.Call(); self == nil && call.ID != 0 && m.Type.Is(lang.Func) {
		self, _ = s.infer(call, m.Type).Find(env[0].Param)
	}
	if found := s.implementing(declared, self, trait); peeled(self) != nil && len(found) > 0 {
		if isSure(found[0]) || len(found) == 1 && !found[0].member.Has(templated) && !isUnnamed(peeled(self)) {
			return s.decide(found)
		}
		return s.undecided(s.fitting(found))
	}
	if declared.Unit.Prelude { // any of the workspace's impls may be meant
		m.Sure, m.Open = false, true
	}
	return m
}
