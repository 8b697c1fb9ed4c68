package csharp

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

func (c *rules) operator(site lang.Site) *lang.Type {
	operand := c.Eval(site.X()).Type
	switch site.Name() {
	case lang.Super:
		return c.baseClass(c.Instance(operand))
	case unwrap:
		return operand.Map(unwrapped)
	case lift:
		return operand.Map(func(t *lang.Type) *lang.Type { return c.builtin(nullable, []*lang.Type{t}) })
	case difference:
		if operand.Is(lang.Named) && operand.Symbol.Kind() == facts.Enum {
			return nil // a number, or the enum
		}
		fallthrough
	case arithmetic:
		return c.promoted(operand, c.Eval(site.Arg(0)).Type)
	case "==", "!=", "<", "<=", ">", ">=":
		return c.compared(site)
	}
	return operand.Map(func(t *lang.Type) *lang.Type {
		if t.Is(lang.Outside) {
			return lang.OutsideMember(t, "").Type
		}
		return c.partOf(t, site)
	})
}

// compared returns the type of a comparison, which is not known where it may run an operator that yields no bool.
func (c *rules) compared(site lang.Site) *lang.Type {
	yieldsOther := func(s lang.Symbol) bool { return !c.Result(c.Mean(s).Type).IsStandard("Boolean") }
	if slices.ContainsFunc(c.Declaring("operator"+site.Name()), yieldsOther) && (!c.Eval(site.X()).Type.IsForeign() || !c.Eval(site.Arg(0)).Type.IsForeign()) {
		return nil
	}
	return c.standard("Boolean")
}

// partOf returns what awaiting, indexing, slicing, iterating over or deconstructing t yields.
func (c *rules) partOf(t *lang.Type, operation lang.Site) *lang.Type {
	switch name := operation.Name(); {
	case name == await && (t.IsStandard("Task") || t.IsStandard("ValueTask")):
		return t.Arg(0)
	case name == item && (isTuple(t) || t.IsStandard("KeyValuePair") || t.IsStandard("Tuple")):
		return t.Arg(len(operation.Args()))
	case name == slice && (t.IsBuiltin(array) || t.Is(lang.Named) && t.Symbol.Unit.Prelude):
		return t
	case t.IsBuiltin(array) || t.IsBuiltin(matrix):
		return t.Arg(0)
	case name == index:
		return c.indexed(t)
	case name == element:
		return c.enumerated(operation, t)
	}
	return nil
}

// enumerated returns the type of the items of t. Its own GetEnumerator comes before its interfaces.
func (c *rules) enumerated(site lang.Site, t *lang.Type) *lang.Type {
	own := c.Walk(t, c.providers(t), "GetEnumerator", facts.Values, func(s lang.Symbol) bool { return s.Has(facts.Exported) && !s.Unit.Prelude })
	if len(own.Found) > 0 {
		return c.Member(lang.Site{Unit: site.Unit}, c.Result(own.Found[0].Type), "Current", facts.Values).Type
	}
	for _, ancestor := range nominal.Lineage(c, t) {
		if ancestor.Arg(0) != nil && (ancestor.IsStandard("IEnumerable") || ancestor.IsStandard("IAsyncEnumerable")) {
			return ancestor.Arg(0)
		}
	}
	return nil
}

// indexed returns what all indexers of t yield, but for those that a nearer one hides.
func (c *rules) indexed(t *lang.Type) *lang.Type {
	var results []*lang.Type
	var nearer []string
	for _, ancestor := range nominal.Lineage(c, t) {
		if !ancestor.Is(lang.Named) || len(results) > 0 && (ancestor.IsStandard("IList") && len(ancestor.Args) == 0 || isInterface(ancestor) && !isInterface(t) && !ancestor.Symbol.Unit.Prelude) {
			continue
		}
		for _, indexer := range ancestor.Symbol.Members("this", unnamed) {
			if overload := indexer.Listed().Overload; !indexer.Has(explicit) && !slices.Contains(nearer, overload) {
				results, nearer = append(results, c.Access(t, ancestor, indexer).Type), append(nearer, overload)
			}
		}
	}
	if result := lang.UnionType(results...); len(results) > 0 && !result.Is(lang.Union) {
		return result
	}
	return nil
}
