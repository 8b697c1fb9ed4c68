package lang

import "tenon/internal/facts"

// Rules are what a language decides for itself. Global and Module are required;
// any other that is nil gets the behaviour that its comment gives.
//
// A rule may be reached again while it runs, since programs can be cyclic. What
// it derives from meanings or types it must keep through [Resolver.Memo] alone.
type Rules struct {
	// Global resolves a name that no scope of its file binds. The site is an
	// OpName, or whatever asked [Resolver.Lookup].
	Global func(site Site, name string, space facts.Space) Meaning
	// Module resolves an OpModule to a Module or Outside type, or to unknown.
	Module func(site Site) Meaning
	// Export resolves a member of a module. The default looks into its Symbol.
	Export func(site Site, module *Type, name string, space facts.Space) Meaning
	// Files returns the paths that make up a module, for the import graph. The
	// default is the file of its Symbol.
	Files func(module *Type) []string

	// Evaluate takes over any expression for which it returns true.
	Evaluate func(site Site) (Meaning, bool)
	// Operator gives the type of an OpOperator. The default is unknown.
	Operator func(site Site) *Type
	// Declaration takes over the type of any declaration for which it returns true.
	Declaration func(s Symbol) (*Type, bool)
	// Builtin makes the type of an OpShape or OpLiteral, and makes a Builtin type
	// anew once its arguments are substituted, so it can put off a type-level
	// operation until they are known. The default is [BuiltinType].
	Builtin func(name string, args []*Type) *Type

	// Member resolves a member of a Named, Builtin, Static or Func type. The
	// default is [Resolver.Inherited].
	Member func(site Site, receiver *Type, name string, space facts.Space) Meaning
	// Supertypes returns the direct supertypes of a Named or Builtin type. The
	// default is [Resolver.Bases].
	Supertypes func(t *Type) []*Type
	// Callable returns the Func or Overloads that a value of another form stands
	// for when it is called or a function is given for it, or nil.
	Callable func(t *Type) *Type
	// Constructors returns what the call runs to make a value of the Named type
	// t. The default is the constructors of the first ancestor that has any.
	Constructors func(call Site, t *Type) Meaning
	// Match takes over [Resolver.Match], where arguments fill parameters otherwise
	// than by position and then by name.
	Match func(call Site, fn *Type) ([]Symbol, bool)
	// Choose narrows Func types to those that the call may mean. It gets those
	// that fit the number and names of the arguments, if there are several, and
	// must not evaluate the body of a function literal.
	Choose func(call Site, candidates []*Type) []*Type
	// Infer takes over any step of [Resolver.Infer] for which it returns true.
	Infer func(pattern, actual *Type, bound Bindings) (Bindings, bool)
	// Instantiate takes over the inference of a call's type arguments, and returns
	// fn.Env with them. If before is the position of an argument, it is that one's
	// expected type that is being worked out.
	Instantiate func(call Site, fn *Type, before int) Bindings

	// Same returns the declarations that are one thing with s, and s: prototypes,
	// merged declarations, alternatives under build conditions. They share their
	// uses. The default is [Symbol.Redeclarations].
	Same func(s Symbol) []Symbol
	// Overridden returns the members that s overrides or implements, directly or
	// not. The default is [Resolver.Namesakes].
	Overridden func(s Symbol) []Symbol
	// Implementers returns all subtypes of s, where they need not say that they
	// are. The default follows [Resolver.Subtypes].
	Implementers func(s Symbol) []Symbol
	// Home returns a folder, and whether only the files directly in it can name s.
	// That spares reading the others. The default is that any can.
	Home func(s Symbol) (dir string, only bool)
	// Plausible reports whether a use of unknown meaning could be one of target,
	// which has its name. The default is [CouldMean].
	Plausible func(use Site, target Symbol) bool
}

// CouldMean reports whether use is of the sort that can reach target: a member
// through a receiver, a parameter by keyword, anything else by its bare name.
func CouldMean(use Site, target Symbol) bool {
	switch {
	case !use.Expr().Space.Meets(target.Decl().Space):
		return false
	case use.Op() == facts.OpKeyword:
		return target.Kind() == facts.Parameter
	case target.IsMember():
		return use.Op() == facts.OpMember
	}
	return target.Listed() != nil && !target.Has(facts.Local) && (use.Op() == facts.OpName || use.Expr().Role == facts.AsImport)
}

// Workspace is the files of one snapshot. Paths are relative to the root, with
// slashes; the root itself is ".". Callers must not change the results.
type Workspace interface {
	// RootName returns the last element of the root's own path.
	RootName() string
	// Paths returns every file, parsed or not, sorted.
	Paths() []string
	// Folder returns the files directly in a folder, sorted.
	Folder(dir string) []string
	// Has reports whether there is such a file.
	Has(path string) bool
	// Package returns the package that a file declares itself part of, without reading it.
	Package(path string) string
	// Text returns the decoded text of a file such as a manifest, or nil.
	Text(path string) []byte
}

