package kotlin

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

// receiver is a value whose members a bare name can mean, or a class whose nested
// classes and entries it can.
type receiver struct {
	// typ is nil for a lambda that may have any receiver, or none.
	typ     *lang.Type
	isClass bool
	// label is what follows "this@". A companion has none here.
	label string
	// mayLack reports that the lambda may have no receiver at all.
	mayLack bool
}

// receivers returns the implicit ones around site, innermost first.
func (k *rules) receivers(site lang.Site) (all []receiver) {
	u, hasInstance := site.Unit, true
	var previous lang.Symbol
	for id := site.Expr().Scope; id != 0; id = u.Scopes[id].Parent {
		owner := lang.Symbol{Unit: u, ID: u.Scopes[id].Owner}
		if owner == previous {
			continue
		}
		switch previous = owner; {
		case owner.Kind().IsType() && u.Scopes[id].Kind == facts.Members:
			all = append(all, k.receiversOfClass(owner, hasInstance)...)
			hasInstance = owner.Has(inner|facts.Local) || owner.Name() == ""
		case owner.Kind() == facts.Function && owner.Has(facts.Static):
			hasInstance = false
		case owner.Has(literal):
			all = append(all, k.receiverOfLambda(owner)...)
		case !owner.Kind().IsType() && !isNoExtension(owner):
			all = append(all, receiver{typ: k.Mean(nominal.ReceiverOf(owner)).Type, label: owner.Name()})
		}
	}
	return k.smartCast(site, all)
}

func (k *rules) receiversOfClass(class lang.Symbol, hasInstance bool) (all []receiver) {
	if hasInstance || class.Has(object) {
		all = append(all, receiver{typ: nominal.Own(class), label: class.Name()})
	}
	for _, ancestor := range nominal.Lineage(k, nominal.Own(class)) {
		if !ancestor.Is(lang.Named) || ancestor.Symbol.Unit.Prelude || ancestor.Symbol != class && ancestor.Symbol.Kind() == facts.Interface {
			continue
		}
		all = append(all, receiver{typ: ancestor, isClass: true})
		if own := objectOf(ancestor); own != nil && own.Symbol != ancestor.Symbol {
			all = append(all, receiver{typ: own})
		}
	}
	return all
}

// smartCast narrows the receiver that "this" has been tested for.
func (k *rules) smartCast(site lang.Site, all []receiver) []receiver {
	if len(all) > 0 && !all[0].isClass && all[0].typ != nil && k.followsContract(site, this) {
		all[0].typ = k.narrowed(all[0].typ, nil)
	}
	if len(site.Unit.Named(this)) == 0 {
		return all
	}
	narrowed := k.Lookup(site, this, facts.Values|localOnly).Type
	if narrowed == nil {
		return all
	}
	parts := nominal.Lineage(k, narrowed)
	if i := slices.IndexFunc(all, func(r receiver) bool { return !r.isClass && r.typ != nil && slices.ContainsFunc(parts, isLike(r.typ)) }); i >= 0 {
		all[i].typ = narrowed
	}
	return all
}

func isLike(t *lang.Type) func(*lang.Type) bool {
	return func(other *lang.Type) bool {
		return other.Is(t.Form) && other.Symbol == t.Symbol && other.Name == t.Name
	}
}

type wantedKey lang.Symbol

// wanted returns the type that the place of a lambda wants, which is Nothing if it has no place.
func (k *rules) wanted(lambda lang.Symbol) *lang.Type {
	return k.Memo(wantedKey(lambda), func() lang.Meaning {
		place := lambda.Unit.Site(lambda.Unit.Referrer(lambda.ID))
		if place.ID == 0 {
			return lang.Typed(lang.NothingType)
		}
		return lang.Typed(k.Expected(place))
	}).Type
}

func (k *rules) functionWanted(lambda lang.Symbol) *lang.Type { return k.callable(k.wanted(lambda)) }

// calleeOf returns the name of the function that a lambda is passed to.
func calleeOf(lambda lang.Symbol) lang.Site {
	user := lambda.Unit.Site(lambda.Unit.Referrer(lambda.ID)).User()
	if user.Op() == facts.OpKeyword {
		user = user.User()
	}
	if user.Op() != facts.OpCall {
		return lang.Site{Unit: lambda.Unit}
	}
	for user = user.X(); user.Op() == facts.OpApply; {
		user = user.X()
	}
	return user
}

