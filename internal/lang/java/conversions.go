package java

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

var boxes = map[string]string{
	"boolean": "Boolean", "byte": "Byte", "short": "Short", "char": "Character", "int": "Integer", "long": "Long", "float": "Float", "double": "Double",
}

// widths orders the numeric types; each widens to those after it, but none to char.
var widths = []string{"byte", "short", "char", "int", "long", "float", "double"}

func isPrimitive(t *lang.Type) bool { return t.Is(lang.Builtin) && boxes[t.Name] != "" }

// unboxed returns the name of the primitive that t is or holds, or "".
func unboxed(t *lang.Type) string {
	for primitive, box := range boxes {
		if t.IsBuiltin(primitive) || isStandard(t, box) {
			return primitive
		}
	}
	return ""
}

func widens(from, to string) bool {
	i := slices.Index(widths, from)
	return from == to || i >= 0 && i < slices.Index(widths, to) && to != "char"
}

// promoted returns the type of an arithmetic or bitwise operation, or of a concatenation.
func (j *rules) promoted(left, right *lang.Type) *lang.Type {
	if isStandard(left, "String") || isStandard(right, "String") {
		return j.standard("String")
	}
	widest := "int"
	for _, operand := range append(slices.Clip(left.Arms()), right.Arms()...) {
		switch name := unboxed(operand); {
		case name == "":
			return nil
		case name == "boolean" || widens(widest, name):
			widest = name
		}
	}
	return lang.BuiltinType(widest)
}

// className returns the simple name of a class from outside the workspace, or ""
// if t is only known to be something from there.
func className(t *lang.Type) string {
	if t.Is(lang.Named) && t.Symbol.Unit.Prelude {
		return t.Symbol.Name()
	}
	if !t.Is(lang.Outside) {
		return ""
	}
	if name := t.Name[strings.LastIndexByte(t.Name, '.')+1:]; nominal.LooksLikeType(name) {
		return name
	}
	return ""
}

// erased returns the first bound of a type parameter, or else t.
func (j *rules) erased(t *lang.Type) *lang.Type {
	for range 10 { // bounds can be cyclic in broken code
		if !t.IsParameter() {
			return t
		}
		t = j.supertypes(t)[0]
	}
	return nil
}

func (j *rules) sameErasure(a, b *lang.Type) bool {
	switch a, b = j.erased(a), j.erased(b); {
	case a == nil || b == nil:
		return true
	case a.IsBuiltin(array) && b.IsBuiltin(array):
		return j.sameErasure(a.Arg(0), b.Arg(0))
	case a.Is(lang.Outside) && b.Is(lang.Outside):
		return className(a) == className(b)
	}
	return a.Form == b.Form && a.Symbol == b.Symbol && a.Name == b.Name
}

// converts says whether a value of one type can be passed for another, with
// boxing and unboxing if loose. Type arguments are not compared.
func (j *rules) converts(from, to *lang.Type, loose bool) lang.Verdict {
	if from.Is(lang.Union) {
		worst := lang.Yes
		for _, arm := range from.Args {
			worst = min(worst, j.converts(arm, to, loose))
		}
		return worst
	}
	if from.IsParameter() && to.IsParameter() && from.Symbol == to.Symbol {
		return lang.Yes
	}
	switch to = j.erased(to); {
	case from == nil || to == nil:
		return lang.Maybe
	case from.Is(lang.Nothing):
		return lang.VerdictOf(!isPrimitive(to))
	case from.Is(lang.Outside) && className(from) == "":
		if to.Is(lang.Named) && !to.Symbol.Unit.Prelude && to.Symbol.Unit.Package != "java.lang" {
			return lang.No
		}
		return lang.Maybe
	case isPrimitive(to):
		return lang.VerdictOf((loose || isPrimitive(from)) && widens(unboxed(j.erased(from)), to.Name))
	case isPrimitive(from) && loose:
		return j.isSubtype(j.standard(boxes[from.Name]), to)
	case isPrimitive(from):
		return lang.No
	}
	return j.isSubtype(from, to)
}

// rootInterfaces are those that the prelude names, which extend nothing.
var rootInterfaces = []string{"Serializable", "Cloneable", "Appendable", "Type", "AnnotatedElement"}

// isSubtype compares two reference types.
func (j *rules) isSubtype(from, to *lang.Type) lang.Verdict {
	switch {
	case isStandard(to, "Object"):
		return lang.Yes
	case from.IsBuiltin(array) && to.IsBuiltin(array):
		if isPrimitive(from.Arg(0)) || isPrimitive(to.Arg(0)) {
			return lang.VerdictOf(from.Arg(0).Equal(to.Arg(0)))
		}
		return j.converts(from.Arg(0), to.Arg(0), false)
	case from.IsBuiltin(array) || to.IsBuiltin(array):
		return lang.VerdictOf(className(to) == "Serializable" || className(to) == "Cloneable")
	}
	return j.descendsFrom(from, to)
}

// descendsFrom compares two classes or interfaces, of whose ancestors some may be unknown.
func (j *rules) descendsFrom(from, to *lang.Type) lang.Verdict {
	result := lang.No
	isFinal := isStandard(to, "String") || unboxed(to) != "" || isStandard(to, "Class")
	isForeign := to.Is(lang.Outside) || to.Is(lang.Named) && to.Symbol.Unit.Prelude
	for _, ancestor := range nominal.Lineage(j, from) {
		switch {
		case ancestor == nil:
			result = lang.Maybe
		case !ancestor.IsParameter() && j.sameErasure(ancestor, to):
			return lang.Yes
		case isFinal || !isForeign || slices.Contains(rootInterfaces, className(ancestor)):
		case ancestor.Is(lang.Outside), to.Is(lang.Outside) && isOpaque(ancestor) && ancestor.Symbol.Unit.Package != "java.lang" && ancestor.Symbol.Kind() != facts.Interface:
			result = lang.Maybe
		}
	}
	return result
}
