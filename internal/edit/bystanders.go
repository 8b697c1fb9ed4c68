package edit

import (
	"bytes"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/languages"
)

// displaced reports what edits by name did not touch in a data file, and changed for all that.
func (d *Draft) displaced(c *change, before, after parsed) ([]syntaxError, error) {
	f := d.entries[c.from]
	if f == nil || len(f.claims) == 0 || before.outline == nil || before.outline.ErrorCount+after.outline.ErrorCount > 0 ||
		before.file.Language != after.file.Language || slices.ContainsFunc(f.claims, func(c claim) bool { return !d.byName[c.edit] }) {
		return nil, nil
	}
	refuse := func(problem string) ([]syntaxError, error) {
		return []syntaxError{d.errorAt(c.to, c.after, min(c.lines[0].Start, len(c.after.Text)), problem)}, nil
	}
	if i := readdressed(f, before.outline, after.outline); i != facts.NoSymbol {
		return refuse("this would run into " + before.outline.Selector(i) + ", or put it under another key")
	}
	moves, known := trackOffsets(f.claims, c.before.Text, c.after.Text)
	if !known {
		return nil, nil
	}
	if i := adopted(f, moves, before.outline, after.outline); i != facts.NoSymbol {
		return refuse("this would part " + before.outline.Selector(i) + " from the item that it belongs to")
	}
	at, err := d.alteredBlock(f, moves, before, after)
	if at < 0 || err != nil {
		return nil, err
	}
	return []syntaxError{d.errorAt(c.to, c.after, at, "this block of text would gain or lose lines at its end; use patch if that is meant")}, nil
}

func (f *entry) touches(span facts.Span) bool {
	return slices.ContainsFunc(f.claims, func(c claim) bool { return c.Start < int(span.End) && int(span.Start) < c.End })
}

// readdressed returns an untouched symbol that is gone or under another key, if there is one.
func readdressed(f *entry, before, after *facts.Outline) int {
	left := map[string]int{}
	for _, address := range addresses(after) {
		left[address]++
	}
	for i, address := range addresses(before) {
		if symbol := &before.Symbols[i]; f.touches(symbol.Range) || isWholeDocument(symbol) {
			continue
		}
		if left[address]--; left[address] < 0 {
			return i
		}
	}
	return facts.NoSymbol
}

// adopted returns an untouched symbol that is no longer in its item of a list, if there is one.
func adopted(f *entry, moves offsets, before, after *facts.Outline) int {
	was, now := itemsOf(before), itemsOf(after)
	itemAt := map[int]int{}
	for i, item := range now {
		at := int(after.Symbols[i].NameSpan.Start)
		if itemAt[at] = -1; item != facts.NoSymbol {
			itemAt[at] = int(after.Symbols[item].NameSpan.Start)
		}
	}
	for i, item := range was {
		if item == facts.NoSymbol || f.touches(before.Symbols[i].Range) {
			continue
		}
		at, _ := moves.follow(before.Symbols[i].NameSpan.Start)
		start, end := moves.follow(before.Symbols[item].NameSpan.Start)
		if holder, found := itemAt[at]; found && (holder < start || holder >= end) {
			return i
		}
	}
	return facts.NoSymbol
}

// itemsOf returns, for each symbol, the item of a list that it is directly in, or none. A table such
// as TOML's [a.b] is in the last item whose path leads to it, whatever stands between the two.
func itemsOf(outline *facts.Outline) []int {
	items, paths := make([]int, len(outline.Symbols)), make([]string, len(outline.Symbols))
	lastItem := map[string]int{}
	for i := range outline.Symbols {
		symbol, path := &outline.Symbols[i], ""
		if items[i] = facts.NoSymbol; symbol.Parent != facts.NoSymbol {
			if path = paths[symbol.Parent]; isItem(&outline.Symbols[symbol.Parent]) {
				items[i] = symbol.Parent
			}
		}
		keys := strings.FieldsFunc(symbol.Qualifier, func(r rune) bool { return r == '.' })
		isArrayTable := isItem(symbol) && symbol.Qualifier != "" // its number is no part of a path
		if !isArrayTable {
			keys = append(keys, symbol.Name)
		}
		for _, key := range keys {
			if item, found := lastItem[path]; found && symbol.Qualifier != "" {
				items[i] = max(items[i], item)
			}
			path += "." + key
		}
		if paths[i] = path; isArrayTable {
			lastItem[path] = i
		}
	}
	return items
}

func isItem(symbol *facts.Symbol) bool { return symbol.Kind == facts.Key && isPosition(symbol.Name) }

func isPosition(name string) bool { return strings.Trim(name, "0123456789") == "" }

// alteredBlock returns the new offset of an untouched block of text whose last lines have changed, or -1.
func (d *Draft) alteredBlock(f *entry, moves offsets, before, after parsed) (int, error) {
	language := languages.Named(after.file.Language)
	if language.Editing.TextBlocks == nil || !blockScalar().Match(before.doc.Text) {
		return -1, nil
	}
	var blocks [2][]lang.TextBlock
	for i, side := range []parsed{before, after} {
		tree, err := side.tree()
		if err != nil {
			return -1, err
		}
		blocks[i] = language.Editing.TextBlocks(tree.Root())
	}
	for _, was := range blocks[0] {
		at, _ := moves.follow(was.Text.Start)
		i, found := slices.BinarySearchFunc(blocks[1], at, func(b lang.TextBlock, at int) int { return int(b.Text.Start) - at })
		if !found || f.touches(was.Text) {
			continue
		}
		now := blocks[1][i]
		isFilled := slices.ContainsFunc(f.claims, func(c claim) bool {
			where := d.request.Edits[c.edit].Where
			return (where == "start" || where == "end") && int(was.Text.Start) < c.Start && c.Start <= before.doc.LineStart(before.doc.Line(int(was.Text.End))+1)
		})
		if !bytes.Equal(was.Tail, now.Tail) || !isFilled && now.Text.End-now.Text.Start != was.Text.End-was.Text.Start {
			return at, nil
		}
	}
	return -1, nil
}

// isWholeDocument reports whether a resource takes its name from the keys in it.
func isWholeDocument(symbol *facts.Symbol) bool {
	return symbol.Kind == facts.Resource && symbol.Body.Start == symbol.NameSpan.Start
}

// addresses returns the names of symbols, less positions. A key's has those of the keys around it.
func addresses(outline *facts.Outline) []string {
	all := make([]string, len(outline.Symbols))
	for i := range outline.Symbols {
		symbol := &outline.Symbols[i]
		if isWholeDocument(symbol) {
			continue
		}
		if symbol.Parent != facts.NoSymbol && (symbol.Kind == facts.Key || symbol.Kind == facts.Resource) {
			all[i] = all[symbol.Parent]
		}
		if all[i] += "\n" + symbol.Qualifier + "."; !isPosition(symbol.Name) {
			all[i] += symbol.Name
		}
	}
	return all
}
