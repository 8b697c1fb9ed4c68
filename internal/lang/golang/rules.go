package golang

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

type rules struct {
	lang.Resolver
	modules     map[string]*module // by folder
	everyModule []*module
	packages    map[*lang.Unit]pkg
	names       map[nameKey]declared
}

func newRules(r lang.Resolver) lang.Rules {
	g := &rules{Resolver: r, modules: map[string]*module{}, packages: map[*lang.Unit]pkg{}, names: map[nameKey]declared{}}
	return lang.Rules{
		Global: g.global, Module: g.module, Export: g.export, Files: g.files,
		Evaluate: g.evaluate, Operator: g.operator, Builtin: builtin,
		Member: g.member, Supertypes: g.supertypes, Callable: g.callable, Infer: infer,
		Same: g.same, Overridden: g.overridden, Implementers: g.implementers, Plausible: g.plausible, Home: home,
	}
}

// builtinFunction is the type of "len", "new" and the like.
const builtinFunction = "builtin"

var universe = func() map[string]*lang.Type {
	names := map[string]*lang.Type{"byte": lang.StaticType(lang.BuiltinType("uint8")), "rune": lang.StaticType(lang.BuiltinType("int32")), "nil": lang.NothingType}
	for name := range strings.FieldsSeq("any bool comparable complex64 complex128 float32 float64 int int8 int16 int32 int64 string uint uint8 uint16 uint32 uint64 uintptr") {
		names[name] = lang.StaticType(lang.BuiltinType(name))
	}
	for name := range strings.FieldsSeq("append cap clear close complex copy delete imag len make max min new panic print println real recover") {
		names[name] = lang.BuiltinType(builtinFunction)
	}
	return names
}()

func builtin(name string, args []*lang.Type) *lang.Type {
	if name == lang.Rest {
		name = slice
	}
	return lang.BuiltinType(name, args...)
}

// infer lets a typed argument decide a type parameter before a constant does.
func infer(_, actual *lang.Type, bound lang.Bindings) (lang.Bindings, bool) {
	return bound, actual.IsBuiltin(constant)
}

func (g *rules) evaluate(site lang.Site) (lang.Meaning, bool) {
	switch site.Op() {
	case facts.OpApply:
		return lang.Typed(g.Eval(site.X()).Type.Map(func(t *lang.Type) *lang.Type { return g.indexed(site, t) })), true
	case facts.OpCall:
		switch callee := g.Eval(site.X()).Type; {
		case callee.IsBuiltin(builtinFunction):
			return lang.Typed(g.builtinResult(site)), true
		case callee.Is(lang.Outside) && callee.IsForeign() && !g.mayBeGeneric(site.X(), callee):
			return lang.Typed(lang.OutsideType("")), true
		}
	case facts.OpMember:
		if site.Expr().Space == literalKey {
			return g.key(site), true
		}
	}
	return lang.Meaning{}, false
}

// indexed gives the type of x[…], where x has type t.
func (g *rules) indexed(site lang.Site, t *lang.Type) *lang.Type {
	if t.Is(lang.Static) || t.Is(lang.Func) || t.Is(lang.Overloads) || t.Is(lang.Outside) && len(t.Args) == 0 && g.Denoted(site.Arg(0)) != nil {
		var args []*lang.Type
		for _, arg := range site.Args() {
			args = append(args, g.Denoted(arg))
		}
		return g.Apply(t, args)
	}
	return g.element(t)
}

// mayBeGeneric reports whether a function from outside the workspace could return
// the types of its arguments: any of a library's, and few of the standard one's.
func (g *rules) mayBeGeneric(callee lang.Site, t *lang.Type) bool {
	if callee.Op() == facts.OpMember && !g.Eval(callee.X()).Via.Exists() {
		return false // a method
	}
	first, _, nested := strings.Cut(t.Name, "/")
	if !nested {
		first, _, _ = strings.Cut(first, ".")
	}
	return strings.Contains(first, ".") || slices.Contains([]string{"cmp", "iter", "maps", "slices", "unique", "weak"}, first)
}

func (g *rules) builtinResult(call lang.Site) *lang.Type {
	first := g.Eval(call.Arg(0)).Type
	switch call.X().Name() {
	case "new":
		if t := g.Instance(first); t != nil {
			first = t
		}
		return lang.BuiltinType(pointer, first)
	case "make":
		return g.Instance(first)
	case "append":
		return first
	case "min", "max":
		return g.typedOperand(call.Args()...)
	}
	return lang.BuiltinType(constant)
}

