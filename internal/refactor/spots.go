package refactor

import (
	"cmp"
	"context"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/resolve"
	"tenon/internal/text"
)

// spot is a name in the source, with all that it declares and uses. A shorthand
// property is two spots at one offset: the member's and the variable's.
type spot struct {
	unit  *lang.Unit
	at    uint32
	decls []lang.Symbol
	uses  []resolve.Use
	// partner is the other half of a shorthand, and isKey marks the member's.
	partner *spot
	isKey   bool
	renamed bool
}

func (s *spot) isEmpty() bool { return len(s.decls)+len(s.uses) == 0 }

// spotsNamed returns where files declare or use a name, ordered by file and offset.
// It also returns the imports that bind the name, some of which do not spell it.
func spotsNamed(ctx context.Context, s *index.Snapshot, files []*index.File, name string) (spots []*spot, imports []lang.Symbol, err error) {
	program := resolve.Of(s)
	for _, f := range files {
		u, err := program.Unit(f)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, nil, err
		}
		doc, err := s.Document(f)
		if err != nil {
			return nil, nil, err
		}
		for _, id := range u.Named(name) {
			if u.Decls[id].Kind == facts.Import {
				imports = append(imports, lang.Symbol{Unit: u, ID: id})
			}
		}
		for _, at := range offsetsOf(u, name) {
			if end := int(at) + len(name); end > len(doc.Text) || string(doc.Text[at:end]) != name {
				continue
			}
			whole, err := spotAt(program, u, at, name)
			if err != nil {
				return nil, nil, err
			}
			spots = append(spots, whole.halves(doc.Text)...)
		}
	}
	return spots, imports, nil
}

func isWritten(d *facts.Decl) bool { return !d.Flags.Has(facts.Implied) && d.Kind != facts.Refinement }

// offsetsOf returns, in order, where facts have a name declared or used.
func offsetsOf(u *lang.Unit, name string) (offsets []uint32) {
	for _, id := range u.Named(name) {
		if d := &u.Decls[id]; isWritten(d) {
			offsets = append(offsets, d.At)
		}
	}
	if number := slices.Index(u.Names, name); number > 0 {
		for i := range u.Exprs {
			if x := &u.Exprs[i]; x.Name == uint32(number) && x.IsUse() {
				offsets = append(offsets, x.At)
			}
		}
	}
	slices.Sort(offsets)
	return slices.Compact(offsets)
}

func spotAt(program *resolve.Program, u *lang.Unit, at uint32, name string) (*spot, error) {
	uses, err := program.Uses(u, facts.Span{Start: at, End: at + 1})
	s := &spot{unit: u, at: at, uses: slices.DeleteFunc(uses, func(use resolve.Use) bool { return use.Name() != name })}
	for _, id := range u.Named(name) {
		if d := &u.Decls[id]; d.At == at && isWritten(d) {
			s.decls = append(s.decls, lang.Symbol{Unit: u, ID: id})
		}
	}
	return s, err
}

// spelledOut returns what gives a shorthand a key of its own, in the language of the spot's file.
func (s *spot) spelledOut(source []byte, key string) (text.Splice, bool) {
	expand := s.unit.Language.Editing.Naming.Shorthand
	if expand == nil {
		return text.Splice{}, false
	}
	return expand(source, int(s.at), key)
}

// halves splits a shorthand, and returns any other spot as it is.
func (s *spot) halves(source []byte) []*spot {
	key, value := &spot{unit: s.unit, at: s.at, isKey: true}, &spot{unit: s.unit, at: s.at}
	for _, d := range s.decls {
		if d.Kind() == facts.Field {
			key.decls = append(key.decls, d)
		} else {
			value.decls = append(value.decls, d)
		}
	}
	for _, use := range s.uses {
		if use.Op() == facts.OpMember && use.Expr().Role != facts.AsImport {
			key.uses = append(key.uses, use)
		} else {
			value.uses = append(value.uses, use)
		}
	}
	if key.isEmpty() || value.isEmpty() {
		return []*spot{s}
	}
	if _, ok := s.spelledOut(source, ""); !ok {
		return []*spot{s}
	}
	key.partner, value.partner = value, key
	return []*spot{key, value}
}
