// Package csharp is the C# language: its facts and its rules.
package csharp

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

// Language is C#.
var Language = &lang.Language{
	Name:        "csharp",
	Version:     3,
	Family:      &lang.Family{NewRules: newRules, Prelude: prelude, Keywords: true},
	Prepare:     prepare,
	Workarounds: []lang.Workaround{lang.Respell(`\b(allows ref struct)\b`, "class            ")},
	Extract:     extract,
	IsTest:      isTestFile,
	Editing:     editing,
	Flow: map[string]lang.Flow{
		"if_statement": lang.Branch, "conditional_expression": lang.Branch, "catch_clause": lang.Branch, "else": lang.Else,
		"for_statement": lang.Loop, "foreach_statement": lang.Loop, "while_statement": lang.Loop, "do_statement": lang.Loop,
		"switch_statement": lang.Switch, "switch_expression": lang.Switch, "switch_section": lang.Case, "switch_expression_arm": lang.Case,
		"lambda_expression": lang.Closure, "anonymous_method_expression": lang.Closure, "&&": lang.Logical, "||": lang.Logical,
	},
}

func isTestFile(file string) bool {
	for part := range strings.SplitSeq(strings.TrimSuffix(file, path.Ext(file)), "/") {
		if strings.HasSuffix(part, "Tests") || strings.HasSuffix(part, ".Test") {
			return true
		}
	}
	return strings.HasSuffix(file, "Test.cs")
}

// The name spaces beyond values, which include methods, and types.
const (
	// ambiguous is that of a qualifier, which may be a value, a type or a namespace.
	ambiguous = facts.Values | facts.Types | facts.Modules
	// unnamed holds what no name reaches: constructors, indexers and operators.
	unnamed = facts.Tags
	// constantsOnly joins the spaces of a name in a pattern, which no other value can be.
	constantsOnly = facts.Macros
	// asAttribute joins the space of a name that may lack the suffix "Attribute".
	asAttribute = facts.Functions
)

// The names of built-in types that are no keywords, and of operators.
const (
	array    = "[]"
	matrix   = "[,]" // of any rank above 1
	nullable = "?"
	null     = "null"
	// A tuple's name is this, followed by those of its items with commas between.
	tuple = "("
	// borrowed starts the name of an item that has it from its value, as in "(a.Size, b)".
	borrowed = "="

	element    = "foreach"
	index      = "index"
	item       = "item" // of what is deconstructed; its position is the number of arguments
	await      = "await"
	unwrap     = "?."
	lift       = "?" // the result of a chain with "?." in it
	slice      = ".."
	arithmetic = "+"
	difference = "-"
	// targeted stands for an expression that takes its type from its place, and
	// inferred for "out var x", which any place takes.
	targeted = "new"
	inferred = "out"
)

// Names that only the files mention which have a global using, a query, or a range, "^" or list pattern.
const (
	globalUsing = "global using"
	queryMark   = "from in"
	rangeMark   = "from end"
)

const (
	partial = nominal.FirstOwnFlag << iota
	protected
	virtual
	// explicit marks a member that implements one of the interface in its last mark.
	explicit
	delegate
	// convertible marks a type with an implicit conversion.
	convertible
	// conditional marks what stands under #if, and alternative what stands under #elif or #else.
	conditional
	alternative
	// positional marks the property that a record's parameter declares, that parameter, and a primary constructor.
	positional
)
