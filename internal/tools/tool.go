// Package tools is the catalogue of Tenon's tools and the layer that they share.
//
// A tool is one file, tool_<name>.go: a definition, a handler that takes typed
// arguments, and a [Reply]. Coercion, budgets, cursors, masks, errors and both
// formats are handled here for all of them. Front ends call [Host.Call].
package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// Tool defines one tool for every front end and for the reference.
type Tool struct {
	Name    string
	Profile Profile
	Effect  Effect
	// Summary goes to the model in every conversation: each byte counts.
	Summary string
	// Help continues Summary in the reference and in --help. It is Markdown.
	Help string
	Args []Arg
	// Examples are command lines, without the leading "tenon".
	Examples []string
	// Timeout bounds one call. Zero means two minutes.
	Timeout time.Duration

	// decode binds the handler to coerced arguments, less the common ones.
	decode func(args []byte) (bound, error)
	// guard, if set, may refuse coerced arguments.
	guard func(args map[string]any) error
	// composed marks the tools of a [Facade].
	composed bool
}

// Effect is the most that a tool can do. It decides the MCP annotations.
type Effect int

// The effects.
const (
	// Reads changes nothing.
	Reads Effect = iota
	// Records adds to Tenon's own data and loses nothing.
	Records
	// Changes may overwrite or delete.
	Changes
	// Executes starts programs, which may do anything.
	Executes
)

// Arg defines one argument.
type Arg struct {
	Name string
	Type Type
	// Brief goes into the schema. Leave it empty when the name says enough.
	Brief string
	// Help replaces Brief in the reference and in --help.
	Help     string
	Enum     []string
	Default  any
	Required bool
	// Aliases are other names that are accepted but not advertised.
	Aliases []string
	// Positional arguments are typed without a flag, in the order of definition.
	// A list takes all the words that remain. Positional Objects let a person
	// type one entry, with its Fields as the command's own words and flags.
	Positional bool
	// Path marks paths and targets: an absolute one selects the root that holds it.
	Path bool
	// Multiline gives the command line a --NAME-file flag too.
	Multiline bool
	// Unlisted keeps a rarely needed argument out of the schema. It is still
	// accepted and documented.
	Unlisted bool
	// Fields are the keys of an Object, or of each entry of Objects.
	Fields []Arg
}

// Type is the type of an argument.
type Type int

// The types.
const (
	String Type = iota
	Int
	Number
	Bool
	// Object has the keys in Arg.Fields. A lone value stands for the first of them.
	Object
	Strings
	// Pairs is a list of NAME=value strings. An object is accepted too.
	Pairs
	// Objects is a list of objects with the keys in Arg.Fields.
	Objects
	Ints
)

// IsList reports whether values of the type are arrays.
func (t Type) IsList() bool { return t >= Strings }

// String names the type for people.
func (t Type) String() string {
	return [...]string{"string", "integer", "number", "boolean", "object", "list of strings", "list of NAME=value", "list of objects", "list of integers"}[t]
}

// Doc is the argument's description for people.
func (a Arg) Doc() string {
	if a.Help != "" {
		return a.Help
	}
	return a.Brief
}

// CommonArgs are taken by every tool. The server's instructions explain them
// once, so the schemas do not.
var CommonArgs = []Arg{
	{Name: "workspace", Aliases: []string{"workspace_dir"}, Help: "The root to work in, or one of its git worktrees."},
	{Name: "format", Enum: []string{"text", "json"}, Help: "Compact text (the default), or the same result as one JSON object."},
	{Name: "budget", Type: Int, Help: fmt.Sprintf("Most bytes in the reply (default %d). A reply always holds at least one item.", defaultBudget)},
	{Name: "cursor", Help: "Continues a reply that was cut. Repeat the other arguments unchanged."},
}

func (t *Tool) allArgs() []Arg { return slices.Concat(t.Args, CommonArgs) }

// bound is a handler with its arguments in place.
type bound func(context.Context, *Call) (*Reply, error)

// define joins a definition to its handler. A is a struct with a JSON key for
// each of t.Args; a pointer field tells an absent argument from a zero one.
func define[A any](t Tool, run func(context.Context, *Call, A) (*Reply, error)) *Tool {
	t.decode = func(data []byte) (bound, error) {
		var args A
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&args); err != nil {
			return nil, fmt.Errorf("the definition of %s does not match its handler: %w", t.Name, err)
		}
		return func(ctx context.Context, c *Call) (*Reply, error) { return run(ctx, c, args) }, nil
	}
	return &t
}
