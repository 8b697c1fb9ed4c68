package target

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/text"
)

const (
	maxNear       = 5
	maxCandidates = 20
)

func outlineOf(path string) map[string]any {
	return map[string]any{"targets": []string{path}, "view": "outline"}
}

func ambiguous(written string, files []string, symbols []match) error {
	count := len(files) + len(symbols)
	candidates := files[:min(len(files), maxCandidates)]
	for _, m := range symbols[:min(len(symbols), maxCandidates-len(candidates))] {
		candidates = append(candidates, m.String())
	}
	if count == len(candidates) {
		return failure.New(failure.Ambiguous, "%s has %d matches; pass one of the candidates", written, count).With("candidates", candidates)
	}
	search := map[string]any{"query": written}
	if len(symbols) == 0 {
		search["kind"] = "file"
	}
	return failure.New(failure.Ambiguous, "%s has %d matches, of which %d are listed; add its owner or its file", written, count, len(candidates)).
		With("candidates", candidates).Then("find", search)
}

func withNear(miss *failure.Error, near []string) *failure.Error {
	return miss.With("near", near[:min(len(near), maxNear)])
}

func noSuchPath(s *index.Snapshot, t Target) error {
	near := nearPaths(s, t.Path)
	for i := range near {
		near[i] += t.suffix
	}
	return withNear(failure.New(failure.NotFound, "%s does not exist", t.Path), near)
}

// nearPaths returns the files and folders with the same or a similar last
// element, those most like the whole path first.
func nearPaths(s *index.Snapshot, missing string) []string {
	byName, seen := map[string][]string{}, map[string]bool{}
	var names []string
	for _, file := range s.Files() {
		for p := file.Path; p != "." && !seen[p]; p = path.Dir(p) {
			name := path.Base(p)
			if seen[p] = true; byName[name] == nil {
				names = append(names, name)
			}
			byName[name] = append(byName[name], p)
		}
	}
	near := byName[path.Base(missing)]
	if near == nil {
		for _, name := range text.Nearest(path.Base(missing), slices.Values(names), maxNear) {
			near = append(near, byName[name]...)
		}
	}
	distances := map[string]int{}
	for _, p := range near {
		if !strings.HasSuffix(p, "/"+missing) {
			distances[p] = 1 + text.Distance(missing, p, 30)
		}
	}
	slices.SortStableFunc(near, func(a, b string) int { return distances[a] - distances[b] })
	return near
}

// parseTrouble ends a message about a symbol that a syntax error may have hidden.
func (p *Place) parseTrouble(outline *facts.Outline) string {
	switch {
	case len(outline.Errors) > 0:
		return fmt.Sprintf(", but a syntax error from line %d on may hide it", p.Document.Line(int(outline.Errors[0].Start)))
	case outline.TooDeep:
		return ", but its most deeply nested code was not parsed"
	}
	return ""
}

func noSuchSymbolIn(p *Place, outline *facts.Outline, selector string) error {
	q := newQuery(selector)
	var near []string
	if p.Snapshot != nil { // it may have moved to another file
		if elsewhere, err := q.inFiles(p.Snapshot, filesOf(p.Snapshot.Files(), p.File.Data)); err == nil && len(elsewhere) <= 2 {
			for _, m := range elsewhere {
				near = append(near, m.String())
			}
		}
	}
	var names []string
	for i := range outline.Symbols {
		names = append(names, outline.Symbols[i].Name)
	}
	near = append(near, q.closest(named(p.Path, outline, text.Nearest(q.word, slices.Values(names), maxNear)))...)
	miss := withNear(failure.New(failure.NotFound, "%s declares no %s%s", p.Path, selector, p.parseTrouble(outline)), near)
	if len(near) == 0 && len(outline.Symbols) > 0 {
		miss = miss.Then("read", outlineOf(p.Path))
	}
	return miss
}

func noSuchName(s *index.Snapshot, folder, selector string) error {
	q, files := newQuery(selector), s.Under(folder)
	near := nearSymbols(s, filesOf(files, false), q)
	parts, _ := q.inFiles(s, filesOf(files, true)) // a hint is not worth failing for
	near = append(near, q.closest(parts)...)
	what := "no symbol in " + folder
	if folder == "." {
		what = "no symbol or file"
		if paths := nearPaths(s, selector); len(paths) > 0 && path.Ext(paths[0]) == path.Ext(selector) && path.Ext(selector) != "" {
			near = paths
		} else {
			near = append(near, paths...)
		}
	}
	hint := hidingPlaces(s, files, q.word)
	if len(parts) > 0 {
		hint += "; a key, a heading or the like is named with its file, as in " + parts[0].String()
	}
	miss := withNear(failure.New(failure.NotFound, "%s is named %s%s", what, selector, hint), near)
	if len(near) == 0 && q.word != "" {
		miss = miss.Then("find", map[string]any{"query": q.word, "kind": "text"})
	}
	return miss
}

// hidingPlaces ends a message with the code that holds name but was not fully parsed.
func hidingPlaces(s *index.Snapshot, files []*index.File, name string) string {
	var places []string
	hiding := s.Hiding(files, name)
	for _, file := range hiding[:min(len(hiding), 3)] {
		places = append(places, fmt.Sprintf("%s (%s)", file.Path, file.Detail))
	}
	if places == nil {
		return ""
	}
	return ", but the name occurs in code that was not fully parsed: " + strings.Join(places, ", ")
}

// nearSymbols returns the targets of symbols whose own name is like the query's.
func nearSymbols(s *index.Snapshot, files []*index.File, q query) []string {
	names := text.Nearest(q.word, func(yield func(string) bool) {
		for _, file := range files {
			for name := range strings.FieldsFuncSeq(file.Roster().Names, func(r rune) bool { return r == '\n' }) {
				if !yield(name) {
					return
				}
			}
		}
	}, maxNear)
	var found []match
	for _, file := range files {
		if !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(file.Roster().Names, "\n"+name+"\n") }) {
			continue
		}
		if outline, err := s.Outline(file); err == nil { // a hint is not worth failing for
			found = append(found, named(file.Path, outline, names)...)
		}
	}
	return q.closest(found)
}

func named(path string, outline *facts.Outline, names []string) (found []match) {
	for i := range outline.Symbols {
		if slices.Contains(names, outline.Symbols[i].Name) {
			found = append(found, match{path: path, outline: outline, symbol: i})
		}
	}
	return found
}

// closest returns the targets of the few symbols that are most like the whole query.
func (q query) closest(symbols []match) (targets []string) {
	distances := map[match]int{}
	for _, m := range symbols {
		name := m.declared().Name
		if strings.Contains(q.name, ".") {
			name = m.outline.Qualified(m.symbol)
		}
		distances[m] = text.Distance(q.name, name, 30)
	}
	slices.SortStableFunc(symbols, func(a, b match) int { return distances[a] - distances[b] })
	for _, m := range symbols[:min(len(symbols), maxNear)] {
		targets = append(targets, m.String())
	}
	return targets
}
