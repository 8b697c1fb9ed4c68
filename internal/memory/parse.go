package memory

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"unicode/utf8"

	"tenon/internal/text"
)

// line is a line of an export that is not blank.
type line struct {
	number int
	text   []byte
	// kind is the value of its "type".
	kind string
}

// parseExport verifies an export's form and checksums.
func parseExport(data []byte) (*ledger, error) {
	lines, err := splitLines(data)
	switch {
	case err != nil:
		return nil, err
	case len(lines) == 0:
		return nil, faultAt(1, "the file is empty")
	case lines[0].kind == xuanlingType:
		return parseXuanLing(lines)
	case lines[0].kind != exportType:
		return nil, faultAt(lines[0].number, "this is not the header of a memory export of Tenon's or XuanLing's")
	}
	if h, err := decodeLine[header](lines[0]); err != nil {
		return nil, err
	} else if h.value.Version != exportVersion {
		return nil, faultAt(lines[0].number, "the export has format %d, and this Tenon reads format %d", h.value.Version, exportVersion)
	}
	if err := verifyChecks(lines); err != nil {
		return nil, err
	}
	entities, err := betweenEnds(lines)
	if err != nil {
		return nil, err
	}
	l := &ledger{}
	for _, line := range entities {
		switch line.kind {
		case typeProposal:
			err = appendLine(&l.proposals, line)
		case typeReview:
			err = appendLine(&l.reviews, line)
		case typeFeedback:
			err = appendLine(&l.feedback, line)
		default:
			err = faultAt(line.number, "the type %q is unknown", line.kind)
		}
		if err != nil {
			return nil, err
		}
	}
	return l, verifyTrailer(lines)
}

// splitLines undoes what an editor or a shell may do in saving: a byte order mark,
// UTF-16, other line ends, blank lines and space around a line.
func splitLines(data []byte) (lines []line, err error) {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		data = text.Decode(data).Text
	}
	data, end := bytes.TrimPrefix(data, []byte("\ufeff")), []byte("\n")
	if !bytes.Contains(data, end) {
		end = []byte("\r")
	}
	for i, content := range bytes.Split(data, end) {
		if content = bytes.Trim(content, " \t\r"); len(content) == 0 {
			continue
		}
		var typed struct{ Type string }
		if !utf8.Valid(content) {
			return nil, faultAt(i+1, "it is not UTF-8, so the file was cut short or saved in another encoding")
		} else if err := json.Unmarshal(content, &typed); err != nil {
			return nil, faultAt(i+1, "it is not a whole JSON object, so the file was cut short, altered or is no export (%v)", err)
		}
		lines = append(lines, line{i + 1, content, typed.Type})
	}
	return lines, nil
}

func verifyChecks(lines []line) error {
	sum := sha256.New()
	for _, line := range lines {
		at := max(bytes.LastIndex(line.text, []byte(checkKey)), 0)
		sum.Write(line.text[:at])
		ending := lineEnding(sum)
		if string(line.text[at:]) != ending {
			return faultAt(line.number, "its check fails, so it was altered, reformatted or added, or the line before it is missing")
		}
		sum.Write([]byte(ending + "\n"))
	}
	return nil
}

// betweenEnds returns the lines between the header and the trailer.
func betweenEnds(lines []line) ([]line, error) {
	switch at := slices.IndexFunc(lines, func(l line) bool { return l.kind == typeTrailer }); {
	case at < 0:
		return nil, faultAt(lines[len(lines)-1].number, "the file ends here without its trailer, so it was cut short")
	case at < len(lines)-1:
		return nil, faultAt(lines[at+1].number, "it follows the trailer")
	}
	return lines[1 : len(lines)-1], nil
}

// verifyTrailer serves both formats, whose trailers are alike.
func verifyTrailer(lines []line) error {
	last := len(lines) - 1
	stated, err := decodeLine[trailer](lines[last])
	if err != nil {
		return err
	}
	sum, counts := sha256.New(), map[string]int{}
	for kind := range stated.value.Counts {
		counts[kind] = 0
	}
	for i, line := range lines[:last] {
		sum.Write(line.text)
		sum.Write([]byte("\n"))
		if i > 0 {
			counts[line.kind]++
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		if counts[kind] != stated.value.Counts[kind] {
			return faultAt(stated.line, "the trailer counts %d of %s, but the file holds %d", stated.value.Counts[kind], kind, counts[kind])
		}
	}
	if hex.EncodeToString(sum.Sum(nil)) != stated.value.SHA256 {
		return faultAt(stated.line, "the trailer's SHA-256 is not that of the lines before it, so the file was altered")
	}
	return nil
}

func decodeLine[T any](l line) (numbered[T], error) {
	value := new(T)
	if err := json.Unmarshal(l.text, value); err != nil {
		return numbered[T]{}, faultAt(l.number, "this is no sound %s (%v)", l.kind, err)
	}
	return numbered[T]{l.number, value}, nil
}

func appendLine[T any](list *[]numbered[T], l line) error {
	decoded, err := decodeLine[T](l)
	*list = append(*list, decoded)
	return err
}
