// Package swift is the Swift language: its facts and its rules.
package swift

import (
	_ "embed"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

//go:embed prelude.txt
var prelude string

// Language is Swift.
var Language = &lang.Language{
	Name:        "swift",
	Version:     3,
	Family:      &lang.Family{NewRules: newRules, Prelude: prelude, Keywords: true, SelfNames: []string{selfType}},
	Prepare:     blankDirectives,
	Workarounds: workarounds,
	Flaws:       unpairedDirectives,
	TreeFlaws:   unclosedComments,
	Extract:     extract,
	IsTest:      isTestFile,
	Editing:     editing,
	Flow: map[string]lang.Flow{
		"if_statement": lang.Branch, "guard_statement": lang.Branch, "ternary_expression": lang.Branch, "catch_block": lang.Branch,
		"for_statement": lang.Loop, "while_statement": lang.Loop, "repeat_while_statement": lang.Loop,
		"switch_statement": lang.Switch, "switch_pattern": lang.Case, "lambda_literal": lang.Closure,
		"&&": lang.Logical, "||": lang.Logical,
	},
}

func isTestFile(file string) bool {
	return strings.Contains("/"+file, "Tests/") || strings.HasSuffix(file, "Tests.swift") || strings.HasSuffix(file, "Test.swift")
}

// The name spaces beyond values and types.
const (
	// anything is that of a name in an expression.
	anything = facts.Values | facts.Types
	// labels is that of a parameter which its function's body does not know by that name.
	labels = facts.Tags
)

// Names with a meaning of their own.
const (
	selfType    = "Self"
	initialiser = "init"
	subscript   = "subscript"
	// extensionOf starts the name of an extension, before that of its type.
	extensionOf = "extension "
)

// The operators.
const (
	implicit  = "." // the missing type before ".red"
	keyPath   = `\` // the missing type in "\.name"
	unwrapped = "!"
	wrapped   = "?"
	element   = "element" // of a sequence
	payload   = "payload" // of an enum's case; there is one further operand for each before it
	label     = "label"   // the owner of a label in the pattern of a case
	prefixed  = "prefix"  // the result of a prefix operator
	combined  = "+"       // the result of any operator that is no comparison
)

// The flags of Swift's own.
const (
	// conditional marks what stands under "#if".
	conditional = facts.FirstOwnFlag << iota
	// constrained marks an extension with a "where" clause.
	constrained
	// overrides marks a member that says "override".
	overrides
	// objc marks what the Objective-C runtime knows by name.
	objc
	// stored marks a property that holds its value.
	stored
	// testable marks an import that sees what is internal.
	testable
	// forwards marks a type with @dynamicMemberLookup.
	forwards
	// trailing marks a closure that follows the parentheses of its call.
	trailing
)
