package target_test

import (
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/index/indextest"
	"tenon/internal/target"
)

const project = `
-- .gitignore --
gen/
-- db/client.go --
package db

// Client talks.
type Client struct {
	key string
}

// Close ends it.
func (c *Client) Close() error {
	return nil // done
}

func Close() {}

func init() {}
func init() { /* é */ var _ = 2 }; func Último() {}
-- db/pool.go --
package db

type Pool struct{}

func (Pool) Drain() {}
-- web/pool.go --
package web

func Serve() {}
-- gen/table.go --
package gen

func Lookup() {}
-- broken.go --
package main

var list = []int{1, 2, ((

func Hidden() {}
-- cart.inc --
<?php function total() {}
-- .env --
KEY=1
`

// outcome is a place's target, or a failure's code, message and details.
func outcome(place *target.Place, err error) string {
	if err == nil {
		return place.String()
	}
	f := failure.From(err)
	return fmt.Sprint(f.Code, ": ", f.Message, " ", f.Details)
}

// check locates each target. A wanted outcome may use * for any text.
func check(t *testing.T, s *index.Snapshot, cases map[string]string) {
	t.Helper()
	for written, want := range cases {
		if got := outcome(target.Locate(t.Context(), s, written)); !matches(got, want) {
			t.Errorf("%s\n got %s\nwant %s", written, got, want)
		}
	}
}

func matches(got, pattern string) bool {
	literal, rest, wild := strings.Cut(pattern, "*")
	got, ok := strings.CutPrefix(got, literal)
	if !ok || !wild {
		return ok && got == ""
	}
	for i := range len(got) + 1 {
		if matches(got[i:], rest) {
			return true
		}
	}
	return false
}

func TestEveryFormLocates(t *testing.T) {
	s := indextest.Snapshot(t, project)
	const method = "db/client.go#Client.Close"
	check(t, s, map[string]string{
		"db": "db", "./db/": "db", ".": ".", `db\client.go`: "db/client.go", "client.go": "db/client.go",
		"db/client.go:3-6": "db/client.go:3-6", "db/client.go:4": "db/client.go:4",
		"db/client.go:15-999": "db/client.go:15-16", "db/client.go:15-": "db/client.go:15-16",
		"db/client.go:9:18": method, "db/client.go:9:22": method, "db/client.go:16:41": "db/client.go#Último",
		method: method, "db#Client.Close": method, "#Client.Close": method, s.Root().Abs(method): method,
		"Client.Close": method, "Client::Close": method, "(*Client).Close": method, "Client.Close()": method,
		"db.Client.Close": method, "db/client.go#Client::Close": method,
		"db/client.go#Close": "db/client.go#Close", "db.Close": "db/client.go#Close",
		"db/pool.go#Drain": "db/pool.go#Pool.Drain", "Drain": "db/pool.go#Pool.Drain",
		"db/client.go#init@2": "db/client.go#init@2", "init@1": "db/client.go#init@1",
		"Client.key":          "db/client.go#Client.key",
		"gen/table.go#Lookup": "gen/table.go#Lookup",
	})
}

func TestAMissSaysWhyAndWhatIsNear(t *testing.T) {
	s := indextest.Snapshot(t, project)
	check(t, s, map[string]string{
		"Close":                  "ambiguous: * map[candidates:[db/client.go#Client.Close db/client.go#Close]]",
		"db/client.go#init":      "ambiguous: * map[candidates:[db/client.go#init@1 db/client.go#init@2]]",
		"pool.go":                "ambiguous: * map[candidates:[db/pool.go web/pool.go]]",
		"db/client.go#init@3":    "not_found: * map[near:[db/client.go#init@1 db/client.go#init@2]]",
		"Client.Clsoe":           "not_found: * map[near:[db/client.go#Client.Close *",
		"Pool.Close":             "not_found: *",
		"ient.Close":             "not_found: *",
		"web.Client.Close":       "not_found: *",
		"db/client.go#db.Close":  "not_found: *",
		"Hid":                    "not_found: no symbol or file is named Hid map*",
		"web#Drain":              "not_found: no symbol in web *",
		"db/client.go#Serve":     "not_found: * map[near:[web/pool.go#Serve]]",
		"db/clinet.go#Close":     "not_found: db/clinet.go does not exist map[near:[db/client.go#Close]]",
		"client.go:3":            "not_found: client.go does not exist map[near:[db/client.go:3]]",
		"db/client.go:17":        "not_found: db/client.go has no line 17; it has 16 *",
		"db/client.go:10:99":     "not_found: line 10 of db/client.go has no column 99 *",
		"db/client.go:10:2":      "not_found: * map[near:[db/client.go#Client.Close]]",
		"cart.inc#total":         "not_parsed: cart.inc was not parsed: *.tenon.toml*",
		"broken.go#Missing":      "not_found: * but a syntax error from line *",
		"db/client.go:0":         "invalid_input: *",
		"db/client.go:3-0":       "invalid_input: *",
		"db/client.go:6-3":       "invalid_input: *",
		"db:3":                   "invalid_input: *",
		" ":                      "invalid_input: *",
		"../x.go#F":              "outside_root: *",
		"..":                     "outside_root: *",
		".env":                   "path_blocked: *",
		".env:1":                 "path_blocked: *",
		".git/config":            "path_blocked: *",
		"db/../.env#KEY":         "path_blocked: *",
		strings.Repeat("x", 999): "not_found: *",
	})
	if got := outcome(target.Locate(t.Context(), s, "Hidden")); got != "broken.go#Hidden" && !strings.Contains(got, "not fully parsed: broken.go") {
		t.Errorf("a function below an unclosed bracket: %s", got)
	}
}

