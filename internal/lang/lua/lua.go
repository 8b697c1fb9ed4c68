// Package lua is the Lua language: its facts and its rules.
package lua

import (
	"path"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// Language is Lua.
var Language = &lang.Language{
	Name:      "lua",
	Version:   5,
	Family:    &lang.Family{NewRules: newRules},
	Prepare:   prepare,
	Extract:   extract,
	TreeFlaws: lang.RunOns("chunk block", joint),
	IsTest:    isTestFile,
	Editing: lang.Editing{Naming: lang.Naming{
		Reserved:      "and break do else elseif end false for function goto if in local nil not or repeat return then true until while",
		QuotesMembers: true,
		NamedInText:   namedInText, Fixed: fixedName, Lookalike: mayInherit,
	}},
	Flow: map[string]lang.Flow{
		"if_statement": lang.Branch, "elseif_statement": lang.ElseIf, "else": lang.Else,
		"for_statement": lang.Loop, "while_statement": lang.Loop, "repeat_statement": lang.Loop,
		"function_definition": lang.Closure, "and": lang.Logical, "or": lang.Logical,
	},
}

// joint returns the arguments of a call, if they would start a statement after a ";".
func joint(n syntax.Node) syntax.Node {
	if n.Kind() == "function_call" && n.Child("arguments").FirstChild().Is("(") {
		return n.Child("arguments")
	}
	return syntax.Node{}
}

func isTestFile(file string) bool {
	return strings.HasSuffix(file, "_spec.lua") || strings.HasSuffix(file, "_test.lua") || strings.HasPrefix(path.Base(file), "test_")
}

// The name spaces.
const (
	variables = facts.Values
	members   = facts.Functions
	// global is added for a name that is taken from "_G", and so is no local.
	global = facts.Tags
)

// The operators.
const (
	// tableOf is the table that the nameless class X stands for.
	tableOf = "{}"
	// selfOf is the table X, or whatever inherits from it.
	selfOf = "self"
	// required is what the module X returns.
	required = "require"
	// These two stand in a call, as facts keep no expression that bears on nothing.
	// given marks the table X as an argument of a call, whose callee is the one argument.
	given = "(given)"
	// filled marks the table X as assigned to by a key that is worked out at run time.
	filled = "(filled)"
)

// null is the type of nil.
const null = "nil"

// exports is the name of the declaration that holds what a file returns.
const exports = "return"

// What is known of a table, which is a nameless class whose Bases are its metatables.
const (
	// hasMethods flags a table that is given functions, or an __index.
	hasMethods = facts.FirstOwnFlag << iota
	// opaque flags a table that some call made, and that may have any member.
	opaque
	// passed flags a table that is given to a call as it is written.
	passed
	// handedOn flags the members that are written in such a table.
	handedOn
)

// anyKey is the member that an index stands for which is worked out at run time.
const anyKey = "[]"

// ownGlobals is mentioned by a file that calls module or setfenv, or names _ENV.
const ownGlobals = "(environment)"

// hostGlobals are the names that common hosts and test runners define.
const hostGlobals = "after_each before_each describe it love ngx redis vim"

// standardGlobals are the names that Lua and LuaJIT define.
const standardGlobals = `_G _VERSION arg assert bit bit32 collectgarbage coroutine debug dofile error getmetatable io ipairs jit load loadfile
	math next os package pairs pcall print rawequal rawget rawlen rawset require select setmetatable string table tonumber tostring
	type unpack utf8 xpcall`
