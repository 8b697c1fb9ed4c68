package elixir

import (
	"strconv"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// attributeOf takes "@name arguments" apart. The word is "" for anything else.
func attributeOf(n syntax.Node) form {
	if n.Kind() != "unary_operator" || !n.Child("operator").Is("@") {
		return form{}
	}
	return formOf(n.Child("operand"))
}

// isAttached reports whether n is an attribute that speaks of the definition after it.
func isAttached(n syntax.Node) bool {
	switch attributeOf(n).word {
	case "doc", "typedoc", "spec", "impl", "deprecated", "tag":
		return true
	}
	return false
}

func docOf(n syntax.Node) string {
	var text []byte
	for part := range n.Parts() {
		if part.Kind() == "quoted_content" {
			text = append(text, part.Bytes()...)
		}
	}
	return facts.DocText(text)
}

// list puts d in the outline, with the attributes above it if it is a function or a type.
func (x *extractor) list(d *facts.Draft, n syntax.Node, headerEnd uint32) *facts.Symbol {
	attached := func(above syntax.Node) bool {
		// A @spec belongs to the function of its name, wherever that stands.
		f := attributeOf(above)
		return isAttached(above) && d.Space&(attributes|modules) == 0 && (f.word != "spec" || headOf(f.arg(0)).word == d.Name)
	}
	whole, doc := x.Documented(n, attached)
	for above := n.Previous(); above.Exists() && above.Start() >= whole.Start; above = above.Previous() {
		switch f := attributeOf(above); {
		case f.word == "impl" && !f.arg(0).Is("false"):
			d.Flags |= implements
		case (f.word == "doc" || f.word == "typedoc") && f.arg(0).Kind() != "keywords":
			doc = docOf(f.arg(0))
		}
	}
	s := x.List(d, whole)
	s.Signature, s.Doc = x.Signature(n.Start(), headerEnd), doc
	return s
}

// headOf returns the name and parameters in the head of a function, spec or type.
func headOf(n syntax.Node) form {
	for _, operator := range []string{"when", "::"} {
		if n.Kind() == "binary_operator" && n.Child("operator").Is(operator) {
			n = n.Child("left")
		}
	}
	switch n.Kind() {
	case "identifier":
		return form{Node: n, word: n.Text()}
	case "binary_operator":
		return form{Node: n.Child("operator"), word: n.Child("operator").Text(), args: []syntax.Node{n.Child("left"), n.Child("right")}}
	}
	return formOf(n)
}

func isDefault(n syntax.Node) bool {
	return n.Kind() == "binary_operator" && n.Child("operator").Is(`\\`)
}

func isSpliced(n syntax.Node) bool { return n.Child("target").Is("unquote_splicing") }

// declareHead binds a name in the module, with a nameless parameter for each argument.
func (x *extractor) declareHead(kind facts.Kind, head form, space facts.Space) *facts.Draft {
	d := x.DeclareAs(kind, head.word, facts.Span{Start: head.Start(), End: head.Start() + uint32(len(head.word))})
	if d.Space = space; x.module != nil {
		d.Scope, d.Parent, d.Owner = x.module.Inner, x.module.ID, x.Refer(x.module.Draft)
	}
	x.Enter(d, facts.FunctionBody)
	for _, arg := range head.args {
		if parameter := x.DeclareAs(facts.Parameter, "", facts.Span{}); isDefault(arg) {
			parameter.Flags = facts.Optional
		} else if isSpliced(arg) {
			parameter.Flags = facts.Variadic
		}
	}
	x.Pop()
	return d
}

func arityOf(n syntax.Node) int {
	arity, _ := strconv.Atoi(n.Text()) // 0 will do for what is no number
	return min(max(arity, 0), maxArity)
}

func (x *extractor) function(f form) {
	kind, head := facts.Function, headOf(f.arg(0))
	if strings.HasPrefix(f.word, "defmacro") || strings.HasPrefix(f.word, "defguard") {
		kind = facts.Macro
	}
	if head.word == "" {
		x.expression(head.Child("target"))
	}
	d := x.declareHead(kind, head, functions)
	switch {
	case strings.HasSuffix(f.word, "p"):
		d.Flags = facts.Private
	case x.module.Kind == facts.Interface:
		d.Flags = facts.Exported | facts.Abstract
	default:
		d.Flags = facts.Exported | x.module.Flags&implements
	}
	whole, outer := x.listClause(d, f, len(head.args)), x.Scope
	x.Enter(whole, facts.FunctionBody)
	x.patterns(head.args, f.Start())
	if guarded := f.arg(0); guarded.Child("operator").Is("when") {
		x.expression(guarded.Child("right"))
	}
	if f.word == "defdelegate" {
		x.delegate(f, head)
	} else {
		x.body(f)
	}
	x.Scope = outer
}

// listClause lists a clause, or adds it to the function before it. It returns that function.
func (x *extractor) listClause(d *facts.Draft, f form, arity int) *facts.Draft {
	m, above := x.module, f.Previous()
	for above.IsExtra() || isAttached(above) {
		above = above.Previous()
	}
	continues := above.Exists() && above == m.lastClause && m.last.Name == d.Name && m.lastArity == arity
	if m.lastClause = f.Node; continues {
		s := m.last.Listed
		s.Range.End, s.Body = f.End(), facts.Span{}
		s.Metrics.Cyclomatic++
		return m.last
	}
	s := x.list(d, f.Node, f.arg(0).End())
	if s.Overload, s.Body = "/"+strconv.Itoa(arity), x.bodyOf(f); f.block().Exists() || f.option("do").Exists() {
		s.Metrics.Cyclomatic = 1
	}
	m.last, m.lastArity = d, arity
	return d
}

func (x *extractor) body(f form) {
	for _, arg := range f.args[min(1, len(f.args)):] {
		x.expression(arg)
	}
	x.expression(f.block())
}

// delegate reads the function that is passed on to, which has the same name unless "as" gives one.
func (x *extractor) delegate(f, head form) {
	module, name, at := x.expression(f.option("to")), head.word, head.Start()
	if as := f.option("as"); as.Kind() == "atom" {
		name, at = as.Text()[1:], as.Start()+1
	}
	if name != "" {
		x.withArity(x.MemberAt(module, name, at, facts.AsCall, functions), len(head.args))
	}
}

// test lists an ExUnit test or group by its description.
func (x *extractor) test(f form) {
	kind, flags := facts.Function, facts.Test
	if f.word == "describe" {
		kind, flags = facts.Namespace, 0
	}
	title := strings.Join(strings.Fields(strings.Trim(f.arg(0).Text(), `"`)), " ")
	d := x.DeclareAs(kind, f.word+" "+title, facts.Span{Start: f.Start(), End: f.Start()})
	d.Flags, d.Space = flags, guessed
	x.list(d, f.Node, f.arg(0).End()).Body = x.bodyOf(f)
	x.expression(f.arg(0))
	x.Enter(d, facts.FunctionBody)
	x.patterns(f.args[1:], f.Start())
	x.expression(f.block())
	x.Pop()
}

func (x *extractor) structFields(f form) {
	declare := func(name string, at uint32, n syntax.Node) {
		d := x.DeclareAs(facts.Field, name, facts.Span{Start: at, End: at + uint32(len(name))})
		d.Space, d.Flags, d.Scope, d.Owner = fields, facts.Exported, x.module.Inner, x.Refer(x.module.Draft)
		x.List(d, facts.SpanOf(n)).Signature = x.FirstLine(n.Start(), n.End())
	}
	f.ChildOfKind("arguments").Walk(func(n syntax.Node) bool {
		switch kind := n.Kind(); {
		case kind == "atom":
			declare(n.Text()[1:], n.Start()+1, n)
		case kind == "pair" && keyOf(n) != "":
			declare(keyOf(n), n.Start(), n)
			x.expression(n.Child("value"))
		case kind == "arguments" || kind == "list" || kind == "keywords":
			return true
		case n.IsNamed():
			x.expression(n)
		}
		return false
	})
}

// reservedAttributes are read by the compiler or by ExUnit.
const reservedAttributes = `after_compile after_verify before_compile deprecated derive describetag doc enforce_keys external_resource
	fallback_to_any file impl moduledoc moduletag on_definition shortdoc tag typedoc vsn`

func (x *extractor) attribute(n syntax.Node) facts.ExprID {
	f, operand := attributeOf(n), n.Child("operand")
	switch {
	case operand.Kind() == "identifier" && operand.Start() == n.Start()+1:
		return x.Name(n, facts.AsValue, attributes)
	case f.word == "" || x.module == nil:
		return x.parts(n)
	}
	switch f.word {
	case "spec", "type", "typep", "opaque", "callback", "macrocallback":
		x.typespec(n, f)
	case "doc", "moduledoc":
		x.expression(f.arg(0))
		x.examples(f.arg(0))
	case "behaviour":
		x.module.Bases = append(x.module.Bases, x.AsBase(x.expression(f.arg(0))))
	case "compile", "dialyzer":
		x.nameList(operand, x.ownModule(), facts.AsValue, functions)
	case "optional_callbacks":
		x.nameList(operand, x.ownModule(), facts.AsValue, fields)
	default:
		value := x.expression(f.arg(0))
		if !lang.Among(f.word, reservedAttributes) {
			d := x.DeclareAs(facts.Constant, "@"+f.word, facts.Span{Start: n.Start(), End: f.Child("target").End()})
			d.Space, d.Scope, d.Value = attributes, x.module.Inner, value
			s := x.list(d, n, n.End())
			s.Signature, s.Body = x.FirstLine(n.Start(), n.End()), facts.SpanOf(f.arg(0))
		}
	}
	return 0
}

func (x *extractor) typespec(n syntax.Node, f form) {
	head := headOf(f.arg(0))
	var d *facts.Draft
	switch f.word {
	case "spec":
		d = x.declareHead(facts.Function, head, functions)
		d.Flags = facts.Forward
	case "callback", "macrocallback":
		d = x.declareHead(facts.Function, head, fields)
		d.Flags = facts.Exported | facts.Abstract
	default:
		if d = x.declareHead(facts.Type, head, types); f.word != "typep" {
			d.Flags = facts.Exported
		}
	}
	outer := x.Scope
	if f.word != "spec" {
		x.list(d, n, n.End()).Overload = "/" + strconv.Itoa(len(head.args))
	}
	x.Scope, x.inType = d.Inner, true
	for _, arg := range head.args {
		x.expression(arg)
	}
	for rest := f.arg(0); rest.Kind() == "binary_operator" && rest.Child("operator") != head.Node; rest = rest.Child("left") {
		x.expression(rest.Child("right"))
	}
	x.Scope, x.inType = outer, false
}
