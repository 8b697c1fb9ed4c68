package routes

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// router identifies something that routes are added to by where it is declared or made:
// a variable, a parameter, a call, a function that returns one, or a whole file.
type router struct {
	file string
	at   int
}

const wholeFile = -1

func declaredRouter(s lang.Symbol) router { return router{s.Unit.Path, int(s.Decl().At)} }

// mount puts one router's routes under a prefix in another.
type mount struct {
	parent router
	prefix string
	// overrides says that the prefix stands in place of the router's own.
	overrides bool
}

// wiring is how routers hang together.
type wiring struct {
	mounts map[router][]mount
	// own holds the prefixes that routers were made with.
	own map[router]string
	// holders leads to the function or file that stands for a router which nothing mounts by name.
	holders map[router]router
}

func newWiring() wiring {
	return wiring{map[router][]mount{}, map[router]string{}, map[router]router{}}
}

const maxPrefixes = 16

// prefixes returns those under which a router's routes are served.
func (w wiring) prefixes(r router, through []router) (all []string) {
	if slices.Contains(through, r) {
		return nil
	}
	through = append(through, r)
	ways := w.mounts[r]
	if holder, ok := w.holders[r]; ok && len(ways) == 0 {
		ways = []mount{{parent: holder}}
	}
	for _, way := range ways {
		for _, outer := range w.prefixes(way.parent, through) {
			prefix := join(outer, way.prefix)
			if !way.overrides {
				prefix = join(prefix, w.own[r])
			}
			if !slices.Contains(all, prefix) {
				all = append(all, prefix)
			}
		}
		if len(all) >= maxPrefixes || len(through) > maxPrefixes {
			break
		}
	}
	if len(all) == 0 {
		return []string{w.own[r]}
	}
	return all
}

func join(prefix, path string) string {
	if prefix == "" || path == "" {
		return prefix + path
	}
	return strings.TrimSuffix(prefix, "/") + "/" + strings.TrimPrefix(path, "/")
}

// routerOf returns the router that an expression stands for.
func (r *reader) routerOf(f *framework, n syntax.Node) router {
	c, isCall := asCall(n)
	if !isCall {
		return r.namedRouter(lastName(n))
	}
	if specifier, ok := literal(c.arg(0)); ok && c.name.Is("require") {
		if files := r.imported[specifier]; len(files) > 0 {
			return router{files[0], wholeFile}
		}
	}
	if fn := r.declaration(c.name); fn.Kind().IsCallable() {
		return declaredRouter(fn)
	}
	if _, chained := asCall(c.receiver); !f.shapes[c.name.Text()].branches() && (chained || r.isVariable(c.receiver)) {
		return r.routerOf(f, c.receiver)
	}
	// It makes a router, which a chain of calls may hand on to a variable.
	outermost := n
	for outer, ok := asCall(n.Parent().Parent()); ok && outer.receiver == outermost && !f.shapes[outer.name.Text()].branches(); outer, ok = asCall(outermost.Parent().Parent()) {
		outermost = outer.Node
	}
	if name := assignee(outermost); name.Exists() {
		return r.namedRouter(name)
	}
	return r.held(router{r.unit.Path, int(n.End()) - 1})
}

func (r *reader) isVariable(n syntax.Node) bool { return holdsValue(r.declaration(lastName(n))) }

func holdsValue(s lang.Symbol) bool { return s.Kind().IsData() || s.Kind() == facts.Parameter }

func (r *reader) namedRouter(name syntax.Node) router {
	switch s := r.declaration(name); {
	case !name.Exists():
		return router{}
	case !s.Exists():
		return r.held(router{r.unit.Path, int(name.Start())})
	case s.Unit == r.unit && !s.Kind().IsCallable():
		return r.held(declaredRouter(s))
	default:
		return declaredRouter(s)
	}
}

// held notes the function around one of the file's routers, or else the file.
func (r *reader) held(inner router) router {
	holder := router{r.unit.Path, wholeFile}
	if around := r.unit.Around(uint32(inner.at)); around != facts.NoSymbol && r.unit.Symbols[around].Kind.IsCallable() {
		holder.at = int(r.unit.Symbols[around].NameSpan.Start)
	}
	r.holders[inner] = holder
	return inner
}

func (r *reader) mount(child router, way mount) {
	if child != (router{}) && child != way.parent {
		r.mounts[child] = append(r.mounts[child], way)
	}
}
