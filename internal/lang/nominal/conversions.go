package nominal

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// maxDepth is how far into types a comparison goes; past it nothing is known.
const maxDepth = 6

// comparison compares types, in which the type parameters of one function are open.
type comparison struct {
	*System
	// open holds the declarations whose type parameters stand for any type that fits.
	open []lang.Symbol
	// bound is what they were found to stand for.
	bound lang.Bindings
	// env binds the type parameters of the function's class, which its own may have as bounds.
	env   lang.Bindings
	depth int
}

// Converts says whether a value of one type can stand where another is wanted.
func (s *System) Converts(from, to *lang.Type) lang.Verdict {
	return (&comparison{System: s}).converts(from, to)
}

// Identical says whether two types are one.
func (s *System) Identical(a, b *lang.Type) lang.Verdict {
	return (&comparison{System: s}).identical(a, b)
}

func (c *comparison) isOpen(t *lang.Type) bool {
	return t.IsParameter() && slices.Contains(c.open, t.Symbol.Parent())
}

// isVague reports whether not even the name of t is known.
func isVague(t *lang.Type) bool {
	return t == nil || t.Is(lang.Union) || t.Is(lang.Outside) && t.Name == "" || t.IsBuiltin(Intersection)
}

// Intersection is the Builtin type of a value that has all the types in its Args,
// which the language's rules must give as its supertypes. Over one unknown type, it is
// the type argument that stands for any.
const Intersection = "&"

func isStar(t *lang.Type) bool {
	return t.IsBuiltin(Intersection) && len(t.Args) == 1 && t.Args[0] == nil
}

// isSameHead compares two types less their arguments.
func (c *comparison) isSameHead(a, b *lang.Type) bool {
	switch {
	case a == nil || b == nil || a.Form != b.Form:
		return false
	case a.Is(lang.Outside):
		return a.Name != "" && Unqualified(a.Name) == Unqualified(b.Name)
	case a.Is(lang.Named):
		return a.Symbol == b.Symbol || a.Symbol.Name() == b.Symbol.Name() && slices.Contains(c.Same(a.Symbol), b.Symbol)
	}
	return a.Name == b.Name
}

func (c *comparison) identical(a, b *lang.Type) lang.Verdict {
	switch {
	case c.isOpen(a) && c.isOpen(b), isStar(a) && isStar(b):
		return lang.Yes
	case isVague(a) || isVague(b) || c.isOpen(a) || c.isOpen(b) || c.depth == maxDepth:
		return lang.Maybe
	case !c.isSameHead(a, b):
		return lang.No
	}
	ours, theirs := c.parts(a), c.parts(b)
	if len(ours) != len(theirs) {
		if a.Is(lang.Named) {
			return lang.Maybe // arguments were left out
		}
		return lang.No
	}
	c.depth++
	same := lang.Yes
	for i := range ours {
		same = min(same, c.identical(ours[i], theirs[i]))
	}
	c.depth--
	return same
}

// parts returns the arguments of a type, or the parameters and result of a function.
func (c *comparison) parts(t *lang.Type) (parts []*lang.Type) {
	if !t.Is(lang.Func) {
		return t.Args
	}
	for _, param := range c.Parameters(t) {
		parts = append(parts, c.ParameterType(t, param))
	}
	return append(parts, c.Result(t))
}

func (c *comparison) converts(from, to *lang.Type) lang.Verdict {
	if c.depth == maxDepth {
		return lang.Maybe
	}
	c.depth++
	defer func() { c.depth-- }()
	switch {
	case to.IsStandard(c.Root):
		return lang.Yes
	case c.isOpen(to):
		return c.binds(from, to)
	case from == nil || isVague(to):
		return lang.Maybe
	case from.Is(lang.Union):
		return c.allConvert(from.Args, to)
	}
	if c.Convert != nil {
		if verdict, ok := c.Convert(from, to); ok {
			return verdict
		}
	}
	return c.isSubtype(from, to)
}

