// Package outline makes a language of a grammar and a declarative file that says
// which nodes are declarations and calls. docs/grammars.md describes the file.
package outline

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// Definition is one such file. It is immutable once read.
type Definition struct {
	Extensions   []string `toml:"extensions"`
	Filenames    []string `toml:"filenames"`
	Interpreters []string `toml:"interpreters"`
	// Data says that the files are no code; see lang.Language.
	Data bool `toml:"data"`
	// Lenient says that the grammar rejects valid files, so its errors refuse no edit.
	Lenient bool `toml:"lenient"`
	// Directives start the comments of data that instruct some tool, and so belong to no symbol.
	Directives []string `toml:"directives"`

	// Declarations are tried in order, and the first that finds a name is taken.
	Declarations []Declaration `toml:"declaration"`
	Calls        []Use         `toml:"call"`
	Uses         []Use         `toml:"use"`
	Flaws        []Flaw        `toml:"flaw"`

	// Refine lets a built-in format correct its symbols where no path can. They stand in the
	// order of their starts, and headings have no bodies yet.
	Refine func(source []byte, symbols []Symbol) `toml:"-"`
}

// Declaration makes symbols of the nodes that fit a pattern.
type Declaration struct {
	Node Pattern `toml:"node"`
	Kind Kind    `toml:"kind"`
	// Name leads to the name. Without it, that is the text before the body.
	Name Path `toml:"name"`
	// Qualifier leads to the names that stand before it.
	Qualifier Path `toml:"qualifier"`
	// Body runs from the first node that it leads to, to the last.
	Body Path `toml:"body"`
	// Numbered names the symbol by its position: among its namesakes if it has a
	// Name, which becomes a qualifier, and else among its siblings.
	Numbered bool `toml:"numbered"`
	// Level makes the node a heading, whose symbol lasts until one of this level or a lower.
	Level int `toml:"level"`
	// Indented adds the lines after the node that are indented further than it.
	Indented bool `toml:"indented"`
}

// Use marks names that may refer to any declaration of that name.
type Use struct {
	Node Pattern `toml:"node"`
	// Name leads to the name. Without it, that is the node itself.
	Name Path `toml:"name"`
}

// Flaw is a syntax error that the grammar lets pass.
type Flaw struct {
	Node Pattern `toml:"node"`
	// Repeats, if set, leads to a text that an earlier sibling must have too.
	Repeats Path   `toml:"repeats"`
	Problem string `toml:"problem"`
}

// Kind is a kind of symbol, read from its name.
type Kind struct{ kind facts.Kind }

// UnmarshalText reads the name of a kind that an outline can hold.
func (k *Kind) UnmarshalText(text []byte) error {
	i := slices.Index(facts.ListedKinds(), string(text))
	if i < 0 {
		return fmt.Errorf("the kind %q is none of %s", text, strings.Join(facts.ListedKinds(), ", "))
	}
	k.kind = facts.Function + facts.Kind(i)
	return nil
}

// Read checks and returns a definition. An error names the line where it can.
func Read(source []byte) (*Definition, error) {
	d := new(Definition)
	err := toml.NewDecoder(bytes.NewReader(source)).DisallowUnknownFields().Decode(d)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return nil, fmt.Errorf("line %d: unknown key %s", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		return nil, fmt.Errorf("line %d: %s", line, strings.TrimPrefix(fault.Error(), "toml: "))
	}
	if err != nil {
		return nil, err
	}
	return d, d.checkRequired()
}

func (d *Definition) checkRequired() error {
	for _, extension := range d.Extensions {
		if extension == "" || extension != strings.ToLower(path.Ext(extension)) {
			return fmt.Errorf("the extension %q must be in lower case, and start with its only dot", extension)
		}
	}
	for i, rule := range d.Declarations {
		isNamed := rule.Name.steps != nil || rule.Body.steps != nil || rule.Numbered
		if rule.Node.steps == nil || rule.Kind.kind == 0 || !isNamed {
			return fmt.Errorf("declaration %d needs a node, a kind and a name", i+1)
		}
	}
	if slices.ContainsFunc(slices.Concat(d.Calls, d.Uses), func(rule Use) bool { return rule.Node.steps == nil }) {
		return errors.New("every call and use needs a node")
	}
	if slices.ContainsFunc(d.Flaws, func(rule Flaw) bool { return rule.Node.steps == nil || rule.Problem == "" }) {
		return errors.New("every flaw needs a node and a problem")
	}
	return nil
}

func (d *Definition) paths() (paths []Path) {
	for _, rule := range d.Declarations {
		paths = append(paths, rule.Node.Path, rule.Name, rule.Qualifier, rule.Body)
	}
	for _, rule := range slices.Concat(d.Calls, d.Uses) {
		paths = append(paths, rule.Node.Path, rule.Name)
	}
	for _, rule := range d.Flaws {
		paths = append(paths, rule.Node.Path, rule.Repeats)
	}
	return paths
}

// Check names the kinds, tokens and fields that d uses and a grammar lacks.
func (d *Definition) Check(grammar *syntax.Grammar) error {
	known := map[test]bool{"*": true}
	for _, kind := range grammar.Kinds {
		if kind.Named {
			known[test(kind.Name)] = true
		} else {
			known[test("'"+kind.Name+"'")] = true
		}
	}
	for _, field := range grammar.Fields {
		known[test("@"+field)] = true
	}
	var unknown []string
	for _, p := range d.paths() {
		p.eachTest(func(t test) {
			if !known[t] {
				known[t], unknown = true, append(unknown, string(t))
			}
		})
	}
	if unknown != nil {
		return fmt.Errorf("the grammar has no %s", strings.Join(unknown, ", "))
	}
	return nil
}
