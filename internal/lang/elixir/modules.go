package elixir

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang/scripting"
	"tenon/internal/syntax"
)

type extractor struct {
	*facts.Builder
	context
	// around holds the contexts that the open quotes stand in, which "unquote" returns to.
	around []quote
}

type context struct {
	module *module
	// inType reports that names are those of types.
	inType bool
	// isUnsure reports that a variable may be one that is not in scope yet.
	isUnsure bool
}

type quote struct {
	context
	scope facts.ScopeID
}

type module struct {
	*facts.Draft
	fullName string
	// last is the function that a further clause may belong to, if it follows lastClause.
	last       *facts.Draft
	lastArity  int
	lastClause syntax.Node
}

func extract(b *facts.Builder, root syntax.Node) {
	x := &extractor{Builder: b}
	x.parts(root)
}

// form is a call taken apart.
type form struct {
	syntax.Node
	word string
	args []syntax.Node
}

func formOf(n syntax.Node) form {
	f := form{Node: n, args: slices.Collect(n.ChildOfKind("arguments").Parts())}
	if target := n.Child("target"); target.Kind() == "identifier" {
		f.word = target.Text()
	}
	return f
}

func (f form) arg(i int) syntax.Node {
	if 0 <= i && i < len(f.args) {
		return f.args[i]
	}
	return syntax.Node{}
}

// option returns the value that the call's trailing keywords give a key.
func (f form) option(key string) syntax.Node {
	last := f.arg(len(f.args) - 1)
	if last.Kind() == "list" {
		last = last.Part(0)
	}
	for pair := range last.Parts() {
		if last.Kind() == "keywords" && keyOf(pair) == key {
			return pair.Child("value")
		}
	}
	return syntax.Node{}
}

func (f form) block() syntax.Node { return f.ChildOfKind("do_block") }

// keyOf returns the key of a pair, which starts where the pair does, or "" if it is quoted.
func keyOf(pair syntax.Node) string {
	if key := pair.Child("key"); key.Kind() == "keyword" {
		return strings.TrimSuffix(strings.TrimSpace(key.Text()), ":")
	}
	return ""
}

// lastPart returns the last name of a dotted alias, and where it stands.
func lastPart(n syntax.Node) (string, facts.Span) {
	text := n.Text()
	name := strings.TrimSpace(text[strings.LastIndexByte(text, '.')+1:])
	return name, facts.Span{Start: n.End() - uint32(len(name)), End: n.End()}
}

func isAlias(n syntax.Node) bool {
	return n.Kind() == "alias" || n.Kind() == "dot" && n.Child("right").Kind() == "alias"
}

// alias reads a module's name after the module base, or with isRooted, from its start.
// The last part is the use.
func (x *extractor) alias(base facts.ExprID, n syntax.Node, isRooted bool) facts.ExprID {
	at, parts := n.Start(), strings.Split(n.Text(), ".")
	for i, part := range parts {
		name, role, space := strings.TrimSpace(part), facts.Hidden, aliases
		start := at + uint32(strings.Index(part, name))
		if at += uint32(len(part)) + 1; name == "" {
			return 0
		}
		if i == len(parts)-1 {
			role = facts.AsType
		}
		if i > 0 || !isRooted {
			base = x.MemberAt(base, name, start, role, space)
			continue
		}
		if base = x.NameAt(name, start, role, space); role == facts.Hidden {
			x.NameAt(name, start, facts.AsType, space|guessed)
		}
	}
	return base
}

func (x *extractor) moduleDefinition(kind facts.Kind, f form) {
	written := f.arg(0)
	if !isAlias(written) {
		x.expression(written)
		x.moduleBody(x.DeclareAs(kind, "", facts.Span{Start: f.Start()}), "", f)
		return
	}
	name, at := lastPart(written)
	path := strings.TrimPrefix(written.Text(), "__MODULE__.")
	fullName, isNested := strings.CutPrefix(path, "Elixir.")
	if isNested = !isNested && x.module != nil; isNested {
		fullName = x.module.fullName + "." + path
	}
	if first, _, _ := strings.Cut(path, "."); isNested && written.Kind() == "alias" {
		d := x.DeclareAs(facts.Import, first, facts.Span{})
		d.Space, d.Visible, d.Value = aliases, f.Start(), x.Module(x.module.fullName+"."+first, f.Start())
	}
	d := x.DeclareAs(kind, name, at)
	x.listModule(d, f).Qualifier = strings.TrimSuffix(strings.TrimSuffix(path, name), ".")
	x.moduleBody(d, fullName, f)
}

// implementation declares the module that "defimpl" makes, under the name that it gets.
func (x *extractor) implementation(f form) {
	protocol, subject := x.AsBase(x.expression(f.arg(0))), f.option("for")
	x.expression(subject)
	if subject.Kind() == "list" {
		subject = subject.Part(0)
	}
	name, _ := lastPart(subject)
	if !isAlias(subject) {
		name = "impl"
	}
	d := x.DeclareAs(facts.Module, name, facts.Span{Start: f.Start(), End: f.Start()})
	if d.Flags, d.Bases = implements, []facts.ExprID{protocol}; isAlias(f.arg(0)) {
		x.listModule(d, f).Qualifier = f.arg(0).Text()
	}
	x.moduleBody(d, f.arg(0).Text()+"."+subject.Text(), f)
}

