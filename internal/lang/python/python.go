// Package python is the Python language: its facts and its rules.
//
// The extractor follows the flow of control, so that reading a variable yields
// the values that can reach that place rather than all that it is ever given.
package python

import (
	_ "embed"
	"path"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

//go:embed prelude.txt
var prelude string

// Language is Python.
var Language = &lang.Language{
	Name:        "python",
	Version:     6,
	Family:      &lang.Family{NewRules: newRules, Prelude: prelude, Keywords: true, SelfNames: []string{"cls", "__class__"}},
	Prepare:     spoilUnclosedBrackets,
	PassesOn:    passesOn,
	Workarounds: workarounds,
	Flaws:       indentationFlaws,
	Extract:     extract,
	IsTest:      isTestFile,
	Editing:     editing,
	Flow: map[string]lang.Flow{
		"if_statement": lang.Branch, "conditional_expression": lang.Branch, "except_clause": lang.Branch, "if_clause": lang.Branch,
		"elif_clause": lang.ElseIf, "else": lang.Else, "lambda": lang.Closure,
		"for_statement": lang.Loop, "while_statement": lang.Loop, "for_in_clause": lang.Loop,
		"match_statement": lang.Switch, "case_clause": lang.Case,
		"and": lang.Logical, "or": lang.Logical,
	},
}

func isTestFile(file string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return strings.HasPrefix(stem, "test_") || strings.HasSuffix(stem, "_test") || stem == "tests" || stem == "conftest"
}

// Python's own flags.
const (
	classMethod facts.Flags = facts.FirstOwnFlag << iota
	// onInstance marks a field that only assignments to a receiver declare.
	onInstance
	// record marks a class whose constructor is made from its fields.
	record
	// computed marks an __all__ that holds more than the names written in it.
	computed
	// fixture marks a function whose result pytest passes to parameters of its name.
	fixture
)

// The names of literals and shapes. Any other names a class of the prelude.
const (
	none     = "None"
	ellipsis = "..."
	plain    = "plain"    // a number, a string or the like
	callable = "Callable" // over its result, then its parameters
	guard    = "guard"    // the result of a function that tests for its argument's type
)

// The operators, with their operands.
const (
	subscript = "[]"     // X[Args]; a constant index is appended to the name
	slice     = "[:]"    // a slice of X
	element   = "for"    // what iterating over X yields
	entered   = "with"   // what the context manager X yields
	awaited   = "await"  // the result of X
	sent      = "yield"  // what the generator X is sent
	instances = "except" // a value of the class X, or of one in the tuple X
	narrowed  = "is"     // X, being an instance of Args[0]
	excluded  = "is not" // X, being none
	guarded   = "passes" // X, for which the call Args[0] gave true
	unguarded = "fails"  // X, for which it gave false
	assigned  = "="      // the variable or attribute X, just given Args[0]
	topLevel  = "import" // the package Args[0], imported for its module X
	keyOf     = "key"    // a key of the mapping X
	valueOf   = "value"  // one of its values
)

// Python has one name space, so the space of a use tells how it is written.
const (
	qualifier = facts.Modules   // before a dot in a type
	slot      = facts.Tags      // in __slots__, though it may be assigned nowhere
	requested = facts.Macros    // as a parameter that pytest fills with a fixture
	reflected = facts.Functions // in a string, for getattr or a mock
	fallback  = facts.Values    // as a declaration that stands in for an import
)

func isDunder(name string) bool {
	return len(name) > 4 && strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}
