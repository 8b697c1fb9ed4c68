package routes

import (
	"cmp"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// controller is a type whose methods, or whose ancestors' methods, may be annotated as routes.
type controller struct {
	spot
	// prefixes is nil unless the type itself has a mapping.
	prefixes []string
	supers   []spot
	// instantiated says that it is marked as a controller, and so is served even if it has subtypes.
	instantiated bool
}

func (r *reader) noteController(n syntax.Node) {
	if n.Kind() != "class_declaration" && n.Kind() != "interface_declaration" {
		return
	}
	found := &controller{spot: r.nameSpot(n.Child("name")), instantiated: strings.Contains(n.ChildOfKind("modifiers").Text(), "Controller")}
	for _, heritage := range []syntax.Node{n.Child("superclass"), n.Child("interfaces"), n.ChildOfKind("extends_interfaces")} {
		if !heritage.Exists() || declaresClient(n) {
			continue
		}
		heritage.Walk(func(name syntax.Node) bool {
			if name.Kind() == "type_identifier" && r.declaration(name).Exists() {
				found.supers = append(found.supers, declaredSpot(r.declaration(name)))
			}
			return name.Kind() != "type_arguments"
		})
	}
	r.controllers = append(r.controllers, found)
}

func (r *reader) annotate(route declaredRoute, c call) {
	at := route.Site.From.Symbol
	if at == facts.NoSymbol {
		return
	}
	path, s := c.arg(0, "value", "path"), &r.unit.Symbols[at]
	if s.Kind.IsType() && len(r.controllers) > 0 {
		own := r.controllers[len(r.controllers)-1]
		for _, prefix := range items(path) {
			own.prefixes = append(own.prefixes, r.pathOf(prefix))
		}
	} else if s.Parent != facts.NoSymbol && !declaresClient(c.Node) {
		owner := r.unit.Symbols[s.Parent].NameSpan.Start
		route.Handler, route.owner = route.Site.From, spot{r.unit.Path, owner, owner}
		if route.Method == anyMethod {
			r.addEach(route, path, cmp.Or(c.arg(-1, "method"), methodsOfType(c.Node)))
		} else {
			r.add(route, path)
		}
	}
}

// methodsOfType returns the methods that the mapping of the type around an annotated method lists.
func methodsOfType(annotation syntax.Node) syntax.Node {
	for modifier := range annotation.Parent().Parent().Parent().Parent().ChildOfKind("modifiers").Parts() {
		if c, ok := asCall(modifier); ok && c.name.Is("RequestMapping") {
			return c.arg(-1, "method")
		}
	}
	return syntax.Node{}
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

// hierarchy knows which controllers inherit from which.
type hierarchy struct {
	types map[spot]*controller
	subs  map[spot][]spot
}

func newHierarchy(all []*controller) hierarchy {
	h := hierarchy{map[spot]*controller{}, map[spot][]spot{}}
	for _, c := range all {
		h.types[c.spot] = c
		for _, super := range c.supers {
			h.subs[super] = append(h.subs[super], c.spot)
		}
	}
	return h
}

// prefixes returns those of the controllers that have a type's methods.
func (h hierarchy) prefixes(owner spot) (all []string) {
	for _, heir := range reach(owner, func(s spot) []spot { return h.subs[s] }) {
		if c := h.types[heir]; len(h.subs[heir]) == 0 || c != nil && c.instantiated {
			all = lang.AppendNew(all, h.mapping(heir)...)
		}
	}
	return all
}

// mapping returns the prefixes of a type, or else of its nearest ancestor that has any.
func (h hierarchy) mapping(heir spot) []string {
	supers := func(s spot) []spot { return cmp.Or(h.types[s], &controller{}).supers }
	for _, ancestor := range reach(heir, supers) {
		if c := h.types[ancestor]; c != nil && c.prefixes != nil {
			return c.prefixes
		}
	}
	return []string{""}
}

// reach returns start and all that next leads to, the nearest first.
func reach(start spot, next func(spot) []spot) []spot {
	all := []spot{start}
	for i := 0; i < len(all); i++ {
		all = lang.AppendNew(all, next(all[i])...)
	}
	return all
}
