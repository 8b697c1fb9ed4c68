package entry

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"tenon/internal/text"
)

// TOML lists servers by name in this table.
type TOML string

func (table TOML) read(doc *text.Document) (Values, any, error) {
	settings := map[string]any{}
	if err := toml.Unmarshal(doc.Text, &settings); err != nil {
		line := 1
		if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = fault.Position()
		}
		return nil, nil, malformed(line, "not valid TOML: %s", strings.TrimPrefix(err.Error(), "toml: "))
	}
	entry, err := takeEntry(settings, string(table))
	return entry, settings, err
}

// statement is a table's header, or a key with its value.
type statement struct {
	path []string
	// A header ends with its last key, and has no value.
	start, value, end int
	// inline marks a key inside braces, and commented a list that holds a comment.
	inline, commented bool
}

func statementsOf(doc *text.Document) (all []statement) {
	parser := unstable.Parser{KeepComments: true}
	parser.Reset(doc.Text)
	var table []string
	for parser.NextExpression() {
		switch node := parser.Expression(); node.Kind {
		case unstable.Table, unstable.ArrayTable:
			header := keyOf(node, nil)
			table, all = header.path, append(all, header)
		case unstable.KeyValue:
			all = appendPair(all, doc, node, table, false)
		}
	}
	return all
}

func keyOf(node *unstable.Node, table []string) statement {
	s := statement{path: slices.Clone(table)}
	for keys := node.Key(); keys.Next(); {
		key := keys.Node()
		if len(s.path) == len(table) {
			s.start = int(key.Raw.Offset)
		}
		s.path, s.end = append(s.path, string(key.Data)), int(key.Raw.Offset+key.Raw.Length)
	}
	return s
}

func appendPair(all []statement, doc *text.Document, node *unstable.Node, table []string, inline bool) []statement {
	s := keyOf(node, table)
	s.value = len(doc.Text) - len(bytes.TrimLeft(doc.Text[s.end:], " \t="))
	s.end, s.inline = int(node.Raw.Offset+node.Raw.Length), inline
	var inner []statement
	for children := node.Value().Children(); children.Next(); {
		switch child := children.Node(); child.Kind {
		case unstable.Comment:
			s.commented = true
		case unstable.KeyValue:
			inner = appendPair(inner, doc, child, s.path, true)
		}
	}
	return append(append(all, s), inner...)
}

func (table TOML) add(doc *text.Document, fields []Field) ([]text.Splice, error) {
	lines := "[" + string(table) + "." + Name + "]\n"
	for _, field := range fields {
		lines += field.Key + " = " + literal(field.Value) + "\n"
	}
	if len(doc.Text) > 0 {
		lines = "\n" + lines
	}
	return appendLines(doc, lines), nil
}

func (table TOML) replace(doc *text.Document, field Field) (text.Splice, error) {
	for _, s := range statementsOf(doc) {
		switch {
		case s.value == 0 || !slices.Equal(s.path, []string{string(table), Name, field.Key}):
		case s.commented:
			return text.Splice{}, errComments
		default:
			return text.Splice{Start: s.value, End: s.end, Text: literal(field.Value)}, nil
		}
	}
	return text.Splice{}, errLayout
}

// remove drops each run of the entry's statements. A comment before or after a run stays.
func (table TOML) remove(doc *text.Document) (splices []text.Splice, err error) {
	inRun := false
	for _, s := range statementsOf(doc) {
		if s.inline {
			continue
		}
		ours := len(s.path) >= 2 && s.path[0] == string(table) && s.path[1] == Name
		first, last := doc.Line(s.start), doc.Line(s.end-1)
		switch {
		case ours && inRun:
			splices[len(splices)-1].End = deleteLines(doc, first, last).End
		case ours && s.value == 0 && first > 1 && len(bytes.TrimSpace(doc.LineText(first-1))) == 0:
			splices = append(splices, deleteLines(doc, first-1, last))
		case ours:
			splices = append(splices, deleteLines(doc, first, last))
		}
		inRun = ours
	}
	return splices, nil
}
