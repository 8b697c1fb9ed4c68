// Package routes finds the HTTP routes that a code base serves, and the calls in it
// that ask for them.
package routes

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/lazy"
)

// Route is a method and path that some code serves.
type Route struct {
	Framework string
	// Method and Path hold "…" for a part that is computed. Path is in the framework's own syntax.
	Method, Path string
	// Site is where it is declared. It is possible if the receiver could not be traced to the framework.
	Site graph.Site
	// Handler has no File unless it is a symbol of the workspace. Then Written is the
	// expression that gives it, or "" for a function literal.
	Handler graph.Node
	Written string
	// Clients are the calls whose literal path and method match.
	Clients []graph.Site

	subtree bool
}

type routesKey struct{}

// Of returns the routes outside tests and vendored code, by path, once for each snapshot.
func Of(ctx context.Context, s *index.Snapshot) ([]Route, error) {
	return index.Memo(s, routesKey{}, func() ([]Route, error) {
		imports, err := graph.New(s).Imports(ctx)
		if err != nil {
			return nil, err
		}
		direct, used := map[*index.File][]*framework{}, map[*framework]bool{}
		for file, own := range imports.Of {
			for _, f := range frameworks {
				if file.Role != index.Vendored && f.speaks(file.Language) && (slices.ContainsFunc(own.Outside, f.owns) || slices.ContainsFunc(own.Unresolved, f.owns)) {
					direct[file], used[f] = append(direct[file], f), true
				}
			}
		}
		if len(used) == 0 {
			return nil, nil
		}
		files := slices.DeleteFunc(slices.Clone(s.Files()), func(f *index.File) bool { return f.Role == index.Vendored })
		each := make([]findings, len(files))
		err = graph.EachUnit(ctx, s, files, func(g *graph.Graph, i int, u *lang.Unit) (err error) {
			r := &reader{findings: findings{wiring: newWiring()}, graph: g, file: files[i], unit: u, direct: direct[files[i]],
				imported: map[string][]string{}, uses: map[uint32]lang.Site{}}
			for _, f := range frameworks {
				if used[f] && f.speaks(r.file.Language) && r.file.Role != index.Test {
					r.frameworks = append(r.frameworks, f)
				}
			}
			err = r.readFile(ctx)
			each[i] = r.findings
			return err
		})
		return assemble(each), err
	})
}

// pathLiteral is in every file that has a route or a request but imports no framework.
var pathLiteral = lazy.Regexp("[\"'`}]/|://")

func (r *reader) readFile(ctx context.Context) error {
	s := r.graph.Snapshot
	if content, err := s.Bytes(r.file, nil); err != nil || len(r.direct) == 0 && !pathLiteral().Match(content) {
		return err
	}
	tree, err := s.Tree(ctx, r.file)
	if err != nil {
		return err
	}
	imports, err := r.graph.Program().Imports(r.unit)
	if err != nil {
		return err
	}
	for _, imported := range imports {
		r.imported[imported.Specifier] = imported.Files
	}
	return r.graph.Program().Ask(r.unit, func(resolver lang.Resolver) {
		r.resolver = resolver
		r.read(tree)
	})
}

func assemble(each []findings) (all []Route) {
	wired := newWiring()
	var requests []request
	for _, found := range each {
		for child, ways := range found.mounts {
			wired.mounts[child] = append(wired.mounts[child], ways...)
		}
		maps.Copy(wired.own, found.own)
		maps.Copy(wired.holders, found.holders)
		requests = append(requests, found.requests...)
	}
	for _, found := range each {
		for _, declared := range found.declared {
			for _, prefix := range wired.prefixes(declared.router, nil) {
				route := declared.Route
				if route.Path = join(prefix, route.Path); !strings.HasPrefix(route.Path, computed) && !route.subtree {
					route.Path = join("/", route.Path)
				}
				all = append(all, route)
			}
		}
	}
	slices.SortStableFunc(all, func(x, y Route) int { return cmp.Or(cmp.Compare(x.Path, y.Path), cmp.Compare(x.Method, y.Method)) })
	link(all, requests)
	return all
}
