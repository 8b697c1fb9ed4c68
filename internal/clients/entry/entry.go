// Package entry changes Tenon's entry in an MCP client's settings, and no other byte.
//
// Every change is read back before it is returned. One that would make the file
// say anything else than was meant is refused.
package entry

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/text"
)

// Name is what clients call the server.
const Name = "tenon"

// Field is a key of the entry, with a string or a list of strings.
type Field struct {
	Key   string
	Value any
}

// Values is an entry as it was read. Its lists are []any.
type Values map[string]any

// Format is one way to list servers.
type Format interface {
	// read returns the entry, or nil, and all else that the file says, less any empty list of servers.
	read(doc *text.Document) (entry Values, rest any, err error)
	// These three are given only a file that read accepts. They return errLayout for one that they cannot change.
	add(doc *text.Document, fields []Field) ([]text.Splice, error)
	replace(doc *text.Document, field Field) (text.Splice, error)
	remove(doc *text.Document) ([]text.Splice, error)
}

var (
	errLayout   = errors.New("it is laid out in a way that Tenon cannot change safely")
	errComments = errors.New("a list in Tenon's entry holds comments, which would be lost")
)

// Read returns the entry, or nil if there is none.
func Read(format Format, raw []byte) (Values, error) {
	entry, _, err := read(format, text.Decode(raw))
	return entry, err
}

func read(format Format, doc *text.Document) (Values, any, error) {
	if doc.IsBinary() {
		return nil, nil, malformed(1, "it is not text")
	}
	return format.read(doc)
}

// Add returns a file without the entry, with it.
func Add(format Format, raw []byte, fields []Field) ([]byte, error) {
	return change(format, raw, fields, func(doc *text.Document, _ Values) ([]text.Splice, error) { return format.add(doc, fields) })
}

// Set gives new values to keys that the entry has. Its other keys stay.
func Set(format Format, raw []byte, fields []Field) ([]byte, error) {
	return change(format, raw, fields, func(doc *text.Document, old Values) (splices []text.Splice, err error) {
		for _, field := range fields {
			if reflect.DeepEqual(old[field.Key], field.asRead()) {
				continue
			}
			splice, err := format.replace(doc, field)
			if err != nil {
				return nil, err
			}
			splices = append(splices, splice)
		}
		return splices, nil
	})
}

// Remove returns a file with the entry, without it.
func Remove(format Format, raw []byte) ([]byte, error) {
	return change(format, raw, nil, func(doc *text.Document, _ Values) ([]text.Splice, error) { return format.remove(doc) })
}

// change makes the splices, and checks that they gave the entry those fields or, with none, removed it.
func change(format Format, raw []byte, fields []Field, plan func(*text.Document, Values) ([]text.Splice, error)) ([]byte, error) {
	doc := text.Decode(raw)
	old, rest, err := read(format, doc)
	if err != nil {
		return nil, err
	}
	splices, err := plan(doc, old)
	if err != nil {
		return nil, byHand(err, fields)
	}
	if doc, err = doc.Apply(splices); err != nil {
		return nil, byHand(err, fields)
	}
	got, restAfter, err := read(format, doc)
	if err != nil || !alike(got, old.with(fields)) || !alike(restAfter, rest) {
		return nil, byHand(errLayout, fields)
	}
	return doc.Raw, nil
}

// alike compares printed forms, in which NaN equals itself.
func alike(a, b any) bool {
	return reflect.DeepEqual(a, b) || fmt.Sprintf("%#v", a) == fmt.Sprintf("%#v", b)
}

func (v Values) with(fields []Field) Values {
	if fields == nil {
		return nil
	}
	changed := Values{}
	maps.Copy(changed, v)
	for _, field := range fields {
		changed[field.Key] = field.asRead()
	}
	return changed
}

func byHand(cause error, fields []Field) error {
	if fields == nil {
		return failure.New(failure.Unsupported, "%w; remove the server %s by hand", cause, Name)
	}
	var pairs []string
	for _, field := range fields {
		pairs = append(pairs, field.Key+" = "+literal(field.Value))
	}
	return failure.New(failure.Unsupported, "%w; by hand, give the server %s %s", cause, Name, strings.Join(pairs, ", "))
}

func malformed(line int, format string, args ...any) error {
	return failure.New(failure.SyntaxError, "line %d: %s", line, fmt.Sprintf(format, args...)).With("line", line)
}

func (f Field) asRead() any {
	words, isList := f.Value.([]string)
	if !isList {
		return f.Value
	}
	list := make([]any, len(words))
	for i, word := range words {
		list[i] = word
	}
	return list
}

// Words returns a key's string, or its list of strings. It fails for a value of any other kind.
func (v Values) Words(key string) (words []string, ok bool) {
	list, isList := v[key].([]any)
	if !isList {
		list = []any{v[key]}
	}
	for _, item := range list {
		word, isString := item.(string)
		if !isString {
			return nil, false
		}
		words = append(words, word)
	}
	return words, true
}

// literal spells a field's value as JSON, which TOML and YAML read alike.
func literal(value any) string {
	if words, isList := value.([]string); isList {
		words = slices.Clone(words)
		for i, word := range words {
			words[i] = literal(word)
		}
		return "[" + strings.Join(words, ", ") + "]"
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}

// takeEntry removes the entry from the servers under a key, and those if no other is left.
func takeEntry(settings map[string]any, key string) (Values, error) {
	servers, isTable := settings[key].(map[string]any)
	if _, present := settings[key]; present && !isTable {
		return nil, failure.New(failure.Unsupported, "%s does not hold servers by name", key)
	}
	entry, isTable := servers[Name].(map[string]any)
	if _, present := servers[Name]; present && !isTable {
		return nil, failure.New(failure.Unsupported, "%s.%s is not a server's settings", key, Name)
	}
	if delete(servers, Name); len(servers) == 0 {
		delete(settings, key)
	}
	return entry, nil
}

func insertion(at int, added string) text.Splice { return text.Splice{Start: at, End: at, Text: added} }

// appendLines adds lines after the file's last.
func appendLines(doc *text.Document, lines string) []text.Splice {
	if len(doc.Text) > 0 && !bytes.HasSuffix(doc.Text, []byte("\n")) {
		lines = "\n" + lines
	}
	return []text.Splice{insertion(len(doc.Text), lines)}
}

// deleteLines removes whole lines, first to last.
func deleteLines(doc *text.Document, first, last int) text.Splice {
	start, end := doc.LineRange(first, last)
	return text.Splice{Start: start, End: end}
}

// indentAt returns the indentation of the line that holds an offset.
func indentAt(doc *text.Document, offset int) string {
	line := doc.LineText(doc.Line(offset))
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}
