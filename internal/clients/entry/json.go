package entry

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"tenon/internal/text"
)

// JSON lists servers by name under this top-level key. Comments and trailing commas are accepted.
type JSON string

const jsonSpace = " \t\r\n"

// parseJSON returns no value for a file that holds only comments and space.
func parseJSON(doc *text.Document) (*hujson.Value, error) {
	// The parser wants a line end after a last comment.
	root, err := hujson.Parse(slices.Concat(doc.Text, []byte("\n")))
	if err != nil {
		if filled, err := hujson.Parse(slices.Concat(doc.Text, []byte("\n{}"))); err == nil && filled.StartOffset > len(doc.Text) {
			return nil, nil
		}
		line := 1
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &line) // the position is only in the message
		return nil, malformed(min(line, doc.LineCount()), "not valid JSON: %v", cmp.Or(errors.Unwrap(err), err))
	}
	if root.Value.Kind() != '{' {
		return nil, malformed(doc.Line(root.StartOffset), "it must be one JSON object")
	}
	return &root, nil
}

func (key JSON) read(doc *text.Document) (Values, any, error) {
	root, err := parseJSON(doc)
	settings := map[string]any{}
	if root == nil {
		return nil, settings, err
	}
	root.Standardize()
	decoder := json.NewDecoder(bytes.NewReader(root.Pack()))
	decoder.UseNumber()
	if err := decoder.Decode(&settings); err != nil {
		return nil, nil, malformed(1, "not valid JSON: %v", err)
	}
	entry, err := takeEntry(settings, string(key))
	return entry, settings, err
}

func membersOf(object *hujson.Value) []hujson.ObjectMember {
	return object.Value.(*hujson.Object).Members
}

// memberNamed returns the index of the member that counts, which is the last of its name, or -1.
func memberNamed(object *hujson.Value, name string) int {
	for i, member := range slices.Backward(membersOf(object)) {
		if member.Name.Value.(hujson.Literal).String() == name {
			return i
		}
	}
	return -1
}

// valueAt follows names from an object, and returns nil if one is missing.
func valueAt(value *hujson.Value, names ...string) *hujson.Value {
	for _, name := range names {
		i := memberNamed(value, name)
		if i < 0 {
			return nil
		}
		value = &membersOf(value)[i].Value
	}
	return value
}

// commaAfter returns the offset of the comma that follows a value, or -1.
func commaAfter(doc *text.Document, value hujson.Value) int {
	if at := value.EndOffset + len(value.AfterExtra); doc.Text[at] == ',' {
		return at
	}
	return -1
}

// layout says how a member is written: on one line if unit is empty.
type layout struct{ indent, unit string }

func (l layout) member(field Field) string {
	inner, isObject := field.Value.([]Field)
	if !isObject {
		return literal(field.Key) + ": " + literal(field.Value)
	}
	deeper := layout{l.indent + l.unit, l.unit}
	var members []string
	for _, field := range inner {
		members = append(members, deeper.member(field))
	}
	if l.unit == "" {
		return literal(field.Key) + ": {" + strings.Join(members, ", ") + "}"
	}
	return literal(field.Key) + ": {\n" + deeper.indent + strings.Join(members, ",\n"+deeper.indent) + "\n" + l.indent + "}"
}

func (key JSON) add(doc *text.Document, fields []Field) ([]text.Splice, error) {
	root, _ := parseJSON(doc)
	entry := Field{Name, fields}
	servers, unit := Field{string(key), []Field{entry}}, "  "
	if root == nil {
		return appendLines(doc, "{\n"+unit+layout{unit, unit}.member(servers)+"\n}\n"), nil
	}
	if members := membersOf(root); len(members) > 0 {
		unit = indentAt(doc, members[0].Name.StartOffset)
	}
	if existing := valueAt(root, string(key)); existing != nil {
		return appendMember(doc, existing, entry, unit), nil
	}
	return appendMember(doc, root, servers, unit), nil
}

// appendMember adds a last member, after any comments. The file indents by unit, if at all.
func appendMember(doc *text.Document, object *hujson.Value, field Field, unit string) (splices []text.Splice) {
	members, closing := membersOf(object), object.EndOffset-1
	at := len(bytes.TrimRight(doc.Text[:closing], jsonSpace))
	lineEnd := bytes.IndexAny(doc.Text[at:closing], "\r\n")
	outer := indentAt(doc, object.StartOffset)
	indent, before, after := outer+unit, "", ""
	if len(members) > 0 {
		last := members[len(members)-1]
		if before = " "; commaAfter(doc, last.Value) >= 0 {
			after = ","
		} else {
			splices = append(splices, insertion(last.Value.EndOffset, ","))
		}
		if doc.Line(last.Name.StartOffset) > doc.Line(object.StartOffset) {
			indent = indentAt(doc, last.Name.StartOffset)
		}
	}
	switch {
	case lineEnd >= 0:
		return append(splices, insertion(at+lineEnd, "\n"+indent+layout{indent, unit}.member(field)+after))
	case len(members) == 0 && unit != "":
		return []text.Splice{{Start: at, End: closing, Text: "\n" + indent + layout{indent, unit}.member(field) + "\n" + outer}}
	}
	return append(splices, insertion(at, before+layout{}.member(field)+after))
}

func (key JSON) replace(doc *text.Document, field Field) (text.Splice, error) {
	root, _ := parseJSON(doc)
	value := valueAt(root, string(key), Name, field.Key)
	if value == nil {
		return text.Splice{}, errLayout
	}
	if list, isList := value.Value.(*hujson.Array); isList {
		between := slices.Clone(list.AfterExtra)
		for _, item := range list.Elements {
			between = slices.Concat(between, item.BeforeExtra, item.AfterExtra)
		}
		if !between.IsStandard() {
			return text.Splice{}, errComments
		}
	}
	return text.Splice{Start: value.StartOffset, End: value.EndOffset, Text: literal(field.Value)}, nil
}

func (key JSON) remove(doc *text.Document) (splices []text.Splice, err error) {
	root, _ := parseJSON(doc)
	servers := valueAt(root, string(key))
	members, i := membersOf(servers), memberNamed(servers, Name)
	start, end := members[i].Name.StartOffset, members[i].Value.EndOffset
	switch comma := commaAfter(doc, members[i].Value); {
	case comma == end:
		end++
	case comma >= 0:
		splices = append(splices, text.Splice{Start: comma, End: comma + 1})
	case i > 0:
		comma = commaAfter(doc, members[i-1].Value)
		splices = append(splices, text.Splice{Start: comma, End: comma + 1})
	}
	inside := text.Splice{Start: servers.StartOffset + 1, End: servers.EndOffset - 1}
	if len(bytes.Trim(slices.Concat(doc.Text[inside.Start:start], doc.Text[end:inside.End]), jsonSpace)) == 0 {
		return []text.Splice{inside}, nil
	}
	first, last := doc.Line(start), doc.Line(end-1)
	from, to := doc.LineRange(first, last)
	switch before := bytes.TrimRight(doc.Text[from:start], " \t"); {
	case len(before) > 0:
		start = from + len(before)
	case len(bytes.Trim(doc.Text[end:to], jsonSpace)) == 0:
		start, end = from, to
	}
	return append(splices, text.Splice{Start: start, End: end}), nil
}
