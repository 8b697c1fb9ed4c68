package lang

import (
	"slices"

	"tenon/internal/facts"
)

// Unit is one parsed file, as the resolver of one snapshot holds it.
type Unit struct {
	*facts.File
	Path     string
	Language *Language
	// Prelude reports that the file is part of a [Family.Prelude], not of the workspace.
	Prelude bool
	// Serial counts the units that the resolver loaded before this one.
	Serial int
}

// Site returns the expression with the given id.
func (u *Unit) Site(id facts.ExprID) Site { return Site{u, id} }

// Sites returns the expressions with the given ids.
func (u *Unit) Sites(ids []facts.ExprID) []Site {
	sites := make([]Site, len(ids))
	for i, id := range ids {
		sites[i] = Site{u, id}
	}
	return sites
}

// Declared returns what scope itself binds to name, other than refinements.
func (u *Unit) Declared(scope facts.ScopeID, name string, space facts.Space) []Symbol {
	var found []Symbol
	for _, id := range u.Within(u.Named(name), scope) {
		if d := &u.Decls[id]; d.Space.Meets(space) && d.Kind != facts.Refinement {
			found = append(found, Symbol{u, id})
		}
	}
	return found
}

// Listed returns the declarations of a name that the outline lists.
func (u *Unit) Listed(name string) (listed []Symbol) {
	for _, id := range u.Named(name) {
		if u.Decls[id].Symbol != facts.NoSymbol {
			listed = append(listed, Symbol{u, id})
		}
	}
	return listed
}

// FirstCall returns the first call or construction that fits, or an unknown site.
func (u *Unit) FirstCall(fits func(call Site) bool) Site {
	for id := range u.Exprs {
		if call := u.Site(facts.ExprID(id)); (call.Op() == facts.OpCall || call.Op() == facts.OpNew) && fits(call) {
			return call
		}
	}
	return Site{}
}

// Symbol is one declaration. Symbols of one snapshot are comparable.
type Symbol struct {
	Unit *Unit
	ID   facts.DeclID
}

var noDecl = facts.Decl{Symbol: facts.NoSymbol}

// Exists reports whether s is a declaration rather than "none".
func (s Symbol) Exists() bool { return s.ID != 0 }

// Decl returns the declaration, which is empty for "none".
func (s Symbol) Decl() *facts.Decl {
	if s.ID == 0 {
		return &noDecl
	}
	return &s.Unit.Decls[s.ID]
}

// Name returns the declared name.
func (s Symbol) Name() string { return s.Decl().Name }

// Kind returns the kind of declaration.
func (s Symbol) Kind() facts.Kind { return s.Decl().Kind }

// Has reports whether s has any of the flags.
func (s Symbol) Has(flags facts.Flags) bool { return s.Decl().Flags.Has(flags) }

// Listed returns the symbol's entry in the outline, or nil.
func (s Symbol) Listed() *facts.Symbol {
	if i := s.Decl().Symbol; i != facts.NoSymbol {
		return &s.Unit.Symbols[i]
	}
	return nil
}

// Parent returns the declaration that s stands in.
func (s Symbol) Parent() Symbol {
	if parent := s.Decl().Parent; parent != 0 {
		return Symbol{s.Unit, parent}
	}
	return Symbol{}
}

// Children returns the declarations of one kind that stand directly in s, in order.
func (s Symbol) Children(kind facts.Kind) []Symbol {
	if !s.Exists() {
		return nil
	}
	var children []Symbol
	for _, id := range s.Unit.Children(s.ID) {
		if s.Unit.Decls[id].Kind == kind {
			children = append(children, Symbol{s.Unit, id})
		}
	}
	return children
}

// Members returns what the body of the type or module s binds to name.
func (s Symbol) Members(name string, space facts.Space) []Symbol {
	inner := s.Decl().Inner
	if inner == 0 {
		return nil
	}
	var members []Symbol
	for _, member := range s.Unit.Declared(inner, name, space) {
		if member.Kind() != facts.TypeParameter {
			members = append(members, member)
		}
	}
	return members
}

// Redeclarations returns s and the namesakes in its scope that neither hide it
// nor overload it.
func (s Symbol) Redeclarations() []Symbol {
	d := s.Decl()
	if d.Visible != 0 || d.Name == "" {
		return []Symbol{s}
	}
	return slices.DeleteFunc(s.Unit.Declared(d.Scope, d.Name, d.Space), func(other Symbol) bool {
		overloads := s.Listed() != nil && other.Listed() != nil && s.Listed().Overload != other.Listed().Overload
		return other != s && (overloads || other.Decl().Visible != 0 || other.Kind() == facts.Import || other.Has(facts.Static) != s.Has(facts.Static))
	})
}

