package tools

import (
	"context"
	"strings"

	"tenon/internal/overview"
)

type mapHead struct {
	Path      string `json:"path"`
	FileCount int    `json:"file_count"`
	// Files are the first of the DirectFiles that stand directly in Path.
	Files       []string `json:"files"`
	DirectFiles int      `json:"direct_files"`
}

func (s *surveying) codeMap(ctx context.Context) (*Reply, error) {
	ranking, err := overview.Rank(ctx, s.snapshot)
	if err != nil {
		return nil, err
	}
	m, err := ranking.Map(ctx, s.Path, s.Focus)
	if err != nil {
		return nil, err
	}
	for _, entry := range m.Unmatched {
		s.Limit("nothing matches the focus %q", entry)
	}
	folders, files := ranking.Skeleton(s.Path)
	named := min(len(files), max(10, s.budget/200))
	head := mapHead{s.Path, len(s.snapshot.Under(s.Path)), append([]string{}, files[:named]...), len(files)}
	subfolders := min(12, 60/max(len(folders), 1)) // many folders leave no room for theirs
	return &Reply{
		Data: head,
		Text: func(w *Writer) {
			w.Line("%s: %s, %s", head.Path, Count(head.FileCount, "file"), Count(len(m.Symbols), "symbol"))
			if len(files) > 0 && s.snapshot.File(s.Path) == nil {
				w.Line("files: %s", brief(files, named))
			}
		},
		Sections: []Section{
			LazyList("folders", len(folders), func(i int) (mappedFolder, error) {
				f := mappedFolder{folders[i], len(folders[i].Folders)}
				f.Folders = firstOf(f.Folders, subfolders)
				return f, nil
			}, writeFolder),
			LazyList("symbols", len(m.Symbols), func(i int) (declared, error) { return s.declared(m.Symbols[i], 120) }, func(w *Writer, d declared) {
				w.Group(d.File + bracketed(d.Role))
				w.Line("%d %s", d.Line, d.headline())
			}).OrElse("no symbols: nothing here is parsed code that declares any"),
		},
	}, nil
}

type mappedFolder struct {
	overview.Folder
	FolderCount int `json:"folder_count,omitempty"`
}

func writeFolder(w *Writer, f mappedFolder) {
	inside := strings.Join(f.Folders, " ")
	if len(f.Folders) < f.FolderCount {
		inside += " …"
	}
	if len(f.Folders) > 0 {
		w.Line("%s/ %s: %s", f.Path, Count(f.Files, "file"), inside)
	} else {
		w.Line("%s/ %s", f.Path, Count(f.Files, "file"))
	}
}
