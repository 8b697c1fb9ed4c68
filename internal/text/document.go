// Package text decodes files, converts positions, and splices changes so that
// every byte outside them survives.
//
// Every offset in Tenon is a byte offset into [Document.Text].
package text

import (
	"crypto/sha256"
	"encoding/hex"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// Document is a file's bytes and the text that they hold. It is immutable and
// safe for concurrent use; callers must not write to Raw or Text.
type Document struct {
	// Raw is the bytes on disk.
	Raw []byte
	// Text is valid UTF-8 without a byte order mark, with line ends as on disk.
	// It shares memory with Raw where it can, and is nil for a binary file.
	Text     []byte
	Encoding Encoding

	bom int // length of the byte order mark in Raw
	// marks pair offsets in Text and Raw. They are nil when Text is Raw[bom:].
	marks []mark

	linesOnce  sync.Once
	lineStarts []int
	runesOnce  sync.Once
	runeCounts []int
}

type mark struct{ text, raw int }

// markSpacing bounds the bytes that one offset conversion has to decode.
const markSpacing = 512

// Decode detects the encoding of raw and decodes it. It depends on nothing but
// the bytes, and never fails: a byte that fits no character still gets one.
func Decode(raw []byte) *Document {
	encoding, bom, verbatim := detect(raw)
	d := &Document{Raw: raw, Encoding: encoding, bom: bom}
	switch {
	case encoding == Binary:
	case verbatim:
		d.Text = raw[bom:]
	default:
		next := encoding.decoder()
		d.Text = make([]byte, 0, len(raw)+len(raw)/8)
		d.marks = []mark{{0, bom}}
		for at := bom; at < len(raw); {
			if at-d.marks[len(d.marks)-1].raw >= markSpacing {
				d.marks = append(d.marks, mark{len(d.Text), at})
			}
			r, size := next(raw[at:])
			d.Text = utf8.AppendRune(d.Text, r)
			at += size
		}
	}
	return d
}

// FromText returns a document of text that is already decoded.
func FromText(decoded []byte) *Document {
	return &Document{Raw: decoded, Text: decoded, Encoding: UTF8}
}

// IsBinary reports whether the file holds no text.
func (d *Document) IsBinary() bool { return d.Encoding == Binary }

// HasBOM reports whether the file starts with a byte order mark.
func (d *Document) HasBOM() bool { return d.bom > 0 }

// DiskOffset converts an offset in Text to one in Raw.
func (d *Document) DiskOffset(offset int) int {
	offset = d.clamp(offset)
	if d.marks == nil {
		return offset + d.bom
	}
	return d.seek(func(m mark) bool { return m.text > offset }).raw
}

// TextOffset converts an offset in Raw to that of the character around it in Text.
func (d *Document) TextOffset(disk int) int {
	if d.marks == nil {
		return d.clamp(disk - d.bom)
	}
	return d.seek(func(m mark) bool { return m.raw > disk }).text
}

// seek returns the last character boundary that is not past the one sought.
func (d *Document) seek(past func(mark) bool) mark {
	at := d.marks[max(0, sort.Search(len(d.marks), func(i int) bool { return past(d.marks[i]) })-1)]
	next := d.Encoding.decoder()
	for at.raw < len(d.Raw) {
		r, size := next(d.Raw[at.raw:])
		ahead := mark{at.text + utf8.RuneLen(r), at.raw + size}
		if past(ahead) {
			break
		}
		at = ahead
	}
	return at
}

func (d *Document) clamp(offset int) int { return max(0, min(offset, len(d.Text))) }

// VersionLength is the number of hex digits that a version is shown with, and
// the fewest that are accepted.
const VersionLength = 16

// Version returns the version of bytes on disk.
func Version(raw []byte) string {
	sum := sha256.Sum256(raw)
	return hex.EncodeToString(sum[:VersionLength/2])
}

// MatchesVersion reports whether version, of [VersionLength] or more digits in
// either case, is that of raw.
func MatchesVersion(version string, raw []byte) bool {
	sum := sha256.Sum256(raw)
	return len(version) >= VersionLength && strings.HasPrefix(hex.EncodeToString(sum[:]), strings.ToLower(version))
}

// Version returns the whole file's version.
func (d *Document) Version() string { return Version(d.Raw) }

// RawRange returns the bytes on disk that hold Text[start:end].
func (d *Document) RawRange(start, end int) []byte {
	return d.Raw[d.DiskOffset(start):d.DiskOffset(end)]
}

// RangeVersion returns the version of Text[start:end], as a symbol has.
func (d *Document) RangeVersion(start, end int) string { return Version(d.RawRange(start, end)) }
