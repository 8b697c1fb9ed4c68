package process

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"

	"tenon/internal/lazy"
	"tenon/internal/text"
)

// kept is how many bytes a Capture holds of each end of a stream.
const kept = 2 << 20

// Capture keeps the start and the end of a stream of any length. It is safe for
// concurrent use, and its zero value is ready.
type Capture struct {
	mu         sync.Mutex
	head, tail []byte
	total      int64
}

func (c *Capture) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.total += int64(len(p))
	room := min(kept-len(c.head), len(p))
	c.head, c.tail = append(c.head, p[:room]...), append(c.tail, p[room:]...)
	if len(c.tail) > 2*kept {
		c.tail = c.tail[:copy(c.tail, c.tail[len(c.tail)-kept:])]
	}
	return len(p), nil
}

// Size is the length of the whole stream.
func (c *Capture) Size() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.total
}

// Text returns what was kept as [Plain] text, with a line in place of the rest.
func (c *Capture) Text() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	decode := decoderFor(c.head)
	if c.total <= 2*kept {
		return Plain(decode(slices.Concat(c.head, c.tail)))
	}
	head, tail := decode(c.head), decode(c.tail[len(c.tail)-kept:])
	return Plain(splice(head, tail, c.total-2*kept+int64(len(head)+len(tail))))
}

// decoderFor returns what reads the parts of a stream that starts with head. Some programs write
// UTF-16, in which no secret would be recognised. Only a byte order mark or a line end tells that
// from short words with NULs between them.
func decoderFor(head []byte) func([]byte) string {
	const mark = "\xFF\xFE"
	head = head[:min(len(head), text.SniffLength)]
	if !bytes.HasPrefix(head, []byte(mark)) && !bytes.Contains(head, []byte("\x00\n\x00")) || text.Decode(head).Encoding != text.UTF16LE {
		return func(part []byte) string { return string(part) }
	}
	return func(part []byte) string {
		// The decoder replaces what is invalid, and does not fail.
		decoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(part)
		return string(decoded)
	}
}

// splice joins the two ends of a stream of total bytes, at line ends if some are near.
func splice(head, tail string, total int64) string {
	if end := strings.LastIndexByte(head, '\n'); end >= len(head)/2 {
		head = head[:end+1]
	}
	if start := strings.IndexByte(tail, '\n'); start <= len(tail)/2 {
		tail = tail[start+1:]
	}
	omitted := total - int64(len(head)+len(tail))
	if head != "" && !strings.HasSuffix(head, "\n") {
		head += "\n"
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s[… %d bytes left out …]\n%s", head, omitted, tail), "")
}

// Excerpt shortens a text to about limit bytes. It keeps more of the end, where
// programs say what went wrong. Mask text first.
func Excerpt(whole string, limit int) string {
	if len(whole) <= limit {
		return whole
	}
	return splice(whole[:limit/3], whole[len(whole)-limit*2/3:], int64(len(whole)))
}

var terminalCode = lazy.Regexp(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))`)

// Plain drops terminal codes from output, and replaces bytes that are not text.
func Plain(output string) string {
	if strings.Contains(output, "\x1b") {
		output = terminalCode().ReplaceAllString(output, "")
	}
	return strings.Map(func(r rune) rune {
		if r < ' ' && r != '\n' && r != '\r' && r != '\t' {
			return '\uFFFD'
		}
		return r
	}, output)
}

// longestLine is the most of one line that Lines passes on.
const longestLine = 1 << 20

// Lines is a writer that hands each line, without its end, to a function.
type Lines struct {
	Each    func(line string)
	pending []byte
}

func (l *Lines) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		l.pending = append(l.pending, part[:min(len(part), longestLine-len(l.pending))]...)
		if part[len(part)-1] == '\n' {
			l.Flush()
		}
	}
	return len(p), nil
}

// Flush hands on a last line that has no end.
func (l *Lines) Flush() {
	if len(l.pending) > 0 {
		l.Each(string(bytes.TrimRight(l.pending, "\r\n")))
		l.pending = l.pending[:0]
	}
}
