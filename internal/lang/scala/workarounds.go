package scala

import (
	"strings"

	"tenon/internal/lang"
)

var workarounds = []lang.Workaround{
	lang.Respell(`(?:\bcase |[(,] ?)(\(\))\s*(?:=>|[,)])`, "0", "case_clause"),
	// The modifier is read as an annotation, since spaces would indent the line.
	lang.Respell(`\b((?:private|protected)(?:\[[a-z]\w{0,30}\])?) +enum `, "@"+strings.Repeat("x", 50)),
	lang.Respell(`\n *(end) [-+*.=]`, "x", "infix_expression", "assignment_expression"),
}
