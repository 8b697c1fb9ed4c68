package routes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tenon/internal/syntax"
)

// unrolled returns a call in a loop over a written list once for each row, with the row's parts
// for its arguments. Any other call is returned as it is.
func (r *reader) unrolled(c call) (all []call) {
	variable, table := loopAround(c.Node)
	if home, value := r.constant(r.source, lastName(table)); home.unit == r.unit && value.Exists() {
		table = value
	}
	if !isList(table) || !variable.Exists() {
		return []call{c}
	}
	for row := range table.Parts() {
		inRow := c
		inRow.args, inRow.keywords = slices.Clone(c.args), maps.Clone(c.keywords)
		for i, arg := range c.args {
			inRow.args[i] = cmp.Or(cell(variable, row, arg), arg)
		}
		for keyword, arg := range c.keywords {
			inRow.keywords[keyword] = cmp.Or(cell(variable, row, arg), arg)
		}
		if len(all) == 0 || !slices.Equal(inRow.args, c.args) || !maps.Equal(inRow.keywords, c.keywords) {
			all = append(all, inRow)
		}
	}
	if all == nil {
		return []call{c}
	}
	return all
}

// loopAround returns the variable of the nearest loop, and what it runs over.
func loopAround(n syntax.Node) (variable, over syntax.Node) {
	for ; n.Exists(); n = n.Parent() {
		if n.Kind() == "for_statement" || n.Kind() == "for_in_statement" && n.Has("of") {
			return n.Child("left"), n.Child("right")
		}
		if !isFunction(n) {
			continue
		}
		if each, ok := asCall(n.Parent().Parent()); ok && each.name.Is("forEach") {
			first := cmp.Or(n.Child("parameter"), n.Child("parameters").Part(0))
			return cmp.Or(first.Child("pattern"), first), each.receiver
		}
		break
	}
	return variable, over
}

// cell returns the part of a row that an argument names through the loop's variable, if any.
func cell(variable, row, arg syntax.Node) syntax.Node {
	switch {
	case variable.Kind() == "identifier" && arg.Is(variable.Text()):
		return row
	case variable.Kind() == "identifier" && isSelection(arg) && arg.Part(0).Is(variable.Text()):
		return property(row, arg.LastChild().Text())
	}
	at := slices.IndexFunc(slices.Collect(variable.Parts()), func(name syntax.Node) bool { return name.Is(arg.Text()) })
	switch {
	case at >= 0 && variable.Kind() == "object_pattern":
		return property(row, arg.Text())
	case at >= 0 && isList(row):
		return row.Part(at)
	}
	return syntax.Node{}
}

// property returns what an object literal has under a key, if anything.
func property(object syntax.Node, key string) syntax.Node {
	for entry := range object.Parts() {
		if object.Kind() == "object" && strings.Trim(cmp.Or(entry.Child("key"), entry).Text(), `"'`) == key {
			return cmp.Or(entry.Child("value"), entry)
		}
	}
	return syntax.Node{}
}
