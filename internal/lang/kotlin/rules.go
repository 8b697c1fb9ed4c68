package kotlin

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

type rules struct {
	*nominal.System
	packageFiles map[string][]string
	// libraryNames holds the words of [standardNames].
	libraryNames map[string]bool
	// contracts and callsOfContracts are for [rules.contractCalls].
	contracts        map[string]bool
	callsOfContracts map[*lang.Unit][]lang.Site
}

func newRules(r lang.Resolver) lang.Rules {
	k := &rules{libraryNames: lang.SetOf(standardNames)}
	k.System = &nominal.System{Resolver: r, Root: "Any", Convert: k.convert, Pass: pass, Callable: k.callable, MayNotTake: k.mayNotTake}
	return lang.Rules{
		Global: k.global, Module: k.module, Export: k.export, Files: k.files,
		Evaluate: k.evaluate, Operator: k.operator, Builtin: k.builtin, Declaration: k.declaration,
		Member: k.member, Supertypes: k.supertypes, Callable: k.callable, Constructors: k.constructors,
		Same: k.same, Overridden: k.overridden, Plausible: k.plausible,
	}
}

func (k *rules) evaluate(site lang.Site) (lang.Meaning, bool) {
	switch x := site.Expr(); {
	case x.Op == facts.OpEither:
		return lang.Typed(k.Common(site.Args(), func(lang.Site) bool { return false })), true
	case x.Op == facts.OpName && x.Space == labels:
		return k.label(site), true
	case x.Op == facts.OpName && x.Space == constructors:
		return lang.Typed(k.this(site)), true
	case x.Op == facts.OpMember && x.Space == constructors:
		return lang.Typed(k.Eval(site.X()).Type.Map(k.superclass)), true
	case x.Op == facts.OpCall:
		return k.resultOfOverride(site)
	case x.Op == facts.OpMember:
		return k.underContracts(site, k.asValue(site, undecided(k.selected(site, k.Eval(site.X()).Type)))), true
	case x.Op == facts.OpName && x.Space&facts.Functions != 0:
		return undecided(k.called(site)), true
	case x.Op == facts.OpName:
		return k.underContracts(site, k.asValue(site, k.Default(site))), true
	}
	return lang.Meaning{}, false
}

// superclass returns the class whose constructor "super(…)" runs, given all the bases.
func (k *rules) superclass(t *lang.Type) *lang.Type {
	if bases := t.Arg(0); bases.IsBuiltin(nominal.Intersection) {
		return lang.StaticType(append(nominal.Keep(bases.Args, func(base *lang.Type) bool { return base == nil || base.Symbol.Kind() != facts.Interface }), nil)[0])
	}
	return t
}

// asValue lets the name of an object, or of a class with a companion, stand for that.
func (k *rules) asValue(site lang.Site, m lang.Meaning) lang.Meaning {
	if site.Expr().Space == facts.Values && m.Type.Is(lang.Static) {
		m.Type = objectOf(k.Instance(m.Type))
	}
	return m
}

// objectOf returns t if it is an object, or else its companion, or nil.
func objectOf(t *lang.Type) *lang.Type {
	if !t.Is(lang.Named) {
		return nil
	}
	if t.Symbol.Has(object) {
		return lang.NamedType(t.Symbol)
	}
	for _, nested := range t.Symbol.Children(facts.Class) {
		if nested.Has(companion) {
			return lang.NamedType(nested)
		}
	}
	return nil
}

func (k *rules) builtin(name string, args []*lang.Type) *lang.Type {
	switch name {
	case null:
		return lang.NothingType
	case nominal.Intersection:
		return lang.BuiltinType(name, args...)
	case lang.Rest:
		name = "Array"
	}
	return k.standard(name, args...)
}

