package javascript

import (
	"bytes"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// narrowing is what a name or a path such as "this.a.b" stands for in a stretch
// of code. Its uses there are read as usual, but give this value.
type narrowing struct {
	path syntax.Node
	// value is 0 once the path is assigned to, and where a declaration hides it.
	value        facts.ExprID
	byAssignment bool
}

// maxNarrowings bounds those in force, so that a look-up takes bounded time.
const maxNarrowings = 48

func bare(n syntax.Node) syntax.Node {
	for n = unparenthesized(n); n.Kind() == "non_null_expression"; {
		n = unparenthesized(n.Part(0))
	}
	return n
}

// isPath reports whether n is a name or "this", and any members after it.
func isPath(n syntax.Node) bool {
	kind := rootOf(n).Kind()
	return kind == "identifier" || kind == "this"
}

func rootOf(n syntax.Node) syntax.Node {
	for n = bare(n); n.Kind() == "member_expression"; {
		n = bare(n.FirstChild())
	}
	return n
}

func samePath(a, b syntax.Node) bool {
	for a.Kind() == "member_expression" && b.Kind() == "member_expression" {
		if !bytes.Equal(a.LastChild().Bytes(), b.LastChild().Bytes()) {
			return false
		}
		a, b = bare(a.FirstChild()), bare(b.FirstChild())
	}
	return bytes.Equal(a.Bytes(), b.Bytes())
}

// startsWith reports whether path is prefix or a member under it.
func startsWith(path, prefix syntax.Node) bool {
	for !samePath(path, prefix) {
		if path.Kind() != "member_expression" {
			return false
		}
		path = bare(path.FirstChild())
	}
	return true
}

// narrowedValue returns what n stands for here, given what it does everywhere.
func (x *extractor) narrowedValue(n syntax.Node, value facts.ExprID) facts.ExprID {
	for _, known := range slices.Backward(x.narrowed) {
		if samePath(known.path, n) {
			if known.value != 0 {
				return known.value
			}
			break
		}
	}
	return value
}

func (x *extractor) assume(known []narrowing) {
	x.narrowed = append(x.narrowed, known[:min(len(known), max(0, maxNarrowings-len(x.narrowed)))]...)
}

func (x *extractor) assuming(known []narrowing, read func()) {
	depth := len(x.narrowed)
	x.assume(known)
	read()
	x.narrowed = x.narrowed[:depth]
}

// shadow hides what is known of a name that is being declared anew.
func (x *extractor) shadow(name syntax.Node) {
	for _, known := range x.narrowed {
		if known.value != 0 && bytes.Equal(rootOf(known.path).Bytes(), name.Bytes()) {
			x.narrowed = append(x.narrowed, narrowing{path: known.path})
		}
	}
}

// narrowByAssignment notes that a path, which stands for place, is given value.
func (x *extractor) narrowByAssignment(path syntax.Node, place, value facts.ExprID) {
	path = bare(path)
	for i, known := range x.narrowed {
		if startsWith(known.path, path) {
			x.narrowed[i].value = 0
		}
	}
	if isPath(path) && value != 0 && len(x.narrowed) < maxNarrowings/2 {
		x.assume([]narrowing{{path, x.Operator(reassigned, place, value), true}})
	}
}

// forgetAssignments is for the top of a loop, whose body may assign again.
func (x *extractor) forgetAssignments() {
	for i, known := range x.narrowed {
		if known.byAssignment {
			x.narrowed[i].value = 0
		}
	}
}

// narrowedInClosure returns what still holds when function runs, later on: what
// tests have shown of plain names.
func (x *extractor) narrowedInClosure(function syntax.Node) (kept []narrowing) {
	if !isFunction(function) {
		return nil
	}
	for _, known := range x.narrowed {
		if known.byAssignment {
			known.value = 0
		}
		if known.path.Kind() == "identifier" {
			kept = append(kept, known)
		}
	}
	return kept
}
