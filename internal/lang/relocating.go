package lang

import "tenon/internal/facts"

// Relocating is what moving a top-level declaration to another file must respect.
type Relocating struct {
	// Preamble, if set, returns what a new file must start with to take code from u.
	Preamble func(u *Unit) string
	// Hinders, if set, says as a clause why code cannot go from one file to the other.
	Hinders func(code []byte, from, to *Unit) string
	// Reexport, if set, reports whether an import only passes a name on. It returns the
	// statement that would pass it on from another file, or "" if there is none.
	Reexport func(f ParsedFile, site facts.ImportSite, file string) (statement string, is bool)
	// Registrar is set where declaring something can enter it in a table, as a decorator or a base class does.
	// It returns the decorator of s that may, or "".
	Registrar func(s Symbol) string
	// Caveat, if set, says as a sentence what a move of s may change, or returns "".
	Caveat func(s Symbol) string
	// RunsInOrder reports that loading a file runs it from the top, so that the order of
	// declarations and cycles of imports matter.
	RunsInOrder bool
	// Gap is the number of blank lines between declarations.
	Gap int
}
