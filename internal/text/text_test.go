package text

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"tenon/internal/failure"
)

func encode(t *testing.T, e encoding.Encoding, s string) []byte {
	t.Helper()
	raw, err := e.NewEncoder().Bytes([]byte(s))
	if err != nil {
		t.Fatal(err)
	}
	return raw
}

func TestDetectsEncoding(t *testing.T) {
	for _, c := range []struct {
		text string
		as   encoding.Encoding
		want Encoding
	}{
		{"", unicode.UTF8, UTF8},
		{"x = '中文 🙂'\n", unicode.UTF8, UTF8},
		{"x = 1\n", unicode.UTF8BOM, UTF8},
		{"x = '🙂'\r\n", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), UTF16LE},
		{"中文", unicode.UTF16(unicode.BigEndian, unicode.UseBOM), UTF16BE},
		{"x = 1\n", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), UTF16LE},
		{"x = 'é'\n", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), UTF16BE},
		{"# grün\nn = 4\n", charmap.ISO8859_1, Latin1},
		{"# Größe, ação, AÇÃO, déjà, «été»\n", charmap.ISO8859_1, Latin1},
		{"# © 2020, 5 °C ± 1 µs\n", charmap.ISO8859_1, Latin1},
		{"# don’t say “hello” — 5 €\n", charmap.Windows1252, Windows1252},
		{"# don’t\n", charmap.Windows1252, Windows1252},
		{"# 中文注释\nn = 4\n", simplifiedchinese.GBK, GBK},
		{"s = '中'\n", simplifiedchinese.GBK, GBK},
		{"// 返回HTTP状态码，失败时为0\n", simplifiedchinese.GBK, GBK},
		{"# 日本語のコメント\n", japanese.ShiftJIS, ShiftJIS},
		{"s = '表示'\n", japanese.ShiftJIS, ShiftJIS},
		{"s = 'あ'\n", japanese.ShiftJIS, ShiftJIS},
		{"#!/usr/bin/python\n# -*- coding: latin-1 -*-\nn = 4\n", charmap.ISO8859_1, Latin1},
		{"# coding=shift_jis\ns = 'ｱｲ'\n", japanese.ShiftJIS, ShiftJIS},
		{"# coding: latin-1\ns = 'é'\n", unicode.UTF8, UTF8},
		{"open(f, encoding='gbk')\n", unicode.UTF8, UTF8},
		{strings.Repeat("let x = 1\n", 40) + "const nul = '\x00'\n", unicode.UTF8, UTF8},
	} {
		raw := encode(t, c.as, c.text)
		if d := Decode(raw); d.Encoding != c.want || string(d.Text) != c.text || LooksBinary(raw) {
			t.Errorf("%q in %v: read as %s, %q", c.text, c.as, d.Encoding, d.Text)
		}
	}
}

func TestStrayByteInUTF8(t *testing.T) {
	d := Decode([]byte("naïve café 中 gr\xFCn"))
	if d.Encoding != UTF8 || string(d.Text) != "naïve café 中 grün" {
		t.Fatalf("read as %s, %q", d.Encoding, d.Text)
	}
}

func TestBinary(t *testing.T) {
	for _, raw := range []string{"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "a\x00b", "\x00\x00\x00\x00", "\x01\x00\x02\x00\x03\x00", "\xFF\xFE\x00\x00a\x00\x00\x00"} {
		if d := Decode([]byte(raw)); !d.IsBinary() || d.Text != nil || !LooksBinary([]byte(raw)) {
			t.Errorf("%q read as %s", raw, d.Encoding)
		}
	}
}

func TestUTF8IsNotCopied(t *testing.T) {
	raw := []byte("\xEF\xBB\xBFabc")
	if d := Decode(raw); &d.Text[0] != &raw[3] || !d.HasBOM() {
		t.Fatal("the text is a copy")
	}
}

func TestPositions(t *testing.T) {
	long := strings.Repeat("é🙂x", 2000)
	d := Decode([]byte("\xEF\xBB\xBFab\r\n\n" + long + "\nend"))
	line, col := 1, 1
	for offset, r := range string(d.Text) {
		if l, c := d.Position(offset); l != line || c != col {
			t.Fatalf("offset %d is %d:%d, want %d:%d", offset, l, c, line, col)
		}
		if back, ok := d.Offset(line, col); offset != 3 && (!ok || back != offset) {
			t.Fatalf("%d:%d is offset %d, want %d", line, col, back, offset)
		}
		if col++; r == '\n' {
			line, col = line+1, 1
		}
	}
	if d.LineCount() != 4 || string(d.LineText(1)) != "ab" || string(d.LineText(4)) != "end" {
		t.Errorf("%d lines, the first %q", d.LineCount(), d.LineText(1))
	}
	if start, end := d.LineRange(1, 2); string(d.Text[start:end]) != "ab\r\n\n" {
		t.Errorf("lines 1-2 are %q", d.Text[start:end])
	}
	for _, p := range [][2]int{{0, 1}, {1, 0}, {1, 4}, {5, 1}} {
		if _, ok := d.Offset(p[0], p[1]); ok {
			t.Errorf("%v exists", p)
		}
	}
	for raw, want := range map[string]int{"": 0, "a": 1, "a\n": 1, "a\n\n": 2} {
		if got := Decode([]byte(raw)).LineCount(); got != want {
			t.Errorf("%q has %d lines, want %d", raw, got, want)
		}
	}
}