// allConvert gives the verdict that all arms of a union agree on.
func (c *comparison) allConvert(arms []*lang.Type, to *lang.Type) lang.Verdict {
	first := c.converts(arms[0], to)
	if slices.ContainsFunc(arms[1:], func(arm *lang.Type) bool { return c.converts(arm, to) != first }) {
		return lang.Maybe
	}
	return first
}

// binds lets an open type parameter stand for from, if its bounds allow.
func (c *comparison) binds(from, param *lang.Type) lang.Verdict {
	if earlier, ok := c.bound.Find(param.Symbol); ok {
		return max(lang.Maybe, c.Converts(from, earlier)) // the two may have a common supertype
	}
	if from.Is(lang.Nothing) || c.IsUnbindable != nil && c.IsUnbindable(from) {
		return lang.Maybe
	}
	c.bound = c.bound.With(param.Symbol, from)
	verdict := lang.Yes
	for _, bound := range c.Bases(param) {
		verdict = min(verdict, c.converts(from, c.Substitute(bound, c.env)))
	}
	return verdict
}

func (c *comparison) isSubtype(from, to *lang.Type) lang.Verdict {
	switch {
	case from.Is(lang.Nothing):
		return lang.Yes
	case from.Is(lang.Func) && to.Is(lang.Func):
		return max(lang.Maybe, c.identical(from, to))
	}
	// Nothing outside the workspace derives from what is in it.
	isForeign := !to.Is(lang.Named) || isPrelude(to)
	verdict := lang.No
	for _, ancestor := range Lineage(c.Resolver, from) {
		switch {
		case c.isSameHead(ancestor, to):
			return c.argumentsFit(ancestor, to)
		case ancestor == nil, isForeign && ancestor.Is(lang.Outside), to.Is(lang.Outside) && isPrelude(ancestor) && ancestor.Symbol.Kind() != facts.Interface && !ancestor.IsStandard(c.Root):
			verdict = lang.Maybe
		}
	}
	return verdict
}

// argumentsFit compares the arguments of two types with one head.
func (c *comparison) argumentsFit(from, to *lang.Type) lang.Verdict {
	verdict, params := lang.Yes, to.Symbol.Children(facts.TypeParameter)
	for i, wanted := range to.Args {
		given := from.Arg(i)
		if isStar(wanted) || c.Identical(given, wanted) == lang.Yes {
			continue
		}
		if c.IsInvariant != nil && c.IsInvariant(given) && !c.isOpen(wanted) && !isVague(wanted) && !c.isSameHead(given, wanted) {
			return lang.No
		}
		fits := c.converts(given, wanted)
		isExact := c.isOpen(wanted) || wanted != nil && c.isSameHead(given, wanted) || i < len(params) && params[i].Has(Covariant)
		if fits == lang.Yes && !isExact || fits == lang.No && !c.isOpen(wanted) && c.Converts(wanted, given) != lang.No {
			fits = lang.Maybe // it rests on variance
		}
		verdict = min(verdict, fits)
	}
	return verdict
}

// Common returns the type of a choice between values: that of the one which all
// others convert to. It passes over the values for which adapts holds.
func (s *System) Common(options []lang.Site, adapts func(lang.Site) bool) *lang.Type {
	var types []*lang.Type
	for _, option := range options {
		if !adapts(option) {
			types = append(types, s.Eval(option).Type)
		}
	}
	union := lang.UnionType(types...)
	if !union.Is(lang.Union) && len(types) > 0 {
		return union
	}
	for _, widest := range union.Args {
		if widest != nil && !slices.ContainsFunc(union.Args, func(arm *lang.Type) bool { return s.Converts(arm, widest) != lang.Yes }) {
			return widest
		}
	}
	if union.IsForeign() && len(types) > 0 {
		return lang.OutsideType("")
	}
	return lang.UnionType(union, nil)
}

// Intersect returns the [Intersection] of types, which holds no other: a walk up a hierarchy would pass over that.
func Intersect(types ...*lang.Type) *lang.Type {
	var parts []*lang.Type
	for _, t := range types {
		if t.IsBuiltin(Intersection) {
			parts = append(parts, t.Args...)
		} else {
			parts = append(parts, t)
		}
	}
	return lang.BuiltinType(Intersection, parts...)
}
