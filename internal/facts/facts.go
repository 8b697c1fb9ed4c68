// Package facts is what one file says, in terms that all languages share: its
// outline, and the declarations, scopes and expressions from which the meaning
// of its names can be worked out. Facts depend on the file's bytes alone, not
// on its path or on other files, and are immutable once built.
package facts

import "sync/atomic"

// FormatVersion changes with the meaning or the encoding of facts.
const FormatVersion = 3

// Indexes into a [File]. Zero means none; slot 0 of each table is unused.
type (
	DeclID  int32
	ScopeID int32
	ExprID  int32
)

// FileScope is the outermost scope of every file.
const FileScope ScopeID = 1

// Wildcard is the name of an [Import] declaration that brings every member of
// its Value into scope: a star import, a "using namespace", or the members that
// a class body sees without "this". Names declared in the same scope win.
const Wildcard = "*"

// File is all the facts of one file.
type File struct {
	*Outline
	Decls   []Decl
	Scopes  []Scope
	Exprs   []Expr
	Imports []ImportSite
	// Names holds every name that Decls and Exprs use, each once; Names[0] is "".
	Names []string
	// Condition is the build condition that the whole file stands under, if any.
	Condition string

	arguments []ExprID // runs of a count and that many expressions
	tables    atomic.Pointer[tables]
	uses      atomic.Pointer[usesByName]
}

// Decl binds a name. It also stands for a function, function type or type that
// has none; an [OpDecl] refers to those.
type Decl struct {
	Name  string
	Kind  Kind
	Space Space
	Flags Flags
	At    uint32 // where the name starts
	// Visible is the offset from which the name is in scope, hiding earlier
	// declarations. Zero means the whole scope, alongside its namesakes.
	Visible uint32
	Parent  DeclID  // an earlier declaration; its parameters stand in order
	Scope   ScopeID // where the name is bound
	Inner   ScopeID // a type's or module's members; a function's parameters
	// Type is the declared type of data, the result of a callable, or the default
	// of a type parameter.
	Type ExprID
	// Value is what data starts as, or what a callable returns; it gives the
	// type where Type is none.
	Value ExprID
	// Owner is the type that this member or Impl block is declared for, when it
	// stands outside that type.
	Owner  ExprID
	Symbol int32    // index in the outline, or NoSymbol
	Bases  []ExprID // supertypes, the trait of an Impl, or the bounds of a type parameter
	Marks  []ExprID // decorators and attributes that bear on its meaning
}

// ScopeKind says who sees the names of a scope.
type ScopeKind uint8

// The kinds of scope.
const (
	// Block names are seen by all code inside.
	Block ScopeKind = iota
	// FunctionBody is a Block whose code runs later, so that it does not see
	// the refinements made around it.
	FunctionBody
	// Members are reached through a receiver only.
	Members
	// ClassBody names are members that the body's own code sees, but not the
	// functions in it.
	ClassBody
	// Closed is a Block whose code sees no scope around it.
	Closed

	scopeKindCount
)

// Scope is a region in which names are bound.
type Scope struct {
	Kind   ScopeKind
	Parent ScopeID
	Owner  DeclID // the innermost declaration around it
}

// Op is the operation of an [Expr].
type Op uint8

// The operations. Types and values share them: an expression that denotes a
// type means the type itself, and [OpInstance] makes a value of it.
const (
	OpName     Op = iota + 1 // Name, looked up from Scope at At
	OpMember                 // X.Name
	OpModule                 // the module that the specifier Name imports
	OpDecl                   // the declaration X
	OpSelf                   // the type of the receiver, within the type declaration X
	OpCall                   // X(Args)
	OpNew                    // a new X(Args)
	OpApply                  // X<Args>
	OpInstance               // a value of type X: a cast, a composite literal
	OpTypeOf                 // the type of the value X
	OpShape                  // the built-in type Name over the types Args
	OpLiteral                // a value of the built-in type Name over the types of the values Args
	OpEither                 // one of Args, be they types or values
	OpNth                    // item At, from 0, of the tuple X
	OpOperator               // the language's own operation Name on X and Args
	OpKeyword                // the argument X, given for the parameter Name
	OpExpect                 // X, in a place that wants the type Args[0]
	OpExpected               // the type that the place of X wants

	opCount
)

// Expr is as much of an expression or a type as bears on what names mean. It
// refers to earlier expressions only, and to none where nothing is known.
type Expr struct {
	Op    Op
	Role  Role // other than Hidden where the name is a use, written at At
	Space Space
	Name  uint32 // index into File.Names
	At    uint32
	X     ExprID
	Scope ScopeID

	arguments uint32
}

// Decl returns the declaration that an [OpDecl] or [OpSelf] refers to.
func (e *Expr) Decl() DeclID { return DeclID(e.X) }

func (e *Expr) refersToDecl() bool { return e.Op == OpDecl || e.Op == OpSelf }

// IsUse reports whether e is a name written in the source.
func (e *Expr) IsUse() bool { return e.Role != Hidden }

// Args returns the further operands of e. The caller must not change them.
func (f *File) Args(e *Expr) []ExprID {
	first := e.arguments + 1
	return f.arguments[first : first+uint32(f.arguments[e.arguments])]
}

// ImportSite is where the source imports or re-exports something.
type ImportSite struct {
	Decl      DeclID // of kind Import; nameless if the import binds nothing
	Specifier string // the module, as written but without quotes
	Statement Span
	Item      Span // the part of the statement that brings in just this
}

// Footprint estimates the bytes of memory that f holds beyond its outline.
func (f *File) Footprint() int {
	return 140*len(f.Decls) + 12*len(f.Scopes) + 31*len(f.Exprs) + 4*len(f.arguments) + 28*len(f.Names) + 64*len(f.Imports)
}
