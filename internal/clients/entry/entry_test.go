package entry_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"tenon/internal/clients/entry"
)

var update = flag.Bool("update", false, "rewrite the expected files in testdata")

var formats = map[string]entry.Format{"json": entry.JSON("servers"), "toml": entry.TOML("servers"), "cordis": entry.Cordis{}}

func fieldsFor(format entry.Format, program string, args ...string) []entry.Field {
	fields := []entry.Field{{Key: "command", Value: program}, {Key: "args", Value: args}}
	if format == (entry.Cordis{}) {
		return append([]entry.Field{{Key: "serverName", Value: entry.Name}}, fields...)
	}
	return fields
}

func perform(format entry.Format, operation, before string) string {
	var after []byte
	var err error
	switch operation {
	case "add":
		after, err = entry.Add(format, []byte(before), fieldsFor(format, "/bin/tenon", "serve"))
	case "set":
		after, err = entry.Set(format, []byte(before), fieldsFor(format, "/new/tenon", "serve", "--no-mask"))
	default:
		after, err = entry.Remove(format, []byte(before))
	}
	if err != nil {
		return "refused: " + err.Error() + "\n"
	}
	return string(after)
}

// TestLayouts reads pairs of files: OPERATION/NAME, and "gives" with the outcome.
// Each must come out the same with other line ends and encodings.
func TestLayouts(t *testing.T) {
	crlf := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	spellings := map[string]func(string) string{
		"CRLF and a BOM": func(s string) string { return "\ufeff" + crlf(s) },
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		},
	}
	for name, format := range formats {
		file := filepath.Join("testdata", name+".txtar")
		archive, err := txtar.ParseFile(file)
		if err != nil || len(archive.Files) == 0 {
			t.Fatalf("%s: %v", file, err)
		}
		for pair := range slices.Chunk(archive.Files, 2) {
			operation, before := path.Dir(pair[0].Name), string(pair[0].Data)
			got := perform(format, operation, before)
			if *update {
				pair[1].Data = []byte(got)
			} else if got != string(pair[1].Data) {
				t.Errorf("%s %s gives:\n%s", name, pair[0].Name, got)
			}
			for spelling, respell := range spellings {
				want := got
				if !strings.HasPrefix(got, "refused") {
					want = respell(got)
				}
				if other := perform(format, operation, respell(before)); before != "" && other != want {
					t.Errorf("%s %s in %s gives %q", name, pair[0].Name, spelling, other)
				}
			}
		}
		if *update {
			if err := os.WriteFile(file, txtar.Format(archive), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestAnyPathStaysText(t *testing.T) {
	for name, format := range formats {
		for _, program := range []string{`C:\Users\new "x"\tenon.exe`, "/a b/#c: d, [e]/é😀/<&>'", "line\nend\t\u2028", "true"} {
			raw, err := entry.Add(format, nil, fieldsFor(format, program, program))
			if err != nil {
				t.Fatalf("%s, %q: %v", name, program, err)
			}
			values, _ := entry.Read(format, raw)
			if args, _ := values.Words("args"); values["command"] != program || !slices.Equal(args, []string{program}) {
				t.Errorf("%s: %q became %v", name, program, values)
			}
		}
		if raw, err := entry.Add(format, nil, fieldsFor(format, "/not/\xff/utf-8", "serve")); err == nil {
			t.Errorf("%s: a path was altered to %s", name, raw)
		}
	}
}

// TestCommentsBetweenAnyTokensSurvive also holds that no such layout is refused.
func TestCommentsBetweenAnyTokensSurvive(t *testing.T) {
	random, format := rand.New(rand.NewPCG(1, 2)), formats["json"]
	shapes := []string{
		`{ }`, `{ "a" : 1 , }`, `{ "servers" : { } }`, `{ "servers" : { "a" : { } , } , "b" : [ ] }`, `{ "servers" : { "a" : { } } }`,
		`{ "servers" : { "tenon" : {} } }`, `{ "servers" : { "tenon" : {} , } }`, `{ "servers" : { "tenon" : {} , "a" : 1 } }`,
		`{ "servers" : { "a" : 1 , "tenon" : {} } }`, `{ "servers" : { "a" : 1 , "tenon" : {} , "b" : 2 , } }`,
	}
	for range 3000 {
		var before string
		var comments []string
		for token := range strings.FieldsSeq(strings.ReplaceAll(shapes[random.IntN(len(shapes))], `"tenon" : `, `"tenon":`)) {
			before += token
			for range random.IntN(3) {
				gap := []string{" ", "\n", "\n\t", "/* %d,} */", "// %d,}\n"}[random.IntN(5)]
				if gap[0] == '/' {
					gap = fmt.Sprintf(gap, len(comments))
					comments = append(comments, gap)
				}
				before += gap
			}
		}
		with := before
		if !strings.Contains(before, "tenon") {
			with = perform(format, "add", before)
		}
		without := perform(format, "remove", with)
		lost := slices.ContainsFunc(comments, func(c string) bool { return !strings.Contains(with, c) || !strings.Contains(without, c) })
		if lost || strings.Contains(with+without, "refused") || strings.Contains(without, "tenon") {
			t.Fatalf("%q\nbecame %q\nand then %q", before, with, without)
		}
	}
}
