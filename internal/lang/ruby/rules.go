package ruby

import (
	"path"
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
	b := &rules{Resolver: r, files: scripting.Files{Workspace: r}}
	return lang.Rules{
		Global: func(lang.Site, string, facts.Space) lang.Meaning { return lang.Typed(nil) },
		Module: b.module, Files: scripting.FileOf,
		Evaluate: b.evaluate, Operator: b.operator, Declaration: b.declaration, Builtin: b.builtin,
		Member: b.member, Supertypes: b.supertypes, Constructors: b.constructors,
		Same: b.same, Overridden: b.overridden, Plausible: b.plausible,
	}
}

func (b *rules) module(site lang.Site) lang.Meaning {
	file := site.Name()
	if !strings.HasSuffix(file, ".rb") && !strings.HasSuffix(file, ".rake") {
		file += ".rb"
	}
	if !strings.HasPrefix(file, ".") {
		return scripting.Loaded(b.files.Rooted(file, "lib test spec src")...)
	}
	if beside := path.Join(path.Dir(site.Unit.Path), file); b.Has(beside) {
		return scripting.Loaded(beside)
	}
	return scripting.Loaded(b.files.Rooted(path.Clean(file), "")...)
}

// builtin gives a literal the core class, which the workspace may have reopened.
func (b *rules) builtin(name string, _ []*lang.Type) *lang.Type {
	if name == null {
		return lang.NothingType
	}
	return b.Instance(b.constantIn("", name).Type)
}

func (b *rules) declaration(s lang.Symbol) (*lang.Type, bool) {
	switch s.Kind() {
	case facts.Class, facts.Module:
		return lang.StaticType(lang.NamedType(s)), true
	case facts.Parameter:
		return b.Eval(s.Unit.Site(s.Decl().Value)).Type, true
	}
	return nil, false
}

func (b *rules) evaluate(site lang.Site) (m lang.Meaning, ok bool) {
	switch x := site.Expr(); {
	case x.Op == facts.OpEither:
		return scripting.Choice(b, site), true
	case x.Op == facts.OpCall || x.Op == facts.OpNew:
		return lang.Typed(b.result(site)), true
	case x.Op == facts.OpName && x.Space&constants != 0:
		m = b.constant(site)
	case x.Op == facts.OpName:
		m = b.Default(site)
	case x.Op != facts.OpMember:
		return m, false
	case x.Space == keywords:
		m = b.keyword(site)
	default:
		m = b.selected(site)
	}
	if site.Expr().Space&guessed != 0 {
		m = scripting.Guess(m)
	}
	return m, true
}

// selected resolves a member, of whatever its receiver may be.
func (b *rules) selected(site lang.Site) lang.Meaning {
	var meanings []lang.Meaning
	for _, receiver := range b.Eval(site.X()).Type.Arms() {
		meanings = append(meanings, b.member(site, receiver, site.Name(), site.Expr().Space))
	}
	return scripting.Without(lang.Join(meanings...), site)
}

// result returns the type of a call. What a library returns is not known.
func (b *rules) result(call lang.Site) *lang.Type {
	callee := b.Eval(call.X())
	switch {
	case len(callee.Symbols) > 0 && callee.Symbols[0].Kind() == facts.Property:
		return callee.Type
	case call.Op() == facts.OpCall:
	case callee.Type.Is(lang.Outside) && standsIn(callee.Type.Name):
		return nil
	case callee.Type.Is(lang.Static) && len(b.find(b.lineage(callee.Type), callee.Type, "new", methods).Symbols) > 0:
		return nil
	}
	return b.Default(call).Type
}

// standsIn reports whether a library's class makes objects with the methods of others.
func standsIn(name string) bool {
	return lang.Among(name, "Class Module Struct WeakRef") || strings.Contains(name, "Delegat") || strings.Contains(name, "Proxy")
}

func (b *rules) operator(site lang.Site) *lang.Type {
	operand := b.Eval(site.X()).Type
	switch site.Name() {
	case classOf:
		return operand.Map(func(t *lang.Type) *lang.Type {
			if t.Is(lang.Named) && t.Symbol.Kind() == facts.Class {
				return lang.StaticType(t)
			}
			return nil
		})
	case inBlock:
		callee := b.Eval(site.Arg(0))
		if !callee.Sure || len(callee.Symbols) != 1 || !callee.Symbols[0].Has(yields) {
			return lang.UnionType(operand, nil)
		}
	}
	return operand
}

// keyword binds the key of an argument to the parameter that it fills.
func (b *rules) keyword(site lang.Site) lang.Meaning {
	callee := b.Eval(site.X())
	if callee.Type.Is(lang.Static) {
		callee = b.member(site, callee.Type.Arg(0), "initialize", methods)
	}
	m := lang.Meaning{Sure: callee.Sure, Open: callee.IsUnknown()}
	isPassedOn := namesMethod()[site.X().Name()]
	for _, function := range callee.Symbols {
		parameters := function.Children(facts.Parameter)
		named := scripting.Keep(parameters, func(p lang.Symbol) bool { return p.Has(facts.ByName) && p.Name() == site.Name() })
		rest := scripting.Keep(parameters, func(p lang.Symbol) bool { return p.Has(facts.Variadic) })
		isPassedOn = isPassedOn || len(named) == 0 && (len(rest) > 0 || function.Decl().Inner == 0)
		m.Symbols = append(m.Symbols, named...)
	}
	if isPassedOn {
		m.Sure, m.Open = false, true
	}
	return m
}

func (b *rules) plausible(use lang.Site, target lang.Symbol) bool {
	switch space := use.Expr().Space; {
	case space == keywords:
		function, callee := target.Parent(), use.X()
		isNew := function.Kind() == facts.Constructor && (callee.Name() == "new" || callee.Expr().Space&constants != 0)
		return target.Has(facts.ByName) && (isNew || callee.Name() == function.Name() || callee.Name() == superName || !b.Eval(callee).IsUnknown() || namesMethod()[callee.Name()])
	case space&target.Decl().Space&^locals == 0:
		return false
	case space&ivars != 0:
		receiver := b.Eval(use.X()).Type
		return !receiver.Is(lang.Named) && !receiver.Is(lang.Static) || b.mayGain(receiver, target)
	}
	return true
}
