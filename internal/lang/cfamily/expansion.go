package cfamily

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// expansion binds the parameters of a macro to the types of a call's arguments.
type expansion struct {
	macro lang.Symbol
	args  []*lang.Type
	depth int
	steps *int // left for the outermost expansion and all within it
}

// maxExpansionSteps bounds the work on one call of a macro; past it the type is unknown.
const maxExpansionSteps = 500

// macrosCalled returns the macros with parameters that a call may expand.
func (c *rules) macrosCalled(call lang.Site) (macros []lang.Symbol) {
	for _, s := range c.Eval(call.X()).Symbols {
		if s.Has(functionLike) && s.Kind() == facts.Macro {
			macros = append(macros, s)
		}
	}
	return macros
}

// expand returns the type of a call of a macro, which stands in the body of
// outer unless that is nil. Alternatives that yield nothing known are left out,
// since all must suit the code around the call.
func (c *rules) expand(call lang.Site, outer *expansion) *lang.Type {
	inner := expansion{steps: new(maxExpansionSteps)}
	if outer != nil {
		inner.depth, inner.steps = outer.depth+1, outer.steps
	}
	for _, arg := range call.Args() {
		inner.args = append(inner.args, c.expanded(arg, outer))
	}
	var results []*lang.Type
	callee := c.Eval(call.X())
	for _, s := range callee.Symbols {
		result := c.Result(c.Mean(s).Type)
		if inner.macro = s; s.Kind() == facts.Macro {
			result = c.expanded(s.Unit.Site(s.Decl().Value), &inner)
		}
		if result != nil && !isNumber(result) && !result.Is(lang.Outside) || len(callee.Symbols) == 1 {
			results = append(results, result)
		}
	}
	if len(results) == 0 || !callee.Sure {
		results = append(results, nil)
	}
	return lang.UnionType(results...)
}

// expanded returns the type of an expression in the body of a macro.
func (c *rules) expanded(site lang.Site, e *expansion) *lang.Type {
	if e == nil {
		return c.value(site)
	}
	if *e.steps--; *e.steps < 0 || e.depth > maxNesting {
		return nil
	}
	value := func(operand lang.Site) *lang.Type { return c.expanded(operand, e) }
	switch site.Op() {
	case facts.OpName:
		if symbols := c.Eval(site).Symbols; len(symbols) > 0 && symbols[0].Kind() == facts.Parameter {
			if i := slices.Index(e.macro.Children(facts.Parameter), symbols[0]); i >= 0 && i < len(e.args) {
				return e.args[i]
			}
		}
	case facts.OpMember:
		return c.Member(site, value(site.X()), site.Name(), site.Expr().Space).Type
	case facts.OpOperator:
		return c.operate(site, value)
	case facts.OpInstance:
		return c.Instance(value(site.X()))
	case facts.OpShape:
		if site.Name() == pointer {
			return lang.StaticType(builtin(pointer, []*lang.Type{c.Instance(value(site.Arg(0)))}))
		}
	case facts.OpCall:
		if len(c.macrosCalled(site)) > 0 {
			return c.expand(site, e)
		}
		if callee := value(site.X()); callee.Is(lang.Static) {
			return c.Instance(callee)
		}
	}
	return c.value(site)
}

// macroArgument resolves a name that is an argument of a macro, which may make
// it a tag, a member, or part of another name.
func (c *rules) macroArgument(site, call lang.Site) lang.Meaning {
	m, name, args := c.Default(site), site.Name(), call.Args()
	position := slices.Index(args, site)
	isSpelt := func(macro lang.Symbol) bool {
		parameters := macro.Children(facts.Parameter)
		return position < len(parameters) && parameters[position].Has(spelt)
	}
	if inMacro(site) && len(m.Symbols) > 0 && m.Symbols[0].Kind() == facts.Parameter {
		return m
	}
	if !slices.ContainsFunc(c.macrosCalled(call), func(macro lang.Symbol) bool { return !isSpelt(macro) }) {
		return lang.Typed(nil)
	}
	if m.Found() {
		return m
	}
	if position > 0 && c.hasMembers(name) {
		if previous := c.value(args[position-1]); previous.Is(lang.Static) || previous.Is(lang.Union) && previous.Arg(0).Is(lang.Static) {
			if member := c.Member(site, c.Instance(previous), name, facts.Values); member.Found() {
				return member
			}
		}
	}
	if c.hasMembers(name) {
		return lang.Meaning{}
	}
	if tag := c.Lookup(site, name, facts.Tags); tag.Found() {
		return tag
	}
	return m
}
