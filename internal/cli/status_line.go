package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/term"
)

// statusLine shows progress on one line of a terminal. It uses no escape
// sequences, which not every console has switched on.
type statusLine struct {
	terminal *os.File

	mu      sync.Mutex
	width   int // of what is showing
	cleared bool
}

// newStatusLine returns nil unless out is a terminal.
func newStatusLine(out io.Writer) *statusLine {
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return &statusLine{terminal: file}
	}
	return nil
}

func (s *statusLine) show(done, total int, message string) {
	if total > 0 {
		message = fmt.Sprintf("%s %d/%d (%d%%)", message, done, total, 100*done/total)
	}
	line := []rune(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, message))
	if columns, _, err := term.GetSize(int(s.terminal.Fd())); err == nil && columns > 1 {
		line = line[:min(len(line), columns-1)]
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.cleared {
		fmt.Fprintf(s.terminal, "\r%-*s", s.width, string(line))
		s.width = len(line)
	}
}

// clear removes the line for good. A nil line has nothing to remove.
func (s *statusLine) clear() {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cleared = true; s.width > 0 {
		fmt.Fprintf(s.terminal, "\r%*s\r", s.width, "")
	}
}
