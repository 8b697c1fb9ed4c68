package javascript

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

type rules struct {
	lang.Resolver
	*projects
	extensions map[string][]lang.Symbol // by name; see [rules.extensionsNamed]
}

func newRules(resolver lang.Resolver) lang.Rules {
	r := &rules{resolver, newProjects(resolver), map[string][]lang.Symbol{}}
	return lang.Rules{
		Global: r.global, Module: r.module, Export: r.export, Files: moduleFiles,
		Evaluate: r.evaluate, Operator: r.operator, Declaration: r.declaration, Builtin: r.builtin,
		Member: r.member, Supertypes: r.supertypes, Callable: r.callable, Choose: r.choose, Infer: r.infer, Instantiate: r.instantiate,
		Same: r.same, Overridden: r.overridden, Plausible: r.plausible,
	}
}

// The files of the prelude.
const (
	standardLibrary = "lib.d.ts"
	reactLibrary    = "react.d.ts"
)

// standard returns a value of a type that the prelude declares.
func (r *rules) standard(name string, args ...*lang.Type) *lang.Type {
	if u := r.Prelude(standardLibrary); u != nil {
		if found := u.Declared(facts.FileScope, name, facts.Types); len(found) > 0 {
			return lang.NamedType(found[0], args...)
		}
	}
	return nil
}

// These can hold anything, which their unknown argument says to the resolver.
var (
	anything     = lang.BuiltinType(anyType, nil)
	globalObject = lang.BuiltinType("globalThis", nil)
)

func (r *rules) builtin(name string, args []*lang.Type) *lang.Type {
	switch name {
	case anyType:
		return anything
	case objectType, functionType:
		return lang.BuiltinType(name, nil)
	case nullType:
		return lang.NothingType
	case fromHost:
		return lang.OutsideType("")
	case lang.Rest:
		return r.standard(arrayType, args...)
	case arrayType, promiseType, iteratorType:
		return r.standard(name, args...)
	case intersection:
		return intersect(args...)
	}
	return lang.BuiltinType(name, args...)
}

func (r *rules) value(site lang.Site) *lang.Type { return r.Eval(site).Type }

func (r *rules) evaluate(site lang.Site) (m lang.Meaning, ok bool) {
	switch site.Op() {
	case facts.OpName:
		if site.Name() == lang.Super {
			return lang.Typed(r.extended(enclosingClass(site))), true
		}
		m = r.inSpace(r.Default(site), site.Expr().Space)
	case facts.OpMember:
		m = r.selected(site)
	case facts.OpCall:
		m = r.Default(site)
	case facts.OpNew:
		m = lang.Typed(r.construction(site))
	case facts.OpExpected:
		return lang.Typed(lang.StaticType(r.wantedOf(site.X()))), true
	default:
		return m, false
	}
	if site.Expr().Space == facts.Types {
		m.Type = asType(m.Type)
	}
	if m.Type = r.reduced(m.Type); site.Expr().Role == facts.AsCall {
		m.Type = keep(m.Type, func(arm *lang.Type) bool { return primitiveOf(arm) == "" && !arm.IsStandard(arrayType) })
	}
	return m, true
}

// asType returns the type that a value stands for where a type is wanted: a member
// of an enum for itself, and in JSDoc, a function for what it constructs.
func asType(t *lang.Type) *lang.Type {
	if t.Is(lang.Named) && t.Symbol.Kind() == facts.Variant || t.Is(lang.Func) {
		return lang.StaticType(lang.NamedType(t.Symbol))
	}
	return t
}

func enclosingClass(site lang.Site) lang.Symbol {
	s := site.Enclosing()
	for s.Exists() && s.Kind() != facts.Class {
		s = s.Parent()
	}
	return s
}

// extended returns the value that a class extends.
func (r *rules) extended(class lang.Symbol) *lang.Type {
	if !class.Has(extendsFirst) {
		return nil
	}
	return r.value(class.Unit.Site(class.Decl().Bases[0]))
}

// inSpace picks what a use sees of a name that is several things at once, such as
// a class and a namespace. Members of the others are found through [rules.same].
func (r *rules) inSpace(m lang.Meaning, space facts.Space) lang.Meaning {
	if len(m.Symbols) < 2 || space == 0 || !m.Sure {
		return m
	}
	seen := slices.DeleteFunc(slices.Clone(m.Symbols), func(s lang.Symbol) bool { return !s.Decl().Space.Meets(space) })
	if len(seen) == 0 {
		return m
	}
	rank := func(s lang.Symbol) int {
		return slices.Index([]facts.Kind{facts.Namespace, facts.Interface, facts.Enum, facts.Class}, s.Kind()) & 7
	}
	best := slices.MaxFunc(seen, func(x, y lang.Symbol) int { return rank(x) - rank(y) })
	typed := []lang.Symbol{best}
	if !best.Kind().IsType() && !best.Kind().IsContainer() {
		typed = slices.DeleteFunc(slices.Clone(seen), func(s lang.Symbol) bool { return rank(s) != rank(best) })
	}
	m.Symbols, m.Type = seen, r.Mean(typed...).Type
	return m
}

