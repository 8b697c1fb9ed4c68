package facts

import (
	"slices"

	"tenon/internal/syntax"
)

func (b *Builder) add(e Expr, args ...ExprID) ExprID {
	e.Scope = b.Scope
	if len(args) > 0 {
		e.arguments = uint32(len(b.file.arguments))
		b.file.arguments = append(append(b.file.arguments, ExprID(len(args))), args...)
	}
	b.file.Exprs = append(b.file.Exprs, e)
	return ExprID(len(b.file.Exprs) - 1)
}

// wrap adds an operation on x that means nothing without it.
func (b *Builder) wrap(op Op, x ExprID, args ...ExprID) ExprID {
	if x == 0 {
		return 0
	}
	return b.add(Expr{Op: op, X: x}, args...)
}

// Expr returns the expression with the given id, to read or to change its role
// or space. The pointer is valid until the next expression is added.
func (b *Builder) Expr(id ExprID) *Expr {
	if id == 0 {
		return new(Expr)
	}
	return &b.file.Exprs[id]
}

// NameOf returns the name in an expression.
func (b *Builder) NameOf(id ExprID) string { return b.file.Names[b.file.Exprs[id].Name] }

// Name adds a use of the name that the node holds.
func (b *Builder) Name(name syntax.Node, role Role, space Space) ExprID {
	if name.Start() == name.End() {
		return 0
	}
	return b.add(Expr{Op: OpName, Role: role, Space: space, Name: b.internBytes(name.Bytes()), At: name.Start()})
}

// NameAt adds a name that is not the text of one node: part of a string, or
// with the role [Hidden], one that is only implied at that offset.
func (b *Builder) NameAt(name string, at uint32, role Role, space Space) ExprID {
	return b.add(Expr{Op: OpName, Role: role, Space: space, Name: b.intern(name), At: at})
}

// Member adds a use of a member of x, which is 0 for an unknown receiver.
func (b *Builder) Member(x ExprID, name syntax.Node, role Role, space Space) ExprID {
	if name.Start() == name.End() {
		return 0
	}
	return b.add(Expr{Op: OpMember, Role: role, Space: space, X: x, Name: b.internBytes(name.Bytes()), At: name.Start()})
}

// MemberAt is to [Builder.Member] what [Builder.NameAt] is to [Builder.Name].
func (b *Builder) MemberAt(x ExprID, name string, at uint32, role Role, space Space) ExprID {
	return b.add(Expr{Op: OpMember, Role: role, Space: space, X: x, Name: b.intern(name), At: at})
}

// Module adds the module that a specifier imports.
func (b *Builder) Module(specifier string, at uint32) ExprID {
	return b.add(Expr{Op: OpModule, Name: b.intern(specifier), At: at})
}

// Refer adds an expression that means d.
func (b *Builder) Refer(d *Draft) ExprID { return b.wrap(OpDecl, ExprID(d.ID)) }

// Self adds the type of the receiver within the type d: d itself, or wherever
// it is part of a member's type, the subtype that the member is taken from.
func (b *Builder) Self(d *Draft) ExprID { return b.wrap(OpSelf, ExprID(d.ID)) }

// Call adds a call of x. An argument of which nothing is known is 0.
func (b *Builder) Call(x ExprID, args ...ExprID) ExprID { return b.invoke(OpCall, x, args) }

// New adds the construction of the type x.
func (b *Builder) New(x ExprID, args ...ExprID) ExprID { return b.invoke(OpNew, x, args) }

func (b *Builder) invoke(op Op, x ExprID, args []ExprID) ExprID {
	callee := b.Expr(x)
	for callee.Op == OpApply {
		callee = b.Expr(callee.X)
	}
	if callee.IsUse() {
		callee.Role = AsCall
	}
	return b.wrap(op, x, args...)
}

// AsBase makes the name in the type x a use as a base, and returns x.
func (b *Builder) AsBase(x ExprID) ExprID {
	named := b.Expr(x)
	if named.Op == OpApply {
		named = b.Expr(named.X)
	}
	if named.IsUse() {
		named.Role = AsBase
	}
	return x
}

// Apply adds the generic x with type arguments.
func (b *Builder) Apply(x ExprID, args ...ExprID) ExprID { return b.wrap(OpApply, x, args...) }

// Instance adds a value of the type x.
func (b *Builder) Instance(x ExprID) ExprID { return b.wrap(OpInstance, x) }

// TypeOf adds the type of the value x.
func (b *Builder) TypeOf(x ExprID) ExprID { return b.wrap(OpTypeOf, x) }

// Shape adds a built-in type, such as a pointer to or a list of other types.
func (b *Builder) Shape(name string, types ...ExprID) ExprID { return b.builtin(OpShape, name, types) }

// Literal adds a value of a built-in type, such as a list of other values.
func (b *Builder) Literal(name string, values ...ExprID) ExprID {
	return b.builtin(OpLiteral, name, values)
}

