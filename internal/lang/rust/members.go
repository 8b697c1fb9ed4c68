package rust

import (
	"iter"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// maxSteps bounds a chain of dereferences.
const maxSteps = 10

// steps yields t and each type that it dereferences to. A last step of nil means
// that the chain may go on.
func (r *rules) steps(site lang.Site, t *lang.Type) iter.Seq[*lang.Type] {
	return func(yield func(*lang.Type) bool) {
		for range maxSteps {
			if t.Is(lang.Union) {
				t = nil
			}
			if !yield(t) || t == nil {
				return
			}
			next, ok := r.dereference(site, t)
			if t.IsBuiltin(array) {
				next, ok = lang.BuiltinType(slice, t.Arg(0)), true
			}
			if t = next; !ok {
				return
			}
		}
		yield(nil)
	}
}

// dereference returns what t leads to, and whether it may lead to anything.
func (r *rules) dereference(site lang.Site, t *lang.Type) (*lang.Type, bool) {
	switch {
	case isReference(t):
		return t.Arg(0), true
	case t.Is(lang.Outside):
		return nil, !isForeign(t)
	case !t.Is(lang.Named) && !isAbstract(t):
		return nil, false
	}
	deref := r.standard("Deref")
	if deref == nil || len(r.implementations(site, t, deref, 0)) == 0 {
		return nil, false
	}
	return r.project(site, t, deref, "Target"), true
}

// eachAlternative resolves a member of every type that build conditions choose from.
func eachAlternative(t *lang.Type, resolve func(*lang.Type) lang.Meaning) (lang.Meaning, bool) {
	if !peeled(t).Is(lang.Union) {
		return lang.Meaning{}, false
	}
	var meanings []lang.Meaning
	for _, arm := range peeled(t).Args {
		if isReference(t) {
			arm = lang.BuiltinType(t.Name, arm)
		}
		if m := resolve(arm); arm == nil || !m.IsUnknown() {
			meanings = append(meanings, m)
		}
	}
	if len(meanings) == 0 {
		return lang.Meaning{}, true
	}
	return lang.Join(meanings...), true
}

func (r *rules) field(site lang.Site, receiver *lang.Type, name string) lang.Meaning {
	if m, ok := eachAlternative(receiver, func(t *lang.Type) lang.Meaning { return r.field(site, t, name) }); ok {
		return m
	}
	if t := peeled(receiver); t.IsBuiltin(projected) {
		return r.projectedField(site, t.Arg(0), name)
	}
	hidden := lang.Meaning{}
	for step := range r.steps(site, receiver) {
		switch {
		case step.IsBuiltin(lang.Tuple):
			if position := int(name[0] - '0'); len(name) == 1 {
				return lang.Typed(step.Arg(position))
			}
		case step.Is(lang.Outside) && isForeign(step):
			return lang.Typed(lang.OutsideType(""))
		case step.Is(lang.Named):
			found := step.Symbol.Members(name, fields)
			if len(found) == 0 {
				continue
			}
			m := r.alternatives(found)
			m.Type = r.Substitute(known(m.Type), bindingsOf(step))
			if site.ID == 0 || step.Symbol.Kind() == facts.Variant || r.sees(moduleAt(site), found[0]) {
				return m
			}
			hidden = m.Doubted()
		}
	}
	return hidden
}

func (r *rules) projectedField(site lang.Site, reference *lang.Type, name string) lang.Meaning {
	m := r.field(site, reference, name)
	if m.Type = lend(m.Type, reference); len(m.Symbols) > 0 && m.Symbols[0].Has(pinned) {
		m.Type = r.standard("Pin", m.Type)
	}
	return m
}

type inherentKey struct {
	name string
	head head
}

// inherent returns the members of a name in the impl blocks of a type that need no
// trait in scope, or whose trait is not known to declare them.
func (r *rules) inherent(t *lang.Type, name string) []lang.Symbol {
	h := headsOf(t)[0]
	return r.symbols(inherentKey{name, h}, func() []lang.Symbol {
		return slices.DeleteFunc(r.declaringAnywhere(name), func(s lang.Symbol) bool {
			impl := s.Parent()
			if impl.Kind() != facts.Impl || !s.IsMember() || !r.mayBeFor(impl, h) {
				return true
			}
			trait := r.traitOf(impl).Arms()[0]
			return isTrait(trait) && len(trait.Symbol.Members(name, 0)) > 0
		})
	})
}

// search looks for a method or an associated item, one receiver type after another.
type search struct {
	*rules
	site  lang.Site
	name  string
	space facts.Space
	// receiver is set for a method call.
	receiver *lang.Type
	// doubtful is what may have been meant before the first sure find.
	doubtful []candidate
}

// candidate is a member, with what its impl block or trait binds.
type candidate struct {
	member lang.Symbol
	// declared is the member of a trait that it is or implements, if any.
	declared lang.Symbol
	// env binds the parameters around member, and traitEnv those around declared.
	env, traitEnv lang.Bindings
	verdict       lang.Verdict
}

// selfPattern returns the type that a receiver must have for the member.
func (s *search) selfPattern(member lang.Symbol) (*lang.Type, bool) {
	owner := member.Parent()
	switch params := member.Children(facts.Parameter); {
	case s.receiver == nil && owner.Kind() == facts.Impl:
		return s.ownerOf(owner), true
	case s.receiver == nil:
		all := parametersOf(owner)
		return lang.NamedType(all[len(all)-1]), true
	case len(params) == 0 || !params[0].Has(facts.Receiver):
		return nil, false
	default:
		return s.denoted(member.Unit, params[0].Decl().Type), true
	}
}

// inImpls tries members of impl blocks, those of traits or the others, on a type.
func (s *search) inImpls(members []lang.Symbol, t *lang.Type, ofTraits bool) (found []candidate) {
	for _, member := range members {
		impl := member.Parent()
		if !member.Decl().Space.Meets(s.space) || len(impl.Decl().Bases) > 0 != ofTraits {
			continue
		}
		pattern, ok := s.selfPattern(member)
		if !ok {
			continue
		}
		bound := opened(nil, impl)
		result := match(pattern, t, &bound)
		if result != lang.No && s.solve(s.site, impl, &bound, 0) == lang.No && (ofTraits || len(members) > 1) {
			result = lang.No
		}
		if result == lang.Yes && s.site.ID != 0 && !s.sees(moduleAt(s.site), member) && !templateAround(s.site).Exists() {
			continue
		}
		if result != lang.No {
			found = append(found, candidate{member: member, env: bound, verdict: result})
		}
	}
	return found
}

// inTraits tries the member of each of the traits on a type.
func (s *search) inTraits(traits []*lang.Type, t *lang.Type) (found []candidate) {
	for _, trait := range traits {
		for _, declared := range trait.Symbol.Members(s.name, s.space) {
			pattern, ok := s.selfPattern(declared)
			var bound lang.Bindings
			if !ok || match(pattern, t, &bound) == lang.No {
				continue
			}
			params := parametersOf(trait.Symbol)
			self, _ := bound.Find(params[len(params)-1])
			found = append(found, s.implementing(declared, self, trait)...)
		}
		// The workspace's traits come first, and only one can be meant.
		if slices.ContainsFunc(found, isSure) {
			break
		}
	}
	return found
}

func isSure(c candidate) bool { return c.verdict == lang.Yes }

// implementing returns what stands for the member of a trait in the impls for self.
func (s *search) implementing(declared lang.Symbol, self, trait *lang.Type) (found []candidate) {
	for _, i := range firmest(s.implementations(s.site, self, trait, 0)) {
		env := s.traitBindings(i.self, i.trait)
		if len(i.trait.Args) == 0 && !i.impl.Exists() && !isAbstract(self) {
			env = opened(env[:1], trait.Symbol)
		}
		own := i.impl.Members(s.name, s.space)
		for _, member := range own {
			found = append(found, candidate{member, declared, i.bound, env, i.verdict})
		}
		if len(own) == 0 {
			found = append(found, candidate{declared, declared, env, env, i.verdict})
		}
	}
	return found
}

// try returns the sure candidates for one type, in the compiler's order, and
// keeps the others.
func (s *search) try(t *lang.Type, members []lang.Symbol, assumed, traits []*lang.Type) []candidate {
	for stage := range 4 {
		var found []candidate
		switch stage {
		case 0, 3:
			found = s.inImpls(members, t, stage == 3)
		case 1:
			found = slices.DeleteFunc(s.inTraits(assumed, t), func(c candidate) bool { return !isSure(c) })
		case 2:
			found = s.inTraits(traits, t)
		}
		if slices.ContainsFunc(found, isSure) {
			return slices.DeleteFunc(found, func(c candidate) bool { return !isSure(c) })
		}
		s.doubtful = append(s.doubtful, found...)
	}
	return nil
}

// traits returns those that declare the name and are in scope, or else the others.
func (s *search) traits(inScope bool) (traits []*lang.Type) {
	for _, trait := range s.traitsDeclaring(s.name) {
		if _, ok := s.inScope(s.site, trait); ok == inScope {
			traits = append(traits, lang.NamedType(trait))
		}
	}
	return traits
}

// gather returns what a type offers without an import.
func (s *search) gather(t *lang.Type) (members []lang.Symbol, assumed []*lang.Type) {
	if t == nil || isReference(t) && s.receiver != nil && peeled(t) == nil {
		return nil, nil
	}
	for _, bound := range s.assumed(s.site, t) {
		if isTrait(bound) && len(bound.Symbol.Members(s.name, s.space)) > 0 && !slices.ContainsFunc(assumed, func(b *lang.Type) bool { return b.Symbol == bound.Symbol }) {
			assumed = append(assumed, lang.NamedType(bound.Symbol))
		}
	}
	if numbers := s.standard("Number"); isNumeric(t) && s.isOfNumbers() && s.traitsDeclaring(s.name)[0].Unit.Prelude {
		assumed = append(assumed, numbers)
	}
	if !isUnnamed(peeled(t)) {
		members = s.inherent(t, s.name)
	}
	return members, assumed
}

func (r *rules) method(site lang.Site, receiver *lang.Type, name string) lang.Meaning {
	if m, ok := eachAlternative(receiver, func(t *lang.Type) lang.Meaning { return r.method(site, t, name) }); ok {
		return m
	}
	if peeled(receiver) == nil {
		return lang.Meaning{}
	}
	s := &search{rules: r, site: site, name: name, space: methods, receiver: receiver}
	steps := slices.Collect(r.steps(site, receiver))
	var members []lang.Symbol
	var assumed []*lang.Type
	for _, step := range steps {
		own, bounds := s.gather(step)
		assumed = append(assumed, bounds...)
		for _, member := range own {
			if !slices.Contains(members, member) {
				members = append(members, member)
			}
		}
	}
	if len(members) == 0 && (name == "project" || name == "project_ref") && receiver.IsStandard("Pin") && isOurs(peeled(receiver.Arg(0))) && len(r.traitsDeclaring(name)) == 0 {
		return lang.Typed(lang.BuiltinType(function, lang.BuiltinType(projected, receiver.Arg(0))))
	}
	return s.run(steps, func(step *lang.Type, traits []*lang.Type) []candidate {
		for _, t := range []*lang.Type{step, lang.BuiltinType(shared, step), lang.BuiltinType(exclusive, step)} {
			if found := s.try(t, members, assumed, traits); len(found) > 0 {
				return found
			}
		}
		return nil
	})
}

// run tries each step with the traits in scope, and failing that, with the others,
// which an import that is not understood may have brought.
func (s *search) run(steps []*lang.Type, try func(step *lang.Type, traits []*lang.Type) []candidate) lang.Meaning {
	for _, inScope := range []bool{true, false} {
		traits := s.traits(inScope)
		if !inScope && (len(traits) == 0 || len(s.doubtful) > 0) {
			break
		}
		for i, step := range steps {
			if step == nil {
				break
			}
			if found := try(step, traits); len(found) > 0 {
				m := s.decide(found)
				if !found[0].member.Unit.Prelude && (!inScope || s.mayBeHidden(found[0], steps[:i+1])) {
					m = m.Doubted()
				}
				return m
			}
		}
		if !inScope {
			s.doubtful = nil
		}
	}
	return s.guess(steps)
}

// mayBeHidden reports whether a method of the standard library that the prelude
// leaves out may come before a candidate.
func (s *search) mayBeHidden(c candidate, steps []*lang.Type) bool {
	return slices.ContainsFunc(steps, func(t *lang.Type) bool {
		isOutside := t.Is(lang.Outside) || t.Is(lang.Named) && t.Symbol.Unit.Prelude && !isPointer(t) || t.Is(lang.Builtin) && !isReference(t) && !isAbstract(t)
		// An impl for an outside type often just calls that type's method of the same name.
		return isOutside && (s.isWithin(c.member) || isUnnamed(t) || isNumeric(t) && s.isOfNumbers() || t.Is(lang.Outside) && len(s.library().Named(s.name)) > 0)
	})
}

// isOfNumbers reports whether some types of number have the name as their own.
func (s *search) isOfNumbers() bool {
	return len(s.standardItem("Number").Members(s.name, s.space)) > 0
}

var pointers = lang.SetOf("Arc Box Cow ManuallyDrop MutexGuard Rc Ref RefMut RwLockReadGuard RwLockWriteGuard Pin")

func isPointer(t *lang.Type) bool {
	return t.Is(lang.Named) && t.Symbol.Unit.Prelude && pointers[t.Symbol.Name()]
}

func (s *search) isWithin(member lang.Symbol) bool {
	for outer := s.site.Enclosing(); outer.Exists(); outer = outer.Parent() {
		if outer == member {
			return true
		}
	}
	return false
}
