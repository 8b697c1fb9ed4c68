// Package code is the view of a source file that audit rules are written over:
// its calls, assignments, strings, handlers and comments, in terms that all
// languages share. What they look like in one language is data, in dialects/.
package code

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"tenon/internal/syntax"
)

//go:embed dialects/*.toml
var tables embed.FS

// Role is the part that a kind of node plays.
type Role string

// The roles, each with the operands that a dialect selects for it.
const (
	Name       Role = "name"
	Member     Role = "member" // receiver, name
	Index      Role = "index"  // receiver, key
	Invocation Role = "call"   // callee, arguments, and a receiver that stands beside the callee
	Assign     Role = "assign" // target, value
	Field      Role = "field"  // key, value: a keyword argument, a default, an entry of a literal
	Sequence   Role = "sequence"
	Wrapper    Role = "wrapper" // the expression whose value it has
	String     Role = "string"
	Hole       Role = "hole" // the expression that it puts into a string
	Adjacent   Role = "adjacent"
	Word       Role = "word" // a string without quotes
	Number     Role = "number"
	Boolean    Role = "boolean"
	Null       Role = "null"
	Binary     Role = "binary"
	Choice     Role = "choice" // either value
	Collection Role = "collection"
	Function   Role = "function" // parameters
	Block      Role = "block"
	Idle       Role = "idle"    // a statement that does nothing
	Handler    Role = "handler" // body, what it catches
	Throw      Role = "throw"   // value
	Debugger   Role = "debugger"
)

// Dialect is the audit's knowledge of one or more languages. That of a language
// without a table is nil, which has nothing and gives no node a role.
type Dialect struct {
	Languages []string
	// Traits are the yes-or-no facts that hold for these languages.
	Traits []string
	// Nodes lists for each role its kinds of node, each as "kind selector...". A
	// selector is a field, the number of a named child, or $ for the last of those;
	// *field stands for all children in a field.
	Nodes map[Role][]string
	// Calls holds sets of library functions, each as "path" or "path argument". The
	// path has dots between its parts and () for a result, and * is any receiver.
	Calls    map[string][]string
	Words    map[string][]string
	Patterns map[string]*regexp.Regexp

	shapes map[string]shape
	sets   map[string]map[string][]callee // by set, then by last name
}

type shape struct {
	role      Role
	selectors []string
}

type callee struct {
	path     string
	argument int
}

// Dialects returns every dialect.
var Dialects = sync.OnceValue(func() (all []*Dialect) {
	names, _ := fs.Glob(tables, "dialects/*.toml") // the pattern is well formed
	for _, name := range names {
		data, _ := tables.ReadFile(name) // it was just listed
		d := new(Dialect)
		if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(d); err != nil {
			panic(fmt.Sprintf("%s: %v", name, err))
		}
		d.compile()
		all = append(all, d)
	}
	return all
})

// DialectOf returns the dialect of a language, or nil.
func DialectOf(language string) *Dialect {
	for _, d := range Dialects() {
		if slices.Contains(d.Languages, language) {
			return d
		}
	}
	return nil
}

func (d *Dialect) compile() {
	d.shapes, d.sets = map[string]shape{}, map[string]map[string][]callee{}
	for role, entries := range d.Nodes {
		for _, entry := range entries {
			words := strings.Fields(entry)
			d.shapes[words[0]] = shape{role, words[1:]}
		}
	}
	for set, entries := range d.Calls {
		d.sets[set] = map[string][]callee{}
		for _, entry := range entries {
			path, position, _ := strings.Cut(entry, " ")
			argument, _ := strconv.Atoi(position) // none is the first
			last := path[strings.LastIndexByte(path, '.')+1:]
			d.sets[set][last] = append(d.sets[set][last], callee{path, argument})
		}
	}
}

// Has reports whether the dialect has a trait, or any entry under that name.
func (d *Dialect) Has(name string) bool {
	if d == nil {
		return false
	}
	return slices.Contains(d.Traits, name) || d.Nodes[Role(name)] != nil || d.Calls[name] != nil || d.Words[name] != nil || d.Patterns[name] != nil
}

// Lists reports whether a list of words holds word.
func (d *Dialect) Lists(list, word string) bool {
	return d != nil && slices.Contains(d.Words[list], word)
}

// Matches reports whether the dialect has the named pattern and text holds it.
func (d *Dialect) Matches(pattern string, text []byte) bool {
	return d != nil && d.Patterns[pattern] != nil && d.Patterns[pattern].Match(text)
}

// Without returns text less what matches the named pattern, if the dialect has it.
func (d *Dialect) Without(pattern string, text []byte) []byte {
	if !d.Matches(pattern, text) {
		return text
	}
	return d.Patterns[pattern].ReplaceAll(text, nil)
}

// Role returns the role of n, or "".
func (d *Dialect) Role(n syntax.Node) Role {
	if d == nil || !n.IsNamed() {
		return ""
	}
	return d.shapes[n.Kind()].role
}

// Operand returns the i-th operand of n's role.
func (d *Dialect) Operand(n syntax.Node, i int) syntax.Node {
	selectors := d.shapes[n.Kind()].selectors
	switch {
	case i >= len(selectors):
		return syntax.Node{}
	case selectors[i] == "$":
		return lastPart(n)
	case selectors[i][0] >= '0' && selectors[i][0] <= '9':
		return n.Part(int(selectors[i][0] - '0'))
	}
	return n.Child(selectors[i])
}

func lastPart(n syntax.Node) (last syntax.Node) {
	for part := range n.Parts() {
		last = part
	}
	return last
}
