package python

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// isTypingForm reports whether n is a type such as Optional["T"], even where
// a value could stand.
func isTypingForm(n syntax.Node) bool {
	if n.Kind() != "subscript" {
		return false
	}
	switch string(lastName(n.FirstChild()).Bytes()) {
	case "Union", "Optional", "Callable", "Literal", "Annotated", "Type", "List", "Dict", "Set", "Tuple", "Sequence", "Mapping", "Iterable", "Iterator":
		return true
	}
	switch string(n.FirstChild().Bytes()) {
	case "list", "dict", "set", "tuple":
		return isClassName(n.Child("subscript").Bytes()) && !isConstantName(n.Child("subscript").Text())
	}
	return false
}

// annotation reads a type.
func (x *extractor) annotation(n syntax.Node) facts.ExprID {
	switch n.Kind() {
	case "type", "parenthesized_expression", "union_type", "splat_type":
		return x.Either(x.annotations(n)...)
	case "binary_operator":
		if n.Child("operator").Kind() == "|" {
			return x.Either(x.annotations(n)...)
		}
	case "identifier":
		return x.orSelf(x.name(n.Bytes(), n.Start(), facts.AsType, 0))
	case "attribute", "member_type":
		return x.orSelf(x.Member(x.qualifier(x.annotation(n.FirstChild())), n.LastChild(), facts.AsType, 0))
	case "subscript", "generic_type":
		return x.generic(n)
	case "list", "tuple":
		return x.Shape(lang.Tuple, x.annotations(n)...)
	case "ellipsis":
		return x.Shape(ellipsis)
	case "string":
		if content := plainContent(n); content.Exists() {
			quoted := quotedType{x, content.Start(), content.End(), 0}
			return quoted.union()
		}
	}
	return x.unrefined(n)
}

func (x *extractor) annotations(list syntax.Node) (ids []facts.ExprID) {
	for n := range list.Parts() {
		ids = append(ids, x.annotation(n))
	}
	return ids
}

// qualifier marks a name that a dot follows in a type.
func (x *extractor) qualifier(id facts.ExprID) facts.ExprID {
	if e := x.Expr(id); e.IsUse() {
		e.Role, e.Space = facts.AsValue, qualifier
	}
	return id
}

// orSelf returns the type of the receiver if the name is Self, and else the name.
func (x *extractor) orSelf(name facts.ExprID) facts.ExprID {
	if class := x.class(); class != nil && x.NameOf(name) == "Self" {
		return x.Self(class.owner)
	}
	return name
}

// typeArguments says how many of a generic's arguments are types.
func (x *extractor) typeArguments(generic facts.ExprID) int {
	switch x.NameOf(generic) {
	case "Literal":
		return 0
	case "Annotated":
		return 1
	}
	return maxItems * maxItems
}

func (x *extractor) generic(n syntax.Node) facts.ExprID {
	generic, list := x.annotation(n.FirstChild()), n
	if n.Kind() == "generic_type" {
		list = n.LastChild()
	}
	var args []facts.ExprID
	for part := range list.Parts() {
		switch {
		case part == n.FirstChild():
		case len(args) < x.typeArguments(generic):
			args = append(args, x.annotation(part))
		default:
			x.expression(part)
		}
	}
	return x.Apply(generic, args...)
}

// typeParameters declares those in list, if any, in a scope that d enters.
func (x *extractor) typeParameters(d *facts.Draft, list syntax.Node) {
	if !list.Exists() {
		return
	}
	x.Enter(d, facts.Block)
	for n := range list.Parts() {
		var bound syntax.Node
		if n = n.Part(0); n.Kind() == "constrained_type" {
			n, bound = n.Part(0), n.Part(1)
		}
		for n.Part(0).Exists() {
			n = n.Part(0)
		}
		parameter := x.Declare(facts.TypeParameter, n)
		if bound.Part(0).Kind() == "tuple" {
			parameter.Bases = []facts.ExprID{x.Either(x.annotations(bound.Part(0))...)}
		} else if bound.Exists() {
			parameter.Bases = []facts.ExprID{x.annotation(bound)}
		}
	}
}

