package routes

import (
	"cmp"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/resolve"
	"tenon/internal/syntax"
)

// apply reads a call as one of a framework's shapes, and reports whether it fits.
func (r *reader) apply(f *framework, c call, shape shape, certainty resolve.Certainty) bool {
	route := Route{Framework: f.name, Method: shape.method, Site: r.site(c.name, certainty), subtree: f.subtrees}
	last := c.arg(len(c.args) - 1)
	switch shape.form {
	case registers:
		return r.register(f, c, route)
	case namesMethod:
		route.Method = cmp.Or(methodOf(c.arg(0)), computed)
		r.add(r.handled(route, last), r.routerOf(f, c.receiver), c.arg(1))
	case dispatches:
		r.dispatch(route, r.routerOf(f, c.receiver), c)
	case lists:
		r.list(route, c)
	case decorates:
		if c.Parent().Kind() != "decorator" {
			return false
		}
		route.Handler = route.Site.From
		r.addEach(route, r.routerOf(f, c.receiver), c.arg(0, "path", "rule"), c.arg(-1, "methods"))
	case annotates:
		r.annotate(route, c)
	case groups, starts:
		way := mount{parent: r.routerOf(f, c.receiver)}
		if !isFunctionLiteral(c.arg(0)) {
			way.prefix = pathOf(c.arg(0))
		}
		if r.mount(r.routerOf(f, c.Node), way); isFunctionLiteral(last) {
			r.mount(router{r.unit.Path, int(last.Child("parameters").Part(0).Start())}, way)
		}
	case wraps:
		r.mount(r.routerOf(f, c.Node), mount{parent: r.routerOf(f, c.receiver)})
	case mounts:
		prefix := c.arg(-1, f.prefixKey)
		if _, isText := literal(c.arg(0)); len(c.args) > 1 && (isText || !r.isHandlerLike(c.arg(0))) {
			prefix = c.arg(0)
		}
		r.mount(r.routerOf(f, last), mount{r.routerOf(f, c.receiver), pathOf(prefix), f.mountOverrides && prefix.Exists()})
	case makes:
		r.own[r.routerOf(f, c.Node)] = pathOf(c.arg(-1, f.prefixKey))
	}
	return true
}

// isHandlerLike tells middleware from a prefix.
func (r *reader) isHandlerLike(n syntax.Node) bool {
	_, isCall := asCall(n)
	return isCall || isFunctionLiteral(n) || r.isFunction(lastName(n))
}

func (r *reader) register(f *framework, c call, route Route) bool {
	path, handler := c.arg(0), c.arg(-1, "view_func", "endpoint")
	if _, isText := literal(handler); isText || !handler.Exists() {
		handler = c.arg(len(c.args) - 1)
	}
	if _, isText := literal(path); !isText && followsPath(f, c) {
		path = syntax.Node{}
	}
	if !handler.Exists() || handler == path {
		return false
	}
	r.addEach(r.handled(route, handler), r.routerOf(f, c.receiver), path, c.arg(-1, "methods"))
	return true
}

// followsPath reports whether c is a link of r.route(path).get(handler).post(handler).
func followsPath(f *framework, c call) bool {
	for link, ok := asCall(c.receiver); ok; link, ok = asCall(link.receiver) {
		if f.shapes[link.name.Text()].form == starts {
			return true
		}
	}
	return false
}

func (r *reader) dispatch(route Route, on router, c call) {
	before := len(r.declared)
	for link, ok := asCall(c.arg(1)); ok; link, ok = asCall(link.receiver) {
		if route.Method = methodOf(link.name); link.name.Is("any") {
			route.Method = anyMethod
		}
		if route.Method != "" {
			r.add(r.handled(route, link.arg(0)), on, c.arg(0))
		}
	}
	if route.Method = computed; len(r.declared) == before {
		r.add(r.handled(route, c.arg(1)), on, c.arg(0))
	}
}

