package edit_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"tenon/internal/target"
	"tenon/internal/text"
	"tenon/internal/tools/toolstest"
)

type form struct {
	name     string
	bom      string
	encoding encoding.Encoding
	words    []string
	// foreign is text that the encoding cannot hold.
	foreign string
}

var (
	anyWords = []string{"grün", "中文", "🙂", "plain"}
	forms    = []form{
		{"UTF-8", "", unicode.UTF8, anyWords, ""},
		{"UTF-8 with BOM", "\xEF\xBB\xBF", unicode.UTF8, anyWords, ""},
		{"UTF-16LE", "\xFF\xFE", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), anyWords, ""},
		{"UTF-16BE", "\xFE\xFF", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), anyWords, ""},
		{"UTF-16LE without BOM", "", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), anyWords, ""},
		{"Latin-1", "", charmap.ISO8859_1, []string{"grün", "déjà vu", "Größe", "ação"}, "€"},
		{"Windows-1252", "", charmap.Windows1252, []string{"don’t", "5 €", "“quoted”", "a — b"}, "中"},
		{"GBK", "", simplifiedchinese.GBK, []string{"中文注释", "返回结果", "打开文件", "错误"}, "🙂"},
		{"Shift-JIS", "", japanese.ShiftJIS, []string{"コメント", "表示する", "日本語の", "ソース"}, "한"},
	}
)

// sample is a Go file and an edit of it, with the result worked out on plain strings.
type sample struct {
	before, after string
	edit          args
}

func newSample(random *rand.Rand, f form) sample {
	word := func() string { return f.words[random.IntN(len(f.words))] }
	ends := [][]string{{"\n"}, {"\r\n"}, {"\n", "\r\n"}}[random.IntN(3)]
	lines := []string{"package p", "// " + word() + " " + word(), ""}
	for _, name := range []string{"A", "B", "C", "D"}[:1+random.IntN(4)] {
		lines = append(lines, "func "+name+`() string { return "`+word()+`" }`)
	}
	for i := range lines {
		lines[i] += ends[random.IntN(len(ends))]
	}
	last, chosen := len(lines)-1, 3+random.IntN(len(lines)-3)
	old := strings.TrimRight(lines[chosen], "\r\n")
	end := lines[chosen][len(old):]
	if random.IntN(3) == 0 {
		lines[last] = strings.TrimRight(lines[last], "\r\n")
		if chosen == last {
			end = lines[last-1][len(strings.TrimRight(lines[last-1], "\r\n")):]
		}
	}
	name, line := old[5:6], target.Lines("p.go", chosen+1, chosen+1)
	replacement := "func " + name + "() string {\n\treturn \"" + word() + word() + "\"\n}"
	local := strings.ReplaceAll(replacement, "\n", end)
	changed := slices.Clone(lines)
	changed[chosen] = local + lines[chosen][len(old):]
	var edit args
	switch random.IntN(7) {
	case 0:
		edit = args{"op": "replace", "target": "p.go#" + name, "text": replacement}
	case 1:
		edit = args{"op": "replace", "target": line, "text": replacement}
	case 2:
		edit = args{"op": "patch", "target": "p.go", "old": old, "text": replacement}
	case 3:
		edit = args{"op": "diff", "text": "p.go\n<<<<<<< SEARCH\n" + old + "\n=======\n" + replacement + "\n>>>>>>> REPLACE\n"}
	case 4:
		edit = args{"op": "diff", "text": "--- p.go\n+++ p.go\n@@\n-" + old + "\n+" + strings.ReplaceAll(replacement, "\n", "\n+") + "\n"}
	case 5:
		edit, changed[chosen] = args{"op": "insert", "target": "p.go#" + name, "where": "before", "text": replacement}, local+end+lines[chosen]
	default:
		edit, changed[chosen] = args{"op": "delete", "target": "p.go#" + name}, ""
	}
	return sample{strings.Join(lines, ""), strings.Join(changed, ""), edit}
}

func (f form) encode(t *testing.T, s string) []byte {
	raw, err := f.encoding.NewEncoder().String(s)
	must(t, err)
	return []byte(f.bom + raw)
}

// In every encoding and with any line ends, an edit changes only its own bytes,
// does what its dry run showed, and is undone to the byte.
func TestEditsKeepEncodingsLineEndsAndModes(t *testing.T) {
	p := toolstest.New(t, "")
	random := rand.New(rand.NewPCG(4, 2))
	for _, f := range forms {
		for range 14 {
			s := newSample(random, f)
			before, after := f.encode(t, s.before), f.encode(t, s.after)
			mode := []os.FileMode{0o600, 0o644, 0o750, 0o666}[random.IntN(4)]
			p.Write("p.go", string(before))
			must(t, os.Chmod(p.Path("p.go"), mode))
			info, err := os.Stat(p.Path("p.go"))
			must(t, err)
			want := func(when string, raw []byte) {
				t.Helper()
				now, err := os.Stat(p.Path("p.go"))
				if got := p.Read("p.go"); err != nil || got != string(raw) || now.Mode() != info.Mode() {
					t.Fatalf("%s, %v on %q: %s the file is\n%q, mode %v; want\n%q, mode %v", f.name, s.edit, s.before, when, got, now.Mode(), raw, info.Mode())
				}
			}
			if s.edit["op"] != "diff" {
				s.edit["version"] = text.Version(before)
			}
			if f.foreign != "" {
				p.Fails("edit", edits(args{"op": "insert", "target": "p.go", "text": "// " + f.foreign}), "invalid_input")
			}
			var dry, real result
			p.JSON("edit", args{"edits": []args{s.edit}, "dry_run": true}, &dry)
			want("after the dry run", before)
			p.JSON("edit", args{"edits": []args{s.edit}, "plan": dry.Plan}, &real)
			want("after the edit", after)
			if !slices.Equal(dry.Files, real.Files) || real.Files[0].Version != text.Version(after) || dry.Applied || !real.Applied {
				t.Fatalf("%s: the dry run gave %+v, the edit %+v", f.name, dry, real)
			}
			p.JSON("history", args{"action": "undo"}, &real)
			want("after undo", before)

			// The dry run's diff, applied to the same text in UTF-8, gives the same text.
			p.Write("p.go", s.before)
			p.JSON("edit", edits(args{"op": "diff", "text": dry.Diff}), &real)
			if got := p.Read("p.go"); !bytes.Equal(lf(got), lf(s.after)) {
				t.Fatalf("%s: the diff\n%s\ngives %q, want %q", f.name, dry.Diff, got, s.after)
			}
		}
	}
}

func lf(s string) []byte { return bytes.ReplaceAll([]byte(s), []byte("\r\n"), []byte("\n")) }
