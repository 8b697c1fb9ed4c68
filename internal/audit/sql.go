package audit

import (
	"strings"

	"tenon/internal/audit/code"
	"tenon/internal/lazy"
	"tenon/internal/syntax"
)

var (
	sqlStatement = lazy.Regexp(`(?is)^(?:[\s(]|--[^\n]*\n|/\*.*?\*/)*(?:select\s.*\sfrom\s|(?:insert|replace)\s+(?:or\s+\w+\s+)?into\s|update\s.*\sset\s|delete\s+from\s|` +
		`(?:drop|alter|create|truncate)\s+(?:unique\s+)?(?:table|index|view|database|schema|user)\s|with\s.*\sas\s*\(|(?-i:SELECT|CALL|EXEC|MERGE)\s)`)
	sqlOpening = lazy.Regexp(`^\w{0,2}\W+(?:select|insert|update|delete|SELECT|INSERT|UPDATE|DELETE)\s`)
	// sqlCondition tells a statement from a sentence, where no call shows what the text is for.
	sqlCondition = lazy.Regexp(`(?is)\swhere\s.*(?:[=<>]|\slike\s)|\svalues\s*\(|\sset\s+\S+\s*=`)
	// sqlValue matches what stands before a value, rather than before a name or a clause.
	sqlValue = lazy.Regexp(`(?i)(?:[=<>]\s*|\blike\s+|\blimit\s+|\bvalues\s*\(\s*|[\s(,=]\\?'%?|(?:=|\blike)\s*\\?"%?)\z`)
	// sqlMarks matches the name of something that holds parameter marks, or text that was made safe.
	sqlMarks = lazy.Regexp(`(?i)placeholder|(?:\b|_|q|question)marks|escaped|quoted|["']\?,? ?["']|["']%s["']`)
)

// sqlHole is a part of a statement that is not constant.
type sqlHole struct {
	node             syntax.Node
	isValue, isLimit bool
}

// worstHole returns the part of a statement that is most likely to let text in. If the statement binds its values, the clauses
// that the workspace's own functions make for it are trusted.
func worstHole(v *code.File, statement code.Value, binds bool) (worst sqlHole) {
	before := strings.Split(statement.Text, code.Gap)
	for i, n := range statement.Holes {
		lead := before[min(i, len(before)-2)]
		hole := sqlHole{n, v.Matches("request", n.Bytes()) || sqlValue().MatchString(lead), strings.HasSuffix(strings.ToLower(lead), "limit ")}
		c := v.CallAt(n)
		switch {
		case v.Role(n) != code.String && sqlMarks().Match(n.Bytes()):
		case hole.isValue:
			return hole
		case binds && c != nil && code.Own(v.Meaning(c.At)).Exists():
		case !worst.node.Exists():
			worst = hole
		}
	}
	return worst
}

func findBuiltSQL(p *pass) {
	v := p.view()
	var seen []syntax.Node
	for _, c := range v.Calls {
		isClause := v.Is("sql_clause", c)
		if !isClause && !v.Is("sql", c) {
			continue
		}
		for i, arg := range c.Args {
			if inner := v.CallAt(arg); inner != nil && v.Is("sql", inner) {
				continue // it has its own finding
			}
			statement := v.Value(arg)
			isWhole := sqlStatement().MatchString(statement.Text)
			if !statement.Built() || !strings.Contains(statement.Text, code.Gap) || !isWhole && (!isClause || i > 0) {
				continue
			}
			seen = append(seen, v.Strings(arg)...)
			if hole := worstHole(v, statement, i+1 < len(c.Args)); hole.node.Exists() && (isWhole || hole.isValue) {
				reportSQL(p, c.At, hole)
				break
			}
		}
	}
	reportSQLRunElsewhere(p, seen)
}

func reportSQL(p *pass, at syntax.Node, hole sqlHole) {
	if f := p.report(at, "%s is written into an SQL statement", quote(hole.node)); !hole.isValue {
		f.Severity = Medium
	}
}

// reportSQLRunElsewhere reports statements that no known call takes, less those made of strings that were seen.
func reportSQLRunElsewhere(p *pass, seen []syntax.Node) {
	v := p.view()
	for _, n := range v.Builds(sqlOpening().Match) {
		statement := v.Value(n)
		if !strings.Contains(statement.Text, code.Gap) || !sqlStatement().MatchString(statement.Text) || !sqlCondition().MatchString(statement.Text) || holdsAny(n, seen) || isForPeople(v, n) {
			continue
		}
		if hole := worstHole(v, statement, false); hole.isValue && !hole.isLimit {
			reportSQL(p, n, hole)
		}
	}
}
