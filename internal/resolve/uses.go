package resolve

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// Use is a name in the source, and what it binds to.
type Use struct {
	lang.Site
	// Meaning holds only the overloads that the use can mean.
	Meaning lang.Meaning
	// Constructors are what the use runs, if it names a type in order to make one.
	Constructors lang.Meaning
}

// Span returns where the name is written.
func (u Use) Span() facts.Span {
	at := u.Expr().At
	return facts.Span{Start: at, End: at + uint32(len(u.Name()))}
}

func (e *engine) bind(site lang.Site) Use {
	use := Use{Site: site, Meaning: e.Eval(site), Constructors: lang.Absent}
	m, call := &use.Meaning, site.Call()
	is := func(form lang.Form) bool {
		return slices.ContainsFunc(m.Type.Arms(), func(t *lang.Type) bool { return t.Is(form) })
	}
	overloaded := len(m.Symbols) > 1 && is(lang.Overloads) && m.Symbols[0].Kind().IsCallable()
	switch {
	case site.Op() == facts.OpKeyword && len(m.Symbols) == 0:
		*m = e.keyword(site)
	case call.ID != 0 && is(lang.Static):
		use.Constructors = e.Invoked(call)
		use.Constructors.Sure = use.Constructors.Sure && (m.Sure || len(m.Symbols) == 0)
	case call.ID != 0 && overloaded:
		invoked := e.Invoked(call)
		chosen := slices.DeleteFunc(slices.Clone(m.Symbols), func(s lang.Symbol) bool { return !slices.Contains(invoked.Symbols, s) })
		if len(chosen) > 0 {
			m.Symbols = chosen
		}
		m.Sure = m.Sure && invoked.Sure
	case overloaded && site.Expr().Role != facts.AsImport:
		m.Sure = m.Sure && e.allSame(m.Symbols)
	}
	return use
}

// keyword binds the name of an argument to the parameter that it fills.
func (e *engine) keyword(site lang.Site) lang.Meaning {
	invoked := e.Invoked(site.User())
	m := lang.Meaning{Sure: invoked.Sure, Open: invoked.IsUnknown()}
	for _, function := range invoked.Symbols {
		switch param := byKeyword(function.Children(facts.Parameter), site.Name()); {
		case param.IsAnonymousRest():
			m.Sure, m.Open = false, true // it may be handed on to any function
		case param.Exists():
			m.Symbols = append(m.Symbols, param)
		}
	}
	return m
}

// usesIn returns the uses that start in span, in source order.
func usesIn(u *lang.Unit, span facts.Span) []facts.ExprID {
	var ids []facts.ExprID
	for id := range u.Exprs {
		if x := &u.Exprs[id]; x.IsUse() && span.Holds(x.At) {
			ids = append(ids, facts.ExprID(id))
		}
	}
	slices.SortStableFunc(ids, func(x, y facts.ExprID) int { return int(u.Exprs[x].At) - int(u.Exprs[y].At) })
	return ids
}

func (e *engine) appendBound(uses []Use, u *lang.Unit, ids []facts.ExprID) []Use {
	uses = slices.Grow(uses, len(ids))
	for _, id := range ids {
		uses = append(uses, e.bind(u.Site(id)))
	}
	return uses
}

// namesakesOf returns the listed declarations that a use could be of. It reads no more
// files once it has more than most.
func (e *engine) namesakesOf(use lang.Site, most int) (found []lang.Symbol) {
	for _, f := range e.filesDeclaring(use.Name()) {
		if u := e.unitOf(f); u != nil {
			found = append(found, slices.DeleteFunc(u.Listed(use.Name()), func(s lang.Symbol) bool { return !e.plausible(use, s) })...)
		}
		if len(found) > most {
			break
		}
	}
	return found
}

func (e *engine) plausible(use lang.Site, target lang.Symbol) bool {
	if e.rules.Plausible != nil {
		return e.rules.Plausible(use, target)
	}
	return lang.CouldMean(use, target)
}

// importedFiles returns the files of the workspace that an import brings in.
func (e *engine) importedFiles(d lang.Symbol) (files []string) {
	for site := d.Unit.Site(d.Decl().Value); site.ID != 0 && len(files) == 0; site = site.X() {
		// The innermost module that is named, not the one that it re-exports from.
		for _, module := range e.value(site).Arms() {
			switch {
			case !module.Is(lang.Module):
			case e.rules.Files != nil:
				files = append(files, e.rules.Files(module)...)
			case module.Symbol.Exists() && !module.Symbol.Unit.Prelude:
				files = append(files, module.Symbol.Unit.Path)
			}
		}
	}
	// Of a module that spans files, those that declare what is taken from it.
	var declaring []string
	taken := slices.Clip(e.Eval(d.Unit.Site(d.Decl().Value)).Symbols)
	if len(files) > 1 {
		taken = append(taken, e.takenThrough(d)...)
	}
	for _, s := range taken {
		if !s.Unit.Prelude && (len(files) == 0 || slices.Contains(files, s.Unit.Path)) && !s.Kind().IsContainer() {
			declaring = append(declaring, s.Unit.Path)
		}
	}
	if len(declaring) > 0 {
		files = declaring
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// takenThrough returns the members that a file selects from the module that d imports.
func (e *engine) takenThrough(d lang.Symbol) (taken []lang.Symbol) {
	for id := range d.Unit.Exprs {
		site := d.Unit.Site(facts.ExprID(id))
		if receiver := site.X(); site.Op() == facts.OpMember && receiver.Op() == facts.OpName && receiver.Name() == d.Name() && e.Eval(receiver).Via == d {
			taken = append(taken, e.Eval(site).Symbols...)
		}
	}
	return taken
}
