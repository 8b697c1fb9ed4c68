package swift

import (
	"cmp"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

// nameOf returns the name of a type as an extension of it spells that.
func nameOf(t *lang.Type) string {
	switch {
	case t == nil:
		return ""
	case t.Is(lang.Named) && t.Name == "" && t.Symbol.Listed() != nil:
		return t.Symbol.Unit.Qualified(int(t.Symbol.Decl().Symbol))
	}
	return t.Name
}

// extended returns the type that an extension adds to.
func (r *rules) extended(extension lang.Symbol) *lang.Type {
	return r.Denoted(extension.Unit.Site(extension.Decl().Owner))
}

func (r *rules) isOneType(a, b *lang.Type) bool {
	return a.Is(lang.Named) && b.Is(lang.Named) && (a.Symbol == b.Symbol || a.Symbol.Has(conditional) && slices.Contains(r.Same(a.Symbol), b.Symbol))
}

// supertypes adds the conformances that extensions declare.
func (r *rules) supertypes(t *lang.Type) (bases []*lang.Type) {
	if t.IsBuiltin(composition) {
		return t.Args
	}
	if !t.Is(lang.Named) {
		return nil
	}
	if t.Symbol.Kind() != facts.Impl {
		bases = r.Bases(t)
	}
	bounds := slices.Clone(t.Symbol.Decl().Marks) // of an associated type, or of a protocol's Self
	for _, bound := range t.Symbol.Unit.Sites(bounds) {
		if t.Symbol.Kind() != facts.Impl {
			bases = append(bases, r.Denoted(bound))
		}
	}
	for _, extension := range r.Declaring(extensionOf + nameOf(t)) {
		if len(extension.Decl().Bases) > 0 && r.isOneType(r.extended(extension), t) {
			bases = append(bases, r.Bases(lang.NamedType(extension))...)
		}
	}
	// The type of an enum's raw values stands where a base does.
	return slices.DeleteFunc(bases, func(base *lang.Type) bool {
		return t.Symbol.Kind() == facts.Enum && base.Is(lang.Named) && base.Symbol.Kind() == facts.Struct
	})
}

// isOpaque reports whether t may have members that are not known. The prelude
// declares as protocols only those whose members it gives in full.
func isOpaque(t *lang.Type) bool {
	return isLibrary(t) && t.Symbol.Kind() != facts.Interface && !t.IsBuiltin(composition)
}

// isAbstract reports whether a value of type t is really one of some other type.
func isAbstract(t *lang.Type) bool {
	return t.IsBuiltin(composition) || t.IsParameter() || t.Is(lang.Named) && (t.Symbol.Kind() == facts.Interface || t.Symbol.Kind() == facts.Type)
}

// candidate is a member, and the ancestor of the receiver that has it.
type candidate struct {
	lang.Symbol
	owner *lang.Type
	reach reach
}

// declaredIn returns the members of a name that t's body and its extensions have.
func (r *rules) declaredIn(t *lang.Type, name string, space facts.Space) (members []lang.Symbol) {
	if !t.Is(lang.Named) {
		return nil
	}
	switch {
	case t.Symbol.Kind() == facts.Impl:
	case t.Symbol.Has(conditional):
		for _, alternative := range r.Same(t.Symbol) {
			members = append(members, alternative.Members(name, space)...)
		}
	default:
		members = t.Symbol.Members(name, space)
	}
	for _, s := range r.Declaring(name) {
		if s.Parent().Kind() == facts.Impl && s.Decl().Space.Meets(space) && r.isOneType(r.extended(s.Parent()), t) {
			members = append(members, s)
		}
	}
	return members
}

// candidates returns the members of a name that t has, those that hide others first.
func (r *rules) candidates(site lang.Site, ancestors []*lang.Type, name string, space facts.Space) (found []candidate) {
	for _, ancestor := range ancestors {
		var own []candidate
		for _, s := range r.declaredIn(ancestor, name, space) {
			if near := r.reach(site.Unit, s); near != unreachable {
				own = append(own, candidate{s, ancestor, near})
			}
		}
		slices.SortStableFunc(own, func(a, b candidate) int { return cmp.Compare(b.reach, a.reach) })
		found = append(found, own...)
	}
	// A concrete type has its own members, and else a protocol's defaults. A protocol has its requirements.
	rank := func(c candidate) int {
		switch {
		case !isAbstract(c.owner):
			return 0
		case c.Has(facts.Abstract) == isAbstract(ancestors[0]):
			return 1
		}
		return 2
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(rank(a), rank(b)) })
	return found
}

