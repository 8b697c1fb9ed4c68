package java

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/lang/nominal"
)

// unlisted is the method of the prelude that stands for the overloads which a
// class may inherit from outside the workspace.
const unlisted = "unlisted"

func (j *rules) supertypes(t *lang.Type) []*lang.Type {
	if isStandard(t, "Object") || isPrimitive(t) {
		return nil
	}
	return append(j.Bases(t), j.standard("Object"))
}

// isOpaque reports whether t may have members and supertypes that are not known.
func isOpaque(t *lang.Type) bool {
	return t == nil || t.Is(lang.Outside) || t.Is(lang.Named) && t.Symbol.Unit.Prelude && !t.IsParameter() && !isStandard(t, "Object")
}

func (j *rules) member(site lang.Site, receiver *lang.Type, name string, space facts.Space) lang.Meaning {
	t := receiver
	if t.Is(lang.Static) {
		t = t.Arg(0)
	}
	switch isEnum := t.Is(lang.Named) && t.Symbol.Kind() == facts.Enum && space.Meets(facts.Functions); {
	case t.IsBuiltin(array) && name == "length":
		return lang.Typed(lang.BuiltinType("int"))
	case t.IsBuiltin(array) && name == "clone":
		return j.implicit(site, t)
	case isEnum && name == "values" && len(t.Symbol.Members(name, facts.Functions)) == 0:
		return j.implicit(site, lang.BuiltinType(array, lang.NamedType(t.Symbol)))
	case isEnum && name == "valueOf" && len(t.Symbol.Members(name, facts.Functions)) == 0:
		return j.implicit(site, lang.NamedType(t.Symbol))
	case space == 0: // a static import takes all that has the name
		found := slices.DeleteFunc([]lang.Meaning{j.member(site, receiver, name, facts.Functions), j.member(site, receiver, name, ambiguous)},
			func(m lang.Meaning) bool { return !m.Found() })
		if len(found) > 0 {
			return lang.Join(found...)
		}
	}
	return j.inherited(site, receiver, t, name, space)
}

// implicit returns a method that the compiler declares, given its result.
func (j *rules) implicit(site lang.Site, result *lang.Type) lang.Meaning {
	return j.Access(result, lang.NamedType(j.typeIn(site.Unit, "tenon", "Implicit"), result), j.typeIn(site.Unit, "tenon", "Implicit").Members(unlisted, 0)...)
}

// inherited finds the first field or type of a name, or all methods of it that
// are not overridden.
func (j *rules) inherited(site lang.Site, receiver, t *lang.Type, name string, space facts.Space) lang.Meaning {
	var found []lang.Meaning
	var methods, opaque []*lang.Type
	for i, ancestor := range nominal.Lineage(j, t) {
		if isOpaque(ancestor) {
			opaque = append(opaque, ancestor)
		}
		if !ancestor.Is(lang.Named) {
			continue
		}
		for _, member := range declaredMembers(ancestor.Symbol, name, space) {
			// A private member is not inherited, but a bound or "super" reaches it.
			if member.Has(facts.Private) && (member.Unit != site.Unit || i > 0 && site.Op() == facts.OpName) {
				continue
			}
			m := j.Access(receiver, ancestor, member)
			if member.Kind() != facts.Method {
				return m
			}
			if !slices.ContainsFunc(methods, func(nearer *lang.Type) bool {
				return nearer.Symbol.Parent() != member.Parent() && j.sameParameters(nearer, m.Type)
			}) {
				found, methods = append(found, m), append(methods, m.Type)
			}
		}
	}
	switch {
	case len(found) > 0 && len(opaque) > 0 && site.Expr().Role != facts.AsImport:
		return lang.Merge(append(found, j.implicit(site, nil))...)
	case len(found) > 0:
		return lang.Merge(found...)
	}
	return outsideMember(opaque, name, space)
}

// outsideMember returns what a name means that only ancestors outside the workspace can declare.
func outsideMember(opaque []*lang.Type, name string, space facts.Space) lang.Meaning {
	switch {
	case len(opaque) == 0 || slices.Contains(opaque, nil):
		return lang.Meaning{}
	case space == facts.Types || nominal.LooksLikeType(name):
		return lang.Typed(lang.OutsideType(name))
	}
	return lang.OutsideMember(lang.OutsideType("", opaque...), "")
}

