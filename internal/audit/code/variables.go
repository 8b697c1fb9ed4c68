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
	// appends says that the variable keeps what it had, and isItem that it is a list.
	appends, isItem bool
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
	addItems := func(node, list syntax.Node, items []syntax.Node) {
		for _, item := range items {
			add(write{node: node, target: list, value: item, appends: true, isItem: true, format: -1})
		}
	}
	for _, a := range f.Assignments {
		if c := f.CallAt(a.Value); c != nil && f.Is("longer_list", c) && c.Arg(0).Is(a.Target.Text()) {
			addItems(a.Node, a.Target, c.Args[1:])
		} else if f.Role(a.Node) == Assign {
			add(write{node: a.Node, target: a.Target, value: a.Value, appends: a.Node.Has("+="), format: -1})
		}
	}
	for _, c := range f.Calls {
		switch at, prints := f.In("format_into", c); {
		case prints && at < len(c.Args):
			add(write{node: c.Node, target: c.Arg(0), appends: f.Is("append_into", c), format: at})
		case f.Is("append_into", c), f.Is("copy_into", c):
			add(write{node: c.Node, target: c.Arg(0), value: c.Arg(1), appends: f.Is("append_into", c), format: -1})
		case f.Is("append", c):
			add(write{node: c.Node, target: f.Root(c), value: c.Arg(0), appends: true, format: -1})
		case f.Is("add_item", c):
			addItems(c.Node, c.Receiver, c.Args)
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
// A list may have grown since.
func (f *File) Origin(n syntax.Node) syntax.Node {
	for range 4 {
		if n = f.Bare(n); f.Role(n) != Name {
			break
		}
		writes, whole := f.reaching(n, Own(f.Meaning(n)))
		writes = slices.DeleteFunc(writes, func(w write) bool { return w.isItem })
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
