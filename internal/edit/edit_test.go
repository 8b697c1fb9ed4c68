package edit_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"tenon/internal/text"
	"tenon/internal/tools"
	"tenon/internal/tools/toolstest"
)

type args = toolstest.Args

func edits(all ...args) args { return args{"edits": all} }

func patch(target, old, text string) args {
	return args{"op": "patch", "target": target, "old": old, "text": text}
}

type result struct {
	Root, Change, Plan, Diff string
	Applied                  bool
	Files                    []struct{ File, Version string }
	Notes, Limits            []string
	NextCursor               string `json:"next_cursor"`
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantFile(t *testing.T, p *toolstest.Project, file, want string) {
	t.Helper()
	if got := p.Read(file); got != want {
		t.Errorf("%s holds %q, want %q", file, got, want)
	}
}

func TestBytesOutsideAnEditSurvive(t *testing.T) {
	p := toolstest.New(t, "")
	for _, c := range []struct{ before, old, text, after string }{
		{"# gr\xFCn\nn = 4\n", "4", "5", "# gr\xFCn\nn = 5\n"},
		{"é é é \xFF\xFE stray\nn = 4", "4", "é", "é é é \xFF\xFE stray\nn = é"},
		{"up\r\ndown\r\nleft\n", "up\ndown", "up\nin\ndown", "up\r\nin\r\ndown\r\nleft\n"},
		{"one\nnext\n", "one", "two\nnext", "two\nnext\nnext\n"},
		{"aaa aa", "aa", "b", "ba b"},
	} {
		p.Write("f.txt", c.before)
		edit := patch("f.txt", c.old, c.text)
		edit["all"] = true
		p.JSON("edit", edits(edit), &result{})
		wantFile(t, p, "f.txt", c.after)
	}
}

func TestMergeConflictInsideASymbol(t *testing.T) {
	const source = "package p\n\nfunc F() int {\n<<<<<<< ours\n\treturn 1\n=======\n\treturn 2\n>>>>>>> theirs\n}\n\nfunc G() {}\n"
	p := toolstest.New(t, "-- p.go --\n"+source)
	response := p.Call("edit", edits(args{"op": "replace", "target": "p.go#F", "version": text.Version([]byte(source)), "text": "func F() int { return 3 }"}))
	if response.IsError() {
		wantFile(t, p, "p.go", source)
	} else {
		wantFile(t, p, "p.go", "package p\n\nfunc F() int { return 3 }\n\nfunc G() {}\n")
	}
}

func TestSecretsAreNeitherShownNorOverwrittenByMasks(t *testing.T) {
	token := "ghp_" + strings.Repeat("A1b2", 9)
	source := "package p\n\nfunc Key() string {\n\treturn \"" + token + "\" // old\n}\n"
	masked := strings.Replace(source, token, "«masked:github-token»", 1)
	version := text.Version([]byte(source))
	p := toolstest.New(t, "-- p.go --\n"+source)
	for code, refused := range map[string][]args{
		"invalid_input": {
			{"op": "replace", "target": "p.go", "version": version, "text": masked},
			{"op": "create", "target": "copy.go", "text": masked},
			patch("p.go", `"«masked:github-token»" // old`, `"«masked:github-token»" // new`),
		},
		"not_found":        {patch("p.go", `"ghp_A`, `"`), patch("p.go", `return  "`, "x"), patch("p.go", "masked", "x")},
		"version_required": {{"op": "delete", "target": "p.go#Key"}},
		"version_conflict": {{"op": "delete", "target": "p.go:4", "version": strings.Repeat("0", 16)}},
		"syntax_error":     {patch("p.go", "return", "return :=")},
		"ambiguous":        {patch("p.go", `"`, "`")},
	} {
		for _, edit := range refused {
			if reply := p.Fails("edit", edits(edit), code); strings.Contains(reply, "A1b2") || strings.Contains(reply, `"version":`) {
				t.Errorf("%v gives away %s", edit, reply)
			}
		}
	}
	var dry result
	p.JSON("edit", args{"edits": []args{patch("p.go", "// old", "// new")}, "dry_run": true}, &dry)
	if !strings.Contains(dry.Diff, "+\treturn \"«masked:github-token»\" // new") {
		t.Errorf("the diff is %s", dry.Diff)
	}
	wantFile(t, p, "p.go", source)

	p.JSON("edit", edits(patch("p.go", `"«masked:github-token»"`, "fromEnv()")), &result{})
	wantFile(t, p, "p.go", strings.Replace(source, `"`+token+`"`, "fromEnv()", 1))
	if shown := p.Call("history", args{"action": "show"}).Text; strings.Contains(shown, "A1b2") || !strings.Contains(shown, "fromEnv()") {
		t.Errorf("the history shows %s", shown)
	}

	unmasked := toolstest.New(t, "", func(o *tools.Options) { o.NoMask = true })
	unmasked.JSON("edit", edits(args{"op": "create", "target": "copy.go", "text": masked}), &result{})
	wantFile(t, unmasked, "copy.go", masked)
}

func TestPlanToDeleteComesAfterTheWholeListing(t *testing.T) {
	p := toolstest.New(t, "")
	for i := range 60 {
		p.Write(fmt.Sprintf("old/file%d.txt", i), "x\n")
	}
	call := args{"edits": []args{{"op": "delete", "target": "old"}}, "dry_run": true, "budget": 1500}
	var page result
	listed, pages := 0, 0
	for ; page.Plan == "" && pages < 20; pages++ {
		call["cursor"], page = page.NextCursor, result{}
		p.JSON("edit", call, &page)
		listed += len(page.Files)
	}
	if listed != 60 || pages < 2 {
		t.Fatalf("the plan came on page %d, after %d files", pages, listed)
	}
	p.JSON("edit", args{"plan": page.Plan}, &page)
	if _, err := os.Stat(p.Path("old")); !os.IsNotExist(err) {
		t.Errorf("the folder is still there (%v)", err)
	}
}

func TestBinaryFiles(t *testing.T) {
	const image = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"
	p := toolstest.New(t, "-- a.txt --\ntext\n")
	p.Write("a.png", image)
	p.Fails("edit", edits(patch("a.png", "PNG", "GIF")), "unsupported")
	p.Fails("edit", edits(patch("a.txt", "text", "\x00\x01")), "invalid_input")
	p.JSON("edit", edits(args{"op": "copy", "target": "a.png", "to": "b.png"}, args{"op": "delete", "target": "a.png", "version": text.Version([]byte(image))}), &result{})
	wantFile(t, p, "b.png", image)
	p.JSON("history", args{"action": "undo"}, &result{})
	wantFile(t, p, "a.png", image)
}

func TestHugeFilesArePatchedUncheckedAndSaySo(t *testing.T) {
	p := toolstest.New(t, "-- .tenon.toml --\n[index]\nparse_limit_mb = 1\n")
	for reason, items := range map[string]string{"a line of more": strings.Repeat("1,", 2_500_000), "parse limit": strings.Repeat("1000000,\n", 150_000)} {
		start := "package p; var a = []int{" + items
		p.Write("big.go", start+"2}")
		var r result
		p.JSON("edit", edits(patch("big.go", "2}", "3}")), &r)
		if p.Read("big.go") != start+"3}" || len(r.Limits) != 1 || !strings.Contains(r.Limits[0], reason) {
			t.Errorf("got %+v", r)
		}
	}
}

func BenchmarkPatchOfASmallGoFile(b *testing.B) {
	source := "package p\n\nconst n = 0 // count\n"
	for i := range 40 {
		source += fmt.Sprintf("\n// F%d adds.\nfunc F%[1]d(a, b int) int {\n\treturn a + b\n}\n", i)
	}
	p := toolstest.New(b, "-- p.go --\n"+source)
	p.JSON("edit", edits(patch("p.go", "count", "counter")), &result{})
	for i := 0; b.Loop(); i++ {
		p.JSON("edit", edits(patch("p.go", fmt.Sprint("n = ", i), fmt.Sprint("n = ", i+1))), &result{})
	}
}
