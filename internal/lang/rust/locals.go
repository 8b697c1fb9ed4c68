package rust

import (
	"slices"

	"tenon/internal/facts"
	"tenon/internal/lang"
)

// parameterType gives a closure's parameter what its place says of it.
func (r *rules) parameterType(param lang.Symbol) *lang.Type {
	t, closure := r.denoted(param.Unit, param.Decl().Type), param.Parent()
	marks := closure.Decl().Marks
	if !hasHoles(t) || len(marks) == 0 || param.Unit.Site(marks[0]).Symbol() != closure {
		return t
	}
	site, position := param.Unit.Site(marks[0]), slices.Index(closure.Children(facts.Parameter), param)
	if signature := r.signatureOf(site, r.expected(site)); signature != nil && position < len(signature.Args)-1 {
		return fill(t, signature.Args[position])
	}
	// A closure that a variable holds takes what it is first called with.
	for _, variable := range closure.Parent().Children(facts.Variable) {
		if variable.Decl().Value != site.ID {
			continue
		}
		for _, use := range laterUses(variable) {
			if call := use.Call(); call.ID != 0 && t == nil {
				t = r.value(call.Arg(position))
			} else if signature := r.signatureOf(use, r.expected(use)); t == nil && signature != nil && position < len(signature.Args)-1 {
				t = signature.Args[position]
			}
		}
	}
	return t
}

// How far to look for the uses that tell a variable's type.
const (
	maxLaterUses        = 8
	maxLaterExpressions = 3000
)

// laterUses returns the first uses of a variable that has a Value.
func laterUses(variable lang.Symbol) (uses []lang.Site) {
	u, d := variable.Unit, variable.Decl()
	for id := d.Value + 1; int(id) < len(u.Exprs) && id < d.Value+maxLaterExpressions && len(uses) < maxLaterUses; id++ {
		e := &u.Exprs[id]
		if e.Scope < d.Scope {
			break
		}
		if e.Op == facts.OpName && e.Space == facts.Values && u.Names[e.Name] == d.Name && binds(variable, e) {
			uses = append(uses, u.Site(id))
		}
	}
	return uses
}

// binds reports whether a use of its name means the variable.
func binds(variable lang.Symbol, use *facts.Expr) bool {
	u, own := variable.Unit, variable.Decl()
	for scope := use.Scope; scope >= own.Scope; scope = u.Scopes[scope].Parent {
		for _, other := range u.Declared(scope, own.Name, facts.Values) {
			if visible := other.Decl().Visible; visible <= use.At && (scope != own.Scope || visible > own.Visible) {
				return false
			}
		}
		if scope == own.Scope {
			return own.Visible <= use.At
		}
	}
	return false
}

// variableType fills the holes in the type of a variable's value from how the
// variable is used, as in "let mut v = Vec::new(); v.push(x)".
func (r *rules) variableType(variable lang.Symbol) *lang.Type {
	value := variable.Unit.Site(variable.Decl().Value)
	t := r.value(value)
	isDeferred := value.Op() == facts.OpOperator && value.Name() == declared && value.Arg(0).ID == 0
	if !hasHoles(t) || t == nil && !isDeferred {
		return t
	}
	for _, use := range laterUses(variable) {
		if t = fill(t, r.evidence(use, t)); !hasHoles(t) {
			break
		}
	}
	return t
}

// evidence returns what one use says of the type t of a variable.
func (r *rules) evidence(use lang.Site, t *lang.Type) *lang.Type {
	u := use.Unit
	if use.Expr().Role == facts.AsWrite {
		for id := use.ID + 1; int(id) < len(u.Exprs) && id < use.ID+maxLaterExpressions; id++ {
			if site := u.Site(id); site.Op() == facts.OpExpect && site.Arg(0).X() == use {
				return r.value(site.X())
			}
		}
		return nil
	}
	if t == nil {
		return nil
	}
	if member := methodOn(use); member.ID != 0 {
		return r.receiverOf(member, t)
	}
	wanted := r.expected(use)
	if wanted.IsBuiltin(slice) && (t.IsStandard("Vec") || t.IsBuiltin(array)) {
		return &lang.Type{Form: t.Form, Symbol: t.Symbol, Name: t.Name, Args: wanted.Args}
	}
	return wanted
}

// methodOn returns the method that is called on receiver, if any.
func methodOn(receiver lang.Site) lang.Site {
	if next := receiver.Unit.Site(receiver.ID + 1); int(next.ID) < len(next.Unit.Exprs) && next.Expr().Space == methods && next.X() == receiver {
		return next
	}
	return lang.Site{Unit: receiver.Unit}
}

// receiverOf returns the type that the arguments of a method call imply for its receiver.
func (r *rules) receiverOf(member lang.Site, t *lang.Type) *lang.Type {
	fn := r.method(member, t, member.Name()).Type
	if !fn.Is(lang.Func) || fn.Symbol.Parent().Kind() != facts.Impl || len(member.Call().Args()) == 0 {
		return nil
	}
	bound := r.fromArguments(member.Call(), fn, environment(fn), func(_ int, arg lang.Site) bool { return !isClosure(arg) })
	return r.Substitute(r.ownerOf(fn.Symbol.Parent()), bound)
}
