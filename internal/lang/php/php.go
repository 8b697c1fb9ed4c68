// Package php is the PHP language: its facts and its rules.
package php

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// Language is PHP.
var Language = &lang.Language{
	Name:    "php",
	Version: 4,
	Family:  &lang.Family{NewRules: newRules, Keywords: true, FoldsCase: true, SelfNames: []string{"self", "static", "parent"}},
	Extract: extract,
	IsTest:  func(file string) bool { return strings.HasSuffix(file, "Test.php") },
	Editing: editing,
	Flow: map[string]lang.Flow{
		"if_statement": lang.Branch, "conditional_expression": lang.Branch, "catch_clause": lang.Branch,
		"else": lang.Else, "else_if_clause": lang.ElseIf,
		"for_statement": lang.Loop, "foreach_statement": lang.Loop, "while_statement": lang.Loop, "do_statement": lang.Loop,
		"switch_statement": lang.Switch, "match_expression": lang.Switch, "case_statement": lang.Case, "match_conditional_expression": lang.Case,
		"anonymous_function": lang.Closure, "arrow_function": lang.Closure,
		"&&": lang.Logical, "||": lang.Logical, "and": lang.Logical, "or": lang.Logical,
	},
}

// The name spaces. Variables and properties are named without their "$".
const (
	variables = facts.Values
	classes   = facts.Types
	functions = facts.Functions
	constants = facts.Macros
	// guessed is added for text that is only taken to be a name.
	guessed = facts.Tags
	// documented is added for a bare name in a doc comment, which may be a template's.
	documented = facts.Modules
)

// The names of built-in types and of operators.
const (
	array = "array"
	// scalar is a value without members: null, a number, a string.
	scalar = "scalar"

	element = "element" // of an array
	tested  = "tested"  // a value, and the classes that instanceof has asked it for
	// passed is what a function with the name of X may put in a variable that it is given.
	passed = "&"
	// included is a file, which the module in X names.
	included = "include"
)

// ownNamespace is the name of the import that holds a scope's namespace.
const ownNamespace = `\`

// ownFolder starts a path that is relative to the file which holds it.
const ownFolder = "__DIR__"

const (
	// topLevel flags a variable outside any function, which included files share.
	topLevel = facts.FirstOwnFlag << iota
	// byReference flags a parameter through which its function can assign.
	byReference
	// ofClosure flags the variables that are the parameters of one.
	ofClosure
)

// declarationKey is the name under which a file is found that declares a class or
// function, however that is cased.
func declarationKey(name string) string { return "=" + strings.ToLower(name) }
