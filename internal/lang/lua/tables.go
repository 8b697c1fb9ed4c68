package lua

import (
	"tenon/internal/facts"
	"tenon/internal/lang/scripting"
	"tenon/internal/syntax"
)

// selection takes "a.b", "a:b" or `a["b"]` apart. There is no name for anything else.
func selection(n syntax.Node) (receiver, name syntax.Node) {
	switch n.Kind() {
	case "dot_index_expression":
		name = n.Child("field")
	case "method_index_expression":
		name = n.Child("method")
	case "bracket_index_expression":
		name = quotedWord(n.Child("field"))
	}
	return n.Child("table"), name
}

func quotedWord(n syntax.Node) syntax.Node {
	if content := n.Child("content"); n.Kind() == "string" && scripting.IsWord(content.Text()) {
		return content
	}
	return syntax.Node{}
}

// pathOf returns the dotted name that n is, and its first part. Both are empty for anything else.
func pathOf(n syntax.Node) (path string, root syntax.Node) {
	if n.Kind() == "identifier" {
		return n.Text(), n
	}
	if receiver, name := selection(n); name.Exists() {
		if path, root = pathOf(receiver); path != "" {
			return path + "." + name.Text(), root
		}
	}
	return "", syntax.Node{}
}

// declareMember binds a field of owner, in a scope that no code sees.
func (x *extractor) declareMember(kind facts.Kind, name string, at facts.Span, owner facts.ExprID) *facts.Draft {
	x.Push(facts.Members)
	d := x.DeclareAs(kind, name, at)
	x.Pop()
	if d.Space, d.Flags, d.Owner = members, facts.Exported, owner; owner == 0 {
		d.Owner = x.Operator(selfOf, 0)
	}
	return d
}

// assignMember reads an assignment to a field. The first in a file declares it, and
// the others only add to its type. Each is also a use of the field's other declarations.
func (x *extractor) assignMember(n, target, value syntax.Node) {
	receiver, name := selection(target)
	path, root := pathOf(receiver)
	holder, isMethod := x.variableOf(receiver), isFunction(value) || name.Is("__index")
	if holder != nil && holder.isMade && isMethod {
		x.adopt(holder)
	}
	owner := x.expression(receiver)
	if holder != nil && holder.table != nil && isMethod {
		holder.table.Flags |= hasMethods
	}
	key := memberKey{x.variableOf(root), path + "." + name.Text()}
	isOwn := holder != nil && holder.table != nil || receiver.Is("self")
	if !isFunction(value) && (x.members[key] != nil || !isOwn && x.Scope != x.top) {
		x.Member(owner, name, facts.AsWrite, members)
		d := x.declareMember(facts.Field, name.Text(), facts.Span{}, owner)
		x.assigned.Add(d, x.expression(value))
		return
	}
	if holder == nil || holder.table == nil {
		x.Member(owner, name, facts.AsWrite, members)
	}
	if x.members[key] = x.export(name, value, owner); x.members[key] != nil {
		return
	}
	d := x.declareMember(kindOf(value, facts.Field), name.Text(), facts.SpanOf(name), owner)
	if x.members[key] = d; target.Kind() == "method_index_expression" {
		d.Kind = facts.Method
	}
	if isFunction(value) || x.Scope == x.top {
		x.list(d, n, value).Qualifier = path
	}
	x.initialize(&variable{Draft: d}, value, key.path)
}

// adopt gives a variable that a call has filled a table of its own, as for a class
// that a library makes. Its members are then known, but not what it inherits.
func (x *extractor) adopt(v *variable) {
	v.table, v.isMade = x.DeclareAs(facts.Class, "", facts.Span{}), false
	v.table.Flags = opaque
	v.Type = x.TypeOf(x.Operator(tableOf, x.Refer(v.table)))
}

// export declares a field that passes a local function on under its own name, as in
// "return {add = add}". It returns nil if the field is none.
func (x *extractor) export(name, value syntax.Node, owner facts.ExprID) *facts.Draft {
	v := x.local(name.Text())
	if v == nil || !value.Is(name.Text()) || !v.Kind.IsCallable() || x.Scope != x.top {
		return nil
	}
	d := x.declareMember(facts.Import, name.Text(), facts.SpanOf(name), owner)
	d.Value = x.Name(value, facts.AsValue, variables)
	return d
}

// value reads an expression, and also returns the table that it writes out, if any.
// If isListed, that table's fields are listed after path.
func (x *extractor) value(n syntax.Node, path string, isListed bool) (facts.ExprID, *facts.Draft) {
	switch {
	case n.Kind() == "table_constructor":
		return x.table(n, path, isListed)
	case n.Child("name").Is("setmetatable") && n.Child("arguments").Exists():
		return x.setMetatable(n, path, isListed)
	}
	return x.expression(n), nil
}

// maxListedFields is how many fields of one table, other than functions, are listed.
const maxListedFields = 100

func (x *extractor) table(n syntax.Node, path string, isListed bool) (facts.ExprID, *facts.Draft) {
	if n.Part(0).Exists() && !hasKeys(n) {
		x.parts(n)
		return 0, nil
	}
	table := x.DeclareAs(facts.Class, "", facts.Span{Start: n.Start()})
	if call := n.Parent().Parent(); n.Parent().Kind() == "arguments" && !call.Child("name").Is("setmetatable") {
		table.Flags = passed
	}
	owner, listed := x.Operator(tableOf, x.Refer(table)), 0
	isReturned := n.Parent().Parent().Kind() == "return_statement"
	for field := range n.Parts() {
		name, value := keyOf(field), field.Child("value")
		if !name.Exists() {
			x.parts(field)
			continue
		}
		if isReturned && x.export(name, value, owner) != nil {
			continue
		}
		d := x.declareMember(kindOf(value, facts.Field), name.Text(), facts.SpanOf(name), owner)
		if isFunction(value) || name.Is("__index") {
			table.Flags |= hasMethods
		}
		if table.Flags.Has(passed) {
			d.Flags |= handedOn
		}
		if listed++; isFunction(value) || isListed && listed <= maxListedFields {
			x.list(d, field, value).Qualifier = path
		}
		if isFunction(value) {
			x.function(d, value, owner)
		} else {
			id, _ := x.value(value, joined(path, d.Name), false)
			x.assigned.Add(d, id)
		}
	}
	return owner, table
}

func joined(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

func keyOf(field syntax.Node) syntax.Node {
	if field.Has("[") {
		return quotedWord(field.Child("name"))
	}
	return field.Child("name")
}

func hasKeys(table syntax.Node) bool {
	for field := range table.Parts() {
		if keyOf(field).Exists() {
			return true
		}
	}
	return false
}

// setMetatable reads a call of setmetatable, whose value is its first argument.
func (x *extractor) setMetatable(n syntax.Node, path string, isListed bool) (facts.ExprID, *facts.Draft) {
	x.expression(n.Child("name"))
	object := n.Child("arguments").Part(0)
	id, table := x.value(object, path, isListed)
	metatable, v := x.expression(n.Child("arguments").Part(1)), x.variableOf(object)
	switch {
	case table != nil:
		table.Bases = append(table.Bases, metatable)
		return id, table
	case v != nil && v.table != nil:
		v.table.Bases = append(v.table.Bases, metatable)
		return id, nil
	case v != nil && !v.Kind.IsCallable():
		x.assigned.Add(v.Draft, 0)
	}
	return 0, nil
}
