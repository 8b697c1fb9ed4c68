package facts

import (
	"cmp"
	"slices"
	"sort"
)

// tables are derived from a file's facts on first use.
type tables struct {
	byName map[string][]DeclID // ordered by scope, then as declared
	// The children of declaration i are children[firstChild[i]:firstChild[i+1]].
	children   []DeclID
	firstChild []int32
	users      []ExprID
	starts     map[ExprID]DeclID
	referrers  map[DeclID]ExprID
}

func (f *File) derived() *tables {
	if t := f.tables.Load(); t != nil {
		return t
	}
	t := &tables{byName: map[string][]DeclID{}, starts: map[ExprID]DeclID{}, referrers: map[DeclID]ExprID{}}
	t.indexDecls(f.Decls)
	t.users = make([]ExprID, len(f.Exprs))
	for i := ExprID(len(f.Exprs) - 1); i > 0; i-- {
		switch e := &f.Exprs[i]; e.Op {
		case OpExpect, OpKeyword, OpApply:
			t.users[e.X] = i
		case OpCall, OpNew, OpEither, OpLiteral:
			t.users[e.X] = i
			for _, arg := range f.Args(e) {
				t.users[arg] = i
			}
		}
	}
	t.users[0] = 0
	for i := ExprID(len(f.Exprs) - 1); i > 0; i-- {
		if e := &f.Exprs[i]; e.Op == OpDecl && (t.users[i] != 0 || t.starts[i] != 0) {
			t.referrers[e.Decl()] = i
		}
	}
	f.tables.Store(t)
	return t
}

func (t *tables) indexDecls(decls []Decl) {
	ids := make([]DeclID, len(decls)-1)
	t.firstChild = make([]int32, len(decls)+2)
	for i := range ids {
		ids[i] = DeclID(i + 1)
		d := &decls[i+1]
		t.firstChild[d.Parent+2]++
		if d.Value != 0 && d.Type != 0 {
			t.starts[d.Value] = ids[i]
		}
	}
	for i := 2; i < len(t.firstChild); i++ {
		t.firstChild[i] += t.firstChild[i-1]
	}
	t.children = make([]DeclID, len(ids))
	for _, id := range ids {
		next := &t.firstChild[decls[id].Parent+1]
		t.children[*next] = id
		*next++
	}
	slices.SortFunc(ids, func(x, y DeclID) int { return cmp.Or(cmp.Compare(decls[x].Scope, decls[y].Scope), cmp.Compare(x, y)) })
	for _, id := range ids {
		t.byName[decls[id].Name] = append(t.byName[decls[id].Name], id)
	}
}

// Named returns the declarations of a name in all scopes, ordered by scope. The
// caller must not change the result, here and in the other look-ups.
func (f *File) Named(name string) []DeclID { return f.derived().byName[name] }

// Within returns those of named, a result of [File.Named], that scope binds.
func (f *File) Within(named []DeclID, scope ScopeID) []DeclID {
	first := sort.Search(len(named), func(i int) bool { return f.Decls[named[i]].Scope >= scope })
	end := first
	for end < len(named) && f.Decls[named[end]].Scope == scope {
		end++
	}
	return named[first:end]
}

// Children returns the declarations whose parent is id; for 0, those with none.
func (f *File) Children(id DeclID) []DeclID {
	t := f.derived()
	return t.children[t.firstChild[id]:t.firstChild[id+1]]
}

// User returns the first expression that gives id a context: a call that it is
// the callee or an argument of, or an OpApply, OpKeyword, OpExpect, OpEither or
// OpLiteral around it.
func (f *File) User(id ExprID) ExprID { return f.derived().users[id] }

// Starts returns the declaration with a declared type whose Value is id.
func (f *File) Starts(id ExprID) DeclID { return f.derived().starts[id] }

// Referrer returns the first OpDecl of id that has a context.
func (f *File) Referrer(id DeclID) ExprID { return f.derived().referrers[id] }