// declaration gives "it" the type of the one around it, where its lambda takes no parameter.
func (k *rules) declaration(s lang.Symbol) (*lang.Type, bool) {
	if s.Kind() == facts.Parameter && s.Decl().Type == 0 && s.Parent().Has(literal) && k.wanted(s.Parent()).Is(lang.Outside) {
		return nil, true // the library may infer any type from the place of its call
	}
	if s.Kind() == facts.Parameter && s.Has(literal) {
		if fn := k.functionWanted(s.Parent()); fn.Is(lang.Func) && len(k.Parameters(fn)) == 0 {
			return k.Eval(s.Unit.Site(s.Decl().Marks[0])).Type, true
		}
	}
	if s.Kind() == facts.Class && s.Unit.Prelude && s.Name() == "Nothing" {
		return lang.StaticType(lang.NothingType), true
	}
	return nil, false
}

func (k *rules) operator(site lang.Site) *lang.Type {
	operand := k.Eval(site.X()).Type
	switch site.Name() {
	case lang.Super:
		if site.Arg(0).ID != 0 {
			return k.Denoted(site.Arg(0))
		}
		return k.Instance(operand).Map(func(class *lang.Type) *lang.Type { return lang.BuiltinType(nominal.Intersection, k.Bases(class)...) })
	case narrowed:
		return k.narrowed(operand, k.Denoted(site.Arg(0)))
	case reassigned:
		return k.reassigned(operand, k.Eval(site.Arg(0)).Type)
	case refined:
		if t := k.Eval(site.Arg(0)).Type; t != nil {
			return t
		}
		return operand
	case reference:
		if m := k.Eval(site.X()); nominal.IsFunction(m) {
			return operand
		}
		return nil
	case signed:
		if !operand.IsForeign() {
			return nil // its unaryMinus may return anything
		}
		return operand
	case negated:
		if len(k.Declaring("not")) > 0 && !operand.IsStandard("Boolean") {
			return nil
		}
		return k.standard("Boolean")
	case survived:
		return k.survived(operand, site.Args())
	case classOf:
		if operand.Is(lang.Static) {
			return k.Instance(operand)
		}
		return operand
	}
	return operand.Map(func(t *lang.Type) *lang.Type { return k.partOf(t, site) })
}

// partOf returns what iterating over, destructuring or delegating to t yields.
func (k *rules) partOf(t *lang.Type, operation lang.Site) *lang.Type {
	if operation.Name() == delegated {
		if provider := k.member(lang.Site{Unit: operation.Unit}, t, "provideDelegate", facts.Functions); provider.Found() {
			t = k.Result(provider.Type)
		}
		return k.Result(k.member(lang.Site{Unit: operation.Unit}, t, "getValue", facts.Functions).Type)
	}
	position := len(operation.Args())
	for _, ancestor := range nominal.Lineage(k, t) {
		switch {
		case ancestor.Is(lang.Outside) && t.IsForeign():
			return lang.OutsideType("")
		case !ancestor.Is(lang.Named):
		case operation.Name() == component && ancestor.Symbol.Has(data):
			if fields := nominal.Keep(ancestor.Symbol.Children(facts.Field), isPositional); position < len(fields) {
				return k.Access(t, ancestor, fields[position]).Type
			}
		case operation.Name() == element && ancestor.IsStandard("Map"):
			return k.standard("Entry", ancestor.Args...)
		case operation.Name() == component && ancestor.IsStandard("Entry"):
			return ancestor.Arg(position)
		case ancestor.IsStandard("Iterable"):
			return ancestor.Arg(0)
		}
	}
	return nil
}

func isPositional(s lang.Symbol) bool { return s.Has(positional) }

func pass(arg lang.Site, _ *lang.Type) (lang.Verdict, bool) {
	isLambda := func(option lang.Site) bool { return option.Op() == facts.OpDecl }
	return lang.Maybe, arg.Op() == facts.OpEither && slices.ContainsFunc(arg.Args(), isLambda)
}

// convert knows the conversions that are not from a type to its ancestor.
func (k *rules) convert(from, to *lang.Type) (lang.Verdict, bool) {
	switch {
	case from.Is(lang.Nothing):
		return lang.Maybe, true // if the type admits null
	case from.Is(lang.Func) && !to.Is(lang.Func):
		return min(lang.Maybe, lang.VerdictOf(!to.Is(lang.Named) || to.IsParameter() || k.callable(to) != nil)), true
	case to.IsStandard("Iterable") && slices.ContainsFunc(nominal.Lineage(k, from), isNoRealIterable):
		return lang.Maybe, true
	case from.IsStandard("Int") && takesIntLiteral(to):
		return lang.Maybe, true // if it is a literal
	}
	return lang.No, false
}

