package cfamily

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

type rules struct {
	lang.Resolver
	includeGraph
	homes    map[lang.Symbol]string
	declared map[string]*namesakes
	usings   map[*lang.Unit]map[string][]lang.Symbol
}

func newRules(r lang.Resolver) lang.Rules {
	c := &rules{
		Resolver: r, includeGraph: newIncludeGraph(r),
		homes: map[lang.Symbol]string{}, declared: map[string]*namesakes{}, usings: map[*lang.Unit]map[string][]lang.Symbol{},
	}
	return lang.Rules{
		Global: c.global, Module: c.header, Files: headerFiles, Export: c.export,
		Evaluate: c.evaluate, Operator: c.operator, Declaration: c.declaration, Builtin: builtin,
		Member: c.member, Callable: c.callable, Constructors: c.constructors, Choose: c.choose, Infer: c.infer,
		Same: c.same, Overridden: c.overridden, Plausible: c.plausible,
	}
}

func isCPP(u *lang.Unit) bool { return u.Language.Name == "cpp" }

func builtin(name string, args []*lang.Type) *lang.Type {
	if name == pointer && len(args) == 1 && args[0].Is(lang.Union) {
		return args[0].Map(func(t *lang.Type) *lang.Type { return lang.BuiltinType(pointer, t) })
	}
	return lang.BuiltinType(name, args...)
}

func (c *rules) value(site lang.Site) *lang.Type { return c.Eval(site).Type }

func (c *rules) evaluate(site lang.Site) (lang.Meaning, bool) {
	switch site.Op() {
	case facts.OpCall:
		if macros := c.macrosCalled(site); len(macros) > 0 {
			return lang.Typed(c.expand(site, nil)), true
		}
	case facts.OpName:
		if call := site.User(); call.Op() == facts.OpCall && call.X() != site && len(c.macrosCalled(call)) > 0 {
			return c.macroArgument(site, call), true
		}
		if site.Expr().Role == facts.AsCall && isCPP(site.Unit) {
			m := c.Default(site)
			if m.Via.Has(facts.Local) { // as after "using std::swap"
				m = c.withArguments(site, site.Name(), m)
			}
			return m, true
		}
	case facts.OpMember:
		return c.qualifiedOrMember(site), true
	}
	return lang.Meaning{}, false
}

// qualifiedOrMember resolves a name after ".", "->" or "::", which may be a macro too.
func (c *rules) qualifiedOrMember(site lang.Site) lang.Meaning {
	m := c.Default(site)
	if len(m.Symbols) == 0 {
		if !isCPP(site.Unit) {
			m.Type = nil // a macro may have made the struct, from the workspace's types
		}
		if macros := c.visible(site, c.namesakes(site.Name()).macros); len(macros) > 0 && c.mayExpand(site, macros[0]) {
			return lang.Meaning{Symbols: macros, Sure: m.Sure || !c.hasMembers(site.Name()), Open: !m.Sure && c.hasMembers(site.Name())}
		}
		if found := c.displaced(site); m.Sure && len(found) > 0 {
			return c.meaning(site, found).Doubted()
		}
	}
	return m
}

// displaced returns what a qualified name may mean if macros open its namespace.
func (c *rules) displaced(site lang.Site) (found []lang.Symbol) {
	scope := c.value(site.X())
	if site.Expr().Space == facts.Values || !scope.Is(lang.Module) && !scope.Is(lang.Outside) || strings.HasPrefix(scope.Name, standard) || site.Unit.Prelude {
		return nil
	}
	n := c.namesakes(site.Name())
	for _, home := range n.homes {
		for _, s := range c.visible(site, inSpace(n.byHome[home], site.Expr().Space)) {
			if s.Has(displaced) && (home == "" || scope.Is(lang.Module) && strings.HasPrefix(scope.Name, home)) {
				found = append(found, s)
			}
		}
	}
	return found
}

func (c *rules) declaration(s lang.Symbol) (*lang.Type, bool) {
	switch kind := s.Kind(); {
	case kind == facts.Namespace:
		return &lang.Type{Form: lang.Module, Name: c.pathOf(s)}, true
	case kind == facts.Macro && !s.Has(functionLike):
		return c.value(s.Unit.Site(s.Decl().Value)), true
	case isTagged(kind) && s.Has(facts.Forward):
		var definitions []*lang.Type
		for _, other := range c.Same(s) {
			if !other.Has(facts.Forward | specialization) {
				definitions = append(definitions, lang.StaticType(lang.NamedType(other)))
			}
		}
		return lang.UnionType(definitions...), len(definitions) > 0
	}
	return nil, false
}

func isTagged(kind facts.Kind) bool { return isRecord(kind) || kind == facts.Enum }

// plausible knows that a bare name may be a member, and a qualified one anything.
func (c *rules) plausible(use lang.Site, target lang.Symbol) bool {
	kind := target.Kind()
	switch {
	case target.Listed() == nil, target.Has(facts.Local) && use.Unit != target.Unit, !use.Expr().Space.Meets(target.Decl().Space):
		return false
	case !isHeader(target.Unit.Path) && (kind == facts.Macro || target.Has(internal)) && !c.together(use.Unit, target.Unit):
		return false
	case use.Op() == facts.OpMember && use.Expr().Space == facts.Values:
		return target.IsMember() && kind != facts.Variant
	case use.Op() == facts.OpMember:
		return kind != facts.Macro
	}
	return !target.IsMember() || kind == facts.Variant || isCPP(target.Unit) || inMacro(use) || len(c.macrosCalled(use.User())) > 0
}

// inMacro reports whether site is in the body of a macro, whose names mean what
// they do where it is expanded.
func inMacro(site lang.Site) bool { return site.Enclosing().Kind() == facts.Macro }
