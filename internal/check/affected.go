package check

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tenon/internal/git"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/lazy"
	"tenon/internal/project"
	"tenon/internal/workspace"
)

// Selection gathers changes, and then works out which tests they can break.
//
// A change inside a Go function selects the tests that reach it. Any other change
// to code selects the tests that import its file, directly or not. Whatever the
// graph cannot see selects its whole project.
type Selection struct {
	graph    *graph.Graph
	projects []*project.Project
	// functions, files and folders are the changes, at each of those three widths.
	functions []graph.Node
	files     []*index.File
	folders   []string
	// changed holds the paths of the changed files that still exist.
	changed []string
	// reasons say why the selection was widened.
	reasons []string
}

// NewSelection starts a selection in a snapshot.
func NewSelection(s *index.Snapshot) *Selection {
	var paths []string
	for _, f := range s.Files() {
		paths = append(paths, f.Path)
	}
	return &Selection{graph: graph.New(s), projects: project.Detect(s.Root(), paths)}
}

// AddWorkingChanges adds what differs from git's HEAD.
func (s *Selection) AddWorkingChanges(ctx context.Context) error {
	snapshot := s.graph.Snapshot
	former, err := graph.FormerInGit(ctx, snapshot, "HEAD")
	if err != nil {
		if ctx.Err() == nil {
			s.widen(".", "the changes are not known: "+err.Error())
		}
		return ctx.Err()
	}
	// That leaves out what the index skips, such as the images that a test compares.
	repo := git.Find(snapshot.Root().Path())
	below, err := filepath.Rel(repo.Top, snapshot.Root().Path())
	if err != nil {
		return err
	}
	differences, err := repo.Differences(ctx, "HEAD", filepath.ToSlash(below))
	for _, d := range differences {
		_, skipped := snapshot.WhySkipped(d.Path)
		if (skipped || workspace.Blocked(d.Path, false) != "" || strings.HasSuffix(d.Path, "/")) && !isMerelyTouched(snapshot.Root(), d) {
			s.AddPath(path.Clean(d.Path))
		}
	}
	if err != nil {
		return err
	}
	return s.AddChanges(ctx, former)
}

// isMerelyTouched reports whether only a file's stamp differs, as after a copy of the repository.
func isMerelyTouched(root *workspace.Root, d git.Difference) bool {
	const largest = 32 << 20
	if d.Blob == "" {
		return false
	}
	content, err := root.ReadFile(d.Path, largest)
	return err == nil && git.IsBlob(d.Blob, content)
}

// AddChanges adds the difference from the state that former brings back.
func (s *Selection) AddChanges(ctx context.Context, former []index.Change) error {
	changes, err := s.graph.Changes(ctx, former)
	if err != nil {
		return err
	}
	byFile := map[string][]graph.SymbolChange{}
	for _, change := range changes.Symbols {
		byFile[change.File.Path] = append(byFile[change.File.Path], change)
	}
	for _, change := range former {
		old, now := changes.Before.File(change.Path), s.graph.Snapshot.File(change.Path)
		switch {
		case old != nil && now != nil && old.Hash == now.Hash:
		case old != nil && now != nil && len(byFile[change.Path]) > 0 && sameOrder(old, now) && !slices.ContainsFunc(byFile[change.Path], func(c graph.SymbolChange) bool { return c.Effect != graph.Modified }):
			for _, symbol := range byFile[change.Path] {
				s.AddNode(symbol.Node)
			}
		default:
			s.AddPath(change.Path)
		}
	}
	return nil
}

// sameOrder matters since the order of declarations can give constants their values.
func sameOrder(old, now *index.File) bool {
	before, after := old.Roster(), now.Roster()
	for i := range min(before.Len(), after.Len()) {
		if before.Name(i) != after.Name(i) {
			return false
		}
	}
	return before.Len() == after.Len()
}

// AddNode adds a symbol whose code has changed.
func (s *Selection) AddNode(n graph.Node) {
	if isGo(n.File) && n.File.Status == index.Parsed && !n.IsFile() && n.File.Roster().Kind(n.Symbol).IsCallable() && !isData(n.File.Path) {
		s.functions, s.changed = append(s.functions, n), append(s.changed, n.File.Path)
	} else {
		s.AddPath(n.File.Path)
	}
}

// AddPath adds a file or folder that may have changed in any way.
func (s *Selection) AddPath(changed string) {
	files := s.graph.Snapshot.Under(changed)
	if len(files) == 0 {
		s.widen(changed, changed+" is gone or not indexed")
	}
	for _, f := range files {
		switch s.changed = append(s.changed, f.Path); {
		case f.Status == index.NoLanguage || f.Data || isData(f.Path):
			s.widen(f.Path, f.Path+" is not code")
		case f.Status != index.Parsed:
			s.widen(f.Path, f.Path+" was not parsed in full")
		case !followsImports(f):
			s.widen(f.Path, "tests in "+f.Language+" are selected by project")
		default:
			s.files = append(s.files, f)
		}
	}
}

func isGo(f *index.File) bool { return isSource(project.Go, f.Path) }

func isPython(f *index.File) bool { return isSource(project.Python, f.Path) }

func followsImports(f *index.File) bool {
	return isGo(f) || isPython(f) || isSource(project.Node, f.Path)
}

var dataFolder = lazy.Regexp(`(^|/)(testdata|fixtures|__fixtures__|__mocks__|vendor)/`)

// isData reports whether tests may use a source file without importing it.
func isData(file string) bool { return dataFolder().MatchString(file) }

// widen selects every project around a path, or with none, the whole root.
func (s *Selection) widen(file, reason string) {
	folder := "."
	if i := slices.IndexFunc(s.projects, func(p *project.Project) bool { return project.Holds(p.Dir, file) }); i >= 0 {
		folder = s.projects[i].Dir // the outermost
	}
	if !slices.Contains(s.folders, folder) {
		s.folders, s.reasons = append(s.folders, folder), append(s.reasons, reason)
	}
}

// Scope returns what to check for the changes.
func (s *Selection) Scope(ctx context.Context) (Scope, error) {
	if !s.graph.Snapshot.Complete() {
		return Scope{Summary: "everything, because indexing is under way", Parts: Everything().Parts}, nil
	}
	if len(s.functions)+len(s.files)+len(s.folders) == 0 {
		return Scope{Summary: "affected: nothing has changed"}, nil
	}
	imports, err := s.graph.Imports(ctx)
	if err != nil {
		return Scope{}, err
	}
	w := &spread{Selection: s, imports: imports, reached: map[*index.File]bool{}, tests: map[string][]string{}}
	if err := w.fromFunctions(ctx); err != nil {
		return Scope{}, err
	}
	for _, f := range s.files {
		// Code that no test seems to use is more likely loaded in a way that the graph misses.
		alone := &spread{Selection: s, imports: imports, reached: map[*index.File]bool{}}
		if len(s.files) <= 100 && !isGo(f) && !alone.from(f) {
			s.widen(f.Path, "no test imports "+f.Path)
		}
		w.from(f)
	}
	w.fromUnknowns()
	for i := 0; i < len(s.folders); i++ { // it may grow
		for _, f := range s.graph.Snapshot.Under(s.folders[i]) {
			w.from(f)
		}
	}
	return w.scope(), nil
}
