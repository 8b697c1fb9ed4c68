package cfamily

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// same joins prototypes with definitions, and the alternatives that #if chooses between.
func (c *rules) same(s lang.Symbol) []lang.Symbol {
	d := s.Decl()
	if s.Unit.Prelude || d.Name == "" || d.Kind == facts.Import || d.Space == unnamed && d.Kind != facts.Constructor {
		return nil
	}
	if s.Listed() == nil {
		return s.Unit.Declared(d.Scope, d.Name, d.Space)
	}
	path := c.home(s)
	if d.Owner != 0 {
		path = c.ownerPath(s)
	}
	switch {
	case d.Kind == facts.Macro:
		path = ""
	case path == inType:
		return c.withSignatureOf(s, c.fellowMembers(s))
	case d.Kind == facts.Namespace:
		return slices.DeleteFunc(slices.Clone(c.namesakes(d.Name).byHome[path]), func(other lang.Symbol) bool { return other.Kind() != facts.Namespace })
	}
	return c.linked(s, c.withSignatureOf(s, c.fellowsIn(path, s)))
}

// fellowsIn returns the declarations in a namespace that could be one thing with s.
func (c *rules) fellowsIn(path string, s lang.Symbol) (fellows []lang.Symbol) {
	n := c.namesakes(s.Name())
	fellows = slices.Clone(n.byHome[path])
	if path == "" {
		fellows = append(fellows, n.macros...)
	}
	for _, other := range n.qualified {
		if c.ownerPath(other) == path {
			fellows = append(fellows, other)
		}
	}
	// A macro may be the alternative of a function, a variable or a typedef.
	sort := func(s lang.Symbol) facts.Space {
		if space := s.Decl().Space; space.Meets(ordinary) {
			return ordinary
		}
		return s.Decl().Space
	}
	return slices.DeleteFunc(fellows, func(other lang.Symbol) bool {
		return sort(other) != sort(s) || other.Decl().Space != s.Decl().Space && other.Kind() != facts.Macro && s.Kind() != facts.Macro
	})
}

// fellowMembers returns the namesakes of s in its class, wherever they are declared.
func (c *rules) fellowMembers(s lang.Symbol) (fellows []lang.Symbol) {
	d := s.Decl()
	owner := s.Parent()
	if d.Owner != 0 {
		owner = c.ownerClass(s)
	}
	if !isTagged(owner.Kind()) {
		return s.Unit.Declared(d.Scope, d.Name, d.Space)
	}
	classes := slices.DeleteFunc(slices.Clone(c.Same(owner)), func(class lang.Symbol) bool {
		return class != owner && (class.Has(specialization) || owner.Has(specialization))
	})
	for _, class := range classes {
		fellows = append(fellows, class.Members(d.Name, d.Space)...)
	}
	for _, other := range c.namesakes(d.Name).qualified {
		if other.Decl().Space.Meets(d.Space) && slices.Contains(classes, c.ownerClass(other)) {
			fellows = append(fellows, other)
		}
	}
	return fellows
}

// ownerClass returns the class that qualifies the name of s, or "none".
func (c *rules) ownerClass(s lang.Symbol) lang.Symbol {
	if owner := c.OwnerOf(s).Arms()[0]; owner.Is(lang.Named) {
		return owner.Symbol
	}
	return lang.Symbol{}
}

