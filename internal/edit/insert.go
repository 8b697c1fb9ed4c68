package edit

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lazy"
	"tenon/internal/target"
	"tenon/internal/text"
)

// planInsert adds whole lines wherever the target has its lines to itself, and
// otherwise puts the text right beside it.
func planInsert(ctx context.Context, d *Draft, e Edit) error {
	if *e.Text == "" {
		return invalid("insert needs text")
	}
	place, f, err := d.locate(ctx, e)
	if err != nil {
		return err
	}
	doc := place.Document
	var splice text.Splice
	switch inside := e.Where == "start" || e.Where == "end"; {
	case place.Kind == target.Declaration && inside:
		if splice, err = insertInside(ctx, place, e.Where == "start", *e.Text); err != nil {
			return err
		}
	case e.Where == "before" && editingOf(place).Indented && opensItem(doc, place.Start):
		column := place.Start - doc.LineStart(doc.Line(place.Start))
		splice = text.Splice{Start: place.Start, End: place.Start, Text: asLines(strings.TrimLeft(*e.Text, " ")) + strings.Repeat(" ", column)}
	case e.Where == "before" || e.Where == "start":
		splice = insertBefore(doc, place.Start, *e.Text)
	case place.Kind == target.Declaration:
		splice = insertAfterIn(ctx, place, place.End, *e.Text)
	default:
		splice = insertLines(doc, place.End, *e.Text)
	}
	if f.mendsCommas(place) {
		f.add(d.current, false, withCommas(doc.Text, splice, f.listTokens)...)
		return nil
	}
	if err := d.checkIndentation(ctx, place, splice, cmp.Or(e.Where, "after")); err != nil {
		return err
	}
	return d.addParted(ctx, f, place, splice)
}

func insertInside(ctx context.Context, place *target.Place, atStart bool, addition string) (text.Splice, error) {
	symbol, err := bodied(ctx, place)
	if err != nil {
		return text.Splice{}, err
	}
	doc, start, end := place.Document, int(symbol.Body.Start), int(symbol.Body.End)
	body := doc.Text[start:end]
	if len(body) == 0 {
		return fill(doc, symbol, addition), nil
	}
	if isBracketed(place, symbol) {
		if isBlank(body[1:len(body)-1]) && !bytes.Contains(body, []byte("\n")) && isLines(addition) && takesLines(place, body[0]) {
			return text.Splice{Start: start + 1, End: end - 1, Text: onOwnLines(doc, start, addition)}, nil
		}
		if atStart {
			return insertAfter(doc, start+1, addition), nil
		}
		return insertBefore(doc, end-1, addition), nil
	}
	if _, ownLines := indentBefore(doc, start); !ownLines || symbol.Kind.IsData() {
		return insertInline(ctx, place, symbol, atStart, addition)
	}
	switch length := docStringLength(symbol, body); {
	case !atStart:
		return insertAfterIn(ctx, place, end, addition), nil
	case length > 0:
		return insertAfter(doc, start+length, addition), nil
	}
	return insertBefore(doc, startWithComments(ctx, place, start), addition), nil
}

// insertInline adds to a body that starts on the line of its name, where that has a meaning.
func insertInline(ctx context.Context, place *target.Place, symbol *facts.Symbol, atStart bool, addition string) (text.Splice, error) {
	doc, start, end := place.Document, int(symbol.Body.Start), int(symbol.Body.End)
	header := bytes.IndexByte(doc.Text[start:end], '\n') // as "|" or an anchor is in YAML
	switch isItem := symbol.NameSpan.Empty(); {
	case symbol.Kind == facts.Element && atStart:
		return text.Splice{Start: start, End: start, Text: addition}, nil
	case symbol.Kind == facts.Element:
		return text.Splice{Start: end, End: end, Text: addition}, nil
	case editingOf(place).Indented && !atStart && (header >= 0 || isItem):
		return insertAfterIn(ctx, place, end, addition), nil
	case editingOf(place).Indented && header >= 0 && isAmong(doc.Text[start], "|>&!"):
		return insertLines(doc, start+header+1, addition), nil
	}
	return text.Splice{}, invalid("the body of %s is not a block to insert into; use replace or patch", place)
}

// isBracketed reports whether the first and last bytes of a body enclose its members.
func isBracketed(place *target.Place, symbol *facts.Symbol) bool {
	source, kind := place.Document.Text, symbol.Kind
	switch string([]byte{source[symbol.Body.Start], source[symbol.Body.End-1]}) {
	case "[]":
		return kind.IsData() || kind == facts.Key
	case "()":
		return kind == facts.Table
	}
	return hasBraces(place, symbol)
}

var leadingString = lazy.Regexp(`^(?s)[rRuU]?(?:"""(?:\\.|[^\\])*?"""|'''(?:\\.|[^\\])*?'''|"(?:\\.|[^\\"])*"|'(?:\\.|[^\\'])*')`)

// docStringLength measures a string that opens a documented body, and must go on doing so.
func docStringLength(symbol *facts.Symbol, body []byte) int {
	if symbol.Doc == "" {
		return 0
	}
	return len(leadingString().Find(body))
}

func insertBefore(doc *text.Document, offset int, addition string) text.Splice {
	if indent, first := indentBefore(doc, offset); first {
		return insertLines(doc, offset-len(indent), addition)
	}
	return text.Splice{Start: offset, End: offset, Text: addition}
}

// lineTail matches what may follow a declaration on a line that it has to itself.
var lineTail = lazy.Regexp(`^[,;\s]*(?:$|//|--\s|#(?:$|[^\w\[])|/\*(?:[^*]|\*+[^*/])*\*+/$)`)

func insertAfter(doc *text.Document, offset int, addition string) text.Splice {
	if offset > 0 && doc.Text[offset-1] == '\n' {
		return insertLines(doc, offset, addition)
	}
	if rest, next := restOfLine(doc, offset); lineTail().Match(rest) {
		return insertLines(doc, next, addition)
	}
	return text.Splice{Start: offset, End: offset, Text: addition}
}

// insertAfterIn is insertAfter with what the format of a place says about the rest of the line.
func insertAfterIn(ctx context.Context, place *target.Place, offset int, addition string) text.Splice {
	doc, lists := place.Document, editingOf(place).Lists
	switch rest, next := restOfLine(doc, offset); {
	case len(rest) > 0 && isProse(ctx, place): // it is text, whatever it looks like
		return text.Splice{Start: offset, End: offset, Text: addition}
	case len(rest) > 0 && lists != nil && len(lists.Tokens(bytes.TrimPrefix(rest, []byte(",")))) == 0: // it is a comment
		return insertLines(doc, next, addition)
	}
	return insertAfter(doc, offset, addition)
}

// insertLines inserts at the start of a line, or after a last line that has no end.
func insertLines(doc *text.Document, offset int, addition string) text.Splice {
	if offset == len(doc.Text) && offset > 0 && !bytes.HasSuffix(doc.Text, []byte("\n")) {
		if !strings.HasPrefix(addition, "\n") && !strings.HasPrefix(addition, "\r\n") {
			addition = "\n" + addition
		}
		return text.Splice{Start: offset, End: offset, Text: addition}
	}
	return text.Splice{Start: offset, End: offset, Text: asLines(addition)}
}
