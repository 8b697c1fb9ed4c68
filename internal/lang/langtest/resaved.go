package langtest

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"tenon/internal/facts"
	"tenon/internal/index"
)

// checkSavedOnWindows checks that outlines, imports and bindings stay the same when every file,
// manifests too, has CRLF line ends and is UTF-16 with a byte order mark, and JSON lacks its last line end.
func (f *fixture) checkSavedOnWindows(sources *txtar.Archive) {
	var changes []index.Change
	for _, file := range sources.Files {
		if path.Ext(file.Name) == ".json" {
			file.Data = bytes.TrimSuffix(file.Data, []byte("\n"))
		}
		content, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(bytes.ReplaceAll(file.Data, []byte("\n"), []byte("\r\n")))
		f.must(err)
		changes = append(changes, index.Change{Path: file.Name, Content: content})
	}
	snapshot, err := f.snapshot.Overlay(f.Context(), changes)
	f.must(err)
	got, want := load(f.T, snapshot, true).everything(), f.everything()
	for _, line := range want {
		if _, found := slices.BinarySearch(got, line); !found {
			f.Errorf("saved on Windows, this is lost: %s", line)
		}
	}
	for _, line := range got {
		if _, found := slices.BinarySearch(want, line); !found {
			f.Errorf("saved on Windows, this is new: %s", line)
		}
	}
}

// everything returns what is known of the fixture, as sorted lines without byte offsets.
func (f *fixture) everything() []string {
	lines := strings.Split(f.outline()+f.imports(), "\n")
	for place, meaning := range f.bindings(func([]facts.Expr) {}) {
		lines = append(lines, place+" binds to "+meaning)
	}
	for _, u := range f.units {
		lines = append(lines, u.Path+" is "+f.snapshot.File(u.Path).Status.String())
	}
	slices.Sort(lines)
	return lines
}
