package java

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

type rules struct {
	lang.Resolver
	types  map[[2]string][]lang.Symbol // by package and name
	byTail map[string][]string
}

func newRules(r lang.Resolver) lang.Rules {
	j := &rules{Resolver: r, types: map[[2]string][]lang.Symbol{}}
	return lang.Rules{
		Global: j.global, Module: j.module, Export: j.export, Files: j.files,
		Evaluate: j.evaluate, Operator: j.operator, Builtin: j.builtin, Infer: j.infer,
		Member: j.member, Supertypes: j.supertypes, Callable: j.callable, Constructors: j.constructors, Choose: j.choose,
		Overridden: j.overridden, Plausible: j.plausible,
	}
}

func (j *rules) builtin(name string, args []*lang.Type) *lang.Type {
	switch name {
	case null:
		return lang.NothingType
	case lang.Rest:
		name = array
	case "String", "Object", "Class", "Enum":
		return j.standard(name, args...)
	}
	return lang.BuiltinType(name, args...)
}

// infer boxes a primitive that is given for a type parameter.
func (j *rules) infer(pattern, actual *lang.Type, bound lang.Bindings) (lang.Bindings, bool) {
	if pattern.IsParameter() && isPrimitive(actual) {
		return bound.With(pattern.Symbol, j.standard(boxes[actual.Name])), true
	}
	return bound, false
}

func (j *rules) evaluate(site lang.Site) (lang.Meaning, bool) {
	switch x := site.Expr(); {
	case x.Op == facts.OpName && x.Space == constructors:
		class := lang.NamedType(nominal.EnclosingType(site.Enclosing()))
		if site.Name() == "super" {
			class = j.superclass(class)
		}
		return lang.Typed(lang.StaticType(class)), true
	case x.Op == facts.OpMember && x.Space&caseLabel != 0:
		return j.caseLabel(site), true
	case x.Op == facts.OpMember && x.Space == facts.Functions && site.Call().ID == 0:
		return j.methodReference(site), true
	case x.Op == facts.OpCall:
		// The accessor of a record's component is the component.
		if callee := j.Eval(site.X()); len(callee.Symbols) == 1 && callee.Symbols[0].Kind() == facts.Field {
			return lang.Typed(callee.Type), true
		}
		if site.X().Name() == "collect" {
			return lang.Typed(j.collected(site)), true
		}
	}
	return lang.Meaning{}, false
}

// collected gives the type of a call such as "stream.collect(toList())", where the
// collector takes its type argument from the stream.
func (j *rules) collected(call lang.Site) *lang.Type {
	result, collector, stream := j.Default(call).Type, j.Eval(call.Arg(0)).Type, j.Eval(call.X().X()).Type
	if className(collector) != "Collector" || className(stream) != "Stream" || !collector.Arg(0).IsParameter() {
		return result
	}
	return j.Substitute(result, lang.Bindings{{Param: collector.Arg(0).Symbol, Type: stream.Arg(0)}})
}

func (j *rules) superclass(class *lang.Type) *lang.Type {
	if bases := j.Bases(class); len(bases) > 0 && (bases[0] == nil || bases[0].Symbol.Kind() != facts.Interface) {
		return bases[0]
	}
	return j.standard("Object")
}

func (j *rules) caseLabel(site lang.Site) lang.Meaning {
	subject, constant := j.Eval(site.X()).Type, j.Lookup(site, site.Name(), facts.Values)
	switch {
	case subject.Is(lang.Named) && subject.Symbol.Kind() == facts.Enum:
		return j.Member(site, subject, site.Name(), facts.Values)
	case subject == nil && !constant.Found():
		return lang.Meaning{}
	}
	return constant
}

// methodReference keeps the overloads that can stand for the function wanted there.
func (j *rules) methodReference(site lang.Site) lang.Meaning {
	m := j.Default(site)
	if !m.Type.Is(lang.Overloads) {
		return m
	}
	candidates := slices.DeleteFunc(slices.Clone(m.Type.Args), func(fn *lang.Type) bool { return fn.Symbol.Name() == unlisted })
	if wanted := j.callable(j.Expected(site)); len(candidates) > 1 && wanted != nil {
		candidates = j.chooseReferenced(site, candidates, j.parameterTypes(wanted))
	}
	if len(candidates) == 1 {
		m.Symbols, m.Type = []lang.Symbol{candidates[0].Symbol}, candidates[0]
	}
	return m
}

func (j *rules) operator(site lang.Site) *lang.Type {
	operand := j.Eval(site.X()).Type
	switch site.Name() {
	case lang.Super:
		class := j.Instance(operand)
		if class.Is(lang.Named) && class.Symbol.Kind() != facts.Interface {
			return j.superclass(class)
		}
		return class
	case arithmetic:
		return j.promoted(operand, j.Eval(site.Arg(0)).Type)
	}
	return operand.Map(j.element)
}

func (j *rules) element(t *lang.Type) *lang.Type {
	if t.IsBuiltin(array) {
		return t.Arg(0)
	}
	for _, ancestor := range j.Ancestors(t) {
		if isStandard(ancestor, "Iterable") {
			return ancestor.Arg(0)
		}
	}
	return nil
}

// plausible also asks that the number of arguments fit.
func (j *rules) plausible(use lang.Site, target lang.Symbol) bool {
	if call := use.Call(); call.ID != 0 && target.Kind() == facts.Method {
		if _, fits := j.Match(call, j.Mean(target).Type); !fits {
			return false
		}
	}
	if target.Has(facts.Private) && use.Unit != target.Unit {
		return false
	}
	return lang.CouldMean(use, target) || target.IsMember() && use.Expr().Space.Meets(target.Decl().Space)
}
