package kotlin

import "bytes"

// nesting follows the brackets, strings and comments of a file that is not parsed yet.
type nesting struct {
	source []byte
	at     int
	// closers holds what ends each of those that are open at that offset.
	closers []string
}

// isTopLevel reports whether nothing is open at an offset. Offsets must not decrease.
func (n *nesting) isTopLevel(offset int) bool {
	for n.at < offset {
		n.at += n.step(n.source[n.at:])
	}
	return len(n.closers) == 0
}

// step passes over the start of rest, and returns how far.
func (n *nesting) step(rest []byte) int {
	starts := func(token string) bool { return bytes.HasPrefix(rest, []byte(token)) }
	closer := ""
	if last := len(n.closers) - 1; last >= 0 {
		closer = n.closers[last]
	}
	switch {
	case closer == `"""` && starts(`""""`): // the last three end it
		return 1
	case closer != "" && starts(closer):
		n.closers = n.closers[:len(n.closers)-1]
		return len(closer)
	case rest[0] == '\\' && (closer == `"` || closer == "'"):
		return 2
	}
	for _, pair := range openersWithin(closer) {
		if starts(pair[0]) {
			n.closers = append(n.closers, pair[1])
			return len(pair[0])
		}
	}
	return 1
}

var (
	openersInCode = [][2]string{
		{"{", "}"}, {"(", ")"}, {`"""`, `"""`}, {`"`, `"`}, {"'", "'"}, {"`", "`"}, {"//", "\n"}, {"#!", "\n"}, {"/*", "*/"},
	}
	openersInString  = [][2]string{{"${", "}"}}
	openersInComment = [][2]string{{"/*", "*/"}}
)

// openersWithin returns what can open, with what ends it, before the given closer.
func openersWithin(closer string) [][2]string {
	switch closer {
	case "", "}", ")":
		return openersInCode
	case `"`, `"""`:
		return openersInString
	case "*/":
		return openersInComment
	}
	return nil
}
