package resolve

import (
	"tenon/internal/facts"
	"tenon/internal/lang"
)

func (e *engine) Lookup(site lang.Site, name string, space facts.Space) lang.Meaning {
	if site.ID == 0 {
		return lang.Meaning{}
	}
	m, refinement := e.lookup(site, name, space)
	if refinement.Exists() {
		// An unknown value does not take away a declared type.
		if t := e.mean(refinement).Type; t != nil || len(m.Symbols) == 0 || m.Symbols[0].Decl().Type == 0 {
			m.Type = t
		}
	}
	return m
}

// lookup returns what name binds to, and the refinement that applies to it.
func (e *engine) lookup(site lang.Site, name string, space facts.Space) (m lang.Meaning, refinement lang.Symbol) {
	u, at := site.Unit, site.Expr().At
	named, wildcards := u.Named(name), u.Named(facts.Wildcard)
	inFunction, hidden := false, false
	for id := site.Expr().Scope; id != 0; id = u.Scopes[id].Parent {
		kind := u.Scopes[id].Kind
		if len(named) > 0 && kind != facts.Members && (kind != facts.ClassBody || !inFunction) {
			found, refined := visible(u, u.Within(named, id), at, space)
			if !refinement.Exists() && !inFunction {
				refinement = refined
			}
			if len(found) > 0 {
				return e.Mean(found...), refinement
			}
		}
		if len(wildcards) > 0 {
			m := e.throughWildcards(site, u, u.Within(wildcards, id), name, space)
			if m.Found() {
				return m, refinement
			}
			hidden = hidden || m.IsUnknown()
		}
		if kind == facts.Closed {
			break
		}
		inFunction = inFunction || kind == facts.FunctionBody
	}
	if m = e.rules.Global(site, name, space); m.IsAbsent() || hidden && !m.Found() {
		return lang.Meaning{}, refinement
	}
	return m, refinement
}

// visible picks, from the declarations of one name in one scope, those that a
// use at an offset sees, and the last refinement since.
func visible(u *lang.Unit, ids []facts.DeclID, at uint32, space facts.Space) (found []lang.Symbol, refinement lang.Symbol) {
	var latest lang.Symbol
	for _, id := range ids {
		s, d := lang.Symbol{Unit: u, ID: id}, &u.Decls[id]
		switch {
		case !d.Space.Meets(space) || d.Visible > at:
		case d.Kind == facts.Refinement:
			if d.Visible >= refinement.Decl().Visible {
				refinement = s
			}
		case d.Visible == 0:
			found = append(found, s)
		case d.Visible >= latest.Decl().Visible:
			latest = s
		}
	}
	if !latest.Exists() {
		return found, refinement
	}
	if refinement.Decl().Visible < latest.Decl().Visible {
		refinement = lang.Symbol{}
	}
	return append(found[:0], latest), refinement
}

// throughWildcards looks for name in what the wildcards of one scope bring in.
// If it finds nothing, the result is unknown where one of them is unresolved,
// ruled out where one comes from outside the workspace, and else absent.
func (e *engine) throughWildcards(site lang.Site, u *lang.Unit, wildcards []facts.DeclID, name string, space facts.Space) lang.Meaning {
	var found []lang.Meaning
	missed := lang.Absent
	for _, id := range wildcards {
		d := &u.Decls[id]
		source, from := u.Site(d.Value), site
		if site.ID == 0 {
			from = source
		} else if d.Visible > site.Expr().At || source.StartsWith(site) {
			continue
		}
		if d.Kind != facts.Import || !d.Space.Meets(space) {
			continue
		}
		t := e.value(source)
		switch m := e.Member(from, t, name, space); {
		case m.Found():
			m.Via = lang.Symbol{Unit: u, ID: id}
			found = append(found, m)
		case t == nil || t.Is(lang.Module) && m.IsUnknown():
			missed = lang.Meaning{}
		case m.Sure && missed.IsAbsent():
			missed = m
		}
	}
	if len(found) == 0 {
		return missed
	}
	return lang.Merge(found...)
}

type scopeKey struct {
	unit  *lang.Unit
	scope facts.ScopeID
	name  string
	space facts.Space
}

func (e *engine) InScope(u *lang.Unit, scope facts.ScopeID, name string, space facts.Space) lang.Meaning {
	if found := u.Declared(scope, name, space); len(found) > 0 {
		return e.Mean(found...)
	}
	wildcards := u.Within(u.Named(facts.Wildcard), scope)
	if len(wildcards) == 0 {
		return lang.Absent
	}
	return e.Memo(scopeKey{u, scope, name, space}, func() lang.Meaning {
		return e.throughWildcards(lang.Site{Unit: u}, u, wildcards, name, space)
	})
}
