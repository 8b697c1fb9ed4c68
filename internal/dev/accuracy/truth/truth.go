// Package truth is the format in which a language's own analyser, an oracle, says
// what a project declares and uses: one JSON [Record] a line, in any order.
//
//	{"file": "a.go"}                                       the oracle analysed this file
//	{"skip": "a.c", "from": 10, "to": 20}                  but not these lines of it
//	{"unknown": "a.py:7:3"}                                nor could it resolve this name
//	{"def": "a.go:3:6", "name": "Close", "kind": "method"} kind: function, type or method
//	{"use": "b.go:9:4", "def": "a.go:3:6"}                 a written use of that declaration
//	{"declaration": "a.go:5:2", "name": "fd"}              anything that an outline should list
//
// A place is where a name starts: a path relative to the project, a line and a
// column in code points, both from 1. Of declarations that are one thing, such as
// a prototype and a definition, an oracle gives one as the def of all their uses.
package truth

import (
	"bytes"
	"fmt"
	"unicode/utf8"
)

// Record is one line. Repeats are harmless.
type Record struct {
	File        string `json:"file,omitempty"`
	Skip        string `json:"skip,omitempty"`
	From        int    `json:"from,omitempty"`
	To          int    `json:"to,omitempty"`
	Unknown     string `json:"unknown,omitempty"`
	Def         string `json:"def,omitempty"`
	Use         string `json:"use,omitempty"`
	Declaration string `json:"declaration,omitempty"`
	Name        string `json:"name,omitempty"`
	Kind        string `json:"kind,omitempty"`
	// Implemented marks a def whose uses include those of its implementations,
	// which the analyser does not tell apart.
	Implemented bool `json:"implemented,omitempty"`
}

// Place returns the place of a byte offset, which lies on the given line of source.
func Place(path string, source []byte, line, offset int) string {
	before := bytes.TrimPrefix(source[:offset], []byte("\uFEFF"))
	return fmt.Sprintf("%s:%d:%d", path, line, 1+utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]))
}