func takesIntLiteral(t *lang.Type) bool {
	return t.IsStandard("Long") || t.IsStandard("Short") || t.IsStandard("Byte")
}

// isNoRealIterable reports whether the prelude makes t one only to give it the same extensions.
func isNoRealIterable(t *lang.Type) bool {
	return t.IsStandard("Array") || t.IsStandard("Sequence") || t.IsStandard("CharSequence")
}

// mayNotTake reports whether the argument may be null, which only the other parameter admits.
func (k *rules) mayNotTake(arg lang.Site, ours, other lang.Symbol) bool {
	if ours.Has(nullable) || !other.Has(nullable) || arg.Op() == facts.OpLiteral || arg.Op() == facts.OpDecl {
		return false
	}
	if arg.Op() == facts.OpCall {
		arg = arg.X()
	}
	isStated := func(s lang.Symbol) bool { return s.Kind().IsType() || s.Decl().Type != 0 && !s.Has(nullable) }
	symbols := k.Eval(arg).Symbols
	return arg.Op() != facts.OpName || len(symbols) != 1 || !isStated(symbols[0])
}

// callable returns the one abstract method of a "fun interface", or the function
// that a value of t stands for.
func (k *rules) callable(t *lang.Type) *lang.Type {
	for _, ancestor := range nominal.Lineage(k, t) {
		if ancestor.Is(lang.Func) {
			return ancestor
		}
		if !ancestor.Is(lang.Named) {
			continue
		}
		for _, method := range ancestor.Symbol.Children(facts.Method) {
			if t.Symbol.Has(functional) && method.Has(facts.Abstract) || method.Name() == "invoke" {
				return k.Access(t, ancestor, method).Type
			}
		}
	}
	return nil
}

// plausible also asks that the arguments fit. A bare name can reach any member.
func (k *rules) plausible(use lang.Site, target lang.Symbol) bool {
	if use.Expr().Space == labels {
		_, use = labelled(use)
	}
	if call := use.Call(); call.ID != 0 && target.Kind().IsCallable() && !target.Has(nominal.Overrides) {
		if _, fits := k.Match(call, nominal.Extending(k.Mean(target), nil).Type); !fits {
			return false
		}
	}
	switch {
	case use.Op() == facts.OpKeyword:
		return target.Kind() == facts.Parameter || target.Has(positional)
	case target.Has(facts.Local) && target.Kind() == facts.Function && !isNoExtension(target):
		return slices.Contains(k.localsBefore(use, use.Name(), facts.Functions), target)
	case !k.isAccessible(use, target) || !isInSpace(target, use.Expr().Space) || target.Has(facts.Local) && !target.IsMember():
		return false
	case target.IsMember():
		return !target.Kind().IsType() || use.Op() == facts.OpMember
	}
	return target.Listed() != nil && nominal.ReceiverOf(target).Exists() && k.isImported(use.Unit, target)
}

// overridden also finds the interfaces that a subclass implements with the member it inherits.
func (k *rules) overridden(s lang.Symbol) (bases []lang.Symbol) {
	if s.Has(facts.Private) || s.Kind().IsType() || s.Kind() == facts.Constructor || s.Kind() == facts.Variant {
		return nil
	}
	if s.Has(nominal.Overrides) {
		bases = k.OverriddenIn(k.OwnerOf(s), s, func(base lang.Symbol) bool { return !base.Has(facts.Private) })
	}
	isUnserved := func(base lang.Symbol) bool {
		return base.Parent().Kind() == facts.Interface && !slices.Contains(bases, base)
	}
	if s.Parent().Kind() != facts.Class || !slices.ContainsFunc(k.Declaring(s.Name()), isUnserved) {
		return bases
	}
	for _, heir := range nominal.Heirs(k, s.Parent()) {
		if len(heir.Decl().Bases) > 1 && len(heir.Members(s.Name(), s.Decl().Space)) == 0 {
			bases = append(bases, k.OverriddenIn(lang.NamedType(heir), s, isUnserved)...)
		}
	}
	return bases
}
