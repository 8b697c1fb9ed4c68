package patch

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"tenon/internal/failure"
	"tenon/internal/text"
)

func whole(doc *text.Document) Span { return Span{0, len(doc.Text)} }

func TestFind(t *testing.T) {
	for _, c := range []struct {
		source, old string
		want        []Span
	}{
		{"up\r\ndown\r\nleft\n", "up\ndown", []Span{{0, 8}}},
		{"up\r\ndown\r\nleft\n", "\nleft\r\n", []Span{{8, 15}}},
		{"aaa", "aa", []Span{{0, 2}, {1, 3}}},
		{"abc", "", nil},
	} {
		doc := text.Decode([]byte(c.source))
		if got := Find(doc, whole(doc), c.old, 9); !slices.Equal(got, c.want) {
			t.Errorf("%q in %q: got %v, want %v", c.old, c.source, got, c.want)
		}
	}
}

func TestExplain(t *testing.T) {
	doc := text.Decode([]byte("func greet() {\n\tname := \"it’s\"\n\tprint(name, count)\n}\n"))
	for old, want := range map[string]string{
		"    print(name, count)":                 `the text at line 3 differs only in whitespace; line 3 has "\tprint(name, count)" where you wrote "    print(name, count)"`,
		`"it's"`:                                 `the text at line 2 differs only in look-alike or invisible characters; line 2 has "\"it\u2019s\"" where you wrote "\"it's\""`,
		"Print(name":                             `the text at line 3 differs only in letter case; line 3 has "print(name, count)" where you wrote "Print(name"`,
		"3\t\tprint(name, count)\n4\t}":          "it carries line numbers, which are not in the file",
		`count)\n}`:                              "it is escaped once too often",
		"func greet() {\n\tname := \"Al\"\n":     `the nearest text is at line 1; line 2 has "\tname := \"it\u2019s\"" where you wrote "\tname := \"Al\""`,
		"print(name, total)":                     `the nearest text is at line 3; line 3 has "print(name, count)" where you wrote "print(name, total)"`,
		"SELECT everything FROM somewhere_else;": "nothing comes close",
	} {
		if got := Explain(doc, whole(doc), old).Reason; got != want {
			t.Errorf("%q:\n got %s\nwant %s", old, got, want)
		}
	}
	if got := Explain(doc, Span{0, 10}, "count").Reason; got != "it stands outside the target, at line 3" {
		t.Error(got)
	}
}

// apply makes the hunks of a diff of one file.
func apply(source, diff string) (string, error) {
	files, err := Parse(diff, "f")
	if err != nil {
		return "", err
	}
	doc := text.Decode([]byte(source))
	var splices []text.Splice
	for _, file := range files {
		for _, hunk := range file.Hunks {
			lines := hunk.Locate(doc, 5)
			if len(lines) != 1 {
				return "", fmt.Errorf("a hunk fits at %v", lines)
			}
			splices = append(splices, hunk.Splices(doc, lines[0])...)
		}
	}
	if doc, err = doc.Apply(splices); err != nil {
		return "", err
	}
	return string(doc.Raw), nil
}

const noNewline = "\\ No newline at end of file\n"

var examples = map[string]struct{ source, diff, want string }{
	"plain":                  {"a\nb\nc\n", "--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n a\n-b\n+B\n c\n", "a\nB\nc\n"},
	"wrong line and counts":  {"a\nb\nc\n", "@@ -40,1 +40,1 @@\n a\n-b\n+B\n+C\n", "a\nB\nC\nc\n"},
	"no numbers, in a fence": {"a\n\nb\n", "Here:\n```diff\n@@ ... @@\n a\n\n-b\n+B\n```\nDone.\n", "a\n\nB\n"},
	"the line decides":       {"x\nx\nx\n", "@@ -2 +2 @@\n-x\n+y\n", "x\ny\nx\n"},
	"no context":             {"a\nb\n", "@@ -1,0 +2 @@\n+new\n", "a\nnew\nb\n"},
	"CRLF":                   {"a\r\nb\r\n", "@@ -1,2 +1,3 @@\n a\n+new\n b\n", "a\r\nnew\r\nb\r\n"},
	"BOM":                    {"\uFEFFa\n", "@@ -1 +1 @@\n-\uFEFFa\n+\uFEFFb\n", "\uFEFFb\n"},
	"final newline added":    {"a", "@@ -1 +1 @@\n-a\n" + noNewline + "+a\n", "a\n"},
	"final newline dropped":  {"a\n", "@@ -1 +1 @@\n-a\n+b\n" + noNewline, "b"},
	"unmarked missing end":   {"a\nb", "@@\n b\n+c\n", "a\nb\nc"},
	"lines like a header":    {"-- x\nz\n", "@@ -1 +1 @@\n--- x\n+++ y\n@@ -2 +2 @@\n-z\n+Z\n", "++ y\nZ\n"},
	"mailed":                 {"a\n", "Subject: x\n---\n f | 2 +-\ndiff --git a/f b/f\nindex 1..2 100644\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b\n-- \n2.39\n", "b\n"},
	"blocks":                 {"a\nab\nc\n", "f\n```go\n<<<<<<< SEARCH\na\n=======\n=====\n>>>>>>> REPLACE\n```\nThen this one:\n<<<<<<< SEARCH\nc\n=======\n>>>>>>> REPLACE\n", "=====\nab\n"},
}

