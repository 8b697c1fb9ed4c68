package swift

import (
	"bytes"
	"iter"

	"tenon/internal/lang"
	"tenon/internal/syntax"
)

var workarounds = []lang.Workaround{
	lang.Respell(`[(:,=]\s*(\(\))\s*[),\n]`, "0", "value_argument", "tuple_expression", "assignment", "property_declaration"),
	lang.Respell(`@[\w.]+(\(\))`, " "),
	// The extractor reads the type from the source; see [extractor.thrown].
	lang.Respell(`\bthrows(\([\w. ]+\))`, " "),
	// A macro without arguments is read as a variable; see [extractor.name].
	lang.Respell(`[=(,:]\s*(#)[A-Za-z_]\w*\s*[,)\n]`, "X"),
	lang.Respell(`\bin (try) `, " ", "for_statement"),
	lang.Respell(`\n\s*(<) `, "+", "additive_expression"),
	lang.Respell(`(;) *(?:@|(?:public|private|fileprivate|internal|static|mutating|indirect|func|var|let|init|case|struct|enum|class|typealias|if|guard|for)\b)`, "\n"),
	lang.Respell(`\breturn (\(\))`, "0"),
	lang.Respell(`\bnonisolated(\((?:unsafe|nonsending)\))`, " "),
	lang.Respell(`\b(nonisolated\((?:unsafe|nonsending)\))`, " "),
	lang.Respell(`(?:[:=(,]|->)\s*(sending|isolated|consume|unsafe) [\w@(\[]`, " "),
}

// unclosedComments yields each "/*" that the grammar takes for an operator.
func unclosedComments(root syntax.Node) iter.Seq2[syntax.Node, string] {
	return func(yield func(syntax.Node, string) bool) {
		more := true
		root.Walk(func(n syntax.Node) bool {
			if more && n.Kind() == "custom_operator" && bytes.HasPrefix(n.Bytes(), []byte("/*")) {
				more = yield(n, "the comment is not closed")
			}
			return more
		})
	}
}
