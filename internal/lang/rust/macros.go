package rust

import (
	"bytes"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/rust/macroparse"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

// maxMacroDepth bounds the calls within calls that are parsed, each anew.
const maxMacroDepth = 24

var (
	// expressionMacros take expressions, so that even a bare name is a value.
	expressionMacros = lang.SetOf(`addr_of addr_of_mut anyhow assert assert_eq assert_ne bail dbg debug_assert debug_assert_eq debug_assert_ne
		ensure eprint eprintln format format_args format_err panic pin print println ready todo r#try try unimplemented unreachable vec write writeln`)

	matchingMacros = lang.SetOf("matches assert_matches debug_assert_matches")
	// quotingMacros do not run their arguments where they stand.
	quotingMacros    = lang.SetOf("quote quote_spanned parse_quote parse_quote_spanned stringify")
	divergingMacros  = lang.SetOf("bail panic todo unimplemented unreachable")
	namelessMacros   = lang.SetOf("cfg env option_env")
	stringlessMacros = lang.SetOf("concat include include_bytes include_str vec json matches")
)

// wordFragment matches a name in a macro's pattern, unless it binds a whole
// expression, type or the like.
var wordFragment = lazy.Regexp(`:\s*(ident|tt|meta|pat|pat_param)\b|(^|[^$\w:\s])\s*[A-Za-z_]`)

func (x *extractor) macroDefinition(n syntax.Node) {
	d := x.declare(facts.Macro, facts.Macros, n, syntax.Node{})
	name := n.Child("name")
	d.Listed.Signature, d.Listed.Body = x.Signature(n.Start(), name.End()), facts.Span{Start: name.Next().Start(), End: n.End()}
	if x.macroDepth == maxMacroDepth {
		return
	}
	x.macroDepth++
	inTemplate, running, breaks := x.inTemplate, x.running, x.breaks
	x.inTemplate, x.running = true, new(facts.Draft)
	for rule := range n.Parts() {
		if rule.Kind() == "macro_rule" {
			if wordFragment().Match(rule.Child("left").Bytes()) {
				d.Flags |= takesWords
			}
			x.Enter(d, facts.Block)
			x.statements(x.macros.Parse(rule.Child("right"), macroparse.Template))
			x.Pop()
		}
	}
	x.inTemplate, x.running, x.breaks = inTemplate, running, breaks
	x.macroDepth--
}

// macro reads a call of one, and returns its value where that is well known.
func (x *extractor) macro(n syntax.Node) facts.ExprID {
	callee := x.path(n.Child("macro"), facts.AsCall, facts.Macros)
	x.Call(callee)
	name, tokens := x.NameOf(callee), n.ChildOfKind("token_tree")
	form := macroparse.Anything
	switch {
	case namelessMacros[name]:
		return 0
	case quotingMacros[name], x.macroDepth >= maxMacroDepth:
		form = macroparse.Tokens
	case expressionMacros[name]:
		form = macroparse.Expressions
	case matchingMacros[name]:
		form = macroparse.Match
	case name == "cfg_if":
		form = macroparse.Branches
	}
	x.macroDepth++
	x.threadLocal = name == "thread_local"
	values := x.macroArguments(callee, x.macros.Parse(tokens, form), form)
	x.threadLocal = false
	x.macroDepth--
	return x.macroValue(name, values, name == "vec" && x.macros.Repeats(tokens))
}

func (x *extractor) macroArguments(macro facts.ExprID, arguments syntax.Node, form macroparse.Form) (values []facts.ExprID) {
	name := x.NameOf(macro)
	switch arguments.Kind() {
	case "declaration_list":
		x.statements(arguments)
		return nil
	case "block":
		return []facts.ExprID{x.expression(arguments)}
	}
	var named []string
	for n := range arguments.Parts() {
		if n.Kind() == "named_argument" {
			named = append(named, n.Child("name").Text())
		}
	}
	for n := range arguments.Parts() {
		switch kind := n.Kind(); {
		case kind == "named_argument":
			if form != macroparse.Expressions {
				x.Name(n.Child("name"), facts.AsValue, anywhere)
			}
			x.expression(n.Child("value"))
		case kind == "match_pattern":
			x.Push(facts.Block)
			x.guardedPattern(n, x.items(values, true))
			x.Pop()
		case kind == "identifier" && form == macroparse.Anything && !n.Is("Self"):
			x.Expect(x.Name(n, facts.AsValue, anywhere), macro) // its rules may say what the name is
		case kind == "scoped_identifier" && form == macroparse.Anything:
			x.path(n, qualifierRole(n, facts.AsValue), inPaths)
		case kind == "type":
			x.typ(n.Part(0))
		default:
			if (kind == "string_literal" || kind == "raw_string_literal") && !stringlessMacros[name] && len(values) >= formatPosition(name) {
				x.captures(n, named, form == macroparse.Expressions)
			}
			values = append(values, x.expression(n))
		}
	}
	return values
}

// formatPosition returns how many arguments come before a macro's format string.
func formatPosition(macro string) int {
	switch macro {
	case "assert_eq", "assert_ne", "debug_assert_eq", "debug_assert_ne":
		return 2
	case "assert", "debug_assert", "ensure", "write", "writeln":
		return 1
	}
	return 0
}

// captures adds the names that a format string takes from its scope, as in
// "{name:width$}". Unless isFormat, the string may be plain text.
func (x *extractor) captures(literal syntax.Node, named []string, isFormat bool) {
	text, space := literal.Bytes(), facts.Values
	if !isFormat {
		space = mayCapture
	}
	for at := 0; at < len(text); at++ {
		if text[at] != '{' {
			continue
		}
		length := bytes.IndexAny(text[at+1:], "{}")
		if length < 0 || text[at+1+length] == '{' || at > 1 && string(text[at-2:at]) == `\u` {
			if length == 0 {
				at++ // "{{" stands for a brace
			}
			continue
		}
		inner := text[at+1 : at+2+length]
		for _, span := range word().FindAllIndex(inner, -1) {
			name, after := string(inner[span[0]:span[1]]), inner[span[1]]
			if name[0] == '0' && after == '$' { // the flag that pads with zeros
				name, span[0] = name[1:], span[0]+1
			}
			if name != "" && name[0] > '9' && !slices.Contains(named, name) && (after == '$' || span[0] == 0 && (after == '}' || after == ':')) {
				x.NameAt(name, literal.Start()+uint32(at+1+span[0]), facts.AsValue, space)
			}
		}
	}
}

func (x *extractor) macroValue(name string, values []facts.ExprID, repeats bool) facts.ExprID {
	first := x.items(values[:min(1, len(values))], true)
	switch {
	case divergingMacros[name]:
		return x.Literal(never)
	case matchingMacros[name]:
		return x.Literal("bool")
	}
	switch name {
	case "vec":
		return x.Literal(standard+"Vec", x.items(values, repeats))
	case "format":
		return x.Literal(standard + "String")
	case "write", "writeln":
		return x.Literal(standard+"Result", x.Instance(x.tuple()), 0)
	case "concat", "stringify", "include_str":
		return x.Literal(shared, x.Literal("str"))
	case "include_bytes":
		return x.Literal(shared, x.Literal(array, x.Literal("u8")))
	case "dbg":
		return first
	case "pin":
		return x.Literal(standard+"Pin", x.Literal(exclusive, first))
	case "try", "r#try":
		return x.Literal(tried, first)
	case "ready":
		return x.Operator(readied, first)
	}
	return 0
}

// looseToken reads a name in macro arguments that are not known to be Rust.
func (x *extractor) looseToken(n syntax.Node) {
	switch n.Kind() {
	case "loose_member":
		x.Member(0, n, facts.AsValue, methods|fields)
	case "loose_path":
		x.Member(0, n, facts.AsValue, inPaths)
	default:
		x.Name(n, facts.AsValue, anywhere)
	}
}
