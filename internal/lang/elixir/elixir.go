// Package elixir is the Elixir language: its facts and its rules.
package elixir

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

// Language is Elixir.
var Language = &lang.Language{
	Name:    "elixir",
	Version: 5,
	Family:  &lang.Family{NewRules: newRules},
	Extract: extract,
	IsTest:  func(file string) bool { return strings.HasSuffix(file, "_test.exs") },
	Editing: lang.Editing{
		Unbraced: true,
		Naming: lang.Naming{
			Identifier:  lazy.Regexp(`^@?[\pL_][\pL\p{Nd}_]*[?!]?$`),
			Reserved:    "after and catch do else end false fn in nil not or rescue true when",
			Guests:      []string{".eex", ".heex", ".leex", ".livemd"},
			NamedInText: namedInText, Fixed: fixedName, Exposed: exposure,
		},
	},
	Flow: map[string]lang.Flow{
		"call": lang.Branch, "else": lang.Else, "stab_clause": lang.Case, "anonymous_function": lang.Closure,
		"&&": lang.Logical, "||": lang.Logical, "and": lang.Logical, "or": lang.Logical,
	},
	FlowOf: flowOf,
}

// flowOf tells the macros that branch from other calls, and a choice from a lone clause.
func flowOf(n syntax.Node) lang.Flow {
	switch n.Kind() {
	case "call":
		switch string(n.Child("target").Bytes()) {
		case "if", "unless", "with":
			return lang.Branch
		case "case", "cond", "receive":
			return lang.Switch
		case "for":
			return lang.Loop
		}
		return 0
	case "stab_clause":
		if n.Parent().Part(0) == n && n.Parent().Kind() != "rescue_block" && n.Parent().Kind() != "catch_block" {
			return 0
		}
		return lang.Case
	case "anonymous_function":
		return lang.Closure
	case "else":
		return lang.Else
	}
	return lang.Logical
}

// The name spaces.
const (
	variables = facts.Values
	types     = facts.Types
	functions = facts.Functions
	// attributes are named with their "@".
	attributes = facts.Macros
	// aliases is that of a module's name where it is used.
	aliases = facts.Modules
	// modules are found by their full names, never through scopes.
	modules = facts.Modules << 1
	// fields also holds callbacks, which are no data.
	fields = facts.Modules << 2
	// guessed is added for an atom or key that is only taken to be a name.
	guessed = facts.Tags
)

// The names of the imports that bind none, after the directives that make them.
// They hold a space, so that no code can spell them.
const (
	importDirective = "import "
	useDirective    = "use "
)

// The operators.
const (
	only   = "only"
	except = "except"
	// structOf is a struct of the module X.
	structOf = "%"
)

const (
	// quoted flags the nameless module that stands for wherever a quote is expanded.
	quoted = facts.FirstOwnFlag << iota
	// implements flags a function under "@impl", or in a protocol's implementation.
	implements
)
