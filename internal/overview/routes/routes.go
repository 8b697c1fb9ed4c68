// Package routes finds the HTTP routes that a code base serves, and the calls in it
// that ask for them.
package routes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/lazy"
	"tenon/internal/resolve"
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
		each, parsed := make([]findings, len(files)), &trees{}
		err = graph.EachUnit(ctx, s, files, func(g *graph.Graph, i int, u *lang.Unit) (err error) {
			r := &reader{findings: findings{flow: flow{}}, source: source{unit: u, uses: map[uint32]lang.Site{}}, ctx: ctx, graph: g, trees: parsed,
				file: files[i], direct: direct[files[i]], imported: map[string][]string{}, assigned: map[spot][]assigned{}}
			for _, f := range frameworks {
				if used[f] && f.speaks(r.file.Language) && r.file.Role != index.Test {
					r.frameworks = append(r.frameworks, f)
				}
			}
			err = r.readFile()
			each[i] = r.findings
			return err
		})
		return assemble(each), err
	})
}

// pathLiteral is in the files that bear on routes but import no framework.
var pathLiteral = lazy.Regexp("[\"'`}]/|://|ROOT_URLCONF|urlpatterns")

func (r *reader) readFile() (err error) {
	s := r.graph.Snapshot
	if content, err := s.Bytes(r.file, nil); err != nil || len(r.direct) == 0 && !pathLiteral().Match(content) {
		return err
	}
	if r.tree, err = s.Tree(r.ctx, r.file); err != nil {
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
		r.read()
	})
}

func assemble(each []findings) (all []Route) {
	whole := findings{flow: flow{}}
	for _, found := range each {
		whole.flow.merge(found.flow)
		whole.calls, whole.mounts = append(whole.calls, found.calls...), append(whole.mounts, found.mounts...)
		whole.controllers, whole.rooted = append(whole.controllers, found.controllers...), append(whole.rooted, found.rooted...)
		whole.declared, whole.requests = append(whole.declared, found.declared...), append(whole.requests, found.requests...)
	}
	whole.flow.passArguments(whole.calls)
	wired, types := wire(whole), newHierarchy(whole.controllers)
	for _, declared := range whole.declared {
		f, routers := declared.framework, wired.trace(declared.on, false)
		if slices.ContainsFunc(wired.trace(declared.unless, true), wired.isRouter) {
			continue
		}
		if declared.Site.Certainty != resolve.Certain && len(routers) > 0 && wired.isRouter(routers[0]) {
			f = wired.madeAt(routers[0]).framework
			declared.Framework, declared.Site.Certainty = f.name, resolve.Certain
		}
		prefixes := wired.prefixes(f, routers)
		if declared.owner != (spot{}) {
			prefixes = types.prefixes(declared.owner)
		}
		for _, prefix := range prefixes {
			if slices.Contains(prefixes, computed+prefix) {
				continue // as where a base path is optional
			}
			route := declared.Route
			if route.Path = f.join(prefix, route.Path); !strings.HasPrefix(route.Path, computed) && !route.subtree {
				route.Path = "/" + strings.TrimPrefix(route.Path, "/")
			}
			all = append(all, route)
		}
	}
	slices.SortStableFunc(all, func(x, y Route) int { return cmp.Or(cmp.Compare(x.Path, y.Path), cmp.Compare(x.Method, y.Method)) })
	link(all, whole.requests)
	return all
}