// builtin shares one expression between all uses that have no operands.
func (b *Builder) builtin(op Op, name string, args []ExprID) ExprID {
	e := Expr{Op: op, Name: b.intern(name)}
	if len(args) > 0 {
		return b.add(e, args...)
	}
	if b.nullary[e] == 0 {
		b.nullary[e] = b.add(e)
	}
	return b.nullary[e]
}

// maxOptions bounds an [OpEither]; the options past it count as one unknown.
const maxOptions = 64

// Either adds a choice between types or between values. An option of 0 stands
// for something unknown, and makes every use through the choice doubtful.
func (b *Builder) Either(options ...ExprID) ExprID {
	var distinct []ExprID
	for _, option := range options {
		if len(distinct) == maxOptions {
			distinct = append(distinct, 0)
			break
		}
		if !slices.Contains(distinct, option) {
			distinct = append(distinct, option)
		}
	}
	switch len(distinct) {
	case 0:
		return 0
	case 1:
		return distinct[0]
	}
	return b.add(Expr{Op: OpEither}, distinct...)
}

// Nth adds item n of the tuple x, counting from 0.
func (b *Builder) Nth(x ExprID, n int) ExprID {
	if x == 0 {
		return 0
	}
	return b.add(Expr{Op: OpNth, X: x, At: uint32(n)})
}

// Operator adds an operation that the language's rules evaluate, such as
// indexing, iterating over or awaiting x. Any operand may be 0.
func (b *Builder) Operator(name string, x ExprID, args ...ExprID) ExprID {
	return b.add(Expr{Op: OpOperator, Name: b.intern(name), X: x}, args...)
}

// Keyword adds the argument x, passed by the name that the node holds. That
// name is a use of the parameter.
func (b *Builder) Keyword(name syntax.Node, x ExprID) ExprID {
	return b.add(Expr{Op: OpKeyword, Role: AsWrite, X: x, Name: b.internBytes(name.Bytes()), At: name.Start()})
}

// KeywordAt is to [Builder.Keyword] what [Builder.NameAt] is to [Builder.Name].
func (b *Builder) KeywordAt(name string, at uint32, x ExprID) ExprID {
	return b.add(Expr{Op: OpKeyword, Role: AsWrite, X: x, Name: b.intern(name), At: at})
}

// Trailing adds the argument x, which stands after the others and fills the last parameter.
func (b *Builder) Trailing(x ExprID) ExprID { return b.add(Expr{Op: OpKeyword, X: x}) }

// Expect notes that x stands where the type want is wanted, as a returned or
// assigned value does. Arguments and initial values need no such note.
func (b *Builder) Expect(x, want ExprID) {
	if want != 0 {
		b.wrap(OpExpect, x, want)
	}
}

// Expected adds the type that the place of x wants.
func (b *Builder) Expected(x ExprID) ExprID { return b.wrap(OpExpected, x) }

// prune drops the expressions that bear on no use and no declaration.
func (f *File) prune() {
	moved := make([]ExprID, len(f.Exprs))
	f.eachDeclExpr(func(id *ExprID) { moved[*id] = 1 })
	kept := 1
	for i := len(f.Exprs) - 1; i > 0; i-- {
		e := &f.Exprs[i]
		if moved[i] == 0 && !e.IsUse() && e.Op != OpCall && e.Op != OpNew && e.Op != OpExpect {
			continue
		}
		moved[i] = 1
		kept++
		if !e.refersToDecl() {
			moved[e.X] = 1
		}
		for _, arg := range f.Args(e) {
			moved[arg] = 1
		}
	}
	moved[0] = 0
	exprs, arguments := make([]Expr, 1, kept), make([]ExprID, 1, len(f.arguments))
	for i, e := range f.Exprs {
		if moved[i] == 0 {
			continue
		}
		if !e.refersToDecl() {
			e.X = moved[e.X]
		}
		if args := f.Args(&e); len(args) > 0 {
			e.arguments = uint32(len(arguments))
			arguments = append(arguments, ExprID(len(args)))
			for _, arg := range args {
				arguments = append(arguments, moved[arg])
			}
		}
		moved[i] = ExprID(len(exprs))
		exprs = append(exprs, e)
	}
	f.Exprs, f.arguments = exprs, arguments
	f.eachDeclExpr(func(id *ExprID) { *id = moved[*id] })
}

// eachDeclExpr visits every place where a declaration refers to an expression.
// It copies the lists first, which extractors may share between declarations.
func (f *File) eachDeclExpr(visit func(*ExprID)) {
	for i := range f.Decls {
		d := &f.Decls[i]
		visit(&d.Type)
		visit(&d.Value)
		visit(&d.Owner)
		d.Bases, d.Marks = slices.Clone(d.Bases), slices.Clone(d.Marks)
		for j := range d.Bases {
			visit(&d.Bases[j])
		}
		for j := range d.Marks {
			visit(&d.Marks[j])
		}
	}
}
