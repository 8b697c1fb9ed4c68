package code

import (
	"slices"
	"strings"

	"tenon/internal/facts"
	"tenon/internal/lang"
	"tenon/internal/syntax"
)

// Call is a call, a construction, a macro's use or a shell command.
type Call struct {
	Node, Receiver syntax.Node
	// Name is the callee's last name, with the ! of a macro. At is where it stands.
	Name string
	At   syntax.Node
	Args []syntax.Node

	path     string
	resolved bool
}

// Arg returns an argument, or none.
func (c *Call) Arg(i int) syntax.Node {
	if i < len(c.Args) {
		return c.Args[i]
	}
	return syntax.Node{}
}

// Written returns the callee as the source spells it, less any space.
func (c *Call) Written() string {
	if !c.Receiver.Exists() {
		return c.Name
	}
	return strings.Join(strings.Fields(c.Receiver.Text()), "") + "." + c.Name
}

func (f *File) newCall(n syntax.Node) *Call {
	c := &Call{Node: n, At: f.Bare(f.Operand(n, 0)), Receiver: f.Operand(n, 2)}
	for f.Role(c.At) == Member {
		if !c.Receiver.Exists() {
			c.Receiver = f.Operand(c.At, 0)
		}
		c.At = f.Bare(f.Operand(c.At, 1))
	}
	if role := f.Role(c.At); role == Name || role == Word {
		c.Name = c.At.Text()
	}
	if n.Has("!") {
		c.Name += "!"
	}
	if field, repeated := strings.CutPrefix(f.shapes[n.Kind()].selectors[1], "*"); repeated {
		c.Args = slices.Collect(n.ChildrenIn(field))
		return c
	}
	arguments, wanted := f.Operand(n, 1), true
	if f.Role(arguments) == String {
		return c // a tagged template, whose tag decides what becomes of its holes
	}
	for child := range arguments.Children() { // a macro's arguments are loose tokens
		if child.Is(",") {
			wanted = true
		} else if wanted && child.IsNamed() && !IsComment(child) {
			c.Args, wanted = append(c.Args, child), false
		}
	}
	return c
}

// CallAt returns the call that n is, or nil.
func (f *File) CallAt(n syntax.Node) *Call { return f.calls[f.Bare(n)] }

// Chained returns the call that is made on the result of c, or nil.
func (f *File) Chained(c *Call) *Call {
	next := f.calls[f.Around(c.Node, Invocation)]
	if next != nil && f.Bare(next.Receiver) == c.Node {
		return next
	}
	return nil
}

// Root returns the receiver of the first call in the chain that ends with c.
func (f *File) Root(c *Call) syntax.Node {
	for f.CallAt(c.Receiver) != nil {
		c = f.CallAt(c.Receiver)
	}
	return c.Receiver
}

// Option returns the value of a keyword argument, or of a key in an argument.
func (f *File) Option(c *Call, name string) syntax.Node {
	for _, arg := range c.Args {
		for _, item := range f.Items(arg) {
			if f.Role(item) == Field && f.NameOf(f.Operand(item, 0)) == name {
				return f.Operand(item, 1)
			}
		}
	}
	return syntax.Node{}
}

// In reports whether c calls a function of the named set, and if so gives the
// position of the argument that matters.
func (f *File) In(set string, c *Call) (argument int, ok bool) {
	if f.sets[set] == nil {
		return 0, false
	}
	name := c.Name
	if !c.Receiver.Exists() && len(f.Unit.Named(name)) > 0 { // it may be an alias
		name = f.Path(c)
		name = name[strings.LastIndexByte(name, '.')+1:]
	}
	for _, entry := range f.sets[set][name] {
		if entry.path == "*."+name && c.Receiver.Exists() || entry.path == f.Path(c) {
			return entry.argument, true
		}
	}
	return 0, false
}

// Is reports whether c calls a function of the named set.
func (f *File) Is(set string, c *Call) bool {
	_, ok := f.In(set, c)
	return ok
}

// Path returns the library path of what c calls, through any imports and
// aliases. It is empty for the workspace's own functions and for unknown ones.
func (f *File) Path(c *Call) string {
	if !c.resolved {
		c.resolved = true
		if c.path = f.PathOf(c.At); c.path == "" && f.Site(c.At).ID == 0 && !c.Receiver.Exists() {
			c.path = c.Name // a built-in that is no use of any name
		} else if c.path != "" && strings.HasSuffix(c.Name, "!") {
			c.path += "!"
		}
	}
	return c.path
}

