package edit

import (
	"bytes"
	"context"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
	"tenon/internal/target"
	"tenon/internal/text"
)

// deleteText removes lines, or a symbol.
func (d *Draft) deleteText(ctx context.Context, place *target.Place, f *entry) error {
	if place.Kind != target.Declaration {
		f.add(d.current, false, text.Splice{Start: place.Start, End: place.End})
		return nil
	}
	outline, err := place.Outline(ctx)
	if err != nil {
		return err
	}
	own := &outline.Symbols[place.Symbol]
	for i, other := range outline.Symbols {
		if other.Range == own.Range && other.NameSpan != own.NameSpan && other.Parent == own.Parent && !own.Body.Holds(other.NameSpan.Start) {
			return invalid("%s is declared in one statement with %s, which would go too; use patch", place, outline.Selector(i))
		}
	}
	tree, err := d.treeAt(ctx, place)
	if err != nil {
		return err
	}
	if err := d.checkExtent(place, tree); err != nil {
		return err
	}
	if isProse(ctx, place) {
		f.add(d.current, false, proseRemoval(place))
		return nil
	}
	before := tokenBefore(tree, own)
	if slices.Contains(needsOperand, before.Kind()) {
		return invalid("%s is part of a larger statement, whose %q would then take the code after it; use patch", place, before.Kind())
	}
	if f.mendsCommas(place) {
		before = syntax.Node{} // or the deletions of two neighbours would overlap
	}
	f.add(d.current, false, removal(place.Document, own, before))
	return nil
}

// proseRemoval leaves the punctuation and the spaces beside a symbol, which are text.
func proseRemoval(place *target.Place) text.Splice {
	indent, first := indentBefore(place.Document, place.Start)
	if rest, next := restOfLine(place.Document, place.End); first && len(rest) == 0 {
		return text.Splice{Start: place.Start - len(indent), End: next}
	}
	return text.Splice{Start: place.Start, End: place.End}
}

// needsOperand are the tokens that go on to the next line for what must follow them.
var needsOperand = []string{"=", "&&", "||", "??", "|", "=>"}

// tokenBefore returns the token before a symbol, if the two are parts of one construct.
func tokenBefore(tree *syntax.Tree, symbol *facts.Symbol) (token syntax.Node) {
	if symbol.Kind == facts.Macro {
		return token // a directive is no part of the code around it
	}
	tree.Root().Walk(func(n syntax.Node) bool {
		if n.Start() >= symbol.Range.Start || n.IsExtra() {
			return false
		}
		if !n.FirstChild().Exists() && n.End() > n.Start() {
			token = n
		}
		return true
	})
	if !token.Exists() || token.Parent().End() <= symbol.NameSpan.Start {
		return syntax.Node{}
	}
	return token
}

// removal takes a symbol with its separator, and with its lines if it has them to itself.
func removal(doc *text.Document, symbol *facts.Symbol, before syntax.Node) text.Splice {
	start, end := int(symbol.Range.Start), int(symbol.Range.End)
	indent, first := indentBefore(doc, start)
	rest, next := restOfLine(doc, end)
	endsInSemicolon := doc.Text[end-1] == ';'
	if before.Kind() == "," && (!first || endsInSemicolon || !mayFollowComma().Match(doc.Text[end:])) && !bytes.HasPrefix(rest, []byte(",")) {
		// The last of a list takes the comma before it, and leaves comments and the list's ";".
		splice := text.Splice{Start: int(before.Start()), End: end}
		if endsInSemicolon {
			splice.End--
		}
		if between := doc.Text[before.End():start]; len(bytes.TrimSpace(between)) > 0 {
			splice.Text = string(between)
		}
		return splice
	}
	separators := ",;"
	if symbol.Kind == facts.Variant {
		separators = "," // a ";" parts the constants from the other members
	}
	switch {
	case first && len(bytes.Trim(rest, separators)) == 0:
		return text.Splice{Start: start - len(indent), End: next}
	case !endsInSemicolon && bytes.IndexAny(rest, separators) == 0:
		rest = bytes.TrimSpace(rest[1:])
	}
	if len(rest) > 0 {
		return text.Splice{Start: start, End: end + bytes.LastIndex(doc.Text[end:next], rest)}
	}
	return text.Splice{Start: start, End: end + len(bytes.TrimRight(doc.Text[end:next], "\r\n"))}
}

// mayFollowComma matches code that starts with a closing bracket or a comma, past comments.
var mayFollowComma = lazy.Regexp(`^(?:\s|//.*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*[,})\]]`)
