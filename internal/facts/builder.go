package facts

import (
	"cmp"
	"slices"

	"tenon/internal/syntax"
)

// maxErrors is how many places of syntax errors an outline keeps.
const maxErrors = 20

// Builder collects the facts of one file while an extractor walks its tree.
type Builder struct {
	// Scope is where names are now declared and looked up. An extractor may set
	// it for a moment, as for a default value that the scope outside evaluates.
	Scope ScopeID
	// Package and Condition go to the facts' fields of those names.
	Package, Condition string
	// TooDeep says that the extractor left out what is most deeply nested.
	TooDeep bool

	tree    *syntax.Tree
	file    *File
	drafts  []*Draft
	spare   []Draft // allocated in chunks, so that a *Draft stays valid
	names   map[string]uint32
	nullary map[Expr]ExprID
	inside  []bool // for each scope: whether a function holds it
}

// Draft is a declaration that its extractor may still fill in.
type Draft struct {
	Decl
	ID DeclID
	// Listed is its entry in the outline, once [Builder.List] has made one.
	// The name, kind, flags and parent are taken from the Decl at the end.
	Listed *Symbol

	nameEnd uint32
}

// NewBuilder starts the facts of tree, in [FileScope].
func NewBuilder(tree *syntax.Tree) *Builder {
	nodes := len(tree.Records())
	return &Builder{
		Scope: FileScope,
		tree:  tree,
		file: &File{
			Scopes:    make([]Scope, 2),
			Exprs:     make([]Expr, 1, 1+nodes/3),
			Names:     []string{""},
			arguments: make([]ExprID, 1, 1+nodes/8),
		},
		drafts:  []*Draft{{}},
		names:   map[string]uint32{"": 0},
		nullary: map[Expr]ExprID{},
		inside:  make([]bool, 2),
	}
}

// SpanOf returns the bytes of a node.
func SpanOf(n syntax.Node) Span { return Span{n.Start(), n.End()} }

// Source returns the text of the file.
func (b *Builder) Source() []byte { return b.tree.Source }

// Push opens a scope inside the current one.
func (b *Builder) Push(kind ScopeKind) { b.push(kind, b.Owner()) }

// Enter opens a scope that belongs to d: d becomes the parent of what is
// declared there, and the last scope that d enters is its Inner.
func (b *Builder) Enter(d *Draft, kind ScopeKind) {
	b.push(kind, d)
	d.Inner = b.Scope
}

func (b *Builder) push(kind ScopeKind, owner *Draft) {
	b.inside = append(b.inside, b.inside[b.Scope] || owner.Kind.IsCallable())
	b.file.Scopes = append(b.file.Scopes, Scope{Kind: kind, Parent: b.Scope, Owner: owner.ID})
	b.Scope = ScopeID(len(b.file.Scopes) - 1)
}

// Pop returns to the scope around the current one.
func (b *Builder) Pop() { b.Scope = b.file.Scopes[b.Scope].Parent }

// ScopeAt returns the scope with the given id.
func (b *Builder) ScopeAt(id ScopeID) Scope { return b.file.Scopes[id] }

// Owner returns the declaration that the current scope belongs to. At the top
// of the file that is an empty Draft, whose ID is 0.
func (b *Builder) Owner() *Draft { return b.drafts[b.file.Scopes[b.Scope].Owner] }

// Draft returns the declaration with the given id.
func (b *Builder) Draft(id DeclID) *Draft { return b.drafts[id] }

// InFunction reports whether a callable holds the current scope.
func (b *Builder) InFunction() bool { return b.inside[b.Scope] }

// Declare binds the text of the node name in the current scope.
func (b *Builder) Declare(kind Kind, name syntax.Node) *Draft {
	return b.declare(kind, b.internBytes(name.Bytes()), SpanOf(name))
}

// DeclareAs binds a name that is not the text of one node. The name may be
// empty, for what has none, and so may the span, for a name not written out.
func (b *Builder) DeclareAs(kind Kind, name string, at Span) *Draft {
	return b.declare(kind, b.intern(name), at)
}