// receiverOfLambda returns it, unless the lambda is known to have none.
func (k *rules) receiverOfLambda(lambda lang.Symbol) []receiver {
	callee := calleeOf(lambda)
	if m := k.Eval(callee); k.libraryNames[callee.Name()] && len(m.Symbols) == 0 && !slices.ContainsFunc(k.Declaring(callee.Name()), takesReceivingLambda) {
		return nil // those of the standard library that give a receiver are all in the prelude, and not in this list
	}
	var types []*lang.Type
	mayLack := false
	for _, wanted := range k.wanted(lambda).Arms() {
		fn := k.callable(wanted)
		switch {
		case wanted == nil || wanted.Is(lang.Outside):
			types, mayLack = append(types, lang.OutsideMember(wanted, "").Type), true
		case fn == nil:
			mayLack = true
		case len(fn.Symbol.Decl().Marks) > 0:
			types = append(types, k.Substitute(k.Denoted(fn.Symbol.Unit.Site(fn.Symbol.Decl().Marks[0])), fn.Env))
		case !isNoExtension(fn.Symbol):
			types = append(types, k.ParameterType(fn, nominal.ReceiverOf(fn.Symbol)))
		default:
			mayLack = true
		}
	}
	if len(types) == 0 {
		return nil
	}
	t := lang.UnionType(types...)
	if t.Is(lang.Union) || k.IsUninferred(t, lambda.Unit.Site(lambda.Unit.Referrer(lambda.ID))) || mayLack && !t.Is(lang.Outside) {
		t = nil
	}
	return []receiver{{typ: t, label: callee.Name(), mayLack: mayLack}}
}

func takesReceivingLambda(s lang.Symbol) bool {
	return slices.ContainsFunc(s.Children(facts.Function), func(typ lang.Symbol) bool { return typ.Name() == "" && len(typ.Decl().Marks) > 0 })
}

// this returns the type of "this" or "this@label".
func (k *rules) this(site lang.Site) *lang.Type {
	_, label, _ := strings.Cut(site.Name(), "@")
	for _, r := range k.receivers(site) {
		switch {
		case r.isClass || label != "" && r.label != label:
		case r.mayLack && label == "":
			return nil
		default:
			return r.typ
		}
	}
	return nil
}

// called resolves a bare name that is called, or follows "::". Locals come first.
func (k *rules) called(site lang.Site) lang.Meaning {
	q, name := k.Search(site.Call()), site.Name()
	k.offer(q, site, k.Meanings(nominal.Keep(k.localsBefore(site, name, facts.Functions|facts.Types), isNoExtension)))
	local := k.Lookup(site, name, facts.Values|localOnly)
	if local.Found() && site.Call().ID != 0 {
		q.Add(local, k.canCall(site.Call(), local.Type))
	}
	m := k.bare(q, site, name, site.Expr().Space)
	if len(m.Symbols) == 0 && local.Type.Is(lang.Func) && site.Call().ID != 0 {
		return lang.Join(local, m).Doubted() // the type of an argument may have been mistaken
	}
	return m
}

// localsBefore returns the local functions and classes of a name that site sees: none that is declared after it.
func (k *rules) localsBefore(site lang.Site, name string, space facts.Space) []lang.Symbol {
	return nominal.Keep(k.Lookup(site, name, space|localOnly).Symbols, func(s lang.Symbol) bool { return s.Decl().At < site.Expr().At || !site.Expr().IsUse() })
}

func (k *rules) global(site lang.Site, name string, space facts.Space) lang.Meaning {
	if space&localOnly != 0 {
		return lang.Absent
	}
	return k.bare(k.Search(lang.Site{Unit: site.Unit}), site, name, space)
}

// bare resolves a name that is no local: through each implicit receiver, and then imports.
func (k *rules) bare(q *nominal.Search, site lang.Site, name string, space facts.Space) lang.Meaning {
	if q.Settled() {
		return q.Meaning()
	}
	if !space.Meets(referable) {
		return k.typeNamed(site, name, space)
	}
	values, hasRival := k.offerReceivers(q, site, name, space)
	for rank, l := range k.levels(site.Unit, name) {
		q.Rival(hasRival && rank > 0)
		k.offer(q, site, k.meanings(l, func(s lang.Symbol) bool { return isNoExtension(s) && isInSpace(s, space) }))
		if !l.outside.IsAbsent() && !q.HasCandidates() && (isCapitalised(name) || site.Call().ID == 0) {
			return l.outside
		}
		q.Beside(unknownType(l.outside))
		hasRival = hasRival || !l.outside.IsAbsent()
	}
	if m := k.concluded(q, site, values...); len(m.Symbols) > 0 || m.Type.Is(lang.Func) || !isCapitalised(name) && k.packages()[name] == nil {
		return m
	}
	return k.undeclared(name, space)
}

