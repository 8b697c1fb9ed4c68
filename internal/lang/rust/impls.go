package rust

import (
	"cmp"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// head is what impl blocks are filed under: a type without its arguments or the
// references before it. The zero head stands for any type.
type head struct {
	symbol lang.Symbol
	name   string
}

func headsOf(t *lang.Type) (heads []head) {
	for _, t := range peeled(t).Arms() {
		switch {
		case t == nil, t.IsParameter(), isProjection(t), isUnnamed(t):
			heads = append(heads, head{})
		case t.Is(lang.Outside):
			heads = append(heads, head{name: lastName(t)})
		case isNumeric(t):
			heads = append(heads, head{name: number})
		default:
			heads = append(heads, head{t.Symbol, t.Name})
		}
	}
	return heads
}

func (r *rules) ownerOf(impl lang.Symbol) *lang.Type { return r.denoted(impl.Unit, impl.Decl().Owner) }

// mayBeFor reports whether an impl block may be one for types with that head.
func (r *rules) mayBeFor(impl lang.Symbol, h head) bool {
	return slices.ContainsFunc(headsOf(r.ownerOf(impl)), func(own head) bool {
		return own == h || own == head{} && r.mayCover(impl, h)
	})
}

// mayCover reports whether an impl block for a type parameter, or for a type that
// is not known, may be one for types with that head.
func (r *rules) mayCover(impl lang.Symbol, h head) bool {
	isInherent := len(impl.Decl().Bases) == 0
	switch {
	case isInherent && (!h.symbol.Exists() || h.symbol.Unit.Prelude):
		return false
	case peeled(r.ownerOf(impl)) != nil:
		return true
	case impl.Has(templated):
		return r.mayExpandFor(impl, h)
	}
	// A name that leads nowhere is some type that a macro declares.
	return h == head{} || strings.Contains(impl.Name(), cmp.Or(h.symbol.Name(), h.name))
}

// mayExpandFor reports whether the macro around an impl block is called in a file
// that names the type.
func (r *rules) mayExpandFor(impl lang.Symbol, h head) bool {
	if !h.symbol.Exists() {
		return true
	}
	return slices.ContainsFunc(r.Mentioning(macroAround(impl).Name()), func(u *lang.Unit) bool { return slices.Contains(u.Names, h.symbol.Name()) })
}

// traitOf returns the trait of an impl block without its arguments, or nil.
func (r *rules) traitOf(impl lang.Symbol) *lang.Type {
	if len(impl.Decl().Bases) == 0 {
		return nil
	}
	base := impl.Unit.Site(impl.Decl().Bases[0])
	if base.Op() == facts.OpApply {
		base = base.X()
	}
	return known(r.Denoted(base))
}

func (r *rules) symbols(key any, compute func() []lang.Symbol) []lang.Symbol {
	return r.Memo(key, func() lang.Meaning { return lang.Meaning{Symbols: compute()} }).Symbols
}

type (
	implsKey    lang.Symbol
	implsForKey struct {
		trait lang.Symbol
		head  head
	}
)

// implsOf returns the impl blocks of a trait.
func (r *rules) implsOf(trait lang.Symbol) []lang.Symbol {
	return r.symbols(implsKey(trait), func() (impls []lang.Symbol) {
		units := r.Mentioning(trait.Name())
		if !slices.Contains(units, trait.Unit) {
			units = append(units, trait.Unit)
		}
		for _, u := range units {
			for id := range u.Decls {
				impl := lang.Symbol{Unit: u, ID: facts.DeclID(id)}
				if u.Decls[id].Kind == facts.Impl && mayName(impl, trait.Name()) &&
					slices.ContainsFunc(r.traitOf(impl).Arms(), func(t *lang.Type) bool { return isTrait(t) && t.Symbol == trait }) {
					impls = append(impls, impl)
				}
			}
		}
		return impls
	})
}

// mayName reports whether an impl block's trait is written as name or as an alias of it.
func mayName(impl lang.Symbol, name string) bool {
	if len(impl.Decl().Bases) == 0 {
		return false
	}
	u := impl.Unit
	base := u.Site(impl.Decl().Bases[0])
	if base.Op() == facts.OpApply {
		base = base.X()
	}
	return base.Name() == name || slices.ContainsFunc(u.Named(base.Name()), func(id facts.DeclID) bool {
		return u.Decls[id].Kind == facts.Import && u.Site(u.Decls[id].Value).Name() == name
	})
}

func (r *rules) implsFor(trait lang.Symbol, t *lang.Type) []lang.Symbol {
	heads := headsOf(t)
	if len(heads) > 1 || peeled(t) == nil || isUnnamed(peeled(t)) {
		return r.implsOf(trait)
	}
	return r.symbols(implsForKey{trait, heads[0]}, func() []lang.Symbol {
		return slices.DeleteFunc(slices.Clone(r.implsOf(trait)), func(impl lang.Symbol) bool { return !r.mayBeFor(impl, heads[0]) })
	})
}

// implementation is a reason why a type has a trait.
type implementation struct {
	impl        lang.Symbol // none for a bound, a derive or the standard library's
	bound       lang.Bindings
	self, trait *lang.Type
	verdict     lang.Verdict
}

// commonTraits are those that a type of the standard library has if its parts do.
var commonTraits = lang.SetOf("Clone Copy Debug Default Display Eq Hash Ord PartialEq PartialOrd")

// structuralTraits are those of which the prelude lists every impl for its types.
var structuralTraits = lang.SetOf("Deref DerefMut DoubleEndedIterator ExactSizeIterator Future IntoIterator Iterator")

// implementations returns the ways in which t may implement a trait, whose
// missing arguments may be anything.
func (r *rules) implementations(site lang.Site, t, trait *lang.Type, depth int) (found []implementation) {
	if t == nil || isUnnamed(t) && (trait.Symbol.Unit.Prelude || depth > 0) {
		return []implementation{{self: t, trait: trait, verdict: lang.Maybe}}
	}
	unsure := t.Is(lang.Outside) || peeled(t) == nil
	for _, bound := range r.assumed(site, t) {
		if unsure = unsure || mayImplyAnything(bound); isTrait(bound) && match(trait, bound, nil) != lang.No {
			found = append(found, implementation{self: t, trait: bound, verdict: lang.Yes})
		}
	}
	if len(found) > 0 {
		return found
	}
	for _, impl := range r.implsFor(trait.Symbol, t) {
		if candidate := r.instantiate(site, impl, t, trait, depth); candidate.verdict != lang.No {
			found = append(found, candidate)
		}
	}
	if slices.ContainsFunc(found, func(i implementation) bool { return i.verdict == lang.Yes }) {
		return found
	}
	if verdict := r.unwritten(site, t, trait.Symbol, depth, unsure, len(found) > 0); verdict != lang.No {
		found = append(found, implementation{self: t, trait: trait, verdict: verdict})
	}
	return found
}

// mayImplyAnything reports whether a bound is a trait of which nothing is known.
func mayImplyAnything(bound *lang.Type) bool {
	return !isTrait(bound) && !bound.IsBuiltin(function) && (bound == nil || !autoTraits[lastName(bound)])
}

// unwritten says whether t implements a trait by a derive, or in the standard library
// beyond its stubs. unsure says that t is not known in full.
func (r *rules) unwritten(site lang.Site, t *lang.Type, trait lang.Symbol, depth int, unsure, hasCandidates bool) lang.Verdict {
	switch name := trait.Name(); {
	case derives(t, name):
		return lang.Yes
	case !trait.Unit.Prelude:
		return lang.No
	case isOurs(t) || isAbstract(t) || t.Is(lang.Union):
		return min(lang.Maybe, lang.VerdictOf(unsure || hasForeignDerive(t) && !commonTraits[name] && !structuralTraits[name]))
	case commonTraits[name]:
		return r.hasCommonTrait(site, t, trait, depth)
	case name == "Number" && isNumeric(t):
		return lang.Yes
	default:
		return min(lang.Maybe, lang.VerdictOf(unsure || !hasCandidates && !structuralTraits[name] && !isOurs(peeled(t))))
	}
}

// hasCommonTrait answers for a type that is not the workspace's. A reference or pointer has most such traits if its target does.
func (r *rules) hasCommonTrait(site lang.Site, t *lang.Type, trait lang.Symbol, depth int) lang.Verdict {
	name := trait.Name()
	if name == "Clone" && isBorrow(t) {
		return lang.No
	}
	if name == "Clone" || name == "Copy" || !isReference(t) && !isPointer(t) || depth > maxProofDepth {
		return lang.Yes
	}
	verdict := lang.No
	for _, inner := range r.implementations(site, t.Arg(0), lang.NamedType(trait), depth+1) {
		verdict = max(verdict, inner.verdict)
	}
	return verdict
}

// isBorrow reports whether t leads to a value, but cannot be cloned itself.
func isBorrow(t *lang.Type) bool {
	name := t.Symbol.Name()
	return t.IsBuiltin(exclusive) || name == "Ref" || name == "RefMut" || strings.HasSuffix(name, "Guard")
}

func derives(t *lang.Type, trait string) bool {
	return anyDerive(t, func(name string) bool { return name == trait })
}

// hasForeignDerive reports whether a macro may give t traits of other names.
func hasForeignDerive(t *lang.Type) bool {
	return anyDerive(t, func(name string) bool { return !commonTraits[name] && name != "Serialize" && name != "Deserialize" })
}

func anyDerive(t *lang.Type, wanted func(name string) bool) bool {
	return t.Is(lang.Named) && slices.ContainsFunc(t.Symbol.Decl().Marks, func(id facts.ExprID) bool {
		mark := t.Symbol.Unit.Site(id)
		return mark.Op() == facts.OpName && wanted(mark.Name())
	})
}

// instantiate tries one impl block on a type.
func (r *rules) instantiate(site lang.Site, impl lang.Symbol, t, trait *lang.Type, depth int) implementation {
	owner, bound := r.ownerOf(impl), opened(nil, impl)
	result := match(owner, t, &bound)
	if result == lang.No {
		return implementation{}
	}
	stated := r.denoted(impl.Unit, impl.Decl().Bases[0]).Arms()[0]
	if !isTrait(stated) || len(parametersOf(stated.Symbol)) == 0 {
		return implementation{}
	}
	// Spelled out in full, so that "Add" does not pass for "Add<f32>".
	full := lang.NamedType(stated.Symbol)
	for _, b := range r.traitBindings(owner, stated)[1:] {
		full.Args = append(full.Args, b.Type)
	}
	for i, arg := range trait.Args {
		if i < len(full.Args) && arg != nil && !isConstraint(arg) {
			result = min(result, match(full.Args[i], arg, &bound))
		}
	}
	if result != lang.No {
		result = min(result, r.solve(site, impl, &bound, depth))
	}
	if full = r.Substitute(full, bound); result == lang.No || full == nil {
		return implementation{}
	}
	return implementation{impl, bound, fill(t, r.Substitute(owner, bound)), full, result}
}

// firmest keeps the implementations that are as sure as any.
func firmest(found []implementation) []implementation {
	if slices.ContainsFunc(found, func(i implementation) bool { return i.verdict == lang.Yes }) {
		return slices.DeleteFunc(found, func(i implementation) bool { return i.verdict != lang.Yes })
	}
	return found
}

// areAlternatives reports whether impl blocks are for one type and trait, which
// only build conditions allow.
func (r *rules) areAlternatives(a, b lang.Symbol) bool {
	if a == b {
		return true
	}
	if !a.Exists() || !b.Exists() || len(a.Decl().Bases) != len(b.Decl().Bases) || !r.isConditional(a) || !r.isConditional(b) {
		return false
	}
	alike := func(x, y *lang.Type) bool {
		return !hasHoles(x) && !hasHoles(y) && match(x, y, new(lang.Bindings)) == lang.Yes && match(y, x, new(lang.Bindings)) == lang.Yes
	}
	return alike(r.ownerOf(a), r.ownerOf(b)) && (len(a.Decl().Bases) == 0 || alike(r.declaredBounds(a)[0], r.declaredBounds(b)[0]))
}
