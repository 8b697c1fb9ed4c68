package tools_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"tenon/internal/tools"
	"tenon/internal/tools/toolstest"
)

type readItem struct {
	Target, Version, Text string
	StartLine             int `json:"start_line"`
	EndLine               int `json:"end_line"`
	Masked                bool
	Base64                []byte
}

// readAll follows a read's cursors to the end.
func readAll(p *toolstest.Project, args toolstest.Args) (items []readItem) {
	for {
		var page struct {
			Items  []readItem
			Cursor string `json:"next_cursor"`
		}
		p.JSON("read", args, &page)
		if items = append(items, page.Items...); page.Cursor == "" {
			return items
		}
		args["cursor"] = page.Cursor
	}
}

func versionOf(raw string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(raw)))[:16] }

func inUTF16(s string) string {
	raw := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(s)) {
		raw = append(raw, byte(unit), byte(unit>>8))
	}
	return string(raw)
}

func TestVersionsHashTheBytesOnDisk(t *testing.T) {
	const head, symbol = "package a\r\n\r\n", "// grün\r\nfunc F() {}"
	latin1 := strings.NewReplacer("ü", "\xFC")
	for name, c := range map[string]struct{ file, symbol string }{
		"plain":   {head + symbol + "\r\n", symbol},
		"BOM":     {"\ufeff" + head + symbol, symbol},
		"Latin-1": {latin1.Replace(head + symbol), latin1.Replace(symbol)},
		"UTF-16":  {inUTF16(head + symbol), inUTF16(symbol)[2:]},
	} {
		p := toolstest.New(t, "")
		p.Write("a.go", c.file)
		items := readAll(p, toolstest.Args{"targets": []string{"F", "a.go:1", "a.go"}})
		if f := items[0]; f.Text != symbol || f.Version != versionOf(c.symbol) || f.StartLine != 3 || f.EndLine != 4 {
			t.Errorf("%s, the symbol: %+v", name, f)
		}
		if items[1].Text != "package a\r\n" || items[1].Version != versionOf(c.file) || items[2].Version != versionOf(c.file) {
			t.Errorf("%s, lines and the file: %+v", name, items[1:])
		}
	}
}

func TestEachPartOfACutReadIsWhatItsTargetNames(t *testing.T) {
	p := toolstest.New(t, "")
	content := "package a\n\nfunc Long() {\n" + strings.Repeat("\tprintln(\"é\")\n", 300) + "} // end\n"
	p.Write("a.go", content)
	parts := readAll(p, toolstest.Args{"targets": "Long", "budget": 1000})
	var joined string
	for _, part := range parts {
		joined += part.Text
		again := readAll(p, toolstest.Args{"targets": part.Target})[0]
		if !strings.HasPrefix(part.Target, "a.go:") || again.Text != part.Text || part.Version != versionOf(content) {
			t.Errorf("the part %+v reads again as %+v", part, again)
		}
	}
	if len(parts) < 5 || joined != strings.TrimPrefix(content, "package a\n\n") {
		t.Errorf("%d parts make\n%s", len(parts), joined)
	}
}

func TestAVeryLongLineIsPagedWithoutAVersion(t *testing.T) {
	p := toolstest.New(t, "")
	line := strings.Repeat("é1", 5<<20/3)
	p.Write("data.txt", line)
	if page := p.Call("read", `{"targets": "data.txt"}`).Text; len(page) > 8000 || len(page) < 6000 || !strings.Contains(page, "no version") {
		t.Errorf("%d bytes: %.200s", len(page), page)
	}
	p.Write("data.txt", line[:30000])
	var joined string
	for _, part := range readAll(p, toolstest.Args{"targets": "data.txt"}) {
		if joined += part.Text; part.Version != "" {
			t.Errorf("a part of the line has the version %s", part.Version)
		}
	}
	if joined != line[:30000] {
		t.Errorf("the parts make %d bytes", len(joined))
	}
}

// In pieces, so that scanners pass this file.
const (
	credential = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	keyLine    = "MIIEowIBAAKCAQEAx4fm7dngEmOULNmAs1IGZ9Apfzh8BkaQ1dzkmbUgpcoghucE"
	privateKey = "-----BEGIN RSA " + "PRIVATE KEY-----\n" + keyLine + "\n" + keyLine + "\n" + keyLine + "\n-----END RSA PRIVATE KEY-----"
)

