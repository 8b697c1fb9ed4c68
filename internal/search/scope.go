// Package search finds symbols, text and files in a snapshot.
package search

import (
	"context"
	"fmt"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/sync/errgroup"

	"tenon/internal/config"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/index/scan"
	"tenon/internal/languages"
	"tenon/internal/text"
)

// Scope narrows a search to some files. Its zero value is all of them.
type Scope struct {
	// Path is a root-relative file or folder, or a glob.
	Path string
	// Exclude lists files, folders and globs to leave out.
	Exclude []string
	// Language is a language's name.
	Language string
}

// selection is a Scope applied to a snapshot.
type selection struct {
	files []*index.File
	// folder is the folder that Path names, or "".
	folder string
	// admits applies Path and Exclude to a path that is not indexed.
	admits func(path string) bool
}

func (scope Scope) apply(s *index.Snapshot) (selection, error) {
	if scope.Language != "" && languages.Named(scope.Language) == nil {
		var names []string
		for _, language := range languages.Known() {
			names = append(names, language.Name)
		}
		return selection{}, failure.New(failure.InvalidInput, "unknown language %q; use %s, or a glob in path", scope.Language, strings.Join(names, ", "))
	}
	var excluded []glob
	for _, pattern := range scope.Exclude {
		g, err := newGlob(pattern)
		if err != nil {
			return selection{}, err
		}
		excluded = append(excluded, g)
	}
	sel := selection{files: s.Under(scope.Path)}
	inside, narrow := func(string) bool { return true }, len(excluded) > 0 || scope.Language != ""
	switch {
	case scope.Path == "" || scope.Path == ".":
	case len(sel.files) == 0 && isGlob(scope.Path):
		g, err := newGlob(scope.Path)
		if err != nil {
			return selection{}, err
		}
		sel.files, inside, narrow = s.Files(), g.covers, true
	default:
		if len(sel.files) == 0 {
			if err := explainAbsence(s, scope.Path); err != nil {
				return selection{}, err
			}
		}
		if s.File(scope.Path) == nil {
			sel.folder = scope.Path
		}
		prefix := scope.Path + "/"
		inside = func(file string) bool { return file == scope.Path || strings.HasPrefix(file, prefix) }
	}
	sel.admits = func(file string) bool {
		return inside(file) && !slices.ContainsFunc(excluded, func(g glob) bool { return g.covers(file) })
	}
	if narrow {
		sel.files = slices.DeleteFunc(slices.Clone(sel.files), func(f *index.File) bool {
			return scope.Language != "" && f.Language != scope.Language || !sel.admits(f.Path)
		})
	}
	return sel, nil
}

// ExcludesAll reports whether a snapshot has files, and a valid scope takes none of them.
func (scope Scope) ExcludesAll(s *index.Snapshot) bool {
	sel, err := scope.apply(s)
	return err == nil && len(sel.files) == 0 && len(s.Files()) > 0
}

// explainAbsence says why a path holds no indexed file. A folder that simply has none is no error.
func explainAbsence(s *index.Snapshot, name string) error {
	_, err := s.Root().Stat(name)
	if failure.Is(err, failure.NotFound) {
		near := nearPaths(s.Files(), name)
		if len(near) == 0 {
			return failure.New(failure.NotFound, "there is no %s", name)
		}
		return failure.New(failure.NotFound, "there is no %s", name).With("near", near)
	}
	skip, skipped := s.WhySkipped(name)
	if err != nil || !skipped {
		return err
	}
	advice := ""
	if skip.Reason == scan.Ignored && !scan.HiddenByOwnRule(skip.Detail) {
		advice = fmt.Sprintf(". To index it, add it to include under [index] in %s", config.ProjectFile)
	}
	return failure.New(failure.NotParsed, "%s is not indexed: %s%s", skip.Path, skip.Detail, advice)
}

// nearPaths returns the files and folders whose last element name's may be a slip for.
func nearPaths(files []*index.File, name string) (near []string) {
	byBase := map[string][]string{}
	for _, f := range files {
		for at := f.Path; at != "."; at = path.Dir(at) {
			base := path.Base(at)
			if known := byBase[base]; len(known) < maxNear && !slices.Contains(known, at) {
				byBase[base] = append(known, at)
			}
		}
	}
	for _, base := range text.Nearest(path.Base(name), maps.Keys(byBase), maxNear) {
		near = append(near, byBase[base]...)
	}
	return near[:min(len(near), maxNear)]
}

const maxNear = 5

// glob matches paths at any depth, unless it starts with "/" or "./".
type glob struct {
	pattern string
	// byName is set if the pattern has no slash, and so is about one element.
	byName bool
}

func isGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?[{") }

func newGlob(pattern string) (glob, error) {
	if !doublestar.ValidatePattern(pattern) {
		return glob{}, failure.New(failure.InvalidInput, "%q is not a valid glob", pattern)
	}
	// Matching backtracks, so its cost grows with the power of these.
	if strings.Count(pattern, "{") > 6 || strings.Count(pattern, "**") > 6 {
		return glob{}, failure.New(failure.TooLarge, "a glob may hold at most six {} and six **")
	}
	pattern = strings.TrimSuffix(pattern, "/")
	if anchored, ok := strings.CutPrefix(strings.TrimPrefix(pattern, "."), "/"); ok {
		return glob{pattern: anchored}, nil
	}
	if !strings.Contains(pattern, "/") {
		return glob{pattern: pattern, byName: true}, nil
	}
	return glob{pattern: "**/" + strings.TrimPrefix(pattern, "**/")}, nil
}

func (g glob) matches(file string) bool {
	if g.byName {
		file = file[strings.LastIndexByte(file, '/')+1:]
	}
	return doublestar.MatchUnvalidated(g.pattern, file)
}

// covers reports whether the glob matches a file or a folder above it.
func (g glob) covers(file string) bool {
	for end := len(file); end > 0; end = strings.LastIndexByte(file[:end], '/') {
		if g.matches(file[:end]) {
			return true
		}
	}
	return false
}

// eachInParallel calls a visitor for 0 to n-1. Each goroutine gets its own from newVisitor, and so can keep buffers.
func eachInParallel(ctx context.Context, n int, newVisitor func() func(i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(runtime.GOMAXPROCS(0), 8, n) {
		group.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = failure.New(failure.Internal, "a search failed because of a bug in Tenon: %v", cause)
				}
			}()
			visit := newVisitor()
			for i := int(next.Add(1) - 1); i < n && err == nil; i = int(next.Add(1) - 1) {
				if err = ctx.Err(); err == nil {
					err = visit(i)
				}
			}
			return err
		})
	}
	return group.Wait()
}
