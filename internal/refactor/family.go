package refactor

import (
	"context"
	"slices"

	"tenon/internal/facts"
	"tenon/internal/failure"
	"tenon/internal/index"
	"tenon/internal/lang"
	"tenon/internal/resolve"
)

func (r *renaming) add(symbols ...lang.Symbol) {
	for _, s := range symbols {
		if s.Name() == r.old && !r.isFamily[s] && s.Kind() != facts.Refinement {
			r.isFamily[s] = true
			r.family = append(r.family, s)
		}
	}
}

func (r *renaming) meansFamily(m lang.Meaning) bool {
	return slices.ContainsFunc(m.Symbols, func(s lang.Symbol) bool { return r.isFamily[s] })
}

func (r *renaming) meansOnlyFamily(m lang.Meaning) bool {
	return !m.IsUnknown() && !slices.ContainsFunc(m.Symbols, func(s lang.Symbol) bool { return !r.isFamily[s] })
}

// gather finds the family and its spots. Each can add to the other, since a name
// in the source that stands for several declarations ties them together.
func (r *renaming) gather(ctx context.Context) (err error) {
	r.add(r.subject)
	if err := r.addRelatives(ctx); err != nil {
		return err
	}
	if r.spots, r.imports, err = spotsNamed(ctx, r.snapshot, r.filesWith(r.old), r.old); err != nil {
		return err
	}
	return r.grow(ctx)
}

func (r *renaming) grow(ctx context.Context) error {
	for known := 0; known < len(r.family); {
		known = len(r.family)
		if err := r.addImports(); err != nil {
			return err
		}
		for _, s := range r.spots {
			if err := r.claim(ctx, s); err != nil {
				return err
			}
		}
		if err := r.addRelatives(ctx); err != nil {
			return err
		}
	}
	return r.addDestructors(ctx)
}

// isLocal reports whether no other file can name anything of the family.
func (r *renaming) isLocal() bool {
	return !slices.ContainsFunc(r.family, func(s lang.Symbol) bool {
		byKeyword := s.Kind() == facts.Parameter && s.Unit.Language.Family.Keywords
		isBound := s.Has(facts.Local) || s.Kind() == facts.Parameter || s.Kind() == facts.TypeParameter
		return s.Unit != r.subject.Unit || !isBound || s.IsMember() || s.Listed() != nil || byKeyword
	})
}

// filesWith returns the files within the family's reach whose facts may hold a name.
func (r *renaming) filesWith(name string) []*index.File {
	if r.isLocal() {
		return r.snapshot.Under(r.subject.Unit.Path)
	}
	return slices.DeleteFunc(slices.Clone(r.snapshot.Mentioning(name)), func(f *index.File) bool {
		return !f.Status.HasFacts() || familyOf(f) != r.subject.Unit.Language.Family
	})
}

// addImports adds the imports that give the family its own name again.
func (r *renaming) addImports() error {
	return r.ask(func(resolver lang.Resolver) {
		for _, d := range r.imports {
			if m := resolver.Mean(d); m.Sure && r.meansFamily(m) {
				r.add(d)
			}
		}
	})
}

// claim renames a spot that stands for the family, which then takes in all else
// that the spot stands for.
func (r *renaming) claim(ctx context.Context, s *spot) error {
	if s.renamed || !slices.ContainsFunc(s.decls, func(d lang.Symbol) bool { return r.isFamily[d] }) && !slices.ContainsFunc(s.uses, r.isBound) {
		return nil
	}
	return r.take(ctx, s)
}

