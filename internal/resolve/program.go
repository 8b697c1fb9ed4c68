// Package resolve says what a name means. It binds uses to declarations from the
// facts of one snapshot, on demand, and remembers what it has worked out for as
// long as the snapshot lives. Nothing is patched when files change, so its answers
// cannot drift from those of a fresh index.
//
// The algorithms here serve every language; each supplies its [lang.Rules].
package resolve

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/languages"
)

// Program is the meaning of one snapshot's code. It is safe for concurrent use.
// Its methods take only the units and symbols that it gave out itself.
type Program struct {
	snapshot *index.Snapshot
	families map[*lang.Family]*guardedEngine
	shared   bool  // the snapshot is charged for what p loads
	looks    looks // nil unless a [Witness] watches, and then p has one goroutine
}

type guardedEngine struct {
	sync.Mutex
	loader *loader
	engine *engine
}

type programKey struct{}

// Of returns the Program that all users of a snapshot share.
func Of(snapshot *index.Snapshot) *Program {
	return index.Scratch(snapshot, programKey{}, func() *Program {
		p := New(snapshot)
		p.shared = true
		return p
	})
}

// New returns a Program of the caller's own. A Program keeps the facts of every
// file that it touches, so a pass over all files does well to use several.
func New(snapshot *index.Snapshot) *Program {
	p := &Program{snapshot: snapshot, families: map[*lang.Family]*guardedEngine{}}
	for _, language := range languages.Known() {
		p.families[language.Family] = new(guardedEngine)
	}
	return p
}

// ask runs question on a family's engine. If a read fails or a rule panics, what
// the engine has worked out is thrown away.
func ask[T any](p *Program, language *lang.Language, question func(e *engine) T) (answer T, err error) {
	g := p.families[language.Family]
	g.Lock()
	defer g.Unlock()
	if g.loader == nil {
		g.loader = newLoader(p.snapshot, language.Family, p.looks)
	}
	before := g.loader.footprint
	defer func() {
		if p.shared {
			p.snapshot.Charge(g.loader.footprint - before)
		}
		if cause := recover(); cause != nil {
			g.loader.failed = failure.New(failure.Internal, "resolving %s names failed: %v", language.Name, cause)
		}
		if err = g.loader.failed; err != nil {
			g.engine, g.loader.failed = nil, nil
			clear(g.loader.declaring)
		}
	}()
	if g.engine == nil {
		g.engine = newEngine(g.loader)
	}
	return question(g.engine), nil
}

// Footprint estimates the bytes of facts that p keeps.
func (p *Program) Footprint() (total int) {
	for _, g := range p.families {
		if g.Lock(); g.loader != nil {
			total += g.loader.footprint
		}
		g.Unlock()
	}
	return total
}

// Ask lets question use the resolver of a unit's family, which it must not keep,
// and during which it must not call the Program.
func (p *Program) Ask(u *lang.Unit, question func(r lang.Resolver)) error {
	_, err := ask(p, u.Language, func(e *engine) bool { question(e); return true })
	return err
}

// Unit returns a file of the snapshot. It fails with not_parsed for one without facts.
func (p *Program) Unit(f *index.File) (*lang.Unit, error) {
	if !f.Status.HasFacts() {
		_, err := p.snapshot.Facts(f)
		return nil, err
	}
	return ask(p, languages.Named(f.Language), func(e *engine) *lang.Unit { return e.unitOf(f) })
}

// Symbol returns entry i of a file's outline.
func (p *Program) Symbol(f *index.File, i int) (lang.Symbol, error) {
	u, err := p.Unit(f)
	if err != nil {
		return lang.Symbol{}, err
	}
	return lang.Symbol{Unit: u, ID: u.Symbols[i].Decl}, nil
}

