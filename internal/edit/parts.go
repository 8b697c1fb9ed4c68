package edit

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/lang"
	"tenon/internal/languages"
	"tenon/internal/lazy"
	"tenon/internal/target"
	"tenon/internal/text"
)

// Data and markup can be misread without a syntax error, as when new text lands under another key.
// This file lays out an edit by name so that it stays in the part of the file that it names.

// editingOf returns the rules of a symbol's language, or none for any other place.
func editingOf(place *target.Place) *lang.Editing {
	if place.Kind != target.Declaration {
		return &lang.Editing{}
	}
	return &languages.Named(place.File.Language).Editing
}

// isProse reports whether what stands beside the symbol at a place is text.
func isProse(ctx context.Context, place *target.Place) bool {
	outline, err := place.Outline(ctx)
	return err == nil && slices.Contains([]facts.Kind{facts.Element, facts.Section}, outline.Symbols[place.Symbol].Kind)
}

func isBlank(source []byte) bool { return len(bytes.TrimSpace(source)) == 0 }

// isLines reports whether new text is written to have lines of its own.
func isLines(addition string) bool {
	return strings.Contains(strings.TrimSpace(addition), "\n") || strings.HasPrefix(addition, "  ") || strings.HasPrefix(addition, "\t")
}

// takesLines reports whether the format of a place wants such text laid out after an opening bracket.
func takesLines(place *target.Place, opener byte) bool {
	lists := editingOf(place).Lists
	return lists != nil && opener != lists.OneLine
}

// opensItem reports whether only the dashes of a list's items precede offset on its line.
func opensItem(doc *text.Document, offset int) bool {
	lead := doc.Text[doc.LineStart(doc.Line(offset)):offset]
	return !isBlank(lead) && len(bytes.Trim(lead, " -")) == 0
}

// onOwnLines lays new text out between two brackets that share the line of offset.
func onOwnLines(doc *text.Document, offset int, addition string) string {
	line := doc.Text[doc.LineStart(doc.Line(offset)):offset]
	indent := line[:len(line)-len(bytes.TrimLeft(line, " \t"))]
	return "\n" + asLines(strings.TrimLeft(addition, "\r\n")) + string(indent)
}

// isDataBlock reports whether braces follow a symbol's name as those of an HCL block do, and are not its value.
func isDataBlock(place *target.Place, symbol *facts.Symbol) bool {
	head := bytes.TrimSpace(place.Document.Text[symbol.Range.Start:symbol.Body.Start])
	editing := editingOf(place)
	return editing.Lists != nil && !editing.Indented && !symbol.NameSpan.Empty() && len(head) > 0 && !isAmong(head[len(head)-1], "=:")
}

// startWithComments returns the start of a body or, if its first key has comments above it, theirs.
func startWithComments(ctx context.Context, place *target.Place, start int) int {
	outline, err := place.Outline(ctx)
	if err != nil || place.Symbol+1 == len(outline.Symbols) {
		return start
	}
	if first := &outline.Symbols[place.Symbol+1]; first.Parent == place.Symbol && first.Kind.IsPart() {
		return min(start, int(first.Range.Start))
	}
	return start
}

var blockScalar = lazy.Regexp(`(?:^|\s)[|>][-+\d]*[ \t]*(?:#.*)?\r?\n`)

// withCommentApart gives the comment after a replaced value a line of its own, where a block of text would take it in.
func withCommentApart(place *target.Place, splice text.Splice) text.Splice {
	doc := place.Document
	rest, _ := restOfLine(doc, splice.End)
	if !editingOf(place).Indented || !bytes.HasPrefix(rest, []byte("#")) || !blockScalar().MatchString(splice.Text) {
		return splice
	}
	indent, _ := indentBefore(doc, place.Start)
	splice.End += bytes.IndexByte(doc.Text[splice.End:], '#')
	splice.Text = asLines(splice.Text) + indent
	return splice
}

// hasEmptyBody reports whether a symbol has nothing in it, but a place for that.
func hasEmptyBody(symbol *facts.Symbol) bool {
	return symbol.Body.Empty() && symbol.Body.Start > 0 && (symbol.Kind.IsPart() || symbol.Kind == facts.Resource || symbol.Kind == facts.Stage)
}

// fill puts the first text into such a body.
func fill(doc *text.Document, symbol *facts.Symbol, addition string) text.Splice {
	at := int(symbol.Body.Start)
	rest, next := restOfLine(doc, at)
	switch {
	case symbol.Kind == facts.Element && len(rest) > 0:
		return text.Splice{Start: at, End: at, Text: addition}
	case symbol.Kind != facts.Section && doc.Text[at-1] == ':' && !isLines(addition) && !strings.HasPrefix(addition, "- "):
		return text.Splice{Start: at, End: at, Text: " " + strings.TrimSpace(addition)}
	}
	return insertLines(doc, next, addition)
}

// placeless matches a line whose indentation means nothing: a blank one, a comment, a closing bracket or a template's tag.
var placeless = lazy.Regexp(`^(?:[\s\pZ\v\x85]*$|[#\]}]|\{[{%])`)

// checkIndentation refuses new text that its indentation puts elsewhere than asked. how is
// the where of an insertion, or the part of a replacement.
func (d *Draft) checkIndentation(ctx context.Context, place *target.Place, splice text.Splice, how string) error {
	if !editingOf(place).Indented || d.Allows(failure.SyntaxError) {
		return nil
	}
	outline, err := place.Outline(ctx)
	if err != nil {
		return err
	}
	doc, symbol := place.Document, &outline.Symbols[place.Symbol]
	column, counts := columnOf(doc, outline, symbol)
	if !counts {
		return nil
	}
	isBeside := how == "before" || how == "after"
	isInside := !isBeside && how != "whole" && symbol.Body.Start != symbol.NameSpan.Start
	indent, opensLine := indentBefore(doc, splice.Start)
	for i, line := range strings.Split(indent+splice.Text, "\n") {
		code := strings.TrimLeft(line, " ")
		if i == 0 && !opensLine || placeless().MatchString(code) {
			continue
		}
		least := column
		if isItem := strings.Fields(code)[0] == "-"; isInside && (!isItem || symbol.NameSpan.Empty()) {
			least++ // only a key's items may stand in its own column
		}
		if has := len(line) - len(code); has < least || how == "before" && opensLine && has > least {
			return failure.New(failure.SyntaxError, `line %d of the text is indented by %d and %s by %d, so it would land under another key; nothing was written. `+
				`Give the text the indentation that it needs in the file, or pass allow: ["syntax_error"]`, i+1, has, place, column)
		}
		if isBeside {
			break // what follows it may end the block on purpose
		}
	}
	return nil
}

// columnOf returns the indentation of a key or an item, and whether that says where it belongs.
func columnOf(doc *text.Document, outline *facts.Outline, symbol *facts.Symbol) (column int, counts bool) {
	key := int(symbol.NameSpan.Start)
	lead := bytes.TrimRight(doc.Text[doc.LineStart(doc.Line(key)):key], `"'`)
	return len(lead), len(bytes.Trim(lead, " -")) == 0 && !isInBrackets(doc, outline, symbol)
}

// isInBrackets reports whether a symbol stands in a list or a mapping whose indentation means nothing.
func isInBrackets(doc *text.Document, outline *facts.Outline, symbol *facts.Symbol) bool {
	for symbol.Parent != facts.NoSymbol {
		if symbol = &outline.Symbols[symbol.Parent]; !symbol.Body.Empty() && isAmong(doc.Text[symbol.Body.Start], "[{") {
			return true
		}
	}
	return bytes.HasPrefix(doc.Text, []byte("{"))
}
