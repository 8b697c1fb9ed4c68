// Package ruby is the Ruby language: its facts and its rules.
package ruby

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// Language is Ruby.
var Language = &lang.Language{
	Name:    "ruby",
	Version: 3,
	Family:  &lang.Family{NewRules: newRules, Keywords: true, SelfNames: []string{"new"}},
	Extract: extract,
	IsTest:  isTestFile,
	Editing: editing,
	Flow: map[string]lang.Flow{
		"if": lang.Branch, "unless": lang.Branch, "if_modifier": lang.Branch, "unless_modifier": lang.Branch,
		"conditional": lang.Branch, "rescue": lang.Branch, "rescue_modifier": lang.Branch, "else": lang.Else, "elsif": lang.ElseIf,
		"while": lang.Loop, "until": lang.Loop, "for": lang.Loop, "while_modifier": lang.Loop, "until_modifier": lang.Loop,
		"case": lang.Switch, "case_match": lang.Switch, "when": lang.Case, "in_clause": lang.Case,
		"block": lang.Closure, "do_block": lang.Closure,
		"&&": lang.Logical, "||": lang.Logical, "and": lang.Logical, "or": lang.Logical,
	},
}

func isTestFile(file string) bool {
	return strings.HasSuffix(file, "_test.rb") || strings.HasSuffix(file, "_spec.rb") || strings.Contains("/"+file, "/spec/")
}

// The name spaces. A setter is named without its "=" and an instance variable
// without its "@", so that one attribute can be all three.
const (
	locals = facts.Values
	// constants also holds class and global variables, with their sigils.
	constants = facts.Types
	methods   = facts.Functions
	setters   = facts.Macros
	ivars     = facts.Modules
	// keywords is that of an argument's key, as a member of the callee.
	keywords = facts.Modules << 1
	// guessed is added for a symbol that is only taken to be a name.
	guessed = facts.Tags
	// early is added for a constant that its own class's mixins rest on.
	early = facts.Modules << 2
)

// The operators. The first three wrap a module among a class's bases.
const (
	includes = "include"
	prepends = "prepend"
	extends  = "extend"
	// inBlock is self in a block that is given to the method in Args[0].
	inBlock = "block"
	classOf = "class"
)

// null is the type of nil.
const null = "nil"

const (
	// bothSides flags a module function, which the module and its includers have.
	bothSides = facts.FirstOwnFlag << iota
	// foreign flags a method of one object, Decl.Owner, that is defined outside its body.
	foreign
	// yields flags a method that only yields to its block, and so leaves its self alone.
	yields
	// atTop flags a constant that is declared as "::Name".
	atTop
)

// superName is also that of an import, by which the references to a method find it.
const superName = "super"