// withSignatureOf drops the overloads of a function s from its fellows. Those
// that are written alike are one. So are a prototype and a definition that lack
// such a partner, and whose types agree.
func (c *rules) withSignatureOf(s lang.Symbol, fellows []lang.Symbol) []lang.Symbol {
	isFunction := func(f lang.Symbol) bool { return f.Kind().IsCallable() && f.Kind() != facts.Macro && f.Listed() != nil }
	if !isFunction(s) || len(fellows) < 2 {
		return fellows
	}
	overload := func(f lang.Symbol) string { return f.Listed().Overload }
	prototypes, definitions := map[string]bool{}, map[string]bool{}
	for _, f := range fellows {
		if isFunction(f) && f.Has(facts.Forward) {
			prototypes[overload(f)] = true
		} else if isFunction(f) {
			definitions[overload(f)] = true
		}
	}
	own := overload(s)
	partners := func(of lang.Symbol) (found []string) {
		for _, f := range fellows {
			if isFunction(f) && prototypes[overload(f)] != prototypes[overload(of)] && definitions[overload(f)] != definitions[overload(of)] && !slices.Contains(found, overload(f)) &&
				c.sameSignature(&lang.Type{Form: lang.Func, Symbol: of}, &lang.Type{Form: lang.Func, Symbol: f}) {
				found = append(found, overload(f))
			}
		}
		return found
	}
	partner := own
	if found := partners(s); len(found) == 1 {
		if i := slices.IndexFunc(fellows, func(f lang.Symbol) bool { return isFunction(f) && overload(f) == found[0] }); len(partners(fellows[i])) == 1 {
			partner = found[0]
		}
	}
	return slices.DeleteFunc(slices.Clone(fellows), func(f lang.Symbol) bool {
		if !isFunction(f) {
			return f.Kind() != facts.Macro
		}
		return overload(f) != own && overload(f) != partner && own != "" && overload(f) != "" || isCPP(f.Unit) != isCPP(s.Unit) && !sameArity(f, s)
	})
}

func sameArity(a, b lang.Symbol) bool {
	return len(a.Children(facts.Parameter)) == len(b.Children(facts.Parameter))
}

// sameSignature reports whether two functions take the same types, as far as those are known.
func (c *rules) sameSignature(a, b *lang.Type) bool {
	if !a.Is(lang.Func) || !b.Is(lang.Func) || a.Symbol.Has(readOnly) != b.Symbol.Has(readOnly) {
		return false
	}
	return slices.EqualFunc(c.Parameters(a), c.Parameters(b), func(x, y lang.Symbol) bool {
		return c.compare(c.ParameterType(a, x), c.ParameterType(b, y), 0) != different
	})
}

// linked returns those of its fellows that s is one thing with. Namesakes are one
// if a translation unit holds both. So two programs keep their own "main", and
// two files their own statics.
func (c *rules) linked(s lang.Symbol, fellows []lang.Symbol) []lang.Symbol {
	group := c.component(s, fellows)
	if s.Has(internal) || s.Kind() == facts.Macro || s.Kind() == facts.Alias || len(group) == len(fellows) {
		return group
	}
	// A prototype that no definition includes belongs to the nearest that it can be linked to.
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
	isDefinition := func(f lang.Symbol) bool { return slices.Contains(definitions, f) }
	if len(definitions) == 0 {
		return appendNew(group, prototypes...)
	}
	if !slices.ContainsFunc(group, isDefinition) {
		for _, definition := range nearest(s, definitions) {
			group = appendNew(group, c.component(definition, fellows)...)
		}
	}
	for _, prototype := range prototypes {
		if slices.Contains(group, prototype) || !slices.ContainsFunc(nearest(prototype, definitions), func(f lang.Symbol) bool { return slices.Contains(group, f) }) {
			continue
		}
		if other := c.component(prototype, fellows); !slices.ContainsFunc(other, isDefinition) {
			group = appendNew(group, other...)
		}
	}
	return group
}

func appendNew(list []lang.Symbol, more ...lang.Symbol) []lang.Symbol {
	for _, s := range more {
		if !slices.Contains(list, s) {
			list = append(list, s)
		}
	}
	return list
}

// nearest returns the definitions that share the most folders with s.
func nearest(s lang.Symbol, definitions []lang.Symbol) (found []lang.Symbol) {
	best := -1
	for _, definition := range definitions {
		shared := sharedFolders(s.Unit.Path, definition.Unit.Path)
		if shared > best {
			best, found = shared, nil
		}
		if shared == best {
			found = append(found, definition)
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
