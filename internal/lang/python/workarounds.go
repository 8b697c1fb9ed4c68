package python

import "tenon/internal/lang"

// The default of a type parameter is read as its bound, or as a part of that.
var workarounds = []lang.Workaround{
	lang.Respell(`[\[,]\s*\*{0,2}\w+\s*(=)[^=]`, ":", "type_parameter"),
	lang.Respell(`[\[,]\s*\w+\s*:[^=\n]+(=)[^=]`, "|", "type_parameter"),
}
