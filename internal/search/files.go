package search

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"tenon/internal/failure"
	"tenon/internal/index"
)

// FileQuery asks for files by name.
type FileQuery struct {
	// Query is a glob, or part of a path in any letter case. If it is empty, the folder in Scope is listed.
	Query string
	// Regex makes Query a regular expression over the root-relative path.
	Regex bool
	Scope Scope
}

// FileEntry is a file or, in a listing, a folder.
type FileEntry struct {
	Path string
	// File is nil for a folder.
	File *index.File
	// Files counts the indexed files beneath a folder.
	Files int
}

// FileResults are the matches of a FileQuery, best first.
type FileResults struct {
	Entries []FileEntry
	// Skipped are the matching paths that are not indexed.
	Skipped []index.Skip
	// Near holds similar paths if nothing matched.
	Near []string
}

// Files finds files by name.
func Files(s *index.Snapshot, q FileQuery) (*FileResults, error) {
	if err := checkLength(q.Query); err != nil {
		return nil, err
	}
	sel, err := q.Scope.apply(s)
	if err != nil {
		return nil, err
	}
	listing := q.Query == "" && (sel.folder != "" || q.Scope.Path == "" || q.Scope.Path == ".")
	rank, err := pathRanker(q, sel.folder, listing)
	if err != nil {
		return nil, err
	}
	results := &FileResults{}
	for _, skip := range s.Skipped() {
		if q.Scope.Language == "" && sel.admits(skip.Path) && rank(skip.Path) >= 0 {
			results.Skipped = append(results.Skipped, skip)
		}
	}
	if listing {
		results.Entries = list(sel)
		return results, nil
	}
	type ranked struct {
		file *index.File
		rank int
	}
	var matches []ranked
	for _, f := range sel.files {
		if r := rank(f.Path); r >= 0 {
			matches = append(matches, ranked{f, r})
		}
	}
	plain := q.Query != "" && !q.Regex && !isGlob(q.Query)
	if plain {
		slices.SortStableFunc(matches, func(a, b ranked) int { return cmp.Or(a.rank-b.rank, cmp.Compare(a.file.Role, b.file.Role)) })
	}
	for _, match := range matches {
		results.Entries = append(results.Entries, FileEntry{Path: match.file.Path, File: match.file})
	}
	if plain && len(matches) == 0 {
		results.Near = nearPaths(sel.files, q.Query)
	}
	return results, nil
}

// pathRanker returns a function that gives -1 for a path that does not match, and the lowest ranks to the best.
func pathRanker(q FileQuery, folder string, listing bool) (func(file string) int, error) {
	rankOf := func(matches bool) int {
		if matches {
			return 0
		}
		return -1
	}
	switch {
	case listing:
		return func(file string) int { return rankOf(path.Dir(file) == cmp.Or(folder, ".")) }, nil
	case q.Regex:
		expression, err := compile(q.Query)
		return func(file string) int { return rankOf(expression.MatchString(file)) }, err
	case isGlob(q.Query):
		g, err := newGlob(q.Query)
		if err != nil && strings.Contains(q.Query, "*") || failure.Is(err, failure.TooLarge) {
			return nil, err
		}
		// A name such as [id].tsx is more often meant as it stands.
		return func(file string) int {
			return rankOf(strings.Contains(file, q.Query) || err == nil && (g.matches(file) || g.matches(strings.TrimPrefix(file, folder+"/"))))
		}, nil
	}
	// Names from macOS often have their accents decomposed.
	wanted := norm.NFC.String(strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(q.Query, `\`, "/"), "./")))
	return func(file string) int {
		file = norm.NFC.String(strings.ToLower(file))
		if !strings.Contains(file, wanted) {
			return -1
		}
		name := path.Base(file)
		return slices.Index([]bool{
			file == wanted,
			strings.HasSuffix(file, "/"+wanted) || strings.TrimSuffix(name, path.Ext(name)) == wanted,
			strings.HasPrefix(name, wanted),
			strings.Contains(name, wanted),
			true,
		}, true)
	}, nil
}

// list returns what is directly in the selected folder: folders, then files.
func list(sel selection) []FileEntry {
	start := 0
	if sel.folder != "" {
		start = len(sel.folder) + 1
	}
	var folders, files []FileEntry
	for _, f := range sel.files {
		slash := strings.IndexByte(f.Path[start:], '/')
		if slash < 0 {
			files = append(files, FileEntry{Path: f.Path, File: f})
			continue
		}
		if folder := f.Path[:start+slash]; len(folders) == 0 || folders[len(folders)-1].Path != folder {
			folders = append(folders, FileEntry{Path: folder})
		}
		folders[len(folders)-1].Files++
	}
	return append(folders, files...)
}
