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
	if !isListedFunction(s) || len(fellows) < 2 {
		return fellows
	}
	own, partner := signatureOf(s), c.partnerSignature(s, fellows)
	return slices.DeleteFunc(slices.Clone(fellows), func(f lang.Symbol) bool {
		if !isListedFunction(f) {
			return f.Kind() != facts.Macro
		}
		return signatureOf(f) != own && signatureOf(f) != partner && own != "" && signatureOf(f) != "" || isCPP(f.Unit) != isCPP(s.Unit) && !sameArity(f, s)
	})
}

func isListedFunction(f lang.Symbol) bool {
	return f.Kind().IsCallable() && f.Kind() != facts.Macro && f.Listed() != nil
}

// partnerSignature returns that of the prototype or definition which fits s and nothing else, or else s's own.
func (c *rules) partnerSignature(s lang.Symbol, fellows []lang.Symbol) string {
	prototypes, definitions := map[string]bool{}, map[string]bool{}
	for _, f := range fellows {
		if isListedFunction(f) && f.Has(facts.Forward) {
			prototypes[signatureOf(f)] = true
		} else if isListedFunction(f) {
			definitions[signatureOf(f)] = true
		}
	}
	partners := func(of lang.Symbol) (found []string) {
		for _, f := range fellows {
			if isListedFunction(f) && prototypes[signatureOf(f)] != prototypes[signatureOf(of)] && definitions[signatureOf(f)] != definitions[signatureOf(of)] && !slices.Contains(found, signatureOf(f)) &&
				c.sameSignature(&lang.Type{Form: lang.Func, Symbol: of}, &lang.Type{Form: lang.Func, Symbol: f}) {
				found = append(found, signatureOf(f))
			}
		}
		return found
	}
	if found := partners(s); len(found) == 1 {
		if i := slices.IndexFunc(fellows, func(f lang.Symbol) bool { return isListedFunction(f) && signatureOf(f) == found[0] }); len(partners(fellows[i])) == 1 {
			return found[0]
		}
	}
	return signatureOf(s)
}

// signatureOf returns what tells a declaration from its overloads. Templates
// can differ in their constraints alone.
func signatureOf(s lang.Symbol) string {
	if marks := s.Decl().Marks; len(marks) > 0 && s.Kind() != facts.Macro && s.Kind().IsCallable() {
		return s.Listed().Overload + s.Unit.Site(marks[0]).Name()
	}
	return s.Listed().Overload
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
