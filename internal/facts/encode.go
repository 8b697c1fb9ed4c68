package facts

import "encoding/binary"

// The encoding is a table of strings and then varints, most of them relative
// to the one before, so that they are small and compress well.
type encoder struct {
	text    []byte
	numbers []byte
}

func (e *encoder) uint(n uint32) { e.numbers = binary.AppendUvarint(e.numbers, uint64(n)) }

func (e *encoder) count(n int) { e.uint(uint32(n)) }

func (e *encoder) bool(b bool) {
	if b {
		e.uint(1)
	} else {
		e.uint(0)
	}
}

// delta writes n relative to *last, and makes it the last.
func (e *encoder) delta(n uint32, last *uint32) {
	e.numbers = binary.AppendVarint(e.numbers, int64(n)-int64(*last))
	*last = n
}

// optional is delta for an id that is often none.
func (e *encoder) optional(id int32, last *uint32) {
	if id == 0 {
		e.uint(0)
		return
	}
	step := id - int32(*last)
	e.uint(uint32(step<<1^step>>31) + 1)
	*last = uint32(id)
}

func (e *encoder) string(s string) {
	e.count(len(s))
	e.text = append(e.text, s...)
}

func (e *encoder) span(s Span, last *uint32) {
	e.delta(s.Start, last)
	e.uint(s.End - s.Start)
}

func (e *encoder) bytes() []byte {
	data := binary.AppendUvarint(make([]byte, 0, binary.MaxVarintLen32+len(e.text)+len(e.numbers)), uint64(len(e.text)))
	return append(append(data, e.text...), e.numbers...)
}

// Encode returns o in the form that [DecodeOutline] reads.
func (o *Outline) Encode() []byte {
	var e encoder
	var offset, decl uint32
	e.string(o.Package)
	e.bool(o.Generated)
	e.bool(o.TooDeep)
	e.count(o.ErrorCount)
	e.count(len(o.Errors))
	for _, span := range o.Errors {
		e.span(span, &offset)
	}
	e.count(len(o.Symbols))
	for i := range o.Symbols {
		s := &o.Symbols[i]
		for _, text := range [...]string{s.Name, s.Qualifier, s.Overload, s.Signature, s.Doc} {
			e.string(text)
		}
		e.uint(uint32(s.Kind))
		e.uint(uint32(s.Flags))
		e.count(s.Parent + 1)
		e.delta(uint32(s.Decl), &decl)
		e.span(s.Range, &offset)
		e.span(s.NameSpan, &offset)
		e.bool(s.Body != Span{})
		if s.Body != (Span{}) {
			e.span(s.Body, &offset)
		}
		e.bool(s.Metrics != Metrics{})
		if m := s.Metrics; m != (Metrics{}) {
			for _, n := range [...]uint16{m.Cyclomatic, m.Cognitive, m.Nesting, m.Loops, m.Parameters} {
				e.uint(uint32(n))
			}
		}
	}
	return e.bytes()
}

// EncodeBody returns all of f but its outline, in the form that [DecodeBody] reads.
func (f *File) EncodeBody() []byte {
	e := encoder{numbers: make([]byte, 0, 7*len(f.Exprs)+16*len(f.Decls))}
	e.string(f.Condition)
	for _, n := range [...]int{len(f.Names), len(f.Scopes), len(f.Decls), len(f.Exprs), len(f.arguments), len(f.Imports)} {
		e.count(n)
	}
	names := make(map[string]uint32, len(f.Names))
	for i, name := range f.Names {
		names[name] = uint32(i)
		e.string(name)
	}
	var owner uint32
	for i := FileScope; int(i) < len(f.Scopes); i++ {
		e.uint(uint32(f.Scopes[i].Kind))
		e.uint(uint32(i - f.Scopes[i].Parent))
		e.optional(int32(f.Scopes[i].Owner), &owner)
	}
	f.encodeDecls(&e, names)
	f.encodeExprs(&e)
	var offset uint32
	for _, site := range f.Imports {
		e.uint(uint32(site.Decl))
		e.string(site.Specifier)
		e.span(site.Statement, &offset)
		e.span(site.Item, &offset)
	}
	return e.bytes()
}

func (f *File) encodeDecls(e *encoder, names map[string]uint32) {
	var at, parent, scope, expr uint32
	for i := 1; i < len(f.Decls); i++ {
		d := &f.Decls[i]
		e.uint(names[d.Name])
		e.uint(uint32(d.Kind))
		e.uint(uint32(d.Space))
		e.uint(uint32(d.Flags))
		e.delta(d.At, &at)
		e.optional(int32(d.Visible), new(at))
		e.optional(int32(d.Parent), &parent)
		e.optional(int32(d.Scope), &scope)
		e.optional(int32(d.Inner), &scope)
		for _, id := range [...]ExprID{d.Type, d.Value, d.Owner} {
			e.optional(int32(id), &expr)
		}
		for _, list := range [...][]ExprID{d.Bases, d.Marks} {
			e.count(len(list))
			for _, id := range list {
				e.optional(int32(id), &expr)
			}
		}
	}
}

// The parts that an expression has, as bits beside its Op.
const (
	hasName = 1 << iota
	hasOperand
	hasArguments
	partBits = iota
)

func (f *File) encodeExprs(e *encoder) {
	var at, scope, decl uint32
	for i := ExprID(1); int(i) < len(f.Exprs); i++ {
		x := &f.Exprs[i]
		args, header := f.Args(x), uint32(x.Op)<<partBits
		if x.Name != 0 || x.At != 0 || x.Role != Hidden || x.Space != 0 {
			header |= hasName
		}
		if x.X != 0 {
			header |= hasOperand
		}
		if len(args) > 0 {
			header |= hasArguments
		}
		e.uint(header)
		e.delta(uint32(x.Scope), &scope)
		if header&hasName != 0 {
			e.uint(uint32(x.Space)*uint32(roleCount) + uint32(x.Role))
			e.uint(x.Name)
			e.delta(x.At, &at)
		}
		if x.X != 0 && x.refersToDecl() {
			e.delta(uint32(x.X), &decl)
		} else if x.X != 0 {
			e.uint(uint32(i - x.X))
		}
		if len(args) > 0 {
			e.count(len(args))
			for _, arg := range args {
				e.uint(uint32((i - arg) % i)) // none becomes 0
			}
		}
	}
}
