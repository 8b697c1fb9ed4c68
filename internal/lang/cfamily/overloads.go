package cfamily

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// likeness says whether two types are the same.
type likeness uint8

const (
	different likeness = iota
	perhaps
	identical
)

var standardNumbers = strings.Fields(`size_t ssize_t ptrdiff_t intptr_t uintptr_t intmax_t uintmax_t off_t time_t bool wchar_t char16_t char32_t
	int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t`)

// numberName returns the name of an arithmetic type, and whether it is one that
// is the same on every platform; or "" for any other type.
func numberName(t *lang.Type) (name string, fixed bool) {
	switch {
	case t.Is(lang.Outside) && slices.Contains(standardNumbers, t.Name):
		return t.Name, t.Name == "bool"
	case !t.Is(lang.Builtin) || len(t.Args) > 0 || t.Name == "void" || t.Name == nullPointer || t.Name == stringLiteral:
		return "", false
	case t.Name == zeroLiteral:
		return "int", true
	}
	return t.Name, t.Name != someInteger && t.Name != "size_t"
}

func isFloating(name string) bool { return name == "float" || strings.HasSuffix(name, "double") }

// hasWidth reports whether a name is like "int32_t".
func hasWidth(name string) bool {
	return strings.HasSuffix(name, "_t") && strings.ContainsAny(name, "1368")
}

func isNumber(t *lang.Type) bool {
	name, _ := numberName(t)
	return name != ""
}

// isOpaque reports whether t could be any type at all.
func isOpaque(t *lang.Type) bool {
	return isDependent(t) || t.Is(lang.Union) || t.Is(lang.Nothing) || t.Is(lang.Static) || t.Is(lang.Outside) && !isNumber(t)
}

func (c *rules) compare(a, b *lang.Type, depth int) likeness {
	switch numbers, areNumbers := compareNumbers(a, b); {
	case a.Is(lang.Outside) && b.Is(lang.Outside) && a.Name != "" && a.Name == b.Name && len(a.Args)+len(b.Args) == 0:
		return identical
	case areNumbers && numbers != perhaps:
		return numbers
	case a.Is(lang.Outside) && isOwnType(b), b.Is(lang.Outside) && isOwnType(a):
		return compareWithOutside(a, b)
	case areNumbers, isOpaque(a), isOpaque(b), depth == maxNesting, a.Is(lang.Func) && b.Is(lang.Func):
		return perhaps
	case a.Form != b.Form || a.Name != b.Name || a.Symbol != b.Symbol && !slices.Contains(c.Same(a.Symbol), b.Symbol):
		return different
	}
	result := identical
	for i := range min(len(a.Args), len(b.Args)) {
		result = min(result, c.compare(a.Args[i], b.Args[i], depth+1))
	}
	return result
}

// compareNumbers reports whether both types are numbers, and then how alike they are on every platform.
func compareNumbers(a, b *lang.Type) (result likeness, areNumbers bool) {
	aName, aFixed := numberName(a)
	bName, bFixed := numberName(b)
	switch {
	case aName == "" || bName == "":
		return perhaps, false
	case aName == bName && aName != someInteger:
		return identical, true
	case aFixed && bFixed, hasWidth(aName) && hasWidth(bName), isFloating(aName), isFloating(bName), aName == "bool", bName == "bool":
		return different, true
	}
	return perhaps, true
}

// compareWithOutside compares one of the workspace's types with one that may be an alias of it.
func compareWithOutside(a, b *lang.Type) likeness {
	if a.Name+b.Name != "" && a.IsForeign() != b.IsForeign() {
		return different
	}
	return perhaps
}

func isOwnType(t *lang.Type) bool {
	return t.Is(lang.Named) && !t.IsParameter() && !t.Symbol.Unit.Prelude
}

// rank is how an argument fits a parameter. Higher is better.
type rank uint8

const (
	noFit rank = iota
	byEllipsis
	byUserConversion
	byConversion
	byPromotion
	byQualification
	exact
)

// fit is the worst and the best that a rank can be, given what is known.
type fit struct{ least, most rank }

func only(r rank) fit { return fit{r, r} }