// At returns what the name that holds offset declares or refers to, which may be
// local. It is [lang.Absent] where there is no name.
func (p *Program) At(u *lang.Unit, offset uint32) (lang.Meaning, error) {
	return ask(p, u.Language, func(e *engine) lang.Meaning {
		for id := range u.Decls {
			d := &u.Decls[id]
			if !d.Flags.Has(facts.Implied|facts.Embedded) && d.Kind != facts.Refinement && d.At <= offset && offset < d.At+uint32(len(d.Name)) {
				return e.mean(lang.Symbol{Unit: u, ID: facts.DeclID(id)})
			}
		}
		for id := range u.Exprs {
			if use := (Use{Site: u.Site(facts.ExprID(id))}); use.Expr().IsUse() && use.Span().Holds(offset) {
				return e.bind(use.Site).Meaning
			}
		}
		return lang.Absent
	})
}

// Everywhere is the span that holds a whole file.
var Everywhere = facts.Span{End: math.MaxUint32}

// Uses binds the names that start in span, in source order.
func (p *Program) Uses(u *lang.Unit, span facts.Span) ([]Use, error) {
	return ask(p, u.Language, func(e *engine) []Use { return e.appendBound(nil, u, usesIn(u, span)) })
}

// usesAtOnce is how many uses EachUse holds at a time.
const usesAtOnce = 256

// EachUse is [Program.Uses] for a whole file, without the memory for all of them.
func (p *Program) EachUse(u *lang.Unit, visit func(Use) error) error {
	var uses []Use
	for ids := range slices.Chunk(usesIn(u, Everywhere), usesAtOnce) {
		if _, err := ask(p, u.Language, func(e *engine) bool { uses = e.appendBound(uses[:0], u, ids); return true }); err != nil {
			return err
		}
		for _, use := range uses {
			if err := visit(use); err != nil {
				return err
			}
		}
	}
	return nil
}

// Candidates returns the listed declarations that a use may mean. One of unknown meaning
// gets its plausible namesakes, unless that makes more than most.
func (p *Program) Candidates(use Use, most int) ([]lang.Symbol, error) {
	if !use.Meaning.IsUnknown() {
		return use.Meaning.Symbols, nil
	}
	return ask(p, use.Unit.Language, func(e *engine) []lang.Symbol {
		if all := lang.AppendNew(e.namesakesOf(use.Site, most), use.Meaning.Symbols...); len(all) <= most {
			return all
		}
		return use.Meaning.Symbols
	})
}

// References returns every use of s and of what is the same as s, ordered by path
// and offset. The declarations are not among them.
func (p *Program) References(ctx context.Context, s lang.Symbol) ([]Reference, error) {
	found, err := ask(p, s.Unit.Language, func(e *engine) []Reference { return e.references(ctx, s) })
	return found, errors.Join(err, ctx.Err())
}

// Same returns s and the declarations that are one thing with it: prototypes,
// merged declarations and alternatives under build conditions.
func (p *Program) Same(s lang.Symbol) ([]lang.Symbol, error) {
	return ask(p, s.Unit.Language, func(e *engine) []lang.Symbol { return slices.Clone(e.Same(s)) })
}

// Overridden returns the members that s overrides or implements, directly or not.
// Some may be in a prelude, which means that code outside the workspace calls s.
func (p *Program) Overridden(s lang.Symbol) ([]lang.Symbol, error) {
	return ask(p, s.Unit.Language, func(e *engine) []lang.Symbol { return slices.Clone(e.overridden(s)) })
}

// Implementations returns the subtypes of a type, or the members that override or
// implement a member, directly or not.
func (p *Program) Implementations(s lang.Symbol) ([]lang.Symbol, error) {
	return ask(p, s.Unit.Language, func(e *engine) []lang.Symbol {
		if s.Kind().IsType() {
			return e.descendants(s)
		}
		return e.overriders(s)
	})
}

// Import is one import of a file, and where it leads.
type Import struct {
	facts.ImportSite
	Meaning lang.Meaning
	// Files are those of the workspace that it brings in.
	Files []string
}

// Imports returns the imports of a file, in source order.
func (p *Program) Imports(u *lang.Unit) ([]Import, error) {
	return ask(p, u.Language, func(e *engine) []Import {
		return each(u.Imports, func(site facts.ImportSite) Import {
			d := lang.Symbol{Unit: u, ID: site.Decl}
			return Import{site, e.mean(d), e.importedFiles(d)}
		})
	})
}