// offerReceivers returns their types, and whether one may have the name from a library.
// A capitalised name is not sought in what is unknown: by convention it is no member's.
func (k *rules) offerReceivers(q *nominal.Search, site lang.Site, name string, space facts.Space) (values []*lang.Type, hasRival bool) {
	for _, r := range k.receivers(site) {
		if q.Rival(hasRival); q.Settled() {
			break
		}
		switch {
		case r.isClass:
			k.offer(q, site, k.Meanings(nominal.Keep(r.typ.Symbol.Members(name, 0), func(s lang.Symbol) bool { return isStatic(s) && isInSpace(s, space) })))
			k.offerImplicit(q, site, r.typ, name)
		case isCapitalised(name):
			k.offer(q, site, k.walk(site, r.typ, name, space, false).Found)
			k.offerCapitalisedExtensions(q, site, r.typ, name, space)
		case r.typ == nil:
			q.Beside(lang.Meaning{})
		default:
			k.offerMembers(q, site, r.typ, name, space)
			if k.offerExtensions(q, site, r.typ, name, space); k.mayHave(r.typ, name) {
				q.Beside(lang.Typed(nil))
				hasRival = true
			}
			values = append(values, r.typ)
		}
	}
	return values, hasRival
}

func (k *rules) offerCapitalisedExtensions(q *nominal.Search, site lang.Site, receiver *lang.Type, name string, space facts.Space) {
	if slices.ContainsFunc(k.Declaring(name), func(s lang.Symbol) bool { return !s.Kind().IsType() && !isNoExtension(s) }) {
		k.offerExtensions(q, site, receiver, name, space)
	}
}

// mayHave reports whether a library may give t a member or an extension of a name.
func (k *rules) mayHave(t *lang.Type, name string) bool {
	return slices.ContainsFunc(nominal.Lineage(k, t), func(ancestor *lang.Type) bool {
		return ancestor.Is(lang.Outside) || k.libraryNames[name] && (ancestor.IsStandard("Iterable") || ancestor.IsStandard("Map") || ancestor.IsStandard("Number"))
	})
}

// typeNamed resolves the name of a type: one nested in a class around site, or imported.
func (k *rules) typeNamed(site lang.Site, name string, space facts.Space) lang.Meaning {
	isType := func(s lang.Symbol) bool { return s.Kind().IsType() }
	for class := nominal.EnclosingType(site.Enclosing()); class.Exists(); class = nominal.EnclosingType(class.Parent()) {
		if nested := k.nestedIn(class, site, name); nested.Exists() {
			return k.Mean(nested)
		}
	}
	for _, l := range k.levels(site.Unit, name) {
		if found := k.meanings(l, isType); len(found) > 0 {
			return found[0]
		}
		if !l.outside.IsAbsent() {
			return l.outside
		}
	}
	return k.undeclared(name, space)
}

// nestedIn finds a type in a class, its companion or, for code in its body, its superclasses.
func (k *rules) nestedIn(class lang.Symbol, site lang.Site, name string) lang.Symbol {
	if !slices.ContainsFunc(append(k.Declaring(name), k.Standard(name)...), lang.Symbol.IsMember) {
		return lang.Symbol{}
	}
	owners := []*lang.Type{lang.NamedType(class)}
	if site.Enclosing() != class || site.Unit.Scopes[site.Expr().Scope].Kind == facts.Members {
		owners = nominal.Keep(nominal.Lineage(k, owners[0]), func(t *lang.Type) bool {
			return t.Is(lang.Named) && (t.Symbol == class || t.Symbol.Kind() != facts.Interface)
		})
	} else if class.Has(companion) || class.Kind() != facts.Alias && site.Expr().Role == facts.AsBase {
		return lang.Symbol{}
	}
	for _, owner := range owners {
		for _, t := range []*lang.Type{owner, objectOf(owner)} {
			if t != nil && len(t.Symbol.Members(name, facts.Types)) > 0 {
				return t.Symbol.Members(name, facts.Types)[0]
			}
		}
	}
	return lang.Symbol{}
}
