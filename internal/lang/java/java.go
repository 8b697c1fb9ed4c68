// Package java is the Java language: its facts and its rules.
package java

import (
	_ "embed"
	"path"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

//go:embed prelude.txt
var prelude string

// Language is Java.
var Language = &lang.Language{
	Name:        "java",
	Version:     2,
	Family:      &lang.Family{NewRules: newRules, Prelude: prelude, SelfNames: []string{"this", "super"}},
	Workarounds: workarounds,
	Extract:     extract,
	IsTest:      isTestFile,
	Editing:     editing,
	Flow: map[string]lang.Flow{
		"if_statement": lang.Branch, "ternary_expression": lang.Branch, "catch_clause": lang.Branch, "else": lang.Else,
		"for_statement": lang.Loop, "enhanced_for_statement": lang.Loop, "while_statement": lang.Loop, "do_statement": lang.Loop,
		"switch_expression": lang.Switch, "switch_label": lang.Case, "lambda_expression": lang.Closure,
		"&&": lang.Logical, "||": lang.Logical,
	},
}

func isTestFile(file string) bool {
	name := strings.TrimSuffix(path.Base(file), ".java")
	return !strings.Contains("/"+file, "/src/main/") && (strings.HasSuffix(name, "Test") || strings.HasSuffix(name, "Tests"))
}

// The name spaces beyond values, types and methods.
const (
	// ambiguous is that of a qualifier, which may be a variable, a type or a package.
	ambiguous = facts.Values | facts.Types | facts.Modules
	// constructors is reached by "this(…)" and "super(…)" alone.
	constructors = facts.Tags
	// caseLabel is that of a name that may be a constant of the enum switched on.
	caseLabel = facts.Macros
)

// The names of built-in types other than the primitive ones, and of operators.
const (
	array = "[]"
	null  = "null"

	element    = "element" // of an array or an Iterable
	arithmetic = "+"
)

// What the body of a lambda says of the functions that it can stand for.
const (
	yieldsValue   = facts.FirstOwnFlag
	yieldsNothing = facts.FirstOwnFlag << 1
)