func TestVersions(t *testing.T) {
	const full = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" // SHA-256 of "abc"
	if got := Decode([]byte("\xFCabc\xFC")).RangeVersion(2, 5); got != full[:16] {
		t.Errorf("range version is %s", got)
	}
	for version, want := range map[string]bool{full: true, strings.ToUpper(full[:17]): true, full[:15]: false, "": false, full[1:]: false} {
		if MatchesVersion(version, []byte("abc")) != want {
			t.Errorf("version %q: want a match %v", version, want)
		}
	}
}

func TestApply(t *testing.T) {
	for name, c := range map[string]struct{ raw, old, text, want string }{
		"legacy bytes survive":        {"# gr\xFCn\nn = 4\n", "4", "5", "# gr\xFCn\nn = 5\n"},
		"new text is encoded":         {"# gr\xFCn\nn = 4\n", "4", "'é'", "# gr\xFCn\nn = '\xE9'\n"},
		"the BOM stays first":         {"\xEF\xBB\xBFa", "a", "b", "\xEF\xBB\xBFb"},
		"local CRLF":                  {"up\r\ndown\r\nleft\n", "up\r\ndown", "up\nmid\ndown", "up\r\nmid\r\ndown\r\nleft\n"},
		"local LF":                    {"up\r\nleft\n", "left", "a\r\nb", "up\r\na\nb\n"},
		"unfinished last line":        {"a\r\nb", "b", "b\nc", "a\r\nb\r\nc"},
		"no line end to follow":       {"a", "a", "a\r\nb\n", "a\r\nb\n"},
		"repeated lines keep ends":    {"a\nb\r\nc\nd\r\n", "a\nb\r\nc\nd\r\n", "a\nb\nX\nd\n", "a\nb\r\nX\nd\r\n"},
		"repeated stray bytes remain": {"é é é \xFC 1", "é ü 1", "é ü 2", "é é é \xFC 2"},
	} {
		d := Decode([]byte(c.raw))
		start := bytes.LastIndex(d.Text, []byte(c.old))
		got, err := d.Apply([]Splice{{start, start + len(c.old), c.text}})
		if err != nil || string(got.Raw) != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got.Raw, err, c.want)
		}
	}
}

func TestApplyRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		raw     string
		splices []Splice
	}{
		"a character outside Latin-1":  {"gr\xFCn", []Splice{{0, 0, "€"}}},
		"a character outside GBK":      {"\xD6\xD0\xCE\xC4", []Splice{{0, 0, "🙂"}}},
		"UTF-8 in a declared encoding": {"# coding: latin-1\n", []Splice{{18, 18, "中"}}},
		"overlap":                      {"abcd", []Splice{{0, 3, "x"}, {2, 4, "y"}}},
		"half a character":             {"é", []Splice{{1, 2, "x"}}},
		"past the end":                 {"a", []Splice{{1, 2, "x"}}},
	} {
		if _, err := Decode([]byte(c.raw)).Apply(c.splices); !failure.Is(err, failure.InvalidInput) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"a\r\nb", "gr\xFCn", "\xFF\xFEa\x00\x00\xD8b", "\xD6\xD0\xCE\xC4\xFF", "\x82\xA0\x82\xA2\x82", "\xEF\xBB\xBF\xFF", strings.Repeat("\xD6\xD0\xCE\xC4 ", 300)} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		d := Decode(raw)
		if d.IsBinary() {
			return
		}
		if !utf8.Valid(d.Text) || d.DiskOffset(len(d.Text)) != len(raw) {
			t.Fatalf("text %q does not cover the bytes", d.Text)
		}
		for offset := range string(d.Text) {
			if back := d.TextOffset(d.DiskOffset(offset)); back != offset {
				t.Fatalf("offset %d comes back as %d", offset, back)
			}
		}
		same, err := d.Apply([]Splice{{0, len(d.Text), string(d.Text)}})
		if err != nil || !bytes.Equal(same.Raw, raw) {
			t.Fatalf("replacing the text with itself gave %v, %v", same, err)
		}
	})
}

func TestNearest(t *testing.T) {
	names := slices.Values([]string{"Close", "Clone", "Close", "CloseAll", "Open", "dry_run", "x"})
	for name, want := range map[string][]string{
		"Colse":  {"Close"},
		"close":  {"Close", "Clone", "CloseAll"},
		"dryRun": {"dry_run"},
		"Banana": nil,
	} {
		if got := Nearest(name, names, 3); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func BenchmarkPositionOnHugeLine(b *testing.B) {
	d := Decode(bytes.Repeat([]byte("é = 1; "), 700_000))
	for b.Loop() {
		d.Position(len(d.Text) - 2)
	}
}