func (r *rules) declaration(s lang.Symbol) (*lang.Type, bool) {
	switch d := s.Decl(); {
	case s.Has(objectLiteral), d.Kind == facts.Variant:
		return lang.NamedType(s), true
	case isUniqueSymbol(s):
		return lang.BuiltinType(symbolType, lang.BuiltinType(stringLiteral+d.Name)), true
	case s.Has(annotated):
		t := r.Denoted(s.Unit.Site(d.Marks[0]))
		return t, t != nil || !d.Kind.IsCallable()
	case s.Has(setter):
		for _, parameter := range s.Children(facts.Parameter) {
			return r.Mean(parameter).Type, true
		}
	case d.Kind == facts.Parameter && d.Type == 0 && d.Value != 0 && isTyped(s.Unit) && s.Unit.Referrer(d.Parent) == 0:
		return r.value(s.Unit.Site(d.Value)), true
	}
	return nil, false
}

// isUniqueSymbol reports whether s is a constant that holds a symbol of its own. Its type
// carries its name, by which the members that it is the key of are found.
func isUniqueSymbol(s lang.Symbol) bool {
	value := s.Unit.Site(s.Decl().Value)
	maker := value.X()
	if maker.Name() == "for" {
		maker = maker.X()
	}
	return s.Kind() == facts.Constant && value.Op() == facts.OpCall && maker.Op() == facts.OpName && maker.Name() == "Symbol"
}

func isTyped(u *lang.Unit) bool { return u.Language.Grammar() != "javascript" }

func (r *rules) global(site lang.Site, name string, space facts.Space) lang.Meaning {
	switch name {
	case "globalThis", "window", "self", "global":
		return lang.Typed(globalObject)
	case "arguments", "require", "eval":
		return lang.Typed(nil)
	case "exports":
		return lang.Typed(fileModule(site.Unit.Path))
	}
	if u := r.Prelude(standardLibrary); u != nil {
		if found := u.Declared(facts.FileScope, name, space); len(found) > 0 {
			return r.Mean(found...)
		}
	}
	if site.Unit.Prelude {
		return lang.Typed(lang.OutsideType(name))
	}
	declared := slices.DeleteFunc(r.Declaring(name), func(s lang.Symbol) bool {
		onWindow := slices.Contains([]string{"globalThis", "window", "self", "global"}, s.Listed().Qualifier)
		return !s.Has(global) && !onWindow || !s.Decl().Space.Meets(space)
	})
	if len(declared) == 0 && space == facts.Types && !isTyped(site.Unit) {
		return lang.Meaning{} // unchecked JSDoc names types that it does not import
	}
	if len(declared) == 0 {
		if inPages := r.pageGlobals(site, name, space); len(inPages) > 0 {
			return r.candidates(inPages)
		}
		// The runtime supplies the value; the workspace may add to its interface.
		added := slices.DeleteFunc(r.Declaring(name), func(s lang.Symbol) bool { return !s.Has(global) || !isAmbient(s) || s.Kind() != facts.Interface })
		return lang.Meaning{Symbols: added, Type: lang.OutsideType(name), Sure: !site.Unit.Partial(), Open: site.Unit.Partial()}
	}
	// Which scripts are loaded together is not written in them, so one of another
	// package, or one of several, is only a candidate.
	near := slices.DeleteFunc(slices.Clone(declared), func(s lang.Symbol) bool {
		return !isAmbient(s) && r.packageOf(s.Unit.Path) != r.packageOf(site.Unit.Path)
	})
	if len(near) == 0 || slices.ContainsFunc(near, func(s lang.Symbol) bool { return !slices.Contains(r.Same(near[0]), s) }) {
		return r.candidates(declared)
	}
	return r.Mean(near...)
}

// candidates returns the meaning of a name that binds to one of several things,
// which are not overloads.
func (r *rules) candidates(symbols []lang.Symbol) lang.Meaning {
	meanings := make([]lang.Meaning, len(symbols))
	for i, s := range symbols {
		meanings[i] = r.Mean(s)
	}
	return lang.Join(meanings...).Doubted()
}

// isAmbient reports whether a global only describes something.
func isAmbient(s lang.Symbol) bool { return s.Parent().Has(global) || isDeclarationFile(s.Unit.Path) }

func isDeclarationFile(path string) bool {
	return strings.HasSuffix(path, ".d.ts") || strings.HasSuffix(path, ".d.mts") || strings.HasSuffix(path, ".d.cts")
}