func (r *rules) member(site lang.Site, receiver *lang.Type, name string, space facts.Space) lang.Meaning {
	t := receiver
	if t.Is(lang.Static) {
		t = t.Arg(0)
	}
	switch {
	case t == nil || t.Is(lang.Func):
		return lang.Meaning{}
	case t.IsBuiltin(lang.Tuple):
		return lang.Typed(nil)
	case name == initialiser:
		return r.initialisers(site, t)
	}
	if site.Op() == facts.OpName && space.Meets(facts.Types) {
		for _, parameter := range t.Symbol.Children(facts.TypeParameter) {
			if parameter.Name() == name { // as an extension sees it
				return r.Mean(parameter)
			}
		}
	}
	ancestors := r.Ancestors(t)
	found := r.usable(site, receiver, r.candidates(site, ancestors, name, space))
	if len(found) == 0 {
		return r.undeclared(site, receiver, ancestors, name, space)
	}
	return r.chosen(site, receiver, found, slices.ContainsFunc(ancestors, isOpaque))
}

// usable drops the members that are static where the receiver is not, and the reverse.
func (r *rules) usable(site lang.Site, receiver *lang.Type, found []candidate) []candidate {
	isStatic, mayBeOther := receiver.Is(lang.Static), receiver.Is(lang.Static) && (site.Call().ID == 0 || site.X().Op() == facts.OpShape) && site.X().Op() != facts.OpOperator
	if site.Op() == facts.OpName {
		around := site.Enclosing()
		for around.Exists() && around.Parent() != enclosingType(around) && around != enclosingType(around) {
			around = around.Parent()
		}
		// A nested type sees no more than the static members of those around it.
		isOwn := r.selfIn(enclosingType(around)).Equal(receiver)
		isStatic, mayBeOther = around.Has(facts.Static) || !isOwn, isOwn
	}
	fitting := slices.DeleteFunc(slices.Clone(found), func(c candidate) bool { return !c.Kind().IsType() && c.Has(facts.Static) != isStatic })
	if len(fitting) == 0 && mayBeOther {
		return found // as a key path, a selector, an attribute or an initial value names one
	}
	return fitting
}

// undeclared resolves a member that none of the receiver's known ancestors has.
func (r *rules) undeclared(site lang.Site, receiver *lang.Type, ancestors []*lang.Type, name string, space facts.Space) lang.Meaning {
	t := ancestors[0]
	switch {
	case t.Symbol.Kind() == facts.Enum && name == "allCases":
		return lang.Typed(r.builtin("Array", []*lang.Type{t}))
	case t.Symbol.Kind() == facts.Enum && name == "rawValue":
		return lang.Typed(someLibraryType)
	case !slices.ContainsFunc(ancestors, isOpaque) || slices.Contains(ancestors, nil) || t.Symbol.Has(forwards), nominal.MayBeDisplaced(r, name):
		return lang.Meaning{}
	}
	if adopted := r.throughLibrary(site, receiver, ancestors, name, space); len(adopted) > 0 {
		return r.Mean(adopted...).Doubted()
	}
	isForwarding := t.Is(lang.Builtin) && !isForeign(t) || t.Symbol.Kind() == facts.Impl && !isForeign(t)
	switch {
	case isAbstract(t) || isForwarding:
		return lang.Meaning{}
	case receiver.Is(lang.Static) && isCapitalised(name) && t != someLibraryType:
		return lang.Typed(lang.StaticType(r.library(nameOf(t) + "." + name)))
	case slices.ContainsFunc(ancestors, func(ancestor *lang.Type) bool { return isOpaque(ancestor) && !isForeign(ancestor) }):
		return lang.Typed(nil)
	case !isLibrary(t):
		return lang.Typed(nil) // a base may hand back the receiver
	}
	return lang.Typed(someLibraryType)
}

