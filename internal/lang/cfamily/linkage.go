package cfamily

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// linked returns those of its fellows that s is one thing with. Namesakes are one
// if a translation unit holds both. So two programs keep their own "main", and
// two files their own statics. What is left over is joined as a linker would: a
// prototype with no definition takes the nearest, and so does a definition that
// nothing else would reach.
func (c *rules) linked(s lang.Symbol, fellows []lang.Symbol) []lang.Symbol {
	group := c.component(s, fellows)
	if s.Has(internal) || !s.Decl().Space.Meets(facts.Values|facts.Tags) || len(group) == len(fellows) {
		return group
	}
	var definitions, prototypes []lang.Symbol
	for _, f := range fellows {
		switch {
		case f.Has(internal) || f.Kind() == facts.Macro:
		case f.Has(facts.Forward):
			prototypes = append(prototypes, f)
		default:
			definitions = append(definitions, f)
		}
	}
	if len(definitions) == 0 {
		return lang.AppendNew(group, prototypes...)
	}
	if len(prototypes) == 0 || len(fellows) > maxLinked {
		return group
	}
	var links [][]lang.Symbol
	for _, f := range append(slices.Clone(prototypes), definitions...) {
		own := c.component(f, fellows)
		switch {
		case f.Has(facts.Forward) && !lang.Overlap(own, definitions):
			links = append(links, append(own, nearest(f, definitions)...))
		case f.Kind() == facts.Function && !lang.Overlap(own, prototypes) && !usesName(f.Unit, f.Name()):
			links = append(links, append(own, nearest(f, prototypes)...))
		default:
			links = append(links, own)
		}
	}
	for size := 0; size < len(group); {
		size = len(group)
		for _, link := range links {
			if lang.Overlap(link, group) {
				group = lang.AppendNew(group, link...)
			}
		}
	}
	return group
}

// maxLinked is the most namesakes between which a linker's choices are followed.
const maxLinked = 200

func usesName(u *lang.Unit, name string) bool {
	return slices.ContainsFunc(u.Exprs, func(e facts.Expr) bool { return e.IsUse() && u.Names[e.Name] == name })
}

// nearest returns the declarations that share the most folders with s.
func nearest(s lang.Symbol, others []lang.Symbol) (found []lang.Symbol) {
	best := -1
	for _, other := range others {
		shared := sharedFolders(s.Unit.Path, other.Unit.Path)
		if shared > best {
			best, found = shared, nil
		}
		if shared == best {
			found = append(found, other)
		}
	}
	return found
}

// component returns s and the fellows that translation units connect it with.
func (c *rules) component(s lang.Symbol, fellows []lang.Symbol) []lang.Symbol {
	group := []lang.Symbol{s}
	rest := slices.DeleteFunc(slices.Clone(fellows), func(f lang.Symbol) bool { return f == s })
	for i := 0; i < len(group); i++ {
		rest = slices.DeleteFunc(rest, func(f lang.Symbol) bool {
			if !c.meet(group[i], f) {
				return false
			}
			group = append(group, f)
			return true
		})
	}
	return group
}

// meet reports whether a translation unit holds both declarations at once.
func (c *rules) meet(a, b lang.Symbol) bool {
	endOf := func(s lang.Symbol) (uint32, bool) {
		if d := s.Decl(); d.Kind == facts.Macro && len(d.Marks) > 0 {
			return s.Unit.Exprs[d.Marks[0]].At, true
		}
		return ^uint32(0), false
	}
	aEnd, aUndefined := endOf(a)
	bEnd, bUndefined := endOf(b)
	switch {
	case a.Unit == b.Unit:
		return a.Decl().At < bEnd && b.Decl().At < aEnd
	case aUndefined || bUndefined:
		return false
	case isHeader(a.Unit.Path) && isHeader(b.Unit.Path):
		return c.together(a.Unit, b.Unit)
	}
	return c.sees(a.Unit, b.Unit) || c.sees(b.Unit, a.Unit)
}
