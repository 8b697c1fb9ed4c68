package lua

import (
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/scripting"
)

type rules struct {
	lang.Resolver
	files scripting.Files
}

func newRules(r lang.Resolver) lang.Rules {
	l := &rules{Resolver: r, files: scripting.Files{Workspace: r}}
	return lang.Rules{
		Global: l.global, Module: l.module, Files: scripting.FileOf,
		Evaluate: l.evaluate, Operator: l.operator, Declaration: l.declaration, Builtin: builtin,
		Same: l.same, Overridden: l.overridden, Plausible: plausible,
	}
}

func builtin(name string, _ []*lang.Type) *lang.Type {
	if name == null {
		return lang.NothingType
	}
	return lang.OutsideType(name)
}

// module looks under the root and the usual source folders. Any other file whose
// path ends so is only a guess, as the search path is not known.
func (l *rules) module(site lang.Site) lang.Meaning {
	name := strings.ReplaceAll(site.Name(), ".", "/")
	var rooted, others []string
	for _, tail := range []string{name + ".lua", name + "/init.lua"} {
		rooted, others = append(rooted, l.files.Rooted(tail, "lua src lib")...), append(others, l.files.Ending(tail)...)
	}
	switch beside := path.Join(path.Dir(site.Unit.Path), name+".lua"); {
	case len(rooted) > 0:
		return scripting.Loaded(rooted...)
	case l.Has(beside) && beside != site.Unit.Path:
		return scripting.Loaded(beside)
	case len(others) > 0:
		return lang.Typed(lang.UnionType(scripting.Loaded(others...).Type, nil))
	}
	return lang.Typed(lang.OutsideType(site.Name()))
}

func isGlobal(s lang.Symbol) bool { return s.Decl().Scope == facts.FileScope }

// global resolves a name that no local binds. One that its file does not assign may
// have been copied from any table, unless Lua or a well-known host defines it.
func (l *rules) global(site lang.Site, name string, _ facts.Space) lang.Meaning {
	found := scripting.Keep(l.Declaring(name), isGlobal)
	switch isStandard := lang.Among(name, standardGlobals); {
	case len(found) == 0 && (isStandard || lang.Among(name, hostGlobals)):
		return lang.Typed(lang.OutsideType(name))
	case len(found) == 0:
		return lang.Meaning{}
	case isStandard:
		return lang.Meaning{Symbols: found, Type: lang.OutsideType(name)} // some file replaces it, for a while
	case slices.ContainsFunc(l.Declaring(name), lang.Symbol.IsMember) && !slices.ContainsFunc(found, func(s lang.Symbol) bool { return s.Unit == site.Unit }):
		m := l.Mean(found...).Doubted()
		m.Open = true // the file that assigns it may never run with this one
		return m
	case len(found) > 1 || hasOwnGlobals(found[0].Unit) || hasOwnGlobals(site.Unit):
		return l.Mean(found...).Doubted()
	}
	return l.Mean(found...)
}

// hasOwnGlobals reports whether a file may keep its globals in a table of its own.
func hasOwnGlobals(u *lang.Unit) bool { return slices.Contains(u.Names, ownGlobals) }

func (l *rules) declaration(s lang.Symbol) (*lang.Type, bool) {
	if s.Kind() != facts.Parameter {
		return nil, false
	}
	return l.Eval(s.Unit.Site(s.Decl().Value)).Type, true
}

func (l *rules) evaluate(site lang.Site) (lang.Meaning, bool) {
	switch x := site.Expr(); {
	case x.Op == facts.OpEither:
		return scripting.Choice(l, site), true
	case x.Op == facts.OpCall:
		return lang.Typed(l.result(site)), true
	case x.Op == facts.OpName && x.Space&global != 0:
		return l.global(site, site.Name(), x.Space), true
	case x.Op == facts.OpMember:
		var meanings []lang.Meaning
		for _, receiver := range l.Eval(site.X()).Type.Arms() {
			meanings = append(meanings, l.member(receiver, site.Name(), maxInheritance))
		}
		return scripting.Without(lang.Join(meanings...), site), true
	}
	return lang.Meaning{}, false
}

// result returns the type of a call. What a method makes from its self is made from the receiver.
func (l *rules) result(call lang.Site) *lang.Type {
	return l.Eval(call.X()).Type.Map(func(callee *lang.Type) *lang.Type {
		if !callee.Is(lang.Func) {
			return nil
		}
		return l.Eval(callee.Symbol.Unit.Site(callee.Symbol.Decl().Value)).Type.Map(func(t *lang.Type) *lang.Type {
			if t.Self {
				return l.Eval(call.X().X()).Type
			}
			return t
		})
	})
}

func (l *rules) operator(site lang.Site) *lang.Type {
	if site.Name() == tableOf {
		return l.tableType(site.X().Symbol())
	}
	return l.Eval(site.X()).Type.Map(func(t *lang.Type) *lang.Type {
		switch {
		case site.Name() == selfOf:
			return selfIn(t)
		case site.Name() == required && t.Is(lang.Module):
			if u := l.Unit(t.Name); u != nil {
				return l.Mean(u.Declared(facts.FileScope, exports, 0)...).Type
			}
			return nil
		}
		return t
	})
}

// same joins the assignments that declare one field, and a local with its later function.
func (l *rules) same(s lang.Symbol) (same []lang.Symbol) {
	if s.IsMember() {
		if owner := l.ownerOf(s); owner.Is(lang.Named) || owner.Is(lang.Outside) {
			return scripting.Keep(l.own(owner, s.Name()), isWritten)
		}
		return nil
	}
	variable := declaredAhead(s)
	for _, id := range s.Unit.Named(s.Name()) {
		if other := (lang.Symbol{Unit: s.Unit, ID: id}); declaredAhead(other) == variable {
			same = append(same, other)
		}
	}
	return same
}

// declaredAhead returns the variable that the function s is assigned to later, or else s.
func declaredAhead(s lang.Symbol) lang.Symbol {
	if marks := s.Decl().Marks; len(marks) > 0 {
		return s.Unit.Site(marks[0]).Symbol()
	}
	return s
}

func isWritten(s lang.Symbol) bool { return !s.Has(facts.Implied) && s.Kind() != facts.Import }

// plausible lets a field of any table be a local function that its file passes on.
func plausible(use lang.Site, target lang.Symbol) bool {
	if use.Op() != facts.OpMember {
		return isGlobal(target) || target.IsMember() && (target.Listed() != nil || hasOwnGlobals(use.Unit))
	}
	return target.IsMember() || isGlobal(target) && hasOwnGlobals(target.Unit) || slices.ContainsFunc(target.Unit.Named(target.Name()), func(id facts.DeclID) bool {
		return target.Unit.Decls[id].Kind == facts.Import && target.Kind().IsCallable()
	})
}
