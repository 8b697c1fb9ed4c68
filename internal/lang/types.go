package lang

import (
	"slices"
	"strings"

	"tenon/internal/facts"
)

// Form says which sort of type a [Type] is.
type Form uint8

// The forms. An unknown type is a nil *Type, whose form is Unknown.
const (
	Unknown Form = iota
	// Named is a value of the declared type or type parameter Symbol, over Args.
	Named
	// Builtin is a value of the language's own type Name, over Args.
	Builtin
	// Outside is something, type or value, that is known to be declared outside
	// the workspace. Name is its path, where known; Args what it was given.
	Outside
	// Static is the type Args[0] itself, as a name or an annotation denotes it.
	Static
	// Func is the callable Symbol, taken from Receiver if that is set.
	Func
	// Overloads is a name for the several Func types in Args.
	Overloads
	// Union is one of Args. If one of them is nil, all are in doubt.
	Union
	// Module is a module, package or namespace. Its language says how Name and
	// Symbol identify it.
	Module
	// Nothing is null or no value at all. A union leaves it out.
	Nothing
)

// Names that mean the same in every language.
const (
	// Tuple is the Builtin type whose items an OpNth takes.
	Tuple = "tuple"
	// Rest is the Builtin type of a variadic parameter, over the type of each item.
	Rest = "rest"
	// Spread is the operator around an argument that stands for any number of them.
	Spread = "..."
	// Super is the operator that stands for a receiver whose members are those of
	// a base type, and are not overridden. The language's rules give its type.
	Super = "super"
)

// Type is what is known of an expression. It is immutable, and may be nil.
type Type struct {
	Form Form
	// Self marks a Named type that stands for the receiver's; see [facts.OpSelf].
	Self     bool
	Symbol   Symbol
	Name     string
	Args     []*Type
	Receiver *Type
	// Env binds the type parameters of the declarations around Symbol, and for a
	// Func, its own.
	Env Bindings
}

// NothingType is the type whose form is Nothing.
var NothingType = &Type{Form: Nothing}

// NamedType returns a value of the declared type s.
func NamedType(s Symbol, args ...*Type) *Type { return &Type{Form: Named, Symbol: s, Args: args} }

// BuiltinType returns a value of one of the language's own types.
func BuiltinType(name string, args ...*Type) *Type {
	return &Type{Form: Builtin, Name: name, Args: args}
}

// OutsideType returns something that is declared outside the workspace.
func OutsideType(name string, args ...*Type) *Type {
	return &Type{Form: Outside, Name: name, Args: args}
}

// StaticType returns the type t itself, as opposed to a value of it.
func StaticType(t *Type) *Type {
	if t == nil || t.Form == Outside {
		return t
	}
	return &Type{Form: Static, Args: []*Type{t}}
}

// maxArms bounds a union; the arms past it count as one unknown.
const maxArms = 64

// UnionType returns one of the given types, as simply as it can.
func UnionType(types ...*Type) *Type {
	var arms []*Type
	for _, t := range types {
		for _, arm := range t.Arms() {
			if len(arms) >= maxArms {
				arm = nil
			}
			if !arm.Is(Nothing) && !slices.ContainsFunc(arms, arm.Equal) {
				arms = append(arms, arm)
			}
		}
	}
	switch len(arms) {
	case 0:
		return NothingType
	case 1:
		return arms[0]
	}
	return &Type{Form: Union, Args: arms}
}

// Is reports whether t has the given form.
func (t *Type) Is(form Form) bool { return t == nil && form == Unknown || t != nil && t.Form == form }

// IsBuiltin reports whether t is the built-in type of that name.
func (t *Type) IsBuiltin(name string) bool { return t.Is(Builtin) && t.Name == name }

// IsStandard reports whether t is the prelude's type of that name.
func (t *Type) IsStandard(name string) bool {
	return t.Is(Named) && t.Symbol.Unit.Prelude && t.Symbol.Name() == name
}

// IsParameter reports whether t is a type parameter.
func (t *Type) IsParameter() bool { return t.Is(Named) && t.Symbol.Kind() == facts.TypeParameter }

// Arg returns one of Args, or nil.
func (t *Type) Arg(i int) *Type {
	if t == nil || i < 0 || i >= len(t.Args) {
		return nil
	}
	return t.Args[i]
}

// Arms returns the arms of a union, or else t alone.
func (t *Type) Arms() []*Type {
	if t.Is(Union) {
		return t.Args
	}
	return []*Type{t}
}

// Map returns the union of what change makes of each known arm of t.
func (t *Type) Map(change func(arm *Type) *Type) *Type {
	switch {
	case t == nil:
		return nil
	case t.Form != Union:
		return change(t)
	}
	arms := make([]*Type, len(t.Args))
	for i, arm := range t.Args {
		arms[i] = arm.Map(change)
	}
	return UnionType(arms...)
}

// maxTypeDepth is how far into a type anything looks. Types share their parts,
// so one that is small in memory can be vast as a tree.
const maxTypeDepth = 8

// Equal reports whether t and other are written alike.
func (t *Type) Equal(other *Type) bool { return t.equal(other, maxTypeDepth) }

func (t *Type) equal(other *Type, depth int) bool {
	if t == other || t == nil || other == nil || depth == 0 {
		return t == other
	}
	return t.Form == other.Form && t.Symbol == other.Symbol && t.Name == other.Name &&
		slices.EqualFunc(t.Args, other.Args, func(x, y *Type) bool { return x.equal(y, depth-1) }) &&
		slices.EqualFunc(t.Env, other.Env, func(x, y Binding) bool { return x.Param == y.Param && x.Type.equal(y.Type, depth-1) })
}

// IsForeign reports whether t is known to hold nothing that the workspace
// declares, so that outside code which is given it cannot hand any back.
func (t *Type) IsForeign() bool { return t.isForeign(maxTypeDepth) }

func (t *Type) isForeign(depth int) bool {
	if t == nil || depth == 0 || t.Form == Module || t.IsParameter() || t.Symbol.Exists() && !t.Symbol.Unit.Prelude {
		return false
	}
	return !slices.ContainsFunc(t.Args, func(arg *Type) bool { return !arg.isForeign(depth - 1) })
}

// String describes t for someone who is debugging.
func (t *Type) String() string { return t.describe(maxTypeDepth) }

func (t *Type) describe(depth int) string {
	if t == nil || depth == 0 {
		return "?"
	}
	prefixes := [...]string{Outside: "outside ", Static: "type", Func: "func ", Overloads: "overloads", Union: "union", Module: "module ", Nothing: "nothing"}
	text := prefixes[t.Form] + t.Name + t.Symbol.Name()
	if len(t.Args) == 0 {
		return text
	}
	args := make([]string, len(t.Args))
	for i, arg := range t.Args {
		args[i] = arg.describe(depth - 1)
	}
	return text + "<" + strings.Join(args, ", ") + ">"
}

// Binding gives a type parameter its argument. With no Param, it gives the type
// that [Type.Self] stands for.
type Binding struct {
	Param Symbol
	Type  *Type
}

// Bindings is a list in which the first binding of a parameter counts.
type Bindings []Binding

// Find returns what param is bound to, which may be unknown, and whether it is.
func (b Bindings) Find(param Symbol) (*Type, bool) {
	for _, binding := range b {
		if binding.Param == param {
			return binding.Type, true
		}
	}
	return nil, false
}

// With returns b and, unless b binds it already, a binding of param.
func (b Bindings) With(param Symbol, t *Type) Bindings {
	if _, bound := b.Find(param); bound {
		return b
	}
	return append(slices.Clip(b), Binding{param, t})
}