// throughLibrary returns the members that the workspace adds to types of a library
// from which the receiver may descend, since that is not known.
func (r *rules) throughLibrary(site lang.Site, receiver *lang.Type, ancestors []*lang.Type, name string, space facts.Space) []lang.Symbol {
	isAny := ancestors[0] == someLibraryType
	var found []candidate
	for _, s := range r.Declaring(name) {
		fits := s.Decl().Space.Meets(space) && (isAny || !s.Kind().IsType()) && (!s.Kind().IsCallable() || r.fitsLabels(site, s))
		if s.IsMember() && fits && r.reach(site.Unit, s) != unreachable && r.mayInherit(ancestors, r.OwnerOf(s)) {
			found = append(found, candidate{Symbol: s})
		}
	}
	if !isAny {
		found = r.usable(site, receiver, found)
	}
	return symbolsOf(found)
}

// mayInherit reports whether a type with these ancestors may have the members of owner too.
func (r *rules) mayInherit(ancestors []*lang.Type, owner *lang.Type) bool {
	if !owner.Is(lang.Named) {
		return false
	}
	switch kind := owner.Symbol.Kind(); {
	case !isLibrary(owner):
		return kind == facts.Interface && slices.ContainsFunc(r.libraryAdopters(owner.Symbol), func(adopter *lang.Type) bool { return r.mayInherit(ancestors, adopter) })
	case ancestors[0] == someLibraryType:
		return true
	case kind == facts.Class: // the prelude says which of its own types conform
		return slices.ContainsFunc(ancestors, func(t *lang.Type) bool { return isOpaque(t) && !isStandard(t) })
	default:
		return kind != facts.Struct && kind != facts.Enum
	}
}

// libraryAdopters returns the types of libraries that extensions make conform to a protocol.
func (r *rules) libraryAdopters(protocol lang.Symbol) (adopters []*lang.Type) {
	for _, adopter := range r.implementers(protocol) {
		if t := r.extended(adopter); isLibrary(t) {
			adopters = append(adopters, t)
		}
	}
	return adopters
}

func symbolsOf(found []candidate) (symbols []lang.Symbol) {
	for _, c := range found {
		symbols = append(symbols, c.Symbol)
	}
	return symbols
}

func (r *rules) access(receiver *lang.Type, c candidate) lang.Meaning {
	if c.owner == nil {
		return r.Mean(c.Symbol)
	}
	return r.Access(receiver, c.owner, c.Symbol)
}

// initialisers resolves "init" as a member, or the name of a type that is called.
func (r *rules) initialisers(site lang.Site, t *lang.Type) lang.Meaning {
	ancestors := r.Ancestors(t)
	found := r.candidates(site, ancestors, initialiser, facts.Values)
	if len(found) == 0 && isAbstract(t) {
		return lang.Meaning{}
	}
	m := r.chosen(site, lang.StaticType(t), found, isLibrary(t) || t.Symbol.Kind() == facts.Class && slices.ContainsFunc(ancestors, isOpaque))
	if len(m.Symbols) == 0 {
		return lang.Typed(lang.StaticType(t)) // one that a library or the compiler declares
	}
	return m
}

func (r *rules) constructors(call lang.Site, t *lang.Type) lang.Meaning {
	m := r.initialisers(call.X(), t)
	switch {
	case len(m.Symbols) == 0:
		return lang.Absent
	case !m.Sure:
		// Only a second function can put a construction in doubt.
		unlisted := r.Prelude(preludeFile).Declared(facts.FileScope, "unlisted", facts.Values)
		known := slices.DeleteFunc(slices.Clone(m.Type.Arms()), func(arm *lang.Type) bool { return arm == nil })
		return lang.Merge(lang.Typed(lang.UnionType(known...)), r.Mean(unlisted...))
	}
	return m
}
