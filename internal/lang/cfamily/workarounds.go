package cfamily

import "tenon/internal/lang"

var workarounds = []lang.Workaround{
	// A computed goto, a range of cases, and a label that ends its block.
	lang.Respell(`\b(goto)\s*\*`, " "),
	lang.Respell(`\bcase [^:\n]+ (\.\.\.) `, " + "),
	lang.Respell(`\w:(\s)\s*\}`, ";", "labeled_statement"),
	lang.Respell(`\b(_Atomic\s*\()[\w *]+(\))`, " "),
	lang.Respell(`\benum \w+\s*(:(?:\s*(?:unsigned|signed|char|short|int|long))+)\s*\{`, " "),
	// The width of a bit-field that has no name, or has a default.
	lang.Respell(`\b(?:unsigned|char|short|int|long|\w+_t)\s*(:\s*\d+)\s*;|\w\s*(:\s*\d+)\s*[={]`, " ", "field_declaration_list"),
	// An explicit object parameter, "if consteval", a static lambda and a module's name.
	lang.Respell(`\(\s*(this) [\w:]`, " ", "parameter_list"),
	lang.Respell(`\bif (!?consteval)\b`, "(1)       "),
	lang.Respell(`\) (static)\s*(?:\{|->|noexcept)`, " ", "lambda_expression"),
	lang.Respell(`(?m)^((?:export )?module [\w.:]+;)`, " "),
}
