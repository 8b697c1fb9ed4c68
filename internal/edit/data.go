package edit

import (
	"encoding/json"
	"errors"
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"tenon/internal/text"
)

// maxDataChecked bounds the time and the stack that parsers outside the sandbox can take.
const maxDataChecked = 256 << 10

// brokenData guards the data formats that have no grammar here: a file that was
// well formed must stay so.
func (d *Draft) brokenData(c *change) []syntaxError {
	var check func(*text.Document) (offset int, ok bool)
	format := "JSON"
	switch name := strings.ToLower(path.Base(c.to)); {
	case len(c.before.Text) == 0 || max(len(c.before.Text), len(c.after.Text)) > maxDataChecked:
		return nil
	case path.Ext(name) == ".toml":
		check, format = checkTOML, "TOML"
	case path.Ext(name) != ".json" && path.Ext(name) != ".jsonc":
		return nil
	case json.Valid(c.before.Text) && !allowsComments(c.to):
		check = func(doc *text.Document) (int, bool) { return checkJSON(doc.Text) }
	default:
		check = checkCommentedJSON
	}
	if _, ok := check(c.before); !ok {
		return nil
	}
	if offset, ok := check(c.after); !ok {
		if offset < 0 {
			offset = c.lines[0].Start
		}
		return []syntaxError{d.errorAt(c.to, c.after, offset, "not valid "+format)}
	}
	return nil
}

// allowsComments knows the JSON files whose readers accept comments and trailing commas.
func allowsComments(file string) bool {
	name, folder := path.Base(file), path.Base(path.Dir(file))
	return strings.HasSuffix(name, ".jsonc") || strings.HasPrefix(name, "tsconfig") || strings.HasPrefix(name, "jsconfig") ||
		name == ".eslintrc.json" || folder == ".vscode" || folder == ".devcontainer"
}

// The checks give an offset of -1 where they know none.

func checkJSON(source []byte) (offset int, ok bool) {
	if json.Valid(source) {
		return 0, true
	}
	if fault, known := errors.AsType[*json.SyntaxError](json.Unmarshal(source, new(json.RawMessage))); known {
		return int(fault.Offset) - 1, false
	}
	return -1, false
}

func checkCommentedJSON(doc *text.Document) (offset int, ok bool) {
	_, err := hujson.Parse(doc.Text)
	return -1, err == nil
}

func checkTOML(doc *text.Document) (offset int, ok bool) {
	err := toml.Unmarshal(doc.Text, new(map[string]any))
	if fault, known := errors.AsType[*toml.DecodeError](err); known {
		line, _ := fault.Position()
		return doc.LineStart(line), false
	}
	return -1, err == nil
}
