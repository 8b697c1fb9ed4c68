package javascript

import (
	"cmp"
	"path"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// fileModule returns the module that a file is. A namespace or an ambient module
// has a Symbol instead of a Name.
func fileModule(file string) *lang.Type { return &lang.Type{Form: lang.Module, Name: file} }

// moduleFiles returns the file that is imported to get a module: its own, or that
// of the Receiver which exports it.
func moduleFiles(module *lang.Type) []string {
	switch module = cmp.Or(module.Receiver, module); {
	case module.Name != "":
		return []string{module.Name}
	case module.Symbol.Unit.Prelude:
		return nil
	}
	return []string{module.Symbol.Unit.Path}
}

func (r *rules) module(site lang.Site) lang.Meaning { return r.moduleNamed(site.Unit, site.Name()) }

func (r *rules) moduleNamed(from *lang.Unit, specifier string) lang.Meaning {
	if specifier == ownSpecifier {
		return lang.Typed(fileModule(from.Path))
	}
	file, isOutside := r.resolve(from.Path, specifier)
	if file != "" {
		return lang.Typed(fileModule(file))
	}
	if u := r.Prelude(reactLibrary); specifier == "react" && u != nil {
		return lang.Typed(r.Mean(u.Declared(facts.FileScope, specifier, 0)...).Type)
	}
	for _, s := range r.Declaring(specifier) {
		if s.Has(ambientModule) && s.Has(global) && s.Decl().Inner != 0 {
			return lang.Typed(r.Mean(s).Type)
		}
	}
	if isOutside {
		return lang.Typed(lang.OutsideType(specifier))
	}
	return lang.Meaning{}
}

// body is a file, or one of the declarations of a namespace.
type body struct {
	unit   *lang.Unit
	parent facts.DeclID
}

// exports returns what b itself exports under a name.
func (b body) exports(name string) (found []lang.Symbol) {
	for _, id := range b.unit.Named(name) {
		if d := &b.unit.Decls[id]; d.Parent == b.parent && d.Flags.Has(ownName) {
			found = append(found, lang.Symbol{Unit: b.unit, ID: id})
		}
	}
	return found
}

// whole returns the export that stands for all of b, as "module.exports =" makes it.
func (b body) whole() []lang.Symbol {
	return slices.DeleteFunc(b.exports(defaultExport), func(s lang.Symbol) bool { return !s.Has(wholeModule) })
}

func (r *rules) bodies(module *lang.Type) (bodies []body) {
	if module.Symbol.Exists() {
		for _, s := range r.Same(module.Symbol) {
			if s.Kind().IsContainer() {
				bodies = append(bodies, body{s.Unit, s.ID})
			}
		}
		return bodies
	}
	for _, file := range []string{module.Name, r.twin(module.Name)} {
		if u := r.Unit(file); u != nil {
			bodies = append(bodies, body{unit: u})
		}
	}
	return bodies
}

type exportKey struct {
	file      string
	namespace lang.Symbol
	name      string
}

func (r *rules) export(site lang.Site, module *lang.Type, name string, space facts.Space) lang.Meaning {
	bodies := r.bodies(module)
	if len(bodies) == 0 {
		if slices.Contains([]string{".json", ".css", ".scss", ".sass", ".less", ".svg", ".png", ".jpg", ".node"}, path.Ext(module.Name)) {
			return lang.Typed(lang.OutsideType(""))
		}
		return lang.Meaning{}
	}
	if space == required {
		if whole := bodies[0].whole(); len(whole) > 0 {
			return r.oneOf(whole)
		}
		return lang.Typed(module)
	}
	m := r.Memo(exportKey{module.Name, module.Symbol, name}, func() lang.Meaning { return r.exported(bodies, name) })
	switch {
	case !m.IsAbsent():
		return r.inSpace(m, space)
	case name == defaultExport && site.Expr().Role == facts.Hidden:
		return lang.Typed(module) // a CommonJS module is its own default export
	case bodies[0].unit.Prelude:
		return lang.Typed(lang.OutsideType(module.Symbol.Name() + "." + name))
	}
	return m
}

// oneOf returns the meaning of exports of one name. A module that assigns one
// twice picks between them as it runs.
func (r *rules) oneOf(exports []lang.Symbol) lang.Meaning {
	m := r.Mean(exports...)
	if len(exports) > 1 && slices.ContainsFunc(m.Symbols, func(s lang.Symbol) bool { return s.Name() != m.Symbols[0].Name() }) {
		return r.candidates(exports)
	}
	return m
}

func (r *rules) exported(bodies []body, name string) lang.Meaning {
	var found []lang.Symbol
	for _, b := range bodies {
		if found = append(found, b.exports(name)...); len(found) > 0 && b.parent == 0 {
			break
		}
	}
	if len(found) > 0 {
		return r.oneOf(found)
	}
	missed := lang.Absent
	for _, b := range bodies {
		if b.parent == 0 && isDeclarationFile(b.unit.Path) {
			if declared := b.unit.Declared(facts.FileScope, name, 0); len(declared) > 0 && len(b.whole()) == 0 {
				return r.Mean(declared...)
			}
		}
		if name == defaultExport {
			continue
		}
		// Later wildcards first, as later spreads into "module.exports" win.
		for _, source := range slices.Backward(append(b.whole(), b.exports(facts.Wildcard)...)) {
			switch m := r.Member(lang.Site{Unit: b.unit}, r.Mean(source).Type, name, 0); {
			case m.Found():
				return m
			case missed.IsAbsent() || m.IsUnknown():
				missed = m
			}
		}
	}
	return missed
}
