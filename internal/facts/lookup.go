package facts

import (
	"slices"
	"sort"
)

// tables are derived from a file's facts on first use.
type tables struct {
	// The declarations of the name numbered i are namesakes[firstNamesake[i]:firstNamesake[i+1]],
	// ordered by scope, then as declared.
	numbers       map[string]int32
	namesakes     []DeclID
	firstNamesake []int32
	// The children of declaration i are children[firstChild[i]:firstChild[i+1]].
	children   []DeclID
	firstChild []int32
	imports    []DeclID
	users      []ExprID
	starts     map[ExprID]DeclID
	referrers  map[DeclID]ExprID
}

// Prepare builds now what the first look-up would.
func (f *File) Prepare() { f.derived() }

func (f *File) derived() *tables {
	if t := f.tables.Load(); t != nil {
		return t
	}
	t := &tables{starts: map[ExprID]DeclID{}, referrers: map[DeclID]ExprID{}}
	t.indexDecls(f)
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

func (t *tables) indexDecls(f *File) {
	t.numbers = make(map[string]int32, min(len(f.Decls), len(f.Names))/2)
	ids, numbers := make([]DeclID, len(f.Decls)-1), make([]int32, len(f.Decls))
	for i := range ids {
		id, d := DeclID(i+1), &f.Decls[i+1]
		number, known := t.numbers[d.Name]
		if !known {
			number = int32(len(t.numbers))
			t.numbers[d.Name] = number
		}
		if ids[i], numbers[id] = id, number; d.Value != 0 && d.Type != 0 {
			t.starts[d.Value] = id
		}
		if d.Kind == Import {
			t.imports = append(t.imports, id)
		}
	}
	t.children, t.firstChild = group(ids, len(f.Decls), func(id DeclID) int32 { return int32(f.Decls[id].Parent) })
	byScope, _ := group(ids, len(f.Scopes), func(id DeclID) int32 { return int32(f.Decls[id].Scope) })
	t.namesakes, t.firstNamesake = group(byScope, len(t.numbers), func(id DeclID) int32 { return numbers[id] })
}

// group sorts ids, stably, by a key below keys. Those with key k are sorted[first[k]:first[k+1]].
func group[ID DeclID | ExprID](ids []ID, keys int, keyOf func(ID) int32) (sorted []ID, first []int32) {
	sorted, first = make([]ID, len(ids)), make([]int32, keys+2)
	for _, id := range ids {
		first[keyOf(id)+2]++
	}
	for i := 2; i < len(first); i++ {
		first[i] += first[i-1]
	}
	for _, id := range ids {
		next := &first[keyOf(id)+1]
		sorted[*next] = id
		*next++
	}
	return sorted, first
}

// Named returns the declarations of a name in all scopes, ordered by scope. The
// caller must not change the result, here and in the other look-ups.
func (f *File) Named(name string) []DeclID {
	t := f.derived()
	if i, ok := t.numbers[name]; ok {
		return slices.Clip(t.namesakes[t.firstNamesake[i]:t.firstNamesake[i+1]])
	}
	return nil
}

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

// ImportDecls returns the declarations of kind Import.
func (f *File) ImportDecls() []DeclID { return f.derived().imports }

// usesByName holds the uses of name i in uses[first[i]:first[i+1]].
type usesByName struct {
	uses  []ExprID
	first []int32
}

// UsesOf returns the expressions that are uses of a name, in order.
func (f *File) UsesOf(name string) []ExprID {
	i := slices.Index(f.Names, name)
	if i < 0 {
		return nil
	}
	t := f.uses.Load()
	if t == nil {
		ids := make([]ExprID, 0, len(f.Exprs))
		for id := range f.Exprs {
			if f.Exprs[id].IsUse() {
				ids = append(ids, ExprID(id))
			}
		}
		t = new(usesByName)
		t.uses, t.first = group(ids, len(f.Names), func(id ExprID) int32 { return int32(f.Exprs[id].Name) })
		f.uses.Store(t)
	}
	return t.uses[t.first[i]:t.first[i+1]]
}
