package routes

import (
	"cmp"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/resolve"
	"tenon/internal/syntax"
)

// apply reads a call as one of a framework's shapes, and reports whether it fits.
func (r *reader) apply(f *framework, c call, shape shape, certainty resolve.Certainty) bool {
	itself, receiver := value{r.spotOf(c.Node)}, r.receiverOf(f, c)
	route := declaredRoute{Route: Route{Framework: f.name, Method: shape.method, Site: r.site(c.name, certainty), subtree: f.subtrees}, framework: f, on: receiver}
	last := c.arg(len(c.args) - 1)
	switch shape.form {
	case registers:
		if !r.register(f, c, route) {
			return false
		}
	case namesMethod:
		r.addEach(r.handled(route, last), c.arg(1), c.arg(0))
	case dispatches:
		r.dispatch(route, c)
	case lists:
		route.on = itself
		r.make(f, c, either, "")
		r.list(route, c)
	case decorates:
		if c.Parent().Kind() != "decorator" {
			return false
		}
		route.Handler = route.Site.From
		r.addEach(route, c.arg(0, "path", "rule"), c.arg(-1, "methods"))
	case annotates:
		r.annotate(route, c)
	case groups, starts, wraps:
		r.make(f, c, part, "")
		r.group(mount{framework: f, child: itself, parent: receiver}, c, shape)
	case mounts:
		r.mountAll(mount{framework: f, parent: receiver}, c)
	case strips:
		r.make(f, c, application, "")
		r.mountAll(mount{framework: f, parent: itself}, c)
	case localizes:
		r.make(f, c, either, "")
		r.mounts = append(r.mounts, mount{framework: f, child: r.valueOfAll(c.args), parent: itself, prefix: computed})
	case serves:
		r.mounts = append(r.mounts, mount{framework: f, child: r.valueOfAll(c.args)})
	case makes:
		r.make(f, c, shape.standing, r.pathOf(c.arg(-1, f.prefixKey)))
	}
	if known := r.flow.at(itself[0]); known.made == nil {
		known.from = receiver // for the next link of a chain
	}
	return true
}

// receiverOf returns the router that a call is made on: none for a library's own function, such as http.Handle.
func (r *reader) receiverOf(f *framework, c call) value {
	if !c.receiver.Exists() || r.originOf(c.name) == f.library+"."+c.name.Text() && !holdsValue(r.declaration(lastName(c.receiver))) {
		return nil
	}
	if v := r.valueOf(c.receiver); v != nil {
		return v
	}
	return value{r.spotOf(c.receiver)} // nothing is known of it
}

func (r *reader) valueOfAll(nodes []syntax.Node) (v value) {
	for _, n := range nodes {
		v = append(v, r.valueOf(n)...)
	}
	return v
}

func (r *reader) make(f *framework, c call, standing standing, prefix string) {
	if standing == either && functionAround(c.Node).Child("name").Is("main") {
		standing = application
	}
	r.flow.at(r.spotOf(c.Node)).made = &made{f, standing, prefix}
}

// group mounts the router that a call makes, and hands it to the function that the call may be given.
func (r *reader) group(m mount, c call, shape shape) {
	paths := []syntax.Node{{}}
	if shape.form != wraps {
		paths = items(c.arg(0))
	}
	for _, path := range paths {
		m.prefix = r.pathOf(path)
		r.mounts = append(r.mounts, m)
	}
	if shape.callsBack {
		r.calls = append(r.calls, &invocation{callee: r.valueOf(c.arg(len(c.args) - 1)), args: []value{m.child}})
	}
}

// mountAll mounts each argument of a call but its prefix.
func (r *reader) mountAll(m mount, c call) {
	prefixes, children := c.arg(-1, m.framework.prefixKey, "path"), c.args
	if len(c.args) > 0 && r.isPrefix(m.framework, c) {
		prefixes, children = c.arg(0), c.args[1:]
	}
	m.child = r.valueOfAll(append(slices.Clip(children), c.arg(-1, "blueprint", "router", "app")))
	m.overrides = m.framework.mountOverrides && prefixes.Exists()
	for _, prefix := range items(prefixes) {
		m.prefix = r.pathOf(prefix)
		r.mounts = append(r.mounts, m)
	}
}

// isPrefix tells a mount's first argument from middleware or a router.
func (r *reader) isPrefix(f *framework, c call) bool {
	first := items(c.arg(0))[0]
	if r.pathOf(first) != computed {
		return true
	}
	if !f.mountsMiddleware || len(c.args) == 1 {
		return len(c.args) > 1
	}
	_, isCall := asCall(first)
	name := lastName(first)
	return !isCall && !isFunctionLiteral(first) && !r.isFunction(name) && r.owner(r.originOf(name)) == nil
}

func (r *reader) register(f *framework, c call, route declaredRoute) bool {
	path, handler := c.arg(0, "rule", "path"), c.arg(-1, "view_func", "endpoint")
	if _, isText := literal(handler); isText || !handler.Exists() {
		handler = c.arg(len(c.args) - 1)
	}
	if followsPath(f, c) {
		path = syntax.Node{}
	}
	if _, isText := literal(handler); isText || !handler.Exists() || handler == path {
		return false
	}
	if f.subtrees {
		r.mounts = append(r.mounts, mount{framework: f, child: r.valueOf(handler), parent: route.on})
	}
	route = r.handled(route, handler)
	if view, ok := asCall(handler); ok && view.name.Is("as_view") && !c.arg(-1, "methods").Exists() {
		for _, route.Method = range r.methodsOfView(r.declaration(lastName(view.receiver))) {
			r.add(route, path)
		}
	} else {
		r.addEach(route, path, c.arg(-1, "methods"))
	}
	return true
}

