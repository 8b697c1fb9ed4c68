// Package scala is the Scala language, versions 2 and 3: its facts and its rules.
package scala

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

// Language is Scala.
var Language = &lang.Language{
	Name:        "scala",
	Version:     4,
	Family:      &lang.Family{NewRules: newRules, Prelude: prelude, Keywords: true, SelfNames: []string{"this"}},
	Prepare:     func(source []byte) []byte { return joinBodies(nominal.RespellIdeographs(source)) },
	Workarounds: workarounds,
	Extract:     extract,
	IsTest:      isTestFile,
	Editing:     editing,
	Flow: map[string]lang.Flow{
		"if_expression": lang.Branch, "catch_clause": lang.Branch, "else": lang.Else,
		"for_expression": lang.Loop, "while_expression": lang.Loop, "do_while_expression": lang.Loop,
		"match_expression": lang.Switch, "case_clause": lang.Case, "lambda_expression": lang.Closure,
	},
}

func isTestFile(file string) bool {
	name := strings.TrimSuffix(path.Base(file), ".scala")
	isNamedSo := strings.HasSuffix(name, "Test") || strings.HasSuffix(name, "Tests") || strings.HasSuffix(name, "Spec") ||
		strings.HasSuffix(name, "Suite") || strings.HasSuffix(name, ".test")
	return isNamedSo && !strings.Contains("/"+file, "/src/main/")
}

// The name spaces beyond values, which hold methods too, and types.
const (
	// constructors is reached by "this(…)" alone.
	constructors = facts.Tags
	// closed is that of the name in an "end" marker.
	closed = facts.Modules
	// applied and unapplied are those of a second use of a name, for the method that
	// calling it or matching with it runs.
	applied   = facts.Functions
	unapplied = facts.Macros
)

// The operators, and the built-in type of what a wildcard import leaves names out of.
const (
	element   = "element"   // what a generator draws
	extracted = "extracted" // by a pattern: the operands are the subject, then one for each earlier part
	except    = "except"
)

// implicitMark is a name that every file holds which declares an implicit conversion.
const implicitMark = "implicit"

// The flags of Scala's own.
const (
	// object marks a class that is also its only value.
	object = nominal.FirstOwnFlag << iota
	packageObject
	caseClass
	implicit
	// parameterless marks a method that naming it runs.
	parameterless
	// topLevel marks what stands directly in a package.
	topLevel
	// classParameter marks a field and the parameter of the constructor that sets it.
	classParameter
	// ownOnly marks a class parameter without "val" or "var", which no other instance can name.
	ownOnly
)
