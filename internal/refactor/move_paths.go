package refactor

import (
	"bytes"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"tenon/internal/index"
	"tenon/internal/lazy"
	"tenon/internal/search"
	"tenon/internal/text"
)

// maxSearched bounds the names of moved files and folders that are searched for.
const maxSearched = 20

// writtenPath matches what may be the path of a file or folder.
var writtenPath = lazy.Regexp(`[\pL\p{Nd}_@.+-]*(?:[./][\pL\p{Nd}_@./+-]*[\pL\p{Nd}_/]|/)`)

// checkPaths notes the paths in any text, such as a manifest or the argument of a call,
// that lead from the root or their file's folder to something and would no longer.
func (m *moving) checkPaths(ctx context.Context) error {
	names, folders := m.movedTops()
	files := map[string]*index.File{}
	for from, to := range m.moved {
		if f := m.before.File(from); f != nil && f.IsCode() && path.Dir(from) != path.Dir(to) {
			files[from] = f
		}
	}
	if len(names) > maxSearched {
		m.draft.Limit("paths in text were looked for only for %d of the %d names that move", maxSearched, len(names))
	}
	for _, name := range names[:min(len(names), maxSearched)] {
		results, err := search.Text(ctx, m.before, search.TextQuery{Query: name, NoMask: true})
		if err != nil {
			return err
		}
		for _, found := range results.Files {
			files[found.File.Path] = found.File
		}
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		doc, err := m.before.Document(files[file])
		if err != nil {
			return err
		}
		for _, at := range writtenPath().FindAllIndex(doc.Text, -1) {
			if m.isStale(file, string(doc.Text[at[0]:at[1]]), folders) && !m.isHandled(file, doc, at[0], at[1]) {
				m.broken = append(m.broken, doubt{path: file, at: at[0], why: "a path that the move leaves behind"})
			}
		}
	}
	return nil
}

// movedTops returns the names of the outermost files and folders that move, and where the folders go.
func (m *moving) movedTops() (names []string, folders map[string]string) {
	folders, staying := map[string]string{}, map[string]bool{".": true}
	for _, f := range m.before.Files() {
		for dir := path.Dir(f.Path); m.to(f.Path) == f.Path && !staying[dir]; dir = path.Dir(dir) {
			staying[dir] = true
		}
	}
	for _, from := range slices.Sorted(maps.Keys(m.moved)) {
		for to := m.moved[from]; path.Base(from) == path.Base(to) && !staying[path.Dir(from)]; {
			from, to = path.Dir(from), path.Dir(to)
			folders[from] = to
		}
		names = append(names, path.Base(from))
	}
	slices.Sort(names)
	return slices.Compact(names), folders
}

// isStale reports whether a path that is written in file leads somewhere, and will not lead there afterwards.
func (m *moving) isStale(file, written string, folders map[string]string) bool {
	for _, base := range [][2]string{{path.Dir(file), path.Dir(m.to(file))}, {".", "."}} {
		named := path.Join(base[0], written)
		to, isFolder := folders[named]
		if m.before.File(named) != nil || m.moved[named] != "" {
			to = m.to(named)
		} else if !isFolder || !strings.Contains(written, "/") {
			continue
		}
		return to != path.Join(base[1], written)
	}
	return false
}

// isHandled reports whether some bytes of a file are respelled, or on a line that is listed already.
func (m *moving) isHandled(file string, doc *text.Document, start, end int) bool {
	return slices.ContainsFunc(m.splices[file], func(s text.Splice) bool { return s.Start <= end && start <= s.End }) ||
		slices.ContainsFunc(m.broken, func(d doubt) bool {
			return d.path == file && !bytes.Contains(doc.Text[min(d.at, start):max(d.at, start)], []byte("\n"))
		})
}
