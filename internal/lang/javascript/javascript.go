// Package javascript is JavaScript, TypeScript and TSX: their facts, from one
// extractor, and the rules by which their files refer to each other.
package javascript

import (
	"bytes"
	_ "embed"
	"path"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

//go:embed prelude.txt
var prelude string

var family = &lang.Family{NewRules: newRules, Prelude: prelude, SelfNames: []string{"super"}}

// The languages of the family.
var (
	JavaScript = newLanguage("javascript", false)
	TypeScript = newLanguage("typescript", true)
	TSX        = newLanguage("tsx", true)
)

func newLanguage(name string, typed bool) *lang.Language {
	return &lang.Language{
		Name:        name,
		Version:     7,
		Family:      family,
		Prepare:     prepare,
		Workarounds: workarounds,
		Extract:     func(b *facts.Builder, root syntax.Node) { extract(b, root, typed) },
		TreeFlaws:   lang.RunOns("program statement_block class_body switch_case switch_default", joint),
		IsTest:      isTestFile,
		Editing:     editing,
		Flow: map[string]lang.Flow{
			"if_statement": lang.Branch, "ternary_expression": lang.Branch, "catch_clause": lang.Branch, "else": lang.Else,
			"for_statement": lang.Loop, "for_in_statement": lang.Loop, "while_statement": lang.Loop, "do_statement": lang.Loop,
			"switch_statement": lang.Switch, "switch_case": lang.Case,
			"arrow_function": lang.Closure, "function_expression": lang.Closure, "generator_function": lang.Closure,
			"&&": lang.Logical, "||": lang.Logical, "??": lang.Logical,
		},
	}
}

// prepare blanks the "type" of "export type *", which the grammar does not know.
func prepare(source []byte) []byte {
	const unknown, known = "export type *", "export      *"
	if !bytes.Contains(source, []byte(unknown)) {
		return source
	}
	return bytes.ReplaceAll(source, []byte(unknown), []byte(known))
}

// joint returns the child of n that would start a statement or a member, were there a ";" before it.
func joint(n syntax.Node) syntax.Node {
	switch n.Kind() {
	case "call_expression", "new_expression":
		return n.Child("arguments")
	case "subscript_expression":
		return n.ChildOfKind("[")
	case "binary_expression":
		if operator := n.Child("operator"); lang.Among(operator.Kind(), "+ - / <") {
			return operator
		}
	}
	return syntax.Node{}
}

func isTestFile(file string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	switch stem[strings.LastIndexAny(stem, ".-_")+1:] {
	case "test", "spec", "cy":
		return strings.ContainsAny(stem, ".-_") || stem == "test"
	}
	return strings.HasSuffix(stem, ".test-d")
}

// Flags of this family's own.
const (
	// ownName: its module or namespace exports it under the name that it has.
	ownName = facts.FirstOwnFlag << iota
	// global: every file sees it, as a script's top level or "declare global".
	global
	// wholeModule: the default export is all that "require" returns.
	wholeModule
	// annotated: Marks[0] is the type of the name, where Type has another use.
	annotated
	// constructs: a function type or signature that is called with "new".
	constructs
	setter
	// objectLiteral: a nameless Struct that is a value, not a type.
	objectLiteral
	// conditional: a nameless Struct whose Marks are the four parts of
	// "A extends B ? C : D", and whose type parameters are those that B infers.
	conditional
	// mapped: a nameless Struct whose Marks are Keys, T and Name of
	// "{[K in Keys as Name]: T}", and whose type parameter is K.
	mapped
	// ambientModule: a Module that "declare module" names by its specifier.
	ambientModule
	// extendsFirst: a class whose first base is extended, not implemented.
	extendsFirst
	// pageGlobal: a page declares it, for itself and whichever scripts it loads.
	pageGlobal
)

// exportScope holds the names that a file exports but its own code does not see.
const exportScope = facts.FileScope + 1

// required is the space of the default export as "require" asks for it.
const required = facts.Tags

// inTemplate is the space of a component's member, which may also be what a module exports.
const inTemplate = facts.Functions

// Names of members that no identifier can have.
const (
	defaultExport      = "default"
	callSignature      = "()"
	constructSignature = "new()"
	indexSignature     = "[]"
	spreadMember       = "..."
)

// The names of built-in types.
const (
	stringType   = "string"
	numberType   = "number"
	booleanType  = "boolean"
	symbolType   = "symbol"
	objectType   = "object"
	functionType = "function" // what "typeof" calls any function
	nullType     = "null"     // undefined, void and never too
	arrayType    = "Array"
	promiseType  = "Promise"
	iteratorType = "Generator"
	intersection = "&"
	firstOf      = "first" // an intersection whose earlier arms hide the members of later ones
	keysOf       = "keyof"
	indexed      = "index"   // T[K]
	predicate    = "is"      // a boolean that tells whether the first argument is a T
	thisIs       = "this is" // and the same of the receiver

	// The name of a literal type is one of these and its text.
	stringLiteral = "'"
	numberLiteral = "#"
	trueLiteral   = "?true"
	falseLiteral  = "?false"
)

// The operators on values.
const (
	awaitOf    = "await"
	elementOf  = "of"   // what iterating over X yields
	subscript  = "[]"   // X[Args[0]]
	listOf     = "list" // an array literal of Args
	eitherOf   = "|"    // one of Args, which unlike those of an OpEither take no context from it
	addition   = "+"
	assigned   = "="       // a variable of no declared type that is given each of Args
	reassigned = ":="      // X, after it is given Args[0]
	ownThis    = "this"    // the receiver of a method of the object literal X
	fromHost   = "outside" // something that the runtime supplies

	// These give types, and tell the place of a value what it wants.
	wantedResult = "result" // of the function X
	wantedItem   = "item"   // at the position Args[0] of the list type X

	// These narrow X. Each has an opposite, whose name starts with negated.
	isType     = "is"         // to the type Args[0]
	isInstance = "instanceof" // to what the class Args[0] makes
	isGuarded  = "guard"      // by the predicate that the call Args[0] returns
	isReceiver = "receiver"   // the same, for a method of X
	hasValue   = "==="        // to the arms whose member Args[0] can be one of the other Args
	hasTruthy  = "truthy"     // to the arms whose member Args[0] can be true
	hasMember  = "in"         // to the arms that have the member Args[0]
	negated    = "!"
)
