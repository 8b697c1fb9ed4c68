package python

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

type extractor struct {
	*facts.Builder
	in   *scope
	flow *flow
}

type scopeKind uint8

const (
	moduleScope scopeKind = iota
	classScope
	functionScope
	comprehensionScope
)

// scope is one of Python's scopes while it is being read.
type scope struct {
	kind   scopeKind
	id     facts.ScopeID
	parent *scope
	owner  *facts.Draft
	names  map[string]*variable
	order  []*variable
	// borrowed holds the scopes of the names that are global or nonlocal here.
	borrowed map[string]*scope
	// later are assignments from inner scopes, which declare what this one does not.
	later []lateAssignment
	// ahead are the classes that a class body declares further down.
	ahead           []string
	returns, yields []facts.ExprID
}

// variable is a name that a scope binds, and the values that it is given.
type variable struct {
	*facts.Draft
	values []facts.ExprID
}

// binding is what an assignment, or the like, gives to a target.
type binding struct {
	value, annotation facts.ExprID
	// node is the assignment, if it is one.
	node syntax.Node
}

type lateAssignment struct {
	binding
	name syntax.Node
	use  facts.ExprID
}

func extract(b *facts.Builder, root syntax.Node) {
	x := &extractor{Builder: b, flow: new(flow)}
	x.open(moduleScope)
	x.statements(root)
	x.close()
}

// open starts a scope of Python's for the one that the builder has just opened.
func (x *extractor) open(kind scopeKind) {
	x.in = &scope{kind: kind, id: x.Scope, parent: x.in, owner: x.Owner(), names: map[string]*variable{}}
}

func (x *extractor) close() {
	for _, a := range x.in.later {
		x.settle(a)
	}
	for _, v := range x.in.order {
		switch {
		case v.Kind == facts.Alias && len(v.values) > 0:
			v.Type = x.Either(v.values...)
		case v.Kind.IsData() && v.Kind != facts.Property && len(v.values) > 0:
			v.Value = x.Either(v.values...)
		}
	}
	x.noteFallbacks()
	x.in = x.in.parent
}

// noteFallbacks makes a declaration that shares its name with an import a use of
// what that brings in, since neither can be renamed alone.
func (x *extractor) noteFallbacks() {
	var imported map[string]bool
	for _, v := range x.in.order {
		if v.Kind == facts.Import && x.Expr(v.Value).IsUse() && x.NameOf(v.Value) == v.Name {
			if imported == nil {
				imported = map[string]bool{}
			}
			imported[v.Name] = true
		}
	}
	for _, v := range x.in.order {
		if v.Kind != facts.Import && v.Kind != facts.Parameter && imported[v.Name] {
			x.NameAt(v.Name, v.At, facts.AsWrite, fallback)
		}
	}
}

// settle makes an assignment from an inner scope, now that all names are known.
func (x *extractor) settle(a lateAssignment) {
	v := x.in.names[string(a.name.Bytes())]
	if v == nil {
		v = x.declareVariable(a.name, a.binding)
		if x.in.kind == classScope {
			v.Kind, v.Flags = facts.Field, v.Flags|onInstance
		}
		if len(x.in.owner.Bases) == 0 { // else it may assign what a base declares
			x.Expr(a.use).Role = facts.Hidden
		}
	}
	v.give(a.binding)
}

func (v *variable) give(b binding) {
	if v.Type == 0 && v.Kind.IsData() && v.Kind != facts.Property {
		v.Type = b.annotation
	}
	if !b.node.Exists() || b.node.Child("right").Exists() {
		v.values = append(v.values, b.value)
	}
}

// declare binds a name in the current scope, beside any namesake.
func (x *extractor) declare(kind facts.Kind, name syntax.Node) *variable {
	v := &variable{Draft: x.Declare(kind, name)}
	switch {
	case x.in.kind >= functionScope || kind == facts.Import:
	case !strings.HasPrefix(v.Name, "_") || isDunder(v.Name):
		v.Flags |= facts.Exported
	case x.in.kind == classScope && strings.HasPrefix(v.Name, "__"):
		v.Flags |= facts.Private
	}
	if x.InFunction() {
		v.Flags &^= facts.Exported
	}
	x.in.names[v.Name] = v
	x.in.order = append(x.in.order, v)
	return v
}

// define binds a function, class or import, which no value of the flow hides.
func (x *extractor) define(kind facts.Kind, name syntax.Node) *facts.Draft {
	outer, inner := x.in, x.Scope
	if home := x.in.borrowed[string(name.Bytes())]; home != nil {
		x.in, x.Scope = home, home.id
	}
	d := x.declare(kind, name).Draft
	x.in, x.Scope = outer, inner
	x.flow.assign(d.Name, asDeclared)
	return d
}

// name adds a use of a bare name in the scope where Python starts to look for it.
func (x *extractor) name(text []byte, at uint32, role facts.Role, space facts.Space) facts.ExprID {
	if len(text) == 0 {
		return 0
	}
	inner := x.Scope
	if home := x.in.borrowed[string(text)]; home != nil && x.in.parent != home {
		x.Scope = home.id
	} else if x.in.kind == classScope && x.Scope == x.in.id && !x.in.binds(text) {
		x.Scope = x.ScopeAt(inner).Parent
	}
	id := x.NameAt(string(text), at, role, space)
	x.Scope = inner
	return id
}

func (x *extractor) use(n syntax.Node, role facts.Role) facts.ExprID {
	return x.name(n.Bytes(), n.Start(), role, 0)
}

func (s *scope) binds(name []byte) bool {
	for _, class := range s.ahead {
		if class == string(name) {
			return true
		}
	}
	return s.names[string(name)] != nil
}

// borrow reads a global or nonlocal statement.
func (x *extractor) borrow(n syntax.Node) {
	for name := range n.Parts() {
		home := x.in.parent
		for home != nil && home.kind != moduleScope && (n.Kind() == "global_statement" || home.kind != functionScope) {
			home = home.parent
		}
		// The innermost function that has bound it, or else the nearest.
		for s := home; s != nil && s.kind != moduleScope; s = s.parent {
			if s.kind == functionScope && s.names[string(name.Bytes())] != nil {
				home = s
				break
			}
		}
		if x.in.borrowed == nil {
			x.in.borrowed = map[string]*scope{}
		}
		x.in.borrowed[name.Text()] = home
		x.use(name, facts.AsValue)
	}
}

// class returns the scope of the innermost class around the code at hand, or nil.
func (x *extractor) class() *scope {
	s := x.in
	for s != nil && s.kind != classScope {
		s = s.parent
	}
	return s
}

// classOf returns the scope of the class whose receiver n names, or nil.
func (x *extractor) classOf(n syntax.Node) *scope {
	if n.Kind() != "identifier" {
		return nil
	}
	for s := x.in; s != nil; s = s.parent {
		if v := s.names[string(n.Bytes())]; v != nil && s.kind != classScope {
			madeByNew := v.Name == "self" && s.owner.Name == "__new__"
			if s.kind == functionScope && s.parent.kind == classScope && (v.Flags.Has(facts.Receiver) || madeByNew) {
				return s.parent
			}
			return nil
		}
	}
	return nil
}
