package edit

import (
	"context"
	"slices"
	"strings"

	"tenon/internal/lang"
	"tenon/internal/syntax"
	"tenon/internal/target"
	"tenon/internal/text"
)

// addParted adds an insertion. In a list it brings the separators that it lacks,
// since a 3 at the end of [1, 2] would else make 23.
func (d *Draft) addParted(ctx context.Context, f *entry, place *target.Place, insertion text.Splice) error {
	lists, doc := editingOf(place).Lists, place.Document
	var list, previous, next syntax.Node
	if lists != nil {
		tree, err := d.treeAt(ctx, place)
		if err != nil {
			return err
		}
		list, previous, next = neighbours(tree, lists, insertion.Start)
	}
	isOwnLines := strings.HasSuffix(strings.TrimRight(insertion.Text, " \t"), "\n")
	if !list.Exists() || isOwnLines && lang.Among(list.Kind(), lists.Lined) || len(lists.Tokens([]byte(insertion.Text))) == 0 {
		f.add(d.current, false, insertion)
		return nil
	}
	separator := string(lists.Separator)
	leadsWithSeparator := strings.HasPrefix(strings.TrimSpace(insertion.Text), separator)
	insertion.Text = partedFrom(next, lists, insertion.Text, isOwnLines, doc.Text[insertion.End] > ' ')
	isFirst := previous == list.FirstChild() || isParted(previous.Text(), separator)
	followsAnother := slices.ContainsFunc(f.claims, func(c claim) bool {
		return c.Start == insertion.Start && !c.derived && !isParted(strings.TrimSpace(c.Text), separator)
	})
	switch at := int(previous.End()); {
	case leadsWithSeparator, isFirst && (isOwnLines || !followsAnother):
	case isOwnLines || !isBlank(doc.Text[at:insertion.Start]):
		f.add(d.current, true, text.Splice{Start: at, End: at, Text: separator})
	case isFirst:
		insertion.Text = separator + " " + strings.TrimLeft(insertion.Text, " ")
	default:
		insertion = text.Splice{Start: at, End: at, Text: separator + " " + strings.TrimLeft(insertion.Text, " ")}
	}
	f.add(d.current, false, insertion)
	return nil
}

// isParted reports whether nothing need stand between an item and the next.
func isParted(item, separator string) bool {
	return strings.HasSuffix(item, separator) || separator == ";" && strings.HasSuffix(item, "}")
}

// partedFrom returns a new item with the separator that it needs before the next child of its list.
// One on lines of its own always gets it, so that several can follow each other.
func partedFrom(next syntax.Node, lists *lang.Lists, item string, isOwnLines, touchesNext bool) string {
	separator, tokens := string(lists.Separator), lists.Tokens([]byte(item))
	end := tokens[len(tokens)-1].End
	head, tail := item[:end], item[end:]
	switch {
	case next.Is(separator):
		return strings.TrimSuffix(head, separator) + tail
	case isParted(head, separator) || next == next.Parent().LastChild() && !isOwnLines:
		return item
	case tail == "" && touchesNext:
		return item + separator + " "
	}
	return head + separator + tail
}

// neighbours returns the list in which offset stands between two children, and those two. Comments are none.
func neighbours(tree *syntax.Tree, lists *lang.Lists, offset int) (list, previous, next syntax.Node) {
	tree.Root().Walk(func(n syntax.Node) bool {
		holds := int(n.Start()) < offset && offset < int(n.End())
		if holds {
			list = n
		}
		return holds || n == tree.Root()
	})
	for child := range list.Children() {
		switch {
		case child.IsExtra():
		case int(child.End()) <= offset:
			previous = child
		case !next.Exists():
			next = child
		}
	}
	if !lang.Among(list.Kind(), lists.Kinds) || !previous.Exists() || !next.Exists() {
		list = syntax.Node{}
	}
	return list, previous, next
}

// withTerminator keeps the ";" that ended a replaced statement of a data format, if the new text has none.
func withTerminator(place *target.Place, splice text.Splice) text.Splice {
	editing := editingOf(place)
	tokensOf := editing.ListTokens
	if editing.Lists != nil && editing.Lists.Separator == ';' {
		tokensOf = editing.Lists.Tokens
	}
	if tokensOf == nil || place.Document.Text[splice.End-1] != ';' {
		return splice
	}
	if tokens := tokensOf([]byte(splice.Text)); len(tokens) > 0 {
		if end := tokens[len(tokens)-1].End; !isAmong(splice.Text[end-1], ";}") {
			splice.Text = splice.Text[:end] + ";" + splice.Text[end:]
		}
	}
	return splice
}
