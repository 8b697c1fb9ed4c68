package code

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/resolve"
	"tenon/internal/syntax"
)

// File is one parsed file. It is not safe for concurrent use.
type File struct {
	*Dialect
	Unit *lang.Unit
	Tree *syntax.Tree
	// These are in source order.
	Calls       []*Call
	Assignments []Assignment
	Comments    []syntax.Node
	// Err is the first failure to resolve a name. Answers after it are incomplete.
	Err error

	program *resolve.Program
	nodes   map[Role][]syntax.Node
	calls   map[syntax.Node]*Call
	uses    map[uint32]facts.ExprID
	writes  map[string][]write
}

// Assignment gives a value to a name, a member or a key.
type Assignment struct{ Node, Target, Value syntax.Node }

// New returns the view of a unit. Without a dialect it holds only the comments.
func New(program *resolve.Program, u *lang.Unit, tree *syntax.Tree) *File {
	f := &File{Dialect: DialectOf(u.Language.Name), Unit: u, Tree: tree, program: program, nodes: map[Role][]syntax.Node{}, calls: map[syntax.Node]*Call{}}
	tree.Root().Walk(func(n syntax.Node) bool {
		if IsComment(n) {
			f.Comments = append(f.Comments, n)
			return false
		}
		switch role := f.Role(n); role {
		case "", Name, Word, Number, Boolean, Null, Wrapper, Block:
		case Invocation:
			f.calls[n] = f.newCall(n)
			f.Calls = append(f.Calls, f.calls[n])
		case Assign, Field:
			f.addAssignments(n)
		default:
			f.nodes[role] = append(f.nodes[role], n)
		}
		return true
	})
	return f
}

// IsComment reports whether n is a comment.
func IsComment(n syntax.Node) bool { return n.IsNamed() && strings.HasSuffix(n.Kind(), "comment") }

// All returns the nodes of a compound role other than calls and assignments.
func (f *File) All(role Role) []syntax.Node { return f.nodes[role] }

func (f *File) addAssignments(n syntax.Node) {
	target, value := f.Operand(n, 0), f.Operand(n, 1)
	if !target.Exists() || !value.Exists() || target == value {
		return
	}
	targets, values := f.spread(target), f.spread(value)
	if len(values) == 1 {
		value = values[0]
	}
	for i := range targets {
		if len(targets) == len(values) {
			f.Assignments = append(f.Assignments, Assignment{n, f.Bare(targets[i]), values[i]})
		} else {
			f.Assignments = append(f.Assignments, Assignment{n, f.Bare(targets[i]), value})
		}
	}
}

func (f *File) spread(n syntax.Node) []syntax.Node {
	if f.Role(n) == Sequence {
		return slices.Collect(n.Parts())
	}
	return []syntax.Node{n}
}

// Bare returns n without the parentheses, casts and the like around it.
func (f *File) Bare(n syntax.Node) syntax.Node {
	for f.Role(n) == Wrapper && f.Operand(n, 0).Exists() {
		n = f.Operand(n, 0)
	}
	return n
}

// NameOf returns what n is called: a name, the last of a chain of members, or a literal key.
func (f *File) NameOf(n syntax.Node) string {
	switch n = f.Bare(n); f.Role(n) {
	case Name, Word:
		return n.Text()
	case Member:
		return f.NameOf(f.Operand(n, 1))
	case Index:
		if key := f.Bare(f.Operand(n, 1)); f.Role(key) == String {
			return f.NameOf(key)
		}
	case String:
		text, _ := f.Literal(n)
		return text
	}
	return ""
}

// Around returns the innermost node of a role that holds n.
func (f *File) Around(n syntax.Node, role Role) syntax.Node {
	for n = n.Parent(); n.Exists() && f.Role(n) != role; {
		n = n.Parent()
	}
	return n
}

// Operation returns the operands and the operator of a Binary node.
func Operation(n syntax.Node) (left syntax.Node, operator string, right syntax.Node) {
	left = n.Part(0)
	next := left.Next()
	for IsComment(next) {
		next = next.Next()
	}
	return left, next.Text(), lastPart(n)
}

// Items returns the elements of a collection that n is or names, or else n alone.
func (f *File) Items(n syntax.Node) []syntax.Node {
	origin := f.Origin(n)
	if f.Role(origin) == Collection {
		return slices.Collect(origin.Parts())
	}
	if c := f.CallAt(origin); c != nil && f.Is("list", c) {
		return slices.Clone(c.Args)
	}
	return []syntax.Node{n}
}

// Holds reports whether inner lies within outer.
func Holds(outer, inner syntax.Node) bool {
	return outer.Start() <= inner.Start() && inner.End() <= outer.End()
}