// PathOf is [File.Path] for a name or a member that need not be called.
func (f *File) PathOf(n syntax.Node) (path string) {
	if site := f.Site(n); site.ID != 0 {
		f.Ask(func(r lang.Resolver) { path = libraryPath(r, site, 12) })
	}
	return path
}

// Ask runs a question on the resolver.
func (f *File) Ask(question func(r lang.Resolver)) {
	if err := f.program.Ask(f.Unit, question); f.Err == nil {
		f.Err = err
	}
}

// Site returns the use that a name, or the last name of a member, is.
func (f *File) Site(n syntax.Node) lang.Site {
	if f.uses == nil {
		f.uses = map[uint32]facts.ExprID{}
		for id := len(f.Unit.Exprs) - 1; id > 0; id-- {
			if e := &f.Unit.Exprs[id]; e.IsUse() {
				f.uses[e.At] = facts.ExprID(id)
			}
		}
	}
	for n = f.Bare(n); f.Role(n) == Member; {
		n = f.Bare(f.Operand(n, 1))
	}
	if role := f.Role(n); role != Name && role != Word {
		return f.Unit.Site(0)
	}
	return f.Unit.Site(f.uses[n.Start()])
}

// Meaning returns what a name or a member stands for.
func (f *File) Meaning(n syntax.Node) (m lang.Meaning) {
	if site := f.Site(n); site.ID != 0 {
		f.Ask(func(r lang.Resolver) { m = r.Eval(site) })
	}
	return m
}

// Own returns the declaration of the workspace that m is bound to, if any.
func Own(m lang.Meaning) lang.Symbol {
	for _, s := range m.Symbols {
		if !s.Unit.Prelude && s.Kind() != facts.Import {
			return s
		}
	}
	return lang.Symbol{}
}

var pathSpelling = strings.NewReplacer("node:", "", "::", ".")

func libraryPath(r lang.Resolver, site lang.Site, depth int) string {
	if depth == 0 {
		return ""
	}
	switch site.Op() {
	case facts.OpModule:
		return pathSpelling.Replace(site.Name())
	case facts.OpCall, facts.OpNew, facts.OpInstance:
		if DialectOf(site.Unit.Language.Name).Lists("adapters", site.X().Name()) {
			return extendedPath(r, site.Arg(0), "", depth)
		}
		return extendedPath(r, site.X(), "()", depth)
	case facts.OpApply, facts.OpOperator:
		return extendedPath(r, site.X(), "", depth)
	case facts.OpName:
		return namePath(r, site, depth)
	case facts.OpMember:
		switch root := site.X(); {
		case site.Name() == "default":
			return extendedPath(r, root, "", depth)
		case root.Op() == facts.OpModule && root.Name() == "":
			return site.Name()
		}
		if m := r.Eval(site); !m.Sure || !Own(m).Exists() {
			return extendedPath(r, site.X(), "."+site.Name(), depth)
		}
	}
	return ""
}

func extendedPath(r lang.Resolver, of lang.Site, suffix string, depth int) string {
	if path := libraryPath(r, of, depth-1); path != "" {
		return strings.Replace(path+suffix, "()()", "()", 1)
	}
	return ""
}

func namePath(r lang.Resolver, site lang.Site, depth int) string {
	m := r.Eval(site)
	own := Own(m)
	switch d := own.Decl(); {
	case own.Kind().IsData() || own.Kind() == facts.Parameter:
		if d.Type != 0 {
			return extendedPath(r, own.Unit.Site(d.Type), "()", depth)
		}
		return extendedPath(r, own.Unit.Site(d.Value), "", depth)
	case own.Exists() && !own.Has(facts.Forward):
		return ""
	case m.Via.Exists() && m.Via.Name() != facts.Wildcard && m.Via.Decl().Value != site.ID:
		return importedPath(r, m.Via, depth-1)
	case m.Via.Exists() && m.Type.Is(lang.Outside) && strings.HasSuffix(m.Type.Name, "."+site.Name()):
		return pathSpelling.Replace(m.Type.Name)
	}
	return site.Name()
}

// importedPath returns the path that an import names.
func importedPath(r lang.Resolver, imported lang.Symbol, depth int) string {
	path := libraryPath(r, imported.Unit.Site(imported.Decl().Value), depth)
	if strings.HasPrefix(path, imported.Name()+".") && !strings.HasSuffix(path, "."+imported.Name()) {
		return imported.Name() // "import os.path" binds os
	}
	return path
}
