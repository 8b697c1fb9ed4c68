package golang

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// signatureDepth is how far into the types of two signatures a comparison goes.
const signatureDepth = 5

type (
	requiredKey  lang.Symbol
	abstractKey  string
	embeddersKey lang.Symbol
)

// required returns the methods of an interface, embedded ones included.
func (g *rules) required(iface lang.Symbol) []lang.Symbol {
	return g.Memo(requiredKey(iface), func() lang.Meaning {
		methods := iface.Children(facts.Method)
		for _, base := range g.Bases(lang.NamedType(iface)) {
			if base = g.underlying(base); base.Is(lang.Named) && base.Symbol.Kind() == facts.Interface {
				methods = append(methods, g.required(base.Symbol)...)
			}
		}
		return lang.Meaning{Symbols: methods}
	}).Symbols
}

// abstract returns every interface's method of that name, the prelude's too.
func (g *rules) abstract(name string) []lang.Symbol {
	return g.Memo(abstractKey(name), func() (m lang.Meaning) {
		for _, u := range append(g.Mentioning(requires+name), g.PreludeMentioning(name)...) {
			for _, id := range u.Named(name) {
				if s := (lang.Symbol{Unit: u, ID: id}); s.Has(facts.Abstract) {
					m.Symbols = append(m.Symbols, s)
				}
			}
		}
		return m
	}).Symbols
}

func (g *rules) selected(t lang.Symbol, method lang.Symbol) lang.Meaning {
	return g.member(lang.Site{Unit: method.Unit}, lang.NamedType(t), method.Name(), 0)
}

// implements reports whether t, or a pointer to it, has every method of iface.
// If hopeful, what it embeds from outside the workspace may supply some.
func (g *rules) implements(t, iface lang.Symbol, hopeful bool) bool {
	for _, wanted := range g.required(iface) {
		m := g.selected(t, wanted)
		matches := func(s lang.Symbol) bool {
			return s.Kind() == facts.Method && g.sameSignature(s, wanted, signatureDepth)
		}
		if !slices.ContainsFunc(m.Symbols, matches) && (!hopeful || m.IsAbsent() || m.Found()) {
			return false
		}
	}
	return true
}

func (g *rules) embedders(t lang.Symbol) []lang.Symbol {
	return g.Memo(embeddersKey(t), func() (m lang.Meaning) {
		isEmbedded := func(base lang.Site) bool {
			return slices.ContainsFunc(g.Denoted(base).Arms(), func(arm *lang.Type) bool { return arm.Is(lang.Named) && slices.Contains(g.Same(t), arm.Symbol) })
		}
		for _, u := range g.Mentioning(embeds + t.Name()) {
			for id := range u.Decls {
				if d := &u.Decls[id]; d.Kind != facts.TypeParameter && len(d.Bases) > 0 && slices.ContainsFunc(u.Sites(d.Bases), isEmbedded) {
					m.Symbols = append(m.Symbols, lang.Symbol{Unit: u, ID: facts.DeclID(id)})
				}
			}
		}
		return m
	}).Symbols
}

// withEmbedders returns types and all that embed them, directly or not.
func (g *rules) withEmbedders(types ...lang.Symbol) []lang.Symbol {
	for i := 0; i < len(types); i++ {
		for _, embedder := range g.embedders(types[i]) {
			if !slices.Contains(types, embedder) {
				types = append(types, embedder)
			}
		}
	}
	return types
}

func (g *rules) ownerOf(method lang.Symbol) lang.Symbol {
	if t := g.OwnerOf(method).Arms()[0]; t.Is(lang.Named) {
		return t.Symbol
	}
	return lang.Symbol{}
}

// overridden returns the interface methods that method serves as, for its own
// type or for one that it is promoted to.
func (g *rules) overridden(method lang.Symbol) (served []lang.Symbol) {
	owner := g.ownerOf(method)
	if method.Kind() != facts.Method || !owner.Exists() {
		return nil
	}
	for _, wanted := range g.abstract(method.Name()) {
		serves := func(t lang.Symbol) bool {
			return slices.Contains(g.selected(t, wanted).Symbols, method) && g.implements(t, wanted.Parent(), true)
		}
		if wanted != method && g.sameSignature(method, wanted, signatureDepth) && (serves(owner) || slices.ContainsFunc(g.withEmbedders(owner)[1:], serves)) {
			served = append(served, wanted)
		}
	}
	return served
}

// implementers returns the named types that implement an interface with methods.
func (g *rules) implementers(iface lang.Symbol) []lang.Symbol {
	required := g.required(iface)
	if iface.Kind() != facts.Interface || len(required) == 0 {
		return nil
	}
	// Each has every method, from somewhere: start from the owners of any one.
	probe := required[max(0, slices.IndexFunc(required, func(method lang.Symbol) bool { return !method.Unit.Prelude }))]
	owners := []lang.Symbol{iface}
	for _, method := range g.Declaring(probe.Name()) {
		if owner := g.ownerOf(method); method.Kind() == facts.Method && owner.Exists() && !slices.Contains(owners, owner) {
			owners = append(owners, owner)
		}
	}
	return slices.DeleteFunc(g.withEmbedders(owners...)[1:], func(t lang.Symbol) bool { return t.Listed() == nil || !g.implements(t, iface, false) })
}

func (g *rules) sameSignature(x, y lang.Symbol, depth int) bool {
	parameters := func(s lang.Symbol) []lang.Symbol {
		return slices.DeleteFunc(s.Children(facts.Parameter), func(p lang.Symbol) bool { return p.Has(facts.Receiver) })
	}
	sameType := func(x, y lang.Symbol) bool {
		a, b := x.Unit.Site(x.Decl().Type), y.Unit.Site(y.Decl().Type)
		return x.Has(facts.Variadic) == y.Has(facts.Variadic) && (a.ID == 0) == (b.ID == 0) && g.identical(g.Denoted(a), g.Denoted(b), depth)
	}
	return slices.EqualFunc(parameters(x), parameters(y), sameType) && sameType(x, y)
}

// identical reports whether two types may be the same.
func (g *rules) identical(x, y *lang.Type, depth int) bool {
	x, y = x.Arms()[0], y.Arms()[0]
	isEmpty := func(t *lang.Type) bool {
		return t.IsBuiltin("any") || t.Symbol.Kind() == facts.Interface && t.Symbol.Name() == "" && len(g.required(t.Symbol)) == 0
	}
	switch {
	case x == nil || y == nil || depth == 0 || x.IsParameter() || y.IsParameter() || isEmpty(x) && isEmpty(y):
		return true
	case x.Form != y.Form || x.Name != y.Name:
		return false
	case x.Is(lang.Func):
		return g.sameSignature(x.Symbol, y.Symbol, depth-1)
	case x.Is(lang.Named) && x.Symbol.Name() == "":
		return y.Symbol.Name() == "" && x.Symbol.Kind() == y.Symbol.Kind()
	case x.Is(lang.Named) && !slices.Contains(g.Same(x.Symbol), y.Symbol):
		return false
	}
	return slices.EqualFunc(x.Args, y.Args, func(x, y *lang.Type) bool { return g.identical(x, y, depth-1) })
}
