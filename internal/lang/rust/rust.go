// Package rust is the Rust language: its facts and its rules.
package rust

import (
	_ "embed"
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

//go:embed prelude.txt
var prelude string

// Language is Rust.
var Language = &lang.Language{
	Name:        "rust",
	Version:     6,
	Family:      &lang.Family{NewRules: newRules, Prelude: prelude, SharesImports: true},
	Prepare:     prepare,
	Workarounds: workarounds,
	Extract:     extract,
	IsTest:      isTestFile,
	Editing:     editing,
	Flow: map[string]lang.Flow{
		"if_expression": lang.Branch, "else": lang.Else, "closure_expression": lang.Closure,
		"for_expression": lang.Loop, "while_expression": lang.Loop, "loop_expression": lang.Loop,
		"match_expression": lang.Switch, "match_arm": lang.Case, "&&": lang.Logical, "||": lang.Logical,
	},
}

func isTestFile(file string) bool {
	folders, name := strings.Split(path.Dir(file), "/"), strings.TrimSuffix(path.Base(file), ".rs")
	return slices.Contains(folders, "tests") || slices.Contains(folders, "benches") ||
		name == "tests" || strings.HasSuffix(name, "_tests") || strings.HasSuffix(name, "_test")
}

// The name spaces beside those of values, types and macros.
const (
	methods = facts.Functions // what "x.name()" sees
	fields  = facts.Tags      // what "x.name" sees
	// qualifier is the space of a name that "::" follows.
	qualifier = facts.Types | facts.Modules
	// inPaths is the space of an imported name.
	inPaths = facts.Values | facts.Types | facts.Macros
	// mayCapture is the space of a name in what may be a format string.
	mayCapture = facts.Values | facts.Modules
	// anywhere is the space of a name that a macro may put to any use.
	anywhere = inPaths | methods | fields
)

// The flags that only Rust has.
const (
	macroUse    = facts.FirstOwnFlag << iota // a module whose macros stay in scope after it
	macroExport                              // a macro that is a member of its crate's root
	positional                               // a struct or variant that is made by a call
	unit                                     // one that is a value by itself
	mayLackPath                              // a module whose #[path] is under a condition
	crateOnly                                // its visibility is narrower than "pub"
	parentOnly                               // its visibility is "pub(super)"
	conditional                              // under #[cfg], or in the arguments of a macro
	pinned                                   // a field that a projection pins
	takesWords                               // a macro with a rule that takes a name or a token as such
	templated                                // declared in the body of a macro_rules
)

// fileMacroUse is the name under which a file's #![macro_use] is declared.
const fileMacroUse = "#![macro_use]"

// The names of built-in types.
const (
	shared    = "&"
	exclusive = "&mut"
	pointer   = "*"
	slice     = "[]"
	array     = "[;]"
	never     = "!"
	number    = "{number}" // a literal without a suffix
	// function is a pointer to one or a bound such as Fn, over its inputs and then its output.
	function = "fn"
	// opaque is "dyn" or "impl", over its bounds.
	opaque = "impl"
	// projection starts the name of an associated type that is not known yet,
	// over the type that has it and, where that is stated, the trait.
	projection = "::"
	// constraint starts the name of an argument such as "Item = T", over T.
	constraint = "="
	// projected is what pin-project's "project" makes of a struct, over a reference to it.
	projected = "projected"
	// predicate is one of a where clause, over a type and its bounds.
	predicate = "where"
)

// The operations on values. Those that are literals pass on what their place wants.
const (
	tried      = "?"     // literal
	awaited    = "await" // literal
	deferred   = "async" // literal
	standard   = "std "  // literal: starts the name of a type of the standard library
	dereferred = "deref"
	indexed    = "index"
	iterated   = "for"
	overloaded = "op "      // starts the name of the trait behind an operator
	unpacked   = "unpack"   // the items of a tuple, or of the struct or variant Args[0], as a tuple
	narrowed   = "narrow"   // a value as the struct or variant Args[0]
	lent       = "lend"     // a part of Args[0], behind a reference if that is one
	element    = "element"  // of a slice pattern
	borrowed   = "ref"      // what a "ref" pattern binds
	built      = "build"    // a struct literal, from pairs of a field and its value
	qualified  = "as"       // "<X as Args[0]>"
	declared   = "declared" // Args[0], as far as the type X leaves it open
	readied    = "ready"    // what a Poll holds
)

var primitives = lang.SetOf("bool char str f16 f32 f64 f128 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize")