func TestFileNamesMayHoldSeparators(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("names cannot hold a colon")
	}
	p := indextest.New(t, "")
	names := []string{"C#/a.go", "a#b.go", "v@2.go", "x:1.go", "y:1-2/z#.go", "a b.go", "dup.go", "dup.go#F", "log:7"}
	for _, name := range append(names, "C") {
		p.Write(name, "package p\nfunc F() {}\n")
	}
	s := p.Snapshot()
	for _, name := range names[:6] {
		check(t, s, map[string]string{name: name, name + "#F": name + "#F", name + ":2": name + ":2", name + ":2:6": name + "#F"})
	}
	check(t, s, map[string]string{
		"log:7": "log:7", "log:7:1": "log:7:1",
		"dup.go#F": "ambiguous: * map[candidates:[dup.go#F# dup.go/#F]]",
	})
	for written, want := range map[string]target.Kind{"dup.go#F#": target.File, "dup.go/#F": target.Declaration} {
		if place, err := target.Locate(t.Context(), s, written); err != nil || place.Kind != want {
			t.Errorf("%s: %+v, %v", written, place, err)
		}
	}
}

func TestLinksAreFollowedOnlyInsideTheRoot(t *testing.T) {
	p := indextest.New(t, project)
	outside := filepath.Join(t.TempDir(), "outside.go")
	if err := os.WriteFile(outside, []byte("package p\nfunc F() {}\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for link, to := range map[string]string{"in.go": "db/pool.go", "out.go": outside, "keys.txt": ".env", "gone.go": "nowhere"} {
		if err := os.Symlink(to, p.Root.Abs(link)); err != nil {
			t.Skip(err)
		}
	}
	check(t, p.Snapshot(), map[string]string{
		"in.go#Drain": "db/pool.go#Pool.Drain", "out.go": "outside_root: *", "out.go#F": "outside_root: *",
		"keys.txt": "path_blocked: *", "gone.go": "not_found: *",
	})
}

func TestEnclosingTakesTheSymbolAroundLines(t *testing.T) {
	s := indextest.Snapshot(t, project)
	for lines, want := range map[string]string{
		"10": "db/client.go#Client.Close", "8-11": "db/client.go#Client.Close", "5": "db/client.go#Client.key",
		"5-6": "db/client.go#Client", "1": "not_found: *", "10-13": "not_found: *",
	} {
		place, err := target.Locate(t.Context(), s, "db/client.go:"+lines)
		if err != nil {
			t.Fatal(err)
		}
		if got := outcome(place.Enclosing(t.Context())); !matches(got, want) {
			t.Errorf("lines %s: got %s, want %s", lines, got, want)
		}
	}
}

func TestSelectorsOfOverloadsAndOddNames(t *testing.T) {
	s := indextest.Snapshot(t, `
-- Log.java --
class Log { Log() {} void mark(long n) {} <K, V> void mark(java.util.Map<K, V> m, int n) {} }
-- log.cc --
struct Log { int operator()(int n) { return n; } void mark(unsigned int n) {} void mark(char c) {} };
void pad();
void pad() {}
-- log.js --
class Log { #count = 0 }
-- log.json --
{"a@2": 1}
-- door.rs --
struct Door;
impl Door { fn shut(&self) {} }
`)
	cases := map[string]string{
		"Log.java#mark":       "ambiguous: * map[candidates:[Log.java#Log.mark(long) Log.java#Log.mark(java.util.Map,int)]]",
		"Log.java#mark(long)": "Log.java#Log.mark(long)", "Log.java#Log.mark@1": "Log.java#Log.mark(long)",
		"Log.java#mark(char)": "not_found: *", "Log.java#mark()": "not_found: *",
		"log.cc#Log::mark( unsigned int )": "log.cc#Log.mark(unsigned int)",
		"log.cc#operator()(int)":           "log.cc#Log.operator()", "log.cc#pad": "log.cc#pad@2",
		"log.js##count": "log.js#Log.#count",
		"door.rs#Door":  "door.rs#Door@1", "door.rs#Door::shut": "door.rs#Door.shut",
	}
	for _, file := range s.Files() {
		outline, err := s.Outline(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, selector := range outline.Selectors() {
			cases[file.Path+"#"+selector] = file.Path + "#" + selector
		}
	}
	for written, want := range cases {
		if got := outcome(target.Locate(t.Context(), s, written)); !matches(got, want) {
			t.Errorf("%s\n got %s\nwant %s", written, got, want)
		}
	}
}

func TestEveryPrintedTargetLocatesItsSymbolAgain(t *testing.T) {
	s := indextest.At(t, filepath.Join(build.Default.GOROOT, "src", "net", "rpc")).Snapshot()
	checked := 0
	for _, file := range s.Files() {
		outline, err := s.Outline(file)
		if err != nil {
			t.Fatal(err)
		}
		for i, selector := range outline.Selectors() {
			printed := target.Symbol(file.Path, selector)
			if place, err := target.Locate(t.Context(), s, printed); err != nil || place.File != file || place.Symbol != i || place.String() != printed {
				t.Errorf("%s gave %s", printed, outcome(place, err))
			}
			checked++
		}
	}
	if checked < 200 {
		t.Errorf("only %d symbols", checked)
	}
}

func FuzzLocate(f *testing.F) {
	s := indextest.Snapshot(f, project)
	for _, seed := range []string{"db/client.go#init@2", "db/client.go:9:18", "(*Client).Close()", "db/client.go:3-", "##", ":1", "#(", "#."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		place, err := target.Locate(t.Context(), s, written)
		if err != nil {
			if failure.Is(err, failure.Internal) {
				t.Fatal(err)
			}
		} else if again := outcome(target.Locate(t.Context(), s, place.String())); again != place.String() {
			t.Fatalf("%q gave %s, which gave %s", written, place, again)
		}
	})
}
