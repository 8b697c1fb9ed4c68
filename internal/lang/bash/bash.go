// Package bash is the Bash language: its facts and its rules.
package bash

import (
	"path"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// Language is Bash.
var Language = &lang.Language{
	Name:        "bash",
	Version:     2,
	Family:      &lang.Family{NewRules: newRules},
	Workarounds: workarounds,
	Flaws:       emptyBlocks,
	Extract:     extract,
	IsTest:      isTestFile,
	Editing:     editing,
	Flow: map[string]lang.Flow{
		"if_statement": lang.Branch, "ternary_expression": lang.Branch, "elif_clause": lang.ElseIf, "else": lang.Else,
		"for_statement": lang.Loop, "c_style_for_statement": lang.Loop, "while_statement": lang.Loop,
		"case_statement": lang.Switch, "case_item": lang.Case, "&&": lang.Logical, "||": lang.Logical,
	},
}

func isTestFile(file string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return strings.HasPrefix(stem, "test_") || strings.HasSuffix(stem, "_test") || strings.HasSuffix(stem, ".test")
}

// The name spaces.
const (
	variables = facts.Values
	functions = facts.Functions
	// mentions are words that are handed on, and may be run as functions later.
	mentions = facts.Functions | facts.Tags
)

// How the specifier of a sourced file starts, unless it is a plain path.
const (
	ownFile   = "$0" // the path of the script itself
	somewhere = "$?" // anything that cannot be worked out; it may stand further on too
)

// isName reports whether word could name a function.
func isName(word []byte) bool {
	for i, c := range word {
		isLetter := 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= 0x80
		if !isLetter && (i == 0 || !strings.ContainsRune("0123456789-:.+@", rune(c))) {
			return false
		}
	}
	return len(word) > 0
}

// variableLength returns the length of the variable's name that text starts with.
func variableLength(text []byte) int {
	for i, c := range text {
		if (c|0x20 < 'a' || c|0x20 > 'z') && c != '_' && (i == 0 || c < '0' || c > '9') {
			return i
		}
	}
	return len(text)
}
