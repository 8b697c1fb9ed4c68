package routes

import (
	"slices"
	"strings"

	"tenon/internal/lang"
)

// made is a router that a call makes.
type made struct {
	framework *framework
	standing  standing
	// prefix is the one that it was made with.
	prefix string
}

// mount puts the routes of one router under a prefix in another. Without a parent, they are served there.
type mount struct {
	framework     *framework
	child, parent value
	prefix        string
	// overrides says that the prefix stands in place of the router's own.
	overrides bool
}

// way is a mount of one router.
type way struct {
	*mount
	child   origin
	parents []origin
}

// wiring is how routers hang together.
type wiring struct {
	flow
	ways map[spot][]way
	// blind holds the frameworks in which a router may be mounted unseen, and outer the routers that would hold it.
	blind map[*framework]bool
	outer map[spot]bool
	known map[placed][]string
}

// placed is a router, as one framework joins its prefixes.
type placed struct {
	*framework
	origin
}

func wire(all findings) *wiring {
	w := &wiring{all.flow, map[spot][]way{}, map[*framework]bool{}, map[spot]bool{}, map[placed][]string{}}
	var holders []origin
	for i := range all.mounts {
		m := &all.mounts[i]
		children, parents := w.origins(m.child, m.framework.unwraps), w.trace(m.parent, false)
		if m.prefix != "" && slices.ContainsFunc(children, w.isUntraced) {
			w.blind[m.framework], holders = true, append(holders, parents...)
		}
		for _, child := range w.routersIfAny(children) {
			w.ways[child.spot] = append(w.ways[child.spot], way{m, child, parents})
		}
	}
	for _, f := range all.rooted {
		w.blind[f] = true
	}
	for i := 0; i < len(holders); i++ {
		if at := holders[i].spot; !w.outer[at] {
			w.outer[at] = true
			for _, way := range w.ways[at] {
				holders = append(holders, way.parents...)
			}
		}
	}
	return w
}

// isUntraced reports whether a value may be any router of the workspace.
func (w *wiring) isUntraced(o origin) bool {
	known := w.flow[o.spot]
	return known == nil || known.made == nil && !known.foreign && known.function == nil
}

const maxPrefixes = 16

// prefixes returns those under which the routes of some routers are served.
func (w *wiring) prefixes(f *framework, routers []origin) (all []string) {
	if len(routers) == 0 {
		return []string{""}
	}
	for _, r := range routers {
		key := placed{f, r}
		if _, done := w.known[key]; !done {
			w.known[key] = nil // a router that is mounted in itself adds nothing that way
			w.known[key] = w.prefixesOf(f, r)
		}
		all = lang.AppendNew(all, w.known[key]...)
	}
	return all[:min(len(all), maxPrefixes)]
}

func (w *wiring) prefixesOf(f *framework, r origin) (all []string) {
	own := made{framework: f}
	if m := w.madeAt(r); m != nil {
		own = *m
	}
	for _, way := range w.ways[r.spot] {
		if !way.child.mayBe(r) || len(all) >= maxPrefixes {
			continue
		}
		if way.framework.mountsOwnOnly && own.framework != way.framework {
			all = lang.AppendNew(all, own.prefix)
			continue
		}
		for _, outer := range w.prefixes(f, way.parents) {
			prefix := f.join(outer, way.prefix)
			if !way.overrides {
				prefix = f.join(prefix, own.prefix)
			}
			all = lang.AppendNew(all, prefix)
		}
	}
	switch {
	case len(all) > 0:
		return all
	case w.isTop(r):
		return []string{own.prefix}
	}
	return []string{f.join(computed, own.prefix)}
}

// isTop reports whether a router that nothing is seen to mount is served as it is.
func (w *wiring) isTop(r origin) bool {
	known := w.flow[r.spot]
	switch {
	case known == nil:
		return false
	case known.made == nil:
		return known.application || known.foreign
	case known.made.standing == either:
		return !w.blind[known.made.framework] || w.outer[r.spot]
	}
	return known.made.standing == application
}

func (f *framework) join(prefix, path string) string {
	if prefix == "" || path == "" || f.concatenates && !strings.HasSuffix(prefix, computed) {
		return prefix + path
	}
	return strings.TrimSuffix(prefix, "/") + "/" + strings.TrimPrefix(path, "/")
}
