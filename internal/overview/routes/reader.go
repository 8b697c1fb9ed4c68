package routes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/graph"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/resolve"
	"tenon/internal/syntax"
)

// findings is what some files say of routes.
type findings struct {
	flow flow
	// calls are those whose arguments may reach a function of the workspace.
	calls       []*invocation
	mounts      []mount
	controllers []*controller
	// rooted lists the frameworks for which a setting says what is served.
	rooted   []*framework
	declared []declaredRoute
	requests []request
}

// declaredRoute is a route whose path still lacks its prefix.
type declaredRoute struct {
	Route
	framework *framework
	// on is its router, unless it is a method of the type owner.
	on    value
	owner spot
	// unless is what it includes. It stands in for that where no routes are found there.
	unless value
}

// reader goes through one file.
type reader struct {
	findings
	source
	ctx      context.Context
	graph    *graph.Graph
	resolver lang.Resolver
	trees    *trees
	file     *index.File
	// frameworks are those that the workspace uses in this language, and direct those that the file imports.
	frameworks, direct []*framework
	// imported gives the files behind each import specifier.
	imported map[string][]string
	// assigned has each variable's assignments so far.
	assigned map[spot][]assigned
}

func (r *reader) read() {
	for id := range r.unit.Exprs {
		if e := &r.unit.Exprs[id]; e.IsUse() {
			r.uses[e.At] = r.unit.Site(facts.ExprID(id))
		}
	}
	annotated := slices.ContainsFunc(r.frameworks, func(f *framework) bool { return f.shapes["RequestMapping"].form == annotates })
	routed := len(r.frameworks) > 0 && !annotated
	var functions []syntax.Node
	r.tree.Root().Walk(func(n syntax.Node) bool {
		if annotated {
			r.noteController(n)
		} else if routed {
			r.noteFlow(n)
		}
		if routed && isFunction(n) {
			functions = append(functions, n)
		}
		for _, f := range r.frameworks {
			if f.rootSetting != "" {
				r.noteRoot(f, n)
			}
		}
		if c, ok := asCall(n); ok && !r.serves(c) {
			if r.noteRequest(c); routed {
				r.noteCall(c)
			}
		}
		return true
	})
	for _, n := range functions {
		r.noteEnd(n)
	}
}

// declaration returns what a name in the workspace is bound to, if that is certain.
func (r *reader) declaration(name syntax.Node) lang.Symbol {
	if site, ok := r.uses[name.Start()]; ok && name.Exists() {
		if m := r.resolver.Eval(site); m.Sure && len(m.Symbols) > 0 && !m.Symbols[0].Unit.Prelude {
			return m.Symbols[0]
		}
	}
	return lang.Symbol{}
}

// isDeclared reports whether a name is the workspace's own or the language's.
func (r *reader) isDeclared(name syntax.Node) bool {
	m := r.resolver.Eval(r.uses[name.Start()])
	return m.Sure && len(m.Symbols) > 0
}

// origin returns the path of the outside name from which an expression derives, or "".
func (r *reader) origin(site lang.Site, hops int) string {
	for ; site.ID != 0 && hops > 0; site = site.X() {
		m := r.resolver.Eval(site)
		t := m.Type
		for t.Is(lang.Static) || t.Is(lang.Builtin) && len(t.Args) == 1 {
			t = t.Arg(0)
		}
		if t.Is(lang.Outside) && t.Name != "" && t.Name[0] != '.' {
			return t.Name
		}
		if site.Op() == facts.OpModule && !m.Found() {
			return site.Name() // a library that no manifest declares
		}
		s := m.Via
		if len(m.Symbols) > 0 {
			s = m.Symbols[0]
		}
		if s.Exists() {
			return cmp.Or(r.origin(s.Unit.Site(s.Decl().Type), hops-1), r.origin(s.Unit.Site(s.Decl().Value), hops-1))
		}
	}
	return ""
}

const maxHops = 8

func (r *reader) originOf(name syntax.Node) string {
	if !name.Exists() {
		return ""
	}
	return r.origin(r.uses[name.Start()], maxHops)
}

// serves records what a call says of the routes that are served, and reports whether it said any.
func (r *reader) serves(c call) bool {
	for _, f := range r.frameworks {
		shape, known := f.shapes[c.name.Text()]
		if !known || r.isDeclared(c.name) {
			continue
		}
		origin, certainty := r.originOf(c.name), resolve.Certain
		byWildcard := !c.receiver.Exists() && (origin == "" || origin == c.name.Text()) && slices.Contains(r.direct, f)
		switch {
		case f.owns(origin), byWildcard && (shape.form == annotates || shape.form == lists || shape.form == makes):
		case origin == "" && r.looksServed(f, c, shape):
			certainty = resolve.Possible
		default:
			continue
		}
		fits := false
		for _, inRow := range r.unrolled(c) {
			fits = r.apply(f, inRow, shape, certainty) || fits
		}
		if fits {
			return true
		}
	}
	return false
}

// looksServed judges a call on a receiver of unknown origin by its form alone.
func (r *reader) looksServed(f *framework, c call, shape shape) bool {
	if !c.receiver.Exists() || len(r.direct) > 0 && !slices.Contains(r.direct, f) && slices.ContainsFunc(r.direct, func(other *framework) bool { return other.shapes[c.name.Text()] == shape }) {
		return false
	}
	if shape.form == mounts {
		return true // harmless unless what it mounts has routes
	}
	if shape.form == makes || shape.form == serves {
		return false
	}
	if shape.form == registers && followsPath(f, c) {
		return true
	}
	path := r.pathOf(c.arg(0))
	if _, rest, ok := strings.Cut(path, " "); ok {
		path = rest
	}
	handler := c.arg(len(c.args) - 1)
	return strings.HasPrefix(path, "/") && (shape.form != registers || isFunctionLiteral(handler) || r.isFunction(lastName(handler)))
}

func (r *reader) isFunction(name syntax.Node) bool {
	return r.declaration(name).Exists() && r.resolver.Eval(r.uses[name.Start()]).Type.Is(lang.Func)
}

// owner returns the framework that the path of a name lies in, or nil.
func (r *reader) owner(origin string) *framework {
	if at := slices.IndexFunc(r.frameworks, func(f *framework) bool { return f.owns(origin) }); at >= 0 {
		return r.frameworks[at]
	}
	return nil
}

func (r *reader) site(n syntax.Node, certainty resolve.Certainty) graph.Site {
	return graph.Site{From: graph.Node{File: r.file, Symbol: r.unit.Around(n.Start())}, Offset: n.Start(), Certainty: certainty}
}