func TestApply(t *testing.T) {
	for name, c := range examples {
		if got, err := apply(c.source, c.diff); got != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
	if _, err := apply("x\ny\nx\n", "@@ -2 +2 @@\n-x\n+z\n"); err == nil || err.Error() != "a hunk fits at [1 3]" {
		t.Errorf("a hunk that fits twice, but not at its own line: %v", err)
	}
}

func TestFileHeaders(t *testing.T) {
	const hunk = "@@ -1 +1 @@\n-a\n+b\n"
	for diff, want := range map[string]string{
		"--- f.go.orig\t2020-01-01\n+++ f.go\t2020-01-02\n" + hunk:                        "f.go>f.go",
		"--- a/x\n+++ a/x\n" + hunk:                                                       "a/x>a/x",
		"--- /dev/null\n+++ b/new file\n@@ -0,0 +1 @@\n+a\n":                              ">new file",
		`--- "a/gr\303\274n"` + "\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n":                    "grün>",
		"diff --git a/x b/dir/y\nsimilarity index 100%\nrename from x\nrename to dir/y\n": "x>dir/y",
		"diff --git a/run me b/run me\nnew file mode 100755\nindex 0000000..e69de29\n":    ">run me +x",
		"**src/my file.py**\n<<<<<<< SEARCH\n=======\nnew\n>>>>>>> REPLACE\n":             ">src/my file.py",
	} {
		files, err := Parse(diff, "")
		if err != nil || len(files) != 1 {
			t.Errorf("%q: %v, %v", diff, files, err)
			continue
		}
		got := files[0].From + ">" + files[0].To
		if files[0].Executable != nil && *files[0].Executable {
			got += " +x"
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", diff, got, want)
		}
	}
}

func TestMalformedDiffsAreRefused(t *testing.T) {
	for name, diff := range map[string]string{
		"prose":                     "change a to b",
		"no file":                   "@@ -1 +1 @@\n-a\n+b\n",
		"context without its space": "--- f\n+++ f\n@@\n-a\n+b\ncontext\n-c\n+d\n",
		"two names":                 "--- x\n+++ y\n@@\n-a\n+b\n",
		"empty hunk":                "--- f\n+++ f\n@@ -1 +1 @@\n",
		"unfinished block":          "f\n<<<<<<< SEARCH\na\n=======\nb\n",
		"two dividers":              "f\n<<<<<<< SEARCH\na\n=======\nb\n=======\nc\n>>>>>>> REPLACE\n",
	} {
		if _, err := Parse(diff, ""); !failure.Is(err, failure.InvalidInput) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func isPlain(s string) bool {
	return utf8.ValidString(s) && !strings.ContainsAny(s, "\r\x00\uFEFF") && text.Decode([]byte(s)).Encoding == text.UTF8
}

// Any diff of two texts, as another library writes it, must turn one into the other.
func FuzzUnifiedDiff(f *testing.F) {
	for _, c := range examples {
		f.Add(c.source, c.want)
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		if before == after || !isPlain(before) || !isPlain(after) {
			return
		}
		diff := udiff.Unified("a/f", "b/f", before, after)
		if got, err := apply(before, diff); got != after || err != nil {
			t.Fatalf("got %q, %v from\n%s", got, err, diff)
		}
	})
}

func FuzzSearchReplace(f *testing.F) {
	f.Add("a\n", "b\nc\n", "d\n")
	f.Fuzz(func(t *testing.T, before, old, replacement string) {
		before, old, replacement = before+"\n", old+"\n", replacement+"\n"
		if !isPlain(before + old + replacement) {
			return
		}
		got, err := apply(before+old, "f\n<<<<<<< SEARCH\n"+old+"=======\n"+replacement+">>>>>>> REPLACE\n")
		if strings.Contains(old+replacement, "<<<<<") || strings.Contains(old+replacement, ">>>>>") {
			return
		}
		unique := strings.Index("\n"+before+old, "\n"+old) == len(before)
		if err == nil && got != before+replacement || err != nil && unique && !strings.Contains(old+replacement, "=======") {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}

// No text may crash the parsers or the explanation of a miss.
func FuzzAnyText(f *testing.F) {
	for _, c := range examples {
		f.Add(c.source, c.diff)
	}
	f.Fuzz(func(t *testing.T, source, diff string) {
		doc := text.Decode([]byte(source))
		if doc.IsBinary() || !utf8.ValidString(diff) {
			return
		}
		if _, err := apply(source, diff); failure.Is(err, failure.InvalidInput) && strings.Contains(err.Error(), "not a range") {
			t.Fatal(err)
		}
		if near := Explain(doc, whole(doc), diff).Nearest; near.Start > near.End || near.End > len(doc.Text) {
			t.Fatalf("the nearest text is %v", near)
		}
	})
}

func BenchmarkExplainOnHugeLine(b *testing.B) {
	doc := text.Decode([]byte(strings.Repeat("var a=1;", 650_000)))
	for b.Loop() {
		Explain(doc, whole(doc), "var a=1;var b=2;")
	}
}
