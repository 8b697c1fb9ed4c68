package tools_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"tenon/internal/tools/toolstest"
	"tenon/internal/workspace"
)

type findReply struct {
	Total      int
	Symbols    []struct{ Target string }
	Limits     []string
	NextCursor string `json:"next_cursor"`
}

func TestFindNamesCodeThatItCouldNotRead(t *testing.T) {
	p := toolstest.New(t, "-- ok.go --\npackage a\n-- broken.go --\n}}} ((( \"\n")
	p.Write("nul.go", "package a\n// \x00\nfunc Hidden() {}\n")
	p.Write("logo.png", "\x00")
	for args, want := range map[string]string{
		`{"query": "Hidden"}`:   "1 path that may hold code, such as nul.go",
		`{"path": "broken.go"}`: "broken.go (",
	} {
		var reply findReply
		if p.JSON("find", args, &reply); reply.Total != 0 || !strings.Contains(fmt.Sprint(reply.Limits), want) {
			t.Errorf("%s: %+v", args, reply)
		}
	}
}

func TestAnswersNameWhatWasSkippedUnasked(t *testing.T) {
	p := toolstest.New(t, "-- ok.go --\npackage a\n\nfunc Used() {}\n")
	p.Write("logo.png", "\x00")
	p.Write("nul.go", "package a\n// \x00\nvar _ = Used\n")
	p.Write("huge.log", strings.Repeat("a line\n", 10_000))
	if err := os.Truncate(p.Path("huge.log"), workspace.MaxFileSize+1); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{"find", `{"kind": "text", "query": "Used"}`, "not searched: huge.log (it is larger than 256 MB) and 1 more\n"},
		{"find", `{"kind": "text", "query": "Used", "path": "*.go"}`, "not searched: nul.go (it is not text)\n"},
		{"graph", `{"relation": "references", "target": "Used"}`, "not searched for uses: nul.go (it is not text)\n"},
		{"edit", `{"edits": [{"op": "rename", "target": "Used", "to": "Kept"}]}`, "not searched for uses of Used: nul.go (it is not text)\n"},
	} {
		if got := p.Call(c[0], c[1]).Text; !strings.Contains(got, c[2]) {
			t.Errorf("%s %s: %s", c[0], c[1], got)
		}
	}
}

func TestFindPagesThroughAllMatchesAcrossARestart(t *testing.T) {
	p := toolstest.New(t, "")
	for i := range 73 {
		p.Write(fmt.Sprintf("f%d.go", i), fmt.Sprintf("package a\nfunc audit%d() {}\n", i))
	}
	seen, pages := map[string]bool{}, 0
	for cursor := ""; pages == 0 || cursor != ""; pages++ {
		var reply findReply
		if p.JSON("find", fmt.Sprintf(`{"query": "audit", "cursor": %q}`, cursor), &reply); reply.Total != 73 {
			t.Fatalf("%+v", reply)
		}
		for _, symbol := range reply.Symbols {
			seen[symbol.Target] = true
		}
		cursor = reply.NextCursor
		p.Restart()
	}
	if len(seen) != 73 || pages != 4 {
		t.Errorf("%d symbols on %d pages", len(seen), pages)
	}
}

func TestFindTakesAccentsComposedOrNot(t *testing.T) {
	p := toolstest.New(t, "-- a.py --\ndef cafe\u0301(): pass\ndef na\u00efve(): pass\n")
	for query, want := range map[string]string{"caf\u00e9": "cafe\u0301", "nai\u0308ve": "na\u00efve"} {
		var found struct{ Symbols []struct{ Name string } }
		if p.JSON("find", toolstest.Args{"query": query}, &found); len(found.Symbols) != 1 || found.Symbols[0].Name != want {
			t.Errorf("%+q finds %+q", query, found.Symbols)
		}
	}
}
