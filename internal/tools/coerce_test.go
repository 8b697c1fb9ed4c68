package tools

import (
	"strings"
	"testing"
)

var everyType = []Arg{
	{Name: "query", Aliases: []string{"pattern"}},
	{Name: "kind", Enum: []string{"symbol", "text"}},
	{Name: "depth", Type: Int},
	{Name: "timeout", Type: Number},
	{Name: "regex", Type: Bool},
	{Name: "files", Type: Strings},
	{Name: "checks", Type: Strings, Enum: []string{"test", "lint"}},
	{Name: "env", Type: Pairs},
	{Name: "edits", Type: Objects, Fields: []Arg{
		{Name: "op", Enum: []string{"patch", "create"}, Required: true},
		{Name: "text"},
		{Name: "all", Type: Bool, Default: false},
	}},
}

func coerceJSON(raw string) (string, error) {
	given, err := parseArguments([]byte(raw))
	if err != nil {
		return "", err
	}
	args, err := coerce(everyType, given, "")
	return string(mustEncode(args)), err
}

func TestArgumentsAreCoercedByDeclaredType(t *testing.T) {
	for raw, want := range map[string]string{
		``:                     `{}`,
		`null`:                 `{}`,
		`""`:                   `{}`,
		"\ufeff{\"depth\":2} ": `{"depth":2}`,
		`"{\"depth\":2}"`:      `{"depth":2}`,
		`{"depth":"2","files":"[\"a.go\"]","kind":null}`: `{"depth":2,"files":["a.go"]}`,
		`{"depth":2.0,"timeout":" 1.5","regex":"True"}`:  `{"depth":2,"regex":true,"timeout":1.5}`,
		`{"kind":"","depth":"","files":"","query":""}`:   `{"query":""}`,
		`{"kind":"Text","unknown":null}`:                 `{"kind":"text"}`,
		`{"query":"[\"a\"]"}`:                            `{"query":"[\"a\"]"}`,
		`{"query":"null"}`:                               `{"query":"null"}`,
		`{"query":12345678901234567890}`:                 `{"query":"12345678901234567890"}`,
		`{"query":"\ud83d\ude00\\ud83d"}`:                `{"query":"😀\\ud83d"}`,
		`{"env":{"env":"\"env\":}"}}`:                    `{"env":["env=\"env\":}"]}`,
		`{"pattern":"a<b"}`:                              `{"query":"a<b"}`,
		`{"files":"a,b.go"}`:                             `{"files":["a,b.go"]}`,
		`{"files":"[id].tsx"}`:                           `{"files":["[id].tsx"]}`,
		`{"files":["[1]",""]}`:                           `{"files":["[1]",""]}`,
		`{"checks":"test, lint"}`:                        `{"checks":["test","lint"]}`,
		`{"env":{"B":1,"A":"x=y"}}`:                      `{"env":["A=x=y","B=1"]}`,
		`{"edits":{"op":"create","text":"{}"}}`:          `{"edits":[{"all":false,"op":"create","text":"{}"}]}`,
		`{"edits":"[{\"op\":\"patch\",\"all\":\"1\"}]"}`: `{"edits":[{"all":true,"op":"patch"}]}`,
		`{"edits":["{\"op\":\"patch\",\"text\":null}"]}`: `{"edits":[{"all":false,"op":"patch"}]}`,
	} {
		if got, err := coerceJSON(raw); err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", raw, got, err, want)
		}
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for raw, want := range map[string]string{
		`{"qeury":"x"}`:                         "unknown argument qeury; did you mean query?",
		`{"edits":[{"op":"patch","txet":"x"}]}`: "unknown argument edits[0].txet; did you mean text?",
		`{"edits":[{"op":"patch"},{}]}`:         "edits[1].op is required; use one of patch, create",
		`{"edits":"[{\"op\":"}`:                 "edits[0] must be a JSON object",
		`{"kind":"symbols"}`:                    `kind cannot be "symbols"; use one of symbol, text`,
		`{"edits":[{"text":"a","text":"b"}]}`:   `holds the key "text" twice`,
		`{"edits":[{"op":"patch"}],"edits":[]}`: `holds the key "edits" twice`,
		`{"op":"patch"}`:                        "op belongs in an entry of edits",
		`{"env":["A"]}`:                         "env[0] must be written NAME=value",
		`{"edits":"[{\"op\":\"patch\",}]"}`:     "not valid JSON: invalid character '}'",
		`{"depth":1.5}`:                         "depth must be a whole number",
		`{"depth":1e300}`:                       "depth must be a whole number",
		`{"timeout":"NaN"}`:                     "timeout must be a number",
		`{"regex":"maybe"}`:                     "regex must be true or false",
		`{"query":{"a":1}}`:                     "query must be one string",
		`{"files":["a",null]}`:                  "files[1] is null",
		`{"query":"a","pattern":"b"}`:           "query is given twice",
		`{"query":"a\uD83Db"}`:                  "half of a character",
		`[1]`:                                   "must be a JSON object",
		`{"query":"a"} x`:                       "not valid JSON",
		"{\"query\":\"gr\xfcn\"}":               "not valid UTF-8",
	} {
		if got, err := coerceJSON(raw); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %s, %v; want an error with %q", raw, got, err, want)
		}
	}
}
