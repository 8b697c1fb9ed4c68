package code

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

// Marks in the text of a [Value].
const (
	// Gap stands for one of its holes.
	Gap = "\x00"
	// fixed stands for a constant or escaped part whose text is not known.
	fixed = "\x01"
)

// Value is what is known of an expression as a string.
type Value struct {
	Text string
	// Holes are the expressions in it that may hold anything.
	Holes []syntax.Node
}

// Constant reports whether nothing from outside the program's text can get into v unescaped.
func (v Value) Constant() bool { return len(v.Holes) == 0 }

// Built reports whether v joins text and something that is not constant.
func (v Value) Built() bool { return !v.Constant() && v.Text != Gap }

// Known returns the text of v, if all of it is known.
func (v Value) Known() (string, bool) { return v.Text, !strings.ContainsAny(v.Text, Gap+fixed) }

// orFixed drops the gap of a value that turned out to have no holes.
func (v Value) orFixed() Value {
	if v.Constant() {
		return Value{Text: fixed}
	}
	return v
}

func (v Value) plus(other Value) Value {
	return Value{v.Text + other.Text, slices.Concat(v.Holes, other.Holes)}
}

// worse returns the one of two possible values that is the greater risk.
func worse(a, b Value) Value {
	if b.Built() && !a.Built() || a.Constant() && (!b.Constant() || a.Text == "") {
		return b
	}
	return a
}

// Value works out n, following variables within their function.
func (f *File) Value(n syntax.Node) Value { return (&evaluation{File: f, steps: mostSteps}).of(n) }

// Strings returns those of which the value of n is made.
func (f *File) Strings(n syntax.Node) []syntax.Node {
	e := &evaluation{File: f, steps: mostSteps}
	e.of(n)
	return e.met
}

// Literal returns the text of n if it is written as a string without holes.
func (f *File) Literal(n syntax.Node) (string, bool) {
	if c := f.CallAt(n); c != nil && f.Is("convert", c) {
		return f.Literal(f.converted(c))
	}
	n = f.Bare(n)
	if role := f.Role(n); role != String && role != Word && role != Adjacent {
		return "", false
	}
	for part := range n.Parts() {
		if f.Role(part) == Hole {
			return "", false
		}
	}
	return f.Value(n).Known()
}

func (f *File) converted(c *Call) syntax.Node {
	if len(c.Args) == 0 {
		return c.Receiver
	}
	return c.Args[0]
}

// mostSteps bounds the work on one value.
const mostSteps = 400

type evaluation struct {
	*File
	steps int
	// met are the strings that it came across.
	met []syntax.Node
}

var (
	escaping     = lazy.Regexp(`(?i)(?:^|[^n])escape|sanitiz|(?:^|[^n])quote|purify|^encodeURI|^urlencode$|^basename$|^secure_filename$`)
	constantName = lazy.Regexp(`^_*[A-Z][A-Z0-9_]+$`)
	placeholder  = lazy.Regexp(`%%|\{\{|%(?:\((\w+)\))?[-+#0-9.*\[\]lz]*[a-zA-Z]|\{(\w*)[^{}]*\}`)
	opening      = lazy.Regexp("^[a-zA-Z$]{0,3}#*(?:\"\"\"|'''|[\"'`])")
)

func unknown(n syntax.Node) Value { return Value{Gap, []syntax.Node{n}} }

func (e *evaluation) of(n syntax.Node) Value {
	if n = e.Bare(n); !n.Exists() {
		return Value{}
	}
	if e.steps--; e.steps < 0 {
		return Value{Text: fixed}
	}
	switch e.Role(n) {
	case String:
		e.met = append(e.met, n)
		return e.quoted(n)
	case Word:
		return Value{Text: n.Text()}
	case Number, Boolean, Null, Function:
		return Value{Text: fixed}
	case Hole:
		if inner := e.Operand(n, 0); inner.Exists() {
			return e.of(inner)
		}
	case Field:
		return e.of(e.Operand(n, 1))
	case Adjacent:
		return e.joined(slices.Collect(n.Parts()), "")
	case Collection:
		return e.joined(slices.Collect(n.Parts()), " ")
	case Choice:
		return worse(e.of(e.Operand(n, 0)), e.of(e.Operand(n, 1)))
	case Binary:
		return e.operation(n)
	case Invocation:
		return e.result(e.calls[n])
	case Name, Member:
		return e.variable(n)
	}
	return unknown(n)
}

func (e *evaluation) joined(nodes []syntax.Node, separator string) (v Value) {
	for i, n := range nodes {
		if i > 0 {
			v.Text += separator
		}
		v = v.plus(e.of(n))
	}
	return v
}

func (e *evaluation) quoted(n syntax.Node) (v Value) {
	source := n.Bytes()
	open := string(opening().Find(source))
	at := len(open)
	end := max(at, len(source)-len(strings.TrimLeftFunc(open, func(r rune) bool { return !strings.ContainsRune("#\"'`", r) })))
	for part := range n.Parts() {
		if start := int(part.Start() - n.Start()); e.Role(part) == Hole && start >= at {
			v.Text += string(source[at:start])
			v, at = v.plus(e.of(part)), int(part.End()-n.Start())
		}
	}
	v.Text += string(source[at:max(at, end)])
	return v
}

