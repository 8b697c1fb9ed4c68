package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"tenon/internal/lazy"
)

// parseArguments decodes a call's arguments, which may be absent, null, or an
// object that was turned into a string.
func parseArguments(raw []byte) (map[string]any, error) {
	// Decoding would replace these, and an edit would write the replacement.
	if !utf8.Valid(raw) {
		return nil, invalid("the arguments are not valid UTF-8")
	}
	if half := loneSurrogate(raw); half != nil {
		return nil, invalid("the arguments hold %s, which is half of a character", half)
	}
	raw = bytes.TrimSpace(bytes.TrimPrefix(raw, []byte("\ufeff")))
	if len(raw) == 0 {
		return nil, nil
	}
	value, err := decodeJSON(string(raw))
	if err != nil {
		return nil, invalid("the arguments are not valid JSON: %v", err)
	}
	if value == nil || value == "" {
		return nil, nil
	}
	given, ok := unquote(value).(map[string]any)
	if !ok {
		return nil, invalid("the arguments must be a JSON object")
	}
	return given, nil
}

// escape matches a JSON escape, and in its group a surrogate that lacks its partner.
var escape = lazy.Regexp(`(?i)\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.`)

func loneSurrogate(raw []byte) []byte {
	if !bytes.Contains(raw, []byte(`\ud`)) && !bytes.Contains(raw, []byte(`\uD`)) {
		return nil
	}
	for _, match := range escape().FindAllSubmatch(raw, -1) {
		if match[1] != nil {
			return match[1]
		}
	}
	return nil
}

func decodeJSON(s string) (value any, err error) {
	decoder := json.NewDecoder(strings.NewReader(s))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); err != io.EOF {
		return nil, fmt.Errorf("more follows the value that ends at byte %d", decoder.InputOffset())
	}
	if key := repeatedKey(s); key != "" {
		return nil, fmt.Errorf("one object holds the key %s twice", Clip(key, 40))
	}
	return value, nil
}

// repeatedKey returns, in its quotes, a key that an object of valid JSON holds twice.
// Decoding would drop the first value, such as one of two edits that were run together.
func repeatedKey(s string) string {
	type member struct {
		object int
		key    string
	}
	seen := map[member]bool{}
	var objects []int
	var last string
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			start := i
			for i++; s[i] != '"'; i++ {
				if s[i] == '\\' {
					i++
				}
			}
			last = s[start : i+1]
		case '{':
			objects = append(objects, i)
		case '}':
			objects = objects[:len(objects)-1]
		case ':':
			m := member{objects[len(objects)-1], last}
			if seen[m] {
				return last
			}
			seen[m] = true
		}
	}
	return ""
}

// unquote decodes a string that holds a JSON array or object, and returns any
// other value as it is.
func unquote(value any) any {
	if s, ok := value.(string); ok {
		switch decoded, _ := decodeJSON(s); decoded.(type) {
		case []any, map[string]any:
			return decoded
		}
	}
	return value
}
