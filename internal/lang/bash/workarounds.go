package bash

import "tenon/internal/lang"

var workarounds = []lang.Workaround{
	// The base of a number that is expanded, and a file opened both ways.
	lang.Respell(`\b(\d+#)\$`, " "),
	lang.Respell(`(<>)`, "< ", "file_redirect"),
	// The escaped operators of test.
	lang.Respell(`\s(\\[()])`, " ", "test_command"),
	lang.Respell(`\s(\\[<>])\s`, "= ", "test_command"),
	// An extended glob, and a semicolon in the word of an expansion.
	lang.Respell(`([!@+*?]\([\w|.*?/-]*\))`, "_"),
	lang.Respell(`(;)\}`, "_", "expansion"),
}
