package csharp

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

// widenings returns the types that a number converts to, and false for what is no number.
func widenings(t *lang.Type) (string, bool) {
	if !t.Is(lang.Named) || !t.Symbol.Unit.Prelude {
		return "", false
	}
	const reals = " Single Double Decimal"
	switch t.Symbol.Name() {
	case "SByte":
		return "Int16 Int32 Int64 IntPtr" + reals, true
	case "Byte":
		return "Int16 UInt16 Int32 UInt32 Int64 UInt64 IntPtr UIntPtr" + reals, true
	case "Int16", "Int32", "IntPtr":
		return "Int32 Int64 IntPtr" + reals, true
	case "Char", "UInt16":
		return "UInt16 Int32 UInt32 Int64 UInt64 IntPtr UIntPtr" + reals, true
	case "UInt32":
		return "Int64 UInt64 UIntPtr" + reals, true
	case "Int64", "UInt64", "UIntPtr":
		return reals, true
	case "Single":
		return "Double", true
	case "Double", "Decimal":
		return "", true
	}
	return "", false
}

func isValueType(t *lang.Type) bool {
	if t.IsParameter() {
		return slices.ContainsFunc(t.Symbol.Unit.Sites(t.Symbol.Decl().Bases), func(bound lang.Site) bool { return bound.Name() == "ValueType" })
	}
	return t.Is(lang.Named) && (t.Symbol.Kind() == facts.Struct || t.Symbol.Kind() == facts.Enum) && !t.IsStandard("Nullable") || isTuple(t)
}

func isSpan(t *lang.Type) bool { return t.IsStandard("Span") || t.IsStandard("ReadOnlySpan") }

func isTuple(t *lang.Type) bool { return t.Is(lang.Builtin) && strings.HasPrefix(t.Name, tuple) }

func unwrapped(t *lang.Type) *lang.Type {
	if t.IsStandard("Nullable") {
		return t.Arg(0)
	}
	return t
}

// promoted returns the type of an arithmetic or bitwise operation, or of a concatenation.
func (c *rules) promoted(left, right *lang.Type) *lang.Type {
	fromLeft, isNumber := widenings(left)
	fromRight, isOtherNumber := widenings(right)
	switch {
	case left.IsStandard("String") && right.IsForeign(), right.IsStandard("String") && left.IsForeign():
		return c.standard("String")
	case isNumber && isOtherNumber:
		for name := range strings.FieldsSeq("Int32 UInt32 Int64 UInt64 Single Double Decimal") {
			if (left.IsStandard(name) || lang.Among(name, fromLeft)) && (right.IsStandard(name) || lang.Among(name, fromRight)) {
				return c.standard(name)
			}
		}
	case left.Is(lang.Named) && left.Equal(right) && (left.Symbol.Kind() == facts.Enum || left.IsStandard("Boolean")):
		return left
	case left.IsForeign() && right.IsForeign():
		return lang.OutsideType("")
	}
	return nil
}

func isTargeted(site lang.Site) bool {
	if site.Op() == facts.OpEither {
		return slices.ContainsFunc(site.Args(), func(option lang.Site) bool { return option.Op() == facts.OpDecl || isTargeted(option) })
	}
	return site.Op() == facts.OpOperator && site.Name() == targeted
}

func pass(arg lang.Site, _ *lang.Type) (lang.Verdict, bool) {
	if arg.Op() == facts.OpOperator && arg.Name() == inferred {
		return lang.Yes, true
	}
	return lang.Maybe, isTargeted(arg)
}

// convert knows the conversions that are not from a type to its ancestor.
func (c *rules) convert(from, to *lang.Type) (lang.Verdict, bool) {
	wider, isNumber := widenings(from)
	_, wantsNumber := widenings(to)
	switch {
	case from.Is(lang.Func) || from.Is(lang.Overloads): // a group of methods
		return min(lang.Maybe, lang.VerdictOf(!to.Is(lang.Named) || to.IsParameter() || c.callable(to) != nil)), true
	case from.Is(lang.Nothing):
		return c.takesNull(to), true
	case to.IsStandard("Nullable") && !from.IsStandard("Nullable"):
		return c.lifts(from, to.Arg(0)), true
	case isNumber && wantsNumber && (from.Symbol == to.Symbol || lang.Among(to.Symbol.Name(), wider)):
		return lang.Yes, true
	case from.IsStandard("Int32") && (wantsNumber && !to.IsStandard("Char") || to.Symbol.Kind() == facts.Enum), from.IsStandard("Int64") && to.IsStandard("UInt64"):
		return lang.Maybe, true // if it is a constant that fits
	case isTuple(from) && isTuple(to):
		return min(lang.Maybe, lang.VerdictOf(len(from.Args) == len(to.Args))), true
	}
	return lang.Maybe, c.mayBeUserDefined(from, to)
}

func (c *rules) takesNull(to *lang.Type) lang.Verdict {
	if to.Is(lang.Outside) || to.IsParameter() || isValueType(to) && to.Symbol.Has(convertible) {
		return lang.Maybe
	}
	return lang.VerdictOf(!isValueType(to))
}

func (c *rules) lifts(from, to *lang.Type) lang.Verdict {
	if to.IsParameter() {
		return lang.Maybe
	}
	return c.Converts(from, to)
}

// mayBeUserDefined reports whether an implicit operator may join two types of which
// neither derives from the other.
func (c *rules) mayBeUserDefined(from, to *lang.Type) bool {
	declares := func(t *lang.Type) bool { return t.Is(lang.Named) && t.Symbol.Has(convertible) && !isSpan(t) }
	ancestors := nominal.Lineage(c, from)
	switch {
	case slices.ContainsFunc(ancestors, func(t *lang.Type) bool { return t.Is(lang.Named) && t.Symbol == to.Symbol }):
		return false
	case to.Is(lang.Outside) || from.Is(lang.Outside):
		if from.Form != to.Form && (to.Is(lang.Outside) && !to.IsForeign() || from.Is(lang.Outside) && !from.IsForeign()) {
			return true // a library's wrapper, such as Result<T>
		}
	}
	return to.Symbol.Kind() != facts.Interface && (slices.ContainsFunc(ancestors, declares) || c.acceptsOthers(from, to))
}

// acceptsOthers reports whether to has an implicit operator that may take from.
func (c *rules) acceptsOthers(from, to *lang.Type) bool {
	if !to.Is(lang.Named) {
		return false
	}
	if to.Symbol.Unit.Prelude {
		return isSpan(to) && (from.IsBuiltin(array) || from.IsStandard("String") || isSpan(from))
	}
	return slices.ContainsFunc(c.Same(to.Symbol), func(part lang.Symbol) bool { return part.Has(convertible) })
}

// changesNumber reports whether a receiver would have to be widened or made nullable, as that of an extension never is.
func (c *rules) changesNumber(from, to *lang.Type) bool {
	_, isNumber := widenings(from)
	_, wantsNumber := widenings(to)
	return isNumber && wantsNumber && from.Symbol != to.Symbol || isValueType(from) && to.IsStandard("Nullable")
}