// methodsOfView returns the HTTP methods that a class has functions for.
func (r *reader) methodsOfView(class lang.Symbol) (all []string) {
	if class.Kind().IsType() {
		for _, method := range methods {
			if r.resolver.Inherited(lang.NamedType(class), strings.ToLower(method), facts.Values).Found() {
				all = append(all, method)
			}
		}
	}
	if all == nil {
		return []string{computed}
	}
	return all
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

func (r *reader) dispatch(route declaredRoute, c call) {
	before := len(r.declared)
	for link, ok := asCall(c.arg(1)); ok; link, ok = asCall(link.receiver) {
		switch route.Method = methodOf(link.name); {
		case link.name.Is("any"):
			route.Method = anyMethod
		case link.name.Is("on"):
			route.Method = methodOf(link.arg(0))
		}
		if route.Method != "" {
			r.add(r.handled(route, link.arg(len(link.args)-1)), c.arg(0))
		}
	}
	if route.Method = computed; len(r.declared) == before {
		r.add(r.handled(route, c.arg(1)), c.arg(0))
	}
}

func (r *reader) list(route declaredRoute, c call) {
	route.Path = r.pathOf(c.arg(0, "route"))
	if !c.name.Is("path") {
		route.Path = strings.TrimSuffix(strings.TrimPrefix(route.Path, "^"), "$")
	}
	view := c.arg(1, "view")
	if include, ok := asCall(view); ok && include.name.Is("include") {
		included := include.arg(0)
		if included.Kind() == "tuple" {
			included = included.Part(0)
		}
		route.unless = r.patternsOf(included)
		r.mounts = append(r.mounts, mount{framework: route.framework, child: route.unless, parent: route.on, prefix: route.Path})
		route.Path += computed
	}
	r.declared = append(r.declared, r.handled(route, view))
}

// patternsOf returns the value of a list of routes, or of a module that has one.
func (r *reader) patternsOf(n syntax.Node) value {
	module := r.pathOf(n)
	if site, ok := r.use(lastName(n)); ok && r.resolver.Eval(site).Type.Is(lang.Module) {
		module = strings.TrimSuffix(r.resolver.Eval(site).Type.Name, ".py")
	}
	if module == computed {
		return r.valueOf(n)
	}
	if file := r.moduleFile(module); file != "" {
		return value{exportOf(file)}
	}
	r.flow.at(r.spotOf(n)).foreign = !strings.Contains(module, computed)
	return value{r.spotOf(n)}
}

// noteRoot records a setting that names the module whose routes are served.
func (r *reader) noteRoot(f *framework, n syntax.Node) {
	if n.Kind() == "assignment" && n.Child("left").Is(f.rootSetting) {
		r.rooted = append(r.rooted, f)
		r.mounts = append(r.mounts, mount{framework: f, child: r.patternsOf(n.Child("right"))})
	}
}

// moduleFile returns the file that a dotted name stands for, or "": the nearest, and of those the one with the shortest path.
func (r *reader) moduleFile(dotted string) (found string) {
	end := "/" + strings.ReplaceAll(dotted, ".", "/")
	shared := func(file string) (n int) {
		for own := r.unit.Path; n < min(len(own), len(file)) && own[n] == file[n]; {
			n++
		}
		return strings.Count(file[:n], "/")
	}
	best := 0
	for _, file := range r.resolver.Paths() {
		for _, suffix := range [...]string{".py", "/__init__.py"} {
			top, ok := strings.CutSuffix("/"+file, end+suffix)
			// A folder above the module that does not also hold this file is an unlikely start of imports.
			if score := 2*shared(top[min(1, len(top)):]+"/") - strings.Count(top, "/"); ok && (found == "" || score > best) {
				found, best = file, score
			}
		}
	}
	return found
}

// handled gives a route the handler that an expression names.
func (r *reader) handled(route declaredRoute, handler syntax.Node) declaredRoute {
	if all := items(handler); handler.Kind() == "array" {
		handler = cmp.Or(all[len(all)-1], handler)
	}
	name := lastName(handler)
	switch c, isCall := asCall(handler); {
	case handler.Kind() == "generic_function":
		name = lastName(handler.Part(0))
	case isCall && (c.name.Is("as_view") || c.name.Is("bind")):
		name = lastName(c.receiver)
	case isCall && c.name.Is("HandlerFunc"):
		name = lastName(c.arg(0))
	case isFunctionLiteral(handler):
		return route
	}
	if s := r.declaration(name); s.Exists() && s.Listed() != nil && !s.Has(facts.Local) {
		route.Handler = r.graph.NodeOf(s)
	} else {
		route.Written = handler.Text()
	}
	return route
}

// addEach adds a route for each of the methods that an argument lists, if there is one.
func (r *reader) addEach(route declaredRoute, path, listed syntax.Node) {
	if !listed.Exists() {
		r.add(route, path)
		return
	}
	for _, method := range items(listed) {
		route.Method = cmp.Or(methodOf(method), computed)
		r.add(route, path)
	}
}

// add adds a route for each path that an argument gives.
func (r *reader) add(route declaredRoute, paths syntax.Node) {
	for _, path := range items(paths) {
		route.Path = r.pathOf(path)
		if method, rest, ok := strings.Cut(route.Path, " "); ok && (slices.Contains(methods, method) || method == computed) {
			route.Method, route.Path = method, strings.TrimSpace(rest)
		}
		r.declared = append(r.declared, route)
	}
}
