package python

import (
	"slices"
	"strconv"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// binaryMethods names the special method of each binary operator.
var binaryMethods = map[string]string{
	"+": "add", "-": "sub", "*": "mul", "@": "matmul", "/": "truediv", "//": "floordiv", "%": "mod", "**": "pow",
	"<<": "lshift", ">>": "rshift", "&": "and", "|": "or", "^": "xor",
}

func (p *rules) operator(site lang.Site) *lang.Type {
	name := site.Name()
	switch name {
	case assigned:
		return p.afterAssignment(site.X(), p.value(site.Arg(0)))
	case lang.Super:
		if len(site.Args()) == 0 {
			return p.value(site.X())
		}
		return lang.BuiltinType(lang.Super, p.Denoted(site.X()), p.Denoted(site.Arg(0)))
	case topLevel:
		return p.value(site.Arg(0)).Map(func(top *lang.Type) *lang.Type {
			imported := *top
			if top.Is(lang.Module) {
				imported.Args = p.value(site.X()).Arms()[:1]
			}
			return &imported
		})
	case narrowed, excluded, guarded, unguarded:
		return p.tested(name, p.value(site.X()), p.value(site.Arg(0)))
	}
	operand := p.value(site.X())
	if method := binaryMethods[name]; method != "" {
		return p.binary(method, operand, p.value(site.Arg(0)))
	}
	return orModule(site, operand.Map(func(t *lang.Type) *lang.Type { return p.unary(site, t) }))
}

func (p *rules) unary(site lang.Site, t *lang.Type) *lang.Type {
	if t.Is(lang.Nothing) {
		return t
	}
	switch site.Name() {
	case element:
		return p.element(t)
	case entered:
		return p.entered(t)
	case awaited:
		return p.awaited(t)
	case sent:
		return p.ancestor(t, "Generator").Arg(1)
	case instances:
		return p.instances(t)
	case keyOf:
		return p.ancestor(t, "Mapping").Arg(0)
	case valueOf:
		return p.ancestor(t, "Mapping").Arg(1)
	case slice:
		return p.sliced(t)
	case subscript:
		return p.subscripted(site, t)
	}
	if index, isConstant := strings.CutPrefix(site.Name(), subscript); isConstant {
		position, _ := strconv.Atoi(index) // the extractor wrote a number
		return p.item(t, position, func(t *lang.Type) *lang.Type { return p.indexed(t, plainType) })
	}
	return nil
}

func (p *rules) element(t *lang.Type) *lang.Type {
	switch {
	case t.Is(lang.Nothing):
		return t
	case t.Is(lang.Outside):
		return plainIf(t)
	case t.Is(lang.Static) && t.Arg(0).Symbol.Kind() == facts.Enum:
		return t.Arg(0)
	}
	return p.invoke(t, nil, "__iter__", "__aiter__").Map(func(iterator *lang.Type) *lang.Type {
		if isYielding(iterator) {
			return iterator.Arg(0)
		}
		if next := p.invoke(iterator, nil, "__next__"); next != nil {
			return next
		}
		return p.invoke(iterator, nil, "__anext__").Map(p.awaited)
	})
}

// isYielding reports whether t is what a generator function is declared to return.
func isYielding(t *lang.Type) bool {
	name := standard(t)
	return name == "Generator" || name == "Iterator" || name == "Iterable"
}

// item returns what stands at a position of a tuple, named or not; for any other
// type, what otherwise does.
func (p *rules) item(t *lang.Type, position int, otherwise func(*lang.Type) *lang.Type) *lang.Type {
	var items []*lang.Type
	switch {
	case t.IsBuiltin(lang.Tuple):
		items = t.Args
	case t.Is(lang.Named) && t.Symbol.Has(record) && p.ancestor(t, "NamedTuple") != nil:
		for _, field := range t.Symbol.Children(facts.Field) {
			if field.Decl().Type != 0 {
				items = append(items, p.Access(t, t, field).Type)
			}
		}
	default:
		return otherwise(t)
	}
	if position < 0 {
		position += len(items)
	}
	if position < 0 || position >= len(items) {
		return lang.NothingType // a tuple of this length does not get here
	}
	return items[position]
}

func (p *rules) indexed(t, index *lang.Type) *lang.Type {
	if t.Is(lang.Outside) {
		return plainIf(t)
	}
	if t.Is(lang.Nothing) {
		return t
	}
	return p.invoke(t, index, "__getitem__")
}

func (p *rules) sliced(t *lang.Type) *lang.Type {
	methods := p.methods(t, "__getitem__")
	switch {
	case t.IsBuiltin(lang.Tuple):
		return p.supertypes(t)[0]
	case len(methods) == 0:
		return plainIf(t)
	case methods[0].Symbol.Unit.Prelude:
		return p.builtin("list", []*lang.Type{p.element(t)})
	}
	return p.Result(methods[len(methods)-1])
}

func (p *rules) entered(t *lang.Type) *lang.Type {
	switch {
	case t.Is(lang.Outside):
		return plainIf(t)
	case isYielding(t): // only a decorator such as contextmanager makes this work
		return t.Arg(0)
	}
	if result := p.invoke(t, nil, "__enter__"); result != nil {
		return result
	}
	return p.invoke(t, nil, "__aenter__").Map(p.awaited)
}

func (p *rules) awaited(t *lang.Type) *lang.Type { return p.ancestor(t, "Awaitable").Arg(0) }

// instances returns a value of the class t, or of any class in the tuple t.
func (p *rules) instances(t *lang.Type) *lang.Type {
	if t.IsBuiltin(lang.Tuple) || standard(t) == "tuple" {
		return p.Instance(lang.UnionType(t.Args...))
	}
	return p.Instance(t)
}

func (p *rules) binary(method string, left, right *lang.Type) *lang.Type {
	isType := func(t *lang.Type) bool { return t.Is(lang.Static) || t.Is(lang.Nothing) }
	if method == "or" && (slices.ContainsFunc(left.Arms(), isType) || slices.ContainsFunc(right.Arms(), isType)) {
		return lang.UnionType(left, right)
	}
	return left.Map(func(t *lang.Type) *lang.Type {
		switch {
		case t.Is(lang.Nothing):
			return t
		case !isPlain(t):
			return p.invoke(t, right, "__"+method+"__")
		case method == "mod":
			return plainType
		}
		return right.Map(func(other *lang.Type) *lang.Type {
			if other.Is(lang.Outside) {
				return plainIf(other)
			}
			return p.invoke(other, t, "__r"+method+"__")
		})
	})
}

// afterAssignment returns the type of a target that was just given a value. What
// it is declared to be counts wherever the value says less.
func (p *rules) afterAssignment(target lang.Site, value *lang.Type) *lang.Type {
	m := p.Eval(target)
	isStated := slices.ContainsFunc(m.Symbols, func(s lang.Symbol) bool { return s.Decl().Type != 0 })
	isComputed := slices.ContainsFunc(m.Symbols, func(s lang.Symbol) bool { return s.Kind() == facts.Property })
	isVague := slices.ContainsFunc(value.Arms(), func(t *lang.Type) bool {
		return !isPlain(t) && (!isClassOrInstance(t) || t.IsParameter() || len(t.Args) > 0 && t.Is(lang.Named))
	})
	if isComputed || value.Is(lang.Nothing) || isStated && (isVague || m.Type == nil) || isStated && isPlain(value) && !slices.ContainsFunc(m.Type.Arms(), isPlain) {
		return m.Type
	}
	return value
}

// tested returns the type t after a test of it has turned out one way.
func (p *rules) tested(outcome string, t, classes *lang.Type) *lang.Type {
	if outcome == guarded || outcome == unguarded {
		if !classes.IsBuiltin(guard) {
			return t
		}
		classes = classes.Arg(0)
	}
	isOfOne := func(arm *lang.Type) bool {
		return slices.ContainsFunc(classes.Arms(), func(class *lang.Type) bool { return p.isSubclass(arm, class) })
	}
	if outcome == excluded || outcome == unguarded {
		if rest := slices.DeleteFunc(slices.Clone(t.Arms()), isOfOne); len(rest) > 0 {
			return lang.UnionType(rest...)
		}
		return t
	}
	var kept []*lang.Type
	for _, class := range classes.Arms() {
		matched, open := false, false
		for _, arm := range t.Arms() {
			switch {
			case p.isSubclass(arm, class):
				kept, matched = append(kept, arm), true
			case standard(arm) != "" && len(arm.Args) > 0 && p.isSubclass(class, arm):
				kept, matched = append(kept, lang.NamedType(class.Symbol, arm.Args...)), true
			default:
				open = open || arm == nil || saysNothing(arm) || p.isSubclass(class, arm)
			}
		}
		if open || !matched {
			kept = append(kept, class)
		}
	}
	return lang.UnionType(kept...)
}
