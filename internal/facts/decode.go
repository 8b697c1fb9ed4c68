package facts

import (
	"encoding/binary"
	"errors"
)

// ErrCorrupt reports bytes that are no encoding of facts.
var ErrCorrupt = errors.New("stored facts are corrupt")

// decoder reads what encoder wrote. After a fault it yields zeros and remembers
// the fault. It checks every index, and that links point backwards, so that no
// stored bytes can make a reader of facts panic or loop.
type decoder struct {
	text    string
	numbers []byte
	// What has been read is counted, since cutting it off would make the collector watch every step.
	textRead, numbersRead int
	bad                   bool
}

func newDecoder(data []byte) *decoder {
	d := &decoder{numbers: data}
	size := d.count()
	d.text = string(data[d.numbersRead:][:size])
	d.numbersRead += size
	return d
}

func (d *decoder) wide() uint64 {
	if at := d.numbersRead; at < len(d.numbers) && d.numbers[at] < 0x80 {
		d.numbersRead++
		return uint64(d.numbers[at])
	}
	n, size := binary.Uvarint(d.numbers[d.numbersRead:])
	if size <= 0 {
		d.bad = true
		return 0
	}
	d.numbersRead += size
	return n
}

func (d *decoder) uint() uint32 { return uint32(d.wide()) }

func (d *decoder) bool() bool { return d.wide() != 0 }

// below returns n if it is less than limit.
func (d *decoder) below(n uint32, limit int) uint32 {
	if int64(n) >= int64(limit) {
		d.bad = true
		return 0
	}
	return n
}

// count reads a number of things that each take a byte or more.
func (d *decoder) count() int {
	n := d.uint()
	return int(d.below(n, len(d.numbers)-d.numbersRead+1))
}

func (d *decoder) delta(last *uint32) uint32 {
	n := d.wide()
	*last += uint32(int64(n>>1) ^ -int64(n&1))
	return *last
}

func (d *decoder) optional(last *uint32, limit int) uint32 {
	n := d.uint()
	if n == 0 {
		return 0
	}
	n--
	*last += uint32(int32(n>>1) ^ -int32(n&1))
	return d.below(*last, limit)
}

func (d *decoder) string() string {
	start := d.textRead
	d.textRead += int(d.below(d.uint(), len(d.text)-start+1))
	return d.text[start:d.textRead]
}

func (d *decoder) span(last *uint32) Span {
	start := d.delta(last)
	return Span{start, start + d.uint()}
}

func (d *decoder) finish() error {
	if d.bad || d.numbersRead < len(d.numbers) || d.textRead < len(d.text) {
		return ErrCorrupt
	}
	return nil
}

// DecodeOutline reads what [Outline.Encode] wrote. It keeps no part of data.
func DecodeOutline(data []byte) (*Outline, error) {
	d := newDecoder(data)
	o := &Outline{Package: d.string(), Generated: d.bool(), TooDeep: d.bool(), ErrorCount: int(d.uint())}
	var offset, decl uint32
	for range d.count() {
		o.Errors = append(o.Errors, d.span(&offset))
	}
	if n := d.count(); n > 0 {
		o.Symbols = make([]Symbol, n)
	}
	for i := range o.Symbols {
		s := &o.Symbols[i]
		s.Name, s.Qualifier, s.Overload, s.Signature, s.Doc = d.string(), d.string(), d.string(), d.string(), d.string()
		s.Kind, s.Flags = Kind(d.below(d.uint(), int(kindCount))), Flags(d.uint())
		s.Parent, s.Decl = int(d.below(d.uint(), i+1))-1, DeclID(d.delta(&decl))
		s.Range, s.NameSpan = d.span(&offset), d.span(&offset)
		if d.bool() {
			s.Body = d.span(&offset)
		}
		if d.bool() {
			s.Metrics = Metrics{uint16(d.uint()), uint16(d.uint()), uint16(d.uint()), uint16(d.uint()), uint16(d.uint())}
		}
	}
	if err := d.finish(); err != nil {
		return nil, err
	}
	o.link()
	return o, nil
}

