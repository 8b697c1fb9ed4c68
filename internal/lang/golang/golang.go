// Package golang is the Go language: its facts and its rules.
package golang

import (
	_ "embed"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

//go:embed prelude.txt
var prelude string

// Language is Go.
var Language = &lang.Language{
	Name:    "go",
	Version: 3,
	Family:  &lang.Family{NewRules: newRules, Prelude: prelude},
	Prepare: prepare,
	Extract: extract,
	IsTest:  isTestFile,
	Editing: editing,
	Flow: map[string]lang.Flow{
		"if_statement": lang.Branch, "else": lang.Else, "for_statement": lang.Loop, "func_literal": lang.Closure,
		"expression_switch_statement": lang.Switch, "type_switch_statement": lang.Switch, "select_statement": lang.Switch,
		"expression_case": lang.Case, "type_case": lang.Case, "communication_case": lang.Case,
		"&&": lang.Logical, "||": lang.Logical,
	},
}

func isTestFile(path string) bool { return strings.HasSuffix(path, "_test.go") }

// The names of built-in types, and of the operators over them.
const (
	pointer  = "*"  // as an operator: the pointer type, or what a pointer points to
	slice    = "[]" // arrays too
	mapping  = "map"
	channel  = "chan"
	constant = "untyped"

	reslice    = "reslice"
	address    = "&"
	receive    = "<-"
	arithmetic = "+"
	firstOf    = "first"  // the first variable of a range clause
	secondOf   = "second" // and the other
	keyOf      = "key"    // a key in a composite literal
	elementOf  = "element"
)

// literalKey is the space of a bare key in a composite literal, which names a
// field or a value according to the literal's type.
const literalKey = facts.Tags

// Before a name, these make the keys of the files that have an interface with such
// a method, and of those that embed such a type. Far fewer do than mention it.
const (
	requires = "requires "
	embeds   = "embeds "
)
