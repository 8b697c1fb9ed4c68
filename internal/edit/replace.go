package edit

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/languages"
	"tenon/internal/target"
	"tenon/internal/text"
)

func planReplace(ctx context.Context, d *Draft, e Edit) error {
	place, f, err := d.locate(ctx, e)
	if err != nil {
		return err
	}
	if e.Version == "" {
		return d.versionRequired(e.Op, place)
	}
	if place.Kind == target.Declaration {
		if err := d.checkReplaceable(ctx, place); err != nil {
			return err
		}
	}
	doc := place.Document
	splice := text.Splice{Start: place.Start, End: place.End, Text: *e.Text}
	switch {
	case e.Part == "body":
		if splice, err = d.replaceBody(ctx, place, *e.Text); err != nil {
			return err
		}
	case place.Kind == target.Declaration:
		splice = withTerminator(place, withoutRepeatedLineEnd(doc, withoutRepeatedIndent(doc, splice)))
	case place.Kind == target.LineRange && splice.Text != "" && !strings.HasSuffix(splice.Text, "\n") && doc.Text[place.End-1] == '\n':
		splice.Text += "\n" // or the next line would join the last
	}
	if err := d.checkIndentation(ctx, place, splice, cmp.Or(e.Part, "whole")); err != nil {
		return err
	}
	d.written[place.String()] = true
	f.add(d.current, false, withCommentApart(place, splice))
	return nil
}

func (d *Draft) replaceBody(ctx context.Context, place *target.Place, body string) (text.Splice, error) {
	symbol, err := bodied(ctx, place)
	if err != nil {
		return text.Splice{}, err
	}
	doc := place.Document
	splice := text.Splice{Start: int(symbol.Body.Start), End: int(symbol.Body.End), Text: body}
	switch given := strings.TrimSpace(body); {
	case symbol.Body.Empty():
		return fill(doc, symbol, body), nil
	case symbol.Kind == facts.Table && isBracketed(place, symbol) && !strings.HasPrefix(given, "("):
		d.Note("the text has no brackets of its own, so it went between those of %s", place)
	case (symbol.Kind.IsData() || symbol.Kind == facts.Key) && !isDataBlock(place, symbol) || !hasBraces(place, symbol) || isBraced([]byte(given)):
		return withoutRepeatedLineEnd(doc, withoutRepeatedIndent(doc, splice)), nil
	default:
		d.Note("the text has no braces of its own, so it went between those of %s", place)
	}
	splice.Start, splice.End = splice.Start+1, splice.End-1
	if indent, first := indentBefore(doc, splice.End); first {
		splice.Text = "\n" + asLines(strings.TrimPrefix(body, "\n")) + indent
	} else if isLines(body) && takesLines(place, doc.Text[splice.Start-1]) {
		splice.Text = onOwnLines(doc, splice.Start, body)
	}
	return splice, nil
}

// bodied returns the symbol at a place, if it has a body.
func bodied(ctx context.Context, place *target.Place) (*facts.Symbol, error) {
	if place.Kind != target.Declaration {
		return nil, invalid("%s is not a symbol, so it has no body", place)
	}
	outline, err := place.Outline(ctx)
	if err != nil {
		return nil, err
	}
	symbol := &outline.Symbols[place.Symbol]
	if symbol.Body.Empty() && !hasEmptyBody(symbol) {
		return nil, invalid("%s has no body", place)
	}
	return symbol, nil
}

// hasBraces reports whether the body of the symbol at a place is a block in braces.
func hasBraces(place *target.Place, symbol *facts.Symbol) bool {
	language := languages.Detect(place.Path, place.Document.Text)
	if place.File != nil {
		language = languages.Named(place.File.Language)
	}
	isValue := !symbol.Kind.IsData() && language != nil && (language.Editing.Unbraced || symbol.Kind.IsPart() && language.Host() != nil)
	return !isValue && isBraced(place.Document.Text[symbol.Body.Start:symbol.Body.End])
}

func isBraced(source []byte) bool {
	return bytes.HasPrefix(source, []byte("{")) && bytes.HasSuffix(source, []byte("}"))
}

// withoutRepeatedIndent serves a caller who gives the first line's indentation,
// which stands before a symbol's range and stays in the file.
func withoutRepeatedIndent(doc *text.Document, splice text.Splice) text.Splice {
	if indent, first := indentBefore(doc, splice.Start); first {
		splice.Text = strings.TrimPrefix(splice.Text, indent)
	}
	return splice
}

// withoutRepeatedLineEnd does the same for the end of the last line.
func withoutRepeatedLineEnd(doc *text.Document, splice text.Splice) text.Splice {
	rest, next := restOfLine(doc, splice.End)
	endsLine := len(rest) == 0 && next > splice.End && doc.Text[next-1] == '\n' && splice.End > doc.LineStart(doc.Line(splice.End))
	if shorter, ok := strings.CutSuffix(splice.Text, "\n"); ok && endsLine {
		splice.Text = strings.TrimSuffix(shorter, "\r")
	}
	return splice
}

// indentBefore returns what precedes offset on its line, and whether that is only indentation.
func indentBefore(doc *text.Document, offset int) (indent string, first bool) {
	before := doc.Text[doc.LineStart(doc.Line(offset)):offset]
	if len(bytes.TrimLeft(before, " \t")) > 0 {
		return "", false
	}
	return string(before), true
}

// restOfLine returns what follows offset on its line, trimmed, and where the next line starts.
func restOfLine(doc *text.Document, offset int) (rest []byte, next int) {
	next = doc.LineStart(doc.Line(offset) + 1)
	return bytes.TrimSpace(doc.Text[offset:next]), next
}

// asLines ends the last line of text that is not empty.
func asLines(s string) string {
	if s == "" || strings.HasSuffix(s, "\n") {
		return s
	}
	return s + "\n"
}