func (e *evaluation) operation(n syntax.Node) Value {
	switch left, operator, right := Operation(n); operator {
	case "+", "/":
		return e.of(left).plus(e.of(right))
	case "%":
		return e.formatted(e.of(left), e.Items(right), n)
	case "||", "??", "or":
		return worse(e.of(left), e.of(right))
	case "&&", "and":
		return e.of(right)
	case "*":
		return e.of(left)
	}
	return Value{Text: fixed} // a number or a truth value
}

func (e *evaluation) result(c *Call) Value {
	if at, ok := e.formatOf(c); ok {
		return e.formatted(e.of(c.Args[at]), c.Args[at+1:], c.Node)
	}
	if at, ok := e.In("join_argument", c); ok && !e.Is("join", c) {
		return e.listed(c, c.Arg(at))
	}
	switch {
	case escaping().MatchString(c.Name), e.Is("harmless", c), doublesQuotes(c):
		return Value{Text: fixed}
	case e.Is("format_method", c):
		return e.formatted(e.of(c.Receiver), c.Args, c.Node)
	case e.Is("append", c):
		return e.of(c.Receiver).plus(e.joined(c.Args, ""))
	case e.Is("join", c):
		return e.joined(c.Args, "/")
	case e.Is("concatenate", c):
		return e.joined(c.Args, "")
	case e.Is("list", c), e.Is("longer_list", c):
		return e.joined(c.Args, " ")
	case e.Is("join_receiver", c):
		return e.listed(c, c.Receiver)
	case e.Is("convert", c):
		return e.of(e.converted(c))
	case e.Is("derive", c) && e.of(c.Receiver).plus(e.joined(c.Args, "")).Constant():
		return Value{Text: fixed}
	case e.Is("derive_function", c):
		return Value{Text: Gap, Holes: e.joined(c.Args, "").Holes}.orFixed()
	}
	return unknown(c.Node)
}

// doublesQuotes reports whether c escapes text as SQL does.
func doublesQuotes(c *Call) bool {
	return strings.HasPrefix(strings.ToLower(c.Name), "replace") && len(c.Args) > 1 && c.Args[len(c.Args)-1].Is(`"''"`)
}

// formatOf returns the position of the format, if c fills one.
func (f *File) formatOf(c *Call) (at int, ok bool) {
	if at, ok = f.In("format", c); !ok {
		at, ok = f.In("format_into", c)
	}
	return at, ok && at < len(c.Args)
}

// listed returns the value of a call that joins the items of a list.
func (e *evaluation) listed(c *Call, list syntax.Node) Value {
	v := e.of(list)
	if v.Text == Gap && len(v.Holes) == 1 && v.Holes[0] == e.Bare(list) {
		return unknown(c.Node)
	}
	return v
}

// formatted fills the placeholders of a format with args.
func (e *evaluation) formatted(format Value, args []syntax.Node, call syntax.Node) Value {
	v, next := Value{Holes: slices.Clone(format.Holes)}, 0
	if format.Text == fixed {
		return format.plus(e.joined(args, ""))
	}
	v.Text = placeholder().ReplaceAllStringFunc(format.Text, func(mark string) string {
		if mark == "%%" || mark == "{{" {
			return mark[:1]
		}
		groups := placeholder().FindStringSubmatch(mark)
		name, filling := groups[1]+groups[2], unknown(call)
		named := slices.IndexFunc(args, func(arg syntax.Node) bool { return e.Role(arg) == Field && e.NameOf(e.Operand(arg, 0)) == name })
		switch {
		case named >= 0:
			filling = e.of(args[named])
		case name != "" && name[0] > '9':
			filling = e.captured(name, call)
		case next < len(args):
			filling = e.of(args[next])
			next++
		}
		if mark[0] == '%' && !strings.Contains("svrq", mark[len(mark)-1:]) {
			return fixed // a number
		}
		v.Holes = append(v.Holes, filling.Holes...)
		return filling.Text
	})
	return v
}

// captured returns the value of a variable that a format names.
func (e *evaluation) captured(name string, call syntax.Node) Value {
	for _, w := range slices.Backward(e.writesOf(name)) {
		if w.node.End() <= call.Start() && Holds(e.Around(w.node, Block), call) {
			return e.written(w)
		}
	}
	if constantName().MatchString(name) {
		return Value{Text: fixed}
	}
	return unknown(call)
}

func (e *evaluation) variable(n syntax.Node) Value {
	own := Own(e.Meaning(n))
	writes, whole := e.reaching(n, own)
	v := Value{}
	switch {
	case whole:
	case own.Kind() == facts.Constant && !own.Has(facts.Local), own.Kind() == facts.Macro, own.Kind() == facts.Variant,
		constantName().MatchString(e.NameOf(n)) && !e.Has("variables_in_capitals") && !e.Lists("environment", e.Operand(n, 0).Text()) && !e.Matches("request", n.Bytes()),
		e.Lists("constant_names", n.Text()), e.Role(n) == Member && e.Lists("number_members", e.NameOf(n)), e.isNumeric(own):
		return Value{Text: fixed}
	default:
		v = unknown(n)
	}
	for _, w := range writes {
		switch {
		case w.isItem:
			v = v.plus(Value{Text: " "}).plus(e.written(w))
		case w.appends:
			v = v.plus(e.written(w))
		default:
			v = worse(v, e.written(w))
		}
	}
	return v
}

func (e *evaluation) written(w write) Value {
	if w.format >= 0 {
		args := e.calls[w.node].Args
		return e.formatted(e.of(args[w.format]), args[w.format+1:], w.node)
	}
	return e.of(w.value)
}