var anyFit = fit{noFit, exact}

func (c *rules) fit(arg, parameter *lang.Type) fit {
	if arg.IsBuiltin(stringLiteral) {
		arg = lang.BuiltinType(pointer, lang.BuiltinType("char"))
	}
	like := c.compare(arg, parameter, 0)
	switch {
	case like == identical:
		return only(exact)
	case isNumber(arg) && isNumber(parameter):
		return numberFit(arg, parameter, like)
	case parameter.Is(lang.Outside) && parameter.Name == "va_list" && !isOpaque(arg):
		return only(noFit)
	case like == perhaps:
		return anyFit
	case arg.Is(lang.Outside) && !isNumber(arg), parameter.Is(lang.Outside) && !isNumber(parameter):
		return fit{noFit, byUserConversion}
	case isClass(arg) && isClass(parameter) && c.derives(arg, parameter) == identical:
		return only(byConversion)
	case isClass(arg) && isClass(parameter) && c.derives(arg, parameter) == perhaps:
		return fit{noFit, byConversion}
	case isClass(arg) || isClass(parameter):
		return c.userFit(arg, parameter)
	}
	return c.scalarFit(arg, parameter)
}

func isClass(t *lang.Type) bool { return t.Is(lang.Named) && isRecord(t.Symbol.Kind()) }

func numberFit(arg, parameter *lang.Type, like likeness) fit {
	from, fromFixed := numberName(arg)
	to, toFixed := numberName(parameter)
	switch {
	case like == perhaps:
		return fit{byConversion, exact}
	case from == "float" && to == "double", to == "int" && (from == "bool" || strings.HasSuffix(from, "char") || strings.HasSuffix(from, "short")):
		return only(byPromotion)
	case fromFixed && toFixed || isFloating(from) || isFloating(to) || to == "bool":
		return only(byConversion)
	}
	return fit{byConversion, byPromotion}
}

// scalarFit ranks pointers, enums and numbers of types that differ.
func (c *rules) scalarFit(arg, parameter *lang.Type) fit {
	name, _ := numberName(parameter)
	switch isPointer := parameter.IsBuiltin(pointer); {
	case arg.Is(lang.Func), arg.Is(lang.Overloads):
		if isPointer || parameter.Is(lang.Func) {
			return anyFit
		}
	case isPointer && (arg.IsBuiltin(nullPointer) || arg.IsBuiltin(zeroLiteral)), name == "bool" && arg.IsBuiltin(pointer):
		return only(byConversion)
	case isPointer && arg.IsBuiltin(pointer):
		if parameter.Arg(0).IsBuiltin("void") || c.derives(arg.Arg(0), parameter.Arg(0)) == identical {
			return only(byConversion)
		}
		if c.derives(arg.Arg(0), parameter.Arg(0)) == perhaps {
			return fit{noFit, byConversion}
		}
	case name != "" && arg.Is(lang.Named) && arg.Symbol.Has(transparent):
		return fit{byConversion, byPromotion}
	case name != "" && arg.IsBuiltin(nullPointer): // NULL may be an integer
		return fit{noFit, byConversion}
	}
	return only(noFit)
}

// derives says whether base is among the ancestors of t.
func (c *rules) derives(t, base *lang.Type) likeness {
	result := different
	if t.Is(lang.Named) {
		for _, ancestor := range c.Ancestors(t)[1:] {
			result = max(result, c.compare(ancestor, base, 0))
		}
	}
	return result
}