func TestNoViewShowsASecret(t *testing.T) {
	source := "package a\n\nconst Token = \"" + credential + "\"\n\nconst Key = `" + privateKey + "`\n\nfunc Use() string { return Token }\n"
	p := toolstest.New(t, "")
	p.Write("a.go", source)
	p.Write("wide.txt", inUTF16(source))
	p.Write("blob.bin", "\x00\x01"+source)
	for _, target := range []string{"Token", "Key", "a.go", "a.go:7", "wide.txt:7-8"} {
		for _, budget := range []int{1, 8000} {
			masked := false
			for _, item := range readAll(p, toolstest.Args{"targets": target, "budget": budget}) {
				masked = masked || item.Masked
				if strings.Contains(item.Text, keyLine[:12]) || strings.Contains(item.Text, credential[4:]) || item.Masked && item.Version != "" {
					t.Errorf("%s: %+v", target, item)
				}
			}
			if !masked {
				t.Errorf("%s is not flagged", target)
			}
		}
	}
	for _, args := range []string{`{"targets": "Use"}`, `{"targets": "a.go", "view": "outline"}`} {
		if reply := p.Call("read", args).Text; strings.Contains(reply, credential[4:]) || strings.Contains(reply, keyLine[:12]) || !strings.Contains(reply, "«masked:") {
			t.Errorf("%s:\n%s", args, reply)
		}
	}
	if use := readAll(p, toolstest.Args{"targets": "Use"})[0]; use.Version == "" || use.Masked {
		t.Errorf("a secret in the surroundings does not touch the text: %+v", use)
	}
	for _, file := range []string{"a.go", "wide.txt", "blob.bin"} {
		var data []byte
		for _, item := range readAll(p, toolstest.Args{"targets": file, "view": "bytes", "budget": 1}) {
			data = append(data, item.Base64...)
		}
		narrow := string(bytes.ReplaceAll(data, []byte{0}, nil))
		if len(data) != len(p.Read(file)) || strings.Contains(narrow, credential[4:10]) || strings.Contains(narrow, keyLine[:6]) || !strings.Contains(narrow, "func Use") {
			t.Errorf("the bytes of %s: %q", file, narrow)
		}
	}

	open := toolstest.New(t, "", func(o *tools.Options) { o.NoMask = true })
	open.Write("a.go", source)
	if item := readAll(open, toolstest.Args{"targets": "a.go"})[0]; item.Text != source || item.Version != versionOf(source) {
		t.Errorf("without masks: %+v", item)
	}
}

func TestBinaryFilesHaveBytesAndAStat(t *testing.T) {
	p := toolstest.New(t, "")
	p.Write("logo.png", "\x89PNG\x00\x00\x00\rIHDR, and then some more")
	p.Write("dos.txt", "\ufeffup\r\ndown\r\nleft\n")
	if reply := p.Fails("read", `{"targets": "logo.png"}`, "unsupported"); !strings.Contains(reply, `"view":"bytes"`) {
		t.Errorf("the source of a binary: %s", reply)
	}
	want := "== logo.png (18 of 32 bytes, from offset 1)\n" +
		"00000001  504e470000000d494844522c20616e64  PNG....IHDR, and\n" +
		"00000011  2074                               t\n"
	if got := p.Call("read", `{"targets": "logo.png", "view": "bytes", "offset": 1, "length": 18}`).Text; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	p.Fails("read", `{"targets": "logo.png", "view": "bytes", "offset": 33}`, "invalid_input")

	var stat struct{ Items []map[string]any }
	p.JSON("read", `{"targets": ["logo.png", "dos.txt", "."], "view": "stat"}`, &stat)
	for i, want := range []map[string]any{
		{"kind": "file", "size": 32.0, "encoding": "binary", "version": nil},
		{"lines": 3.0, "line_ends": "mixed", "bom": true, "encoding": "utf-8", "version": nil},
		{"kind": "folder"},
	} {
		for key, value := range want {
			if stat.Items[i][key] != value {
				t.Errorf("%s is not %v in %v", key, value, stat.Items[i])
			}
		}
	}
}

func TestAReadSeesAChangeThatKeepsSizeAndTime(t *testing.T) {
	p := toolstest.New(t, "-- a.go --\npackage a\nfunc Fee() {}\n")
	readAll(p, toolstest.Args{"targets": "Fee"})
	before, err := os.Stat(p.Path("a.go"))
	if err != nil {
		t.Fatal(err)
	}
	p.Write("a.go", "package a\nfunc Tax() {}\n")
	if err := os.Chtimes(p.Path("a.go"), before.ModTime(), before.ModTime()); err != nil {
		t.Fatal(err)
	}
	p.Fails("read", `{"targets": "a.go#Fee"}`, "not_found")
	if item := readAll(p, toolstest.Args{"targets": "Tax"})[0]; item.Text != "func Tax() {}" {
		t.Errorf("got %+v", item)
	}
}

func BenchmarkRead(b *testing.B) {
	p := toolstest.New(b, "")
	source, err := os.ReadFile("page.go")
	if err != nil {
		b.Fatal(err)
	}
	p.Write("page.go", string(source))
	for b.Loop() {
		if reply := p.Call("read", `{"targets": ["page.go#page.fill"]}`); reply.IsError() {
			b.Fatal(reply.Text)
		}
	}
}

func TestAValueThatOnlyItsNameMarksAsSecretStaysMasked(t *testing.T) {
	key := strings.Repeat("Zq7X", 10)
	p := toolstest.New(t, "")
	p.Write("a.py", `aws_secret_key = "`+key+`"`+"\n")
	var got struct{ Value string }
	p.JSON("graph", `{"relation": "constant", "target": "aws_secret_key"}`, &got)
	if got.Value != `"«masked:aws-secret-key»"` {
		t.Errorf("the value is %s", got.Value)
	}
}
