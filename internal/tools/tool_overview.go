package tools

import (
	"cmp"
	"context"
	"strings"

	"tenon/internal/failure"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/overview"
	"tenon/internal/target"
)

var overviewTool = define(Tool{
	Name: "overview", Profile: ProfileRead, Effect: Reads,
	Summary: "Start here in unknown code. map: folders and the top-ranked signatures.",
	Help:    "- `map`: everything directly in `path`, then its symbols, ranked over the reference graph.",
	Args: []Arg{
		{Name: "view", Positional: true, Default: "map", Enum: []string{"map"}, Help: "What to describe"},
		{Name: "path", Positional: true, Path: true, Aliases: []string{"target", "dir", "file"}, Help: "The folder or file to describe (default: the root)"},
		{Name: "focus", Type: Strings, Brief: "targets or words", Help: "For map: targets or words; what they name comes first, then what is tied to it"},
	},
	Examples: []string{"overview", "overview map internal/db --focus Client.Close"},
}, runOverview)

type overviewArgs struct {
	View  string   `json:"view"`
	Path  string   `json:"path"`
	Focus []string `json:"focus"`
}

// surveying is one call of overview. Its Path is root-relative.
type surveying struct {
	*describer
	overviewArgs
}

func runOverview(ctx context.Context, c *Call, args overviewArgs) (*Reply, error) {
	snapshot, err := c.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	place, err := target.Locate(ctx, snapshot, cmp.Or(args.Path, "."))
	if err != nil {
		return nil, err
	}
	if place.Kind != target.Folder && place.Kind != target.File {
		return nil, invalid("path must be a folder or a file, such as %s", place.Path)
	}
	if args.Path = place.Path; args.Path != "." && len(snapshot.Under(args.Path)) == 0 {
		return nil, failure.New(failure.NotParsed, "%s holds no indexed file; admin's coverage lists what is left out", args.Path)
	}
	s := &surveying{c.describing(snapshot), args}
	c.warnOfGaps(snapshot)
	return s.codeMap(ctx)
}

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

// declared is a symbol with its signature.
type declared struct {
	describedNode
	Signature string `json:"signature"`
	// Role is that of its file, unless that is source.
	Role string `json:"role,omitempty"`
}

func (s *surveying) declared(n graph.Node, longest int) (d declared, err error) {
	if d.describedNode, err = s.node(n); err != nil {
		return d, err
	}
	outline, err := s.snapshot.Outline(n.File)
	if err != nil {
		return d, err
	}
	if d.Signature = Clip(s.Mask(outline.Symbols[n.Symbol].Signature), longest); n.File.Role != index.Source {
		d.Role = n.File.Role.String()
	}
	return d, nil
}

// headline is the signature, after the selector where it does not give that away.
func (d declared) headline() string {
	selector := strings.TrimPrefix(d.Target, d.File+"#")
	start, _, _ := strings.Cut(d.Signature, d.Name+"(")
	if owner, isMember := strings.CutSuffix(selector, "."+d.Name); selector == d.Name && strings.Contains(d.Signature, d.Name) || isMember && start != d.Signature && strings.Contains(start, owner+") ") {
		return d.Signature
	}
	return "#" + selector + " " + d.Signature
}
