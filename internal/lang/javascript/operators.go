package javascript

import (
	"slices"
	"strconv"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

func (r *rules) operator(site lang.Site) *lang.Type {
	switch site.Name() {
	case awaitOf:
		return r.awaited(r.value(site.X()), maxReductions)
	case elementOf, lang.Spread:
		return r.element(r.value(site.X()))
	case subscript:
		return r.reduced(r.subscripted(r.value(site.X()), site.Arg(0)))
	case listOf:
		return r.list(site.Args())
	case computedModule:
		return lang.UnionType(fileModule("*"), nil)
	case addition:
		return lang.BuiltinType(stringType) // or a number; neither has members of ours
	case eitherOf:
		return lang.UnionType(r.values(site.Args())...)
	case assigned:
		return anyOneOf(lang.UnionType(r.values(site.Args())...))
	case lang.Super:
		return r.super(r.value(site.X()))
	case ownThis:
		return r.ownThis(site.X())
	case wantedResult:
		return lang.StaticType(r.wantedResult(site.X().Symbol()))
	case wantedItem:
		return lang.StaticType(r.wantedItem(r.Denoted(site.X()), r.value(site.Arg(0))))
	}
	return r.narrowed(site)
}

func (r *rules) values(sites []lang.Site) []*lang.Type {
	types := make([]*lang.Type, len(sites))
	for i, site := range sites {
		types[i] = r.value(site)
	}
	return types
}

// anyOneOf puts in doubt a union of which a use means just one arm, if they differ.
func anyOneOf(t *lang.Type) *lang.Type {
	var first lang.Symbol
	for _, arm := range t.Arms() {
		switch {
		case !isOurs(arm) || arm.Is(lang.Static):
		case !first.Exists():
			first = arm.Symbol
		case first != arm.Symbol:
			return lang.UnionType(t, nil)
		}
	}
	return t
}

// ownThis returns the receiver within an object literal's methods: the type that
// is wanted of the literal, and for what that lacks, the literal's own.
func (r *rules) ownThis(literal lang.Site) *lang.Type {
	wanted := r.wantedOf(literal)
	if wanted.IsBuiltin(intersection) || wanted.Is(lang.Named) && !wanted.IsParameter() && !wanted.Symbol.Has(objectLiteral|mapped) {
		return lang.BuiltinType(firstOf, wanted, r.value(literal))
	}
	return r.value(literal)
}

func (r *rules) super(this *lang.Type) *lang.Type {
	if this.Is(lang.Static) {
		return r.extended(this.Arg(0).Symbol)
	}
	if !this.Is(lang.Named) || !this.Symbol.Has(extendsFirst) {
		return nil
	}
	return r.instanceOf(r.extended(this.Symbol))
}

// list returns the type of an array literal: a tuple, unless its length is open.
func (r *rules) list(items []lang.Site) *lang.Type {
	types := r.values(items)
	isSpread := func(item lang.Site) bool { return item.Op() == facts.OpOperator && item.Name() == lang.Spread }
	switch {
	case len(items) == 0:
		return r.standard(arrayType, lang.NothingType)
	case len(items) > maxItems || slices.ContainsFunc(items, isSpread):
		return r.standard(arrayType, lang.UnionType(types...))
	}
	return lang.BuiltinType(lang.Tuple, types...)
}

// argumentOf returns the first type argument of the named one among t's ancestors.
func (r *rules) argumentOf(t *lang.Type, names ...string) (argument *lang.Type, found bool) {
	for _, ancestor := range r.Ancestors(t) {
		if slices.ContainsFunc(names, func(name string) bool { return ancestor.IsStandard(name) }) {
			return r.reduced(ancestor.Arg(0)), true
		}
	}
	return nil, false
}

func (r *rules) awaited(t *lang.Type, depth int) *lang.Type {
	return r.reduced(t).Map(func(t *lang.Type) *lang.Type {
		result, isPromise := r.argumentOf(t, "PromiseLike")
		switch {
		case depth == 0:
			return nil
		case isPromise:
			return r.awaited(result, depth-1)
		case t.Is(lang.Outside) && !t.IsForeign():
			return nil
		case t.Is(lang.Named) && !t.IsParameter() && r.Member(lang.Site{}, t, "then", facts.Values).Found():
			return nil
		}
		return t
	})
}

// element returns what iterating over a value of type t yields.
func (r *rules) element(t *lang.Type) *lang.Type {
	return r.apparent(t).Map(func(t *lang.Type) *lang.Type {
		if t.Is(lang.Outside) {
			return lang.OutsideMember(t, "").Type
		}
		if item, found := r.argumentOf(t, "Iterable", "AsyncIterable"); found {
			return item
		}
		for _, name := range []string{"[Symbol iterator]", "[Symbol asyncIterator]"} {
			if method := r.memberType(t, name); method.Is(lang.Func) {
				item, _ := r.argumentOf(r.Result(method), "Iterable", "AsyncIterable", "Iterator")
				return item
			}
		}
		return nil
	})
}

// subscripted returns the type of object[key]. A member whose key is computed from
// a constant, such as a symbol, goes by the name of that constant.
func (r *rules) subscripted(object *lang.Type, key lang.Site) *lang.Type {
	m := r.Eval(key)
	var names []string
	if t := r.apparent(m.Type); t.IsBuiltin(symbolType) && t.Arg(0) != nil {
		names = append(names, t.Arg(0).Name[len(stringLiteral):])
	}
	if key.Op() == facts.OpMember {
		names = append(names, key.X().Name()+" "+key.Name())
	} else if len(m.Symbols) > 0 && m.Symbols[0].Kind() == facts.Constant {
		names = append(names, key.Name())
	}
	for _, name := range names {
		if member := r.memberOf(lang.Site{}, object, "["+name+"]", facts.Values); member.Found() {
			return member.Type
		}
	}
	return r.index(object, m.Type)
}

func positionType(i int) *lang.Type { return lang.BuiltinType(numberLiteral + strconv.Itoa(i)) }

// index returns the type of object[key].
func (r *rules) index(object, key *lang.Type) *lang.Type {
	key = r.apparent(key)
	for range maxReductions {
		if !key.IsParameter() || len(key.Symbol.Decl().Bases) == 0 {
			break
		}
		key = r.apparent(r.Bases(key)[0])
	}
	if key.IsBuiltin(keysOf) {
		key = r.keys(key)
	}
	return r.apparent(object).Map(func(object *lang.Type) *lang.Type {
		types := make([]*lang.Type, len(key.Arms()))
		for i, arm := range key.Arms() {
			types[i] = r.indexOne(object, arm)
		}
		return lang.UnionType(types...)
	})
}

func (r *rules) indexOne(object, key *lang.Type) *lang.Type {
	name, isKnown := "", isLiteral(key) && key.Is(lang.Builtin)
	if isKnown {
		name = key.Name[1:]
	}
	if object.Is(lang.Outside) {
		return lang.OutsideMember(object, "").Type
	}
	if !isKnown || strings.HasPrefix(key.Name, numberLiteral) {
		if position, err := strconv.Atoi(name); err == nil && object.IsBuiltin(lang.Tuple) {
			return object.Arg(position)
		}
		if item, found := r.argumentOf(object, "ArrayLike"); found {
			return item
		}
	}
	if isKnown {
		if m := r.memberOf(lang.Site{}, object, name, facts.Values); !m.IsAbsent() {
			return m.Type
		}
	}
	return r.memberType(object, indexSignature)
}

// wantedOf returns the type that the place of a value wants. Of a union, an object
// literal is held to the arms that its literal members fit.
func (r *rules) wantedOf(value lang.Site) *lang.Type {
	wanted := r.apparent(r.Expected(value))
	if !wanted.Is(lang.Union) || !value.Symbol().Has(objectLiteral) {
		return wanted
	}
	for _, field := range value.Symbol().Children(facts.Field) {
		site := field.Unit.Site(field.Decl().Value)
		if site.Op() != facts.OpLiteral && site.Op() != facts.OpMember {
			continue
		}
		if tag := r.value(site); isLiteral(tag) {
			wanted = keep(wanted, func(arm *lang.Type) bool { return r.fits(tag, r.memberType(arm, field.Name())) != lang.No })
		}
	}
	return wanted
}

func (r *rules) wantedResult(function lang.Symbol) *lang.Type {
	wanted := r.Denoted(function.Unit.Site(function.Decl().Type))
	if function.Decl().Type == 0 {
		wanted = r.apparent(r.Expected(function.Unit.Site(function.Unit.Referrer(function.ID)))).Map(func(t *lang.Type) *lang.Type {
			switch fn := r.callable(t); {
			case t.Is(lang.Outside):
				return lang.OutsideMember(t, "").Type
			case fn != nil || t == anything:
				return r.Result(fn)
			}
			return lang.NothingType
		})
	}
	if function.Has(facts.Async) {
		return r.awaited(wanted, maxReductions)
	}
	return wanted
}

func (r *rules) wantedItem(list, position *lang.Type) *lang.Type {
	return r.apparent(list).Map(func(t *lang.Type) *lang.Type {
		if t.IsBuiltin(lang.Tuple) {
			return r.indexOne(t, position)
		}
		if item := r.element(t); item != nil || !list.Is(lang.Union) || t == anything {
			return item
		}
		return lang.NothingType
	})
}