// userFit says whether a constructor or a conversion operator could make the argument fit.
func (c *rules) userFit(arg, parameter *lang.Type) fit {
	maybe := fit{noFit, byUserConversion}
	if isClass(arg) {
		for _, ancestor := range c.Ancestors(arg) {
			if !ancestor.Is(lang.Named) || slices.ContainsFunc(ancestor.Symbol.Children(facts.Method), func(s lang.Symbol) bool { return strings.HasPrefix(s.Name(), "operator ") }) {
				return maybe
			}
		}
	}
	switch {
	case !isClass(parameter):
		return only(noFit)
	case parameter.Symbol.Unit.Prelude && !parameter.IsStandard("string"), parameter.Symbol.Has(facts.Forward), len(parameter.Symbol.Members(inheritedConstructors, 0)) > 0:
		return maybe
	}
	for _, constructor := range parameter.Symbol.Children(facts.Constructor) {
		parameters := constructor.Children(facts.Parameter)
		if len(parameters) == 0 || len(parameters) > 1 && !parameters[1].Has(facts.Optional|facts.Variadic) {
			continue
		}
		wanted := c.Denoted(constructor.Unit.Site(parameters[0].Decl().Type))
		if isClass(arg) || isClass(wanted) {
			if c.compare(arg, wanted, 0) != different || c.derives(arg, wanted) != different {
				return maybe
			}
		} else if c.fit(arg, wanted).most != noFit {
			return maybe
		}
	}
	return only(noFit)
}

// candidate is an overload with the fit of each argument.
type candidate struct {
	function *lang.Type
	fits     []fit
	template bool
}

// choose drops the overloads that cannot take the arguments, and those that
// another surely beats.
func (c *rules) choose(call lang.Site, functions []*lang.Type) (chosen []*lang.Type) {
	args := call.Args()
	if slices.ContainsFunc(args, func(arg lang.Site) bool { return arg.Op() == facts.OpOperator && arg.Name() == lang.Spread }) {
		return functions
	}
	var viable []candidate
	for _, function := range functions {
		next := candidate{function: function, template: len(function.Symbol.Children(facts.TypeParameter)) > 0}
		if !next.template && call.X().Op() == facts.OpApply && function.Symbol.Kind() != facts.Constructor {
			continue
		}
		filled, _ := c.Match(call, function)
		for i, arg := range args {
			f := c.fit(c.value(arg), c.ParameterType(function, filled[i]))
			if filled[i].Has(facts.Variadic) && !next.template {
				f = only(byEllipsis)
			} else if t := c.value(arg); f == only(exact) && t.IsBuiltin(pointer) && isClass(t.Arg(0)) {
				f = pointerFit(c.constness(arg), c.declaredConstness(filled[i], readOnly))
			}
			next.fits = append(next.fits, f)
		}
		if !slices.Contains(next.fits, only(noFit)) {
			viable = append(viable, next)
		}
	}
	for _, a := range viable {
		if !slices.ContainsFunc(viable, func(b candidate) bool { return c.beats(call, b, a) }) {
			chosen = append(chosen, a.function)
		}
	}
	return chosen
}

// pointerFit ranks pointers to one class by whether each points to const.
func pointerFit(arg, parameter constness) fit {
	switch {
	case arg == maybeConst || parameter == maybeConst:
		return fit{byQualification, exact}
	case arg == parameter:
		return only(exact)
	case parameter == isConst:
		return only(byQualification)
	}
	return only(noFit)
}

// beats reports whether a is surely viable and a better match than b.
func (c *rules) beats(call lang.Site, a, b candidate) bool {
	x, y := a.function.Symbol, b.function.Symbol
	if x.Has(readOnly) != y.Has(readOnly) && x.Listed() != nil && y.Listed() != nil &&
		strings.Replace(x.Listed().Overload, ")const", ")", 1) == strings.Replace(y.Listed().Overload, ")const", ")", 1) {
		return c.receiverConstness(call.X()) == constnessOf(x.Has(readOnly))
	}
	if a.template || x.Has(elective) {
		return false // substitution may fail, or the build may leave it out
	}
	better := b.template
	for i, f := range a.fits {
		if f.least == noFit || f.least < b.fits[i].most {
			return false
		}
		better = better || f.least > b.fits[i].most
	}
	return better
}

// infer gives literals their plain types, and leaves a parameter pack unknown.
func (c *rules) infer(pattern, actual *lang.Type, bound lang.Bindings) (lang.Bindings, bool) {
	switch {
	case !pattern.IsParameter():
		return bound, false
	case pattern.Symbol.Has(pack):
		return bound.With(pattern.Symbol, nil), true
	case actual.IsBuiltin(zeroLiteral):
		return bound.With(pattern.Symbol, lang.BuiltinType("int")), true
	}
	return bound, false
}
