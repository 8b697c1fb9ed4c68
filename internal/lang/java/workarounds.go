package java

import "tenon/internal/lang"

var workarounds = []lang.Workaround{
	// A record pattern with a qualified name; see [extractor.dottedType].
	lang.Respell(`\b((?:\w+\.)+)[A-Z]\w*\(`, "X", "record_pattern"),
	lang.Respell(`(?:\bcase|[(,])\s*(final) `, " ", "pattern", "switch_label", "record_pattern"),
	// Another constructor that is run after other statements is read as a method.
	lang.Respell(`[;}]\s*(?://.*\s*)*(super|this)\(`, "X", "constructor_body"),
	lang.Respell(`\bimport (module) `, " "),
}