// IsMember reports whether s belongs to a type rather than to a module or function.
func (s Symbol) IsMember() bool {
	d, parent := s.Decl(), s.Parent().Kind()
	return d.Kind != facts.TypeParameter && d.Kind != facts.Impl && (d.Owner != 0 || parent.IsType() || parent == facts.Impl)
}

// IsPassedOn reports whether the import s is part of its file's API.
func (s Symbol) IsPassedOn() bool {
	if passesOn := s.Unit.Language.PassesOn; passesOn != nil {
		return passesOn(s)
	}
	return s.Has(facts.Exported)
}

// IsAnonymousRest reports whether s is a variadic parameter that no argument can
// name. One that can be named is also [facts.Optional].
func (s Symbol) IsAnonymousRest() bool { return s.Has(facts.Variadic) && !s.Has(facts.Optional) }

// Overlap reports whether two lists have a symbol in common.
func Overlap(some, others []Symbol) bool {
	return slices.ContainsFunc(some, func(s Symbol) bool { return slices.Contains(others, s) })
}

// AppendNew appends those of more that list does not hold yet.
func AppendNew[T comparable](list []T, more ...T) []T {
	for _, s := range more {
		if !slices.Contains(list, s) {
			list = append(list, s)
		}
	}
	return list
}

// Site is one expression. A Site whose ID is 0 stands for something unknown.
type Site struct {
	Unit *Unit
	ID   facts.ExprID
}

var noExpr facts.Expr

// Expr returns the expression, which is empty for an unknown one.
func (s Site) Expr() *facts.Expr {
	if s.ID == 0 {
		return &noExpr
	}
	return &s.Unit.Exprs[s.ID]
}

// Op returns the operation.
func (s Site) Op() facts.Op { return s.Expr().Op }

// Name returns the name, specifier or operator.
func (s Site) Name() string {
	if s.ID == 0 {
		return ""
	}
	return s.Unit.Names[s.Expr().Name]
}

// X returns the first operand.
func (s Site) X() Site {
	if op := s.Op(); op == facts.OpDecl || op == facts.OpSelf {
		return Site{Unit: s.Unit}
	}
	return Site{s.Unit, s.Expr().X}
}

// Args returns the further operands.
func (s Site) Args() []Site {
	if s.ID == 0 {
		return nil
	}
	return s.Unit.Sites(s.Unit.Args(s.Expr()))
}

// Arg returns one of the further operands; past the last, an unknown one.
func (s Site) Arg(i int) Site {
	if s.ID != 0 {
		if args := s.Unit.Args(s.Expr()); i < len(args) {
			return Site{s.Unit, args[i]}
		}
	}
	return Site{Unit: s.Unit}
}

// Symbol returns the declaration of an OpDecl or OpSelf, else "none".
func (s Site) Symbol() Symbol {
	if op := s.Op(); op == facts.OpDecl || op == facts.OpSelf {
		return Symbol{s.Unit, s.Expr().Decl()}
	}
	return Symbol{}
}

// User returns the expression that gives s a context; see [facts.File.User].
func (s Site) User() Site {
	if s.ID == 0 {
		return s
	}
	return Site{s.Unit, s.Unit.User(s.ID)}
}

// Call returns the call or construction that s is the callee of, if any.
func (s Site) Call() Site {
	user := s.User()
	for user.Op() == facts.OpApply {
		s, user = user, user.User()
	}
	if op := user.Op(); (op == facts.OpCall || op == facts.OpNew) && user.X() == s {
		return user
	}
	return Site{Unit: s.Unit}
}

// StartsWith reports whether the dotted path s begins with the name first.
func (s Site) StartsWith(first Site) bool {
	for s.Op() == facts.OpMember {
		s = s.X()
	}
	return s == first
}

// Enclosing returns the innermost declaration around s.
func (s Site) Enclosing() Symbol {
	if s.ID == 0 || s.Unit.Scopes[s.Expr().Scope].Owner == 0 {
		return Symbol{}
	}
	return Symbol{s.Unit, s.Unit.Scopes[s.Expr().Scope].Owner}
}