// DecodeBody joins an outline with what [File.EncodeBody] wrote of the same
// facts. It keeps no part of data.
func DecodeBody(outline *Outline, data []byte) (*File, error) {
	d := newDecoder(data)
	f := &File{Outline: outline, Condition: d.string()}
	names, scopes, decls, exprs, arguments, imports := d.count(), d.count(), d.count(), d.count(), d.count(), d.count()
	if names < 1 || scopes <= int(FileScope) || decls < 1 || exprs < 1 || arguments < 1 {
		return nil, ErrCorrupt
	}
	f.Names, f.Scopes, f.Decls = make([]string, names), make([]Scope, scopes), make([]Decl, decls)
	f.Exprs, f.arguments = make([]Expr, exprs), make([]ExprID, 1, arguments)
	for i := range f.Names {
		f.Names[i] = d.string()
	}
	var owner uint32
	for i := int(FileScope); i < scopes; i++ {
		f.Scopes[i] = Scope{
			Kind:   ScopeKind(d.below(d.uint(), int(scopeKindCount))),
			Parent: ScopeID(d.below(uint32(i)-d.uint(), i)),
			Owner:  DeclID(d.optional(&owner, decls)),
		}
	}
	f.decodeDecls(d)
	f.decodeExprs(d)
	var offset uint32
	for range imports {
		f.Imports = append(f.Imports, ImportSite{DeclID(d.below(d.uint(), decls)), d.string(), d.span(&offset), d.span(&offset)})
	}
	for i := range outline.Symbols {
		f.Decls[d.below(uint32(outline.Symbols[i].Decl), decls)].Symbol = int32(i)
	}
	if err := d.finish(); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) decodeDecls(d *decoder) {
	var at, parent, scope, expr uint32
	next := func() ExprID { return ExprID(d.optional(&expr, len(f.Exprs))) }
	list := func() (ids []ExprID) {
		for range d.count() {
			ids = append(ids, next())
		}
		return ids
	}
	f.Decls[0].Symbol = NoSymbol
	for i := 1; i < len(f.Decls); i++ {
		f.Decls[i] = Decl{
			Name:    f.Names[d.below(d.uint(), len(f.Names))],
			Kind:    Kind(d.below(d.uint(), int(kindCount))),
			Space:   Space(d.uint()),
			Flags:   Flags(d.uint()),
			At:      d.delta(&at),
			Visible: d.optional(new(at), 1<<31-1),
			Parent:  DeclID(d.optional(&parent, i)),
			Scope:   ScopeID(d.optional(&scope, len(f.Scopes))),
			Inner:   ScopeID(d.optional(&scope, len(f.Scopes))),
			Type:    next(),
			Value:   next(),
			Owner:   next(),
			Bases:   list(),
			Marks:   list(),
			Symbol:  NoSymbol,
		}
	}
}

func (f *File) decodeExprs(d *decoder) {
	var at, scope, decl uint32
	for i := 1; i < len(f.Exprs); i++ {
		x, header := &f.Exprs[i], d.uint()
		x.Op = Op(d.below(header>>partBits, int(opCount)))
		x.Scope = ScopeID(d.below(d.delta(&scope), len(f.Scopes)))
		if header&hasName != 0 {
			use := d.uint()
			x.Space, x.Role = Space(use/uint32(roleCount)), Role(use%uint32(roleCount))
			x.Name = d.below(d.uint(), len(f.Names))
			x.At = d.delta(&at)
		}
		if header&hasOperand != 0 && x.refersToDecl() {
			x.X = ExprID(d.below(d.delta(&decl), len(f.Decls)))
		} else if header&hasOperand != 0 {
			x.X = ExprID(d.below(uint32(i)-d.uint(), i))
		}
		if header&hasArguments != 0 {
			n := d.count()
			x.arguments = uint32(len(f.arguments))
			f.arguments = append(f.arguments, ExprID(n))
			for range n {
				f.arguments = append(f.arguments, ExprID((uint32(i)-d.below(d.uint(), i))%uint32(i)))
			}
		}
	}
}
