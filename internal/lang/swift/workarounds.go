package swift

import "tenon/internal/lang"

var workarounds = []lang.Workaround{
	// A macro is read as a function; see [extractor.name].
	lang.Respell(`(#)[A-Za-z]\w*\s*[({]`, "X", "call_expression", "constructor_expression"),
}
