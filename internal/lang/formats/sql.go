package formats

import (
	"bytes"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/syntax"
)

// The kinds of node in a tree of SQL. Only CREATE statements have nodes: no one
// grammar reads every dialect, but all of them open and end those alike.
const (
	sqlFile = iota
	sqlTable
	sqlView
	sqlIndex
	sqlTrigger
	sqlRoutine
	sqlType
	sqlSequence
	sqlQualifier
	sqlName
	sqlColumns
	sqlColumn
	sqlLastComma
	sqlComment
	sqlError
)

func sqlGrammar() *syntax.Grammar {
	return grammarOf("sql", "file", "table", "view", "index", "trigger", "routine", "type", "sequence",
		"qualifier", "name", "columns", "column", "last_comma", "comment", "ERROR")
}

// objectKind returns the kind that a word after CREATE stands for, or 0.
func objectKind(word string) uint16 {
	switch word {
	case "TABLE":
		return sqlTable
	case "VIEW":
		return sqlView
	case "INDEX":
		return sqlIndex
	case "TRIGGER":
		return sqlTrigger
	case "FUNCTION", "PROCEDURE", "PROC", "PACKAGE":
		return sqlRoutine
	case "TYPE", "DOMAIN":
		return sqlType
	case "SEQUENCE":
		return sqlSequence
	}
	return 0
}

// sqlReader is linear in the source and does not recurse.
type sqlReader struct {
	records
	source []byte
	lexer  lexer
	tokens []facts.Span
	// delimiter is what ends a statement, which a MySQL script can change.
	delimiter string
	// hasBatches says that lines of GO or "/" end the routines.
	hasBatches bool
	// angles counts the open angle brackets of a column's type.
	angles int
}

func readSQL(source []byte) (*syntax.Tree, error) {
	r := &sqlReader{source: source, lexer: sqlLexer(source), delimiter: ";"}
	r.tokens = r.lexer.spans(source)
	for i := range r.tokens {
		r.hasBatches = r.hasBatches || r.endsBatch(i)
	}
	r.add(sqlFile, 0, len(source), 0)
	broken, problem := r.lexer.firstUnbalanced(source)
	if problem != "" { // from there on, the ends of statements are not known
		r.tokens = slices.DeleteFunc(r.tokens, func(t facts.Span) bool { return int(t.End) > broken })
	}
	for i := 0; i < len(r.tokens); {
		i = r.statement(i, problem != "")
	}
	if problem != "" {
		r.add(sqlError, broken, len(source), syntax.FlagError)
	}
	r.close(0)
	return syntax.NewTree(sqlGrammar(), source, r.records)
}

// word returns token i as a keyword; past either end, "".
func (r *sqlReader) word(i int) string {
	if i < 0 || i >= len(r.tokens) {
		return ""
	}
	return keywordAt(r.source, r.tokens[i])
}

func (r *sqlReader) isOneOf(i int, words ...string) bool { return slices.Contains(words, r.word(i)) }

func (r *sqlReader) opensLine(i int) bool {
	return i == 0 || i == len(r.tokens) || bytes.IndexByte(r.source[r.tokens[i-1].End:r.tokens[i].Start], '\n') >= 0
}

func (r *sqlReader) endsBatch(i int) bool {
	if !r.opensLine(i) || !r.opensLine(i+1) {
		return false
	}
	return r.word(i) == "GO" || r.word(i) == "/" && r.word(i-1) == ";"
}

// statement reads from token i, and returns the token to go on from. If isCut, the tokens end too early.
func (r *sqlReader) statement(i int, isCut bool) (next int) {
	if r.word(i) == "DELIMITER" && r.opensLine(i) && !r.opensLine(i+1) && (r.word(i-1) == ";" || i == 0 || r.delimiter != ";") {
		r.delimiter = string(bytes.Fields(r.source[r.tokens[i+1].Start:][:lineLength(r.source[r.tokens[i+1].Start:])])[0])
		return i + 2
	}
	kind, name := r.header(i)
	if kind == 0 {
		return i + 1
	}
	if next = r.endOf(kind, name); isCut && next == len(r.tokens) && r.word(next-1) != ";" {
		return next
	}
	r.commentsBefore(i)
	index := r.add(kind, int(r.tokens[i].Start), int(r.tokens[next-1].End), 0)
	for ; name+2 < next && r.word(name+1) == "."; name += 2 {
		r.addName(sqlQualifier, name)
	}
	if r.addName(sqlName, name); kind == sqlTable && name+1 < next && r.word(name+1) == "(" {
		r.columns(name+1, next)
	}
	r.close(index)
	return next
}

// header returns the kind of the CREATE at token i and where its name starts, or 0.
func (r *sqlReader) header(i int) (kind uint16, name int) {
	const maxModifiers = 16
	if r.word(i) != "CREATE" || r.isOneOf(i-1, "SHOW", "GRANT", "REVOKE", ",") {
		return 0, 0
	}
	for name = i + 1; kind == 0; name++ {
		if name > i+maxModifiers || r.isOneOf(name, ";", "ON", "AS", "FOR", "FROM", "TO", "WITH", "CREATE", "SCHEMA", "POLICY", "RULE", "EXTENSION", "OPERATOR", "AGGREGATE", "CAST") {
			return 0, 0
		}
		kind = objectKind(r.word(name))
	}
	for r.isOneOf(name, "CONCURRENTLY", "IF", "NOT", "EXISTS") || kind == sqlRoutine && r.word(name) == "BODY" {
		name++
	}
	if name >= len(r.tokens) || r.isOneOf(name, "ON", "(", ";", "AS") {
		return 0, 0
	}
	if r.isOneOf(name, "#", "@") && name+1 < len(r.tokens) { // a temporary table
		name++
	}
	return kind, name
}