// typeVariable reads a call of TypeVar, and returns the type parameter that it makes.
func (x *extractor) typeVariable(call syntax.Node) facts.ExprID {
	x.Call(x.unrefined(call.Child("function")))
	var bounds []facts.ExprID
	arguments := call.Child("arguments")
	for n := range arguments.Parts() {
		switch {
		case n.Kind() == "keyword_argument" && n.FirstChild().Is("bound"):
			bounds = append(bounds, x.annotation(n.Child("value")))
		case n.Kind() == "keyword_argument":
			x.annotation(n.Child("value"))
		case n != arguments.Part(0):
			bounds = append(bounds, x.annotation(n))
		}
	}
	d := x.DeclareAs(facts.TypeParameter, "", facts.Span{})
	d.Parent = 0 // it belongs to whatever mentions it
	if bounds != nil {
		d.Bases = []facts.ExprID{x.Either(bounds...)}
	}
	return x.Refer(d)
}

func (x *extractor) typeAlias(n syntax.Node) {
	left := n.Child("left").Part(0)
	name := genericOf(left)
	if name.Kind() != "identifier" { // "type(x).y = z" parses as an alias too
		x.statements(n)
		return
	}
	outer := x.Scope
	d := x.define(facts.Alias, name)
	x.listData(d, n, n.Child("right"))
	x.typeParameters(d, left.ChildOfKind("type_parameter"))
	d.Type = x.annotation(n.Child("right"))
	x.Scope = outer
}

// quotedType reads a type that is written in a string. It stops at anything else.
type quotedType struct {
	*extractor
	at, end uint32
	depth   int
}

const maxQuotedDepth = 32

// take skips white space and quotes, and then c if that comes next.
func (q *quotedType) take(c byte) bool {
	rest := bytes.TrimLeft(q.Source()[q.at:q.end], " \t\r\n'\"")
	q.at = q.end - uint32(len(rest))
	if len(rest) == 0 || rest[0] != c {
		return false
	}
	q.at++
	return true
}

func (q *quotedType) word() (name []byte, at uint32) {
	q.take(' ')
	rest := q.Source()[q.at:q.end]
	name, at = rest[:identifierLength(rest)], q.at
	q.at += uint32(len(name))
	return name, at
}

func (q *quotedType) union() facts.ExprID {
	options := []facts.ExprID{q.operand()}
	for q.take('|') {
		options = append(options, q.operand())
	}
	return q.Either(options...)
}

func (q *quotedType) operand() facts.ExprID {
	if q.take('[') {
		return q.Shape(lang.Tuple, q.list(maxItems*maxItems)...)
	}
	if bytes.HasPrefix(q.Source()[q.at:q.end], []byte(ellipsis)) {
		q.at += uint32(len(ellipsis))
		return q.Shape(ellipsis)
	}
	name, at := q.word()
	if string(name) == none {
		return q.Literal(none)
	}
	// Prose is no type: a name must be followed by punctuation or by nothing.
	if q.take(' '); q.at < q.end && !bytes.ContainsAny(q.Source()[q.at:q.at+1], ".[],|") {
		return 0
	}
	id := q.name(name, at, facts.AsType, 0)
	for id != 0 && q.take('.') {
		if name, at = q.word(); len(name) == 0 {
			return 0
		}
		id = q.MemberAt(q.qualifier(id), string(name), at, facts.AsType, 0)
	}
	if q.take('[') {
		return q.Apply(id, q.list(q.typeArguments(id))...)
	}
	return q.orSelf(id)
}

// list reads up to limit types, and skips on past the closing bracket.
func (q *quotedType) list(limit int) (items []facts.ExprID) {
	q.depth++
	for more := q.depth < maxQuotedDepth; more && len(items) < limit; more = q.take(',') {
		if q.take(']') {
			q.depth--
			return items
		}
		items = append(items, q.union())
	}
	for open := 1; open > 0 && q.at < q.end; q.at++ {
		switch q.Source()[q.at] {
		case '[':
			open++
		case ']':
			open--
		}
	}
	q.depth--
	return items
}

func identifierLength(text []byte) (length int) {
	for length < len(text) {
		r, size := utf8.DecodeRune(text[length:])
		if r != '_' && !unicode.IsLetter(r) && (length == 0 || !unicode.IsDigit(r)) {
			break
		}
		length += size
	}
	return length
}

func isIdentifier(text []byte) bool { return len(text) > 0 && identifierLength(text) == len(text) }
