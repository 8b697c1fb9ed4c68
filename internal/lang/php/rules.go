package php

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
	files    scripting.Files
	declared map[qualifiedName][]lang.Symbol
}

type qualifiedName struct {
	namespace, name string
	space           facts.Space
}

func newRules(r lang.Resolver) lang.Rules {
	p := &rules{Resolver: r, files: scripting.Files{Workspace: r}, declared: map[qualifiedName][]lang.Symbol{}}
	return lang.Rules{
		Global: p.global, Module: module, Export: p.export, Files: filesOf,
		Evaluate: p.evaluate, Operator: p.operator, Declaration: p.declaration, Builtin: builtin,
		Member: p.member, Overridden: p.overridden, Plausible: plausible,
	}
}

// module returns a namespace. Its name starts with a backslash, unlike a file's.
func module(site lang.Site) lang.Meaning {
	return lang.Typed(&lang.Type{Form: lang.Module, Name: `\` + site.Name()})
}

func filesOf(module *lang.Type) []string {
	if strings.HasPrefix(module.Name, `\`) {
		return nil
	}
	return scripting.FileOf(module)
}

func builtin(name string, args []*lang.Type) *lang.Type {
	if name == scalar {
		return lang.NothingType
	}
	return lang.BuiltinType(name, args...)
}

// namespaceOf returns the namespace that holds a scope, and that one's own scope.
func namespaceOf(u *lang.Unit, scope facts.ScopeID) (string, facts.ScopeID) {
	for ; scope != 0; scope = u.Scopes[scope].Parent {
		if own := u.Declared(scope, ownNamespace, 0); len(own) > 0 {
			return u.Site(own[0].Decl().Value).Name(), scope
		}
	}
	return "", facts.FileScope
}

// global looks in the namespace of the use, and for a function or a constant, then
// in the global one.
func (p *rules) global(site lang.Site, name string, space facts.Space) lang.Meaning {
	if space&variables != 0 {
		return lang.Meaning{}
	}
	namespace, scope := namespaceOf(site.Unit, site.Expr().Scope)
	for _, id := range site.Unit.Children(0) {
		if s := (lang.Symbol{Unit: site.Unit, ID: id}); s.Decl().Scope == scope && isCalled(s, name, space) {
			return p.Mean(s)
		}
	}
	m := p.inNamespace(namespace, name, space)
	switch {
	case m.Found():
	case space&documented != 0:
		return lang.Typed(nil)
	case space&classes == 0 || space&guessed != 0:
		return p.inNamespace("", name, space)
	}
	return m
}

// isCalled reports whether name means s, as it does a class or function in any case.
func isCalled(s lang.Symbol, name string, space facts.Space) bool {
	d := s.Decl()
	return d.Space&space != 0 && (d.Name == name || d.Space&(classes|functions) != 0 && strings.EqualFold(d.Name, name))
}

func (p *rules) export(_ lang.Site, module *lang.Type, name string, space facts.Space) lang.Meaning {
	return p.inNamespace(strings.TrimPrefix(module.Name, `\`), name, space)
}

func (p *rules) inNamespace(namespace, name string, space facts.Space) lang.Meaning {
	key := qualifiedName{namespace, name, space}
	found, ok := p.declared[key]
	if !ok {
		found = declarationsOf(p, key)
		p.declared[key] = found
	}
	switch {
	case len(found) == 0 && space&classes != 0:
		return lang.Typed(lang.OutsideType(name))
	case len(found) == 0:
		return lang.Typed(nil)
	case found[0].Unit != found[len(found)-1].Unit:
		return p.Mean(found...).Doubted() // which file is loaded is not known
	}
	return p.Mean(found...)
}

func declarationsOf(r lang.Resolver, wanted qualifiedName) []lang.Symbol {
	fits := func(s lang.Symbol) bool {
		if s.Parent().Exists() || !isCalled(s, wanted.name, wanted.space) {
			return false
		}
		namespace, _ := namespaceOf(s.Unit, s.Decl().Scope)
		return strings.EqualFold(namespace, wanted.namespace)
	}
	found := scripting.Keep(r.Declaring(wanted.name), fits)
	if len(found) > 0 || wanted.space&(classes|functions) == 0 {
		return found
	}
	for _, u := range r.Mentioning(declarationKey(wanted.name)) {
		for i := range u.Symbols {
			if s := (lang.Symbol{Unit: u, ID: u.Symbols[i].Decl}); fits(s) {
				found = append(found, s)
			}
		}
	}
	return found
}

func (p *rules) evaluate(site lang.Site) (m lang.Meaning, ok bool) {
	switch x := site.Expr(); {
	case x.Op == facts.OpEither:
		return scripting.Choice(p, site), true
	case x.Op == facts.OpMember:
		m = p.selected(site)
	case x.Op != facts.OpName:
		return m, false
	case x.Space&classes != 0 && isRelative(site.Name()):
		return lang.Typed(p.relative(site)), true
	default:
		m = p.Default(site)
	}
	if site.Expr().Space&guessed != 0 {
		m = scripting.Guess(m)
	}
	return m, true
}

func isRelative(name string) bool {
	return strings.EqualFold(name, "self") || strings.EqualFold(name, "static") || strings.EqualFold(name, "parent")
}

// relative returns the class that "self", "static" or "parent" stands for.
func (p *rules) relative(site lang.Site) *lang.Type {
	class := classAround(site)
	switch {
	case !class.Exists():
		return nil
	case strings.EqualFold(site.Name(), "parent"):
		return p.Eval(class.Unit.Site(class.Decl().Value)).Type
	}
	isLate := class.Kind() == facts.Trait || strings.EqualFold(site.Name(), "static")
	return lang.StaticType(&lang.Type{Form: lang.Named, Symbol: class, Self: isLate})
}

func (p *rules) operator(site lang.Site) *lang.Type {
	switch site.Name() {
	case included:
		return p.included(site.Unit, site.X().Name())
	case passed:
		if slices.ContainsFunc(p.Declaring(site.X().Name()), takesReference) {
			return nil
		}
		return lang.NothingType
	}
	operand := p.Eval(site.X()).Type
	if site.Name() != element {
		return operand
	}
	return operand.Map(func(t *lang.Type) *lang.Type {
		if t.IsBuiltin(array) {
			return t.Arg(0)
		}
		return nil
	})
}

func takesReference(function lang.Symbol) bool {
	return slices.ContainsFunc(function.Children(facts.Parameter), func(s lang.Symbol) bool { return s.Has(byReference) })
}

// included returns the files that a path from [pathOf] may lead to.
func (p *rules) included(from *lang.Unit, file string) *lang.Type {
	relative, isOwn := strings.CutPrefix(file, ownFolder)
	if beside := path.Join(path.Dir(from.Path), relative); p.Has(beside) {
		return scripting.Loaded(beside).Type
	}
	if isOwn && !strings.Contains(file, "*") {
		return scripting.Loaded().Type
	}
	tail := file[strings.LastIndexByte(file, '*')+1:]
	return scripting.Loaded(p.files.Ending(strings.TrimPrefix(path.Clean("/"+tail), "/"))...).Type
}

// declaration gives a parameter its declared type along with what is assigned to it.
func (p *rules) declaration(s lang.Symbol) (*lang.Type, bool) {
	if s.Kind() != facts.Parameter {
		return nil, false
	}
	return p.Eval(s.Unit.Site(s.Decl().Value)).Type, true
}

func plausible(use lang.Site, target lang.Symbol) bool {
	switch {
	case use.Op() == facts.OpName && use.Expr().Space&variables != 0:
		return target.Has(topLevel)
	case target.Has(facts.Private) && use.Unit != target.Unit && target.Parent().Kind() != facts.Trait && use.Expr().Space&guessed == 0:
		return classAround(use).Kind() == facts.Trait && lang.CouldMean(use, target) // its code is copied into the class
	}
	return lang.CouldMean(use, target)
}

func classAround(site lang.Site) lang.Symbol {
	s := site.Enclosing()
	for s.Exists() && !s.Kind().IsType() {
		s = s.Parent()
	}
	return s
}
