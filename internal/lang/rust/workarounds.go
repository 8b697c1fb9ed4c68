package rust

import "tenon/internal/lang"

var workarounds = []lang.Workaround{
	lang.Respell(`\b(try)!`, "X"),
	lang.Respell(`(~)`, "-", "token_tree", "token_tree_pattern"),
	// The rest of a struct that is assigned to.
	lang.Respell(`(\.\.)\s*\}\s*=[^=>]`, " ", "assignment_expression"),
	lang.Respell(`[<,]\s*(-)\d`, " ", "type_arguments"),
	lang.Respell(`\bdyn ('static \+)`, " "),
	lang.Respell(`(#\[cfg\([^\]]*\)\])`, " ", "struct_pattern"),
	// All but the last of a parameter's attributes.
	lang.Respell(`(#\[(?:[^\[\]\n]|\[[^\[\]\n]*\])*\])\s*#\[`, " ", "parameters"),
}
