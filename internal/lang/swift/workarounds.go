package swift

import "tenon/internal/lang"

var workarounds = []lang.Workaround{
	lang.Respell(`[(:,=]\s*(\(\))\s*[),\n]`, "0", "value_argument", "tuple_expression", "assignment", "property_declaration"),
	lang.Respell(`\breturn (\(\))`, "0"),
	lang.Respell(`\bnonisolated(\((?:unsafe|nonsending)\))`, " "),
	lang.Respell(`\b(nonisolated\((?:unsafe|nonsending)\))`, " "),
	lang.Respell(`(?:[:=(,]|->)\s*(sending|isolated|consume|unsafe) [\w@(\[]`, " "),
}
