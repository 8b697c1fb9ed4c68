package resolve

import (
	"tenon/internal/facts"
	"tenon/internal/lang"
)

// selfReferent is what an expression or declaration means to itself: it adds
// nothing to a union, and its members are unknown.
var selfReferent = lang.Meaning{Type: lang.NothingType}

func (e *engine) Eval(site lang.Site) lang.Meaning {
	if site.ID == 0 {
		return lang.Meaning{}
	}
	return e.get(e.slotsOf(site.Unit).exprs.at(int(site.ID)), selfReferent, func() lang.Meaning {
		if e.rules.Evaluate != nil {
			if m, ok := e.rules.Evaluate(site); ok {
				return m
			}
		}
		return e.Default(site)
	})
}

func (e *engine) Default(site lang.Site) lang.Meaning {
	switch x := site.Expr(); x.Op {
	case facts.OpName:
		return e.Lookup(site, site.Name(), x.Space)
	case facts.OpMember:
		if m := e.Member(site, e.Eval(site.X()).Type, site.Name(), x.Space); !m.IsAbsent() {
			return m
		}
		return lang.Meaning{}
	case facts.OpModule:
		return e.rules.Module(site)
	case facts.OpDecl:
		return e.Mean(site.Symbol())
	}
	return lang.Typed(e.typeOf(site))
}

// typeOf evaluates the operations that name nothing.
func (e *engine) typeOf(site lang.Site) *lang.Type {
	switch site.Op() {
	case facts.OpSelf:
		self := *e.generic(site.Symbol())
		self.Self = true
		return lang.StaticType(&self)
	case facts.OpCall, facts.OpNew:
		return e.Eval(site.X()).Type.Map(func(callee *lang.Type) *lang.Type { return e.yielded(site, callee) })
	case facts.OpApply:
		return e.Apply(e.Eval(site.X()).Type, each(site.Args(), e.Denoted))
	case facts.OpInstance:
		return e.Denoted(site.X())
	case facts.OpTypeOf:
		return lang.StaticType(e.value(site.X()))
	case facts.OpShape:
		return lang.StaticType(e.builtin(site.Name(), each(site.Args(), e.Denoted)))
	case facts.OpLiteral:
		return e.builtin(site.Name(), each(site.Args(), e.value))
	case facts.OpEither:
		return lang.UnionType(each(site.Args(), e.value)...)
	case facts.OpNth:
		return e.value(site.X()).Map(func(t *lang.Type) *lang.Type { return nth(t, int(site.Expr().At)) })
	case facts.OpKeyword, facts.OpExpect:
		return e.value(site.X())
	case facts.OpExpected:
		return lang.StaticType(e.Expected(site.X()))
	case facts.OpOperator:
		if e.rules.Operator != nil {
			return e.rules.Operator(site)
		}
	}
	return nil
}

func each[In, Out any](items []In, change func(In) Out) []Out {
	if len(items) == 0 {
		return nil
	}
	changed := make([]Out, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

func nth(t *lang.Type, n int) *lang.Type {
	switch {
	case t.IsBuiltin(lang.Tuple):
		return t.Arg(n)
	case t.Is(lang.Outside) && t.IsForeign():
		return lang.OutsideType("")
	}
	return nil
}

func (e *engine) value(site lang.Site) *lang.Type { return e.Eval(site).Type }

func (e *engine) Denoted(site lang.Site) *lang.Type { return e.Instance(e.value(site)) }

func (e *engine) builtin(name string, args []*lang.Type) *lang.Type {
	if e.rules.Builtin != nil {
		return e.rules.Builtin(name, args)
	}
	return lang.BuiltinType(name, args...)
}

func (e *engine) Mean(symbols ...lang.Symbol) lang.Meaning {
	if len(symbols) == 1 {
		return e.mean(symbols[0])
	}
	return lang.Merge(each(symbols, e.mean)...)
}

func (e *engine) mean(s lang.Symbol) lang.Meaning {
	if !s.Exists() {
		return lang.Meaning{}
	}
	m := e.get(e.slotsOf(s.Unit).decls.at(int(s.ID)), selfReferent, func() lang.Meaning {
		if s.Kind() == facts.Import {
			m := e.Eval(s.Unit.Site(s.Decl().Value))
			m.Via = s
			return m
		}
		return lang.Meaning{Symbols: []lang.Symbol{s}, Type: e.declaredType(s), Sure: true}
	})
	if len(m.Symbols) == 0 && s.Kind() != facts.Import {
		m.Symbols, m.Sure = []lang.Symbol{s}, true // only its type is out of reach
	}
	return m
}

// declaredType returns the type of a name that binds to s.
func (e *engine) declaredType(s lang.Symbol) *lang.Type {
	if e.rules.Declaration != nil {
		if t, ok := e.rules.Declaration(s); ok {
			return t
		}
	}
	switch d := s.Decl(); {
	case d.Kind.IsCallable():
		return &lang.Type{Form: lang.Func, Symbol: s}
	case d.Kind.IsType():
		return lang.StaticType(lang.NamedType(s))
	case d.Kind == facts.Impl:
		return lang.StaticType(e.Denoted(s.Unit.Site(d.Owner)))
	case d.Kind == facts.Module, d.Kind == facts.Namespace:
		return &lang.Type{Form: lang.Module, Symbol: s}
	case d.Kind == facts.Parameter && d.Flags.Has(facts.Variadic):
		return e.builtin(lang.Rest, []*lang.Type{e.Denoted(s.Unit.Site(d.Type))})
	case d.Kind == facts.Parameter && d.Type == 0:
		if t := e.contextualType(s); t != nil || d.Value == 0 {
			return t
		}
		return lang.UnionType(e.value(s.Unit.Site(d.Value)), nil) // callers may pass anything
	case d.Kind == facts.Variant && d.Type == 0 && s.Parent().Kind().IsType():
		return lang.NamedType(s.Parent())
	}
	return e.stated(s)
}

// stated returns the declared type of data or of a callable's result, or else
// the type of its value.
func (e *engine) stated(s lang.Symbol) *lang.Type {
	d := s.Decl()
	if d.Type != 0 {
		return e.Denoted(s.Unit.Site(d.Type))
	}
	return e.value(s.Unit.Site(d.Value))
}