func (r *reader) list(route Route, c call) {
	on := router{r.unit.Path, wholeFile}
	for n := c.Parent(); n.Exists(); n = n.Parent() {
		if outer, ok := asCall(n); ok && outer.name.Is("include") {
			on.at = int(n.Start())
			break
		}
		if name := assignee(n); name.Exists() && !name.Is("urlpatterns") {
			on = r.held(router{r.unit.Path, int(name.Start())})
		}
	}
	path := strings.TrimSuffix(strings.TrimPrefix(pathOf(c.arg(0, "route")), "^"), "$")
	view := c.arg(1, "view")
	include, ok := asCall(view)
	if !ok || !include.name.Is("include") {
		route.Path = path
		r.declared = append(r.declared, declaredRoute{r.handled(route, view), on})
		return
	}
	way, included := mount{parent: on, prefix: path}, include.arg(0)
	if included.Kind() == "tuple" {
		included = included.Part(0)
	}
	r.mount(router{r.unit.Path, int(view.Start())}, way)
	if s := r.declaration(lastName(included)); holdsValue(s) && s.Name() == "urlpatterns" {
		r.mount(router{s.Unit.Path, wholeFile}, way)
	} else if holdsValue(s) {
		r.mount(declaredRouter(s), way)
	} else if module, isText := literal(included); isText || lastName(included).Exists() {
		r.mount(router{r.moduleFile(cmp.Or(module, included.Text())), wholeFile}, way)
	}
}

// moduleFile returns the file with the shortest path that a dotted name can stand for, or "".
func (r *reader) moduleFile(dotted string) (found string) {
	end := "/" + strings.ReplaceAll(dotted, ".", "/")
	for _, file := range r.resolver.Paths() {
		if (strings.HasSuffix("/"+file, end+".py") || strings.HasSuffix("/"+file, end+"/__init__.py")) && (found == "" || len(file) < len(found)) {
			found = file
		}
	}
	return found
}

func (r *reader) annotate(route Route, c call) {
	at := route.Site.From.Symbol
	if at == facts.NoSymbol {
		return
	}
	path, s := c.arg(0, "value", "path"), &r.unit.Symbols[at]
	if s.Kind.IsType() {
		for _, prefix := range items(path) {
			r.mount(router{r.unit.Path, int(s.NameSpan.Start)}, mount{prefix: pathOf(prefix)})
		}
	} else if s.Parent != facts.NoSymbol && !declaresClient(c.Node) {
		route.Handler = route.Site.From
		r.addEach(route, router{r.unit.Path, int(r.unit.Symbols[s.Parent].NameSpan.Start)}, path, c.arg(-1, "method"))
	}
}

// declaresClient reports whether a mapping lies in a type that describes another service.
func declaresClient(n syntax.Node) bool {
	for ; n.Exists(); n = n.Parent() {
		if strings.Contains(n.ChildOfKind("modifiers").Text(), "@FeignClient") {
			return true
		}
	}
	return false
}

// handled gives a route the handler that an expression names.
func (r *reader) handled(route Route, handler syntax.Node) Route {
	name := lastName(handler)
	if c, ok := asCall(handler); ok && c.name.Is("as_view") {
		name = lastName(c.receiver)
	} else if ok && c.name.Is("HandlerFunc") {
		name = lastName(c.arg(0))
	}
	if s := r.declaration(name); s.Exists() && s.Listed() != nil && !s.Has(facts.Local) {
		route.Handler = r.graph.NodeOf(s)
	} else if !isFunctionLiteral(handler) {
		route.Written = handler.Text()
	}
	return route
}

// addEach adds a route for each of the methods that an argument lists, if there is one.
func (r *reader) addEach(route Route, on router, path, listed syntax.Node) {
	if !listed.Exists() {
		r.add(route, on, path)
		return
	}
	for _, method := range items(listed) {
		route.Method = cmp.Or(methodOf(method), computed)
		r.add(route, on, path)
	}
}

// add adds a route for each path that an argument gives.
func (r *reader) add(route Route, on router, paths syntax.Node) {
	for _, path := range items(paths) {
		route.Path = pathOf(path)
		if method, rest, ok := strings.Cut(route.Path, " "); ok && slices.Contains(methods, method) {
			route.Method, route.Path = method, strings.TrimSpace(rest)
		}
		r.declared = append(r.declared, declaredRoute{route, on})
	}
}