func (r *renaming) take(ctx context.Context, s *spot) error {
	doc, err := r.document(s.unit.Path)
	if err != nil {
		return err
	}
	if pinned := s.unit.Language.Editing.Naming.Pinned; pinned != nil {
		if why := pinned(doc.Text, int(s.at)); why != "" {
			return failure.New(failure.Unsupported, "%s cannot be renamed at %s: %s", r.describe(r.subject), position(s.unit.Path, doc, int(s.at)), why)
		}
	}
	s.renamed = true
	r.add(s.decls...)
	for _, use := range s.uses {
		m := use.Meaning
		if !m.Sure {
			continue
		}
		if len(m.Symbols) == 0 && m.Type.Is(lang.Outside) && len(s.decls) > 0 && !r.isFamily[m.Via] {
			return failure.New(failure.Unsupported, "%s must keep its name: at %s it also stands for something outside the workspace", r.describe(r.subject), position(s.unit.Path, doc, int(s.at)))
		}
		for _, other := range m.Symbols {
			if !r.isFamily[other] && other.Name() == r.old && other.Listed() != nil && len(m.Symbols) > 1 {
				r.draft.Note("%s is renamed too, since the name at %s stands for both", r.describe(other), position(s.unit.Path, doc, int(s.at)))
			}
			r.add(other)
			if err := r.addRelatives(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// isBound reports whether a use means the family, whichever of its candidates it is.
func (r *renaming) isBound(use resolve.Use) bool {
	m := use.Meaning
	return r.meansFamily(m) && (m.Sure || len(m.Symbols) > 1 && r.meansOnlyFamily(m)) || r.isFamily[m.Via]
}

func (r *renaming) addRelatives(ctx context.Context) error {
	for ; r.related < len(r.family); r.related++ {
		s := r.family[r.related]
		if s.Unit.Prelude {
			return failure.New(failure.Unsupported, "%s must keep its name: it overrides or implements %s", r.describe(r.subject), r.describe(s))
		}
		if s.Kind() == facts.Import {
			continue
		}
		relatives, err := r.counterparts(s)
		if err != nil {
			return err
		}
		r.add(relatives...)
		r.add(alternatives(s)...)
		r.add(s.Children(facts.Constructor)...)
		switch parent := s.Parent(); {
		case s.Kind() == facts.Constructor:
			r.add(parent)
		case s.Kind() == facts.Parameter && s.Unit.Language.Family.Keywords && parent.Listed() != nil && parent.Kind() != facts.Constructor:
			// A keyword argument fills the parameter of whichever override runs.
			functions, err := r.counterparts(parent)
			if err != nil {
				return err
			}
			for _, function := range functions {
				if !function.Unit.Prelude {
					r.add(function.Children(facts.Parameter)...)
				}
			}
		}
		if r.naming.Companions != nil {
			if err := r.ask(func(resolver lang.Resolver) { r.add(r.naming.Companions(resolver, s)...) }); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// counterparts returns what is the same as s, what it overrides and what overrides it.
func (r *renaming) counterparts(s lang.Symbol) (all []lang.Symbol, err error) {
	relations := []func(lang.Symbol) ([]lang.Symbol, error){r.program.Same, r.program.Overridden, r.program.Implementations}
	if s.Kind().IsType() {
		// Its implementations are subtypes. It may still be a member that others must have.
		relations[2] = r.overridingTypes
	}
	for _, relation := range relations {
		related, err := relation(s)
		if err != nil {
			return nil, err
		}
		all = append(all, related...)
	}
	return all, nil
}

func (r *renaming) overridingTypes(s lang.Symbol) (overriding []lang.Symbol, err error) {
	var namesakes []lang.Symbol
	if !s.IsMember() {
		return nil, nil
	}
	if err := r.ask(func(resolver lang.Resolver) { namesakes = resolver.Declaring(s.Name()) }); err != nil {
		return nil, err
	}
	for _, other := range namesakes {
		bases, err := r.program.Overridden(other)
		if err != nil {
			return nil, err
		}
		if slices.Contains(bases, s) {
			overriding = append(overriding, other)
		}
	}
	return overriding, nil
}

// alternatives returns the bindings of one name that come into scope together, as
// in the arms of a pattern.
func alternatives(s lang.Symbol) []lang.Symbol {
	d := s.Decl()
	if d.Visible == 0 {
		return nil
	}
	return slices.DeleteFunc(s.Unit.Declared(d.Scope, d.Name, d.Space), func(other lang.Symbol) bool { return other.Decl().Visible != d.Visible })
}

// addDestructors renames the class's name within that of its destructor.
func (r *renaming) addDestructors(ctx context.Context) error {
	prefix := r.naming.Destructor
	if prefix == "" {
		return nil
	}
	spots, _, err := spotsNamed(ctx, r.snapshot, r.filesWith(prefix+r.old), prefix+r.old)
	if err != nil {
		return err
	}
	return r.ask(func(resolver lang.Resolver) {
		isOurs := func(destructor lang.Symbol) bool {
			owner := resolver.OwnerOf(destructor)
			return owner.Is(lang.Named) && r.isFamily[owner.Symbol]
		}
		calls := func(use resolve.Use) bool {
			receiver := resolver.Eval(use.X()).Type
			return slices.ContainsFunc(use.Meaning.Symbols, isOurs) || receiver.Is(lang.Named) && r.isFamily[receiver.Symbol]
		}
		for _, s := range spots {
			if slices.ContainsFunc(s.decls, isOurs) || slices.ContainsFunc(s.uses, calls) {
				r.loose[s.unit.Path] = append(r.loose[s.unit.Path], int(s.at)+len(prefix))
			}
		}
	})
}

// checkFixed refuses a family that something outside the workspace knows by name.
func (r *renaming) checkFixed(context.Context) error {
	for _, s := range r.family {
		why, sure, err := r.fixed(s)
		if err != nil {
			return err
		}
		if sure {
			return failure.New(failure.Unsupported, "%s must keep its name: %s", r.describe(s), why)
		}
	}
	return nil
}

func (r *renaming) fixed(s lang.Symbol) (why string, sure bool, err error) {
	doc, err := r.document(s.Unit.Path)
	if err != nil || r.naming.Fixed == nil || s.Kind() == facts.Import {
		return "", false, err
	}
	err = r.ask(func(resolver lang.Resolver) { why, sure = r.naming.Fixed(resolver, s, doc.Text) })
	return why, sure, err
}
