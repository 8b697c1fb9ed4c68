package golang

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// maxChain bounds a chain of defined types, which is endless only in broken code.
const maxChain = 20

// underlying follows defined types, and the constraint of a type parameter, to a
// struct, an interface or a type that the workspace does not name.
func (g *rules) underlying(t *lang.Type) *lang.Type {
	for range maxChain {
		next := t.Map(g.definition)
		if next.Equal(t) {
			return t
		}
		t = next
	}
	return nil
}

func (g *rules) definition(t *lang.Type) *lang.Type {
	switch d := t.Symbol.Decl(); {
	case !t.Is(lang.Named):
	case d.Kind == facts.Type:
		return g.Substitute(g.Denoted(t.Symbol.Unit.Site(d.Type)), g.Bindings(t))
	case d.Kind == facts.TypeParameter && len(d.Bases) > 0:
		return g.Bases(t)[0]
	}
	return t
}

// core returns the underlying type behind any pointer.
func (g *rules) core(t *lang.Type) *lang.Type { return g.underlying(g.underlying(t).Map(pointee)) }

func (g *rules) supertypes(t *lang.Type) []*lang.Type {
	if kind := t.Symbol.Kind(); kind == facts.Type || kind == facts.TypeParameter {
		return []*lang.Type{g.underlying(t)}
	}
	return nil
}

func (g *rules) callable(t *lang.Type) *lang.Type {
	if fn := g.underlying(t).Arms()[0]; fn.Is(lang.Func) {
		return fn
	}
	return nil
}

// member selects a field or method: the one at the least depth of embedding.
func (g *rules) member(site lang.Site, receiver *lang.Type, name string, _ facts.Space) lang.Meaning {
	level := []*lang.Type{receiver}
	if receiver.Is(lang.Static) {
		level[0] = receiver.Arg(0)
	}
	var seen []lang.Symbol
	missed, hidden := lang.Absent, false
	for len(level) > 0 {
		var found []lang.Meaning
		var next []*lang.Type
		mayHide := false
		for _, t := range lang.UnionType(level...).Map(pointee).Arms() {
			if t.Is(lang.Named) && slices.Contains(seen, t.Symbol) {
				continue
			}
			if t.Is(lang.Named) {
				seen = append(seen, t.Symbol)
			}
			m, embedded := g.ownMember(site, receiver, t, name)
			if next = append(next, embedded...); m.Found() {
				found = append(found, m)
			} else if !m.IsAbsent() {
				missed, mayHide = lang.Join(missed, m), true
			}
		}
		if len(found) > 0 && hidden {
			m := lang.Join(found...).Doubted()
			m.Open = missed.IsUnknown()
			return m
		} else if len(found) > 0 {
			return lang.Join(found...)
		}
		level, hidden = next, hidden || mayHide
	}
	return missed
}

// ownMember looks for name in t itself, and else returns what t embeds.
func (g *rules) ownMember(site lang.Site, receiver, t *lang.Type, name string) (lang.Meaning, []*lang.Type) {
	reachable := func(owner *lang.Type) bool {
		return owner.Is(lang.Named) && (isExported(name) || g.packageOf(owner.Symbol.Unit) == g.packageOf(site.Unit))
	}
	if reachable(t) {
		if methods := g.methods(t.Symbol, name); len(methods) > 0 {
			return g.Access(receiver, t, methods...), nil
		}
	}
	var meanings []lang.Meaning
	var embedded []*lang.Type
	for _, core := range g.core(t).Arms() {
		switch {
		case core == nil:
			meanings = append(meanings, lang.Meaning{})
		case core.Is(lang.Outside) && isExported(name):
			meanings = append(meanings, lang.OutsideMember(core, name))
		case reachable(core) && len(core.Symbol.Members(name, 0)) > 0:
			meanings = append(meanings, g.Access(receiver, core, core.Symbol.Members(name, 0)...))
		default:
			embedded = append(embedded, g.Bases(core)...)
		}
	}
	return lang.Join(meanings...), embedded
}

// methods returns the methods of that name whose receiver is the type owner.
func (g *rules) methods(owner lang.Symbol, name string) (found []lang.Symbol) {
	if owner.Decl().Scope != facts.FileScope {
		return nil
	}
	p := g.packageOf(owner.Unit)
	for _, method := range g.declared(p, name).methods {
		receiver := method.Listed().Qualifier
		if declared := g.declared(p, receiver).scope; len(declared) > 0 && declared[0].Kind() == facts.Alias {
			if t := g.OwnerOf(method); t.Is(lang.Named) {
				receiver = t.Symbol.Name()
			}
		}
		if receiver == owner.Name() {
			found = append(found, method)
		}
	}
	return found
}
