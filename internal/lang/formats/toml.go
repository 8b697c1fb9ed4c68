package formats

import (
	"strconv"
	"strings"

	"tenon/internal/lang"
	"tenon/internal/lang/outline"
	"tenon/internal/lazy"
)

var literalString = lazy.Regexp(`^(?s:"""(?:\\.|[^\\])*?"{3,5}|'''.*?'{3,5}|'[^'\n]*')`)

var tomlLists = lang.Lists{
	Kinds: "array inline_table", Separator: ',', OneLine: '{',
	Tokens: lexer{
		lineComments: []string{"#"}, quotes: `"`, backslashes: true,
		special: func(rest []byte) int { return len(literalString().Find(rest)) },
	}.spans,
}

// nestTables lets an item of an array of tables hold the tables that follow it and belong to it,
// as [[a]] does [a.b]. They would pass to the item before if it went without them.
func nestTables(_ []byte, symbols []outline.Symbol) {
	type item struct {
		*outline.Symbol
		prefix string
		counts map[string]int // of the items of each array in it
	}
	open := []item{{counts: map[string]int{}}}
	for i := range symbols {
		s := &symbols[i]
		isItem := s.Node.Kind() == "table_array_element"
		if !isItem && s.Node.Kind() != "table" {
			continue
		}
		openBody(s)
		path := s.Qualifier
		if !isItem {
			path = strings.TrimPrefix(s.Qualifier+"."+s.Name, ".")
		}
		for !strings.HasPrefix(path, open[len(open)-1].prefix) {
			open = open[:len(open)-1]
		}
		for _, outer := range open[1:] {
			outer.Own.End = s.Own.End
		}
		owner := open[len(open)-1]
		s.Qualifier = s.Qualifier[min(len(owner.prefix), len(s.Qualifier)):]
		if isItem {
			s.Name = strconv.Itoa(owner.counts[path])
			owner.counts[path]++
			open = append(open, item{s, path + ".", map[string]int{}})
		}
	}
}
