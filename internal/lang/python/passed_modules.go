package python

import (
	"path"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// A module's function is hardly ever what a member of an unknown value means. The
// exceptions are here: a module that is loaded by name, and one that is passed around.

// loaders are the functions that give a module which is chosen at run time.
var loaders = lang.SetOf(`__import__ import_module import_fresh_module importorskip load_module load_source module_from_spec reload`)

// anyModule is the type of such a module. It has no files, so all its members are unknown.
var anyModule = lang.UnionType(&lang.Type{Form: lang.Module, Name: "*"}, nil)

// orModule returns what a call or subscript of type t gives, if that may be a module.
func orModule(site lang.Site, t *lang.Type) *lang.Type {
	from := site.X()
	if t == nil && site.Op() == facts.OpCall && loaders[from.Name()] {
		return anyModule
	}
	if from.Name() == "get" {
		from = from.X()
	}
	if from.Op() == facts.OpMember && from.Name() == "modules" && from.X().Name() == "sys" {
		return anyModule
	}
	return t
}

type passedKey struct{ module *lang.Unit }

// isPassed reports whether the module of a file is an argument to a function of the workspace.
func (p *rules) isPassed(module *lang.Unit) bool {
	return !p.Memo(passedKey{module}, func() lang.Meaning {
		stem, _ := stemOf(module.Path)
		if path.Base(stem) == "__init__" {
			stem = path.Dir(stem)
		}
		for _, u := range p.Mentioning(path.Base(stem)) {
			if u.FirstCall(func(call lang.Site) bool { return p.passes(call, stem) }).ID != 0 {
				return lang.Typed(nil)
			}
		}
		return lang.Absent
	}).IsAbsent()
}

// passes reports whether a call hands the module at stem to code of the workspace.
func (p *rules) passes(call lang.Site, stem string) bool {
	isModule := func(arg lang.Site) bool {
		if arg.Op() == facts.OpKeyword {
			arg = arg.X()
		}
		isImport := func(id facts.DeclID) bool { return arg.Unit.Decls[id].Kind == facts.Import }
		mayBe := arg.Name() == path.Base(stem) || arg.Op() == facts.OpName && slices.ContainsFunc(arg.Unit.Named(arg.Name()), isImport)
		return mayBe && slices.ContainsFunc(p.value(arg).Arms(), func(t *lang.Type) bool { return t.Is(lang.Module) && t.Name == stem })
	}
	return slices.ContainsFunc(call.Args(), isModule) &&
		slices.ContainsFunc(p.Eval(call.X()).Symbols, func(s lang.Symbol) bool { return !s.Unit.Prelude })
}