// endOf returns the token after the statement whose name starts at token i.
func (r *sqlReader) endOf(kind uint16, i int) int {
	hasCode, brackets, blocks := kind == sqlRoutine || kind == sqlTrigger, 0, 0
	for i++; i < len(r.tokens); i++ {
		switch word := r.word(i); {
		case word == "(":
			brackets++
		case word == ")" && brackets > 0:
			brackets--
		case brackets > 0:
		case word == ")", r.hasBatches && r.endsBatch(i), r.delimiter != ";" && starts(r.source[r.tokens[i].Start:], r.delimiter):
			return r.pastDelimiter(i)
		case hasCode && (r.hasBatches || r.delimiter != ";"):
		case word == ";" && blocks <= 0:
			return i + 1
		case hasCode:
			blocks += r.blockStep(i)
		case r.opensLine(i) && r.isOneOf(i, "CREATE", "ALTER", "DROP", "INSERT", "GRANT", "EXEC", "PRINT", "USE") && r.word(i-1) != "COMMIT":
			return i // some dialects need no semicolon
		}
	}
	return i
}

// pastDelimiter returns the token after the script's own delimiter if that starts at token i, else i.
func (r *sqlReader) pastDelimiter(i int) int {
	if start := r.tokens[i].Start; starts(r.source[start:], r.delimiter) {
		for i < len(r.tokens) && int(r.tokens[i].End-start) <= len(r.delimiter) {
			i++
		}
	}
	return i
}

// blockStep returns 1 if token i opens a block that END closes, and -1 for that END.
func (r *sqlReader) blockStep(i int) int {
	switch word := r.word(i); {
	case r.word(i-1) == ".":
	case word == "BEGIN" && !r.isOneOf(i+1, "TRAN", "TRANSACTION", ";"), word == "CASE" && r.word(i-1) != "END":
		return 1
	case word == "END" && !r.isOneOf(i+1, "IF", "LOOP", "WHILE", "REPEAT", "FOR"):
		return -1
	}
	return 0
}

func (r *sqlReader) addName(kind uint16, i int) {
	start, end := int(r.tokens[i].Start), int(r.tokens[i].End)
	if r.source[start] == '[' && end-start > 2 {
		start, end = start+1, end-1
	}
	r.add(kind, start, end, 0)
}

// columns reads the list that token open starts, which ends before token end.
func (r *sqlReader) columns(open, end int) {
	list, first, depth := r.add(sqlColumns, int(r.tokens[open].Start), int(r.tokens[end-1].End), 0), open+1, 0
	r.angles = 0
	for i := open; i < end; i++ {
		depth += r.bracketStep(i, depth)
		if depth > 1 || depth == 1 && r.word(i) != "," {
			continue
		}
		if r.column(first, i); depth <= 0 {
			r.records[list].End = r.tokens[i].End
			break
		}
		first = i + 1
	}
	r.close(list)
}

// bracketStep also counts the angle brackets of a type such as MAP<INT, TEXT>.
func (r *sqlReader) bracketStep(i, depth int) int {
	switch word := r.word(i); {
	case word == "(" || word == "[":
		return 1
	case word == ")" || word == "]":
		return -1
	case word == "<" && depth == 1+r.angles && r.isOneOf(i-1, "MAP", "STRUCT", "ARRAY", "TUPLE", "SET", "LIST", "FROZEN"):
		r.angles++
		return 1
	case word == ">" && r.angles > 0:
		r.angles--
		return -1
	}
	return 0
}

func (r *sqlReader) column(first, end int) {
	switch {
	case first == end && r.word(first-1) == "," && r.word(end) == ")":
		r.add(sqlLastComma, int(r.tokens[first-1].Start), int(r.tokens[first-1].End), 0)
	case first < end && !r.isConstraint(first, end):
		r.commentsBefore(first)
		index := r.add(sqlColumn, int(r.tokens[first].Start), int(r.tokens[end-1].End), 0)
		r.addName(sqlName, first)
		r.close(index)
	}
}

func (r *sqlReader) isConstraint(first, end int) bool {
	if r.isOneOf(first, "KEY", "INDEX", "FULLTEXT", "SPATIAL", "EXCLUDE") { // or a column of that name, as in "key varchar(20)"
		open := first + 1
		for open < end && open < first+4 && r.word(open) != "(" {
			open++
		}
		inner := r.word(open + 1)
		return open < end && r.word(open) == "(" && inner != "MAX" && (inner == "" || inner[0] < '0' || inner[0] > '9') &&
			!r.isOneOf(open-1, "CHECK", "DEFAULT", "AS", "ENUM") && !r.isOneOf(open-2, "REFERENCES", "DEFAULT")
	}
	return r.isOneOf(first, "CONSTRAINT", "PRIMARY", "FOREIGN", "UNIQUE", "CHECK", "LIKE")
}

// commentsBefore adds the comments between token i and the one before it.
func (r *sqlReader) commentsBefore(i int) {
	at := 0
	if i > 0 {
		at = int(r.tokens[i-1].End)
	}
	for end := int(r.tokens[i].Start); at < end; {
		length := max(1, r.lexer.blank(r.source[at:end]))
		if r.source[at] > ' ' {
			r.add(sqlComment, at, at+length, syntax.FlagExtra)
		}
		at += length
	}
}