// declaredMembers returns a class's own members of a name. A record's written accessor replaces its component.
func declaredMembers(class lang.Symbol, name string, space facts.Space) []lang.Symbol {
	members := class.Members(name, space)
	if len(members) > 1 && space == facts.Functions && slices.ContainsFunc(members, isAccessor) {
		return slices.DeleteFunc(members, func(s lang.Symbol) bool { return s.Kind() == facts.Field })
	}
	return members
}

func isAccessor(s lang.Symbol) bool {
	return s.Kind() == facts.Method && len(s.Children(facts.Parameter)) == 0
}

func (j *rules) constructors(_ lang.Site, t *lang.Type) lang.Meaning {
	if found := t.Symbol.Children(facts.Constructor); len(found) > 0 {
		return j.Access(t, t, found...)
	}
	return lang.Absent
}

// callable returns the one abstract method of a functional interface.
func (j *rules) callable(t *lang.Type) *lang.Type {
	if !t.Is(lang.Named) || t.Symbol.Kind() != facts.Interface {
		return nil
	}
	implemented := []string{"equals", "hashCode", "toString"}
	for _, ancestor := range nominal.Lineage(j, t) {
		if !ancestor.Is(lang.Named) {
			continue
		}
		methods := ancestor.Symbol.Children(facts.Method)
		for _, method := range methods {
			if method.Has(facts.Abstract) && !slices.Contains(implemented, method.Name()) {
				return j.Access(t, ancestor, method).Type
			}
		}
		for _, method := range methods {
			implemented = append(implemented, method.Name())
		}
	}
	return nil
}

func (j *rules) parameterTypes(fn *lang.Type) (types []*lang.Type) {
	for _, param := range j.Parameters(fn) {
		t := j.ParameterType(fn, param)
		if param.Has(facts.Variadic) {
			t = lang.BuiltinType(array, t)
		}
		types = append(types, t)
	}
	return types
}

// sameParameters reports whether one method has the signature that overrides another's.
func (j *rules) sameParameters(sub, base *lang.Type) bool {
	return slices.EqualFunc(j.parameterTypes(sub), j.parameterTypes(base), j.sameErasure)
}

// overriddenIn returns the methods of class's supertypes that method overrides there.
func (j *rules) overriddenIn(class *lang.Type, method lang.Symbol) (bases []lang.Symbol) {
	ancestors := j.Ancestors(class)
	own := slices.IndexFunc(ancestors, func(t *lang.Type) bool { return t.Is(lang.Named) && t.Symbol == method.Parent() })
	if own < 0 {
		return nil
	}
	fn := j.Access(class, ancestors[own], method).Type
	for i, ancestor := range ancestors {
		if !ancestor.Is(lang.Named) || i == own {
			continue
		}
		for _, base := range ancestor.Symbol.Members(method.Name(), facts.Functions) {
			isInherited := base.Kind() == facts.Method && !base.Has(facts.Private|facts.Static)
			if !isInherited || !j.sameParameters(fn, j.Access(class, ancestor, base).Type) {
				continue
			}
			if i < own {
				return nil // the class overrides it itself
			}
			bases = append(bases, base)
		}
	}
	return bases
}

// overridden also finds the interfaces that a subclass implements with the method it inherits.
func (j *rules) overridden(method lang.Symbol) []lang.Symbol {
	if method.Kind() == facts.Field && method.Decl().Space.Meets(facts.Functions) {
		return slices.DeleteFunc(j.Namesakes(method), func(base lang.Symbol) bool { return !isAccessor(base) })
	}
	if method.Kind() != facts.Method || method.Has(facts.Private|facts.Static) {
		return nil
	}
	bases := j.overriddenIn(j.OwnerOf(method), method)
	isUnserved := func(s lang.Symbol) bool { return s.Parent().Kind() == facts.Interface && !slices.Contains(bases, s) }
	if method.Parent().Kind() != facts.Class || !slices.ContainsFunc(j.Declaring(method.Name()), isUnserved) {
		return bases
	}
	classes := []lang.Symbol{method.Parent()}
	for i := 0; i < len(classes); i++ {
		for _, subclass := range j.Subtypes(classes[i]) {
			if !slices.Contains(classes, subclass) {
				classes = append(classes, subclass)
				if len(subclass.Decl().Bases) > 1 {
					bases = append(bases, j.overriddenIn(lang.NamedType(subclass), method)...)
				}
			}
		}
	}
	return bases
}
