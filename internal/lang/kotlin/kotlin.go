// Package kotlin is the Kotlin language: its facts and its rules. Java's files are
// guests: neither language is resolved with the other.
package kotlin

import (
	_ "embed"
	"path"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

//go:embed prelude.txt
var prelude string

// Language is Kotlin.
var Language = &lang.Language{
	Name:        "kotlin",
	Version:     6,
	Family:      &lang.Family{NewRules: newRules, Prelude: prelude, Keywords: true, SelfNames: []string{"this", "super"}},
	Prepare:     prepare,
	Workarounds: workarounds,
	Extract:     extract,
	IsTest:      isTestFile,
	Editing:     editing,
	Flow: map[string]lang.Flow{
		"if_expression": lang.Branch, "catch_block": lang.Branch, "else": lang.Else,
		"for_statement": lang.Loop, "while_statement": lang.Loop, "do_while_statement": lang.Loop,
		"when_expression": lang.Switch, "when_entry": lang.Case, "lambda_literal": lang.Closure, "anonymous_function": lang.Closure,
		"&&": lang.Logical, "||": lang.Logical,
	},
}

func isTestFile(file string) bool {
	_, inSources, _ := strings.Cut("/"+file, "/src/")
	set, _, _ := strings.Cut(inSources, "/")
	name := strings.TrimSuffix(path.Base(file), ".kt")
	return strings.HasSuffix(set, "Test") || set != "main" && !strings.HasSuffix(set, "Main") && (strings.HasSuffix(name, "Test") || strings.HasSuffix(name, "Tests"))
}

// The name spaces beyond values, types and functions.
const (
	// ambiguous is that of a qualifier, which may be a value, a type or a package.
	ambiguous = facts.Values | facts.Types | facts.Modules
	// referable is that of the name after "::".
	referable = facts.Values | facts.Functions
	// constructors is reached by "this(…)" and "super(…)" alone.
	constructors = facts.Tags
	// localOnly joins the spaces of a look-up that stops at the local scopes.
	localOnly = facts.Macros
	// labels is that of the name after "this@", "super@" or "return@".
	labels = constructors | localOnly
)

// The names of built-in types that are not in the prelude, and of operators.
const (
	null = "null"
	// this starts the name of a receiver, which ends in its label.
	this = "this"

	element   = "in"
	component = "component" // its position is the number of arguments
	delegated = "by"
	reference = "::"
	classOf   = "class"
	signed    = "-"
	negated   = "!"
	// narrowed is the type of X once it is known to be an Args[0] too, and refined
	// the type of the path X, which the refinement that Args[0] names may narrow.
	narrowed = "is"
	refined  = "."
	// survived is the type of X after branches, with the values Args, that a test of it chose between.
	survived = "if"
	// reassigned is the type of the variable X after Args[0] may have been put in it.
	reassigned = "="
)

const (
	object = nominal.FirstOwnFlag << iota
	companion
	inner
	data
	functional
	protected
	// operator marks a function that syntax calls without its name.
	operator
	// platform marks an "expect" or "actual" declaration.
	platform
	// nullable marks a declared type that admits null.
	nullable
	// positional marks a primary constructor, a parameter of it that is a property, and that property.
	positional
	// literal marks a lambda, whose place may give it a receiver.
	literal
	// narrows marks a function whose contract tells of the type of an argument.
	narrows
)

// contractMark is a name that only the files with such a function mention.
const contractMark = "implies is"
