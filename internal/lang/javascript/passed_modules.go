package javascript

import (
	"path"
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// An export is hardly ever what a member of an unknown value means. The exceptions are
// here: a module that is loaded by a computed name, and one that is passed around.

// computedModule is the operator for the module of "import(name)". It has no file, so all its members are unknown.
const computedModule = "import(*)"

// moduleMention is the name by which the importers of a file are found: the same for the file and its specifiers.
func moduleMention(fileOrSpecifier string) string {
	stem, _, _ := strings.Cut(path.Base(fileOrSpecifier), ".")
	return "module " + stem
}

type passedKey struct{ module *lang.Unit }

// isPassed reports whether the whole module of a file is an argument to a function of the workspace.
func (r *rules) isPassed(module *lang.Unit) bool {
	return !r.Memo(passedKey{module}, func() lang.Meaning {
		importers := r.Mentioning(moduleMention(module.Path))
		if moduleMention(module.Path) == moduleMention("index") {
			importers = slices.Concat(importers, r.Mentioning(moduleMention(path.Dir(module.Path))), r.Mentioning(moduleMention("..")))
		}
		if slices.ContainsFunc(importers, func(u *lang.Unit) bool { return r.passes(u, module.Path) }) {
			return lang.Typed(nil)
		}
		return lang.Absent
	}).IsAbsent()
}

// passes reports whether u gives the module of a file, alone or in an object, to a function of the workspace.
func (r *rules) passes(u *lang.Unit, file string) bool {
	return u.FirstCall(func(call lang.Site) bool {
		return slices.ContainsFunc(call.Args(), func(arg lang.Site) bool { return r.holdsModule(arg, file) }) && r.runsOwnCode(call)
	}).ID != 0
}

func (r *rules) holdsModule(arg lang.Site, file string) bool {
	if literal := arg.Symbol(); literal.Has(objectLiteral) {
		return slices.ContainsFunc(literal.Unit.Children(literal.ID), func(id facts.DeclID) bool {
			return r.isWholeModule(arg.Unit.Site(arg.Unit.Decls[id].Value), file)
		})
	}
	return r.isWholeModule(arg, file)
}

// isWholeModule reports whether site is all that "require" or "import *" gives of a file, or a name for that.
func (r *rules) isWholeModule(site lang.Site, file string) bool {
	if site.Op() == facts.OpName {
		via := r.Eval(site).Via
		if !via.Exists() {
			return false
		}
		site = via.Unit.Site(via.Decl().Value)
	}
	if site.Op() == facts.OpMember && site.Name() == defaultExport {
		site = site.X()
	}
	return site.Op() == facts.OpModule && r.value(site).Is(lang.Module) && r.value(site).Name == file
}

// runsOwnCode reports whether a call may run a function of the workspace.
func (r *rules) runsOwnCode(call lang.Site) bool {
	return slices.ContainsFunc(r.value(call.X()).Arms(), func(t *lang.Type) bool {
		if t.Is(lang.Static) || t.Is(lang.Overloads) {
			t = t.Arg(0)
		}
		return t != nil && t.Symbol.Exists() && !t.Symbol.Unit.Prelude
	})
}
