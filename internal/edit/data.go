package edit

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"tenon/internal/lang"
	"tenon/internal/languages"
	"tenon/internal/text"
)

// maxDataChecked bounds the time and the stack that parsers outside the sandbox can take.
const maxDataChecked = 256 << 10

// maxDataParsed bounds the data whose two parses may hold the lock.
const maxDataParsed = 1 << 20

func (d *Draft) isBulkyData(c *change) bool {
	language := d.blank.Language(c.path(), c.after.Text)
	return language != nil && language.Data && max(len(c.before.Text), len(c.after.Text)) > maxDataParsed
}

// guardData asks a format's own parser if there is one, and else the grammar.
func (d *Draft) guardData(c *change, before, after parsed) (found findings, err error) {
	defer func() {
		if len(found.errors) == 0 && err == nil {
			found.errors, err = d.displaced(c, before, after)
		}
	}()
	var checked bool
	if found.errors, checked = d.brokenData(c); checked {
		if len(found.errors) == 0 {
			found.errors = d.addedFlaw(c, languages.Named(after.file.Language))
		}
		return found, nil
	}
	if found.errors, err = d.addedErrors(c, before, after); before.outline != nil && before.outline.ErrorCount > 0 {
		// It is a template or a dialect, and its tree no guide.
		found.limit = c.to + " did not parse in full before this change, so a new syntax error could go unnoticed"
		found.errors = slices.DeleteFunc(found.errors, func(e syntaxError) bool { return e.inTree })
	}
	found.excuse(after)
	return found, err
}

// addedFlaw returns a flaw that the format's own parser lets pass, if there are now more of them.
func (d *Draft) addedFlaw(c *change, language *lang.Language) []syntaxError {
	if language.Flaws == nil {
		return nil
	}
	earlier, now := maps.Collect(language.Flaws(c.before.Text)), maps.Collect(language.Flaws(c.after.Text))
	if len(now) <= len(earlier) {
		return nil
	}
	added := maps.Clone(now)
	for at := range earlier {
		delete(added, shift(c.lines, at, true))
	}
	at := slices.Min(slices.Collect(maps.Keys(added)))
	return []syntaxError{d.errorAt(c.to, c.after, at, now[at])}
}

// excuse turns the grammar's errors into a warning, where it is known to reject what is valid.
func (f *findings) excuse(after parsed) {
	inTree := func(e syntaxError) bool { return e.inTree }
	first := slices.IndexFunc(f.errors, inTree)
	if first < 0 {
		return
	}
	if lenient := languages.Named(after.file.Language).Lenient; lenient != nil && lenient(after.doc.Text) {
		f.limit = fmt.Sprintf("%s does not parse; check it. It was not refused, as it may be a dialect or a template that the grammar lacks", f.errors[first])
		f.errors = slices.DeleteFunc(f.errors, inTree)
	}
}

// brokenData guards JSON and TOML by their own parsers: a file that was well formed must stay so.
func (d *Draft) brokenData(c *change) (added []syntaxError, checked bool) {
	var check func(*text.Document) (offset int, ok bool)
	format := "JSON"
	// The project may have mapped another extension to the format.
	isIn := func(extension string) bool {
		language := d.blank.Language(c.path(), c.after.Text)
		return language != nil && language == languages.Detect("file"+extension, nil)
	}
	switch name := strings.ToLower(path.Base(c.to)); {
	case len(c.before.Text) == 0:
		return nil, false
	case path.Ext(name) == ".json" && !allowsComments(c.to) && json.Valid(c.before.Text):
		check = func(doc *text.Document) (int, bool) { return checkJSON(doc.Text) }
	case max(len(c.before.Text), len(c.after.Text)) > maxDataChecked:
		return nil, false
	case path.Ext(name) == ".toml" || isIn(".toml"):
		check, format = checkTOML, "TOML"
	case path.Ext(name) != ".json" && path.Ext(name) != ".jsonc" && !isIn(".json"):
		return nil, false
	default:
		check = checkCommentedJSON
	}
	if _, ok := check(c.before); !ok {
		return nil, false
	}
	if offset, ok := check(c.after); !ok {
		if offset < 0 {
			offset = c.lines[0].Start
		}
		return []syntaxError{d.errorAt(c.to, c.after, offset, "not valid "+format)}, true
	}
	return nil, true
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
	_, err := hujson.Parse(slices.Concat(doc.Text, []byte("\n"))) // a last comment needs its line end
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
