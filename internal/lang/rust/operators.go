package rust

import (
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// builtin makes a built-in type, or carries out the operation that it stands for.
func (r *rules) builtin(name string, args []*lang.Type) *lang.Type {
	for i, arg := range args {
		args[i] = known(arg)
	}
	t := lang.BuiltinType(name, args...)
	switch first := t.Arg(0); {
	case name == projection+"Sliced" && !first.IsParameter():
		return sliced(lang.BuiltinType(slice, t.Arg(1).Arg(0)), first)
	case isProjection(t):
		return r.project(lang.Site{}, first, t.Arg(1), name[len(projection):])
	case strings.HasPrefix(name, standard):
		return r.standard(name[len(standard):], args...)
	case name == tried:
		return first.Map(r.tried)
	case name == awaited:
		return r.project(lang.Site{}, first, r.standard("Future"), "Output")
	case name == deferred:
		return lang.BuiltinType(opaque, r.standard("Future", lang.BuiltinType(constraint+"Output", first)))
	}
	return t
}

func (r *rules) tried(t *lang.Type) *lang.Type {
	switch {
	case t.IsStandard("Result"), t.IsStandard("Option"):
		return t.Arg(0)
	case t.IsStandard("ControlFlow"):
		return t.Arg(1)
	case t.IsStandard("Poll") && t.Arg(0).IsStandard("Result"):
		return r.standard("Poll", t.Arg(0).Arg(0))
	}
	return outsidePart(t)
}

// outsidePart returns a part of t if t is from outside the workspace, else nil.
func outsidePart(t *lang.Type) *lang.Type {
	if t.Is(lang.Outside) && isForeign(t) {
		return lang.OutsideType("")
	}
	return nil
}

func (r *rules) operator(site lang.Site) *lang.Type {
	name := site.Name()
	switch name {
	case declared:
		t := known(r.Denoted(site.X()))
		if hasHoles(t) {
			t = fill(t, r.value(site.Arg(0)))
		}
		return t
	case qualified:
		return lang.StaticType(lang.BuiltinType(qualified, known(r.Denoted(site.X())), known(r.Denoted(site.Arg(0)))))
	case narrowed:
		return r.narrowed(site)
	case unpacked:
		return r.unpacked(site)
	case lent:
		return lend(r.value(site.X()), r.value(site.Arg(0)))
	case borrowed:
		if part := site.X(); isReference(r.value(matchedBy(part))) {
			return r.value(part)
		}
		return lang.BuiltinType(shared, r.value(site.X()))
	case built:
		return r.value(site.X()).Map(func(t *lang.Type) *lang.Type { return r.built(site, t) })
	}
	return r.value(site.X()).Map(func(t *lang.Type) *lang.Type {
		switch name {
		case dereferred:
			if t.IsBuiltin(pointer) {
				return t.Arg(0)
			}
			if target, ok := r.dereference(site, t); ok {
				return target
			}
			if t.Is(lang.Outside) {
				return outsidePart(t)
			}
			return t // a reference was lost on the way
		case iterated:
			return r.project(site, t, r.standard("IntoIterator"), "Item")
		case element:
			return lend(peeled(t).Arg(0), t)
		case readied:
			return t.Arg(0)
		case indexed:
			return r.indexed(site, t)
		}
		return r.overloaded(site, t, name[len(overloaded):])
	})
}

// lend returns a part of a value as a pattern binds it: by reference, if the
// value is behind one.
func lend(part, value *lang.Type) *lang.Type {
	if part == nil || !isReference(value) {
		return part
	}
	return lang.BuiltinType(value.Name, part)
}

// matchedBy returns the value that a pattern took part from, if it is a part.
func matchedBy(part lang.Site) lang.Site {
	switch {
	case part.Op() == facts.OpNth:
		return part.X().X()
	case part.Op() == facts.OpOperator && part.Name() == lent:
		return part.Arg(0)
	}
	return lang.Site{}
}

// narrowed returns the struct or variant that a pattern or literal names, with
// the type arguments of the value that is matched.
func (r *rules) narrowed(site lang.Site) *lang.Type {
	return r.value(site.Arg(0)).Map(func(named *lang.Type) *lang.Type {
		t := r.Instance(named)
		if named.Is(lang.Func) && isConstructor(named.Symbol) {
			t = lang.NamedType(named.Symbol, argsOf(r.Substitute(r.output(named.Symbol), environment(named)))...)
		}
		if !t.Is(lang.Named) || !hasHoles(t) {
			return t
		}
		value := peeled(r.value(site.X()))
		made := lang.NamedType(t.Symbol, fill(whole(t), value).Args...)
		if part := outsidePart(value); part != nil {
			made.Args = nil
			for range t.Args {
				made.Args = append(made.Args, part)
			}
		}
		return made
	})
}

func (r *rules) unpacked(site lang.Site) *lang.Type {
	var items []*lang.Type
	if len(site.Args()) == 0 {
		t := peeled(r.value(site.X()))
		if !t.IsBuiltin(lang.Tuple) {
			return outsidePart(t)
		}
		items = append(items, t.Args...)
	} else if t := r.narrowed(site).Arms()[0]; t.Is(lang.Named) {
		for _, field := range t.Symbol.Children(facts.Field) {
			items = append(items, r.Substitute(r.denoted(field.Unit, field.Decl().Type), bindingsOf(t)))
		}
	}
	for i, item := range items {
		items[i] = lend(item, r.value(site.X()))
	}
	return lang.BuiltinType(lang.Tuple, items...)
}

func (r *rules) built(site lang.Site, t *lang.Type) *lang.Type {
	if !t.Is(lang.Named) || !hasHoles(t) {
		return whole(t)
	}
	bound, pairs := bindingsOf(t), site.Args()
	for i := 0; i+1 < len(pairs); i += 2 {
		for _, field := range t.Symbol.Members(pairs[i].Name(), fields) {
			if pattern := r.denoted(field.Unit, field.Decl().Type); hasHoles(r.Substitute(pattern, bound)) {
				r.coerce(pattern, r.value(pairs[i+1]), &bound)
			}
		}
	}
	return r.Substitute(r.output(t.Symbol), bound)
}

func (r *rules) indexed(site lang.Site, t *lang.Type) *lang.Type {
	for step := range r.steps(site, t) {
		index := r.value(site.Arg(0))
		switch {
		case isReference(step), step.IsBuiltin(array), step.IsStandard("String"), step.IsStandard("Vec") && !isOurs(index):
			continue
		case step.IsBuiltin(slice) && (index == nil || isUnnamed(index)) && r.precedesStandardMethod(site):
			return nil // the index may be a range
		case step.IsBuiltin("str"):
			return step
		case step.IsBuiltin(slice) && !isOurs(index):
			return sliced(step, index)
		case step == nil:
			return nil
		}
		if output := r.project(site, step, r.standard("Index", index), "Output"); output != nil {
			return output
		}
	}
	return nil
}

func (r *rules) precedesStandardMethod(site lang.Site) bool {
	return len(r.library().Named(methodOn(site).Name())) > 0 && methodOn(site).ID != 0
}

func (r *rules) overloaded(site lang.Site, left *lang.Type, trait string) *lang.Type {
	operand, right := peeled(left), r.value(site.Arg(0))
	if !isOurs(operand) && !isAbstract(operand) && !isOurs(peeled(right)) {
		if operand.IsBuiltin(number) && trait != "Shl" && trait != "Shr" {
			return fill(operand, peeled(right))
		}
		if operand.Is(lang.Outside) {
			return outsidePart(operand)
		}
		return operand
	}
	if len(site.Args()) == 0 {
		return r.project(site, left, r.standard(trait), "Output")
	}
	return r.project(site, left, r.standard(trait, right), "Output")
}

// sliced returns what an index takes from a slice: a part for a range, else an item.
func sliced(t, index *lang.Type) *lang.Type {
	if index.IsStandard("Range") || index.Is(lang.Outside) && strings.HasPrefix(lastName(index), "Range") {
		return t
	}
	return t.Arg(0)
}
