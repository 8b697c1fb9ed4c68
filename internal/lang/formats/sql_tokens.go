package formats

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/text"
)

// Dialects disagree on whether a backslash escapes and "#" opens a comment.
var (
	standardSQL = lexer{lineComments: []string{"--"}, quotes: "'\"`", special: opaqueSQL}
	mySQL       = lexer{lineComments: []string{"--", "#"}, quotes: "'\"`", backslashes: true, special: templateTag}
)

// opaqueSQL measures a $tag$ string $tag$, an E'string', a [name], a client's \command,
// the rows after a COPY, or a template's tag.
func opaqueSQL(rest []byte) int {
	switch {
	case rest[0] == '\\':
		return len(bytes.TrimSpace(rest[:lineLength(rest)]))
	case starts(rest, "E'") || starts(rest, "e'"):
		length, _ := lexer{backslashes: true}.quoted(rest[1:])
		return 1 + length
	case starts(rest, "stdin;") || starts(rest, "STDIN;"):
		return lengthThrough(rest, 0, "\n\\.")
	case rest[0] == '$':
		return dollarQuoted(rest)
	case rest[0] == '[':
		near := rest[:min(len(rest), maxSQLName)]
		if end := 1 + bytes.IndexAny(near[1:], "[]()',\n"); end > 1 && near[end] == ']' {
			return end + 1
		}
	}
	return templateTag(rest)
}

const maxSQLName = 130

// lengthThrough measures rest up to the end of the first closer after an offset, or all of it.
func lengthThrough(rest []byte, from int, closer string) int {
	if i := bytes.Index(rest[from:], []byte(closer)); i >= 0 {
		return from + i + len(closer)
	}
	return len(rest)
}

func dollarQuoted(rest []byte) int {
	opener := rest[:min(len(rest), wordLength(rest[1:])+2)]
	if len(opener) < 2 || opener[len(opener)-1] != '$' {
		return 0
	}
	return lengthThrough(rest, len(opener), string(opener))
}

func templateTag(rest []byte) int {
	if len(rest) < 2 || rest[0] != '{' || tagCloser(rest) == "" {
		return 0
	}
	closer := tagCloser(rest)
	if i := bytes.Index(rest[2:min(len(rest), maxTagLength)], []byte(closer)); i >= 0 {
		return i + 2*len(closer)
	}
	return 0
}

// sqlLexer returns the lexer of the dialect that source seems to be in.
func sqlLexer(source []byte) lexer {
	_, standardProblem := standardSQL.firstUnbalanced(source)
	if standardProblem != "" || looksLikeMySQL(source) {
		if _, problem := mySQL.firstUnbalanced(source); problem == "" {
			return mySQL
		}
	}
	return standardSQL
}

func looksLikeMySQL(source []byte) bool {
	for line := range bytes.Lines(source) {
		if starts(line, "# ") || starts(line, "/*!") || starts(line, "DELIMITER ") || starts(line, "delimiter ") {
			return true
		}
	}
	return false
}

func sqlTokens(source []byte) []facts.Span { return sqlLexer(source).spans(source) }

// sqlFlaws yields what no dialect accepts: a quote or bracket without a partner,
// a list with a gap in it, and a slip in the word that opens a statement.
func sqlFlaws(source []byte) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		if hasTagLines(source) {
			return
		}
		l := sqlLexer(source)
		if at, problem := l.firstUnbalanced(source); problem != "" {
			yield(at, problem)
			return
		}
		previous := ";"
		for t := range l.tokens(source) {
			word := keywordAt(source, t.Span)
			if problem := misplaced(previous, word); problem != "" && !yield(int(t.Start), problem) {
				return
			}
			previous = word
		}
	}
}

func misplaced(previous, word string) (problem string) {
	verbs := []string{"CREATE", "SELECT", "INSERT", "UPDATE", "DELETE"}
	isSlip := func(right string) bool { return len(word) <= len(right) && text.Distance(word, right, 2) == 1 }
	switch {
	case previous == "," && (word == "," || word == ";"), previous == "(" && word == ",":
		return "a comma with nothing beside it"
	case previous == ";" && slices.ContainsFunc(verbs, isSlip), previous == "CREATE" && isSlip("TABLE"):
		return "a misspelt keyword"
	}
	return ""
}

// keywordAt returns a token in upper case, or "" if it is too long for a keyword.
func keywordAt(source []byte, token facts.Span) string {
	if token.End-token.Start > uint32(len("MATERIALIZED")) {
		return ""
	}
	return strings.ToUpper(string(source[token.Start:token.End]))
}
