package search

import (
	"strings"
	"testing"
)

func TestWordsOfIdentifiers(t *testing.T) {
	for name, want := range map[string]string{
		"parseHTTPHeader_v2": "parse HTTP Header v 2",
		"MAX_SIZE":           "MAX SIZE",
		"userIDsByURL":       "user IDs By URL",
		"isASet":             "is A Set",
		"__größeÄndern__":    "größe Ändern",
		"用户Name":             "用 户 Name",
		"":                   "",
	} {
		var words []string
		eachWord(name, func(word string) { words = append(words, word) })
		if got := strings.Join(words, " "); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestFormsOfAWordShareATerm(t *testing.T) {
	families := map[term]string{}
	for _, family := range []string{
		"close Closes closed closing closer", "retry retries retried", "cookie cookies", "class classes", "map maps mapped mapping",
		"validate validates validation", "connect connection connections", "parse parser parsing", "string strings", "status statuses", "user users",
	} {
		for word := range strings.FieldsSeq(family) {
			first, _ := termOf(strings.Fields(family)[0])
			if got, _ := termOf(word); got != first || families[got] != "" && families[got] != family {
				t.Errorf("%q does not belong to %q alone", word, family)
			}
			families[first] = family
		}
	}
}
