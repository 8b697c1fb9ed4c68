package code

import (
	"cmp"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// write is a statement that sets or extends a variable.
type write struct {
	node, target, value syntax.Node
	appends             bool
	// format is the position of the format in a call that prints into the variable, or -1.
	format int
}

// writesOf returns the writes to all variables of a name, in the order in which they take effect.
func (f *File) writesOf(name string) []write {
	if f.writes != nil {
		return f.writes[name]
	}
	f.writes = map[string][]write{}
	add := func(w write) {
		if w.target = f.Bare(w.target); f.Role(w.target) == Name {
			f.writes[w.target.Text()] = append(f.writes[w.target.Text()], w)
		}
	}
	for _, a := range f.Assignments {
		if f.Role(a.Node) == Assign {
			add(write{a.Node, a.Target, a.Value, a.Node.Has("+="), -1})
		}
	}
	for _, c := range f.Calls {
		if at, ok := f.In("format_into", c); ok && at < len(c.Args) {
			add(write{node: c.Node, target: c.Arg(0), appends: f.Is("append_into", c), format: at})
		} else if f.Is("append_into", c) {
			add(write{c.Node, c.Arg(0), c.Arg(1), true, -1})
		} else if f.Is("append", c) {
			root := c
			for f.CallAt(root.Receiver) != nil {
				root = f.CallAt(root.Receiver)
			}
			add(write{c.Node, root.Receiver, c.Arg(0), true, -1})
		}
	}
	for _, writes := range f.writes {
		slices.SortStableFunc(writes, func(a, b write) int { return cmp.Compare(a.node.End(), b.node.End()) })
	}
	return f.writes[name]
}

// reaching returns the writes that can decide the value of own at the name n,
// and whether it can have no other value than theirs.
func (f *File) reaching(n syntax.Node, own lang.Symbol) (writes []write, whole bool) {
	if f.Role(n) != Name || own.Unit != f.Unit || own.IsMember() && own.Kind() != facts.Constant {
		return nil, false
	}
	function := f.Around(n, Function)
	for _, w := range f.writesOf(n.Text()) {
		declares, sameCode := w.target.Start() == own.Decl().At, f.Around(w.node, Function) == function
		if sameCode && w.node.End() > n.Start() || Holds(w.node, n) || !declares && Own(f.Meaning(w.target)) != own {
			continue
		}
		if block := f.Around(w.node, Block); !w.appends && sameCode && (!block.Exists() || Holds(block, n)) && !f.isConditional(w.node, block) {
			writes, whole = nil, true // it always runs on the way here
		}
		writes, whole = append(writes, w), whole || declares
	}
	return writes, whole || len(writes) > 0 && own.Kind() == facts.Variable && own.Decl().Value == 0
}

// isConditional reports whether a branch or loop without a block of its own lies between n and block.
func (f *File) isConditional(n, block syntax.Node) bool {
	for n = n.Parent(); n.Exists() && n != block; n = n.Parent() {
		if f.Unit.Language.Flow[n.Kind()] != 0 {
			return true
		}
	}
	return false
}

// Origin returns the expression that n has the value of, through variables that are set once.
func (f *File) Origin(n syntax.Node) syntax.Node {
	for range 4 {
		if n = f.Bare(n); f.Role(n) != Name {
			break
		}
		writes, whole := f.reaching(n, Own(f.Meaning(n)))
		if !whole || len(writes) != 1 || !writes[0].value.Exists() {
			break
		}
		n = writes[0].value
	}
	return f.Bare(n)
}

// isNumeric reports whether s is declared with a type that cannot hold text.
func (f *File) isNumeric(s lang.Symbol) bool {
	if !s.Exists() {
		return false
	}
	name := s.Unit.Site(s.Decl().Type).Name()
	return f.Lists("number_types", name) || f.Lists("boolean_types", name)
}
