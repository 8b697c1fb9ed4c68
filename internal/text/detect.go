package text

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"tenon/internal/lazy"
)

// SniffLength is how much of a file's start decides whether it is binary.
const SniffLength = 8000

// LooksBinary reports whether a file that starts with head holds no text. It
// agrees with [Decode] when head is the whole file or at least [SniffLength] bytes.
func LooksBinary(head []byte) bool {
	encoding, _ := sniff(head)
	return encoding == Binary
}

// detect also returns the length of the byte order mark, and whether the bytes
// after it are the text as they stand.
func detect(raw []byte) (encoding Encoding, bom int, verbatim bool) {
	encoding, bom = sniff(raw)
	if encoding != "" {
		return encoding, bom, encoding == UTF8 && utf8.Valid(raw)
	}
	declared := declaredEncoding(raw)
	if utf8.Valid(raw) {
		if declared != "" && utf8.RuneCount(raw) == len(raw) {
			return declared, 0, true
		}
		return UTF8, 0, true
	}
	if declared != "" {
		return declared, 0, false
	}
	return guessLegacy(raw), 0, false
}

// sniff recognises byte order marks, UTF-16 and binary data; otherwise it
// returns no encoding.
func sniff(raw []byte) (Encoding, int) {
	head := raw[:min(len(raw), SniffLength)]
	switch {
	case bytes.HasPrefix(head, []byte("\xFF\xFE")):
		return utf16OrBinary(head[2:], UTF16LE, 2)
	case bytes.HasPrefix(head, []byte("\xFE\xFF")):
		return utf16OrBinary(head[2:], UTF16BE, 2)
	case bytes.HasPrefix(head, []byte("\xEF\xBB\xBF")):
		return UTF8, 3
	}
	if bytes.IndexByte(head, 0) < 0 {
		if !utf8.Valid(head) && countControls(head)*20 > len(head) {
			return Binary, 0
		}
		return "", 0
	}
	var zeros [2]int
	for i, c := range head {
		if c == 0 {
			zeros[i&1]++
		}
	}
	switch units := len(head) / 2; {
	case len(head)%2 == 0 && units >= 2 && zeros[1]*2 > units && zeros[0]*10 < units:
		return utf16OrBinary(head, UTF16LE, 0)
	case len(head)%2 == 0 && units >= 2 && zeros[0]*2 > units && zeros[1]*10 < units:
		return utf16OrBinary(head, UTF16BE, 0)
	case countControls(head)*200 < len(head) && utf8.Valid(head[:bytes.LastIndexByte(head, '\n')+1]) && bytes.IndexByte(head, '\n') >= 0:
		// Source with a literal NUL in a string.
		return "", 0
	}
	return Binary, 0
}

func utf16OrBinary(body []byte, encoding Encoding, bom int) (Encoding, int) {
	next := encoding.decoder()
	odd, total := 0, 0
	for len(body) > 0 {
		r, size := next(body)
		if r < ' ' && isControl(byte(r)) {
			odd++
		}
		total++
		body = body[size:]
	}
	if odd*50 > total {
		return Binary, 0
	}
	return encoding, bom
}

func isControl(c byte) bool { return c < ' ' && (c < '\t' || c > '\r') && c != 0x1B && c != 0x1A }

func countControls(b []byte) int {
	n := 0
	for _, c := range b {
		if isControl(c) {
			n++
		}
	}
	return n
}

var codingLine = lazy.Regexp(`^(?:.*\n)?[ \t]*(?:#|<\?xml|.*-\*-).*?coding[:=][ \t"']*([-\w]+)`)

// declaredEncoding reads a Python, Emacs or XML declaration of a legacy encoding.
func declaredEncoding(raw []byte) Encoding {
	head := raw[:min(len(raw), 256)]
	if !bytes.Contains(head, []byte("coding")) {
		return ""
	}
	match := codingLine().FindSubmatch(head)
	if match == nil {
		return ""
	}
	switch strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(string(match[1]))) {
	case "latin1", "iso88591", "isolatin1":
		return Latin1
	case "cp1252", "windows1252":
		return Windows1252
	case "gbk", "gb2312", "cp936":
		return GBK
	case "shiftjis", "sjis", "cp932", "windows31j":
		return ShiftJIS
	}
	return ""
}

// guessLegacy picks an encoding for bytes that are not valid UTF-8. A wrong
// guess misreads characters, but never loses bytes.
func guessLegacy(raw []byte) Encoding {
	sequences, strays := 0, 0
	for at := 0; at < len(raw); {
		r, size := utf8.DecodeRune(raw[at:])
		if size > 1 {
			sequences++
		} else if r == utf8.RuneError {
			strays++
		}
		at += size
	}
	if sequences > 2*strays {
		return UTF8
	}
	chinese, japanese := fit(raw, gbk(), gbkWeight), fit(raw, shiftJIS(), shiftJISWeight)
	switch {
	case chinese > 0 && chinese >= japanese:
		return GBK
	case japanese > 0:
		return ShiftJIS
	case sequences >= strays:
		return UTF8
	case slices.ContainsFunc(raw, func(c byte) bool { return c >= 0x80 && c < 0xA0 }):
		return Windows1252
	}
	return Latin1
}

// fit scores raw as Chinese or Japanese text; above zero is plausible. Runs of
// everyday characters count for it. A lone one that touches an ASCII letter
// counts against, since that is how accents and curly quotes decode.
func fit(raw []byte, table *doubleByte, weight func(lead, trail byte) int) int {
	score := 0
	for at := 0; at < len(raw); {
		if raw[at] < utf8.RuneSelf {
			at++
			continue
		}
		start, run := at, 0
		for at < len(raw) && raw[at] >= utf8.RuneSelf {
			switch r, size := table.decode(raw[at:]); {
			case size == 2:
				run += weight(raw[at], raw[at+1])
				at++
			case r == utf8.RuneError:
				run -= 8
			default:
				run--
			}
			at++
		}
		inWord := start > 0 && isLetter(raw[start-1]) || at < len(raw) && isLetter(raw[at])
		if at-start <= 2 && (inWord || raw[at-1] < utf8.RuneSelf) {
			run = min(run, -1)
		}
		score += run
	}
	return score
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func gbkWeight(lead, trail byte) int {
	switch {
	case lead < 0xA1 || trail < 0xA1: // outside GB 2312
		return -1
	case lead <= 0xA3 || lead >= 0xB0 && lead <= 0xD7: // punctuation and level 1
		return 2
	}
	return 0
}

func shiftJISWeight(lead, _ byte) int {
	switch {
	case lead <= 0x83: // punctuation and kana
		return 3
	case lead >= 0x88 && lead <= 0x98: // level 1 kanji
		return 2
	}
	return -1
}
