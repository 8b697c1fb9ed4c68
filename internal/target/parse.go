// Package target turns the ways of naming code that all tools share into places
// in a snapshot, and places back into targets.
package target

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/lazy"
	"tenon/internal/workspace"
)

// Form is the way in which a target is written.
type Form int

// The forms.
const (
	// PathForm is "db/client.go".
	PathForm Form = iota
	// LinesForm is "db/client.go:10-40" or "db/client.go:42".
	LinesForm
	// PositionForm is "db/client.go:42:7".
	PositionForm
	// SymbolForm is "db/client.go#Client.Close". The path may be a folder, or left out.
	SymbolForm
	// NameForm is "Client.Close" or "client.go": one word that is no path in the root.
	NameForm
)

// Target is a target taken apart.
type Target struct {
	Form Form
	// Path is root-relative, with its links not followed. It need not exist.
	Path string
	// Exists reports whether anything stands at Path.
	Exists bool
	// Line, LastLine and Column count from 1. LastLine is 0 for "to the end".
	Line, LastLine, Column int
	// Selector names the symbol.
	Selector string

	// suffix is what was written after the path.
	suffix string
	// refused is why a name may not be taken for a path.
	refused error
}

// maxLength is above any path with any selector.
const maxLength = 8 << 10

var lineSuffix = lazy.Regexp(`:(\d{1,9})(?:(-)(\d{0,9})|:(\d{1,9}))?$`)

// Parse takes a target apart. Since a file's name may hold "#" or ":", the
// disk decides where the path ends.
func Parse(root *workspace.Root, written string) (Target, error) {
	return parse(root, written, func(string) bool { return false })
}

// parse also takes the paths for which unwritten is true to exist.
func parse(root *workspace.Root, written string, unwritten func(path string) bool) (Target, error) {
	if len(written) > maxLength {
		return Target{}, failure.New(failure.InvalidInput, "a target may have at most %d bytes", maxLength)
	}
	if strings.TrimSpace(written) == "" {
		return Target{}, failure.New(failure.InvalidInput, "a target must be a path or a name, such as db/client.go#Client.Close")
	}
	var existing []Target
	var missing Target
	var missingErr error
	for _, t := range readings(written) {
		var err error
		if t.Path, err = root.Rel(t.Path); err == nil {
			t.Exists, err = exists(root, t.Path, unwritten)
		}
		if t.Exists {
			existing = append(existing, t)
		}
		missing, missingErr = t, err
	}
	switch {
	case len(existing) > 1 && !strings.HasSuffix(written, "#") && isRival(root, existing[1]):
		return Target{}, failure.New(failure.Ambiguous, "%s can be read in two ways, because of a file's unusual name", written).
			With("candidates", []string{existing[0].unmistakable(), existing[1].unmistakable()})
	case len(existing) > 0 && existing[0].Path != written && strings.EqualFold(existing[0].Path, written) && isName(written, missing):
		// Where the disk ignores case, the type Server must not be taken for the folder server.
		return Target{Form: NameForm, Path: existing[0].Path, Exists: true, Selector: written}, nil
	case len(existing) > 0:
		return existing[0].checked()
	case isName(written, missing):
		// "Map.key" looks like a key file, and "a::b" on Windows like a drive.
		return Target{Form: NameForm, Path: missing.Path, Selector: written, refused: missingErr}, nil
	case missingErr != nil:
		return Target{}, missingErr
	}
	return missing.checked()
}

// readings returns the ways to divide a target, the longest path first.
func readings(written string) []Target {
	all := []Target{{Path: written}}
	if m := lineSuffix().FindStringSubmatch(written); m != nil && m[0] != written {
		t := Target{Form: LinesForm, Path: strings.TrimSuffix(written, m[0]), suffix: m[0]}
		t.Line, _ = strconv.Atoi(m[1])
		t.LastLine = t.Line
		if m[2] != "" {
			t.LastLine, _ = strconv.Atoi(m[3]) // 0 if left out
		} else if m[4] != "" {
			t.Form = PositionForm
			t.Column, _ = strconv.Atoi(m[4])
			// The first number may end the file's name.
			all = append(all, Target{Form: LinesForm, Path: t.Path + ":" + m[1], Line: t.Column, LastLine: t.Column, suffix: ":" + m[4]})
		}
		all = append(all, t)
	}
	for at := len(written); len(all) < 16; {
		if at = strings.LastIndexByte(written[:at], '#'); at < 0 {
			break
		}
		t := Target{Form: SymbolForm, Path: written[:at], Selector: written[at+1:], suffix: written[at:]}
		if t.Selector == "" {
			t.Form = PathForm
		}
		all = append(all, t)
	}
	return all
}

// exists fails for a path that is off limits, whether it exists or not.
func exists(root *workspace.Root, path string, unwritten func(string) bool) (bool, error) {
	if unwritten(path) {
		return true, nil
	}
	entry, err := root.ResolveEntry(path)
	if failure.Is(err, failure.OutsideRoot) || failure.Is(err, failure.PathBlocked) {
		return false, err
	}
	if err == nil {
		_, err = os.Lstat(root.Abs(entry))
	}
	// Most other errors are about the name, as for "a::b" on Windows.
	return err == nil || errors.Is(err, fs.ErrPermission), nil
}

// isRival reports whether a reading with a shorter path than another is a likely one too.
func isRival(root *workspace.Root, t Target) bool {
	info, err := root.Stat(t.Path)
	return err == nil && !info.IsDir() && !strings.Contains(t.Selector, "/") && !strings.HasSuffix(t.Selector, "#")
}

// unmistakable spells t so that only one reading exists.
func (t Target) unmistakable() string {
	if t.suffix == "" {
		return t.Path + "#"
	}
	return t.Path + "/" + t.suffix
}

// isName reports whether written, whose shortest path is missing, can be a symbol's name.
func isName(written string, missing Target) bool {
	private := strings.Contains(written, ".#") // as in JavaScript's Account.#balance
	return (missing.suffix == "" || private) && !strings.ContainsAny(written, `/\`)
}

func (t Target) checked() (Target, error) {
	if t.Form != LinesForm && t.Form != PositionForm {
		return t, nil
	}
	if t.Line == 0 || t.Form == PositionForm && t.Column == 0 || t.LastLine == 0 && !strings.HasSuffix(t.suffix, "-") {
		return Target{}, failure.New(failure.InvalidInput, "%s%s: lines and columns start at 1", t.Path, t.suffix)
	}
	if t.LastLine != 0 && t.LastLine < t.Line {
		return Target{}, failure.New(failure.InvalidInput, "%s%s: the last line comes before the first", t.Path, t.suffix)
	}
	return t, nil
}

// Symbol returns the target of a symbol, given its facts.Outline.Selector.
func Symbol(path, selector string) string { return path + "#" + selector }

// Lines returns the target of a file's lines first to last.
func Lines(path string, first, last int) string {
	if first == last {
		return path + ":" + strconv.Itoa(first)
	}
	return path + ":" + strconv.Itoa(first) + "-" + strconv.Itoa(last)
}
