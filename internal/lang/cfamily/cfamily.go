// Package cfamily is the C and C++ languages: their facts and their rules.
//
// No preprocessor runs. The grammar gets a copy of the source in which
// directives, and macros that stand where no expression can, are blanked. The
// extractor reads those parts from the tokens, and the rest from the tree.
package cfamily

import (
	_ "embed"
	"path"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

//go:embed prelude.txt
var prelude string

const version = 4

var family = &lang.Family{NewRules: newRules, Prelude: prelude}

var flow = map[string]lang.Flow{
	"if_statement": lang.Branch, "conditional_expression": lang.Branch, "catch_clause": lang.Branch, "else": lang.Else,
	"for_statement": lang.Loop, "for_range_loop": lang.Loop, "while_statement": lang.Loop, "do_statement": lang.Loop,
	"switch_statement": lang.Switch, "case_statement": lang.Case, "lambda_expression": lang.Closure,
	"&&": lang.Logical, "||": lang.Logical,
}

// C is the C language. It takes every ".h" file that [CPP] does not claim.
var C = &lang.Language{
	Name: "c", Version: version, Family: family, Flow: flow, IsTest: isTestFile,
	Prepare: prepare, Workarounds: workarounds, Extract: extractC, Editing: editingC,
}

// CPP is the C++ language.
var CPP = &lang.Language{
	Name: "cpp", Version: version, Family: family, Flow: flow, IsTest: isTestFile,
	Prepare: prepare, Workarounds: workarounds, Extract: extractCPP, Editing: editingCPP, Claims: claims, MayClaim: mayBeHeader,
}

func isTestFile(file string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	for _, suffix := range []string{"_test", "_tests", "_unittest", "-test", ".test", "Test", "Tests"} {
		if strings.HasSuffix(stem, suffix) {
			return true
		}
	}
	return stem == "test" || stem == "tests" || strings.HasPrefix(stem, "test_") || strings.HasPrefix(stem, "test-")
}

// The flags of C and C++ declarations.
const (
	internal       = facts.FirstOwnFlag << iota // not linked to other translation units
	virtual                                     // declared so, or as an override
	transparent                                 // a namespace or enum whose names are also those of the scope around it
	specialization                              // of a template that is declared elsewhere
	functionLike                                // a macro that takes arguments
	readOnly                                    // a const method, or data whose type or pointee is const
	spelt                                       // a parameter that its macro only pastes or quotes
	displaced                                   // declared in a namespace that a macro opens
	constResult                                 // a function whose result, or what that points to, is const
	aloof                                       // a field that is a reference or mutable, so not const with its object
	pack                                        // a template parameter that takes the rest
	elective                                    // a function under an #if that its class, or some code of its file, is not under
)

// The name spaces. Declarations are in one each, and uses see several.
const (
	ordinary  = facts.Values | facts.Types | facts.Macros               // a bare name in C
	anyName   = ordinary | facts.Tags | facts.Modules                   // a bare name in C++
	scopeName = facts.Types | facts.Tags | facts.Modules | facts.Macros // a name before "::"
	unnamed   = facts.Functions                                         // what no name looks up: constructors and test blocks
)

// The names of built-in types, and of the operators over them.
const (
	pointer       = "*" // arrays too; as an operator, what a pointer points to
	nullPointer   = "nullptr"
	stringLiteral = "string literal"
	zeroLiteral   = "zero"    // an int that is also a null pointer
	someInteger   = "integer" // of a width that is not known

	arrow        = "->"
	address      = "&"
	subscript    = "[]"
	arithmetic   = "+"
	conditional  = "?"
	this         = "this"
	globalScope  = "::"
	constType    = "const" // around a const type that a template or cast is given
	unknownValue = "unknown"
	eachOf       = "each" // an item of a range
	partOf       = "part" // the element or field at a position, which is the name of the literal in Args
)

// usingDirective names the import that "using namespace" declares. It is no
// [facts.Wildcard], since it reaches across files and hides nothing.
const usingDirective = "using namespace"
