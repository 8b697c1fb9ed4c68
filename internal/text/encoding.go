package text

import (
	"encoding/binary"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
)

// Encoding names how a file's bytes hold its text.
type Encoding string

// The encodings. In UTF-8, a stray byte reads as its Windows-1252 character.
const (
	UTF8        Encoding = "utf-8"
	UTF16LE     Encoding = "utf-16le"
	UTF16BE     Encoding = "utf-16be"
	Latin1      Encoding = "latin-1"
	Windows1252 Encoding = "windows-1252"
	GBK         Encoding = "gbk"
	ShiftJIS    Encoding = "shift-jis"
	Binary      Encoding = "binary"
)

// decoder returns a function that reads the first character of non-empty input.
// It always yields a valid rune and takes at least one byte.
func (e Encoding) decoder() func([]byte) (rune, int) {
	switch e {
	case UTF16LE:
		return func(b []byte) (rune, int) { return decodeUTF16(b, binary.LittleEndian) }
	case UTF16BE:
		return func(b []byte) (rune, int) { return decodeUTF16(b, binary.BigEndian) }
	case Latin1:
		return func(b []byte) (rune, int) { return rune(b[0]), 1 }
	case Windows1252:
		return func(b []byte) (rune, int) { return windows1252Rune(b[0]), 1 }
	case GBK:
		return gbk().decode
	case ShiftJIS:
		return shiftJIS().decode
	}
	return func(b []byte) (rune, int) {
		if r, size := utf8.DecodeRune(b); r != utf8.RuneError || size > 1 {
			return r, size
		}
		return windows1252Rune(b[0]), 1
	}
}

// appendRune encodes r, or reports that the encoding cannot hold it.
func (e Encoding) appendRune(out []byte, r rune) ([]byte, bool) {
	switch e {
	case UTF16LE:
		return appendUTF16(out, r, binary.LittleEndian), true
	case UTF16BE:
		return appendUTF16(out, r, binary.BigEndian), true
	case Latin1:
		return append(out, byte(r)), r <= 0xFF
	case Windows1252:
		if b, ok := charmap.Windows1252.EncodeRune(r); ok {
			return append(out, b), true
		}
		return append(out, byte(r)), r <= 0xFF && windows1252Rune(byte(r)) == r
	case GBK:
		return gbk().appendRune(out, r)
	case ShiftJIS:
		return shiftJIS().appendRune(out, r)
	}
	return utf8.AppendRune(out, r), true
}

// windows1252Rune reads the five unassigned bytes as Latin-1, as Windows does.
func windows1252Rune(b byte) rune {
	if r := charmap.Windows1252.DecodeByte(b); r != utf8.RuneError {
		return r
	}
	return rune(b)
}

func decodeUTF16(b []byte, order binary.ByteOrder) (rune, int) {
	if len(b) < 2 {
		return utf8.RuneError, 1
	}
	first := rune(order.Uint16(b))
	if !utf16.IsSurrogate(first) {
		return first, 2
	}
	if len(b) >= 4 {
		if r := utf16.DecodeRune(first, rune(order.Uint16(b[2:]))); r != utf8.RuneError {
			return r, 4
		}
	}
	return utf8.RuneError, 2
}

func appendUTF16(out []byte, r rune, order binary.AppendByteOrder) []byte {
	var units [2]uint16
	for _, unit := range utf16.AppendRune(units[:0], r) {
		out = order.AppendUint16(out, unit)
	}
	return out
}

// doubleByte is an encoding of one or two bytes a character, as a table that
// can be read a character at a time.
type doubleByte struct {
	encoding encoding.Encoding
	// runes is indexed by a byte, or by lead<<8|trail; zero means unassigned.
	runes [1 << 16]uint16
}

var (
	gbk      = sync.OnceValue(func() *doubleByte { return newDoubleByte(simplifiedchinese.GBK) })
	shiftJIS = sync.OnceValue(func() *doubleByte { return newDoubleByte(japanese.ShiftJIS) })
)

func newDoubleByte(e encoding.Encoding) *doubleByte {
	table := &doubleByte{encoding: e}
	decoder := e.NewDecoder()
	var out [8]byte
	single := func(in ...byte) uint16 {
		n, _, err := decoder.Transform(out[:], in, true)
		r, size := utf8.DecodeRune(out[:n])
		if err != nil || size != n || r == utf8.RuneError {
			return 0
		}
		return uint16(r)
	}
	for lead := 0x80; lead <= 0xFF; lead++ {
		table.runes[lead] = single(byte(lead))
		for trail := 0x40; trail <= 0xFF && table.runes[lead] == 0; trail++ {
			table.runes[lead<<8|trail] = single(byte(lead), byte(trail))
		}
	}
	return table
}

func (t *doubleByte) decode(b []byte) (rune, int) {
	switch lead := int(b[0]); {
	case lead < utf8.RuneSelf:
		return rune(lead), 1
	case t.runes[lead] != 0:
		return rune(t.runes[lead]), 1
	case len(b) > 1 && t.runes[lead<<8|int(b[1])] != 0:
		return rune(t.runes[lead<<8|int(b[1])]), 2
	}
	return utf8.RuneError, 1
}

func (t *doubleByte) appendRune(out []byte, r rune) ([]byte, bool) {
	if r < utf8.RuneSelf {
		return append(out, byte(r)), true
	}
	encoded, err := t.encoding.NewEncoder().Bytes(utf8.AppendRune(nil, r))
	if err != nil {
		return out, false
	}
	back, size := t.decode(encoded)
	return append(out, encoded...), back == r && size == len(encoded)
}
