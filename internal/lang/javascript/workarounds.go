package javascript

import "tenon/internal/lang"

var workarounds = []lang.Workaround{
	// An ampersand in JSX that starts no entity.
	lang.Respell(`(&)`, "|", "jsx_text", "string_fragment"),
	// The attributes of a re-export, and the phase of an import.
	lang.Respell(`\bfrom\s*["'][^"'\n]*["'][ \t]*((?:with|assert)\s*\{[^{}]*\})`, " "),
	lang.Respell(`\bimport (defer|source) (?:\*|[\w$]+ from\b)`, " "),
	lang.Respell(`\bfor (?:await )?\((using) [\w$]+ of\b`, "const"),
	lang.Respell(`\bfor (?:await )?\((await using) [\w$]+ of\b`, "const      "),
	lang.Respell(`\bstatic (accessor) [\w#$]`, " "),
	// The variance of a type parameter.
	lang.Respell(`[<,]\s*(in out|in|out) [A-Z]`, " ", "type_parameters"),
	// Members that start like the continuation of a line without a semicolon.
	lang.Respell(`(?m)(?:^|[{;])\s*(abstract|in|instanceof)[?!]?:`, "X", "interface_body", "object_type", "class_body"),
	lang.Respell(`(?m)^[ \t]*([ \t])<(?:\s|const |[A-Z])`, ";", "interface_body", "object_type"),
	// Names that start like one of those operators, on a line after one without a semicolon.
	lang.Respell(`(?m)^[ \t]*(i)n(?:stanceof)?[_$\d]`, "X"),
	// The global scope within an ambient module.
	lang.Respell(`(?m)^[ \t]*global( )\{`, ";", "module"),
	// A mapped type's "? :", the keys of a read-only array, and an escape in a template type.
	lang.Respell(`\](\? ):`, " ?", "index_signature"),
	lang.Respell(`\bkeyof (readonly) `, " "),
	lang.Respell(`(\\.)`, "X", "template_literal_type"),
	// A parameter without a type that is named like one.
	lang.Respell(`\((any|string|number|boolean|symbol|object|unknown|never)\) *=>`, "X", "function_type"),
	// An import type with arguments or operators; see [extractor.importType].
	lang.Respell(`\b(import\(["'][^"'\n]*["']\))\.`, "X", "nested_type_identifier"),
}
