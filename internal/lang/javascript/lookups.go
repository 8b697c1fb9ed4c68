package javascript

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/scripting"
	"tenon/internal/syntax"
)

// This file finds where a name is looked up or kept as data, so that a rename can say so.

// forInKeys is the note for an object whose keys "for … in" goes through.
const forInKeys = "for in"

func (x *extractor) noteKeys(object facts.ExprID) {
	scripting.NoteOperand(x.Builder, forInKeys, object)
}

// noteLookup records object[index], unless the index is plainly a position.
func (x *extractor) noteLookup(object facts.ExprID, index syntax.Node) {
	if kind := index.Kind(); kind == "number" || kind == "update_expression" || index.Is("i") || index.Child("object").Is("Symbol") {
		return
	}
	start, end := endsOf(lastDeclared(index))
	scripting.NoteLookup(x.Builder, object, start, end)
}

// maxLookBack is how many statements above a lookup may have put its name together.
const maxLookBack = 8

// lastDeclared returns what the statements just above declared the variable n as, or else n.
func lastDeclared(n syntax.Node) syntax.Node {
	left := maxLookBack
	for around := n; n.Kind() == "identifier" && around.Exists() && !isFunction(around); around = around.Parent() {
		for above := around.Previous(); above.Exists() && left > 0 && around.Parent().Kind() == "statement_block"; above, left = above.Previous(), left-1 {
			if declarator := above.Part(0); declarator.Kind() == "variable_declarator" && declarator.Child("name").Is(n.Text()) {
				return declarator.Child("value")
			}
		}
	}
	return n
}

// endsOf returns the text that a computed string is known to start and end with.
func endsOf(n syntax.Node) (start, end string) {
	if n.Kind() == "as_expression" {
		n = n.Part(0)
	}
	n = unparenthesized(n)
	first, last := n.Part(0), n.LastChild().Previous()
	if n.Child("operator").Is("+") {
		first = n
		for first.Child("operator").Is("+") {
			first = first.Child("left")
		}
		first, last = first.Part(0), n.Child("right").Part(0)
	}
	if first.Kind() == "string_fragment" {
		start = first.Text()
	}
	if last.Kind() == "string_fragment" {
		end = last.Text()
	}
	return start, end
}

// lookedUp says, as [lang.Naming.Fixed] does, where code may reach s without spelling its name.
func lookedUp(r lang.Resolver, s lang.Symbol) string {
	if !s.IsMember() && !s.Has(facts.Exported) || s.Name()[0] == '#' {
		return ""
	}
	if why := scripting.ComposedOn(r, s); why != "" || !s.Parent().Has(objectLiteral) {
		return why
	}
	units := scripting.Near(r, s)
	if file := scripting.Indexing(r, s, units); file != "" {
		return "may be one of the keys that " + file + " looks up at run time"
	}
	if call := handedTo(r, s, units, func(call lang.Site) bool { return runsLibrary(r, call) }); call.ID != 0 {
		return "its object goes to " + calleeName(call) + " in " + call.Unit.Path + ", which may read it by name"
	}
	return ""
}

func calleeName(call lang.Site) string {
	if name := call.X().Name(); scripting.IsWord(name) {
		return name
	}
	return "a library"
}

// runsLibrary reports whether a call runs code from outside the workspace, other than to log.
func runsLibrary(r lang.Resolver, call lang.Site) bool {
	callee := call.X()
	m := r.Eval(callee)
	if callee.Name() == "from" && callee.X().Name() == "Array" || callee.Name() == "assign" && callee.X().Name() == "Object" {
		return true // the stubs of these do not say that keys matter
	}
	return callee.X().Name() != "console" && len(m.Symbols) == 0 && (m.Type.Is(lang.Outside) || m.Via.Exists() || isOfUnresolvedImport(r, callee.X()) || isBuiltinMethod(r, callee))
}

func isOfUnresolvedImport(r lang.Resolver, receiver lang.Site) bool {
	m := r.Eval(receiver)
	return m.Via.Exists() && !m.Found()
}

func isBuiltinMethod(r lang.Resolver, callee lang.Site) bool {
	return callee.Op() == facts.OpMember && r.Eval(callee.X()).Type.Is(lang.Builtin) && !r.Eval(callee).IsUnknown()
}

// handedTo returns a call in units that fits, and one of whose arguments holds the member s.
func handedTo(r lang.Resolver, s lang.Symbol, units []*lang.Unit, fits func(lang.Site) bool) lang.Site {
	takes := func(call lang.Site) bool {
		return len(call.Args()) > 0 && fits(call) && slices.ContainsFunc(call.Args(), func(arg lang.Site) bool { return holds(r, r.Eval(arg).Type, s, maxHolding) })
	}
	for _, u := range units {
		if call := u.FirstCall(takes); call.ID != 0 {
			return call
		}
	}
	return lang.Site{}
}

// maxHolding is how deep in literals and lists an object is looked for.
const maxHolding = 3

func holds(r lang.Resolver, t *lang.Type, s lang.Symbol, depth int) bool {
	return scripting.Has(r, t, s) || depth > 0 && slices.ContainsFunc(t.Arms(), func(arm *lang.Type) bool {
		if !arm.Is(lang.Named) && !arm.Is(lang.Builtin) {
			return false
		}
		return slices.ContainsFunc(arm.Args, func(item *lang.Type) bool { return holds(r, item, s, depth-1) }) || arm.Symbol.Has(objectLiteral) &&
			slices.ContainsFunc(arm.Symbol.Children(facts.Field), func(field lang.Symbol) bool { return holds(r, r.Mean(field).Type, s, depth-1) })
	})
}

func exposure(r lang.Resolver, s lang.Symbol) string {
	if !s.IsMember() || s.Name()[0] == '#' {
		return ""
	}
	units := scripting.Near(r, s)
	if file := scripting.Indexing(r, s, units); file != "" {
		return "may be one of those that " + file + " looks up at run time"
	}
	if s.Kind().IsCallable() && !s.Parent().Has(objectLiteral) {
		return ""
	}
	takesKeys := func(call lang.Site) bool {
		return lang.Among(call.X().Name(), "stringify keys entries json send post put patch postMessage URLSearchParams")
	}
	if call := handedTo(r, s, units, takesKeys); call.ID != 0 {
		return "is also a key of what " + call.Unit.Path + " gives to " + calleeName(call)
	}
	for _, u := range units {
		if slices.ContainsFunc(scripting.Operands(u, forInKeys), func(object lang.Site) bool { return scripting.Has(r, r.Eval(object).Type, s) }) {
			return "is also one of the keys that " + u.Path + " goes through"
		}
	}
	return ""
}

// namedInText reports whether a string is a member's name in backticks, or is code for eval.
func namedInText(s lang.Symbol, p lang.Passage) bool {
	literal := p.Node.Parent()
	if p.Node.Kind() != "string_fragment" {
		return false
	}
	return s.IsMember() && literal.Is("`"+s.Name()+"`") || p.Path == s.Unit.Path && literal.Parent().Parent().Child("function").Is("eval")
}