// Resolver is what rules may ask of the resolver that runs them. Every method
// accepts a Site that is unknown and a nil *Type.
type Resolver interface {
	Workspace

	// Unit returns a parsed file of this family, or nil.
	Unit(path string) *Unit
	// Prelude returns a file of the family's prelude, or nil.
	Prelude(path string) *Unit
	// PreludeMentioning returns the files of the prelude whose text holds a name.
	PreludeMentioning(name string) []*Unit
	// Declaring returns the listed declarations of a name in the workspace.
	Declaring(name string) []Symbol
	// DeclaringIn is Declaring for the files directly in one folder.
	DeclaringIn(dir, name string) []Symbol
	// DeclaringPaths returns the files, of any family, that list a declaration of a name.
	DeclaringPaths(name string) []string
	// Mentioning returns the units that may hold a name.
	Mentioning(name string) []*Unit
	// Memo returns compute's result for a comparable key, working it out once. A
	// call for a key that is being computed gets [Absent].
	Memo(key any, compute func() Meaning) Meaning

	// Eval returns the meaning of an expression.
	Eval(site Site) Meaning
	// Default is Eval without [Rules.Evaluate] for the expression itself.
	Default(site Site) Meaning
	// Denoted returns a value of the type that an expression denotes.
	Denoted(site Site) *Type
	// Mean returns the meaning of a name that binds to the given declarations.
	Mean(symbols ...Symbol) Meaning
	// Lookup resolves a name from the scope and offset of site, outwards.
	Lookup(site Site, name string, space facts.Space) Meaning
	// InScope resolves a name in one scope and its wildcards, as seen from outside.
	InScope(u *Unit, scope facts.ScopeID, name string, space facts.Space) Meaning

	// Member resolves a member of any type, as seen from site.
	Member(site Site, receiver *Type, name string, space facts.Space) Meaning
	// Inherited finds a member in the first of a Named or Static type's ancestors
	// whose body has it. If none has, the result is ruled out where an ancestor
	// is from outside the workspace, and else unknown.
	Inherited(receiver *Type, name string, space facts.Space) Meaning
	// Access returns the meaning of members that owner, the receiver or one of its
	// ancestors, was found to have. It binds the owner's type parameters, those of
	// a member's or its Impl block's Owner, and the Self type.
	Access(receiver, owner *Type, members ...Symbol) Meaning
	// OwnerOf returns the type that s is a member of, over its own parameters.
	OwnerOf(s Symbol) *Type
	// Bases returns the declared supertypes or bounds of a Named type.
	Bases(t *Type) []*Type
	// Ancestors returns t and its supertypes, each once and before its own, the
	// first base's first. A nil among them is a base that is unknown.
	Ancestors(t *Type) []*Type
	// Subtypes returns the declarations that name s as a direct base.
	Subtypes(s Symbol) []Symbol
	// Same returns what [Rules.Same] does.
	Same(s Symbol) []Symbol
	// Namesakes returns the members of the name of s in its owner's ancestors,
	// unless one side is private or static.
	Namesakes(s Symbol) []Symbol

	// Instance returns a value of a Static type, with any alias expanded.
	Instance(t *Type) *Type
	// Apply gives a Static or Func type its type arguments.
	Apply(t *Type, args []*Type) *Type
	// Bindings returns what a Named or Func type binds type parameters to.
	Bindings(t *Type) Bindings
	// Substitute replaces the type parameters in t.
	Substitute(t *Type, bound Bindings) *Type
	// IsOpen reports whether t may hold a type parameter that bound leaves unbound.
	IsOpen(t *Type, bound Bindings) bool
	// Infer adds to bound what makes pattern, with its parameters, match actual.
	Infer(pattern, actual *Type, bound Bindings) Bindings

	// Parameters returns those of a Func that a call's arguments fill.
	Parameters(fn *Type) []Symbol
	// ParameterType returns the declared type of one of them, substituted.
	ParameterType(fn *Type, param Symbol) *Type
	// Match returns the parameter that each argument of the call fills, or "none",
	// and whether all fit and none is left unfilled.
	Match(call Site, fn *Type) ([]Symbol, bool)
	// Result returns the result of a Func, substituted but with nothing inferred.
	Result(fn *Type) *Type
	// Returned returns what the call yields if it runs fn, inferring type arguments.
	Returned(call Site, fn *Type) *Type
	// Invoked returns the functions or constructors that a call or construction
	// runs, as Symbols and as a Func type or a Union of them.
	Invoked(call Site) Meaning
	// Expected returns the type that the place of an expression wants.
	Expected(site Site) *Type
}
