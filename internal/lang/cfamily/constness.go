package cfamily

import (
	"tenon/internal/facts"
	"tenon/internal/lang"
)

// constness says whether an object is const, which chooses between a method's
// const and plain overloads. Types do not carry it, so it is read off declarations.
type constness uint8

const (
	maybeConst constness = iota
	isConst
	notConst
)

func constnessOf(constant bool) constness {
	if constant {
		return isConst
	}
	return notConst
}

// receiverConstness returns that of the object that a member is taken from.
func (c *rules) receiverConstness(member lang.Site) constness {
	for member.Op() == facts.OpApply {
		member = member.X()
	}
	if member.Op() == facts.OpName || member.X().Name() == lang.Super {
		return thisConstness(member)
	}
	return c.constness(member.X())
}

func thisConstness(site lang.Site) constness {
	s := site.Enclosing()
	for s.Exists() && s.Name() == "" {
		s = s.Parent()
	}
	if !s.Kind().IsCallable() || s.Kind() == facts.Macro {
		return maybeConst
	}
	return constnessOf(s.Has(readOnly))
}

// constness returns that of an object, or for a pointer, of what it points to.
func (c *rules) constness(site lang.Site) constness {
	switch site.Op() {
	case facts.OpOperator:
		return c.operatorConstness(site)
	case facts.OpInstance:
		if site.X().Name() == constType {
			return isConst
		}
	case facts.OpCall:
		if c.value(site.X()).Is(lang.Static) {
			return notConst
		}
		if m := c.Invoked(site); m.Sure && len(m.Symbols) > 0 {
			return c.declaredConstness(m.Symbols[0], constResult)
		}
	case facts.OpName, facts.OpMember:
		if m := c.Eval(site); m.Sure && len(m.Symbols) > 0 {
			s := m.Symbols[0]
			own := c.declaredConstness(s, readOnly)
			if own == notConst && s.Kind() == facts.Field && !s.Has(aloof|facts.Static) && !m.Type.IsBuiltin(pointer) {
				return c.receiverConstness(site)
			}
			return own
		}
	}
	return maybeConst
}

func (c *rules) operatorConstness(site lang.Site) constness {
	if site.Name() == this {
		return thisConstness(site)
	}
	operand, dereferences := c.value(site.X()), site.Name() == arrow || site.Name() == pointer
	switch {
	case operand.IsBuiltin(pointer) && !operand.Arg(0).IsBuiltin(pointer) && (dereferences || site.Name() == subscript):
		return c.constness(site.X())
	case dereferences && isSmartPointer(operand):
		return c.ownedConstness(site.X())
	}
	return maybeConst
}

func isSmartPointer(t *lang.Type) bool {
	return t.IsStandard("unique_ptr") || t.IsStandard("shared_ptr")
}

// ownedConstness returns that of what a smart pointer owns, if a name declares it.
func (c *rules) ownedConstness(site lang.Site) constness {
	for range maxNesting {
		if site.Op() == facts.OpApply {
			if isSmartPointer(c.value(site).Arg(0)) && isClass(c.value(site.Arg(0)).Arg(0)) {
				return constnessOf(site.Arg(0).Name() == constType)
			}
			break
		}
		m := c.Eval(site)
		if len(m.Symbols) != 1 {
			break
		}
		site = m.Symbols[0].Unit.Site(m.Symbols[0].Decl().Type)
	}
	return maybeConst
}

// declaredConstness reads the declared type of s, which flag says is const, through typedefs.
func (c *rules) declaredConstness(s lang.Symbol, flag facts.Flags) constness {
	for range maxNesting {
		declared := c.value(s.Unit.Site(s.Decl().Type))
		written := s.Unit.Site(s.Decl().Type)
		isPointer := written.Op() == facts.OpShape && written.Name() == pointer
		if isPointer {
			declared = c.value(written.Arg(0))
		}
		switch t := declared.Arg(0); {
		case s.Unit.Prelude, s.Kind() == facts.Macro:
			return maybeConst
		case written.ID == 0 && s.Kind() == facts.Variable && !s.Has(flag|aloof) && isClass(c.Mean(s).Type) && s.Unit.Site(s.Decl().Value).Name() != eachOf:
			return notConst // a copy
		case s.Has(flag) && (isPointer || !c.Instance(declared).IsBuiltin(pointer) && written.ID != 0):
			return isConst
		case !declared.Is(lang.Static) || !t.Is(lang.Named) || t.IsParameter():
			return maybeConst
		case t.Symbol.Kind() != facts.Alias:
			return notConst
		default:
			s, flag = t.Symbol, readOnly
		}
	}
	return maybeConst
}
