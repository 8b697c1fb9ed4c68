package ruby

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/scripting"
)

// unknownScope is the path of a class that cannot be worked out.
const unknownScope = "?"

type (
	scopeKey    lang.Symbol
	constantKey struct{ scope, name string }
)

func isNamespace(s lang.Symbol) bool {
	return (s.Kind() == facts.Class || s.Kind() == facts.Module) && s.Name() != ""
}

// nesting returns the class or module that is s, or whose body holds it.
func nesting(s lang.Symbol) lang.Symbol {
	for s.Exists() && !isNamespace(s) {
		s = s.Parent()
	}
	return s
}

func joined(scope, name string) string {
	if scope == "" || scope == "Object" {
		return name
	}
	return scope + "::" + name
}

// pathOf returns the full name of a class or module, or "" for none.
func (b *rules) pathOf(s lang.Symbol) string {
	if !s.Exists() {
		return ""
	}
	return joined(b.scopeOf(s), s.Name())
}

// scopeOf returns the path of what a constant belongs to.
func (b *rules) scopeOf(s lang.Symbol) string {
	switch {
	case s.Has(atTop):
		return ""
	case s.Decl().Owner == 0:
		return b.pathOf(nesting(s.Parent()))
	}
	scope := b.Memo(scopeKey(s), func() lang.Meaning {
		owner := b.Denoted(s.Unit.Site(s.Decl().Owner))
		if owner.Is(lang.Named) {
			owner = lang.OutsideType(b.pathOf(owner.Symbol))
		}
		return lang.Typed(owner)
	}).Type
	if !scope.Is(lang.Outside) {
		return unknownScope
	}
	return scope.Name
}

// constantIn returns a constant of the class with the given path. One that the
// workspace lacks is from outside, and keeps its path for those that are declared in it.
func (b *rules) constantIn(scope, name string) lang.Meaning {
	found := b.declaredIn(scope, name)
	switch {
	case len(found) == 0 && (name[0] == '$' || name[0] == '@'):
		return lang.Typed(nil)
	case len(found) == 0:
		return lang.Typed(lang.OutsideType(joined(scope, name)))
	case slices.ContainsFunc(found, isNamespace):
		return lang.Meaning{Symbols: found, Sure: true, Type: b.Mean(scripting.Keep(found, isNamespace)[0]).Type}
	}
	m := b.Mean(found...)
	m.Type = scripting.OneOf(m.Type)
	return m
}

func (b *rules) declaredIn(scope, name string) []lang.Symbol {
	return b.Memo(constantKey{scope, name}, func() lang.Meaning {
		return lang.Meaning{Symbols: scripting.Keep(b.Declaring(name), func(s lang.Symbol) bool {
			return s.Decl().Space == constants && joined(b.scopeOf(s), name) == joined(scope, name)
		})}
	}).Symbols
}

// constant resolves a bare constant: in the bodies around it, then in the ancestors
// of the innermost, then at the top.
func (b *rules) constant(site lang.Site) lang.Meaning {
	name, innermost := site.Name(), nesting(site.Enclosing())
	if name[0] == '$' || len(b.Declaring(name)) == 0 && name[0] == '@' {
		return b.constantIn("", name)
	}
	isBaseOf := func(s lang.Symbol) bool { return s.Unit == site.Unit && slices.Contains(s.Decl().Bases, site.ID) }
	for s := innermost; s.Exists(); s = nesting(s.Parent()) {
		if found := b.declaredIn(b.pathOf(s), name); len(found) > 0 && !slices.ContainsFunc(found, isBaseOf) {
			return b.constantIn(b.pathOf(s), name)
		}
	}
	if !innermost.Exists() || len(b.Declaring(name)) == 0 {
		return b.inherited(nil, "", name)
	}
	class := lang.NamedType(innermost)
	if site.Expr().Space&early == 0 {
		isOwn := func(link *lang.Type) bool {
			return link.Is(lang.Named) && slices.Contains(b.Same(innermost), link.Symbol)
		}
		return b.inherited(slices.DeleteFunc(slices.Clone(b.lineage(class)), isOwn), "", name)
	}
	m := b.inherited(b.lineage(b.superclassOf(class)), "", name)
	if len(m.Symbols) == 0 {
		// It may be in a module that the same body mixes in.
		if mixed := scripting.Keep(b.Declaring(name), func(s lang.Symbol) bool { return namesBase(innermost, s.Parent().Name()) }); len(mixed) > 0 {
			return b.Mean(mixed...).Doubted()
		}
	}
	return m
}

func namesBase(class lang.Symbol, name string) bool {
	return name != "" && slices.ContainsFunc(class.Unit.Sites(class.Decl().Bases), func(base lang.Site) bool { return base.X().Name() == name })
}

// inherited finds a constant in the first of a lineage that has it, or else in scope.
func (b *rules) inherited(lineage []*lang.Type, scope, name string) lang.Meaning {
	for _, link := range lineage {
		if link == nil || link.Is(lang.Static) {
			continue
		}
		path := link.Name
		if link.Is(lang.Named) {
			path = b.pathOf(link.Symbol)
		}
		if len(b.declaredIn(path, name)) > 0 {
			return b.constantIn(path, name)
		}
	}
	m := b.constantIn(scope, name)
	rivals := scripting.Keep(b.Declaring(name), func(s lang.Symbol) bool {
		if s.Decl().Space != constants || slices.Contains(m.Symbols, s) {
			return false
		}
		owner := nesting(s.Parent())
		return name[0] == '@' || len(m.Symbols) == 0 && (slices.Contains(lineage, nil) || strings.HasPrefix(b.scopeOf(s), unknownScope) || b.isLoose(owner))
	})
	if len(rivals) > 0 {
		return lang.Meaning{Symbols: append(rivals, m.Symbols...)}
	}
	return m
}

// scopedConstant resolves "Scope::Name".
func (b *rules) scopedConstant(scope *lang.Type, name string) lang.Meaning {
	if scope.Is(lang.Outside) {
		return b.constantIn(scope.Name, name)
	}
	class := instanceSide(scope)
	m := b.inherited(b.lineage(class), b.pathOf(class.Symbol), name)
	if class.Self && len(b.Declaring(name)) > len(m.Symbols) {
		return lang.Meaning{Symbols: m.Symbols, Open: true} // a subclass may have its own
	}
	return m
}

// same joins the bodies of a class, and the definitions of one constant or method.
func (b *rules) same(s lang.Symbol) []lang.Symbol {
	switch space := s.Decl().Space; {
	case s.Name() == "" || s.Has(foreign) || s.Kind() == facts.Import || space == locals:
		return nil
	case space == constants && !strings.HasPrefix(b.scopeOf(s), unknownScope):
		return b.declaredIn(b.scopeOf(s), s.Name())
	case space == constants || !s.IsMember():
		return s.Redeclarations()
	case space != ivars:
		space &^= ivars
		return b.own(sideOf(s), s.Name(), space)
	}
	return nil
}