func (x *extractor) listModule(d *facts.Draft, f form) *facts.Symbol {
	s := x.list(d, f.Node, f.ChildOfKind("arguments").End())
	s.Body = x.bodyOf(f)
	for statement := range f.block().Parts() {
		if attribute := attributeOf(statement); attribute.word == "moduledoc" {
			s.Doc = docOf(attribute.arg(0))
		}
	}
	return s
}

// moduleBody reads the body of d, whose Value becomes its full name.
func (x *extractor) moduleBody(d *facts.Draft, fullName string, f form) {
	outer := x.context
	d.Space, d.Value = modules, x.Module(fullName, f.Start())
	d.Flags |= facts.Exported
	x.Enter(d, facts.Block)
	x.context = context{module: &module{Draft: d, fullName: fullName}}
	x.parts(f.block())
	x.expression(f.option("do"))
	x.Pop()
	x.context = outer
}

func (x *extractor) bodyOf(f form) facts.Span {
	if block := f.block(); block.Exists() {
		return scripting.Between(x.Builder, block.FirstChild().End(), block)
	}
	return facts.SpanOf(f.option("do"))
}

// quote reads code for some other module, where the functions that it defines end up.
func (x *extractor) quote(f form) {
	if len(x.around) == 0 {
		x.noteShared(f.Node)
	}
	for _, arg := range f.args {
		for pair := range arg.Parts() {
			if keyOf(pair) != "do" {
				x.expression(pair)
			}
		}
	}
	x.around = append(x.around, quote{x.context, x.Scope})
	d := x.DeclareAs(facts.Module, "", facts.Span{Start: f.Start()})
	d.Flags = quoted
	x.Enter(d, facts.Block)
	x.context = context{module: &module{Draft: d}}
	for pair := range f.option("bind_quoted").Part(0).Parts() {
		x.bind(keyOf(pair), pair.Start(), pair.End(), 0)
	}
	x.parts(f.block())
	x.expression(f.option("do"))
	x.Pop()
	x.context, x.around = x.around[len(x.around)-1].context, x.around[:len(x.around)-1]
}

func (x *extractor) unquote(f form) {
	inner, around := quote{x.context, x.Scope}, x.around
	x.inType = false
	if last := len(around) - 1; last >= 0 && !x.bindsQuoted(f) {
		x.context, x.Scope, x.around = around[last].context, around[last].scope, slices.Clip(around[:last])
	}
	x.expression(f.arg(0))
	x.context, x.Scope, x.around = inner.context, inner.scope, around
}

// bindsQuoted reports whether the quote around f leaves "unquote" to the code that it makes.
func (x *extractor) bindsQuoted(f form) bool {
	for n := f.Parent(); n.Exists(); n = n.Parent() {
		if n.Child("target").Is("quote") {
			return formOf(n).option("bind_quoted").Exists() || formOf(n).option("unquote").Is("false")
		}
	}
	return false
}

// directive reads "alias", "import", "require" or "use".
func (x *extractor) directive(f form) {
	first := f.arg(0)
	if group := first.Child("right"); group.Kind() == "tuple" {
		base := x.expression(first.Child("left"))
		x.Expr(base).Role = facts.Hidden // it is only the start of their names
		if left := first.Child("left"); left.Kind() == "alias" && !strings.Contains(left.Text(), ".") {
			x.Name(left, facts.AsType, aliases|guessed)
		}
		for item := range group.Parts() {
			x.directed(f, item, x.alias(base, item, false), first.Child("left").Text()+"."+item.Text())
		}
		return
	}
	x.directed(f, first, x.expression(first), first.Text())
	if f.word == "use" {
		for _, arg := range f.args[min(1, len(f.args)):] {
			x.expression(arg)
		}
	}
}

func (x *extractor) directed(f form, item syntax.Node, module facts.ExprID, specifier string) {
	if use := x.Expr(module); use.IsUse() {
		use.Role = facts.AsImport
	}
	name, at := "", facts.Span{}
	switch as := f.option("as"); {
	case f.word == "import" || f.word == "use":
		name = f.word + " "
	case as.Kind() == "alias":
		name, at = lastPart(as)
	case f.word == "alias" && isAlias(item):
		name, at = lastPart(item)
	case f.word == "alias" && item.Is("__MODULE__") && x.module != nil:
		name = x.module.Name
	}
	d := x.DeclareAs(facts.Import, name, at)
	if d.Space, d.Visible, d.Value = aliases, f.End(), module; f.word == "import" {
		d.Marks = x.filters(f, module)
	}
	x.Imported(d, specifier, f.Node, item)
}

// filters returns the lists of what an import takes or leaves out.
func (x *extractor) filters(f form, module facts.ExprID) (marks []facts.ExprID) {
	for _, word := range []string{only, except} {
		if list := f.option(word); list.Kind() == "list" {
			marks = append(marks, x.Operator(word, 0, x.nameList(list, module, facts.AsImport, functions)...))
		} else {
			x.expression(list)
		}
	}
	return marks
}

// nameList reads keywords such as "[add: 2]" as uses of a module's functions or callbacks, and
// returns a call of each.
func (x *extractor) nameList(n syntax.Node, module facts.ExprID, role facts.Role, space facts.Space) (calls []facts.ExprID) {
	n.Walk(func(n syntax.Node) bool {
		if key := keyOf(n); key != "" && n.Child("value").Kind() == "integer" {
			calls = append(calls, x.withArity(x.MemberAt(module, key, n.Start(), role, space), arityOf(n.Child("value"))))
		}
		return true
	})
	return calls
}