func (b *Builder) declare(kind Kind, name uint32, at Span) *Draft {
	if len(b.spare) == 0 {
		b.spare = make([]Draft, 64)
	}
	d := &b.spare[0]
	b.spare = b.spare[1:]
	d.ID, d.nameEnd = DeclID(len(b.drafts)), at.End
	d.Decl = Decl{Name: b.file.Names[name], Kind: kind, At: at.Start, Parent: b.Owner().ID, Scope: b.Scope, Symbol: NoSymbol}
	b.drafts = append(b.drafts, d)
	return d
}

// List puts d in the outline with the given range, and returns its entry for
// the extractor to add the body, signature and doc.
func (b *Builder) List(d *Draft, whole Span) *Symbol {
	d.Listed = &Symbol{Range: whole}
	return d.Listed
}

// Imported notes where the source imports d, a declaration of kind [Import].
func (b *Builder) Imported(d *Draft, specifier string, statement, item syntax.Node) {
	b.ImportedAt(d, specifier, SpanOf(statement), SpanOf(item))
}

// ImportedAt is [Builder.Imported] for an import that is no node of the tree.
func (b *Builder) ImportedAt(d *Draft, specifier string, statement, item Span) {
	b.file.Imports = append(b.file.Imports, ImportSite{d.ID, specifier, statement, item})
}

// Mention lets the file be found by a name that none of its code spells.
func (b *Builder) Mention(name string) { b.intern(name) }

func (b *Builder) internBytes(name []byte) uint32 {
	if index, ok := b.names[string(name)]; ok {
		return index
	}
	return b.intern(string(name))
}

func (b *Builder) intern(name string) uint32 {
	index, ok := b.names[name]
	if !ok {
		index = uint32(len(b.file.Names))
		b.names[name] = index
		b.file.Names = append(b.file.Names, name)
	}
	return index
}

// Finish returns the facts. The Builder must not be used again.
func (b *Builder) Finish() *File {
	f := b.file
	f.Condition = b.Condition
	f.Decls = make([]Decl, len(b.drafts))
	f.Decls[0].Symbol = NoSymbol
	for _, d := range b.drafts[1:] {
		d.Name = b.file.Names[b.intern(d.Name)]
		if b.inside[d.Scope] {
			d.Flags |= Local
		}
		if d.nameEnd <= d.At || int(d.nameEnd) > len(b.tree.Source) || string(b.tree.Source[d.At:d.nameEnd]) != d.Name {
			d.Flags |= Implied
		}
		f.Decls[d.ID] = d.Decl
	}
	f.Outline = b.outline(f.Decls)
	f.prune()
	return f
}

// outline orders the listed declarations and points decls at their entries.
func (b *Builder) outline(decls []Decl) *Outline {
	o := &Outline{Package: b.Package, Generated: isGenerated(b.tree.Source), TooDeep: b.TooDeep || b.tree.Truncated}
	for _, d := range b.drafts {
		if d.Listed != nil && d.Name != "" {
			s := *d.Listed
			s.Name, s.Kind, s.Flags, s.Decl, s.NameSpan = d.Name, d.Kind, d.Flags, d.ID, Span{d.At, d.nameEnd}
			s.Body = Span{min(s.Body.Start, s.Range.End), min(s.Body.End, s.Range.End)} // an unclosed body runs on into white space
			o.Symbols = append(o.Symbols, s)
		}
	}
	slices.SortStableFunc(o.Symbols, func(x, y Symbol) int {
		return cmp.Or(cmp.Compare(x.Range.Start, y.Range.Start), cmp.Compare(y.Range.End, x.Range.End))
	})
	for i, s := range o.Symbols {
		decls[s.Decl].Symbol = int32(i)
	}
	for i := range o.Symbols {
		parent := decls[o.Symbols[i].Decl].Parent
		for parent != 0 && (decls[parent].Symbol == NoSymbol || int(decls[parent].Symbol) > i) {
			parent = decls[parent].Parent
		}
		o.Symbols[i].Parent = int(decls[parent].Symbol)
	}
	for _, d := range decls {
		if parent := decls[d.Parent].Symbol; d.Kind == Parameter && !d.Flags.Has(Receiver) && parent != NoSymbol {
			o.Symbols[parent].Metrics.Parameters++
		}
	}
	errors := b.tree.Errors()
	o.ErrorCount = len(errors)
	for _, n := range errors[:min(len(errors), maxErrors)] {
		o.Errors = append(o.Errors, SpanOf(n))
	}
	o.link()
	return o
}
