package cfamily

import (
	"slices"
	"strconv"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

func (c *rules) operator(site lang.Site) *lang.Type { return c.operate(site, c.value) }

// operate gives the type of an operator, with value giving those of its operands.
func (c *rules) operate(site lang.Site, value func(lang.Site) *lang.Type) *lang.Type {
	switch site.Name() {
	case globalScope:
		return &lang.Type{Form: lang.Module}
	case this:
		return c.this(site)
	case lang.Super, constType:
		return value(site.X())
	case address:
		return builtin(pointer, []*lang.Type{value(site.X())})
	case conditional:
		return either(value(site.X()), value(site.Arg(0)))
	case arithmetic:
		return c.arithmetic(value(site.X()), value(site.Arg(0)), site.Arg(1).Name())
	}
	return value(site.X()).Map(func(t *lang.Type) *lang.Type {
		switch site.Name() {
		case arrow:
			return c.pointee(t)
		case pointer:
			return c.dereferenced(t, "operator*")
		case subscript:
			return c.dereferenced(t, "operator[]")
		case eachOf:
			if t.Is(lang.Named) {
				t = c.resultOf(t, "begin")
			}
			return c.dereferenced(t, "operator*")
		case partOf:
			position, _ := strconv.Atoi(site.Arg(0).Name()) // the extractor wrote it
			return c.part(t, position)
		}
		return nil
	})
}

func (c *rules) this(site lang.Site) *lang.Type {
	for _, in := range c.contexts(site) {
		if in.unknown {
			break
		}
		if in.class != nil {
			return builtin(pointer, []*lang.Type{in.class})
		}
	}
	return nil
}

// either returns the type of a conditional expression.
func either(a, b *lang.Type) *lang.Type {
	isNull := func(t *lang.Type) bool { return t.IsBuiltin(nullPointer) || t.IsBuiltin(zeroLiteral) }
	switch {
	case isNull(a) && b != nil && !isNumber(b):
		return b
	case isNull(b) && !isNumber(a), a.Equal(b):
		return a
	case isNumber(a) && isNumber(b):
		return nil
	}
	return lang.UnionType(a, b, nil) // one converts to the other
}

func (c *rules) arithmetic(left, right *lang.Type, operator string) *lang.Type {
	leftName, _ := numberName(left)
	rightName, _ := numberName(right)
	switch {
	case left.IsBuiltin(pointer) && right.IsBuiltin(pointer):
		return lang.BuiltinType(someInteger)
	case left.IsBuiltin(pointer), left.IsStandard("string"), left.IsStandard("iterator") && !right.Is(lang.Named):
		return left
	case right.IsBuiltin(pointer) && leftName != "", right.IsStandard("string") && operator == "operator+" && !isOwnType(left):
		return right
	case left.Is(lang.Union) && !slices.ContainsFunc(left.Args, func(t *lang.Type) bool { return !t.IsBuiltin(pointer) }):
		return left
	case isOwnType(left):
		return c.resultOf(left, operator)
	case leftName == "" || rightName == "":
		if left.IsForeign() && right.IsForeign() {
			return lang.OutsideType("")
		}
		return nil
	case leftName == "double" || rightName == "double":
		return lang.BuiltinType("double")
	case isFloating(leftName) || isFloating(rightName):
		return nil
	case leftName == "int" && rightName == "int":
		return lang.BuiltinType("int")
	}
	return lang.BuiltinType(someInteger)
}

// resultOf returns what the methods of a name yield, where the call is only implied.
func (c *rules) resultOf(t *lang.Type, method string) *lang.Type {
	found := c.Member(lang.Site{}, t, method, facts.Values).Type
	functions := []*lang.Type{found}
	if found.Is(lang.Overloads) {
		functions = found.Args
	}
	var results []*lang.Type
	for _, function := range functions {
		isBinary := method == "operator*" && len(c.Parameters(function)) > 0
		if !isBinary {
			results = append(results, c.Result(function))
		}
	}
	if result := lang.UnionType(results...); !result.Is(lang.Union) && !result.Is(lang.Nothing) {
		return result
	}
	if len(results) == 0 {
		return nil
	}
	return lang.UnionType(append(results, nil)...)
}

func (c *rules) dereferenced(t *lang.Type, method string) *lang.Type {
	return t.Map(func(t *lang.Type) *lang.Type {
		switch {
		case t.IsBuiltin(pointer):
			return t.Arg(0)
		case t.IsBuiltin(stringLiteral):
			return lang.BuiltinType("char")
		case t.Is(lang.Func):
			return t
		case t.Is(lang.Outside):
			return lang.OutsideMember(t, "").Type
		case t.Is(lang.Named):
			return c.resultOf(t, method)
		}
		return nil
	})
}

// pointee returns what "->" reaches, through any number of overloads of it.
func (c *rules) pointee(t *lang.Type) *lang.Type {
	for range maxNesting {
		if !t.Is(lang.Named) {
			return c.dereferenced(t, "")
		}
		t = c.resultOf(t, "operator->")
	}
	return nil
}

// part returns an element of an array, or the field of a struct at a position.
func (c *rules) part(t *lang.Type, position int) *lang.Type {
	switch {
	case t.IsBuiltin(pointer):
		return t.Arg(0)
	case t.IsStandard("tuple"):
		return t.Arg(position)
	case t.IsStandard("vector"), t.IsStandard("array"):
		return t.Arg(0)
	case t.Is(lang.Outside):
		return lang.OutsideMember(t, "").Type
	case !isClass(t) || len(t.Symbol.Decl().Bases) > 0 || len(t.Symbol.Children(facts.Constructor)) > 0:
		return nil
	}
	fields := slices.DeleteFunc(t.Symbol.Children(facts.Field), func(s lang.Symbol) bool { return s.Has(facts.Static) })
	if position >= len(fields) {
		return nil
	}
	return c.Access(t, t, fields[position]).Type
}