// typedOperand returns the type of the first operand that is no bare constant.
func (g *rules) typedOperand(operands ...lang.Site) (t *lang.Type) {
	for _, operand := range operands {
		if t = g.Eval(operand).Type; !t.IsBuiltin(constant) {
			break
		}
	}
	return t
}

// key resolves a bare key of a composite literal.
func (g *rules) key(site lang.Site) lang.Meaning {
	literal := g.Eval(site.X()).Type
	if core := g.core(literal.Arms()[0]); core.Is(lang.Named) {
		return g.Default(site)
	} else if core.Is(lang.Builtin) {
		return g.Lookup(site, site.Name(), 0)
	}
	value := g.Lookup(site, site.Name(), 0)
	switch {
	case literal == nil:
		return lang.Meaning{Symbols: value.Symbols, Open: true}
	case !value.Found() || !value.Type.Is(lang.Module) && !isExported(site.Name()):
		value.Sure = true // another package's struct has no such field to set
		return value
	case len(value.Symbols) > 0 && value.Symbols[0].Kind() == facts.Constant:
		return value.Doubted()
	}
	return lang.Typed(nil)
}

func (g *rules) operator(site lang.Site) *lang.Type {
	name := site.Name()
	if name == arithmetic {
		return g.typedOperand(append(site.Args(), site.X())...)
	}
	operand := g.Eval(site.X()).Type
	if name == address {
		return lang.BuiltinType(pointer, operand)
	}
	return operand.Map(func(t *lang.Type) *lang.Type {
		switch name {
		case pointer:
			if t.Is(lang.Static) {
				return lang.StaticType(lang.BuiltinType(pointer, g.Instance(t)))
			}
			return g.underlying(t).Map(pointee)
		case reslice:
			return pointee(t)
		case firstOf, keyOf:
			return g.ranged(t, 0)
		case secondOf:
			return g.ranged(t, 1)
		}
		return g.element(t)
	})
}

func pointee(t *lang.Type) *lang.Type {
	if t.IsBuiltin(pointer) {
		return t.Arg(0)
	}
	return t
}

// element returns what indexing or receiving from a value of type t yields.
func (g *rules) element(t *lang.Type) *lang.Type {
	return g.core(t).Map(func(core *lang.Type) *lang.Type {
		switch {
		case core.Is(lang.Outside):
			return lang.OutsideMember(core, "").Type
		case core.IsBuiltin(mapping):
			return core.Arg(1)
		case core.IsBuiltin(slice), core.IsBuiltin(channel):
			return core.Arg(0)
		case core.Is(lang.Builtin):
			return lang.BuiltinType("uint8")
		}
		return nil
	})
}

// ranged returns the type of the first or second variable of a range over t.
func (g *rules) ranged(t *lang.Type, variable int) *lang.Type {
	return g.core(t).Map(func(core *lang.Type) *lang.Type {
		switch {
		case core.Is(lang.Func):
			return g.parameterType(g.callable(g.parameterType(core, 0)), variable)
		case variable == 1 || core.IsBuiltin(channel) || !core.Is(lang.Builtin):
			return g.element(core)
		case core.IsBuiltin(mapping):
			return core.Arg(0)
		case core.IsBuiltin(slice), core.IsBuiltin("string"):
			return lang.BuiltinType("int")
		}
		return t
	})
}

func (g *rules) parameterType(fn *lang.Type, i int) *lang.Type {
	if params := g.Parameters(fn); i < len(params) {
		return g.ParameterType(fn, params[i])
	}
	return nil
}

// plausible knows that another package cannot name what is not exported.
func (g *rules) plausible(use lang.Site, target lang.Symbol) bool {
	inPackage := g.packageOf(use.Unit) == g.packageOf(target.Unit)
	switch {
	case !inPackage && !isExported(target.Name()):
		return false
	case use.Expr().Space == literalKey:
		return target.Kind() == facts.Field
	case use.Op() == facts.OpMember && g.Eval(use.X()).Via.Exists():
		return !target.IsMember() && !target.Has(facts.Local) // of a package that was not found
	}
	return lang.CouldMean(use, target) && (inPackage || target.IsMember())
}
